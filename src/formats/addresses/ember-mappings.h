/* The code that one process, or the kernel, has mapped at the time of the record at hand. Any
 * number of threads may look up addresses while none changes it. */
#pragma once

#include "ember-object.h"

/* Roughly the memory that an object takes before it is opened. */
#define EMBER_OBJECT_BYTES 512U

typedef struct {
  guint64 start;
  guint64 end;
  guint64 bias;        /* an address less this is its offset in the object */
  EmberObject *object; /* NULL where the recording itself names the code, */
  const char *symbol;  /* as it does for a BPF program */
} EmberMapping;

/* A zeroed one is empty. A process shares its parent's until either maps something. */
typedef struct {
  struct _EmberSharedMappings *shared;
} EmberMappings;

void ember_mappings_clear(EmberMappings *self);
void ember_mappings_inherit(EmberMappings *self, const EmberMappings *parent);

/* @mapping replaces what it overlaps. Returns the bytes of memory that this took. */
gsize ember_mappings_add(EmberMappings *self, const EmberMapping *mapping);
/* NULL if nothing is mapped at @address. */
const EmberMapping *ember_mappings_find(const EmberMappings *self, guint64 address);
