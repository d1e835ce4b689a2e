/* The flame graph and the treemap: one view in two layouts. It shows the document's tree top-down,
 * bottom-up or around the selected function, and colours it by change when runs are compared. */
#pragma once

#include "ember-flame-canvas.h"
#include "ember-view.h"

#define EMBER_TYPE_FLAME_VIEW (ember_flame_view_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberFlameView, ember_flame_view, EMBER, FLAME_VIEW, EmberView)

struct _EmberFlameViewClass {
  EmberViewClass parent_class;

  EmberLayoutKind layout_kind;
};

#define EMBER_TYPE_TREEMAP_VIEW (ember_treemap_view_get_type())
G_DECLARE_FINAL_TYPE(EmberTreemapView, ember_treemap_view, EMBER, TREEMAP_VIEW, EmberFlameView)
