/* Appends text from a profile so that it stays text in each kind of output. Bytes that are not
 * UTF-8, which only file names have, become U+FFFD. */
#pragma once

#include <glib.h>

/* Control characters and those that reorder text are spelled out, such as \x1b and \u202e. */
void ember_escape_terminal(GString *out, const char *text);
/* The same, but for the ends of its lines. */
void ember_escape_terminal_lines(GString *out, const char *text);
/* With its quotes. */
void ember_escape_json(GString *out, const char *text);
/* Quoted if need be, and with ' in front if a spreadsheet would take it for a formula. */
void ember_escape_csv(GString *out, const char *text);
/* For running text or a table's cell. */
void ember_escape_markdown(GString *out, const char *text);
