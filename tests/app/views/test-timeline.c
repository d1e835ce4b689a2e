/* Drives the Timeline view through its own event controllers. */
#include "ember-harness.h"
#include "ember-slice-text.h"
#include "ember-timeline-chart.h"
#include "ember-timeline-overview.h"
#include "ember-timeline-view.h"
#include "ember-tool-harness.h"

#include <math.h>

#define MS G_GINT64_CONSTANT(1000000)

/* From 5 s on the profile's clock, for 100 ms. */
static const char trace[] =
    "[{\"ph\":\"X\",\"tid\":1,\"name\":\"main\",\"ts\":5000000,\"dur\":100000},"
    "{\"ph\":\"X\",\"tid\":1,\"name\":\"parse\",\"ts\":5010000,\"dur\":10000,"
    "\"args\":{\"detail\":\"a<b>&c\"}},"
    "{\"ph\":\"X\",\"tid\":1,\"name\":\"parse\",\"ts\":5020000,\"dur\":30000},"
    "{\"ph\":\"X\",\"tid\":1,\"name\":\"read\",\"ts\":5030000,\"dur\":5000},"
    "{\"ph\":\"X\",\"tid\":1,\"name\":\"blink\",\"ts\":5080000,\"dur\":0.2},"
    "{\"ph\":\"X\",\"tid\":2,\"name\":\"draw\",\"ts\":5060000,\"dur\":20000}]";

typedef struct {
  GtkWindow *window;
  EmberView *view;
  EmberTimelineChart *chart;
  EmberDocument *document;
} Fixture;

static void
open_path(Fixture *self, const char *path)
{
  self->view = g_object_new(EMBER_TYPE_TIMELINE_VIEW, NULL);
  self->window = ember_harness_host(GTK_WIDGET(self->view), path);
  self->chart = ember_harness_find(self->view, EMBER_TYPE_TIMELINE_CHART, NULL);
  self->document = ember_harness_get_document(self->window);
}

static void
set_up(Fixture *self, gconstpointer contents)
{
  open_path(self, ember_harness_write("profile", contents));
}

static void
tear_down(Fixture *self, gconstpointer contents)
{
  ember_harness_close(self->window);
}

static EmberChartViewport
get_viewport(const Fixture *self)
{
  return ember_timeline_chart_get_painter(self->chart).viewport;
}

static double
get_x(const Fixture *self, gint64 time)
{
  const EmberChartViewport viewport = get_viewport(self);

  return ember_chart_viewport_get_x(&viewport, (double) time);
}

/* A @level of -1 is the header. */
static double
get_y(const Fixture *self, guint32 track, int level)
{
  const EmberTimelinePainter painter = ember_timeline_chart_get_painter(self->chart);

  return (double) ember_timeline_layout_get_row_y(painter.layout, &painter.viewport, track, 0) +
         (level + 0.5) * painter.layout->row_height;
}

static void
click(const Fixture *self, int n_presses, gint64 time, guint32 track, int level)
{
  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "click"), "released", n_presses,
                        get_x(self, time), get_y(self, track, level));
  ember_harness_wait();
}

static void
drag(gpointer widget, double from, double to)
{
  GtkEventController *gesture = ember_harness_find_controller(widget, "drag");

  g_signal_emit_by_name(gesture, "drag-begin", from, 10.0);
  g_signal_emit_by_name(gesture, "drag-update", to - from, 0.0);
  g_signal_emit_by_name(gesture, "drag-end", to - from, 0.0);
  ember_harness_wait();
}

static void
press(const Fixture *self, guint key, GdkModifierType modifiers)
{
  gboolean handled;

  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "keys"), "key-pressed", key, 0,
                        modifiers, &handled);
  g_assert_true(handled);
  ember_harness_wait();
}

static const char *
get_selected(const Fixture *self)
{
  return ember_document_get_function_name(
      self->document, ember_selection_get_function(ember_document_get_selection(self->document)));
}

static gboolean
shows_times(const Fixture *self, double from, double to)
{
  const EmberChartViewport viewport = get_viewport(self);

  return fabs(viewport.from - from) < 1 && fabs(viewport.to - to) < 1;
}

static gint64
get_total(const Fixture *self)
{
  return ember_document_get_snapshot(self->document)->total;
}

