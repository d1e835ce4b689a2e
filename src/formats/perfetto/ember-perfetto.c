/* Perfetto's traces, which are a row of protobuf packets. This file takes them off the stream,
 * keeps the state of their sequences, and hands on what they hold. The schema is
 * perfetto_trace.proto. */
#include "ember-limits.h"
#include "ember-perfetto-private.h"

#include <glib/gi18n.h>

#define PACKET_KEY 0x0a /* field 1, with a length */
#define MAX_HEADER_BYTES 11U
#define SNIFFED_PACKETS 8
/* Packed packets pass by the file's own stream, which is asked this often whether to go on. */
#define PACKETS_PER_CHECK 1024U

enum {
  PACKET_FTRACE = 1,
  PACKET_PROCESS_TREE = 2,
  PACKET_CLOCKS = 6,
  PACKET_TIME = 8,
  PACKET_SEQUENCE = 10,
  PACKET_EVENT = 11,
  PACKET_INTERNED = 12,
  PACKET_FLAGS = 13,
  PACKET_CONFIG = 33,
  PACKET_SYNC = 36,
  PACKET_HEAP_PROFILE = 37,
  PACKET_CLEARS_STATE = 41,
  PACKET_FOLLOWS_LOSS = 42,
  PACKET_PROCESS = 43,
  PACKET_THREAD = 44,
  PACKET_SYSTEM = 45,
  PACKET_ZLIB = 50,
  PACKET_CHROME_SAMPLES = 54,
  PACKET_CLOCK = 58,
  PACKET_DEFAULTS = 59,
  PACKET_TRACK = 60,
  PACKET_SYMBOLS = 61,
  PACKET_PERF_SAMPLE = 66,
  PACKET_SERVICE_EVENT = 69,
  PACKET_UUID = 89,
  PACKET_ZSTD = 133,
  PACKET_STACK_SAMPLE = 135,

  FLAG_CLEARS_STATE = 1 << 0,
  FLAG_NEEDS_STATE = 1 << 1,

  TRACK_THREAD = 4,
  THREAD_MICROSECONDS = 6,
  CHROME_SAMPLES_CALLSTACK = 1,
  CHROME_SAMPLES_DELTA = 2,
  SYSTEM_VERSION = 4,
};

typedef struct {
  guint32 sequence;
  guint64 flags;
  gboolean follows_loss;
  gboolean has_time;
  guint64 time;
  guint32 clock;
  EmberProtoField content; /* its number is 0 if there is none that is known */
  EmberText clocks;
  EmberText defaults;
  gboolean has_interned;
} Packet;

static gboolean
is_content(guint64 number)
{
  switch (number) {
  case PACKET_FTRACE:
  case PACKET_PROCESS_TREE:
  case PACKET_EVENT:
  case PACKET_CONFIG:
  case PACKET_SYNC:
  case PACKET_HEAP_PROFILE:
  case PACKET_PROCESS:
  case PACKET_THREAD:
  case PACKET_SYSTEM:
  case PACKET_ZLIB:
  case PACKET_CHROME_SAMPLES:
  case PACKET_TRACK:
  case PACKET_SYMBOLS:
  case PACKET_PERF_SAMPLE:
  case PACKET_SERVICE_EVENT:
  case PACKET_UUID:
  case PACKET_ZSTD:
  case PACKET_STACK_SAMPLE:
    return TRUE;
  default:
    return FALSE;
  }
}

/* Returns what is left of @message behind its last sound field. */
static EmberText
parse_packet(EmberText message, Packet *packet)
{
  EmberProtoField field;

  *packet = (Packet){ 0 };
  while (ember_proto_take_field(&message, &field)) {
    if (field.number == PACKET_SEQUENCE) {
      packet->sequence = field.value;
    } else if (field.number == PACKET_TIME) {
      packet->time = field.value;
      packet->has_time = TRUE;
    } else if (field.number == PACKET_FLAGS) {
      packet->flags |= field.value;
    } else if (field.number == PACKET_CLEARS_STATE) {
      packet->flags |= field.value != 0 ? FLAG_CLEARS_STATE : 0;
    } else if (field.number == PACKET_FOLLOWS_LOSS) {
      packet->follows_loss = field.value != 0;
    } else if (field.number == PACKET_CLOCK) {
      packet->clock = field.value;
    } else if (field.number == PACKET_CLOCKS) {
      packet->clocks = field.bytes;
    } else if (field.number == PACKET_DEFAULTS) {
      packet->defaults = field.bytes;
    } else if (field.number == PACKET_INTERNED) {
      packet->has_interned = TRUE;
    } else if (field.has_bytes && is_content(field.number)) {
      packet->content = field;
    }
  }
  return message;
}

