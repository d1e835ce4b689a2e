#include "ember-test.h"

#define FRAMES                                                                                     \
  "'frames': {'7': {'name': 'main', 'file': 'a.rb'},"                                              \
  " '140737488355000': {'name': 'price', 'file': 'a.rb', 'line': 3}}"
#define RAW "'raw': [2, 7, 140737488355000, 2, 1, 7, 1]"

/* The figures are those of stackprof's own table, "frames", which the reader does not use. */
static void
test_recordings(void)
{
  g_autoptr(EmberProfile) wall = ember_test_load("stackprof/wall.json");
  g_autoptr(EmberProfile) object = ember_test_load("stackprof/object.json");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(wall, NULL);
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(wall, "time");
  g_autoptr(EmberSnapshot) allocations = ember_test_snapshot(object, "allocations");

  ember_assert_no_warnings(wall);
  ember_assert_costs(samples, "Object#price", 13, 13);
  ember_assert_costs(samples, "Object#wait", 0, 1);
  ember_assert_costs(samples, "StackProf.run", 0, 14);
  ember_assert_total(time, 33587000);
  g_assert_cmpint(wall->end_time - wall->start_time, ==, 33587000);
  g_assert_cmpint(time->event->accuracy, ==, EMBER_ACCURACY_SAMPLED);
  g_assert_cmpuint(ember_test_get_function(wall, "Object#price")->line, ==, 5);
  g_assert_cmpstr(ember_test_get_function(wall, "Kernel#sleep")->file, ==, "");

  ember_assert_costs(allocations, "Object#label", 990, 990);
  g_assert_cmpfloat(allocations->event->period, ==, 10);
}

static void
test_times(void)
{
  ember_assert_json_event_stacks("{'raw_timestamp_deltas': [10, 20, 400], " RAW ", " FRAMES
                                 ", 'mode': 'wall', 'interval': 10}",
                                 "time", "main 400000\nmain;price 30000\n", NULL);
  ember_assert_json_event_stacks("{'gc_samples': 0, 'mode': 'wall', 'interval': 10, " FRAMES
                                 ", " RAW "}",
                                 "time", "main 10000\nmain;price 20000\n", NULL);
}

static void
test_lines(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json("{'gc_samples': 0, " FRAMES ", " RAW
                                                         ", 'raw_lines': [2, 9, 4, 2, 1, 8, 1]}");
  const EmberRows *rows = &profile->parts[0].samples;
  const EmberPathNode *nodes = profile->nodes.nodes;

  g_assert_cmpuint(profile->locations[nodes[rows->ids[0]].key].line, ==, 4);
  g_assert_cmpuint(profile->locations[nodes[nodes[rows->ids[0]].parent].key].line, ==, 9);
  g_assert_cmpuint(profile->locations[nodes[rows->ids[1]].key].line, ==, 8);
}

static void
test_gaps(void)
{
  ember_assert_json_stacks("{'gc_samples': 0, 'samples': 5, " FRAMES ", " RAW "}",
                           "(unknown) 2\nmain 1\nmain;price 2\n", NULL);
  ember_assert_json_stacks("{'gc_samples': 0, " FRAMES ", 'raw': [2, 7, 8, 1]}",
                           "main;(unknown) 1\n", "does not describe");
  ember_assert_json_stacks("{'gc_samples': 0, " FRAMES ", 'raw': [1, 7, 1, 3, 7]}", "main 1\n",
                           "has no count");
  ember_assert_json_stacks("{'gc_samples': 0, 'raw': [1, 7, 1, -3, 7, 1], " FRAMES "}", "main 1\n",
                           "depth is wrong");
  ember_assert_json_refused("{'gc_samples': 0, 'samples': 5, " FRAMES "}", EMBER_ERROR_UNSUPPORTED,
                            "raw: true");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/stackprof/recordings", test_recordings);
  g_test_add_func("/stackprof/times", test_times);
  g_test_add_func("/stackprof/lines", test_lines);
  g_test_add_func("/stackprof/gaps", test_gaps);
  return g_test_run();
}
