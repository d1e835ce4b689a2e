/* Follows a stack of a Firefox profile through its tables, to frames, functions and libraries. */
#pragma once

#include "ember-firefox-tables.h"
#include "ember-samply-symbols.h"
#include "ember-symbolizer.h"

typedef struct _EmberFirefoxStacks EmberFirefoxStacks;

/* All arguments must outlive the result. */
EmberFirefoxStacks *ember_firefox_stacks_new(EmberReader *reader, const EmberFirefoxTables *tables,
                                             const EmberSamplySymbols *symbols,
                                             EmberSymbolizer *symbolizer);
void ember_firefox_stacks_free(EmberFirefoxStacks *self);

/* The builder's node for a row of the stack table; EMBER_ROOT for EMBER_FIREFOX_NULL. */
guint32 ember_firefox_stacks_get_node(EmberFirefoxStacks *self, gint64 stack);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFirefoxStacks, ember_firefox_stacks_free)
