/* The strip of threads above the views, and how the timeline opens. */
#include "ember-activity-chart.h"
#include "ember-flame-harness.h"
#include "ember-keys.h"
#include "ember-timeline-chart.h"
#include "ember-timeline-page.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

#define MS G_GINT64_CONSTANT(1000000)

/* For 100 ms: one thread parses and then draws, a second helps in the last quarter, and a third is
 * nearly idle. */
static const char trace[] =
    "[{\"ph\":\"X\",\"tid\":1,\"name\":\"parse\",\"ts\":5000000,\"dur\":50000},"
    "{\"ph\":\"X\",\"tid\":1,\"name\":\"draw\",\"ts\":5050000,\"dur\":50000},"
    "{\"ph\":\"X\",\"tid\":2,\"name\":\"help\",\"ts\":5075000,\"dur\":25000},"
    "{\"ph\":\"X\",\"tid\":3,\"name\":\"blink\",\"ts\":5099000,\"dur\":1}]";

static EmberActivityChart *
find_chart(GtkWindow *window)
{
  EmberActivityChart *chart = ember_harness_find(window, EMBER_TYPE_ACTIVITY_CHART, NULL);

  EMBER_HARNESS_WAIT_FOR(ember_activity_chart_get_activity(chart) != NULL);
  ember_harness_wait();
  return chart;
}

static double
get_x(EmberActivityChart *chart, gint64 milliseconds)
{
  const EmberActivityLanes lanes =
      ember_activity_lanes_new(GTK_WIDGET(chart), ember_activity_chart_get_activity(chart));

  return ember_activity_lanes_get_x(&lanes, milliseconds * MS);
}

static void
emit(EmberActivityChart *chart, const char *signal, double x)
{
  g_signal_emit_by_name(ember_harness_find_controller(chart, "drag"), signal, x, 0.0);
  ember_harness_wait();
}

static void
drag(EmberActivityChart *chart, gint64 from, gint64 to)
{
  emit(chart, "drag-begin", get_x(chart, from));
  emit(chart, "drag-update", get_x(chart, to) - get_x(chart, from));
  emit(chart, "drag-end", get_x(chart, to) - get_x(chart, from));
}

static gint64
get_milliseconds(GtkWindow *window)
{
  return ember_document_get_snapshot(ember_harness_get_document(window))->total / MS;
}

/* Of the layers from @first on, at @percent of the run. */
static float
get_level(EmberActivityChart *chart, guint lane, guint percent, guint first)
{
  const EmberActivity *activity = ember_activity_chart_get_activity(chart);
  float level = 0;

  for (guint layer = first; layer < EMBER_N_LAYERS; layer++)
    level += activity->lanes[lane].levels[EMBER_ACTIVITY_BUCKETS * percent / 100][layer];
  return level;
}

static void
test_lanes(void)
{
  GtkWindow *window = ember_open_text("trace.json", trace);
  EmberActivityChart *chart = find_chart(window);

  g_assert_cmpuint(ember_activity_chart_get_activity(chart)->n_lanes, ==, 2);
  g_assert_cmpfloat(get_level(chart, 0, 20, 0), ==, 1);
  g_assert_cmpfloat(get_level(chart, 1, 70, 0), ==, 0);
  g_assert_cmpfloat(get_level(chart, 1, 80, 0), ==, 1);

  ember_test_add_filter(ember_harness_get_document(window), EMBER_FILTER_DROP, "parse");
  EMBER_HARNESS_WAIT_FOR(get_level(chart, 0, 20, EMBER_LAYER_FILTERED) == 1);
  g_assert_cmpfloat(get_level(chart, 0, 60, EMBER_LAYER_FILTERED), ==, 0);

  ember_harness_activate(window, "win.show-threads");
  g_assert_false(gtk_widget_get_mapped(GTK_WIDGET(chart)));
  ember_harness_close(window);

  window = ember_open_text("stacks", "main;parse 3\n");
  g_assert_false(
      gtk_widget_get_mapped(ember_harness_find(window, EMBER_TYPE_ACTIVITY_CHART, NULL)));
  ember_harness_close(window);
}

static void
test_drag(void)
{
  GtkWindow *window = ember_open_text("trace.json", trace);
  EmberDocument *document = ember_harness_get_document(window);
  EmberActivityChart *chart = find_chart(window);
  EmberFlameCanvas *canvas = ember_flame_harness_get_canvas(window);

  /* The flame graph follows before the button is released. */
  emit(chart, "drag-begin", get_x(chart, 20));
  emit(chart, "drag-update", get_x(chart, 40) - get_x(chart, 20));
  ember_assert_share(canvas, "parse", 1);
  emit(chart, "drag-update", get_x(chart, 60) - get_x(chart, 20));
  EMBER_HARNESS_WAIT_FOR(get_milliseconds(window) == 40);
  ember_harness_wait();
  ember_assert_share(canvas, "parse", 0.75);
  emit(chart, "drag-end", get_x(chart, 60) - get_x(chart, 20));
  ember_harness_screenshot(window, "strip-range");

  ember_harness_activate(chart, "win.undo");
  g_assert_cmpint(get_milliseconds(window), ==, 125);
  g_assert_false(ember_document_can_undo(document));
  ember_harness_activate(chart, "win.redo");

  /* Its middle moves it, no further than the end, and an edge moves by itself. */
  drag(chart, 30, 90);
  g_assert_cmpint(get_milliseconds(window), ==, 40 + 25);
  drag(chart, 60, 80);
  g_assert_cmpint(get_milliseconds(window), ==, 20 + 20);
  drag(chart, 10, 10);
  g_assert_false(ember_document_is_filtered(document));
  ember_harness_close(window);
}

