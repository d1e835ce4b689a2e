/* Trace Event JSON, as written by Chrome, clang -ftime-trace, tsc --generateTrace and others. */
#include "ember-details.h"
#include "ember-dotnet.h"
#include "ember-span-builder.h"
#include "ember-trace-samples.h"
#include "ember-trace-series.h"
#include "ember-v8-samples.h"

#include <glib/gi18n.h>

#define MICROSECONDS 3

extern const EmberFormat ember_format_dart;

typedef struct {
  EmberReader *reader;
  EmberSpanBuilder *spans;
  EmberTraceThreads *threads;
  EmberTraceSamples *samples;
  EmberAsyncSpans *async_spans;
  GString *details;     /* NULL if they are not kept */
  GHashTable *includes; /* by part: a GArray of the EmberSpan that have begun with "b" */
} Trace;

/* clang ends with one span for each kind of work, which holds the sum of that kind. */
static gboolean
is_clang_total(const EmberTraceEvent *event)
{
  return ember_text_has_prefix(event->name, "Total ") &&
         ember_json_get(event->arguments, "avg ms") != NULL;
}

/* PyTorch has made-up processes whose spans cover the whole recording, and Bazel lists the actions
 * of its critical path a second time. */
static gboolean
is_summary(const EmberTraceEvent *event)
{
  if (ember_text_is(event->category, "Trace"))
    return ember_text_is(event->pid, "Spans") || ember_text_is(event->pid, "Traces") ||
           ember_text_has_prefix(event->name, "PyTorch Profiler");
  return ember_text_is(event->category, "critical path component");
}

/* Spans that repeat the work of others get parts of their own, which start inactive. */
static guint32
get_part(Trace *self, const EmberTraceEvent *event)
{
  EmberBuilder *builder = self->reader->builder;
  guint32 part;

  if (is_clang_total(event)) {
    part = ember_trace_threads_add_part(self->threads, event->pid, event->tid, NULL);
    ember_builder_get_part(builder, part)->name = ember_builder_intern(builder, event->name);
  } else if (is_summary(event)) {
    part = ember_trace_threads_get_side_part(self->threads, event, "summary");
  } else {
    return ember_trace_threads_get_part(self->threads, (EmberText){ 0 }, event);
  }
  ember_builder_get_part(builder, part)->starts_inactive = TRUE;
  return part;
}

static EmberText
describe(Trace *self, const EmberTraceEvent *event, char phase)
{
  if (self->details == NULL)
    return (EmberText){ 0 };
  g_string_truncate(self->details, 0);
  if (ember_json_is(event->arguments, EMBER_JSON_OBJECT)) {
    EMBER_JSON_FOREACH (argument, event->arguments)
      ember_details_append_json(self->details, argument);
  }
  if (phase != 'E' && phase != 'e')
    ember_details_append(self->details, EMBER_TEXT("category"), event->category);
  return (EmberText){ self->details->str, self->details->len };
}

/* From clang 19 on, the time in a header is an async span, since it may cross a declaration. Its
 * end follows its beginning in the file, which pairs them more surely than their times could. */
static gboolean
is_clang_include(const EmberTraceEvent *event, char phase)
{
  return (phase == 'b' || phase == 'e') && ember_text_is(event->category, "Source") &&
         ember_text_is(event->name, "Source");
}

static GArray *
get_includes(Trace *self, guint32 part)
{
  GArray *open = g_hash_table_lookup(self->includes, GUINT_TO_POINTER(part));

  if (open == NULL) {
    open = g_array_new(FALSE, FALSE, sizeof(EmberSpan));
    g_hash_table_insert(self->includes, GUINT_TO_POINTER(part), open);
  }
  return open;
}

static void
begin_include(Trace *self, EmberSpan span)
{
  span.details = ember_text(ember_builder_intern(self->reader->builder, span.details));
  g_array_append_val(get_includes(self, span.part), span);
}

