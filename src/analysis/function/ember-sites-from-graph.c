/* Sites from the positions of a graph. */
#include "ember-calls.h"
#include "ember-site-table.h"

static void
add_jump(EmberSiteTable *self, guint32 site, const EmberPosition *position)
{
  const gboolean conditional = position->kind == EMBER_POSITION_BRANCH;
  const EmberJump jump = {
    .site = site,
    .target = position->target,
    .conditional = conditional,
    .taken = position->count,
    .executed = conditional ? position->executed : position->count,
  };

  if (self->detail == EMBER_BY_LINE && position->target.file == position->place.file &&
      position->target.line == position->place.line)
    return;
  ember_site_table_add_jump(self, &jump);
}

static void
add_position(const EmberPosition *position, gpointer user_data)
{
  EmberSiteTable *self = user_data;
  const EmberMetric *metric = self->snapshot->query->metric;
  const guint32 site = ember_site_table_add_site(self, position->place);
  const gint64 cost = ember_metric_evaluate(metric, position->costs, position->n_costs);

  if (position->kind == EMBER_POSITION_SELF) {
    ember_accumulate(&ember_site_table_get_site(self, site)->self, cost);
  } else if (position->kind == EMBER_POSITION_CALL) {
    const guint32 id = ember_site_table_add_call(self, site, position->target_function);

    ember_accumulate(&ember_site_table_get_call(self, id)->cost, cost);
    ember_accumulate(&ember_site_table_get_call(self, id)->count, position->count);
  } else {
    add_jump(self, site, position);
  }
}

static void
mark_recursive_calls(EmberSiteTable *self)
{
  for (guint32 id = 0; id < self->calls->len; id++) {
    EmberSiteCall *call = ember_site_table_get_call(self, id);

    call->recursive =
        ember_snapshot_is_recursive_call(self->snapshot, self->function, call->callee);
  }
}

/* The share of the function's self cost that filters moved to it from its callees. */
static gint64
measure_absorbed(const EmberSiteTable *self)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self->snapshot);
  gint64 absorbed = 0;

  for (guint32 frame = 1; stacks->absorbed != NULL && frame < stacks->frames->length; frame++) {
    if (stacks->frames->function[frame] == self->function)
      ember_accumulate(&absorbed, stacks->absorbed[frame]);
  }
  return absorbed;
}

typedef struct {
  gint64 recorded;
  gint64 filtered;
} CalleeCost;

/* Shrinks each call to what the filters leave of it, and adds what it loses to its site's entry in
 * @lost. Returns the cost of the calls that only exist because a frame between was hidden. */
static gint64
shrink_calls(EmberSiteTable *self, gint64 *lost)
{
  g_autoptr(GArray) callees = ember_snapshot_list_callees(self->snapshot, self->function);
  g_autoptr(GHashTable) costs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  gint64 gained = 0;

  for (guint32 id = 0; id < self->calls->len; id++) {
    const EmberSiteCall *call = ember_site_table_get_call(self, id);
    CalleeCost *cost = g_hash_table_lookup(costs, GUINT_TO_POINTER(call->callee));

    if (cost == NULL) {
      cost = g_new0(CalleeCost, 1);
      g_hash_table_insert(costs, GUINT_TO_POINTER(call->callee), cost);
    }
    ember_accumulate(&cost->recorded, MAX(call->cost, 0));
  }
  for (guint i = 0; i < callees->len; i++) {
    const EmberCallCost *call = &g_array_index(callees, EmberCallCost, i);
    CalleeCost *cost = g_hash_table_lookup(costs, GUINT_TO_POINTER(call->callee));
    const gint64 kept = cost != NULL ? CLAMP(call->cost, 0, cost->recorded) : 0;

    if (cost != NULL)
      cost->filtered = kept;
    if (call->callee != self->function)
      ember_accumulate(&gained, call->cost - kept);
  }
  for (guint32 id = 0; id < self->calls->len; id++) {
    EmberSiteCall *call = ember_site_table_get_call(self, id);
    const CalleeCost *cost = g_hash_table_lookup(costs, GUINT_TO_POINTER(call->callee));
    gint64 kept;

    if (call->recursive || call->cost <= 0)
      continue;
    kept = ember_share(call->cost, cost->filtered, cost->recorded);
    ember_accumulate(&lost[call->site], call->cost - kept);
    call->count = ember_share(call->count, cost->filtered, cost->recorded);
    call->cost = kept;
  }
  return gained;
}

/* Filters act on the estimated tree, which has no lines. So the function's own cost keeps its
 * proportions, and what came from hidden or folded callees goes to the sites that called them. */
static void
follow_filters(EmberSiteTable *self)
{
  const guint32 n_sites = self->sites->len;
  const gint64 absorbed_total = measure_absorbed(self);
  g_autofree gint64 *own = g_new(gint64, n_sites);
  g_autofree gint64 *absorbed = g_new0(gint64, n_sites);
  const gint64 gained_total = shrink_calls(self, absorbed);
  g_autofree gint64 *gained = g_memdup2(absorbed, n_sites * sizeof *absorbed);

  for (guint32 site = 0; site < n_sites; site++)
    own[site] = ember_site_table_get_site(self, site)->self;
  ember_spread(self->snapshot->costs[self->function].self - absorbed_total, own, n_sites);
  ember_spread(absorbed_total, absorbed, n_sites);
  ember_spread(gained_total, gained, n_sites);
  for (guint32 site = 0; site < n_sites; site++) {
    ember_site_table_get_site(self, site)->self = own[site] + absorbed[site];
    ember_site_table_get_site(self, site)->inclusive = gained[site];
  }
  self->estimated = TRUE;
}

static void
sum_inclusive_costs(EmberSiteTable *self)
{
  for (guint32 id = 0; id < self->calls->len; id++) {
    const EmberSiteCall *call = ember_site_table_get_call(self, id);

    if (!call->recursive)
      ember_accumulate(&ember_site_table_get_site(self, call->site)->inclusive, call->cost);
  }
  for (guint32 id = 0; id < self->sites->len; id++) {
    EmberSite *site = ember_site_table_get_site(self, id);

    ember_accumulate(&site->inclusive, site->self);
    /* With cycles off, mutual recursion counts more than once. */
    if (site->inclusive > self->snapshot->total && site->self <= self->snapshot->total)
      site->inclusive = self->snapshot->total;
  }
}

void
ember_site_table_add_positions(EmberSiteTable *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberQuery *query = self->snapshot->query;

  /* A graph has no times, so none of it is within a range. */
  if (ember_query_has_time_range(query))
    return;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (query->active_parts[part] && profile->parts[part].positions != NULL)
      ember_positions_foreach(profile->parts[part].positions, self->function, add_position, self);
  }
  mark_recursive_calls(self);
  if (self->snapshot->costs_are_estimated && self->sites->len > 0)
    follow_filters(self);
  sum_inclusive_costs(self);
}
