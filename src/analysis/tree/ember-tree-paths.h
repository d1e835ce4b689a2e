/* Functions, nodes and open rows by name, as GVariants that outlast a profile's ids. What is read
 * may come from a file: it may have any type, and name what is not there. */
#pragma once

#include "ember-outline.h"

/* What these return is floating. */
GVariant *ember_function_to_variant(const EmberProfile *profile, guint32 function);
/* @marked has one byte a function, or is NULL for none. */
GVariant *ember_marked_functions_to_variant(const EmberProfile *profile, const guint8 *marked);
GVariant *ember_tree_path_to_variant(const EmberTree *tree, guint32 node);
/* Which rows are open. Of very many, it keeps the first. */
GVariant *ember_outline_to_variant(EmberOutline *outline);

/* These read what is under @key in the a{sv} @state. */

/* EMBER_NONE if there is no such function. */
guint32 ember_lookup_function(GVariant *state, const char *key, const EmberProfile *profile);
/* NULL if none is marked. */
guint8 *ember_lookup_marked_functions(GVariant *state, const char *key,
                                      const EmberProfile *profile);
/* EMBER_NONE if there is no such node. */
guint32 ember_lookup_tree_path(GVariant *state, const char *key, EmberTree *tree);
/* Leaves just those rows open, unless there is no such key. */
void ember_lookup_outline(GVariant *state, const char *key, EmberOutline *outline);