static void
end_include(Trace *self, const EmberSpan *end)
{
  GArray *open = get_includes(self, end->part);

  if (open->len == 0) {
    ember_reader_warn(self->reader, _("skipped the end of a span that never began"));
    return;
  }

  EmberSpan span = g_array_index(open, EmberSpan, open->len - 1);

  g_array_set_size(open, open->len - 1);
  if (__builtin_sub_overflow(end->start, span.start, &span.duration) || span.duration < 0)
    ember_reader_warn(self->reader, _("skipped a span without a usable time or duration"));
  else
    ember_span_builder_add(self->spans, &span);
}

static void
warn_of_open_includes(gpointer part, gpointer open, gpointer reader)
{
  for (guint i = 0; i < ((const GArray *) open)->len; i++)
    ember_reader_warn(reader, _("skipped a span that never ends"));
}

static void
read_span(Trace *self, const EmberTraceEvent *event, const EmberJsonValue *value, char phase)
{
  EmberBuilder *builder = self->reader->builder;
  EmberSpan span = {
    .location = EMBER_NONE,
    .start = ember_json_scaled(event->time, MICROSECONDS, EMBER_NO_TIME),
  };

  if (phase == 'X') {
    const EmberJsonValue *duration =
        event->duration != NULL ? event->duration : ember_json_get(value, "tdur");

    span.duration = duration != NULL ? ember_json_scaled(duration, MICROSECONDS, -1) : 0;
  }
  if (span.start == EMBER_NO_TIME || span.duration < 0) {
    ember_reader_warn(self->reader, _("skipped a span without a usable time or duration"));
    return;
  }

  if (phase != 'E' || event->name.length > 0)
    span.location = ember_builder_add_location(
        builder, ember_builder_add_function(builder, &(EmberFunctionText){ .name = event->name }));
  self->reader->held += EMBER_SPAN_BYTES;
  span.part = get_part(self, event);
  span.details = describe(self, event, phase);
  if (phase == 'X')
    ember_span_builder_add(self->spans, &span);
  else if (phase == 'B')
    ember_span_builder_begin(self->spans, &span);
  else if (phase == 'E')
    ember_span_builder_end(self->spans, &span);
  else if (phase == 'b')
    begin_include(self, span);
  else
    end_include(self, &span);
}

static void
read_event(Trace *self, const EmberJsonValue *value)
{
  const EmberTraceEvent event = ember_trace_event_parse(value);
  const char phase = event.phase.length == 1 ? event.phase.data[0] : '\0';

  if (value->type != EMBER_JSON_OBJECT)
    ember_reader_warn(self->reader, _("skipped an event that is not an object"));
  if (ember_trace_samples_read_v8(self->samples, &event, value))
    return;

  if (ember_text_is(event.category, "sampleEvent") && ember_is_dotnet_time_mark(event.name))
    return;

  if (phase == 'X' || phase == 'B' || phase == 'E' || is_clang_include(&event, phase))
    read_span(self, &event, value, phase);
  else if (phase == 'M')
    ember_trace_threads_read_name(self->threads, &event);
  else if (phase == 'P')
    ember_trace_samples_read_sample(self->samples, &event, value);
  else if (self->details != NULL)
    ember_trace_read_moment(self->reader->builder, self->async_spans, &event, value, self->details);
}

static void
read_sample(Trace *self, const EmberJsonValue *value)
{
  const EmberTraceEvent event = ember_trace_event_parse(value);

  ember_trace_samples_read_sample(self->samples, &event, value);
}

/* Each element has a member named @key. */
static void
read_array(Trace *self, const char *key,
           void (*read_element)(Trace *self, const EmberJsonValue *value))
{
  const EmberJsonValue *value;

  if (!ember_json_enter_array(self->reader->json))
    return;
  while ((value = ember_json_next_record(self->reader->json, key)) != NULL)
    read_element(self, value);
}