/* Brings the packet's sequence and the clocks up to date. FALSE if the packet is of no use. */
static gboolean
follow_sequence(EmberPerfetto *self, const Packet *packet, EmberText message)
{
  EmberReader *reader = self->reader;
  EmberPerfettoSequence *sequence =
      g_hash_table_lookup(self->sequences, GUINT_TO_POINTER(packet->sequence));
  EmberProtoField field;

  if (sequence == NULL) {
    sequence = g_new0(EmberPerfettoSequence, 1);
    g_hash_table_insert(self->sequences, GUINT_TO_POINTER(packet->sequence), sequence);
    reader->held += sizeof *sequence;
  }
  self->sequence = sequence;
  if (packet->flags & FLAG_CLEARS_STATE) {
    ember_perfetto_sequence_clear(sequence, reader);
    sequence->is_sound = TRUE;
    sequence->generation = ++self->n_generations;
  } else if (packet->follows_loss) {
    sequence->is_sound = FALSE;
  }
  if ((packet->flags & FLAG_NEEDS_STATE) && !sequence->is_sound) {
    ember_reader_warn(reader, _("skipped a packet that depends on one which was lost, as happens "
                                "when the trace's buffer is too small"));
    return FALSE;
  }

  if (packet->defaults.data != NULL)
    ember_perfetto_sequence_read_defaults(sequence, reader, packet->defaults);
  while (packet->has_interned && ember_proto_take_numbered(&message, PACKET_INTERNED, &field))
    ember_perfetto_sequence_read_interned(sequence, reader, field.bytes);

  const guint32 clock = packet->clock != 0 ? packet->clock : sequence->clock;

  self->time = (EmberPerfettoTime){ EMBER_CLOCK_BOOTTIME, 0 };
  if (packet->clocks.length > 0) {
    reader->held -= ember_perfetto_clocks_get_size(self->clocks);
    ember_perfetto_clocks_read(self->clocks, packet->sequence, packet->clocks);
    reader->held += ember_perfetto_clocks_get_size(self->clocks);
  } else if (packet->has_time || clock != 0) {
    self->time = ember_perfetto_clocks_advance(
        self->clocks, packet->sequence, clock != 0 ? clock : EMBER_CLOCK_BOOTTIME, packet->time);
  }
  return TRUE;
}

/* The thread that a sequence names for itself, in the way of older writers. */
static void
read_writer(EmberPerfetto *self, EmberText descriptor)
{
  const EmberPerfettoThread thread = ember_perfetto_tracks_read_thread(self->tracks, descriptor);

  self->sequence->pid = thread.pid;
  self->sequence->tid = thread.tid;
  self->sequence->microseconds = ember_proto_get(descriptor, THREAD_MICROSECONDS).value;
}

static void
read_track(EmberPerfetto *self, EmberText descriptor)
{
  const EmberText thread = ember_proto_get(descriptor, TRACK_THREAD).bytes;

  ember_perfetto_tracks_read_track(self->tracks, descriptor);
  if (ember_proto_get(thread, THREAD_MICROSECONDS).number != 0)
    read_writer(self, thread);
}

/* Chromium's own sampler writes a sequence for each thread that it samples. */
static void
read_chrome_samples(EmberPerfetto *self, EmberText message)
{
  EmberPerfettoSequence *sequence = self->sequence;
  EmberProtoList callstacks = { message, CHROME_SAMPLES_CALLSTACK };
  EmberProtoList deltas = { message, CHROME_SAMPLES_DELTA };
  const gboolean names_thread = sequence->tid != 0;
  const EmberPerfettoThread thread = names_thread
                                         ? (EmberPerfettoThread){ sequence->pid, sequence->tid }
                                         : ember_perfetto_get_writer(self);
  guint64 callstack;
  guint64 delta;

  while (ember_proto_list_take(&callstacks, &callstack) && ember_proto_list_take(&deltas, &delta)) {
    sequence->microseconds += delta;

    const EmberPerfettoTime time = { EMBER_CLOCK_MONOTONIC, sequence->microseconds * 1000 };

    ember_perfetto_samples_add(self->samples, sequence, thread,
                               ember_perfetto_clocks_convert(self->clocks, time), callstack);
  }
}

