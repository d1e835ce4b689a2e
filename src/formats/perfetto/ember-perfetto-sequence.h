/* A sequence is the packets of one writer. They refer back to its incremental state, which is
 * interned messages and defaults, until a packet clears that. */
#pragma once

#include "ember-id-table.h"
#include "ember-protobuf.h"
#include "ember-reader.h"

/* The tables that are used, by their fields in InternedData. */
typedef enum {
  EMBER_INTERNED_CATEGORY = 1,
  EMBER_INTERNED_EVENT_NAME = 2,
  EMBER_INTERNED_ANNOTATION_NAME = 3,
  EMBER_INTERNED_FUNCTION_NAME = 5,
  EMBER_INTERNED_FRAME = 6,
  EMBER_INTERNED_CALLSTACK = 7,
  EMBER_INTERNED_BUILD_ID = 16,
  EMBER_INTERNED_PATH_PIECE = 17,
  EMBER_INTERNED_SOURCE_PATH = 18,
  EMBER_INTERNED_MAPPING = 19,
  EMBER_INTERNED_ANNOTATION_TEXT = 29,
  EMBER_INTERNED_TASK = 48,
  EMBER_INTERNED_WEIGHT = 50,
} EmberInternedTable;

typedef struct {
  EmberInternedTable table;
  guint64 id;
  EmberText message;
  guint32 value; /* for the reader to keep what it made of it; EMBER_NONE at first */
} EmberInterned;

typedef struct {
  gboolean is_sound;  /* no packet was lost since its state was cleared */
  guint32 generation; /* differs after each clearing, and between sequences */

  /* Its defaults. */
  guint32 clock;
  guint64 track;
  EmberText event_defaults;
  EmberText stack_sample_defaults;

  /* Older writers name their thread, and count microseconds from there. */
  gint64 pid;
  gint64 tid;
  guint64 microseconds;

  /* Private. */
  EmberInterned *entries;
  guint32 n_entries;
  guint32 capacity;
  EmberIdTable index;
  GStringChunk *bytes;
  gsize size;
} EmberPerfettoSequence;

/* Forgets all of its state. What it holds counts as held by @reader. */
void ember_perfetto_sequence_clear(EmberPerfettoSequence *self, EmberReader *reader);
void ember_perfetto_sequence_read_defaults(EmberPerfettoSequence *self, EmberReader *reader,
                                           EmberText defaults);
void ember_perfetto_sequence_read_interned(EmberPerfettoSequence *self, EmberReader *reader,
                                           EmberText interned);

/* NULL if there is none. It lasts until more is interned. */
EmberInterned *ember_perfetto_sequence_find(const EmberPerfettoSequence *self,
                                            EmberInternedTable table, guint64 id);
/* These are empty if there is none. The second is for a table of names or strings. */
EmberText ember_perfetto_sequence_get_message(const EmberPerfettoSequence *self,
                                              EmberInternedTable table, guint64 id);
EmberText ember_perfetto_sequence_get_text(const EmberPerfettoSequence *self,
                                           EmberInternedTable table, guint64 id);
