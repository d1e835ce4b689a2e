/* The tree of "my code only". Each of its nodes stands for a set of nodes of the inner tree: more
 * than one where a run of library frames calls the same function from several places. */
#include "ember-my-code.h"
#include "ember-tree-shape.h"
#include "ember-tree-source.h"

/* How far a run is followed in a tree that may have no practical end. */
#define MAX_UNBOUNDED_RUN 5000U

/* A node's source[0] is where its set starts in the pool, after the set's length. Its source[1] is
 * the number of frames of a group, or one of these. */
enum {
  ROLE_PLAIN = 0,
  ROLE_OPENED_START = -1,
  ROLE_OPENED_INSIDE = -2,
};

typedef struct {
  EmberTree *inner;
  guint8 *libraries;
  guint8 *opened;
  GArray *pool; /* guint32 */
  gboolean looks_up;
  guint max_run;
} Grouping;

static void
grouping_free(gpointer state)
{
  Grouping *self = state;

  ember_tree_free(self->inner);
  g_free(self->libraries);
  g_free(self->opened);
  g_array_unref(self->pool);
  g_free(self);
}

static gboolean
is_library(const Grouping *self, guint32 id)
{
  const EmberTreeNode *node = ember_tree_get_node(self->inner, id);

  return node->kind == EMBER_NODE_FUNCTION && self->libraries[node->subject];
}

static GArray *
new_ids(void)
{
  return g_array_new(FALSE, FALSE, sizeof(guint32));
}

/* Appends to @below the children of the nodes in @run. Library frames among them join @run
 * instead, until it has @max_run nodes. */
static void
follow(Grouping *self, GArray *run, guint max_run, GArray *below)
{
  for (guint i = 0; i < run->len; i++) {
    guint32 first;
    const guint32 count =
        ember_tree_get_children(self->inner, g_array_index(run, guint32, i), &first);

    for (guint32 child = first; child < first + count; child++)
      g_array_append_val(run->len < max_run && is_library(self, child) ? run : below, child);
  }
}

static void
add_own_costs(EmberTreeNode *sum, const EmberTreeNode *node)
{
  sum->costs.self += node->costs.self;
  sum->base.self += node->base.self;
  sum->absorbed += node->absorbed;
}

/* Makes @node a group if library frames follow the @count inner nodes of its @set. */
static void
try_grouping(Grouping *self, EmberTreeNode *node, const guint32 *set, guint count)
{
  const gboolean opened = self->opened != NULL && self->opened[node->subject];
  g_autoptr(GArray) run = g_array_append_vals(new_ids(), set, count);
  g_autoptr(GArray) below = new_ids();

  follow(self, run, opened ? count + 1 : self->max_run, below);
  if (run->len == count)
    return;
  if (opened) {
    node->source[1] = ROLE_OPENED_START;
    return;
  }

  node->kind = EMBER_NODE_GROUP;
  node->has_children = below->len > 0;
  node->source[1] = run->len;
  /* In a tree of callers, the first frame's costs already hold those of the frames beyond it. */
  for (guint i = count; i < run->len && !self->looks_up; i++)
    add_own_costs(node, ember_tree_get_node(self->inner, g_array_index(run, guint32, i)));
}

static EmberTreeNode
merge(Grouping *self, const guint32 *set, guint32 count)
{
  const EmberTreeNode *first = ember_tree_get_node(self->inner, set[0]);
  EmberTreeNode sum = { .kind = first->kind, .subject = first->subject };

  sum.source[0] = self->pool->len + 1;
  g_array_append_val(self->pool, count);
  g_array_append_vals(self->pool, set, count);

  for (guint32 i = 0; i < count; i++) {
    const EmberTreeNode *node = ember_tree_get_node(self->inner, set[i]);

    add_own_costs(&sum, node);
    sum.costs.inclusive += node->costs.inclusive;
    sum.costs.calls += node->costs.calls;
    sum.base.inclusive += node->base.inclusive;
    sum.base.calls += node->base.calls;
    sum.weight += node->weight;
    sum.has_children |= node->has_children;
  }
  return sum;
}

static int
compare_subjects(gconstpointer a, gconstpointer b, gpointer inner)
{
  const EmberTreeNode *left = ember_tree_get_node(inner, *(const guint32 *) a);
  const EmberTreeNode *right = ember_tree_get_node(inner, *(const guint32 *) b);

  return left->kind != right->kind ? EMBER_COMPARE(left->kind, right->kind)
                                   : EMBER_COMPARE(left->subject, right->subject);
}

static gboolean
starts_from_function(EmberTreeShape shape)
{
  return shape != EMBER_TREE_TOP_DOWN && shape != EMBER_TREE_TOP_DOWN_BOUNDED &&
         shape != EMBER_TREE_BY_PART;
}

static void
expand(gpointer state, const EmberTreeNode *node, GArray *children)
{
  Grouping *self = state;
  const guint32 *set = &g_array_index(self->pool, guint32, node->source[0]);
  g_autoptr(GArray) run = g_array_append_vals(new_ids(), set, set[-1]);
  g_autoptr(GArray) below = new_ids();
  /* The functions at the top of such a tree are never grouped. */
  const gboolean may_group =
      node->kind != EMBER_NODE_ROOT || !starts_from_function(ember_tree_get_shape(self->inner));

  follow(self, run, node->kind == EMBER_NODE_GROUP ? self->max_run : 0, below);
  g_array_sort_with_data(below, compare_subjects, self->inner);

  for (guint start = 0, count; start < below->len; start += count) {
    const guint32 *same = &g_array_index(below, guint32, start);
    EmberTreeNode child;

    count = 1;
    while (start + count < below->len && compare_subjects(same, same + count, self->inner) == 0)
      count++;
    child = merge(self, same, count);
    if (may_group && is_library(self, *same)) {
      if (node->source[1] < 0)
        child.source[1] = ROLE_OPENED_INSIDE;
      else if (child.has_children)
        try_grouping(self, &child, same, count);
    }
    g_array_append_val(children, child);
  }
}

EmberTree *
ember_tree_new_grouped(EmberTree *inner, const guint8 *libraries, const guint8 *opened)
{
  static const EmberTreeSource source = { expand, grouping_free };
  static const guint32 root_set[] = { EMBER_ROOT };
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(inner);
  const EmberTreeShape shape = ember_tree_get_shape(inner);
  const guint32 n_functions = snapshot->profile->n_functions;
  Grouping *self = g_new0(Grouping, 1);
  EmberTreeNode root;

  self->inner = inner;
  self->libraries = g_memdup2(libraries, n_functions);
  self->opened = opened != NULL ? g_memdup2(opened, n_functions) : NULL;
  self->pool = new_ids();
  self->looks_up = ember_tree_looks_up(inner);
  self->max_run = ember_tree_is_bounded(inner) ? G_MAXUINT : MAX_UNBOUNDED_RUN;

  root = merge(self, root_set, 1);
  return ember_tree_new_from_source(snapshot, shape, &source, self, &root);
}

guint32
ember_tree_node_count_grouped_frames(const EmberTreeNode *node)
{
  return node->kind == EMBER_NODE_GROUP ? node->source[1] : 0;
}

gboolean
ember_tree_node_starts_opened_group(const EmberTreeNode *node)
{
  return node->source[1] == ROLE_OPENED_START;
}

gboolean
ember_tree_node_is_in_opened_group(const EmberTreeNode *node)
{
  return node->source[1] < 0;
}
