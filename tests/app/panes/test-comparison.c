/* Drives comparisons through the summary, the runs pane and the table of runs. */
#include "ember-analysis-prompt.h"
#include "ember-change-summary.h"
#include "ember-document-runs.h"
#include "ember-harness.h"
#include "ember-run-form.h"
#include "ember-runs-pane.h"
#include "ember-test.h"
#include "ember-trend-rows.h"
#include "ember-trend-view.h"

#define BEFORE "main;parse 400\nmain;render 500\nmain;legacy 100\n"
#define AFTER "main;parse 400\nmain;render 900\nmain;cache&pool 200\n"

static void
open_runs(GtkWindow *window, const char *const *base, const char *const *candidates)
{
  ember_document_open_runs(ember_harness_get_document(window), base, candidates);
  ember_harness_wait();
}

static GtkWindow *
open_pair(void)
{
  GtkWindow *window = ember_harness_open(NULL);

  open_runs(window, (const char *const[]){ ember_harness_write("before.folded", BEFORE), NULL },
            (const char *const[]){ ember_harness_write("after.folded", AFTER), NULL });
  return window;
}

/* Eight runs, in which "render" costs 300 more from the run numbered @first_slow on. The jitter of
 * each half adds up to 0. */
static GtkWindow *
open_nightlies(int first_slow)
{
  static const int jitter[] = { -6, 2, 6, -2, 4, -4, -8, 8 };
  GtkWindow *window = ember_harness_open(NULL);
  const char *sides[2][5] = { { NULL }, { NULL } };

  for (int run = 0; run < 8; run++) {
    g_autofree char *name = g_strdup_printf("night-%d.folded", run + 1);
    g_autofree char *text = g_strdup_printf(
        "main;load;parse %d\nmain;draw;render %d\nmain;draw;layout %d\nmain;load 50\n",
        400 + 3 * jitter[run] + (run >= 4 ? 2 : 0),
        500 + jitter[7 - run] + (run + 1 >= first_slow ? 300 : 0), 250 - 2 * jitter[run]);

    sides[run / 4][run % 4] = ember_harness_write(name, text);
  }
  open_runs(window, sides[0], sides[1]);
  return window;
}

static GtkWidget *
find_summary(GtkWindow *window)
{
  return ember_harness_find(window, EMBER_TYPE_CHANGE_SUMMARY, NULL);
}

static void
assert_label(GtkWindow *window, const char *id, const char *expected)
{
  GtkWidget *label = ember_harness_find(find_summary(window), GTK_TYPE_LABEL, id);

  g_assert_true(gtk_widget_get_mapped(label));
  g_assert_cmpstr(gtk_label_get_text(GTK_LABEL(label)), ==, expected);
}

static EmberTable *
find_runs(GtkWindow *window)
{
  return ember_harness_find(ember_harness_find(window, EMBER_TYPE_RUNS_PANE, NULL),
                            EMBER_TYPE_TABLE, NULL);
}

static void
act_on_run(GtkWindow *window, guint row, const char *action)
{
  ember_harness_click_row(find_runs(window), row);
  ember_harness_activate(find_runs(window), action);
}

static void
type_into_form(GtkWindow *window, const char *id, const char *text)
{
  GtkWidget *entry =
      ember_harness_find(ember_harness_find(window, EMBER_TYPE_RUN_FORM, NULL), GTK_TYPE_ENTRY, id);

  g_assert_true(gtk_widget_get_visible(entry));
  gtk_editable_set_text(GTK_EDITABLE(entry), text);
  g_signal_emit_by_name(entry, "activate");
  ember_harness_wait();
}

static void
test_summary(void)
{
  GtkWindow *window = open_pair();
  EmberDocument *document = ember_harness_get_document(window);
  g_autoptr(GPtrArray) causes = ember_harness_find_all(find_summary(window), GTK_TYPE_BUTTON);

  assert_label(window, "headline", "+50.0%");
  assert_label(window, "verdict", "Inconclusive");
  g_assert_true(ember_harness_shows_text(find_summary(window), "runs a side would tell"));
  g_assert_true(ember_harness_shows_text(find_summary(window), "+400"));
  g_assert_true(ember_harness_shows_text(find_summary(window), "render"));
  g_assert_false(ember_harness_shows_text(find_summary(window), "parse"));

  ember_harness_select(window, "main");
  g_signal_emit_by_name(g_ptr_array_index(causes, 0), "clicked");
  g_assert_cmpuint(ember_selection_get_function(ember_document_get_selection(document)), ==,
                   ember_test_find_function(ember_document_get_profile(document), "render"));
  ember_harness_resize(window, 1024, 640);
  ember_harness_screenshot(window, "comparison-pair");

  /* The totals stay as recorded. Scaled by 1.5, "legacy" takes away 150. */
  ember_harness_activate(window, "win.normalized");
  assert_label(window, "headline", "+50.0%");
  g_assert_true(ember_harness_shows_text(find_summary(window), "legacy"));
  g_assert_true(ember_harness_shows_text(find_summary(window), "-150"));
  g_assert_true(ember_harness_shows_text(find_summary(window), "cache&pool"));
  ember_harness_close(window);
}

