/* The changes of a function's calls, and of groups of functions or parts. */
#include "ember-comparison-private.h"

#include <math.h>

#include "ember-calls.h"
#include "ember-part-totals.h"
#include "ember-statistics.h"

static int
compare_call_changes(gconstpointer left, gconstpointer right)
{
  const EmberChange *a = &((const EmberCallChange *) left)->cost;
  const EmberChange *b = &((const EmberCallChange *) right)->cost;
  const int by_size = EMBER_COMPARE(fabs(b->delta), fabs(a->delta));

  return by_size != 0 ? by_size : EMBER_COMPARE(b->candidate, a->candidate);
}

static GArray *
list_call_changes(const EmberComparison *self, guint32 function, gboolean of_callers)
{
  GArray *changes = g_array_new(FALSE, FALSE, sizeof(EmberCallChange));
  g_autofree guint32 *index_after = g_new0(guint32, self->profile->n_functions);

  for (EmberSideId id = EMBER_SIDE_BASE; id <= EMBER_SIDE_CANDIDATE; id++) {
    const EmberSide *side = &self->sides[id];
    g_autoptr(GArray) calls = (of_callers ? ember_snapshot_list_callers
                                          : ember_snapshot_list_callees)(side->sum, function);

    for (guint i = 0; i < calls->len; i++) {
      const EmberCallCost *call = &g_array_index(calls, EmberCallCost, i);
      const EmberCallChange added = { .function = of_callers ? call->caller : call->callee };
      const gboolean in_base = id == EMBER_SIDE_BASE || index_after[added.function] != 0;

      if (index_after[added.function] == 0)
        index_after[added.function] = g_array_append_val(changes, added)->len;

      EmberCallChange *change =
          &g_array_index(changes, EmberCallChange, index_after[added.function] - 1);

      *(id == EMBER_SIDE_BASE ? &change->cost.base : &change->cost.candidate) =
          (double) call->cost * side->sum_factor;
      change->calls[id] = (double) call->calls * side->calls_factor;
      change->status = ember_status_choose(in_base, id == EMBER_SIDE_CANDIDATE, TRUE);
    }
  }
  for (guint i = 0; i < changes->len; i++) {
    EmberCallChange *change = &g_array_index(changes, EmberCallChange, i);

    change->cost = ember_comparison_test_share(self, of_callers ? function : change->function,
                                               EMBER_MEASURE_INCLUSIVE, change->cost.base,
                                               change->cost.candidate);
    if (change->status == EMBER_STATUS_CHANGED && change->cost.delta == 0)
      change->status = EMBER_STATUS_SAME;
  }
  g_array_sort(changes, compare_call_changes);
  return changes;
}

GArray *
ember_comparison_list_callers(const EmberComparison *self, guint32 function)
{
  return list_call_changes(self, function, TRUE);
}

GArray *
ember_comparison_list_callees(const EmberComparison *self, guint32 function)
{
  return list_call_changes(self, function, FALSE);
}

static int
compare_entries(gconstpointer left, gconstpointer right)
{
  const EmberRunCost *a = left;
  const EmberRunCost *b = right;

  return a->function != b->function ? EMBER_COMPARE(a->function, b->function)
                                    : EMBER_COMPARE(a->run, b->run);
}

static void
list_function_costs(const EmberComparison *self, const EmberGroups *groups, GArray *entries)
{
  g_array_append_vals(entries, self->priv->table.entries->data, self->priv->table.entries->len);
  for (guint i = 0; i < entries->len; i++) {
    EmberRunCost *entry = &g_array_index(entries, EmberRunCost, i);

    entry->function = groups->group_of[entry->function];
  }
}

