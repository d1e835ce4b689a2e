/* DFTracer's .pfw files, of every generation: one trace event a line, with no commas between. */
#include "ember-decimal.h"
#include "ember-details.h"
#include "ember-span-builder.h"
#include "ember-trace-series.h"
#include "ember-trace-threads.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* Units of time, as the power of ten that gives nanoseconds. */
enum {
  NO_UNIT = -1,
  NANOSECONDS = 0,
  MICROSECONDS = 3,
  MILLISECONDS = 6,
  SECONDS = 9
};

enum {
  TIME,
  BYTES,
  N_EVENTS
};

/* The texts that a kind of hash stands for. */
enum {
  FILES,
  HOSTS,
  STRINGS,
  N_TABLES
};

#define SNIFFED_LINES 8

typedef struct {
  guint32 part;
  guint32 location;
  gint64 time;
  gint64 calls;
  gint64 costs[N_EVENTS];
  const char *details;
} Aggregate;

typedef struct {
  EmberReader *reader;
  EmberSpanBuilder *spans;
  EmberAsyncSpans *async_spans;
  EmberTraceThreads *threads;
  GArray *aggregates;
  GHashTable *texts[N_TABLES]; /* hashes are kept as text, as they may pass 63 bits */
  GString *key;
  GString *details; /* NULL if they are not kept */
  GString *host;    /* the last that was named */
  /* The last record may state the unit, so times are read in one and converted at the end. */
  int read_unit;
  int unit;
} Trace;

/* @line without blanks, and without the punctuation of an array around it. */
static EmberText
trim(EmberText line)
{
  const char *start = line.data;
  const char *end = start + line.length;

  while (start < end && (g_ascii_isspace(*start) || *start == '['))
    start++;
  while (start < end && (g_ascii_isspace(end[-1]) || end[-1] == ',' || end[-1] == ']'))
    end--;
  return ember_text_between(start, end);
}

static const char *
make_key(Trace *self, EmberText hash)
{
  g_string_truncate(self->key, 0);
  return g_string_append_len(self->key, hash.data, (gssize) hash.length)->str;
}

/* The text that @hash stands for; the hash itself if it was never defined. */
static EmberText
look_up(Trace *self, guint table, const EmberJsonValue *hash)
{
  const char *text =
      hash != NULL ? g_hash_table_lookup(self->texts[table], make_key(self, hash->text)) : NULL;

  return text != NULL ? ember_text(text) : ember_json_text(hash);
}

static void
set_host(Trace *self, EmberText host)
{
  if (host.length > 0)
    g_string_append_len(g_string_truncate(self->host, 0), host.data, (gssize) host.length);
}

static void
read_metadata(Trace *self, const EmberTraceEvent *event)
{
  static const char *const tables[] = { [FILES] = "FH", [HOSTS] = "HH", [STRINGS] = "SH" };
  EmberBuilder *builder = self->reader->builder;
  const EmberText name = ember_json_text(ember_json_get(event->arguments, "name"));
  const EmberText value = ember_json_text(ember_json_get(event->arguments, "value"));

  /* Short hashes collide, so the latest definition holds. */
  for (guint table = 0; table < N_TABLES; table++) {
    if (ember_text_is(event->name, tables[table]) && (table != FILES || self->details != NULL) &&
        g_hash_table_insert(self->texts[table], g_strdup(make_key(self, value)),
                            (gpointer) ember_builder_intern(builder, name)))
      self->reader->held += value.length;
  }
  if (ember_text_is(event->name, "HH"))
    set_host(self, name);
  if (ember_text_is(event->name, "PR") && ember_text_is(name, "rank")) {
    g_autofree char *rank = g_strdup_printf("Rank %s", ember_builder_intern(builder, value));

    ember_trace_threads_name_process(self->threads, event->pid, ember_text(rank));
  } else if (ember_text_is(event->name, "CM")) {
    ember_builder_add_note(builder, name, value);
  }
  ember_trace_threads_read_name(self->threads, event);
}

