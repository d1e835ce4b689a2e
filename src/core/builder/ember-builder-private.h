/* The builder's state, for the files of this folder that fill it. */
#pragma once

#include "ember-builder.h"
#include "ember-limits.h"
#include "ember-profile-private.h"

/* The row that an id was last given. It may be another part's, so check it before use. */
typedef struct {
  guint32 *rows;
  guint32 capacity;
} EmberRowMemo;

/* A function's first edges, while they were added one after the other. */
typedef struct {
  guint32 start;
  guint32 length;
} EmberEdgeRun;

struct _EmberBuilder {
  EmberProfile *profile;
  EmberKeep keep;
  GError *error;

  guint32 events_capacity;
  guint32 parts_capacity;
  guint32 functions_capacity;
  guint32 locations_capacity;
  guint32 edges_capacity;
  guint32 series_capacity;
  guint32 n_rows;
  gsize row_bytes;

  GHashTable *part_of_key;  /* interned key to the part plus one */
  GPtrArray *part_keys;     /* by part */
  guint32 *whole_locations; /* by function, or EMBER_NONE */
  /* Looking in a large hash table misses the cache. Most functions have a name of their own, and
   * few callees, so these two find them, and the indexes hold only the rest. */
  EmberRowMemo first_with_name; /* by the name's number: the function plus one */
  EmberEdgeRun *edge_runs;      /* by caller */
  guint32 n_edge_runs;
  EmberIdTable function_index;
  EmberIdTable location_index;
  EmberIdTable edge_index;
  EmberIdTable series_index;
  EmberRowMemo sample_rows;
  EmberRowMemo self_rows;
  EmberRowMemo call_rows;
};

/* Adds costs to the row that @id has in @rows, or to a new one if @memo is NULL or knows none.
 * Returns the row, or EMBER_NONE past the limit. */
guint32 ember_builder_add_to_row(EmberBuilder *self, EmberRows *rows, EmberRowMemo *memo,
                                 guint32 id, gint64 count, const gint64 *costs, guint32 n_costs);

void ember_builder_scale_part(EmberBuilder *self, EmberPartInfo *part, guint32 event,
                              gint64 factor);
guint32 ember_builder_add_edge(EmberBuilder *self, EmberEdge edge);

/* Adds the series of @source. If they @may_join, those with the same description become one. */
void ember_builder_copy_series(EmberBuilder *self, const EmberProfile *source, gboolean may_join);
/* Puts each series in time order, and drops the empty ones. */
void ember_builder_settle_series(EmberBuilder *self);
