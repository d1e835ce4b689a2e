#include "ember-flame-input.h"

#include "ember-flame-focus.h"

#include <math.h>

#define ZOOM_PER_CLICK 1.25
#define ZOOM_PER_KEY 1.5
#define PIXELS_PER_CLICK 40.0 /* of a touchpad, for the same zoom as one click of a wheel */
#define ROWS_PER_CLICK 3.0
#define DRAG_THRESHOLD 5.0

typedef struct {
  EmberFlameCanvas *canvas;
  double x; /* the pointer */
  double y;
  gboolean dragging;
  double dragged_x;
  double dragged_y;
  double pinch;
} Input;

static EmberLayout *
get_layout(const Input *self)
{
  return ember_flame_canvas_get_layout(self->canvas);
}

static void
choose(const Input *self, guint32 node)
{
  ember_flame_canvas_set_focused(self->canvas, node);
  g_signal_emit_by_name(self->canvas, "frame-chosen", node);
}

static const EmberBox *
pick(const Input *self, double x, double y)
{
  return get_layout(self) != NULL ? ember_layout_pick(get_layout(self), x, y) : NULL;
}

/* Whether @x is on the arrow before the label of a fold. */
static gboolean
is_on_arrow(const EmberBox *box, double x)
{
  return box->fold.length > 0 && box->bounds.width >= 2 * box->bounds.height &&
         x < MAX(box->bounds.x, 0) + box->bounds.height;
}

static void
on_released(Input *self, int n_press, double x, double y)
{
  const EmberBox *box = pick(self, x, y);

  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  if (self->dragging || get_layout(self) == NULL)
    return;
  if (box != NULL && is_on_arrow(box, x)) {
    if (n_press == 1)
      ember_flame_canvas_toggle_fold(self->canvas, box->node);
  } else if (box != NULL && n_press == 2) {
    g_signal_emit_by_name(self->canvas, "frame-activated", box->node);
  } else if (box != NULL && n_press == 1) {
    choose(self, box->node);
  } else if (n_press == 2) {
    ember_flame_canvas_zoom_to(self->canvas, get_layout(self)->top);
  }
}

static void
open_menu_at(Input *self, double x, double y)
{
  const EmberBox *box = pick(self, x, y);
  guint32 node;

  if (box == NULL)
    return;
  node = box->node;
  gtk_widget_grab_focus(GTK_WIDGET(self->canvas));
  choose(self, node);
  g_signal_emit_by_name(self->canvas, "menu-wanted", node, x, y);
}

static void
on_secondary_pressed(Input *self, int n_press, double x, double y)
{
  open_menu_at(self, x, y);
}

static void
on_motion(Input *self, double x, double y)
{
  self->x = x;
  self->y = y;
  ember_flame_canvas_hover(self->canvas, self->dragging ? -1 : x, y);
}

static void
on_leave(Input *self)
{
  ember_flame_canvas_hover(self->canvas, -1, -1);
}

static void
on_drag_update(Input *self, double dx, double dy, GtkGesture *gesture)
{
  if (get_layout(self) == NULL || (!self->dragging && hypot(dx, dy) < DRAG_THRESHOLD))
    return;
  if (!self->dragging) {
    self->dragging = TRUE;
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    gtk_widget_set_cursor_from_name(GTK_WIDGET(self->canvas), "grabbing");
  }
  ember_flame_canvas_pan(self->canvas, self->dragged_x - dx, self->dragged_y - dy);
  self->dragged_x = dx;
  self->dragged_y = dy;
}

static void
on_drag_end(Input *self)
{
  self->dragging = FALSE;
  self->dragged_x = self->dragged_y = 0;
  gtk_widget_set_cursor(GTK_WIDGET(self->canvas), NULL);
}

/* A wheel zooms, as on a map. A touchpad scrolls, which the scrolled window does. */
static gboolean
on_scroll(Input *self, double dx, double dy, GtkEventControllerScroll *controller)
{
  const GdkModifierType state =
      gtk_event_controller_get_current_event_state(GTK_EVENT_CONTROLLER(controller));
  const gboolean is_wheel =
      gtk_event_controller_scroll_get_unit(controller) == GDK_SCROLL_UNIT_WHEEL;

  if (get_layout(self) == NULL || dy == 0 || (!is_wheel && !(state & GDK_CONTROL_MASK)))
    return GDK_EVENT_PROPAGATE;
  if (state & GDK_SHIFT_MASK)
    ember_flame_canvas_pan(self->canvas, 0,
                           dy * ROWS_PER_CLICK * get_layout(self)->viewport.row_height);
  else
    ember_flame_canvas_zoom_by(self->canvas,
                               pow(ZOOM_PER_CLICK, is_wheel ? -dy : -dy / PIXELS_PER_CLICK),
                               self->x, self->y);
  return GDK_EVENT_STOP;
}

static void
on_pinch_begin(Input *self)
{
  self->pinch = 1;
}

static void
on_pinch(Input *self, double scale, GtkGesture *gesture)
{
  double x = self->x;
  double y = self->y;

  if (get_layout(self) == NULL || scale <= 0)
    return;
  gtk_gesture_get_bounding_box_center(gesture, &x, &y);
  ember_flame_canvas_zoom_by(self->canvas, scale / self->pinch, x, y);
  self->pinch = scale;
}

static void
move_focus(Input *self, EmberFocusStep step)
{
  const guint32 node =
      ember_flame_focus_step(get_layout(self), ember_flame_canvas_get_focused(self->canvas), step);

  if (node == EMBER_NONE) {
    gtk_widget_error_bell(GTK_WIDGET(self->canvas));
    return;
  }
  ember_flame_canvas_reveal(self->canvas, node);
  choose(self, node);
}

