/* The entries of one pstats dictionary, and how they become a part. The last key says whether the
 * profile was sampled, which changes the meaning of all before it, so they are gathered first. */
#pragma once

#include "ember-builder.h"

/* Its strings are interned in the builder. */
typedef struct {
  const char *file; /* "" for a built-in */
  const char *name;
  guint32 line; /* where the function is defined; if sampled, the line that was running */
} EmberPstatsKey;

/* If sampled, @calls is the number of samples that have the key on their stack. */
typedef struct {
  EmberPstatsKey key;
  gint64 calls;
  gint64 self;
  gint64 inclusive;
} EmberPstatsEntry;

typedef struct {
  EmberPstatsKey caller;
  guint callee; /* its entry */
  gint64 count;
  gint64 cost;
} EmberPstatsCall;

typedef struct {
  GArray *entries; /* EmberPstatsEntry */
  GArray *calls;   /* EmberPstatsCall */
  gboolean is_sampled;
} EmberPstatsTable;

void ember_pstats_table_init(EmberPstatsTable *self);
void ember_pstats_table_clear(EmberPstatsTable *self);

/* Adds a part, with its costs in the builder's first event. */
void ember_pstats_table_build(const EmberPstatsTable *self, EmberBuilder *builder);