static void
test_select(Fixture *self, gconstpointer data)
{
  GtkInscription *status = ember_harness_find(self->view, GTK_TYPE_INSCRIPTION, "status");

  click(self, 1, 25 * MS, 0, 1);
  g_assert_cmpstr(get_selected(self), ==, "parse");
  g_assert_cmpstr(gtk_inscription_get_text(status), ==,
                  "parse · 30.00 ms · self 25.00 ms · at 20.0 ms");

  /* Far narrower than a pixel. */
  click(self, 1, 80 * MS, 0, 1);
  g_assert_cmpstr(get_selected(self), ==, "blink");

  click(self, 1, 15 * MS, 0, 1);

  g_autofree char *copied = EMBER_VIEW_GET_CLASS(self->view)->copy(self->view);

  g_assert_cmpstr(copied, ==, "parse\n10.00 ms · self 10.00 ms · at 10.0 ms\ndetail: a<b>&c");
}

static void
test_tooltip(Fixture *self, gconstpointer data)
{
  g_autofree char *text = NULL;

  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "motion"), "motion",
                        get_x(self, 15 * MS), get_y(self, 0, 1));

  g_autofree char *markup = ember_slice_get_markup(ember_timeline_chart_get_timeline(self->chart),
                                                   ember_timeline_chart_get_pointed(self->chart));

  g_assert_true(pango_parse_markup(markup, -1, 0, NULL, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, "parse\n10.00 ms · self 10.00 ms · at 10.0 ms\ndetail: a<b>&c");
  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "motion"), "leave");
  g_assert_null(ember_timeline_chart_get_pointed(self->chart));
}

static void
test_range(Fixture *self, gconstpointer data)
{
  const EmberTimeline *timeline = ember_timeline_chart_get_timeline(self->chart);
  gint64 from;
  gint64 to;

  drag(self->chart, get_x(self, 70 * MS), get_x(self, 40 * MS));
  g_assert_cmpint(ember_document_get_query(self->document)->time_from, ==, 5040 * MS);
  g_assert_cmpint(get_total(self), ==, (30 + 10) * MS);
  g_assert_true(ember_harness_shows_text(self->view, "30.0 ms"));
  g_assert_true(ember_timeline_chart_get_timeline(self->chart) == timeline);
  ember_harness_screenshot(self->window, "timeline-range");

  /* An edge moves by itself. */
  drag(self->chart, get_x(self, 70 * MS), get_x(self, 50 * MS));
  g_assert_cmpint(get_total(self), ==, 10 * MS);

  ember_document_undo(self->document);
  ember_harness_wait();
  g_assert_true(ember_timeline_chart_get_range(self->chart, &from, &to));
  g_assert_cmpint(to, ==, 70 * MS);

  press(self, GDK_KEY_Escape, 0);
  g_assert_cmpint(get_total(self), ==, 120 * MS);
  g_assert_false(ember_harness_shows_text(self->view, "40.00 ms"));
}

static void
test_zoom(Fixture *self, gconstpointer data)
{
  GtkWidget *overview = ember_harness_find(self->view, EMBER_TYPE_TIMELINE_OVERVIEW, NULL);
  const double width = gtk_widget_get_width(overview);

  click(self, 2, 25 * MS, 0, 1);
  EMBER_HARNESS_WAIT_FOR(shows_times(self, 18.5 * MS, 51.5 * MS));
  press(self, GDK_KEY_0, 0);
  EMBER_HARNESS_WAIT_FOR(shows_times(self, 0, 100 * MS));

  drag(overview, 0.5 * width, 0.75 * width);
  g_assert_true(shows_times(self, 50 * MS, 75 * MS));
  drag(overview, 0.6 * width, width);
  g_assert_true(shows_times(self, 75 * MS, 100 * MS));

  click(self, 2, 80 * MS, 0, 1);
  EMBER_HARNESS_WAIT_FOR(shows_times(self, 80 * MS - 400, 80 * MS + 600));
  ember_harness_activate(self->view, "timeline.zoom::all");
  EMBER_HARNESS_WAIT_FOR(shows_times(self, 0, 100 * MS));
}

static void
test_keyboard(Fixture *self, gconstpointer data)
{
  press(self, GDK_KEY_Down, 0);
  g_assert_cmpstr(get_selected(self), ==, "main");
  press(self, GDK_KEY_Down, 0);
  g_assert_cmpstr(get_selected(self), ==, "blink");
  press(self, GDK_KEY_Left, 0);
  press(self, GDK_KEY_Left, GDK_SHIFT_MASK);
  g_assert_cmpint(get_total(self), ==, 40 * MS);
  press(self, GDK_KEY_r, 0);
  g_assert_cmpint(get_total(self), ==, 10 * MS);
  press(self, GDK_KEY_Down, 0);
  g_assert_cmpstr(get_selected(self), ==, "draw");
}

