#include "ember-indirect-calls.h"

#include "ember-graph.h"
#include "ember-snapshot-private.h"

typedef struct {
  guint32 *index_after; /* by function: its position in the list plus one, or 0 */
  GArray *list;
} CallList;

static CallList
call_list_new(const EmberProfile *profile)
{
  return (CallList){ g_new0(guint32, profile->n_functions),
                     g_array_new(FALSE, FALSE, sizeof(EmberIndirectCall)) };
}

static EmberIndirectCall *
note_call(CallList *calls, guint32 function, guint32 distance)
{
  if (calls->index_after[function] == 0) {
    const EmberIndirectCall added = { .function = function, .nearest = distance };

    calls->index_after[function] = g_array_append_val(calls->list, added)->len;
  }

  EmberIndirectCall *call =
      &g_array_index(calls->list, EmberIndirectCall, calls->index_after[function] - 1);

  call->nearest = MIN(call->nearest, distance);
  call->farthest = MAX(call->farthest, distance);
  return call;
}

static int
compare_calls(gconstpointer left, gconstpointer right)
{
  const EmberIndirectCall *a = left;
  const EmberIndirectCall *b = right;

  return a->cost != b->cost ? EMBER_COMPARE(b->cost, a->cost)
                            : EMBER_COMPARE(a->nearest, b->nearest);
}

static GArray *
call_list_finish(CallList *calls)
{
  g_free(calls->index_after);
  g_array_sort(calls->list, compare_calls);
  return calls->list;
}

/* An estimated tree lacks the calls that close a cycle, and may lack very small ones. This adds the
 * functions that only such calls lead to. */
static void
follow_graph(CallList *calls, const EmberSnapshot *snapshot, guint32 function, gboolean upward)
{
  const EmberGraph *graph = ember_snapshot_get_graph(snapshot);
  const EmberProfile *profile = snapshot->profile;

  if (graph == NULL)
    return;

  /* Each function's edges are a linked list, of ids plus one. */
  g_autofree guint32 *first = g_new0(guint32, profile->n_functions);
  g_autofree guint32 *next = g_new(guint32, profile->n_edges);
  g_autofree guint32 *distances = g_new0(guint32, profile->n_functions);
  g_autofree guint32 *queue = g_new(guint32, profile->n_functions);
  guint32 length = 0;

  for (guint32 id = 0; id < profile->n_edges; id++) {
    const guint32 near = upward ? profile->edges[id].callee : profile->edges[id].caller;

    if (graph->edge_used[id] && graph->edge_costs[id] != 0) {
      next[id] = first[near];
      first[near] = id + 1;
    }
  }
  queue[length++] = function;
  for (guint32 done = 0; done < length; done++) {
    for (guint32 link = first[queue[done]]; link != 0; link = next[link - 1]) {
      const guint32 far =
          upward ? profile->edges[link - 1].caller : profile->edges[link - 1].callee;
      const gboolean is_in_tree = calls->index_after[far] != 0;

      if (far == function || distances[far] != 0)
        continue;
      distances[far] = distances[queue[done]] + 1;
      queue[length++] = far;
      note_call(calls, far, distances[far])->lacks_costs = !is_in_tree;
    }
  }
}

/* The outermost frames of the function that lie below one frame. */
typedef struct {
  gint64 cost;
  guint32 nearest; /* 0 if there is none */
  guint32 farthest;
} Below;

GArray *
ember_snapshot_list_all_callers(const EmberSnapshot *self, guint32 function)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  g_autofree Below *below = g_new0(Below, frames->length);
  CallList calls = call_list_new(self->profile);

  for (guint32 frame = frames->length - 1; frame > EMBER_ROOT; frame--) {
    const gboolean is_wanted = frames->function[frame] == function && stacks->in_use[frame];

    if (!is_wanted && below[frame].nearest == 0)
      continue;

    const Below here = is_wanted ? (Below){ stacks->inclusive[frame] } : below[frame];
    Below *above = &below[frames->parent[frame]];

    if (!is_wanted) {
      note_call(&calls, frames->function[frame], here.nearest);
      note_call(&calls, frames->function[frame], here.farthest)->cost +=
          frames->outermost[frame] ? here.cost : 0;
    }
    above->cost += here.cost;
    above->nearest = above->nearest == 0 ? here.nearest + 1 : MIN(above->nearest, here.nearest + 1);
    above->farthest = MAX(above->farthest, here.farthest + 1);
  }
  follow_graph(&calls, self, function, TRUE);
  return call_list_finish(&calls);
}

GArray *
ember_snapshot_list_all_callees(const EmberSnapshot *self, guint32 function)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  g_autofree guint32 *distances = g_new0(guint32, frames->length);
  g_autofree guint32 *counted_until = g_new0(guint32, self->profile->n_functions);
  CallList calls = call_list_new(self->profile);
  guint32 inside_until = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 callee = frames->function[frame];

    if (callee == function)
      inside_until = MAX(inside_until, frames->end[frame]);
    if (callee == function || frame >= inside_until || !stacks->in_use[frame])
      continue;
    distances[frame] = distances[frames->parent[frame]] + 1;

    EmberIndirectCall *call = note_call(&calls, callee, distances[frame]);

    call->self += stacks->self[frame];
    if (frame >= counted_until[callee]) {
      call->cost += stacks->inclusive[frame];
      counted_until[callee] = frames->end[frame];
    }
  }
  follow_graph(&calls, self, function, FALSE);
  return call_list_finish(&calls);
}

