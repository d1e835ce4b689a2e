/* EmberGraphView is what the Call Graph and Control Flow views have in common: a graph about the
 * selected function, which dot lays out, under a toolbar.
 *
 * Actions: graph.zoom-in, graph.zoom-out, graph.zoom-to-fit, graph.save-dot, and one for each of
 * its options. */
#pragma once

#include "ember-graph-canvas.h"
#include "ember-view.h"

#define EMBER_TYPE_GRAPH_VIEW (ember_graph_view_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberGraphView, ember_graph_view, EMBER, GRAPH_VIEW, EmberView)

struct _EmberGraphViewClass {
  EmberViewClass parent_class;

  /* Starts the work on the selected @function, which ends in ember_graph_view_show(). */
  void (*load)(EmberGraphView *self, guint32 function);
  /* A click or Enter, and the wish for a menu, on a node of the canvas's layout. */
  void (*activate_node)(EmberGraphView *self, guint32 node);
  void (*pop_up_menu)(EmberGraphView *self, guint32 node, double x, double y);
  const char *invitation; /* what to say while no function is selected; not yet translated */
};

/* For a subclass's init(): its accessible name, its own widget in the toolbar, its own section of
 * the menu, and the keys of its options, which include "graph-overview". */
void ember_graph_view_set_up(EmberGraphView *self, const char *label, GtkWidget *controls,
                             GMenuModel *menu, const char *const *keys);
GSettings *ember_graph_view_get_options(EmberGraphView *self);
EmberGraphCanvas *ember_graph_view_get_canvas(EmberGraphView *self);

/* Takes @subject and lays it out; NULL clears the view. With @is_cut, a badge says that some of the
 * graph is missing. */
void ember_graph_view_show(EmberGraphView *self, EmberGraphSubject *subject, gboolean is_cut);
/* What "Save as DOT…" does once a file is chosen. It works without dot, too. */
void ember_graph_view_save_dot(EmberGraphView *self, const char *path);
