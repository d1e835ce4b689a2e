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
  GArray *entries; /* EmberAnnotationEntry */
  GArray *calls;   /* EmberCallSite */
  GArray *jumps;   /* EmberJump */
  EmberIdTable entry_index;
  EmberIdTable call_index;
  EmberIdTable jump_index;
} EmberAnnotationBuilder;

void ember_annotation_builder_init(EmberAnnotationBuilder *self, const EmberSnapshot *snapshot,
                                   guint32 function, EmberDetail detail);
void ember_annotation_builder_clear(EmberAnnotationBuilder *self);

/* These find or add an entry. The first two return its index. */
guint32 ember_annotation_builder_add_entry(EmberAnnotationBuilder *self, EmberPosition position);
guint32 ember_annotation_builder_add_call(EmberAnnotationBuilder *self, guint32 entry,
                                          guint32 callee);
void ember_annotation_builder_add_jump(EmberAnnotationBuilder *self, const EmberJump *jump);

static inline EmberAnnotationEntry *
ember_annotation_builder_get_entry(const EmberAnnotationBuilder *self, guint32 entry)
{
  return &g_array_index(self->entries, EmberAnnotationEntry, entry);
}

static inline EmberCallSite *
ember_annotation_builder_get_call(const EmberAnnotationBuilder *self, guint32 call)
{
  return &g_array_index(self->calls, EmberCallSite, call);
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

void ember_annotation_builder_add_cost_lines(EmberAnnotationBuilder *self);
void ember_annotation_builder_add_stacks(EmberAnnotationBuilder *self);
/* Moves the cost for which the stacks have no position to the positions of the profile's ticks. */
void ember_annotation_builder_apply_location_costs(EmberAnnotationBuilder *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberAnnotationBuilder, ember_annotation_builder_clear)
