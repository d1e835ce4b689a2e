/* Whether a thread was running or waiting. A profile that knows has three events that elapse, and
 * a row for each stretch of a thread's time. As the state is in the costs, it lasts through
 * whatever keeps those. */
#pragma once

#include "ember-profile.h"

#define EMBER_EVENT_WALL "wall"            /* every stretch */
#define EMBER_EVENT_OFF_CPU "off-cpu"      /* those in which it did not run */
#define EMBER_EVENT_PREEMPTED "pre-empted" /* those in which it could have */

typedef enum {
  EMBER_THREAD_RUNNING,
  EMBER_THREAD_PREEMPTED,
  EMBER_THREAD_BLOCKED,
  EMBER_THREAD_UNKNOWN,
} EmberThreadState;

/* The three columns of one part. Any may be NULL. */
typedef struct {
  const gint64 *wall;
  const gint64 *off_cpu;
  const gint64 *preempted;
} EmberThreadStates;

static inline EmberThreadStates
ember_thread_states_of_part(const EmberProfile *profile, guint32 part)
{
  const EmberRows *rows = &profile->parts[part].samples;
  const guint32 preempted = ember_profile_find_event(profile, EMBER_EVENT_PREEMPTED);

  if (preempted == EMBER_NONE || rows->ends == NULL)
    return (EmberThreadStates){ 0 };
  return (EmberThreadStates){
    ember_rows_get_costs(rows, ember_profile_find_event(profile, EMBER_EVENT_WALL)),
    ember_rows_get_costs(rows, ember_profile_find_event(profile, EMBER_EVENT_OFF_CPU)),
    ember_rows_get_costs(rows, preempted),
  };
}

/* EMBER_THREAD_UNKNOWN for a row that is no stretch, but a sample. */
static inline EmberThreadState
ember_thread_states_get(const EmberThreadStates *self, guint32 row)
{
  if (self->wall == NULL || self->wall[row] == 0)
    return EMBER_THREAD_UNKNOWN;
  if (self->off_cpu == NULL || self->off_cpu[row] == 0)
    return EMBER_THREAD_RUNNING;
  return self->preempted != NULL && self->preempted[row] != 0 ? EMBER_THREAD_PREEMPTED
                                                              : EMBER_THREAD_BLOCKED;
}
