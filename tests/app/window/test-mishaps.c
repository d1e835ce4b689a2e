/* What goes wrong while a window is open. These prove most under AddressSanitizer. */
#include "ember-chain-view.h"
#include "ember-change-summary.h"
#include "ember-group-pane.h"
#include "ember-runs-pane.h"
#include "ember-window-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/ioctl.h>

/* Its ids and its parts are far beyond those of RUN_BEFORE. */
static char *
make_large_profile(void)
{
  GString *text = g_string_new("# callgrind format\n");

  for (guint part = 1; part <= 40; part++) {
    g_string_append_printf(text, "part: %u\nevents: Ir Dr\n", part);
    for (guint i = 0; i < 300; i++)
      g_string_append_printf(text, "fl=old%u.c\nfn=old%u\n1 %u 1\n", i, i, i + 1);
    g_string_append(text, "fl=main.c\nfn=main\n1 1 1\n");
    for (guint i = 0; i < 300; i++)
      g_string_append_printf(text, "cfi=old%u.c\ncfn=old%u\ncalls=1 1\n1 %u 1\n", i, i, i + 1);
  }
  return g_string_free(text, FALSE);
}

static GtkWindow *
open_large_profile(void)
{
  g_autofree char *text = make_large_profile();
  GtkWindow *window = ember_open_text("changing", text);

  ember_harness_select(window, "main");
  return window;
}

static void
set_true_for_profile(EmberDocument *document, EmberChanges changes, gboolean *flag)
{
  *flag |= (changes & EMBER_CHANGED_PROFILE) != 0;
}

static gboolean
set_true(gpointer flag)
{
  *(gboolean *) flag = TRUE;
  return G_SOURCE_REMOVE;
}

static void
wait_for_flag(const gboolean *flag)
{
  EMBER_HARNESS_WAIT_FOR(*flag);
}

static void
run_what_precedes_input(void)
{
  gboolean done = FALSE;

  g_idle_add_full(GDK_PRIORITY_EVENTS - 1, set_true, &done, NULL);
  wait_for_flag(&done);
}

/* Returns at the first moment at which input can arrive after the other profile has. */
static void
replace_profile(GtkWindow *window, const char *text)
{
  EmberDocument *document = ember_harness_get_document(window);
  gboolean replaced = FALSE;

  ember_harness_write("changing", text);
  g_signal_connect(document, "changed", G_CALLBACK(set_true_for_profile), &replaced);
  ember_document_reload(document);
  wait_for_flag(&replaced);
  g_signal_handlers_disconnect_by_data(document, &replaced);
  run_what_precedes_input();
}

/* The rows that a pane shows until its worker is done must not act on the new profile. */
static void
test_rows_of_the_last_profile(gconstpointer page)
{
  GtkWindow *window = open_large_profile();
  EmberDocument *document = ember_harness_get_document(window);
  GtkStack *details = ember_harness_find(window, GTK_TYPE_STACK, "details");
  g_autoptr(GPtrArray) tables = NULL;

  gtk_stack_set_visible_child_name(details, page);
  ember_harness_wait();
  tables = ember_harness_find_all(gtk_stack_get_visible_child(details), EMBER_TYPE_TABLE);
  g_assert_cmpuint(ember_table_get_length(tables->pdata[tables->len - 1]), >, 0);

  replace_profile(window, RUN_BEFORE);
  for (guint i = 0; i < tables->len; i++) {
    const guint length = ember_table_get_length(tables->pdata[i]);

    /* Only the calls keep their rows meanwhile. */
    g_assert_true(length == 0 || g_str_equal(page, "calls"));
    for (guint row = 0; row < length; row++)
      g_signal_emit_by_name(tables->pdata[i], "row-activated", row);
    g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  }
  ember_harness_wait();
  ember_assert_not_shown(window, "old");
  ember_assert_total(ember_test_settle(document), 100);
  ember_harness_close(window);
}

