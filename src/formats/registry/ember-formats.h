/* The table of formats. A new format is one file that defines an EmberFormat, and one row in
 * ember-formats.c. */
#pragma once

#include "ember-reader.h"

/* Every format that can be read, ending in NULL. */
const EmberFormat *const *ember_formats_get_all(void);
/* NULL if no format has this @id. */
const EmberFormat *ember_formats_find(const char *id);

/* The format of @stream, by its content, of which nothing is consumed. The error says what the
 * input seems to be, or else what can be read; it does not name the file. */
const EmberFormat *ember_formats_detect(EmberStream *stream, GError **error);
