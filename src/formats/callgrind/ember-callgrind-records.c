#include "ember-callgrind-records.h"

typedef struct {
  const EmberProfile *profile;
  EmberCallgrindRecords *table;
  guint32 capacity;
  gsize cost_capacity;
  EmberIdTable index;
} Gathering;

/* Each part's sums are known to fit. Those over all parts stop at the limit. */
static void
add_to(gint64 *sum, gint64 cost)
{
  if (__builtin_add_overflow(*sum, cost, sum))
    *sum = cost < 0 ? -G_MAXINT64 : G_MAXINT64;
}

static int
compare_places(const EmberPosition *a, const EmberPosition *b)
{
  if (a->address != b->address)
    return EMBER_COMPARE(a->address, b->address);
  if (a->file != b->file)
    return strcmp(a->file, b->file);
  return EMBER_COMPARE(a->line, b->line);
}

static int
compare_records(const void *first, const void *second)
{
  const EmberCallgrindRecord *a = first;
  const EmberCallgrindRecord *b = second;
  int order = EMBER_COMPARE(a->function, b->function);

  if (order == 0)
    order = compare_places(&a->position, &b->position);
  if (order == 0)
    order = EMBER_COMPARE(a->kind, b->kind);
  if (order == 0)
    order = EMBER_COMPARE(a->target_function, b->target_function);
  return order != 0 ? order : compare_places(&a->target, &b->target);
}

static gboolean
is_same_record(guint32 id, gconstpointer key, gconstpointer records)
{
  return compare_records(key, (const EmberCallgrindRecord *) records + id) == 0;
}

/* Finds or adds the record that is like @like, and adds its counts. */
static guint32
add_record(Gathering *self, const EmberCallgrindRecord *like)
{
  EmberCallgrindRecords *table = self->table;
  const guint32 hash =
      ember_hash_pair((guint64) like->function << 32 | like->target_function,
                      ember_hash_pair(like->position.address + like->kind, like->target.address) ^
                          ((guint64) like->position.line << 32) ^ (gsize) like->position.file);
  guint32 id = ember_id_table_find(&self->index, hash, is_same_record, like, table->records);

  if (id != EMBER_NONE) {
    add_to(&table->records[id].count, like->count);
    add_to(&table->records[id].executed, like->executed);
    return id;
  }
  id = table->length;
  EMBER_RESERVE(table->records, table->length, self->capacity);
  table->records[table->length++] = *like;
  table->records[id].row = id;
  EMBER_RESERVE(table->costs, (gsize) table->length * table->n_events, self->cost_capacity);
  memset(table->costs + (gsize) id * table->n_events, 0, table->n_events * sizeof(gint64));
  ember_id_table_insert(&self->index, hash, id);
  return id;
}

static void
add_cost(Gathering *self, guint32 record, guint32 event, gint64 cost)
{
  add_to(&self->table->costs[(gsize) record * self->table->n_events + event], cost);
}

static EmberPosition
get_definition(const Gathering *self, guint32 function)
{
  const EmberFunctionInfo *info = &self->profile->functions[function];

  return (EmberPosition){ info->file, info->line, 0 };
}

static guint32
add_self_record(Gathering *self, guint32 function, EmberPosition position)
{
  const EmberCallgrindRecord record = {
    .kind = EMBER_COST_LINE_SELF,
    .function = function,
    .target_function = EMBER_NONE,
    .position = position,
    .target.file = "",
  };

  return add_record(self, &record);
}

static guint32
add_call_record(Gathering *self, EmberEdge edge, EmberPosition position, gint64 count)
{
  const EmberCallgrindRecord record = {
    .kind = EMBER_COST_LINE_CALL,
    .function = edge.caller,
    .target_function = edge.callee,
    .position = position,
    .target = get_definition(self, edge.callee),
    .count = count,
  };

  return add_record(self, &record);
}

/* Graphs */

