/* The direct callers or callees of one function as a GListModel of EmberCall. A worker finds them.
 *
 * Signal: arranged (), when the rows are new. */
#pragma once

#include "ember-lazy-list.h"
#include "ember-order.h"
#include "ember-snapshot-set.h"

typedef enum {
  EMBER_CALLERS,
  EMBER_CALLEES,
} EmberDirection;

#define EMBER_TYPE_CALL_LIST (ember_call_list_get_type())
G_DECLARE_FINAL_TYPE(EmberCallList, ember_call_list, EMBER, CALL_LIST, EmberLazyList)

EmberCallList *ember_call_list_new(EmberDirection direction);
/* @function may be EMBER_NONE, which has no calls. */
void ember_call_list_arrange(EmberCallList *self, const EmberSnapshotSet *snapshots,
                             guint32 function, EmberRowOrder order);
/* Those of the rows as they are now; NULL and EMBER_NONE at first. */
const EmberSnapshotSet *ember_call_list_get_snapshots(EmberCallList *self);
guint32 ember_call_list_get_function(EmberCallList *self);

typedef struct {
  guint32 function; /* at the other end */
  gint64 cost;
  gint64 calls;
  gint64 second_cost;
  /* In a comparison. Its cost and calls above are then the candidate's means. */
  EmberChange change;
  EmberStatus status;
  /* A graph's call within a cycle, or of a function to itself. Its cost counts each level of the
   * recursion again, and so is no share of the total. */
  gboolean repeats;
} EmberCallInfo;

/* Properties: name, cost, calls. */
#define EMBER_TYPE_CALL (ember_call_get_type())
G_DECLARE_FINAL_TYPE(EmberCall, ember_call, EMBER, CALL, EmberLazyItem)

/* NULL once the list is too short to hold it. */
const EmberCallInfo *ember_call_get_info(EmberCall *self);
