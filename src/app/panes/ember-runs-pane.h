/* The runs that are being compared, with their totals. Here they are named, removed and put on a
 * side. It is of use while ember_document_is_comparing(). */
#pragma once

#include "ember-view.h"

/* The ids of its table's columns. */
enum {
  EMBER_RUNS_SIDE,
  EMBER_RUNS_NAME,
  EMBER_RUNS_TOTAL,
  EMBER_RUNS_BUTTON,
};

#define EMBER_TYPE_RUNS_PANE (ember_runs_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberRunsPane, ember_runs_pane, EMBER, RUNS_PANE, EmberView)
