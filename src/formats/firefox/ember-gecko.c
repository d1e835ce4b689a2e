/* Raw Gecko profiles, as Firefox itself writes them. A profile is one process, and holds those of
 * its children. Each is added to the builder when its object ends, so few are in memory at once. */
#include "ember-gecko-stacks.h"
#include "ember-gecko-table.h"
#include "ember-limits.h"
#include "ember-stack-builder.h"

#include <glib/gi18n.h>

#define MILLISECONDS_POWER 6
/* Roughly what an empty process or thread takes. */
#define EMPTY_BYTES 4096U

/* The builder's events, as far as the file has them. */
enum {
  SAMPLES,
  TIME,
  CPU,
  N_EVENTS
};

typedef struct {
  const char *name;
  const char *process_name;
  gint64 pid;
  gint64 id;
  EmberGeckoStacks stacks;
  GArray *sample_stacks;
  GArray *times;
  GArray *cpu_deltas;
  EmberFirefoxMarkers markers;
} Thread;

typedef struct {
  EmberFirefoxSeries *series; /* NULL if they are not kept */
  GArray *libraries;
  GPtrArray *threads;
  gint64 interval;   /* ns */
  gint64 start_time; /* ns */
  gint64 cpu_unit;   /* ns, or 0 if the deltas are no time */
  gboolean is_among_children;
} Process;

static void
free_thread(gpointer data)
{
  Thread *thread = data;

  ember_gecko_stacks_clear(&thread->stacks);
  g_clear_pointer(&thread->sample_stacks, g_array_unref);
  g_clear_pointer(&thread->times, g_array_unref);
  g_clear_pointer(&thread->cpu_deltas, g_array_unref);
  ember_firefox_markers_clear(&thread->markers);
  g_free(thread);
}

static Process *
process_new(EmberReader *reader)
{
  Process *process = g_new0(Process, 1);

  process->series = ember_firefox_series_new(reader);
  process->libraries = g_array_new(FALSE, FALSE, sizeof(EmberGeckoLibrary));
  process->threads = g_ptr_array_new_with_free_func(free_thread);
  reader->held += EMPTY_BYTES;
  return process;
}

static void
free_process(gpointer data)
{
  Process *process = data;

  g_clear_pointer(&process->series, ember_firefox_series_free);
  g_array_unref(process->libraries);
  g_ptr_array_unref(process->threads);
  g_free(process);
}

static const char *
read_text(EmberReader *reader)
{
  return ember_builder_intern(reader->builder, ember_json_text(ember_json_read(reader->json)));
}

static void
read_thread_table(EmberReader *reader, const Process *process, Thread *thread, EmberText key)
{
  EmberFirefoxMarkers *marks = &thread->markers;
  const EmberGeckoColumn samples[] = { { "stack", &thread->sample_stacks },
                                       { "time", &thread->times, TRUE },
                                       { "threadCPUDelta", &thread->cpu_deltas } };
  const EmberGeckoColumn stacks[] = { { "prefix", &thread->stacks.prefixes },
                                      { "frame", &thread->stacks.frames } };
  const EmberGeckoColumn frames[] = { { "location", &thread->stacks.places },
                                      { "line", &thread->stacks.lines } };
  const EmberGeckoColumn markers[] = {
    { "name", &marks->names },        { "startTime", &marks->starts, TRUE },
    { "time", &marks->starts, TRUE }, { "endTime", &marks->ends, TRUE },
    { "phase", &marks->phases },      { "category", &marks->categories },
  };

  if (ember_text_is(key, "samples") && ember_json_enter_object(reader->json))
    ember_gecko_read_table(reader, samples, G_N_ELEMENTS(samples), NULL, NULL);
  else if (ember_text_is(key, "stackTable") && ember_json_enter_object(reader->json))
    ember_gecko_read_table(reader, stacks, G_N_ELEMENTS(stacks), NULL, NULL);
  else if (ember_text_is(key, "frameTable") && ember_json_enter_object(reader->json))
    ember_gecko_read_table(reader, frames, G_N_ELEMENTS(frames), NULL, NULL);
  else if (ember_text_is(key, "markers") && process->series != NULL &&
           ember_json_enter_object(reader->json))
    ember_gecko_read_table(reader, markers, G_N_ELEMENTS(markers), process->series, marks);
}

