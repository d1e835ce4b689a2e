/* Finds the narrowest functions that explain a change: the caller that asks a shared helper for
 * more work, or the helper that got slower for all its callers. */
#pragma once

#include "ember-comparison.h"

/* How a cause's cost changed. */
typedef enum {
  EMBER_REASON_UNKNOWN, /* calls are not counted */
  EMBER_REASON_NEW,
  EMBER_REASON_GONE,
  EMBER_REASON_MORE_CALLS,
  EMBER_REASON_FEWER_CALLS,
  EMBER_REASON_DEARER_CALLS,
  EMBER_REASON_CHEAPER_CALLS,
} EmberReason;

typedef struct {
  guint32 function;
  EmberChange change; /* of its inclusive cost */
  EmberReason reason;
  double calls[2]; /* by EmberSideId */
  /* Where at least half of the change lies: in its own code, or else in this callee, which is
   * EMBER_NONE if there is no such one. */
  gboolean is_in_own_code;
  guint32 callee;
  double callee_calls[2];
  GArray *path; /* guint32: the stack on which it changed most, from the outermost function to it */
} EmberCause;

typedef struct {
  guint32 subject; /* the function whose change is to be explained, or EMBER_NONE for the total */
  /* 1 or -1 if the subject is known to have grown or shrunk. With 0, causes go either way, and must
   * be significant among all functions. */
  int direction;
} EmberCauseSearch;

/* Blocks. Returns a GArray of a few EmberCause, the likeliest first. It is empty if nothing
 * changed, or if everything did alike. */
GArray *ember_find_causes(const EmberComparison *comparison, const EmberCauseSearch *options);

/* Such as "more calls", for programs; NULL if it is unknown. */
const char *ember_reason_to_string(EmberReason reason);
