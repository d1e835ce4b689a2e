/* A sample's stack as addresses, gathered from wherever its way of recording puts them: the call
 * chain, the unwound dump, the branch records, or just the sampled instruction. */
#pragma once

#include "ember-perf-dumps.h"

/* Innermost first, with the kernel's frames before the program's. Each address lies inside its
 * instruction, as 1 has been taken off those that are return addresses. A zeroed one is empty. */
typedef struct {
  guint64 *addresses;
  guint32 length;
  guint32 n_in_kernel;
  gboolean is_cut; /* its outer frames were not recorded */
  /* Not 0 if the program's frames follow in a record of their own, which has this cookie. */
  guint64 cookie;

  /* Private. */
  guint32 capacity;
} EmberPerfChain;

void ember_perf_chain_clear(EmberPerfChain *self);

/* Replaces what @self holds. @deferred has the addresses that came later, or is NULL. */
void ember_perf_chain_read(EmberPerfChain *self, EmberPerfDumps *dumps, const EmberPerfEntry *entry,
                           const EmberPerfSample *sample, const EmberPerfCursor *deferred);
