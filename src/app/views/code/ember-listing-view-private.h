/* What the listing's files share: the widget, its rows and its gutter. */
#pragma once

#include "ember-cost-text.h"
#include "ember-labels.h"
#include "ember-listing-view.h"
#include "ember-marks.h"
#include "ember-palette.h"

/* More calls than this under one row are summed up in the last. */
#define EMBER_LISTING_VIEW_MAX_CALLS 8U

#define EMBER_GUTTER_COLUMNS 5

typedef enum {
  EMBER_SCROLL_DONE,
  EMBER_SCROLL_WANTED,
  EMBER_SCROLL_ASKED,
  EMBER_SCROLL_HELD,
} EmberScrollStep;

struct _EmberListingView {
  GtkSourceView parent_instance;

  EmberListing *listing;
  GPtrArray *call_texts; /* for each of the listing's rows with calls, a GStrv; else NULL */
  EmberPalette palette;
  gboolean percent;
  gboolean percent_of_function;
  gboolean show_jumps;
  guint32 row;
  const EmberCallSite *hovered;
  guint8 *styled; /* by row: its text has its tags */
  guint style_source;
  EmberScrollStep scroll;
  guint scroll_source;

  int line_height;
  EmberLabels *labels; /* in the font for figures; NULL until it is needed */
  char longest[EMBER_GUTTER_COLUMNS][EMBER_COST_TEXT_SIZE]; /* text in each column */
  GtkWidget *gutter;
  GtkWidget *heading; /* weak */
};

static inline GtkTextBuffer *
ember_listing_view_get_buffer(EmberListingView *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static inline guint32
ember_listing_view_count_rows(const EmberListingView *self)
{
  return self->listing != NULL ? self->listing->rows->len : 0;
}

/* A row's place on screen, in the buffer's coordinates. */
typedef struct {
  guint32 row;
  int top;
  int height; /* with its calls */
} EmberRowBox;

/* The first row in sight, and each one after it. Both return FALSE when there is none. */
gboolean ember_listing_view_first_box(EmberListingView *self, EmberRowBox *box);
gboolean ember_listing_view_next_box(EmberListingView *self, EmberRowBox *box);
EmberRowBox ember_listing_view_get_box(EmberListingView *self, guint32 row);
guint32 ember_listing_view_get_row_at(EmberListingView *self, int y);
/* The call that is drawn at a point of the widget, or NULL. */
const EmberCallSite *ember_listing_view_pick_call(EmberListingView *self, double widget_x,
                                                  double widget_y);

void ember_listing_view_draw_layer(EmberListingView *self, GtkTextViewLayer layer,
                                   GtkSnapshot *snapshot);

/* The text of each of its call rows, or NULL if it has none. */
GStrv ember_listing_view_describe_calls(const EmberListingRow *row, EmberDocument *document);
guint ember_listing_view_count_call_rows(const EmberListingRow *row);
/* The cost beside call row @index, or FALSE if there is none to show. */
gboolean ember_listing_view_get_call_cost(const EmberListingRow *row, guint index, gint64 *cost);
/* The same in the second event. */
gboolean ember_listing_view_get_second_call_cost(const EmberListingRow *row, guint index,
                                                 gint64 *cost);
/* @cost beside the function's inclusive cost, from 0 to 1. */
double ember_listing_view_get_heat(EmberListingView *self, gint64 cost);

GtkWidget *ember_listing_view_gutter_new(EmberListingView *listing_view);
/* Finds the longest text of each column, for a new listing or other words. */
void ember_listing_view_gutter_survey(EmberListingView *listing_view);
/* Fits the gutter to the listing, and draws it and its heading again. */
void ember_listing_view_gutter_update(EmberListingView *listing_view);
