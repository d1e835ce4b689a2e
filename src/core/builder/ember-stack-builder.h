/* Costs for formats that store stacks. A reader walks each stack from the outermost frame,
 * starting at EMBER_ROOT, and adds a sample at the node that it ends on. */
#pragma once

#include "ember-builder.h"

/* The location that is a whole function. */
guint32 ember_builder_add_location(EmberBuilder *self, guint32 function);
/* A location with a line or an address. An empty @file is the function's own. */
guint32 ember_builder_add_location_at(EmberBuilder *self, guint32 function, EmberText file,
                                      guint32 line, guint64 address);
/* The location of EMBER_UNKNOWN_FUNCTION, for a frame that cannot be resolved. */
guint32 ember_builder_add_unknown_location(EmberBuilder *self);

guint32 ember_builder_add_node(EmberBuilder *self, guint32 parent, guint32 location);

typedef struct {
  guint32 part;
  guint32 node;        /* at EMBER_ROOT the cost goes to EMBER_UNKNOWN_FUNCTION */
  const gint64 *costs; /* self costs, by event id */
  guint32 n_costs;
  gint64 calls; /* of the innermost frame, where the format counts them */
  gboolean timed;
  gint64 start; /* ns; a part's samples are all timed or none is, and come in any order */
  gint64 end;   /* at or below start for an instant */
  EmberText details;
  gint64 duration; /* as in EmberRows */
} EmberSample;

void ember_builder_add_sample(EmberBuilder *self, const EmberSample *sample);
/* For very many samples that are known at once, and whose times are not kept. It gives @part, which
 * has no samples yet, @n_rows rows with a column of zeros for each event. The caller fills in their
 * costs and their nodes, none of which is EMBER_ROOT. NULL past the limit. */
EmberRows *ember_builder_add_blank_samples(EmberBuilder *self, guint32 part, guint32 n_rows);
/* The node for cost that has no frame. */
guint32 ember_builder_add_unknown_node(EmberBuilder *self);
/* Adds a sample that a timer took, and which lasts for its cost in @event, a time in ns. Its end is
 * ignored. No timer is exact, so the part's last sample of @event ends where this one starts,
 * unless half a @period or more lies between them. Such a hole is time that the thread did not run.
 */
void ember_builder_add_periodic_sample(EmberBuilder *self, const EmberSample *sample, guint32 event,
                                       gint64 period);
void ember_builder_add_location_cost(EmberBuilder *self, guint32 part,
                                     const EmberLocationCost *location_cost);
