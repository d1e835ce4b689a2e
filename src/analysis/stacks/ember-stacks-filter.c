/* Each filter decides, frame by frame in preorder, which node of a new tree takes its cost. */
#include "ember-stacks-private.h"

#include <math.h>

typedef struct {
  const EmberStacks *stacks;
  const EmberFrames *frames;
  guint32 unknown_function;
  EmberStacksDraft draft;
  guint32 *node_of; /* by frame: where its children go, and at the end where its cost went */
} Rewrite;

static void
rewrite_init(Rewrite *self, const EmberStacks *stacks, const EmberProfile *profile)
{
  *self = (Rewrite){ stacks, stacks->frames, profile->unknown_function };
  ember_stacks_draft_init(&self->draft, profile);
  self->node_of = g_new(guint32, self->frames->length);
  memset(self->node_of, 0xff, self->frames->length * sizeof *self->node_of);
  self->node_of[EMBER_ROOT] = EMBER_ROOT;
}

static EmberStacks *
rewrite_finish(Rewrite *self)
{
  g_autofree guint32 *node_of = self->node_of;

  for (guint32 frame = 1; frame < self->frames->length; frame++) {
    if (node_of[frame] == EMBER_ROOT)
      node_of[frame] = ember_paths_add(&self->draft.paths, EMBER_ROOT, self->unknown_function);
  }
  return ember_stacks_draft_finish(&self->draft, self->frames, node_of);
}

static inline guint32
get_new_parent(const Rewrite *self, guint32 frame)
{
  return self->node_of[self->frames->parent[frame]];
}

static inline void
move_to(Rewrite *self, guint32 frame, guint32 node)
{
  const gint64 cost = self->stacks->self[frame];
  const gint64 calls = ember_stacks_get_calls(self->stacks, frame);

  self->node_of[frame] = node;
  if (cost != 0 || calls != 0)
    ember_stacks_draft_add_costs(&self->draft, node, cost, calls,
                                 ember_stacks_get_absorbed(self->stacks, frame));
}

static inline void
keep_below(Rewrite *self, guint32 frame, guint32 parent)
{
  move_to(self, frame, ember_paths_add(&self->draft.paths, parent, self->frames->function[frame]));
}

/* The frame goes, with its calls. Its self cost goes to its caller, or to the unknown function if
 * it has none. */
static inline void
absorb(Rewrite *self, guint32 frame)
{
  const gint64 cost = self->stacks->self[frame];
  guint32 node = self->node_of[frame] = get_new_parent(self, frame);

  if (cost == 0)
    return;
  if (node == EMBER_ROOT)
    node = ember_paths_add(&self->draft.paths, EMBER_ROOT, self->unknown_function);
  ember_stacks_draft_add_costs(&self->draft, node, cost, 0, cost);
}

/* Returns the last frame that it handled. */
static guint32
absorb_subtree(Rewrite *self, guint32 top)
{
  for (guint32 frame = top; frame < self->frames->end[top]; frame++)
    absorb(self, frame);
  return self->frames->end[top] - 1;
}

static void
apply_to_matches(Rewrite *self, EmberFilterKind kind, const guint8 *matches)
{
  const EmberFrames *frames = self->frames;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (!matches[frames->function[frame]])
      keep_below(self, frame, get_new_parent(self, frame));
    else if (kind == EMBER_FILTER_HIDE)
      absorb(self, frame);
    else if (kind == EMBER_FILTER_FOLD)
      frame = absorb_subtree(self, frame);
    else
      frame = frames->end[frame] - 1;
  }
}

static void
focus(Rewrite *self, const guint8 *matches)
{
  const EmberFrames *frames = self->frames;
  guint32 inside_until = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (frame < inside_until) {
      keep_below(self, frame, get_new_parent(self, frame));
    } else if (matches[frames->function[frame]]) {
      keep_below(self, frame, EMBER_ROOT);
      inside_until = frames->end[frame];
    }
  }
}

static void
prune(Rewrite *self, double percent)
{
  const gint64 *inclusive = self->stacks->inclusive;
  const double least_times_100 = percent * fabs((double) inclusive[EMBER_ROOT]);

  for (guint32 frame = 1; frame < self->frames->length; frame++) {
    if (100 * fabs((double) inclusive[frame]) < least_times_100)
      frame = absorb_subtree(self, frame);
    else
      keep_below(self, frame, get_new_parent(self, frame));
  }
}