static void
test_swap_rename_and_remove(void)
{
  GtkWindow *window = open_pair();

  ember_assert_cell(find_runs(window), 0, EMBER_RUNS_SIDE, "Baseline");
  ember_assert_cell(find_runs(window), 0, EMBER_RUNS_NAME, "before.folded");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_TOTAL, "1,500");

  /* Of two runs, moving one can only mean a swap. */
  act_on_run(window, 0, "runs.move");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_SIDE, "Baseline");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_TOTAL, "1,500");
  assert_label(window, "headline", "-33.3%");

  act_on_run(window, 1, "runs.edit");
  type_into_form(window, "name_entry", " with <cache> ");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_NAME, "with <cache>");

  act_on_run(window, 0, "runs.remove");
  g_assert_false(gtk_widget_get_mapped(find_summary(window)));
  ember_assert_total(ember_document_get_snapshot(ember_harness_get_document(window)), 1500);
  ember_harness_close(window);
}

static void
test_empty_side(void)
{
  GtkWindow *window = open_pair();

  ember_document_add_runs(ember_harness_get_document(window),
                          (const char *const[]){ ember_harness_write("again.folded", AFTER), NULL },
                          EMBER_SIDE_CANDIDATE);
  ember_harness_wait();
  act_on_run(window, 0, "runs.move");
  g_assert_true(ember_harness_shows_text(find_summary(window), "There is no baseline"));
  g_assert_false(ember_table_get_column_visible(find_runs(window), EMBER_RUNS_TOTAL));
  g_assert_cmpstr(
      ember_view_get_empty_title(ember_harness_show_view(window, EMBER_TYPE_TREND_VIEW)), ==,
      "Nothing to Compare");

  /* Now 1,500 stands against the mean of 1,000 and 1,500. */
  act_on_run(window, 2, "runs.move");
  assert_label(window, "headline", "-16.7%");
  ember_harness_close(window);
}

static void
test_noise(void)
{
  GtkWindow *window = open_nightlies(5);
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_TREND_VIEW);
  EmberTable *table = ember_harness_find(view, EMBER_TYPE_TABLE, NULL);

  /* From 1,200 to 1,502. */
  assert_label(window, "headline", "+25.2%");
  assert_label(window, "verdict", "Slower");
  g_assert_false(ember_harness_shows_text(find_summary(window), "parse"));
  ember_assert_cell(table, 0, EMBER_TREND_FUNCTION, "render");
  ember_assert_cell(table, 0, EMBER_TREND_CHANGE, "+300");
  ember_assert_cell(table, 0, EMBER_TREND_FIRST_RUN + 4, "798");
  g_assert_true(ember_table_get_column_visible(table, EMBER_TREND_INTERVAL));
  ember_harness_screenshot(window, "comparison-noise");

  for (int removed = 0; removed < 2; removed++)
    act_on_run(window, 0, "runs.remove");
  ember_assert_cell(table, 0, EMBER_TREND_FIRST_RUN + 2, "798");
  ember_harness_close(window);
}

static void
test_no_real_change(void)
{
  GtkWindow *window = open_nightlies(9);

  assert_label(window, "verdict", "Unchanged");
  assert_label(window, "causes_label", "No function stands out.");
  ember_harness_close(window);
}

static void
test_finds_the_run(void)
{
  GtkWindow *window = open_nightlies(7);
  EmberDocument *document = ember_harness_get_document(window);
  GtkWidget *view = ember_harness_show_view(window, EMBER_TYPE_TREND_VIEW);
  EmberTable *table = ember_harness_find(view, EMBER_TYPE_TABLE, NULL);

  /* The last two runs cost 798 on average, and the others 500.67. */
  ember_document_rename_run(document, 0, "first");
  ember_harness_wait();
  ember_assert_cell(table, 0, EMBER_TREND_SHIFT, "+297 in night-7");
  gtk_toggle_button_set_active(ember_harness_find(view, GTK_TYPE_TOGGLE_BUTTON, "inclusive_button"),
                               TRUE);
  ember_search_set_text(ember_document_get_search(document), "draw");
  ember_harness_wait();
  g_assert_cmpuint(ember_table_get_length(table), ==, 1);
  ember_assert_cell(table, 0, EMBER_TREND_FIRST_RUN, "770");

  ember_harness_click_row(table, 0);
  g_assert_cmpuint(ember_selection_get_function(ember_document_get_selection(document)), ==,
                   ember_test_find_function(ember_document_get_profile(document), "draw"));
  ember_harness_close(window);
}

