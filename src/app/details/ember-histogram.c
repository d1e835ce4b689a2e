#include "ember-histogram.h"

#include "ember-cost-text.h"
#include "ember-marks.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_BARS 40U
#define LEAST_BAR_WIDTH 8
/* One slow call among a million must still be seen. */
#define LEAST_BAR_HEIGHT 3.0
/* The scale is logarithmic once the slowest call is this many times the fastest. */
#define WIDE_RATIO 20
#define LABEL_GAP 8

struct _EmberHistogram {
  GtkWidget parent_instance;

  const EmberDurations *durations; /* NULL unless there are calls */
  guint32 marked;
  double low; /* the ends of the scale, in ns */
  double high;
  gboolean is_logarithmic;
};

/* A run of the calls, which are sorted. */
typedef struct {
  guint32 first;
  guint32 end;
} Bar;

static guint chosen_signal;

G_DEFINE_FINAL_TYPE(EmberHistogram, ember_histogram, GTK_TYPE_WIDGET)

static double
get_width(EmberHistogram *self)
{
  return gtk_widget_get_width(GTK_WIDGET(self));
}

static double
to_x(EmberHistogram *self, double duration)
{
  if (self->is_logarithmic)
    return get_width(self) * log(MAX(duration, self->low) / self->low) /
           log(self->high / self->low);
  return get_width(self) * (duration - self->low) / (self->high - self->low);
}

static guint
count_bars(EmberHistogram *self)
{
  return CLAMP((guint) get_width(self) / LEAST_BAR_WIDTH, 1, MAX_BARS);
}

/* How many calls are in bar @index or to its right. */
static guint32
count_from_bar(EmberHistogram *self, guint index)
{
  const double share = (double) index / count_bars(self);
  const double edge = self->is_logarithmic ? self->low * pow(self->high / self->low, share)
                                           : self->low + (self->high - self->low) * share;

  if (index == 0)
    return self->durations->n_calls;
  if (index == count_bars(self) || edge >= (double) G_MAXINT64)
    return 0;
  return ember_durations_count_from(self->durations, (gint64) ceil(edge));
}

static Bar
get_bar(EmberHistogram *self, guint index)
{
  return (Bar){ count_from_bar(self, index + 1), count_from_bar(self, index) };
}

static Bar
get_bar_at(EmberHistogram *self, double x)
{
  if (self->durations == NULL || x < 0 || x >= get_width(self))
    return (Bar){ 0 };
  return get_bar(self, (guint) (x / get_width(self) * count_bars(self)));
}

/* Drawing. */

typedef struct {
  EmberHistogram *owner;
  GtkSnapshot *snapshot;
  PangoLayout *layout;
  const EmberTheme *theme;
  double top; /* of the bars */
  double bottom;
} Painter;

/* Centres @text on @x, but within the widget. It is left out unless it then starts after @from.
 * Returns where the next may start. */
static double
draw_label(const Painter *painter, const char *text, double x, double y, double from)
{
  const GdkRGBA ink = ember_mark_color(painter->theme->dim_text, 1);
  int width;

  pango_layout_set_text(painter->layout, text, -1);
  pango_layout_get_pixel_size(painter->layout, &width, NULL);
  x = MAX(MIN(round(x - width / 2.0), get_width(painter->owner) - width), 0);
  if (x < from)
    return from;
  gtk_snapshot_save(painter->snapshot);
  gtk_snapshot_translate(painter->snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(painter->snapshot, painter->layout, &ink);
  gtk_snapshot_restore(painter->snapshot);
  return x + width + LABEL_GAP;
}

static void
draw_bars(const Painter *painter)
{
  EmberHistogram *self = painter->owner;
  const guint n_bars = count_bars(self);
  const double room = painter->bottom - painter->top;
  guint32 most = 1;

  for (guint i = 0; i < n_bars; i++)
    most = MAX(most, get_bar(self, i).end - get_bar(self, i).first);
  for (guint i = 0; i < n_bars; i++) {
    const Bar bar = get_bar(self, i);
    const double left = round(get_width(self) * i / n_bars);
    const double right = round(get_width(self) * (i + 1) / n_bars) - 1;
    const double height = MAX(round(room * (bar.end - bar.first) / most), LEAST_BAR_HEIGHT);
    const gboolean is_marked = self->marked >= bar.first && self->marked < bar.end;

    if (bar.end > bar.first)
      ember_mark_fill(painter->snapshot, left, painter->bottom - height, right - left, height,
                      is_marked ? painter->theme->accent : EMBER_HEAT_COLOR, is_marked ? 1 : 0.75);
  }
}

static double
draw_tick(const Painter *painter, double duration, double from)
{
  const double x = to_x(painter->owner, duration);
  char text[EMBER_COST_TEXT_SIZE];
  const double next =
      draw_label(painter, ember_duration_text(text, llround(duration), EMBER_COST_SHORT), x,
                 painter->bottom + 4, from);

  if (next > from)
    ember_mark_fill(painter->snapshot, MIN(floor(x), get_width(painter->owner) - 1),
                    painter->bottom, 1, 4, painter->theme->dim_text, 0.6);
  return next;
}

/* Ticks stand at powers of ten, or on an even scale at a few round steps. */
static void
draw_axis(const Painter *painter)
{
  const EmberHistogram *self = painter->owner;
  const double power = pow(10, floor(log10(MAX((self->high - self->low) / 2, 1))));
  const double step = (self->high - self->low) / power > 10  ? 5 * power
                      : (self->high - self->low) / power > 4 ? 2 * power
                                                             : power;
  double tick =
      self->is_logarithmic ? pow(10, ceil(log10(self->low))) : ceil(self->low / step) * step;
  double from = 0;

  ember_mark_fill(painter->snapshot, 0, painter->bottom, get_width(painter->owner), 1,
                  painter->theme->dim_text, 0.4);
  for (guint i = 0; i < MAX_BARS && tick <= self->high && tick < (double) G_MAXINT64; i++) {
    from = draw_tick(painter, tick, from);
    tick = self->is_logarithmic ? tick * 10 : tick + step;
  }
}

static void
draw_percentiles(const Painter *painter)
{
  const struct {
    guint percent;
    const char *name;
  } marks[] = { { 50, _("median") }, { 90, "p90" }, { 99, "p99" } };
  double from = 0;

  for (guint i = 0; i < G_N_ELEMENTS(marks); i++) {
    const gint64 duration =
        ember_durations_get_percentile(painter->owner->durations, marks[i].percent);
    const double x = MIN(to_x(painter->owner, (double) duration), get_width(painter->owner) - 1);
    const double next = draw_label(painter, marks[i].name, x, 0, from);

    if (next > from)
      ember_mark_fill(painter->snapshot, floor(x), painter->top, 1, painter->bottom - painter->top,
                      painter->theme->text, 0.35);
    from = next;
  }
}

static void
ember_histogram_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, "0");
  Painter painter = { EMBER_HISTOGRAM(widget), snapshot, layout, ember_mark_get_theme() };
  int line_height;

  pango_layout_get_pixel_size(layout, NULL, &line_height);
  painter.top = line_height + 1;
  painter.bottom = gtk_widget_get_height(widget) - line_height - 4;
  if (painter.owner->durations == NULL || painter.bottom <= painter.top)
    return;
  draw_bars(&painter);
  draw_percentiles(&painter);
  draw_axis(&painter);
}

