/* The timeline's slices, against examples and against a naive walk over random samples. */
#include "ember-my-code.h"
#include "ember-slice.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

#define X(name, ts, dur) "{'ph': 'X', 'name': '" name "', 'ts': " #ts ", 'dur': " #dur "},"

#define MAX_DEPTH 12
#define N_SAMPLES 150

static EmberTimeline *
make_timeline(const EmberQuery *query)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);
  EmberTimeline *timeline = ember_timeline_new(snapshot, NULL, NULL, NULL);

  g_assert_nonnull(timeline);
  return timeline;
}

/* Each track's slices in preorder, as "name start-end" in microseconds with a dot a level. */
static void
assert_timeline(const EmberTimeline *timeline, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint32 track = 0; track < timeline->n_tracks; track++) {
    g_string_append(text, track > 0 ? "| " : "");
    for (guint32 i = 0; i < timeline->tracks[track].n_steps; i++) {
      const EmberStep *step = &timeline->tracks[track].steps[i];

      for (guint32 level = step->kept; level < step->depth; level++) {
        const EmberSlice slice = ember_slice_at(timeline, track, i, level);

        g_string_append_printf(text, "%.*s%s %d-%d ", (int) level, ".....",
                               timeline->snapshot->profile->functions[slice.function].name,
                               (int) (slice.start / 1000), (int) (slice.end / 1000));
      }
    }
  }
  g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void
assert_slices(const EmberQuery *query, const char *expected)
{
  g_autoptr(EmberTimeline) timeline = make_timeline(query);

  assert_timeline(timeline, expected);
}

static void
assert_filtered(const EmberProfile *profile, EmberFilterKind kind, const char *argument,
                const char *expected)
{
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);

  ember_query_add_filter(query, filter);
  assert_slices(query, expected);
}

static void
test_spans(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json("[" X("a", 100, 10) X("b", 100, 4) X(
      "b", 104, 4) X("a", 105, 2) X("a", 110, 5) X("z", 112, 0));
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  const char *all = "a 0-10 .b 0-4 .b 4-8 ..a 5-7 a 10-15 .z 12-12";

  assert_slices(query, all);
  query->time_to = 103000;
  assert_slices(query, all);

  assert_filtered(profile, EMBER_FILTER_HIDE, "b", "a 0-10 .a 5-7 a 10-15 .z 12-12");
  assert_filtered(profile, EMBER_FILTER_FOLD, "b", "a 0-10 a 10-15 .z 12-12");
  assert_filtered(profile, EMBER_FILTER_FOCUS, "b", "b 0-4 b 4-8 .a 5-7");
  assert_filtered(profile, EMBER_FILTER_DROP, "b", "a 0-0 a 8-10 a 10-15 .z 12-12");
  assert_filtered(profile, EMBER_FILTER_COLLAPSE_RECURSION, NULL,
                  "a 0-10 .b 0-4 .b 4-5 .b 7-8 a 10-15 .z 12-12");
}

/* The capitals are a library's. Two calls of S stay two, and the callbacks carry on below. */
static void
test_library_frames(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("[" X("m", 0, 40) X("S", 0, 20) X("L", 2, 16) X("S", 3, 4) X("c", 4, 2)
                               X("c", 10, 5) X("A", 11, 1) X("S", 20, 10) X("L", 20, 10));
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree guint8 *libraries = ember_test_find_libraries(profile, NULL, "^[A-Z]$");
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(snapshot, libraries, NULL, NULL);
  EmberSlice run;
  EmberSlice single;

  assert_timeline(timeline, "m 0-40 .S 0-20 ..c 4-6 ..c 10-15 ...A 11-12 .S 20-30");
  g_assert_true(ember_slice_find(timeline, ember_test_find_function(profile, "S"),
                                 EMBER_FIND_LONGEST, NULL, &run));
  g_assert_true(ember_slice_find(timeline, ember_test_find_function(profile, "A"),
                                 EMBER_FIND_LONGEST, NULL, &single));
  g_assert_true(ember_timeline_is_group(timeline, run.frame));
  g_assert_false(ember_timeline_is_group(timeline, single.frame));
  g_assert_cmpint(ember_slice_measure(timeline, &run).self_time, ==, 13000);
}

