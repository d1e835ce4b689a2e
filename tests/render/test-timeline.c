/* The timeline's layout, its pixels and its SVG. */
#include "ember-my-code.h"
#include "ember-series-layout.h"
#include "ember-test.h"
#include "ember-timeline-cairo.h"
#include "ember-timeline-svg.h"

#define ROW_HEIGHT 16
#define X(name, ts, dur) "{'ph': 'X', 'name': '" name "', 'ts': " #ts ", 'dur': " #dur "},"

static const char small_trace[] =
    "[" X("main", 0, 1000) X("a<b>&", 100, 400) X("a<b>&", 500, 100) X("blink", 800, 0.001);

static EmberTimelineLayout *
lay_out(const char *json)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(snapshot, NULL, NULL, NULL);

  return ember_timeline_layout_new(timeline, ROW_HEIGHT, NULL);
}

static void
describe_box(const EmberTimelineBox *box, gpointer text)
{
  g_string_append_printf(text, "%u:%d+%d ", box->level, box->x, box->width);
}

static void
assert_boxes(const EmberTimelineLayout *layout, EmberChartViewport viewport, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  ember_timeline_layout_visit(layout, &viewport, 0, 1, describe_box, text);
  g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void
test_boxes(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(small_trace);
  const int top = 2 * layout->header_height;

  assert_boxes(layout, (EmberChartViewport){ 0, 1e6, 100, 200 }, "0:0+100 1:10+40 1:50+10 1:80+1");
  assert_boxes(layout, (EmberChartViewport){ 450e3, 550e3, 100, 200 }, "0:0+100 1:0+50 1:50+50");
  assert_boxes(layout, (EmberChartViewport){ 0, 1e6, 100, top + ROW_HEIGHT }, "0:0+100");
}

static void
count_box(const EmberTimelineBox *box, gpointer count)
{
  ++*(guint *) count;
}

/* Neither many spans nor a deep stack make more boxes than the viewport has room for. */
static void
test_bounded(void)
{
  g_autoptr(GString) json = g_string_new("[");
  const EmberChartViewport viewport = { 0, 60e6, 200, 10 * ROW_HEIGHT, 15000 * ROW_HEIGHT };
  guint n_boxes = 0;

  for (int i = 0; i < 15002; i++)
    g_string_append_printf(json, "{'ph': 'X', 'name': 'deep', 'ts': 0, 'dur': 60000},");
  for (int i = 0; i < 30000; i++)
    g_string_append_printf(json, "{'ph': 'X', 'name': 'leaf', 'ts': %d, 'dur': 1},", 2 * i);

  g_autoptr(EmberTimelineLayout) layout = lay_out(json->str);

  ember_timeline_layout_visit(layout, &viewport, 0, 1, count_box, &n_boxes);
  g_assert_cmpuint(n_boxes, >, 200);
  g_assert_cmpuint(n_boxes, <, 210);
}

static void
test_ticks(void)
{
  char text[EMBER_COST_TEXT_SIZE];

  g_assert_cmpint(ember_chart_viewport_get_tick_step(&(EmberChartViewport){ 0, 1e9, 1000 }), ==,
                  100000000);
  g_assert_cmpint(ember_chart_viewport_get_tick_step(&(EmberChartViewport){ 0, 1000, 600 }), ==,
                  200);
  g_assert_cmpstr(ember_timeline_time_text(text, 500000000, 2000000000, 500000000), ==, "0.5 s");
  g_assert_cmpstr(ember_timeline_time_text(text, 1000000200, 1000001000, 200), ==, "1.0000002 s");
  g_assert_cmpstr(ember_timeline_time_text(text, 20000, 90000, 10000), ==, "20 µs");
}

/* The label of the tick that follows @from, with 1,000 pixels for the times up to @to. */
static void
assert_first_tick(double from, double to, const char *expected)
{
  const EmberChartViewport viewport = { from * 1e9, to * 1e9, 1000 };
  const gint64 step = ember_chart_viewport_get_tick_step(&viewport);
  const gint64 time = ((gint64) viewport.from / step + 1) * step;
  char text[EMBER_COST_TEXT_SIZE];

  g_assert_cmpstr(ember_timeline_time_text(text, time, (gint64) viewport.to, step), ==, expected);
}

/* Ticks are at least 90 pixels apart, and further where labels are long. */
static void
test_long_times(void)
{
  assert_first_tick(0, 200, "20 s");
  assert_first_tick(0, 300, "30 s");
  assert_first_tick(0, 3000, "5 min");
  assert_first_tick(0, 86400, "6 h");
  assert_first_tick(0, 1e8, "200 d");
  assert_first_tick(0, 2e9, "5,000 d");
  assert_first_tick(1e7, 1e7 + 10, "10,000,002 s");
  assert_first_tick(1e7, 1e7 + 0.001, "10,000,000.0002 s");
}

static EmberColor
get_pixel(cairo_surface_t *image, int x, int y)
{
  const guchar *row =
      cairo_image_surface_get_data(image) + y * cairo_image_surface_get_stride(image);

  return ((const guint32 *) (gconstpointer) row)[x] & 0xffffff;
}

static void
test_paint(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(small_trace);
  const EmberProfile *profile = layout->timeline->snapshot->profile;
  g_autofree EmberColor *colors = g_new0(EmberColor, profile->n_functions);
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());
  g_autoptr(EmberLabels) labels = ember_labels_new(context);
  const EmberTimelinePainter painter = {
    .layout = layout,
    .viewport = { 0, 1e6, 500, 100 },
    .grain = 1,
    .palette = { .dark = TRUE },
    .colors = colors,
    .selected = EMBER_NONE,
  };
  const int y = 2 * layout->header_height + ROW_HEIGHT + 5;
  cairo_surface_t *image = ember_timeline_paint(&painter, labels, 2);

  g_assert_cmphex(
      get_pixel(image, 2 * 400, 2 * y), ==,
      ember_palette_function_color(&painter.palette, ember_test_get_function(profile, "blink")));
  g_assert_cmphex(get_pixel(image, 2 * 390, 2 * y), ==, ember_theme_get(TRUE)->background);
  cairo_surface_destroy(image);
  g_object_unref(context);
}

