/* Fits text from a profile into a tooltip. GTK breaks a tooltip only between words, and not at all
 * if it has several lines, so a C++ name would make it wider than the screen. */
#pragma once

#include <gtk/gtk.h>

/* @text with each long line broken, and cut short after 25 rows. NULL gives NULL. */
char *ember_tooltip_text(const char *text);

/* Gives @widget the fitted @text as its tooltip, or none for NULL. */
void ember_set_tooltip(gpointer widget, const char *text);
/* The same in a handler of "query-tooltip", which may return the result. */
gboolean ember_answer_tooltip(GtkTooltip *tooltip, const char *text);
