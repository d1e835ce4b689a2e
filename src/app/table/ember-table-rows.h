/* EmberTableRows owns the rows of a table's GtkColumnView: their model, their selection, which of
 * them has the focus, and scrolling to one. It spreads the making and dropping of row widgets over
 * several frames.
 *
 * Signal: chosen (), when the user has changed the selection. */
#pragma once

#include "ember-column.h"

#define EMBER_TYPE_TABLE_ROWS (ember_table_rows_get_type())
G_DECLARE_FINAL_TYPE(EmberTableRows, ember_table_rows, EMBER, TABLE_ROWS, GObject)

/* @view is in a GtkScrolledWindow, and is not referenced: dispose of the rows before it goes. They
 * can still be counted afterwards. */
EmberTableRows *ember_table_rows_new(GtkColumnView *view, GListModel *model);
void ember_table_rows_set_model(EmberTableRows *self, GListModel *model);
GListModel *ember_table_rows_get_model(EmberTableRows *self);
guint ember_table_rows_get_length(EmberTableRows *self);

const GtkBitset *ember_table_rows_get_selection(EmberTableRows *self);
/* Both select @row alone. Only the second counts as the user's choice. */
void ember_table_rows_select(EmberTableRows *self, guint row);
void ember_table_rows_choose(EmberTableRows *self, guint row);

/* Ties @cell to the row of @item, or for NULL unties it. */
void ember_table_rows_bind_cell(GtkWidget *cell, GtkListItem *item);
/* The row that @cell is tied to, which may be past the end, or EMBER_NO_ROW. */
guint ember_table_rows_get_cell_row(GtkWidget *cell);
/* The row that @widget is in, or EMBER_NO_ROW. @widget may be NULL. */
guint ember_table_rows_find(EmberTableRows *self, GtkWidget *widget);

/* The widget of the row that has the keyboard focus, or NULL. */
GtkWidget *ember_table_rows_get_focused(EmberTableRows *self);
/* Fails unless @row is near enough to the screen to have a widget. */
gboolean ember_table_rows_focus(EmberTableRows *self, guint row);

/* Scrolls after the next frame, or once the view is shown. With @focus, @row takes the focus. */
void ember_table_rows_scroll_to(EmberTableRows *self, guint row, gboolean focus);
/* Scrolls at once, if the view has a size. */
void ember_table_rows_scroll_now(EmberTableRows *self, guint row);

/* To be called after each frame is painted. If the view was resized or scrolled for that frame, it
 * fills any rows that GTK left blank, and returns TRUE. */
gboolean ember_table_rows_finish_frame(EmberTableRows *self);