static void
test_overlap(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "[" X("a", 0, 20) X("b", 2, 10) X("c", 8, 22) X("d", 12, 3) X("e", 40, 5));
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  assert_slices(query, "a 0-20 .b 2-12 e 40-45 | c 8-30 .d 12-15");
}

static void
test_idle_parts(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json("[{'ph': 'X', 'name': 'idle', 'tid': 1, 'ts': 0, 'dur': 9},"
                           "{'ph': 'X', 'name': 'some', 'tid': 2, 'ts': 0, 'dur': 10},"
                           "{'ph': 'X', 'name': 'most', 'tid': 3, 'ts': 0, 'dur': 1000}]");
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  assert_slices(query, "some 0-10 | most 0-1000 | idle 0-9");
}

/* The instants are a millisecond apart, but for a sleep and the samples of another event. */
static void
test_instants(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("app 1 1.000000: 1 misses:\n\t1 a (x)\n\t2 main (x)\n\n"
                           "app 1 1.000500: 1 faults:\n\t3 other (x)\n\n"
                           "app 1 1.001000: 1 misses:\n\t5 a (x)\n\t2 main (x)\n\n"
                           "app 1 1.002100: 1 misses:\n\t4 b (x)\n\t2 main (x)\n\n"
                           "app 1 1.003100: 1 misses:\n\t2 main (x)\n\n"
                           "app 1 1.050000: 1 misses:\n\t2 main (x)\n\n");
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  assert_slices(query, "main 0-4100 .a 0-2100 .b 2100-3100 main 50000-51000");
}

/* A thread that runs for one period in a hundred is mostly holes, however evenly it wakes. */
static void
test_sleeping_thread(void)
{
  static const char *const events[] = { "1000000 cpu-clock", "2000000 cycles:P" };
  static const char *const times[] = { "1.0000", "1.0011", "1.1000", "1.2000", "1.3000" };

  for (gsize i = 0; i < G_N_ELEMENTS(events); i++) {
    g_autoptr(GString) text = g_string_new(NULL);

    for (gsize n = 0; n < G_N_ELEMENTS(times); n++)
      g_string_append_printf(text, "app 1 %s00: %s:\n\t1 a (x)\n\n", times[n], events[i]);

    g_autoptr(EmberProfile) profile = ember_test_load_text(text->str);
    g_autoptr(EmberQuery) query = ember_query_new(profile);

    assert_slices(query, "a 0-2100 a 100000-101000 a 200000-201000 a 300000-301000");
  }
}

/* The event says nothing of time, so the interval is that of the busy thread, though it is off. */
static void
test_interval_of_all_threads(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (int i = 0; i < 9; i++)
    g_string_append_printf(text, "app 1 1.00%d000: 1 misses:\n\t1 busy (x)\n\n", i);
  for (int i = 1; i < 4; i++)
    g_string_append_printf(text, "app 2 1.%d00000: 1 misses:\n\t2 a (x)\n\n", i);

  g_autoptr(EmberProfile) profile = ember_test_load_text(text->str);
  g_autoptr(EmberQuery) query = ember_test_query(profile, NULL, "2");

  assert_slices(query, "a 100000-101000 a 200000-201000 a 300000-301000");
}

