/* What the start of a file says about the run that it belongs to, without reading its costs. */
#pragma once

#include "ember-reader.h"

typedef struct {
  gboolean is_empty;
  gboolean is_archive;
  const EmberFormat *format; /* NULL if it is no profile */

  /* From a Callgrind header; 0 where it does not say. */
  gint64 pid;
  gint64 dump;
  gint64 thread;
  guint program; /* a hash of the first word of the command */
} EmberFileHead;

/* @path is only opened if it is a regular file. */
EmberFileHead ember_file_head_read(const char *path);
EmberFileHead ember_file_head_peek(EmberStream *stream);

gboolean ember_file_head_is(const EmberFileHead *self, const char *format_id);
