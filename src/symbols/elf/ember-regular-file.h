/* Opens a file that a stranger's profile names. It must be a regular file that is not empty. That
 * keeps out FIFOs, devices and the files of /proc, which may block, never end, or change something
 * when they are opened or read. */
#pragma once

#include "ember-basics.h"

#define EMBER_MAX_SYMBOL_FILE_BYTES (1U << 30)

/* Returns a descriptor, or -1. */
int ember_regular_file_open(const char *path);

/* All of its bytes, or NULL; also if it is larger than EMBER_MAX_SYMBOL_FILE_BYTES. */
GBytes *ember_regular_file_read(const char *path);

/* Whether both paths lead to one file, as through a link. */
gboolean ember_is_same_file(const char *first, const char *second);

static inline EmberText
ember_bytes_get_text(GBytes *bytes)
{
  EmberText text = { 0 };

  if (bytes != NULL)
    text.data = g_bytes_get_data(bytes, &text.length);
  return text;
}
