/* Fits text from a profile into a tooltip. GTK breaks a tooltip only between words, and not at all
 * if it has several lines, so a C++ name would make it wider than the screen. */
#pragma once

#include <glib.h>

/* @text with each long line broken, and cut short after a few rows. NULL gives NULL. */
char *ember_tooltip_text(const char *text);
