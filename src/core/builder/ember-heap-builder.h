/* Costs for formats that log each allocation and each free. It makes the events "peak", "leaked",
 * "allocations", "temporary" and "allocated" of one part, in a single pass and without a record for
 * each block.
 *
 * A site stands for the blocks of one size from one stack. Its blocks cannot be told apart, so a
 * free takes the newest: what a site gains over a time range is then what it is blamed for. */
#pragma once

#include "ember-builder.h"

typedef struct _EmberHeapBuilder EmberHeapBuilder;

/* @part must get no other samples. */
EmberHeapBuilder *ember_heap_builder_new(EmberBuilder *builder, guint32 part);
void ember_heap_builder_free(EmberHeapBuilder *self);
/* Roughly the memory that it takes, beside the builder's. */
gsize ember_heap_builder_get_size(const EmberHeapBuilder *self);

/* Sites count from 0. @size is not negative. */
guint32 ember_heap_builder_add_site(EmberHeapBuilder *self, guint32 node, gint64 size);

/* The time of what follows, in ns. The first call gives the start of the recording, and comes
 * before any block. A time that goes backwards is ignored. */
void ember_heap_builder_set_time(EmberHeapBuilder *self, gint64 time);
void ember_heap_builder_allocate(EmberHeapBuilder *self, guint32 id);
/* FALSE, and nothing changes, if the site has no block. */
gboolean ember_heap_builder_release(EmberHeapBuilder *self, guint32 id);

/* Gives the builder the remaining rows. Nothing but freeing may follow. */
void ember_heap_builder_finish(EmberHeapBuilder *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberHeapBuilder, ember_heap_builder_free)