static void
test_find(Fixture *self, gconstpointer data)
{
  ember_harness_select(self->window, "parse");
  ember_harness_activate(self->view, "timeline.find::longest");
  g_assert_cmpint(ember_timeline_chart_get_cursor(self->chart)->start, ==, 20 * MS);
  ember_harness_activate(self->view, "timeline.find::next");
  g_assert_cmpint(ember_timeline_chart_get_cursor(self->chart)->start, ==, 10 * MS);
}

static void
test_collapse(Fixture *self, gconstpointer data)
{
  const double before = get_y(self, 1, 0);

  click(self, 1, 50 * MS, 0, -1);
  g_assert_cmpfloat(get_y(self, 1, 0), <, before);

  /* Finding a call opens its track. */
  ember_harness_select(self->window, "read");
  ember_harness_activate(self->view, "timeline.find::next");
  g_assert_cmpfloat(get_y(self, 1, 0), ==, before);
}

static void
test_menu_and_filters(Fixture *self, gconstpointer data)
{
  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "menu"), "pressed", 1,
                        get_x(self, 25 * MS), get_y(self, 0, 1));
  ember_harness_wait();

  GtkWidget *menu = gtk_widget_get_last_child(GTK_WIDGET(self->view));

  g_assert_true(ember_harness_shows_text(menu, "Use as Time Range"));
  gtk_popover_popdown(GTK_POPOVER(menu));
  ember_time_axis_jump(ember_timeline_chart_get_axis(self->chart),
                       (EmberTimeWindow){ 20 * MS, 60 * MS });
  gtk_widget_activate_action(menu, "function.filter", "(uus)", EMBER_FILTER_HIDE, EMBER_FIELD_NAME,
                             "parse");
  ember_harness_wait();
  g_assert_true(shows_times(self, 20 * MS, 60 * MS));
  click(self, 1, 32 * MS, 0, 1);
  g_assert_cmpstr(get_selected(self), ==, "read");

  ember_document_set_active_parts(self->document, (guint8[]){ 0, 1 });
  ember_harness_wait();
  g_assert_cmpuint(ember_timeline_chart_get_timeline(self->chart)->n_tracks, ==, 1);

  g_autoptr(EmberFilter) drop = ember_filter_new_exact(EMBER_FILTER_DROP, EMBER_FIELD_NAME, "draw");

  ember_document_add_filter(self->document, drop);
  ember_harness_wait();
  g_assert_cmpstr(ember_view_get_empty_title(self->view), ==, "Nothing Is Left");
  ember_document_undo(self->document);
  ember_harness_wait();
  g_assert_null(ember_view_get_empty_title(self->view));
}

static void
test_export(Fixture *self, gconstpointer data)
{
  ember_time_axis_jump(ember_timeline_chart_get_axis(self->chart),
                       (EmberTimeWindow){ 55 * MS, 100 * MS });

  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(self->view)->get_picture(self->view);
  g_autoptr(GBytes) svg = ember_picture_write_svg(
      picture, &(EmberPictureSetup){ .title = "", .width = 800 }, NULL, NULL);
  g_autofree char *text = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));

  g_assert_nonnull(strstr(text, ">draw</text>"));
  g_assert_null(strstr(text, "parse"));
}

/* One track of the program's own marks, and four that are folded away. */
static const char marked[] =
    "[{\"ph\":\"X\",\"name\":\"main\",\"ts\":0,\"dur\":100000},"
    "{\"ph\":\"b\",\"cat\":\"blink.user_timing\",\"name\":\"a<b\",\"ts\":10000,\"args\":{\"n\":1}},"
    "{\"ph\":\"e\",\"cat\":\"blink.user_timing\",\"ts\":40000},"
    "{\"ph\":\"b\",\"cat\":\"blink.user_timing\",\"name\":\"late\",\"ts\":90000},"
    "{\"ph\":\"C\",\"name\":\"pets\",\"ts\":0,\"args\":{\"ants\":1,\"bees\":2,\"cats\":3,\"dogs\":"
    "4}}]";

static const char *
get_status(const Fixture *self)
{
  return gtk_inscription_get_text(ember_harness_find(self->view, GTK_TYPE_INSCRIPTION, "status"));
}

