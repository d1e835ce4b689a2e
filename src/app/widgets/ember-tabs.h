/* A row of flat tabs for a GtkStack. When they do not all fit, it shows the current one and as many
 * others as do, and a menu at its end lists them all. The stack starts empty and only gains pages.
 *
 * A template sets "stack", and "label", its accessible name. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_TABS (ember_tabs_get_type())
G_DECLARE_FINAL_TYPE(EmberTabs, ember_tabs, EMBER, TABS, AdwBin)

/* A spare page has a tab only while it is on show. Else the menu at the end offers it. */
void ember_tabs_set_spare(EmberTabs *self, const char *name, gboolean is_spare);
/* The name of the page of a tab, counting those that there are from 0; NULL past the last. */
const char *ember_tabs_get_name(EmberTabs *self, guint index);
