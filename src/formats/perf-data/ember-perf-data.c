/* perf.data, as perf record writes it. The way from its bytes to the profile:
 *
 *   file     finds the sections and the streams of records
 *   setup    keeps the events, the machine and the build ids
 *   input    splits a stream into records, and unpacks them
 *   queue    orders them by time
 *   replay   follows them: tasks know what each process has mapped, dumps and chain find
 *            a sample's addresses, frames makes a node of those, and events and waits add costs */
#include "ember-perf-file.h"
#include "ember-perf-input.h"
#include "ember-perf-replay.h"

#include <glib/gi18n.h>

/* Records read from one stream before the next is chosen. */
#define RECORDS_PER_TURN 256U

typedef struct {
  EmberPerfInput *input; /* NULL once it has ended */
  guint64 latest;        /* the time that it has reached */
} Source;

typedef struct {
  EmberReader *reader;
  EmberPerfSetup *setup;
  EmberPerfQueue *queue;
  GArray *sources;
  gboolean has_hardware_trace;
} Reading;

static void
source_clear(gpointer data)
{
  g_clear_pointer(&((Source *) data)->input, ember_perf_input_free);
}

static void
route_record(Reading *self, Source *source, EmberPerfRecord *record)
{
  const guint64 place = ember_perf_input_get_place(source->input);
  EmberPerfOrigin origin;

  if (record->type < EMBER_PERF_RECORD_ATTR) {
    if (!ember_perf_take_origin(self->setup, record, &origin)) {
      ember_reader_warn(ember_perf_at(self->reader, place),
                        _("skipped a record that is too short, or belongs to no event"));
      return;
    }
    source->latest = MAX(source->latest, origin.time);
    ember_perf_queue_push(self->queue, record, &origin, place);
  } else if (record->type == EMBER_PERF_RECORD_FINISHED_ROUND) {
    /* A mark in one file says nothing about the others. */
    if (self->sources->len == 1)
      ember_perf_queue_end_round(self->queue);
  } else if (record->type == EMBER_PERF_RECORD_AUXTRACE) {
    self->has_hardware_trace = TRUE;
  } else if (!ember_perf_setup_read_record(self->setup, record)) {
    ember_reader_warn(ember_perf_at(self->reader, place),
                      _("skipped a damaged description of the recording"));
  }
}

/* The one that is furthest behind, so that all move through time together; NULL after the last. */
static Source *
choose_source(const Reading *self)
{
  Source *chosen = NULL;

  for (guint i = 0; i < self->sources->len; i++) {
    Source *source = &g_array_index(self->sources, Source, i);

    if (source->input != NULL && (chosen == NULL || source->latest < chosen->latest))
      chosen = source;
  }
  return chosen;
}

static void
read_records(Reading *self)
{
  EmberPerfRecord record;
  Source *source;

  while (ember_stream_check(self->reader->stream) && (source = choose_source(self)) != NULL) {
    for (guint i = 0; i < RECORDS_PER_TURN && source->input != NULL; i++) {
      if (ember_perf_input_next(source->input, &record))
        route_record(self, source, &record);
      else
        source_clear(source);
    }
  }
}

/* Only perf can turn Intel PT, CoreSight or SPE into samples. */
static gboolean
check_hardware_trace(const Reading *self, GError **error)
{
  EmberReader *reader = ember_perf_at(self->reader, 0);
  const char *problem = _("it holds a hardware trace, which is not read. Turn that into samples "
                          "with “perf inject --itrace --strip”");

  if (!self->has_hardware_trace)
    return TRUE;
  if (ember_builder_get_profile(reader->builder)->nodes.length == 1)
    return ember_reader_fail(reader, error, EMBER_ERROR_UNSUPPORTED, "%s", problem);
  ember_reader_advise(reader, "%s", problem);
  return TRUE;
}

static gboolean
read_perf_data(EmberReader *reader, GError **error)
{
  g_autoptr(EmberPerfFile) file = ember_perf_file_open(reader, error);

  if (file == NULL)
    return FALSE;

  g_autoptr(EmberPerfReplay) replay = ember_perf_replay_new(reader, file->setup);
  g_autoptr(EmberPerfQueue) queue =
      ember_perf_queue_new(ember_perf_replay_entries, replay, &reader->held);
  g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(Source));
  Reading self = { reader, file->setup, queue, sources };

  /* It is the same kind of profile as the text of perf script. */
  ember_builder_get_profile(reader->builder)->format =
      ember_builder_intern(reader->builder, EMBER_TEXT("perf"));
  g_array_set_clear_func(sources, source_clear);
  for (guint i = 0; i < file->streams->len; i++) {
    const Source source = { ember_perf_input_new(reader, file->streams->pdata[i],
                                                 file->setup->swaps) };

    g_array_append_val(sources, source);
  }
  read_records(&self);
  if (!ember_perf_file_check(file, error))
    return FALSE;
  ember_perf_queue_finish(queue);
  ember_perf_replay_finish(replay);
  return check_hardware_trace(&self, error);
}

const EmberFormat ember_format_perf_data = {
  .id = "perf.data",
  .title = N_("perf.data"),
  .sniff = ember_perf_has_magic,
  .read = read_perf_data,
};
