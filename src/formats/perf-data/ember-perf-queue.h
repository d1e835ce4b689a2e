/* Puts the kernel's records in the order of time. perf writes each CPU's buffer in turn, so a
 * sample may be stored before the mapping that it falls into. After each round over the buffers it
 * writes a mark; nothing after that is older than what came before the mark before it. */
#pragma once

#include "ember-perf-sample.h"

/* A record with its own copy of the bytes. */
typedef struct {
  EmberPerfRecord record;
  EmberPerfOrigin origin;
  guint64 place;           /* its offset, for messages */
  GArray *unwound;         /* the addresses that its stack dump gave, innermost first; or NULL */
  gboolean dump_was_short; /* the stack went on beyond its dump */
} EmberPerfEntry;

void ember_perf_entry_free(EmberPerfEntry *self);

/* Gets entries in order. It may keep one, by putting NULL in its place. */
typedef void (*EmberPerfReleaseFunc)(EmberPerfEntry **entries, guint n_entries, gpointer user_data);

typedef struct _EmberPerfQueue EmberPerfQueue;

/* The bytes that wait are counted in @held. */
EmberPerfQueue *ember_perf_queue_new(EmberPerfReleaseFunc release, gpointer user_data, gsize *held);
void ember_perf_queue_free(EmberPerfQueue *self);

void ember_perf_queue_push(EmberPerfQueue *self, const EmberPerfRecord *record,
                           const EmberPerfOrigin *origin, guint64 place);
void ember_perf_queue_end_round(EmberPerfQueue *self);
/* Releases all that is left. */
void ember_perf_queue_finish(EmberPerfQueue *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfQueue, ember_perf_queue_free)
