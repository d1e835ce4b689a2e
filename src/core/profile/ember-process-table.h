/* Which parts of a profile belong to one process. Parts with a pid do if their run, host and pid
 * are the same. Those without one do if they came from one file and name the same process. */
#pragma once

#include "ember-profile.h"

typedef struct {
  const char *name; /* or "" */
  const char *host; /* or "" */
  gint64 pid;       /* 0 if unknown */
  /* "make (4242)", "Process 4242", "make" or the name of its file. It is not translated, as the
   * names of parts are not, and it may hold a command's arguments. */
  const char *title;
  guint32 first_part;
  guint32 n_parts;
} EmberProcessInfo;

/* The fields are public and read-only. */
typedef struct {
  EmberProcessInfo *processes; /* in the order of their first parts */
  guint32 n_processes;
  guint32 *process_of; /* by part */
  gboolean has_many_hosts;

  /* Private. */
  GStringChunk *titles;
} EmberProcessTable;

/* It lasts as long as the profile. */
const EmberProcessTable *ember_profile_get_processes(const EmberProfile *self);
