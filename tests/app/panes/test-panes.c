/* The function list, callers and callees, parts and groups, in the real window. */
#include "ember-chain-view.h"
#include "ember-cycle-view.h"
#include "ember-flame-view.h"
#include "ember-group-pane.h"
#include "ember-window-test.h"

static void
test_part_toggle(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  EmberTable *parts = ember_find_table(window, EMBER_TYPE_PARTS_PANE);

  ember_assert_table(functions, EMBER_SORT_BY_INCLUSIVE,
                     "worker 75.00%, draw 70.00%, main 25.00%, parse 15.00%");
  ember_assert_cell(parts, 1, EMBER_PARTS_COLUMN_COST, "75.00%");
  ember_assert_shown(window, "400 Ir · ./demo");
  ember_harness_click_row(functions, 1);

  gtk_check_button_set_active(ember_find_check(parts, 1), FALSE);
  ember_harness_wait();
  ember_assert_table(functions, EMBER_SORT_BY_INCLUSIVE, "main 100.00%, parse 60.00%, draw 30.00%");
  ember_assert_shown(functions, "30.00%");
  ember_assert_not_shown(functions, "70.00%");
  g_assert_cmpuint(ember_table_get_selected(functions), ==, 2);
  ember_assert_table(ember_find_calls(window, EMBER_CALLERS), EMBER_SORT_BY_CALLS, "main 1");

  ember_harness_activate(parts, "parts.invert");
  g_assert_false(gtk_check_button_get_active(ember_find_check(parts, 0)));
  ember_assert_shown(window, "300 Ir");

  ember_harness_activate(parts, "parts.none");
  g_assert_cmpstr(
      ember_view_get_empty_title(ember_harness_find(window, EMBER_TYPE_FLAME_VIEW, NULL)), ==,
      "No Part Is Active");
  g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(functions)));
  ember_harness_screenshot(window, "no-part");

  ember_harness_click_row(parts, 0);
  ember_harness_activate(parts, "parts.only");
  ember_assert_table(functions, EMBER_SORT_BY_CALLS, "main , parse 2, draw 1");
  ember_assert_not_shown(window, "No Part Is Active");
  ember_harness_close(window);
}

static void
test_thousand_parts(void)
{
  g_autoptr(GString) text = g_string_new("# callgrind format\n");
  GtkWindow *window;
  GtkWidget *range;
  EmberTable *parts;

  for (guint i = 1; i <= 1000; i++)
    g_string_append_printf(text, "part: %u\nevents: Ir\nfn=main\n1 %u\ntotals: %u\n", i, i, i);
  window = ember_open_text("dumps", text->str);
  parts = ember_find_table(window, EMBER_TYPE_PARTS_PANE);
  g_assert_cmpuint(ember_table_get_length(parts), ==, 1000);

  range = ember_harness_find(window, GTK_TYPE_ENTRY, "range_entry");
  gtk_editable_set_text(GTK_EDITABLE(range), "1001");
  g_signal_emit_by_name(range, "activate");
  g_assert_true(gtk_widget_has_css_class(range, "error"));
  gtk_editable_set_text(GTK_EDITABLE(range), "1,998-1000");
  g_signal_emit_by_name(range, "activate");
  ember_assert_total(ember_test_settle(ember_harness_get_document(window)), 1 + 998 + 999 + 1000);

  ember_table_scroll_to(parts, 999);
  ember_harness_wait();
  g_assert_true(gtk_check_button_get_active(ember_find_check(parts, 997)));
  g_assert_false(gtk_check_button_get_active(ember_find_check(parts, 996)));
  g_assert_cmpuint(ember_document_count_active_parts(ember_harness_get_document(window)), ==, 4);
  ember_harness_close(window);
}

static void
assert_no_blank_rows(EmberTable *table)
{
  GtkWidget *list = ember_harness_find(table, GTK_TYPE_LIST_VIEW, NULL);
  const int step = ember_cell_get_height(list);
  const int end = MIN(gtk_widget_get_height(list), (int) ember_table_get_length(table) * step);

  for (int y = step / 2; y < end; y += step)
    g_assert_true(EMBER_IS_CELL(gtk_widget_pick(list, 20, y, GTK_PICK_DEFAULT)));
}

static void
test_no_blank_rows(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  EmberTable *functions;
  GtkWindow *window;

  for (guint i = 0; i < 600; i++)
    g_string_append_printf(text, "start;run;main;a;b;c;f%u %u\n", i, 1000 - i);
  window = ember_open_text("long", text->str);
  functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  assert_no_blank_rows(functions);

  /* Scrolling up puts f90 at the top, and then the list ends just below it. */
  ember_harness_select(window, "f500");
  assert_no_blank_rows(functions);
  ember_harness_select(window, "f90");
  ember_test_add_filter(ember_harness_get_document(window), EMBER_FILTER_DROP, "^f...$");
  ember_harness_wait();
  assert_no_blank_rows(functions);
  ember_test_add_filter(ember_harness_get_document(window), EMBER_FILTER_DROP, "^f..$");
  ember_harness_wait();
  assert_no_blank_rows(functions);
  ember_harness_close(window);
}

