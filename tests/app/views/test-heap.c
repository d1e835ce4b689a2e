/* The heap over time in the whole window, on recordings of memory/kiosk.c. */
#include "ember-heap-view.h"
#include "ember-test.h"
#include "ember-timeline-page.h"
#include "ember-timeline-view.h"
#include "ember-tool-harness.h"
#include "ember-window-test.h"

#define MS G_GINT64_CONSTANT(1000000)

typedef struct {
  GtkWindow *window;
  EmberDocument *document;
  EmberView *view;
  EmberHeapChart *chart;
} Fixture;

static void
set_up(Fixture *self, gconstpointer fixture)
{
  g_autofree char *path = ember_test_get_path(fixture);

  self->window = ember_harness_open(path);
  self->document = ember_harness_get_document(self->window);
  self->view = ember_harness_show_view(self->window, EMBER_TYPE_HEAP_VIEW);
  self->chart = ember_harness_find(self->view, EMBER_TYPE_HEAP_CHART, NULL);
}

static void
tear_down(Fixture *self, gconstpointer fixture)
{
  ember_harness_close(self->window);
}

static double
get_x(const Fixture *self, gint64 time)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self->chart);

  return ember_heap_painter_get_x(&painter, (double) time);
}

/* Above all bands, unless @y is lower. Without a distance it is a click. */
static void
drag(const Fixture *self, double from, double to, double y)
{
  GtkEventController *gesture = ember_harness_find_controller(self->chart, "drag");

  g_signal_emit_by_name(gesture, "drag-begin", from, y);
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

static const EmberSnapshot *
get_snapshot(const Fixture *self)
{
  return ember_document_get_snapshot(self->document);
}

static const char *
get_status(const Fixture *self)
{
  return gtk_inscription_get_text(ember_harness_find(self->view, GTK_TYPE_INSCRIPTION, "status"));
}

static gint64
get_self(const Fixture *self, const char *name)
{
  return ember_test_get_costs(get_snapshot(self), name).self;
}

/* The service frees everything when it ends, and its peak is a report that does no harm. Only a
 * range of its steady work shows the leak. */
static void
test_find_leak(Fixture *self, gconstpointer fixture)
{
  g_assert_false(
      gtk_widget_get_mapped(ember_harness_find(self->window, EMBER_TYPE_TIMELINE_VIEW, NULL)));
  g_assert_cmpint(get_self(self, "print_report"), ==, 600000);
  ember_harness_screenshot(self->window, "heap");

  drag(self, get_x(self, 300 * MS), get_x(self, 1500 * MS), 1);
  g_assert_cmpstr(get_snapshot(self)->event->name, ==, "leaked");
  g_assert_cmpint(get_self(self, "remember_visit"), >, 100000);
  ember_assert_total(get_snapshot(self), get_self(self, "remember_visit"));
  g_assert_cmpuint(ember_harness_find_row(ember_find_table(self->window, EMBER_TYPE_FUNCTION_PANE),
                                          EMBER_SORT_BY_NAME, "remember_visit"),
                   <, 3);
  ember_assert_contains(get_status(self), "and not freed by then");
  ember_harness_select(self->window, "remember_visit");
  ember_harness_screenshot(self->window, "heap-leak");

  ember_harness_activate(self->chart, "heap.peak");
  g_assert_false(ember_document_is_filtered(self->document));
  g_assert_cmpint(get_self(self, "print_report"), ==, 600000);
}

static void
test_moment(Fixture *self, gconstpointer fixture)
{
  const EmberHeapPainter painter = ember_heap_chart_get_painter(self->chart);
  const EmberHeapHistory *history = painter.history;
  const EmberRect plot = ember_heap_painter_get_plot(&painter);
  const double peak_x = get_x(self, history->points[history->peak].time);
  const gint64 peak = get_snapshot(self)->total;

  drag(self, get_x(self, 400 * MS), get_x(self, 400 * MS), 1);
  g_assert_cmpint(get_self(self, "load_catalogue"), ==, 200000);
  g_assert_cmpint(get_self(self, "print_report"), ==, 0);
  ember_assert_contains(get_status(self), "was held at");
  ember_harness_screenshot(self->window, "heap-moment");

  const gint64 before = get_self(self, "remember_visit");

  press(self, GDK_KEY_Right, 0);
  g_assert_cmpint(get_self(self, "remember_visit"), >, before);
  press(self, GDK_KEY_Right, GDK_SHIFT_MASK);
  g_assert_cmpstr(get_snapshot(self)->event->name, ==, "leaked");

  /* Near the top of the spike, and beside it by a pixel. */
  drag(self, peak_x + 1, peak_x + 1, plot.y + 5);
  ember_assert_total(get_snapshot(self), peak);
  g_assert_cmpuint(ember_selection_get_function(ember_document_get_selection(self->document)), ==,
                   ember_test_find_function(history->snapshot->profile, "print_report"));
  g_assert_true(ember_heap_chart_get_painter(self->chart).history == history);
}

static void
test_snapshots(Fixture *self, gconstpointer fixture)
{
  const EmberHeapHistory *history = ember_heap_chart_get_painter(self->chart).history;
  const gint64 end = history->points[history->n_points - 1].time;
  const double x = get_x(self, end / 5);

  ember_harness_screenshot(self->window, "heap-massif");
  drag(self, x, x, 1);
  g_assert_cmpuint(ember_document_count_active_parts(self->document), ==, 1);
  g_assert_cmpint(get_self(self, "load_catalogue"), ==, 200000);
  g_assert_cmpint(get_self(self, "print_report"), ==, 0);

  drag(self, x, get_x(self, end / 5 * 4), 1);
  g_assert_cmpint(
      get_self(self, "remember_visit"), >,
      ember_test_get_costs(ember_document_get_base_snapshot(self->document), "remember_visit")
          .self);
  ember_harness_screenshot(self->window, "heap-massif-compared");

  ember_harness_press_key(self->view, GDK_KEY_p);
  ember_harness_wait();
  g_assert_false(ember_document_is_comparing(self->document));
  ember_assert_total(get_snapshot(self), 949600);
}

static void
test_picture(Fixture *self, gconstpointer fixture)
{
  EmberView *page = ember_harness_find(self->window, EMBER_TYPE_TIMELINE_PAGE, NULL);
  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(page)->get_picture(page);
  g_autoptr(GBytes) bytes =
      ember_picture_write_svg(picture, &(EmberPictureSetup){ "<a>", 900 }, NULL, NULL);
  g_autofree char *svg = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));
  g_autofree char *text = EMBER_VIEW_GET_CLASS(self->view)->copy(self->view);

  ember_assert_contains(svg, ">Peak: 1.18 MB<");
  ember_assert_contains(svg, "<title>remember_visit</title>");
  ember_assert_contains(svg, "&lt;a&gt;");
  ember_assert_contains(text, "print_report\t600");
}

int
main(int argc, char **argv)
{
  static const char heaptrack[] = "memory/kiosk.heaptrack.zst";

  ember_harness_init(&argc, &argv);
  g_test_add("/heap/find-leak", Fixture, heaptrack, set_up, test_find_leak, tear_down);
  g_test_add("/heap/moment", Fixture, heaptrack, set_up, test_moment, tear_down);
  g_test_add("/heap/picture", Fixture, heaptrack, set_up, test_picture, tear_down);
  g_test_add("/heap/snapshots", Fixture, "memory/kiosk.massif", set_up, test_snapshots, tear_down);
  return ember_harness_run();
}
