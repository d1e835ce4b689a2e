#include "ember-sysprof-series.h"

#include "ember-series-builder.h"

#define VALUES_PER_GROUP 8U
#define TYPE_DOUBLE 1U

typedef struct {
  guint32 series;
  gboolean is_double;
} Counter;

struct _EmberSysprofSeries {
  EmberReader *reader;
  GHashTable *counters; /* by id */
  GString *text;
};

EmberSysprofSeries *
ember_sysprof_series_new(EmberReader *reader)
{
  EmberSysprofSeries *self = g_new(EmberSysprofSeries, 1);

  *self = (EmberSysprofSeries){ reader, g_hash_table_new_full(NULL, NULL, NULL, g_free),
                                g_string_new(NULL) };
  return self;
}

void
ember_sysprof_series_free(EmberSysprofSeries *self)
{
  g_hash_table_unref(self->counters);
  g_string_free(self->text, TRUE);
  g_free(self);
}

/* "NAME: VALUE", or as much of that as there is. It lasts until the next call. */
static EmberText
join(const EmberSysprofSeries *self, EmberText name, EmberText value)
{
  g_string_append_len(g_string_truncate(self->text, 0), name.data, (gssize) name.length);
  if (name.length > 0 && value.length > 0)
    g_string_append(self->text, ": ");
  g_string_append_len(self->text, value.data, (gssize) value.length);
  return (EmberText){ self->text->str, self->text->len };
}

static gint64
get_pid(const EmberSysprofFrame *frame)
{
  return MAX((gint32) frame->pid, 0);
}

void
ember_sysprof_series_add_mark(EmberSysprofSeries *self, EmberSysprofFrame *frame)
{
  const gint64 duration = (gint64) ember_sysprof_take_number(frame, 8);
  const EmberSeriesText series = { EMBER_SERIES_MARKS, ember_sysprof_take_field(frame, 24),
                                   .pid = get_pid(frame), .is_prominent = TRUE };
  EmberMarkText mark = { ember_sysprof_take_field(frame, 40), frame->time };
  const EmberText message = ember_sysprof_take_string(frame);

  if (frame->overran)
    return;
  if (__builtin_add_overflow(frame->time, duration, &mark.end))
    mark.end = mark.start;
  if (message.length > 0)
    mark.details = join(self, EMBER_TEXT("message"), message);
  ember_builder_add_mark(self->reader->builder,
                         ember_builder_add_series(self->reader->builder, &series), &mark);
}

/* A capture states no units, but those of Sysprof's own categories are known. */
static EmberText
get_unit(EmberText category)
{
  if (ember_text_is(category, "Memory"))
    return EMBER_TEXT(EMBER_UNIT_BYTES);
  return ember_text_is(category, "CPU Percent") ? EMBER_TEXT("%") : EMBER_TEXT("");
}

void
ember_sysprof_series_define_counters(EmberSysprofSeries *self, EmberSysprofFrame *frame)
{
  const guint n_counters = ember_sysprof_take_number(frame, 2);

  ember_sysprof_take(frame, 6);
  for (guint i = 0; i < n_counters; i++) {
    const EmberText category = ember_sysprof_take_field(frame, 32);
    const EmberText name = ember_sysprof_take_field(frame, 32);

    ember_sysprof_take(frame, 52); /* a description */

    const guint id = ember_sysprof_take_number(frame, 3);
    Counter counter = { .is_double = ember_sysprof_take_number(frame, 1) == TYPE_DOUBLE };

    ember_sysprof_take(frame, 8); /* a value that was not measured */
    if (frame->overran)
      return;
    counter.series = ember_builder_add_series(
        self->reader->builder, &(EmberSeriesText){ EMBER_SERIES_COUNTER, join(self, category, name),
                                                   get_unit(category), .pid = get_pid(frame) });
    if (g_hash_table_insert(self->counters, GUINT_TO_POINTER(id),
                            g_memdup2(&counter, sizeof counter)))
      self->reader->held += sizeof counter + 4 * sizeof(gpointer);
  }
}

/* A group has all its ids before its values. The id 0 marks a place that is not used. */
static void
read_group(const EmberSysprofSeries *self, EmberSysprofFrame *frame)
{
  guint ids[VALUES_PER_GROUP];

  for (guint i = 0; i < VALUES_PER_GROUP; i++)
    ids[i] = ember_sysprof_take_number(frame, 4);
  for (guint i = 0; i < VALUES_PER_GROUP; i++) {
    const Counter *counter = g_hash_table_lookup(self->counters, GUINT_TO_POINTER(ids[i]));
    const union {
      gint64 whole;
      double real;
    } value = { (gint64) ember_sysprof_take_number(frame, 8) };

    if (ids[i] != 0 && counter != NULL && !frame->overran)
      ember_builder_add_counter_value(self->reader->builder, counter->series, frame->time,
                                      counter->is_double ? value.real : (double) value.whole);
  }
}

void
ember_sysprof_series_set_counters(EmberSysprofSeries *self, EmberSysprofFrame *frame)
{
  const guint n_groups = ember_sysprof_take_number(frame, 2);

  ember_sysprof_take(frame, 6);
  for (guint i = 0; i < n_groups && !frame->overran; i++)
    read_group(self, frame);
}
