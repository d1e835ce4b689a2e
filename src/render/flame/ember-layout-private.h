/* What the two kinds of layout share. Each fills self->boxes for self->zoom and self->viewport. */
#pragma once

#include "ember-layout.h"
#include "ember-tree-shape.h"

void ember_layout_place_flames(EmberLayout *self);
void ember_layout_place_treemap(EmberLayout *self);

/* How many frames one update may visit. Many paths that all lead into one long chain of calls make
 * an estimated tree, or one of callers, far larger than its profile. */
static inline guint32
ember_layout_get_budget(const EmberLayout *self)
{
  return ember_tree_is_bounded(self->tree) ? G_MAXUINT32 : 2000000;
}

static inline void
ember_layout_add_box(EmberLayout *self, EmberBoxKind kind, guint32 node, guint32 level,
                     EmberRect bounds)
{
  const EmberBox box = { bounds, node, level, kind };

  g_array_append_val(self->boxes, box);
}

/* The part of @node's weight that it absorbed and that no child covers. Seen from the leaves up,
 * a box is not where that cost was absorbed, so there it is 0. */
gint64 ember_layout_get_absorbed(const EmberLayout *self, const EmberTreeNode *node);
