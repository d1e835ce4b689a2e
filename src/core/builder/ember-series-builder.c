#include "ember-series-builder.h"

#include "ember-builder-private.h"

#include <math.h>

/* How far an end looks for the span of its name, which keeps pairing linear. */
#define MATCH_WINDOW 64U

static gboolean
is_series(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberTimeSeries *a = key;
  const EmberTimeSeries *b = (const EmberTimeSeries *) records + id;

  return a->kind == b->kind && a->name == b->name && a->owner == b->owner && a->pid == b->pid &&
         a->thread == b->thread;
}

/* @like has the builder's strings. Unless it @may_join an equal series, it is added. */
static guint32
add_series(EmberBuilder *self, const EmberTimeSeries *like, gboolean may_join)
{
  EmberProfile *profile = self->profile;
  const guint32 hash = ember_hash_pair((guintptr) like->name + (guint64) like->pid,
                                       (guintptr) like->owner + (guint64) like->thread);
  const guint32 known =
      may_join ? ember_id_table_find(&self->series_index, hash, is_series, like, profile->series)
               : EMBER_NONE;

  if (known != EMBER_NONE) {
    profile->series[known].is_prominent |= like->is_prominent;
    return known;
  }
  if (!ember_builder_has_room(self, self->n_rows, &ember_limit_rows))
    return EMBER_NONE;
  EMBER_RESERVE(profile->series, profile->n_series, self->series_capacity);
  profile->series[profile->n_series] = *like;
  if (may_join)
    ember_id_table_insert(&self->series_index, hash, profile->n_series);
  self->n_rows++;
  self->row_bytes += sizeof *like + 16 * sizeof(EmberMark);
  return profile->n_series++;
}

guint32
ember_builder_add_series(EmberBuilder *self, const EmberSeriesText *series)
{
  if (!ember_builder_keeps(self, EMBER_KEEP_TIMES))
    return EMBER_NONE;

  const EmberTimeSeries interned = {
    .kind = series->kind,
    .name = ember_builder_intern(self, series->name),
    .unit = ember_builder_intern(self, series->unit),
    .owner = ember_builder_intern(self, series->owner),
    .pid = series->pid,
    .thread = series->thread,
    .is_prominent = series->is_prominent,
  };

  return add_series(self, &interned, TRUE);
}

guint32
ember_builder_append_series(EmberBuilder *self, const EmberTimeSeries *like)
{
  return add_series(self, like, FALSE);
}

/* Counts one more item of @size towards the limits. NULL if there is no room for it. */
static EmberTimeSeries *
make_room(EmberBuilder *self, guint32 series, EmberSeriesKind kind, gsize size)
{
  if (series == EMBER_NONE || !ember_builder_has_room(self, self->n_rows, &ember_limit_rows))
    return NULL;
  g_return_val_if_fail(self->profile->series[series].kind == kind, NULL);
  self->n_rows++;
  self->row_bytes += size;
  return &self->profile->series[series];
}

static void
append_mark(EmberBuilder *self, guint32 id, EmberMark mark)
{
  EmberTimeSeries *series = make_room(self, id, EMBER_SERIES_MARKS, sizeof mark);

  if (series == NULL)
    return;
  EMBER_RESERVE(series->marks, series->length, series->capacity);
  series->marks[series->length++] = mark;
}

static EmberMark
intern_mark(EmberBuilder *self, const EmberMarkText *mark)
{
  return (EmberMark){ mark->start, MAX(mark->start, mark->end),
                      ember_builder_intern(self, mark->name),
                      ember_builder_intern(self, mark->details) };
}

void
ember_builder_add_mark(EmberBuilder *self, guint32 series, const EmberMarkText *mark)
{
  if (series != EMBER_NONE)
    append_mark(self, series, intern_mark(self, mark));
}

void
ember_builder_add_counter_value(EmberBuilder *self, guint32 series, gint64 time, double value)
{
  EmberTimeSeries *counter =
      isfinite(value) ? make_room(self, series, EMBER_SERIES_COUNTER, sizeof *counter->values)
                      : NULL;

  if (counter == NULL)
    return;
  EMBER_RESERVE(counter->values, counter->length, counter->capacity);
  counter->values[counter->length++] = (EmberCounterValue){ time, value };
}

void
ember_builder_copy_series(EmberBuilder *self, const EmberProfile *source, gboolean may_join)
{
  EmberStrings *strings = self->profile->strings;

  for (guint32 i = 0; i < source->n_series && ember_builder_keeps(self, EMBER_KEEP_TIMES); i++) {
    const EmberTimeSeries *from = &source->series[i];
    const EmberTimeSeries like = {
      .kind = from->kind,
      .name = ember_strings_import(strings, from->name),
      .unit = ember_strings_import(strings, from->unit),
      .owner = ember_strings_import(strings, from->owner),
      .pid = from->pid,
      .thread = from->thread,
      .run = from->run,
      .is_prominent = from->is_prominent,
    };
    const guint32 id = add_series(self, &like, may_join);

    for (guint32 at = 0; from->values != NULL && at < from->length; at++)
      ember_builder_add_counter_value(self, id, from->values[at].time, from->values[at].value);
    for (guint32 at = 0; from->marks != NULL && at < from->length; at++) {
      EmberMark mark = from->marks[at];

      mark.name = ember_strings_import(strings, mark.name);
      mark.details = ember_strings_import(strings, mark.details);
      append_mark(self, id, mark);
    }
  }
}

