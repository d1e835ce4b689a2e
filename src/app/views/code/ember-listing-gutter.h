/* EmberListingGutter stands left of a listing's text, with its costs, its line numbers or addresses
 * and the arrows of its jumps. It is as wide as they need. */
#pragma once

#include "ember-listing-style.h"
#include "ember-listing-text.h"

#include <gtk/gtk.h>

#define EMBER_TYPE_LISTING_GUTTER (ember_listing_gutter_get_type())
G_DECLARE_FINAL_TYPE(EmberListingGutter, ember_listing_gutter, EMBER, LISTING_GUTTER,
                     GtkDrawingArea)

/* Its rows line up with those of @view, which is not referenced, and it writes in that font. */
EmberListingGutter *ember_listing_gutter_new(GtkTextView *view);
/* Borrows @text, which may be NULL. */
void ember_listing_gutter_show(EmberListingGutter *self, const EmberListingText *text,
                               const EmberListingStyle *style);
/* To be called when the view has another font. */
void ember_listing_gutter_reset_font(EmberListingGutter *self);

/* A widget with the titles of the columns, to be placed above the gutter. It belongs to @self. */
GtkWidget *ember_listing_gutter_get_heading(EmberListingGutter *self);