/* EMBER_ROOT if it has none. */
static guint32
find_heaviest_child(const EmberStacks *stacks, guint32 frame)
{
  const guint32 *end = stacks->frames->end;
  guint32 heaviest = EMBER_ROOT;

  for (guint32 child = frame + 1; child < end[frame]; child = end[child]) {
    if (stacks->in_use[child] &&
        (heaviest == EMBER_ROOT || stacks->inclusive[child] > stacks->inclusive[heaviest]))
      heaviest = child;
  }
  return heaviest;
}

GArray *
ember_snapshot_find_chain(const EmberSnapshot *self, guint32 function, guint32 *position)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  const guint32 heaviest = ember_stacks_find_heaviest(stacks, function);
  GArray *chain = g_array_new(FALSE, FALSE, sizeof(EmberChainLink));
  guint32 leaf = heaviest;
  guint32 length = 0;

  *position = EMBER_NONE;
  if (heaviest == EMBER_ROOT)
    return chain;
  for (guint32 child; (child = find_heaviest_child(stacks, leaf)) != EMBER_ROOT;)
    leaf = child;
  for (guint32 frame = leaf; frame != EMBER_ROOT; frame = frames->parent[frame])
    length++;

  g_array_set_size(chain, length);
  for (guint32 frame = leaf; frame != EMBER_ROOT; frame = frames->parent[frame]) {
    g_array_index(chain, EmberChainLink, --length) =
        (EmberChainLink){ frames->function[frame],
                          { stacks->self[frame], stacks->inclusive[frame],
                            ember_stacks_get_calls(stacks, frame) } };
    if (frame == heaviest)
      *position = length;
  }
  return chain;
}

gint64 *
ember_snapshot_measure_chain(const EmberSnapshot *self, const GArray *chain)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  gint64 *costs = g_new0(gint64, chain->len + 1);
  guint32 frame = EMBER_ROOT;

  for (guint i = 0; i < chain->len; i++) {
    guint32 child = frame + 1;

    while (child < frames->end[frame] &&
           frames->function[child] != g_array_index(chain, EmberChainLink, i).function)
      child = frames->end[child];
    if (child >= frames->end[frame])
      break;
    frame = child;
    costs[i] = stacks->inclusive[frame];
  }
  return costs;
}

static void
measure_stack_parts(const EmberSnapshot *self, guint32 function, EmberCosts *costs)
{
  const EmberProfile *profile = self->profile;
  const EmberFrames *frames = ember_snapshot_get_stacks(self)->frames;
  g_autofree guint8 *inside = g_new0(guint8, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++)
    inside[frame] = inside[frames->parent[frame]] || frames->function[frame] == function;

  for (guint32 part = 0; part < profile->n_parts && frames->of_node != NULL; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 row = 0; row < samples->length; row++) {
      const guint32 frame = frames->of_node[samples->ids[row]];

      if (frame == EMBER_NONE || !inside[frame])
        continue;

      const EmberCosts sample = ember_query_measure_sample(self->query, samples, row);

      costs[part].inclusive += sample.self;
      if (frames->function[frame] != function)
        continue;
      costs[part].self += sample.self;
      costs[part].calls += ember_profile_get_node_function(profile, samples->ids[row]) == function
                               ? sample.calls
                               : 0;
    }
  }
}

static void
measure_filtered_graph_parts(const EmberSnapshot *self, guint32 function, EmberCosts *costs,
                             GCancellable *cancellable)
{
  const EmberStacks *stacks = ember_snapshot_get_graph_part_stacks(self, cancellable);
  guint32 part = 0;

  for (guint32 frame = 1; stacks != NULL && frame < stacks->frames->length; frame++) {
    if (stacks->frames->parent[frame] == EMBER_ROOT) {
      part = stacks->frames->function[frame] - self->profile->n_functions;
    } else if (stacks->frames->function[frame] == function) {
      costs[part].self += stacks->self[frame];
      costs[part].inclusive += stacks->frames->outermost[frame] ? stacks->inclusive[frame] : 0;
      costs[part].calls += ember_stacks_get_calls(stacks, frame);
    }
  }
}

EmberCosts *
ember_snapshot_measure_parts(const EmberSnapshot *self, guint32 function, GCancellable *cancellable)
{
  const EmberProfile *profile = self->profile;
  EmberCosts *costs = g_new0(EmberCosts, profile->n_parts + 1);

  if ((profile->features & EMBER_HAS_STACKS) != 0)
    measure_stack_parts(self, function, costs);
  if (ember_query_is_filtered(self->query)) {
    measure_filtered_graph_parts(self, function, costs, cancellable);
    return costs;
  }
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (profile->parts[part].samples.length == 0)
      costs[part] =
          ember_graph_measure_part(self->query, self->cycle_of, &profile->parts[part], function);
  }
  return costs;
}
