#include "ember-perfetto-tracks.h"

#include "ember-protobuf.h"
#include "ember-span-builder.h"
#include "ember-trace-series.h"
#include "ember-v8-samples.h"

/* How far up a track looks for its process, which also ends a loop of parents. */
#define MAX_ANCESTORS 32

enum {
  TRACK_UUID = 1,
  TRACK_NAME = 2,
  TRACK_PROCESS = 3,
  TRACK_THREAD = 4,
  TRACK_PARENT = 5,
  TRACK_COUNTER = 8,
  TRACK_STATIC_NAME = 10,
  TRACK_ATRACE_NAME = 13,

  PROCESS_PID = 1,
  PROCESS_COMMAND = 2,
  PROCESS_NAME = 6,

  THREAD_PID = 1,
  THREAD_TID = 2,
  THREAD_NAME = 5,

  COUNTER_BUILT_IN = 1,
  COUNTER_UNIT = 3,
  COUNTER_FACTOR = 4,
  COUNTER_IS_INCREMENTAL = 5,
  COUNTER_UNIT_NAME = 6,
  UNIT_NANOSECONDS = 1,
  UNIT_BYTES = 3,

  TREE_PROCESS = 1,
  TREE_THREAD = 2,
  TREE_ID = 1,
  TREE_PROCESS_COMMAND = 3,
  TREE_THREAD_NAME = 2,
  TREE_THREAD_PID = 3,
};

/* The strings are the builder's. */
typedef struct {
  gint64 time;
  gint64 duration;
  const char *name;
  const char *category;
  const char *details;
  EmberTrackEventType type;
} Waiting;

typedef struct {
  guint64 uuid;
  guint64 parent;
  const char *name;
  EmberPerfettoThread thread; /* of a process's track, only the pid */
  gboolean is_described;
  gboolean is_thread;
  GArray *waiting; /* Waiting, or NULL */

  GArray *values; /* EmberCounterValue, or NULL */
  const char *unit;
  double factor;
  gboolean is_built_in; /* a thread's own clock, which only ever rises */
  gboolean is_incremental;
  guint32 generation;
  double sum;
} Track;

struct _EmberPerfettoTracks {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberTraceThreads *threads;
  gboolean keeps_times;
  EmberSpanBuilder *spans; /* NULL until there is a slice on a thread */
  GPtrArray *tracks;
  GHashTable *by_uuid;
  GHashTable *named_pids; /* those that have a better name than their command */
  EmberPerfettoThread last_thread;
  guint32 last_part;
};

EmberTraceEvent
ember_perfetto_thread_to_event(EmberPerfettoThread thread, EmberPerfettoIds *ids)
{
  return (EmberTraceEvent){ .pid = ember_text(ember_decimal_format(ids->pid, thread.pid, 0)),
                            .tid = ember_text(ember_decimal_format(ids->tid, thread.tid, 0)) };
}

static void
free_track(gpointer data)
{
  Track *track = data;

  g_clear_pointer(&track->waiting, g_array_unref);
  g_clear_pointer(&track->values, g_array_unref);
  g_free(track);
}

static guint
hash_uuid(gconstpointer uuid)
{
  return ember_hash_pair(*(const guint64 *) uuid, 0);
}

EmberPerfettoTracks *
ember_perfetto_tracks_new(EmberReader *reader, EmberTraceThreads *threads)
{
  EmberPerfettoTracks *self = g_new(EmberPerfettoTracks, 1);

  *self = (EmberPerfettoTracks){
    .reader = reader,
    .builder = reader->builder,
    .threads = threads,
    .keeps_times = ember_builder_keeps(reader->builder, EMBER_KEEP_TIMES),
    .tracks = g_ptr_array_new_with_free_func(free_track),
    .by_uuid = g_hash_table_new(hash_uuid, g_int64_equal),
    .named_pids = g_hash_table_new(NULL, NULL),
    .last_part = EMBER_NONE,
  };
  return self;
}

void
ember_perfetto_tracks_free(EmberPerfettoTracks *self)
{
  g_clear_pointer(&self->spans, ember_span_builder_free);
  g_hash_table_unref(self->named_pids);
  g_hash_table_unref(self->by_uuid);
  g_ptr_array_unref(self->tracks);
  g_free(self);
}

