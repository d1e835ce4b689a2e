/* Real keys and clicks, which xdotool sends through the X server. Each call waits for the window.
 */
#pragma once

#include <gtk/gtk.h>

/* There is no window manager to do this. */
void ember_keys_give_focus(GtkWindow *window);
/* @keys are xdotool's names with spaces between, such as "ctrl+f a Return". */
void ember_keys_press(const char *keys);
void ember_keys_type(const char *text);
/* Clicks at @x, @y of @widget, and takes the pointer away again. */
void ember_keys_click(gpointer widget, double x, double y);
gboolean ember_focus_is_in(GtkWindow *window, GType type);
