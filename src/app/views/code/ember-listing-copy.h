/* Rows of a listing as plain text, laid out as on screen, for the clipboard. */
#pragma once

#include "ember-listing-text.h"

/* The titles of the gutter, then the rows from @first up to @end with their costs, their lines or
 * addresses, and their calls. */
char *ember_listing_copy_rows(const EmberListingText *text, guint32 first, guint32 end);
