#include "ember-model-test.h"

static void
count_swaps(EmberDocument *document, EmberChanges changes, guint *swaps)
{
  *swaps += (changes & EMBER_CHANGED_SNAPSHOT) != 0;
}

static void
test_part_toggle(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);
  guint swaps = 0;

  ember_assert_costs(ember_test_settle(document), "draw", 280, 280);
  ember_test_select(document, "draw");
  g_signal_connect(document, "changed", G_CALLBACK(count_swaps), &swaps);

  ember_document_set_active_parts(document, (const guint8[]){ 1, 0 });
  g_assert_true(ember_document_is_busy(document));
  ember_assert_total(ember_document_get_snapshot(document), 400);

  ember_assert_total(ember_test_settle(document), 100);
  ember_assert_costs(ember_test_settle(document), "draw", 30, 30);
  ember_assert_calls(ember_test_settle(document), "draw", 1);
  g_assert_cmpuint(swaps, ==, 1);
  g_assert_cmpstr(ember_test_get_selected(document), ==, "draw");
}

static void
test_events(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);

  ember_document_set_event(document, "Dr");
  ember_document_set_second_event(document, "Ir");
  ember_assert_total(ember_test_settle(document), 40);
  ember_assert_total(ember_document_get_snapshots(document)->second, 400);

  g_object_set(document, "definitions", (const char *const[]){ "Mix = Ir + 10 Dr", NULL }, NULL);
  ember_document_set_event(document, "Mix");
  ember_assert_total(ember_test_settle(document), 800);
  g_object_set(document, "definitions", (const char *const[]){ "Mix = Ir + 20 Dr", NULL }, NULL);
  ember_assert_total(ember_test_settle(document), 1200);

  g_object_set(document, "definitions", NULL, NULL);
  g_assert_cmpstr(ember_test_settle(document)->event->name, ==, "Ir");
}

static void
test_undo_and_redo(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_BEFORE);

  g_assert_false(ember_document_can_undo(document));
  ember_test_add_filter(document, EMBER_FILTER_DROP, "gone");
  ember_test_add_filter(document, EMBER_FILTER_HIDE, "work");
  ember_assert_folded(ember_test_settle(document), "main 80\n");

  ember_document_undo(document);
  ember_assert_folded(ember_test_settle(document), "main 10\nmain;work 70\n");
  ember_document_undo(document);
  ember_assert_total(ember_test_settle(document), 100);
  ember_document_redo(document);
  ember_assert_total(ember_test_settle(document), 80);

  ember_document_remove_filter(document, 0);
  g_assert_false(ember_document_can_redo(document));
  ember_assert_total(ember_test_settle(document), 100);
}

static void
test_prune_replaces_prune(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_BEFORE);

  ember_test_add_filter(document, EMBER_FILTER_PRUNE, "25");
  ember_assert_folded(ember_test_settle(document), "main 30\nmain;work 70\n");
  ember_test_add_filter(document, EMBER_FILTER_PRUNE, "5");
  ember_assert_self(ember_test_settle(document), "gone", 20);
}

static void
test_time_range(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_SPANS);

  ember_document_set_time_range(document, 30000, 50000);
  ember_assert_folded(ember_test_settle(document), "early 10000\nlate 10000\n");
  ember_document_clear_filters(document);
  ember_assert_total(ember_test_settle(document), 100000);
  ember_document_undo(document);
  ember_assert_total(ember_test_settle(document), 20000);
}

static void
test_history(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);

  /* It has the highest self cost. */
  g_assert_cmpstr(ember_test_get_selected(document), ==, "draw");
  g_assert_false(ember_selection_can_go_back(ember_document_get_selection(document)));
  ember_test_select(document, "main");
  ember_test_select(document, "main");
  ember_test_select(document, "parse");

  ember_selection_go_back(ember_document_get_selection(document));
  ember_selection_go_back(ember_document_get_selection(document));
  g_assert_cmpstr(ember_test_get_selected(document), ==, "draw");
  ember_selection_go_forward(ember_document_get_selection(document));
  g_assert_cmpstr(ember_test_get_selected(document), ==, "main");
  ember_test_select(document, "worker");
  g_assert_false(ember_selection_can_go_forward(ember_document_get_selection(document)));
}

static void
test_cycles(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", ONE_CYCLE);

  ember_selection_set_cycle(ember_document_get_selection(document),
                            &ember_test_settle(document)->cycles[0]);
  g_assert_cmpint(
      ember_selection_get_cycle(ember_document_get_selection(document))->costs.inclusive, ==, 90);
  g_assert_cmpstr(ember_test_get_selected(document), ==, "even");

  g_object_set(document, "find-cycles", FALSE, NULL);
  g_assert_cmpuint(ember_test_settle(document)->n_cycles, ==, 0);
  g_assert_null(ember_selection_get_cycle(ember_document_get_selection(document)));
}

static void
test_names(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(
      folder, "profile", "main;_ZN4shop4cart3addEi 5\nmain;walk 3\nmain;walk;walk'2 4\n");

  ember_test_select(document, "walk'2");
  g_object_set(document, "demangle", TRUE, "merge-names", TRUE, NULL);
  g_object_set(ember_document_get_display(document), "short-names", TRUE, NULL);
  ember_assert_self(ember_test_settle(document), "walk", 7);
  g_assert_cmpstr(ember_test_get_selected(document), ==, "walk");
  ember_test_select(document, "shop::cart::add(int)");
  g_assert_cmpstr(ember_test_get_selected(document), ==, "shop::cart::add(…)");

  g_object_set(document, "merge-names", FALSE, NULL);
  ember_assert_self(ember_test_settle(document), "walk", 3);
}