static void
read_content(EmberPerfetto *self, guint64 kind, EmberText message)
{
  EmberBuilder *builder = self->reader->builder;

  switch (kind) {
  case PACKET_EVENT:
    ember_perfetto_read_event(self, message);
    break;
  case PACKET_TRACK:
    read_track(self, message);
    break;
  case PACKET_THREAD:
    read_writer(self, message);
    break;
  case PACKET_PROCESS:
    ember_perfetto_tracks_read_process(self->tracks, message);
    break;
  case PACKET_PROCESS_TREE:
    ember_perfetto_tracks_read_process_tree(self->tracks, message);
    break;
  case PACKET_FTRACE:
    ember_perfetto_read_atrace(self, message);
    break;
  case PACKET_PERF_SAMPLE:
  case PACKET_STACK_SAMPLE:
    (kind == PACKET_PERF_SAMPLE ? ember_perfetto_samples_read_perf
                                : ember_perfetto_samples_read_generic)(
        self->samples, self->sequence, ember_perfetto_clocks_convert(self->clocks, self->time),
        message);
    break;
  case PACKET_CHROME_SAMPLES:
    read_chrome_samples(self, message);
    break;
  case PACKET_SYMBOLS:
    ember_perfetto_samples_read_symbols(self->samples, message);
    break;
  case PACKET_HEAP_PROFILE:
    self->has_heap_profile = TRUE;
    break;
  case PACKET_SYSTEM:
    ember_builder_get_profile(builder)->producer =
        ember_builder_intern(builder, ember_proto_get(message, SYSTEM_VERSION).bytes);
    break;
  default:
    break;
  }
}

/* Returns the field that holds further packets, whose number is 0 if there is none. */
static EmberProtoField
read_packet(EmberPerfetto *self, EmberText message)
{
  Packet packet;

  if (parse_packet(message, &packet).length > 0)
    ember_reader_warn(self->reader, _("skipped a damaged packet"));
  else if (packet.content.number == PACKET_ZLIB || packet.content.number == PACKET_ZSTD)
    return packet.content;
  else if (follow_sequence(self, &packet, message))
    read_content(self, packet.content.number, packet.content.bytes);
  return (EmberProtoField){ 0 };
}

/* Finds the next packet of @stream, and returns the bytes to skip after reading it; 0 at the end.
 */
static gsize
peek_packet(EmberPerfetto *self, EmberStream *stream, EmberText *packet)
{
  const EmberText head = ember_stream_peek(stream, MAX_HEADER_BYTES);
  guint64 length = 0;

  if (head.length == 0)
    return 0;

  EmberText rest = { head.data + 1, head.length - 1 };
  const gboolean has_length = ember_proto_take_varint(&rest, &length);
  const gsize header = head.length - rest.length;

  if (head.data[0] != PACKET_KEY || length > EMBER_MAX_LINE_BYTES) {
    ember_reader_warn(self->reader, _("no packet begins here, so the rest was skipped"));
    return 0;
  }

  const EmberText whole = ember_stream_peek(stream, header + length);

  if (!has_length || whole.length < header + length) {
    ember_reader_warn(self->reader, _("the trace ends early, so its last packet was skipped"));
    return 0;
  }
  *packet = (EmberText){ whole.data + header, length };
  return header + length;
}

/* A stream knows zstd by its signature, but zlib has none. */
static EmberStream *
unpack(EmberPerfetto *self, const EmberProtoField *packed)
{
  g_autoptr(GInputStream) input =
      g_memory_input_stream_new_from_data(packed->bytes.data, (gssize) packed->bytes.length, NULL);

  if (packed->number == PACKET_ZSTD)
    return ember_stream_new(input, self->reader->cancellable);

  g_autoptr(GZlibDecompressor) zlib = g_zlib_decompressor_new(G_ZLIB_COMPRESSOR_FORMAT_ZLIB);
  g_autoptr(GInputStream) inflated = g_converter_input_stream_new(input, G_CONVERTER(zlib));

  return ember_stream_new(inflated, self->reader->cancellable);
}

static void
read_packed(EmberPerfetto *self, const EmberProtoField *packed)
{
  g_autoptr(EmberStream) stream = unpack(self, packed);
  gboolean is_damaged = FALSE;
  EmberText packet;

  for (gsize length, count = 1; (length = peek_packet(self, stream, &packet)) > 0; count++) {
    is_damaged |= read_packet(self, packet).number != 0;
    ember_stream_skip(stream, length);
    if (count % PACKETS_PER_CHECK == 0 && !ember_stream_check(self->reader->stream))
      return;
  }
  if (is_damaged || ember_stream_get_error(stream) != NULL ||
      ember_stream_get_damage(stream) != NULL)
    ember_reader_warn(self->reader, _("skipped the rest of some compressed packets"));
}

static void
read_packets(EmberPerfetto *self)
{
  EmberStream *stream = self->reader->stream;
  EmberText packet;

  for (gsize length; (length = peek_packet(self, stream, &packet)) > 0;) {
    const EmberProtoField packed = read_packet(self, packet);

    if (packed.bytes.length > 0) {
      read_packed(self, &packed);
      if (!ember_stream_check(stream))
        return;
    }
    ember_stream_skip(stream, length);
  }
}