static void
click_header(EmberTable *table, guint position)
{
  GtkColumnView *view = ember_harness_find(table, GTK_TYPE_COLUMN_VIEW, NULL);
  g_autoptr(GtkColumnViewColumn) column =
      g_list_model_get_item(gtk_column_view_get_columns(view), position);

  gtk_column_view_sort_by_column(view, column, GTK_SORT_DESCENDING);
  ember_harness_wait();
}

static void
test_sort_search_and_events(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  GtkEditable *search = ember_harness_find(window, GTK_TYPE_SEARCH_ENTRY, "search_entry");
  g_autofree char *copied = NULL;

  ember_harness_activate(window, "win.percent");
  click_header(functions, 1);
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "main 10, worker 50, parse 60, draw 280");
  ember_harness_activate(functions, "functions.sort::name");
  ember_harness_activate(window, "win.event::Dr");
  ember_harness_activate(window, "win.second-event::Ir");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "draw 13, main 1, parse 6, worker 20");
  ember_assert_table(functions, EMBER_SORT_BY_SECOND_SELF,
                     "draw 280, main 10, parse 60, worker 50");

  ember_harness_click_row(functions, 2);
  copied = ember_table_copy_selected(functions);
  g_assert_cmpstr(copied, ==,
                  "Incl.\tSelf\tIr Incl.\tIr Self\tCalls\tFunction\tLocation\n"
                  "6\t6\t60\t60\t2\tparse\tmain.c demo\n");

  gtk_editable_set_text(search, "WORK");
  EMBER_HARNESS_WAIT_FOR(ember_table_get_length(functions) == 1);
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "worker 20");
  ember_search_set_text(ember_document_get_search(ember_harness_get_document(window)), "pars");
  ember_harness_wait();
  g_assert_cmpstr(gtk_editable_get_text(search), ==, "pars");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "parse 6");
  gtk_editable_set_text(search, "no such thing");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "No Function Matches"));
  ember_harness_close(window);
}

static void
test_callers_and_history(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  EmberTable *callers = ember_find_calls(window, EMBER_CALLERS);
  EmberTable *callees = ember_find_calls(window, EMBER_CALLEES);

  ember_harness_select(window, "draw");
  ember_assert_table(callers, EMBER_SORT_BY_INCLUSIVE, "worker 62.50%, main 7.50%");
  ember_assert_table(callers, EMBER_SORT_BY_COST_PER_CALL, "worker 50, main 30");
  ember_assert_shown(window, "No callees");

  g_signal_emit_by_name(callers, "row-activated", 1);
  ember_harness_wait();
  g_assert_cmpuint(ember_table_get_selected(functions), ==, 2);
  ember_harness_activate(window, "win.percent-of-parent");
  ember_assert_table(callees, EMBER_SORT_BY_INCLUSIVE, "parse 60.00%, draw 30.00%");

  ember_harness_activate(window, "win.back");
  g_assert_cmpuint(ember_table_get_selected(functions), ==, 1);
  ember_harness_activate(window, "win.forward");
  ember_assert_table(callees, EMBER_SORT_BY_CALLS, "parse 2, draw 1");
  ember_harness_close(window);
}

static void
test_cycles(void)
{
  GtkWindow *window = ember_open_text_by_cost("cycle", ONE_CYCLE);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);

  ember_assert_table(functions, EMBER_SORT_BY_INCLUSIVE,
                     "main 100.00%, Cycle 1 90.00%, even 50.00%, odd 40.00%");
  ember_harness_click_row(functions, 1);
  g_assert_nonnull(
      ember_selection_get_cycle(ember_document_get_selection(ember_harness_get_document(window))));
  g_assert_cmpuint(ember_table_get_selected(functions), ==, 1);
  g_assert_true(gtk_widget_get_mapped(ember_harness_find(window, EMBER_TYPE_CYCLE_VIEW, NULL)));
  ember_harness_screenshot(window, "cycle");
  g_assert_false(ember_harness_shows_text(window, "the heaviest in"));
  ember_harness_show_view(window, EMBER_TYPE_CHAIN_VIEW);
  ember_assert_shown(window, "even, the heaviest in Cycle 1");

  ember_harness_activate(window, "win.find-cycles");
  g_assert_cmpuint(ember_table_get_length(functions), ==, 3);
  ember_harness_close(window);
}

