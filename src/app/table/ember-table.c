#include "ember-table.h"

#include "ember-column-set.h"
#include "ember-gtk-internals.h"
#include "ember-lazy-list.h"
#include "ember-properties.h"

/* In pixels, below the last row of a table that is as high as its rows. */
#define BOTTOM_MARGIN 4

struct _EmberTable {
  GtkWidget parent_instance;

  char *label;
  GtkWidget *scroller;
  GtkColumnView *view;
  EmberTableRows *rows;
  EmberColumnSet *columns;
};

enum {
  PROP_LABEL = 1,
};

G_DEFINE_FINAL_TYPE(EmberTable, ember_table, GTK_TYPE_WIDGET)

/* The pointer and the keyboard, beyond what GtkColumnView does. */

static gboolean
ember_table_grab_focus(GtkWidget *widget)
{
  EmberTable *self = EMBER_TABLE(widget);
  const guint selected = ember_table_get_selected(self);
  const guint row = selected != EMBER_NO_ROW ? selected : 0;

  ember_table_rows_scroll_now(self->rows, row);
  /* Without rows, the table itself holds the focus until there are some. */
  if (!ember_table_rows_focus(self->rows, row) && gtk_widget_get_root(widget) != NULL)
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
    ember_table_rows_choose(self->rows, row);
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
  const guint row = ember_table_rows_find(self->rows, picked);

  if (row == EMBER_NO_ROW)
    return;
  if (event != NULL && gdk_event_triggers_context_menu(event)) {
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
    ember_table_rows_focus(self->rows, row);
    open_menu(self, row, x, y);
  } else if (toggle_expander_at(self, picked, x, y)) {
    gtk_gesture_set_state(GTK_GESTURE(gesture), GTK_EVENT_SEQUENCE_CLAIMED);
  }
}

static gboolean
open_menu_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  EmberTable *self = EMBER_TABLE(widget);
  GtkWidget *row_widget = ember_table_rows_get_focused(self->rows);
  const guint row = ember_table_rows_find(self->rows, row_widget);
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

/* It runs before the list's own keys, which take Left and Right and do nothing with them. */
static gboolean
on_key_pressed(GtkEventControllerKey *controller, guint key, guint code, GdkModifierType modifiers,
               EmberTable *self)
{
  const guint row = ember_table_rows_find(self->rows, ember_table_rows_get_focused(self->rows));

  if (row == EMBER_NO_ROW || (modifiers & gtk_accelerator_get_default_mod_mask()) != 0)
    return FALSE;
  if ((key == GDK_KEY_Left || key == GDK_KEY_Right) &&
      ember_column_set_is_tree_row(self->columns, row)) {
    g_signal_emit_by_name(self, "row-expand", row, key == GDK_KEY_Right);
    return TRUE;
  }
  if (key == GDK_KEY_space && ember_table_is_selected(self, row)) {
    g_signal_emit_by_name(self, "row-activated", row);
    return TRUE;
  }
  return FALSE;
}

static void
add_controllers(EmberTable *self)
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

static void
on_chosen(EmberTable *self)
{
  if (gtk_bitset_get_size(ember_table_rows_get_selection(self->rows)) == 1)
    g_signal_emit_by_name(self, "row-selected", ember_table_get_selected(self));
}

static void
on_activate(EmberTable *self, guint row)
{
  if (row < ember_table_get_length(self))
    g_signal_emit_by_name(self, "row-activated", row);
}

static void
on_sorter_changed(EmberTable *self)
{
  if (ember_column_set_follow_sorter(self->columns))
    g_signal_emit_by_name(self, "sort-changed");
}

/* The widget. */

