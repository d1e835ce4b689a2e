/* The widget itself: its rows, its selection and its scrolling. */
#include "ember-properties.h"
#include "ember-table-private.h"

/* In pixels, below the last row of a table that is as high as its rows. */
#define BOTTOM_MARGIN 4
#define ROWS_PER_STEP 24
/* Taken to be on screen while the table has no size. */
#define FIRST_ROWS 40

enum {
  PROP_LABEL = 1,
};

G_DEFINE_FINAL_TYPE(EmberTable, ember_table, GTK_TYPE_WIDGET)

static void
on_chosen(EmberTable *self)
{
  self->needs_anchor = TRUE;
  if (gtk_bitset_get_size(ember_row_selection_get(self->selection)) == 1)
    g_signal_emit_by_name(self, "row-selected", ember_table_get_selected(self));
}

static void
on_activate(EmberTable *self, guint row)
{
  if (row < ember_table_get_length(self))
    g_signal_emit_by_name(self, "row-activated", row);
}

/* Further down, the widgets are those of other rows, and dropping in steps would make new ones. */
static gboolean
step_towards_length(EmberTable *self, guint most_added, guint most_dropped)
{
  const gboolean at_top = gtk_adjustment_get_value(ember_table_get_vadjustment(self)) == 0;

  return ember_row_selection_step(self->selection, most_added, at_top ? most_dropped : G_MAXUINT);
}

static gboolean
step_each_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  EmberTable *self = EMBER_TABLE(widget);
  const gboolean has_new_rows = self->has_new_rows;

  self->has_new_rows = FALSE;
  if (has_new_rows || step_towards_length(self, ROWS_PER_STEP, ROWS_PER_STEP))
    return G_SOURCE_CONTINUE;
  self->step_tick = 0;
  return G_SOURCE_REMOVE;
}

/* The frame that shows new rows has enough to do, so it only makes those that are on screen. */
static void
follow_length(EmberTable *self)
{
  const guint height = gtk_widget_get_height(GTK_WIDGET(self));
  const guint on_screen =
      height > 0 ? 1 + height / ember_cell_get_height(GTK_WIDGET(self->view)) : FIRST_ROWS;
  const guint made = g_list_model_get_n_items(G_LIST_MODEL(self->selection));

  self->has_new_rows = TRUE;
  if (step_towards_length(self, on_screen - MIN(made, on_screen), 0) && self->step_tick == 0)
    self->step_tick = gtk_widget_add_tick_callback(GTK_WIDGET(self), step_each_frame, NULL, NULL);
}

/* GTK 4.8 makes widgets for the rows around where it was last scrolled to, and leaves rows blank
 * that come on screen because the list got shorter or the table higher. Scrolling to where it
 * already is mends that. At the top, it also stops GTK from keeping the last row that was scrolled
 * to or focused at its share of the height, which pushes the first rows out of a table that gets
 * lower. */
static void
renew_anchor(EmberTable *self)
{
  GtkAdjustment *adjustment = ember_table_get_vadjustment(self);

  if (gtk_adjustment_get_value(adjustment) > 0)
    g_signal_emit_by_name(adjustment, "value-changed");
  else
    gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", 0);
}

/* Only now is the layout over, and still that of the rows as they are. */
static void
on_painted(EmberTable *self)
{
  if (!self->needs_anchor)
    return;
  self->needs_anchor = FALSE;
  if (ember_table_get_length(self) > 0 && gtk_widget_get_height(self->list) > 0)
    renew_anchor(self);
  ember_table_make_room(self);
  if (gtk_widget_is_focus(GTK_WIDGET(self)))
    gtk_widget_grab_focus(GTK_WIDGET(self));
}

static void
on_size_changed(EmberTable *self)
{
  self->needs_anchor = TRUE;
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
  EMBER_TABLE(widget)->needs_anchor = FALSE;
  ember_table_fit_columns(EMBER_TABLE(widget));
  ember_table_scroll_to(EMBER_TABLE(widget), EMBER_TABLE(widget)->scroll_row);
}

static void
ember_table_dispose(GObject *object)
{
  EmberTable *self = EMBER_TABLE(object);

  if (self->scroller != NULL) {
    g_signal_handlers_disconnect_by_data(gtk_column_view_get_sorter(self->view), self);
    g_signal_handlers_disconnect_by_data(self->rows, self);
    gtk_column_view_set_model(self->view, NULL);
    ember_table_remove_columns(self);
  }
  g_clear_pointer(&self->scroller, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_table_parent_class)->dispose(object);
}

static void
ember_table_finalize(GObject *object)
{
  EmberTable *self = EMBER_TABLE(object);

  g_free(self->label);
  g_object_unref(self->selection);
  g_ptr_array_unref(self->columns);
  g_string_free(self->scratch, TRUE);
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
  ember_table_class_install_input(widget_class);
}

