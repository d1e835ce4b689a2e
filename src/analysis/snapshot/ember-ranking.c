#include "ember-ranking.h"

static int
compare_text(const char *a, const char *b)
{
  return a == b ? 0 : strcasecmp(a, b);
}

static int
compare_names(gconstpointer left, gconstpointer right, gpointer functions)
{
  const EmberFunctionInfo *a = (EmberFunctionInfo *) functions + *(const guint32 *) left;
  const EmberFunctionInfo *b = (EmberFunctionInfo *) functions + *(const guint32 *) right;

  return compare_text(a->name, b->name);
}

static int
compare_locations(gconstpointer left, gconstpointer right, gpointer functions)
{
  const EmberFunctionInfo *a = (EmberFunctionInfo *) functions + *(const guint32 *) left;
  const EmberFunctionInfo *b = (EmberFunctionInfo *) functions + *(const guint32 *) right;
  const int by_object = compare_text(a->object, b->object);

  return by_object != 0 ? by_object : compare_text(a->file, b->file);
}

void
ember_snapshot_sort(const EmberSnapshot *self, guint32 *functions, guint32 length, EmberSortKey key)
{
  if (length < 2)
    return;
  if (key == EMBER_SORT_NAME || key == EMBER_SORT_LOCATION) {
    g_qsort_with_data(functions, (int) length, sizeof *functions,
                      key == EMBER_SORT_NAME ? compare_names : compare_locations,
                      self->profile->functions);
    return;
  }

  g_autofree gint64 *keys = g_new0(gint64, self->profile->n_functions);

  for (guint32 i = 0; i < length; i++) {
    const EmberCosts *costs = &self->costs[functions[i]];

    if (key == EMBER_SORT_CALLS)
      keys[functions[i]] = costs->calls;
    else
      keys[functions[i]] =
          ember_cost_get_size(key == EMBER_SORT_SELF ? costs->self : costs->inclusive);
  }
  ember_sort_ids_by_key(functions, length, keys);
}

gint64
ember_snapshot_measure_matches(const EmberSnapshot *self, const guint8 *matches)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  gint64 sum = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (matches[frames->function[frame]]) {
      sum += stacks->inclusive[frame];
      frame = frames->end[frame] - 1;
    }
  }
  return sum;
}
