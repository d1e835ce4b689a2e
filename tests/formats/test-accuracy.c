/* Each event's accuracy and period, as read and after joining and converting. */
#include "ember-test.h"
#include "ember-writers.h"

static void
assert_accuracy(const EmberProfile *profile, const char *name, EmberAccuracy accuracy,
                double period)
{
  const guint32 event = ember_profile_find_event(profile, name);

  g_assert_cmpuint(event, !=, EMBER_NONE);
  g_assert_cmpint(profile->events[event].accuracy, ==, accuracy);
  g_assert_cmpfloat_with_epsilon(profile->events[event].period, period, 1e-6 * period + 1e-9);
}

static void
test_fixtures(void)
{
  static const struct {
    const char *fixture;
    const char *event;
    EmberAccuracy accuracy;
    double period;
  } cases[] = {
    { "callgrind/sums.callgrind", "Ir", EMBER_ACCURACY_EXACT, 0 },
    { "pstats/orders.pstats", "time", EMBER_ACCURACY_MEASURED, 0 },
    { "trace/clang.json", "time", EMBER_ACCURACY_MEASURED, 0 },
    { "pprof/cpu.pb.gz", "cpu", EMBER_ACCURACY_SAMPLED, 1e7 },
    { "pprof/cpu.pb.gz", "samples", EMBER_ACCURACY_SAMPLED, 1 },
    { "perf/two-events.txt", "cpu-clock", EMBER_ACCURACY_SAMPLED, 3333333 },
    { "perf/two-events.txt", "page-faults/period=10/", EMBER_ACCURACY_SAMPLED, 10 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load(cases[i].fixture);

    assert_accuracy(profile, cases[i].event, cases[i].accuracy, cases[i].period);
  }
}

static void
test_v8(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}, 'children': [2, 3]},"
      " {'id': 2, 'callFrame': {'functionName': '(idle)'}}, {'id': 3, 'callFrame': "
      "{'functionName': 'idle'}}],"
      " 'startTime': 0, 'endTime': 3000, 'samples': [2, 3, 3], 'timeDeltas': [0, 900, 1100]}");

  /* Uneven samples are as uncertain as even ones of their mean square over their mean. Those of
   * one stack, here of 1.1 and 1 ms, count with their mean. */
  assert_accuracy(profile, "time", EMBER_ACCURACY_SAMPLED, 1e6 * (0.9 * 0.9 + 2 * 1.05 * 1.05) / 3);
  g_assert_true(ember_test_get_function(profile, "(idle)")->flags & EMBER_FUNCTION_IDLE);
  g_assert_false(ember_test_get_function(profile, "idle")->flags & EMBER_FUNCTION_IDLE);
}

static void
test_folded_periods(void)
{
  g_autoptr(EmberProfile) counts = ember_test_load_text("a 3000\nb 1000\n");
  g_autoptr(EmberProfile) periods = ember_test_load_text("a 750000\nb 500000\n");
  g_autoptr(EmberProfile) fractions = ember_test_load_text("a 3\nb 0.25\n");

  assert_accuracy(counts, "samples", EMBER_ACCURACY_SAMPLED, 1);
  assert_accuracy(periods, "samples", EMBER_ACCURACY_SAMPLED, 250000);
  assert_accuracy(fractions, "samples", EMBER_ACCURACY_SAMPLED, 100);
}

static void
test_joined_files(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberProfile) profile = NULL;

  g_free(ember_test_folder_write(folder, "1", "a 5 1.5: 100 cycles:\n\t10 f (/a)\n", -1));
  g_free(ember_test_folder_write(
      folder, "2", "a 5 1.5: 400 cycles:\n\t10 f (/a)\n\na 5 1.6: 400 cycles:\n\t10 f (/a)\n", -1));
  profile =
      ember_load((const char *[]){ folder->path, NULL }, &(EmberLoadOptions){ 0 }, NULL, NULL);
  assert_accuracy(profile, "cycles", EMBER_ACCURACY_SAMPLED, 300);
}

static EmberProfile *
convert(const EmberProfile *profile, const char *format)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(stream);

  g_assert_true(ember_writer_write(ember_test_find_writer(format), profile, stream, NULL, NULL));
  return ember_test_load_bytes(g_memory_output_stream_get_data(memory),
                               g_memory_output_stream_get_data_size(memory));
}

static void
test_conversion(gconstpointer format)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/two-events.txt");
  g_autoptr(EmberProfile) copy = convert(profile, format);

  assert_accuracy(copy, "cpu-clock", EMBER_ACCURACY_SAMPLED, 3333333);
  assert_accuracy(copy, "samples", EMBER_ACCURACY_SAMPLED, 1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/accuracy/fixtures", test_fixtures);
  g_test_add_func("/accuracy/v8", test_v8);
  g_test_add_func("/accuracy/folded-periods", test_folded_periods);
  g_test_add_func("/accuracy/joined-files", test_joined_files);
  g_test_add_data_func("/accuracy/conversion/pprof", "pprof", test_conversion);
  g_test_add_data_func("/accuracy/conversion/callgrind", "callgrind", test_conversion);
  return g_test_run();
}