/* What entering a frame changed in the collapsed stack, so that leaving it can change it back. */
typedef struct {
  guint32 frame;
  guint32 depth;
  guint32 old_node;
  guint32 old_depth_of_function;
} Entered;

static void
collapse_recursion(Rewrite *self)
{
  const EmberFrames *frames = self->frames;
  const EmberPaths *paths = &self->draft.paths;
  /* The collapsed stack by depth, from 1. No function is on it twice. */
  g_autofree guint32 *stack = g_new0(guint32, self->draft.n_keys + 2);
  /* Where each function last stood. It is still there only if the stack agrees. */
  g_autofree guint32 *depth_of = g_new0(guint32, self->draft.n_keys);
  g_autofree Entered *open = g_new0(Entered, 1);
  guint32 n_open = 1;
  guint32 capacity = 1;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 function = frames->function[frame];

    while (open[n_open - 1].frame != frames->parent[frame]) {
      const Entered *left = &open[--n_open];

      stack[left->depth] = left->old_node;
      depth_of[frames->function[left->frame]] = left->old_depth_of_function;
    }

    const guint32 top = open[n_open - 1].depth;
    const guint32 last = depth_of[function];
    const gboolean returns = last <= top && paths->nodes[stack[last]].key == function;
    const guint32 depth = returns ? last : top + 1;

    EMBER_RESERVE(open, n_open, capacity);
    open[n_open++] = (Entered){ frame, depth, stack[depth], last };
    if (returns)
      move_to(self, frame, stack[depth]);
    else
      keep_below(self, frame, stack[top]);
    stack[depth] = self->node_of[frame];
    depth_of[function] = depth;
  }
}

EmberStacks *
ember_stacks_filter(const EmberStacks *self, const EmberProfile *profile, const EmberFilter *filter,
                    const guint8 *matches)
{
  const EmberFilterKind kind = ember_filter_get_kind(filter);
  Rewrite rewrite;

  rewrite_init(&rewrite, self, profile);
  if (kind == EMBER_FILTER_FOCUS)
    focus(&rewrite, matches);
  else if (kind == EMBER_FILTER_COLLAPSE_RECURSION)
    collapse_recursion(&rewrite);
  else if (kind == EMBER_FILTER_PRUNE)
    prune(&rewrite, ember_filter_get_percent(filter));
  else
    apply_to_matches(&rewrite, kind, matches);
  return rewrite_finish(&rewrite);
}

EmberStacks *
ember_stacks_focus(const EmberStacks *self, const EmberProfile *profile, guint32 function)
{
  g_autofree guint8 *matches = g_new0(guint8, profile->n_functions);
  Rewrite rewrite;

  if (function < profile->n_functions)
    matches[function] = TRUE;
  rewrite_init(&rewrite, self, profile);
  focus(&rewrite, matches);
  g_free(rewrite.node_of);
  return ember_stacks_draft_finish(&rewrite.draft, NULL, NULL);
}

static gboolean
continues_run(const EmberFrames *frames, const guint8 *libraries, guint32 frame)
{
  const guint32 parent = frames->parent[frame];

  return parent != EMBER_ROOT && libraries[frames->function[frame]] &&
         libraries[frames->function[parent]];
}

EmberStacks *
ember_stacks_group(const EmberStacks *self, const EmberProfile *profile, const guint8 *libraries,
                   guint8 **is_group)
{
  const EmberFrames *frames = self->frames;
  EmberStacks *grouped;
  Rewrite rewrite;

  rewrite_init(&rewrite, self, profile);
  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (continues_run(frames, libraries, frame))
      absorb(&rewrite, frame);
    else
      keep_below(&rewrite, frame, get_new_parent(&rewrite, frame));
  }
  grouped = rewrite_finish(&rewrite);

  *is_group = g_new0(guint8, grouped->frames->length);
  for (guint32 node = 1; node < frames->n_nodes; node++) {
    const guint32 frame = frames->of_node[node];

    if (frame != EMBER_NONE && self->in_use[frame] && continues_run(frames, libraries, frame))
      (*is_group)[grouped->frames->of_node[node]] = TRUE;
  }
  return grouped;
}
