#include "ember-tree-paths.h"

/* Name, file, object, line and column. A part has its id in place of the line. */
#define NAME_TYPE "(sssuu)"
/* Each takes a search, so a file must not ask for any number of them. */
#define MAX_NAMES 2000

static GVariant *
write_name(const EmberFunctionInfo *info)
{
  g_autofree char *name = g_utf8_make_valid(info->name, -1);
  g_autofree char *file = g_utf8_make_valid(info->file, -1);
  g_autofree char *object = g_utf8_make_valid(info->object, -1);

  return g_variant_new(NAME_TYPE, name, file, object, info->line, info->column);
}

/* It borrows from @name. */
static EmberFunctionInfo
read_name(GVariant *name)
{
  EmberFunctionInfo info = { 0 };

  g_variant_get(name, "(&s&s&suu)", &info.name, &info.file, &info.object, &info.line, &info.column);
  return info;
}

static EmberFunctionInfo
name_node(const EmberTree *tree, guint32 id)
{
  const EmberTreeNode *node = ember_tree_get_node(tree, id);

  if (node->kind == EMBER_NODE_PART)
    return (EmberFunctionInfo){ ember_tree_get_name(tree, id), "", "", node->subject };
  return ember_tree_get_snapshot(tree)->profile->functions[node->subject];
}

/* Of several with that name, the one that is most alike. */
static guint32
find_child(EmberTree *tree, guint32 parent, GVariant *name)
{
  const EmberFunctionInfo wanted = read_name(name);
  guint32 first;
  const guint32 count = ember_tree_get_children(tree, parent, &first);
  guint32 found = EMBER_NONE;
  int best = -1;

  for (guint32 child = first; child < first + count; child++) {
    const EmberFunctionInfo info = name_node(tree, child);
    int likeness;

    if (!g_str_equal(info.name, wanted.name))
      continue;
    likeness = g_str_equal(info.file, wanted.file) + g_str_equal(info.object, wanted.object) +
               (info.line == wanted.line) + (info.column == wanted.column);
    if (likeness > best) {
      best = likeness;
      found = child;
    }
  }
  return found;
}

static guint32
find_function(const EmberProfile *profile, GVariant *name)
{
  const EmberFunctionInfo info = read_name(name);

  return ember_profile_find_function(profile, &info);
}

GVariant *
ember_function_to_variant(const EmberProfile *profile, guint32 function)
{
  return write_name(&profile->functions[function]);
}

guint32
ember_lookup_function(GVariant *state, const char *key, const EmberProfile *profile)
{
  g_autoptr(GVariant) name = g_variant_lookup_value(state, key, G_VARIANT_TYPE(NAME_TYPE));

  return name != NULL ? find_function(profile, name) : EMBER_NONE;
}

GVariant *
ember_marked_functions_to_variant(const EmberProfile *profile, const guint8 *marked)
{
  GVariantBuilder names;

  g_variant_builder_init(&names, G_VARIANT_TYPE("a" NAME_TYPE));
  for (guint32 i = 0; marked != NULL && i < profile->n_functions; i++) {
    if (marked[i])
      g_variant_builder_add_value(&names, ember_function_to_variant(profile, i));
  }
  return g_variant_builder_end(&names);
}

guint8 *
ember_lookup_marked_functions(GVariant *state, const char *key, const EmberProfile *profile)
{
  g_autoptr(GVariant) names = g_variant_lookup_value(state, key, G_VARIANT_TYPE("a" NAME_TYPE));
  const gsize count = names != NULL ? MIN(g_variant_n_children(names), MAX_NAMES) : 0;
  guint8 *marked = count > 0 ? g_new0(guint8, profile->n_functions) : NULL;

  for (gsize i = 0; marked != NULL && i < count; i++) {
    g_autoptr(GVariant) name = g_variant_get_child_value(names, i);
    const guint32 function = find_function(profile, name);

    if (function != EMBER_NONE)
      marked[function] = 1;
  }
  return marked;
}

GVariant *
ember_tree_path_to_variant(const EmberTree *tree, guint32 node)
{
  const guint32 depth = ember_tree_get_node(tree, node)->depth;
  g_autofree GVariant **names = g_new(GVariant *, depth);

  for (guint32 i = depth; i-- > 0; node = ember_tree_get_node(tree, node)->parent) {
    const EmberFunctionInfo info = name_node(tree, node);

    names[i] = write_name(&info);
  }
  return g_variant_new_array(G_VARIANT_TYPE(NAME_TYPE), names, depth);
}

guint32
ember_lookup_tree_path(GVariant *state, const char *key, EmberTree *tree)
{
  g_autoptr(GVariant) names = g_variant_lookup_value(state, key, G_VARIANT_TYPE("a" NAME_TYPE));
  guint32 node = names != NULL ? EMBER_ROOT : EMBER_NONE;

  for (gsize i = 0; node != EMBER_NONE && i < g_variant_n_children(names); i++) {
    g_autoptr(GVariant) name = g_variant_get_child_value(names, i);

    node = find_child(tree, node, name);
  }
  return node;
}

GVariant *
ember_outline_to_variant(EmberOutline *outline)
{
  const EmberTree *tree = ember_outline_get_tree(outline);
  GVariantBuilder rows;
  guint count = 0;

  g_variant_builder_init(&rows, G_VARIANT_TYPE("a(u" NAME_TYPE ")"));
  for (guint row = 0; row < ember_outline_get_length(outline) && count < MAX_NAMES; row++) {
    const guint32 node = ember_outline_get_node(outline, row);
    const EmberFunctionInfo info = name_node(tree, node);

    if (!ember_outline_is_open(outline, node))
      continue;
    g_variant_builder_add(&rows, "(u@" NAME_TYPE ")", ember_tree_get_node(tree, node)->depth,
                          write_name(&info));
    count++;
  }
  return g_variant_builder_end(&rows);
}

void
ember_lookup_outline(GVariant *state, const char *key, EmberOutline *outline)
{
  g_autoptr(GVariant) rows =
      g_variant_lookup_value(state, key, G_VARIANT_TYPE("a(u" NAME_TYPE ")"));
  EmberTree *tree = ember_outline_get_tree(outline);
  guint32 last = EMBER_ROOT;

  if (rows == NULL)
    return;
  ember_outline_close_all(outline);
  for (gsize i = 0; i < MIN(g_variant_n_children(rows), MAX_NAMES); i++) {
    g_autoptr(GVariant) name = NULL;
    guint32 depth;
    guint32 node;

    g_variant_get_child(rows, i, "(u@" NAME_TYPE ")", &depth, &name);
    while (last != EMBER_ROOT && ember_tree_get_node(tree, last)->depth >= depth)
      last = ember_tree_get_node(tree, last)->parent;
    /* What lies below a row that is gone is passed over. */
    if (ember_tree_get_node(tree, last)->depth + 1 != depth)
      continue;
    node = find_child(tree, last, name);
    if (node != EMBER_NONE) {
      ember_outline_set_open(outline, node, TRUE);
      last = node;
    }
  }
}
