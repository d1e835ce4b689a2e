/* Annotates a function from the locations on a profile's stacks, and from its ticks. */
#include "ember-annotation-builder.h"

/* A node of the function, or a node that it calls. Visits form a small tree of their own, in which
 * a parent comes before its children. Visit 0 is its root, and stands for nothing. */
typedef struct {
  guint32 parent;
  guint32 node;
  guint32 entry; /* an entry or a call */
  gboolean is_call;
  guint32 first_child;
  guint32 next_sibling;
  gint64 cost;
} Visit;

typedef struct {
  EmberAnnotationBuilder *builder;
  const EmberProfile *profile;
  const EmberFrames *frames; /* NULL when nothing is filtered */
  GArray *visits;
  guint32 *visit_of; /* by node: the nearest visit at or above it */
} Walk;

static Visit *
get_visit(const Walk *walk, guint32 visit)
{
  return &g_array_index(walk->visits, Visit, visit);
}

static guint32
add_visit(Walk *walk, guint32 parent, guint32 node, guint32 entry, gboolean is_call)
{
  const guint32 id = walk->visits->len;
  const Visit visit = { parent, node, entry, is_call, 0, get_visit(walk, parent)->first_child };

  g_array_append_val(walk->visits, visit);
  get_visit(walk, parent)->first_child = id;
  return id;
}

/* Whether the filters leave @node a frame of its own. @shown has the answer for its parent. */
static gboolean
is_shown(const Walk *walk, guint32 node, const guint8 *shown)
{
  const guint32 parent = walk->profile->nodes.nodes[node].parent;
  guint32 frame;

  if (walk->frames == NULL)
    return TRUE;
  frame = walk->frames->of_node[node];
  if (frame == EMBER_NONE ||
      walk->frames->function[frame] != ember_profile_get_node_function(walk->profile, node))
    return FALSE;
  /* Below a folded frame, the function that absorbs it may occur again. */
  return shown[parent] || frame != walk->frames->of_node[parent];
}

static guint32
add_entry(EmberAnnotationBuilder *builder, const EmberLocation *location, guint32 callee)
{
  const EmberPosition position = { location->file, location->line, location->address };

  return ember_annotation_builder_add_entry(
      builder,
      builder->move != NULL ? builder->move(builder->move_data, position, callee) : position);
}

static const EmberLocation *
get_location(const Walk *walk, guint32 node)
{
  return &walk->profile->locations[walk->profile->nodes.nodes[node].key];
}

/* Returns the visit that @node and all below it are charged to. That is @from, the visit of its
 * parent, unless the call's position moves to another entry; then it is a copy of @from for that
 * entry. */
static guint32
move_caller(Walk *walk, guint32 from, guint32 node)
{
  const Visit caller = *get_visit(walk, from);
  const guint32 entry =
      add_entry(walk->builder, get_location(walk, caller.node), get_location(walk, node)->function);

  return entry != caller.entry ? add_visit(walk, caller.parent, caller.node, entry, FALSE) : from;
}

static void
find_visits(Walk *walk)
{
  const EmberPaths *nodes = &walk->profile->nodes;
  g_autofree guint8 *shown = g_new0(guint8, nodes->length);

  for (guint32 node = 1; node < nodes->length; node++) {
    const EmberLocation *location = get_location(walk, node);
    guint32 visit = walk->visit_of[nodes->nodes[node].parent];

    shown[node] = is_shown(walk, node, shown);
    if (visit != 0 && !get_visit(walk, visit)->is_call) {
      if (walk->builder->move != NULL && get_visit(walk, visit)->node == nodes->nodes[node].parent)
        visit = move_caller(walk, visit, node);
      if (shown[node]) {
        const guint32 entry = get_visit(walk, visit)->entry;
        const guint32 call =
            ember_annotation_builder_add_call(walk->builder, entry, location->function);

        visit = add_visit(walk, visit, node, call, TRUE);
      }
    }
    if (shown[node] && location->function == walk->builder->function)
      visit = add_visit(walk, visit, node, add_entry(walk->builder, location, EMBER_NONE), FALSE);
    walk->visit_of[node] = visit;
  }
}

static void
add_samples(Walk *walk, const EmberRows *samples)
{
  for (guint32 row = 0; row < samples->length; row++) {
    const guint32 node = samples->ids[row];
    Visit *visit = get_visit(walk, walk->visit_of[node]);
    const Visit *call;
    EmberCosts costs;

    if (walk->visit_of[node] == 0 ||
        (walk->frames != NULL && walk->frames->of_node[node] == EMBER_NONE))
      continue;
    costs = ember_query_measure_sample(walk->builder->snapshot->query, samples, row);
    ember_accumulate(&visit->cost, costs.self);
    if (!visit->is_call)
      ember_accumulate(&ember_annotation_builder_get_entry(walk->builder, visit->entry)->self,
                       costs.self);

    call = visit->is_call ? visit : get_visit(walk, visit->parent);
    if (call->is_call && call->node == node)
      ember_accumulate(&ember_annotation_builder_get_call(walk->builder, call->entry)->count,
                       costs.calls);
  }
}

