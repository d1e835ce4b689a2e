/* The tables of a pprof profile that its samples refer to: strings, mappings, functions and
 * locations. They come in any order, so all are indexed first. A location is turned into frames
 * when a sample first uses it. Whatever refers to nothing is warned of, and reads as unknown. */
#pragma once

#include "ember-protobuf.h"
#include "ember-reader.h"

typedef struct _EmberPprofTables EmberPprofTables;

typedef struct {
  guint32 location; /* the builder's */
  gboolean dropped; /* its function matches drop_frames, and not keep_frames */
} EmberPprofFrame;

/* The bytes of every field must last as long as the tables. */
EmberPprofTables *ember_pprof_tables_new(EmberReader *reader);
void ember_pprof_tables_free(EmberPprofTables *self);
/* Ignores a field of the profile that belongs to no table. */
void ember_pprof_tables_add(EmberPprofTables *self, const EmberProtoField *field);

/* The rest is for when all fields have been added. */

EmberText ember_pprof_tables_get_string(EmberPprofTables *self, guint64 index);
/* The file of the first mapping. */
EmberText ember_pprof_tables_get_program(EmberPprofTables *self);
/* Takes the string indexes of drop_frames and keep_frames. */
void ember_pprof_tables_set_pruning(EmberPprofTables *self, guint64 drop, guint64 keep);
/* At least one frame, the innermost first. They last until the next call. */
const EmberPprofFrame *ember_pprof_tables_get_frames(EmberPprofTables *self, guint64 location_id,
                                                     guint32 *n_frames);
/* Gives the parts their objects, after the last sample. */
void ember_pprof_tables_finish(EmberPprofTables *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPprofTables, ember_pprof_tables_free)
