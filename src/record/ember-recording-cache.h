/* Recordings that were given no name. Each has a folder in the user's cache, with a note of its
 * command and of the files that were written. Nothing else is ever deleted. */
#pragma once

#include "ember-basics.h"

typedef struct {
  char *folder;
  char *command;  /* as a person would type it, or the process that was attached to */
  char *profiler; /* its id */
  gint64 time;    /* when it ended, in microseconds since 1970 */
  GStrv runs;     /* their paths; at least one */
} EmberCachedRecording;

/* Makes a new folder in the cache. */
char *ember_make_cache_folder(GError **error);
/* Writes the note of @folder, which holds @runs. It replaces an earlier note. */
gboolean ember_cached_recording_note(const char *folder, const char *command, const char *profiler,
                                     const char *const *runs, GError **error);

/* The recording that @path is the folder or a run of; NULL if there is none. */
EmberCachedRecording *ember_cached_recording_find(const char *path);
/* The folders of the cache, newest first. Some may hold no recording. */
GStrv ember_list_cache_folders(void);

/* Deletes the files in its note. Any that the user has put beside them stay, with their folder. */
gboolean ember_cached_recording_delete(const EmberCachedRecording *self, GError **error);
void ember_cached_recording_free(EmberCachedRecording *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberCachedRecording, ember_cached_recording_free)
