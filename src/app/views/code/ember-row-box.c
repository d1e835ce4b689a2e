#include "ember-row-box.h"

EmberRowBox
ember_row_box_get(GtkTextView *view, guint32 row)
{
  EmberRowBox box = { row };
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(gtk_text_view_get_buffer(view), &iter, (int) row);
  gtk_text_view_get_line_yrange(view, &iter, &box.top, &box.height);
  return box;
}

EmberRowBox
ember_row_box_at(GtkTextView *view, int y)
{
  GtkTextIter iter;

  gtk_text_view_get_line_at_y(view, &iter, y, NULL);
  return ember_row_box_get(view, gtk_text_iter_get_line(&iter));
}

gboolean
ember_row_box_first(GtkTextView *view, guint32 n_rows, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(view, &visible);
  *box = ember_row_box_at(view, visible.y);
  return box->row < n_rows;
}

gboolean
ember_row_box_next(GtkTextView *view, guint32 n_rows, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(view, &visible);
  /* A row that is not laid out yet has no height, and nor have those after it. */
  if (box->row + 1 >= n_rows || box->height == 0 ||
      box->top + box->height >= visible.y + visible.height)
    return FALSE;
  *box = ember_row_box_get(view, box->row + 1);
  return TRUE;
}
