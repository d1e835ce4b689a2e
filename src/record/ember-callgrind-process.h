/* Programs that are running under Callgrind, and asking them for a dump.
 *
 * The pid in a profile proves nothing: the file may be from another machine, or the pid may have
 * been given out again. So a process is found only if it is the user's own, is Callgrind, and
 * writes its dumps to that very file. All of these block. */
#pragma once

#include "ember-profile.h"

typedef struct {
  GPid pid;
  char *output; /* the absolute path of its file, to which a dump adds its number */

  /* Private. */
  char *vgdb_prefix;
  char *user;
  char *host;
} EmberCallgrindProcess;

/* These return arrays of EmberCallgrindProcess, which may be empty. */

/* Those that wrote parts of @profile. */
GPtrArray *ember_callgrind_find_for_profile(const EmberProfile *profile);
/* The one that has begun the file at @path, which stays empty until it ends. */
GPtrArray *ember_callgrind_find_for_empty_file(const char *path);

/* Whether opening @path, a file or a folder, brings all the dumps of @self. */
gboolean ember_callgrind_process_is_brought_by(const EmberCallgrindProcess *self, const char *path);

/* Returns when each of @processes, which have just been found, has written a dump or has ended. It
 * cannot be cancelled, as stopping vgdb midway could harm the program. */
gboolean ember_callgrind_dump(const GPtrArray *processes, GError **error);
/* Has a dump written by each process that writes into @folder, which is a recording's own. Then
 * keeps a copy of its files as the run @destination, in place of an earlier one. */
gboolean ember_callgrind_dump_recording(const char *folder, const char *destination,
                                        GError **error);
