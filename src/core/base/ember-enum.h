/* Converts between the values of an enum type and their nicks, which are the words that options,
 * actions and settings use for them. */
#pragma once

#include <glib-object.h>

/* NULL if @type has no such value. */
const char *ember_enum_to_nick(GType type, int value);
/* FALSE, leaving @value alone, if @type has no such nick. */
gboolean ember_enum_from_nick(GType type, const char *nick, int *value);
/* All nicks with commas between them, for a message. */
char *ember_enum_list_nicks(GType type);
