/* A profile's parts as a tree of hosts, processes and threads. The user chooses those that count.
 */
#pragma once

#include "ember-view.h"

typedef enum {
  EMBER_PARTS_COLUMN_ACTIVE,
  EMBER_PARTS_COLUMN_NUMBER,
  EMBER_PARTS_COLUMN_NAME,
  EMBER_PARTS_COLUMN_COST,
} EmberPartsColumn;

#define EMBER_TYPE_PARTS_PANE (ember_parts_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberPartsPane, ember_parts_pane, EMBER, PARTS_PANE, EmberView)

void ember_parts_pane_set_least_rows(EmberPartsPane *self, guint n_rows);
