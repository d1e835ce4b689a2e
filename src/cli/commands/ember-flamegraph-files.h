/* The files that flamegraph.pl's options read and write, in its forms. */
#pragma once

#include "ember-flame-svg-attributes.h"

/* For --nameattr. Warns of what it leaves out. */
EmberNameAttributes *ember_flamegraph_read_attributes(const char *path, GError **error);

/* For --cp: the colours in palette.map, by name. The table is empty if there is no such file. */
GHashTable *ember_flamegraph_read_palette(GError **error);
gboolean ember_flamegraph_write_palette(GHashTable *colors, GError **error);

/* For --encoding: the UTF-8 @svg in @encoding, with references for the characters beyond ASCII. */
gboolean ember_flamegraph_check_encoding(const char *encoding, GError **error);
GBytes *ember_flamegraph_encode(GBytes *svg, const char *encoding, GError **error);
