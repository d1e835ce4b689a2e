/* What /proc says of the processes that are running. Those that have ended and only wait to be
 * reaped do not count, nor do the kernel's threads. */
#pragma once

#include "ember-basics.h"

typedef struct {
  GPid pid;
  char *name; /* the kernel's short name for it, as UTF-8 */
} EmberProcess;

/* The GPids of the processes in @session. */
GArray *ember_processes_list_session(GPid session);

/* The user's other processes as EmberProcess, the latest first. */
GArray *ember_processes_list_own(void);

/* The name of @pid, or an error unless it is running and the user's own. Under sudo, the processes
 * of the user who ran that are own too. */
char *ember_processes_name_own(GPid pid, GError **error);

/* When @pid started, on the clock of g_get_real_time(); G_MAXINT64 unless it is running. */
gint64 ember_processes_get_start_time(GPid pid);
