#include "ember-stacks-private.h"

#include "ember-costs.h"

static void
clear_frames(gpointer data)
{
  EmberFrames *frames = data;

  g_free(frames->parent);
  g_free(frames->function);
  g_free(frames->end);
  g_free(frames->outermost);
  g_free(frames->of_node);
}

static void
unref_frames(gpointer frames)
{
  g_atomic_rc_box_release_full(frames, clear_frames);
}

static void
mark_outermost(EmberFrames *frames, guint32 n_functions)
{
  g_autofree guint32 *covered_until = g_new0(guint32, n_functions);

  frames->outermost = g_new0(guint8, frames->length);
  for (guint32 frame = 1; frame < frames->length; frame++) {
    guint32 *until = &covered_until[frames->function[frame]];

    if (frame >= *until) {
      frames->outermost[frame] = TRUE;
      *until = frames->end[frame];
    }
  }
}

/* Puts @paths in preorder, and sets @frame_of_node. Its keys are functions, or with @locations
 * indexes into those. */
static EmberFrames *
frames_new(const EmberPaths *paths, const EmberLocation *locations, guint32 n_functions,
           guint32 **frame_of_node)
{
  const guint32 length = paths->length;
  EmberFrames *frames = g_atomic_rc_box_new0(EmberFrames);
  /* By node. It first holds the number of its descendants, and later the next frame below it that
   * is not yet given out. */
  g_autofree guint32 *room = ember_alloc_array(length, sizeof(guint32));
  guint32 *frame_of = ember_alloc_array(length, sizeof(guint32));

  for (guint32 node = length - 1; node > EMBER_ROOT; node--)
    room[paths->nodes[node].parent] += room[node] + 1;

  frames->length = length;
  frames->parent = ember_alloc_array(length, sizeof(guint32));
  frames->function = ember_alloc_array(length, sizeof(guint32));
  frames->end = ember_alloc_array(length, sizeof(guint32));
  frames->parent[EMBER_ROOT] = frame_of[EMBER_ROOT] = EMBER_ROOT;
  frames->function[EMBER_ROOT] = EMBER_NONE;
  frames->end[EMBER_ROOT] = length;
  room[EMBER_ROOT] = 1;

  for (guint32 node = 1; node < length; node++) {
    const EmberPathNode path = paths->nodes[node];
    const guint32 frame = frame_of[node] = room[path.parent];

    frames->parent[frame] = frame_of[path.parent];
    frames->function[frame] = locations != NULL ? locations[path.key].function : path.key;
    frames->end[frame] = room[path.parent] = frame + room[node] + 1;
    room[node] = frame + 1;
  }
  mark_outermost(frames, n_functions);
  *frame_of_node = frame_of;
  return frames;
}

static gboolean
has_one_location_a_function(const EmberProfile *profile)
{
  g_autofree guint8 *seen = g_new0(guint8, profile->n_functions);

  for (guint32 location = 0; location < profile->n_locations; location++) {
    if (seen[profile->locations[location].function]++ > 0)
      return FALSE;
  }
  return TRUE;
}

/* The profile's nodes, with those merged that differ only in line or address. */
static gpointer
build_profile_frames(const EmberProfile *profile)
{
  const EmberPaths *nodes = &profile->nodes;
  guint32 *of_node = NULL;
  EmberFrames *frames;

  if (has_one_location_a_function(profile)) {
    frames = frames_new(nodes, profile->locations, profile->n_functions, &of_node);
  } else {
    g_auto(EmberPaths) merged = { 0 };
    g_autofree guint32 *frame_of_merged = NULL;

    ember_paths_init(&merged);
    of_node = ember_alloc_array(nodes->length, sizeof(guint32));
    for (guint32 node = 1; node < nodes->length; node++)
      of_node[node] = ember_paths_add(&merged, of_node[nodes->nodes[node].parent],
                                      ember_profile_get_node_function(profile, node));
    frames = frames_new(&merged, NULL, profile->n_functions, &frame_of_merged);
    for (guint32 node = 1; node < nodes->length; node++)
      of_node[node] = frame_of_merged[of_node[node]];
  }
  frames->of_node = of_node;
  frames->n_nodes = nodes->length;
  return frames;
}

/* Takes a reference to @frames. */
static EmberStacks *
stacks_new(const EmberFrames *frames)
{
  EmberStacks *self = g_atomic_rc_box_new0(EmberStacks);

  self->frames = frames;
  self->self = ember_alloc_array(frames->length, sizeof(gint64));
  return self;
}

static void
sum_inclusive(EmberStacks *self)
{
  const EmberFrames *frames = self->frames;

  self->inclusive = ember_alloc_array(frames->length, sizeof(gint64));
  self->in_use = g_new0(guint8, frames->length);
  for (guint32 frame = frames->length - 1; frame > EMBER_ROOT; frame--) {
    const gint64 cost = self->self[frame];

    if (!self->in_use[frame] && cost == 0 && (self->calls == NULL || self->calls[frame] == 0))
      continue;
    self->has_negative |= cost < 0;
    self->inclusive[frame] += cost;
    self->inclusive[frames->parent[frame]] += self->inclusive[frame];
    self->in_use[frame] = self->in_use[frames->parent[frame]] = TRUE;
  }
}

