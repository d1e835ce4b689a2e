/* Checks, on a bare GtkColumnView, each thing that ember-gtk-internals.h assumes of GTK. */
#include "ember-gtk-internals.h"
#include "ember-harness.h"
#include "ember-lazy-list.h"

#define N_ROWS 5000

#define assume(condition, what)                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (!(condition))                                                                              \
      g_error("EmberTable assumes that %s, which does not hold in GTK %u.%u.%u. Change "           \
              "src/app/table/ember-gtk-internals.c.",                                              \
              (what), gtk_get_major_version(), gtk_get_minor_version(), gtk_get_micro_version());  \
  }                                                                                                \
  G_STMT_END

typedef struct {
  GtkWindow *window;
  GtkColumnView *view;
  EmberLazyList *rows;
  GtkColumnViewColumn *columns[2];
} Fixture;

static void
bind_label(GtkSignalListItemFactory *factory, GtkListItem *item)
{
  g_autofree char *text = g_strdup_printf("%u", gtk_list_item_get_position(item));

  gtk_list_item_set_child(item, gtk_label_new(text));
}

static GtkColumnViewColumn *
insert_first_column(GtkColumnView *view, const char *title)
{
  GtkListItemFactory *factory = gtk_signal_list_item_factory_new();
  g_autoptr(GtkColumnViewColumn) column = gtk_column_view_column_new(title, factory);

  g_signal_connect(factory, "bind", G_CALLBACK(bind_label), NULL);
  gtk_column_view_column_set_fixed_width(column, 100);
  ember_column_view_column_make_sortable(column);
  gtk_column_view_insert_column(view, 0, column);
  return column;
}

static void
set_up(Fixture *self, gconstpointer data)
{
  self->rows = ember_lazy_list_new();
  ember_lazy_list_update(self->rows, N_ROWS);
  self->view = GTK_COLUMN_VIEW(
      gtk_column_view_new(GTK_SELECTION_MODEL(gtk_no_selection_new(G_LIST_MODEL(self->rows)))));
  self->columns[0] = insert_first_column(self->view, "Older");
  self->columns[1] = insert_first_column(self->view, "Newer");
  self->window = GTK_WINDOW(adw_window_new());
  adw_window_set_content(ADW_WINDOW(self->window),
                         g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", self->view, NULL));
  gtk_window_set_default_size(self->window, 400, 300);
  gtk_window_present(self->window);
  ember_harness_wait();
}

static void
tear_down(Fixture *self, gconstpointer data)
{
  ember_harness_close(self->window);
}

/* The number of the row that is drawn at @y of the list, or -1 for none. */
static int
read_row(const Fixture *self, int y)
{
  GtkWidget *picked =
      gtk_widget_pick(ember_column_view_get_list(self->view), 50, y, GTK_PICK_DEFAULT);
  GtkWidget *row = ember_column_view_get_row(self->view, picked);
  GtkWidget *cell = row != NULL ? ember_column_row_get_cell(row) : NULL;

  return GTK_IS_LABEL(cell) ? (int) g_ascii_strtoll(gtk_label_get_text(GTK_LABEL(cell)), NULL, 10)
                            : -1;
}

static void
test_children(Fixture *self, gconstpointer data)
{
  GtkWidget *headers = ember_column_view_get_headers(self->view);

  assume(GTK_IS_LIST_VIEW(ember_column_view_get_list(self->view)),
         "a column view's last child is a list view");
  assume(ember_harness_shows_text(headers, "Older") && ember_harness_shows_text(headers, "Newer"),
         "a column view's first child holds the headers");
  assume(read_row(self, 5) == 0,
         "rows are the list's children, and their cells are its great-grandchildren");
}

static void
test_header(Fixture *self, gconstpointer data)
{
  GtkWidget *header = ember_column_view_get_newest_header(self->view);

  assume(header != NULL && ember_harness_shows_text(header, "Newer"),
         "the header of the column inserted last is the last child of the headers");

  GtkWidget *box = gtk_widget_get_first_child(header);

  assume(GTK_IS_BOX(box) && GTK_IS_LABEL(gtk_widget_get_first_child(box)),
         "a header holds a box that starts with its title");
  ember_column_header_align_end(header);
  assume(GTK_IS_LABEL(gtk_widget_get_last_child(box)), "only the arrow follows a header's title");
}

static void
test_rows_with_widgets(Fixture *self, gconstpointer data)
{
  g_autoptr(GListModel) rows = gtk_widget_observe_children(ember_column_view_get_list(self->view));
  const int n_rows = (int) g_list_model_get_n_items(rows);

  assume(ABS(n_rows - EMBER_LIST_ROWS_WITH_WIDGETS) <= 10,
         "a list view makes widgets for about " G_STRINGIFY(EMBER_LIST_ROWS_WITH_WIDGETS) " rows");
}

static void
test_sort(Fixture *self, gconstpointer data)
{
  gboolean descending;

  assume(ember_column_view_get_sort(self->view, &descending) == NULL && !descending,
         "the sorter of an unsorted view asks no column");
  gtk_column_view_sort_by_column(self->view, self->columns[0], GTK_SORT_ASCENDING);
  assume(ember_column_view_get_sort(self->view, &descending) == self->columns[0] && !descending,
         "a view's sorter passes its arguments to the chosen column's sorter");
  gtk_column_view_sort_by_column(self->view, self->columns[1], GTK_SORT_DESCENDING);
  assume(ember_column_view_get_sort(self->view, &descending) == self->columns[1] && descending,
         "a view's sorter inverts the answer of a descending column");
}

static void
test_anchor(Fixture *self, gconstpointer data)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view));
  GtkWidget *list = ember_column_view_get_list(self->view);

  ember_column_view_scroll_to(self->view, 3000);
  ember_harness_wait();
  assume(read_row(self, gtk_widget_get_height(list) - 5) == 3000,
         "the list's action list.scroll-to-item brings a row on screen");

  /* Row 2900 becomes the anchor, at the top. Cutting the list after it pushes it to the bottom. If
   * it stayed the anchor, it would return to the top when the list grows again. */
  ember_column_view_scroll_to(self->view, 2900);
  ember_harness_wait();
  ember_lazy_list_update(self->rows, 2901);
  ember_harness_wait();

  const double value = gtk_adjustment_get_value(adjustment);
  const int top = read_row(self, 5);

  ember_column_view_renew_anchor(self->view);
  ember_harness_wait();
  assume(gtk_adjustment_get_value(adjustment) == value, "a repeated value-changed does not scroll");
  ember_lazy_list_update(self->rows, N_ROWS);
  ember_harness_wait();
  assume(top < 2900 && read_row(self, 5) == top,
         "a repeated value-changed makes the list choose its anchor anew");
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add("/gtk-internals/children", Fixture, NULL, set_up, test_children, tear_down);
  g_test_add("/gtk-internals/header", Fixture, NULL, set_up, test_header, tear_down);
  g_test_add("/gtk-internals/rows-with-widgets", Fixture, NULL, set_up, test_rows_with_widgets,
             tear_down);
  g_test_add("/gtk-internals/sort", Fixture, NULL, set_up, test_sort, tear_down);
  g_test_add("/gtk-internals/anchor", Fixture, NULL, set_up, test_anchor, tear_down);
  return ember_harness_run();
}
