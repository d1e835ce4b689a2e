#include "ember-mappings.h"

/* With its node of the tree. */
#define MAPPING_BYTES (sizeof(EmberMapping) + 6 * sizeof(gpointer))

typedef struct _EmberSharedMappings {
  GTree *by_end; /* of mappings that do not overlap */
  guint n_users;
} Mappings;

static int
compare_addresses(gconstpointer a, gconstpointer b, gpointer unused)
{
  return EMBER_COMPARE(*(const guint64 *) a, *(const guint64 *) b);
}

static void
insert(GTree *tree, const EmberMapping *mapping)
{
  EmberMapping *copy = g_memdup2(mapping, sizeof *mapping);

  g_tree_insert(tree, &copy->end, copy);
}

static gboolean
copy_mapping(gpointer end, gpointer mapping, gpointer tree)
{
  insert(tree, mapping);
  return FALSE;
}

void
ember_mappings_clear(EmberMappings *self)
{
  Mappings *shared = g_steal_pointer(&self->shared);

  if (shared != NULL && --shared->n_users == 0) {
    g_tree_unref(shared->by_end);
    g_free(shared);
  }
}

void
ember_mappings_inherit(EmberMappings *self, const EmberMappings *parent)
{
  Mappings *shared = parent->shared;

  if (shared != NULL)
    shared->n_users++;
  ember_mappings_clear(self);
  self->shared = shared;
}

/* Returns how many mappings had to be copied. */
static gsize
make_private(EmberMappings *self)
{
  Mappings *own;

  if (self->shared != NULL && self->shared->n_users == 1)
    return 0;
  own = g_new(Mappings, 1);
  *own = (Mappings){ g_tree_new_full(compare_addresses, NULL, NULL, g_free), 1 };
  if (self->shared != NULL)
    g_tree_foreach(self->shared->by_end, copy_mapping, own->by_end);
  ember_mappings_clear(self);
  self->shared = own;
  return (gsize) g_tree_nnodes(own->by_end);
}

static EmberMapping *
find_first_ending_after(GTree *tree, guint64 address)
{
  GTreeNode *node = g_tree_upper_bound(tree, &address);

  return node != NULL ? g_tree_node_value(node) : NULL;
}

gsize
ember_mappings_add(EmberMappings *self, const EmberMapping *mapping)
{
  const gsize n_copied = make_private(self);
  GTree *tree = self->shared->by_end;
  EmberMapping *old;

  if (mapping->end <= mapping->start)
    return n_copied * MAPPING_BYTES;
  while ((old = find_first_ending_after(tree, mapping->start)) != NULL &&
         old->start < mapping->end) {
    EmberMapping front = *old;

    front.end = mapping->start;
    if (old->end > mapping->end)
      old->start = mapping->end;
    else
      g_tree_remove(tree, &old->end);
    if (front.start < front.end)
      insert(tree, &front);
  }
  insert(tree, mapping);
  return (n_copied + 1) * MAPPING_BYTES;
}

const EmberMapping *
ember_mappings_find(const EmberMappings *self, guint64 address)
{
  const EmberMapping *mapping =
      self->shared != NULL ? find_first_ending_after(self->shared->by_end, address) : NULL;

  return mapping != NULL && mapping->start <= address ? mapping : NULL;
}
