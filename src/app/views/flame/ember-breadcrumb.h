/* EmberBreadcrumb shows the way from the top of a tree to its zoomed frame, as buttons.
 *
 * Signals:
 *   chosen (guint node) */
#pragma once

#include "ember-frame-style.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_BREADCRUMB (ember_breadcrumb_get_type())
G_DECLARE_FINAL_TYPE(EmberBreadcrumb, ember_breadcrumb, EMBER, BREADCRUMB, GtkWidget)

/* It has no buttons for a NULL @layout, and while all is in view. Keeps none of its arguments. */
void ember_breadcrumb_show(EmberBreadcrumb *self, const EmberLayout *layout,
                           const EmberFrameStyle *style, EmberZoom zoom);
