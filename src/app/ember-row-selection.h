/* A selection of rows by position. GTK's own selection models follow items, so they fetch every
 * selected one, which would defeat a lazy list. It also passes new rows on in a few steps, as a
 * list view makes two hundred rows of widgets for them, which is too much for one frame.
 *
 * Signal: chosen (), when the user, not ember_row_selection_set(), has changed the selection. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_ROW_SELECTION (ember_row_selection_get_type())
G_DECLARE_FINAL_TYPE(EmberRowSelection, ember_row_selection, EMBER, ROW_SELECTION, GObject)

/* @model may change only at its end. */
EmberRowSelection *ember_row_selection_new(GListModel *model);
/* Selects @row alone, or nothing if there is no such row. */
void ember_row_selection_set(EmberRowSelection *self, guint row);
const GtkBitset *ember_row_selection_get(EmberRowSelection *self);
/* Passes on all rows at once, if @row is among those that are still held back. */
void ember_row_selection_reach(EmberRowSelection *self, guint row);
