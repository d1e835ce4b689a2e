/* Held memory over time, against a replay that keeps every block. */
#include "ember-excerpt.h"
#include "ember-heap-builder.h"
#include "ember-heap-history.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

#define N_FUNCTIONS 3
#define N_SITES 6
#define N_TICKS 8
#define TICK 1000
#define MAX_STEPS 200

typedef struct {
  int site;
  int born; /* steps */
  int freed;
} Block;

typedef struct {
  Block blocks[MAX_STEPS];
  int n_blocks;
  int first_step[N_TICKS + 1]; /* by tick */
} Replay;

static const char *const names[N_FUNCTIONS] = { "a", "b", "c" };
static const gint64 sizes[N_SITES] = { 1, 10, 100, 7, 0, 45 };

/* Frees the newest live block of @site, if it has one. */
static gboolean
release(Replay *replay, int site, int step)
{
  for (int i = replay->n_blocks - 1; i >= 0; i--) {
    if (replay->blocks[i].site == site && replay->blocks[i].freed == G_MAXINT) {
      replay->blocks[i].freed = step;
      return TRUE;
    }
  }
  return FALSE;
}

static EmberProfile *
make_run(guint32 seed, EmberKeep keep, Replay *replay)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  EmberBuilder *builder = ember_builder_new(keep);
  g_autoptr(EmberHeapBuilder) heap =
      ember_heap_builder_new(builder, ember_builder_add_part(builder, EMBER_TEXT("")));
  int step = 0;

  *replay = (Replay){ 0 };
  for (int site = 0; site < N_SITES; site++) {
    const guint32 function = ember_builder_add_function(
        builder, &(EmberFunctionText){ .name = ember_text(names[site % N_FUNCTIONS]) });

    ember_heap_builder_add_site(
        heap, ember_builder_add_node(builder, 0, ember_builder_add_location(builder, function)),
        sizes[site]);
  }
  for (int tick = 0; tick < N_TICKS; tick++) {
    ember_heap_builder_set_time(heap, (gint64) tick * TICK);
    replay->first_step[tick] = step;
    for (int n = g_rand_int_range(random, tick == 0, MAX_STEPS / N_TICKS); n > 0; n--, step++) {
      const int site = step == 0 ? 0 : g_rand_int_range(random, 0, N_SITES);

      if (step == 0 || g_rand_int_range(random, 0, 100) < 45) {
        replay->blocks[replay->n_blocks++] = (Block){ site, step, G_MAXINT };
        ember_heap_builder_allocate(heap, site);
      } else {
        g_assert_cmpint(ember_heap_builder_release(heap, site), ==, release(replay, site, step));
      }
    }
  }
  replay->first_step[N_TICKS] = step;
  ember_heap_builder_set_time(heap, (gint64) N_TICKS * TICK);
  ember_heap_builder_finish(heap);
  return ember_builder_finish(builder, NULL);
}

/* The bytes that were allocated from step @first on, and are live before step @end. A @function of
 * -1 stands for all. */
static gint64
sum_live(const Replay *replay, int function, int first, int end)
{
  gint64 sum = 0;

  for (const Block *block = replay->blocks; block < replay->blocks + replay->n_blocks; block++) {
    if ((function < 0 || block->site % N_FUNCTIONS == function) && block->born >= first &&
        block->born < end && block->freed >= end)
      sum += sizes[block->site];
  }
  return sum;
}

static int
find_peak(const Replay *replay, int first, int end)
{
  int peak = first;

  for (int step = first; step <= end; step++) {
    if (sum_live(replay, -1, 0, step) > sum_live(replay, -1, 0, peak))
      peak = step;
  }
  return peak;
}

/* The same must hold for the copy that a comparison of many runs works on. */
static void
assert_live(const EmberProfile *profile, const char *event, EmberTimeRange range,
            const Replay *replay, int first, int end)
{
  g_autoptr(EmberQuery) query = ember_test_query(profile, event, NULL);
  g_auto(EmberExcerpt) excerpt = { 0 };

  ember_query_set_time_range(query, range);
  g_assert_true(ember_excerpt_init(&excerpt, query, NULL));

  g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);
  g_autoptr(EmberSnapshot) of_copy = ember_test_run_query(excerpt.query);

  for (int function = 0; function < N_FUNCTIONS; function++)
    ember_assert_self(snapshot, names[function], sum_live(replay, function, first, end));
  ember_assert_total(of_copy, snapshot->total);
}

static void
test_whole_run(gconstpointer keep)
{
  for (guint32 seed = 0; seed < 100; seed++) {
    Replay replay;
    g_autoptr(EmberProfile) profile = make_run(seed, GPOINTER_TO_UINT(keep), &replay);
    g_autoptr(EmberSnapshot) allocations = ember_test_snapshot(profile, "allocations");
    const int end = replay.first_step[N_TICKS];

    ember_assert_total(allocations, replay.n_blocks);
    assert_live(profile, "leaked", EMBER_WHOLE_TIME, &replay, 0, end);
    assert_live(profile, "peak", EMBER_WHOLE_TIME, &replay, 0, find_peak(&replay, 0, end));
  }
}