static void
ember_table_init(EmberTable *self)
{
  g_autoptr(EmberLazyList) positions = ember_lazy_list_new();

  self->columns = g_ptr_array_new();
  self->scratch = g_string_new(NULL);
  self->sort_column = -1;
  self->scroll_row = EMBER_NO_ROW;

  self->view = GTK_COLUMN_VIEW(gtk_column_view_new(NULL));
  self->list = gtk_widget_get_last_child(GTK_WIDGET(self->view));
  gtk_column_view_set_reorderable(self->view, FALSE);
  g_signal_connect_swapped(self->view, "activate", G_CALLBACK(on_activate), self);
  g_signal_connect_swapped(gtk_column_view_get_sorter(self->view), "changed",
                           G_CALLBACK(ember_table_follow_sorter), self);

  self->scroller = gtk_scrolled_window_new();
  gtk_scrolled_window_set_child(GTK_SCROLLED_WINDOW(self->scroller), GTK_WIDGET(self->view));
  gtk_widget_set_parent(self->scroller, GTK_WIDGET(self));
  g_signal_connect_object(ember_table_get_vadjustment(self), "changed", G_CALLBACK(on_size_changed),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_scrolled_window_get_hadjustment(GTK_SCROLLED_WINDOW(self->scroller)),
                          "changed", G_CALLBACK(on_size_changed), self, G_CONNECT_SWAPPED);
  gtk_widget_set_hexpand(GTK_WIDGET(self), TRUE);
  gtk_widget_set_vexpand(GTK_WIDGET(self), TRUE);

  ember_table_set_model(self, G_LIST_MODEL(positions));
  gtk_widget_set_focusable(GTK_WIDGET(self), TRUE);
  ember_table_install_input(self);
}

GtkWidget *
ember_table_new(const char *label)
{
  return g_object_new(EMBER_TYPE_TABLE, "label", label, NULL);
}

void
ember_table_set_model(EmberTable *self, GListModel *model)
{
  if (self->rows != NULL)
    g_signal_handlers_disconnect_by_data(self->rows, self);
  g_clear_object(&self->selection);
  self->rows = model;
  self->selection = ember_row_selection_new(model);
  g_signal_connect_swapped(self->selection, "chosen", G_CALLBACK(on_chosen), self);
  g_signal_connect_swapped(model, "items-changed", G_CALLBACK(follow_length), self);
  gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
  follow_length(self);
}

void
ember_table_set_length(EmberTable *self, guint length)
{
  /* The length first: clearing the selection fills its row again, which may be gone. */
  ember_lazy_list_update(EMBER_LAZY_LIST(self->rows), length);
  ember_row_selection_set(self->selection, EMBER_NO_ROW);
  ember_table_refresh(self);
}

guint
ember_table_get_length(EmberTable *self)
{
  return g_list_model_get_n_items(self->rows);
}

gboolean
ember_table_is_catching_up(EmberTable *self)
{
  return g_list_model_get_n_items(G_LIST_MODEL(self->selection)) != ember_table_get_length(self);
}

void
ember_table_select(EmberTable *self, guint row)
{
  ember_row_selection_set(self->selection, row);
  /* The arrow keys move on from the focused row. */
  if (gtk_widget_get_focus_child(self->list) != NULL)
    ember_table_focus_row(self, row);
}

void
ember_table_scroll_now(EmberTable *self, guint row)
{
  self->scroll_row = EMBER_NO_ROW;
  if (row >= ember_table_get_length(self))
    return;
  ember_row_selection_reach(self->selection, row);
  self->needs_anchor = TRUE;
  gtk_widget_activate_action(self->list, "list.scroll-to-item", "u", row);
  if (self->scroll_takes_focus ||
      (gtk_widget_get_focus_child(self->list) != NULL && ember_table_is_selected(self, row)))
    ember_table_focus_row(self, row);
  self->scroll_takes_focus = FALSE;
}

/* GTK scrolls by the sizes of the rows, and leaves the list blank if they have none yet. So one
 * frame lays them out first. */
static gboolean
scroll_after_layout(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  EmberTable *self = EMBER_TABLE(widget);

  if (!self->scroll_has_waited) {
    self->scroll_has_waited = TRUE;
    return G_SOURCE_CONTINUE;
  }
  self->scroll_tick = 0;
  if (gtk_widget_get_mapped(widget))
    ember_table_scroll_now(self, self->scroll_row);
  return G_SOURCE_REMOVE;
}

void
ember_table_scroll_to(EmberTable *self, guint row)
{
  self->scroll_row = row;
  self->scroll_has_waited = FALSE;
  if (row != EMBER_NO_ROW && self->scroll_tick == 0)
    self->scroll_tick =
        gtk_widget_add_tick_callback(GTK_WIDGET(self), scroll_after_layout, NULL, NULL);
}

void
ember_table_move_focus_to(EmberTable *self, guint row)
{
  self->scroll_takes_focus = row < ember_table_get_length(self);
  ember_table_scroll_to(self, row);
}

void
ember_table_set_least_rows(EmberTable *self, guint n_rows)
{
  GtkWidget *headers = gtk_widget_get_first_child(GTK_WIDGET(self->view));
  int header_height;

  gtk_widget_measure(headers, GTK_ORIENTATION_VERTICAL, -1, &header_height, NULL, NULL, NULL);
  gtk_scrolled_window_set_min_content_height(
      GTK_SCROLLED_WINDOW(self->scroller),
      header_height + (int) n_rows * ember_cell_get_height(GTK_WIDGET(self->view)) + BOTTOM_MARGIN);
}

GtkAdjustment *
ember_table_get_vadjustment(EmberTable *self)
{
  return gtk_scrolled_window_get_vadjustment(GTK_SCROLLED_WINDOW(self->scroller));
}

guint
ember_table_get_selected(EmberTable *self)
{
  return gtk_bitset_get_minimum(ember_row_selection_get(self->selection));
}

gboolean
ember_table_is_selected(EmberTable *self, guint row)
{
  return gtk_bitset_contains(ember_row_selection_get(self->selection), row);
}

void
ember_table_fill(const EmberTableColumn *column, guint row, EmberCellContent *content)
{
  *content = (EmberCellContent){ .scratch = g_string_truncate(column->table->scratch, 0) };
  if (column->spec.fill != NULL)
    column->spec.fill(column->owner, row, column->spec.id, content);
}
