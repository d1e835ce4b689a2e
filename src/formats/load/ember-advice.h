/* Notices a recording that is sound as a file but of little use, and says how to record again.
 * This is no warning: nothing was skipped, and the numbers are right. */
#pragma once

#include "ember-profile.h"

/* Translated sentences if many frames are unknown or the stacks are cut short; else NULL. It looks
 * at a fixed number of samples, so it is quick on any profile. */
char *ember_get_recording_advice(const EmberProfile *profile);
