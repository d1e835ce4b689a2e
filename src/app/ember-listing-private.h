/* What the listing shares with its gutter. */
#pragma once

#include "ember-labels.h"
#include "ember-listing.h"
#include "ember-palette.h"

/* More calls than this under one row are summed up in the last. */
#define EMBER_LISTING_MAX_CALLS 8U

struct _EmberListing {
  GtkSourceView parent_instance;

  EmberSheet *sheet;
  GPtrArray *call_texts; /* for each of the sheet's rows with calls, a GStrv; else NULL */
  EmberPalette palette;
  gboolean percent;
  gboolean percent_of_function;
  gboolean show_jumps;
  guint32 row;
  const EmberSiteCall *hovered;
  guint8 *styled; /* by row: its text has its tags */
  guint style_source;

  int line_height;
  EmberLabels *labels; /* in the font for figures; NULL until it is needed */
  GtkWidget *gutter;
  GtkWidget *heading; /* weak */
};

/* A row's place on screen, in the buffer's coordinates. */
typedef struct {
  guint32 row;
  int top;
  int height; /* with its calls */
} EmberRowBox;

/* The first row in sight, and each one after it. Both return FALSE when there is none. */
gboolean ember_listing_first_box(EmberListing *self, EmberRowBox *box);
gboolean ember_listing_next_box(EmberListing *self, EmberRowBox *box);
EmberRowBox ember_listing_get_box(EmberListing *self, guint32 row);

guint ember_listing_count_call_rows(const EmberSheetRow *row);
/* The cost beside call row @index, or FALSE if there is none to show. */
gboolean ember_listing_get_call_cost(const EmberSheetRow *row, guint index, gint64 *cost);
/* @cost beside the function's inclusive cost, from 0 to 1. */
double ember_listing_get_heat(EmberListing *self, gint64 cost);

GtkWidget *ember_listing_gutter_new(EmberListing *listing);
/* Fits the gutter to the sheet, and draws it and its heading again. */
void ember_listing_gutter_update(EmberListing *listing);