static void
read_thread(EmberReader *reader, Process *process)
{
  Thread *thread = g_new0(Thread, 1);
  EmberText key;

  thread->name = thread->process_name = "";
  thread->stacks.strings = ember_firefox_tables_new(reader, NULL, NULL);
  g_ptr_array_add(process->threads, thread);
  reader->held += EMPTY_BYTES;
  while (ember_json_next_member(reader->json, &key)) {
    if (ember_text_is(key, "name"))
      thread->name = read_text(reader);
    else if (ember_text_is(key, "processName"))
      thread->process_name = read_text(reader);
    else if (ember_text_is(key, "pid"))
      thread->pid = ember_firefox_read_id(reader->json);
    else if (ember_text_is(key, "tid"))
      thread->id = ember_firefox_read_id(reader->json);
    else if (ember_text_is(key, "stringTable"))
      ember_firefox_tables_read_member(thread->stacks.strings, EMBER_TEXT("stringArray"));
    else
      read_thread_table(reader, process, thread, key);
  }
}

static void
read_meta(EmberReader *reader, Process *process, const EmberJsonValue *meta)
{
  EmberProfile *profile = ember_builder_get_profile(reader->builder);
  const EmberText system = ember_json_text(ember_json_get(meta, "oscpu"));

  process->interval = ember_json_scaled(ember_json_get(meta, "interval"), MILLISECONDS_POWER, 0);
  process->start_time = ember_json_scaled(ember_json_get(meta, "startTime"), MILLISECONDS_POWER, 0);
  process->cpu_unit = ember_firefox_get_cpu_unit(meta);
  if (*profile->command == '\0')
    profile->command =
        ember_builder_intern(reader->builder, ember_json_text(ember_json_get(meta, "product")));
  if (system.length > 0)
    ember_builder_add_note(reader->builder, ember_text(_("System")), system);
  if (process->series != NULL)
    ember_firefox_series_read_meta(process->series, meta);
}

static int
compare_libraries(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const EmberGeckoLibrary *) a)->start,
                       ((const EmberGeckoLibrary *) b)->start);
}

static void
read_libraries(EmberReader *reader, Process *process)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(reader->json)) != NULL) {
    const EmberText path = ember_json_text(ember_json_get(value, "path"));
    const EmberGeckoLibrary library = {
      ember_json_int(ember_json_get(value, "start"), 0),
      ember_json_int(ember_json_get(value, "end"), 0),
      ember_builder_intern(reader->builder,
                           path.length > 0 ? path : ember_json_text(ember_json_get(value, "name"))),
    };

    g_array_append_val(process->libraries, library);
    reader->held += sizeof library;
  }
  g_array_sort(process->libraries, compare_libraries);
}

static void
read_counts(EmberFirefoxCounts *counts, gpointer reader)
{
  const EmberGeckoColumn columns[] = { { "time", &counts->times, TRUE },
                                       { "count", &counts->counts, TRUE } };

  ember_gecko_read_table(reader, columns, G_N_ELEMENTS(columns), NULL, NULL);
}

static void
read_member(EmberReader *reader, Process *process, EmberText key)
{
  EmberJson *json = reader->json;

  if (ember_text_is(key, "meta")) {
    read_meta(reader, process, ember_json_read(json));
  } else if (ember_text_is(key, "libs") && ember_json_enter_array(json)) {
    read_libraries(reader, process);
  } else if (ember_text_is(key, "counters") && process->series != NULL) {
    ember_firefox_series_read_counters(process->series, read_counts, reader);
  } else if (ember_text_is(key, "processes")) {
    process->is_among_children = ember_json_enter_array(json);
  } else if (ember_text_is(key, "threads") && ember_json_enter_array(json)) {
    while (ember_json_next_element(json)) {
      if (ember_json_enter_object(json))
        read_thread(reader, process);
    }
  }
}

