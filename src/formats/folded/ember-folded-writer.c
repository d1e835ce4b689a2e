/* Writes folded stacks: one line for each distinct stack of names, in the order of the names. */
#include "ember-decimal.h"
#include "ember-writer.h"

#include <glib/gi18n.h>

/* The stacks as the file tells them apart. A node's key is the rank of its name. */
typedef struct {
  GPtrArray *names; /* by rank */
  EmberPaths paths;
  gint64 *costs;
  guint32 *first_child; /* EMBER_ROOT where there is none */
  guint32 *next_sibling;
} NameTree;

static void
name_tree_clear(NameTree *self)
{
  g_ptr_array_unref(self->names);
  ember_paths_clear(&self->paths);
  g_free(self->costs);
  g_free(self->first_child);
  g_free(self->next_sibling);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(NameTree, name_tree_clear)

/* The format has no escapes, so what would end a frame or a line, or open a comment, must go. */
static char *
clean_name(const char *name)
{
  GString *clean = g_string_new(NULL);

  for (; *name != '\0'; name = g_utf8_next_char(name)) {
    const gunichar letter = g_utf8_get_char(name);

    g_string_append_unichar(clean, letter == ';' ? ':' : g_unichar_iscntrl(letter) ? ' ' : letter);
  }
  g_string_set_size(clean, strlen(g_strstrip(clean->str)));
  if (clean->len == 0)
    g_string_assign(clean, EMBER_UNKNOWN_FUNCTION);
  if (clean->str[0] == '#' && (clean->len == 1 || clean->str[1] == ' '))
    g_string_overwrite(clean, 1, "_");
  return g_string_free(clean, FALSE);
}

static int
compare_names(gconstpointer first, gconstpointer second, gpointer names)
{
  return strcmp(((char **) names)[*(const guint32 *) first],
                ((char **) names)[*(const guint32 *) second]);
}

/* Fills the tree's names, and returns each function's rank. */
static guint32 *
rank_names(NameTree *self, const EmberProfile *profile)
{
  g_auto(GStrv) names = g_new0(char *, profile->n_functions + 1);
  g_autofree guint32 *order = g_new(guint32, profile->n_functions + 1);
  guint32 *ranks = g_new(guint32, profile->n_functions + 1);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    names[id] = clean_name(profile->functions[id].name);
    order[id] = id;
  }
  g_qsort_with_data(order, (int) profile->n_functions, sizeof *order, compare_names, names);

  self->names = g_ptr_array_new_with_free_func(g_free);
  for (guint32 i = 0; i < profile->n_functions; i++) {
    if (i == 0 || compare_names(&order[i - 1], &order[i], names) != 0)
      g_ptr_array_add(self->names, g_strdup(names[order[i]]));
    ranks[order[i]] = self->names->len - 1;
  }
  return ranks;
}

static void
merge_stacks(NameTree *self, const EmberProfile *profile)
{
  g_autofree guint32 *ranks = rank_names(self, profile);
  g_autofree guint32 *merged = g_new0(guint32, profile->nodes.length);

  ember_paths_init(&self->paths);
  for (guint32 node = 1; node < profile->nodes.length; node++)
    merged[node] = ember_paths_add(&self->paths, merged[profile->nodes.nodes[node].parent],
                                   ranks[ember_profile_get_node_function(profile, node)]);

  self->costs = g_new0(gint64, self->paths.length);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;
    const gint64 *costs = ember_rows_get_costs(samples, profile->default_event);

    for (guint32 row = 0; costs != NULL && row < samples->length; row++)
      self->costs[merged[samples->ids[row]]] += costs[row];
  }
}

/* Chains the nodes of each name, then puts them in front of their siblings, the last name first. */
static void
link_children(NameTree *self)
{
  const EmberPathNode *nodes = self->paths.nodes;
  g_autofree guint32 *first_of_name = g_new0(guint32, self->names->len + 1);

  self->first_child = g_new0(guint32, self->paths.length);
  self->next_sibling = g_new0(guint32, self->paths.length);
  for (guint32 node = 1; node < self->paths.length; node++) {
    self->next_sibling[node] = first_of_name[nodes[node].key];
    first_of_name[nodes[node].key] = node;
  }
  for (guint32 rank = self->names->len; rank-- > 0;) {
    for (guint32 node = first_of_name[rank], next; node != EMBER_ROOT; node = next) {
      next = self->next_sibling[node];
      self->next_sibling[node] = self->first_child[nodes[node].parent];
      self->first_child[nodes[node].parent] = node;
    }
  }
}

static const char *
get_name(const NameTree *self, guint32 node)
{
  return g_ptr_array_index(self->names, self->paths.nodes[node].key);
}

static gboolean
ends_in_number(const char *name)
{
  const char *blank = strrchr(name, ' ');

  return blank != NULL && g_ascii_isdigit(blank[1]) &&
         blank[1 + strspn(blank + 1, "0123456789.")] == '\0';
}

/* @stack ends in ";". That stays behind a name such as "worker 3", or readers would take the line
 * for one with two counts. */
static void
write_line(EmberWriting *writing, const GString *stack, const char *leaf, gint64 cost)
{
  const EmberProfile *profile = writing->profile;
  char digits[EMBER_DECIMAL_SIZE];

  g_string_append_len(writing->out, stack->str, (gssize) stack->len - !ends_in_number(leaf));
  g_string_append_c(writing->out, ' ');
  g_string_append(writing->out, ember_decimal_format(
                                    digits, cost, profile->events[profile->default_event].scale));
  g_string_append_c(writing->out, '\n');
}

/* Steps to the node after @node in preorder, and takes the frames that it leaves off @stack. */
static guint32
advance(const NameTree *tree, guint32 node, GString *stack)
{
  if (tree->first_child[node] != EMBER_ROOT)
    return tree->first_child[node];
  for (; node != EMBER_ROOT; node = tree->paths.nodes[node].parent) {
    g_string_truncate(stack, stack->len - strlen(get_name(tree, node)) - 1);
    if (tree->next_sibling[node] != EMBER_ROOT)
      return tree->next_sibling[node];
  }
  return EMBER_ROOT;
}

static void
write_folded(EmberWriting *writing)
{
  g_autoptr(GString) stack = g_string_new(NULL);
  g_auto(NameTree) tree = { 0 };
  guint32 node = EMBER_ROOT;

  merge_stacks(&tree, writing->profile);
  link_children(&tree);
  while ((node = advance(&tree, node, stack)) != EMBER_ROOT && ember_writing_proceed(writing)) {
    g_string_append(stack, get_name(&tree, node));
    g_string_append_c(stack, ';');
    if (tree.costs[node] > 0)
      write_line(writing, stack, get_name(&tree, node), tree.costs[node]);
  }
}

const EmberWriter ember_writer_folded = {
  .id = "folded",
  .title = N_("Folded stacks"),
  .extension = ".folded",
  .needs_stacks = TRUE,
  .holds = EMBER_HOLDS_STACKS | EMBER_HOLDS_FRACTIONS,
  .write = write_folded,
};