static void
read_marker(Trace *self, const EmberTraceEvent *event)
{
  static const char *const units[] = { "NS", "US", "MS", "SEC" };
  EmberBuilder *builder = self->reader->builder;
  EmberProfile *profile = ember_builder_get_profile(builder);
  const EmberText command = look_up(self, STRINGS, ember_json_get(event->arguments, "cmd_hash"));
  const EmberJsonValue *settings = ember_json_get(event->arguments, "cfg");

  if (command.length > 0 && *profile->command == '\0') {
    g_autofree char *words = g_strndup(command.data, command.length);

    profile->command = ember_builder_intern(builder, ember_text(g_strdelimit(words, ";", ' ')));
  }
  for (guint i = 0; i < G_N_ELEMENTS(units); i++) {
    if (ember_text_is(ember_json_text(ember_json_get(settings, "time_metric")), units[i]))
      self->unit = 3 * (int) i;
  }
}

/* Times count from 1970, so their size gives the unit of a trace that lost its last record. */
static void
infer_unit(Trace *self, const EmberJsonValue *time)
{
  const gint64 number = ember_json_int(time, 0);
  int unit = MICROSECONDS;

  for (int other = NANOSECONDS; other <= SECONDS; other += 3) {
    const gint64 seconds = number / ember_power_of_ten(SECONDS - other);

    if (seconds > 1500000000 && seconds < 4000000000)
      unit = other;
  }
  self->read_unit = MIN(unit, MICROSECONDS);
  if (self->unit == NO_UNIT)
    self->unit = unit;
}

static gboolean
is_any_of(EmberText text, const char *const *words)
{
  for (; *words != NULL; words++) {
    if (ember_text_is(text, *words))
      return TRUE;
  }
  return FALSE;
}

/* The product of two amounts, of which one below 0 counts as none. */
static gint64
multiply(Trace *self, gint64 a, gint64 b)
{
  gint64 product;

  if (!__builtin_mul_overflow(MAX(a, 0), MAX(b, 0), &product))
    return product;
  ember_builder_fail(self->reader->builder, EMBER_ERROR_OVERFLOW,
                     _("a span's time or cost does not fit in 64 bits"));
  return 0;
}

/* The sum of a field over the @calls of a record. An aggregate has it as @sum_field, or gives the
 * field once if all of its calls agreed. */
static gint64
get_sum(Trace *self, const EmberTraceEvent *event, const char *field, const char *sum_field,
        int power, gint64 calls)
{
  const EmberJsonValue *sum = ember_json_get(event->arguments, sum_field);
  const EmberJsonValue *value = sum != NULL ? sum : ember_json_get(event->arguments, field);

  return multiply(self, ember_json_scaled(value, power, 0), sum != NULL ? 1 : calls);
}

/* The least or the greatest @bound of an aggregate's field, or the field if all calls agreed. */
static gint64
get_bound(const EmberTraceEvent *event, const char *field, const char *bound)
{
  return ember_json_int(ember_json_get(event->arguments, bound),
                        ember_json_int(ember_json_get(event->arguments, field), 0));
}

/* fread() and fwrite() return a number of items. An aggregate has only the sums of these and of the
 * items' sizes, which give the bytes exactly if one of the two was the same in all calls. */
static gint64
count_item_bytes(Trace *self, const EmberTraceEvent *event, gint64 calls)
{
  const __int128 bytes = (__int128) get_sum(self, event, "ret", "ret_sum", 0, calls) *
                         get_sum(self, event, "size", "size_sum", 0, calls) / calls;

  if (calls > 1 && get_bound(event, "size", "size_min") != get_bound(event, "size", "size_max") &&
      get_bound(event, "ret", "ret_min") != get_bound(event, "ret", "ret_max"))
    ember_reader_advise(self->reader,
                        _("estimated the bytes of aggregated calls from the mean size "
                          "of their items, as the sizes differ"));
  if (bytes <= G_MAXINT64)
    return (gint64) bytes;
  ember_builder_fail_overflow(self->reader->builder);
  return 0;
}

