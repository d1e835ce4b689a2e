/* A function's lines on both sides of a comparison, annotated so that they can be compared. */
#pragma once

#include "ember-comparison.h"
#include "ember-lines.h"

/* Blocks. Fills @annotations. They and @finders are by EmberSideId. @problem is the candidate's, as
 * in ember_annotate_lines(). */
void ember_annotate_sides(const EmberComparison *comparison, guint32 function,
                          EmberFileFinder *const finders[2], EmberAnnotation *annotations[2],
                          GCancellable *cancellable, GError **problem);
