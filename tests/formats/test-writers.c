/* The folded and pprof writers, and what all writers share. */
#include "ember-test.h"
#include "ember-writers.h"

static GBytes *
write_as(const char *id, const EmberProfile *profile)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(GError) error = NULL;

  ember_writer_write(ember_test_find_writer(id), profile, stream, NULL, &error);
  g_assert_no_error(error);
  g_assert_true(g_output_stream_close(stream, NULL, NULL));
  return g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream));
}

static EmberProfile *
write_and_read(const char *id, const EmberProfile *profile)
{
  g_autoptr(GBytes) bytes = write_as(id, profile);
  EmberProfile *copy =
      ember_test_load_bytes(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

  ember_assert_no_warnings(copy);
  return copy;
}

static void
assert_folds_to(const char *input, const char *expected)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(input);
  g_autoptr(GBytes) bytes = write_as("folded", profile);
  g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

  g_assert_cmpstr(text, ==, expected);
}

static void
test_folded(void)
{
  assert_folds_to("b;z 1\nb;a 0.25\na 2\nb 3\nb;a 1\nb;a;c;d 5\n",
                  "a 2\nb 3\nb;a 1.25\nb;a;c;d 5\nb;z 1\n");
  /* Threads, addresses and objects fall together. */
  assert_folds_to("a 5 1.5: 2 cycles:\n\t10 f (/a)\n\t20 main (/a)\n\n"
                  "a 6 1.6: 3 cycles:\n\t11 f (/b)\n\t21 main (/a)\n\n",
                  "main;f 5\n");
  assert_folds_to("a 5 1.5: 2 cycles:\n\t10 Lx;::\033y (/a)\n\t20 # z (/a)\n\n", "#_z;Lx::: y 2\n");
}

static void
test_folded_name_ending_in_a_number(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("a 5 1.5: 17 cycles:\n\t1 worker 3 (/a)\n");
  g_autoptr(EmberProfile) copy = write_and_read("folded", profile);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(copy, NULL);

  ember_assert_folded(snapshot, "worker 3 17\n");
}

static void
test_pprof_round_trip(gconstpointer fixture)
{
  g_autoptr(EmberProfile) profile = ember_test_load(fixture);
  g_autoptr(EmberProfile) copy = write_and_read("pprof", profile);

  g_assert_cmpuint(copy->n_events, ==, profile->n_events);
  g_assert_cmpuint(copy->default_event, ==, profile->default_event);
  g_assert_cmpint(copy->features & EMBER_HAS_LINES, ==, profile->features & EMBER_HAS_LINES);
  for (guint32 event = 0; event < profile->n_events; event++) {
    g_autoptr(EmberSnapshot) before = ember_test_snapshot(profile, profile->events[event].name);
    g_autoptr(EmberSnapshot) after = ember_test_snapshot(copy, profile->events[event].name);
    g_autofree char *expected = ember_test_fold(before);

    g_assert_cmpstr(copy->events[event].unit, ==, profile->events[event].unit);
    ember_assert_folded(after, expected);
  }
}

static void
test_pprof_rounding_keeps_the_total(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a 0.4\nb 0.4\nc 0.4\nd 0.4\ne 10.4\n");
  g_autoptr(EmberProfile) copy = write_and_read("pprof", profile);

  g_assert_cmpint(copy->parts[0].totals[0], ==, 12);
}

