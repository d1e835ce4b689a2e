/* Annotates a function from the cost lines of a call graph. */
#include "ember-annotation-builder.h"
#include "ember-calls.h"

static void
add_jump(EmberAnnotationBuilder *self, guint32 entry, const EmberCostLine *cost_line)
{
  const gboolean conditional = cost_line->kind == EMBER_COST_LINE_BRANCH;
  const EmberJump jump = {
    .entry = entry,
    .target = cost_line->target,
    .conditional = conditional,
    .taken = cost_line->count,
    .executed = conditional ? cost_line->executed : cost_line->count,
  };

  if (self->detail == EMBER_DETAIL_LINE && cost_line->target.file == cost_line->position.file &&
      cost_line->target.line == cost_line->position.line)
    return;
  ember_annotation_builder_add_jump(self, &jump);
}

static void
add_cost_line(const EmberCostLine *cost_line, gpointer user_data)
{
  EmberAnnotationBuilder *self = user_data;
  const EmberMetric *metric = self->snapshot->query->metric;
  const guint32 entry = ember_annotation_builder_add_entry(self, cost_line->position);
  const gint64 cost = ember_metric_evaluate(metric, cost_line->costs, cost_line->n_costs);

  if (cost_line->kind == EMBER_COST_LINE_SELF) {
    ember_accumulate(&ember_annotation_builder_get_entry(self, entry)->self, cost);
  } else if (cost_line->kind == EMBER_COST_LINE_CALL) {
    const guint32 id = ember_annotation_builder_add_call(self, entry, cost_line->target_function);

    ember_accumulate(&ember_annotation_builder_get_call(self, id)->cost, cost);
    ember_accumulate(&ember_annotation_builder_get_call(self, id)->count, cost_line->count);
  } else {
    add_jump(self, entry, cost_line);
  }
}

static void
mark_recursive_calls(EmberAnnotationBuilder *self)
{
  for (guint32 id = 0; id < self->calls->len; id++) {
    EmberCallSite *call = ember_annotation_builder_get_call(self, id);

    call->recursive =
        ember_snapshot_is_recursive_call(self->snapshot, self->function, call->callee);
  }
}

/* The share of the function's self cost that filters moved to it from its callees. */
static gint64
measure_absorbed(const EmberAnnotationBuilder *self)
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

/* Shrinks each call to what the filters leave of it, and adds what it loses to @lost, which is
 * indexed by entry. Returns the cost of the calls that only exist because a frame between was
 * hidden. */
static gint64
shrink_calls(EmberAnnotationBuilder *self, gint64 *lost)
{
  g_autoptr(GArray) callees = ember_snapshot_list_callees(self->snapshot, self->function);
  g_autoptr(GHashTable) costs = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  gint64 gained = 0;

  for (guint32 id = 0; id < self->calls->len; id++) {
    const EmberCallSite *call = ember_annotation_builder_get_call(self, id);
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
    EmberCallSite *call = ember_annotation_builder_get_call(self, id);
    const CalleeCost *cost = g_hash_table_lookup(costs, GUINT_TO_POINTER(call->callee));
    gint64 kept;

    if (call->recursive || call->cost <= 0)
      continue;
    kept = ember_share(call->cost, cost->filtered, cost->recorded);
    ember_accumulate(&lost[call->entry], call->cost - kept);
    call->count = ember_share(call->count, cost->filtered, cost->recorded);
    call->cost = kept;
  }
  return gained;
}

/* Filters act on the estimated tree, which has no lines. So the function's own cost keeps its
 * proportions, and what came from hidden or folded callees goes to the entries that called them. */
static void
follow_filters(EmberAnnotationBuilder *self)
{
  const guint32 n_entries = self->entries->len;
  const gint64 absorbed_total = measure_absorbed(self);
  g_autofree gint64 *own = g_new(gint64, n_entries);
  g_autofree gint64 *absorbed = g_new0(gint64, n_entries);
  const gint64 gained_total = shrink_calls(self, absorbed);
  g_autofree gint64 *gained = g_memdup2(absorbed, n_entries * sizeof *absorbed);

  for (guint32 entry = 0; entry < n_entries; entry++)
    own[entry] = ember_annotation_builder_get_entry(self, entry)->self;
  ember_spread(self->snapshot->costs[self->function].self - absorbed_total, own, n_entries);
  ember_spread(absorbed_total, absorbed, n_entries);
  ember_spread(gained_total, gained, n_entries);
  for (guint32 entry = 0; entry < n_entries; entry++) {
    ember_annotation_builder_get_entry(self, entry)->self = own[entry] + absorbed[entry];
    ember_annotation_builder_get_entry(self, entry)->inclusive = gained[entry];
  }
  self->estimated = TRUE;
}

static void
sum_inclusive_costs(EmberAnnotationBuilder *self)
{
  for (guint32 id = 0; id < self->calls->len; id++) {
    const EmberCallSite *call = ember_annotation_builder_get_call(self, id);

    if (!call->recursive)
      ember_accumulate(&ember_annotation_builder_get_entry(self, call->entry)->inclusive,
                       call->cost);
  }
  for (guint32 id = 0; id < self->entries->len; id++) {
    EmberAnnotationEntry *entry = ember_annotation_builder_get_entry(self, id);

    ember_accumulate(&entry->inclusive, entry->self);
    /* With cycles off, mutual recursion counts more than once. */
    if (entry->inclusive > self->snapshot->total && entry->self <= self->snapshot->total)
      entry->inclusive = self->snapshot->total;
  }
}

void
ember_annotation_builder_add_cost_lines(EmberAnnotationBuilder *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberQuery *query = self->snapshot->query;

  /* A graph has no times, so none of it is within a range. */
  if (ember_query_has_time_range(query))
    return;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (query->active_parts[part] && profile->parts[part].cost_lines != NULL)
      ember_cost_lines_foreach(profile->parts[part].cost_lines, self->function, add_cost_line,
                               self);
  }
  mark_recursive_calls(self);
  if (self->snapshot->costs_are_estimated && self->entries->len > 0)
    follow_filters(self);
  sum_inclusive_costs(self);
}
