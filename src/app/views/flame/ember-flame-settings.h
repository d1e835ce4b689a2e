/* The remembered choices of the flame graph and the treemap, and the controls that change them. */
#pragma once

#include "ember-panel-set.h"

#include <gtk/gtk.h>

/* The position of @name among the values @names of a setting or an action; else 0. */
guint ember_find_choice(const char *const *names, const char *name);

/* Sets the order, the sides, and whether parts are roots and flames grow upward. */
void ember_flame_settings_read(EmberPanelSetOptions *options);
gboolean ember_flame_settings_color_self_change(void);

/* Adds an action for each choice of the menu, and ties the two drop-downs of a comparison. */
void ember_flame_settings_bind(GActionMap *actions, GtkDropDown *change, GtkDropDown *sides);
/* The parts of different runs do not pair, so a comparison cannot have them as roots. */
void ember_flame_settings_offer_parts(GActionMap *actions, gboolean offered);
