/* The tracks of marks and counters: their lanes, which are shown, and what drawing them takes. */
#include "ember-series-builder.h"
#include "ember-series-painter.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

#define LENGTH 1000000
#define WIDTH 200

/* Processes 1 and 2 have a part each, from 0 to LENGTH. */
static EmberBuilder *
start_profile(void)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  const gint64 cost = 1;

  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  for (gint64 pid = 1; pid <= 2; pid++) {
    const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));

    ember_builder_get_part(builder, part)->pid = pid;
    ember_builder_add_sample(
        builder,
        &(EmberSample){ .part = part, .costs = &cost, .n_costs = 1, .timed = TRUE, .end = LENGTH });
  }
  return builder;
}

static EmberTimeline *
finish(EmberBuilder *builder, const char *parts)
{
  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, NULL);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot_of_parts(profile, NULL, parts);

  return ember_timeline_new(snapshot, NULL, NULL, NULL);
}

static EmberTimeline *
make_random(guint count)
{
  g_autoptr(GRand) chance = g_rand_new_with_seed(1);
  EmberBuilder *builder = start_profile();
  const guint32 marks = ember_builder_add_series(builder, &(EmberSeriesText){ 0 });
  const guint32 counter =
      ember_builder_add_series(builder, &(EmberSeriesText){ .kind = EMBER_SERIES_COUNTER });

  for (guint i = 0; i < count; i++) {
    const gint64 start = g_rand_int_range(chance, 0, LENGTH);
    const gint64 length = i % 4 == 0 ? 0 : g_rand_int_range(chance, 1, 4 * LENGTH / (int) count);

    ember_builder_add_mark(builder, marks,
                           &(EmberMarkText){ EMBER_TEXT("mark"), start, start + length });
    ember_builder_add_counter_value(builder, counter, start, g_rand_int_range(chance, -99, 99));
  }
  return finish(builder, NULL);
}

static void
test_lanes(void)
{
  g_autoptr(EmberTimeline) timeline = make_random(300);
  const EmberSeriesTrack *track = &timeline->series.tracks[0];
  const EmberMark *marks = track->series->marks;
  guint32 n_items = 0;
  guint32 most_open = 0;
  EmberSeriesItem item;

  for (guint32 lane = 0; lane < track->n_lanes; lane++) {
    gint64 free_at = 0;

    for (guint32 i = 0; ember_series_tracks_get(&timeline->series, 0, lane, i, &item); i++) {
      g_assert_cmpint(item.start, >=, free_at);
      g_assert_cmpint(item.start == item.end, ==, lane == 0);
      free_at = item.end;
      n_items++;
    }
  }
  for (guint32 i = 0; i < 300; i++) {
    guint32 n_open = 0;

    for (guint32 j = 0; j <= i; j++)
      n_open += marks[j].end > marks[i].start;
    most_open = MAX(most_open, n_open);
  }
  g_assert_cmpuint(n_items, ==, 300);
  g_assert_cmpuint(track->n_lanes, ==, 1 + most_open);
}

static void
test_peaks(void)
{
  g_autoptr(EmberTimeline) timeline = make_random(300);
  const EmberCounterValue *values = timeline->series.tracks[1].series->values;
  EmberSeriesItem item;

  for (guint32 first = 0; first < 299; first += 7) {
    double peak = values[first].value;

    for (guint32 end = first + 1; end < 300; end++) {
      g_assert_true(ember_series_tracks_find(&timeline->series, 1, 0, values[first].time,
                                             values[end].time, &item));
      g_assert_cmpfloat(item.value, ==, peak);
      peak = MAX(peak, values[end].value);
    }
  }
}

static char *
list_tracks(const char *parts)
{
  static const struct {
    const char *name;
    gint64 pid;
    gint64 time;
    gboolean is_prominent;
  } rows[] = { { "b", 1 }, { "a", 1 }, { "own", 2, 0, TRUE },
               { "c", 2 }, { "d", 9 }, { "early", 1, -1 } };
  EmberBuilder *builder = start_profile();
  GString *text = g_string_new(NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(rows); i++) {
    const EmberSeriesText series = { .name = ember_text(rows[i].name),
                                     .pid = rows[i].pid,
                                     .is_prominent = rows[i].is_prominent };

    ember_builder_add_mark(builder, ember_builder_add_series(builder, &series),
                           &(EmberMarkText){ .start = rows[i].time, .end = rows[i].time });
  }

  g_autoptr(EmberTimeline) timeline = finish(builder, parts);

  for (guint32 i = 0; i < timeline->series.n_tracks; i++)
    g_string_append_printf(text, "%s%s ", i == timeline->series.n_main ? "| " : "",
                           timeline->series.tracks[i].series->name);
  return g_string_free(text, FALSE);
}

