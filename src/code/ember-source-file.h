/* The text of a source file, split into lines as a compiler counts them. */
#pragma once

#include "ember-annotation.h"
#include "ember-code-files.h"

#define EMBER_MAX_SOURCE_BYTES (64U << 20)

/* The fields are public and read-only. */
typedef struct {
  char *path;           /* where it was found */
  gboolean newer;       /* it was changed after the profile was written */
  gboolean is_embedded; /* the text came with the profile */
  GString *text;        /* UTF-8, in which "\n" ends each line and nothing else breaks one */
  GArray *starts;       /* guint32: the offset of each line, and that of the end */
  guint32 n_lines;
} EmberSourceFile;

/* Finds and reads the file that a profile calls @recorded, unless it has the text itself. Fails
 * with G_IO_ERROR_NOT_FOUND if there is no such regular file. */
EmberSourceFile *ember_source_file_load(const EmberFileFinder *finder, const char *recorded,
                                        GError **error);
void ember_source_file_free(EmberSourceFile *self);

/* Line number @line, from 1, without its end; empty if @self is NULL or has no such line. */
EmberText ember_source_file_get_line(const EmberSourceFile *self, guint32 line);

/* What the baseline's annotation calls the @file of @annotation, if its lines can be compared with
 * that file's; else NULL. @source is the file's text, if it was found, and @base_finder is the
 * baseline's. */
const char *ember_source_match_base(const EmberAnnotation *annotation, const char *file,
                                    const EmberSourceFile *source, const EmberAnnotation *base,
                                    const EmberFileFinder *base_finder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberSourceFile, ember_source_file_free)
