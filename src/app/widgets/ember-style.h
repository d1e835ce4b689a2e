/* The application's own style sheets and icons. */
#pragma once

/* Adds them to the default display. Call once, after GTK has started. */
void ember_style_install(void);
