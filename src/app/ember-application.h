/* The application: its command line, the actions that need no window, and the keys. Each start is
 * a process of its own, so that a profile can come from standard input and the tools that it runs
 * are those of the shell that started it. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_APPLICATION (ember_application_get_type())
G_DECLARE_FINAL_TYPE(EmberApplication, ember_application, EMBER, APPLICATION, AdwApplication)

EmberApplication *ember_application_new(void);
