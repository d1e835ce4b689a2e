#include "ember-flame-chart.h"

#include "ember-ancestry.h"
#include "ember-tree-source.h"

#include <glib/gi18n.h>

/* What a node keeps in source[]. */
enum {
  SOURCE_OFFSET,
  SOURCE_STRETCH,
};

/* A stretch of neighbouring samples that share a frame. */
typedef struct {
  guint32 function;
  guint32 last_child; /* these two are indexes of closed stretches, or EMBER_NONE */
  guint32 previous_sibling;
  gint64 start;
  gint64 weight;
  gint64 self;
} Stretch;

/* Open frames, one below the other, that began with the same sample. They become stretches only
 * when they close wide enough to be kept, so a deep stack takes no longer than a shallow one. */
typedef struct {
  guint32 depth; /* of the innermost, which the next two fields are about */
  guint32 last_child;
  gint64 self;
  gint64 start;
} Chain;

typedef struct {
  const EmberFrames *frames;
  EmberAncestry ancestry;
  guint32 *repeats; /* by frame, if stacks are reversed: how often its function comes in a row */
  gint64 min_weight;
  gint64 position;
  guint32 frame;  /* of the last sample */
  GArray *open;   /* Chain, from the root down */
  GArray *closed; /* Stretch */
} Sweep;

static guint32 *
count_repeats(const EmberFrames *frames)
{
  guint32 *repeats = g_new0(guint32, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 parent = frames->parent[frame];

    repeats[frame] = frames->function[parent] == frames->function[frame] ? repeats[parent] + 1 : 1;
  }
  return repeats;
}

/* How many functions, from the chart's root, the stack of @other has in common with the open one.
 */
static guint32
count_shared(const Sweep *sweep, guint32 other)
{
  const guint32 *depths = sweep->ancestry.depths;
  const guint32 *functions = sweep->frames->function;
  guint32 frame = sweep->frame;

  if (sweep->repeats == NULL)
    return ember_ancestry_count_shared(&sweep->ancestry, frame, other);
  while (frame != EMBER_ROOT && functions[frame] == functions[other]) {
    const guint32 n_same = MIN(sweep->repeats[frame], sweep->repeats[other]);

    frame = ember_ancestry_find(&sweep->ancestry, frame, depths[frame] - n_same);
    other = ember_ancestry_find(&sweep->ancestry, other, depths[other] - n_same);
  }
  return depths[sweep->frame] - depths[frame];
}

/* The open function at @depth of the chart. */
static guint32
get_function(const Sweep *sweep, guint32 depth)
{
  if (sweep->repeats != NULL)
    depth = sweep->ancestry.depths[sweep->frame] + 1 - depth;
  return sweep->frames->function[ember_ancestry_find(&sweep->ancestry, sweep->frame, depth)];
}

static Chain *
get_innermost(const Sweep *sweep)
{
  return &g_array_index(sweep->open, Chain, sweep->open->len - 1);
}

static void
open_chain(Sweep *sweep, guint32 depth, gint64 start)
{
  const Chain chain = { .depth = depth, .last_child = EMBER_NONE, .start = start };

  if (sweep->open->len == 0 || depth > get_innermost(sweep)->depth)
    g_array_append_val(sweep->open, chain);
}

/* Adds the frames of @chain below the innermost open one as its last child. */
static void
keep_chain(Sweep *sweep, const Chain *chain)
{
  Chain *parent = get_innermost(sweep);
  guint32 child = chain->last_child;

  for (guint32 depth = chain->depth; depth > parent->depth; depth--) {
    const Stretch stretch = {
      .function = get_function(sweep, depth),
      .last_child = child,
      .previous_sibling = depth == parent->depth + 1 ? parent->last_child : EMBER_NONE,
      .start = chain->start,
      .weight = sweep->position - chain->start,
      .self = depth == chain->depth ? chain->self : 0,
    };

    child = sweep->closed->len;
    g_array_append_val(sweep->closed, stretch);
  }
  parent->last_child = child;
}

