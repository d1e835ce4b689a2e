/* One column of an EmberTable. It makes and fills its cells, and is as wide as its widest number.
 */
#pragma once

#include "ember-table-geometry.h"
#include "ember-table-rows.h"

typedef struct _EmberTableColumn EmberTableColumn;

/* It starts out of @view. Copies @spec, and borrows the rest. */
EmberTableColumn *ember_table_column_new(const EmberColumn *spec, gpointer owner,
                                         GtkColumnView *view, EmberTableRows *rows);
void ember_table_column_free(EmberTableColumn *self);

/* Its title is the one last set. */
const EmberColumn *ember_table_column_get_spec(const EmberTableColumn *self);
void ember_table_column_set_title(EmberTableColumn *self, const char *title);

/* Whether the owner wants it shown; it may still have to give way. */
gboolean ember_table_column_is_wanted(const EmberTableColumn *self);
void ember_table_column_set_wanted(EmberTableColumn *self, gboolean wanted);

/* What it asks of ember_fit_columns(). */
EmberColumnFit ember_table_column_get_fit(const EmberTableColumn *self);
/* Takes that answer: it goes into the view at @position, or out of it. */
void ember_table_column_apply_fit(EmberTableColumn *self, const EmberColumnFit *fit,
                                  guint position);
/* NULL while it is out of the view. */
GtkColumnViewColumn *ember_table_column_get_view_column(const EmberTableColumn *self);
/* Works out its width again, in the view's present font. */
void ember_table_column_measure(EmberTableColumn *self);

/* Asks the owner for a cell. The strings of @content last until the next call. */
void ember_table_column_fill(const EmberTableColumn *self, guint row, EmberCellContent *content);
/* Fills all its cells again. It may get wider, and with @may_shrink also narrower. */
void ember_table_column_refresh(EmberTableColumn *self, gboolean may_shrink);
