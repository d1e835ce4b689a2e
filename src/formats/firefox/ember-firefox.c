/* The Firefox Profiler's processed format, which samply writes too, as JSON or as JSLB. Each thread
 * is a part. The tables that its samples point into may come before or after them, so the columns
 * are gathered first. */
#include "ember-decimal.h"
#include "ember-firefox-series.h"
#include "ember-firefox-stacks.h"
#include "ember-limits.h"
#include "ember-stack-builder.h"

#include <glib/gi18n.h>

#define MILLISECONDS_POWER 6
/* Weights are read in millionths, which makes milliseconds nanoseconds. */
#define WEIGHT_POWER 6
#define WEIGHT_ONE 1000000
/* The latest layout that this reader knows. */
#define LATEST_VERSION 76

typedef enum {
  EVENT_SAMPLES,
  EVENT_TIME,
  EVENT_CPU,
  EVENT_BYTES,
  EVENT_JS_ALLOCATED,
  EVENT_NATIVE_ALLOCATED,
  N_EVENTS,
} Event;

static const struct {
  const char *name;
  const char *unit;
} events[N_EVENTS] = {
  [EVENT_SAMPLES] = { "samples", EMBER_UNIT_SAMPLES },
  [EVENT_TIME] = { "time", EMBER_UNIT_NANOSECONDS },
  [EVENT_CPU] = { "cpu", EMBER_UNIT_NANOSECONDS },
  [EVENT_BYTES] = { "bytes", EMBER_UNIT_BYTES },
  [EVENT_JS_ALLOCATED] = { "js-allocated", EMBER_UNIT_BYTES },
  [EVENT_NATIVE_ALLOCATED] = { "native-allocated", EMBER_UNIT_BYTES },
};

/* A thread's tables of samples, and what their weights are unless they say otherwise. */
static const struct {
  const char *key;
  Event weight;
} sample_tables[] = {
  { "samples", EVENT_SAMPLES },
  { "jsAllocations", EVENT_JS_ALLOCATED },
  { "nativeAllocations", EVENT_NATIVE_ALLOCATED },
};

typedef struct {
  Event weight;
  GArray *stacks;
  GArray *weights;
  GArray *times;
  GArray *time_deltas;
  GArray *cpu_deltas;
} Samples;

typedef struct {
  EmberFirefoxTables *tables;
  Samples samples[G_N_ELEMENTS(sample_tables)];
  EmberFirefoxMarkers markers;
  const char *name;
  const char *process_name; /* or NULL */
  gint64 pid;
  gint64 id;
} Thread;

typedef struct {
  EmberReader *reader;
  EmberJson *json;
  EmberBuilder *builder;
  EmberFirefoxTables *shared;
  GPtrArray *threads;
  const EmberJslb *slabs;     /* NULL for plain JSON */
  EmberFirefoxSeries *series; /* NULL if they are not kept */
  gint64 version;
  gint64 interval;         /* ns */
  gint64 start_time;       /* ns */
  gint64 cpu_unit;         /* ns, or 0 if the deltas are no time */
  gboolean time_is_offset; /* a profile of sizes has offsets in a file for times */
  guint32 event_ids[N_EVENTS];
} Firefox;

static void
thread_free(gpointer data)
{
  Thread *thread = data;

  for (gsize i = 0; i < G_N_ELEMENTS(thread->samples); i++) {
    Samples *samples = &thread->samples[i];

    g_clear_pointer(&samples->stacks, g_array_unref);
    g_clear_pointer(&samples->weights, g_array_unref);
    g_clear_pointer(&samples->times, g_array_unref);
    g_clear_pointer(&samples->time_deltas, g_array_unref);
    g_clear_pointer(&samples->cpu_deltas, g_array_unref);
  }
  ember_firefox_markers_clear(&thread->markers);
  ember_firefox_tables_free(thread->tables);
  g_free(thread);
}

static gboolean
is_empty(const Samples *samples)
{
  return samples->stacks == NULL || samples->stacks->len == 0;
}

static gboolean
has_samples(const Thread *thread)
{
  for (gsize i = 0; i < G_N_ELEMENTS(sample_tables); i++) {
    if (!is_empty(&thread->samples[i]))
      return TRUE;
  }
  return FALSE;
}

