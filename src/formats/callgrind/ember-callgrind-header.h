/* The "key: value" lines of a Callgrind file: who wrote it, its events, and what each part is. */
#pragma once

#include "ember-builder.h"

/* What this program's writer says in "desc:" lines, where the format has no way of its own. */
#define EMBER_CALLGRIND_NO_COUNTS "Call counts: not recorded"
#define EMBER_CALLGRIND_RUNTIME_ADDRESSES "Addresses: as in the running process"

typedef enum {
  EMBER_CALLGRIND_BY_OTHER,
  EMBER_CALLGRIND_BY_CALLGRIND, /* or by this program, which writes as Callgrind does */
  EMBER_CALLGRIND_BY_CACHEGRIND,
  EMBER_CALLGRIND_BY_XDEBUG,
  EMBER_CALLGRIND_BY_YAPPI,
  EMBER_CALLGRIND_BY_PPROF,
  EMBER_CALLGRIND_BY_STACKPROF,
} EmberCallgrindProducer;

typedef struct {
  EmberBuilder *builder;
  EmberCallgrindProducer producer;
  gboolean counts_are_placeholders;
  guint n_lines;
  gboolean opens_with_addresses;
  gboolean opens_with_command;
  GArray *accuracy_notes;  /* EmberAccuracyNote, for the next "events:" line */
  GHashTable *titles;      /* an event's name to its long name; both interned */
  GPtrArray *column_names; /* interned */

  /* Of the part that is being described. */
  gint64 pid;
  gint64 thread;
  gint64 dump;
  const char *trigger;
  const char *program;
  gboolean has_new_columns;

  /* Of the last part added. */
  GArray *column_events;       /* guint32 */
  gboolean columns_are_events; /* column n is event n */
} EmberCallgrindHeader;

void ember_callgrind_header_init(EmberCallgrindHeader *self, EmberBuilder *builder);
void ember_callgrind_header_clear(EmberCallgrindHeader *self);

/* Whether a line with @key, after the body of a part, belongs to the next part. */
gboolean ember_callgrind_header_starts_part(EmberText key);

/* The message of @error is the cause alone. */
gboolean ember_callgrind_header_read(EmberCallgrindHeader *self, EmberText key, EmberText value,
                                     GError **error);

/* Adds the part that the lines since the last one describe, and its events. */
guint32 ember_callgrind_header_add_part(EmberCallgrindHeader *self);

/* Gives the events their titles, which may be declared anywhere. */
void ember_callgrind_header_finish(EmberCallgrindHeader *self);
