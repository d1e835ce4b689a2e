/* What a caller asks of the readers. */
#pragma once

#include "ember-builder.h"
#include "ember-symbol-options.h"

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
/* The name of the note by which a profile says that its program can be chosen. */
#define EMBER_NOTE_EXECUTABLE "Executable"

/* Called on any loading thread, one call at a time. @total is 0 while it is unknown. */
typedef void (*EmberProgressFunc)(guint64 done, guint64 total, gpointer user_data);

typedef struct {
  EmberKeep keep;
  /* The caller will read the files again for their positions, so a reader may leave those out where
   * that saves time. The profile then has EMBER_DEFERS_POSITIONS. */
  gboolean may_defer_positions;
  EmberGranularity granularity; /* Dart: a tree of functions or of compiled code */
  EmberTags tags;               /* Dart: which tags become the roots */
  const char *split_by;         /* labels or span arguments, as in ember-split.h; or NULL */
  const char *executable;       /* gperftools: the program that ran, or NULL */
  /* Folded stacks, with EMBER_KEEP_TIMES: each line is an instant whose time is its place in the
   * file, for a flame chart. */
  gboolean keep_order;
  /* The other paths of the command, or NULL: the other side of a comparison, and the outputs. A
   * folder or a Callgrind family never brings one of them along. Paths that the load itself names
   * may be among them. */
  const char *const *named_elsewhere;
  EmberProgressFunc progress; /* may be NULL */
  gpointer progress_data;
  EmberSymbolOptions symbols;
} EmberLoadOptions;
