/* Work on another thread whose result is only wanted while it is the newest. The owner keeps a
 * GCancellable pointer as a slot: starting a job there cancels the one before, and a cancelled job
 * is never heard of again. */
#pragma once

#include <gio/gio.h>

typedef struct {
  /* On a worker. It may touch only @input and what is immutable. NULL with no error is a result. */
  gpointer (*work)(gpointer input, GCancellable *cancellable, GError **error);
  /* On the main thread. Takes @result, which is NULL if there is an @error. */
  void (*done)(gpointer owner, gpointer result, const GError *error);
  GDestroyNotify free_input;  /* may be NULL; called on the main thread */
  GDestroyNotify free_result; /* for a result that came too late; may be NULL */
} EmberJobType;

/* Takes @input; @type must be static. @owner is not referenced, so it cancels @slot when it is
 * disposed. The slot is NULL whenever no job runs in it, and already so in done(). */
void ember_job_start(GCancellable **slot, const EmberJobType *type, gpointer owner, gpointer input);
void ember_job_cancel(GCancellable **slot);

/* Whether any job of the process, cancelled ones too, has yet to come back. */
gboolean ember_job_any_running(void);
/* Runs the main loop until none has, but for no more than a moment: a read may block for ever. */
void ember_job_wait_briefly(void);
