/* The options of one flame graph or treemap, and the controls that change them. */
#pragma once

#include "ember-panel-set.h"

#include <gtk/gtk.h>

/* The one key that changes only the colours. All others need a new panel set. */
#define EMBER_KEY_FLAME_CHANGE "flame-change"

/* As ember_settings_new_for_view(). It adds an action for each item of the menu, and ties the two
 * drop-downs of a comparison. */
GSettings *ember_flame_options_new(GActionMap *actions, GtkDropDown *change, GtkDropDown *sides);

/* Sets the order, the sides, and whether parts are roots and flames grow upward. */
void ember_flame_options_read(GSettings *options, EmberPanelSetOptions *panels);
gboolean ember_flame_options_fold(GSettings *options);
gboolean ember_flame_options_color_self_change(GSettings *options);

/* The parts of different runs do not pair, so a comparison cannot have them as roots. */
void ember_flame_options_offer_parts(GSettings *options, GActionMap *actions, gboolean offered);