static char *
write_svg(const EmberTimelineLayout *layout)
{
  g_autoptr(EmberPicture) picture = ember_timeline_picture_new(
      &(EmberTimelinePainter){ .layout = layout, .viewport = { 0, 1e6, 500, 10 } });
  g_autoptr(GBytes) svg = ember_picture_write_svg(
      picture, &(EmberPictureSetup){ .title = "<Run>", .width = 1020 }, NULL, NULL);

  return g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
}

static void
test_svg_lacks_arguments(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(
      "[{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":1,\"args\":{\"name\":\"shop hunter2\"}},"
      "{\"ph\":\"M\",\"name\":\"process_name\",\"pid\":2,\"args\":{\"name\":\"db hunter2\"}},"
      "{\"ph\":\"C\",\"name\":\"heap\",\"pid\":2,\"ts\":5,\"args\":{\"size\":3}},"
      "{\"ph\":\"X\",\"name\":\"run\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":1000,"
      "\"args\":{\"cmd\":\"/bin/login me a/hunter2\"}}]");
  g_autoptr(GArray) bands =
      ember_series_bands_new(layout->timeline, &(EmberSeriesFolds){ .is_open = { TRUE, TRUE } });
  g_autofree char *svg = NULL;

  ember_timeline_layout_set_bands(layout, bands);
  svg = write_svg(layout);
  g_assert_nonnull(strstr(svg, ">shop · Process 1</text>"));
  g_assert_nonnull(strstr(svg, "db · Process 2"));
  g_assert_nonnull(strstr(svg, ">login</text>"));
  g_assert_null(strstr(svg, "hunter2"));
}

static void
test_svg(void)
{
  g_autoptr(EmberTimelineLayout) layout = lay_out(small_trace);
  g_autofree char *text = write_svg(layout);
  g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&(GMarkupParser){ 0 }, 0, NULL, NULL);

  g_assert_true(g_markup_parse_context_parse(parser, text, -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(parser, NULL));
  ember_assert_contains(text, "&lt;Run&gt;");
  ember_assert_contains(text, "<rect x=\"100\" y=\"62\" width=\"399\"");
  ember_assert_contains(text, ">a&lt;b&gt;&amp;</text>");
}

static void
test_svg_marks_groups(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "[" X("std::sort", 0, 500) X("std::loop", 100, 300) X("std::swap", 500, 500));
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree guint8 *libraries = ember_test_find_libraries(profile, NULL, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(snapshot, libraries, NULL, NULL);
  g_autoptr(EmberTimelineLayout) layout = ember_timeline_layout_new(timeline, ROW_HEIGHT, NULL);
  g_autofree char *text = write_svg(layout);

  ember_assert_contains(text, ">▸ std::sort</text>");
  ember_assert_contains(text, ">std::swap</text>");
  g_assert_null(strstr(text, "std::loop"));
}

/* 200 stacks of 500 frames, of which about 440 rows fit, with no frame in common. */
static void
test_svg_is_bounded(void)
{
  g_autoptr(GString) json = g_string_new("[");
  guint n_boxes = 0;

  for (int i = 0; i < 200 * 500; i++)
    g_string_append_printf(json, "{'ph': 'X', 'name': 'f', 'ts': %d, 'dur': 5},", i / 500 * 5);

  g_autoptr(EmberTimelineLayout) layout = lay_out(json->str);
  g_autofree char *text = write_svg(layout);

  for (const char *at = text; *at != '\0'; at++)
    n_boxes += *at == '<' && strncmp(at, "<title>f<", strlen("<title>f<")) == 0;
  g_assert_cmpuint(n_boxes, >, 20000);
  g_assert_cmpuint(n_boxes, <=, 50000);
  ember_assert_contains(text, "width=\"1000\" height=\"8000\">");
  ember_assert_contains(text, "The rest did not fit");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/timeline/boxes", test_boxes);
  g_test_add_func("/timeline/bounded", test_bounded);
  g_test_add_func("/timeline/ticks", test_ticks);
  g_test_add_func("/timeline/long-times", test_long_times);
  g_test_add_func("/timeline/svg-marks-groups", test_svg_marks_groups);
  g_test_add_func("/timeline/paint", test_paint);
  g_test_add_func("/timeline/svg", test_svg);
  g_test_add_func("/timeline/svg-lacks-arguments", test_svg_lacks_arguments);
  g_test_add_func("/timeline/svg-is-bounded", test_svg_is_bounded);
  return g_test_run();
}
