/* The profiles that were opened last, newest first. They are kept in the "recent-files" setting. */
#pragma once

#include <glib.h>

/* FALSE if the user has switched the desktop's file history off. Then nothing is added. */
gboolean ember_recent_is_enabled(void);
void ember_recent_add(const char *path);
void ember_recent_remove(const char *path);
GStrv ember_recent_list(void);

/* The folder of @path as people read it, with "~" for the home folder. */
char *ember_recent_describe_folder(const char *path);
