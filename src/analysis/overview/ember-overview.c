/* Making an Overview, and its tables of functions, objects and processes. */
#include "ember-overview-private.h"

#include "ember-groups.h"
#include "ember-part-totals.h"
#include "ember-process-table.h"
#include "ember-sort.h"

#define MAX_ROWS 100U
/* A row has this share of the total or, where all are small, this share of the first row. */
#define LEAST_ROW_SHARE 0.01
#define LEAST_SHARE_OF_FIRST 0.25
/* Of the cost that is not waiting. */
#define LEAST_OWN_SHARE 0.05

G_DEFINE_ENUM_TYPE(EmberFindingKind, ember_finding_kind,
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_ALLOCATOR, "allocator"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_COLLECTOR, "collector"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_COMPILER, "compiler"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_LOCKS, "locks"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_WAITING, "waiting"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_COPYING, "copying"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_EXCEPTIONS, "exceptions"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_LOADING, "loading"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_KERNEL, "kernel"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_NO_SYMBOLS, "no-symbols"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_TINY_CALLS, "tiny-calls"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_SLOW_THREAD, "slow-thread"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_SLOW_PROCESS, "slow-process"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_TEMPORARY, "temporary"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_OFF_CPU, "off-cpu"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_PREEMPTED, "pre-empted"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_PAUSES, "pauses"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_LEAK, "leak"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_BLOCKED, "blocked"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_ALLOCATION_RATE, "allocation-rate"),
                   G_DEFINE_ENUM_VALUE(EMBER_FINDING_CACHE_MISSES, "cache-misses"))

guint32
ember_find_largest(const gint64 *costs, guint32 length)
{
  guint32 largest = EMBER_NONE;

  for (guint32 i = 0; i < length; i++) {
    if (costs[i] > (largest != EMBER_NONE ? costs[largest] : 0))
      largest = i;
  }
  return largest;
}

GArray *
ember_list_stack(const EmberFrames *frames, guint32 frame)
{
  GArray *stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint length = 0;

  for (guint32 at = frame; at != EMBER_ROOT; at = frames->parent[at])
    length++;
  g_array_set_size(stack, length);
  for (guint32 at = frame; at != EMBER_ROOT; at = frames->parent[at])
    g_array_index(stack, guint32, --length) = frames->function[at];
  return stack;
}

EmberOverviewFinding *
ember_survey_add_finding(const EmberSurvey *self, EmberFindingKind kind, gint64 cost)
{
  GArray *findings = self->overview->findings;
  const EmberOverviewFinding finding = {
    .kind = kind,
    .event = self->snapshot->event,
    .factor = self->overview->factor,
    .cost = cost,
    .whole = self->snapshot->total,
    .weight = (double) cost / (double) MAX(self->snapshot->total, 1),
    .function = EMBER_NONE,
    .callee = EMBER_NONE,
  };

  g_array_append_val(findings, finding);
  return &g_array_index(findings, EmberOverviewFinding, findings->len - 1);
}

/* Tables */

/* The indexes of those of @costs that deserve a row, the largest first. */
static GArray *
choose_rows(const EmberSurvey *self, const gint64 *costs, guint32 length, guint limit)
{
  const guint32 first = ember_find_largest(costs, length);
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint32 i = 0; first != EMBER_NONE && i < length; i++) {
    if (ember_is_share(costs[i], LEAST_ROW_SHARE, self->snapshot->total) ||
        ember_is_share(costs[i], LEAST_SHARE_OF_FIRST, costs[first]))
      g_array_append_val(rows, i);
  }
  ember_sort_ids_by_key((guint32 *) rows->data, rows->len, costs);
  return g_array_set_size(rows, MIN(rows->len, MIN(limit, MAX_ROWS)));
}

static gboolean
has_own_code(const EmberSurvey *self)
{
  const EmberSnapshot *snapshot = self->snapshot;
  gint64 busy = snapshot->total;

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    if (self->classes[snapshot->listed[i]].kind == EMBER_KIND_WAITING)
      busy -= snapshot->costs[snapshot->listed[i]].self;
  }
  return ember_is_share(self->ownership.total, LEAST_OWN_SHARE, busy);
}

static void
choose_callee(EmberHotFunction *row, GHashTable *calls)
{
  GHashTableIter iter;
  gpointer key;
  gpointer value;

  g_hash_table_iter_init(&iter, calls);
  while (g_hash_table_iter_next(&iter, &key, &value)) {
    const gint64 cost = *(gint64 *) value;

    if (ember_is_share(cost, EMBER_LEAST_BLAME, row->cost) &&
        (cost > row->callee_cost ||
         (cost == row->callee_cost && GPOINTER_TO_UINT(key) < row->callee))) {
      row->callee = GPOINTER_TO_UINT(key);
      row->callee_cost = cost;
    }
  }
}

