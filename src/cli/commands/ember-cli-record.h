/* What "record" and "bench" share: the options that choose a profiler, and waiting for a recording
 * while passing signals on to it. */
#pragma once

#include "ember-cli.h"
#include "ember-recording.h"

extern const GOptionEntry ember_profiler_option_entries[];

/* Fills in the profiler and its options, once @options has its command or pid. An option that the
 * profiler does not take is a usage error. */
gboolean ember_cli_choose_profiler(EmberRecordOptions *options, GError **error);
/* Keeps every output from replacing the program of @command, or a file that it names. */
void ember_cli_protect_command(const char *const *command);

/* Reads the value of @option, from 1 to @most. A @value of NULL leaves @number as it is. */
gboolean ember_cli_parse_count(const char *option, const char *value, guint most, guint *number,
                               GError **error);
/* The same for "90", "1.5s", "10m" or "2h". */
gboolean ember_cli_parse_seconds(const char *option, const char *value, double *seconds,
                                 GError **error);

/* From this call until the next, SIGINT, SIGTERM and SIGHUP stop the recording that is waited for,
 * and not this program. */
void ember_cli_catch_signals(void);
/* If a signal came, then with @passes_on the program ends by it here, as a shell expects. */
void ember_cli_release_signals(gboolean passes_on);
gboolean ember_cli_is_interrupted(void);

/* Returns when @recording has finished. It is stopped after @seconds, unless that is 0. */
void ember_cli_wait_for(EmberRecording *recording, double seconds);
