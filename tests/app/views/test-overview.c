/* The Overview page: what it lists, and that each row leads to its evidence. */
#include "ember-facts-view.h"
#include "ember-flame-harness.h"
#include "ember-keys.h"
#include "ember-listing-view.h"
#include "ember-overview-row.h"
#include "ember-overview-view.h"
#include "ember-source-view.h"
#include "ember-window-test.h"

/* Total 1000: main 100, parse 200 and malloc 300 below it, draw 400. */
static const char graph[] = "cmd: ./shop --key s3cret\nevents: Ir Dr\n"
                            "ob=/opt/shop\nfl=/src/shop.c\n"
                            "fn=main\n1 100\ncfn=parse\ncalls=1 10\n2 500\n"
                            "cfn=draw\ncalls=1 20\n3 400 7\n"
                            "fn=draw\n20 250 7\n22 150\n"
                            "fn=parse\n10 200\n"
                            "cob=/usr/lib/libc.so.6\ncfl=malloc.c\ncfn=malloc\ncalls=3 1\n11 300\n"
                            "ob=/usr/lib/libc.so.6\nfl=malloc.c\nfn=malloc\n1 300\n";

static const char two_processes[] =
    "[{\"ph\":\"X\",\"name\":\"compile\",\"ts\":0,\"dur\":30,\"pid\":41,\"tid\":41},"
    "{\"ph\":\"X\",\"name\":\"link\",\"ts\":0,\"dur\":10,\"pid\":42,\"tid\":42}]";

static gpointer
show_overview(GtkWindow *window)
{
  ember_harness_activate(window, "win.overview");
  return ember_harness_find(window, EMBER_TYPE_OVERVIEW_VIEW, NULL);
}

/* Activates the first row that shows @text. */
static void
follow(GtkWindow *window, const char *text)
{
  g_autoptr(GPtrArray) rows =
      ember_harness_find_all(show_overview(window), EMBER_TYPE_OVERVIEW_ROW);

  for (guint i = 0; i < rows->len; i++) {
    if (ember_harness_shows_text(rows->pdata[i], text)) {
      gtk_widget_activate(rows->pdata[i]);
      ember_harness_wait();
      return;
    }
  }
  g_assert_not_reached();
}

static gboolean
is_on_show(GtkWindow *window, GType view)
{
  return gtk_widget_get_mapped(ember_harness_find(window, view, NULL));
}

static void
test_evidence(void)
{
  GtkWindow *window = ember_open_text("graph", graph);
  EmberDocument *document = ember_harness_get_document(window);
  EmberListingView *listing;

  ember_assert_shown(show_overview(window), "Allocating and freeing takes 30.0%");
  ember_harness_screenshot(window, "overview");
  follow(window, "Memory allocation");
  g_assert_true(is_on_show(window, EMBER_TYPE_FLAME_VIEW));
  ember_assert_focus(ember_flame_harness_get_canvas(window), "main;parse;malloc");

  /* It is not the function's hottest line, at which Source would open by itself. */
  follow(window, "shop.c:22");
  g_assert_true(is_on_show(window, EMBER_TYPE_SOURCE_VIEW));
  listing = ember_harness_find(ember_harness_find(window, EMBER_TYPE_SOURCE_VIEW, NULL),
                               EMBER_TYPE_LISTING_VIEW, NULL);
  g_assert_cmpuint(ember_listing_get_row(ember_listing_view_get_listing(listing),
                                         ember_listing_view_get_row(listing))
                       ->position.line,
                   ==, 22);

  follow(window, "libc.so.6");
  g_assert_cmpint(ember_document_get_snapshot(document)->total, ==, 300);
  ember_harness_close(window);
}

