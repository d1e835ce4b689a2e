/* What the Callgrind writer makes is read back, by this program and by callgrind_annotate. */
#include "ember-stack-builder.h"
#include "ember-test.h"
#include "ember-writers.h"

#define STACKS "main;a;a;a;leaf 4\nmain;a 2\nmain;b;leaf 8\nmain 1\nb 16\n"

static char *
write_profile(const EmberProfile *profile)
{
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(GError) error = NULL;

  ember_writer_write(ember_test_find_writer("callgrind"), profile, stream, NULL, &error);
  g_assert_no_error(error);
  return g_strndup(g_memory_output_stream_get_data(G_MEMORY_OUTPUT_STREAM(stream)),
                   g_memory_output_stream_get_data_size(G_MEMORY_OUTPUT_STREAM(stream)));
}

static EmberProfile *
write_and_read(const EmberProfile *profile)
{
  g_autofree char *text = write_profile(profile);
  EmberProfile *copy = ember_test_load_text(text);

  ember_assert_no_warnings(copy);
  return copy;
}

static void
test_graph(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("callgrind/sums-parts.callgrind");
  g_autoptr(EmberProfile) copy = write_and_read(profile);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(copy, NULL);
  g_autoptr(EmberSnapshot) reads = ember_test_snapshot(copy, "Dr");

  g_assert_cmpuint(copy->n_parts, ==, 1);
  g_assert_cmpuint(copy->n_functions, ==, profile->n_functions);
  g_assert_cmpuint(copy->features, ==, profile->features);
  g_assert_cmpstr(copy->command, ==, "./sums");
  g_assert_cmpint(copy->events[ember_profile_find_event(copy, "sysTime")].tick_ns, ==, 1000);
  ember_assert_costs(snapshot, "run", 38, 2996);
  ember_assert_calls(snapshot, "sum_squares", 3);
  ember_assert_total(reads, 406 + 429 + 429 + 26);
}

static void
test_places_are_written_once(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(
      "positions: instr line\nevents: A B\nfl=a.c\nfn=f\n0x10 1 1\njcnd=1/2 0x20 2\n0x10 1\n"
      "fi=b.h\n0x20 9 5 6\npart: 2\nfl=a.c\nfn=f\n0x10 1 2\njcnd=3/4 0x20 2\n0x10 1\n");
  g_autofree char *text = write_profile(profile);

  ember_assert_contains(text, "fl=(1) a.c\nfn=(1) f\n0x10 1 3\njcnd=4/6 0x20 2\n0x10 1 \n"
                              "fi=(2) b.h\n0x20 9 5 6\n\ntotals: 8 6\n");
}

static void
test_stacks(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(STACKS);
  g_autoptr(EmberProfile) copy = write_and_read(profile);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(copy, NULL);
  g_autofree char *text = write_profile(profile);

  ember_assert_total(snapshot, 31);
  ember_assert_costs(snapshot, "main", 1, 15);
  ember_assert_costs(snapshot, "a", 2, 6);
  ember_assert_costs(snapshot, "b", 16, 24);
  ember_assert_costs(snapshot, "leaf", 12, 12);
  g_assert_false(snapshot->has_calls);
  /* "a" calls itself twice on one stack, which counts once. */
  ember_assert_contains(text, "0 2\ncfn=(2)\ncalls=1 0\n0 4\n");
}

static void
test_fractions_keep_the_total(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("a 1.4\nb 1.4\nc 1.4\nd 1.4\ne 1.4\n");
  g_autoptr(EmberProfile) copy = write_and_read(profile);

  g_assert_cmpint(copy->parts[0].totals[0], ==, 7);
}

static void
add_leaf(EmberBuilder *builder, const char *name, guint32 line, gint64 cost)
{
  const EmberFunctionText text = { .name = ember_text(name),
                                   .line = line,
                                   .flags = EMBER_FUNCTION_BY_POSITION };
  const guint32 location =
      ember_builder_add_location(builder, ember_builder_add_function(builder, &text));
  const EmberSample sample = { .node = ember_builder_add_node(builder, EMBER_ROOT, location),
                               .costs = (gint64[]){ 1, cost },
                               .n_costs = 2 };

  ember_builder_add_sample(builder, &sample);
}

