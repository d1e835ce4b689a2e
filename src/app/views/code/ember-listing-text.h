/* A Listing in words: the numbers in its gutter, the calls under its rows, and what a row's tooltip
 * says. It uses no GTK, and never changes; other display options make a new one. */
#pragma once

#include "ember-cost-text.h"
#include "ember-listing.h"

/* More calls than this under one row are summed up in the last. */
#define EMBER_MAX_CALL_ROWS 8U

typedef enum {
  EMBER_GUTTER_INCLUSIVE,
  EMBER_GUTTER_SELF,
  EMBER_GUTTER_SECOND,
  EMBER_GUTTER_CHANGE,
  EMBER_GUTTER_POSITION, /* the line or the address */
  EMBER_N_GUTTER_COLUMNS,
} EmberGutterColumn;

typedef struct {
  gboolean percent;
  gboolean percent_of_function; /* and not of the total */
  /* Called only by ember_listing_text_new(). */
  const char *(*get_name)(gpointer user_data, guint32 function);
  gpointer user_data;
} EmberListingTextOptions;

typedef struct _EmberListingText EmberListingText;

/* Borrows @listing. */
EmberListingText *ember_listing_text_new(const EmberListing *listing,
                                         const EmberListingTextOptions *options);
void ember_listing_text_free(EmberListingText *self);
const EmberListing *ember_listing_text_get_listing(const EmberListingText *self);

/* NULL for a column that this listing does not have. */
const char *ember_listing_text_get_title(const EmberListingText *self, EmberGutterColumn column);
/* The longest text in @column, which gives its width. */
const char *ember_listing_text_get_longest(const EmberListingText *self, EmberGutterColumn column);
/* @cost as it is written in @column, which is not that of the positions. */
const char *ember_listing_text_format_cost(const EmberListingText *self,
                                           char buffer[EMBER_COST_TEXT_SIZE],
                                           EmberGutterColumn column, gint64 cost);
const char *ember_listing_text_format_position(const EmberListingText *self,
                                               char buffer[EMBER_COST_TEXT_SIZE],
                                               const EmberPosition *position);
/* The share of the function's inclusive cost that @cost in @column is, from 0 to 1. */
double ember_listing_text_get_heat(const EmberListingText *self, EmberGutterColumn column,
                                   gint64 cost);

/* A call row is a line under a row of the listing that names one of its calls. */
guint ember_count_call_rows(const EmberListingRow *row);
/* Whether call row @index stands for all the calls that have no row of their own. */
gboolean ember_call_row_is_summary(const EmberListingRow *row, guint index);
/* Its cost in the inclusive or the second @column, or FALSE if there is none to show. */
gboolean ember_call_row_get_cost(const EmberListingRow *row, guint index, EmberGutterColumn column,
                                 gint64 *cost);
const char *ember_listing_text_get_call(const EmberListingText *self, guint32 row, guint index);

/* A row's costs, calls and jumps as lines of text, or NULL if it has none. */
char *ember_listing_text_describe_row(const EmberListingText *self, guint32 id);
