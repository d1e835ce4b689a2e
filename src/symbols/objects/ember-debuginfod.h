/* Downloads binaries and debug information by build id, from the servers in $DEBUGINFOD_URLS.
 * Nothing else in the program asks them: libdwfl, which would, is not used. Any thread may call
 * these, and downloads take turns. */
#pragma once

#include "ember-symbol-options.h"

typedef struct _EmberDebuginfod EmberDebuginfod;

typedef enum {
  EMBER_DOWNLOAD_BINARY,
  EMBER_DOWNLOAD_DEBUG_INFO,
} EmberDownload;

/* @progress may be NULL. */
EmberDebuginfod *ember_debuginfod_new(EmberDownloadFunc progress, gpointer user_data);
void ember_debuginfod_free(EmberDebuginfod *self);

/* Blocks, and returns the file's path in libdebuginfod's cache, or NULL. @object is for people. */
char *ember_debuginfod_fetch(EmberDebuginfod *self, EmberDownload what, const char *build_id,
                             const char *object, GCancellable *cancellable);

/* A sentence on why the servers could not be asked, or NULL. After that they are not tried again.
 */
const char *ember_debuginfod_get_problem(EmberDebuginfod *self);
