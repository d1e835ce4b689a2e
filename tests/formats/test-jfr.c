/* A recording of JDK 17 in two chunks. The values are those of `jfr print` and of the JDK's parser.
 * tests/cli/test_jfr.py has what other JVMs and async-profiler write. */
#include "ember-test.h"

#define SHOP "jfr/shop.jfr.gz"
#define COUNT "Shop.count(long, String[][])"

static void
test_totals(void)
{
  static const struct {
    const char *event;
    gint64 total;
    EmberAccuracy accuracy;
  } expected[] = {
    { "samples", 6, EMBER_ACCURACY_SAMPLED },
    { "allocated", 48889632, EMBER_ACCURACY_SAMPLED },
    { "monitor-enter", 445405315, EMBER_ACCURACY_MEASURED },
    { "monitor-wait", 432937208, EMBER_ACCURACY_MEASURED },
    { "park", 75883277, EMBER_ACCURACY_MEASURED },
    { "sleep", 520157083, EMBER_ACCURACY_MEASURED },
  };

  for (EmberKeep keep = 0; keep <= EMBER_KEEP_ALL; keep += EMBER_KEEP_ALL) {
    g_autoptr(EmberProfile) profile =
        ember_test_load_with(SHOP, &(EmberLoadOptions){ .keep = keep });

    ember_assert_no_warnings(profile);
    g_assert_cmpuint(profile->n_events, ==, G_N_ELEMENTS(expected));
    for (gsize i = 0; i < G_N_ELEMENTS(expected); i++) {
      g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, expected[i].event);

      g_assert_cmpstr(profile->events[i].name, ==, expected[i].event);
      g_assert_cmpint(profile->events[i].accuracy, ==, expected[i].accuracy);
      ember_assert_total(snapshot, expected[i].total);
    }
    g_assert_cmpfloat(profile->events[1].n_samples, >, 72.9);
    g_assert_cmpfloat(profile->events[1].n_samples, <, 73.1);
  }
}

static void
test_stacks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(SHOP);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) lock = ember_test_snapshot(profile, "monitor-enter");
  const guint32 count = ember_test_find_function(profile, COUNT);
  guint n_lines = 0;

  ember_assert_costs(samples, COUNT, 6, 6);
  ember_assert_inclusive(samples, "Shop.main(String[])", 4);
  ember_assert_inclusive(samples, "[Truncated]", 2);
  /* The class of the method reference is hidden. */
  ember_assert_folded(lock, "java.lang.Thread.run();Shop.serve();Shop.book() 445405315\n");

  g_assert_cmpstr(profile->functions[count].file, ==, "Shop.java");
  for (guint32 id = 0; id < profile->n_locations; id++) {
    if (profile->locations[id].function == count && profile->locations[id].line == 29)
      n_lines++;
  }
  g_assert_cmpuint(n_lines, ==, 1);
}

static guint
count_parts(const EmberProfile *profile, const char *name)
{
  guint count = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    count += g_str_equal(profile->parts[part].name, name);
  return count;
}

static void
test_parts(void)
{
  g_autoptr(EmberProfile) threads = ember_test_load(SHOP);
  g_autoptr(EmberProfile) classes =
      ember_test_load_with(SHOP, &(EmberLoadOptions){ .split_by = "class" });
  g_autoptr(EmberSnapshot) ledger =
      ember_test_snapshot_of_parts(classes, "monitor-enter", "Ledger");

  g_assert_cmpuint(count_parts(threads, "main"), ==, 1);
  g_assert_cmpuint(count_parts(threads, "clerk"), ==, 2);
  g_assert_cmpuint(count_parts(threads, "Käufer 🛒"), ==, 2);
  ember_assert_total(ledger, 445405315);
}

static const EmberTimeSeries *
find_series(const EmberProfile *profile, const char *name)
{
  for (guint32 i = 0; i < profile->n_series; i++) {
    if (g_str_equal(profile->series[i].name, name))
      return &profile->series[i];
  }
  g_assert_not_reached();
}

static void
test_series(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load(SHOP);
  const EmberTimeSeries *collections = find_series(profile, "Garbage collections");
  const EmberTimeSeries *heap = find_series(profile, "Heap used");
  const EmberMark *full = &collections->marks[2];

  g_assert_cmpuint(collections->length, ==, 5);
  g_assert_cmpstr(full->name, ==, "SerialOld");
  ember_assert_contains(full->details, "cause: System.gc()");
  g_assert_cmpfloat_with_epsilon((double) (full->end - full->start), 54.6e6, 0.05e6);
  g_assert_true(profile->start_time < full->start && full->end < profile->end_time);
  g_assert_cmpuint(heap->length, ==, 10);
  g_assert_cmpfloat_with_epsilon(heap->values[0].value / (1 << 20), 10.6, 0.05);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/jfr/totals", test_totals);
  g_test_add_func("/jfr/stacks", test_stacks);
  g_test_add_func("/jfr/parts", test_parts);
  g_test_add_func("/jfr/series", test_series);
  return g_test_run();
}
