/* A Snapshot's functions gathered by class, file, object or cycle, with the cost of each group. */
#pragma once

#include "ember-snapshot.h"

typedef enum {
  EMBER_GROUP_BY_CLASS,
  EMBER_GROUP_BY_FILE,
  EMBER_GROUP_BY_OBJECT,
  EMBER_GROUP_BY_CYCLE,
} EmberGroupBy;

#define EMBER_TYPE_GROUP_BY (ember_group_by_get_type())
GType ember_group_by_get_type(void);

typedef struct {
  /* A class, a path or a cycle's number; "" for the functions that have none. */
  const char *name;
  /* Inclusive cost counts once per stack, so for a graph it is estimated, except for a cycle.
   * Calls are those from outside the group. */
  EmberCosts costs;
  guint32 n_functions; /* that are listed; a group may have none */
} EmberGroup;

/* Except by cycle, all Snapshots of one profile have the same groups under the same ids. */
typedef struct {
  EmberGroup *groups;
  guint32 n_groups;
  guint32 *group_of; /* by function */

  /* Private. */
  EmberStrings *names;
} EmberGroups;

/* Blocks. */
EmberGroups *ember_groups_new(const EmberSnapshot *snapshot, EmberGroupBy by);
void ember_groups_free(EmberGroups *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGroups, ember_groups_free)