static void
test_awkward_names(void)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberProfile) copy = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  ember_builder_add_event(builder, EMBER_TEXT("cpu/event=1/:u"), EMBER_UNIT_BYTES);
  ember_builder_add_event(builder, EMBER_TEXT("wall time"), EMBER_UNIT_NANOSECONDS);
  ember_builder_get_profile(builder)->default_event = 1;
  ember_builder_add_part(builder, EMBER_TEXT(""));
  add_leaf(builder, "two\n1 1000", 0, 1);
  add_leaf(builder, "(1) id", 0, 2);
  add_leaf(builder, "(anonymous)", 3, 4);
  add_leaf(builder, "(anonymous)", 7, 8);
  profile = ember_builder_finish(builder, NULL);
  copy = write_and_read(profile);
  snapshot = ember_test_snapshot(copy, NULL);

  g_assert_cmpstr(copy->events[0].name, ==, "wall_time");
  g_assert_cmpstr(copy->events[0].unit, ==, EMBER_UNIT_NANOSECONDS);
  g_assert_cmpstr(copy->events[1].name, ==, "cpu/event_1/:u");
  g_assert_cmpstr(copy->events[1].unit, ==, EMBER_UNIT_BYTES);
  ember_assert_self(snapshot, "two 1 1000", 1);
  ember_assert_self(snapshot, "(1) id", 2);
  ember_assert_self(snapshot, "(anonymous):3", 4);
  ember_assert_self(snapshot, "(anonymous):7", 8);
}

static void
test_writing_again_changes_nothing(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("callgrind/sums-xdebug.callgrind");
  g_autoptr(EmberProfile) copy = write_and_read(profile);
  g_autoptr(EmberProfile) second_copy = write_and_read(copy);
  g_autofree char *first = write_profile(copy);
  g_autofree char *second = write_profile(second_copy);

  g_assert_cmpstr(first, ==, second);
}

/* Its report on @profile, without shares and with single blanks. */
static char *
annotate(const EmberProfile *profile, const char *option)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *text = write_profile(profile);
  g_autofree char *path = ember_test_folder_write(folder, "out.callgrind", text, -1);
  g_autoptr(GError) error = NULL;
  g_autoptr(GSubprocess) process = g_subprocess_new(
      G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE, &error, "callgrind_annotate",
      "--auto=no", "--threshold=100", "--show-percs=no", option, path, NULL);
  g_autoptr(GRegex) blanks = g_regex_new("\\s+", 0, 0, NULL);
  g_autofree char *report = NULL;
  g_autofree char *complaints = NULL;

  g_assert_no_error(error);
  g_subprocess_communicate_utf8(process, NULL, NULL, &report, &complaints, &error);
  g_assert_no_error(error);
  g_assert_cmpstr(complaints, ==, "");
  return g_regex_replace_literal(blanks, report, -1, 0, " ", 0, NULL);
}

static void
test_callgrind_annotate_agrees(void)
{
  g_autofree char *program = g_find_program_in_path("callgrind_annotate");
  g_autoptr(EmberProfile) stacks = ember_test_load_text(STACKS);
  g_autoptr(EmberProfile) dumps = ember_test_load("callgrind/sums-parts.callgrind");
  g_autofree char *self = NULL;
  g_autofree char *inclusive = NULL;
  g_autofree char *merged = NULL;

  if (program == NULL) {
    g_test_skip("callgrind_annotate is not installed");
    return;
  }
  self = annotate(stacks, "--inclusive=no");
  ember_assert_contains(self, " 31 PROGRAM TOTALS");
  ember_assert_contains(self, " 16 ???:b ");
  ember_assert_contains(self, " 12 ???:leaf ");
  inclusive = annotate(stacks, "--inclusive=yes");
  ember_assert_contains(inclusive, " 15 ???:main ");
  merged = annotate(dumps, "--show=Ir");
  ember_assert_contains(merged, " 2,999 PROGRAM TOTALS");
  ember_assert_contains(merged, " 2,136 /home/user/demo/sums/sums.c:sum_squares ");
  ember_assert_contains(merged, " 38 /home/user/demo/sums/sums.c:run ");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/callgrind-writer/graph", test_graph);
  g_test_add_func("/callgrind-writer/places-are-written-once", test_places_are_written_once);
  g_test_add_func("/callgrind-writer/stacks", test_stacks);
  g_test_add_func("/callgrind-writer/fractions-keep-the-total", test_fractions_keep_the_total);
  g_test_add_func("/callgrind-writer/awkward-names", test_awkward_names);
  g_test_add_func("/callgrind-writer/writing-again-changes-nothing",
                  test_writing_again_changes_nothing);
  g_test_add_func("/callgrind-writer/callgrind-annotate-agrees", test_callgrind_annotate_agrees);
  return g_test_run();
}
