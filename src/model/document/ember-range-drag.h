/* A time range that follows the pointer. The document gets it as often as the views can keep up,
 * so they change during the drag, and the whole drag is one step of undo. */
#pragma once

#include "ember-document.h"

/* A zeroed one is at rest. */
typedef struct {
  /* Private. */
  EmberDocument *document; /* NULL at rest */
  EmberTimeRange original;
  EmberTimeRange wanted;
  gint64 sent_at;
  guint timer; /* while the document has yet to get the wanted range */
} EmberRangeDrag;

/* Begins a drag or goes on with it. The times are those of ember_document_set_time_range(). */
void ember_range_drag_move(EmberRangeDrag *self, EmberDocument *document, gint64 from, gint64 to);
/* Each ends the drag, if there is one: at its last range, or at the one from before it. */
void ember_range_drag_finish(EmberRangeDrag *self);
void ember_range_drag_cancel(EmberRangeDrag *self);