static void
test_ranges(void)
{
  for (guint32 seed = 0; seed < 20; seed++) {
    Replay replay;
    g_autoptr(EmberProfile) profile = make_run(seed, EMBER_KEEP_ALL, &replay);

    for (int from = 0; from <= N_TICKS; from++) {
      for (int to = from; to <= N_TICKS; to++) {
        const EmberTimeRange range = { (gint64) from * TICK, (gint64) to * TICK };
        const int first = replay.first_step[from];
        const int end = replay.first_step[to];

        assert_live(profile, "leaked", range, &replay, from < to ? first : 0, end);
        assert_live(profile, "peak", range, &replay, 0, find_peak(&replay, first, end));
      }
    }
    assert_live(profile, "peak", (EmberTimeRange){ N_TICKS * TICK + 1, G_MAXINT64 }, &replay, 0, 0);
  }
}

static void
test_history(void)
{
  for (guint32 seed = 0; seed < 30; seed++) {
    Replay replay;
    g_autoptr(EmberProfile) profile = make_run(seed, EMBER_KEEP_ALL, &replay);
    g_autoptr(EmberQuery) query = ember_query_new(profile);
    g_autoptr(EmberHeapHistory) history = ember_heap_history_new(query, NULL, NULL, NULL);
    const int peak = find_peak(&replay, 0, replay.first_step[N_TICKS]);

    g_assert_cmpint(history->points[history->peak].total, ==, sum_live(&replay, -1, 0, peak));
    g_assert_cmpint(history->highest, ==, history->points[history->peak].total);
    g_assert_cmpuint(history->n_bands, >, 0);
    for (int tick = 1; tick <= N_TICKS; tick++) {
      const EmberHeapPoint *point =
          &history->points[ember_heap_history_find(history, (gint64) tick * TICK)];

      for (guint band = 0; band < history->n_bands; band++)
        g_assert_cmpint(point->bands[band], ==,
                        sum_live(&replay,
                                 profile->functions[history->functions[band]].name[0] - 'a', 0,
                                 replay.first_step[tick]));
    }
  }
}

/* An allocator of a library stands for its caller, and a filter takes its blocks away. */
static void
test_history_owners(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("memory/kiosk.heaptrack.zst");
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_FOCUS, "serve", NULL);
  g_autofree guint8 *libraries = ember_test_find_libraries(profile, NULL, "cache_page");

  ember_query_add_filter(query, filter);

  g_autoptr(EmberHeapHistory) history = ember_heap_history_new(query, libraries, NULL, NULL);

  g_assert_cmpuint(history->n_bands, ==, 2);
  g_assert_cmpstr(profile->functions[history->functions[0]].name, ==, "serve");
  g_assert_cmpstr(profile->functions[history->functions[1]].name, ==, "remember_visit");
  g_assert_cmpint(history->points[history->peak].total, ==, 51 * 2000 + 519 * 400);
}

/* A run of a million ticks, each with a block of its own, must not take a million rows. */
static void
test_long_run(void)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_TIMES);
  g_autoptr(EmberHeapBuilder) heap =
      ember_heap_builder_new(builder, ember_builder_add_part(builder, EMBER_TEXT("")));

  ember_heap_builder_add_site(heap, EMBER_ROOT, 3);
  for (gint64 tick = 0; tick < 1000000; tick++) {
    ember_heap_builder_set_time(heap, tick * TICK);
    ember_heap_builder_allocate(heap, 0);
  }
  ember_heap_builder_finish(heap);

  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, NULL);
  g_autoptr(EmberSnapshot) peak = ember_test_snapshot(profile, "peak");

  g_assert_cmpuint(profile->parts[0].samples.length, <, 510000);
  ember_assert_total(peak, 3000000);
}

/* One Sysprof capture has the heaps of several processes. */
static void
test_peaks_of_processes(void)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_TIMES);

  for (gint64 pid = 1; pid <= 2; pid++) {
    const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));
    g_autoptr(EmberHeapBuilder) heap = ember_heap_builder_new(builder, part);

    ember_builder_get_part(builder, part)->pid = pid;
    ember_heap_builder_add_site(heap, EMBER_ROOT, pid * 100);
    ember_heap_builder_set_time(heap, pid * TICK);
    ember_heap_builder_allocate(heap, 0);
    ember_heap_builder_release(heap, 0);
    ember_heap_builder_finish(heap);
  }

  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, NULL);
  g_autoptr(EmberSnapshot) peak = ember_test_snapshot(profile, "peak");
  g_autoptr(EmberSnapshot) allocated = ember_test_snapshot(profile, "allocated");

  ember_assert_total(peak, 200);
  ember_assert_total(allocated, 300);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/held/whole-run/sums", GUINT_TO_POINTER(0), test_whole_run);
  g_test_add_data_func("/held/whole-run/times", GUINT_TO_POINTER(EMBER_KEEP_ALL), test_whole_run);
  g_test_add_func("/held/ranges", test_ranges);
  g_test_add_func("/held/history", test_history);
  g_test_add_func("/held/history/owners", test_history_owners);
  g_test_add_func("/held/long-run", test_long_run);
  g_test_add_func("/held/peaks-of-processes", test_peaks_of_processes);
  return g_test_run();
}
