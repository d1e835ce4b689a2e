/* No format has a field for an event's accuracy or kind, so this program's exports carry them in a
 * comment: "Accuracy of column 1: sampled, period 250000", or "Accuracy of column 2: exact; peak".
 */
#pragma once

#include "ember-builder.h"

typedef struct {
  guint column; /* from 0 */
  EmberAccuracy accuracy;
  double period;
  EmberEventKind kind;
} EmberAccuracyNote;

/* The period is that of costs that are written as whole numbers. */
char *ember_accuracy_note_format(guint column, const EmberEvent *event);
/* FALSE if @text is no such note. */
gboolean ember_accuracy_note_parse(EmberText text, EmberAccuracyNote *note);
void ember_accuracy_note_apply(const EmberAccuracyNote *self, EmberEvent *event);
