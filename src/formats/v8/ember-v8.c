/* JavaScript profiles in a file of their own: V8's .cpuprofile, old and new, and .heapprofile,
 * JavaScriptCore's timed tree, and Safari's timeline export. */
#include "ember-decimal.h"
#include "ember-v8-nested.h"
#include "ember-v8-samples.h"

#include <glib/gi18n.h>

#define SECONDS 9
#define MICROSECONDS 3

typedef struct {
  EmberReader *reader;
  EmberV8Frames *frames;
  EmberV8Nodes *nodes;
  guint32 part;
  gboolean has_tree;
  gboolean is_nested;  /* then its start and end are in seconds */
  gboolean has_costs;  /* they were stated, so there are no samples to weigh */
  GArray *ids;         /* gint64: each sample's node */
  GArray *times;       /* gint64: each sample's time, in ns */
  gboolean has_deltas; /* the times are differences */
  const char *start;   /* as written, or NULL: the unit may not be known yet */
  const char *end;
} CpuProfile;

static void
read_numbers(EmberReader *reader, GArray *numbers, int power, gint64 fallback)
{
  EmberJson *json = reader->json;
  const EmberJsonValue *value;

  g_array_set_size(numbers, 0);
  if (!ember_json_enter_array(json))
    return;
  while ((value = ember_json_next_value(json)) != NULL) {
    gint64 number = fallback;

    /* The samples of a heap profile are objects, which are of no use. */
    if (!ember_decimal_parse(value->text, power, &number) && value->type != EMBER_JSON_OBJECT)
      ember_reader_warn(reader, _("found a sample whose node or time is no usable number"));
    g_array_append_val(numbers, number);
    reader->held += sizeof number;
  }
}

/* Safari. */

static EmberV8Sample
read_safari_sample(CpuProfile *self, const EmberJsonValue *trace, GArray *locations)
{
  EmberV8Sample sample = {
    .time = ember_v8_add_time(ember_json_scaled(ember_json_get(trace, "timestamp"), SECONDS, 0), 0),
    .node = EMBER_ROOT,
  };

  g_array_set_size(locations, 0);
  EMBER_JSON_FOREACH (frame, ember_json_get(trace, "stackFrames")) {
    const guint32 location = ember_v8_frames_add(
        self->frames, &(EmberV8Frame){ ember_json_text(ember_json_get(frame, "name")),
                                       ember_json_text(ember_json_get(frame, "url")),
                                       ember_json_int(ember_json_get(frame, "line"), 0),
                                       ember_json_int(ember_json_get(frame, "column"), 0) });

    if (location != EMBER_NONE)
      g_array_append_val(locations, location);
  }
  for (guint i = locations->len; i > 0; i--)
    sample.node = ember_builder_add_node(self->reader->builder, sample.node,
                                         g_array_index(locations, guint32, i - 1));
  return sample;
}

static void
warn_of_unpaired(EmberReader *reader, guint n_samples, guint n_times)
{
  if (n_samples != n_times)
    ember_reader_warn(reader, _("found %u samples but %u times, and skipped those left over"),
                      n_samples, n_times);
}

/* A sample's time is that of its end. */
static void
add_safari_samples(CpuProfile *self, GArray *samples, GArray *durations)
{
  EmberBuilder *builder = self->reader->builder;

  ember_v8_add_time_event(builder);
  ember_v8_add_samples_event(builder);
  warn_of_unpaired(self->reader, samples->len, durations->len);
  for (guint i = 0; i < MIN(samples->len, durations->len); i++) {
    const EmberV8Sample *sample = &g_array_index(samples, EmberV8Sample, i);
    const gint64 costs[] = { g_array_index(durations, gint64, i), 1 };

    if (costs[EMBER_V8_TIME] < 0) {
      ember_reader_warn(self->reader, _("skipped a sample with a negative weight"));
      continue;
    }
    ember_builder_add_sample(
        builder, &(EmberSample){ .part = self->part,
                                 .node = sample->node,
                                 .costs = costs,
                                 .n_costs = G_N_ELEMENTS(costs),
                                 .timed = TRUE,
                                 .start = ember_v8_add_time(sample->time, -costs[EMBER_V8_TIME]),
                                 .end = sample->time });
  }
}

static void
read_safari_recording(CpuProfile *self)
{
  EmberJson *json = self->reader->json;
  g_autoptr(GArray) samples = g_array_new(FALSE, FALSE, sizeof(EmberV8Sample));
  g_autoptr(GArray) durations = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(guint32));
  const EmberJsonValue *trace;
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    if (ember_text_is(key, "sampleDurations")) {
      read_numbers(self->reader, durations, SECONDS, 0);
    } else if (ember_text_is(key, "sampleStackTraces") && ember_json_enter_array(json)) {
      while ((trace = ember_json_next_value(json)) != NULL) {
        const EmberV8Sample sample = read_safari_sample(self, trace, locations);

        g_array_append_val(samples, sample);
        self->reader->held += sizeof sample;
      }
    }
  }
  if (ember_stream_get_error(self->reader->stream) == NULL)
    add_safari_samples(self, samples, durations);
  self->has_costs = TRUE;
}

/* V8. */

static gint64
parse_time(const CpuProfile *self, const char *text)
{
  gint64 time;

  if (!ember_decimal_parse(ember_text(text), self->is_nested ? SECONDS : MICROSECONDS, &time))
    return EMBER_NO_TIME;
  return ember_v8_add_time(time, 0);
}

/* For samples that have neither times nor hit counts. */
static void
spread_evenly(CpuProfile *self, gint64 start, gint64 duration)
{
  for (guint i = 0; i < self->ids->len; i++) {
    const gint64 time = start + ember_share(duration, i, self->ids->len);

    g_array_append_val(self->times, time);
  }
  self->has_deltas = FALSE;
}

