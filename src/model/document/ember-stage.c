#include "ember-stage.h"

#include "ember-resolution.h"

void
ember_stage_clear(EmberStage *self)
{
  g_clear_pointer(&self->analysis, ember_analysis_free);
  g_clear_pointer(&self->inputs, ember_inputs_unref);
  g_clear_pointer(&self->request, ember_request_free);
}

void
ember_stage_resolve(EmberStage *self)
{
  if (self->inputs == NULL)
    return;
  /* The window pins a baseline only within one run. */
  if (self->analysis->runs->len > 1)
    self->analysis->has_base_scope = FALSE;
  ember_analysis_fit(self->analysis, self->inputs->profile);
  g_clear_pointer(&self->request, ember_request_free);
  self->request = ember_analysis_resolve(self->analysis, self->inputs->profile, NULL);
}
