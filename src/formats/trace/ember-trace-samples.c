#include "ember-trace-samples.h"

#include "ember-v8-nodes.h"
#include "ember-v8-samples.h"

#include <glib/gi18n.h>

#define MICROSECONDS 3
/* Roughly what an empty series takes. */
#define SERIES_BYTES 512U

typedef struct {
  gint64 chunk_time; /* of the event that held it */
  gint64 delta;      /* from the sample before it; 0 for one with its own event */
  gint64 id;
  guint32 line;
  guint32 count;
} RawSample;

/* Who started a V8 profile, in the order in which Chrome's own tools prefer them. */
typedef enum {
  SOURCE_INTERNAL,
  SOURCE_INSPECTOR,
  SOURCE_OTHER,
} Source;

/* The samples of one V8 profile, or those of one thread that use "stackFrames". */
typedef struct {
  const char *pid;
  const char *tid;
  EmberV8Nodes *nodes; /* NULL if it uses "stackFrames" */
  gboolean has_nodes;
  gboolean has_opening; /* its "Profile" event was seen */
  Source source;
  GArray *samples; /* RawSample */
  gint64 start;
  gint64 end;
  guint32 part;
  gint64 first_time; /* these two are of its samples */
  gint64 last_time;
} Series;

struct _EmberTraceSamples {
  EmberReader *reader;
  EmberV8Frames *frames;
  EmberV8Nodes *stack_frames;
  EmberStrings *names; /* a stack frame's id is the address of its interned key */
  GPtrArray *series;
  GHashTable *series_by_key;
};

static void
free_series(gpointer data)
{
  Series *series = data;

  g_clear_pointer(&series->nodes, ember_v8_nodes_free);
  g_array_unref(series->samples);
  g_free(series);
}

EmberTraceSamples *
ember_trace_samples_new(EmberReader *reader)
{
  EmberTraceSamples *self = g_new0(EmberTraceSamples, 1);

  self->reader = reader;
  self->frames = ember_v8_frames_new(reader);
  self->stack_frames = ember_v8_nodes_new(reader);
  self->names = ember_strings_new();
  self->series = g_ptr_array_new_with_free_func(free_series);
  self->series_by_key = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  return self;
}

void
ember_trace_samples_free(EmberTraceSamples *self)
{
  ember_v8_frames_free(self->frames);
  ember_v8_nodes_free(self->stack_frames);
  ember_strings_free(self->names);
  g_ptr_array_unref(self->series);
  g_hash_table_unref(self->series_by_key);
  g_free(self);
}

static const char *
intern(EmberTraceSamples *self, EmberText text)
{
  return ember_reader_intern(self->reader, self->names, text);
}

static Series *
add_series(EmberTraceSamples *self, const EmberTraceEvent *event, gboolean is_v8)
{
  Series *series = g_new(Series, 1);

  *series = (Series){
    .pid = intern(self, event->pid),
    .tid = intern(self, event->tid),
    .nodes = is_v8 ? ember_v8_nodes_new(self->reader) : NULL,
    .source = SOURCE_OTHER,
    .samples = g_array_new(FALSE, FALSE, sizeof(RawSample)),
    .start = EMBER_NO_TIME,
    .end = EMBER_NO_TIME,
    .part = EMBER_NONE,
  };
  g_ptr_array_add(self->series, series);
  self->reader->held += SERIES_BYTES;
  return series;
}

static Series *
get_series(EmberTraceSamples *self, const EmberTraceEvent *event, EmberText id, gboolean is_v8)
{
  g_autofree char *key =
      g_strjoin("\n", is_v8 ? "v8" : "sf", intern(self, event->pid), intern(self, id), NULL);
  Series *series = g_hash_table_lookup(self->series_by_key, key);

  if (series == NULL) {
    series = add_series(self, event, is_v8);
    self->reader->held += strlen(key);
    g_hash_table_insert(self->series_by_key, g_steal_pointer(&key), series);
  }
  return series;
}

static void
append_sample(EmberTraceSamples *self, Series *series, const RawSample *sample)
{
  g_array_append_vals(series->samples, sample, 1);
  self->reader->held += sizeof *sample;
}

