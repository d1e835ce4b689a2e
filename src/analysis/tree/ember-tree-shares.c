#include "ember-tree-shares.h"

static gboolean
measures_spans(const EmberSnapshot *snapshot)
{
  const EmberMetric *metric = snapshot->query->metric;

  return snapshot->has_calls && metric->formula == NULL &&
         snapshot->profile->events[metric->terms[0].event].elapses;
}

gint64
ember_snapshot_measure_job(const EmberSnapshot *self)
{
  gint64 start = G_MAXINT64;
  gint64 end = G_MININT64;
  gint64 length;

  if (!measures_spans(self))
    return self->unfiltered_total;

  for (guint32 i = 0; i < self->profile->n_parts; i++) {
    const EmberPartInfo *part = &self->profile->parts[i];

    if (self->query->active_parts[i] && part->start_time != EMBER_NO_TIME) {
      start = MIN(start, part->start_time);
      end = MAX(end, part->end_time);
    }
  }
  if (start > end || __builtin_sub_overflow(end, start, &length))
    return self->unfiltered_total;
  return length;
}

EmberNodeShares
ember_tree_get_shares(const EmberTree *self, guint32 node, guint32 root, gint64 job)
{
  const EmberTreeNode *at = ember_tree_get_node(self, node);
  const gint64 parent = at->depth > 1 ? ember_tree_get_node(self, at->parent)->costs.inclusive
                                      : ember_tree_get_snapshot(self)->total;

  return (EmberNodeShares){
    .costs = { at->costs.inclusive, at->costs.self, at->costs.inclusive - at->costs.self },
    .bases = { parent, ember_tree_get_node(self, root)->costs.inclusive, job },
  };
}
