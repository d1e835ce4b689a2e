/* All that EmberTable assumes of GtkColumnView beyond its documented interface. GTK 4.8 has no
 * public way to do these things. tests/app/widgets/test-gtk-internals.c checks each assumption, so
 * on a GTK where one no longer holds, that test fails and this is the file to change. */
#pragma once

#include <gtk/gtk.h>

/* A list view that is at its top makes widgets for about this many rows, however few it shows. */
#define EMBER_LIST_ROWS_WITH_WIDGETS 200

/* Assumes that a column view has two children: the row of headers, then a GtkListView. */
GtkWidget *ember_column_view_get_headers(GtkColumnView *view);
GtkWidget *ember_column_view_get_list(GtkColumnView *view);

/* The header of the column that was inserted last, at whichever position, or NULL. Assumes that it
 * is the last in the row of headers. */
GtkWidget *ember_column_view_get_newest_header(GtkColumnView *view);
/* Aligns the title with a column of numbers. Assumes a box of the title and then the arrow. */
void ember_column_header_align_end(GtkWidget *header);

/* The widget of the row that @widget is in, or NULL. Assumes that rows are the list's children. */
GtkWidget *ember_column_view_get_row(GtkColumnView *view, GtkWidget *widget);
/* A widget that a factory made for @row, or NULL. Assumes that these are its grandchildren. */
GtkWidget *ember_column_row_get_cell(GtkWidget *row);

/* Brings @row on screen. It needs the heights of the rows, so they must have been laid out. */
void ember_column_view_scroll_to(GtkColumnView *view, guint row);
/* Makes the list choose anew the rows that have widgets, without moving it.
 *
 * A list keeps widgets around an anchor, the row that it last scrolled to. Rows that come on screen
 * because the list got shorter or the view higher stay blank. This assumes that a "value-changed"
 * of the adjustment chooses an anchor among the rows on screen, even if the value is the same. At
 * the top it makes row 0 the anchor, or else a view that gets lower would scroll by itself. */
void ember_column_view_renew_anchor(GtkColumnView *view);

/* Gives @column a sort arrow. The view's sorter then orders nothing; it only records the choice. */
void ember_column_view_column_make_sortable(GtkColumnViewColumn *column);
/* The sortable column that the user chose, or NULL. Assumes that the view's sorter asks that
 * column's sorter first, and inverts its answer if the order is @descending. */
GtkColumnViewColumn *ember_column_view_get_sort(GtkColumnView *view, gboolean *descending);