static void
test_groups(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);
  EmberTable *groups = ember_find_table(window, EMBER_TYPE_GROUP_PANE);

  ember_harness_activate(window, "win.group-by::object");
  ember_assert_table(groups, EMBER_SORT_BY_SELF,
                     "All functions 100.00%, libdraw.so 70.00%, demo 30.00%");
  ember_harness_click_row(groups, 2);
  ember_harness_activate(window, "win.percent-of-parent");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "worker 41.67%, main 8.33%, parse 50.00%");
  ember_harness_screenshot(window, "groups");
  /* Of the object's 27 reads. */
  ember_document_set_second_event(ember_harness_get_document(window), "Dr");
  ember_harness_wait();
  ember_assert_table(functions, EMBER_SORT_BY_SECOND_SELF,
                     "worker 74.07%, main 3.70%, parse 22.22%");
  ember_search_set_text(ember_document_get_search(ember_harness_get_document(window)), "libdraw");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(window, "Only the chosen group is searched"));
  ember_search_set_text(ember_document_get_search(ember_harness_get_document(window)), "");

  ember_harness_select(window, "main");
  ember_harness_select(window, "draw");
  ember_assert_table(functions, EMBER_SORT_BY_SELF, "draw 100.00%");

  ember_harness_activate(window, "win.group-by::none");
  g_assert_cmpuint(ember_table_get_length(functions), ==, 4);
  ember_harness_close(window);
}

static void
test_class_groups_follow_short_names(void)
{
  GtkWindow *window = ember_open_text("classes", "main;std::vector<int>::at(int) 5\n");
  EmberTable *groups = ember_find_table(window, EMBER_TYPE_GROUP_PANE);

  ember_harness_activate(window, "win.group-by::class");
  ember_assert_shown(groups, "std::vector<…>");
  ember_harness_activate(window, "win.short-names");
  ember_assert_shown(groups, "std::vector<int>");
  ember_harness_close(window);
}

static void
test_names_stay_text(void)
{
  GtkWindow *window =
      ember_open_text("<b>&.folded", "main;std::vector<int>::at(int) 5\nmain;<b>_a&amp 3\n");
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);

  ember_assert_shown(functions, "std::vector<…>::at(…)");
  ember_harness_activate(window, "win.short-names");
  ember_assert_shown(functions, "std::vector<int>::at(int)");
  ember_harness_select(window, "<b>_a&amp");
  ember_assert_shown(ember_harness_find(window, GTK_TYPE_LABEL, "selection_label"), "<b>_a&amp");
  ember_show_toast(GTK_WIDGET(functions), "Saved %s", "<i>&");
  ember_harness_wait();
  ember_assert_shown(window, "Saved <i>&");
  ember_harness_close(window);
}

static void
test_comparison(void)
{
  GtkWindow *window = ember_open_text_by_cost("after", RUN_AFTER);
  EmberTable *functions = ember_find_table(window, EMBER_TYPE_FUNCTION_PANE);

  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_BASELINE,
                         (const char *const[]){ ember_harness_write("before", RUN_BEFORE), NULL });
  ember_harness_wait();
  ember_assert_table(functions, EMBER_SORT_BY_CHANGE, "work +50, fresh +30, gone -20, main 0");
  ember_assert_table(functions, EMBER_SORT_BY_RELATIVE_CHANGE,
                     "work +71.4%, fresh , gone -100.0%, main ");
  ember_assert_table(functions, EMBER_SORT_BY_BASE, "work 70, fresh 0, gone 20, main 10");
  ember_harness_select(window, "main");
  ember_assert_table(ember_find_calls(window, EMBER_CALLEES), EMBER_SORT_BY_CANDIDATE,
                     "work 120, fresh 30, gone 0");
  ember_harness_screenshot(window, "comparison");

  gtk_toggle_button_set_active(
      ember_harness_find(window, GTK_TYPE_TOGGLE_BUTTON, "inclusive_button"), TRUE);
  ember_harness_activate(window, "win.swap-sides");
  ember_assert_table(functions, EMBER_SORT_BY_CHANGE, "main -60, work -50, fresh -30, gone +20");

  ember_harness_activate(window, "win.stop-comparing");
  ember_assert_table(functions, EMBER_SORT_BY_INCLUSIVE, "main 100.00%, work 70.00%, gone 20.00%");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/panes/part-toggle", test_part_toggle);
  g_test_add_func("/panes/thousand-parts", test_thousand_parts);
  g_test_add_func("/panes/no-blank-rows", test_no_blank_rows);
  g_test_add_func("/panes/sort-search-and-events", test_sort_search_and_events);
  g_test_add_func("/panes/callers-and-history", test_callers_and_history);
  g_test_add_func("/panes/cycles", test_cycles);
  g_test_add_func("/panes/groups", test_groups);
  g_test_add_func("/panes/class-groups-follow-short-names", test_class_groups_follow_short_names);
  g_test_add_func("/panes/names-stay-text", test_names_stay_text);
  g_test_add_func("/panes/comparison", test_comparison);
  return ember_harness_run();
}
