/* The tree of parts, and the function list's groups of processes. */
#include "ember-group-pane.h"
#include "ember-window-test.h"

#define US 1000

/* One "sh" of 100 µs with two threads, and @n_gzips of "gzip", which take 10 µs each. */
static GtkWindow *
open_loop(guint n_gzips)
{
  g_autoptr(GString) text =
      g_string_new("[{'ph':'M','name':'process_name','pid':1,'args':{'name':'sh'}},"
                   "{'ph':'X','name':'read','pid':1,'tid':1,'ts':0,'dur':40},"
                   "{'ph':'X','name':'fork','pid':1,'tid':2,'ts':0,'dur':60}");

  for (guint pid = 2; pid < 2 + n_gzips; pid++)
    g_string_append_printf(text,
                           ",{'ph':'M','name':'process_name','pid':%u,'args':{'name':'gzip'}},"
                           "{'ph':'X','name':'deflate','pid':%u,'tid':%u,'ts':%u,'dur':10}",
                           pid, pid, pid, 10 * pid);
  return ember_open_text("loop.json", g_strdelimit(g_string_append_c(text, ']')->str, "'", '"'));
}

static gint64
get_total(GtkWindow *window)
{
  ember_harness_wait();
  return ember_document_get_snapshot(ember_harness_get_document(window))->total;
}

static void
expand(EmberTable *table, guint row, gboolean open)
{
  g_signal_emit_by_name(table, "row-expand", row, open);
  ember_harness_wait();
}

static void
assert_name(EmberTable *table, guint row, const char *start)
{
  g_autofree char *name = ember_table_get_text(table, row, EMBER_PARTS_COLUMN_NAME);

  g_assert_true(g_str_has_prefix(name, start));
}

static void
test_tree(void)
{
  GtkWindow *window = open_loop(30);
  EmberTable *parts = ember_find_table(window, EMBER_TYPE_PARTS_PANE);

  g_assert_cmpuint(ember_table_get_length(parts), ==, 2);
  assert_name(parts, 0, "gzip");
  ember_assert_cell(parts, 0, EMBER_PARTS_COLUMN_COST, "75.00%");
  gtk_check_button_set_active(ember_find_check(parts, 0), FALSE);
  g_assert_cmpint(get_total(window), ==, 100 * US);

  /* Its threads come by cost too, so this switches off the one of 60 µs. */
  expand(parts, 1, TRUE);
  ember_assert_cell(parts, 2, EMBER_PARTS_COLUMN_COST, "15.00%");
  ember_harness_click_row(parts, 2);
  g_signal_emit_by_name(parts, "row-activated", 2);
  g_assert_cmpint(get_total(window), ==, 40 * US);
  g_assert_true(gtk_check_button_get_inconsistent(ember_find_check(parts, 1)));
  ember_harness_screenshot(window, "parts-tree");

  expand(parts, 2, FALSE);
  g_assert_cmpuint(ember_table_get_selected(parts), ==, 1);
  g_signal_emit_by_name(parts, "row-activated", 1);
  g_assert_cmpint(get_total(window), ==, 100 * US);

  ember_harness_activate(parts, "parts.sort::number");
  assert_name(parts, 0, "sh (1)");
  ember_harness_click_row(parts, 3);
  ember_harness_activate(parts, "parts.only");
  g_assert_cmpint(get_total(window), ==, 300 * US);
  ember_harness_close(window);
}

static void
test_hosts(void)
{
  g_autoptr(GString) text = g_string_new("[\n");

  for (guint rank = 0; rank < 24; rank++)
    g_string_append_printf(text,
                           "{'id':1,'name':'read','cat':'POSIX','pid':%u,'tid':%u,'ts':0,'dur':%u,"
                           "'ph':'X','args':{'hostname':'node%u'}}\n",
                           100 + rank % 12, 100 + rank % 12, rank < 12 ? 1 : 3, rank / 12);

  GtkWindow *window = ember_open_text("ranks.pfw", g_strdelimit(text->str, "'", '"'));
  EmberTable *parts = ember_find_table(window, EMBER_TYPE_PARTS_PANE);

  g_assert_cmpuint(ember_table_get_length(parts), ==, 2);
  assert_name(parts, 0, "node1");
  gtk_check_button_set_active(ember_find_check(parts, 0), FALSE);
  g_assert_cmpint(get_total(window), ==, 12 * US);
  expand(parts, 1, TRUE);
  g_assert_cmpuint(ember_table_get_length(parts), ==, 2 + 12);
  ember_harness_close(window);
}

static void
test_group_by_process(void)
{
  GtkWindow *window = open_loop(3);
  EmberTable *groups = ember_find_table(window, EMBER_TYPE_GROUP_PANE);

  ember_harness_activate(window, "win.group-by::process");
  g_assert_cmpuint(ember_table_get_length(groups), ==, 1 + 4);
  ember_harness_click_row(groups, 1);
  g_assert_cmpint(get_total(window), ==, 100 * US);
  ember_harness_screenshot(window, "group-by-process");

  /* The other processes stay on offer. */
  ember_harness_click_row(groups, 4);
  g_assert_cmpint(get_total(window), ==, 10 * US);
  g_assert_cmpuint(ember_table_get_selected(groups), ==, 4);
  ember_harness_click_row(groups, 0);
  g_assert_cmpint(get_total(window), ==, 130 * US);

  ember_harness_activate(window, "win.group-by::program");
  ember_harness_click_row(groups, 2);
  g_assert_cmpint(get_total(window), ==, 30 * US);
  ember_harness_activate(window, "win.group-by::none");
  g_assert_cmpint(get_total(window), ==, 130 * US);
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/parts/tree", test_tree);
  g_test_add_func("/parts/hosts", test_hosts);
  g_test_add_func("/parts/group-by-process", test_group_by_process);
  return ember_harness_run();
}
