#include "ember-coarse-times.h"

#include "ember-thread-state.h"

/* Joins the samples of one part, one stretch of its time after the other. */
typedef struct {
  const EmberRows *old;
  EmberThreadStates states; /* rows of different states stay apart */
  EmberRows rows;           /* until a stretch is laid out, its ends hold lengths */
  guint32 first_row;        /* of the stretch */
  gint64 start;
  gint64 end;
  guint32 *row_of;  /* by node and state: the last row that it had, perhaps in another part */
  guint8 *state_of; /* by row */
} Joiner;

#define N_STATES (EMBER_THREAD_UNKNOWN + 1)

static gint64
get_end(const EmberRows *rows, guint32 row)
{
  return rows->ends != NULL ? rows->ends[row] : rows->starts[row];
}

static gint64
find_step(gint64 time, gint64 step)
{
  return time / step - (time % step < 0);
}

/* Sums of a finished profile's costs and counts cannot overflow. */
static guint32
join_row(Joiner *self, guint32 from)
{
  const EmberRows *old = self->old;
  EmberRows *rows = &self->rows;
  const EmberThreadState state = ember_thread_states_get(&self->states, from);
  guint32 *row = &self->row_of[(gsize) old->ids[from] * N_STATES + state];

  if (*row < self->first_row || *row >= rows->length || rows->ids[*row] != old->ids[from] ||
      self->state_of[*row] != state) {
    *row = ember_rows_append(rows, old->ids[from]);
    self->state_of[*row] = state;
  }
  for (guint32 event = 0; event < old->n_costs; event++) {
    if (old->costs[event] != NULL)
      ember_rows_ensure_costs(rows, event)[*row] += old->costs[event][from];
  }
  if (old->counts != NULL)
    ember_rows_ensure_column(rows, &rows->counts)[*row] += old->counts[from];
  return *row;
}

/* Puts the rows of the stretch one behind the other. */
static void
lay_out(Joiner *self)
{
  EmberRows *rows = &self->rows;
  gint64 time = self->start;

  for (; self->first_row < rows->length; self->first_row++) {
    const guint32 row = self->first_row;

    ember_rows_ensure_column(rows, &rows->starts)[row] = time;
    time += MIN(rows->ends[row], self->end - time);
    rows->ends[row] = time;
    if (self->old->durations != NULL && rows->counts != NULL && rows->counts[row] != 0)
      ember_rows_ensure_column(rows, &rows->durations)[row] = EMBER_NO_DURATION;
  }
}

static void
join_in_steps(Joiner *self, gint64 step)
{
  const EmberRows *old = self->old;

  for (guint32 from = 0; from < old->length; from++) {
    const gint64 start = old->starts[from];
    const gint64 end = get_end(old, from);

    /* A row that runs into a later step is a stretch by itself. */
    if (from == 0 || find_step(MAX(end, self->end), step) != find_step(self->start, step)) {
      lay_out(self);
      self->start = self->end = start;
    }
    self->end = MAX(self->end, end);

    const guint32 row = join_row(self, from);
    gint64 *length = &ember_rows_ensure_column(&self->rows, &self->rows.ends)[row];

    *length += MIN(end - start, G_MAXINT64 - *length);
  }
  lay_out(self);
  if (old->ends == NULL)
    g_clear_pointer(&self->rows.ends, g_free);
}

/* A @step of 0 drops the times. */
static void
join_samples(EmberProfile *self, gint64 step)
{
  g_autofree guint32 *row_of = g_new0(guint32, (gsize) self->nodes.length * N_STATES);

  for (guint32 part = 0; part < self->n_parts; part++) {
    EmberRows *samples = &self->parts[part].samples;
    g_autofree guint8 *state_of = g_new0(guint8, samples->length + 1);
    Joiner joiner = { samples, .row_of = row_of, .state_of = state_of };

    if (step != 0 && samples->starts != NULL) {
      joiner.states = ember_thread_states_of_part(self, part);
      join_in_steps(&joiner, step);
    } else {
      for (guint32 from = 0; from < samples->length; from++)
        join_row(&joiner, from);
    }
    ember_rows_clear(samples);
    *samples = joiner.rows;
  }
}

static void
thin_counter(EmberTimeSeries *counter, gint64 step)
{
  EmberCounterValue *values = counter->values;
  guint32 n_kept = 0;

  for (guint32 first = 0, end = 0; first < counter->length; first = end) {
    const gint64 at = find_step(values[first].time, step);
    guint32 highest = first;

    for (; end < counter->length && find_step(values[end].time, step) == at; end++)
      highest = values[end].value > values[highest].value ? end : highest;
    values[n_kept++] = values[highest];
    if (highest != end - 1)
      values[n_kept++] = values[end - 1];
  }
  counter->length = n_kept;
}

static void
thin_series(EmberProfile *self, gint64 step)
{
  guint32 n_kept = 0;

  for (guint32 i = 0; i < self->n_series; i++) {
    if (step != 0 && self->series[i].kind == EMBER_SERIES_COUNTER) {
      thin_counter(&self->series[i], step);
      self->series[n_kept++] = self->series[i];
    } else {
      ember_series_clear(&self->series[i]);
    }
  }
  self->n_series = n_kept;
}

gboolean
ember_profile_can_coarsen(const EmberProfile *self)
{
  for (guint32 event = 0; event < self->n_events; event++) {
    if (self->events[event].kind != EMBER_EVENT_SUM)
      return FALSE;
  }
  return TRUE;
}

void
ember_profile_coarsen(EmberProfile *self, gint64 step)
{
  g_return_if_fail(step > 0);

  join_samples(self, step);
  thin_series(self, step);
}

void
ember_profile_drop_times(EmberProfile *self)
{
  join_samples(self, 0);
  thin_series(self, 0);
  self->features &= ~(EMBER_HAS_TIMES | EMBER_CAME_WITH_TIMES | EMBER_HAS_SPANS);
  self->start_time = self->end_time = EMBER_NO_TIME;
  for (guint32 part = 0; part < self->n_parts; part++)
    self->parts[part].start_time = self->parts[part].end_time = EMBER_NO_TIME;
}
