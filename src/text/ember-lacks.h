/* How to record what a profile lacks, with the tools of whoever made this one. */
#pragma once

#include "ember-profile.h"

typedef enum {
  EMBER_LACKS_LINES,
  EMBER_LACKS_FUNCTION_LINES, /* other functions have theirs */
  EMBER_LACKS_ADDRESSES,
  EMBER_LACKS_TIMES,
} EmberLack;

typedef struct {
  const char *text;    /* translated */
  const char *command; /* or NULL */
} EmberLackAdvice;

EmberLackAdvice ember_lack_advise(const EmberProfile *profile, EmberLack lack);