static void
weigh_samples(CpuProfile *self)
{
  const gint64 stated_start = parse_time(self, self->start);
  const gint64 start = stated_start != EMBER_NO_TIME ? stated_start : 0;
  gint64 end = parse_time(self, self->end);
  const gint64 duration = stated_start != EMBER_NO_TIME && end > start ? end - start : 0;

  if (self->times->len == 0 || self->ids->len == 0) {
    if (ember_v8_nodes_add_hits(self->nodes, self->part, duration))
      return;
    spread_evenly(self, start, duration);
  }
  /* Older tools add one time, at which the last sample ends. */
  if (!self->has_deltas && self->times->len == self->ids->len + 1) {
    end = ember_v8_add_time(g_array_index(self->times, gint64, self->ids->len), 0);
    g_array_set_size(self->times, self->ids->len);
  }
  warn_of_unpaired(self->reader, self->ids->len, self->times->len);

  const guint length = MIN(self->ids->len, self->times->len);
  g_autoptr(GArray) samples = g_array_sized_new(FALSE, FALSE, sizeof(EmberV8Sample), length);
  EmberV8Sample sample = { .time = start, .count = 1 };

  for (guint i = 0; i < length; i++) {
    sample.time = ember_v8_add_time(self->has_deltas ? sample.time : 0,
                                    g_array_index(self->times, gint64, i));
    sample.node = ember_v8_nodes_find(self->nodes, g_array_index(self->ids, gint64, i));
    g_array_append_val(samples, sample);
  }
  /* The end is no use if samples before it are lost, or if it was cut to whole seconds. */
  if (self->ids->len != self->times->len || (self->is_nested && end < sample.time) ||
      (self->has_deltas && stated_start == EMBER_NO_TIME))
    end = EMBER_NO_TIME;
  ember_v8_add_samples(self->reader->builder, self->part, samples, end);
}

static const char *
read_text(EmberReader *reader)
{
  return ember_builder_intern(reader->builder, ember_json_text(ember_json_read(reader->json)));
}

static void
read_tree(CpuProfile *self, EmberText key)
{
  EmberJson *json = self->reader->json;
  const EmberJsonValue *node;

  if (ember_text_is(key, "nodes")) {
    self->has_tree = ember_json_enter_array(json);
    while (self->has_tree && (node = ember_json_next_record(json, "callFrame")) != NULL)
      ember_v8_nodes_add_json(self->nodes, self->frames, node);
  } else if (ember_text_is(key, "head") || ember_text_is(key, "rootNodes")) {
    self->has_tree = self->is_nested = TRUE;
    self->has_costs = ember_v8_read_nested(self->reader, self->frames, self->nodes, self->part);
  } else if (ember_text_is(key, "recording") && ember_json_enter_object(json)) {
    self->has_tree = TRUE;
    read_safari_recording(self);
  }
}

static void
read_member(CpuProfile *self, EmberText key)
{
  EmberReader *reader = self->reader;

  if (ember_text_is(key, "samples")) {
    read_numbers(reader, self->ids, 0, EMBER_V8_NO_ID);
  } else if (ember_text_is(key, "timeDeltas") || ember_text_is(key, "timestamps")) {
    self->has_deltas = ember_text_is(key, "timeDeltas");
    read_numbers(reader, self->times, MICROSECONDS, 0);
  } else if (ember_text_is(key, "startTime")) {
    self->start = read_text(reader);
  } else if (ember_text_is(key, "endTime")) {
    self->end = read_text(reader);
  } else if (ember_text_is(key, "title")) {
    ember_builder_get_part(reader->builder, self->part)->name = read_text(reader);
  } else if (!self->has_tree) {
    read_tree(self, key);
  }
}

static gboolean
read_v8(EmberReader *reader, GError **error)
{
  g_autoptr(EmberV8Frames) frames = ember_v8_frames_new(reader);
  g_autoptr(EmberV8Nodes) nodes = ember_v8_nodes_new(reader);
  g_autoptr(GArray) ids = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GArray) times = g_array_new(FALSE, FALSE, sizeof(gint64));
  CpuProfile self = {
    .reader = reader,
    .frames = frames,
    .nodes = nodes,
    .part = ember_builder_add_part(reader->builder, (EmberText){ 0 }),
    .ids = ids,
    .times = times,
  };
  EmberText key;

  /* A reply of the inspector protocol has the profile under "result" and "profile". */
  for (guint depth = ember_json_enter_object(reader->json); depth > 0;) {
    if (!ember_json_next_member(reader->json, &key))
      depth--;
    else if (ember_text_is(key, "result") || ember_text_is(key, "profile"))
      depth += ember_json_enter_object(reader->json);
    else
      read_member(&self, key);
  }

  /* After a cancellation or a limit, the loader has no use for the costs. */
  if (!self.has_costs && ember_stream_get_error(reader->stream) == NULL) {
    ember_v8_nodes_resolve(nodes);
    weigh_samples(&self);
    ember_v8_nodes_add_location_costs(nodes, self.part);
  }
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  static const char *const keys[] = {
    "nodes",
    "timeDeltas",
    "head.children",
    "head.functionName",
    "head.callFrame",
    "profile.nodes",
    "profile.head",
    "result.profile",
    "rootNodes",
    "recording.records",
    "recording.sampleStackTraces",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(keys); i++) {
    if (ember_text_is(key, keys[i]))
      return TRUE;
  }
  return FALSE;
}

const EmberFormat ember_format_v8 = {
  .id = "v8",
  .title = N_("V8 or JavaScriptCore"),
  .claims_member = claims_member,
  .read = read_v8,
};
