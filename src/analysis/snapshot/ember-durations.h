/* How long each call of one function took, in a profile of spans that was read with its times.
 * docs/durations.md says which calls count. The fields are public and read-only. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  gint64 duration; /* ns */
  guint32 part;
  guint32 row; /* the first of its span, in the part's samples */
} EmberTimedCall;

typedef struct {
  EmberSnapshot *snapshot;
  guint32 function;
  EmberTimedCall *calls; /* the slowest first; equal ones by part and time */
  guint32 n_calls;
  gint64 n_aggregated; /* further calls, of which the file has only the sum */
} EmberDurations;

/* The event that durations are written in. */
extern const EmberEvent ember_duration_event;

static inline gboolean
ember_profile_has_durations(const EmberProfile *profile)
{
  return (profile->features & EMBER_HAS_SPANS) && (profile->features & EMBER_HAS_TIMES);
}

/* Blocks. Once it is cancelled, calls are missing. */
EmberDurations *ember_durations_new(const EmberSnapshot *snapshot, guint32 function,
                                    GCancellable *cancellable);
void ember_durations_free(EmberDurations *self);

/* By nearest rank: the shortest duration that at least @percent of the calls do not exceed. So 0
 * gives the least and 100 the greatest. There must be calls. */
gint64 ember_durations_get_percentile(const EmberDurations *self, guint percent);
/* How many calls took @duration or longer, which is the index of the first that did not. */
guint32 ember_durations_count_from(const EmberDurations *self, gint64 duration);

/* In ns from the profile's start. */
gint64 ember_durations_get_start(const EmberDurations *self, const EmberTimedCall *call);
/* Its arguments as "name: value" lines, or "". */
const char *ember_durations_get_details(const EmberDurations *self, const EmberTimedCall *call);

/* The calls that have one value of an argument. */
typedef struct {
  char *value;  /* NULL for the calls without the argument */
  gint64 total; /* a call inside another of the same group adds nothing */
  guint32 n_calls;
  guint32 slowest; /* an index into the calls */
} EmberCallGroup;

/* An array of EmberCallGroup, the largest total first. Blocks. */
GArray *ember_durations_group(const EmberDurations *self, const char *argument);
/* The names of the arguments that the slowest calls have. */
GStrv ember_durations_list_arguments(const EmberDurations *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDurations, ember_durations_free)
