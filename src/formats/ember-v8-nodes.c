#include "ember-v8-nodes.h"

#include "ember-v8-samples.h"

#include <glib/gi18n.h>

typedef struct {
  EmberV8Frame frame;
  guint32 location;
} KnownFrame;

struct _EmberV8Frames {
  EmberBuilder *builder;
  GArray *known; /* KnownFrame */
  GStringChunk *texts;
  EmberIdTable index;
};

EmberV8Frames *
ember_v8_frames_new(EmberBuilder *builder)
{
  EmberV8Frames *self = g_new0(EmberV8Frames, 1);

  self->builder = builder;
  self->known = g_array_new(FALSE, FALSE, sizeof(KnownFrame));
  self->texts = g_string_chunk_new(4096);
  return self;
}

void
ember_v8_frames_free(EmberV8Frames *self)
{
  g_array_unref(self->known);
  g_string_chunk_free(self->texts);
  ember_id_table_clear(&self->index);
  g_free(self);
}

static inline gboolean
texts_match(EmberText a, EmberText b)
{
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

static gboolean
frame_matches(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberV8Frame *a = key;
  const EmberV8Frame *b = &((const KnownFrame *) records)[id].frame;

  return a->line == b->line && a->column == b->column && texts_match(a->name, b->name) &&
         texts_match(a->url, b->url);
}

static EmberText
keep_text(EmberV8Frames *self, EmberText text)
{
  if (text.length == 0)
    return EMBER_TEXT("");
  return (EmberText){ g_string_chunk_insert_len(self->texts, text.data, (gssize) text.length),
                      text.length };
}

static guint32
to_position(gint64 number)
{
  return number > 0 && number < G_MAXUINT32 ? number : 0;
}

/* The texts of @frame end in NUL. */
static guint32
add_new_frame(EmberBuilder *builder, const EmberV8Frame *frame)
{
  if (ember_text_is(frame->name, "(root)") && frame->url.length == 0)
    return EMBER_NONE;

  g_autofree char *path = g_filename_from_uri(frame->url.data, NULL, NULL);
  const EmberFunctionText function = {
    .name = frame->name.length > 0 ? frame->name : EMBER_TEXT("(anonymous)"),
    .file = path != NULL ? ember_text(path) : frame->url,
    .line = to_position(frame->line),
    .column = to_position(frame->line) > 0 ? to_position(frame->column) : 0,
    .flags = EMBER_FUNCTION_BY_POSITION,
  };

  return ember_builder_add_location(builder, ember_builder_add_function(builder, &function));
}

guint32
ember_v8_frames_add(EmberV8Frames *self, const EmberV8Frame *frame)
{
  const guint32 hash =
      ember_hash_pair((guint64) ember_hash_text(frame->name) << 32 | ember_hash_text(frame->url),
                      (guint64) frame->line << 32 ^ (guint64) frame->column);
  const guint32 id =
      ember_id_table_find(&self->index, hash, frame_matches, frame, self->known->data);

  if (id != EMBER_NONE)
    return g_array_index(self->known, KnownFrame, id).location;

  KnownFrame known = {
    .frame = { keep_text(self, frame->name), keep_text(self, frame->url), frame->line,
               frame->column },
  };

  known.location = add_new_frame(self->builder, &known.frame);
  ember_id_table_insert(&self->index, hash, self->known->len);
  g_array_append_val(self->known, known);
  return known.location;
}

static gint64
count_from_one(const EmberJsonValue *from_zero)
{
  const gint64 number = ember_json_int(from_zero, -1);

  return MIN(number, G_MAXUINT32) + 1;
}

guint32
ember_v8_frames_add_json(EmberV8Frames *self, const EmberJsonValue *call_frame)
{
  EmberV8Frame frame = { 0 };

  if (!ember_json_is(call_frame, EMBER_JSON_OBJECT))
    return ember_builder_add_unknown_location(self->builder);
  EMBER_JSON_FOREACH (member, call_frame) {
    if (ember_text_is(member->key, "functionName"))
      frame.name = member->text;
    else if (ember_text_is(member->key, "url"))
      frame.url = member->text;
    else if (ember_text_is(member->key, "lineNumber"))
      frame.line = count_from_one(member);
    else if (ember_text_is(member->key, "columnNumber"))
      frame.column = count_from_one(member);
  }
  return ember_v8_frames_add(self, &frame);
}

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

  if (location == EMBER_NONE || to_position(line) == 0 || ticks <= 0)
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
ember_v8_nodes_add_spots(const EmberV8Nodes *self, guint32 part)
{
  GHashTableIter iter;
  gpointer location;
  gpointer ticks;

  g_hash_table_iter_init(&iter, self->ticks);
  while (g_hash_table_iter_next(&iter, &location, &ticks)) {
    const gint64 count = GPOINTER_TO_SIZE(ticks);

    ember_builder_add_spot(self->reader->builder, part,
                           &(EmberSpot){ GPOINTER_TO_UINT(location), count, count });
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
