#include "ember-dart-trie.h"

#include <glib/gi18n.h>

/* Later VMs put two counts of allocations into each node. Nothing says which layout a trie has. */
typedef enum {
  LAYOUT_PLAIN,
  LAYOUT_WITH_ALLOCATIONS,
} Layout;

#define ALLOCATION_FIELDS 2

typedef struct {
  guint32 parent;
  guint32 depth;
  guint32 entry; /* of the trie's table */
  gint64 count;
  gint64 children_count;
  gint64 children_to_come;
} Node;

typedef struct {
  const gint64 *next;
  const gint64 *end;
  gboolean failed;
} Cursor;

typedef struct {
  GArray *nodes;
  gboolean is_whole;    /* the list ends just where the tree does */
  gboolean is_in_range; /* every index is in the table */
} Parse;

static gint64
take(Cursor *cursor)
{
  if (cursor->failed || cursor->next == cursor->end || *cursor->next < 0) {
    cursor->failed = TRUE;
    return 0;
  }
  return *cursor->next++;
}

static void
skip_pairs(Cursor *cursor, gint64 n_pairs)
{
  if (n_pairs > (cursor->end - cursor->next) / 2)
    cursor->failed = TRUE;
  else
    cursor->next += 2 * n_pairs;
}

static Node
take_node(Cursor *cursor, EmberDartTable table, Layout layout)
{
  const gint64 allocation_pairs = layout == LAYOUT_WITH_ALLOCATIONS ? ALLOCATION_FIELDS / 2 : 0;
  const gint64 entry = take(cursor);
  Node node = { .entry = (guint32) MIN(entry, EMBER_NONE) };

  node.count = take(cursor);
  if (table == EMBER_DART_CODES) {
    node.children_to_come = take(cursor);
    skip_pairs(cursor, allocation_pairs);
  } else {
    skip_pairs(cursor, allocation_pairs);
    skip_pairs(cursor, take(cursor)); /* the ticks of each of the function's codes */
    node.children_to_come = take(cursor);
  }
  return node;
}

static Parse
parse(const EmberDartTrie *trie, guint32 n_entries, Layout layout)
{
  const gint64 *numbers = &g_array_index(trie->numbers, gint64, 0);
  Cursor cursor = { numbers, numbers + trie->numbers->len };
  Parse result = { g_array_new(FALSE, FALSE, sizeof(Node)), .is_in_range = TRUE };
  guint32 parent = EMBER_NONE;

  do {
    Node node = take_node(&cursor, trie->table, layout);

    if (cursor.failed)
      return result;
    node.parent = parent;
    if (parent != EMBER_NONE) {
      g_array_index(result.nodes, Node, parent).children_to_come--;
      node.depth = g_array_index(result.nodes, Node, parent).depth + 1;
    }
    result.is_in_range &= node.entry < n_entries;
    g_array_append_val(result.nodes, node);

    parent = result.nodes->len - 1;
    while (parent != EMBER_NONE && g_array_index(result.nodes, Node, parent).children_to_come == 0)
      parent = g_array_index(result.nodes, Node, parent).parent;
  } while (parent != EMBER_NONE);

  result.is_whole = cursor.next == cursor.end;
  return result;
}

/* Of the wrong layout, few nodes have a count that their parent's can hold. */
static guint
count_plausible_nodes(const Parse *parsed)
{
  guint n_plausible = 0;

  for (guint i = 1; i < parsed->nodes->len; i++) {
    const Node *node = &g_array_index(parsed->nodes, Node, i);

    n_plausible +=
        node->count > 0 && node->count <= g_array_index(parsed->nodes, Node, node->parent).count;
  }
  return n_plausible;
}

static gboolean
fits_better(const Parse *a, const Parse *b)
{
  if (a->is_whole != b->is_whole)
    return a->is_whole;
  if (a->is_whole && a->is_in_range != b->is_in_range)
    return a->is_in_range;
  return count_plausible_nodes(a) > count_plausible_nodes(b);
}

static GArray *
parse_best(const EmberDartTrie *trie, EmberReader *reader, guint32 n_entries)
{
  const Parse plain = parse(trie, n_entries, LAYOUT_PLAIN);
  const Parse later = parse(trie, n_entries, LAYOUT_WITH_ALLOCATIONS);
  const Parse *best = fits_better(&later, &plain) ? &later : &plain;

  g_array_unref(best == &plain ? later.nodes : plain.nodes);
  if (!best->is_whole)
    ember_reader_warn(reader, _("the call tree is cut off or has an unknown layout, so its costs "
                                "may be misplaced"));
  return best->nodes;
}

/* Some VMs leave the top frame's node unticked, so a node counts at least as much as its children.
 */
