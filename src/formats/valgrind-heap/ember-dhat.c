/* DHAT's JSON, from Valgrind or from Rust's dhat crate. Each item of "pps" is a stack with its
 * costs. Its frames are indexes into "ftbl", innermost first, and that table comes last. */
#include "ember-draft.h"
#include "ember-json.h"
#include "ember-valgrind-frame.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define VERSION 2

static const struct {
  const char *key;
  const char *name;
  const char *unit;
  EmberEventKind kind;
} columns[] = {
  { "tb", "allocated", EMBER_UNIT_BYTES },
  { "tbk", "allocations", EMBER_UNIT_COUNT },
  { "gb", "peak", EMBER_UNIT_BYTES, EMBER_EVENT_PEAK },
  { "gbk", "peak-blocks", EMBER_UNIT_COUNT, EMBER_EVENT_PEAK },
  { "eb", "leaked", EMBER_UNIT_BYTES, EMBER_EVENT_LEAKED },
  { "ebk", "leaked-blocks", EMBER_UNIT_COUNT, EMBER_EVENT_LEAKED },
  { "rb", "read", EMBER_UNIT_BYTES },
  { "wb", "written", EMBER_UNIT_BYTES },
};

#define N_COLUMNS G_N_ELEMENTS(columns)

/* In these modes the first two columns count something else than allocations. */
typedef struct {
  const char *suffix;
  const char *names[2];
  const char *units[2];
} Mode;

static const Mode other_modes[] = {
  { "copy", { "copied", "copies" }, { EMBER_UNIT_BYTES, EMBER_UNIT_COUNT } },
  { "ad-hoc", { "units", "events" }, { EMBER_UNIT_COUNT, EMBER_UNIT_COUNT } },
};

typedef struct {
  guint32 node; /* of the draft */
  gint64 costs[N_COLUMNS];
} Point;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  const Mode *mode; /* NULL for a heap */
  gboolean has_column[N_COLUMNS];
  EmberDraft draft;
  GArray *points;
  GArray *frames;    /* guint32: those of the point at hand */
  GArray *locations; /* guint32 by frame; EMBER_NONE for one that is left out */
} Dhat;

static void
dhat_clear(Dhat *self)
{
  ember_draft_clear(&self->draft);
  g_array_unref(self->points);
  g_array_unref(self->frames);
  g_array_unref(self->locations);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dhat, dhat_clear)

static void
read_point(Dhat *self, const EmberJsonValue *item)
{
  Point point = { EMBER_ROOT };

  for (gsize i = 0; i < N_COLUMNS; i++) {
    const EmberJsonValue *cost = ember_json_get(item, columns[i].key);

    point.costs[i] = cost != NULL || i == 0 ? ember_json_int(cost, -1) : 0;
    if (point.costs[i] < 0) {
      ember_reader_warn(self->reader, _("skipped a stack whose “%s” is no count"), columns[i].key);
      return;
    }
    self->has_column[i] |= cost != NULL;
  }
  g_array_set_size(self->frames, 0);
  EMBER_JSON_FOREACH (frame, ember_json_get(item, "fs")) {
    const guint32 index = (guint32) MIN((guint64) ember_json_int(frame, -1), EMBER_NONE);

    g_array_append_val(self->frames, index);
  }
  for (guint i = self->frames->len; i-- > 0;)
    point.node =
        ember_draft_add_node(&self->draft, point.node, g_array_index(self->frames, guint32, i));
  g_array_append_val(self->points, point);
  self->reader->held += sizeof point;
}

static void
read_frame(Dhat *self, const EmberJsonValue *item)
{
  const EmberText text = ember_json_text(item);
  const guint32 location =
      ember_text_is(text, "[root]") || ember_valgrind_frame_is_replacement(text)
          ? EMBER_NONE
          : ember_valgrind_add_frame(self->builder, text);

  g_array_append_val(self->locations, location);
  self->reader->held += sizeof location;
}

static void
read_list(Dhat *self, void (*read_item)(Dhat *self, const EmberJsonValue *item))
{
  const EmberJsonValue *item;

  if (ember_json_enter_array(self->reader->json))
    while ((item = ember_json_next_value(self->reader->json)) != NULL)
      read_item(self, item);
}

