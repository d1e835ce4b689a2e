/* The JsonSlabs container (.jslb) that samply and the Firefox Profiler save profiles in. A header
 * and a table lead to slabs, each of JSON text or of binary numbers. One JSON slab is the root, and
 * the object {"$s": N} in any of them stands for slab N. See FORMAT.md in mstange/json-slabs. */
#pragma once

#include "ember-reader.h"

typedef struct {
  EmberText bytes; /* the whole file */
  guint32 n_slabs;
  guint32 root;
} EmberJslb;

gboolean ember_jslb_sniff(EmberText head);

/* Checks the header and the table of the file that @reader reads, which is held whole. */
gboolean ember_jslb_init(EmberJslb *self, EmberReader *reader, GError **error);

/* The root's text with the other JSON slabs put in their places. Slabs of numbers are not. */
GBytes *ember_jslb_join_text(const EmberJslb *self, EmberReader *reader, GError **error);

/* A slab of numbers as an array of gint64, each times 10 ^ @power, or @fallback where that does not
 * fit. NULL if there is no such slab, or it would pass the limit on memory. */
GArray *ember_jslb_read_numbers(const EmberJslb *self, EmberReader *reader, gint64 index, int power,
                                gint64 fallback);
