/* A selection of rows by position. GTK's own selection models follow items, so they fetch every
 * selected one, which would defeat a lazy list. It also passes a change of length on in steps, as
 * a list view has two hundred rows of widgets, too many to make or to drop in one frame. Rows that
 * the model has lost stay meanwhile, as items of no list that cannot be selected.
 *
 * Signal: chosen (), when the user, not ember_row_selection_set(), has changed the selection. */
#pragma once

#include <gtk/gtk.h>

#define EMBER_TYPE_ROW_SELECTION (ember_row_selection_get_type())
G_DECLARE_FINAL_TYPE(EmberRowSelection, ember_row_selection, EMBER, ROW_SELECTION, GObject)

/* @model may change only at its end. */
EmberRowSelection *ember_row_selection_new(GListModel *model);
/* Takes a step towards the model's length, and returns whether another is due. The limits count
 * the first rows, which have widgets while the view is at its top. */
gboolean ember_row_selection_step(EmberRowSelection *self, guint most_added, guint most_dropped);
/* Selects @row alone, though it may still be held back, or nothing if there is no such row. */
void ember_row_selection_set(EmberRowSelection *self, guint row);
const GtkBitset *ember_row_selection_get(EmberRowSelection *self);
/* Passes on all rows at once, if @row is among those that are still held back. */
void ember_row_selection_extend_to(EmberRowSelection *self, guint row);
