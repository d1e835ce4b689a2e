#include "ember-whole-time.h"

EmberSnapshot *
ember_snapshot_without_range(const EmberSnapshot *snapshot, GCancellable *cancellable,
                             GError **error)
{
  if (!ember_query_has_time_range(snapshot->query))
    return ember_snapshot_ref(snapshot);

  g_autoptr(EmberQuery) query = ember_query_copy(snapshot->query);

  query->time_from = G_MININT64;
  query->time_to = G_MAXINT64;
  return ember_snapshot_new(query, cancellable, error);
}

static gboolean
is_same_metric(const EmberMetric *a, const EmberMetric *b)
{
  return g_str_equal(a->event.name, b->event.name) && g_strcmp0(a->formula, b->formula) == 0;
}

gboolean
ember_queries_agree_but_for_range(const EmberQuery *own, const EmberQuery *query)
{
  if (own->profile != query->profile || !is_same_metric(own->metric, query->metric) ||
      own->filters->len != query->filters->len ||
      memcmp(own->active_parts, query->active_parts, own->profile->n_parts) != 0)
    return FALSE;
  for (guint i = 0; i < own->filters->len; i++) {
    if (own->filters->pdata[i] != query->filters->pdata[i])
      return FALSE;
  }
  return TRUE;
}