static Track *
get_track(EmberPerfettoTracks *self, guint64 uuid)
{
  Track *track = g_hash_table_lookup(self->by_uuid, &uuid);

  if (track == NULL) {
    track = g_new(Track, 1);
    *track = (Track){ .uuid = uuid, .name = "", .unit = "", .factor = 1 };
    g_ptr_array_add(self->tracks, track);
    g_hash_table_insert(self->by_uuid, &track->uuid, track);
    self->reader->held += 2 * sizeof *track;
  }
  return track;
}

EmberPerfettoThread
ember_perfetto_tracks_get_thread(EmberPerfettoTracks *self, guint64 uuid)
{
  return get_track(self, uuid)->thread;
}

/* Events. */

static void
add_span(EmberPerfettoTracks *self, guint32 part, const EmberTrackEvent *event)
{
  EmberSpan span = { part, EMBER_NONE, event->time, event->duration, .details = event->details };

  if (self->spans == NULL)
    self->spans = ember_span_builder_new(self->builder, ember_v8_add_time_event(self->builder));
  self->reader->held += EMBER_SPAN_BYTES;
  if (event->type == EMBER_TRACK_END) {
    ember_span_builder_end(self->spans, &span);
    return;
  }
  span.location = ember_builder_add_location(
      self->builder,
      ember_builder_add_function(self->builder, &(EmberFunctionText){ .name = event->name }));
  (event->type == EMBER_TRACK_BEGIN ? ember_span_builder_begin
                                    : ember_span_builder_add)(self->spans, &span);
}

static EmberMarkText
to_mark(const EmberTrackEvent *event)
{
  return (EmberMarkText){ event->name, event->time, ember_v8_add_time(event->time, event->duration),
                          event->details };
}

void
ember_perfetto_tracks_add_to_thread(EmberPerfettoTracks *self, EmberPerfettoThread thread,
                                    const EmberTrackEvent *event)
{
  EmberPerfettoIds ids;

  if (event->type == EMBER_TRACK_INSTANT) {
    const EmberMarkText mark = to_mark(event);

    if (self->keeps_times)
      ember_trace_add_instant(self->builder, ember_perfetto_thread_to_event(thread, &ids).pid,
                              event->category, &mark);
    return;
  }
  if (self->last_part == EMBER_NONE || thread.pid != self->last_thread.pid ||
      thread.tid != self->last_thread.tid) {
    const EmberTraceEvent owner = ember_perfetto_thread_to_event(thread, &ids);

    self->last_part = ember_trace_threads_get_part(self->threads, (EmberText){ 0 }, &owner);
    self->last_thread = thread;
  }
  add_span(self, self->last_part, event);
}

void
ember_perfetto_tracks_add(EmberPerfettoTracks *self, guint64 uuid, const EmberTrackEvent *event)
{
  Track *track = get_track(self, uuid);

  if (track->is_thread) {
    ember_perfetto_tracks_add_to_thread(self, track->thread, event);
    return;
  }
  if (!self->keeps_times &&
      (event->type == EMBER_TRACK_INSTANT || (track->is_described && self->spans != NULL)))
    return;

  const Waiting waiting = {
    event->time,
    event->duration,
    ember_builder_intern(self->builder, event->name),
    ember_builder_intern(self->builder, event->category),
    ember_builder_intern(self->builder, event->details),
    event->type,
  };

  if (track->waiting == NULL)
    track->waiting = g_array_new(FALSE, FALSE, sizeof waiting);
  g_array_append_val(track->waiting, waiting);
  self->reader->held += sizeof waiting;
}

/* FALSE behind the last. */
static gboolean
get_waiting(const Track *track, guint index, EmberTrackEvent *event)
{
  if (track->waiting == NULL || index >= track->waiting->len)
    return FALSE;

  const Waiting *waiting = &g_array_index(track->waiting, Waiting, index);

  *event = (EmberTrackEvent){ waiting->type,
                              waiting->time,
                              waiting->duration,
                              ember_text(waiting->name),
                              ember_text(waiting->category),
                              ember_text(waiting->details) };
  return TRUE;
}

void
ember_perfetto_tracks_add_value(EmberPerfettoTracks *self, guint64 uuid, guint32 generation,
                                gint64 time, double value)
{
  Track *track = get_track(self, uuid);

  if (track->is_built_in)
    return;
  track->sum = value + (track->is_incremental && track->generation == generation ? track->sum : 0);
  track->generation = generation;

  const EmberCounterValue added = { time, track->sum };

  if (track->values == NULL)
    track->values = g_array_new(FALSE, FALSE, sizeof added);
  g_array_append_val(track->values, added);
  self->reader->held += sizeof added;
}

