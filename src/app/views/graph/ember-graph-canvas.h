/* EmberGraphCanvas shows a graph's layout, with pan, zoom and an overview. The arrow keys move
 * a mark from node to node, and assistive technology is told of it.
 *
 * Signals:
 *   node-activated (guint node)              a click, or Enter
 *   node-menu (guint node, double x, double y)
 *
 * Properties: "show-overview". */
#pragma once

#include "ember-graph-painter.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_GRAPH_CANVAS (ember_graph_canvas_get_type())
G_DECLARE_FINAL_TYPE(EmberGraphCanvas, ember_graph_canvas, EMBER, GRAPH_CANVAS, GtkWidget)

/* @layout may be NULL. A graph of another function starts with a fresh pan and zoom. */
void ember_graph_canvas_set_layout(EmberGraphCanvas *self, const EmberGraphLayout *layout);
const EmberGraphLayout *ember_graph_canvas_get_layout(EmberGraphCanvas *self);
/* @matches, one byte a function, may be NULL. */
void ember_graph_canvas_set_style(EmberGraphCanvas *self, EmberColorBy by, GBytes *matches);

void ember_graph_canvas_zoom_by(EmberGraphCanvas *self, double factor);
void ember_graph_canvas_zoom_to_fit(EmberGraphCanvas *self);

/* The marked node, or else the one with the ring; EMBER_NONE without a layout. */
guint32 ember_graph_canvas_get_marked(EmberGraphCanvas *self);
/* Marks @node, and pans until it is in sight. */
void ember_graph_canvas_reveal(EmberGraphCanvas *self, guint32 node);
/* Where a point of the layout is on the widget. */
EmberGraphPoint ember_graph_canvas_to_widget(EmberGraphCanvas *self, EmberGraphPoint point);