static void
add_cost_line(const EmberCostLine *cost_line, gpointer user_data)
{
  const EmberCallgrindRecord like = {
    .kind = cost_line->kind,
    .function = cost_line->function,
    .target_function = cost_line->target_function,
    .position = cost_line->position,
    .target = cost_line->target,
    .count = cost_line->count,
    .executed = cost_line->executed,
  };
  const guint32 record = add_record(user_data, &like);

  for (guint32 event = 0; event < cost_line->n_costs; event++)
    add_cost(user_data, record, event, cost_line->costs[event]);
}

static void
add_row(Gathering *self, guint32 record, const EmberRows *rows, guint32 row)
{
  for (guint32 event = 0; event < rows->n_costs; event++) {
    if (rows->costs[event] != NULL)
      add_cost(self, record, event, rows->costs[event][row]);
  }
}

static void
add_graph(Gathering *self, const EmberPartInfo *part)
{
  const EmberRows *calls = &part->call_costs;

  if (part->cost_lines != NULL) {
    ember_cost_lines_foreach(part->cost_lines, EMBER_NONE, add_cost_line, self);
    return;
  }
  for (guint32 row = 0; row < part->self_costs.length; row++) {
    const guint32 function = part->self_costs.ids[row];

    add_row(self, add_self_record(self, function, get_definition(self, function)),
            &part->self_costs, row);
  }
  for (guint32 row = 0; row < calls->length; row++) {
    const EmberEdge edge = self->profile->edges[calls->ids[row]];
    const gint64 count = calls->counts != NULL ? calls->counts[row] : 0;

    add_row(self, add_call_record(self, edge, get_definition(self, edge.caller), count), calls,
            row);
  }
}

/* Stacks */

typedef struct {
  gint64 calls;
  guint32 first_child; /* among those in use; EMBER_ROOT for none, like the next */
  guint32 next_sibling;
  guint32 self_record; /* EMBER_NONE without samples of its own */
  guint32 call_record; /* EMBER_NONE if its cost does not count towards a call */
  guint32 pair;
  gboolean in_use;
} Node;

/* A caller and callee, and how often they are on the stack that is being walked. */
typedef struct {
  EmberEdge edge;
  guint32 depth;
} Pair;

typedef struct {
  Pair *pairs;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
} Pairs;

static gboolean
is_same_pair(guint32 id, gconstpointer edge, gconstpointer pairs)
{
  return memcmp(&((const Pair *) pairs)[id].edge, edge, sizeof(EmberEdge)) == 0;
}

static guint32
add_pair(Pairs *self, EmberEdge edge)
{
  const guint32 hash = ember_hash_pair(edge.caller, edge.callee);
  const guint32 id = ember_id_table_find(&self->index, hash, is_same_pair, &edge, self->pairs);

  if (id != EMBER_NONE)
    return id;
  EMBER_RESERVE(self->pairs, self->length, self->capacity);
  self->pairs[self->length] = (Pair){ edge, 0 };
  ember_id_table_insert(&self->index, hash, self->length);
  return self->length++;
}

static EmberPosition
get_node_position(const Gathering *self, guint32 node)
{
  const EmberLocation *location = &self->profile->locations[self->profile->nodes.nodes[node].key];

  if (location->line == 0 && location->address == 0)
    return get_definition(self, location->function);
  return (EmberPosition){ location->file, location->line, location->address };
}

static Node *
link_nodes_in_use(Gathering *self)
{
  const EmberProfile *profile = self->profile;
  Node *nodes = g_new(Node, profile->nodes.length);

  for (guint32 node = 0; node < profile->nodes.length; node++)
    nodes[node] =
        (Node){ .self_record = EMBER_NONE, .call_record = EMBER_NONE, .pair = EMBER_NONE };
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 row = 0; row < samples->length; row++) {
      const guint32 id = samples->ids[row];

      if (!nodes[id].in_use)
        nodes[id].self_record = add_self_record(self, ember_profile_get_node_function(profile, id),
                                                get_node_position(self, id));
      nodes[id].in_use = TRUE;
      add_to(&nodes[id].calls, samples->counts != NULL ? samples->counts[row] : 0);
    }
  }
  for (guint32 node = profile->nodes.length - 1; node > EMBER_ROOT; node--) {
    Node *parent = &nodes[profile->nodes.nodes[node].parent];

    if (nodes[node].in_use) {
      parent->in_use = TRUE;
      nodes[node].next_sibling = parent->first_child;
      parent->first_child = node;
    }
  }
  return nodes;
}

