/* Java Flight Recorder files, as the JVM and async-profiler write them: a row of chunks, each of
 * which describes its own events. There is no specification; the JDK's parser defines the format.
 */
#include "ember-jfr-costs.h"
#include "ember-jfr-series.h"

#include <glib/gi18n.h>

#define MAGIC "FLR\0"
#define MAGIC_BYTES 4U
#define EVENTS_BETWEEN_CHECKS 4096U

/* What is done with the events of one type. With most, nothing is. */
typedef struct {
  const EmberJfrCostRule *rule;
  EmberJfrEventFunc add;
  gboolean counts_lost_samples;
} Handler;

/* What carries over from one chunk to the next. */
typedef struct {
  EmberJfrCosts *costs;
  gint64 pid;
  guint64 n_lost_samples;
} Recording;

static gboolean
sniff(EmberText head)
{
  return head.length >= MAGIC_BYTES && memcmp(head.data, MAGIC, MAGIC_BYTES) == 0;
}

static void
report_lost_data(const EmberJfrChunk *chunk, const EmberJfrStruct *event)
{
  if (ember_jfr_get_number(event, EMBER_JFR_AMOUNT) > 0)
    ember_reader_warn(chunk->reader, _("the JVM dropped events that it could not write in time"));
}

static Handler
find_handler(const EmberJfrChunk *chunk, const char *type_name)
{
  Handler handler = { .rule = ember_jfr_cost_rule_find(type_name) };

  if (g_str_equal(type_name, "jdk.DataLoss"))
    handler.add = report_lost_data;
  else if (g_str_equal(type_name, "jdk.CPUTimeSamplesLost"))
    handler.counts_lost_samples = TRUE;
  else if (ember_builder_keeps(chunk->reader->builder, EMBER_KEEP_TIMES))
    handler.add = ember_jfr_series_find(type_name);
  return handler;
}

/* Takes the JVM's version, its process and the program that it ran. Its own arguments stay out, as
 * they set system properties. */
static void
describe_jvm(EmberJfrChunk *chunk)
{
  EmberBuilder *builder = chunk->reader->builder;
  EmberProfile *profile = ember_builder_get_profile(builder);
  g_autoptr(GString) text = g_string_new(NULL);
  const EmberJfrType *wanted = NULL;
  EmberJfrEvent event = { 0 };
  EmberJfrStruct jvm;

  for (guint32 i = 0; i < chunk->types.n_types; i++) {
    if (g_str_equal(chunk->types.types[i].name, "jdk.JVMInformation"))
      wanted = &chunk->types.types[i];
  }
  do {
    if (wanted == NULL || !ember_jfr_chunk_next_event(chunk, &event))
      return;
  } while (event.type != wanted);
  ember_jfr_read_struct(&event.body, wanted, &jvm);
  if (event.body.is_broken)
    return;

  chunk->pid = ember_jfr_get_number(&jvm, EMBER_JFR_PID);
  profile->command = ember_builder_intern(
      builder, ember_jfr_chunk_get_text(chunk, &jvm, EMBER_JFR_JAVA_ARGUMENTS, text));
  /* The version goes on to say who built the JVM, when, and with which compiler. */
  ember_jfr_chunk_get_text(chunk, &jvm, EMBER_JFR_JVM_VERSION, text);

  const char *rest = strstr(text->str, " for ");

  profile->producer = ember_builder_intern(
      builder, ember_text_between(text->str, rest != NULL ? rest : text->str + text->len));
}

static void
read_events(const EmberJfrChunk *chunk, Recording *recording)
{
  g_autofree Handler *handlers = g_new0(Handler, chunk->types.n_types + 1);
  EmberJfrEvent event = { 0 };
  EmberJfrStruct value;

  for (guint32 i = 0; i < chunk->types.n_types; i++)
    handlers[i] = find_handler(chunk, chunk->types.types[i].name);

  for (guint count = 1; ember_jfr_chunk_next_event(chunk, &event); count++) {
    const Handler handler = handlers[event.type - chunk->types.types];

    if (count % EVENTS_BETWEEN_CHECKS == 0 && !ember_stream_check(chunk->reader->stream))
      return;
    if (handler.rule == NULL && handler.add == NULL && !handler.counts_lost_samples)
      continue;
    ember_jfr_read_struct(&event.body, event.type, &value);
    if (event.body.is_broken)
      ember_reader_warn(chunk->reader, _("skipped a malformed event"));
    else if (handler.rule != NULL)
      ember_jfr_costs_add(recording->costs, chunk, handler.rule, &value);
    else if (handler.counts_lost_samples)
      recording->n_lost_samples += ember_jfr_get_number(&value, EMBER_JFR_LOST_SAMPLES);
    else
      handler.add(chunk, &value);
  }
}

