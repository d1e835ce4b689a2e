#include "ember-trend-marks.h"

#include <adwaita.h>
#include <math.h>

#define SIDE_MARGIN 9.0
#define TOP_MARGIN 5.0
#define DOT_RADIUS 2.2
#define QUIET_ALPHA 0.55
/* Both pictures span at least this share of the cost, so that a small change is drawn small. */
#define LEAST_SPAN 0.25

static void
use_text_color(GtkWidget *widget, cairo_t *cr, double alpha)
{
  GdkRGBA color;

  gtk_style_context_get_color(gtk_widget_get_style_context(widget), &color);
  cairo_set_source_rgba(cr, color.red, color.green, color.blue, color.alpha * alpha);
}

static void
use_change_color(GtkWidget *widget, cairo_t *cr, double delta)
{
  static const char *const names[2][2] = { { "ember_better_on_light", "ember_better_on_dark" },
                                           { "ember_worse_on_light", "ember_worse_on_dark" } };
  const gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  GdkRGBA color;

  if (gtk_style_context_lookup_color(gtk_widget_get_style_context(widget), names[delta > 0][dark],
                                     &color))
    gdk_cairo_set_source_rgba(cr, &color);
}

static graphene_point_t *
place_points(GtkWidget *widget, const double *costs, guint n_runs)
{
  const double width = gtk_widget_get_width(widget) - 2 * SIDE_MARGIN;
  const double height = gtk_widget_get_height(widget) - 2 * TOP_MARGIN;
  graphene_point_t *points = g_new(graphene_point_t, n_runs);
  double low = costs[0];
  double high = costs[0];
  double span;

  for (guint run = 1; run < n_runs; run++) {
    low = MIN(low, costs[run]);
    high = MAX(high, costs[run]);
  }
  span = MAX(high - low, LEAST_SPAN * MAX(fabs(low), fabs(high)));
  for (guint run = 0; run < n_runs; run++) {
    const double rise = span > 0 ? (costs[run] - (low + high) / 2) / span : 0;

    graphene_point_init(&points[run], (float) (SIDE_MARGIN + width * run / (n_runs - 1)),
                        (float) (TOP_MARGIN + height * (0.5 - rise)));
  }
  return points;
}

/* From the edge of one dot to that of the next. */
static void
add_link(cairo_t *cr, const graphene_point_t *from, double gap)
{
  const double dx = from[1].x - from[0].x;
  const double dy = from[1].y - from[0].y;
  const double trim = gap / MAX(hypot(dx, dy), 1);

  cairo_move_to(cr, from[0].x + dx * trim, from[0].y + dy * trim);
  cairo_line_to(cr, from[1].x - dx * trim, from[1].y - dy * trim);
}

static void
paint_dot(cairo_t *cr, const graphene_point_t *point, EmberSideId side)
{
  cairo_new_sub_path(cr);
  cairo_arc(cr, point->x, point->y, DOT_RADIUS - (side == EMBER_SIDE_BASE ? 0.4 : 0), 0, 2 * G_PI);
  if (side == EMBER_SIDE_BASE)
    cairo_stroke(cr);
  else
    cairo_fill(cr);
}

void
ember_paint_sparkline(GtkWidget *widget, cairo_t *cr, const GArray *runs, const double *costs,
                      gboolean is_noise)
{
  g_autofree graphene_point_t *points = place_points(widget, costs, runs->len);
  const EmberShift shift = ember_trend_find_shift(costs, runs->len);
  const gboolean has_dots = points[1].x - points[0].x > 2.5 * DOT_RADIUS;

  cairo_set_line_width(cr, 1);
  use_text_color(widget, cr, QUIET_ALPHA);
  for (guint run = 0; run + 1 < runs->len; run++)
    add_link(cr, &points[run], has_dots ? DOT_RADIUS : 0);
  cairo_stroke(cr);
  for (guint run = 0; has_dots && run < runs->len; run++)
    paint_dot(cr, &points[run], g_array_index(runs, EmberTrendRun, run).side);

  if (shift.size != 0 && !is_noise) {
    use_change_color(widget, cr, shift.size);
    paint_dot(cr, &points[shift.run], g_array_index(runs, EmberTrendRun, shift.run).side);
    cairo_set_line_width(cr, 1.8);
    add_link(cr, &points[shift.run - 1], has_dots ? DOT_RADIUS : 0);
    cairo_stroke(cr);
  }
}

void
ember_paint_interval(GtkWidget *widget, cairo_t *cr, const EmberChange *change, double margin)
{
  const double zero = floor(gtk_widget_get_width(widget) / 2.0) + 0.5;
  const double middle = floor(gtk_widget_get_height(widget) / 2.0);
  const double span = MAX(fabs(change->delta) + margin, LEAST_SPAN * fabs(change->base));
  const double scale = span > 0 ? (zero - SIDE_MARGIN) / span : 0;

  use_text_color(widget, cr, QUIET_ALPHA / 2);
  cairo_rectangle(cr, zero - 0.5, 0, 1, gtk_widget_get_height(widget));
  cairo_fill(cr);

  use_text_color(widget, cr, QUIET_ALPHA * 0.8);
  if (change->significance == EMBER_SIGNIFICANCE_REAL)
    use_change_color(widget, cr, change->delta);
  cairo_rectangle(cr, zero + (change->delta - margin) * scale, middle - 1, 2 * margin * scale, 2);
  cairo_new_sub_path(cr);
  cairo_arc(cr, zero + change->delta * scale, middle, DOT_RADIUS + 0.8, 0, 2 * G_PI);
  cairo_fill(cr);
}