static void
test_go_reads_pprof(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberProfile) profile = ember_test_load("perf/two-events.txt");
  g_autofree char *path = g_build_filename(folder->path, "out.pb.gz", NULL);
  const char *arguments[] = { "go", "tool", "pprof", "-top", "-unit=ns", "-sample_index=cpu-clock",
                              path, NULL };
  g_autofree char *report = NULL;
  g_autofree char *complaints = NULL;

  g_assert_true(ember_writer_save(ember_test_find_writer("pprof"), profile, path, NULL, NULL));
  if (!g_spawn_sync(NULL, (char **) arguments, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, &report,
                    &complaints, NULL, NULL)) {
    g_test_skip("go is missing");
    return;
  }
  g_assert_cmpstr(complaints, ==, "");
  ember_assert_contains(report, "File: spin\n");
  ember_assert_contains(report, "of 59999994ns total");
  g_assert_true(g_regex_match_simple("\n *36666663ns .* 36666663ns .* mix\n", report, 0, 0));
  g_assert_true(g_regex_match_simple("\n *0 .* 23333331ns .* main\n", report, 0, 0));
}

static char *
list_losses(const char *id, const EmberProfile *profile)
{
  g_auto(GStrv) losses = ember_writer_list_losses(ember_test_find_writer(id), profile);

  return g_strjoinv(" ", losses);
}

static void
test_losses(void)
{
  g_autoptr(EmberProfile) stacks = ember_test_load_text("a;b 1.5\n");
  g_autoptr(EmberProfile) graph = ember_test_load_text("events: Ir\nfn=main\n1 5\n");
  g_autoptr(EmberProfile) perf = ember_test_load("perf/two-events.txt");
  g_autofree char *none = list_losses("folded", stacks);
  g_autofree char *fractions = list_losses("pprof", stacks);
  g_autofree char *estimated = list_losses("pprof", graph);
  g_autofree char *many = list_losses("folded", perf);

  g_assert_cmpstr(none, ==, "");
  g_assert_cmpstr(fractions, ==, "Costs are rounded to whole numbers.");
  ember_assert_contains(estimated, "estimated");
  ember_assert_contains(many, "Only the chosen event");
  ember_assert_contains(many, "The parts are added together");
  ember_assert_contains(many, "times of samples");
}

static void
test_no_room(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf/dwarf.txt");

  for (const EmberWriter *const *writer = ember_writers_get_all(); *writer != NULL; writer++) {
    char room[20];
    g_autoptr(GOutputStream) stream = g_memory_output_stream_new(room, sizeof room, NULL, NULL);
    g_autoptr(GError) error = NULL;

    g_assert_false(ember_writer_write(*writer, profile, stream, NULL, &error));
    g_assert_error(error, G_IO_ERROR, G_IO_ERROR_NO_SPACE);
  }
}

static void
write_and_fail(EmberWriting *writing)
{
  g_string_append(writing->out, "half");
  writing->error = g_error_new_literal(G_IO_ERROR, G_IO_ERROR_NO_SPACE, "No space left");
}

static void
test_failed_save(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "out", "old", -1);
  g_autoptr(EmberProfile) profile = ember_test_load_text("a 1\n");
  g_autoptr(GError) error = NULL;
  g_autofree char *text = NULL;

  g_assert_false(
      ember_writer_save(&(EmberWriter){ .write = write_and_fail }, profile, path, NULL, &error));
  ember_assert_contains(error->message, "out: No space left");
  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, "old");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/writers/folded", test_folded);
  g_test_add_func("/writers/folded/name-ending-in-a-number", test_folded_name_ending_in_a_number);
  g_test_add_data_func("/writers/pprof/from-perf", "perf/two-events.txt", test_pprof_round_trip);
  g_test_add_data_func("/writers/pprof/from-perf-with-lines", "perf/srcline.txt",
                       test_pprof_round_trip);
  g_test_add_data_func("/writers/pprof/from-go", "pprof/heap.pb.gz", test_pprof_round_trip);
  g_test_add_func("/writers/pprof/rounding", test_pprof_rounding_keeps_the_total);
  g_test_add_func("/writers/pprof/read-by-go", test_go_reads_pprof);
  g_test_add_func("/writers/losses", test_losses);
  g_test_add_func("/writers/no-room", test_no_room);
  g_test_add_func("/writers/failed-save", test_failed_save);
  return g_test_run();
}