EmberStacks *
ember_stacks_new_from_samples(const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  const EmberFrames *frames =
      ember_profile_get_index(profile, "frames", build_profile_frames, unref_frames);
  EmberStacks *self = stacks_new(g_atomic_rc_box_acquire((EmberFrames *) frames));

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    if (!query->active_parts[part])
      continue;
    if (samples->counts != NULL && self->calls == NULL)
      self->calls = ember_alloc_array(frames->length, sizeof(gint64));
    for (guint32 row = 0; row < samples->length; row++) {
      const EmberCosts costs = ember_query_measure_sample(query, samples, row);
      const guint32 frame = frames->of_node[samples->ids[row]];

      self->self[frame] += costs.self;
      if (samples->counts != NULL)
        self->calls[frame] += costs.calls;
    }
  }
  sum_inclusive(self);
  return self;
}

static void
clear_stacks(gpointer data)
{
  EmberStacks *self = data;

  unref_frames((EmberFrames *) self->frames);
  g_free(self->self);
  g_free(self->inclusive);
  g_free(self->in_use);
  g_free(self->calls);
  g_free(self->absorbed);
}

EmberStacks *
ember_stacks_ref(const EmberStacks *self)
{
  return g_atomic_rc_box_acquire((EmberStacks *) self);
}

void
ember_stacks_unref(EmberStacks *self)
{
  g_atomic_rc_box_release_full(self, clear_stacks);
}

guint32
ember_stacks_find_heaviest(const EmberStacks *self, guint32 function)
{
  guint32 heaviest = EMBER_ROOT;

  for (guint32 frame = 1; frame < self->frames->length; frame++) {
    if (self->frames->function[frame] == function && self->in_use[frame] &&
        (heaviest == EMBER_ROOT || self->inclusive[frame] > self->inclusive[heaviest]))
      heaviest = frame;
  }
  return heaviest;
}

void
ember_stacks_draft_init(EmberStacksDraft *self, const EmberProfile *profile)
{
  *self = (EmberStacksDraft){
    .n_keys = profile->n_functions + profile->n_parts,
    .entries = g_array_new(FALSE, FALSE, sizeof(EmberDraftEntry)),
  };
  ember_paths_init(&self->paths);
}

void
ember_stacks_draft_add_costs(EmberStacksDraft *self, guint32 node, gint64 cost, gint64 calls,
                             gint64 absorbed)
{
  const EmberDraftEntry entry = { node, cost, calls, absorbed };

  if (cost != 0 || calls != 0)
    g_array_append_val(self->entries, entry);
}

guint32 *
ember_stacks_draft_graft(EmberStacksDraft *self, guint32 parent, const EmberStacks *stacks,
                         const guint32 *functions)
{
  const EmberFrames *frames = stacks->frames;
  guint32 *node_of = ember_alloc_array(frames->length, sizeof(guint32));

  node_of[EMBER_ROOT] = parent;
  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 function = frames->function[frame];

    node_of[frame] = ember_paths_add(&self->paths, node_of[frames->parent[frame]],
                                     functions != NULL ? functions[function] : function);
    ember_stacks_draft_add_costs(self, node_of[frame], stacks->self[frame],
                                 ember_stacks_get_calls(stacks, frame),
                                 ember_stacks_get_absorbed(stacks, frame));
  }
  return node_of;
}

static void
add_to_column(gint64 **column, guint32 length, guint32 frame, gint64 value)
{
  if (value == 0)
    return;
  if (*column == NULL)
    *column = ember_alloc_array(length, sizeof(gint64));
  (*column)[frame] += value;
}

EmberStacks *
ember_stacks_draft_finish(EmberStacksDraft *self, const EmberFrames *origin,
                          const guint32 *node_of_frame)
{
  g_autofree guint32 *frame_of = NULL;
  EmberFrames *frames = frames_new(&self->paths, NULL, self->n_keys, &frame_of);
  EmberStacks *stacks = stacks_new(frames);

  for (guint i = 0; i < self->entries->len; i++) {
    const EmberDraftEntry *entry = &g_array_index(self->entries, EmberDraftEntry, i);
    const guint32 frame = frame_of[entry->node];

    stacks->self[frame] += entry->cost;
    add_to_column(&stacks->calls, frames->length, frame, entry->calls);
    add_to_column(&stacks->absorbed, frames->length, frame, entry->absorbed);
  }
  g_clear_pointer(&self->entries, g_array_unref);
  ember_paths_clear(&self->paths);

  if (origin != NULL && origin->of_node != NULL) {
    frames->n_nodes = origin->n_nodes;
    frames->of_node = g_new(guint32, origin->n_nodes);
    for (guint32 id = 0; id < origin->n_nodes; id++) {
      const guint32 before = origin->of_node[id];
      const guint32 node = before != EMBER_NONE ? node_of_frame[before] : EMBER_NONE;

      frames->of_node[id] = node != EMBER_NONE ? frame_of[node] : EMBER_NONE;
    }
  }
  sum_inclusive(stacks);
  return stacks;
}
