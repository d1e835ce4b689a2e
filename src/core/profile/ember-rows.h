/* A table of costs, stored by column so that one event can be summed without touching the rest.
 * A column that is NULL holds only zeros (or no times, or no details). A zeroed table is empty. */
#pragma once

#include "ember-basics.h"

/* In place of a duration: the row sums up calls whose own durations are not known. */
#define EMBER_NO_DURATION (-1)

typedef struct {
  guint32 length;
  guint32 capacity;
  guint32 n_costs;
  guint32 *ids; /* a function, a call or a node; the owner of the table says which */
  gint64 **costs;
  gint64 *counts; /* calls */
  gint64 *starts; /* ns */
  gint64 *ends;
  gint64 *durations;    /* in the first row of a span: how long all of it took, as its file says */
  const char **details; /* a span's arguments as "name: value" lines; entries may be NULL */
} EmberRows;

static inline const gint64 *
ember_rows_get_costs(const EmberRows *self, guint32 event)
{
  return event < self->n_costs ? self->costs[event] : NULL;
}

/* Adds a row of zeros and returns its number. */
guint32 ember_rows_append(EmberRows *self, guint32 id);

/* Adds @count and the first @n_costs events' costs to a row. Returns FALSE on overflow. */
gboolean ember_rows_add(EmberRows *self, guint32 row, gint64 count, const gint64 *costs,
                        guint32 n_costs);

/* Creates @column, one of the table's own, filled with zeros if it is still NULL. */
gint64 *ember_rows_ensure_column(EmberRows *self, gint64 **column);
gint64 *ember_rows_ensure_costs(EmberRows *self, guint32 event);
const char **ember_rows_ensure_details(EmberRows *self);

/* Orders the rows by start, keeping the order of equal ones. */
void ember_rows_sort_by_time(EmberRows *self);
/* Copies all rows of @other, which must use the same ids and events, to the end. */
void ember_rows_extend(EmberRows *self, const EmberRows *other);
void ember_rows_clear(EmberRows *self);