/* Descriptions. */

/* Only the program of a command is kept, as its arguments may be long, or secret. */
static void
name_process(EmberPerfettoTracks *self, gint64 pid, EmberText name, gboolean is_command)
{
  EmberPerfettoIds ids;
  g_autofree char *program = g_strndup(name.data, name.length);

  if (name.length == 0 ||
      (is_command && g_hash_table_contains(self->named_pids, GINT_TO_POINTER(pid))))
    return;
  if (is_command) {
    program[strcspn(program, " ")] = '\0';
    name = ember_text(ember_skip_folders(program));
  } else {
    g_hash_table_add(self->named_pids, GINT_TO_POINTER(pid));
  }
  self->reader->held += sizeof(Track);
  ember_trace_threads_name_process(
      self->threads, ember_perfetto_thread_to_event((EmberPerfettoThread){ pid }, &ids).pid, name);
}

static void
name_thread(EmberPerfettoTracks *self, EmberPerfettoThread thread, EmberText name)
{
  EmberPerfettoIds ids;
  const EmberTraceEvent event = ember_perfetto_thread_to_event(thread, &ids);

  if (name.length > 0)
    ember_trace_threads_name_thread(self->threads, &event, name);
}

gint64
ember_perfetto_tracks_read_process(EmberPerfettoTracks *self, EmberText descriptor)
{
  const gint64 pid = (gint32) ember_proto_get(descriptor, PROCESS_PID).value;
  const EmberText name = ember_proto_get(descriptor, PROCESS_NAME).bytes;

  name_process(self, pid, ember_proto_get(descriptor, PROCESS_COMMAND).bytes, TRUE);
  name_process(self, pid, name, ember_text_has_prefix(name, "/"));
  return pid;
}

EmberPerfettoThread
ember_perfetto_tracks_read_thread(EmberPerfettoTracks *self, EmberText descriptor)
{
  const EmberPerfettoThread thread = { (gint32) ember_proto_get(descriptor, THREAD_PID).value,
                                       (gint64) ember_proto_get(descriptor, THREAD_TID).value };

  name_thread(self, thread, ember_proto_get(descriptor, THREAD_NAME).bytes);
  return thread;
}

void
ember_perfetto_tracks_read_process_tree(EmberPerfettoTracks *self, EmberText tree)
{
  EmberProtoField field;

  while (ember_proto_take_field(&tree, &field)) {
    const gint64 id = (gint32) ember_proto_get(field.bytes, TREE_ID).value;

    if (field.number == TREE_PROCESS)
      name_process(self, id, ember_proto_get(field.bytes, TREE_PROCESS_COMMAND).bytes, TRUE);
    else if (field.number == TREE_THREAD)
      name_thread(
          self,
          (EmberPerfettoThread){ (gint32) ember_proto_get(field.bytes, TREE_THREAD_PID).value, id },
          ember_proto_get(field.bytes, TREE_THREAD_NAME).bytes);
  }
}

static void
read_counter(EmberPerfettoTracks *self, Track *track, EmberText descriptor)
{
  const guint64 unit = ember_proto_get(descriptor, COUNTER_UNIT).value;
  const gint64 factor = (gint64) ember_proto_get(descriptor, COUNTER_FACTOR).value;

  track->is_built_in = ember_proto_get(descriptor, COUNTER_BUILT_IN).value != 0;
  track->is_incremental = ember_proto_get(descriptor, COUNTER_IS_INCREMENTAL).value != 0;
  track->factor = factor != 0 ? (double) factor : 1;
  if (unit == UNIT_NANOSECONDS || unit == UNIT_BYTES)
    track->unit = unit == UNIT_BYTES ? EMBER_UNIT_BYTES : EMBER_UNIT_NANOSECONDS;
  else
    track->unit =
        ember_builder_intern(self->builder, ember_proto_get(descriptor, COUNTER_UNIT_NAME).bytes);
}

