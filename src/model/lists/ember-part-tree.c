#include "ember-part-tree.h"

#include "ember-held.h"

/* Levels start open while the list stays this short. */
#define SHORT_LIST 10U

/* Building. The parts are sorted so that each group is a stretch of them, which is then split. */

/* What the parts of one group share, by EmberPartNodeKind. Groups are numbered as they first
 * appear. */
typedef struct {
  guint32 ids[EMBER_PART_NODE_PART + 1];
} Key;

typedef struct {
  guint32 first;
  guint32 end;
  EmberPartNodeKind level; /* the first at which its keys may differ */
  guint32 parent;
} Stretch;

/* A part without a @name is in a group of its own, @own. */
static guint32
find_group(GHashTable *groups, const char *name, guint32 own)
{
  gpointer known;

  if (name[0] == '\0')
    return own;
  if (g_hash_table_lookup_extended(groups, name, NULL, &known))
    return GPOINTER_TO_UINT(known);
  g_hash_table_insert(groups, (gpointer) name, GUINT_TO_POINTER(own));
  return own;
}

static int
compare_keys(gconstpointer left, gconstpointer right, gpointer unused)
{
  const Key *a = left;
  const Key *b = right;

  for (gsize level = 0; level < G_N_ELEMENTS(a->ids); level++) {
    if (a->ids[level] != b->ids[level])
      return EMBER_COMPARE(a->ids[level], b->ids[level]);
  }
  return 0;
}

static guint
hash_thread(gconstpointer part)
{
  return ember_hash_pair(((const EmberPartInfo *) part)->thread, 0);
}

static gboolean
is_same_thread(gconstpointer a, gconstpointer b)
{
  return ((const EmberPartInfo *) a)->thread == ((const EmberPartInfo *) b)->thread;
}

static Key *
make_keys(const EmberPartTree *self)
{
  const EmberProfile *profile = self->profile;
  g_autoptr(GHashTable) hosts = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) programs = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) pools = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) threads = g_hash_table_new(hash_thread, is_same_thread);
  Key *keys = g_new(Key, profile->n_parts + 1);

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];
    const EmberProcessInfo *process =
        &self->processes->processes[self->processes->process_of[index]];
    const EmberPartInfo *first = part->thread != 0 ? g_hash_table_lookup(threads, part) : part;

    if (first == NULL) {
      first = part;
      g_hash_table_add(threads, (gpointer) part);
    }

    const guint32 thread = (guint32) (first - profile->parts);

    keys[index] = (Key){ {
        [EMBER_PART_NODE_RUN] = part->run,
        [EMBER_PART_NODE_HOST] =
            part->host[0] != '\0' ? find_group(hosts, part->host, index) : EMBER_NONE,
        [EMBER_PART_NODE_PROGRAM] = find_group(programs, process->name, process->first_part),
        [EMBER_PART_NODE_PROCESS] = process->first_part,
        [EMBER_PART_NODE_POOL] = find_group(pools, part->thread_name, thread),
        [EMBER_PART_NODE_THREAD] = thread,
        [EMBER_PART_NODE_PART] = index,
    } };
  }
  g_qsort_with_data(keys, (int) profile->n_parts, sizeof *keys, compare_keys, NULL);
  return keys;
}

/* A node stands for all levels from @first up to @split, where its parts first differ. It goes by
 * the one that says most. */
static EmberPartNodeKind
choose_kind(EmberPartNodeKind first, EmberPartNodeKind split)
{
  if (first == EMBER_PART_NODE_RUN)
    return first;
  if (first <= EMBER_PART_NODE_PROCESS && split > EMBER_PART_NODE_PROCESS)
    return EMBER_PART_NODE_PROCESS;
  return split > EMBER_PART_NODE_THREAD ? EMBER_PART_NODE_THREAD : first;
}

/* Adds the node of @stretch, and puts those of its children on @pending, the last first. */
static void
add_node(EmberPartTree *self, const Key *keys, Stretch stretch, GArray *pending)
{
  const guint32 id = self->n_nodes++;
  EmberPartNode *node = &self->nodes[id];
  EmberPartNodeKind split = stretch.level;

  *node = (EmberPartNode){
    .kind = EMBER_PART_NODE_PART,
    .part = keys[stretch.first].ids[EMBER_PART_NODE_PART],
    .parent = stretch.parent,
    .end = id + 1,
    .depth = stretch.parent != EMBER_ROOT ? self->nodes[stretch.parent].depth + 1 : 0,
    .n_parts = stretch.end - stretch.first,
    .n_processes = 1,
  };
  if (node->n_parts == 1 && id != EMBER_ROOT)
    return;
  while (split < EMBER_PART_NODE_PART &&
         keys[stretch.first].ids[split] == keys[stretch.end - 1].ids[split])
    split++;
  node->kind = choose_kind(stretch.level, split);
  for (guint32 first = stretch.end, end = first; first-- > stretch.first;) {
    const gboolean is_first = first == stretch.first;

    node->part = MIN(node->part, keys[first].ids[EMBER_PART_NODE_PART]);
    node->n_processes += !is_first && keys[first].ids[EMBER_PART_NODE_PROCESS] !=
                                          keys[first - 1].ids[EMBER_PART_NODE_PROCESS];
    if (is_first || keys[first].ids[split] != keys[first - 1].ids[split]) {
      g_array_append_vals(pending, &(Stretch){ first, end, split, id }, 1);
      end = first;
    }
  }
}

