#include "ember-outline.h"

#include "ember-indirect-calls.h"

#include <stdlib.h>

typedef struct {
  guint32 node;
  guint32 root;
} Row;

struct _EmberOutline {
  EmberTree *tree;
  GArray *open; /* one byte a node, as far as it reaches */
  GArray *rows;
  gboolean rows_are_stale;
};

/* A path is the index of the step above it, and one more function or part. */
typedef struct {
  guint32 above; /* 0 is the root, and step i is i + 1 */
  guint32 subject;
  gboolean is_part;
  gboolean open;
  guint32 index;
} Step;

struct _EmberOutlineState {
  EmberProfile *profile;
  GArray *steps;
  guint32 marked; /* a step's index, or EMBER_NONE */
};

EmberOutline *
ember_outline_new(EmberTree *tree)
{
  EmberOutline *self = g_new0(EmberOutline, 1);

  self->tree = tree;
  self->open = g_array_new(FALSE, TRUE, 1);
  self->rows = g_array_new(FALSE, FALSE, sizeof(Row));
  self->rows_are_stale = TRUE;
  return self;
}

void
ember_outline_free(EmberOutline *self)
{
  ember_tree_free(self->tree);
  g_array_unref(self->open);
  g_array_unref(self->rows);
  g_free(self);
}

EmberTree *
ember_outline_get_tree(const EmberOutline *self)
{
  return self->tree;
}

/* Rows */

static void
push_children(EmberOutline *self, GArray *pending, Row parent)
{
  guint32 first;

  for (guint32 i = ember_tree_get_children(self->tree, parent.node, &first); i > 0; i--) {
    const guint32 node = first + i - 1;
    const Row row = { node, parent.node == EMBER_ROOT ? node : parent.root };

    g_array_append_val(pending, row);
  }
}

static const Row *
get_rows(EmberOutline *self)
{
  if (self->rows_are_stale) {
    g_autoptr(GArray) pending = g_array_new(FALSE, FALSE, sizeof(Row));

    g_array_set_size(self->rows, 0);
    push_children(self, pending, (Row){ EMBER_ROOT, EMBER_ROOT });
    while (pending->len > 0) {
      const Row row = g_array_index(pending, Row, pending->len - 1);

      g_array_set_size(pending, pending->len - 1);
      g_array_append_val(self->rows, row);
      if (ember_outline_is_open(self, row.node))
        push_children(self, pending, row);
    }
    self->rows_are_stale = FALSE;
  }
  return (const Row *) self->rows->data;
}

guint
ember_outline_get_length(EmberOutline *self)
{
  get_rows(self);
  return self->rows->len;
}

guint32
ember_outline_get_node(EmberOutline *self, guint row)
{
  return get_rows(self)[row].node;
}

guint32
ember_outline_get_root(EmberOutline *self, guint row)
{
  return get_rows(self)[row].root;
}

guint
ember_outline_find_row(EmberOutline *self, guint32 node)
{
  const Row *rows = get_rows(self);

  for (guint row = 0; row < self->rows->len; row++) {
    if (rows[row].node == node)
      return row;
  }
  return EMBER_NONE;
}

/* Follows the stack of the function's heaviest frame through a tree that may have groups: a frame
 * that is no child of a group is inside it. Ends at the function, or at the group that holds it. */
static guint32
find_through_groups(EmberTree *tree, guint32 function)
{
  g_autoptr(GArray) chain = NULL;
  guint32 node = EMBER_ROOT;
  guint32 position;

  chain = ember_snapshot_find_chain(ember_tree_get_snapshot(tree), function, &position);
  for (guint32 i = 0; position != EMBER_NONE && i <= position; i++) {
    const guint32 wanted = g_array_index(chain, EmberChainLink, i).function;
    guint32 child;
    const guint32 count = ember_tree_get_children(tree, node, &child);
    const guint32 end = child + count;

    while (child < end && ember_tree_get_node(tree, child)->subject != wanted)
      child++;
    if (child < end)
      node = child;
    else if (ember_tree_get_node(tree, node)->kind != EMBER_NODE_GROUP)
      return EMBER_NONE;
  }
  return node != EMBER_ROOT ? node : EMBER_NONE;
}

guint32
ember_outline_find_function(EmberOutline *self, guint32 function)
{
  const Row *rows = get_rows(self);
  guint32 heaviest = EMBER_NONE;
  gint64 weight = -1;

  for (guint row = 0; row < self->rows->len; row++) {
    const EmberTreeNode *node = ember_tree_get_node(self->tree, rows[row].node);

    if (node->subject == function && node->kind != EMBER_NODE_PART && node->weight > weight) {
      heaviest = rows[row].node;
      weight = node->weight;
    }
  }
  if (heaviest == EMBER_NONE && ember_tree_get_shape(self->tree) == EMBER_TREE_TOP_DOWN_BOUNDED)
    heaviest = find_through_groups(self->tree, function);
  return heaviest != EMBER_NONE ? heaviest : ember_tree_find_function(self->tree, function);
}

/* Opening and closing */

gboolean
ember_outline_is_open(const EmberOutline *self, guint32 node)
{
  return node < self->open->len && g_array_index(self->open, guint8, node);
}

void
ember_outline_set_open(EmberOutline *self, guint32 node, gboolean open)
{
  open = open && ember_tree_get_node(self->tree, node)->has_children;
  if (open == ember_outline_is_open(self, node))
    return;
  if (node >= self->open->len)
    g_array_set_size(self->open, node + 1);
  g_array_index(self->open, guint8, node) = open;
  self->rows_are_stale = TRUE;
}