static void
move_to_frame(Sweep *sweep, guint32 frame)
{
  const guint32 n_shared = count_shared(sweep, frame);

  while (get_innermost(sweep)->depth > n_shared) {
    const Chain chain = *get_innermost(sweep);

    /* The outer frames of the chain may stay open. */
    g_array_set_size(sweep->open, sweep->open->len - 1);
    open_chain(sweep, n_shared, chain.start);
    if (sweep->position - chain.start >= sweep->min_weight)
      keep_chain(sweep, &chain);
  }
  sweep->frame = frame;
  open_chain(sweep, sweep->ancestry.depths[frame], sweep->position);
}

static void
sweep_part(Sweep *sweep, const EmberQuery *query, const EmberRows *samples)
{
  for (guint32 row = 0; row < samples->length; row++) {
    const guint32 frame = sweep->frames->of_node[samples->ids[row]];
    const gint64 cost = ember_query_measure_sample(query, samples, row).self;

    if (frame == EMBER_NONE || cost <= 0)
      continue;
    if (frame != sweep->frame)
      move_to_frame(sweep, frame);
    get_innermost(sweep)->self += cost;
    sweep->position += cost;
  }
  /* The next part does not carry on where this one ends. */
  move_to_frame(sweep, EMBER_ROOT);
}

static EmberTreeNode
make_node(const Stretch *stretch, gint64 parent_start)
{
  return (EmberTreeNode){
    .kind = stretch->function == EMBER_NONE ? EMBER_NODE_ROOT : EMBER_NODE_FUNCTION,
    .subject = stretch->function,
    .has_children = stretch->last_child != EMBER_NONE,
    .costs = { .self = stretch->self, .inclusive = stretch->weight },
    .weight = stretch->weight,
    .source = { [SOURCE_OFFSET] = stretch->start - parent_start },
  };
}

static void
expand(gpointer state, const EmberTreeNode *node, GArray *children)
{
  const GArray *closed = state;
  const Stretch *parent = &g_array_index(closed, Stretch, node->source[SOURCE_STRETCH]);

  for (guint32 at = parent->last_child; at != EMBER_NONE;) {
    const Stretch *stretch = &g_array_index(closed, Stretch, at);
    EmberTreeNode child = make_node(stretch, parent->start);

    child.source[SOURCE_STRETCH] = at;
    g_array_append_val(children, child);
    at = stretch->previous_sibling;
  }
}

EmberTree *
ember_flame_chart_new(const EmberSnapshot *snapshot, double min_share, gboolean reversed,
                      GError **error)
{
  static const EmberTreeSource source = { expand, (GDestroyNotify) g_array_unref };
  const EmberProfile *profile = snapshot->profile;
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Chain));
  Sweep sweep = { .open = open };

  if (profile->features & EMBER_HAS_TIMES && !snapshot->tree_is_estimated)
    sweep.frames = ember_snapshot_get_stacks(snapshot)->frames;
  if (sweep.frames == NULL || sweep.frames->of_node == NULL) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                        _("A flame chart needs stacks in the order in which they were recorded, "
                          "and this profile has only their sums."));
    return NULL;
  }

  sweep.min_weight = (gint64) (CLAMP(min_share, 0, 0.999) * (double) snapshot->total);
  sweep.closed = g_array_new(FALSE, FALSE, sizeof(Stretch));
  sweep.repeats = reversed ? count_repeats(sweep.frames) : NULL;
  ember_ancestry_init(&sweep.ancestry, sweep.frames);
  open_chain(&sweep, 0, 0);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (snapshot->query->active_parts[part])
      sweep_part(&sweep, snapshot->query, &profile->parts[part].samples);
  }
  ember_ancestry_clear(&sweep.ancestry);
  g_free(sweep.repeats);

  const Stretch whole = {
    .function = EMBER_NONE,
    .last_child = get_innermost(&sweep)->last_child,
    .weight = sweep.position,
    .self = get_innermost(&sweep)->self,
  };
  EmberTreeNode root = make_node(&whole, 0);

  root.source[SOURCE_STRETCH] = sweep.closed->len;
  g_array_append_val(sweep.closed, whole);
  return ember_tree_new_from_source(snapshot, EMBER_TREE_TOP_DOWN_BOUNDED, &source, sweep.closed,
                                    &root);
}

gint64
ember_flame_chart_get_offset(const EmberTreeNode *node)
{
  return node->source[SOURCE_OFFSET];
}
