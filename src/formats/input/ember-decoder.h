/* The layers between a file and its text: decompression and UTF-16. Each reads the stream below
 * it and fills the window of the one above. Only this folder needs it. */
#pragma once

#include "ember-stream.h"

#define EMBER_DECODER_LEAST_BYTES 4096U

typedef struct _EmberDecoder EmberDecoder;

struct _EmberDecoder {
  /* Writes up to @size bytes, of which there are at least EMBER_DECODER_LEAST_BYTES, and returns
   * their number; 0 at the end. */
  gsize (*read)(EmberDecoder *self, char *buffer, gsize size);
  /* Frees what the particular decoder holds. May be NULL. */
  void (*clear)(EmberDecoder *self);

  EmberStream *input; /* borrowed */
  char *damage;       /* the first thing found wrong, as a translated phrase */
  gsize held;         /* the memory that it has filled, where the input decides how much */
  gboolean is_member; /* @input is an archive, which goes on after this decoder's stream */
};

/* Each looks at the start of @input and returns NULL if that is not its business. */
EmberDecoder *ember_decoder_new_decompressor(EmberStream *input);
EmberDecoder *ember_decoder_new_utf16(EmberStream *input);

void ember_decoder_free(EmberDecoder *self);

/* A stream of what @decoder gives, which it takes, unpacked further as need be. */
EmberStream *ember_stream_new_decoded(EmberDecoder *decoder);