static int
compare_marks(gconstpointer first, gconstpointer second, gpointer unused)
{
  const EmberMark *a = first;
  const EmberMark *b = second;

  return a->start != b->start ? EMBER_COMPARE(a->start, b->start) : EMBER_COMPARE(b->end, a->end);
}

static int
compare_values(gconstpointer first, gconstpointer second, gpointer unused)
{
  return EMBER_COMPARE(((const EmberCounterValue *) first)->time,
                       ((const EmberCounterValue *) second)->time);
}

void
ember_builder_settle_series(EmberBuilder *self)
{
  EmberProfile *profile = self->profile;
  guint32 n_kept = 0;

  for (guint32 i = 0; i < profile->n_series; i++) {
    const EmberTimeSeries series = profile->series[i];

    if (series.length == 0)
      continue;
    if (series.kind == EMBER_SERIES_MARKS)
      g_qsort_with_data(series.marks, (int) series.length, sizeof *series.marks, compare_marks,
                        NULL);
    else
      g_qsort_with_data(series.values, (int) series.length, sizeof *series.values, compare_values,
                        NULL);
    profile->series[n_kept++] = series;
  }
  profile->n_series = n_kept;
}

/* Async spans. */

typedef struct {
  guint64 id;
  guint32 series; /* EMBER_NONE for an end */
  EmberMark mark;
} Half;

struct _EmberAsyncSpans {
  EmberBuilder *builder;
  GArray *halves;
};

EmberAsyncSpans *
ember_async_spans_new(EmberBuilder *builder)
{
  EmberAsyncSpans *self = g_new(EmberAsyncSpans, 1);

  *self = (EmberAsyncSpans){ builder, g_array_new(FALSE, FALSE, sizeof(Half)) };
  return self;
}

void
ember_async_spans_free(EmberAsyncSpans *self)
{
  g_array_unref(self->halves);
  g_free(self);
}

static void
add_half(EmberAsyncSpans *self, guint64 id, guint32 series, const EmberMarkText *mark)
{
  Half half = { id, series, intern_mark(self->builder, mark) };

  half.mark.end = EMBER_MARK_UNFINISHED;
  if (ember_builder_has_room(self->builder, self->halves->len, &ember_limit_rows))
    g_array_append_val(self->halves, half);
  self->builder->row_bytes += sizeof half;
}

void
ember_async_spans_begin(EmberAsyncSpans *self, guint64 id, guint32 series,
                        const EmberMarkText *mark)
{
  if (series != EMBER_NONE)
    add_half(self, id, series, mark);
}

void
ember_async_spans_end(EmberAsyncSpans *self, guint64 id, const EmberMarkText *mark)
{
  if (ember_builder_keeps(self->builder, EMBER_KEEP_TIMES))
    add_half(self, id, EMBER_NONE, mark);
}

static int
compare_halves(gconstpointer first, gconstpointer second)
{
  const Half *a = first;
  const Half *b = second;

  return a->id != b->id ? EMBER_COMPARE(a->id, b->id) : EMBER_COMPARE(a->mark.start, b->mark.start);
}

/* @open has the marks of the same id that have begun, the innermost last. */
static void
close_span(EmberAsyncSpans *self, GPtrArray *open, const EmberMark *end)
{
  for (guint i = open->len; i > 0 && open->len - i < MATCH_WINDOW; i--) {
    EmberMark *mark = open->pdata[i - 1];

    if (*end->name != '\0' && end->name != mark->name)
      continue;
    mark->end = end->start;
    if (*mark->details == '\0') {
      mark->details = end->details;
    } else if (strstr(mark->details, end->details) == NULL) {
      g_autofree char *joined = g_strjoin("\n", mark->details, end->details, NULL);

      mark->details = ember_builder_intern(self->builder, ember_text(joined));
    }
    g_ptr_array_remove_index(open, i - 1);
    return;
  }
}

void
ember_async_spans_finish(EmberAsyncSpans *self)
{
  g_autoptr(GPtrArray) open = g_ptr_array_new();

  g_array_sort(self->halves, compare_halves);
  for (guint i = 0; i < self->halves->len; i++) {
    Half *half = &g_array_index(self->halves, Half, i);

    if (i > 0 && half->id != half[-1].id)
      g_ptr_array_set_size(open, 0);
    if (half->series != EMBER_NONE)
      g_ptr_array_add(open, &half->mark);
    else
      close_span(self, open, &half->mark);
  }
  for (guint i = 0; i < self->halves->len; i++) {
    const Half *half = &g_array_index(self->halves, Half, i);

    append_mark(self->builder, half->series, half->mark);
  }
  g_array_set_size(self->halves, 0);
}
