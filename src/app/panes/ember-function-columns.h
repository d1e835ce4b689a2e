/* The columns of the function list: what their cells say, and which of them are on show. The id of
 * each is the EmberOrderKey that sorts by it. */
#pragma once

#include "ember-function-list.h"
#include "ember-table.h"

/* Its owner fills it in, and keeps it as long as the table. */
typedef struct {
  EmberTable *table;
  EmberFunctionList *list;
  EmberDocument *document;
  EmberMeasure measure;      /* the cost that a comparison shows */
  gint64 parent_cost;        /* that of the chosen group, or 0 */
  gint64 second_parent_cost; /* the same in the second event */
} EmberFunctionColumns;

void ember_function_columns_add(EmberFunctionColumns *self);
/* Shows those that the list's Snapshots have something for. */
void ember_function_columns_choose(EmberFunctionColumns *self);
