/* The code that one process, or the kernel, has mapped at the time of the record at hand. Any
 * number of threads may look up addresses while none changes it. */
#pragma once

#include "ember-object.h"

typedef struct {
  guint64 start;
  guint64 end;
  guint64 bias;        /* an address less this is its offset in the object */
  EmberObject *object; /* NULL where the recording itself names the code, */
  const char *symbol;  /* as it does for a BPF program */
} EmberPerfMapping;

/* A zeroed one is empty. A process shares its parent's until either maps something. */
typedef struct {
  struct _EmberPerfMappings *shared;
} EmberPerfMaps;

void ember_perf_maps_clear(EmberPerfMaps *self);
void ember_perf_maps_inherit(EmberPerfMaps *self, const EmberPerfMaps *parent);

/* @mapping replaces what it overlaps. Returns the bytes of memory that this took. */
gsize ember_perf_maps_add(EmberPerfMaps *self, const EmberPerfMapping *mapping);
/* NULL if nothing is mapped at @address. */
const EmberPerfMapping *ember_perf_maps_find(const EmberPerfMaps *self, guint64 address);
