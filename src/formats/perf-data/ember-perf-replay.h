/* Builds the profile from the kernel's records, which it is given in the order of time. */
#pragma once

#include "ember-perf-queue.h"
#include "ember-reader.h"

typedef struct _EmberPerfReplay EmberPerfReplay;

EmberPerfReplay *ember_perf_replay_new(EmberReader *reader, const EmberPerfSetup *setup);
void ember_perf_replay_free(EmberPerfReplay *self);

/* An EmberPerfReleaseFunc whose data is the replay. */
void ember_perf_replay_entries(EmberPerfEntry **entries, guint n_entries, gpointer user_data);
/* Ends the waits that are still open, and reports what was lost. */
void ember_perf_replay_finish(EmberPerfReplay *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPerfReplay, ember_perf_replay_free)