static void
test_keyboard(void)
{
  GtkWindow *window = ember_open_text("graph", graph);

  ember_keys_give_focus(window);
  ember_keys_press("ctrl+i");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_OVERVIEW_ROW));

  /* The rows are made anew, and the focus stays. The finding comes first, then the hot path. */
  ember_keys_press("Down Down");
  ember_document_set_second_event(ember_harness_get_document(window), "Dr");
  ember_harness_wait();
  ember_keys_press("Return");
  ember_assert_focus(ember_flame_harness_get_canvas(window), "main;parse");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_FLAME_CANVAS));

  ember_keys_press("ctrl+i Menu");
  ember_assert_shown(window, "Copy Name");
  ember_keys_press("Escape");
  ember_harness_close(window);
}

static void
test_follows_the_query(void)
{
  GtkWindow *window = ember_open_text("graph", graph);
  EmberView *view = ember_harness_find(window, EMBER_TYPE_OVERVIEW_VIEW, NULL);
  GtkListBox *list = ember_harness_find(view, GTK_TYPE_LIST_BOX, "list");
  g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_DROP, "draw", NULL);

  /* Nothing is worked out before it is shown. */
  g_assert_null(gtk_list_box_get_row_at_index(list, 0));
  ember_assert_shown(show_overview(window), "Findings");
  ember_assert_not_shown(view, "Processes");

  ember_document_add_filter(ember_harness_get_document(window), filter);
  ember_harness_wait();
  ember_assert_shown(view, "Allocating and freeing takes 50.0%");
  ember_harness_activate(window, "win.event::Dr");
  ember_assert_shown(view, "No Cost Here");
  ember_harness_screenshot(window, "overview-empty");
  ember_harness_activate(window, "win.clear-filters");
  ember_assert_shown(view, "shop.c:20");
  ember_assert_not_shown(view, "Findings");
  ember_harness_close(window);
}

static void
test_process(void)
{
  GtkWindow *window = ember_open_text("trace", two_processes);

  follow(window, "Process 42");
  g_assert_cmpint(ember_document_get_snapshot(ember_harness_get_document(window))->total, ==,
                  10000);
  ember_harness_activate(window, "win.about-profile");
  ember_assert_shown(window, "Totals of the Active Parts");
  ember_harness_close(window);
}

static void
test_other_event(void)
{
  g_autofree char *path = ember_test_get_path("memory/kiosk.heaptrack.zst");
  GtkWindow *window = ember_harness_open(path);

  follow(window, "Temporary allocations");
  g_assert_cmpstr(ember_document_get_snapshot(ember_harness_get_document(window))->event->name, ==,
                  "temporary");
  ember_harness_close(window);
}

static void
test_comparison(void)
{
  GtkWindow *window = ember_open_text("new", "main;parse;malloc 60\nmain;parse 40\n");
  const char *base = ember_harness_write("old", "main;parse;malloc 5\nmain;parse 40\n");

  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_BASELINE, (const char *[]){ base, NULL });
  ember_harness_wait();
  ember_assert_shown(show_overview(window), "The baseline spends 5 samples on it.");
  ember_assert_shown(window, "45 → 100");
  ember_harness_screenshot(window, "overview-comparison");
  ember_harness_close(window);
}

static void
test_facts_and_copy(void)
{
  GtkWindow *window = ember_open_text("graph", graph);
  EmberView *view = show_overview(window);
  g_autofree char *markdown = EMBER_VIEW_GET_CLASS(view)->copy(view);

  ember_assert_contains(markdown, "- Program: shop\n");
  ember_assert_contains(markdown, "### Findings");
  g_assert_null(strstr(markdown, "s3cret"));

  ember_harness_activate(window, "win.about-profile");
  ember_assert_shown(view, "./shop --key s3cret");
  ember_harness_screenshot(window, "overview-facts");
  show_overview(window);
  g_assert_false(is_on_show(window, EMBER_TYPE_FACTS_VIEW));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/overview/evidence", test_evidence);
  g_test_add_func("/overview/keyboard", test_keyboard);
  g_test_add_func("/overview/follows-the-query", test_follows_the_query);
  g_test_add_func("/overview/process", test_process);
  g_test_add_func("/overview/other-event", test_other_event);
  g_test_add_func("/overview/comparison", test_comparison);
  g_test_add_func("/overview/facts-and-copy", test_facts_and_copy);
  return ember_harness_run();
}
