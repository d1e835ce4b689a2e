/* EmberListing shows a Sheet: highlighted text with its costs in a gutter, each call under its
 * row, and jumps as arrows. The calls and counts are drawn, not inserted, so the text stays the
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
#include "ember-sheet.h"

#include <gtksourceview/gtksource.h>

#define EMBER_TYPE_LISTING (ember_listing_get_type())
G_DECLARE_FINAL_TYPE(EmberListing, ember_listing, EMBER, LISTING, GtkSourceView)

/* Takes @sheet, which may be NULL. Names and figures are shown as @document wants them. */
void ember_listing_set_sheet(EmberListing *self, EmberSheet *sheet, EmberDocument *document);
const EmberSheet *ember_listing_get_sheet(EmberListing *self);
/* For when the document wants the same figures in other words. */
void ember_listing_redraw(EmberListing *self, EmberDocument *document);

/* The row of the cursor, or EMBER_NONE without rows. */
guint32 ember_listing_get_row(EmberListing *self);
/* Puts the cursor on @row and scrolls to it. */
void ember_listing_go_to_row(EmberListing *self, guint32 row);
/* Follows the heaviest call of the cursor's row, or else its most taken jump. */
void ember_listing_follow(EmberListing *self);

/* A row's costs, calls and jumps as lines of text, or NULL if it has none. */
char *ember_listing_describe_row(EmberListing *self, guint32 id);

/* A widget with the titles of the gutter's columns, to be placed above the listing. */
GtkWidget *ember_listing_create_heading(EmberListing *self);
