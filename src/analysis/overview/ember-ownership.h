/* Gives the cost of each stack to the innermost of the user's own functions on it. So a function
 * answers for the libraries that it calls, and no cost counts twice. */
#pragma once

#include "ember-snapshot.h"

typedef struct {
  const EmberSnapshot *snapshot;
  const EmberStacks *stacks;
  const guint8 *is_own; /* by function */

  /* By frame: the innermost own frame at or above it, or EMBER_ROOT. */
  guint32 *owner;
  /* By frame: its inclusive cost, less that of the own frames below it. */
  gint64 *kept;
  gint64 *costs; /* by function */
  gint64 total;  /* of those */
} EmberOwnership;

/* Blocks. It borrows @snapshot and @is_own. */
void ember_ownership_init(EmberOwnership *self, const EmberSnapshot *snapshot,
                          const guint8 *is_own);
void ember_ownership_clear(EmberOwnership *self);

/* The function of the owner of @frame, or EMBER_NONE. */
static inline guint32
ember_ownership_get_function(const EmberOwnership *self, guint32 frame)
{
  return self->stacks->frames->function[self->owner[frame]];
}

/* For each of @functions, a table from the id of each library function that it calls to a gint64,
 * which is what that call keeps. */
GPtrArray *ember_ownership_list_library_calls(const EmberOwnership *self, const guint32 *functions,
                                              guint length);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberOwnership, ember_ownership_clear)