static void
read_weight_type(Firefox *self, Samples *samples)
{
  const EmberText type = ember_json_text(ember_json_read(self->json));

  if (samples->weight == EVENT_SAMPLES && ember_text_is(type, "tracing-ms"))
    samples->weight = EVENT_TIME;
  else if (samples->weight == EVENT_SAMPLES && ember_text_is(type, "bytes"))
    samples->weight = EVENT_BYTES;
}

static void
read_samples(Firefox *self, Samples *samples)
{
  EmberText key;

  while (ember_json_next_member(self->json, &key)) {
    if (ember_text_is(key, "stack"))
      ember_firefox_column_read(&samples->stacks, self->reader, self->slabs, 0);
    else if (ember_text_is(key, "weight"))
      ember_firefox_column_read(&samples->weights, self->reader, self->slabs, WEIGHT_POWER);
    else if (ember_text_is(key, "time"))
      ember_firefox_column_read(&samples->times, self->reader, self->slabs, MILLISECONDS_POWER);
    else if (ember_text_is(key, "timeDeltas"))
      ember_firefox_column_read(&samples->time_deltas, self->reader, self->slabs,
                                MILLISECONDS_POWER);
    else if (ember_text_is(key, "threadCPUDelta"))
      ember_firefox_column_read(&samples->cpu_deltas, self->reader, self->slabs, 0);
    else if (ember_text_is(key, "weightType"))
      read_weight_type(self, samples);
  }
}

/* NULL if @key names no table of samples. */
static Samples *
find_samples(Thread *thread, EmberText key)
{
  for (gsize i = 0; i < G_N_ELEMENTS(sample_tables); i++) {
    if (ember_text_is(key, sample_tables[i].key))
      return &thread->samples[i];
  }
  return NULL;
}

static void
read_thread_member(Firefox *self, Thread *thread, EmberText key)
{
  Samples *samples = find_samples(thread, key);

  if (ember_text_is(key, "name"))
    thread->name =
        ember_builder_intern(self->builder, ember_json_text(ember_json_read(self->json)));
  else if (ember_text_is(key, "processName"))
    thread->process_name =
        ember_builder_intern(self->builder, ember_json_text(ember_json_read(self->json)));
  else if (ember_text_is(key, "pid"))
    thread->pid = ember_firefox_read_id(self->json);
  else if (ember_text_is(key, "tid"))
    thread->id = ember_firefox_read_id(self->json);
  else if (ember_text_is(key, "markers") && self->series != NULL)
    ember_firefox_series_read_markers(self->series, self->slabs, &thread->markers);
  else if (samples == NULL)
    ember_firefox_tables_read_member(thread->tables, key);
  else if (ember_json_enter_object(self->json))
    read_samples(self, samples);
}

static void
read_thread(Firefox *self)
{
  Thread *thread = g_new0(Thread, 1);
  EmberText key;

  thread->name = "";
  thread->tables = ember_firefox_tables_new(self->reader, self->slabs, self->shared);
  for (gsize i = 0; i < G_N_ELEMENTS(sample_tables); i++)
    thread->samples[i].weight = sample_tables[i].weight;
  while (ember_json_next_member(self->json, &key))
    read_thread_member(self, thread, key);

  if ((has_samples(thread) || (thread->markers.names != NULL && thread->markers.names->len > 0)) &&
      ember_builder_has_room(self->builder, self->threads->len, &ember_limit_parts))
    g_ptr_array_add(self->threads, thread);
  else
    thread_free(thread);
}

static void
read_meta(Firefox *self, const EmberJsonValue *meta)
{
  const EmberJsonValue *units = ember_json_get(meta, "sampleUnits");
  const EmberText system = ember_json_text(ember_json_get(meta, "oscpu"));

  self->version = ember_json_int(ember_json_get(meta, "preprocessedProfileVersion"), 0);
  self->interval = ember_json_scaled(ember_json_get(meta, "interval"), MILLISECONDS_POWER, 0);
  self->start_time = ember_json_scaled(ember_json_get(meta, "startTime"), MILLISECONDS_POWER, 0);
  self->time_is_offset = ember_text_is(ember_json_text(ember_json_get(units, "time")), "bytes");
  self->cpu_unit = ember_firefox_get_cpu_unit(meta);
  if (self->series != NULL)
    ember_firefox_series_read_meta(self->series, meta);

  ember_builder_get_profile(self->builder)->command =
      ember_builder_intern(self->builder, ember_json_text(ember_json_get(meta, "product")));
  if (system.length > 0)
    ember_builder_add_note(self->builder, ember_text(_("System")), system);
}

