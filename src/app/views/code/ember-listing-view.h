/* EmberListingView shows a Listing: highlighted text with its costs in a gutter, each call under
 * its row, and jumps as arrows. The calls and counts are drawn, not inserted, so the text stays the
 * file's own for highlighting and copying.
 *
 * Signals:
 *   follow (guint function)                     a call was clicked, or Enter pressed on its row
 *   menu (guint function, double x, double y)   for a call; with EMBER_NONE, for the cursor's row
 *   row-changed ()                              the cursor moved to another row
 *
 * Properties: "show-jumps". */
#pragma once

#include "ember-document.h"
#include "ember-listing.h"

#include <gtksourceview/gtksource.h>

#define EMBER_TYPE_LISTING_VIEW (ember_listing_view_get_type())
G_DECLARE_FINAL_TYPE(EmberListingView, ember_listing_view, EMBER, LISTING_VIEW, GtkSourceView)

/* Takes @listing, which may be NULL. Names and costs are shown as @document wants them. */
void ember_listing_view_set_listing(EmberListingView *self, EmberListing *listing,
                                    EmberDocument *document);
const EmberListing *ember_listing_view_get_listing(EmberListingView *self);
/* Writes them again, after a change of the document's display options. */
void ember_listing_view_redraw(EmberListingView *self, EmberDocument *document);

/* The row of the cursor, or EMBER_NONE without rows. */
guint32 ember_listing_view_get_row(EmberListingView *self);
/* Puts the cursor on @row and scrolls to it. */
void ember_listing_view_go_to_row(EmberListingView *self, guint32 row);
/* Selects the text and scrolls to its row. This can make all iterators invalid. */
void ember_listing_view_go_to_text(EmberListingView *self, const GtkTextIter *start,
                                   const GtkTextIter *end);

/* Copies the selected rows, or else the cursor's. A part of one row never has costs. */
void ember_listing_view_copy(EmberListingView *self, gboolean with_costs);

/* A widget with the titles of the gutter's columns, to be placed above the listing. */
GtkWidget *ember_listing_view_get_heading(EmberListingView *self);
