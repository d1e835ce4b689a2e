/* A Snapshot's functions gathered by class, file, object or cycle, or its parts by process, with
 * the cost of each group. */
#pragma once

#include "ember-process-table.h"
#include "ember-snapshot.h"

typedef enum {
  EMBER_GROUP_BY_CLASS,
  EMBER_GROUP_BY_FILE,
  EMBER_GROUP_BY_OBJECT,
  EMBER_GROUP_BY_CYCLE,
  EMBER_GROUP_BY_PROCESS, /* a group's id is that of its process in ember-process-table.h */
  EMBER_GROUP_BY_PROGRAM, /* the processes of one name */
} EmberGroupBy;

static inline gboolean
ember_group_by_takes_parts(EmberGroupBy by)
{
  return by == EMBER_GROUP_BY_PROCESS || by == EMBER_GROUP_BY_PROGRAM;
}

/* Pids differ from run to run, so a comparison matches processes by their names. */
static inline EmberGroupBy
ember_group_by_for_comparison(EmberGroupBy by)
{
  return by == EMBER_GROUP_BY_PROCESS ? EMBER_GROUP_BY_PROGRAM : by;
}

#define EMBER_TYPE_GROUP_BY (ember_group_by_get_type())
GType ember_group_by_get_type(void);

typedef struct {
  /* A class, a path, a cycle's number or a process; "" for those that have none. */
  const char *name;
  /* Inclusive cost counts once per stack, so for a graph it is estimated, except for a cycle.
   * Calls are those from outside the group. */
  EmberCosts costs;
  guint32 n_functions; /* that are listed; a group may have none */
  /* In its place for a group of parts: those that are active, and their processes. Such a group has
   * no calls, and its self and inclusive cost are the same. */
  guint32 n_parts;
  guint32 n_processes;
  const EmberProcessInfo *process; /* the first of a group of parts; else NULL */
} EmberGroup;

static inline gboolean
ember_group_is_listed(const EmberGroup *self)
{
  return self->n_functions > 0 || self->n_parts > 0;
}

/* Except by cycle, all Snapshots of one profile have the same groups under the same ids. */
typedef struct {
  EmberGroup *groups;
  guint32 n_groups;
  guint32 *group_of;      /* by function; NULL for groups of parts */
  guint32 *group_of_part; /* NULL for groups of functions */

  /* Private. */
  EmberStrings *names;
} EmberGroups;

/* Blocks. */
EmberGroups *ember_groups_new(const EmberSnapshot *snapshot, EmberGroupBy by);
void ember_groups_free(EmberGroups *self);

/* The name of a group of parts for a text that is passed on: without a command's arguments, and
 * without the name of a machine. */
char *ember_group_redact_name(const EmberGroup *self, const EmberProfile *profile, EmberGroupBy by);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberGroups, ember_groups_free)
