/* EmberTable by itself, over rows that read their own number. */
#include "ember-harness.h"

#include <adwaita.h>

enum {
  NUMBER,
  LEFT_OF_PAIR,
  RIGHT_OF_PAIR,
  NAME,
};

typedef struct {
  GtkWindow *window;
  EmberTable *table;
  guint64 factor; /* of the numbers */
  guint n_signals;
} Fixture;

static void
fill_number(gpointer owner, guint row, int column, EmberCellContent *content)
{
  const Fixture *fixture = owner;

  g_assert_cmpuint(row, <, ember_table_get_length(fixture->table));
  g_snprintf(content->buffer, sizeof content->buffer, "%" G_GUINT64_FORMAT, row * fixture->factor);
  content->text = content->buffer;
}

static void
count_signal(Fixture *fixture)
{
  fixture->n_signals++;
}

static void
set_up(Fixture *fixture, gconstpointer data)
{
  const EmberColumn columns[] = {
    { NUMBER, "N", NULL, EMBER_CELL_NUMBER, 4, FALSE, FALSE, fill_number },
    { LEFT_OF_PAIR, "L", NULL, EMBER_CELL_TEXT, 20, FALSE, FALSE, fill_number, .gives_way = TRUE,
      .needs_next = TRUE },
    { RIGHT_OF_PAIR, "R", NULL, EMBER_CELL_TEXT, 20, FALSE, FALSE, fill_number, .gives_way = TRUE },
  };

  *fixture = (Fixture){ GTK_WINDOW(adw_window_new()), EMBER_TABLE(ember_table_new("Rows")), 1 };
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(fixture->table, &columns[i], fixture);
  g_signal_connect_swapped(fixture->table, "row-selected", G_CALLBACK(count_signal), fixture);
  g_signal_connect_swapped(fixture->table, "row-activated", G_CALLBACK(count_signal), fixture);
  adw_window_set_content(ADW_WINDOW(fixture->window), GTK_WIDGET(fixture->table));
  gtk_window_set_default_size(fixture->window, 600, 400);
  gtk_window_present(fixture->window);
  ember_harness_wait();
}

static void
tear_down(Fixture *fixture, gconstpointer data)
{
  ember_harness_close(fixture->window);
}

static void
catch_up(const Fixture *fixture)
{
  EMBER_HARNESS_WAIT_FOR(!ember_harness_is_catching_up(fixture->table));
  ember_harness_wait();
}

static GtkWidget *
find_list(const Fixture *fixture)
{
  return ember_harness_find(fixture->table, GTK_TYPE_LIST_VIEW, NULL);
}

/* Each point on screen has the row that the scroll bar says, and nothing lies past the last. */
static void
assert_rows_on_screen(const Fixture *fixture)
{
  GtkWidget *list = find_list(fixture);
  const int step = ember_cell_get_height(list);
  const int top = (int) gtk_adjustment_get_value(ember_table_get_vadjustment(fixture->table));

  for (int y = 1; y < gtk_widget_get_height(list); y += step) {
    GtkWidget *picked = gtk_widget_pick(list, 20, y, GTK_PICK_DEFAULT);
    const guint row = (top + y) / step;
    g_autofree char *expected = g_strdup_printf("%u", row);

    g_assert_cmpstr(EMBER_IS_CELL(picked) ? ember_harness_get_cell_label(picked) : NULL, ==,
                    row < ember_table_get_length(fixture->table) ? expected : NULL);
  }
}

static void
test_lengths_and_sizes(Fixture *fixture, gconstpointer data)
{
  const guint lengths[] = { 0, 1, 5, 14, 20, 60, 150, 230, 5000 };
  GtkAdjustment *adjustment = ember_table_get_vadjustment(fixture->table);
  g_autoptr(GRand) random = g_rand_new_with_seed(9);

  for (guint round = 0; round < 70; round++) {
    const int action = g_rand_int_range(random, 0, 6);
    const guint length = ember_table_get_length(fixture->table);
    const gboolean stays_at_top = gtk_adjustment_get_value(adjustment) == 0 && action != 0;

    if (action == 0)
      ember_table_scroll_to(fixture->table, g_rand_int_range(random, 0, (int) length + 1));
    if (action >= 3)
      ember_table_set_length(fixture->table,
                             lengths[g_rand_int_range(random, 0, G_N_ELEMENTS(lengths))]);
    if (action >= 1 && action <= 3)
      ember_harness_resize(fixture->window, 600, g_rand_int_range(random, 200, 700));
    ember_harness_wait();
    if (action == 0)
      ember_harness_wait();
    assert_rows_on_screen(fixture);
    if (stays_at_top)
      g_assert_cmpfloat(gtk_adjustment_get_value(adjustment), ==, 0);
    if (g_rand_boolean(random))
      catch_up(fixture);
  }
}

static void
test_selecting_a_row_to_come(Fixture *fixture, gconstpointer data)
{
  GtkColumnView *view = ember_harness_find(fixture->table, GTK_TYPE_COLUMN_VIEW, NULL);

  ember_table_set_length(fixture->table, 1000);
  ember_table_select(fixture->table, 150);
  g_assert_true(ember_harness_is_catching_up(fixture->table));
  g_assert_cmpuint(ember_table_get_selected(fixture->table), ==, 150);
  catch_up(fixture);
  g_assert_true(gtk_selection_model_is_selected(gtk_column_view_get_model(view), 150));
}

