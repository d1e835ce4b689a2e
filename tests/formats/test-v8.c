/* The figures of the recordings were worked out by a separate script in node. */
#include "ember-test.h"

#define US G_GINT64_CONSTANT(1000)

#define FRAME(name) "'callFrame': {'functionName': '" name "', 'url': 'app.js', 'lineNumber': 4}"
#define NODES                                                                                      \
  "'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}, 'children': [2]},"                 \
  "{'id': 2, " FRAME("main") ", 'children': [3, 4], 'hitCount': 1},"                               \
                             "{'id': 3, " FRAME("a") ", 'hitCount': 2}, {'id': 4, " FRAME(         \
                                 "b") ", 'hitCount': 0}]"

static EmberProfile *
assert_stacks(const char *json, const char *expected)
{
  EmberProfile *profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, expected);
  return profile;
}

static void
assert_sound(const char *json, const char *expected)
{
  g_autoptr(EmberProfile) profile = assert_stacks(json, expected);

  ember_assert_no_warnings(profile);
}

static void
assert_damaged(const char *json, const char *expected, const char *warning)
{
  g_autoptr(EmberProfile) profile = assert_stacks(json, expected);

  ember_assert_warning(profile, warning);
}

static gint64
count_ticks(const EmberProfile *profile, const char *name, guint32 line)
{
  const guint32 function = ember_test_find_function(profile, name);
  gint64 ticks = 0;

  for (guint32 i = 0; i < profile->parts[0].n_location_costs; i++) {
    const EmberLocation *location =
        &profile->locations[profile->parts[0].location_costs[i].location];

    if (location->function == function && location->line == line)
      ticks += profile->parts[0].location_costs[i].self;
  }
  return ticks;
}

static void
test_recorded_cpu(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("v8/demo.cpuprofile");
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");

  ember_assert_no_warnings(profile);
  ember_assert_total(time, 68535 * US);
  ember_assert_total(samples, 57);
  ember_assert_costs(time, "fib", 32185 * US, 32185 * US);
  ember_assert_costs(time, "main", 0, 44838 * US);
  g_assert_false(ember_test_has_function(profile, "(root)"));
  g_assert_cmpstr(ember_test_get_function(profile, "build")->file, ==,
                  "/home/user/demo/js/demo.js");
  g_assert_cmpuint(ember_test_get_function(profile, "build")->line, ==, 5);
  g_assert_cmpint(count_ticks(profile, "fib", 1), ==, 18);
  g_assert_cmpint(count_ticks(profile, "fib", 2), ==, 10);
}

static void
test_recorded_heap(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("v8/demo.heapprofile");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(snapshot->event->unit, ==, EMBER_UNIT_BYTES);
  ember_assert_total(snapshot, 1229872);
  ember_assert_costs(snapshot, "main", 0, 1098520);
}

static void
test_weights(void)
{
  /* The samples fall at 1000, 1100, 1400, 1300 and 1500. */
  assert_sound("{" NODES ", 'startTime': 1000, 'endTime': 1650, 'samples': [2, 3, 3, 4, 2],"
               "'timeDeltas': [0, 100, 300, -100, 200]}",
               "main 250000\nmain;a 300000\nmain;b 100000\n");
  /* Without an end the last sample gets the mean interval. */
  assert_sound("{'timeDeltas': [5, 10, 30], 'samples': [2, 3, 4], " NODES ", 'startTime': 0}",
               "main 10000\nmain;a 30000\nmain;b 20000\n");
  assert_sound("{" NODES ", 'startTime': 0, 'endTime': 0.1}", "main 33\nmain;a 67\n");
  assert_sound("{'id': 7, 'result': {'profile': {" NODES ", 'startTime': 0, 'endTime': 3}}}",
               "main 1000\nmain;a 2000\n");
}

static void
test_identity(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "{'nodes': [{'id': 9000000000000, 'parent': 5, 'hitCount': 1,"
      "  'callFrame': {'functionName': '', 'url': 'a.js', 'lineNumber': 0, 'columnNumber': 9}},"
      "{'id': 5,"
      "  'callFrame': {'functionName': '', 'url': 'a.js', 'lineNumber': 0, 'columnNumber': 0}}]}",
      "(anonymous);(anonymous) 1\n");

  g_assert_cmpuint(ember_profile_get_node_function(profile, 1), !=,
                   ember_profile_get_node_function(profile, 2));
}

