#include "ember-v8-nodes.h"

#include "ember-v8-samples.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 id;
  guint32 location;
  guint32 hits;
} Record;

typedef struct {
  gint64 child;
  gint64 parent;
} Link;

/* Marks in EmberV8Nodes.stacks. */
#define UNRESOLVED EMBER_NONE
#define BEING_RESOLVED (EMBER_NONE - 1)

struct _EmberV8Nodes {
  EmberReader *reader;
  gboolean keeps_lines;
  Record *records;
  guint32 n_records;
  guint32 records_capacity;
  Link *links;
  gsize n_links;
  gsize links_capacity;
  GHashTable *ticks; /* a count by location */

  /* From an id to its record. Ids usually count up from 1; the table is for any others. */
  guint32 *by_id;
  guint64 n_by_id;
  EmberIdTable by_large_id;
  guint32 *stacks; /* by record: the builder's node */
};

EmberV8Nodes *
ember_v8_nodes_new(EmberReader *reader)
{
  EmberV8Nodes *self = g_new0(EmberV8Nodes, 1);

  self->reader = reader;
  self->keeps_lines = ember_builder_keeps(reader->builder, EMBER_KEEP_POSITIONS);
  self->ticks = g_hash_table_new(NULL, NULL);
  return self;
}

void
ember_v8_nodes_free(EmberV8Nodes *self)
{
  g_free(self->records);
  g_free(self->links);
  g_hash_table_unref(self->ticks);
  g_free(self->by_id);
  ember_id_table_clear(&self->by_large_id);
  g_free(self->stacks);
  g_free(self);
}

void
ember_v8_nodes_add(EmberV8Nodes *self, gint64 id, guint32 location, gint64 hits)
{
  self->reader->held += sizeof(Record);
  EMBER_RESERVE(self->records, self->n_records, self->records_capacity);
  self->records[self->n_records++] = (Record){ id, location, CLAMP(hits, 0, G_MAXUINT32) };
}

void
ember_v8_nodes_link(EmberV8Nodes *self, gint64 child, gint64 parent)
{
  self->reader->held += sizeof(Link);
  EMBER_RESERVE(self->links, self->n_links, self->links_capacity);
  self->links[self->n_links++] = (Link){ child, parent };
}

static void
add_ticks(EmberV8Nodes *self, guint32 location, gint64 line, gint64 ticks)
{
  EmberBuilder *builder = self->reader->builder;

  if (location == EMBER_NONE || ember_to_position(line) == 0 || ticks <= 0)
    return;

  const guint32 function = ember_builder_get_profile(builder)->locations[location].function;
  gpointer key =
      GUINT_TO_POINTER(ember_builder_add_location_at(builder, function, (EmberText){ 0 }, line, 0));
  const gsize before = GPOINTER_TO_SIZE(g_hash_table_lookup(self->ticks, key));

  g_hash_table_insert(self->ticks, key, GSIZE_TO_POINTER(before + MIN(ticks, G_MAXINT32)));
}

void
ember_v8_nodes_add_json(EmberV8Nodes *self, EmberV8Frames *frames, const EmberJsonValue *node)
{
  const gint64 id = ember_json_int(ember_json_get(node, "id"), EMBER_V8_NO_ID);

  if (id == EMBER_V8_NO_ID) {
    ember_reader_warn(self->reader, _("skipped a node without an id"));
    return;
  }

  const guint32 location = ember_v8_frames_add_json(frames, ember_json_get(node, "callFrame"));
  gint64 hits = 0;

  EMBER_JSON_FOREACH (member, node) {
    if (ember_text_is(member->key, "hitCount")) {
      hits = ember_json_int(member, 0);
    } else if (ember_text_is(member->key, "parent") && member->type != EMBER_JSON_NULL) {
      ember_v8_nodes_link(self, id, ember_json_int(member, EMBER_V8_NO_ID));
    } else if (ember_text_is(member->key, "children")) {
      EMBER_JSON_FOREACH (child, member)
        ember_v8_nodes_link(self, ember_json_int(child, EMBER_V8_NO_ID), id);
    } else if (ember_text_is(member->key, "positionTicks") && self->keeps_lines) {
      EMBER_JSON_FOREACH (tick, member)
        add_ticks(self, location, ember_json_int(ember_json_get(tick, "line"), 0),
                  ember_json_int(ember_json_get(tick, "ticks"), 0));
    }
  }
  ember_v8_nodes_add(self, id, location, hits);
}

static gboolean
record_matches(guint32 record, gconstpointer id, gconstpointer records)
{
  return ((const Record *) records)[record].id == *(const gint64 *) id;
}

static guint32
find_record(const EmberV8Nodes *self, gint64 id)
{
  if ((guint64) id < self->n_by_id)
    return self->by_id[id];
  return ember_id_table_find(&self->by_large_id, ember_hash_pair(id, 0), record_matches, &id,
                             self->records);
}

