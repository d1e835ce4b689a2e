#include "ember-document-edits.h"

EmberAnalysis *
ember_document_edit_anew(EmberDocument *self)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(self), NULL);

  g_autoptr(EmberAnalysis) old = ember_document_edit(self);
  EmberAnalysis *analysis = ember_analysis_new();

  ember_analysis_take(analysis, old, EMBER_ASPECTS_PREFERENCES);
  return analysis;
}

void
ember_document_open(EmberDocument *self, const char *const *paths)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self) && paths != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit_anew(self);

  ember_analysis_add_run(analysis, paths, EMBER_SIDE_CANDIDATE);
  ember_document_start_over(self, analysis);
}

void
ember_document_add_files(EmberDocument *self, const char *const *paths)
{
  g_return_if_fail(ember_document_can_reload(self) && paths != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();
  EmberRun *run = ember_analysis_get_run(analysis, ember_analysis_find_last_candidate(analysis));

  g_strv_builder_addv(all, (const char **) run->paths);
  for (const char *const *path = paths; *path != NULL; path++)
    if (!g_strv_contains((const char *const *) run->paths, *path))
      g_strv_builder_add(all, *path);
  g_strfreev(run->paths);
  run->paths = g_strv_builder_end(all);
  ember_document_apply(self, analysis);
}

void
ember_document_set_active_parts(EmberDocument *self, const guint8 *active)
{
  g_return_if_fail(ember_document_get_profile(self) != NULL && active != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  ember_scope_choose_parts(&analysis->scope, ember_document_get_profile(self), active);
  ember_document_apply(self, analysis);
}

guint32
ember_document_count_active_parts(EmberDocument *self)
{
  const EmberQuery *query = ember_document_get_query(self);
  guint32 count = 0;

  for (guint32 i = 0; query != NULL && i < query->profile->n_parts; i++)
    count += query->active_parts[i] != 0;
  return count;
}

void
ember_document_set_event(EmberDocument *self, const char *name)
{
  g_return_if_fail(ember_document_get_profile(self) != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberMetric) metric = ember_metric_new(
      ember_document_get_profile(self), name, (const char *const *) analysis->definitions, &error);

  if (metric == NULL) {
    g_signal_emit_by_name(self, "failed", error->message);
    return;
  }
  ember_analysis_set_text(&analysis->event, metric->event.name);
  ember_document_apply(self, analysis);
}

void
ember_document_set_second_event(EmberDocument *self, const char *name)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  ember_analysis_set_text(&analysis->second_event, name);
  ember_document_apply(self, analysis);
}

void
ember_document_add_filter(EmberDocument *self, const EmberFilter *filter)
{
  g_return_if_fail(ember_document_get_profile(self) != NULL && filter != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  const EmberFilterKind kind = ember_filter_get_kind(filter);

  /* Of these two kinds, a second one is a new setting and not a further step. */
  if (kind == EMBER_FILTER_PRUNE || kind == EMBER_FILTER_COLLAPSE_RECURSION)
    for (guint i = analysis->filters->len; i-- > 0;)
      if (ember_filter_get_kind(analysis->filters->pdata[i]) == kind)
        g_ptr_array_remove_index(analysis->filters, i);
  g_ptr_array_add(analysis->filters, ember_filter_ref(filter));
  ember_document_apply(self, analysis);
}

void
ember_document_remove_filter(EmberDocument *self, guint index)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  g_return_if_fail(index < analysis->filters->len);

  g_ptr_array_remove_index(analysis->filters, index);
  ember_document_apply(self, analysis);
}

void
ember_document_clear_filters(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  g_ptr_array_set_size(analysis->filters, 0);
  analysis->scope.range = EMBER_WHOLE_TIME;
  ember_document_apply(self, analysis);
}

void
ember_document_set_time_range(EmberDocument *self, gint64 from, gint64 to)
{
  g_return_if_fail(ember_document_get_profile(self) != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  analysis->scope.range = ember_time_range_on_clock(ember_document_get_profile(self), from, to);
  ember_document_apply(self, analysis);
}

gboolean
ember_document_is_filtered(EmberDocument *self)
{
  const EmberQuery *query = ember_document_get_query(self);

  return query != NULL && ember_query_is_filtered(query);
}
