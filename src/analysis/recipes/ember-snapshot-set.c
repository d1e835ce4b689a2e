#include "ember-snapshot-set.h"

#include "ember-my-code.h"
#include "ember-runs.h"

void
ember_request_free(EmberRequest *self)
{
  ember_query_free(self->query);
  g_clear_pointer(&self->second_metric, ember_metric_unref);
  g_clear_pointer(&self->pinned, ember_query_free);
  g_clear_pointer(&self->sides, g_byte_array_unref);
  g_free(self->per);
  g_free(self);
}

/* One query for each run of @side. */
static GPtrArray *
list_runs(const EmberRequest *request, const EmberQuery *query, EmberSideId side)
{
  GPtrArray *runs = g_ptr_array_new_with_free_func((GDestroyNotify) ember_query_free);
  g_autoptr(EmberQuery) model = ember_query_copy(query);

  if (request->pinned != NULL && side == EMBER_SIDE_BASE) {
    memcpy(model->active_parts, request->pinned->active_parts, query->profile->n_parts);
    model->time_from = request->pinned->time_from;
    model->time_to = request->pinned->time_to;
  }
  if (request->pinned != NULL && request->sides == NULL)
    g_ptr_array_add(runs, g_steal_pointer(&model));
  for (guint i = 0; request->sides != NULL && i < request->sides->len; i++)
    if (request->sides->data[i] == side)
      g_ptr_array_add(runs, ember_query_for_run(model, i));
  return runs;
}

static EmberSnapshot *
take_snapshot(EmberSnapshotSet *self, const EmberRequest *request, GCancellable *cancellable,
              GError **error)
{
  g_autoptr(EmberQuery) query = ember_query_copy(request->query);
  g_autoptr(GPtrArray) base = NULL;
  g_autoptr(GPtrArray) candidate = NULL;

  if (request->hide_machinery)
    ember_query_hide_machinery(query);
  base = list_runs(request, query, EMBER_SIDE_BASE);
  candidate = list_runs(request, query, EMBER_SIDE_CANDIDATE);
  if (base->len == 0 || candidate->len == 0)
    return ember_snapshot_new(query, cancellable, error);

  self->comparison = ember_comparison_new(
      base, candidate, &(EmberCompareOptions){ request->mode, request->per }, cancellable, error);
  if (self->comparison == NULL)
    return NULL;
  return ember_snapshot_ref(self->comparison->sides[EMBER_SIDE_CANDIDATE].sum);
}

EmberSnapshotSet *
ember_snapshot_set_new(const EmberRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSnapshotSet) self = g_atomic_rc_box_new0(EmberSnapshotSet);

  self->query = ember_query_copy(request->query);
  self->snapshot = take_snapshot(self, request, cancellable, error);
  if (self->snapshot == NULL)
    return NULL;

  if (request->second_metric != NULL) {
    g_autoptr(EmberQuery) query = ember_query_copy(self->snapshot->query);

    ember_query_set_metric(query, request->second_metric);
    self->second = ember_snapshot_new(query, cancellable, error);
    if (self->second == NULL)
      return NULL;
  }
  return g_steal_pointer(&self);
}

EmberSnapshotSet *
ember_snapshot_set_ref(const EmberSnapshotSet *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_snapshots(gpointer data)
{
  EmberSnapshotSet *self = data;

  ember_query_free(self->query);
  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  g_clear_pointer(&self->second, ember_snapshot_unref);
  g_clear_pointer(&self->comparison, ember_comparison_unref);
  g_free(self->heat);
}

void
ember_snapshot_set_unref(EmberSnapshotSet *self)
{
  g_atomic_rc_box_release_full(self, clear_snapshots);
}
