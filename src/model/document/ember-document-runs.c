#include "ember-document-runs.h"

static EmberSideId
get_other_side(EmberSideId side)
{
  return side == EMBER_SIDE_BASE ? EMBER_SIDE_CANDIDATE : EMBER_SIDE_BASE;
}

const EmberComparison *
ember_document_get_comparison(EmberDocument *self)
{
  const EmberSnapshotSet *snapshots = ember_document_get_snapshots(self);

  return snapshots != NULL ? snapshots->comparison : NULL;
}

const EmberSnapshot *
ember_document_get_base_snapshot(EmberDocument *self)
{
  const EmberComparison *comparison = ember_document_get_comparison(self);

  return comparison != NULL ? comparison->sides[EMBER_SIDE_BASE].sum : NULL;
}

void
ember_document_open_runs(EmberDocument *self, const char *const *base,
                         const char *const *candidates)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit_anew(self);

  if (base[0] != NULL)
    ember_analysis_add_runs(analysis, base, EMBER_SIDE_BASE);
  if (candidates[0] != NULL)
    ember_analysis_add_runs(analysis, candidates, EMBER_SIDE_CANDIDATE);
  ember_document_start_over(self, analysis);
}

void
ember_document_add_runs(EmberDocument *self, const char *const *paths, EmberSideId side)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  if (analysis->runs->len == 1)
    ember_analysis_get_run(analysis, 0)->side = get_other_side(side);
  ember_analysis_add_runs(analysis, paths, side);
  ember_document_apply(self, analysis);
}

static void
keep_last_candidate(EmberAnalysis *analysis)
{
  if (analysis->runs->len > 1) {
    const guint kept = ember_analysis_find_last_candidate(analysis);

    g_array_set_size(analysis->runs, kept + 1);
    g_array_remove_range(analysis->runs, 0, kept);
  }
}

void
ember_document_add_next_runs(EmberDocument *self, const char *const *paths)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  /* Where all runs are the baseline's, they stay. */
  if (analysis->runs->len > 0) {
    const EmberSideId kept =
        ember_analysis_get_run(analysis, ember_analysis_find_last_candidate(analysis))->side;

    for (guint i = analysis->runs->len; i-- > 0;) {
      if (ember_analysis_get_run(analysis, i)->side == kept)
        ember_analysis_get_run(analysis, i)->side = EMBER_SIDE_BASE;
      else
        g_array_remove_index(analysis->runs, i);
    }
  }
  ember_analysis_add_runs(analysis, paths, EMBER_SIDE_CANDIDATE);
  ember_document_apply(self, analysis);
}

guint
ember_document_count_runs(EmberDocument *self)
{
  return ember_document_get_inputs(self) != NULL ? ember_document_get_analysis(self)->runs->len : 0;
}

const EmberRun *
ember_document_get_run(EmberDocument *self, guint index)
{
  g_return_val_if_fail(index < ember_document_count_runs(self), NULL);

  return ember_analysis_get_run(ember_document_get_analysis(self), index);
}

/* Where the run on show at @index is in @analysis; EMBER_NONE if it has just been removed. */
static guint
find_shown_run(EmberDocument *self, const EmberAnalysis *analysis, guint index)
{
  const EmberRun *run = ember_document_get_run(self, index);

  return run != NULL ? ember_analysis_find_run(analysis, run->id) : EMBER_NONE;
}

void
ember_document_remove_run(EmberDocument *self, guint index)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  const guint found = find_shown_run(self, analysis, index);

  if (found == EMBER_NONE || analysis->runs->len == 1)
    return;
  g_array_remove_index(analysis->runs, found);
  ember_document_apply(self, analysis);
}

void
ember_document_rename_run(EmberDocument *self, guint index, const char *name)
{
  g_return_if_fail(name != NULL);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  const guint found = find_shown_run(self, analysis, index);

  if (found != EMBER_NONE)
    ember_analysis_set_text(&ember_analysis_get_run(analysis, found)->name, name);
  ember_document_apply(self, analysis);
}

void
ember_document_set_run_side(EmberDocument *self, guint index, EmberSideId side)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  const guint found = find_shown_run(self, analysis, index);

  if (found != EMBER_NONE)
    ember_analysis_get_run(analysis, found)->side = side;
  ember_document_apply(self, analysis);
}

void
ember_document_pin_baseline(EmberDocument *self, const guint8 *parts, gint64 from, gint64 to)
{
  g_return_if_fail(ember_document_count_runs(self) == 1);

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);
  const EmberQuery *query = ember_document_get_query(self);

  analysis->has_base_scope = TRUE;
  ember_scope_choose_parts(&analysis->base_scope, query->profile,
                           parts != NULL ? parts : query->active_parts);
  analysis->base_scope.range = ember_time_range_on_clock(query->profile, from, to);
  ember_document_apply(self, analysis);
}

void
ember_document_swap_sides(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  if (analysis->runs->len > 1) {
    for (guint i = 0; i < analysis->runs->len; i++) {
      EmberRun *run = ember_analysis_get_run(analysis, i);

      run->side = get_other_side(run->side);
    }
  } else if (analysis->has_base_scope) {
    const EmberScope base = analysis->base_scope;

    analysis->base_scope = analysis->scope;
    analysis->scope = base;
  }
  ember_document_apply(self, analysis);
}

void
ember_document_stop_comparing(EmberDocument *self)
{
  g_return_if_fail(EMBER_IS_DOCUMENT(self));

  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self);

  analysis->has_base_scope = FALSE;
  keep_last_candidate(analysis);
  ember_document_apply(self, analysis);
}

gboolean
ember_document_is_comparing(EmberDocument *self)
{
  return ember_document_get_inputs(self) != NULL &&
         ember_analysis_compares(ember_document_get_analysis(self));
}