static void
read_counts(EmberFirefoxCounts *counts, gpointer user_data)
{
  Firefox *self = user_data;
  EmberText key;

  while (ember_json_next_member(self->json, &key)) {
    if (ember_text_is(key, "count"))
      ember_firefox_column_read(&counts->counts, self->reader, self->slabs, WEIGHT_POWER);
    else if (ember_text_is(key, "time"))
      ember_firefox_column_read(&counts->times, self->reader, self->slabs, MILLISECONDS_POWER);
    else if (ember_text_is(key, "timeDeltas"))
      ember_firefox_column_read(&counts->time_deltas, self->reader, self->slabs,
                                MILLISECONDS_POWER);
  }
}

static void
read_members(Firefox *self)
{
  EmberJson *json = self->json;
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    if (ember_text_is(key, "meta")) {
      read_meta(self, ember_json_read(json));
    } else if (ember_text_is(key, "libs")) {
      ember_firefox_tables_read_member(self->shared, key);
    } else if (ember_text_is(key, "counters") && self->series != NULL) {
      ember_firefox_series_read_counters(self->series, read_counts, self);
    } else if (ember_text_is(key, "shared") && ember_json_enter_object(json)) {
      while (ember_json_next_member(json, &key))
        ember_firefox_tables_read_member(self->shared, key);
    } else if (ember_text_is(key, "threads") && ember_json_enter_array(json)) {
      while (ember_json_next_element(json)) {
        if (ember_json_enter_object(json))
          read_thread(self);
      }
    }
  }
}

static guint32
use_event(Firefox *self, Event event)
{
  if (self->event_ids[event] == EMBER_NONE)
    self->event_ids[event] =
        ember_builder_add_event(self->builder, ember_text(events[event].name), events[event].unit);
  return self->event_ids[event];
}

/* Only counts of samples may have fractions: bytes and nanoseconds are whole. */
static gint64
weight_to_cost(Firefox *self, Event event, gint64 weight)
{
  const guint32 id = use_event(self, event);
  guint scale = 0;

  if (event == EVENT_TIME)
    return weight;
  if (event == EVENT_SAMPLES) {
    if (weight % WEIGHT_ONE != 0)
      ember_builder_raise_scale(self->builder, id, WEIGHT_POWER);
    scale = ember_builder_get_profile(self->builder)->events[id].scale;
  }
  return weight / ember_power_of_ten(WEIGHT_POWER - scale);
}

/* Sets @cost to @value times @factor, divided by @divisor. */
static void
scale_cost(Firefox *self, gint64 *cost, gint64 value, gint64 factor, gint64 divisor)
{
  const __int128 scaled = (__int128) value * factor / divisor;

  if (scaled <= G_MAXINT64)
    *cost = (gint64) scaled;
  else
    ember_builder_fail_overflow(self->builder);
}

/* Fills @costs by the builder's event ids. Returns FALSE for a sample that is to be skipped. */
static gboolean
measure_sample(Firefox *self, const Samples *samples, guint row, gint64 costs[N_EVENTS])
{
  const gint64 weight =
      samples->weights != NULL ? ember_firefox_column_get(samples->weights, row) : WEIGHT_ONE;
  /* The first has no sample before it, and may hold all that the thread ever used. */
  const gint64 cpu = row > 0 ? ember_firefox_column_get(samples->cpu_deltas, row) : 0;

  if (weight < 0) {
    /* Native allocations list each release with a negative size. */
    if (samples->weight != EVENT_NATIVE_ALLOCATED || weight == EMBER_FIREFOX_NULL)
      ember_reader_warn(self->reader,
                        _("skipped a sample whose weight is negative, too large or not a number"));
    return FALSE;
  }

  costs[use_event(self, samples->weight)] = weight_to_cost(self, samples->weight, weight);
  if (samples->weight == EVENT_SAMPLES && self->interval > 0)
    scale_cost(self, &costs[use_event(self, EVENT_TIME)], weight, self->interval, WEIGHT_ONE);
  else if (samples->weight == EVENT_TIME || samples->weight == EVENT_BYTES)
    costs[use_event(self, EVENT_SAMPLES)] = weight_to_cost(self, EVENT_SAMPLES, WEIGHT_ONE);
  if (cpu >= 0 && self->cpu_unit > 0)
    scale_cost(self, &costs[use_event(self, EVENT_CPU)], cpu, self->cpu_unit, 1);
  return TRUE;
}