static void
sum_children(GArray *nodes, EmberBuilder *builder)
{
  for (guint i = nodes->len; i-- > 0;) {
    Node *node = &g_array_index(nodes, Node, i);
    gint64 *sum;

    node->count = MAX(node->count, node->children_count);
    if (node->depth > EMBER_DART_MAX_TRIE_DEPTH)
      ember_builder_fail(builder, EMBER_ERROR_LIMIT,
                         _("its call tree is deeper than the limit of %u frames"),
                         EMBER_DART_MAX_TRIE_DEPTH);
    if (node->parent == EMBER_NONE)
      continue;
    sum = &g_array_index(nodes, Node, node->parent).children_count;
    if (__builtin_add_overflow(*sum, node->count, sum))
      ember_builder_fail_overflow(builder);
  }
}

/* A trie does not say whose a tag is, but the VM's own have fixed names. Below "Runtime" and
 * "Native" comes the name of the entry point. */
static gboolean
is_vm_tag(const char *tag, const char *previous)
{
  static const char *const names[] = {
    "ClassLoading", "Dart",    "DartCompiled", "DartInterpreted", "Embedder", "GCNewSpace",
    "GCOldSpace",   "Idle",    "LoadBytecode", "LoadWait",        "Native",   "Runtime",
    "Script",       "Unknown", "VM",           "InvalidTag",      NULL,
  };
  static const char *const compiler_names[] = {
    "CompileOptimized",
    "CompileUnoptimized",
    "CompileClass",
    "CompileTopLevel",
    "CompileScanner",
    "CompileParseFunction",
    "CompileParseRegExp",
    "Compile",
    "CompileFlowGraphBuilder",
    NULL,
  };

  return g_strv_contains(names, tag) || g_strv_contains(compiler_names, tag) ||
         g_str_has_prefix(tag, "DRT_") || g_str_equal(previous, "Runtime") ||
         g_str_equal(previous, "Native");
}

typedef struct {
  const EmberDartTrie *trie;
  EmberReader *reader;
  EmberDartSymbols *symbols;
  gboolean has_tags;
} Walk;

/* Adds the wanted tags at the start of @path below @node, and returns how many tags there are. */
static guint
add_leading_tags(Walk *self, const guint32 *path, guint length, guint32 *node)
{
  const char *previous = "";
  guint n_tags = 0;

  for (; n_tags < length; n_tags++) {
    const char *tag = ember_dart_symbols_get_tag(self->symbols, self->trie->table, path[n_tags]);

    if (tag == NULL || g_str_equal(tag, EMBER_DART_TRUNCATED))
      break;
    if (self->reader->options->tags == (is_vm_tag(tag, previous) ? EMBER_TAGS_VM : EMBER_TAGS_USER))
      *node = ember_dart_symbols_add_node(self->symbols, *node, self->trie->table, path[n_tags]);
    self->has_tags = TRUE;
    previous = tag;
  }
  return n_tags;
}

/* @path leads from below the trie's root to a node. Tags among the frames only mark the kind of
 * the code beside them, and are left out. */
static guint32
add_stack(Walk *self, const guint32 *path, guint length)
{
  EmberBuilder *builder = self->reader->builder;
  guint32 root = EMBER_ROOT;
  const guint n_tags = add_leading_tags(self, path, length, &root);
  guint32 node = root;

  for (guint i = n_tags; i < length; i++) {
    const guint32 entry = path[self->trie->is_exclusive ? length - 1 - (i - n_tags) : i];
    const char *tag = ember_dart_symbols_get_tag(self->symbols, self->trie->table, entry);

    if (tag == NULL || g_str_equal(tag, EMBER_DART_TRUNCATED))
      node = ember_dart_symbols_add_node(self->symbols, node, self->trie->table, entry);
  }
  if (node == root)
    node = ember_builder_add_node(builder, root, ember_builder_add_unknown_location(builder));
  return node;
}

gboolean
ember_dart_trie_foreach_stack(const EmberDartTrie *trie, EmberReader *reader,
                              EmberDartSymbols *symbols, EmberDartStackFunc func,
                              gpointer user_data)
{
  g_autoptr(GArray) nodes =
      parse_best(trie, reader, ember_dart_symbols_count(symbols, trie->table));
  Walk self = { trie, reader, symbols };
  guint32 path[EMBER_DART_MAX_TRIE_DEPTH] = { 0 };

  sum_children(nodes, reader->builder);
  for (guint i = 0; i < nodes->len && ember_builder_get_error(reader->builder) == NULL &&
                    ember_stream_check(reader->stream);
       i++) {
    const Node *node = &g_array_index(nodes, Node, i);

    if (node->depth > 0)
      path[node->depth - 1] = node->entry;
    if (node->count > node->children_count)
      func(add_stack(&self, path, node->depth), node->count - node->children_count, user_data);
  }
  return self.has_tags;
}
