/* The call tree of a JavaScript profile: nodes that name each other by id, in any order. Both
 * .cpuprofile files and traces hold such trees. */
#pragma once

#include "ember-v8-frames.h"

#define EMBER_V8_NO_ID G_MININT64

typedef struct _EmberV8Nodes EmberV8Nodes;

EmberV8Nodes *ember_v8_nodes_new(EmberReader *reader);
void ember_v8_nodes_free(EmberV8Nodes *self);

/* A node whose @location is EMBER_NONE stands for its parent's stack. */
void ember_v8_nodes_add(EmberV8Nodes *self, gint64 id, guint32 location, gint64 hits);
void ember_v8_nodes_link(EmberV8Nodes *self, gint64 child, gint64 parent);
/* Adds an element of a "nodes" array, with its links and line ticks. */
void ember_v8_nodes_add_json(EmberV8Nodes *self, EmberV8Frames *frames, const EmberJsonValue *node);

/* Adds the stacks to the builder. After this no node may be added, and the calls below work. */
void ember_v8_nodes_resolve(EmberV8Nodes *self);
/* The builder's node for a sample at @id; EMBER_ROOT, with a warning, if there is no such id. */
guint32 ember_v8_nodes_find(EmberV8Nodes *self, gint64 id);
/* Counts a tick on @line, from 1, of the function of the builder's @node. */
void ember_v8_nodes_tick(EmberV8Nodes *self, guint32 node, gint64 line);
void ember_v8_nodes_add_location_costs(const EmberV8Nodes *self, guint32 part);
/* For a profile without timed samples: shares out @duration, which may be 0, by the nodes' hits.
 * Returns FALSE if there are none. */
gboolean ember_v8_nodes_add_hits(const EmberV8Nodes *self, guint32 part, gint64 duration);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberV8Nodes, ember_v8_nodes_free)