static void
test_parts_as_sides(void)
{
  g_autofree char *path = ember_test_get_path("callgrind/sums-parts.callgrind");
  GtkWindow *window = ember_harness_open(path);

  ember_harness_activate(window, "win.pin-baseline");
  assert_label(window, "totals", "The baseline is pinned");
  act_on_run(window, 0, "runs.edit");
  type_into_form(window, "parts_entry", "9");
  g_assert_true(gtk_widget_get_visible(ember_harness_find(
      ember_harness_find(window, EMBER_TYPE_RUN_FORM, NULL), GTK_TYPE_LABEL, "problem")));
  type_into_form(window, "parts_entry", "1");
  act_on_run(window, 1, "runs.edit");
  type_into_form(window, "parts_entry", "2-3");

  /* 924 against 995 + 995. */
  ember_assert_cell(find_runs(window), 0, EMBER_RUNS_NAME, "Dump 1");
  ember_assert_cell(find_runs(window), 0, EMBER_RUNS_TOTAL, "924");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_NAME, "Parts 2-3");
  g_assert_true(ember_harness_shows_text(find_summary(window), "+115"));
  g_assert_false(ember_harness_shows_text(find_summary(window), "would tell"));
  ember_harness_screenshot(window, "comparison-parts");
  ember_harness_close(window);
}

static void
test_time_ranges_as_sides(void)
{
  GtkWindow *window = ember_harness_open(ember_harness_write(
      "frames.json", "[{\"name\":\"frame\",\"ph\":\"X\",\"ts\":0,\"dur\":2000},"
                     "{\"name\":\"frame\",\"ph\":\"X\",\"ts\":10000,\"dur\":3000}]"));

  ember_harness_activate(window, "win.pin-baseline");
  act_on_run(window, 0, "runs.edit");
  type_into_form(window, "time_entry", "..5ms");
  act_on_run(window, 1, "runs.edit");
  type_into_form(window, "time_entry", "5ms..");
  assert_label(window, "headline", "+50.0%");
  ember_assert_cell(find_runs(window), 1, EMBER_RUNS_NAME, "5.00 ms to 13.0 ms");
  ember_harness_close(window);
}

static void
test_different_units(void)
{
  g_autofree char *path = ember_test_get_path("callgrind/sums.callgrind");
  g_autofree char *timed = ember_test_get_path("callgrind/sums-yappi.callgrind");
  GtkWindow *window = ember_harness_open(NULL);

  open_runs(window, (const char *const[]){ path, NULL }, (const char *const[]){ timed, NULL });
  g_assert_true(ember_harness_shows_text(find_summary(window), "different units"));
  ember_harness_close(window);
}

static GtkWidget *
open_prompt(GtkWindow *window, const char *action)
{
  g_autoptr(GList) windows = NULL;

  ember_harness_activate(window, action);
  windows = gtk_window_list_toplevels();
  for (const GList *each = windows; each != NULL; each = each->next) {
    if (EMBER_IS_ANALYSIS_PROMPT(each->data))
      return each->data;
  }
  g_assert_not_reached();
}

static void
apply_prompt(GtkWidget *prompt)
{
  adw_message_dialog_response(ADW_MESSAGE_DIALOG(prompt), "apply");
  gtk_window_destroy(GTK_WINDOW(prompt));
  ember_harness_wait();
}

static void
test_rename_and_per(void)
{
  GtkWindow *window = open_pair();
  EmberDocument *document = ember_harness_get_document(window);
  GtkWidget *prompt = open_prompt(window, "win.rename");
  GtkTextBuffer *rules =
      gtk_text_view_get_buffer(ember_harness_find(prompt, GTK_TYPE_TEXT_VIEW, NULL));

  gtk_text_buffer_set_text(rules, "legacy", -1);
  g_assert_false(adw_message_dialog_get_response_enabled(ADW_MESSAGE_DIALOG(prompt), "apply"));
  gtk_text_buffer_set_text(rules, "legacy=cache&pool\n", -1);
  ember_harness_screenshot(GTK_WINDOW(prompt), "comparison-rename");
  apply_prompt(prompt);
  g_assert_cmpuint(ember_document_get_comparison(document)->n_listed, ==, 4);

  /* 1,000 for 10 operations against 1,500 for 5. */
  prompt = open_prompt(window, "win.per");
  gtk_editable_set_text(ember_harness_find(prompt, GTK_TYPE_ENTRY, "per_entry"), "10,5");
  apply_prompt(prompt);
  assert_label(window, "headline", "+200.0%");
  g_assert_true(ember_harness_shows_text(find_summary(window), "100 → 300"));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/comparison/summary", test_summary);
  g_test_add_func("/comparison/swap-rename-and-remove", test_swap_rename_and_remove);
  g_test_add_func("/comparison/rename-and-per", test_rename_and_per);
  g_test_add_func("/comparison/empty-side", test_empty_side);
  g_test_add_func("/comparison/noise", test_noise);
  g_test_add_func("/comparison/no-real-change", test_no_real_change);
  g_test_add_func("/comparison/finds-the-run", test_finds_the_run);
  g_test_add_func("/comparison/parts-as-sides", test_parts_as_sides);
  g_test_add_func("/comparison/time-ranges-as-sides", test_time_ranges_as_sides);
  g_test_add_func("/comparison/different-units", test_different_units);
  return ember_harness_run();
}