/* A stack counts once towards each pair of caller and callee on it, at the outermost. */
static void
enter_node(Gathering *self, Node *nodes, Pairs *pairs, guint32 node)
{
  const guint32 parent = self->profile->nodes.nodes[node].parent;
  EmberEdge edge;
  guint32 record;

  if (parent == EMBER_ROOT)
    return;
  edge.caller = ember_profile_get_node_function(self->profile, parent);
  edge.callee = ember_profile_get_node_function(self->profile, node);
  record = add_call_record(self, edge, get_node_position(self, parent), nodes[node].calls);
  nodes[node].pair = add_pair(pairs, edge);
  if (pairs->pairs[nodes[node].pair].depth++ == 0)
    nodes[node].call_record = record;
}

/* Leaves @node, and those above that it is the last child of. Returns the node to enter next. */
static guint32
leave_node(const Gathering *self, const Node *nodes, Pairs *pairs, guint32 node)
{
  for (; node != EMBER_ROOT; node = self->profile->nodes.nodes[node].parent) {
    if (nodes[node].pair != EMBER_NONE)
      pairs->pairs[nodes[node].pair].depth--;
    if (nodes[node].next_sibling != EMBER_ROOT)
      return nodes[node].next_sibling;
  }
  return EMBER_ROOT;
}

static void
find_calls(Gathering *self, Node *nodes)
{
  Pairs pairs = { 0 };

  for (guint32 node = nodes[EMBER_ROOT].first_child; node != EMBER_ROOT;) {
    enter_node(self, nodes, &pairs, node);
    node = nodes[node].first_child != EMBER_ROOT ? nodes[node].first_child
                                                 : leave_node(self, nodes, &pairs, node);
  }
  g_free(pairs.pairs);
  ember_id_table_clear(&pairs.index);
}

static void
add_stack_costs(Gathering *self, const Node *nodes, guint32 event)
{
  const EmberProfile *profile = self->profile;
  g_autofree gint64 *inclusive = g_new0(gint64, profile->nodes.length);

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;
    const gint64 *costs = ember_rows_get_costs(samples, event);

    for (guint32 row = 0; costs != NULL && row < samples->length; row++) {
      add_to(&inclusive[samples->ids[row]], costs[row]);
      add_cost(self, nodes[samples->ids[row]].self_record, event, costs[row]);
    }
  }
  for (guint32 node = profile->nodes.length - 1; node > EMBER_ROOT; node--) {
    add_to(&inclusive[profile->nodes.nodes[node].parent], inclusive[node]);
    if (nodes[node].call_record != EMBER_NONE)
      add_cost(self, nodes[node].call_record, event, inclusive[node]);
  }
}

static void
add_stacks(Gathering *self)
{
  g_autofree Node *nodes = link_nodes_in_use(self);

  find_calls(self, nodes);
  for (guint32 event = 0; event < self->profile->n_events; event++)
    add_stack_costs(self, nodes, event);
}

EmberCallgrindRecords *
ember_callgrind_records_new(const EmberProfile *profile)
{
  Gathering self = { .profile = profile, .table = g_new0(EmberCallgrindRecords, 1) };

  self.table->n_events = profile->n_events;
  for (guint32 part = 0; part < profile->n_parts; part++)
    add_graph(&self, &profile->parts[part]);
  if (profile->nodes.length > 1)
    add_stacks(&self);
  ember_id_table_clear(&self.index);
  if (self.table->length > 0)
    qsort(self.table->records, self.table->length, sizeof(EmberCallgrindRecord), compare_records);
  return self.table;
}

void
ember_callgrind_records_free(EmberCallgrindRecords *self)
{
  g_free(self->records);
  g_free(self->costs);
  g_free(self);
}