/* The bytes that the @calls of a record read or wrote. A call that fails returns -1. */
static gint64
count_bytes(Trace *self, const EmberTraceEvent *event, gint64 calls)
{
  static const char *const posix[] = {
    "read",    "write",    "pread",      "pwrite",      "pread64",  "pwrite64",
    "readv",   "writev",   "preadv",     "pwritev",     "preadv64", "pwritev64",
    "preadv2", "pwritev2", "preadv64v2", "pwritev64v2", NULL,
  };
  static const char *const of_items[] = { "fread", "fwrite", NULL };
  static const char *const of_characters[] = { "fgetc", "fputc",         "getc",
                                               "putc",  "getc_unlocked", NULL };

  if (ember_text_is(event->category, "POSIX"))
    return is_any_of(event->name, posix) ? get_sum(self, event, "ret", "ret_sum", 0, calls) : 0;
  if (!ember_text_is(event->category, "STDIO") || get_bound(event, "ret", "ret_max") < 0)
    return 0;
  if (is_any_of(event->name, of_items))
    return count_item_bytes(self, event, calls);
  if (is_any_of(event->name, of_characters))
    return calls - (get_bound(event, "ret", "ret_min") < 0);
  if (ember_text_is(event->name, "fgets"))
    return get_sum(self, event, "ret_len", "ret_len_sum", 0, calls);
  if (ember_text_is(event->name, "fputs"))
    return get_sum(self, event, "str_len", "str_len_sum", 0, calls);
  return 0;
}

static EmberText
describe(Trace *self, const EmberTraceEvent *event, gint64 bytes)
{
  static const char *const hidden[] = { "fhash", "fname", "hhash", "hostname",
                                        "level", "p_idx", NULL };
  const EmberJsonValue *file = ember_json_get(event->arguments, "fname");

  if (self->details == NULL || !ember_json_is(event->arguments, EMBER_JSON_OBJECT))
    return (EmberText){ 0 };
  g_string_truncate(self->details, 0);
  ember_details_append(
      self->details, EMBER_TEXT("file"),
      file != NULL ? file->text : look_up(self, FILES, ember_json_get(event->arguments, "fhash")));
  if (bytes > 0) {
    g_autofree char *size =
        bytes < 1000 ? g_strdup_printf("%d", (int) bytes) : g_format_size(bytes);

    ember_details_append(self->details, EMBER_TEXT("bytes"), ember_text(size));
  }
  EMBER_JSON_FOREACH (argument, event->arguments) {
    if (!is_any_of(argument->key, hidden))
      ember_details_append_json(self->details, argument);
  }
  return (EmberText){ self->details->str, self->details->len };
}

static guint32
get_part(Trace *self, const EmberTraceEvent *event)
{
  const EmberJsonValue *hash = ember_json_get(event->arguments, "hhash");
  const EmberText host = hash != NULL
                             ? look_up(self, HOSTS, hash)
                             : ember_json_text(ember_json_get(event->arguments, "hostname"));

  /* A span without arguments still nests with the others of its thread. */
  set_host(self, host);
  return ember_trace_threads_get_part(self->threads,
                                      (EmberText){ self->host->str, self->host->len }, event);
}

static guint32
get_location(const Trace *self, const EmberTraceEvent *event)
{
  EmberBuilder *builder = self->reader->builder;
  const EmberFunctionText function = { .name = event->name, .object = event->category };

  return ember_builder_add_location(builder, ember_builder_add_function(builder, &function));
}

static void
read_span(Trace *self, const EmberTraceEvent *event, gint64 time)
{
  const gint64 duration =
      event->duration != NULL ? ember_json_scaled(event->duration, self->read_unit, -1) : 0;
  const gint64 costs[] = { [BYTES] = count_bytes(self, event, 1) };

  if (duration < 0) {
    ember_reader_warn(self->reader, _("skipped a span without a usable time or duration"));
    return;
  }

  const gboolean is_end = ember_text_is(event->phase, "E");
  const EmberSpan span = {
    .part = get_part(self, event),
    .location = is_end && event->name.length == 0 ? EMBER_NONE : get_location(self, event),
    .start = time,
    .duration = duration,
    .costs = costs,
    .n_costs = costs[BYTES] > 0 ? N_EVENTS : 0,
    .details = describe(self, event, costs[BYTES]),
  };

  /* DFTracer writes no halves, but other traces with an event on each line come here too. */
  self->reader->held += EMBER_SPAN_BYTES;
  if (is_end)
    ember_span_builder_end(self->spans, &span);
  else if (ember_text_is(event->phase, "B"))
    ember_span_builder_begin(self->spans, &span);
  else
    ember_span_builder_add(self->spans, &span);
}