static void
add_samples(EmberReader *reader, const Process *process, const Thread *thread, guint32 part)
{
  EmberBuilder *builder = reader->builder;
  g_autofree guint32 *nodes = ember_gecko_stacks_resolve(&thread->stacks, reader,
                                                         process->libraries, thread->sample_stacks);
  gint64 costs[N_EVENTS] = { [SAMPLES] = 1, [TIME] = MAX(process->interval, 0) };
  EmberSample sample = {
    .part = part,
    .costs = costs,
    .n_costs = process->cpu_unit > 0 && thread->cpu_deltas != NULL ? N_EVENTS : CPU,
    .timed = thread->times != NULL,
    .start = process->start_time,
  };

  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  ember_builder_add_event(builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  if (sample.n_costs > CPU)
    ember_builder_add_event(builder, EMBER_TEXT("cpu"), EMBER_UNIT_NANOSECONDS);
  for (guint row = 0; row < thread->sample_stacks->len; row++) {
    const gint64 offset = ember_firefox_column_get(thread->times, row);
    const gint64 cpu = ember_firefox_column_get(thread->cpu_deltas, row);
    gint64 time;

    /* A sample without a usable time keeps that of the one before. */
    if (offset != EMBER_FIREFOX_NULL && !__builtin_add_overflow(process->start_time, offset, &time))
      sample.start = time;
    if (__builtin_mul_overflow(MAX(cpu, 0), process->cpu_unit, &costs[CPU]))
      ember_builder_fail_overflow(builder);
    sample.node = nodes[row];
    ember_builder_add_periodic_sample(builder, &sample, TIME, process->interval);
  }
}

/* Every process has a GeckoMain, so a thread goes by its process too. */
static char *
name_thread(const Thread *thread)
{
  GString *name = g_string_new(thread->process_name);

  if (*thread->name != '\0')
    g_string_append_printf(name, "%s%s", name->len > 0 ? " · " : "", thread->name);
  if (name->len > 0 && thread->id != 0)
    g_string_append_printf(name, " (%" G_GINT64_FORMAT ")", thread->id);
  return g_string_free(name, FALSE);
}

static void
add_process(EmberReader *reader, const Process *process)
{
  EmberBuilder *builder = reader->builder;
  gint64 pid = 0;

  for (guint i = 0; i < process->threads->len && ember_stream_check(reader->stream); i++) {
    const Thread *thread = process->threads->pdata[i];
    g_autofree char *name = name_thread(thread);
    const EmberSeriesText owner = { .owner = ember_text(name),
                                    .pid = thread->pid,
                                    .thread = thread->id };

    pid = thread->pid;
    if (process->series != NULL)
      ember_firefox_series_add_markers(process->series, &thread->markers, thread->stacks.strings,
                                       &owner);
    if (thread->sample_stacks == NULL)
      continue;

    const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));
    EmberPartInfo *info = ember_builder_get_part(builder, part);

    info->name = ember_builder_intern(builder, owner.owner);
    info->process_name = ember_builder_intern(builder, ember_text(thread->process_name));
    info->thread_name = ember_builder_intern(builder, ember_text(thread->name));
    info->pid = thread->pid;
    info->thread = thread->id;
    add_samples(reader, process, thread, part);
  }
  if (process->series != NULL)
    ember_firefox_series_add_counters(process->series, pid);
}

static gboolean
read_gecko(EmberReader *reader, GError **error)
{
  g_autoptr(GPtrArray) open = g_ptr_array_new_with_free_func(free_process);
  EmberJson *json = reader->json;
  EmberText key;

  if (ember_json_enter_object(json))
    g_ptr_array_add(open, process_new(reader));
  while (open->len > 0) {
    Process *process = open->pdata[open->len - 1];

    if (process->is_among_children) {
      process->is_among_children = ember_json_next_element(json);
      if (process->is_among_children && ember_json_enter_object(json))
        g_ptr_array_add(open, process_new(reader));
    } else if (ember_json_next_member(json, &key)) {
      read_member(reader, process, key);
    } else {
      add_process(reader, process);
      g_ptr_array_remove_index(open, open->len - 1);
    }
  }
  return TRUE;
}

/* A processed profile has this member too, but the claim of that format comes first. */
static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "meta.interval");
}

const EmberFormat ember_format_gecko = {
  .id = "gecko",
  .title = "Gecko",
  .recording_advice = N_("Firefox does not name native code itself. Load the profile in the "
                         "Firefox Profiler, and download it again with its symbols."),
  .claims_member = claims_member,
  .read = read_gecko,
};
