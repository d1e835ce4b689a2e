#include "ember-tree-private.h"

/* Nodes live in blocks that never move. */
#define BLOCK_LENGTH 1024U
/* The nodes that a search for a function opens before it gives up. */
#define MOST_SEARCHED 100000U

struct _EmberTree {
  EmberSnapshot *snapshot;
  EmberTreeShape shape;
  EmberTreeSource source;
  gpointer state;
  GPtrArray *blocks;
  guint32 length;
  GArray *children; /* scratch space */
};

static EmberTreeNode *
get_node(const EmberTree *self, guint32 node)
{
  return (EmberTreeNode *) self->blocks->pdata[node / BLOCK_LENGTH] + node % BLOCK_LENGTH;
}

static void
append_node(EmberTree *self, const EmberTreeNode *model, guint32 parent, guint32 depth)
{
  if (self->length % BLOCK_LENGTH == 0)
    g_ptr_array_add(self->blocks, g_new(EmberTreeNode, BLOCK_LENGTH));

  EmberTreeNode *node = get_node(self, self->length++);

  *node = *model;
  node->parent = parent;
  node->depth = depth;
  node->first_child = EMBER_NONE;
  node->n_children = 0;
}

EmberTree *
ember_tree_new_from_source(const EmberSnapshot *snapshot, EmberTreeShape shape,
                           const EmberTreeSource *source, gpointer state, const EmberTreeNode *root)
{
  EmberTree *self = g_new(EmberTree, 1);

  *self = (EmberTree){
    .snapshot = ember_snapshot_ref(snapshot),
    .shape = shape,
    .source = *source,
    .state = state,
    .blocks = g_ptr_array_new_with_free_func(g_free),
    .children = g_array_new(FALSE, TRUE, sizeof(EmberTreeNode)),
  };
  append_node(self, root, EMBER_ROOT, 0);
  return self;
}

EmberTree *
ember_tree_new(const EmberSnapshot *snapshot, EmberTreeShape shape, guint32 function)
{
  if (shape == EMBER_TREE_BOTTOM_UP || shape == EMBER_TREE_BOTTOM_UP_SELF ||
      shape == EMBER_TREE_CALLERS)
    return ember_tree_new_bottom_up(snapshot, shape, function);
  return ember_tree_new_top_down(snapshot, shape, function);
}

void
ember_tree_free(EmberTree *self)
{
  if (self->source.free_state != NULL)
    self->source.free_state(self->state);
  g_array_unref(self->children);
  g_ptr_array_unref(self->blocks);
  ember_snapshot_unref(self->snapshot);
  g_free(self);
}

const EmberSnapshot *
ember_tree_get_snapshot(const EmberTree *self)
{
  return self->snapshot;
}

EmberTreeShape
ember_tree_get_shape(const EmberTree *self)
{
  return self->shape;
}

const EmberTreeNode *
ember_tree_get_node(const EmberTree *self, guint32 node)
{
  g_return_val_if_fail(node < self->length, get_node(self, EMBER_ROOT));

  return get_node(self, node);
}

const char *
ember_tree_get_name(const EmberTree *self, guint32 node)
{
  const EmberTreeNode *named = ember_tree_get_node(self, node);
  const EmberProfile *profile = self->snapshot->profile;

  if (named->kind == EMBER_NODE_ROOT)
    return "all";
  return named->kind == EMBER_NODE_PART ? profile->parts[named->subject].name
                                        : profile->functions[named->subject].name;
}

static int
compare_weights(gconstpointer left, gconstpointer right)
{
  const EmberTreeNode *a = left;
  const EmberTreeNode *b = right;

  if (a->weight != b->weight)
    return EMBER_COMPARE(b->weight, a->weight);
  if (a->costs.inclusive != b->costs.inclusive)
    return EMBER_COMPARE(b->costs.inclusive, a->costs.inclusive);
  return EMBER_COMPARE(a->subject, b->subject);
}

guint32
ember_tree_get_children(EmberTree *self, guint32 node, guint32 *first)
{
  EmberTreeNode *parent = get_node(self, node);

  if (parent->first_child == EMBER_NONE) {
    g_array_set_size(self->children, 0);
    if (parent->has_children)
      self->source.expand(self->state, parent, self->children);
    if (self->children->len > 1)
      g_array_sort(self->children, compare_weights);

    parent->first_child = self->length;
    parent->n_children = self->children->len;
    for (guint i = 0; i < self->children->len; i++)
      append_node(self, &g_array_index(self->children, EmberTreeNode, i), node, parent->depth + 1);
  }
  *first = parent->first_child;
  return parent->n_children;
}

