/* The fuzz targets, apart from libFuzzer so that the ordinary tests can replay inputs through them.
 * A target takes any bytes, and aborts if the code under it breaks one of its promises. */
#pragma once

#include "ember-load.h"

/* A target for each format that is read in this process, and a few for other input. */
GStrv ember_fuzz_list_targets(void);

/* A reader's target ignores input that is of another format. */
void ember_fuzz_run(const char *target, const guint8 *data, gsize size);

/* The id of the format that @bytes would be read as, or NULL if there is none or if reading it
 * would start another program. */
const char *ember_fuzz_detect(GBytes *bytes);

/* Takes @profile through analysis, layout and the writers. @choice picks among the many ways. */
void ember_fuzz_examine(const EmberProfile *profile, guint32 choice);
/* The same for an edited .ember file. It states a graph's costs twice, by function and by line, and
 * only its checksum ties the two together. So lines need not add up, but must do no harm. */
void ember_fuzz_examine_forged(const EmberProfile *profile, guint32 choice);

/* Draws @profile with @text for its title and all other text that a user can give. */
void ember_fuzz_draw(const EmberProfile *profile, const char *text, guint32 choice);

/* Runs @target if it is one of those for symbols, and says whether it was. */
gboolean ember_fuzz_symbols(const char *target, EmberText input, guint32 choice);

/* Reads a sound .ember file with the edits that @input spells. */
void ember_fuzz_saved_columns(EmberText input, guint32 choice);

/* Takes a number below @n out of @choice. */
static inline guint32
ember_fuzz_choose(guint32 *choice, guint32 n)
{
  *choice = *choice * 1664525U + 1013904223U;
  return (guint32) ((guint64) *choice * n >> 32);
}
