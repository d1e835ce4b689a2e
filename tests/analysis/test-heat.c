#include "ember-heat.h"
#include "ember-test.h"

static void
assert_hottest(const char *stacks, const char *name, gint64 expected)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(stacks);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree gint64 *heat = ember_snapshot_measure_heat(snapshot);
  const guint32 hottest = ember_snapshot_find_hottest(snapshot, heat);

  g_assert_cmpstr(profile->functions[hottest].name, ==, name);
  g_assert_cmpint(heat[hottest], ==, expected);
}

static void
test_libraries_count_for_their_caller(void)
{
  assert_hottest("main;parse 30\nmain;copy 5\nmain;copy;std::vector::insert;memmove 60\n", "copy",
                 65);
}

static void
test_callbacks_count_for_themselves(void)
{
  assert_hottest("main;order;qsort 20\nmain;order;qsort;compare 50\n", "compare", 50);
  assert_hottest("main;order;qsort 60\nmain;order;qsort;compare 50\n", "order", 60);
}

static void
test_recursion_counts_once(void)
{
  assert_hottest("main;walk;qsort 10\nmain;walk;qsort;walk;malloc 30\n", "walk", 40);
}

static void
test_runtime_is_hottest_if_far_hotter(void)
{
  assert_hottest("main;work 30\n(garbage collector) 70\n", "work", 30);
  assert_hottest("main;work 10\n(garbage collector) 90\n", "(garbage collector)", 90);
}

static void
test_program_name_is_no_function(void)
{
  assert_hottest("shop;_start;dl_main 40\nshop;_start;main;work 30\n", "work", 30);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/heat/libraries-count-for-their-caller", test_libraries_count_for_their_caller);
  g_test_add_func("/heat/callbacks-count-for-themselves", test_callbacks_count_for_themselves);
  g_test_add_func("/heat/recursion-counts-once", test_recursion_counts_once);
  g_test_add_func("/heat/runtime-is-hottest-if-far-hotter", test_runtime_is_hottest_if_far_hotter);
  g_test_add_func("/heat/program-name-is-no-function", test_program_name_is_no_function);
  return g_test_run();
}
