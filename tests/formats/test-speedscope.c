#include "ember-test.h"
#include "ember-writers.h"

/* The frames come last, as pyinstrument writes them, and each unit after its numbers. */
#define FILE_OF(profiles)                                                                          \
  "{'profiles': [" profiles "], 'shared': {'frames': [{'name': 'main'}, {'name': 'a', 'line': 3}," \
  " {'name': 'b'}, {'name': 'a', 'line': 4}]}}"
#define SAMPLED(samples, weights, unit)                                                            \
  "{'samples': [" samples "], 'weights': [" weights "], 'type': 'sampled', 'unit': '" unit "'}"
#define EVENTED(events) "{'endValue': 20, 'events': [" events "], 'unit': 'nanoseconds'}"
#define OPEN(frame, at) "{'type': 'O', 'frame': " #frame ", 'at': " #at "}"
#define CLOSE(frame, at) "{'type': 'C', 'frame': " #frame ", 'at': " #at "}"

/* The figures are those of pyinstrument's own tree of the same run. */
static void
test_recording(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("speedscope/orders.speedscope.json");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 37568944);
  ember_assert_costs(snapshot, "main", 0, 21667236);
  ember_assert_costs(snapshot, "fib", 1999314, 1999314);
  g_assert_false(snapshot->has_calls);
  g_assert_cmpstr(profile->producer, ==, "pyinstrument");
}

static void
test_sampled(void)
{
  ember_assert_json_stacks(FILE_OF(SAMPLED("[0, 1], [0, 3], []", "1.5, 2e-3, '4'", "milliseconds")),
                           "(unknown) 4000000\nmain;a 1502000\n", NULL);
}

static void
test_units(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      FILE_OF(SAMPLED("[0]", "2", "seconds") "," SAMPLED("[0]", "64", "bytes") "," SAMPLED(
          "[0]", "3", "none") "," SAMPLED("[0]", "0.25", "none") "," SAMPLED("[0]", "5",
                                                                             "microseconds")));
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) bytes = ember_test_snapshot(profile, "bytes");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");

  g_assert_cmpuint(profile->n_parts, ==, 5);
  ember_assert_total(time, 2000005000);
  ember_assert_total(bytes, 64);
  /* Three entries with a unit, and the weights 3 and 0.25. */
  ember_assert_total(samples, 625);
  g_assert_cmpuint(samples->event->scale, ==, 2);
}

static void
test_sampled_damage(void)
{
  ember_assert_json_stacks(FILE_OF(SAMPLED("[0], [1], [2]", "1, 2", "none")), "a 2\nmain 1\n",
                           "unequal");
  ember_assert_json_stacks(FILE_OF(SAMPLED("[0], [1], [2]", "-1, null, 4", "none")), "b 4\n",
                           "negative");
  ember_assert_json_stacks(FILE_OF(SAMPLED("[0, 4], [0, -1], [0, 1e30]", "1, 2, 4", "none")),
                           "main;(unknown) 7\n", "not among the 4");
  ember_assert_json_stacks(FILE_OF(SAMPLED("[0]", "3", "furlongs")), "main 3\n", "furlongs");
  ember_assert_json_refused(
      FILE_OF(SAMPLED("[0], [0]", "9223372036854775807, 9223372036854775807", "none")),
      EMBER_ERROR_OVERFLOW, "64 bits");
}

static void
test_evented(void)
{
  ember_assert_json_stacks(
      FILE_OF(EVENTED(OPEN(0, 2) "," OPEN(1, 3) "," CLOSE(1, 5) "," OPEN(2, 5) "," CLOSE(
          2, 9) "," CLOSE(0, 9) "," OPEN(2, 11) "," CLOSE(2, 19))),
      "b 8\nmain 1\nmain;a 2\nmain;b 4\n", NULL);
}

static void
test_evented_damage(void)
{
  ember_assert_json_stacks(FILE_OF(EVENTED(OPEN(0, 0) "," OPEN(1, 2) "," OPEN(2, 4) "," CLOSE(
                               1, 7) "," CLOSE(2, 7) "," CLOSE(0, 10))),
                           "main 5\nmain;a 2\nmain;a;b 3\n", "closes before those inside");
  ember_assert_json_stacks(FILE_OF(EVENTED(OPEN(0, 0) "," CLOSE(1, 2) "," CLOSE(0, 3))), "main 3\n",
                           "not open");
  ember_assert_json_stacks(FILE_OF(EVENTED(OPEN(0, 0) "," OPEN(1, 5))), "main 5\nmain;a 15\n",
                           "never closed");
  ember_assert_json_stacks(
      FILE_OF(EVENTED(OPEN(0, 4) "," OPEN(1, 1) "," CLOSE(1, 6) "," CLOSE(0, 7))),
      "main 1\nmain;a 2\n", "back in time");
}