/* The pointer. */

static gboolean
ember_histogram_query_tooltip(GtkWidget *widget, int x, int y, gboolean by_keyboard,
                              GtkTooltip *tooltip)
{
  EmberHistogram *self = EMBER_HISTOGRAM(widget);
  const Bar bar = get_bar_at(self, x);
  const guint32 count = bar.end - bar.first;
  char least[EMBER_COST_TEXT_SIZE];
  char most[EMBER_COST_TEXT_SIZE];
  g_autofree char *text = NULL;

  if (count == 0)
    return FALSE;
  ember_duration_text(least, self->durations->calls[bar.end - 1].duration, EMBER_COST_SHORT);
  ember_duration_text(most, self->durations->calls[bar.first].duration, EMBER_COST_SHORT);
  if (g_str_equal(least, most))
    text = g_strdup_printf(ngettext("%'u call took %s", "%'u calls took %s", count), count, most);
  else
    text = g_strdup_printf(
        ngettext("%'u call took from %s to %s", "%'u calls took from %s to %s", count), count,
        least, most);
  gtk_tooltip_set_text(tooltip, text);
  return TRUE;
}

static void
on_pressed(EmberHistogram *self, int n_presses, double x, double y)
{
  const Bar bar = get_bar_at(self, x);

  if (bar.end > bar.first)
    g_signal_emit(self, chosen_signal, 0, bar.first);
}

void
ember_histogram_show(EmberHistogram *self, const EmberDurations *durations)
{
  g_return_if_fail(EMBER_IS_HISTOGRAM(self));

  self->durations = NULL;
  ember_histogram_mark(self, EMBER_NONE);
  if (durations == NULL || durations->n_calls == 0)
    return;
  self->durations = durations;

  /* Calls that took no time fall into the first bar of a logarithmic scale. */
  const gint64 least_above_zero =
      durations->calls[MAX(ember_durations_count_from(durations, 1), 1) - 1].duration;
  const gint64 least = ember_durations_get_percentile(durations, 0);
  const gint64 most = ember_durations_get_percentile(durations, 100);

  self->is_logarithmic = least_above_zero > 0 && most / least_above_zero >= WIDE_RATIO;
  self->low = (double) (self->is_logarithmic ? least_above_zero : least);
  self->high = (double) most;
  if (self->high <= self->low) {
    self->high = MAX(2 * self->high, 1);
    self->low = 0;
  }
}

void
ember_histogram_mark(EmberHistogram *self, guint32 call)
{
  g_return_if_fail(EMBER_IS_HISTOGRAM(self));

  self->marked = call;
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ember_histogram_class_init(EmberHistogramClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->snapshot = ember_histogram_snapshot;
  widget_class->query_tooltip = ember_histogram_query_tooltip;
  gtk_widget_class_set_css_name(widget_class, "histogram");
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
  chosen_signal = g_signal_new("chosen", EMBER_TYPE_HISTOGRAM, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ember_histogram_init(EmberHistogram *self)
{
  GtkGesture *click = gtk_gesture_click_new();

  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark",
                          G_CALLBACK(gtk_widget_queue_draw), self, G_CONNECT_SWAPPED);
}
