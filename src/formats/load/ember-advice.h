/* Notices a recording that is sound as a file but of little use, and says how to record again.
 * This is no warning: nothing was skipped, and the numbers are right.
 *
 * Both calls look at a fixed number of samples, so they are quick on any profile. */
#pragma once

#include "ember-profile.h"

/* A way of recording with perf that would mend the stacks, with no change to the program. */
typedef enum {
  EMBER_REMEDY_NONE,
  EMBER_REMEDY_DWARF,
  EMBER_REMEDY_DEEP_DWARF,
} EmberRemedy;

/* Translated sentences if many frames are unknown or the stacks are cut short; else NULL. */
char *ember_get_recording_advice(const EmberProfile *profile);
EmberRemedy ember_get_recording_remedy(const EmberProfile *profile);
