#include "ember-range-drag.h"

#include "ember-job.h"

#define POLL_MILLISECONDS 8
/* A job that runs this long is not waited for, as it may have nothing to do with the range. */
#define PATIENCE_MICROSECONDS 400000

static void
send(EmberRangeDrag *self)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self->document);

  analysis->scope.range = self->wanted;
  self->sent_at = g_get_monotonic_time();
  if (ember_document_get_profile(self->document) != NULL)
    ember_document_apply(self->document, analysis);
}

/* Each edit cancels the work on the one before, so edits at the pointer's pace would show nothing
 * until it stops. */
static gboolean
send_when_drawn(gpointer data)
{
  EmberRangeDrag *self = data;

  if (ember_document_is_busy(self->document) ||
      (ember_job_any_running() && g_get_monotonic_time() - self->sent_at < PATIENCE_MICROSECONDS))
    return G_SOURCE_CONTINUE;
  self->timer = 0;
  send(self);
  return G_SOURCE_REMOVE;
}

void
ember_range_drag_move(EmberRangeDrag *self, EmberDocument *document, gint64 from, gint64 to)
{
  g_return_if_fail(ember_document_get_profile(document) != NULL);

  self->wanted = ember_time_range_on_clock(ember_document_get_profile(document), from, to);
  if (self->document == NULL) {
    self->document = g_object_ref(document);
    self->original = ember_document_get_analysis(document)->scope.range;
    ember_document_begin_step(document);
    send(self);
  } else if (self->timer == 0) {
    /* After the frame that shows the last range. */
    self->timer =
        g_timeout_add_full(G_PRIORITY_DEFAULT_IDLE, POLL_MILLISECONDS, send_when_drawn, self, NULL);
  }
}

void
ember_range_drag_finish(EmberRangeDrag *self)
{
  if (self->document == NULL)
    return;
  g_clear_handle_id(&self->timer, g_source_remove);
  send(self);
  ember_document_end_step(self->document);
  g_clear_object(&self->document);
}

void
ember_range_drag_cancel(EmberRangeDrag *self)
{
  self->wanted = self->original;
  ember_range_drag_finish(self);
}
