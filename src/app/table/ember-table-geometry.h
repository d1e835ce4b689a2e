/* The arithmetic of a table, without widgets: which columns fit, and how many rows to hand to the
 * list view in one frame. */
#pragma once

#include <glib.h>

typedef struct {
  int width; /* in pixels */
  gboolean wanted;
  gboolean gives_way; /* these two as in EmberColumn */
  gboolean needs_next;
  gboolean can_shrink;

  /* The results. */
  gboolean shown;
  int given_up; /* of its width */
} EmberColumnFit;

/* Fits @columns into @room. Those that give way are left out from the last one on. One that can
 * shrink gives up to half of its width, if that spares the table from scrolling sideways. */
void ember_fit_columns(EmberColumnFit *columns, guint n_columns, int room);

/* The width of a number in digits, with half a digit to spare. @text may be NULL. */
guint ember_count_digits(const char *text);

typedef struct {
  guint with_widgets; /* how many of its first rows a list view makes widgets for */
  guint most_added;
  guint most_dropped;
} EmberRowBudget;

/* The length that a list view of @length rows gets next, on its way to @wanted. Rows without
 * widgets cost nothing, so they come and go all at once. */
guint ember_step_length(guint length, guint wanted, EmberRowBudget budget);