/* A sample without a usable time keeps that of the one before. */
static void
advance_clock(const Firefox *self, const Samples *samples, guint row, gint64 *clock)
{
  const gboolean is_absolute = samples->times != NULL;
  const gint64 value =
      ember_firefox_column_get(is_absolute ? samples->times : samples->time_deltas, row);
  gint64 time;

  if (value != EMBER_FIREFOX_NULL &&
      !__builtin_add_overflow(is_absolute ? self->start_time : *clock, value, &time))
    *clock = time;
}

/* samply stands one heavy sample for many of a sleeping thread, and gives it the time of the last.
 * So a sample of this @length begins before its @time, as far as the one @before leaves room. */
static gint64
find_start(const Firefox *self, gint64 before, gint64 time, gint64 length)
{
  const __int128 start =
      MAX((__int128) time - length + self->interval, (__int128) before + self->interval);

  return length > self->interval && start < time ? (gint64) start : time;
}

static void
add_samples(Firefox *self, const Samples *samples, EmberFirefoxStacks *stacks, EmberSample sample)
{
  gint64 clock = self->start_time;

  for (guint row = 0; row < samples->stacks->len; row++) {
    gint64 costs[N_EVENTS] = { 0 };
    const gint64 before = clock;

    advance_clock(self, samples, row, &clock);
    if (!measure_sample(self, samples, row, costs))
      continue;
    sample.node =
        ember_firefox_stacks_get_node(stacks, g_array_index(samples->stacks, gint64, row));
    sample.costs = costs;
    sample.n_costs = ember_builder_get_profile(self->builder)->n_events;
    sample.start = sample.end = clock;
    if (self->event_ids[EVENT_TIME] == EMBER_NONE) {
      ember_builder_add_sample(self->builder, &sample);
      continue;
    }
    if (samples->weight == EVENT_SAMPLES && row > 0)
      sample.start = find_start(self, before, clock, costs[self->event_ids[EVENT_TIME]]);
    ember_builder_add_periodic_sample(self->builder, &sample, self->event_ids[EVENT_TIME],
                                      self->interval);
  }
}

/* Many threads have the same name. */
static const char *
name_thread(Firefox *self, const Thread *thread)
{
  g_autofree char *name = g_strdup_printf("%s (%" G_GINT64_FORMAT ")", thread->name, thread->id);

  return ember_builder_intern(
      self->builder, ember_text(*thread->name != '\0' && thread->id != 0 ? name : thread->name));
}

static guint32
add_part(Firefox *self, const Thread *thread)
{
  const guint32 part = ember_builder_add_part(self->builder, EMBER_TEXT(""));
  EmberPartInfo *info = ember_builder_get_part(self->builder, part);

  info->pid = thread->pid;
  info->thread = thread->id;
  info->name = name_thread(self, thread);
  info->process_name = ember_builder_intern(self->builder, ember_text(thread->process_name));
  info->thread_name = ember_builder_intern(self->builder, ember_text(thread->name));
  return part;
}

static void
add_thread(Firefox *self, const Thread *thread, EmberFirefoxStacks *stacks)
{
  EmberSample pattern = { .part = add_part(self, thread) };

  for (gsize i = 0; i < G_N_ELEMENTS(sample_tables); i++)
    pattern.timed |= thread->samples[i].times != NULL || thread->samples[i].time_deltas != NULL;
  pattern.timed &= !self->time_is_offset;

  for (gsize i = 0; i < G_N_ELEMENTS(sample_tables); i++) {
    if (!is_empty(&thread->samples[i]))
      add_samples(self, &thread->samples[i], stacks, pattern);
  }
}