static char *
write_text(const EmberProfile *profile)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  GMemoryOutputStream *memory = G_MEMORY_OUTPUT_STREAM(stream);

  g_assert_true(
      ember_writer_write(ember_test_find_writer("speedscope"), profile, stream, NULL, NULL));
  return g_strndup(g_memory_output_stream_get_data(memory),
                   g_memory_output_stream_get_data_size(memory));
}

static void
assert_round_trip(const char *fixture, const char *type)
{
  g_autoptr(EmberProfile) source = ember_test_load(fixture);
  g_autofree char *text = write_text(source);
  g_autoptr(EmberProfile) copy = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) before = ember_test_snapshot(source, NULL);
  g_autoptr(EmberSnapshot) after = ember_test_snapshot(copy, NULL);
  g_autofree char *stacks = ember_test_fold(before);

  ember_assert_contains(text, type);
  ember_assert_no_warnings(copy);
  ember_assert_folded(after, stacks);
  g_assert_cmpuint(copy->n_parts, ==, source->n_parts);
  g_assert_cmpstr(copy->parts[0].name, ==, source->parts[0].name);
}

static void
test_round_trips(void)
{
  assert_round_trip("pyinstrument/orders.pyisession", "\"evented\"");
  assert_round_trip("pyinstrument/orders.json", "\"sampled\"");
  assert_round_trip("dart/orders.json", "\"sampled\"");
}

/* A frame that moves to another line stays open; a gap closes all. Times count from the start. */
static void
test_written_events(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(FILE_OF(EVENTED(
      OPEN(1, 2) "," CLOSE(1, 3) "," OPEN(3, 3) "," CLOSE(3, 5) "," OPEN(1, 8) "," CLOSE(1, 9))));
  g_autofree char *text = write_text(profile);

  ember_assert_contains(g_strdelimit(text, "\"", '\''),
                        "'events':[{'type':'O','frame':0,'at':0},{'type':'C','frame':0,'at':3},"
                        "{'type':'O','frame':0,'at':6},{'type':'C','frame':0,'at':7}]");
}

static void
test_written_text_and_fractions(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("say \"a\\b\"\x01;é 0.25\n");
  g_autofree char *text = write_text(profile);

  ember_assert_contains(text, "{\"name\":\"say \\\"a\\\\b\\\"\\u0001\"}");
  ember_assert_contains(text, "\"samples\":[[0,1]],\"weights\":[0.25]");
}

static void
test_dotnet(void)
{
  ember_assert_json_stacks(
      "{'shared': {'frames': [{'name': 'Main'}, {'name': 'Price'}, {'name': 'CPU_TIME'},"
      " {'name': 'UNMANAGED_CODE_TIME'}]},"
      " 'profiles': [{'unit': 'none', 'samples': [[0, 1, 2], [0, 3]], 'weights': [6, 4]}]}",
      "Main 4\nMain;Price 6\n", NULL);
}

static guint32
count_functions(const char *exporter, const char *column)
{
  g_autofree char *json = g_strdup_printf("{'shared': {'frames': [{'name': 'f', 'line': 3, 'col': "
                                          "%s}, {'name': 'f', 'line': 9, 'col': %s}]},"
                                          " 'profiles': [{'unit': 'none', 'samples': [[0], [1]], "
                                          "'weights': [1, 1]}], 'exporter': '%s'}",
                                          column, column, exporter);
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return snapshot->n_listed;
}

static void
test_namesakes(void)
{
  g_assert_cmpuint(count_functions("py-spy@0.4.0", "null"), ==, 1);
  g_assert_cmpuint(count_functions("pyinstrument@5.1.2", "null"), ==, 2);
  g_assert_cmpuint(count_functions("speedscope@1.22.0", "5"), ==, 2);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/speedscope/recording", test_recording);
  g_test_add_func("/speedscope/sampled", test_sampled);
  g_test_add_func("/speedscope/sampled/damage", test_sampled_damage);
  g_test_add_func("/speedscope/units", test_units);
  g_test_add_func("/speedscope/evented", test_evented);
  g_test_add_func("/speedscope/evented/damage", test_evented_damage);
  g_test_add_func("/speedscope/writer/round-trips", test_round_trips);
  g_test_add_func("/speedscope/writer/events", test_written_events);
  g_test_add_func("/speedscope/writer/text-and-fractions", test_written_text_and_fractions);
  g_test_add_func("/speedscope/dotnet", test_dotnet);
  g_test_add_func("/speedscope/namesakes", test_namesakes);
  return g_test_run();
}
