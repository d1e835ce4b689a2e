#include "ember-model-test.h"

static const EmberComparison *
get_comparison(EmberDocument *document)
{
  ember_test_settle(document);
  g_assert_nonnull(ember_document_get_comparison(document));
  return ember_document_get_comparison(document);
}

static EmberFunctionChange
get_change(EmberDocument *document, const char *name)
{
  const EmberComparison *comparison = get_comparison(document);

  return ember_comparison_get_change(comparison,
                                     ember_test_find_function(comparison->profile, name));
}

static void
add_run(EmberDocument *document, const EmberTestFolder *folder, const char *name, const char *text,
        EmberSideId side)
{
  g_autofree char *path = ember_test_folder_write(folder, name, text, -1);

  ember_document_add_runs(document, (const char *const[]){ path, NULL }, side);
}

static void
test_add_swap_and_stop(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_AFTER);

  add_run(document, folder, "before", RUN_BEFORE, EMBER_SIDE_BASE);
  g_assert_cmpfloat(get_change(document, "work").self.delta, ==, 50);
  g_assert_cmpint(get_change(document, "gone").status, ==, EMBER_STATUS_GONE);
  g_assert_cmpstr(ember_document_get_run(document, 0)->name, ==, "before");
  ember_assert_total(ember_document_get_snapshot(document), 160);
  ember_assert_total(ember_document_get_base_snapshot(document), 100);

  ember_document_swap_sides(document);
  g_assert_cmpfloat(get_change(document, "work").self.delta, ==, -50);
  g_assert_cmpint(get_change(document, "gone").status, ==, EMBER_STATUS_NEW);

  ember_document_stop_comparing(document);
  ember_assert_total(ember_test_settle(document), 100);
  g_assert_false(ember_document_is_comparing(document));
}

static void
test_normalized_and_filtered(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", RUN_BEFORE);

  add_run(document, folder, "after", RUN_AFTER, EMBER_SIDE_CANDIDATE);
  g_object_set(document, "normalized", TRUE, NULL);
  /* 120 against 70 of 100 scaled to 160. */
  g_assert_cmpfloat_with_epsilon(get_change(document, "work").self.delta, 8, 1e-9);

  g_object_set(document, "normalized", FALSE, NULL);
  ember_test_add_filter(document, EMBER_FILTER_DROP, "work");
  g_assert_cmpfloat(get_comparison(document)->total.delta, ==, 10);
}

static void
test_sides_of_several_runs(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", "main 100\n");

  add_run(document, folder, "b", "main 10\n", EMBER_SIDE_BASE);
  add_run(document, folder, "c", "main 30\n", EMBER_SIDE_BASE);
  g_assert_cmpfloat(get_comparison(document)->total.base, ==, 20);

  ember_document_set_run_side(document, 1, EMBER_SIDE_CANDIDATE);
  g_assert_cmpfloat(get_comparison(document)->total.candidate, ==, 65);

  /* A name given while a load is under way must survive it. */
  ember_document_remove_run(document, 1);
  ember_document_rename_run(document, 0, "old");
  g_assert_cmpfloat(get_comparison(document)->total.delta, ==, 90);
  g_assert_cmpstr(ember_document_get_run(document, 0)->name, ==, "old");

  ember_document_set_run_side(document, 0, EMBER_SIDE_CANDIDATE);
  ember_test_settle(document);
  g_assert_null(ember_document_get_comparison(document));
  g_assert_true(ember_document_is_comparing(document));
}

static void
test_namesakes_and_next_run(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *one = ember_test_folder_write(folder, "one/out", "main 1\n", -1);
  g_autofree char *two = ember_test_folder_write(folder, "two/out", "main 20\n", -1);
  g_autofree char *next = ember_test_folder_write(folder, "next", "main 300\n", -1);
  g_autoptr(EmberDocument) document = ember_document_new();

  ember_document_open_runs(document, (const char *const[]){ one, NULL },
                           (const char *const[]){ two, NULL });
  g_assert_cmpfloat(get_comparison(document)->total.delta, ==, 19);
  g_assert_cmpstr(ember_document_get_run(document, 0)->name, ==, "one/out");
  g_assert_cmpstr(ember_document_get_run(document, 1)->name, ==, "two/out");

  ember_document_add_next_runs(document, (const char *const[]){ next, NULL });
  g_assert_cmpfloat(get_comparison(document)->total.delta, ==, 280);
}

static void
test_parts_as_sides(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_THREADS);

  ember_document_pin_baseline(document, (const guint8[]){ 1, 0 }, G_MININT64, G_MAXINT64);
  ember_document_set_active_parts(document, (const guint8[]){ 0, 1 });
  g_assert_cmpfloat(get_change(document, "draw").self.delta, ==, 220);
  ember_document_swap_sides(document);
  ember_document_reload(document);
  g_assert_cmpfloat(get_change(document, "draw").self.delta, ==, -220);
}

static void
test_time_ranges_as_sides(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document = ember_test_open_document(folder, "profile", TWO_SPANS);

  ember_document_pin_baseline(document, NULL, 0, 50000);
  ember_document_set_time_range(document, 50000, 100000);
  g_assert_cmpfloat(get_change(document, "late").self.delta, ==, 40000);
  g_assert_cmpint(get_change(document, "early").status, ==, EMBER_STATUS_GONE);
}

static void
test_two_columns(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberDocument) document =
      ember_test_open_document(folder, "profile", "main;work 70 120\nmain;gone 20 0\n");

  g_assert_cmpfloat(get_change(document, "work").self.delta, ==, 50);
  g_assert_cmpstr(ember_test_get_selected(document), ==, "work");
  ember_document_stop_comparing(document);
  ember_assert_total(ember_test_settle(document), 120);
  g_assert_null(ember_document_get_comparison(document));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/runs/add-swap-and-stop", test_add_swap_and_stop);
  g_test_add_func("/runs/normalized-and-filtered", test_normalized_and_filtered);
  g_test_add_func("/runs/sides-of-several-runs", test_sides_of_several_runs);
  g_test_add_func("/runs/namesakes-and-next-run", test_namesakes_and_next_run);
  g_test_add_func("/runs/parts-as-sides", test_parts_as_sides);
  g_test_add_func("/runs/time-ranges-as-sides", test_time_ranges_as_sides);
  g_test_add_func("/runs/two-columns", test_two_columns);
  return g_test_run();
}