static void
grow(EmberPartTree *self)
{
  const guint32 n_parts = self->profile->n_parts;
  g_autofree Key *keys = make_keys(self);
  g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Stretch));

  /* Every group has two children or more. */
  self->nodes = g_new0(EmberPartNode, 2 * (gsize) n_parts + 1);
  if (n_parts > 0)
    g_array_append_vals(pending, &(Stretch){ 0, n_parts, EMBER_PART_NODE_RUN, EMBER_ROOT }, 1);
  while (pending->len > 0) {
    const Stretch next = g_array_index(pending, Stretch, pending->len - 1);

    g_array_set_size(pending, pending->len - 1);
    add_node(self, keys, next, pending);
  }
  self->n_nodes = MAX(self->n_nodes, 1);
  for (guint32 id = self->n_nodes - 1; id > EMBER_ROOT; id--) {
    EmberPartNode *parent = &self->nodes[self->nodes[id].parent];

    parent->end = MAX(parent->end, self->nodes[id].end);
  }
}

static gboolean
has_regular_part(const EmberPartTree *self, guint32 node)
{
  for (guint32 id = node; id < self->nodes[node].end; id++) {
    if (!self->profile->parts[self->nodes[id].part].starts_inactive)
      return TRUE;
  }
  return FALSE;
}

/* One group beside others that only repeat its work is as good as the top level. */
static void
open_only_regular_group(EmberPartTree *self)
{
  guint32 found = EMBER_NONE;

  for (guint32 id = 1; id < self->n_nodes; id = self->nodes[id].end) {
    if (has_regular_part(self, id) && found != EMBER_NONE)
      return;
    found = has_regular_part(self, id) ? id : found;
  }
  if (found != EMBER_NONE)
    self->nodes[found].is_open = self->nodes[found].kind != EMBER_PART_NODE_PART;
}

static void
open_first_levels(EmberPartTree *self)
{
  guint32 widths[EMBER_PART_NODE_PART + 2] = { 0 };
  guint32 n_rows = 0;
  guint depth = 0;

  for (guint32 id = 1; id < self->n_nodes; id++)
    widths[self->nodes[id].depth]++;
  while (depth < G_N_ELEMENTS(widths) && (n_rows += widths[depth]) <= SHORT_LIST)
    depth++;
  for (guint32 id = 1; id < self->n_nodes; id++)
    self->nodes[id].is_open =
        self->nodes[id].kind != EMBER_PART_NODE_PART && self->nodes[id].depth + 1 < depth;
  open_only_regular_group(self);
}

EmberPartTree *
ember_part_tree_new(const EmberProfile *profile)
{
  EmberPartTree *self = g_new0(EmberPartTree, 1);

  self->profile = ember_profile_ref(profile);
  self->processes = ember_profile_get_processes(profile);
  grow(self);
  open_first_levels(self);
  self->sorted = g_new(guint32, self->n_nodes);
  for (guint32 id = 0; id < self->n_nodes; id++)
    self->sorted[id] = id;
  for (guint32 part = 0; part < profile->n_parts; part++)
    self->is_sequence |= profile->parts[part].dump != profile->parts[0].dump ||
                         profile->parts[part].clock != EMBER_CLOCK_NONE;
  self->is_sequence |= (profile->features & EMBER_HAS_BASELINE) != 0;
  return self;
}

void
ember_part_tree_free(EmberPartTree *self)
{
  ember_profile_unref((EmberProfile *) self->profile);
  g_free(self->nodes);
  g_free(self->sorted);
  g_free(self);
}

/* Costs. */

/* Memory that was held at different moments has no sum, so a group takes the largest. */
static gboolean
add_up(const EmberPartTree *self, EmberEventKind kind, guint32 one, guint32 other)
{
  const EmberPartInfo *a = &self->profile->parts[one];
  const EmberPartInfo *b = &self->profile->parts[other];

  if (kind == EMBER_EVENT_PEAK)
    return ember_parts_are_simultaneous(a, b) && a->pid == b->pid;
  return kind != EMBER_EVENT_HELD || a->path != b->path || ember_parts_are_simultaneous(a, b);
}

static void
measure_group(EmberPartTree *self, guint32 id, EmberEventKind kind, guint8 *counts)
{
  EmberPartNode *group = &self->nodes[id];
  gboolean is_first = TRUE;

  group->cost = 0;
  group->n_active = 0;
  for (guint32 child = id + 1; child < group->end; child = self->nodes[child].end) {
    group->n_active += self->nodes[child].n_active;
    counts[id] |= counts[child];
  }
  for (guint32 child = id + 1; child < group->end; child = self->nodes[child].end) {
    const EmberPartNode *node = &self->nodes[child];

    if (counts[child] != counts[id])
      continue;
    if (!is_first && !add_up(self, kind, group->part, node->part))
      group->cost = MAX(group->cost, node->cost);
    else if (__builtin_add_overflow(group->cost, node->cost, &group->cost))
      group->cost = node->cost > 0 ? G_MAXINT64 : -G_MAXINT64;
    is_first = FALSE;
  }
}

