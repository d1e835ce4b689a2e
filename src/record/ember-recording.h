/* EmberRecording runs a command under a profiler, once or several times, and keeps each run with
 * all its processes. It lives on the main thread.
 *
 * Signals:
 *   output (const char *text)   what the command or the profiler printed, as UTF-8
 *   next-run ()                 a run has been kept, and the next has started
 *   finished ()
 *
 * Dropping the last reference kills the command, and deletes the run that was under way. */
#pragma once

#include "ember-profiler.h"

#define EMBER_MAX_RUNS 1000U

typedef enum {
  /* The command has our standard input, output and error, and there is no "output" signal. */
  EMBER_RECORDING_SHARE_STREAMS = 1 << 0,
  /* The destination may be an earlier recording. */
  EMBER_RECORDING_REPLACE = 1 << 1,
  /* The run will be compared with others. So it is kept only if it is whole, and processes that the
   * command leaves running are ended. */
  EMBER_RECORDING_ONE_OF_MANY = 1 << 2,
  /* Nothing is kept: the run is only to warm caches. */
  EMBER_RECORDING_DISCARD = 1 << 3,
} EmberRecordingFlags;

#define EMBER_TYPE_RECORDING (ember_recording_get_type())
G_DECLARE_FINAL_TYPE(EmberRecording, ember_recording, EMBER, RECORDING, GObject)

/* @destination names the run (see ember-run-folder.h), or for several runs a new or empty folder.
 * With NULL they go into the user's cache. */
EmberRecording *ember_recording_start(const EmberRecordOptions *options, guint n_runs,
                                      const char *destination, EmberRecordingFlags flags,
                                      GError **error);
/* Interrupts the command as Ctrl+C would, which still gives a profile. A second call kills it. A
 * process that was attached to is left alone. */
void ember_recording_stop(EmberRecording *self);

/* For ember_callgrind_dump_recording(). The folder that Callgrind is writing to, or NULL if no run
 * is under way or the profiler is another; and a path in the user's cache that stays the same. */
const char *ember_recording_get_dump_folder(EmberRecording *self);
const char *ember_recording_name_dump(EmberRecording *self, GError **error);

/* The path of each run that has been kept. A run that was stopped or that failed is kept only if it
 * is the first, as it cannot be compared with whole ones. */
const char *const *ember_recording_get_runs(EmberRecording *self);
/* Sentences on what the runs lack. */
const char *const *ember_recording_get_warnings(EmberRecording *self);
/* Once it has finished: sentences on what went wrong, or NULL. There may still be runs. */
const char *ember_recording_get_problem(EmberRecording *self);
