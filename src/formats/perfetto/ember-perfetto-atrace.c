/* Android's atrace, whose slices and counters are lines such as "B|1234|draw" that a program
 * writes into the kernel's trace. The kernel's own events are not read. */
#include "ember-perfetto-private.h"
#include "ember-words.h"

#include <glib/gi18n.h>

enum {
  BUNDLE_EVENT = 2,
  BUNDLE_LOST_EVENTS = 3,
  EVENT_TIME = 1,
  EVENT_TID = 2,
  EVENT_PRINT = 3,
  PRINT_TEXT = 2,
};

/* A name may hold bars, so what follows it is taken from the end. */
static EmberText
take_last(EmberText *line)
{
  const char *bar = line->length > 0 ? memrchr(line->data, '|', line->length) : NULL;

  if (bar == NULL)
    return (EmberText){ 0 };

  const EmberText last = ember_text_between(bar + 1, line->data + line->length);

  *line = ember_text_between(line->data, bar);
  return last;
}

static void
read_series_line(EmberPerfetto *self, char kind, EmberText pid, EmberText rest, gint64 time)
{
  EmberBuilder *builder = self->reader->builder;
  EmberTraceMoment moment = { .pid = pid, .mark = { .start = time, .end = time } };

  if (kind == 'C') {
    const EmberText name = ember_text_take_until(&rest, '|');

    ember_trace_add_value(builder, ember_trace_add_counter(builder, pid, name, ""), time,
                          ember_text_take_until(&rest, '|'));
    return;
  }
  /* These three name their track. */
  if (kind == 'G' || kind == 'H' || kind == 'N')
    moment.category = ember_text_take_until(&rest, '|');
  if (kind == 'H' && memchr(rest.data, '|', rest.length) == NULL)
    moment.id = rest;
  else if (kind != 'I' && kind != 'N')
    moment.id = take_last(&rest);
  moment.phase = kind == 'S' || kind == 'G' ? 'b' : kind == 'F' || kind == 'H' ? 'e' : 'i';
  moment.mark.name = kind != 'H' ? rest : (EmberText){ 0 };
  ember_trace_add_moment(builder, self->async_spans, &moment);
}

static void
read_line(EmberPerfetto *self, guint32 tid, guint64 timestamp, EmberText line)
{
  ember_text_strip_suffix(&line, "\n");
  if (line.length == 0)
    return;

  const EmberText kind = ember_text_take_until(&line, '|');
  const EmberText pid = ember_text_take_until(&line, '|');
  EmberPerfettoThread thread = { .tid = tid };

  if (kind.length != 1 || kind.data[0] == '\0' || strchr("BECSFGHIN", kind.data[0]) == NULL)
    return;
  /* An end need not name its process. */
  if (kind.data[0] == 'E')
    thread.pid = GPOINTER_TO_INT(g_hash_table_lookup(self->pids, GUINT_TO_POINTER(tid)));
  if (thread.pid == 0 && !ember_decimal_parse(pid, 0, &thread.pid))
    return;

  const EmberTrackEvent event = {
    .type = kind.data[0] == 'B' ? EMBER_TRACK_BEGIN : EMBER_TRACK_END,
    .time = ember_perfetto_clocks_convert(self->clocks,
                                          (EmberPerfettoTime){ EMBER_CLOCK_BOOTTIME, timestamp }),
    .name = line,
  };

  if (kind.data[0] == 'B')
    g_hash_table_insert(self->pids, GUINT_TO_POINTER(tid), GINT_TO_POINTER(thread.pid));
  if (kind.data[0] == 'B' || kind.data[0] == 'E')
    ember_perfetto_tracks_add_to_thread(self->tracks, thread, &event);
  else if (self->details != NULL && line.length > 0)
    read_series_line(self, kind.data[0], pid, line, event.time);
}

void
ember_perfetto_read_atrace(EmberPerfetto *self, EmberText bundle)
{
  EmberProtoField field;

  while (ember_proto_take_field(&bundle, &field)) {
    const EmberText print = field.number == BUNDLE_EVENT
                                ? ember_proto_get(field.bytes, EVENT_PRINT).bytes
                                : (EmberText){ 0 };

    if (field.number == BUNDLE_LOST_EVENTS && field.value != 0)
      ember_reader_warn(self->reader, _("the kernel lost events while this was recorded"));
    if (print.length > 0)
      read_line(self, ember_proto_get(field.bytes, EVENT_TID).value,
                ember_proto_get(field.bytes, EVENT_TIME).value,
                ember_proto_get(print, PRINT_TEXT).bytes);
  }
}
