/* Sets a function against the code that most nearly shares its ups and downs from run to run.
 *
 * A busy machine slows some code much and other code hardly at all, so no one speed fits a whole
 * run. The best control for a caller is often its own helper under the other callers. The controls
 * are picked from the runs that are judged, which flatters them. So a contrast may speak against a
 * change, but never proves one. */
#pragma once

#include "ember-witnesses.h"

/* A change, as the logarithm of the candidate's cost over the baseline's. */
typedef struct {
  double ratio;
  double error;
} EmberLogChange;

typedef struct {
  EmberLogChange controls;
  EmberLogChange excess; /* of the function's inclusive cost, beyond that */
} EmberContrast;

/* @sums have all runs of each side, and there are enough runs to see how they differ. Returns FALSE
 * if @function is new or gone, or if too little lies beside it. */
gboolean ember_contrast_measure(EmberContrast *contrast, const EmberNoise *noise,
                                const GArray *witnesses, const EmberSnapshot *const sums[2],
                                guint32 function, EmberSeries series);
