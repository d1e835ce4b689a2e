/* What is drawn in a listing's text view besides the text: the heat behind a row, its calls under
 * it, and the counts of its jumps after it. Nothing here keeps any state. */
#pragma once

#include "ember-listing-style.h"
#include "ember-listing-text.h"

#include <gtk/gtk.h>

/* The arguments of one call. @view holds the text of the listing, with room for its call rows. */
typedef struct {
  GtkTextView *view;
  const EmberListingText *text;
  EmberListingStyle style;
  const EmberCallSite *hovered; /* may be NULL */
} EmberListingNotes;

void ember_listing_notes_draw(const EmberListingNotes *self, GtkTextViewLayer layer,
                              GtkSnapshot *snapshot);
/* The call that is drawn at a point of the view, or NULL. */
const EmberCallSite *ember_listing_notes_pick_call(const EmberListingNotes *self, double widget_x,
                                                   double widget_y);
