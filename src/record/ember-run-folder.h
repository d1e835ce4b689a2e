/* Where recordings are kept. A profiler writes one run into a hidden folder beside its destination,
 * and the run takes its name only when it is over, so a failure leaves an earlier one whole.
 *
 * A run that is one file becomes that file. A run of several, one for each process, becomes a
 * folder that is marked as one run. */
#pragma once

#include "ember-basics.h"

typedef struct _EmberRunFolder EmberRunFolder;

/* @destination is a new name, or an empty folder. With @replace it may also be a file or the folder
 * of an earlier run. Anything else is an EMBER_ERROR_USAGE. */
EmberRunFolder *ember_run_folder_new(const char *destination, gboolean replace, GError **error);
/* Deletes what was written, unless it has been kept. */
void ember_run_folder_free(EmberRunFolder *self);

/* The absolute path for the profiler. */
const char *ember_run_folder_get_path(const EmberRunFolder *self);
/* Once the profiler has ended: how many profiles there are. @n_missing is the number of empty
 * files, which processes leave that began a profile and never wrote it. */
guint ember_run_folder_collect(EmberRunFolder *self, guint *n_missing);
/* Moves what was collected to the destination. If that fails, the error says where it stays. */
gboolean ember_run_folder_keep(EmberRunFolder *self, GError **error);

/* Makes @path, which is to hold runs. It is an EMBER_ERROR_USAGE if it holds anything already. */
gboolean ember_make_empty_folder(const char *path, GError **error);
/* Sets @error and returns FALSE. @format takes the name of @path, then the cause from errno. */
gboolean ember_fail_with_errno(GError **error, const char *format, const char *path);
/* @stem, @number and @suffix. The number is as wide as @n_runs, so that names sort in order. */
char *ember_name_run(const char *stem, guint number, guint n_runs, const char *suffix);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberRunFolder, ember_run_folder_free)