static void
test_group_of_the_last_profile(void)
{
  GtkWindow *window = open_large_profile();
  EmberGroupPane *groups = ember_harness_find(window, EMBER_TYPE_GROUP_PANE, NULL);

  ember_harness_activate(window, "win.group-by::file");
  ember_harness_click_row(ember_find_table(window, EMBER_TYPE_GROUP_PANE), 1);
  g_assert_cmpint(ember_group_pane_measure(
                      groups, ember_document_get_snapshot(ember_harness_get_document(window))),
                  ==, 40 * 300);
  replace_profile(window, RUN_BEFORE);
  g_assert_null(ember_group_pane_list_members(groups));
  ember_harness_wait();
  ember_assert_table(ember_find_table(window, EMBER_TYPE_FUNCTION_PANE), EMBER_SORT_BY_SELF,
                     "work 70.00%, gone 20.00%, main 10.00%");
  ember_harness_close(window);
}

static void
test_menu_of_the_last_profile(void)
{
  GtkWindow *window = open_large_profile();

  g_signal_emit_by_name(ember_find_table(window, EMBER_TYPE_FUNCTION_PANE), "row-menu", 1, 9.0,
                        9.0);
  ember_harness_wait();
  ember_assert_shown(window, "Copy Name");
  replace_profile(window, RUN_BEFORE);
  ember_assert_not_shown(window, "Copy Name");
  ember_harness_wait();
  ember_harness_close(window);
}

static void
test_causes_of_the_last_profile(void)
{
  GtkWindow *window = open_large_profile();
  GtkWidget *summary = ember_harness_find(window, EMBER_TYPE_CHANGE_SUMMARY, NULL);
  g_autofree char *text = make_large_profile();
  g_autoptr(GString) base = g_string_new(text);

  /* In the baseline, the last function alone costs more. */
  g_string_replace(base, "\n1 300 1\n", "\n1 30000 1\n", 0);
  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_BASELINE,
                         (const char *const[]){ ember_harness_write("base", base->str), NULL });
  ember_harness_wait();
  ember_assert_shown(summary, "old299");
  replace_profile(window, base->str);
  ember_assert_not_shown(summary, "old299");
  ember_harness_close(window);
}

static void
test_work_on_the_last_profile(void)
{
  GtkWindow *window = ember_open_text_by_cost("threads", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);
  EmberView *chain = ember_harness_show_view(window, EMBER_TYPE_CHAIN_VIEW);

  ember_test_select(document, "parse");
  run_what_precedes_input();
  g_assert_true(ember_view_is_running(chain));
  ember_document_open(document,
                      (const char *const[]){ ember_harness_write("next", RUN_AFTER), NULL });
  g_assert_false(ember_view_is_running(chain));
  ember_harness_close(window);
}

/* A cell can be filled between the document's change and the pane's refresh. */
static void
test_row_of_a_removed_run(void)
{
  const char *path = ember_harness_write("run", RUN_AFTER);
  GtkWindow *window = ember_harness_open(path);
  EmberDocument *document = ember_harness_get_document(window);

  ember_document_add_runs(document, (const char *const[]){ path, path, NULL }, EMBER_SIDE_BASE);
  ember_harness_wait();
  ember_document_remove_run(document, 2);
  EMBER_HARNESS_WAIT_FOR(ember_document_count_runs(document) == 2);
  ember_assert_cell(ember_find_table(window, EMBER_TYPE_RUNS_PANE), 2, EMBER_RUNS_NAME, "");
  ember_harness_close(window);
}

static void
test_file_deleted(void)
{
  const char *path = ember_harness_write("deleted", TWO_THREADS);
  GtkWindow *window = ember_harness_open(path);
  GtkWindow *dialog;

  g_assert_no_errno(g_unlink(path));
  ember_harness_activate(window, "win.reload");
  dialog = ember_find_other_window(window);
  ember_assert_shown(dialog, path);
  ember_assert_shown(dialog, "stays as it was");
  gtk_window_close(dialog);

  ember_harness_activate(ember_find_table(window, EMBER_TYPE_PARTS_PANE), "parts.none");
  ember_harness_activate(ember_find_table(window, EMBER_TYPE_PARTS_PANE), "parts.all");
  ember_assert_shown(window, "400 Ir");
  ember_harness_close(window);
}

static void
assert_labels_are_utf8(GtkWindow *window)
{
  g_autoptr(GPtrArray) labels = ember_harness_find_all(window, GTK_TYPE_LABEL);

  for (guint i = 0; i < labels->len; i++)
    g_assert_true(g_utf8_validate(gtk_label_get_text(labels->pdata[i]), -1, NULL));
}

