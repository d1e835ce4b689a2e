#include "ember-figures.h"

#include "ember-my-code.h"

void
ember_request_free(EmberRequest *self)
{
  ember_query_free(self->query);
  g_clear_pointer(&self->second_metric, ember_metric_unref);
  g_free(self);
}

EmberFigures *
ember_figures_new(const EmberRequest *request, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberFigures) self = g_atomic_rc_box_new0(EmberFigures);
  g_autoptr(EmberQuery) query = ember_query_copy(request->query);

  self->query = ember_query_copy(request->query);
  if (request->hide_machinery)
    ember_query_hide_machinery(query);
  self->snapshot = ember_snapshot_new(query, cancellable, error);
  if (self->snapshot == NULL)
    return NULL;

  if (request->second_metric != NULL) {
    ember_query_set_metric(query, request->second_metric);
    self->second = ember_snapshot_new(query, cancellable, error);
    if (self->second == NULL)
      return NULL;
  }
  return g_steal_pointer(&self);
}

EmberFigures *
ember_figures_ref(const EmberFigures *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_figures(gpointer data)
{
  EmberFigures *self = data;

  ember_query_free(self->query);
  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  g_clear_pointer(&self->second, ember_snapshot_unref);
}

void
ember_figures_unref(EmberFigures *self)
{
  g_atomic_rc_box_release_full(self, clear_figures);
}