static guint32 *
new_nones(gsize length)
{
  return memset(g_new(guint32, length + 1), 0xff, length * sizeof(guint32));
}

/* Of two nodes with one id, the first counts. */
static void
index_records(EmberV8Nodes *self)
{
  self->n_by_id = (guint64) self->n_records + 2;
  self->by_id = new_nones(self->n_by_id);
  for (guint32 i = 0; i < self->n_records; i++) {
    const gint64 id = self->records[i].id;

    if (find_record(self, id) != EMBER_NONE)
      continue;
    if ((guint64) id < self->n_by_id)
      self->by_id[id] = i;
    else
      ember_id_table_insert(&self->by_large_id, ember_hash_pair(id, 0), i);
  }
}

static guint32 *
find_parents(EmberV8Nodes *self)
{
  guint32 *parents = new_nones(self->n_records);

  for (gsize i = 0; i < self->n_links; i++) {
    const guint32 child = find_record(self, self->links[i].child);
    const guint32 parent = find_record(self, self->links[i].parent);

    if (parent == EMBER_NONE)
      ember_reader_warn(self->reader, _("made a root of a node whose parent is missing"));
    else if (child != EMBER_NONE && parents[child] == EMBER_NONE)
      parents[child] = parent;
  }
  g_clear_pointer(&self->links, g_free);
  return parents;
}

void
ember_v8_nodes_resolve(EmberV8Nodes *self)
{
  index_records(self);

  g_autofree guint32 *parents = find_parents(self);
  g_autofree guint32 *path = g_new(guint32, self->n_records);

  self->stacks = new_nones(self->n_records);
  for (guint32 i = 0; i < self->n_records; i++) {
    guint32 depth = 0;
    guint32 at = i;

    for (; at != EMBER_NONE && self->stacks[at] == UNRESOLVED; at = parents[at]) {
      self->stacks[at] = BEING_RESOLVED;
      path[depth++] = at;
    }

    guint32 node = at != EMBER_NONE ? self->stacks[at] : EMBER_ROOT;

    if (node == BEING_RESOLVED) {
      ember_reader_warn(self->reader, _("made a root of a node that is its own ancestor"));
      node = EMBER_ROOT;
    }
    while (depth > 0) {
      at = path[--depth];
      if (self->records[at].location != EMBER_NONE)
        node = ember_builder_add_node(self->reader->builder, node, self->records[at].location);
      self->stacks[at] = node;
    }
  }
}

guint32
ember_v8_nodes_find(EmberV8Nodes *self, gint64 id)
{
  const guint32 record = find_record(self, id);

  if (record != EMBER_NONE)
    return self->stacks[record];
  ember_reader_warn(self->reader, _("counted a sample of a missing node as unknown"));
  return EMBER_ROOT;
}

void
ember_v8_nodes_tick(EmberV8Nodes *self, guint32 node, gint64 line)
{
  if (self->keeps_lines && node != EMBER_ROOT)
    add_ticks(self, ember_builder_get_profile(self->reader->builder)->nodes.nodes[node].key, line,
              1);
}

void
ember_v8_nodes_add_location_costs(const EmberV8Nodes *self, guint32 part)
{
  GHashTableIter iter;
  gpointer location;
  gpointer ticks;

  g_hash_table_iter_init(&iter, self->ticks);
  while (g_hash_table_iter_next(&iter, &location, &ticks)) {
    const gint64 count = GPOINTER_TO_SIZE(ticks);

    ember_builder_add_location_cost(
        self->reader->builder, part,
        &(EmberLocationCost){ GPOINTER_TO_UINT(location), count, count });
  }
}

gboolean
ember_v8_nodes_add_hits(const EmberV8Nodes *self, guint32 part, gint64 duration)
{
  EmberBuilder *builder = self->reader->builder;
  gint64 all_hits = 0;
  gint64 hits = 0;

  for (guint32 i = 0; i < self->n_records; i++)
    all_hits += self->records[i].hits;
  if (all_hits == 0)
    return FALSE;
  if (duration > 0)
    ember_v8_add_time_event(builder);

  const guint32 samples_event = ember_v8_add_samples_event(builder);

  for (guint32 i = 0; i < self->n_records; i++) {
    const gint64 before = ember_share(duration, hits, all_hits);
    gint64 costs[EMBER_V8_N_EVENTS];

    if (self->records[i].hits == 0)
      continue;
    /* Differences of running sums, so that rounding loses nothing of the whole. */
    hits += self->records[i].hits;
    costs[EMBER_V8_TIME] = ember_share(duration, hits, all_hits) - before;
    costs[samples_event] = self->records[i].hits;
    ember_builder_add_sample(builder, &(EmberSample){ .part = part,
                                                      .node = self->stacks[i],
                                                      .costs = costs,
                                                      .n_costs = samples_event + 1 });
  }
  return TRUE;
}
