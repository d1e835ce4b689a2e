/* Shorter spellings of a function's name, for a label that has too little room. What goes first is
 * what tells functions apart least: folders and packages, namespaces, arguments, and last the
 * class. */
#pragma once

#include <glib.h>

/* @name itself, and then ever shorter spellings. A leading mark, such as "▸ ", stays on each. */
GStrv ember_name_abbreviate(const char *name);

typedef double (*EmberMeasureFunc)(const char *text, gpointer data);

/* The first of @spellings that is at most @room wide, or else the last.
 * Those with too many characters of @least_width each are not even measured. */
const char *ember_abbreviations_choose(const char *const *spellings, double room,
                                       double least_width, EmberMeasureFunc measure, gpointer data);

/* The last word of @name, such as "batch" of "read_batch" or "readBatch". Names that begin alike
 * often differ only there, so a label that is cut keeps it. "" if the name is one word. */
const char *ember_name_find_ending(const char *name);
/* It is kept if it takes at most this share of a label's room. */
#define EMBER_MOST_ENDING_SHARE 0.5
