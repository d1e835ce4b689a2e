#include "ember-flame-chart.h"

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

typedef struct {
  const EmberFrames *frames;
  gboolean reversed;
  gint64 min_weight;
  gint64 position;
  guint32 last_frame;
  GArray *open;   /* Stretch, from the root down */
  GArray *closed; /* Stretch, those wide enough to keep */
  GArray *stack;  /* the functions of one sample, leaf first */
} Sweep;

static void
open_stretch(Sweep *sweep, guint32 function)
{
  const Stretch stretch = { function, EMBER_NONE, EMBER_NONE, sweep->position, 0, 0 };

  g_array_append_val(sweep->open, stretch);
}

static void
close_down_to(Sweep *sweep, guint length)
{
  for (guint at = sweep->open->len; at-- > length;) {
    Stretch *stretch = &g_array_index(sweep->open, Stretch, at);
    Stretch *parent = stretch - 1;

    stretch->weight = sweep->position - stretch->start;
    if (stretch->weight < sweep->min_weight)
      continue;
    stretch->previous_sibling = parent->last_child;
    parent->last_child = sweep->closed->len;
    g_array_append_val(sweep->closed, *stretch);
  }
  g_array_set_size(sweep->open, length);
}

static void
move_to_frame(Sweep *sweep, guint32 frame)
{
  GArray *stack = sweep->stack;

  sweep->last_frame = frame;
  g_array_set_size(stack, 0);
  for (; frame != EMBER_ROOT; frame = sweep->frames->parent[frame])
    g_array_append_val(stack, sweep->frames->function[frame]);

  for (guint depth = 1; depth <= stack->len; depth++) {
    const guint32 function =
        g_array_index(stack, guint32, sweep->reversed ? depth - 1 : stack->len - depth);

    if (depth < sweep->open->len && g_array_index(sweep->open, Stretch, depth).function == function)
      continue;
    close_down_to(sweep, depth);
    open_stretch(sweep, function);
  }
  close_down_to(sweep, stack->len + 1);
}

static void
sweep_part(Sweep *sweep, const EmberQuery *query, const EmberRows *samples)
{
  for (guint32 row = 0; row < samples->length; row++) {
    const guint32 frame = sweep->frames->of_node[samples->ids[row]];
    const gint64 cost = ember_query_measure_sample(query, samples, row).self;

    if (frame == EMBER_NONE || cost <= 0)
      continue;
    if (frame != sweep->last_frame)
      move_to_frame(sweep, frame);
    g_array_index(sweep->open, Stretch, sweep->open->len - 1).self += cost;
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
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(Stretch));
  g_autoptr(GArray) stack = g_array_new(FALSE, FALSE, sizeof(guint32));
  Sweep sweep = { .reversed = reversed, .open = open, .stack = stack };
  EmberTreeNode root;
  Stretch *whole;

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
  open_stretch(&sweep, EMBER_NONE);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (snapshot->query->active_parts[part])
      sweep_part(&sweep, snapshot->query, &profile->parts[part].samples);
  }

  whole = &g_array_index(open, Stretch, 0);
  whole->weight = sweep.position;
  root = make_node(whole, 0);
  root.source[SOURCE_STRETCH] = sweep.closed->len;
  g_array_append_val(sweep.closed, *whole);
  return ember_tree_new_from_source(snapshot, EMBER_TREE_TOP_DOWN_BOUNDED, &source, sweep.closed,
                                    &root);
}

gint64
ember_flame_chart_get_offset(const EmberTreeNode *node)
{
  return node->source[SOURCE_OFFSET];
}