static void
read_aggregate(Trace *self, const EmberTraceEvent *event, gint64 time, gint64 calls)
{
  Aggregate aggregate = {
    .part = get_part(self, event),
    .location = get_location(self, event),
    .time = time,
    .calls = calls,
    .costs = {
      [TIME] = get_sum(self, event, "dur", "dur_sum", self->read_unit, calls),
      [BYTES] = count_bytes(self, event, calls),
    },
  };

  aggregate.details =
      ember_builder_intern(self->reader->builder, describe(self, event, aggregate.costs[BYTES]));
  g_array_append_val(self->aggregates, aggregate);
  self->reader->held += sizeof aggregate;
}

static void
read_event(Trace *self, const EmberTraceEvent *event)
{
  static const char *const span_phases[] = { "X", "1", "B", "E", NULL };
  const gboolean is_span = is_any_of(event->phase, span_phases);
  /* A counter shares the older phase of an aggregate, but has no count. */
  const gint64 calls = ember_text_is(event->phase, "C") || ember_text_is(event->phase, "3")
                           ? ember_json_int(ember_json_get(event->arguments, "dft_cnt"), 0)
                           : 0;

  if (ember_text_is(event->phase, "M") || ember_text_is(event->phase, "4"))
    read_metadata(self, event);
  if (!is_span && calls <= 0)
    return;
  if (ember_text_is(event->category, "dftracer") &&
      (ember_text_is(event->name, "start") || ember_text_is(event->name, "end"))) {
    read_marker(self, event);
    return;
  }
  if (self->read_unit == NO_UNIT)
    infer_unit(self, event->time);

  const gint64 time = ember_json_scaled(event->time, self->read_unit, EMBER_NO_TIME);

  if (time == EMBER_NO_TIME)
    ember_reader_warn(self->reader, _("skipped a span without a usable time or duration"));
  else if (is_span)
    read_span(self, event, time);
  else
    read_aggregate(self, event, time, calls);
}

/* Aggregates cannot be nested, so each is a root that counts at the start of its interval. */
static void
add_costs(Trace *self)
{
  EmberBuilder *builder = self->reader->builder;
  g_autofree char *name = ember_describe_path(self->reader->path);
  const gint64 numerator = ember_power_of_ten(MAX(self->unit - self->read_unit, 0));
  const gint64 denominator = ember_power_of_ten(MAX(self->read_unit - self->unit, 0));

  if (numerator != denominator)
    ember_span_builder_scale_times(self->spans, numerator, denominator);
  ember_span_builder_finish(self->spans, name);

  for (guint i = 0; i < self->aggregates->len; i++) {
    Aggregate *aggregate = &g_array_index(self->aggregates, Aggregate, i);
    const gint64 time = multiply(self, aggregate->time / denominator, numerator);

    aggregate->costs[TIME] = multiply(self, aggregate->costs[TIME] / denominator, numerator);
    ember_builder_add_sample(builder, &(EmberSample){ .part = aggregate->part,
                                                      .node = ember_builder_add_node(
                                                          builder, EMBER_ROOT, aggregate->location),
                                                      .costs = aggregate->costs,
                                                      .n_costs = N_EVENTS,
                                                      .calls = aggregate->calls,
                                                      .timed = TRUE,
                                                      .start = time,
                                                      .end = time,
                                                      .details = ember_text(aggregate->details),
                                                      .duration = EMBER_NO_DURATION });
    ember_builder_get_profile(builder)->features |= EMBER_HAS_SPANS;
  }
}

static gboolean
has_own_marks(const EmberTraceEvent *event)
{
  return ember_text_is(event->category, "dftracer") || ember_text_is(event->category, "POSIX") ||
         ember_json_get(event->arguments, "hhash") != NULL;
}

static void
read_line(Trace *self, EmberJson *json, EmberText line)
{
  if (line.length == 0)
    return;

  const EmberJsonValue *value = ember_json_parse_line(json, line);
  const EmberTraceEvent event = ember_trace_event_parse(value);

  /* DFTracer cuts long lines. */
  if (value == NULL) {
    ember_reader_warn(self->reader, _("skipped a line that is not a JSON object"));
    return;
  }
  read_event(self, &event);
  if (self->details != NULL && !has_own_marks(&event) && !ember_text_is(event.phase, "X") &&
      ember_json_get(event.arguments, "dft_cnt") == NULL)
    ember_trace_read_moment(self->reader->builder, self->async_spans, &event, value, self->details);
}