static void
list_functions_and_lines(const EmberSurvey *self, const EmberOverviewOptions *options)
{
  EmberOverview *overview = self->overview;
  const guint32 n_functions = self->snapshot->profile->n_functions;
  g_autofree guint8 *all = NULL;
  g_auto(EmberOwnership) of_all = { 0 };
  g_auto(EmberOwnership) base = { 0 };
  const EmberOwnership *ownership = &self->ownership;

  if (!overview->has_own_code) {
    all = memset(g_malloc(n_functions), TRUE, n_functions);
    ember_ownership_init(&of_all, self->snapshot, all);
    ownership = &of_all;
  }
  if (overview->base != NULL)
    ember_ownership_init(&base, overview->base, ownership->is_own);

  g_autoptr(GArray) rows = choose_rows(self, ownership->costs, n_functions, options->limit);
  g_autoptr(GPtrArray) calls =
      ember_ownership_list_library_calls(ownership, (guint32 *) rows->data, rows->len);

  for (guint i = 0; i < rows->len; i++) {
    const guint32 function = g_array_index(rows, guint32, i);
    EmberHotFunction row = { function, ownership->costs[function],
                             base.costs != NULL ? base.costs[function] : 0, EMBER_NONE };

    choose_callee(&row, calls->pdata[i]);
    g_array_append_val(overview->functions, row);
  }
  ember_survey_find_hot_lines(self, calls, options);
}

static void
list_objects(const EmberSurvey *self, guint limit)
{
  const EmberSnapshot *base = self->overview->base;
  g_autoptr(EmberGroups) groups = ember_groups_new(self->snapshot, EMBER_GROUP_BY_OBJECT);
  g_autofree gint64 *costs = g_new(gint64, groups->n_groups);

  for (guint32 i = 0; i < groups->n_groups; i++)
    costs[i] = groups->groups[i].costs.self;

  g_autoptr(GArray) rows = choose_rows(self, costs, groups->n_groups, G_MAXUINT);

  if (rows->len < 2)
    return;

  g_autoptr(EmberGroups) before =
      base != NULL ? ember_groups_new(base, EMBER_GROUP_BY_OBJECT) : NULL;

  for (guint i = 0; i < MIN(rows->len, limit); i++) {
    const guint32 id = g_array_index(rows, guint32, i);
    const EmberGroup *group = &groups->groups[id];
    const EmberHotObject row = { g_strdup(group->name), group->costs.self, group->costs.inclusive,
                                 before != NULL ? before->groups[id].costs.self : 0 };

    g_array_append_val(self->overview->objects, row);
  }
}

/* Gives the costs and the count of each name's processes to the first of them, if that leaves more
 * than one row. The ranks of a job are all of one name, and stay apart. */
static void
gather_programs(const EmberProcessTable *table, gint64 *costs, guint *counts)
{
  g_autoptr(GHashTable) firsts = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint32 i = table->n_processes; i-- > 0;) {
    if (costs[i] != 0)
      g_hash_table_insert(firsts, (gpointer) table->processes[i].name, GUINT_TO_POINTER(i));
  }
  for (guint32 i = 0; i < table->n_processes && g_hash_table_size(firsts) > 1; i++) {
    const guint32 first = GPOINTER_TO_UINT(g_hash_table_lookup(firsts, table->processes[i].name));

    if (costs[i] != 0 && first != i && *table->processes[i].name != '\0') {
      costs[first] += costs[i];
      counts[first]++;
      costs[i] = 0;
    }
  }
}

static void
list_processes(const EmberSurvey *self, const gint64 *part_costs, guint limit)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberProcessTable *table = ember_profile_get_processes(profile);
  g_autofree gint64 *costs = g_new0(gint64, table->n_processes);
  g_autofree guint *counts = g_new0(guint, table->n_processes);
  guint n_left = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    costs[table->process_of[part]] += part_costs[part];
  for (guint32 i = 0; i < table->n_processes; i++)
    n_left += counts[i] = costs[i] != 0;
  if (n_left < 2)
    return;
  if (n_left > EMBER_OVERVIEW_ROWS)
    gather_programs(table, costs, counts);

  g_autoptr(GArray) rows = choose_rows(self, costs, table->n_processes, limit);

  for (guint i = 0; i < rows->len; i++) {
    const guint32 process = g_array_index(rows, guint32, i);

    g_array_append_vals(self->overview->processes,
                        &(EmberHotProcess){ process, counts[process], costs[process] }, 1);
    n_left -= counts[process];
  }
  self->overview->n_more_processes = n_left;
}

/* The whole */

static int
compare_weights(gconstpointer left, gconstpointer right)
{
  return EMBER_COMPARE(((const EmberOverviewFinding *) right)->weight,
                       ((const EmberOverviewFinding *) left)->weight);
}