static void
test_rows_being_dropped(Fixture *fixture, gconstpointer data)
{
  ember_table_set_length(fixture->table, 1000);
  catch_up(fixture);
  ember_table_select(fixture->table, 5);

  ember_table_set_length(fixture->table, 2);
  g_assert_true(ember_harness_is_catching_up(fixture->table));
  assert_rows_on_screen(fixture);
  gtk_widget_activate_action(find_list(fixture), "list.select-item", "(ubb)", 7, FALSE, FALSE);
  gtk_widget_activate_action(find_list(fixture), "list.activate-item", "u", 7);
  g_assert_cmpuint(ember_table_get_selected(fixture->table), ==, EMBER_NO_ROW);
  g_assert_cmpuint(fixture->n_signals, ==, 0);
  gtk_widget_activate_action(find_list(fixture), "list.activate-item", "u", 1);
  g_assert_cmpuint(fixture->n_signals, ==, 1);
  catch_up(fixture);
  assert_rows_on_screen(fixture);
}

/* With other layout to do in that frame, a table that scrolled while it was laid out would make
 * GTK warn. */
static void
test_pane_gets_lower(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GtkWidget) table = g_object_ref(GTK_WIDGET(fixture->table));
  GtkPaned *paned = GTK_PANED(gtk_paned_new(GTK_ORIENTATION_VERTICAL));

  adw_window_set_content(ADW_WINDOW(fixture->window), GTK_WIDGET(paned));
  gtk_paned_set_start_child(paned, gtk_label_new("Above"));
  gtk_paned_set_end_child(paned, table);
  gtk_paned_set_position(paned, 30);
  ember_table_set_length(fixture->table, 100);
  catch_up(fixture);
  ember_harness_click_row(fixture->table, 9);
  gtk_widget_grab_focus(table);
  ember_harness_wait();
  gtk_widget_queue_resize(GTK_WIDGET(fixture->window));
  gtk_paned_set_position(paned, 200);
  ember_harness_wait();
  g_assert_cmpfloat(gtk_adjustment_get_value(ember_table_get_vadjustment(fixture->table)), ==, 0);
  assert_rows_on_screen(fixture);
}

static GListModel *
get_columns(const Fixture *fixture)
{
  return gtk_column_view_get_columns(
      ember_harness_find(fixture->table, GTK_TYPE_COLUMN_VIEW, NULL));
}

static void
test_widths(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GtkColumnViewColumn) numbers = g_list_model_get_item(get_columns(fixture), 0);
  const int narrow = gtk_column_view_column_get_fixed_width(numbers);
  int wide;

  fixture->factor = 1000000000;
  ember_table_set_length(fixture->table, 10);
  wide = gtk_column_view_column_get_fixed_width(numbers);
  g_assert_cmpint(wide, >, narrow);

  fixture->factor = 1;
  ember_table_reorder(fixture->table);
  g_assert_cmpint(gtk_column_view_column_get_fixed_width(numbers), ==, wide);
  ember_table_refresh(fixture->table);
  g_assert_cmpint(gtk_column_view_column_get_fixed_width(numbers), ==, narrow);
}

static void
test_pair_gives_way(Fixture *fixture, gconstpointer data)
{
  g_autoptr(GtkColumnViewColumn) first = g_list_model_get_item(get_columns(fixture), 0);
  g_autoptr(GtkColumnViewColumn) left = g_list_model_get_item(get_columns(fixture), 1);
  const int all = gtk_column_view_column_get_fixed_width(first) +
                  2 * gtk_column_view_column_get_fixed_width(left);

  ember_harness_resize(fixture->window, all - 30, 400);
  g_assert_cmpuint(g_list_model_get_n_items(get_columns(fixture)), ==, 1);
  ember_harness_resize(fixture->window, all + 30, 400);
  g_assert_cmpuint(g_list_model_get_n_items(get_columns(fixture)), ==, 3);
}

static void
test_names_are_squeezed(Fixture *fixture, gconstpointer data)
{
  const EmberColumn names = { NAME, "Name", NULL, EMBER_CELL_TEXT, 90, TRUE, FALSE, fill_number };
  GtkAdjustment *sideways = gtk_scrollable_get_hadjustment(
      ember_harness_find(fixture->table, GTK_TYPE_COLUMN_VIEW, NULL));

  ember_table_add_column(fixture->table, &names, fixture);
  ember_table_set_length(fixture->table, 3);
  ember_harness_wait();
  g_assert_cmpfloat(gtk_adjustment_get_upper(sideways), ==, gtk_adjustment_get_page_size(sideways));
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add("/table/lengths-and-sizes", Fixture, NULL, set_up, test_lengths_and_sizes, tear_down);
  g_test_add("/table/rows-being-dropped", Fixture, NULL, set_up, test_rows_being_dropped,
             tear_down);
  g_test_add("/table/pane-gets-lower", Fixture, NULL, set_up, test_pane_gets_lower, tear_down);
  g_test_add("/table/selecting-a-row-to-come", Fixture, NULL, set_up, test_selecting_a_row_to_come,
             tear_down);
  g_test_add("/table/widths", Fixture, NULL, set_up, test_widths, tear_down);
  g_test_add("/table/pair-gives-way", Fixture, NULL, set_up, test_pair_gives_way, tear_down);
  g_test_add("/table/names-are-squeezed", Fixture, NULL, set_up, test_names_are_squeezed,
             tear_down);
  return ember_harness_run();
}