/* @profile has the nodes and the samples, @timing their times and lines. */
static void
read_chunk(EmberTraceSamples *self, Series *series, gint64 time, const EmberJsonValue *profile,
           const EmberJsonValue *timing)
{
  const EmberJsonValue *id = ember_json_first(ember_json_get(profile, "samples"));
  const EmberJsonValue *delta = ember_json_first(ember_json_get(timing, "timeDeltas"));
  const EmberJsonValue *line = ember_json_first(ember_json_get(timing, "lines"));
  const EmberText source = ember_json_text(ember_json_get(timing, "source"));

  if (ember_text_is(source, "Internal"))
    series->source = SOURCE_INTERNAL;
  else if (ember_text_is(source, "Inspector"))
    series->source = SOURCE_INSPECTOR;
  series->start =
      ember_json_scaled(ember_json_get(timing, "startTime"), MICROSECONDS, series->start);
  series->end = ember_json_scaled(ember_json_get(timing, "endTime"), MICROSECONDS, series->end);
  EMBER_JSON_FOREACH (node, ember_json_get(profile, "nodes")) {
    ember_v8_nodes_add_json(series->nodes, self->frames, node);
    series->has_nodes = TRUE;
  }

  while (id != NULL && delta != NULL) {
    const RawSample sample = {
      .chunk_time = time,
      .delta = ember_json_scaled(delta, MICROSECONDS, 0),
      .id = ember_json_int(id, EMBER_V8_NO_ID),
      .line = ember_to_position(ember_json_int(line, 0)),
      .count = 1,
    };

    append_sample(self, series, &sample);
    id = ember_json_next(id);
    delta = ember_json_next(delta);
    line = ember_json_next(line);
  }
  if (id != NULL || delta != NULL)
    ember_reader_warn(self->reader, _("skipped the samples or times left over in a chunk"));
}

gboolean
ember_trace_samples_read_v8(EmberTraceSamples *self, const EmberTraceEvent *event,
                            const EmberJsonValue *value)
{
  const gboolean opens = ember_text_is(event->name, "Profile");
  const gboolean is_piece =
      ember_text_is(event->phase, "P") && (opens || ember_text_is(event->name, "ProfileChunk"));

  if (!is_piece && !ember_text_is(event->name, "CpuProfile"))
    return FALSE;

  const EmberJsonValue *data = ember_json_get(event->arguments, "data");
  const EmberJsonValue *profile = ember_json_get(data, "cpuProfile");
  const gint64 time = ember_json_scaled(event->time, MICROSECONDS, 0);

  if (!is_piece) {
    if (profile != NULL)
      read_chunk(self, add_series(self, event, TRUE), time, profile, profile);
    return profile != NULL;
  }

  Series *series = get_series(self, event, ember_json_text(ember_json_get(value, "id")), TRUE);

  /* The chunks are written by the profiler's own thread. */
  if (opens) {
    series->tid = intern(self, event->tid);
    series->start = time;
    series->has_opening = TRUE;
  }
  read_chunk(self, series, time, profile, data);
  return TRUE;
}

static gint64
get_frame_id(EmberTraceSamples *self, EmberText key)
{
  return (gintptr) intern(self, key);
}

void
ember_trace_samples_read_sample(EmberTraceSamples *self, const EmberTraceEvent *event,
                                const EmberJsonValue *value)
{
  const EmberJsonValue *frame = ember_json_get(value, "sf");
  const gint64 time = ember_json_scaled(event->time, MICROSECONDS, EMBER_NO_TIME);
  const gint64 weight = ember_json_int(ember_json_get(value, "weight"), 1);

  if (frame == NULL)
    return;
  if (time == EMBER_NO_TIME || weight < 0 || weight > G_MAXUINT32) {
    ember_reader_warn(self->reader, _("skipped a sample without a usable time or weight"));
    return;
  }

  const RawSample sample = { .chunk_time = time,
                             .id = get_frame_id(self, frame->text),
                             .count = weight };

  append_sample(self, get_series(self, event, event->tid, FALSE), &sample);
}

