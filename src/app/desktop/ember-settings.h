/* The user's settings. The keys are in data/org.emberscope.Emberscope.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* One object for the whole process; not to be freed. */
GSettings *ember_settings_get(void);
