/* Sorting arrays of ids, in time that grows with their length alone. */
#pragma once

#include <glib.h>

/* Sorts @ids in place by @keys, which are indexed by id: largest first, equal ones as they were. */
void ember_sort_ids_by_key(guint32 *ids, guint32 length, const gint64 *keys);
