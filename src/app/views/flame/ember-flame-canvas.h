/* EmberFlameCanvas shows one layout, a flame graph or a treemap, through an EmberFlameCamera. It
 * paints, animates zooms, drives the scroll bars of its GtkScrolledWindow, and keeps the focused
 * frame. ember-flame-input.h makes it answer the user.
 *
 * Signals, none of them for ember_flame_canvas_follow():
 *   moved ()                                   the zoom or the scrolling has changed
 *   frame-chosen (guint node)                  by a click or a key
 *   frame-activated (guint node)               by a double click or Enter
 *   menu-wanted (guint node, double x, y) */
#pragma once

#include "ember-frame-style.h"

#include <adwaita.h>

#define EMBER_TYPE_FLAME_CANVAS (ember_flame_canvas_get_type())
G_DECLARE_FINAL_TYPE(EmberFlameCanvas, ember_flame_canvas, EMBER, FLAME_CANVAS, GtkWidget)

/* Borrows @layout, which may be NULL. The zoom and the focus carry over by their paths, so the
 * layout before must still be alive. */
void ember_flame_canvas_set_layout(EmberFlameCanvas *self, EmberLayout *layout, gboolean upward);
EmberLayout *ember_flame_canvas_get_layout(EmberFlameCanvas *self);
/* What a layout of that @kind is updated with, at the present size. */
EmberViewport ember_flame_canvas_get_viewport(EmberFlameCanvas *self, EmberLayoutKind kind);

/* Borrows what @style points to. The frames of the function @selected are outlined. */
void ember_flame_canvas_set_style(EmberFlameCanvas *self, const EmberFrameStyle *style,
                                  guint32 selected);
const EmberFrameStyle *ember_flame_canvas_get_style(EmberFlameCanvas *self);

/* The calls from here on need a layout. */

/* Where the zoom is, or is about to arrive. */
EmberZoom ember_flame_canvas_get_zoom(EmberFlameCanvas *self);
void ember_flame_canvas_zoom_to(EmberFlameCanvas *self, guint32 node);
/* What is at @x, @y stays there. Zooming out goes on to the zoomed frame's callers. */
void ember_flame_canvas_zoom_by(EmberFlameCanvas *self, double factor, double x, double y);
/* To the zoomed frame as a whole, or else to its nearest caller that is larger. */
void ember_flame_canvas_zoom_out(EmberFlameCanvas *self);
void ember_flame_canvas_pan(EmberFlameCanvas *self, double dx, double dy);
/* The zoom, the scrolling and the focus as a floating a{sv} that names its frames, and back. */
GVariant *ember_flame_canvas_save(EmberFlameCanvas *self);
void ember_flame_canvas_restore(EmberFlameCanvas *self, GVariant *state);
/* Takes the zoom, the scrolling and the focus of @leader. */
void ember_flame_canvas_follow(EmberFlameCanvas *self, EmberFlameCanvas *leader);

/* EMBER_NONE if there is none. */
guint32 ember_flame_canvas_get_focused(EmberFlameCanvas *self);
void ember_flame_canvas_set_focused(EmberFlameCanvas *self, guint32 node);
/* Scrolls, and zooms if it has to, so that @node can be seen. */
void ember_flame_canvas_reveal(EmberFlameCanvas *self, guint32 node);
/* Puts the focus on a large frame of @function within the zoom, and may @scroll to it. */
void ember_flame_canvas_focus_function(EmberFlameCanvas *self, guint32 function, gboolean scroll);
/* Puts the focus on @node of a flame graph, and keeps that in view until the user moves. */
void ember_flame_canvas_present(EmberFlameCanvas *self, guint32 node);
/* Opens or closes the fold that holds @node. Returns FALSE if there is none. */
gboolean ember_flame_canvas_toggle_fold(EmberFlameCanvas *self, guint32 node);

/* Lights up the box at @x, @y, if there is one. */
void ember_flame_canvas_hover(EmberFlameCanvas *self, double x, double y);
