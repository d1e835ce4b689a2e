/* Trees that look down at callees: over Stacks, or grown from a graph's estimate. */
#include "ember-tree-private.h"

#include "ember-snapshot-private.h"

/* A node's source is its frame. */
typedef struct {
  EmberStacks *stacks;
  guint32 n_functions;
  gint64 *weights; /* by frame; NULL while no cost is negative, as inclusive cost then serves */
} StacksSource;

static EmberTreeNode
describe_frame(const StacksSource *source, guint32 frame)
{
  const EmberStacks *stacks = source->stacks;
  const EmberFrames *frames = stacks->frames;
  EmberTreeNode node = {
    .kind = frame == EMBER_ROOT ? EMBER_NODE_ROOT : EMBER_NODE_FUNCTION,
    .subject = frames->function[frame],
    .costs = { stacks->self[frame], stacks->inclusive[frame],
               ember_stacks_get_calls(stacks, frame) },
    .absorbed = ember_stacks_get_absorbed(stacks, frame),
    .weight = (source->weights != NULL ? source->weights : stacks->inclusive)[frame],
    .source = { frame },
  };

  if (frame != EMBER_ROOT && node.subject >= source->n_functions) {
    node.kind = EMBER_NODE_PART;
    node.subject -= source->n_functions;
  }
  for (guint32 child = frame + 1; child < frames->end[frame] && !node.has_children;
       child = frames->end[child])
    node.has_children = stacks->in_use[child];
  return node;
}

static void
expand_frame(gpointer state, const EmberTreeNode *node, GArray *children)
{
  const StacksSource *source = state;
  const guint32 *end = source->stacks->frames->end;
  const guint32 frame = (guint32) node->source[0];

  for (guint32 child = frame + 1; child < end[frame]; child = end[child]) {
    if (source->stacks->in_use[child]) {
      const EmberTreeNode described = describe_frame(source, child);

      g_array_append_val(children, described);
    }
  }
}

static void
free_stacks_source(gpointer state)
{
  StacksSource *source = state;

  ember_stacks_unref(source->stacks);
  g_free(source->weights);
  g_free(source);
}

/* Takes @stacks. */
static EmberTree *
new_from_stacks(const EmberSnapshot *snapshot, EmberTreeShape shape, EmberStacks *stacks)
{
  static const EmberTreeSource methods = { expand_frame, free_stacks_source };
  const EmberFrames *frames = stacks->frames;
  StacksSource *source = g_new(StacksSource, 1);

  *source = (StacksSource){ stacks, snapshot->profile->n_functions };
  if (stacks->has_negative) {
    source->weights = g_new0(gint64, frames->length);
    for (guint32 frame = frames->length - 1; frame > EMBER_ROOT; frame--) {
      source->weights[frame] += ABS(stacks->self[frame]);
      source->weights[frames->parent[frame]] += source->weights[frame];
    }
  }

  const EmberTreeNode root = describe_frame(source, EMBER_ROOT);

  return ember_tree_new_from_source(snapshot, shape, &methods, source, &root);
}

/* An estimated node is a stretch of its function's amount, and its source holds the two ends. The
 * nodes of a function tile that amount, and every division below is a difference between the two
 * ends, so rounding loses nothing however the tree is opened. */
static gint64
share_of_stretch(gint64 value, gint64 from, gint64 to, gint64 whole)
{
  return ember_share(value, to, whole) - ember_share(value, from, whole);
}

static void
append_stretch(const EmberEstimate *estimate, guint32 function, gint64 from, gint64 to,
               gint64 calls, GArray *children)
{
  const gint64 whole = estimate->amounts[function];
  const gint64 self = share_of_stretch(estimate->graph->costs[function].self, from, to, whole);
  const EmberTreeNode node = {
    .kind = EMBER_NODE_FUNCTION,
    .subject = function,
    .has_children = self < to - from,
    .costs = { self, to - from,
               calls + share_of_stretch(estimate->other_calls[function], from, to, whole) },
    .weight = to - from,
    .source = { from, to },
  };

  g_array_append_val(children, node);
}

static void
append_roots(const EmberEstimate *estimate, GArray *children)
{
  for (guint32 i = 0; i < estimate->n_functions; i++) {
    const guint32 function = estimate->leaves_first[i];
    const gint64 whole = estimate->amounts[function];

    if (estimate->root_amounts[function] > 0)
      append_stretch(estimate, function, whole - estimate->root_amounts[function], whole, 0,
                     children);
  }
}

static void
expand_stretch(gpointer state, const EmberTreeNode *node, GArray *children)
{
  const EmberEstimate *estimate = state;

  if (node->kind == EMBER_NODE_ROOT) {
    append_roots(estimate, children);
    return;
  }

  const guint32 function = node->subject;
  const gint64 self = estimate->graph->costs[function].self;
  const EmberCallPortion *share = estimate->shares + estimate->first_share[function];
  /* The stretch within what is left of the amount, as each share is taken out in turn. */
  gint64 from = node->source[0] - ember_share(self, node->source[0], estimate->amounts[function]);
  gint64 to = node->source[1] - ember_share(self, node->source[1], estimate->amounts[function]);

  for (gint64 left = estimate->amounts[function] - self; from < to;
       left -= share->amount, share++) {
    const gint64 start = ember_share(share->amount, from, left);
    const gint64 end = ember_share(share->amount, to, left);

    if (start < end)
      append_stretch(estimate, share->callee, share->offset + start, share->offset + end,
                     share_of_stretch(share->calls, start, end, share->amount), children);
    from -= start;
    to -= end;
  }
}

static EmberTree *
new_from_estimate(const EmberSnapshot *snapshot)
{
  static const EmberTreeSource methods = { expand_stretch };
  const EmberTreeNode root = {
    .kind = EMBER_NODE_ROOT,
    .subject = EMBER_NONE,
    .has_children = snapshot->total > 0,
    .costs = { .inclusive = snapshot->total },
    .weight = snapshot->total,
  };

  return ember_tree_new_from_source(snapshot, EMBER_TREE_TOP_DOWN, &methods,
                                    (gpointer) ember_snapshot_get_estimate(snapshot), &root);
}

EmberTree *
ember_tree_new_top_down(const EmberSnapshot *snapshot, EmberTreeShape shape, guint32 function)
{
  const EmberGraph *graph = ember_snapshot_get_graph(snapshot);

  if (shape == EMBER_TREE_TOP_DOWN && graph != NULL && !graph->has_negative)
    return new_from_estimate(snapshot);
  if (shape == EMBER_TREE_BY_PART)
    return new_from_stacks(snapshot, shape, ember_snapshot_split_stacks(snapshot));

  const EmberStacks *stacks = ember_snapshot_get_stacks(snapshot);

  return new_from_stacks(snapshot, shape,
                         shape == EMBER_TREE_CALLEES
                             ? ember_stacks_focus(stacks, snapshot->profile, function)
                             : ember_stacks_ref(stacks));
}
