/* Trees that look up at callers. Each frame of interest climbs its own stack; a node is the run of
 * climbers that stand on one function, and opening it moves them up and regroups them in place. */
#include "ember-tree-private.h"

#include "ember-snapshot-private.h"

typedef struct {
  guint32 origin; /* the frame whose costs it carries */
  guint32 frame;
} Climber;

/* A node's source is the start and the end of its run. */
typedef struct {
  const EmberSnapshot *snapshot;
  const EmberStacks *stacks;
  gboolean weighs_inclusive;
  gboolean lists_graph; /* its roots are all the functions of a graph */
  Climber *climbers;
  Climber *spare;
  guint32 *child_of_function; /* scratch space: an index plus one, else 0 */
} Source;

static void
add_climber(const Source *source, EmberTreeNode *node, Climber climber)
{
  const EmberStacks *stacks = source->stacks;
  const gint64 inclusive =
      stacks->frames->outermost[climber.origin] ? stacks->inclusive[climber.origin] : 0;
  const gint64 weight = source->weighs_inclusive ? inclusive : stacks->self[climber.origin];

  node->costs.self += stacks->self[climber.origin];
  node->costs.inclusive += inclusive;
  node->costs.calls += ember_stacks_get_calls(stacks, climber.origin);
  node->absorbed += ember_stacks_get_absorbed(stacks, climber.origin);
  node->weight += ABS(weight);
  node->has_children |= stacks->frames->parent[climber.frame] != EMBER_ROOT;
  node->source[1]++;
}

/* Moves the climbers of @node up, drops those that leave their stack, and sums up the children.
 * Returns how many climbers it left in the spare array. */
static guint32
climb(Source *source, const EmberTreeNode *node, GArray *children)
{
  const EmberFrames *frames = source->stacks->frames;
  guint32 n_left = 0;

  for (gint64 i = node->source[0]; i < node->source[1]; i++) {
    Climber climber = source->climbers[i];

    if (node->kind != EMBER_NODE_ROOT)
      climber.frame = frames->parent[climber.frame];
    if (climber.frame == EMBER_ROOT)
      continue;

    const guint32 function = frames->function[climber.frame];

    if (source->child_of_function[function] == 0) {
      const EmberTreeNode child = { .kind = EMBER_NODE_FUNCTION, .subject = function };

      source->child_of_function[function] = g_array_append_val(children, child)->len;
    }
    add_climber(source,
                &g_array_index(children, EmberTreeNode, source->child_of_function[function] - 1),
                climber);
    source->spare[n_left++] = climber;
  }
  return n_left;
}

/* A graph's own inclusive cost can differ from the estimated tree's. The roots show the former,
 * as the function list does, and their callers the same share of it. */
static void
match_function_list(const Source *source, const EmberTreeNode *node, EmberTreeNode *child)
{
  if (node->kind == EMBER_NODE_ROOT) {
    child->costs = source->snapshot->costs[child->subject];
    return;
  }

  const guint32 function =
      source->stacks->frames->function[source->climbers[child->source[0]].origin];
  const gint64 estimated = ember_snapshot_get_estimate(source->snapshot)->amounts[function];

  child->costs.inclusive =
      ember_share(source->snapshot->costs[function].inclusive,
                  CLAMP(child->costs.inclusive, -estimated, estimated), estimated);
}

/* A function that is called but costs nothing in this event has no frame in an estimated tree. */
static void
add_missing_roots(const Source *source, GArray *children)
{
  for (guint32 i = 0; i < source->snapshot->n_listed; i++) {
    const EmberTreeNode child = { .kind = EMBER_NODE_FUNCTION,
                                  .subject = source->snapshot->listed[i] };

    if (source->child_of_function[child.subject] == 0)
      g_array_append_val(children, child);
  }
}

static void
expand(gpointer state, const EmberTreeNode *node, GArray *children)
{
  Source *source = state;
  const guint32 *functions = source->stacks->frames->function;
  const guint32 n_left = climb(source, node, children);

  if (node->kind == EMBER_NODE_ROOT && source->lists_graph)
    add_missing_roots(source, children);

  EmberTreeNode *nodes = &g_array_index(children, EmberTreeNode, 0);
  gint64 start = node->source[0];

  for (guint i = 0; i < children->len; i++) {
    const gint64 length = nodes[i].source[1];

    nodes[i].source[0] = nodes[i].source[1] = start;
    start += length;
  }
  for (guint32 i = 0; i < n_left; i++) {
    const Climber climber = source->spare[i];

    source->climbers[nodes[source->child_of_function[functions[climber.frame]] - 1].source[1]++] =
        climber;
  }
  for (guint i = 0; i < children->len; i++) {
    source->child_of_function[nodes[i].subject] = 0;
    if (ember_snapshot_get_graph(source->snapshot) != NULL)
      match_function_list(source, node, &nodes[i]);
  }
}

static void
free_source(gpointer state)
{
  Source *source = state;

  g_free(source->climbers);
  g_free(source->spare);
  g_free(source->child_of_function);
  g_free(source);
}

static gboolean
is_of_interest(const EmberStacks *stacks, guint32 frame, EmberTreeShape shape, guint32 function)
{
  if (shape == EMBER_TREE_CALLERS && stacks->frames->function[frame] != function)
    return FALSE;
  if (stacks->self[frame] != 0 || shape == EMBER_TREE_BOTTOM_UP_SELF)
    return stacks->self[frame] != 0;
  return ember_stacks_get_calls(stacks, frame) != 0 ||
         (stacks->frames->outermost[frame] && stacks->inclusive[frame] != 0);
}

EmberTree *
ember_tree_new_bottom_up(const EmberSnapshot *snapshot, EmberTreeShape shape, guint32 function)
{
  static const EmberTreeSource methods = { expand, free_source };
  const EmberStacks *stacks = ember_snapshot_get_stacks(snapshot);
  Source *source = g_new(Source, 1);
  EmberTreeNode root = { .kind = EMBER_NODE_ROOT, .subject = EMBER_NONE };
  EmberTreeNode sum = { 0 };
  guint32 n_climbers = 0;
  guint32 capacity = 0;

  *source = (Source){ snapshot, stacks, shape == EMBER_TREE_CALLERS,
                      shape == EMBER_TREE_BOTTOM_UP && ember_snapshot_get_graph(snapshot) != NULL };
  for (guint32 frame = 1; frame < stacks->frames->length; frame++) {
    if (!is_of_interest(stacks, frame, shape, function))
      continue;
    EMBER_RESERVE(source->climbers, n_climbers, capacity);
    source->climbers[n_climbers++] = (Climber){ frame, frame };
    if (source->weighs_inclusive)
      add_climber(source, &sum, (Climber){ frame, frame });
    else
      sum.weight += ABS(stacks->self[frame]);
  }
  source->spare = g_new(Climber, n_climbers + 1);
  source->child_of_function = g_new0(guint32, snapshot->profile->n_functions);

  root.has_children = n_climbers > 0 || (source->lists_graph && snapshot->n_listed > 0);
  root.weight = sum.weight;
  root.costs.inclusive = source->weighs_inclusive ? sum.costs.inclusive : snapshot->total;
  root.source[1] = n_climbers;
  return ember_tree_new_from_source(snapshot, shape, &methods, source, &root);
}
