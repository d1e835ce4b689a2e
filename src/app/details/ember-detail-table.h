/* EmberDetailTable lists functions with their costs inside an EmberView. It sorts them, selects the
 * one that is activated, and has the menu of every function. */
#pragma once

#include "ember-table.h"

#include <adwaita.h>

typedef struct {
  guint32 function;
  guint32 target; /* the function that it calls, for EMBER_DETAIL_TARGET */
  EmberCosts costs;
  gint64 second_cost;
  gboolean lacks_costs;
  guint32 nearest; /* distances, in calls */
  guint32 farthest;
  gboolean stands_out;
  gboolean is_plain; /* its name needs no badge, as all rows would have the same */
} EmberDetailRow;

typedef enum {
  EMBER_DETAIL_INCLUSIVE,
  EMBER_DETAIL_SELF,
  EMBER_DETAIL_SECOND, /* inclusive, in the second event */
  EMBER_DETAIL_CALLS,
  EMBER_DETAIL_DISTANCE,
  EMBER_DETAIL_FUNCTION,
  EMBER_DETAIL_TARGET,
  EMBER_DETAIL_LOCATION,
} EmberDetailColumn;

#define EMBER_TYPE_DETAIL_TABLE (ember_detail_table_get_type())
G_DECLARE_FINAL_TYPE(EmberDetailTable, ember_detail_table, EMBER, DETAIL_TABLE, AdwBin)

/* @label is its accessible name, and @empty what it says without rows. If it @is_path, the order of
 * the rows is a call stack, which can be copied and cannot be sorted. */
EmberDetailTable *ember_detail_table_new(const char *label, const char *empty, gboolean is_path);
EmberTable *ember_detail_table_get_table(EmberDetailTable *self);

/* The texts must last; @tooltip may be NULL. */
void ember_detail_table_add_column(EmberDetailTable *self, EmberDetailColumn column,
                                   const char *title, const char *tooltip);

/* Shows @rows, a GArray of EmberDetailRow, with percentages of @whole. Without @second, there is no
 * EMBER_DETAIL_SECOND. The pointers are borrowed until the next call. */
void ember_detail_table_show(EmberDetailTable *self, const EmberSnapshot *snapshot,
                             const EmberSnapshot *second, const GArray *rows, gint64 whole);
void ember_detail_table_clear(EmberDetailTable *self);

/* Two tables side by side, each half as wide. */
GtkWidget *ember_detail_table_pair(EmberDetailTable *left, EmberDetailTable *right);
