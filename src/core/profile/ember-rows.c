#include "ember-rows.h"

typedef void *(*ColumnFunc)(void *column, gsize cell_size, const EmberRows *rows,
                            gconstpointer data);

static void
replace_columns(EmberRows *self, ColumnFunc func, gconstpointer data)
{
  gint64 **fixed[] = { &self->counts, &self->starts, &self->ends, &self->durations };

  self->ids = func(self->ids, sizeof *self->ids, self, data);
  for (guint32 i = 0; i < G_N_ELEMENTS(fixed) + self->n_costs; i++) {
    gint64 **column = i < self->n_costs ? &self->costs[i] : fixed[i - self->n_costs];

    if (*column != NULL)
      *column = func(*column, sizeof **column, self, data);
  }
  if (self->details != NULL)
    self->details = func(self->details, sizeof *self->details, self, data);
}

static void *
resize_column(void *column, gsize cell_size, const EmberRows *rows, gconstpointer data)
{
  return ember_resize_array(column, rows->capacity, cell_size);
}

static void
reserve(EmberRows *self, guint32 length)
{
  if (length <= self->capacity)
    return;
  self->capacity = MAX(length, MAX(8, 2 * self->capacity));
  replace_columns(self, resize_column, NULL);
}

guint32
ember_rows_append(EmberRows *self, guint32 id)
{
  const guint32 row = self->length;

  reserve(self, row + 1);
  self->length++;
  self->ids[row] = id;
  for (guint32 event = 0; event < self->n_costs; event++) {
    if (self->costs[event] != NULL)
      self->costs[event][row] = 0;
  }
  if (self->counts != NULL)
    self->counts[row] = 0;
  if (self->starts != NULL)
    self->starts[row] = 0;
  if (self->ends != NULL)
    self->ends[row] = 0;
  if (self->durations != NULL)
    self->durations[row] = 0;
  if (self->details != NULL)
    self->details[row] = NULL;
  return row;
}

gint64 *
ember_rows_ensure_column(EmberRows *self, gint64 **column)
{
  if (*column == NULL)
    *column = ember_alloc_array(MAX(1, self->capacity), sizeof **column);
  return *column;
}

gint64 *
ember_rows_ensure_costs(EmberRows *self, guint32 event)
{
  if (event >= self->n_costs) {
    self->costs = g_renew(gint64 *, self->costs, event + 1);
    while (self->n_costs <= event)
      self->costs[self->n_costs++] = NULL;
  }
  return ember_rows_ensure_column(self, &self->costs[event]);
}

const char **
ember_rows_ensure_details(EmberRows *self)
{
  if (self->details == NULL)
    self->details = g_new0(const char *, MAX(1, self->capacity));
  return self->details;
}

gboolean
ember_rows_add(EmberRows *self, guint32 row, gint64 count, const gint64 *costs, guint32 n_costs)
{
  gboolean overflow = FALSE;

  if (count != 0) {
    gint64 *counts = ember_rows_ensure_column(self, &self->counts);

    overflow |= __builtin_add_overflow(counts[row], count, &counts[row]);
  }
  for (guint32 event = 0; event < n_costs; event++) {
    gint64 *column = event < self->n_costs ? self->costs[event] : NULL;

    if (G_UNLIKELY(column == NULL)) {
      if (costs[event] == 0)
        continue;
      column = ember_rows_ensure_costs(self, event);
    }
    overflow |= __builtin_add_overflow(column[row], costs[event], &column[row]);
  }
  return !overflow;
}

static int
compare_starts(gconstpointer a, gconstpointer b, gpointer starts)
{
  const gint64 *times = starts;

  return EMBER_COMPARE(times[*(const guint32 *) a], times[*(const guint32 *) b]);
}

static void *
reorder_column(void *column, gsize cell_size, const EmberRows *rows, gconstpointer data)
{
  const guint32 *order = data;
  char *sorted = g_malloc_n(rows->capacity, cell_size);

  for (guint32 row = 0; row < rows->length; row++)
    memcpy(sorted + row * cell_size, (char *) column + order[row] * cell_size, cell_size);
  g_free(column);
  return sorted;
}

void
ember_rows_sort_by_time(EmberRows *self)
{
  guint32 n_sorted = 1;

  if (self->starts == NULL)
    return;
  while (n_sorted < self->length && self->starts[n_sorted - 1] <= self->starts[n_sorted])
    n_sorted++;
  if (n_sorted >= self->length)
    return;

  g_autofree guint32 *order = g_new(guint32, self->length);

  for (guint32 row = 0; row < self->length; row++)
    order[row] = row;
  g_qsort_with_data(order, (int) self->length, sizeof *order, compare_starts, self->starts);
  replace_columns(self, reorder_column, order);
}

/* @column and @added may each be NULL. */
static void
extend_column(void *column, guint32 length, const void *added, guint32 n_added, gsize cell_size)
{
  if (column == NULL)
    return;
  if (added != NULL)
    memcpy((char *) column + length * cell_size, added, n_added * cell_size);
  else
    memset((char *) column + length * cell_size, 0, n_added * cell_size);
}

static void
extend_numbers(EmberRows *self, gint64 **column, const gint64 *added, guint32 n_added)
{
  if (added != NULL)
    ember_rows_ensure_column(self, column);
  extend_column(*column, self->length, added, n_added, sizeof **column);
}

void
ember_rows_extend(EmberRows *self, const EmberRows *other)
{
  const guint32 n_added = other->length;

  if (n_added == 0)
    return;
  reserve(self, self->length + n_added);
  extend_column(self->ids, self->length, other->ids, n_added, sizeof *self->ids);
  for (guint32 event = 0; event < other->n_costs; event++) {
    if (other->costs[event] != NULL)
      ember_rows_ensure_costs(self, event);
  }
  for (guint32 event = 0; event < self->n_costs; event++)
    extend_numbers(self, &self->costs[event], ember_rows_get_costs(other, event), n_added);
  extend_numbers(self, &self->counts, other->counts, n_added);
  extend_numbers(self, &self->starts, other->starts, n_added);
  extend_numbers(self, &self->ends, other->ends, n_added);
  extend_numbers(self, &self->durations, other->durations, n_added);
  if (other->details != NULL)
    ember_rows_ensure_details(self);
  extend_column(self->details, self->length, other->details, n_added, sizeof *self->details);
  self->length += n_added;
}

static void *
free_column(void *column, gsize cell_size, const EmberRows *rows, gconstpointer data)
{
  g_free(column);
  return NULL;
}

void
ember_rows_clear(EmberRows *self)
{
  replace_columns(self, free_column, NULL);
  g_free(self->costs);
  *self = (EmberRows){ 0 };
}