void
ember_trace_samples_read_frame(EmberTraceSamples *self, const EmberJsonValue *frame)
{
  EmberBuilder *builder = self->reader->builder;
  const EmberText parent = ember_json_text(ember_json_get(frame, "parent"));
  const gint64 id = get_frame_id(self, frame->key);
  const EmberFunctionText function = {
    .name = ember_json_text(ember_json_get(frame, "name")),
    .object = ember_json_text(ember_json_get(frame, "category")),
  };

  ember_v8_nodes_add(
      self->stack_frames, id,
      ember_builder_add_location(builder, ember_builder_add_function(builder, &function)), 0);
  if (parent.length > 0)
    ember_v8_nodes_link(self->stack_frames, id, get_frame_id(self, parent));
}

static int
compare_chunks(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const RawSample *) a)->chunk_time, ((const RawSample *) b)->chunk_time);
}

static void
add_series_to_part(EmberTraceSamples *self, Series *series)
{
  EmberV8Nodes *nodes = series->nodes != NULL ? series->nodes : self->stack_frames;
  g_autoptr(GArray) samples =
      g_array_sized_new(FALSE, FALSE, sizeof(EmberV8Sample), series->samples->len);

  if (series->nodes != NULL)
    ember_v8_nodes_resolve(nodes);
  g_array_sort(series->samples, compare_chunks);

  const RawSample *raw = &g_array_index(series->samples, RawSample, 0);
  gint64 time = series->start != EMBER_NO_TIME ? series->start : raw->chunk_time;

  for (guint i = 0; i < series->samples->len; i++, raw++) {
    time = ember_v8_add_time(series->nodes != NULL ? time : raw->chunk_time, raw->delta);

    const EmberV8Sample sample = { time, ember_v8_nodes_find(nodes, raw->id), raw->count };

    ember_v8_nodes_tick(nodes, sample.node, raw->line);
    g_array_append_val(samples, sample);
  }
  ember_v8_add_samples(self->reader->builder, series->part, samples, series->end);
  ember_v8_nodes_add_location_costs(nodes, series->part);
  series->first_time = g_array_index(samples, EmberV8Sample, 0).time;
  series->last_time = g_array_index(samples, EmberV8Sample, samples->len - 1).time;
}

static int
compare_sources(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE((*(Series *const *) a)->source, (*(Series *const *) b)->source);
}

/* Two series of one thread are equal if they overlap in time. */
static int
compare_stretches(gconstpointer first, gconstpointer second)
{
  const Series *a = first;
  const Series *b = second;

  if (a->pid != b->pid)
    return strcmp(a->pid, b->pid);
  if (a->tid != b->tid)
    return strcmp(a->tid, b->tid);
  return (a->first_time > b->last_time) - (a->last_time < b->first_time);
}

/* Of profiles that sampled one thread at the same time, only the best counts at first. */
static void
deactivate_repeats(EmberTraceSamples *self)
{
  g_autoptr(GTree) active = g_tree_new(compare_stretches);

  g_ptr_array_sort(self->series, compare_sources);
  for (guint i = 0; i < self->series->len; i++) {
    Series *series = self->series->pdata[i];

    if (series->part == EMBER_NONE)
      continue;
    if (g_tree_lookup(active, series) != NULL)
      ember_builder_get_part(self->reader->builder, series->part)->starts_inactive = TRUE;
    else
      g_tree_insert(active, series, series);
  }
}

gboolean
ember_trace_samples_is_empty(const EmberTraceSamples *self)
{
  return self->series->len == 0;
}

gboolean
ember_trace_samples_finish(EmberTraceSamples *self, EmberTraceThreads *threads)
{
  gboolean found = FALSE;

  ember_v8_nodes_resolve(self->stack_frames);
  for (guint i = 0; i < self->series->len; i++) {
    Series *series = self->series->pdata[i];

    if (series->samples->len == 0)
      continue;
    /* Chrome may write the last chunks of one recording into the next. */
    if (series->nodes != NULL && !series->has_nodes) {
      if (series->has_opening)
        ember_reader_warn(self->reader,
                          _("skipped the samples of a profile whose start is missing"));
      else
        ember_reader_advise(self->reader, _("skipped the last samples of an earlier recording"));
      continue;
    }
    series->part = ember_trace_threads_add_part(
        threads, ember_text(series->pid), ember_text(series->tid),
        series->source == SOURCE_INSPECTOR ? "Inspector samples" : "samples");
    add_series_to_part(self, series);
    found = TRUE;
  }
  deactivate_repeats(self);
  return found;
}
