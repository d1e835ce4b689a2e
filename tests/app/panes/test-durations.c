/* The Durations page, and the menu that splits a profile by arguments. */
#include "ember-durations-view.h"
#include "ember-histogram.h"
#include "ember-keys.h"
#include "ember-menus.h"
#include "ember-test.h"
#include "ember-timeline-chart.h"
#include "ember-window-test.h"

#define US 1000

/* Call n of 100 starts at n ms and takes n µs, in thread 1 for /odd and in thread 2 for /even. */
static GtkWindow *
open_trace(void)
{
  g_autoptr(GString) trace =
      g_string_new("[{\"ph\":\"X\",\"tid\":1,\"name\":\"main\",\"ts\":0,\"dur\":200000}");
  GtkWindow *window;

  for (int n = 1; n <= 100; n++)
    g_string_append_printf(trace,
                           ",{\"ph\":\"X\",\"tid\":%d,\"name\":\"read\",\"ts\":%d,\"dur\":%d,"
                           "\"args\":{\"file\":\"%s\",\"mode\":\"r\"}}",
                           2 - n % 2, n * 1000, n, n % 2 == 1 ? "/odd" : "/even");
  window = ember_open_text("trace.json", g_string_append_c(trace, ']')->str);
  ember_harness_select(window, "read");
  return window;
}

static const EmberSlice *
get_picked(GtkWindow *window)
{
  EmberTimelineChart *chart = ember_harness_find(window, EMBER_TYPE_TIMELINE_CHART, NULL);

  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(chart)));
  g_assert_nonnull(ember_timeline_chart_get_cursor(chart));
  return ember_timeline_chart_get_cursor(chart);
}

static void
assert_picked(GtkWindow *window, gint64 call)
{
  g_assert_cmpint(get_picked(window)->start, ==, call * 1000 * US);
  g_assert_cmpint(get_picked(window)->end, ==, call * 1001 * US);
}

static void
test_calls_lead_to_the_timeline(void)
{
  GtkWindow *window = open_trace();
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_DURATIONS_VIEW);
  GtkWidget *histogram = ember_harness_find(view, EMBER_TYPE_HISTOGRAM, NULL);
  EmberTable *table = ember_harness_find(view, EMBER_TYPE_TABLE, NULL);

  ember_assert_shown(view, "100 calls");
  ember_assert_shown(view, "median 50");
  ember_assert_shown(view, "p99 99");
  g_assert_cmpuint(ember_table_get_length(table), ==, 100);
  ember_assert_cell(table, 1, EMBER_DURATIONS_ARGUMENTS, "/odd");
  ember_harness_click_row(table, 1);
  assert_picked(window, 99);

  ember_keys_give_focus(window);
  ember_table_move_focus_to(table, 1);
  ember_harness_wait();
  ember_keys_press("Down");
  assert_picked(window, 98);
  ember_harness_screenshot(window, "durations");

  ember_keys_click(histogram, 1, gtk_widget_get_height(histogram) / 2.0);
  g_assert_cmpuint(ember_table_get_selected(table), ==, 99);
  ember_keys_press("Return");
  assert_picked(window, 1);
  ember_harness_close(window);
}

static void
test_sums_and_ranges(void)
{
  GtkWindow *window = open_trace();
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_DURATIONS_VIEW);
  EmberTable *table = ember_harness_find(view, EMBER_TYPE_TABLE, NULL);

  ember_harness_activate(view, "durations.by::file");
  g_assert_cmpuint(ember_table_get_length(table), ==, 2);
  ember_assert_cell(table, 0, EMBER_DURATIONS_ARGUMENTS, "/even");
  ember_assert_cell(table, 0, EMBER_DURATIONS_CALLS, "50");
  /* 2 + 4 + … + 100 µs */
  ember_assert_cell(table, 0, EMBER_DURATIONS_TOTAL, "2.550 ms");
  ember_harness_click_row(table, 1);
  assert_picked(window, 99);
  ember_harness_screenshot(window, "durations-by-file");

  ember_document_set_time_range(ember_harness_get_document(window), 0, 10500 * US);
  ember_harness_wait();
  ember_assert_shown(view, "10 calls");
  ember_harness_close(window);
}

static void
test_samples_have_no_page(void)
{
  GtkWindow *window = ember_open_text("stacks", RUN_BEFORE);

  g_assert_false(
      gtk_widget_get_visible(ember_harness_find(window, EMBER_TYPE_DURATIONS_VIEW, NULL)));
  ember_harness_close(window);
}

static void
test_split_by_arguments(void)
{
  GtkWindow *window = open_trace();
  gpointer parts = ember_harness_find(window, EMBER_TYPE_PARTS_PANE, NULL);
  g_autoptr(GMenuModel) menu = NULL;
  g_autoptr(GMenuModel) further = NULL;
  g_autofree char *target = NULL;

  ember_harness_activate(window, "win.split-by::file");
  ember_assert_shown(parts, "file=/even");
  menu = ember_make_reading_menu(ember_document_get_profile(ember_harness_get_document(window)),
                                 "file");
  further = g_menu_model_get_item_link(menu, 1, G_MENU_LINK_SECTION);
  g_assert_cmpint(g_menu_model_get_n_items(further), ==, 1);
  g_menu_model_get_item_attribute(further, 0, G_MENU_ATTRIBUTE_TARGET, "s", &target);
  g_assert_cmpstr(target, ==, "file,mode");

  ember_harness_activate(window, "win.split-by::file,mode");
  ember_assert_shown(parts, "file=/odd, mode=r");
  ember_assert_inclusive(ember_test_settle(ember_harness_get_document(window)), "read", 5050 * US);
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/durations/calls-lead-to-the-timeline", test_calls_lead_to_the_timeline);
  g_test_add_func("/durations/sums-and-ranges", test_sums_and_ranges);
  g_test_add_func("/durations/samples-have-no-page", test_samples_have_no_page);
  g_test_add_func("/durations/split-by-arguments", test_split_by_arguments);
  return ember_harness_run();
}