static void
test_marks(Fixture *self, gconstpointer data)
{
  const EmberTimelinePainter painter = ember_timeline_chart_get_painter(self->chart);
  const double y =
      (double) ember_series_layout_get_lane_y(painter.layout, &painter.viewport, 1, 0) + 2;
  g_autofree char *text = NULL;

  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "motion"), "motion",
                        get_x(self, 20 * MS), y);

  g_autofree char *markup = ember_series_item_get_markup(
      painter.layout->timeline, ember_timeline_chart_get_pointed_item(self->chart));

  g_assert_true(pango_parse_markup(markup, -1, 0, NULL, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, "a<b\nUser Timing\n30.00 ms · at 10.0 ms\nn: 1");
  g_signal_emit_by_name(ember_harness_find_controller(self->chart, "click"), "released", 1,
                        get_x(self, 20 * MS), y);
  ember_harness_wait();
  g_assert_cmpint(get_total(self), ==, 30 * MS);
  ember_harness_screenshot(self->window, "timeline-marks");

  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(self->view)->get_picture(self->view);
  g_autoptr(GBytes) svg = ember_picture_write_svg(
      picture, &(EmberPictureSetup){ .title = "", .width = 800 }, NULL, NULL);
  g_autofree char *drawn = g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));

  g_assert_nonnull(strstr(drawn, ">a&lt;b</text>"));
  g_assert_null(strstr(drawn, "dogs"));
}

static void
test_marks_by_keyboard(Fixture *self, gconstpointer data)
{
  press(self, GDK_KEY_Down, 0);
  press(self, GDK_KEY_Up, 0);
  g_assert_true(g_str_has_prefix(get_status(self), "a<b"));
  press(self, GDK_KEY_Right, 0);
  g_assert_cmpstr(get_status(self), ==, "late · unfinished · at 90.0 ms");
  press(self, GDK_KEY_r, 0);
  g_assert_cmpint(get_total(self), ==, 10 * MS);

  press(self, GDK_KEY_m, 0);
  press(self, GDK_KEY_Down, 0);
  g_assert_true(g_str_has_prefix(get_status(self), "pets: ants · 1 · "));
  press(self, GDK_KEY_m, 0);
  g_assert_null(ember_timeline_chart_get_cursor_item(self->chart));

  press(self, GDK_KEY_m, 0);
  press(self, GDK_KEY_Down, 0);
  press(self, GDK_KEY_Up, 0);
  press(self, GDK_KEY_Down, 0);
  g_assert_true(g_str_has_prefix(get_status(self), "main"));
}

static void
test_no_times(Fixture *self, gconstpointer data)
{
  g_assert_cmpstr(ember_view_get_empty_title(self->view), ==, "This Profile Has No Times");
  g_assert_null(EMBER_VIEW_GET_CLASS(self->view)->get_picture(self->view));

  ember_document_open(self->document,
                      (const char *[]){ ember_harness_write("trace", trace), NULL });
  ember_harness_wait();
  g_assert_null(ember_view_get_empty_title(self->view));
  g_assert_true(shows_times(self, 0, 100 * MS));
}

static void
test_my_code(Fixture *self, gconstpointer data)
{
  g_autofree char *markup = NULL;

  g_object_set(self->document, "hide-patterns", (const char *[]){ "parse", "read", NULL },
               "my-code-only", TRUE, NULL);
  ember_harness_wait();
  g_assert_cmpuint(ember_timeline_chart_get_painter(self->chart).layout->n_rows[0], ==, 2);
  click(self, 1, 32 * MS, 0, 1);
  markup = ember_slice_get_markup(ember_timeline_chart_get_timeline(self->chart),
                                  ember_timeline_chart_get_cursor(self->chart));
  g_assert_nonnull(strstr(markup, "library frames"));

  /* A change of the patterns counts, also when another change follows at once. */
  g_object_set(self->document, "hide-patterns", (const char *[]){ NULL }, NULL);
  EMBER_HARNESS_WAIT_FOR(ember_view_is_running(self->view));
  ember_view_invalidate(self->view, EMBER_CHANGED_SNAPSHOT);
  ember_harness_wait();
  g_assert_cmpuint(ember_timeline_chart_get_painter(self->chart).layout->n_rows[0], ==, 3);
}

static void
add(const char *path, const char *contents, void (*test)(Fixture *self, gconstpointer data))
{
  g_test_add(path, Fixture, contents, set_up, test, tear_down);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  add("/timeline/select", trace, test_select);
  add("/timeline/tooltip", trace, test_tooltip);
  add("/timeline/range", trace, test_range);
  add("/timeline/zoom", trace, test_zoom);
  add("/timeline/keyboard", trace, test_keyboard);
  add("/timeline/find", trace, test_find);
  add("/timeline/collapse", trace, test_collapse);
  add("/timeline/menu-and-filters", trace, test_menu_and_filters);
  add("/timeline/export", trace, test_export);
  add("/timeline/marks", marked, test_marks);
  add("/timeline/marks-by-keyboard", marked, test_marks_by_keyboard);
  add("/timeline/my-code", trace, test_my_code);
  add("/timeline/no-times", "main;work 3\n", test_no_times);
  return ember_harness_run();
}