/* Each profile has four samples a millisecond apart, and a fifth a second after the first. */
static void
test_sample_lasts_its_period(void)
{
  static const char *const files[] = {
    "a 1 0.000000: 1000000 cpu-clock:\n\t1 a (x)\n\na 1 0.001000: 1000000 cpu-clock:\n\t1 a (x)\n\n"
    "a 1 0.002000: 1000000 cpu-clock:\n\t1 a (x)\n\na 1 0.003000: 1000000 cpu-clock:\n\t1 a (x)\n\n"
    "a 1 1.000000: 1000000 cpu-clock:\n\t1 a (x)\n\n",
    "{'nodes': [{'id': 1, 'callFrame': {'functionName': 'a'}}], 'startTime': 0, 'endTime': 1001000,"
    " 'samples': [1, 1, 1, 1, 1], 'timeDeltas': [0, 1000, 1000, 1000, 997000]}",
    "{'meta': {'preprocessedProfileVersion': 70, 'interval': 1}, 'shared': {'stringArray': ['a'],"
    " 'stackTable': {'frame': [0]}, 'frameTable': {'func': [0]}, 'funcTable': {'name': [0]}},"
    " 'threads': [{'samples': {'stack': [0, 0, 0], 'time': [0, 3, 1000], 'weight': [1, 3, 1]}}]}",
    "{'type': 'CpuSamples', 'samplePeriod': 1000, 'functions': [{'function': {'name': 'a'}}],"
    " 'samples': [{'timestamp': 0, 'stack': [0]}, {'timestamp': 1000, 'stack': [0]},"
    " {'timestamp': 2000, 'stack': [0]}, {'timestamp': 3000, 'stack': [0]},"
    " {'timestamp': 1000000, 'stack': [0]}]}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_json(files[i]);
    g_autoptr(EmberQuery) query = ember_test_query(profile, i > 0 ? "time" : NULL, NULL);
    g_autoptr(EmberQuery) range = ember_query_copy(query);
    g_autoptr(EmberSnapshot) clipped = NULL;

    assert_slices(query, "a 0-4000 a 1000000-1001000");
    range->time_from = 3250000;
    range->time_to = 1000100000;
    clipped = ember_test_run_query(range);
    ember_assert_total(clipped, 750000 + 100000);
  }
}

static void
test_find(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json("[" X("f", 0, 2) X("f", 10, 5) X(
      "f", 11, 1) X("g", 20, 1) "{'ph': 'X', 'name': 'f', 'tid': 2, 'ts': 5, 'dur': 3}");
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberTimeline) timeline = make_timeline(query);
  const guint32 f = ember_test_find_function(profile, "f");
  const gint64 forwards[] = { 0, 5000, 10000, 0 };
  EmberSlice slice;
  EmberSlice from;

  for (guint i = 0; i < G_N_ELEMENTS(forwards); i++) {
    g_assert_true(ember_slice_find(timeline, f, EMBER_FIND_NEXT, i > 0 ? &from : NULL, &slice));
    g_assert_cmpint(slice.start, ==, forwards[i]);
    from = slice;
  }
  g_assert_true(ember_slice_find(timeline, f, EMBER_FIND_PREVIOUS, &from, &slice));
  g_assert_cmpint(slice.start, ==, 10000);
  g_assert_true(ember_slice_find(timeline, f, EMBER_FIND_LONGEST, NULL, &slice));
  g_assert_cmpint(ember_slice_measure(timeline, &slice).self_time, ==, 4000);
  g_assert_false(
      ember_slice_find(timeline, profile->unknown_function, EMBER_FIND_NEXT, NULL, &slice));
}

typedef struct {
  guint32 functions[MAX_DEPTH];
  guint32 depth;
  gint64 start;
  gint64 end;
} Sample;

