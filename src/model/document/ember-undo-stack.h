/* The steps of undo and redo. Each is the Analysis as it was before a change of its filters or its
 * time range, and only those two are taken back. */
#pragma once

#include "ember-analysis.h"

typedef enum {
  EMBER_STEP_BACK,
  EMBER_STEP_FORWARD,
} EmberStepDirection;

typedef struct _EmberUndoStack EmberUndoStack;

EmberUndoStack *ember_undo_stack_new(void);
void ember_undo_stack_free(EmberUndoStack *self);
void ember_undo_stack_clear(EmberUndoStack *self);

/* Notes a step if the edit from @before to @after is one. */
void ember_undo_stack_record(EmberUndoStack *self, const EmberAnalysis *before,
                             const EmberAnalysis *after);
/* Between these two nothing is recorded, and then the whole way from the first @current to the
 * second is one edit. The second returns FALSE if the stack was cleared meanwhile. */
void ember_undo_stack_begin(EmberUndoStack *self, const EmberAnalysis *current);
gboolean ember_undo_stack_end(EmberUndoStack *self, const EmberAnalysis *current);
/* Forgets the last steps that lead back to @current, as after a filter that failed. */
void ember_undo_stack_drop_idle_steps(EmberUndoStack *self, const EmberAnalysis *current);

gboolean ember_undo_stack_can_step(const EmberUndoStack *self, EmberStepDirection direction);
/* Edits @analysis, which must be the current one. */
void ember_undo_stack_step(EmberUndoStack *self, EmberStepDirection direction,
                           EmberAnalysis *analysis);