/* An export of Dart's DevTools is taken for a trace if a long timeline comes before its own keys.
 * Returns whether the member @key is its CPU profile, or holds one and the JSON is now at that. */
static gboolean
find_devtools_profile(EmberJson *json, EmberText key)
{
  EmberText inner;

  if (ember_text_is(key, "performance") && ember_json_enter_object(json)) {
    while (ember_json_next_member(json, &inner)) {
      if (ember_text_is(inner, "cpuProfile"))
        return TRUE;
    }
    return FALSE;
  }
  return ember_text_is(key, "cpu-profiler");
}

static void
read_members(Trace *self)
{
  EmberJson *json = self->reader->json;
  const EmberJsonValue *frame;
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    if (ember_text_is(key, "traceEvents")) {
      read_array(self, "ph", read_event);
    } else if (ember_text_is(key, "samples")) {
      read_array(self, "sf", read_sample);
    } else if (ember_text_is(key, "stackFrames") && ember_json_enter_object(json)) {
      while ((frame = ember_json_next_value(json)) != NULL)
        ember_trace_samples_read_frame(self->samples, frame);
    } else if (find_devtools_profile(json, key)) {
      ember_json_put_back(json);
      self->reader->successor = &ember_format_dart;
      return;
    }
  }
}

/* A summary repeats nothing if it is all that the trace holds. */
static void
activate_lone_summaries(EmberProfile *profile)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (!profile->parts[part].starts_inactive)
      return;
  }
  for (guint32 part = 0; part < profile->n_parts; part++)
    profile->parts[part].starts_inactive = FALSE;
}

static gboolean
read_trace(EmberReader *reader, GError **error)
{
  EmberBuilder *builder = reader->builder;
  g_autoptr(EmberSpanBuilder) spans =
      ember_span_builder_new(builder, ember_v8_add_time_event(builder));
  g_autoptr(EmberTraceThreads) threads = ember_trace_threads_new(builder);
  g_autoptr(EmberTraceSamples) samples = ember_trace_samples_new(reader);
  g_autoptr(GString) details =
      ember_builder_keeps(builder, EMBER_KEEP_TIMES) ? g_string_new(NULL) : NULL;
  g_autofree char *name = ember_describe_path(reader->path);
  g_autoptr(GHashTable) includes =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify) g_array_unref);
  g_autoptr(EmberAsyncSpans) async_spans = ember_async_spans_new(builder);
  Trace self = { reader, spans, threads, samples, async_spans, details, includes };

  if (ember_json_peek(reader->json) == EMBER_JSON_ARRAY) {
    read_array(&self, "ph", read_event);
    if (ember_json_is_broken(reader->json))
      ember_span_builder_note_early_end(spans);
    ember_json_allow_open_array(reader->json);
  } else if (ember_json_enter_object(reader->json)) {
    read_members(&self);
  }
  /* After a cancellation, a limit or a handover, the loader has no use for the costs. */
  if (ember_stream_get_error(reader->stream) != NULL || reader->successor != NULL)
    return TRUE;
  g_hash_table_foreach(includes, warn_of_open_includes, reader);
  ember_span_builder_finish(spans, name);
  ember_async_spans_finish(async_spans);

  /* Samples and spans cover the same time twice, and the samples say more. */
  const guint32 n_span_parts = ember_builder_get_profile(builder)->n_parts;

  if (ember_trace_samples_finish(samples, threads)) {
    for (guint32 part = 0; part < n_span_parts; part++)
      ember_builder_get_part(builder, part)->starts_inactive = TRUE;
  }
  activate_lone_summaries(ember_builder_get_profile(builder));
  ember_trace_threads_finish(threads);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "traceEvents") || ember_text_is(key, "[].ph");
}

const EmberFormat ember_format_trace = {
  .id = "trace-event",
  .title = "Trace Event",
  .claims_member = claims_member,
  .read = read_trace,
};