static void
read_lines(Trace *self)
{
  EmberReader *reader = self->reader;
  g_autoptr(EmberJson) json = ember_json_new(NULL);
  const gboolean breaks_at_cr = ember_text_breaks_at_cr(ember_stream_peek(reader->stream, 1));
  EmberText text;

  ember_reader_watch_json(reader, json);
  while (ember_stream_next_line(reader->stream, &text)) {
    while (breaks_at_cr && text.length > 0) {
      reader->line++;
      read_line(self, json, trim(ember_text_take_until(&text, '\r')));
    }
    read_line(self, json, trim(text));
  }
}

static gboolean
read_dftracer(EmberReader *reader, GError **error)
{
  EmberBuilder *builder = reader->builder;

  ember_builder_add_event(builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  ember_builder_add_event(builder, EMBER_TEXT("bytes"), EMBER_UNIT_BYTES);

  g_autoptr(EmberSpanBuilder) spans = ember_span_builder_new(builder, TIME);
  g_autoptr(EmberTraceThreads) threads = ember_trace_threads_new(builder);
  g_autoptr(EmberAsyncSpans) async_spans = ember_async_spans_new(builder);
  g_autoptr(GArray) aggregates = g_array_new(FALSE, FALSE, sizeof(Aggregate));
  g_autoptr(GString) key = g_string_new(NULL);
  g_autoptr(GString) host = g_string_new(NULL);
  g_autoptr(GString) details =
      ember_builder_keeps(builder, EMBER_KEEP_TIMES) ? g_string_new(NULL) : NULL;
  Trace self = {
    .reader = reader,
    .spans = spans,
    .async_spans = async_spans,
    .threads = threads,
    .aggregates = aggregates,
    .key = key,
    .host = host,
    .details = details,
    .read_unit = NO_UNIT,
    .unit = NO_UNIT,
  };

  for (guint table = 0; table < N_TABLES; table++)
    self.texts[table] = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  read_lines(&self);
  for (guint table = 0; table < N_TABLES; table++)
    g_hash_table_unref(self.texts[table]);

  /* After a cancellation or a limit, the loader has no use for the costs. */
  if (ember_stream_get_error(reader->stream) != NULL)
    return TRUE;
  add_costs(&self);
  ember_async_spans_finish(async_spans);
  ember_trace_threads_finish(threads);
  return TRUE;
}

/* A Trace Event array may also have an event on each line, but all save one are followed by a
 * comma. So this takes two without, or one with DFTracer's own marks. After a first line that is no
 * event, which may be a damaged one, only the former counts. */
static gboolean
sniff(EmberText head)
{
  g_autoptr(EmberJson) json = ember_json_new(NULL);
  const char *end = head.data + head.length;
  const char line_end = ember_text_breaks_at_cr(head) ? '\r' : '\n';
  gboolean in_array = FALSE;
  gboolean starts_badly = FALSE;
  guint n_lines = 0;
  guint n_bare = 0;

  for (const char *at = head.data, *next; at < end && n_lines < SNIFFED_LINES; at = next + 1) {
    next = memchr(at, line_end, end - at);
    next = next != NULL ? next : end;

    const EmberText line = trim(ember_text_between(at, next));
    const char *after = line.data + line.length;

    in_array |= memchr(at, '[', line.data - at) != NULL;
    if (line.length == 0)
      continue;
    if (n_lines++ == 0 && line.data[0] != '{')
      return FALSE;

    /* The lines of most other JSON are not worth parsing. */
    const EmberTraceEvent event =
        ember_trace_event_parse(after[-1] == '}' ? ember_json_parse_line(json, line) : NULL);

    if (event.phase.length == 0) {
      if (ember_text_contains(line, "\"traceEvents\""))
        return FALSE;
      starts_badly |= n_lines == 1;
      continue;
    }
    n_bare += memchr(after, ',', next - after) == NULL;
    if (n_bare > (in_array || starts_badly ? 1U : 0U) || (!starts_badly && has_own_marks(&event)))
      return TRUE;
  }
  return FALSE;
}

const EmberFormat ember_format_dftracer = {
  .id = "dftracer",
  .title = "DFTracer",
  .sniff = sniff,
  .read = read_dftracer,
};
