#include "ember-flame-harness.h"

#include "ember-flame-panels.h"
#include "ember-tool-harness.h"

EmberFlameCanvas *
ember_flame_harness_get_canvas(GtkWindow *window)
{
  return ember_flame_panels_get_current(ember_harness_find(window, EMBER_TYPE_FLAME_PANELS, NULL));
}

char *
ember_flame_harness_describe(EmberFlameCanvas *canvas, guint32 node)
{
  const EmberTree *tree = ember_flame_canvas_get_layout(canvas)->tree;
  GString *path = g_string_new(NULL);

  g_assert_cmpuint(node, !=, EMBER_NONE);
  for (; node != EMBER_ROOT; node = ember_tree_get_node(tree, node)->parent) {
    g_string_prepend(path, path->len > 0 ? ";" : "");
    g_string_prepend(path, ember_tree_get_name(tree, node));
  }
  return g_string_free(path, FALSE);
}

const EmberBox *
ember_flame_harness_find_box(EmberFlameCanvas *canvas, const char *path)
{
  const GArray *boxes = ember_flame_canvas_get_layout(canvas)->boxes;

  for (guint i = 0; i < boxes->len; i++) {
    const EmberBox *box = &g_array_index(boxes, EmberBox, i);
    g_autofree char *found = ember_flame_harness_describe(canvas, box->node);

    if (ember_box_has_label(box) && g_str_equal(found, path))
      return box;
  }
  return NULL;
}

double
ember_flame_harness_get_share(EmberFlameCanvas *canvas, const char *path)
{
  const EmberBox *box = ember_flame_harness_find_box(canvas, path);

  return box != NULL ? box->bounds.width / gtk_widget_get_width(GTK_WIDGET(canvas)) : 0;
}

void
ember_flame_harness_click(EmberFlameCanvas *canvas, const char *path, int n_clicks)
{
  const EmberBox *box = ember_flame_harness_find_box(canvas, path);
  double x;
  double y;

  g_assert_nonnull(box);
  x = MAX(box->bounds.x, 0) + 4;
  y = box->bounds.y + 4;
  for (int n_press = 1; n_press <= n_clicks; n_press++)
    g_signal_emit_by_name(ember_harness_find_controller(canvas, "click"), "released", n_press, x,
                          y);
  ember_harness_wait();
}

void
ember_flame_harness_press(EmberFlameCanvas *canvas, guint key)
{
  gboolean handled = FALSE;

  g_signal_emit_by_name(ember_harness_find_controller(canvas, "keys"), "key-pressed", key, 0U, 0,
                        &handled);
  g_assert_true(handled);
  ember_harness_wait();
}

void
ember_flame_harness_turn_wheel(EmberFlameCanvas *canvas, double x, double y, double clicks)
{
  gboolean handled = FALSE;

  g_signal_emit_by_name(ember_harness_find_controller(canvas, "motion"), "motion", x, y);
  g_signal_emit_by_name(ember_harness_find_controller(canvas, "wheel"), "scroll", 0.0, clicks,
                        &handled);
  g_assert_true(handled);
  ember_harness_wait();
}

void
ember_flame_harness_drag(EmberFlameCanvas *canvas, double dx, double dy)
{
  g_signal_emit_by_name(ember_harness_find_controller(canvas, "drag"), "drag-update", dx, dy);
  g_signal_emit_by_name(ember_harness_find_controller(canvas, "drag"), "drag-end", dx, dy);
  ember_harness_wait();
}
