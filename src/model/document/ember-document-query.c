/* What the user can change in the Query, and undo. */
#include "ember-document-private.h"

void
ember_document_query_edited(EmberDocument *self)
{
  g_clear_pointer(&self->metrics, g_ptr_array_unref);
  ember_document_compute(self);
  ember_document_emit(self, EMBER_CHANGED_QUERY);
}

const EmberQuery *
ember_document_get_query(EmberDocument *self)
{
  return self->query;
}

GListModel *
ember_document_get_parts(EmberDocument *self)
{
  return G_LIST_MODEL(self->parts);
}

void
ember_document_set_active_parts(EmberDocument *self, const guint8 *active)
{
  g_return_if_fail(self->query != NULL);

  if (memcmp(self->query->active_parts, active, self->query->profile->n_parts) == 0)
    return;
  memcpy(self->query->active_parts, active, self->query->profile->n_parts);
  ember_document_query_edited(self);
}

guint32
ember_document_count_active_parts(EmberDocument *self)
{
  guint32 count = 0;

  for (guint32 i = 0; self->query != NULL && i < self->query->profile->n_parts; i++)
    count += self->query->active_parts[i] != 0;
  return count;
}

const GPtrArray *
ember_document_get_metrics(EmberDocument *self)
{
  if (self->metrics == NULL && self->query != NULL)
    self->metrics = ember_metric_list(self->query->profile, ember_document_get_definitions(self));
  return self->metrics;
}

void
ember_document_set_event(EmberDocument *self, const char *name)
{
  g_autoptr(EmberMetric) metric = NULL;
  g_autoptr(GError) error = NULL;

  g_return_if_fail(self->query != NULL);

  if (g_strcmp0(name, self->query->metric->event.name) == 0)
    return;
  metric =
      ember_metric_new(self->query->profile, name, ember_document_get_definitions(self), &error);
  if (metric == NULL) {
    g_signal_emit_by_name(self, "failed", error->message);
    return;
  }
  ember_query_set_metric(self->query, metric);
  ember_document_query_edited(self);
}

const char *
ember_document_get_second_event(EmberDocument *self)
{
  return self->second_event;
}

void
ember_document_set_second_event(EmberDocument *self, const char *name)
{
  char *copy;

  if (g_strcmp0(name, self->second_event) == 0)
    return;
  copy = g_strdup(name);
  g_free(self->second_event);
  self->second_event = copy;
  ember_document_query_edited(self);
}

const char *const *
ember_document_get_definitions(EmberDocument *self)
{
  return (const char *const *) self->definitions;
}

void
ember_document_set_definitions(EmberDocument *self, const char *const *definitions)
{
  g_object_set(self, "definitions", definitions, NULL);
}

static void
begin_step(EmberDocument *self)
{
  g_ptr_array_add(self->undo, ember_narrowing_new(self->query));
  g_ptr_array_set_size(self->redo, 0);
}

void
ember_document_drop_idle_steps(EmberDocument *self)
{
  g_autoptr(EmberNarrowing) current = ember_narrowing_new(self->query);

  while (self->undo->len > 0 &&
         ember_narrowing_equal(self->undo->pdata[self->undo->len - 1], current))
    g_ptr_array_remove_index(self->undo, self->undo->len - 1);
}

void
ember_document_add_filter(EmberDocument *self, const EmberFilter *filter)
{
  const EmberFilterKind kind = ember_filter_get_kind(filter);
  GPtrArray *filters;

  g_return_if_fail(self->query != NULL);

  begin_step(self);
  /* Of these two kinds, a second one is a new setting and not a further step. */
  filters = self->query->filters;
  if (kind == EMBER_FILTER_PRUNE || kind == EMBER_FILTER_COLLAPSE_RECURSION)
    for (guint i = filters->len; i-- > 0;)
      if (ember_filter_get_kind(filters->pdata[i]) == kind)
        g_ptr_array_remove_index(filters, i);
  ember_query_add_filter(self->query, filter);
  ember_document_query_edited(self);
}

void
ember_document_remove_filter(EmberDocument *self, guint index)
{
  g_return_if_fail(self->query != NULL && index < self->query->filters->len);

  begin_step(self);
  g_ptr_array_remove_index(self->query->filters, index);
  ember_document_query_edited(self);
}

void
ember_document_clear_filters(EmberDocument *self)
{
  g_return_if_fail(self->query != NULL);

  if (!ember_document_is_filtered(self))
    return;
  begin_step(self);
  g_ptr_array_set_size(self->query->filters, 0);
  self->query->time_from = G_MININT64;
  self->query->time_to = G_MAXINT64;
  ember_document_query_edited(self);
}

void
ember_document_set_time_range(EmberDocument *self, gint64 from, gint64 to)
{
  g_return_if_fail(self->query != NULL);

  if (self->query->time_from == from && self->query->time_to == to)
    return;
  begin_step(self);
  self->query->time_from = from;
  self->query->time_to = to;
  ember_document_query_edited(self);
}

gboolean
ember_document_is_filtered(EmberDocument *self)
{
  return self->query != NULL && ember_query_is_filtered(self->query);
}

gboolean
ember_document_can_undo(EmberDocument *self)
{
  return self->undo->len > 0;
}

gboolean
ember_document_can_redo(EmberDocument *self)
{
  return self->redo->len > 0;
}

static void
take_step(EmberDocument *self, GPtrArray *from, GPtrArray *to)
{
  if (from->len == 0)
    return;
  g_ptr_array_add(to, ember_narrowing_new(self->query));
  ember_narrowing_apply(from->pdata[from->len - 1], self->query);
  g_ptr_array_remove_index(from, from->len - 1);
  ember_document_query_edited(self);
}

void
ember_document_undo(EmberDocument *self)
{
  take_step(self, self->undo, self->redo);
}

void
ember_document_redo(EmberDocument *self)
{
  take_step(self, self->redo, self->undo);
}