static void
test_file_name_in_latin_1(void)
{
  const char *path = ember_harness_write("m\xfcll", "events: Ir\nfn=main\n1 10\n1 oops\n");
  GtkWindow *window = ember_harness_open(path);

  ember_assert_shown(window, "line 4");
  ember_window_use_files(
      EMBER_WINDOW(window), EMBER_USE_BASELINE,
      (const char *const[]){ ember_harness_write("b\xe4se", TWO_THREADS), NULL });
  ember_harness_wait();
  ember_harness_activate(window, "win.about-profile");
  assert_labels_are_utf8(window);
  ember_harness_close(window);

  ember_harness_write("m\xfcll", "torn");
  window = ember_harness_open(path);
  ember_assert_shown(window, "Could Not Open");
  assert_labels_are_utf8(window);
  ember_harness_close(window);
}

/* A pipe that is held open keeps the load waiting until it is cancelled. */
static int
start_endless_load(GtkWindow *window)
{
  const char *path = ember_harness_write("pipe", "");
  int writer;
  int unread;

  g_assert_no_errno(g_unlink(path));
  g_assert_no_errno(mkfifo(path, 0600));
  writer = g_open(path, O_RDWR, 0);
  unread = (int) write(writer, RUN_BEFORE, strlen(RUN_BEFORE));
  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_OPEN, (const char *const[]){ path, NULL });
  EMBER_HARNESS_WAIT_FOR(ioctl(writer, FIONREAD, &unread) == 0 && unread == 0);
  ember_assert_shown(window, "Reading pipe");
  g_assert_no_errno(g_unlink(path));
  return writer;
}

static void
test_cancel_while_loading(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  const int writer = start_endless_load(window);

  ember_harness_activate(window, "win.cancel");
  ember_assert_shown(window, "Open a Profile");
  close(writer);

  ember_window_use_files(EMBER_WINDOW(window), EMBER_USE_OPEN,
                         (const char *const[]){ ember_harness_write("next", RUN_AFTER), NULL });
  ember_harness_wait();
  ember_assert_shown(window, "160 samples");
  ember_harness_close(window);
}

/* The document is kept, as an export that is under way would keep it. */
static void
test_close_while_loading(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  g_autoptr(EmberDocument) document = g_object_ref(ember_harness_get_document(window));
  const int writer = start_endless_load(window);

  gtk_window_destroy(window);
  g_assert_false(ember_document_is_loading(document));
  ember_harness_wait();
  close(writer);

  ember_document_open(document,
                      (const char *const[]){ ember_harness_write("next", RUN_AFTER), NULL });
  g_object_set(document, "normalized", TRUE, NULL);
  g_object_set(ember_document_get_display(document), "percent", FALSE, NULL);
  ember_assert_total(ember_test_settle(document), 160);
  g_settings_reset(ember_settings_get(), "percent");
}

/* The pages are still being made. */
static void
test_close_at_once(void)
{
  GtkWindow *window = ember_harness_open(NULL);
  EmberDocument *document = ember_harness_get_document(window);

  g_object_add_weak_pointer(G_OBJECT(document), (gpointer *) &document);
  ember_document_open(document,
                      (const char *const[]){ ember_harness_write("brief", RUN_AFTER), NULL });
  ember_harness_close(window);
  g_assert_null(document);
}

static void
test_close_while_panes_work(void)
{
  GtkWindow *window = ember_open_text("threads", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);

  gtk_stack_set_visible_child_name(ember_harness_find(window, GTK_TYPE_STACK, "details"), "chain");
  ember_harness_activate(window, "win.overview");
  g_object_add_weak_pointer(G_OBJECT(document), (gpointer *) &document);
  ember_test_select(document, "parse");
  run_what_precedes_input();
  g_assert_true(ember_job_any_running());
  ember_test_select(document, "main");
  ember_harness_close(window);
  g_assert_null(document);
}

static void
show_any_page(GtkStack *stack, GRand *random)
{
  g_autoptr(GListModel) pages = G_LIST_MODEL(gtk_stack_get_pages(stack));
  g_autoptr(GObject) page = g_list_model_get_item(
      pages, g_rand_int_range(random, 0, (int) g_list_model_get_n_items(pages)));
  GtkWidget *child = gtk_stack_page_get_child(GTK_STACK_PAGE(page));

  if (gtk_widget_get_visible(child))
    gtk_stack_set_visible_child(stack, child);
}

