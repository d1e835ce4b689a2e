/* Drives a flame graph or treemap in a test, through the controllers that real input goes to.
 * Frames are named by their path, such as "main;parse". */
#pragma once

#include "ember-flame-view.h"
#include "ember-harness.h"

/* The canvas that was last used. */
EmberFlameCanvas *ember_flame_harness_get_canvas(GtkWindow *window);

/* The path of @node from the outermost frame; "" for the root. */
char *ember_flame_harness_describe(EmberFlameCanvas *canvas, guint32 node);
/* NULL if that frame is not on screen. */
const EmberBox *ember_flame_harness_find_box(EmberFlameCanvas *canvas, const char *path);
/* The share of the canvas's width that the frame takes; 0 if it is not on screen. */
double ember_flame_harness_get_share(EmberFlameCanvas *canvas, const char *path);

void ember_flame_harness_click(EmberFlameCanvas *canvas, const char *path, int n_clicks);
void ember_flame_harness_press(EmberFlameCanvas *canvas, guint key);
void ember_flame_harness_turn_wheel(EmberFlameCanvas *canvas, double x, double y, double clicks);
void ember_flame_harness_drag(EmberFlameCanvas *canvas, double dx, double dy);

#define ember_assert_node(canvas, node, expected)                                                  \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *path_ = ember_flame_harness_describe((canvas), (node));                       \
    g_assert_cmpstr(path_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END
#define ember_assert_zoom(canvas, expected)                                                        \
  ember_assert_node((canvas), ember_flame_canvas_get_zoom(canvas).node, (expected))
#define ember_assert_focus(canvas, expected)                                                       \
  ember_assert_node((canvas), ember_flame_canvas_get_focused(canvas), (expected))
#define ember_assert_share(canvas, path, expected)                                                 \
  g_assert_cmpfloat_with_epsilon(ember_flame_harness_get_share((canvas), (path)), (expected), 1e-6)
