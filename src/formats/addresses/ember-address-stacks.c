#include "ember-address-stacks.h"

#include "ember-limits.h"

void
ember_address_stacks_init(EmberAddressStacks *self, EmberReader *reader)
{
  *self = (EmberAddressStacks){ .locations = g_array_new(FALSE, FALSE, sizeof(guint32)) };
  ember_draft_init(&self->draft, reader);
}

void
ember_address_stacks_clear(EmberAddressStacks *self)
{
  ember_draft_clear(&self->draft);
  ember_id_table_clear(&self->index);
  g_free(self->addresses);
  g_array_unref(self->locations);
}

static gboolean
is_address(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberAddress *a = key;
  const EmberAddress *b = (const EmberAddress *) records + id;

  return a->address == b->address && a->process == b->process && a->context == b->context &&
         a->is_return == b->is_return;
}

guint32
ember_address_stacks_add(EmberAddressStacks *self, guint32 parent, const EmberAddress *address)
{
  EmberReader *reader = self->draft.reader;
  const guint32 hash = ember_hash_pair(address->address, address->process);
  guint32 id = ember_id_table_find(&self->index, hash, is_address, address, self->addresses);

  if (G_UNLIKELY(id == EMBER_NONE)) {
    if (!ember_builder_has_room(reader->builder, self->n_addresses, &ember_limit_locations))
      return parent;
    EMBER_RESERVE(self->addresses, self->n_addresses, self->capacity);
    id = self->n_addresses++;
    self->addresses[id] = *address;
    ember_id_table_insert(&self->index, hash, id);
    reader->held += sizeof *address + 2 * sizeof(EmberIdSlot);
  }
  self->addresses[id].time = MIN(self->addresses[id].time, address->time);
  return ember_draft_add_node(&self->draft, parent, id);
}

static void
set_locations(EmberAddressStacks *self, guint32 index, const guint32 *locations, guint32 length)
{
  self->addresses[index].first = self->locations->len;
  self->addresses[index].n_locations = length;
  g_array_append_vals(self->locations, locations, length);
}

void
ember_address_stacks_name(EmberAddressStacks *self, guint32 index,
                          const EmberFunctionText *function)
{
  EmberBuilder *builder = self->draft.reader->builder;
  const guint32 location =
      ember_builder_add_location(builder, ember_builder_add_function(builder, function));

  set_locations(self, index, &location, 1);
}

void
ember_address_stacks_symbolize(EmberAddressStacks *self, guint32 index, EmberSymbolizer *symbolizer,
                               const EmberMapping *mapping)
{
  const EmberAddress *address = &self->addresses[index];
  EmberObject *object = mapping != NULL ? mapping->object : NULL;
  const guint64 offset =
      object != NULL ? address->address - address->is_return - mapping->bias : address->address;
  const EmberResolved resolved =
      ember_symbolizer_resolve(symbolizer, object, offset, EMBER_LATEST_CODE);

  set_locations(self, index, resolved.locations, resolved.length);
}

const EmberFunctionInfo *
ember_address_stacks_get_function(const EmberAddressStacks *self, guint32 index)
{
  const EmberProfile *profile = ember_builder_get_profile(self->draft.reader->builder);
  const guint32 location = g_array_index(self->locations, guint32, self->addresses[index].first);

  return &profile->functions[profile->locations[location].function];
}

static guint32
add_nodes(guint32 node, guint32 index, gpointer user_data)
{
  const EmberAddressStacks *self = user_data;
  const EmberAddress *address = &self->addresses[index];

  for (guint32 i = 0; i < address->n_locations; i++)
    node = ember_builder_add_node(self->draft.reader->builder, node,
                                  g_array_index(self->locations, guint32, address->first + i));
  return node;
}

guint32 *
ember_address_stacks_resolve(EmberAddressStacks *self)
{
  return ember_draft_resolve(&self->draft, add_nodes, self);
}
