#include "ember-heat.h"

#include "ember-function-kind.h"
#include "ember-tree.h"

/* The walk enters frames of at least this part of the total, and at most so many of them. */
#define LEAST_PART 500
#define MOST_FRAMES 20000U
/* How many times hotter than the user's code another function must be to come first. */
#define FAR_HOTTER 5

typedef struct {
  guint32 node;
  guint32 owner; /* the nearest of the user's functions at or above it, or EMBER_NONE */
} Visit;

/* Folded stacks begin with the name of the program, above the runtime's start-up. */
static gboolean
names_program(const EmberProfile *profile, const EmberTreeNode *node, EmberClassification callee)
{
  return node->depth == 1 && callee.kind == EMBER_KIND_RUNTIME && callee.role == EMBER_ROLE_NONE &&
         !ember_function_has_file(&profile->functions[node->subject]);
}

/* Breadth first, so that a callback's cost is taken off before it can be added a second time. */
static void
add_called_costs(const EmberSnapshot *snapshot, gint64 *called)
{
  const EmberClassification *classes = ember_profile_classify_functions(snapshot->profile);
  g_autoptr(EmberTree) tree = ember_tree_new(snapshot, EMBER_TREE_TOP_DOWN, EMBER_NONE);
  g_autoptr(GArray) queue = g_array_new(FALSE, FALSE, sizeof(Visit));
  const gint64 least = MAX(ember_tree_get_node(tree, EMBER_ROOT)->weight / LEAST_PART, 1);

  g_array_append_val(queue, ((Visit){ EMBER_ROOT, EMBER_NONE }));
  for (guint next = 0; next < MIN(queue->len, MOST_FRAMES); next++) {
    const Visit visit = g_array_index(queue, Visit, next);
    const EmberTreeNode *node = ember_tree_get_node(tree, visit.node);
    const gboolean is_own = visit.owner != EMBER_NONE && node->subject == visit.owner;
    guint32 first;
    const guint32 count = ember_tree_get_children(tree, visit.node, &first);

    for (guint32 id = first; id < first + count; id++) {
      const EmberTreeNode *child = ember_tree_get_node(tree, id);
      Visit below = { id, visit.owner };

      if (classes[child->subject].kind == EMBER_KIND_OWN) {
        below.owner = child->subject;
        if (!is_own && visit.owner != EMBER_NONE)
          called[visit.owner] -= child->weight;
      } else if (is_own && names_program(snapshot->profile, node, classes[child->subject])) {
        below.owner = EMBER_NONE;
      } else if (is_own) {
        called[visit.owner] += child->weight;
      }
      if (child->weight >= least && child->has_children)
        g_array_append_val(queue, below);
    }
  }
}

gint64 *
ember_snapshot_measure_heat(const EmberSnapshot *self)
{
  gint64 *heat = g_new0(gint64, self->profile->n_functions);

  add_called_costs(self, heat);
  for (guint32 i = 0; i < self->n_listed; i++) {
    const guint32 function = self->listed[i];
    const gint64 own = ember_cost_get_size(self->costs[function].self);

    if (self->profile->functions[function].flags & EMBER_FUNCTION_IDLE)
      heat[function] = 0;
    else if (__builtin_add_overflow(heat[function], own, &heat[function]))
      heat[function] = G_MAXINT64;
  }
  return heat;
}

guint32
ember_snapshot_find_hottest(const EmberSnapshot *self, const gint64 *heat)
{
  const EmberClassification *classes = ember_profile_classify_functions(self->profile);
  guint32 any = EMBER_NONE;
  guint32 own = EMBER_NONE;

  for (guint32 i = 0; i < self->n_listed; i++) {
    const guint32 function = self->listed[i];

    if (any == EMBER_NONE || heat[function] > heat[any])
      any = function;
    if (classes[function].kind == EMBER_KIND_OWN &&
        (own == EMBER_NONE || heat[function] > heat[own]))
      own = function;
  }
  return own != EMBER_NONE && heat[own] > heat[any] / FAR_HOTTER ? own : any;
}

guint
ember_snapshot_find_kinds(const EmberSnapshot *self)
{
  const EmberClassification *classes = ember_profile_classify_functions(self->profile);
  guint kinds = 0;

  for (guint32 i = 0; i < self->n_listed; i++) {
    if (ember_cost_get_size(self->costs[self->listed[i]].inclusive) >
        ember_cost_get_size(self->total) / LEAST_PART)
      kinds |= 1U << classes[self->listed[i]].kind;
  }
  return kinds;
}