static void
test_choice(void)
{
  g_autofree char *all = list_tracks("1-2");
  g_autofree char *few = list_tracks("1");

  g_assert_cmpstr(all, ==, "own | a b c d ");
  g_assert_cmpstr(few, ==, "b a d ");
}

static void
test_marks_beyond_costs(void)
{
  for (gint64 pid = 1; pid <= 2; pid++) {
    EmberBuilder *builder = start_profile();
    const EmberSeriesText own = { .pid = pid, .is_prominent = TRUE };

    ember_builder_add_mark(builder, ember_builder_add_series(builder, &own),
                           &(EmberMarkText){ .start = LENGTH + 10, .end = LENGTH + 30 });
    ember_builder_add_mark(builder, ember_builder_add_series(builder, &own),
                           &(EmberMarkText){ .start = 5, .end = G_MAXINT64 });

    g_autoptr(EmberTimeline) timeline = finish(builder, "1");

    g_assert_cmpint(timeline->end, ==, pid == 1 ? LENGTH + 30 : LENGTH);
    g_assert_cmpuint(timeline->series.n_tracks, ==, pid == 1);
  }
}

static void
test_one_heap(void)
{
  EmberBuilder *builder = start_profile();
  const EmberSeriesText own = { .pid = 3, .is_prominent = TRUE };

  for (gint64 pid = 1; pid <= 5; pid++) {
    const EmberSeriesText heap = { EMBER_SERIES_COUNTER, EMBER_TEXT("heap"), .pid = pid,
                                   .is_prominent = TRUE };

    ember_builder_add_counter_value(builder, ember_builder_add_series(builder, &heap), 0, 1);
  }
  ember_builder_add_mark(builder, ember_builder_add_series(builder, &own), &(EmberMarkText){ 0 });

  g_autoptr(EmberTimeline) timeline = finish(builder, NULL);

  g_assert_cmpuint(timeline->series.n_main, ==, 2);
  g_assert_cmpint(timeline->series.tracks[1].series->pid, ==, 3);
}

typedef struct {
  EmberCanvas canvas;
  guint n_fills;
} Tally;

static void
fill(EmberCanvas *canvas, int x, int y, int width, int height, EmberColor color, const char *title)
{
  ((Tally *) canvas)->n_fills++;
}

static double
write_text(EmberCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  return 0;
}

static void
test_drawing_follows_the_window(void)
{
  g_autoptr(EmberTimeline) timeline = make_random(50000);
  g_autoptr(EmberTimelineLayout) layout = ember_timeline_layout_new(timeline, 18, NULL);
  g_autoptr(GArray) bands = ember_series_bands_new(timeline, &(EmberSeriesFolds){ { TRUE } });
  const EmberTimelinePainter painter = { layout, { 0, LENGTH, WIDTH, 400 }, .grain = 1 };
  Tally tally = { { fill, write_text } };

  ember_timeline_layout_set_bands(layout, bands);
  ember_timeline_draw_series(&painter, &tally.canvas);
  /* A heading, three lanes that are full, and at most three strokes for a column of the counter. */
  g_assert_cmpuint(tally.n_fills, >=, 1 + 3 + 2);
  g_assert_cmpuint(tally.n_fills, <=, 1 + 3 + 3 * WIDTH);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/series-tracks/lanes", test_lanes);
  g_test_add_func("/series-tracks/peaks", test_peaks);
  g_test_add_func("/series-tracks/choice", test_choice);
  g_test_add_func("/series-tracks/marks-beyond-costs", test_marks_beyond_costs);
  g_test_add_func("/series-tracks/one-heap", test_one_heap);
  g_test_add_func("/series-tracks/drawing-follows-the-window", test_drawing_follows_the_window);
  return g_test_run();
}