static void
test_reload_keeps_the_view(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);

  ember_document_set_event(document, "Dr");
  ember_document_set_active_parts(document, (const guint8[]){ 1, 0 });
  ember_test_add_filter(document, EMBER_FILTER_DROP, "draw");
  ember_test_select(document, "parse");
  ember_test_settle(document);

  g_free(ember_test_folder_write(
      folder, "profile", TWO_THREADS "part: 1\nthread: 3\nevents: Ir Dr\nfn=idle\n1 9 5\n", -1));
  ember_document_reload(document);
  /* Of thread 1, 10 Dr less the 3 of draw; of the new thread, 5. */
  ember_assert_total(ember_test_settle(document), 12);
  g_assert_cmpstr(ember_test_get_selected(document), ==, "parse");
  ember_document_undo(document);
  ember_assert_total(ember_test_settle(document), 15);
}

static void
test_add_files(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_BEFORE);
  g_autofree char *more = ember_test_folder_write(folder, "more", RUN_AFTER, -1);

  ember_document_add_files(document, (const char *const[]){ more, NULL });
  ember_assert_self(ember_test_settle(document), "work", 190);
  g_assert_cmpuint(ember_document_count_active_parts(document), ==, 2);

  ember_document_add_files(document, (const char *const[]){ more, NULL });
  ember_assert_total(ember_test_settle(document), 260);
}

/* "Thread 2" becomes "Thread 2, dump 1". */
static void
test_renamed_part_stays_off(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(
      folder, "callgrind.out.7",
      "# callgrind format\npart: 1\nthread: 1\nevents: Ir\nfn=main\n1 1\ntotals: 1\n"
      "part: 1\nthread: 2\nevents: Ir\nfn=main\n1 20\n");

  ember_document_set_active_parts(document, (const guint8[]){ 1, 0 });
  ember_assert_total(ember_test_settle(document), 1);
  g_free(ember_test_folder_write(
      folder, "callgrind.out.7.2",
      "# callgrind format\npart: 2\nthread: 1\nevents: Ir\nfn=main\n1 300\n", -1));
  ember_document_reload(document);
  ember_assert_total(ember_test_settle(document), 301);
}

static void
take_step(gint64 start)
{
  g_assert_cmpint(g_get_monotonic_time() - start, <, G_TIME_SPAN_MINUTE);
  if (!g_main_context_iteration(NULL, FALSE))
    g_usleep(1000);
}

static void
wait_until_outdated(EmberDocument *document)
{
  const gint64 start = g_get_monotonic_time();

  while (!ember_watcher_is_outdated(ember_document_get_watcher(document)))
    take_step(start);
}

static void
test_notices_changes(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document =
      ember_test_open_document(folder, "callgrind.out.7", "events: Ir\nfn=main\n1 10\n");

  g_free(ember_test_folder_write(folder, "notes.txt", "no profile", -1));
  g_assert_null(ember_inputs_describe_changes(ember_document_get_inputs(document)));

  g_free(ember_test_folder_write(folder, "callgrind.out.7.1", "part: 1\nevents: Ir\nfn=main\n1 5\n",
                                 -1));
  wait_until_outdated(document);
  ember_document_reload(document);
  ember_assert_total(ember_test_settle(document), 15);
  g_assert_false(ember_watcher_is_outdated(ember_document_get_watcher(document)));

  g_free(ember_test_folder_write(folder, "callgrind.out.7", "events: Ir\nfn=main\n1 700\n", -1));
  wait_until_outdated(document);
}

static void
count_call(guint *count)
{
  ++*count;
}

static void
test_later_change_is_announced(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document =
      ember_test_open_document(folder, "callgrind.out.7", "events: Ir\nfn=main\n1 10\n");
  const gint64 start = g_get_monotonic_time();
  guint notices = 0;

  g_free(ember_test_folder_write(folder, "callgrind.out.7.1", "part: 1\nevents: Ir\nfn=main\n1 5\n",
                                 -1));
  wait_until_outdated(document);
  g_signal_connect_swapped(ember_document_get_watcher(document), "notify::outdated",
                           G_CALLBACK(count_call), &notices);
  g_usleep(2 * G_TIME_SPAN_SECOND);
  g_free(ember_test_folder_write(folder, "callgrind.out.7.2", "part: 2\nevents: Ir\nfn=main\n1 5\n",
                                 -1));
  while (notices == 0)
    take_step(start);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/document/part-toggle", test_part_toggle);
  g_test_add_func("/document/events", test_events);
  g_test_add_func("/document/undo-and-redo", test_undo_and_redo);
  g_test_add_func("/document/prune-replaces-prune", test_prune_replaces_prune);
  g_test_add_func("/document/time-range", test_time_range);
  g_test_add_func("/document/renamed-part-stays-off", test_renamed_part_stays_off);
  g_test_add_func("/document/later-change-is-announced", test_later_change_is_announced);
  g_test_add_func("/document/history", test_history);
  g_test_add_func("/document/cycles", test_cycles);
  g_test_add_func("/document/names", test_names);
  g_test_add_func("/document/reload-keeps-the-view", test_reload_keeps_the_view);
  g_test_add_func("/document/add-files", test_add_files);
  g_test_add_func("/document/notices-changes", test_notices_changes);
  return g_test_run();
}