/* Returns NULL, or why the chunk cannot be read. */
static const char *
read_chunk(EmberReader *reader, EmberText bytes, gboolean is_cut, Recording *recording)
{
  g_auto(EmberJfrChunk) chunk = { 0 };
  const char *problem = ember_jfr_chunk_init(&chunk, reader, bytes, is_cut);

  if (problem != NULL)
    return problem;
  chunk.pid = recording->pid;
  describe_jvm(&chunk);
  recording->pid = chunk.pid;
  read_events(&chunk, recording);
  return NULL;
}

/* Returns NULL if @head starts a chunk in a known version, else what is wrong. */
static const char *
check_header(EmberText head, EmberError *code)
{
  *code = EMBER_ERROR_MALFORMED;
  if (!sniff(head))
    return _("the rest of the file is no chunk");
  if (head.length < EMBER_JFR_HEADER_BYTES)
    return _("the file ends within the header of a chunk");
  if (head.data[4] == 0 && (head.data[5] == 1 || head.data[5] == 2))
    return NULL;
  *code = EMBER_ERROR_UNSUPPORTED;
  if (head.data[4] == 0 && head.data[5] == 0)
    return _("this is the format of Oracle’s JDK 7 and 8, which cannot be read. Record again with "
             "OpenJDK 8u272 or later");
  return _("the chunk is in a version of the JFR format that cannot be read");
}

/* Every recording of CPU time loses a few, so they are no damage. */
static void
note_lost_samples(EmberBuilder *builder, guint64 count)
{
  g_autofree char *text = g_strdup_printf("%" G_GUINT64_FORMAT, count);

  if (count > 0)
    ember_builder_add_note(builder, EMBER_TEXT("Lost cpu samples"), ember_text(text));
}

static gboolean
read_jfr(EmberReader *reader, GError **error)
{
  g_autoptr(EmberJfrCosts) costs = ember_jfr_costs_new(reader);
  EmberError code = EMBER_ERROR_MALFORMED;
  const char *last_problem = NULL;
  Recording recording = { .costs = costs };
  EmberText bytes;

  while ((bytes = ember_stream_peek(reader->stream, EMBER_JFR_HEADER_BYTES)).length > 0) {
    const char *problem = check_header(bytes, &code);

    reader->offset = 0;
    if (problem != NULL) {
      ember_reader_warn(reader, "%s", last_problem = problem);
      break;
    }

    const guint64 size = ember_jfr_chunk_get_size(bytes);
    /* A chunk that was never finished has no size, or one that reserves room. */
    const gboolean is_open = size <= EMBER_JFR_HEADER_BYTES || size >= EMBER_MAX_WHOLE_BYTES;

    bytes =
        is_open ? ember_stream_peek_all(reader->stream) : ember_stream_peek(reader->stream, size);
    if (ember_stream_get_error(reader->stream) != NULL)
      break;

    const gboolean is_cut = is_open || bytes.length < size;

    bytes.length = is_cut ? bytes.length : size;
    problem = read_chunk(reader, bytes, is_cut, &recording);
    if (problem != NULL) {
      ember_reader_warn(reader, "%s", last_problem = problem);
    } else if (is_cut) {
      reader->offset = bytes.length;
      ember_reader_warn(reader, _("the last chunk is cut off, so events and stacks are missing"));
    }
    if (ember_stream_get_error(reader->stream) != NULL)
      break;
    ember_stream_skip(reader->stream, bytes.length);
  }

  reader->offset = 0;
  note_lost_samples(reader->builder, recording.n_lost_samples);
  if (ember_jfr_costs_finish(costs))
    return TRUE;
  if (last_problem != NULL)
    return ember_reader_fail(reader, error, code, "%s", last_problem);
  return ember_reader_fail(reader, error, EMBER_ERROR_EMPTY,
                           _("the recording has no samples, allocations or waits. Record for "
                             "longer, or with “settings=profile”."));
}

const EmberFormat ember_format_jfr = {
  .id = "jfr",
  .title = N_("Java Flight Recorder"),
  .recording_advice =
      N_("The JVM keeps 64 frames of a stack. Add “-XX:FlightRecorderOptions:stackdepth=1024” to "
         "the options of “java”, or record with Emberscope."),
  .sniff = sniff,
  .read = read_jfr,
};
