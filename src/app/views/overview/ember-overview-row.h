/* One statement of the Overview: a figure with its bar, what it is of, and the way to its evidence.
 */
#pragma once

#include "ember-evidence.h"

typedef struct {
  const char *section; /* the translated title that it stands under, which lasts forever */
  double share;        /* the length of the bar; negative for none */
  const char *name;
  gboolean is_minor; /* it only stands for rows that are left out */
  /* These may be NULL. */
  const char *figure;
  const char *detail;   /* beside the name */
  const char *sentence; /* below the name */
  const char *cost;     /* at the far end */
} EmberOverviewRowText;

#define EMBER_TYPE_OVERVIEW_ROW (ember_overview_row_get_type())
G_DECLARE_FINAL_TYPE(EmberOverviewRow, ember_overview_row, EMBER, OVERVIEW_ROW, GtkListBoxRow)

/* Takes @evidence. */
GtkWidget *ember_overview_row_new(const EmberOverviewRowText *text, EmberEvidence evidence);
const EmberEvidence *ember_overview_row_get_evidence(EmberOverviewRow *self);

/* A GtkListBoxUpdateHeaderFunc that puts a title over the first row of each section. */
void ember_overview_row_update_header(GtkListBoxRow *row, GtkListBoxRow *before, gpointer data);
