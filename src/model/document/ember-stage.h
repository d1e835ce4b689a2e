/* An Analysis with the files that it names, and what it asks in the ids of their profile. A
 * document has one on show and, while it reads other files, a second. Only the document needs it.
 */
#pragma once

#include "ember-inputs.h"
#include "ember-snapshot-set.h"

typedef struct {
  EmberAnalysis *analysis;
  EmberInputs *inputs; /* these two are NULL until the files are read */
  EmberRequest *request;
} EmberStage;

void ember_stage_clear(EmberStage *self);
/* Makes the request anew. Call it after each change of the Analysis or the Inputs. */
void ember_stage_resolve(EmberStage *self);