static void
survey(const EmberSurvey *self, const EmberOverviewOptions *options)
{
  /* Savings cancel costs, and then a share of the total proves nothing. */
  const gboolean has_shares = !self->ownership.stacks->has_negative;

  self->overview->has_own_code = has_own_code(self);
  list_functions_and_lines(self, options);
  list_objects(self, options->limit);
  if (has_shares) {
    ember_survey_find_hot_path(self);
    ember_survey_examine_stacks(self);
  }
  /* Each run has processes of its own, which are neither parts of one whole nor peers. */
  if (self->n_runs == 1 && self->snapshot->profile->n_parts > 1) {
    g_autofree gint64 *part_costs =
        ember_snapshot_measure_part_totals(self->snapshot, self->cancellable);

    list_processes(self, part_costs, options->limit);
    if (has_shares)
      ember_survey_examine_peers(self, part_costs);
  }
}

/* One byte a function, 1 for the user's own. */
static guint8 *
mark_own_code(const EmberProfile *profile, const EmberMyCode *my_code, GCancellable *cancellable,
              GError **error)
{
  const EmberClassification *classes = ember_profile_classify_functions(profile);
  g_autofree guint8 *marks = g_malloc(profile->n_functions);

  for (guint32 function = 0; function < profile->n_functions; function++)
    marks[function] = classes[function].kind != EMBER_KIND_OWN;
  if (!ember_my_code_apply_patterns(my_code, profile, marks, cancellable, error))
    return NULL;
  for (guint32 function = 0; function < profile->n_functions; function++)
    marks[function] = !marks[function];
  return g_steal_pointer(&marks);
}

static void
clear_finding(gpointer data)
{
  EmberOverviewFinding *finding = data;

  g_clear_pointer(&finding->metric, ember_metric_unref);
  g_clear_pointer(&finding->path, g_array_unref);
  g_clear_pointer(&finding->parts, g_array_unref);
}

static void
clear_object(gpointer data)
{
  g_free(((EmberHotObject *) data)->path);
}

static EmberOverview *
overview_new_empty(const EmberSnapshotSet *snapshots)
{
  const EmberComparison *comparison = snapshots->comparison;
  EmberOverview *self = g_new(EmberOverview, 1);

  *self = (EmberOverview){
    .snapshots = ember_snapshot_set_ref(snapshots),
    .snapshot = snapshots->snapshot,
    .factor = 1,
    .base_factor = 1,
    .calls_factor = 1,
    .findings = g_array_new(FALSE, FALSE, sizeof(EmberOverviewFinding)),
    .hot_path = g_array_new(FALSE, TRUE, sizeof(EmberHotFrame)),
    .functions = g_array_new(FALSE, FALSE, sizeof(EmberHotFunction)),
    .lines = g_array_new(FALSE, FALSE, sizeof(EmberHotLine)),
    .objects = g_array_new(FALSE, FALSE, sizeof(EmberHotObject)),
    .processes = g_array_new(FALSE, FALSE, sizeof(EmberHotProcess)),
  };
  g_array_set_clear_func(self->findings, clear_finding);
  g_array_set_clear_func(self->objects, clear_object);
  if (comparison != NULL) {
    const EmberSide *base = &comparison->sides[EMBER_SIDE_BASE];

    self->base = base->sum;
    self->factor = ember_comparison_get_candidate_mean(comparison, EMBER_MEASURE_SELF, 1);
    self->base_factor = ember_comparison_per_operation(comparison, base->sum_factor);
    self->calls_factor = ember_comparison_get_candidate_mean(comparison, EMBER_MEASURE_CALLS, 1);
  }
  return self;
}

EmberOverview *
ember_overview_new(const EmberSnapshotSet *snapshots, const EmberOverviewOptions *options,
                   GCancellable *cancellable, GError **error)
{
  const EmberSnapshot *snapshot = snapshots->snapshot;
  const EmberComparison *comparison = snapshots->comparison;
  g_autofree guint8 *is_own =
      mark_own_code(snapshot->profile, options->my_code, cancellable, error);

  if (is_own == NULL)
    return NULL;

  g_autoptr(EmberOverview) self = overview_new_empty(snapshots);
  EmberSurvey work = {
    .overview = self,
    .snapshot = snapshot,
    .classes = ember_profile_classify_functions(snapshot->profile),
    .n_runs = comparison != NULL ? comparison->sides[EMBER_SIDE_CANDIDATE].n_runs : 1,
    .cancellable = cancellable,
  };

  ember_ownership_init(&work.ownership, snapshot, is_own);
  if (snapshot->total > 0)
    survey(&work, options);
  ember_survey_examine_events(&work);
  ember_ownership_clear(&work.ownership);
  g_array_sort(self->findings, compare_weights);
  return g_cancellable_set_error_if_cancelled(cancellable, error) ? NULL : g_steal_pointer(&self);
}

void
ember_overview_free(EmberOverview *self)
{
  g_array_unref(self->findings);
  g_array_unref(self->hot_path);
  g_array_unref(self->functions);
  g_array_unref(self->lines);
  g_array_unref(self->objects);
  g_array_unref(self->processes);
  ember_snapshot_set_unref(self->snapshots);
  g_free(self);
}
