/* Stacks of addresses, for formats whose mappings or symbols follow the samples. A reader adds
 * stacks as they come, names each distinct address at the end, and then gets the builder's nodes.
 */
#pragma once

#include "ember-draft.h"
#include "ember-mappings.h"
#include "ember-symbolizer.h"

/* All fields but @time tell addresses apart. */
typedef struct {
  guint64 address;
  gint64 time;      /* the earliest that it was added with */
  guint32 process;  /* the reader's own number */
  guint8 context;   /* the reader's own, too */
  guint8 is_return; /* it follows a call, so the instruction that counts is the one before */

  /* Private. */
  guint32 first;
  guint32 n_locations;
} EmberAddress;

/* The fields are public and read-only, but a reader may add to the draft. */
typedef struct {
  EmberDraft draft; /* its frames are indexes of addresses */
  EmberAddress *addresses;
  guint32 n_addresses;

  /* Private. */
  guint32 capacity;
  EmberIdTable index;
  GArray *locations;
} EmberAddressStacks;

void ember_address_stacks_init(EmberAddressStacks *self, EmberReader *reader);
void ember_address_stacks_clear(EmberAddressStacks *self);

/* Returns the draft's node for @address below @parent. */
guint32 ember_address_stacks_add(EmberAddressStacks *self, guint32 parent,
                                 const EmberAddress *address);

/* Each address is named by one of these two. @mapping is NULL if the address is in none. */
void ember_address_stacks_name(EmberAddressStacks *self, guint32 index,
                               const EmberFunctionText *function);
void ember_address_stacks_symbolize(EmberAddressStacks *self, guint32 index,
                                    EmberSymbolizer *symbolizer, const EmberMapping *mapping);
/* The outermost function at an address that has been named. */
const EmberFunctionInfo *ember_address_stacks_get_function(const EmberAddressStacks *self,
                                                           guint32 index);

/* Returns the builder's node for each node of the draft. */
guint32 *ember_address_stacks_resolve(EmberAddressStacks *self);