/* Rows and columns must not change during layout, so a new size is followed after the frame. */
static void
on_painted(EmberTable *self)
{
  if (!ember_table_rows_finish_frame(self->rows))
    return;
  ember_column_set_fit(self->columns, gtk_widget_get_width(GTK_WIDGET(self)));
  if (gtk_widget_is_focus(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
ember_table_unmap(GtkWidget *widget)
{
  g_signal_handlers_disconnect_by_func(gtk_widget_get_frame_clock(widget), on_painted, widget);
  GTK_WIDGET_CLASS(ember_table_parent_class)->unmap(widget);
}

static void
ember_table_map(GtkWidget *widget)
{
  GTK_WIDGET_CLASS(ember_table_parent_class)->map(widget);
  g_signal_connect_swapped(gtk_widget_get_frame_clock(widget), "after-paint",
                           G_CALLBACK(on_painted), widget);
  ember_column_set_measure(EMBER_TABLE(widget)->columns);
}

static void
ember_table_dispose(GObject *object)
{
  EmberTable *self = EMBER_TABLE(object);

  if (self->scroller != NULL) {
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
    g_object_run_dispose(G_OBJECT(self->rows));
    ember_column_set_clear(self->columns);
  }
  g_clear_pointer(&self->scroller, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_table_parent_class)->dispose(object);
}

static void
ember_table_finalize(GObject *object)
{
  EmberTable *self = EMBER_TABLE(object);

  g_free(self->label);
  ember_column_set_free(self->columns);
  g_object_unref(self->rows);
  G_OBJECT_CLASS(ember_table_parent_class)->finalize(object);
}

static void
ember_table_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_string(value, EMBER_TABLE(object)->label);
}

static void
ember_table_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberTable *self = EMBER_TABLE(object);

  g_free(self->label);
  self->label = g_value_dup_string(value);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self->view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 self->label, -1);
  g_object_notify_by_pspec(object, spec);
}

static void
ember_table_class_init(EmberTableClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GType type = EMBER_TYPE_TABLE;

  object_class->dispose = ember_table_dispose;
  object_class->finalize = ember_table_finalize;
  object_class->get_property = ember_table_get_property;
  object_class->set_property = ember_table_set_property;
  widget_class->focus = ember_table_focus;
  widget_class->grab_focus = ember_table_grab_focus;
  widget_class->map = ember_table_map;
  widget_class->unmap = ember_table_unmap;

  g_object_class_install_property(object_class, PROP_LABEL,
                                  g_param_spec_string("label", NULL, NULL, NULL, EMBER_READ_WRITE));
  g_signal_new("row-selected", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("row-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("row-expand", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 2,
               G_TYPE_UINT, G_TYPE_BOOLEAN);
  g_signal_new("row-menu", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
               G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  g_signal_new("sort-changed", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BIN_LAYOUT);
  gtk_widget_class_set_css_name(widget_class, "embertable");
  gtk_widget_class_add_binding(widget_class, GDK_KEY_c, GDK_CONTROL_MASK, copy_rows, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Menu, 0, open_menu_by_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_F10, GDK_SHIFT_MASK, open_menu_by_key, NULL);
}

static void
ember_table_init(EmberTable *self)
{
  g_autoptr(EmberLazyList) positions = ember_lazy_list_new();

  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
  gtk_column_view_set_reorderable(self->view, FALSE);
  self->scroller = gtk_scrolled_window_new();
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->scroller), GTK_WIDGET(self->view));
  gtk_widget_set_parent(self->scroller, GTK_WIDGET(self));
  gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);

  self->rows = ember_table_rows_new(self->view, G_LIST_MODEL(positions));
  self->columns = ember_column_set_new(self->view, self->rows);
  g_signal_connect_swapped(self->rows, "chosen", G_CALLBACK(on_chosen), self);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect_swapped(gtk_column_view_get_sorter(self->view), "changed",
                           G_CALLBACK(on_sorter_changed), self);
  add_controllers(self);
}

GtkWidget *
ember_table_new(const char *label)
{
  return g_object_new(EMBER_TYPE_TABLE, "label", label, NULL);
}

/* Columns. */

void
ember_table_add_column(EmberTable *self, const EmberColumn *column, gpointer owner)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_column_set_add(self->columns, column, owner);
}

gboolean
ember_table_get_column_visible(EmberTable *self, int column)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), FALSE);

  const EmberTableColumn *found = ember_column_set_find(self->columns, column);

  return found != NULL && ember_table_column_is_wanted(found);
}

void
ember_table_set_column_visible(EmberTable *self, int column, gboolean visible)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  EmberTableColumn *found = ember_column_set_find(self->columns, column);

  g_return_if_fail(found != NULL);

  if (ember_table_column_is_wanted(found) == (visible != FALSE))
    return;
  ember_table_column_set_wanted(found, visible != FALSE);
  ember_column_set_fit(self->columns, gtk_widget_get_width(GTK_WIDGET(self)));
}

