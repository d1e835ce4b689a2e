/* A row of flat tabs for a GtkStack. When they do not all fit, the row scrolls, and a menu at its
 * end lists them.
 *
 * A template sets "stack", and "label", its accessible name. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_TABS (ember_tabs_get_type())
G_DECLARE_FINAL_TYPE(EmberTabs, ember_tabs, EMBER, TABS, AdwBin)