static EmberProfile *
make_random_profile(GRand *random, Sample *samples)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  const guint32 part = ember_builder_add_part(builder, (EmberText){ 0 });
  Sample sample = { 0 };

  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  for (guint i = 0; i < N_SAMPLES; i++) {
    const guint32 n_left = g_rand_int_range(random, 0, 4);
    const guint32 kept = sample.depth - MIN(sample.depth, n_left);
    guint32 node = EMBER_ROOT;

    sample.depth = kept + g_rand_int_range(random, kept == 0, 5);
    sample.depth = MIN(sample.depth, MAX_DEPTH);
    for (guint32 level = kept; level < sample.depth; level++)
      sample.functions[level] = ember_builder_add_function(
          builder, &(EmberFunctionText){ .name = { &"abc"[g_rand_int_range(random, 0, 3)], 1 } });
    for (guint32 level = 0; level < sample.depth; level++)
      node = ember_builder_add_node(builder, node,
                                    ember_builder_add_location(builder, sample.functions[level]));
    sample.start = sample.end + (i > 0 && g_rand_int_range(random, 0, 30) == 0 ? 7 : 0);
    sample.end = sample.start + g_rand_int_range(random, 1, 9);
    samples[i] = sample;
    ember_builder_add_sample(builder, &(EmberSample){ .part = part,
                                                      .node = node,
                                                      .costs = (gint64[]){ 1 },
                                                      .n_costs = 1,
                                                      .timed = TRUE,
                                                      .start = sample.start,
                                                      .end = sample.end });
  }
  return ember_builder_finish(builder, NULL);
}

static gboolean
carries_on(const Sample *before, guint32 level)
{
  return before[0].end == before[1].start && before[0].depth > level && before[1].depth > level &&
         memcmp(before[0].functions, before[1].functions, (level + 1) * sizeof(guint32)) == 0;
}

static void
check_slice(const EmberTimeline *timeline, const Sample *samples, guint32 index, guint32 level)
{
  const EmberSlice slice = ember_slice_at(timeline, 0, index, level);
  guint32 first = index;
  guint32 last = index;

  while (first > 0 && carries_on(&samples[first - 1], level))
    first--;
  while (last + 1 < N_SAMPLES && carries_on(&samples[last], level))
    last++;
  g_assert_cmpuint(slice.function, ==, samples[index].functions[level]);
  g_assert_cmpint(slice.start, ==, samples[first].start);
  g_assert_cmpint(slice.end, ==, samples[last].end);
  g_assert_cmpuint(ember_slice_measure(timeline, &slice).n_samples, ==, last - first + 1);
}

static void
check_deepest(const EmberTrack *track, const Sample *samples, gint64 from, gint64 to)
{
  guint32 cursor = 0;
  const guint32 step = ember_track_find_deepest(track, from, to, &cursor);
  guint32 depth = 0;

  for (guint i = 0; i < N_SAMPLES; i++) {
    if (samples[i].start < to && samples[i].end > from)
      depth = MAX(depth, samples[i].depth);
  }
  g_assert_cmpuint(step != EMBER_NONE ? samples[step].depth : 0, ==, depth);
  g_assert_true(step == EMBER_NONE || (samples[step].start < to && samples[step].end > from));
}

static void
test_random(void)
{
  for (guint32 seed = 0; seed < 30; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    Sample samples[N_SAMPLES];
    g_autoptr(EmberProfile) profile = make_random_profile(random, samples);
    g_autoptr(EmberQuery) query = ember_query_new(profile);
    g_autoptr(EmberTimeline) timeline = make_timeline(query);

    for (guint32 i = 0; i < N_SAMPLES; i++) {
      const gint64 from = g_rand_int_range(random, 0, (gint32) timeline->end + 5);

      for (guint32 level = 0; level < samples[i].depth; level++)
        check_slice(timeline, samples, i, level);
      check_deepest(timeline->tracks, samples, from,
                    from + g_rand_int_range(random, 1, 2 + (int) i));
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/spans", test_spans);
  g_test_add_func("/timeline/library-frames", test_library_frames);
  g_test_add_func("/timeline/overlap", test_overlap);
  g_test_add_func("/timeline/idle-parts", test_idle_parts);
  g_test_add_func("/timeline/instants", test_instants);
  g_test_add_func("/timeline/sleeping-thread", test_sleeping_thread);
  g_test_add_func("/timeline/interval-of-all-threads", test_interval_of_all_threads);
  g_test_add_func("/timeline/sample-lasts-its-period", test_sample_lasts_its_period);
  g_test_add_func("/timeline/find", test_find);
  g_test_add_func("/timeline/random", test_random);
  return g_test_run();
}
