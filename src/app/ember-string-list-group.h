/* A group of preferences that edits a setting which is a list of strings: a row for each, and one
 * to type another.
 *
 * A template sets "key", and "prompt", the title of the row to type in. */
#pragma once

#include <adwaita.h>

#define EMBER_TYPE_STRING_LIST_GROUP (ember_string_list_group_get_type())
G_DECLARE_FINAL_TYPE(EmberStringListGroup, ember_string_list_group, EMBER, STRING_LIST_GROUP,
                     AdwPreferencesGroup)
