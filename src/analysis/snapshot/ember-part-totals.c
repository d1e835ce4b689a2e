#include "ember-part-totals.h"

#include "ember-snapshot-private.h"

static gint64
measure_samples(const EmberSnapshot *self, const EmberRows *samples)
{
  const guint32 *frame_of_node = ember_snapshot_get_stacks(self)->frames->of_node;
  gint64 total = 0;

  for (guint32 row = 0; frame_of_node != NULL && row < samples->length; row++) {
    if (frame_of_node[samples->ids[row]] != EMBER_NONE)
      total += ember_query_measure_sample(self->query, samples, row).self;
  }
  return total;
}

static void
add_filtered_graphs(const EmberSnapshot *self, gint64 *totals, GCancellable *cancellable)
{
  const EmberStacks *stacks = ember_snapshot_get_graph_part_stacks(self, cancellable);

  for (guint32 frame = 1; stacks != NULL && frame < stacks->frames->length;
       frame = stacks->frames->end[frame]) {
    const guint32 part = stacks->frames->function[frame] - self->profile->n_functions;

    if (self->query->active_parts[part])
      totals[part] += stacks->inclusive[frame];
  }
}

gint64 *
ember_snapshot_measure_part_totals(const EmberSnapshot *self, GCancellable *cancellable)
{
  const EmberProfile *profile = self->profile;
  const gboolean is_filtered = ember_query_is_filtered(self->query);
  gint64 *totals = g_new0(gint64, profile->n_parts + 1);

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if (!self->query->active_parts[index])
      continue;
    if (!is_filtered)
      totals[index] = ember_metric_evaluate(self->query->metric, part->totals, profile->n_events);
    else if (part->samples.length > 0)
      totals[index] = measure_samples(self, &part->samples);
  }
  if (is_filtered && self->tree_is_estimated)
    add_filtered_graphs(self, totals, cancellable);
  return totals;
}

gint64 *
ember_query_measure_parts_in_range(const EmberQuery *self)
{
  gint64 *totals = g_new0(gint64, self->profile->n_parts + 1);

  for (guint32 index = 0; index < self->profile->n_parts; index++) {
    const EmberRows *samples = &self->profile->parts[index].samples;

    for (guint32 row = 0; row < samples->length; row++)
      totals[index] += ember_query_measure_sample(self, samples, row).self;
  }
  return totals;
}
