/* Running, pre-empted and blocked on the timeline: its steps, figures, band and legend. */
#include "ember-activity.h"
#include "ember-stack-builder.h"
#include "ember-test.h"
#include "ember-thread-state.h"
#include "ember-timeline-painter.h"

#define MS 1000000
#define ROW_HEIGHT 16

enum {
  FAULTS,
  WALL,
  OFF_CPU,
  PREEMPTED,
  N_EVENTS
};

static guint32
add_frame(EmberBuilder *builder, guint32 parent, const char *name)
{
  const guint32 function =
      ember_builder_add_function(builder, &(EmberFunctionText){ .name = ember_text(name) });

  return ember_builder_add_node(builder, parent, ember_builder_add_location(builder, function));
}

/* One thread that works for 20 ms, is pre-empted for 10, works for 10 and naps for 60. */
static EmberTimelineLayout *
lay_out(const char *hidden)
{
  static const char *const events[] = { "faults", "wall", "off-cpu", "pre-empted" };
  static const struct {
    const char *leaf;
    gint64 start;
    gint64 costs[N_EVENTS];
  } rows[] = {
    { "work", 0, { 0, 20 * MS } }, { "work", 20, { 0, 10 * MS, 10 * MS, 10 * MS } },
    { "work", 5, { 3 } },          { "work", 30, { 0, 10 * MS } },
    { "work", 35, { 4 } },         { "nap", 40, { 0, 60 * MS, 60 * MS } },
  };
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  const guint32 part = ember_builder_add_part(builder, EMBER_TEXT("thread"));

  for (guint event = 0; event < N_EVENTS; event++) {
    ember_builder_add_event(builder, ember_text(events[event]), event == FAULTS ? "count" : "ns");
    ember_builder_get_profile(builder)->events[event].elapses = event != FAULTS;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    const EmberSample sample = {
      .part = part,
      .node = add_frame(builder, add_frame(builder, EMBER_ROOT, "main"), rows[i].leaf),
      .costs = rows[i].costs,
      .n_costs = N_EVENTS,
      .timed = TRUE,
      .start = rows[i].start * MS,
      .end = rows[i].start * MS + rows[i].costs[WALL],
    };

    ember_builder_add_sample(builder, &sample);
  }

  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, NULL);
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  if (hidden != NULL) {
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_DROP, hidden, NULL);

    ember_query_add_filter(query, filter);
  }

  g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(snapshot, NULL, NULL, NULL);

  return ember_timeline_layout_new(timeline, ROW_HEIGHT, NULL);
}

static void
assert_times(EmberStateTimes times, gint64 running, gint64 preempted, gint64 blocked)
{
  g_assert_cmpint(times.in[EMBER_THREAD_RUNNING], ==, running * MS);
  g_assert_cmpint(times.in[EMBER_THREAD_PREEMPTED], ==, preempted * MS);
  g_assert_cmpint(times.in[EMBER_THREAD_BLOCKED], ==, blocked * MS);
}

static float
get_level(const EmberActivity *activity, guint percent)
{
  float level = 0;

  for (guint layer = 0; layer < EMBER_N_LAYERS; layer++)
    level += activity->lanes[0].levels[EMBER_ACTIVITY_BUCKETS * percent / 100][layer];
  return level;
}

static void
test_figures(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(NULL);
  g_autoptr(EmberTimelineLayout) filtered = lay_out("nap");
  const EmberTimeline *timeline = layout->timeline;
  const EmberSlice work = ember_slice_at(timeline, 0, 0, 1);
  const EmberSlice outermost = ember_slice_at(timeline, 0, 0, 0);
  const EmberSliceCosts costs = ember_slice_measure(timeline, &work);

  g_assert_cmpint(work.end, ==, 40 * MS);
  g_assert_cmpint(outermost.end, ==, 100 * MS);
  g_assert_cmpint(costs.cost, ==, 7);
  g_assert_cmpuint(costs.n_samples, ==, 2);
  assert_times(costs.states, 30, 10, 0);
  assert_times(ember_slice_measure(timeline, &outermost).states, 30, 10, 60);
  assert_times(ember_state_band_measure(&timeline->tracks[0].states, 25 * MS, 45 * MS), 10, 5, 5);
  assert_times(ember_state_band_measure(&filtered->timeline->tracks[0].states, 0, 200 * MS), 30, 10,
               60);

  g_autoptr(EmberActivity) activity = ember_activity_new(timeline->snapshot, NULL, NULL);

  /* At 10 ms it works, at 25 ms it is pre-empted, and at 70 ms it naps. */
  g_assert_cmpfloat(get_level(activity, 10), ==, 1);
  g_assert_cmpfloat(get_level(activity, 25), ==, 0);
  g_assert_cmpfloat(get_level(activity, 70), ==, 0);
}

typedef struct {
  EmberCanvas canvas;
  GString *log;
} Recorder;

static void
fill(EmberCanvas *canvas, int x, int y, int width, int height, EmberColor color, const char *title)
{
  if (title != NULL && height <= EMBER_STATE_BAND_HEIGHT)
    g_string_append_printf(((Recorder *) canvas)->log, "%s %d+%dx%d, ", title, x, width, height);
}

static double
write_text(EmberCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  if (g_str_has_suffix(text, "%"))
    g_string_append_printf(((Recorder *) canvas)->log, "%s, ", text);
  return 0;
}

static void
assert_drawn(int width, const char *expected)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(NULL);
  g_autoptr(GString) log = g_string_new(NULL);
  EmberColor colors[8] = { 0 };
  Recorder recorder = { { .fill = fill, .write = write_text, .write_name = write_text }, log };
  const EmberTimelinePainter painter = { .layout = layout,
                                         .viewport = { 0, 100 * MS, width, 200 },
                                         .grain = 1,
                                         .colors = colors,
                                         .selected = EMBER_NONE };

  ember_timeline_painter_draw(&painter, &recorder.canvas);
  g_assert_cmpstr(log->str, ==, expected);
}

static void
test_band(void)
{
  assert_drawn(1000, "running 0+200x8, pre-empted 200+100x8, running 300+100x8, blocked 400+600x8, "
                     "running 30%, pre-empted 10%, blocked 60%, ");
  /* A column is shared by the time in it: 30, 10 and 10 of 50 ms. No legend fits. */
  assert_drawn(2, "running 0+1x5, pre-empted 0+1x1, blocked 0+1x2, blocked 1+1x8, ");
}

static void
test_band_leads_to_the_wait(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(NULL);
  const EmberChartViewport viewport = { 0, 100 * MS, 100, 200 };
  const int band = 2 * layout->header_height;
  EmberSlice slice;

  g_assert_cmpint(ember_timeline_layout_hit(layout, &viewport, 70, band + 1, &slice), ==,
                  EMBER_HIT_SLICE);
  g_assert_cmpstr(layout->timeline->snapshot->profile->functions[slice.function].name, ==, "nap");
  ember_timeline_layout_hit(layout, &viewport, 70, band + EMBER_STATE_BAND_HEIGHT, &slice);
  g_assert_cmpuint(slice.level, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/thread-states/figures", test_figures);
  g_test_add_func("/thread-states/band", test_band);
  g_test_add_func("/thread-states/band-leads-to-the-wait", test_band_leads_to_the_wait);
  return g_test_run();
}
