/* The groups that have a function or an active part in a SnapshotSet, in an order. */
#pragma once

#include "ember-groups.h"
#include "ember-order.h"
#include "ember-snapshot-set.h"

/* The fields are public and read-only. */
typedef struct {
  EmberSnapshotSet *snapshots;
  EmberGroupBy by;
  EmberGroups *groups;
  EmberGroups *base; /* the baseline's; NULL without one, and for cycles, which it need not share */
  EmberFunctionChange *changes; /* by group; NULL where the baseline's are */
  guint32 *order;               /* ids of groups */
  guint32 length;
} EmberGroupRows;

/* Blocks. */
EmberGroupRows *ember_group_rows_new(const EmberSnapshotSet *snapshots, EmberGroupBy by,
                                     EmberRowOrder order);
void ember_group_rows_free(EmberGroupRows *self);

/* Of the group's self cost; zero without a baseline. */
EmberChange ember_group_rows_get_change(const EmberGroupRows *self, guint32 group);