static gboolean
finish(EmberPerfetto *self, GError **error)
{
  EmberBuilder *builder = self->reader->builder;
  const EmberProfile *profile = ember_builder_get_profile(builder);

  ember_async_spans_finish(self->async_spans);
  ember_perfetto_tracks_finish(self->tracks, !ember_perfetto_samples_is_empty(self->samples) ||
                                                 !ember_trace_samples_is_empty(self->v8_samples));

  /* V8's samples cover the time of the slices again, and of other samples, and say more. */
  const guint32 n_span_parts = profile->n_parts;
  const gboolean has_v8 = ember_trace_samples_finish(self->v8_samples, self->threads);

  for (guint32 part = 0; has_v8 && part < n_span_parts; part++)
    ember_builder_get_part(builder, part)->starts_inactive = TRUE;
  ember_perfetto_samples_finish(self->samples, self->threads, has_v8);
  ember_trace_threads_finish(self->threads);

  if (profile->n_parts == 0 && self->has_heap_profile)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_UNSUPPORTED,
                             _("this Perfetto trace holds only heap profiles, which cannot be "
                               "read. Convert them to pprof with “traceconv profile”."));
  if (self->has_heap_profile)
    ember_reader_advise(self->reader, _("its heap profiles were left out. Convert them to pprof "
                                        "with “traceconv profile”."));
  return TRUE;
}

static gboolean
read_perfetto(EmberReader *reader, GError **error)
{
  ember_builder_expect_spans(reader->builder);

  g_autoptr(EmberTraceThreads) threads = ember_trace_threads_new(reader->builder);
  g_autoptr(EmberPerfettoClocks) clocks = ember_perfetto_clocks_new();
  g_autoptr(EmberPerfettoTracks) tracks = ember_perfetto_tracks_new(reader, threads);
  g_autoptr(EmberPerfettoSamples) samples = ember_perfetto_samples_new(reader);
  g_autoptr(EmberTraceSamples) v8_samples = ember_trace_samples_new(reader);
  g_autoptr(EmberAsyncSpans) async_spans = ember_async_spans_new(reader->builder);
  g_autoptr(EmberJson) json = ember_json_new(NULL);
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GString) details =
      ember_builder_keeps(reader->builder, EMBER_KEEP_TIMES) ? g_string_new(NULL) : NULL;
  g_autoptr(GHashTable) sequences = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  g_autoptr(GHashTable) pids = g_hash_table_new(NULL, NULL);
  EmberPerfetto self = { reader,      threads, clocks, tracks,  samples,   v8_samples,
                         async_spans, json,    text,   details, sequences, pids };
  GHashTableIter iter;

  read_packets(&self);
  g_hash_table_iter_init(&iter, sequences);
  for (gpointer sequence; g_hash_table_iter_next(&iter, NULL, &sequence);)
    ember_perfetto_sequence_clear(sequence, reader);

  /* After a cancellation or a limit, the loader has no use for the costs. */
  return ember_stream_get_error(reader->stream) != NULL || finish(&self, error);
}

/* There is no signature. The file must begin with sound packets, of which one holds something
 * known. The last may go on beyond @head. pprof begins with field 1 too, but that holds numbers. */
static gboolean
sniff_perfetto(EmberText head)
{
  gboolean is_known = FALSE;
  Packet packet;

  for (int i = 0; i < SNIFFED_PACKETS && head.length > 0; i++) {
    const gboolean has_key = head.data[0] == PACKET_KEY;
    guint64 length;
    guint64 key;

    head = (EmberText){ head.data + 1, head.length - 1 };
    if (!has_key)
      return is_known && i > 1;
    if (!ember_proto_take_varint(&head, &length))
      break;

    EmberText rest = parse_packet((EmberText){ head.data, MIN(length, head.length) }, &packet);

    /* Only keys of two bytes count there, as text has none. */
    if (length > head.length)
      return is_known || (ember_proto_take_varint(&rest, &key) && key >= 0x80 && (key & 7) == 2 &&
                          is_content(key >> 3));
    if (rest.length > 0)
      return is_known && i > 1;
    is_known |= packet.content.number != 0 || packet.clocks.length > 0;
    head = (EmberText){ head.data + length, head.length - length };
  }
  return is_known;
}

const EmberFormat ember_format_perfetto = {
  .id = "perfetto",
  .title = "Perfetto",
  .recording_advice = N_("Add the names with “traceconv symbolize”, and append its output to the "
                         "trace."),
  .sniff = sniff_perfetto,
  .read = read_perfetto,
};
