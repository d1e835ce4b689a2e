/* The recent profiles as people see them: files by their names, and recordings by their commands.
 * The "recent-files" setting has the order, and announces every change. */
#pragma once

#include <glib.h>

typedef struct {
  char *path;   /* of a recording, its folder */
  char *title;  /* these two are plain text of one line */
  char *detail; /* a file's folder, or a recording's profiler and date */
  gboolean is_recording;
} EmberRecent;

/* An array of at most @limit EmberRecent: those that were opened last, then the other recordings
 * in the cache from the newest. */
GPtrArray *ember_recent_profiles_list(guint limit);
/* Puts @path first, or the recording that it is a run of. */
void ember_recent_profiles_add(const char *path);
/* For a recording that has been deleted. */
void ember_recent_profiles_drop(const char *folder);
