#include "ember-table-rows.h"

#include "ember-gtk-internals.h"
#include "ember-row-selection.h"

#define ROWS_PER_STEP 24
/* Taken to be on screen while the view has no size. */
#define FIRST_ROWS 40
/* The key under which a bound cell keeps its GtkListItem. */
#define ITEM_KEY "ember-item"

struct _EmberTableRows {
  GObject parent_instance;

  GtkColumnView *view; /* NULL once disposed of */
  GtkWidget *list;
  GListModel *model; /* the selection holds the reference */
  EmberRowSelection *selection;

  guint step_tick;       /* while the view has yet to reach the model's length */
  gboolean has_new_rows; /* for the coming frame */
  gboolean needs_anchor; /* it was resized or scrolled for the frame that is being drawn */

  guint scroll_row; /* to be brought on screen, or EMBER_NO_ROW */
  guint scroll_tick;
  gboolean scroll_has_waited;
  gboolean scroll_takes_focus;
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE(EmberTableRows, ember_table_rows, G_TYPE_OBJECT)

/* Following the model's length. */

/* Away from the top the widgets are those of other rows, so dropping in steps would only make new
 * ones. */
static gboolean
step_towards_length(EmberTableRows *self, guint most_added, guint most_dropped)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));

  return ember_row_selection_step(self->selection, most_added,
                                  gtk_adjustment_get_value(adjustment) == 0 ? most_dropped
                                                                            : G_MAXUINT);
}

static gboolean
step_each_frame(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  EmberTableRows *self = data;
  const gboolean has_new_rows = self->has_new_rows;

  self->has_new_rows = FALSE;
  if (has_new_rows || step_towards_length(self, ROWS_PER_STEP, ROWS_PER_STEP))
    return G_SOURCE_CONTINUE;
  self->step_tick = 0;
  return G_SOURCE_REMOVE;
}

/* The frame that shows new rows has enough to do, so it only makes those that are on screen. */
static void
follow_length(EmberTableRows *self)
{
  GtkWidget *view = GTK_WIDGET(self->view);
  const guint height = gtk_widget_get_height(view);
  const guint on_screen = height > 0 ? 1 + height / ember_cell_get_height(view) : FIRST_ROWS;
  const guint made = g_list_model_get_n_items(G_LIST_MODEL(self->selection));

  self->has_new_rows = TRUE;
  if (step_towards_length(self, on_screen - MIN(made, on_screen), 0) && self->step_tick == 0)
    self->step_tick = gtk_widget_add_tick_callback(view, step_each_frame, self, NULL);
}

static void
on_chosen(EmberTableRows *self)
{
  self->needs_anchor = TRUE;
  g_signal_emit(self, chosen_signal, 0);
}

void
ember_table_rows_set_model(EmberTableRows *self, GListModel *model)
{
  g_return_if_fail(EMBER_IS_TABLE_ROWS(self) && G_IS_LIST_MODEL(model));

  if (self->model != NULL)
    g_signal_handlers_disconnect_by_data(self->model, self);
  g_clear_object(&self->selection);
  self->model = model;
  self->selection = ember_row_selection_new(model);
  g_signal_connect_swapped(self->selection, "chosen", G_CALLBACK(on_chosen), self);
  g_signal_connect_swapped(model, "items-changed", G_CALLBACK(follow_length), self);
  gtk_column_view_set_model(self->view, GTK_SELECTION_MODEL(self->selection));
  follow_length(self);
}

GListModel *
ember_table_rows_get_model(EmberTableRows *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), NULL);

  return self->model;
}

guint
ember_table_rows_get_length(EmberTableRows *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), 0);

  return g_list_model_get_n_items(self->model);
}

/* Rows and their widgets. */

void
ember_table_rows_bind_cell(GtkWidget *cell, GtkListItem *item)
{
  g_object_set_data(G_OBJECT(cell), ITEM_KEY, item);
}

guint
ember_table_rows_get_cell_row(GtkWidget *cell)
{
  GtkListItem *item = g_object_get_data(G_OBJECT(cell), ITEM_KEY);

  return item != NULL ? gtk_list_item_get_position(item) : EMBER_NO_ROW;
}

guint
ember_table_rows_find(EmberTableRows *self, GtkWidget *widget)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), EMBER_NO_ROW);

  GtkWidget *row_widget = ember_column_view_get_row(self->view, widget);
  GtkWidget *cell = row_widget != NULL ? ember_column_row_get_cell(row_widget) : NULL;
  const guint row = cell != NULL ? ember_table_rows_get_cell_row(cell) : EMBER_NO_ROW;

  return row < ember_table_rows_get_length(self) ? row : EMBER_NO_ROW;
}

GtkWidget *
ember_table_rows_get_focused(EmberTableRows *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), NULL);

  return gtk_widget_get_focus_child(self->list);
}

gboolean
ember_table_rows_focus(EmberTableRows *self, guint row)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), FALSE);

  GtkRoot *root = gtk_widget_get_root(self->list);
  GtkWidget *widget = row != EMBER_NO_ROW ? gtk_widget_get_first_child(self->list) : NULL;

  while (widget != NULL && ember_table_rows_find(self, widget) != row)
    widget = gtk_widget_get_next_sibling(widget);
  if (widget == NULL || root == NULL)
    return FALSE;
  self->needs_anchor = TRUE;
  /* Grabbing would pass the focus on to a check box in the row. */
  gtk_root_set_focus(root, widget);
  return TRUE;
}

