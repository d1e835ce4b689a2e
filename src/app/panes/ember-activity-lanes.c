#include "ember-activity-lanes.h"

#include "ember-marks.h"
#include "ember-palette.h"
#include "ember-titles.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 8
/* In lines of text. */
#define NAMES_WIDTH 9
#define LEAST_LINES 2U
/* A bar is the mean of this many pixels, which hides the grain of the samples. */
#define BAR_WIDTH 2

static int
get_line_height(GtkWidget *widget)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, "0");
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  return height;
}

int
ember_activity_lanes_measure(GtkWidget *widget, guint n_lanes)
{
  return (int) CLAMP(n_lanes, LEAST_LINES, EMBER_ACTIVITY_FEW_LANES) * get_line_height(widget);
}

EmberActivityLanes
ember_activity_lanes_new(GtkWidget *widget, const EmberActivity *activity)
{
  const int width = gtk_widget_get_width(widget);
  const int left = MIN(NAMES_WIDTH * get_line_height(widget), width / 4);

  return (EmberActivityLanes){ activity, left, MAX(width - left - PADDING, 1),
                               MAX(gtk_widget_get_height(widget), 1) };
}

double
ember_activity_lanes_get_x(const EmberActivityLanes *self, gint64 time)
{
  const gint64 start = self->activity->start;
  const gint64 end = self->activity->end;

  return self->left +
         (double) (CLAMP(time, start, end) - start) * self->width / (double) (end - start);
}

gint64
ember_activity_lanes_get_time(const EmberActivityLanes *self, double x)
{
  return self->activity->start + llround(CLAMP((x - self->left) / self->width, 0, 1) *
                                         (double) (self->activity->end - self->activity->start));
}

const EmberActivityLane *
ember_activity_lanes_find(const EmberActivityLanes *self, double y)
{
  const guint n_lanes = self->activity->n_lanes;

  return &self->activity->lanes[(guint) CLAMP(y * n_lanes / self->height, 0, n_lanes - 1)];
}

/* Parts that stand for the values of a label are no threads. */
static char *
count_parts(guint count, const EmberPartInfo *first)
{
  return g_strdup_printf(first->thread != 0 ? ngettext("%'u thread", "%'u threads", count)
                                            : ngettext("%'u part", "%'u parts", count),
                         count);
}

char *
ember_activity_lane_describe(const EmberActivityLane *lane, const EmberProfile *profile)
{
  if (lane->name == NULL)
    /* Translators: the threads that have no lane of their own. */
    return g_strdup_printf(ngettext("%'u other", "%'u others", lane->n_parts), lane->n_parts);
  if (lane->n_parts == 1)
    return g_strdup(ember_part_info_get_title(&profile->parts[lane->part]));
  return *lane->name != '\0' ? g_strdup_printf("%s ×%'u", lane->name, lane->n_parts)
                             : count_parts(lane->n_parts, &profile->parts[lane->part]);
}

static void
draw_name(const EmberActivityLanes *self, GtkWidget *widget, GtkSnapshot *snapshot,
          const char *name, double middle)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(widget, name);
  const GdkRGBA color = ember_mark_color(ember_mark_get_theme()->dim_text, 1);
  int height;

  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_width(layout, MAX(self->left - 2 * PADDING, 0) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_get_pixel_size(layout, NULL, &height);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(PADDING, round(middle - height / 2.0)));
  gtk_snapshot_append_layout(snapshot, layout, &color);
  gtk_snapshot_restore(snapshot);
}

static void
draw_names(const EmberActivityLanes *self, GtkWidget *widget, GtkSnapshot *snapshot)
{
  const EmberActivity *activity = self->activity;

  if (activity->n_lanes > EMBER_ACTIVITY_FEW_LANES) {
    g_autofree char *count =
        count_parts(activity->n_lanes, &activity->query->profile->parts[activity->lanes[0].part]);

    draw_name(self, widget, snapshot, count, self->height / 2.0);
    return;
  }
  for (guint i = 0; i < activity->n_lanes; i++) {
    g_autofree char *name =
        ember_activity_lane_describe(&activity->lanes[i], activity->query->profile);

    draw_name(self, widget, snapshot, name, (i + 0.5) * self->height / activity->n_lanes);
  }
}

/* The level of all layers up to @last, over the bar at @x. */
static double
get_level(const EmberActivityLanes *self, const EmberActivityLane *lane, int x, guint last)
{
  const int first = x * EMBER_ACTIVITY_BUCKETS / self->width;
  const int end = CLAMP((x + BAR_WIDTH) * EMBER_ACTIVITY_BUCKETS / self->width, first + 1,
                        EMBER_ACTIVITY_BUCKETS);
  double sum = 0;

  for (int bucket = first; bucket < end; bucket++) {
    for (guint layer = 0; layer <= last; layer++)
      sum += lane->levels[bucket][layer];
  }
  return sum / (end - first);
}

static EmberColor
get_color(guint layer, gboolean by_kind)
{
  const EmberTheme *theme = ember_mark_get_theme();
  const EmberPalette palette = { .dark =
                                     adw_style_manager_get_dark(adw_style_manager_get_default()) };

  if (layer == EMBER_LAYER_FILTERED)
    return ember_color_mix(theme->background, theme->text, 0.14);
  return by_kind ? ember_palette_kind_color(&palette, layer)
                 : ember_color_mix(theme->background, EMBER_HEAT_COLOR, 0.5);
}

/* Each layer is drawn with all below it, from the top one down. */
static void
draw_lane(const EmberActivityLanes *self, cairo_t *cr, guint index, gboolean by_kind)
{
  const EmberActivityLane *lane = &self->activity->lanes[index];
  const EmberTheme *theme = ember_mark_get_theme();
  const int top = (int) (index * self->height / self->activity->n_lanes);
  const int height = (int) ((index + 1) * self->height / self->activity->n_lanes) - top - 1;

  cairo_rectangle(cr, self->left, top, self->width, height);
  ember_color_set_source(cr, ember_color_mix(theme->background, theme->text, 0.04));
  cairo_fill(cr);
  for (guint layer = EMBER_N_LAYERS; layer-- > 0;) {
    for (int x = 0; x < self->width; x += BAR_WIDTH) {
      const double level = get_level(self, lane, x, layer);

      /* Any work at all gets a pixel. */
      if (level > (layer > 0 ? get_level(self, lane, x, layer - 1) : 0))
        cairo_rectangle(cr, self->left + x, top + height, MIN(BAR_WIDTH, self->width - x),
                        -MAX(round(level * height), 1));
    }
    ember_color_set_source(cr, get_color(layer, by_kind));
    cairo_fill(cr);
  }
}

GskRenderNode *
ember_activity_lanes_draw(const EmberActivityLanes *self, GtkWidget *widget, gboolean by_kind)
{
  GtkSnapshot *snapshot = gtk_snapshot_new();
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(self->left, 0, self->width, self->height));

  for (guint i = 0; i < self->activity->n_lanes; i++)
    draw_lane(self, cr, i, by_kind);
  cairo_destroy(cr);
  draw_names(self, widget, snapshot);
  return gtk_snapshot_free_to_node(snapshot);
}
