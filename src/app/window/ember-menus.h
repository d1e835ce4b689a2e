/* The window's menus whose items depend on the profile or on the user's history. Their items
 * activate the window's actions. */
#pragma once

#include "ember-document.h"
#include "ember-widgets.h"

/* The event on show, and the second one. */
GMenuModel *ember_make_event_menu(EmberDocument *document);
/* The other ways to read @profile: by compiled code, under tags, split by labels. NULL if there
 * are none. */
GMenuModel *ember_make_reading_menu(const EmberProfile *profile, const char *split_by);
/* Replaces the items of @menu with the recent files. */
void ember_fill_recent_menu(GMenu *menu);
