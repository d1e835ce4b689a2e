/* The sums from which an Annotation is made, and the three sources that add to them. Private to
 * the annotation files. */
#pragma once

#include "ember-annotation.h"

typedef struct {
  const EmberSnapshot *snapshot;
  guint32 function;
  EmberDetail detail;
  gboolean estimated;
  EmberMoveFunc move; /* or NULL */
  gconstpointer move_data;
  GArray *sites; /* EmberSite */
  GArray *calls; /* EmberSiteCall */
  GArray *jumps; /* EmberJump */
  EmberIdTable site_index;
  EmberIdTable call_index;
  EmberIdTable jump_index;
} EmberSiteTable;

void ember_site_table_init(EmberSiteTable *self, const EmberSnapshot *snapshot, guint32 function,
                           EmberDetail detail);
void ember_site_table_clear(EmberSiteTable *self);

/* These find or add an entry. The first two return its index. */
guint32 ember_site_table_add_site(EmberSiteTable *self, EmberPlace place);
guint32 ember_site_table_add_call(EmberSiteTable *self, guint32 site, guint32 callee);
void ember_site_table_add_jump(EmberSiteTable *self, const EmberJump *jump);

static inline EmberSite *
ember_site_table_get_site(const EmberSiteTable *self, guint32 site)
{
  return &g_array_index(self->sites, EmberSite, site);
}

static inline EmberSiteCall *
ember_site_table_get_call(const EmberSiteTable *self, guint32 call)
{
  return &g_array_index(self->calls, EmberSiteCall, call);
}

/* Adds to a sum, which stops at the end of its range. A Snapshot checks each function's costs, but
 * where they have both signs one line's can still be larger. */
static inline void
ember_accumulate(gint64 *sum, gint64 amount)
{
  if (__builtin_add_overflow(*sum, amount, sum))
    *sum = amount > 0 ? G_MAXINT64 : -G_MAXINT64;
}

/* Replaces @weights by shares of @amount in the same proportions, which add up to it exactly.
 * Weights below 0 count as 0. Returns FALSE, leaving zeros, if there is no weight at all. */
gboolean ember_spread(gint64 amount, gint64 *weights, guint32 length);

void ember_site_table_add_positions(EmberSiteTable *self);
void ember_site_table_add_stacks(EmberSiteTable *self);
/* Moves the cost that the stacks could not place to where the profile's ticks say that it is. */
void ember_site_table_apply_spots(EmberSiteTable *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberSiteTable, ember_site_table_clear)
