/* Where the user wants sources, binaries and symbols to be looked for. */
#pragma once

#include "ember-basics.h"

/* Called on any thread, one call at a time, while debuginfod is asked about @object. @total is 0
 * while it is unknown. A last call has NULL for @object. */
typedef void (*EmberDownloadFunc)(const char *object, guint64 done, guint64 total,
                                  gpointer user_data);

/* A zeroed one has the defaults. The lists are borrowed, and may be NULL. */
typedef struct {
  const char *const *folders;      /* searched by the ends of a path */
  const char *const *maps;         /* "OLD=NEW" prefixes */
  const char *const *symbol_paths; /* binaries, debug files, and folders of them */
  gboolean use_debuginfod;
  gboolean fold_inlined; /* an inlined function's cost is that of its caller's line */
  EmberDownloadFunc download_progress;
  gpointer download_data;
} EmberSymbolOptions;
