#include "ember-gtk-internals.h"

/* The key under which a column's sorter leaves its column on the object that it was to compare. */
#define ASKED_KEY "ember-asked-column"

GtkWidget *
ember_column_view_get_headers(GtkColumnView *view)
{
  return gtk_widget_get_first_child(GTK_WIDGET(view));
}

GtkWidget *
ember_column_view_get_list(GtkColumnView *view)
{
  return gtk_widget_get_last_child(GTK_WIDGET(view));
}

GtkWidget *
ember_column_view_get_newest_header(GtkColumnView *view)
{
  return gtk_widget_get_last_child(ember_column_view_get_headers(view));
}

void
ember_column_header_align_end(GtkWidget *header)
{
  GtkWidget *box = gtk_widget_get_first_child(header);

  if (!GTK_IS_BOX(box))
    return;
  gtk_widget_set_halign(box, GTK_ALIGN_END);
  gtk_box_reorder_child_after(GTK_BOX(box), gtk_widget_get_last_child(box), NULL);
}

GtkWidget *
ember_column_view_get_row(GtkColumnView *view, GtkWidget *widget)
{
  const GtkWidget *list = ember_column_view_get_list(view);

  while (widget != NULL && gtk_widget_get_parent(widget) != list)
    widget = gtk_widget_get_parent(widget);
  return widget;
}

GtkWidget *
ember_column_row_get_cell(GtkWidget *row)
{
  for (GtkWidget *holder = gtk_widget_get_first_child(row); holder != NULL;
       holder = gtk_widget_get_next_sibling(holder)) {
    if (gtk_widget_get_first_child(holder) != NULL)
      return gtk_widget_get_first_child(holder);
  }
  return NULL;
}

void
ember_column_view_scroll_to(GtkColumnView *view, guint row)
{
  gtk_widget_activate_action(ember_column_view_get_list(view), "list.scroll-to-item", "u", row);
}

void
ember_column_view_renew_anchor(GtkColumnView *view)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(view));

  if (gtk_adjustment_get_value(adjustment) > 0)
    g_signal_emit_by_name(adjustment, "value-changed");
  else
    ember_column_view_scroll_to(view, 0);
}

static int
reveal_column(gconstpointer probe, gconstpointer other, gpointer column)
{
  g_object_set_data((GObject *) probe, ASKED_KEY, column);
  return -1;
}

void
ember_column_view_column_make_sortable(GtkColumnViewColumn *column)
{
  g_autoptr(GtkSorter) sorter = GTK_SORTER(gtk_custom_sorter_new(reveal_column, column, NULL));

  gtk_column_view_column_set_sorter(column, sorter);
}

GtkColumnViewColumn *
ember_column_view_get_sort(GtkColumnView *view, gboolean *descending)
{
  g_autoptr(GObject) probe = g_object_new(G_TYPE_OBJECT, NULL);

  *descending =
      gtk_sorter_compare(gtk_column_view_get_sorter(view), probe, view) == GTK_ORDERING_LARGER;
  return g_object_get_data(probe, ASKED_KEY);
}
