/* Where the window shows what a row of the Overview states. */
#pragma once

#include "ember-overview.h"
#include "ember-view.h"

/* A plain value that owns its arrays, and borrows the rest from the Overview. All but the function
 * may be zeroed. */
typedef struct {
  guint32 function;       /* to select, or EMBER_NONE */
  GArray *path;           /* the stack on which to select it */
  EmberPosition position; /* the line on which to select it */
  const char *event;      /* to measure */
  const char *object;     /* to focus on */
  GArray *parts;          /* guint32: the only ones to count */
  const char *page;       /* to show in place of the flame graph */
  gboolean is_symbols;    /* the Symbols dialog, and nothing else */
} EmberEvidence;

EmberEvidence ember_evidence_for_finding(const EmberOverviewFinding *finding);
void ember_evidence_clear(EmberEvidence *self);

/* Translated words for what showing it does. */
const char *ember_evidence_describe(const EmberEvidence *self);
void ember_evidence_show(const EmberEvidence *self, EmberView *view);
