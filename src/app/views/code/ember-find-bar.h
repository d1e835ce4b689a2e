/* EmberFindBar searches the text of a listing, in any case. It marks all matches, counts them, and
 * steps through them. It is hidden until it is opened. */
#pragma once

#include "ember-listing-view.h"

#include <adwaita.h>

#define EMBER_TYPE_FIND_BAR (ember_find_bar_get_type())
G_DECLARE_FINAL_TYPE(EmberFindBar, ember_find_bar, EMBER, FIND_BAR, AdwBin)

/* @view is not referenced. */
void ember_find_bar_set_view(EmberFindBar *self, EmberListingView *view);
/* Shows the bar and gives it the focus. A word that is selected becomes the text to find. */
void ember_find_bar_open(EmberFindBar *self);
/* Goes to the next match, or the one before, and round at the ends. Nothing happens while the bar
 * is closed. */
void ember_find_bar_step(EmberFindBar *self, gboolean forwards);