/* An impatient user, who waits for nothing while the file turns into other profiles. */
static void
test_storm(void)
{
  static const char *const contents[] = { TWO_THREADS, ONE_CYCLE, TWO_SPANS, RUN_BEFORE };
  static const char *const actions[] = {
    "win.back",        "win.undo",        "win.percent",       "win.my-code-only",
    "win.merge-names", "win.swap-sides",  "win.pin-baseline",  "win.stop-comparing",
    "win.cancel",      "win.find-cycles", "win.clear-filters",
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  GtkWindow *window = ember_open_text("changing", TWO_THREADS);
  EmberDocument *document = ember_harness_get_document(window);

  ember_harness_activate(window, "win.group-by::file");
  for (guint i = 0; i < 400; i++) {
    const EmberProfile *profile = ember_document_get_profile(document);
    const guint32 function = g_rand_int_range(random, 0, (int) profile->n_functions);
    const guint8 parts[] = { g_rand_int_range(random, 0, 4) > 0, g_rand_boolean(random) };

    ember_selection_set_function(ember_document_get_selection(document), function);
    if (i % 3 == 0)
      ember_document_set_active_parts(document, parts);
    if (i % 17 == 0)
      ember_test_add_filter(document, g_rand_int_range(random, 0, EMBER_FILTER_DROP + 1), "r");
    if (i % 10 == 0 && !ember_document_is_loading(document)) {
      ember_harness_write("changing",
                          contents[g_rand_int_range(random, 0, G_N_ELEMENTS(contents))]);
      ember_document_reload(document);
    }
    gtk_widget_activate_action(GTK_WIDGET(window),
                               actions[g_rand_int_range(random, 0, G_N_ELEMENTS(actions))], NULL);
    show_any_page(ember_harness_find(window, GTK_TYPE_STACK, i % 2 ? "views" : "details"), random);
    for (int steps = g_rand_int_range(random, 0, 12); steps > 0; steps--)
      g_main_context_iteration(NULL, ember_job_any_running());
  }

  ember_harness_write("changing", RUN_AFTER);
  ember_document_reload(document);
  ember_test_settle(document);
  ember_document_stop_comparing(document);
  ember_document_clear_filters(document);
  ember_document_set_active_parts(document, (const guint8[]){ 1 });
  ember_harness_activate(window, "win.group-by::none");
  g_assert_cmpuint(ember_table_get_length(ember_find_table(window, EMBER_TYPE_FUNCTION_PANE)), ==,
                   3);
  ember_assert_shown(window, "160 samples");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_data_func("/mishaps/stale/calls", "calls", test_rows_of_the_last_profile);
  g_test_add_data_func("/mishaps/stale/all-calls", "all-calls", test_rows_of_the_last_profile);
  g_test_add_data_func("/mishaps/stale/chain", "chain", test_rows_of_the_last_profile);
  g_test_add_data_func("/mishaps/stale/events", "events", test_rows_of_the_last_profile);
  g_test_add_func("/mishaps/stale/group", test_group_of_the_last_profile);
  g_test_add_func("/mishaps/stale/menu", test_menu_of_the_last_profile);
  g_test_add_func("/mishaps/stale/causes", test_causes_of_the_last_profile);
  g_test_add_func("/mishaps/stale/work", test_work_on_the_last_profile);
  g_test_add_func("/mishaps/stale/run", test_row_of_a_removed_run);
  g_test_add_func("/mishaps/file-deleted", test_file_deleted);
  g_test_add_func("/mishaps/file-name-in-latin-1", test_file_name_in_latin_1);
  g_test_add_func("/mishaps/cancel-while-loading", test_cancel_while_loading);
  g_test_add_func("/mishaps/close-while-loading", test_close_while_loading);
  g_test_add_func("/mishaps/close-at-once", test_close_at_once);
  g_test_add_func("/mishaps/close-while-panes-work", test_close_while_panes_work);
  g_test_add_func("/mishaps/storm", test_storm);
  return ember_harness_run();
}
