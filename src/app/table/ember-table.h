/* EmberTable is a scrolled GtkColumnView over rows that are mere positions. Its owner keeps the
 * data, in the order on show, and fills a cell when asked. New costs or another order refresh
 * the cells in place, so a million rows cost no more than a screenful. A tree is a table of its
 * visible nodes, with indents and expanders. Ctrl+C copies the selected rows.
 *
 * Signals, which only the user causes:
 *   row-selected (guint row)                    it alone is now selected
 *   row-activated (guint row)                   double click, Enter or Space
 *   row-expand (guint row, gboolean open)       its arrow, or Right and Left on any row of a tree
 *   row-menu (guint row, double x, double y)    right click or Menu; x and y are the table's
 *   sort-changed ()                             see ember_table_get_sort() */
#pragma once

#include "ember-column.h"

#define EMBER_TYPE_TABLE (ember_table_get_type())
G_DECLARE_FINAL_TYPE(EmberTable, ember_table, EMBER, TABLE, GtkWidget)

/* In a template, set the "label" property: the table's accessible name. */
GtkWidget *ember_table_new(const char *label);

/* Copies @column, whose strings must last. @owner is not referenced. */
void ember_table_add_column(EmberTable *self, const EmberColumn *column, gpointer owner);
gboolean ember_table_get_column_visible(EmberTable *self, int column);
void ember_table_set_column_visible(EmberTable *self, int column, gboolean visible);
void ember_table_set_column_title(EmberTable *self, int column, const char *title);
void ember_table_remove_columns(EmberTable *self);

/* Shows the items of an EmberLazyList in place of bare positions. The list then decides the
 * length, and its owner calls ember_table_refresh() when it has changed. */
void ember_table_set_model(EmberTable *self, GListModel *model);
/* Call whenever the data has changed: it fills every cell again, and clears the selection. */
void ember_table_set_length(EmberTable *self, guint length);
guint ember_table_get_length(EmberTable *self);
/* Fills every cell again, for the same rows. */
void ember_table_refresh(EmberTable *self);
/* The same after only a sort or a search: no column gets narrower, so none jumps. */
void ember_table_reorder(EmberTable *self);

/* Selects @row alone, or nothing for EMBER_NO_ROW. */
void ember_table_select(EmberTable *self, guint row);
/* Brings @row on screen, after the next frame. */
void ember_table_scroll_to(EmberTable *self, guint row);
/* The same, and @row takes the keyboard focus. */
void ember_table_move_focus_to(EmberTable *self, guint row);
/* Makes the table high enough for that many rows. */
void ember_table_set_least_rows(EmberTable *self, guint n_rows);
GtkAdjustment *ember_table_get_vadjustment(EmberTable *self);
/* The first selected row, or EMBER_NO_ROW. */
guint ember_table_get_selected(EmberTable *self);
gboolean ember_table_is_selected(EmberTable *self, guint row);

/* The column that the rows should be ordered by, or -1. The natural order is numbers from the
 * largest and text from A to Z; @reversed may be NULL. */
int ember_table_get_sort(EmberTable *self, gboolean *reversed);
void ember_table_set_sort(EmberTable *self, int column, gboolean reversed);

/* The text of one cell. */
char *ember_table_get_text(EmberTable *self, guint row, int column);
/* The selected rows under their titles, with tabs between the columns; NULL if there are none. */
char *ember_table_copy_selected(EmberTable *self);
/* The row that a cell of the owner's making stands for now. */
guint ember_table_get_cell_row(GtkWidget *cell);