void
ember_outline_close_all(EmberOutline *self)
{
  g_array_set_size(self->open, 0);
  self->rows_are_stale = TRUE;
}

void
ember_outline_open_below(EmberOutline *self, guint32 node, guint max_rows)
{
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(guint32));

  g_array_append_val(queue, node);
  for (guint i = 0; i < queue->len && queue->len <= max_rows; i++) {
    const guint32 parent = g_array_index(queue, guint32, i);
    guint32 first;
    const guint32 count = ember_tree_get_children(self->tree, parent, &first);

    ember_outline_set_open(self, parent, TRUE);
    for (guint32 child = first; child < first + count; child++)
      g_array_append_val(queue, child);
  }
}

void
ember_outline_reveal(EmberOutline *self, guint32 node)
{
  while (node != EMBER_ROOT) {
    node = ember_tree_get_node(self->tree, node)->parent;
    ember_outline_set_open(self, node, TRUE);
  }
}

guint32
ember_outline_open_hot_path(EmberOutline *self, guint32 node)
{
  for (;;) {
    __int128 own = ember_tree_get_node(self->tree, node)->weight;
    guint32 first;
    const guint32 count = ember_tree_get_children(self->tree, node, &first);

    for (guint32 child = first; child < first + count; child++)
      own -= ember_tree_get_node(self->tree, child)->weight;
    if (count == 0 || (node != EMBER_ROOT && ember_tree_get_node(self->tree, first)->weight <= own))
      return node;
    ember_outline_set_open(self, node, TRUE);
    node = first;
  }
}

/* Saving and restoring */

EmberOutlineState *
ember_outline_save(EmberOutline *self, guint32 marked)
{
  EmberOutlineState *state = g_atomic_rc_box_new0(EmberOutlineState);
  g_autoptr(GArray) at_depth = g_array_new(FALSE, TRUE, sizeof(guint32));
  const Row *rows = get_rows(self);

  state->profile = ember_profile_ref(ember_tree_get_snapshot(self->tree)->profile);
  state->steps = g_array_new(FALSE, FALSE, sizeof(Step));
  state->marked = EMBER_NONE;

  for (guint row = 0; row < self->rows->len; row++) {
    const EmberTreeNode *node = ember_tree_get_node(self->tree, rows[row].node);
    Step step = { .subject = node->subject,
                  .is_part = node->kind == EMBER_NODE_PART,
                  .open = ember_outline_is_open(self, rows[row].node),
                  .index = state->steps->len + 1 };

    if (!step.open && rows[row].node != marked)
      continue;
    if (rows[row].node == marked)
      state->marked = step.index;
    g_array_set_size(at_depth, node->depth + 1);
    g_array_index(at_depth, guint32, node->depth) = step.index;
    step.above = g_array_index(at_depth, guint32, node->depth - 1);
    g_array_append_val(state->steps, step);
  }
  return state;
}

EmberOutlineState *
ember_outline_state_ref(EmberOutlineState *state)
{
  return g_atomic_rc_box_acquire(state);
}

static void
state_clear(gpointer data)
{
  EmberOutlineState *state = data;

  ember_profile_unref(state->profile);
  g_array_unref(state->steps);
}

void
ember_outline_state_unref(EmberOutlineState *state)
{
  g_atomic_rc_box_release_full(state, state_clear);
}

static int
compare_steps(const void *a, const void *b)
{
  const Step *left = a;
  const Step *right = b;

  if (left->above != right->above)
    return EMBER_COMPARE(left->above, right->above);
  if (left->is_part != right->is_part)
    return EMBER_COMPARE(left->is_part, right->is_part);
  return EMBER_COMPARE(left->subject, right->subject);
}

/* The steps in the ids of @profile, sorted for searching. */
static GArray *
translate_steps(const EmberOutlineState *state, const EmberProfile *profile)
{
  GArray *steps = g_array_copy(state->steps);

  for (guint i = 0; !ember_profile_shares_ids(profile, state->profile) && i < steps->len; i++) {
    Step *step = &g_array_index(steps, Step, i);

    if (!step->is_part)
      step->subject =
          ember_profile_find_function(profile, &state->profile->functions[step->subject]);
  }
  g_array_sort(steps, compare_steps);
  return steps;
}

guint32
ember_outline_restore(EmberOutline *self, const EmberOutlineState *state)
{
  typedef struct {
    guint32 node;
    guint32 step;
  } Match;
  g_autoptr(GArray) steps = translate_steps(state, ember_tree_get_snapshot(self->tree)->profile);
  g_autoptr(GArray) matches = g_array_new(FALSE, TRUE, sizeof(Match));
  guint32 marked = EMBER_NONE;

  /* The zeroed first match is the root. */
  g_array_set_size(matches, steps->len > 0);
  for (guint i = 0; i < matches->len; i++) {
    const Match parent = g_array_index(matches, Match, i);
    guint32 first;
    const guint32 count = ember_tree_get_children(self->tree, parent.node, &first);

    for (guint32 child = first; child < first + count; child++) {
      const EmberTreeNode *node = ember_tree_get_node(self->tree, child);
      const Step key = { parent.step, node->subject, node->kind == EMBER_NODE_PART };
      const Step *step = bsearch(&key, steps->data, steps->len, sizeof key, compare_steps);

      if (step != NULL && step->index == state->marked)
        marked = child;
      if (step != NULL && step->open) {
        ember_outline_set_open(self, child, TRUE);
        g_array_append_vals(matches, &(Match){ child, step->index }, 1);
      }
    }
  }
  return marked;
}
