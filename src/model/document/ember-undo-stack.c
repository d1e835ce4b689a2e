#include "ember-undo-stack.h"

#define UNDONE (EMBER_ASPECT_FILTERS | EMBER_ASPECT_RANGE)

struct _EmberUndoStack {
  GPtrArray *steps[2];  /* EmberAnalysis, by direction */
  EmberAnalysis *begun; /* where the step that is under way began, or NULL */
};

EmberUndoStack *
ember_undo_stack_new(void)
{
  EmberUndoStack *self = g_new0(EmberUndoStack, 1);

  for (guint i = 0; i < G_N_ELEMENTS(self->steps); i++)
    self->steps[i] = g_ptr_array_new_with_free_func((GDestroyNotify) ember_analysis_free);
  return self;
}

void
ember_undo_stack_free(EmberUndoStack *self)
{
  g_ptr_array_unref(self->steps[EMBER_STEP_BACK]);
  g_ptr_array_unref(self->steps[EMBER_STEP_FORWARD]);
  g_clear_pointer(&self->begun, ember_analysis_free);
  g_free(self);
}

void
ember_undo_stack_clear(EmberUndoStack *self)
{
  g_clear_pointer(&self->begun, ember_analysis_free);
  g_ptr_array_set_size(self->steps[EMBER_STEP_BACK], 0);
  g_ptr_array_set_size(self->steps[EMBER_STEP_FORWARD], 0);
}

void
ember_undo_stack_record(EmberUndoStack *self, const EmberAnalysis *before,
                        const EmberAnalysis *after)
{
  const EmberAspects differ = ember_analysis_compare(before, after);

  /* Swapping the sides moves two ranges, and undoing one would leave both sides the same. */
  if (self->begun != NULL || !(differ & UNDONE) || (differ & EMBER_ASPECT_BASE_SCOPE))
    return;
  g_ptr_array_add(self->steps[EMBER_STEP_BACK], ember_analysis_copy(before));
  g_ptr_array_set_size(self->steps[EMBER_STEP_FORWARD], 0);
}

void
ember_undo_stack_begin(EmberUndoStack *self, const EmberAnalysis *current)
{
  if (self->begun == NULL)
    self->begun = ember_analysis_copy(current);
}

gboolean
ember_undo_stack_end(EmberUndoStack *self, const EmberAnalysis *current)
{
  g_autoptr(EmberAnalysis) begun = g_steal_pointer(&self->begun);

  if (begun != NULL)
    ember_undo_stack_record(self, begun, current);
  return begun != NULL;
}

void
ember_undo_stack_drop_idle_steps(EmberUndoStack *self, const EmberAnalysis *current)
{
  GPtrArray *steps = self->steps[EMBER_STEP_BACK];

  while (steps->len > 0 &&
         !(ember_analysis_compare(steps->pdata[steps->len - 1], current) & UNDONE))
    g_ptr_array_remove_index(steps, steps->len - 1);
}

gboolean
ember_undo_stack_can_step(const EmberUndoStack *self, EmberStepDirection direction)
{
  return self->steps[direction]->len > 0;
}

void
ember_undo_stack_step(EmberUndoStack *self, EmberStepDirection direction, EmberAnalysis *analysis)
{
  GPtrArray *from = self->steps[direction];

  g_return_if_fail(from->len > 0);

  g_ptr_array_add(self->steps[!direction], ember_analysis_copy(analysis));
  ember_analysis_take(analysis, from->pdata[from->len - 1], UNDONE);
  g_ptr_array_remove_index(from, from->len - 1);
}