/* Gives each entry and call the cost of its outermost visits, so that a stack counts once. */
static void
sum_outermost_visits(Walk *walk)
{
  const guint32 n_entries = walk->builder->entries->len;
  g_autofree guint32 *open = g_new0(guint32, n_entries + walk->builder->calls->len);
  guint32 at = get_visit(walk, 0)->first_child;

  for (guint32 id = walk->visits->len - 1; id > 0; id--)
    ember_accumulate(&get_visit(walk, get_visit(walk, id)->parent)->cost,
                     get_visit(walk, id)->cost);

  while (at != 0) {
    const Visit *visit = get_visit(walk, at);

    if (open[visit->entry + (visit->is_call ? n_entries : 0)]++ == 0) {
      ember_accumulate(
          visit->is_call
              ? &ember_annotation_builder_get_call(walk->builder, visit->entry)->cost
              : &ember_annotation_builder_get_entry(walk->builder, visit->entry)->inclusive,
          visit->cost);
    }
    at = visit->first_child;
    for (; at == 0 && visit != get_visit(walk, 0); visit = get_visit(walk, visit->parent)) {
      open[visit->entry + (visit->is_call ? n_entries : 0)]--;
      at = visit->next_sibling;
    }
  }
}

void
ember_annotation_builder_add_stacks(EmberAnnotationBuilder *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  const EmberQuery *query = self->snapshot->query;
  g_autoptr(GArray) visits = g_array_new(FALSE, TRUE, sizeof(Visit));
  g_autofree guint32 *visit_of = g_new0(guint32, profile->nodes.length);
  Walk walk = { self, profile, NULL, g_array_set_size(visits, 1), visit_of };

  if (query->filters->len > 0) {
    walk.frames = ember_snapshot_get_stacks(self->snapshot)->frames;
    /* Stacks that were filtered together with a graph no longer know their nodes. */
    if (walk.frames->of_node == NULL)
      return;
  }
  find_visits(&walk);
  if (visits->len == 1)
    return;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (query->active_parts[part])
      add_samples(&walk, &profile->parts[part].samples);
  }
  sum_outermost_visits(&walk);
}

/* Appends the entry of each of the function's location costs, its own ticks, and those of its
 * callees. */
static void
list_location_costs(EmberAnnotationBuilder *self, GArray *entries, GArray *own, GArray *below)
{
  const EmberProfile *profile = self->snapshot->profile;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (!self->snapshot->query->active_parts[part])
      continue;
    for (guint32 i = 0; i < profile->parts[part].n_location_costs; i++) {
      const EmberLocationCost *location_cost = &profile->parts[part].location_costs[i];
      const EmberLocation *location = &profile->locations[location_cost->location];
      const gint64 callees = location_cost->inclusive > location_cost->self
                                 ? location_cost->inclusive - MAX(location_cost->self, 0)
                                 : 0;
      guint32 entry;

      if (location->function != self->function ||
          (self->detail == EMBER_DETAIL_LINE ? location->line : location->address) == 0)
        continue;
      entry = add_entry(self, location, EMBER_NONE);
      g_array_append_val(entries, entry);
      g_array_append_val(own, location_cost->self);
      g_array_append_val(below, callees);
    }
  }
}

void
ember_annotation_builder_apply_location_costs(EmberAnnotationBuilder *self)
{
  const EmberSnapshot *snapshot = self->snapshot;
  const EmberCosts *costs = &snapshot->costs[self->function];
  const guint32 n_unplaced = self->entries->len;
  g_autoptr(GArray) entries = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(gint64));
  g_autoptr(GArray) below = g_array_new(FALSE, FALSE, sizeof(gint64));
  gboolean ticks_give_self;
  gboolean ticks_give_callees;
  gint64 ticks = 0;

  list_location_costs(self, entries, own, below);
  if (entries->len == 0)
    return;
  for (guint i = 0; i < own->len; i++)
    ember_accumulate(&ticks, g_array_index(own, gint64, i));
  self->estimated = ticks != costs->self || snapshot->total != snapshot->unfiltered_total ||
                    !g_str_equal(snapshot->event->unit, EMBER_UNIT_SAMPLES);

  ticks_give_self = ember_spread(costs->self, (gint64 *) own->data, own->len);
  ticks_give_callees = FALSE;
  for (guint i = 0; i < below->len; i++)
    ticks_give_callees |= g_array_index(below, gint64, i) > 0;
  if (self->estimated)
    ember_spread(costs->inclusive - costs->self, (gint64 *) below->data, below->len);

  for (guint32 id = 0; id < n_unplaced; id++) {
    EmberAnnotationEntry *entry = ember_annotation_builder_get_entry(self, id);
    const gint64 callees = ticks_give_callees ? 0 : entry->inclusive - entry->self;

    entry->self = ticks_give_self ? 0 : entry->self;
    entry->inclusive = entry->self + callees;
  }
  for (guint i = 0; i < entries->len; i++) {
    EmberAnnotationEntry *entry =
        ember_annotation_builder_get_entry(self, g_array_index(entries, guint32, i));

    ember_accumulate(&entry->self, g_array_index(own, gint64, i));
    ember_accumulate(&entry->inclusive, g_array_index(own, gint64, i));
    ember_accumulate(&entry->inclusive, g_array_index(below, gint64, i));
  }
}
