/* Where the program's own data is. It is found from the path of the running program, so that it
 * works from the build folder and from any prefix without a variable being set. */
#pragma once

#include <glib.h>

/* The folder of the compiled settings schema, or NULL if it is not near the program. */
char *ember_find_schema_folder(void);
/* The demo profile, or NULL. Its sources are beside it. */
char *ember_find_demo(void);
