/* The tabs, the dividers and the heading of the details. */
#include "ember-details-pane.h"
#include "ember-tabs.h"
#include "ember-trend-view.h"
#include "ember-window-test.h"

static GtkWidget *
show_detail(GtkWindow *window, const char *page)
{
  gtk_stack_set_visible_child_name(ember_harness_find(window, GTK_TYPE_STACK, "details"), page);
  ember_harness_wait();
  return ember_harness_find(window, EMBER_TYPE_DETAILS_PANE, NULL);
}

static GtkWindow *
open_three_runs(void)
{
  const char *after = ember_harness_write("after", RUN_AFTER);
  GtkWindow *window = ember_harness_open(NULL);

  ember_harness_resize(window, 900, 640);
  ember_document_open_runs(ember_harness_get_document(window),
                           (const char *const[]){ ember_harness_write("before", RUN_BEFORE), NULL },
                           (const char *const[]){ after, after, NULL });
  ember_harness_wait();
  return window;
}

static void
test_tabs_overflow(void)
{
  GtkWindow *window = open_three_runs();
  GtkWidget *tabs = ember_harness_find(window, EMBER_TYPE_TABS, NULL);
  GtkMenuButton *more = ember_harness_find(tabs, GTK_TYPE_MENU_BUTTON, NULL);

  ember_assert_shown(tabs, "Flame Graph");
  ember_assert_not_shown(tabs, "Runs");
  gtk_menu_button_popup(more);
  ember_harness_wait();
  ember_assert_shown(more, "Runs");
  gtk_menu_button_popdown(more);
  ember_harness_activate(more, "tabs.show::runs");
  g_assert_true(gtk_widget_get_mapped(ember_harness_find(window, EMBER_TYPE_TREND_VIEW, NULL)));
  ember_assert_shown(tabs, "Runs");

  /* What these runs cannot fill is only in the menu, however much room there is. */
  ember_harness_resize(window, 1600, 640);
  ember_assert_shown(tabs, "Call Graph");
  ember_assert_not_shown(tabs, "Machine Code");
  ember_harness_activate(more, "tabs.show::machine-code");
  ember_assert_shown(tabs, "Machine Code");
  ember_harness_activate(window, "win.view(0)");
  ember_assert_not_shown(tabs, "Machine Code");
  g_assert_true(gtk_widget_get_mapped(GTK_WIDGET(more)));
  ember_harness_close(window);
}

/* The summary of the comparison must not take its height from the details alone. */
static void
test_details_keep_their_share(void)
{
  GtkWindow *window = open_three_runs();
  GtkPaned *rows = ember_harness_find(window, GTK_TYPE_PANED, "rows");

  g_assert_cmpfloat_with_epsilon((double) gtk_paned_get_position(rows) /
                                     gtk_widget_get_height(GTK_WIDGET(rows)),
                                 g_settings_get_double(ember_settings_get(), "view-share"), 0.01);
  ember_harness_close(window);
}

static void
test_details_of_the_candidate(void)
{
  GtkWindow *window = open_three_runs();

  ember_harness_select(window, "work");
  ember_assert_not_shown(show_detail(window, "calls"), "candidate");
  ember_assert_shown(show_detail(window, "chain"), "candidate");
  ember_assert_shown(show_detail(window, "events"), "candidate");

  ember_harness_select(window, "gone");
  ember_assert_shown(show_detail(window, "all-calls"), "Only in the Baseline");
  ember_assert_shown(show_detail(window, "calls"), "-20");

  ember_harness_activate(window, "win.stop-comparing");
  ember_assert_not_shown(show_detail(window, "chain"), "candidate");
  ember_assert_not_shown(show_detail(window, "chain"), "estimated");
  ember_harness_close(window);
}

static void
test_selection_without_cost(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_select(window, "parse");
  ember_assert_shown(show_detail(window, "all-calls"), "estimated");
  ember_test_add_filter(document, EMBER_FILTER_HIDE, "parse");
  ember_assert_shown(show_detail(window, "calls"), "Filtered Out");
  ember_assert_not_shown(window, "No callers");
  ember_assert_shown(show_detail(window, "events"), "filtered out");

  ember_harness_activate(window, "win.undo");
  ember_assert_not_shown(window, "filtered out");
  ember_assert_shown(show_detail(window, "calls"), "main");

  ember_document_set_active_parts(document, (const guint8[]){ 0, 1 });
  ember_assert_shown(show_detail(window, "calls"), "No Cost Here");
  ember_assert_shown(show_detail(window, "parts"), "60.00%");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/workspace/tabs-overflow", test_tabs_overflow);
  g_test_add_func("/workspace/details-keep-their-share", test_details_keep_their_share);
  g_test_add_func("/workspace/details-of-the-candidate", test_details_of_the_candidate);
  g_test_add_func("/workspace/selection-without-cost", test_selection_without_cost);
  return ember_harness_run();
}
