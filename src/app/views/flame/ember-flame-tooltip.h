/* Says what a frame of a flame graph or treemap is: in a tooltip, and to a screen reader. */
#pragma once

#include "ember-frame-style.h"

#include <gtk/gtk.h>

/* For the "query-tooltip" of @canvas. */
void ember_flame_fill_tooltip(GtkWidget *canvas, GtkTooltip *tooltip, const EmberLayout *layout,
                              const EmberFrameStyle *style, const EmberBox *box);

/* Names @canvas after its focused @node. @layout may be NULL, and @node EMBER_NONE. */
void ember_flame_announce(GtkWidget *canvas, const EmberLayout *layout,
                          const EmberFrameStyle *style, guint32 node);