/* The middle of what can be seen of the focused frame, or else of the canvas. */
static void
get_focus_point(const Input *self, double *x, double *y)
{
  const EmberViewport *viewport = &get_layout(self)->viewport;
  const EmberBox *box =
      ember_layout_find(get_layout(self), ember_flame_canvas_get_focused(self->canvas));
  const EmberRect bounds =
      box != NULL ? box->bounds : (EmberRect){ 0, 0, viewport->width, viewport->height };

  *x = (MAX(bounds.x, 0) + MIN(bounds.x + bounds.width, viewport->width)) / 2;
  *y = (MAX(bounds.y, 0) + MIN(bounds.y + bounds.height, viewport->height)) / 2;
}

static gboolean
is_zoomed(const Input *self)
{
  const EmberZoom zoom = ember_flame_canvas_get_zoom(self->canvas);

  return zoom.node != get_layout(self)->top || zoom.scale > 1;
}

static gboolean
on_key_pressed(Input *self, guint key, guint code, GdkModifierType state)
{
  const guint32 focused = ember_flame_canvas_get_focused(self->canvas);
  double x;
  double y;

  if (get_layout(self) == NULL || state & (GDK_ALT_MASK | GDK_CONTROL_MASK | GDK_SUPER_MASK))
    return GDK_EVENT_PROPAGATE;
  get_focus_point(self, &x, &y);
  switch (key == GDK_KEY_F10 && state & GDK_SHIFT_MASK ? GDK_KEY_Menu : key) {
  case GDK_KEY_Up:
  case GDK_KEY_Down:
    move_focus(self, key == GDK_KEY_Up ? EMBER_STEP_UP : EMBER_STEP_DOWN);
    break;
  case GDK_KEY_Left:
  case GDK_KEY_Right:
    move_focus(self, key == GDK_KEY_Left ? EMBER_STEP_LEFT : EMBER_STEP_RIGHT);
    break;
  case GDK_KEY_Return:
  case GDK_KEY_KP_Enter:
    if (focused != EMBER_NONE)
      g_signal_emit_by_name(self->canvas, "frame-activated", focused);
    break;
  case GDK_KEY_space:
    if (!ember_flame_canvas_toggle_fold(self->canvas, focused))
      gtk_widget_error_bell(GTK_WIDGET(self->canvas));
    break;
  case GDK_KEY_Menu:
    if (focused != EMBER_NONE)
      g_signal_emit_by_name(self->canvas, "menu-wanted", focused, x, y);
    break;
  case GDK_KEY_plus:
  case GDK_KEY_equal:
  case GDK_KEY_KP_Add:
    ember_flame_canvas_zoom_by(self->canvas, ZOOM_PER_KEY, x, y);
    break;
  case GDK_KEY_minus:
  case GDK_KEY_KP_Subtract:
    ember_flame_canvas_zoom_by(self->canvas, 1 / ZOOM_PER_KEY, x, y);
    break;
  case GDK_KEY_BackSpace:
    ember_flame_canvas_zoom_out(self->canvas);
    break;
  case GDK_KEY_Escape:
  case GDK_KEY_Home:
    if (key == GDK_KEY_Escape && !is_zoomed(self))
      return GDK_EVENT_PROPAGATE;
    ember_flame_canvas_zoom_to(self->canvas, get_layout(self)->top);
    break;
  default:
    return GDK_EVENT_PROPAGATE;
  }
  return GDK_EVENT_STOP;
}

static gpointer
add_controller(Input *self, gpointer controller, const char *name, const char *signal,
               GCallback handler)
{
  gtk_event_controller_set_name(controller, name);
  g_signal_connect_swapped(controller, signal, handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self->canvas), controller);
  return controller;
}

void
ember_flame_connect_input(EmberFlameCanvas *canvas)
{
  g_return_if_fail(EMBER_IS_FLAME_CANVAS(canvas));

  Input *self = g_new0(Input, 1);
  gpointer controller;

  self->canvas = canvas;
  g_object_set_data_full(G_OBJECT(canvas), "ember-flame-input", self, g_free);

  add_controller(self, gtk_gesture_click_new(), "click", "released", G_CALLBACK(on_released));
  controller = add_controller(self, gtk_gesture_click_new(), "secondary-click", "pressed",
                              G_CALLBACK(on_secondary_pressed));
  gtk_gesture_single_set_button(controller, GDK_BUTTON_SECONDARY);
  controller = add_controller(self, gtk_gesture_long_press_new(), "long-press", "pressed",
                              G_CALLBACK(open_menu_at));
  gtk_gesture_single_set_touch_only(controller, TRUE);
  controller = add_controller(self, gtk_event_controller_motion_new(), "motion", "motion",
                              G_CALLBACK(on_motion));
  g_signal_connect_swapped(controller, "enter", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(controller, "leave", G_CALLBACK(on_leave), self);
  controller = add_controller(self, gtk_gesture_drag_new(), "drag", "drag-update",
                              G_CALLBACK(on_drag_update));
  g_signal_connect_swapped(controller, "drag-end", G_CALLBACK(on_drag_end), self);
  controller =
      add_controller(self, gtk_gesture_zoom_new(), "pinch", "scale-changed", G_CALLBACK(on_pinch));
  g_signal_connect_swapped(controller, "begin", G_CALLBACK(on_pinch_begin), self);
  add_controller(self, gtk_event_controller_scroll_new(GTK_EVENT_CONTROLLER_SCROLL_VERTICAL),
                 "wheel", "scroll", G_CALLBACK(on_scroll));
  add_controller(self, gtk_event_controller_key_new(), "keys", "key-pressed",
                 G_CALLBACK(on_key_pressed));
}
