#include "ember-calls.h"

#include "ember-snapshot-private.h"

/* Which calls are wanted. EMBER_NONE stands for any function. */
static inline gboolean
is_wanted(EmberEdge wanted, guint32 caller, guint32 callee)
{
  return (wanted.caller == EMBER_NONE || wanted.caller == caller) &&
         (wanted.callee == EMBER_NONE || wanted.callee == callee);
}

static void
collect_from_graph(const EmberGraph *graph, EmberEdge wanted, GArray *calls)
{
  for (guint32 id = 0; id < graph->profile->n_edges; id++) {
    const EmberEdge edge = graph->profile->edges[id];

    if (is_wanted(wanted, edge.caller, edge.callee) && graph->edge_used[id]) {
      const EmberCallCost call = { edge.caller, edge.callee, graph->edge_costs[id],
                                   graph->edge_counts[id] };

      g_array_append_val(calls, call);
    }
  }
}

static gboolean
is_call(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberCallCost *a = key;
  const EmberCallCost *b = (const EmberCallCost *) records + id;

  return a->caller == b->caller && a->callee == b->callee;
}

static void
collect_from_stacks(const EmberStacks *stacks, EmberEdge wanted, GArray *calls)
{
  const EmberFrames *frames = stacks->frames;
  g_auto(EmberIdTable) index = { 0 };
  /* By call: the frames below this one are inside an occurrence that was already counted. */
  g_autoptr(GArray) counted_until = g_array_new(FALSE, TRUE, sizeof(guint32));

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const EmberCallCost pair = { frames->function[frames->parent[frame]], frames->function[frame] };

    if (!is_wanted(wanted, pair.caller, pair.callee) || pair.caller == EMBER_NONE ||
        !stacks->in_use[frame])
      continue;

    const guint32 hash = ember_hash_pair(pair.caller, pair.callee);
    guint32 id = ember_id_table_find(&index, hash, is_call, &pair, calls->data);

    if (id == EMBER_NONE) {
      id = calls->len;
      ember_id_table_insert(&index, hash, id);
      g_array_append_val(calls, pair);
      g_array_set_size(counted_until, calls->len);
    }

    EmberCallCost *call = &g_array_index(calls, EmberCallCost, id);

    call->calls += ember_stacks_get_calls(stacks, frame);
    if (frame >= g_array_index(counted_until, guint32, id)) {
      call->cost += stacks->inclusive[frame];
      g_array_index(counted_until, guint32, id) = frames->end[frame];
    }
  }
}

static GArray *
collect(const EmberSnapshot *self, EmberEdge wanted, GCompareFunc order)
{
  GArray *calls = g_array_new(FALSE, FALSE, sizeof(EmberCallCost));
  const EmberGraph *graph = ember_snapshot_get_graph(self);

  if (graph != NULL)
    collect_from_graph(graph, wanted, calls);
  else
    collect_from_stacks(ember_snapshot_get_stacks(self), wanted, calls);
  g_array_sort(calls, order);
  return calls;
}

static int
compare_costs(gconstpointer left, gconstpointer right)
{
  const EmberCallCost *a = left;
  const EmberCallCost *b = right;

  return a->cost != b->cost
             ? EMBER_COMPARE(ember_cost_get_size(b->cost), ember_cost_get_size(a->cost))
             : EMBER_COMPARE(b->calls, a->calls);
}

static int
compare_callers(gconstpointer left, gconstpointer right)
{
  return EMBER_COMPARE(((const EmberCallCost *) left)->caller,
                       ((const EmberCallCost *) right)->caller);
}

GArray *
ember_snapshot_list_callers(const EmberSnapshot *self, guint32 function)
{
  return collect(self, (EmberEdge){ EMBER_NONE, function }, compare_costs);
}

GArray *
ember_snapshot_list_callees(const EmberSnapshot *self, guint32 function)
{
  return collect(self, (EmberEdge){ function, EMBER_NONE }, compare_costs);
}

GArray *
ember_snapshot_list_calls(const EmberSnapshot *self)
{
  return collect(self, (EmberEdge){ EMBER_NONE, EMBER_NONE }, compare_callers);
}
