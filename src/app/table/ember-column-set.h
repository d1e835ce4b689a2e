/* The columns of an EmberTable as a whole: their order, which of them fit, which one sorts, and a
 * row across all of them. Columns go by the ids of their EmberColumn. */
#pragma once

#include "ember-table-column.h"

typedef struct _EmberColumnSet EmberColumnSet;

/* Borrows both. Clear the set before @view goes. */
EmberColumnSet *ember_column_set_new(GtkColumnView *view, EmberTableRows *rows);
void ember_column_set_free(EmberColumnSet *self);

void ember_column_set_add(EmberColumnSet *self, const EmberColumn *spec, gpointer owner);
void ember_column_set_clear(EmberColumnSet *self);
/* NULL if there is none. */
EmberTableColumn *ember_column_set_find(const EmberColumnSet *self, int id);

/* Shows the wanted columns that fit into @width; all of them for 0, which is no size yet. */
void ember_column_set_fit(EmberColumnSet *self, int width);
/* As the calls of EmberTableColumn, for each column. */
void ember_column_set_measure(EmberColumnSet *self);
void ember_column_set_refresh(EmberColumnSet *self, gboolean may_shrink);

typedef struct {
  int column; /* -1 for none */
  gboolean reversed;
} EmberColumnSort;

/* The sort outlasts its column's giving way. */
EmberColumnSort ember_column_set_get_sort(const EmberColumnSet *self);
void ember_column_set_set_sort(EmberColumnSet *self, EmberColumnSort sort);
/* To be called when the view's sorter has changed. Returns whether the user changed it. */
gboolean ember_column_set_follow_sorter(EmberColumnSet *self);

/* Whether a cell of @row has the arrow of a tree, or the room for one. */
gboolean ember_column_set_is_tree_row(const EmberColumnSet *self, guint row);
/* Appends the cells of @row, or the titles for EMBER_NO_ROW, as a line with tabs. */
void ember_column_set_append_line(const EmberColumnSet *self, GString *text, guint row);