void
ember_table_set_column_title(EmberTable *self, int column, const char *title)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  EmberTableColumn *found = ember_column_set_find(self->columns, column);

  g_return_if_fail(found != NULL);

  ember_table_column_set_title(found, title);
}

void
ember_table_remove_columns(EmberTable *self)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_column_set_clear(self->columns);
}

int
ember_table_get_sort(EmberTable *self, gboolean *reversed)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), -1);

  const EmberColumnSort sort = ember_column_set_get_sort(self->columns);

  if (reversed != NULL)
    *reversed = sort.reversed;
  return sort.column;
}

void
ember_table_set_sort(EmberTable *self, int column, gboolean reversed)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_column_set_set_sort(self->columns, (EmberColumnSort){ column, reversed });
}

/* Rows. */

void
ember_table_set_model(EmberTable *self, GListModel *model)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_table_rows_set_model(self->rows, model);
}

void
ember_table_set_length(EmberTable *self, guint length)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  /* The length first: clearing the selection fills its row again, which may be gone. */
  ember_lazy_list_update(EMBER_LAZY_LIST(ember_table_rows_get_model(self->rows)), length);
  ember_table_rows_select(self->rows, EMBER_NO_ROW);
  ember_table_refresh(self);
}

guint
ember_table_get_length(EmberTable *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), 0);

  return ember_table_rows_get_length(self->rows);
}

void
ember_table_refresh(EmberTable *self)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_column_set_refresh(self->columns, TRUE);
}

void
ember_table_reorder(EmberTable *self)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_column_set_refresh(self->columns, FALSE);
}

void
ember_table_select(EmberTable *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_table_rows_select(self->rows, row);
}

void
ember_table_scroll_to(EmberTable *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_table_rows_scroll_to(self->rows, row, FALSE);
}

void
ember_table_move_focus_to(EmberTable *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  ember_table_rows_scroll_to(self->rows, row, TRUE);
}

void
ember_table_set_least_rows(EmberTable *self, guint n_rows)
{
  g_return_if_fail(EMBER_IS_TABLE(self));

  GtkWidget *headers = ember_column_view_get_headers(self->view);
  int header_height;

  gtk_widget_measure(headers, GTK_ORIENTATION_VERTICAL, -1, &header_height, NULL, NULL, NULL);
  gtk_scrolled_window_set_min_content_height(
      GTK_SCROLLED_WINDOW(self->scroller),
      header_height + (int) n_rows * ember_cell_get_height(GTK_WIDGET(self->view)) + BOTTOM_MARGIN);
}

GtkAdjustment *
ember_table_get_vadjustment(EmberTable *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), NULL);

  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
}

guint
ember_table_get_selected(EmberTable *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), EMBER_NO_ROW);

  return gtk_bitset_get_minimum(ember_table_rows_get_selection(self->rows));
}

gboolean
ember_table_is_selected(EmberTable *self, guint row)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), FALSE);

  return gtk_bitset_contains(ember_table_rows_get_selection(self->rows), row);
}

guint
ember_table_get_cell_row(GtkWidget *cell)
{
  return ember_table_rows_get_cell_row(cell);
}

char *
ember_table_get_text(EmberTable *self, guint row, int column)
{
  const EmberTableColumn *found = ember_column_set_find(self->columns, column);
  EmberCellContent content;

  g_return_val_if_fail(found != NULL && row < ember_table_get_length(self), NULL);

  ember_table_column_fill(found, row, &content);
  return g_strdup(content.text != NULL ? content.text : "");
}

char *
ember_table_copy_selected(EmberTable *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE(self), NULL);

  GtkBitsetIter iter;
  GString *text;
  guint row;

  if (!gtk_bitset_iter_init_first(&iter, ember_table_rows_get_selection(self->rows), &row))
    return NULL;
  text = g_string_new(NULL);
  ember_column_set_append_line(self->columns, text, EMBER_NO_ROW);
  do
    ember_column_set_append_line(self->columns, text, row);
  while (gtk_bitset_iter_next(&iter, &row));
  return g_string_free(text, FALSE);
}
