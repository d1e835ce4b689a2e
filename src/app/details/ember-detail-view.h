/* EmberDetailView is the base of the panes that list something about the selected function. A
 * subclass computes its lists on a worker and shows them; this class decides when. */
#pragma once

#include "ember-view.h"

typedef struct {
  EmberSnapshot *snapshot;
  EmberSnapshot *second; /* in the second event, or NULL */
  guint32 function;
  /* The subclass sets these, as far as it needs them. */
  GArray *lists[2];
  gint64 whole; /* what their shares are of */
} EmberFindings;

#define EMBER_TYPE_DETAIL_VIEW (ember_detail_view_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberDetailView, ember_detail_view, EMBER, DETAIL_VIEW, EmberView)

struct _EmberDetailViewClass {
  EmberViewClass parent_class;

  /* On a worker. Once it is cancelled, its result is not shown. */
  void (*compute)(EmberFindings *detail, GCancellable *cancellable);
  /* @detail lasts until the next call. With NULL, the view must let go of the one before. */
  void (*show)(EmberDetailView *self, const EmberFindings *detail);
};
