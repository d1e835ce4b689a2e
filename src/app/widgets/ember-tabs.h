/* A row of flat tabs for a GtkStack. When they do not all fit, it shows the current one and as many
 * others as do, and a menu at its end lists them all. The stack starts empty and only gains pages.
 *
 * A template sets "stack", and "label", its accessible name. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_TABS (ember_tabs_get_type())
G_DECLARE_FINAL_TYPE(EmberTabs, ember_tabs, EMBER, TABS, AdwBin)
