/* The functions and cycles of a SnapshotSet as a GListModel of EmberFunction. It is an array
 * of ids, which a worker searches and sorts.
 *
 * Signal: arranged (), when the rows are new. */
#pragma once

#include "ember-lazy-list.h"
#include "ember-order.h"
#include "ember-snapshot-set.h"

#define EMBER_TYPE_FUNCTION_LIST (ember_function_list_get_type())
G_DECLARE_FINAL_TYPE(EmberFunctionList, ember_function_list, EMBER, FUNCTION_LIST, EmberLazyList)

EmberFunctionList *ember_function_list_new(void);

/* Lists the functions that are marked both in @matches and in @members. Each has one byte a
 * function, or is NULL for all. A cycle is listed if one of its members is. */
void ember_function_list_arrange(EmberFunctionList *self, const EmberSnapshotSet *snapshots,
                                 GBytes *matches, GBytes *members, EmberRowOrder order);
/* Those of the rows as they are now; NULL at first. */
const EmberSnapshotSet *ember_function_list_get_snapshots(EmberFunctionList *self);

/* These return the position, or EMBER_NONE. */
guint ember_function_list_find(EmberFunctionList *self, guint32 function);
guint ember_function_list_find_cycle(EmberFunctionList *self, guint32 number);

/* A row: a function, or a cycle of them. Properties: name, self, inclusive, calls. */
#define EMBER_TYPE_FUNCTION (ember_function_get_type())
G_DECLARE_FINAL_TYPE(EmberFunction, ember_function, EMBER, FUNCTION, EmberLazyItem)

/* EMBER_NONE for a cycle. */
guint32 ember_function_get_id(EmberFunction *self);
/* NULL for a function. */
const EmberCycle *ember_function_get_cycle(EmberFunction *self);
EmberCosts ember_function_get_costs(EmberFunction *self);
/* In the second event. */
EmberCosts ember_function_get_second_costs(EmberFunction *self);

/* "Cycle 3", translated. */
char *ember_cycle_get_name(const EmberCycle *cycle);