static void
read_mode(Dhat *self, EmberText name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(other_modes); i++) {
    if (ember_text_has_suffix(name, other_modes[i].suffix))
      self->mode = &other_modes[i];
  }
}

static guint32
resolve_frame(guint32 parent, guint32 frame, gpointer data)
{
  const Dhat *self = data;
  guint32 location;

  if (frame < self->locations->len) {
    location = g_array_index(self->locations, guint32, frame);
  } else {
    ember_reader_warn(self->reader, _("a stack has a frame that is not in the table"));
    location = ember_builder_add_unknown_location(self->builder);
  }
  return location != EMBER_NONE ? ember_builder_add_node(self->builder, parent, location) : parent;
}

static void
add_event(const Dhat *self, gsize column)
{
  const gboolean is_renamed = self->mode != NULL && column < G_N_ELEMENTS(self->mode->names);
  const guint32 id = ember_builder_add_event(
      self->builder, ember_text(is_renamed ? self->mode->names[column] : columns[column].name),
      is_renamed ? self->mode->units[column] : columns[column].unit);
  EmberEvent *event = &ember_builder_get_profile(self->builder)->events[id];

  event->kind = columns[column].kind;
  event->accuracy = EMBER_ACCURACY_EXACT;
}

static void
add_points(Dhat *self, guint32 part)
{
  g_autofree guint32 *nodes = ember_draft_resolve(&self->draft, resolve_frame, self);

  for (gsize column = 0; column < N_COLUMNS; column++) {
    if (self->has_column[column])
      add_event(self, column);
  }
  for (guint i = 0; i < self->points->len; i++) {
    const Point *point = &g_array_index(self->points, Point, i);
    gint64 costs[N_COLUMNS];
    EmberSample sample = { .part = part, .node = nodes[point->node], .costs = costs };

    for (gsize column = 0; column < N_COLUMNS; column++) {
      if (self->has_column[column])
        costs[sample.n_costs++] = point->costs[column];
    }
    ember_builder_add_sample(self->builder, &sample);
  }
}

static gboolean
read_dhat(EmberReader *reader, GError **error)
{
  EmberJson *json = reader->json;
  EmberBuilder *builder = reader->builder;
  EmberProfile *profile = ember_builder_get_profile(builder);
  const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));
  g_auto(Dhat) self = {
    .reader = reader,
    .builder = builder,
    .points = g_array_new(FALSE, FALSE, sizeof(Point)),
    .frames = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .locations = g_array_new(FALSE, FALSE, sizeof(guint32)),
  };
  EmberText key;

  ember_draft_init(&self.draft, reader);
  profile->producer = ember_builder_intern(builder, EMBER_TEXT("DHAT"));
  if (!ember_json_enter_object(json))
    return TRUE;
  while (ember_json_next_member(json, &key)) {
    if (ember_text_is(key, "pps"))
      read_list(&self, read_point);
    else if (ember_text_is(key, "ftbl"))
      read_list(&self, read_frame);
    else if (ember_text_is(key, "mode"))
      read_mode(&self, ember_json_text(ember_json_read(json)));
    else if (ember_text_is(key, "cmd"))
      profile->command = ember_builder_intern(builder, ember_json_text(ember_json_read(json)));
    else if (ember_text_is(key, "pid"))
      ember_builder_get_part(builder, part)->pid = ember_json_int(ember_json_read(json), 0);
    else if (ember_text_is(key, "dhatFileVersion") &&
             ember_json_int(ember_json_read(json), VERSION) != VERSION)
      return ember_reader_fail(reader, error, EMBER_ERROR_UNSUPPORTED,
                               _("only version %d of DHAT's format can be read, which Valgrind "
                                 "writes from 3.17 on."),
                               VERSION);
  }
  add_points(&self, part);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "dhatFileVersion") || ember_text_is(key, "ftbl");
}

const EmberFormat ember_format_dhat = {
  .id = "dhat",
  .title = "DHAT",
  .recording_advice = N_("Build with -g and do not strip the program. For deeper stacks, give DHAT "
                         "--num-callers=100."),
  .claims_member = claims_member,
  .read = read_dhat,
};
