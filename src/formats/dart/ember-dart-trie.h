/* The tries of the Dart Observatory: a tree of sample counts, flattened into a list of integers in
 * preorder. An exclusive trie leads from the leaves of the stacks to their callers, an inclusive
 * one the other way. Both begin with a dummy root, then the tags. */
#pragma once

#include "ember-dart-symbols.h"

/* The VM records at most 255 frames. Turning a trie round costs its size times its depth. */
#define EMBER_DART_MAX_TRIE_DEPTH 1024U

typedef struct {
  EmberDartTable table; /* functions or codes */
  gboolean is_exclusive;
  GArray *numbers; /* gint64 */
} EmberDartTrie;

/* @node is the builder's. */
typedef void (*EmberDartStackFunc)(guint32 node, gint64 count, gpointer user_data);

/* Calls @func for each stack, below the tags that the reader's options ask for. A trie that fits
 * no known layout is read as far as it goes, with a warning. Returns whether it has tags. */
gboolean ember_dart_trie_foreach_stack(const EmberDartTrie *trie, EmberReader *reader,
                                       EmberDartSymbols *symbols, EmberDartStackFunc func,
                                       gpointer user_data);