/* The runs of @side have the places from @first_run on. */
static void
list_part_costs(const EmberSide *side, guint32 first_run, const EmberGroups *groups,
                GArray *entries)
{
  const EmberProfile *profile = side->sum->profile;
  g_autofree gint64 *totals = ember_snapshot_measure_part_totals(side->sum, NULL);
  g_autoptr(GHashTable) place_of_run = g_hash_table_new(NULL, NULL);

  for (guint run = 1; run < side->n_runs; run++)
    g_hash_table_insert(place_of_run, GUINT_TO_POINTER(side->runs[run].run), GUINT_TO_POINTER(run));
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const guint32 place = GPOINTER_TO_UINT(
        g_hash_table_lookup(place_of_run, GUINT_TO_POINTER(profile->parts[part].run)));
    const EmberRunCost entry = { groups->group_of_part[part],
                                 first_run + place,
                                 { .self = totals[part] } };

    if (totals[part] != 0)
      g_array_append_val(entries, entry);
  }
}

/* The self costs of each run, added up by group. A group stands in the place of a function. */
static void
sum_groups(const EmberComparison *self, const EmberGroups *groups, EmberRunTable *table)
{
  const EmberSide *base = &self->sides[EMBER_SIDE_BASE];
  guint length = 0;

  ember_run_table_init(table);
  if (groups->group_of != NULL) {
    list_function_costs(self, groups, table->entries);
  } else {
    list_part_costs(base, 0, groups, table->entries);
    list_part_costs(&self->sides[EMBER_SIDE_CANDIDATE], base->n_runs, groups, table->entries);
  }

  EmberRunCost *entries = (EmberRunCost *) (gpointer) table->entries->data;

  g_array_sort(table->entries, compare_entries);
  for (guint i = 0; i < table->entries->len; i++) {
    if (length > 0 && compare_entries(&entries[length - 1], &entries[i]) == 0)
      entries[length - 1].costs.self += entries[i].costs.self;
    else
      entries[length++] = entries[i];
  }
  g_array_set_size(table->entries, length);
  ember_run_table_finish(table, groups->n_groups);
}

EmberFunctionChange *
ember_comparison_compare_groups(const EmberComparison *self, const EmberGroups *base,
                                const EmberGroups *candidate)
{
  const EmberNoise *noise = &self->priv->noise;
  EmberFunctionChange *changes = g_new0(EmberFunctionChange, candidate->n_groups + 1);
  g_autoptr(GArray) p_values = g_array_new(FALSE, FALSE, sizeof(double));
  EmberRunTable table;

  sum_groups(self, candidate, &table);
  for (guint32 id = 0; id < candidate->n_groups; id++) {
    EmberFunctionChange *change = &changes[id];
    const double before = (double) base->groups[id].costs.inclusive * self->sides[0].sum_factor;
    const double after = (double) candidate->groups[id].costs.inclusive * self->sides[1].sum_factor;

    /* Inclusive costs do not add up over functions, so those of single runs are not at hand. */
    change->self = ember_noise_test(noise, ember_run_table_get(&table, id), EMBER_MEASURE_SELF);
    change->inclusive =
        candidate->group_of == NULL
            ? change->self
            : ember_noise_test_share(
                  noise, fabs(change->self.base) > fabs(before) / 2 ? &change->self : &self->total,
                  before, after);
    change->status = ember_status_choose(ember_group_is_listed(&base->groups[id]),
                                         ember_group_is_listed(&candidate->groups[id]),
                                         change->self.delta != 0 || change->inclusive.delta != 0);
    if (ember_group_is_listed(&base->groups[id]) || ember_group_is_listed(&candidate->groups[id])) {
      g_array_append_val(p_values, change->self.p_value);
      g_array_append_val(p_values, change->inclusive.p_value);
    }
  }
  ember_run_table_clear(&table);

  const double threshold =
      ember_find_discovery_threshold(p_values, p_values->len, EMBER_SIGNIFICANCE_LEVEL);

  for (EmberFunctionChange *change = changes; change < changes + candidate->n_groups; change++) {
    ember_change_decide(&change->self, threshold);
    ember_change_decide(&change->inclusive, threshold);
    change->significance =
        ember_significance_join(change->self.significance, change->inclusive.significance);
  }
  return changes;
}