static void
test_damage(void)
{
  assert_damaged("{" NODES ", 'startTime': 0, 'endTime': 3, 'samples': [3, 99],"
                 "'timeDeltas': [0, 1]}",
                 "(unknown) 2000\nmain;a 1000\n", "missing node");
  assert_damaged("{" NODES ", 'startTime': 0, 'endTime': 900, 'samples': [3, 4, 2, 2],"
                 "'timeDeltas': [0, 2, 1",
                 "main;a 2000\nmain;b 2000\n", "4 samples but 2 times");
  assert_damaged("{" NODES ", 'startTime': 0, 'endTime': 3, 'samples': [3, ",
                 "main 1000\nmain;a 2000\n", "ends early");
  assert_damaged("{'nodes': [{'id': 1, 'parent': 2, 'hitCount': 1, " FRAME(
                     "a") "},"
                          "{'id': 2, 'parent': 1, " FRAME("b") "}]}",
                 "b;a 1\n", "own ancestor");
  assert_damaged("{'nodes': [{'id': 1, 'parent': 8, 'hitCount': 1, " FRAME("a") "}]}", "a 1\n",
                 "parent is missing");
  assert_damaged("{'head': {'children': [{'functionName': 'a', 'selfTime': null, 'children': ["
                 "{'functionName': 'b', 'selfTime': 1}]}]}}",
                 "a;b 1000000\n", "no number");
  ember_assert_json_refused("{'nodes': [], 'samples': []}", EMBER_ERROR_EMPTY, "V8");
}

#define HIT_TREE                                                                                   \
  "'head': {'functionName': '(root)', 'id': 1, 'hitCount': 0, 'children': ["                       \
  "{'children': [{'functionName': 'a', 'id': 3, 'hitCount': 3, 'lineNumber': 7}],"                 \
  " 'functionName': 'main', 'id': 2, 'hitCount': 1}]}"

static void
test_hit_tree(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "{'startTime': 10, 'endTime': 10.004, " HIT_TREE "}", "main 1000000\nmain;a 3000000\n");

  g_assert_cmpuint(ember_test_get_function(profile, "a")->line, ==, 7);
  assert_sound("{" HIT_TREE ", 'startTime': 10, 'endTime': 10, 'samples': [2, 3, 3],"
               "'timestamps': [10000100, 10000110, 10000140]}",
               "main 10000\nmain;a 50000\n");
  assert_sound("{" HIT_TREE ", 'samples': [2, 3], 'timestamps': [100, 110, 140]}",
               "main 10000\nmain;a 30000\n");
}

static void
test_timed_tree(void)
{
  g_autoptr(EmberProfile) profile = assert_stacks(
      "{'title': 'Profile 1', 'head': {'functionName': 'Thread_1', 'selfTime': 0, 'children': ["
      "{'functionName': 'main', 'selfTime': 1, 'totalTime': 3.5, 'numberOfCalls': 1, 'children': ["
      "{'functionName': 'a', 'selfTime': 2.5, 'totalTime': 2.5, 'numberOfCalls': 4}]}]}}",
      "main 1000000\nmain;a 2500000\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberProfile) uncounted =
      assert_stacks("{'head': {'functionName': '(root)', 'children': ["
                    "{'functionName': 'a', 'selfTime': 1, 'numberOfCalls': 0}]}}",
                    "a 1000000\n");

  ember_assert_calls(snapshot, "a", 4);
  g_assert_cmpstr(profile->parts[0].name, ==, "Profile 1");
  g_assert_false(uncounted->features & EMBER_HAS_CALL_COUNTS);
}

static void
test_webkit(void)
{
  assert_sound("{'rootNodes': [{'functionName': 'main', 'url': 'a.js',"
               "'callInfo': {'callCount': 2, 'totalTime': 0.005}, 'children': ["
               "{'functionName': 'a', 'calls': [{'totalTime': 0.001}, {'totalTime': 0.002}]}]}]}",
               "main 2000000\nmain;a 3000000\n");
  assert_sound("{'version': 1, 'recording': {'sampleDurations': [0.001, 0.0025],"
               "'sampleStackTraces': [{'timestamp': 4, 'stackFrames': [{'name': 'main'}]},"
               "{'timestamp': 5, 'stackFrames': [{'name': 'a'}, {'name': 'main'}]}]}}",
               "main 1000000\nmain;a 2500000\n");
}

static void
test_deep_tree(void)
{
  g_autoptr(GString) json = g_string_new("{'head': {'functionName': '(root)', 'children': [");
  const guint depth = 50000;

  for (guint i = 0; i < depth; i++)
    g_string_append(json, "{'functionName': 'f', 'selfTime': 1, 'children': [");
  for (guint i = 0; i <= depth; i++)
    g_string_append(json, "]}");
  g_string_append(json, "}");

  g_autoptr(EmberProfile) profile = ember_test_load_json(json->str);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_inclusive(snapshot, "f", depth * 1000 * US);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/v8/recorded-cpu", test_recorded_cpu);
  g_test_add_func("/v8/recorded-heap", test_recorded_heap);
  g_test_add_func("/v8/weights", test_weights);
  g_test_add_func("/v8/identity", test_identity);
  g_test_add_func("/v8/damage", test_damage);
  g_test_add_func("/v8/hit-tree", test_hit_tree);
  g_test_add_func("/v8/timed-tree", test_timed_tree);
  g_test_add_func("/v8/webkit", test_webkit);
  g_test_add_func("/v8/deep-tree", test_deep_tree);
  return g_test_run();
}
