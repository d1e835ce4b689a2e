/* A strip across the window with a few lines of plain text, a button, and a way to dismiss it.
 *
 * A template sets the button's "button-label" and "action-name". */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_BANNER (ember_banner_get_type())
G_DECLARE_FINAL_TYPE(EmberBanner, ember_banner, EMBER, BANNER, AdwBin)

/* NULL hides it. */
void ember_banner_show(EmberBanner *self, const char *text);
