/* How an EmberTable answers the pointer and the keyboard, beyond what GtkColumnView does. */
#include "ember-table-private.h"

/* The widget of the row that @widget is in, or NULL. */
static GtkWidget *
get_row_widget(EmberTable *self, GtkWidget *widget)
{
  while (widget != NULL && gtk_widget_get_parent(widget) != self->list)
    widget = gtk_widget_get_parent(widget);
  return widget;
}

static GtkWidget *
find_row_widget(EmberTable *self, guint row)
{
  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];
    GHashTableIter iter;
    gpointer cell;

    g_hash_table_iter_init(&iter, column->cells);
    while (g_hash_table_iter_next(&iter, &cell, NULL))
      if (ember_table_get_cell_row(cell) == row)
        return get_row_widget(self, cell);
  }
  return NULL;
}

static guint
get_row_of(EmberTable *self, GtkWidget *widget)
{
  GtkWidget *row_widget = get_row_widget(self, widget);

  if (row_widget == NULL)
    return EMBER_NO_ROW;
  for (GtkWidget *holder = gtk_widget_get_first_child(row_widget); holder != NULL;
       holder = gtk_widget_get_next_sibling(holder))
    if (gtk_widget_get_first_child(holder) != NULL) {
      const guint row = ember_table_get_cell_row(gtk_widget_get_first_child(holder));

      return row < ember_table_get_length(self) ? row : EMBER_NO_ROW;
    }
  return EMBER_NO_ROW;
}

gboolean
ember_table_focus_row(EmberTable *self, guint row)
{
  GtkWidget *widget = find_row_widget(self, row);

  if (widget == NULL || gtk_widget_get_root(widget) == NULL)
    return FALSE;
  self->needs_anchor = TRUE;
  /* Grabbing would pass the focus on to a check box in the row. */
  gtk_root_set_focus(gtk_widget_get_root(widget), widget);
  return TRUE;
}

static gboolean
ember_table_grab_focus(GtkWidget *widget)
{
  EmberTable *self = EMBER_TABLE(widget);
  const guint selected = ember_table_get_selected(self);
  const guint row = selected != EMBER_NO_ROW ? selected : 0;

  if (gtk_widget_get_height(self->list) > 0)
    ember_table_scroll_now(self, row);
  /* Without rows, the table itself holds the focus until there are some. */
  if (!ember_table_focus_row(self, row) && gtk_widget_get_root(widget) != NULL)
    gtk_root_set_focus(gtk_widget_get_root(widget), widget);
  return TRUE;
}

/* The table is one stop for Tab, where GTK would stop at each of its rows. */
static gboolean
ember_table_focus(GtkWidget *widget, GtkDirectionType direction)
{
  return gtk_widget_get_focus_child(widget) == NULL && !gtk_widget_is_focus(widget) &&
         ember_table_grab_focus(widget);
}

static void
open_menu(EmberTable *self, guint row, double x, double y)
{
  if (!ember_table_is_selected(self, row))
    gtk_selection_model_select_item(GTK_SELECTION_MODEL(self->selection), row, TRUE);
  g_signal_emit_by_name(self, "row-menu", row, x, y);
}

static gboolean
toggle_expander_at(EmberTable *self, GtkWidget *picked, double x, double y)
{
  if (!EMBER_IS_CELL(picked))
    return FALSE;
  gtk_widget_translate_coordinates(GTK_WIDGET(self), picked, x, y, &x, &y);
  if (!ember_cell_is_over_expander(EMBER_CELL(picked), x))
    return FALSE;
  g_signal_emit_by_name(self, "row-expand", ember_table_get_cell_row(picked),
                        ember_cell_get_expander(EMBER_CELL(picked)) == EMBER_EXPANDER_CLOSED);
  return TRUE;
}

static void
on_pressed(GtkGestureClick *gesture, int n_presses, double x, double y, EmberTable *self)
{
  GdkEvent *event = gtk_event_controller_get_current_event(GTK_EVENT_CONTROLLER(gesture));
  GtkWidget *picked = gtk_widget_pick(GTK_WIDGET(self), x, y, GTK_PICK_DEFAULT);
  const guint row = get_row_of(self, picked);

  if (row == EMBER_NO_ROW)
    return;
  if (event != NULL && gdk_event_triggers_context_menu(event)) {
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    ember_table_focus_row(self, row);
    open_menu(self, row, x, y);
  } else if (toggle_expander_at(self, picked, x, y)) {
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  }
}

static gboolean
open_menu_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberTable *self = EMBER_TABLE(widget);
  GtkWidget *row_widget = gtk_widget_get_focus_child(self->list);
  const guint row = get_row_of(self, row_widget);
  graphene_rect_t bounds;

  if (row == EMBER_NO_ROW || !gtk_widget_compute_bounds(row_widget, widget, &bounds))
    return FALSE;
  open_menu(self, row, gtk_widget_get_width(widget) / 3.0, bounds.origin.y + bounds.size.height);
  return TRUE;
}

static gboolean
copy_rows(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  g_autofree char *text = ember_table_copy_selected(EMBER_TABLE(widget));

  if (text != NULL)
    gdk_clipboard_set_text(gtk_widget_get_clipboard(widget), text);
  return text != NULL;
}

static gboolean
is_tree_row(EmberTable *self, guint row)
{
  for (guint i = 0; i < self->columns->len; i++) {
    const EmberTableColumn *column = self->columns->pdata[i];
    EmberCellContent content;

    if (!column->wanted)
      continue;
    ember_table_fill(column, row, &content);
    if (content.expander != EMBER_EXPANDER_NONE)
      return TRUE;
  }
  return FALSE;
}

/* It runs before the list's own keys, which take Left and Right and do nothing with them. */
static gboolean
on_key_pressed(GtkEventControllerKey *controller, guint key, guint code, GdkModifierType modifiers,
               EmberTable *self)
{
  const guint row = get_row_of(self, gtk_widget_get_focus_child(self->list));

  if (row == EMBER_NO_ROW || (modifiers & gtk_accelerator_get_default_mod_mask()) != 0)
    return FALSE;
  if ((key == GDK_KEY_Left || key == GDK_KEY_Right) && is_tree_row(self, row)) {
    g_signal_emit_by_name(self, "row-expand", row, key == GDK_KEY_Right);
    return TRUE;
  }
  if (key == GDK_KEY_space && ember_table_is_selected(self, row)) {
    g_signal_emit_by_name(self, "row-activated", row);
    return TRUE;
  }
  return FALSE;
}

void
ember_table_class_install_input(GtkWidgetClass *klass)
{
  klass->focus = ember_table_focus;
  klass->grab_focus = ember_table_grab_focus;
  gtk_widget_class_add_binding(klass, GDK_KEY_c, GDK_CONTROL_MASK, copy_rows, NULL);
  gtk_widget_class_add_binding(klass, GDK_KEY_Menu, 0, open_menu_by_key, NULL);
  gtk_widget_class_add_binding(klass, GDK_KEY_F10, GDK_SHIFT_MASK, open_menu_by_key, NULL);
}

void
ember_table_install_input(EmberTable *self)
{
  GtkGesture *click = gtk_gesture_click_new();
  GtkEventController *keys = gtk_event_controller_key_new();

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
  g_signal_connect(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));

  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  g_signal_connect(keys, "key-pressed", G_CALLBACK(on_key_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}
