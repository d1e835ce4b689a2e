/* EmberRecording runs one command under a profiler. It lives on the main thread. The profile goes
 * into a new folder under the user's cache, and is deleted only if the run is abandoned.
 *
 * Signals:
 *   output (const char *text)   what the command or the profiler printed, as UTF-8
 *   finished ()
 *
 * Dropping the last reference while it runs kills the command. */
#pragma once

#include <gio/gio.h>

typedef enum {
  EMBER_PROFILER_CALLGRIND,
  EMBER_PROFILER_PERF,
} EmberProfiler;

typedef struct {
  EmberProfiler profiler;
  const char *command; /* split into words as a shell would, but not run by one */
  const char *folder;  /* where it runs */
  /* For Callgrind. */
  gboolean instructions; /* costs by instruction, and jumps */
  gboolean caches;       /* simulated cache misses and branch prediction */
} EmberRecordOptions;

#define EMBER_TYPE_RECORDING (ember_recording_get_type())
G_DECLARE_FINAL_TYPE(EmberRecording, ember_recording, EMBER, RECORDING, GObject)

gboolean ember_profiler_is_installed(EmberProfiler profiler);

EmberRecording *ember_recording_start(const EmberRecordOptions *options, GError **error);
/* Interrupts the command as Ctrl+C would, which still gives a profile. A second call kills it. */
void ember_recording_stop(EmberRecording *self);

/* Once it has finished: the profile, or NULL if none was written. */
const char *ember_recording_get_profile(EmberRecording *self);
/* Once it has finished: a sentence on what went wrong, or NULL. There may still be a profile. */
const char *ember_recording_get_problem(EmberRecording *self);