void
ember_part_tree_measure(EmberPartTree *self, const EmberMetric *metric, const gint64 *costs,
                        const guint8 *active)
{
  const EmberProfile *profile = self->profile;
  g_autofree guint8 *counts = g_new0(guint8, self->n_nodes); /* towards its group's cost */

  for (guint32 id = self->n_nodes; id-- > 0;) {
    EmberPartNode *node = &self->nodes[id];

    if (node->kind != EMBER_PART_NODE_PART) {
      measure_group(self, id, metric->event.kind, counts);
      continue;
    }
    node->cost = costs != NULL ? costs[node->part]
                               : ember_metric_evaluate(metric, profile->parts[node->part].totals,
                                                       profile->n_events);
    node->n_active = active[node->part] != 0;
    counts[id] = node->n_active > 0 || !profile->parts[node->part].starts_inactive;
  }
}

/* Order. */

const char *
ember_part_tree_get_name(const EmberPartTree *self, guint32 node)
{
  const guint32 index = self->nodes[node].part;
  const EmberPartInfo *part = &self->profile->parts[index];
  const EmberProcessInfo *process = &self->processes->processes[self->processes->process_of[index]];

  switch (self->nodes[node].kind) {
  case EMBER_PART_NODE_HOST:
    return part->host;
  case EMBER_PART_NODE_PROGRAM:
    return process->name;
  case EMBER_PART_NODE_PROCESS:
    return process->title;
  case EMBER_PART_NODE_POOL:
  case EMBER_PART_NODE_THREAD:
    return part->thread_name;
  case EMBER_PART_NODE_PART:
    return part->name;
  default:
    return "";
  }
}

typedef struct {
  const EmberPartTree *tree;
  EmberPartOrder order;
  gboolean reversed;
} Sort;

static int
compare_siblings(gconstpointer left, gconstpointer right, gpointer data)
{
  const Sort *sort = data;
  const guint32 one = *(const guint32 *) left;
  const guint32 other = *(const guint32 *) right;
  const EmberPartNode *a = &sort->tree->nodes[one];
  const EmberPartNode *b = &sort->tree->nodes[other];
  const EmberPartInfo *parts = sort->tree->profile->parts;
  int order = 0;

  if (parts[a->part].run != parts[b->part].run)
    return EMBER_COMPARE(parts[a->part].run, parts[b->part].run);
  if (sort->order == EMBER_PART_ORDER_COST)
    order = EMBER_COMPARE(b->cost, a->cost);
  else if (sort->order == EMBER_PART_ORDER_NAME)
    order = strverscmp(ember_part_tree_get_name(sort->tree, one),
                       ember_part_tree_get_name(sort->tree, other));
  if (order == 0)
    order = EMBER_COMPARE(a->part, b->part);
  return sort->reversed ? -order : order;
}

void
ember_part_tree_sort(EmberPartTree *self, EmberPartOrder order, gboolean reversed)
{
  Sort sort = { self, order, reversed };
  g_autofree guint32 *children = g_new(guint32, self->n_nodes);

  /* A node's place is known before its turn comes, and its children take the places after it. */
  for (guint32 place = 0; place < self->n_nodes; place++) {
    const guint32 id = self->sorted[place];
    guint32 n_children = 0;
    guint32 next = place + 1;

    for (guint32 child = id + 1; child < self->nodes[id].end; child = self->nodes[child].end)
      children[n_children++] = child;
    g_qsort_with_data(children, (int) n_children, sizeof *children, compare_siblings, &sort);
    for (guint32 i = 0; i < n_children; i++) {
      self->sorted[next] = children[i];
      next += self->nodes[children[i]].end - children[i];
    }
  }
}

GArray *
ember_part_tree_list_rows(const EmberPartTree *self)
{
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint32 place = 1; place < self->n_nodes;) {
    const guint32 id = self->sorted[place];

    g_array_append_val(rows, id);
    place += self->nodes[id].is_open ? 1 : self->nodes[id].end - id;
  }
  return rows;
}

/* Switching. */

void
ember_part_tree_switch(const EmberPartTree *self, guint32 node, gboolean on, guint8 *active)
{
  const gboolean takes_all = !on || !has_regular_part(self, node);

  for (guint32 id = node; id < self->nodes[node].end; id++) {
    const guint32 part = self->nodes[id].part;

    if (takes_all || !self->profile->parts[part].starts_inactive)
      active[part] = on != FALSE;
  }
}

gboolean
ember_part_tree_is_on(const EmberPartTree *self, guint32 node, const guint8 *active)
{
  const gboolean takes_all = !has_regular_part(self, node);

  for (guint32 id = node; id < self->nodes[node].end; id++) {
    const guint32 part = self->nodes[id].part;

    if (!active[part] && (takes_all || !self->profile->parts[part].starts_inactive))
      return FALSE;
  }
  return TRUE;
}
