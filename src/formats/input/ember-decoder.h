/* The layers between a file and its text: decompression and UTF-16. Each reads the stream below
 * it and fills the window of the one above. Only ember-stream.c needs this. */
#pragma once

#include "ember-stream.h"

typedef struct _EmberDecoder EmberDecoder;

struct _EmberDecoder {
  /* Writes up to @size bytes, of which there are at least 4096, and returns their number; 0 at
   * the end. */
  gsize (*read)(EmberDecoder *self, char *buffer, gsize size);
  /* Frees what the particular decoder holds. */
  void (*clear)(EmberDecoder *self);

  EmberStream *input; /* borrowed */
  char *damage;       /* the first thing found wrong, as a translated phrase */
};

/* Each looks at the start of @input and returns NULL if that is not its business. */
EmberDecoder *ember_decoder_new_decompressor(EmberStream *input);
EmberDecoder *ember_decoder_new_utf16(EmberStream *input);

void ember_decoder_free(EmberDecoder *self);