void
ember_perfetto_tracks_read_track(EmberPerfettoTracks *self, EmberText descriptor)
{
  Track *track = get_track(self, ember_proto_get(descriptor, TRACK_UUID).value);
  EmberProtoField field;
  EmberTrackEvent event;

  track->is_described = TRUE;
  while (ember_proto_take_field(&descriptor, &field)) {
    if (field.number == TRACK_NAME || field.number == TRACK_STATIC_NAME ||
        field.number == TRACK_ATRACE_NAME) {
      track->name = ember_builder_intern(self->builder, field.bytes);
    } else if (field.number == TRACK_PARENT) {
      track->parent = field.value;
    } else if (field.number == TRACK_PROCESS) {
      track->thread.pid = ember_perfetto_tracks_read_process(self, field.bytes);
    } else if (field.number == TRACK_THREAD) {
      track->thread = ember_perfetto_tracks_read_thread(self, field.bytes);
      track->is_thread = TRUE;
    } else if (field.number == TRACK_COUNTER) {
      read_counter(self, track, field.bytes);
    }
  }
  if (!track->is_thread)
    return;
  for (guint i = 0; get_waiting(track, i, &event); i++)
    ember_perfetto_tracks_add_to_thread(self, track->thread, &event);
  g_clear_pointer(&track->waiting, g_array_unref);
}

/* The end. */

/* Empty if neither @track nor any above it belongs to a process. */
static EmberText
find_pid(const EmberPerfettoTracks *self, const Track *track, EmberPerfettoIds *ids)
{
  for (int i = 0; track != NULL && i < MAX_ANCESTORS; i++) {
    if (track->thread.pid != 0)
      return ember_perfetto_thread_to_event(track->thread, ids).pid;
    track = g_hash_table_lookup(self->by_uuid, &track->parent);
  }
  return (EmberText){ 0 };
}

static void
add_counter(EmberPerfettoTracks *self, const Track *track, EmberText pid)
{
  const guint32 series =
      ember_trace_add_counter(self->builder, pid, ember_text(track->name), track->unit);

  for (guint i = 0; i < track->values->len && !track->is_built_in; i++) {
    const EmberCounterValue *value = &g_array_index(track->values, EmberCounterValue, i);

    ember_builder_add_counter_value(self->builder, series, value->time,
                                    value->value * track->factor);
  }
}

/* Marks are grouped by the name of their track. Chrome gives each measure a track of its own. */
static void
add_mark(EmberPerfettoTracks *self, const Track *track, EmberText pid, EmberAsyncSpans *halves,
         const EmberTrackEvent *event)
{
  const EmberText group = *track->name == '\0' || ember_trace_is_user_timing(event->category)
                              ? event->category
                              : ember_text(track->name);
  EmberMarkText mark = to_mark(event);

  if (event->type == EMBER_TRACK_END) {
    mark.name = (EmberText){ 0 };
    ember_async_spans_end(halves, track->uuid, &mark);
  } else if (event->type == EMBER_TRACK_BEGIN) {
    ember_async_spans_begin(halves, track->uuid, ember_trace_add_marks(self->builder, pid, group),
                            &mark);
  } else {
    ember_trace_add_instant(self->builder, pid, group, &mark);
  }
}

static guint32
add_track_part(EmberPerfettoTracks *self, const Track *track, EmberText pid)
{
  const guint32 part = ember_trace_threads_add_part(self->threads, pid, (EmberText){ 0 }, NULL);

  if (*track->name != '\0')
    ember_builder_get_part(self->builder, part)->name = track->name;
  return part;
}

void
ember_perfetto_tracks_finish(EmberPerfettoTracks *self, gboolean has_samples)
{
  g_autoptr(EmberAsyncSpans) halves = ember_async_spans_new(self->builder);
  g_autofree char *name = ember_describe_path(self->reader->path);
  const gboolean makes_parts = self->spans == NULL && !has_samples;

  for (guint index = 0; index < self->tracks->len; index++) {
    Track *track = self->tracks->pdata[index];
    EmberPerfettoIds ids;
    const EmberText pid = find_pid(self, track, &ids);
    guint32 part = EMBER_NONE;
    EmberTrackEvent event;

    if (track->values != NULL)
      add_counter(self, track, pid);
    for (guint i = 0; get_waiting(track, i, &event); i++) {
      if (!makes_parts || event.type == EMBER_TRACK_INSTANT) {
        add_mark(self, track, pid, halves, &event);
        continue;
      }
      part = part != EMBER_NONE ? part : add_track_part(self, track, pid);
      add_span(self, part, &event);
    }
    g_clear_pointer(&track->waiting, g_array_unref);
    g_clear_pointer(&track->values, g_array_unref);
  }
  ember_async_spans_finish(halves);
  if (self->spans != NULL)
    ember_span_builder_finish(self->spans, name);
}
