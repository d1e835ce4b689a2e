/* Runs a decoder on a thread of its own, a few chunks ahead of the reader. Until this is freed, the
 * decoder and all that it reads from belong to that thread. */
#pragma once

#include "ember-decoder.h"

typedef struct _EmberReadAhead EmberReadAhead;

/* How things stood when the bytes that were read last had been decoded. */
typedef struct {
  guint64 n_stored; /* the bytes taken from the decoder's input */
  gsize held;       /* as in EmberDecoder */
} EmberReadAheadState;

/* NULL if the system grants no thread. Reading the decoder's input must never wait for long. */
EmberReadAhead *ember_read_ahead_new(EmberDecoder *decoder);
void ember_read_ahead_free(EmberReadAhead *self);

/* As EmberDecoder's read. Once it has returned 0, nothing but freeing may follow. */
gsize ember_read_ahead_read(EmberReadAhead *self, char *buffer, gsize size,
                            EmberReadAheadState *state);
