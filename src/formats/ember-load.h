/* Turns paths into one Profile: finds the files, their formats and their readers, and runs the
 * readers in parallel. These calls block; the window makes them on a worker. */
#pragma once

#include "ember-builder.h"

typedef enum {
  EMBER_GRANULARITY_FUNCTION,
  EMBER_GRANULARITY_CODE,
} EmberGranularity;

typedef enum {
  EMBER_TAGS_NONE,
  EMBER_TAGS_VM,
  EMBER_TAGS_USER,
} EmberTags;

/* The name of the notes that list what a profile can be split by, one for each label. */
#define EMBER_NOTE_LABEL "Label"

/* Called on any loading thread, one call at a time. @total is 0 while it is unknown. */
typedef void (*EmberProgressFunc)(guint64 done, guint64 total, gpointer user_data);

typedef struct {
  EmberKeep keep;
  EmberGranularity granularity; /* Dart: a tree of functions or of compiled code */
  EmberTags tags;               /* Dart: which tags become the roots */
  const char *split_by;         /* pprof: the label whose values become parts, or NULL */
  /* Folded stacks, with EMBER_KEEP_TIMES: each line is an instant whose time is its place in the
   * file, for a flame chart. */
  gboolean keep_order;
  EmberProgressFunc progress; /* may be NULL */
  gpointer progress_data;
} EmberLoadOptions;

/* Each path is a file, a folder or "-". A Callgrind file brings its family. An error's message
 * names the file, the place and the cause; damage that can be read past is in the warnings. */
EmberProfile *ember_load(const char *const *paths, const EmberLoadOptions *options,
                         GCancellable *cancellable, GError **error);

/* The same, but returns a Profile for each path. */
GPtrArray *ember_load_apart(const char *const *paths, const EmberLoadOptions *options,
                            GCancellable *cancellable, GError **error);

/* Loads a file that is in memory. @name stands for it in messages. */
EmberProfile *ember_load_bytes(const char *name, GBytes *bytes, const EmberLoadOptions *options,
                               GError **error);

/* The files that @path stands for right now, in the natural order of their names. Among them are
 * the empty members of a family, and any file of a folder that turns out to be no profile. */
GStrv ember_load_list_files(const char *path, GError **error);