static gboolean
is_same(const EmberTree *self, guint32 node, const EmberTree *other, guint32 other_node)
{
  const EmberTreeNode *a = get_node(self, node);
  const EmberTreeNode *b = get_node(other, other_node);

  if (a->kind != b->kind)
    return FALSE;
  if (ember_profile_shares_ids(self->snapshot->profile, other->snapshot->profile))
    return a->subject == b->subject;
  return g_str_equal(ember_tree_get_name(self, node), ember_tree_get_name(other, other_node));
}

guint32
ember_tree_find_same(EmberTree *self, const EmberTree *other, guint32 node)
{
  const guint32 depth = get_node(other, node)->depth;
  g_autofree guint32 *path = g_new(guint32, depth + 1);
  guint32 found = EMBER_ROOT;

  for (guint32 level = depth; level > 0; level--, node = get_node(other, node)->parent)
    path[level] = node;

  for (guint32 level = 1; level <= depth; level++) {
    guint32 child;
    const guint32 n_children = ember_tree_get_children(self, found, &child);
    const guint32 end = child + n_children;

    while (child < end && !is_same(self, child, other, path[level]))
      child++;
    if (child == end)
      break;
    found = child;
  }
  return found;
}

static gboolean
is_function(const EmberTree *self, guint32 node, guint32 function)
{
  return get_node(self, node)->kind == EMBER_NODE_FUNCTION &&
         get_node(self, node)->subject == function;
}

static guint32
find_child(EmberTree *self, guint32 parent, guint32 function)
{
  guint32 first;
  const guint32 n_children = ember_tree_get_children(self, parent, &first);

  for (guint32 child = first; child < first + n_children; child++) {
    if (is_function(self, child, function))
      return child;
  }
  return EMBER_NONE;
}

/* Follows the path to the function's heaviest frame in the Snapshot's stacks. */
static guint32
find_by_stacks(EmberTree *self, guint32 function)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self->snapshot);
  const EmberFrames *frames = stacks->frames;
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint32));
  const guint32 heaviest = ember_stacks_find_heaviest(stacks, function);
  guint32 node = EMBER_ROOT;

  for (guint32 frame = heaviest; frame != EMBER_ROOT; frame = frames->parent[frame])
    g_array_append_val(path, frames->function[frame]);
  for (guint i = path->len; i > 0 && node != EMBER_NONE; i--)
    node = find_child(self, node, g_array_index(path, guint32, i - 1));
  return node != EMBER_ROOT ? node : EMBER_NONE;
}

static int
compare_node_weights(gconstpointer left, gconstpointer right, gpointer tree)
{
  return compare_weights(get_node(tree, GPOINTER_TO_UINT(left)),
                         get_node(tree, GPOINTER_TO_UINT(right)));
}

static guint32
find_heaviest_first(EmberTree *self, guint32 function)
{
  g_autoptr(GSequence) waiting = g_sequence_new(NULL);

  g_sequence_append(waiting, GUINT_TO_POINTER(EMBER_ROOT));
  for (guint n_searched = 0; n_searched < MOST_SEARCHED && !g_sequence_is_empty(waiting);
       n_searched++) {
    GSequenceIter *next = g_sequence_get_begin_iter(waiting);
    const guint32 node = GPOINTER_TO_UINT(g_sequence_get(next));
    guint32 first;

    if (is_function(self, node, function))
      return node;
    g_sequence_remove(next);

    const guint32 n_children = ember_tree_get_children(self, node, &first);

    if (n_children > 0)
      g_sequence_insert_sorted(waiting, GUINT_TO_POINTER(first), compare_node_weights, self);
    /* Siblings are in order, so each waits until the one before it has been looked at. */
    if (node != EMBER_ROOT && node + 1 < self->length &&
        get_node(self, node + 1)->parent == get_node(self, node)->parent)
      g_sequence_insert_sorted(waiting, GUINT_TO_POINTER(node + 1), compare_node_weights, self);
  }
  return EMBER_NONE;
}

guint32
ember_tree_find_path(EmberTree *self, const GArray *path)
{
  guint32 node = EMBER_ROOT;

  for (guint i = 0; i < path->len && node != EMBER_NONE; i++)
    node = find_child(self, node, g_array_index(path, guint32, i));
  return node;
}

guint32
ember_tree_find_function(EmberTree *self, guint32 function)
{
  const gboolean follows_stacks =
      self->shape == EMBER_TREE_TOP_DOWN || self->shape == EMBER_TREE_TOP_DOWN_BOUNDED;

  if (function >= self->snapshot->profile->n_functions)
    return EMBER_NONE;

  const guint32 node =
      follows_stacks ? find_by_stacks(self, function) : find_child(self, EMBER_ROOT, function);

  return node != EMBER_NONE ? node : find_heaviest_first(self, function);
}
