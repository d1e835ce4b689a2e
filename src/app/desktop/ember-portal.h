/* What differs inside a Flatpak sandbox. */
#pragma once

#include <gio/gio.h>

gboolean ember_is_sandboxed(void);

/* The path at which to read a file or folder that the user chose, or NULL if it is not local. The
 * portal hands over a file alone, so where its real path can be read too, that is preferred: its
 * sibling dumps and its sources are there. */
char *ember_get_path_for_reading(GFile *file);
