/* Making Stacks: from a profile's samples, by filtering, or node by node. */
#pragma once

#include "ember-query.h"
#include "ember-stacks.h"

/* The samples of the query's active parts, in its metric and time range; unfiltered. */
EmberStacks *ember_stacks_new_from_samples(const EmberQuery *query);

/* @matches is what ember_filter_match() gave. */
EmberStacks *ember_stacks_filter(const EmberStacks *self, const EmberProfile *profile,
                                 const EmberFilter *filter, const guint8 *matches);
EmberStacks *ember_stacks_focus(const EmberStacks *self, const EmberProfile *profile,
                                guint32 function);
/* Makes each run of frames that @libraries marks one frame, that of its first function. @self knows
 * the profile's nodes. Sets @is_group to a byte for each new frame: 1 if it took others in. */
EmberStacks *ember_stacks_group(const EmberStacks *self, const EmberProfile *profile,
                                const guint8 *libraries, guint8 **is_group);

typedef struct {
  guint32 node;
  gint64 cost;
  gint64 calls;
  gint64 absorbed;
} EmberDraftEntry;

/* Collects nodes in any order; equal siblings are one. A node's key is its function. */
typedef struct {
  EmberPaths paths;
  guint32 n_keys;
  GArray *entries; /* EmberDraftEntry; most nodes have no cost of their own */
} EmberStacksDraft;

void ember_stacks_draft_init(EmberStacksDraft *self, const EmberProfile *profile);
void ember_stacks_draft_add_costs(EmberStacksDraft *self, guint32 node, gint64 cost, gint64 calls,
                                  gint64 absorbed);
/* Copies @stacks below @parent, and returns the node of each of its frames.
 * If @stacks are of another profile, @functions has the id here of each of its functions. */
guint32 *ember_stacks_draft_graft(EmberStacksDraft *self, guint32 parent, const EmberStacks *stacks,
                                  const guint32 *functions);

/* Clears the draft. If it was made from @origin, and @node_of_frame says where the cost of each
 * frame of that went, the new frames know the profile's nodes as the origin's did. */
EmberStacks *ember_stacks_draft_finish(EmberStacksDraft *self, const EmberFrames *origin,
                                       const guint32 *node_of_frame);