/* The selection. */

const GtkBitset *
ember_table_rows_get_selection(EmberTableRows *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), NULL);

  return ember_row_selection_get(self->selection);
}

void
ember_table_rows_select(EmberTableRows *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE_ROWS(self));

  ember_row_selection_set(self->selection, row);
  /* The arrow keys move on from the focused row. */
  if (row != EMBER_NO_ROW && ember_table_rows_get_focused(self) != NULL)
    ember_table_rows_focus(self, row);
}

void
ember_table_rows_choose(EmberTableRows *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE_ROWS(self));

  gtk_selection_model_select_item(GTK_SELECTION_MODEL(self->selection), row, TRUE);
}

/* Scrolling. */

static void
scroll(EmberTableRows *self, guint row)
{
  self->scroll_row = EMBER_NO_ROW;
  if (row >= ember_table_rows_get_length(self))
    return;
  ember_row_selection_extend_to(self->selection, row);
  self->needs_anchor = TRUE;
  ember_column_view_scroll_to(self->view, row);
  if (self->scroll_takes_focus || (ember_table_rows_get_focused(self) != NULL &&
                                   gtk_bitset_contains(ember_table_rows_get_selection(self), row)))
    ember_table_rows_focus(self, row);
  self->scroll_takes_focus = FALSE;
}

void
ember_table_rows_scroll_now(EmberTableRows *self, guint row)
{
  g_return_if_fail(EMBER_IS_TABLE_ROWS(self));

  if (gtk_widget_get_height(self->list) > 0)
    scroll(self, row);
}

/* GTK scrolls by the sizes of the rows, and leaves the list blank if they have none yet. So one
 * frame lays them out first. */
static gboolean
scroll_after_layout(GtkWidget *widget, GdkFrameClock *clock, gpointer data)
{
  EmberTableRows *self = data;

  if (!self->scroll_has_waited) {
    self->scroll_has_waited = TRUE;
    return G_SOURCE_CONTINUE;
  }
  self->scroll_tick = 0;
  if (gtk_widget_get_mapped(widget))
    scroll(self, self->scroll_row);
  return G_SOURCE_REMOVE;
}

void
ember_table_rows_scroll_to(EmberTableRows *self, guint row, gboolean focus)
{
  g_return_if_fail(EMBER_IS_TABLE_ROWS(self));

  self->scroll_row = row;
  self->scroll_has_waited = FALSE;
  if (focus)
    self->scroll_takes_focus = row < ember_table_rows_get_length(self);
  if (row != EMBER_NO_ROW && self->scroll_tick == 0)
    self->scroll_tick =
        gtk_widget_add_tick_callback(GTK_WIDGET(self->view), scroll_after_layout, self, NULL);
}

gboolean
ember_table_rows_finish_frame(EmberTableRows *self)
{
  g_return_val_if_fail(EMBER_IS_TABLE_ROWS(self), FALSE);

  if (!self->needs_anchor)
    return FALSE;
  self->needs_anchor = FALSE;
  if (ember_table_rows_get_length(self) > 0 && gtk_widget_get_height(self->list) > 0)
    ember_column_view_renew_anchor(self->view);
  return TRUE;
}

static void
on_resized(EmberTableRows *self)
{
  self->needs_anchor = TRUE;
}

static void
on_mapped(EmberTableRows *self)
{
  self->needs_anchor = FALSE;
  ember_table_rows_scroll_to(self, self->scroll_row, FALSE);
}

/* The type. */

static void
ember_table_rows_dispose(GObject *object)
{
  EmberTableRows *self = EMBER_TABLE_ROWS(object);

  if (self->view != NULL) {
    if (self->step_tick != 0)
      gtk_widget_remove_tick_callback(GTK_WIDGET(self->view), self->step_tick);
    if (self->scroll_tick != 0)
      gtk_widget_remove_tick_callback(GTK_WIDGET(self->view), self->scroll_tick);
    g_signal_handlers_disconnect_by_data(self->model, self);
    gtk_column_view_set_model(self->view, NULL);
    self->view = NULL;
  }
  G_OBJECT_CLASS(ember_table_rows_parent_class)->dispose(object);
}

static void
ember_table_rows_finalize(GObject *object)
{
  g_object_unref(EMBER_TABLE_ROWS(object)->selection);
  G_OBJECT_CLASS(ember_table_rows_parent_class)->finalize(object);
}

static void
ember_table_rows_class_init(EmberTableRowsClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_table_rows_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_table_rows_finalize;
  chosen_signal = g_signal_new("chosen", EMBER_TYPE_TABLE_ROWS, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 0);
}

static void
ember_table_rows_init(EmberTableRows *self)
{
  self->scroll_row = EMBER_NO_ROW;
}

EmberTableRows *
ember_table_rows_new(GtkColumnView *view, GListModel *model)
{
  g_return_val_if_fail(GTK_IS_COLUMN_VIEW(view) && G_IS_LIST_MODEL(model), NULL);

  EmberTableRows *self = g_object_new(EMBER_TYPE_TABLE_ROWS, NULL);

  self->view = view;
  self->list = ember_column_view_get_list(view);
  g_signal_connect_object(view, "map", G_CALLBACK(on_mapped), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view)), "changed",
                          G_CALLBACK(on_resized), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(view)), "changed",
                          G_CALLBACK(on_resized), self, G_CONNECT_SWAPPED);
  ember_table_rows_set_model(self, model);
  return self;
}
