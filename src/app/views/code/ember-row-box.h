/* Where the lines of a GtkTextView are. All coordinates are the buffer's. */
#pragma once

#include <gtk/gtk.h>

typedef struct {
  guint32 row;
  int top;
  int height; /* with the room below it */
} EmberRowBox;

EmberRowBox ember_row_box_get(GtkTextView *view, guint32 row);
/* The row at @y, or else the nearest. */
EmberRowBox ember_row_box_at(GtkTextView *view, int y);

/* The first row in sight, and each one after it, of the first @n_rows. FALSE when there is none. */
gboolean ember_row_box_first(GtkTextView *view, guint32 n_rows, EmberRowBox *box);
gboolean ember_row_box_next(GtkTextView *view, guint32 n_rows, EmberRowBox *box);