static void
add_threads(Firefox *self)
{
  g_autoptr(EmberSamplySymbols) symbols = ember_samply_symbols_load(self->reader);
  g_autoptr(EmberSymbolizer) symbolizer =
      ember_symbolizer_new(self->reader->builder, &self->reader->options->symbols,
                           self->reader->path, self->reader->cancellable);
  g_autoptr(EmberFirefoxStacks) shared =
      ember_firefox_stacks_new(self->reader, self->shared, symbols, symbolizer);

  for (guint i = 0; i < self->threads->len && ember_stream_check(self->reader->stream); i++) {
    const Thread *thread = self->threads->pdata[i];
    g_autoptr(EmberFirefoxStacks) own = NULL;

    if (self->series != NULL)
      ember_firefox_series_add_markers(
          self->series, &thread->markers, thread->tables,
          &(EmberSeriesText){ .owner = ember_text(name_thread(self, thread)),
                              .pid = thread->pid,
                              .thread = thread->id });
    if (!has_samples(thread))
      continue;
    if (ember_firefox_tables_has_own_stacks(thread->tables))
      own = ember_firefox_stacks_new(self->reader, thread->tables, symbols, symbolizer);
    add_thread(self, thread, own != NULL ? own : shared);
  }
  ember_symbolizer_finish(symbolizer);
}

static gboolean
read_profile(EmberReader *reader, const EmberJslb *slabs, GError **error)
{
  g_autoptr(EmberFirefoxTables) shared = ember_firefox_tables_new(reader, slabs, NULL);
  g_autoptr(GPtrArray) threads = g_ptr_array_new_with_free_func(thread_free);
  g_autoptr(EmberFirefoxSeries) series = ember_firefox_series_new(reader);
  Firefox self = { reader, reader->json, reader->builder, shared, threads, slabs, series };

  for (int event = 0; event < N_EVENTS; event++)
    self.event_ids[event] = EMBER_NONE;
  if (ember_json_enter_object(self.json))
    read_members(&self);

  if (self.version > LATEST_VERSION && threads->len == 0 && !ember_json_is_broken(self.json))
    return ember_reader_fail(reader, error, EMBER_ERROR_UNSUPPORTED,
                             _("found no samples in this Firefox profile of version %lld. The "
                               "latest version that is known here is %d."),
                             (long long) self.version, LATEST_VERSION);
  if (self.version > LATEST_VERSION)
    ember_reader_advise(reader,
                        _("this Firefox profile is of version %lld, and the latest that is known "
                          "here is %d, so its names, files and lines may be wrong"),
                        (long long) self.version, LATEST_VERSION);
  add_threads(&self);
  if (series != NULL)
    ember_firefox_series_add_counters(series, 0);
  return TRUE;
}

static gboolean
read_firefox(EmberReader *reader, GError **error)
{
  return read_profile(reader, NULL, error);
}

static gboolean
read_jslb(EmberReader *reader, GError **error)
{
  EmberJslb slabs;
  g_autoptr(GBytes) text =
      ember_jslb_init(&slabs, reader, error) ? ember_jslb_join_text(&slabs, reader, error) : NULL;

  if (text == NULL)
    return FALSE;

  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(text);
  g_autoptr(EmberStream) stream = ember_stream_new(input, reader->cancellable);

  if (!ember_stream_is_plain(stream))
    return ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED,
                             _("the root of this JSLB file is no JSON text"));

  g_autoptr(EmberJson) json = reader->json = ember_json_new(stream);

  ember_reader_watch_json(reader, json);

  const gboolean is_read = read_profile(reader, &slabs, error);
  g_autofree char *damage = ember_json_finish(json);

  if (damage != NULL)
    ember_reader_warn(reader, "%s", damage);
  reader->json = NULL;
  ember_stream_check(reader->stream);
  return is_read;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "meta.preprocessedProfileVersion");
}

static const char recording_advice[] =
    N_("Build with debug information and frame pointers, and record with “samply record "
       "--save-only --presymbolicate PROGRAM” (--unstable-presymbolicate in samply 0.13).");

const EmberFormat ember_format_firefox = {
  .id = "firefox",
  .title = N_("Firefox Profiler and samply"),
  .recording_advice = recording_advice,
  .claims_member = claims_member,
  .read = read_firefox,
};

const EmberFormat ember_format_jslb = {
  .id = "jslb",
  .title = "JSLB",
  .recording_advice = recording_advice,
  .sniff = ember_jslb_sniff,
  .read = read_jslb,
};