static void
test_keys(void)
{
  GtkWindow *window = ember_open_text("trace.json", trace);
  EmberDocument *document = ember_harness_get_document(window);
  EmberActivityChart *chart = find_chart(window);

  ember_keys_give_focus(window);
  g_assert_true(gtk_widget_grab_focus(GTK_WIDGET(chart)));
  ember_keys_press("Right Right shift+Right");
  g_assert_cmpint(ember_document_get_query(document)->time_from, ==, 5002 * MS);
  g_assert_cmpint(get_milliseconds(window), ==, 12);
  ember_keys_press("End ctrl+Right");
  g_assert_cmpint(get_milliseconds(window), ==, 10 + 10);

  /* Escape takes a drag back, and then the range. */
  emit(chart, "drag-begin", get_x(chart, 20));
  emit(chart, "drag-update", 100);
  ember_keys_press("Escape");
  emit(chart, "drag-end", 100);
  g_assert_cmpint(ember_document_get_query(document)->time_from, ==, 5090 * MS);
  ember_keys_press("Escape");
  g_assert_false(ember_document_is_filtered(document));
  ember_harness_close(window);
}

/* Each has a stack of 30 spans. */
static GtkWindow *
open_threads(guint n_threads)
{
  g_autoptr(GString) text = g_string_new("[");

  for (guint tid = 1; tid <= n_threads; tid++) {
    g_string_append_printf(
        text, "{'ph':'M','name':'thread_name','tid':%u,'args':{'name':'pool%u'}},", tid, tid % 8);
    for (guint depth = 0; depth < 30; depth++)
      g_string_append_printf(text, "{'ph':'X','name':'f%u','tid':%u,'ts':%u,'dur':%u},", depth, tid,
                             10 * tid + depth, 100 - 2 * depth);
  }
  text->str[text->len - 1] = ']';
  return ember_open_text("threads.json", g_strdelimit(text->str, "'", '"'));
}

static void
test_many_threads(gconstpointer count)
{
  const guint n_threads = GPOINTER_TO_UINT(count);
  GtkWindow *window = open_threads(n_threads);
  const EmberActivity *activity = ember_activity_chart_get_activity(find_chart(window));
  EmberTimelineChart *chart = ember_harness_find(
      ember_harness_show_view(window, EMBER_TYPE_TIMELINE_PAGE), EMBER_TYPE_TIMELINE_CHART, NULL);
  EmberTimelinePainter painter = ember_timeline_chart_get_painter(chart);
  g_autofree char *name = g_strdup_printf("threads-%u", n_threads);

  /* Of eight pools of five, four get a lane, and the rest share one. */
  g_assert_cmpuint(activity->n_lanes, ==, n_threads == 40 ? 5 : n_threads);
  g_assert_cmpuint(activity->lanes[activity->n_lanes - 1].n_parts, ==, n_threads == 40 ? 20 : 1);

  g_assert_cmpint(
      ember_timeline_layout_get_row_y(painter.layout, &painter.viewport, n_threads - 1, 0), <=,
      painter.viewport.height);
  ember_harness_screenshot(window, name);

  g_assert_true(ember_timeline_chart_is_collapsed(chart, 0));
  ember_timeline_chart_set_collapsed(chart, 0, FALSE);
  g_assert_cmpuint(ember_timeline_chart_get_painter(chart).layout->n_rows[0], ==, 30);
  ember_harness_close(window);
}

/* From 50 to 100 ms, the first thread works for 50 and the second for 25. */
static void
test_parts_follow_the_range(void)
{
  GtkWindow *window = ember_open_text("parts.json", trace);
  EmberTable *parts = ember_find_table(window, EMBER_TYPE_PARTS_PANE);

  ember_assert_cell(parts, 0, EMBER_PARTS_COLUMN_COST, "80.00%");
  ember_document_set_time_range(ember_harness_get_document(window), 5050 * MS, 5100 * MS);
  ember_harness_wait();
  ember_assert_cell(parts, 0, EMBER_PARTS_COLUMN_COST, "66.67%");
  ember_harness_activate(window, "win.clear-filters");
  ember_assert_cell(parts, 0, EMBER_PARTS_COLUMN_COST, "80.00%");
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/activity/lanes", test_lanes);
  g_test_add_func("/activity/drag", test_drag);
  g_test_add_func("/activity/parts-follow-the-range", test_parts_follow_the_range);
  g_test_add_func("/activity/keys", test_keys);
  g_test_add_data_func("/activity/3-threads", GUINT_TO_POINTER(3), test_many_threads);
  g_test_add_data_func("/activity/12-threads", GUINT_TO_POINTER(12), test_many_threads);
  g_test_add_data_func("/activity/40-threads", GUINT_TO_POINTER(40), test_many_threads);
  return ember_harness_run();
}
