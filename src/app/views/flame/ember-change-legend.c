#include "ember-change-legend.h"

#define SWATCH_WIDTH 12
#define SWATCH_HEIGHT 10

struct _EmberChangeLegend {
  GtkWidget parent_instance;

  EmberColor colors[EMBER_N_LEGEND_STEPS];
};

G_DEFINE_FINAL_TYPE(EmberChangeLegend, ember_change_legend, GTK_TYPE_WIDGET)

void
ember_change_legend_set_style(EmberChangeLegend *self, const EmberFrameStyle *style)
{
  g_return_if_fail(EMBER_IS_CHANGE_LEGEND(self));

  for (guint step = 0; step < EMBER_N_LEGEND_STEPS; step++)
    self->colors[step] = ember_frame_style_get_legend_color(style, step);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
ember_change_legend_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  const EmberChangeLegend *self = EMBER_CHANGE_LEGEND(widget);
  cairo_t *cr = gtk_snapshot_append_cairo(
      snapshot, &GRAPHENE_RECT_INIT(0, 0, EMBER_N_LEGEND_STEPS * SWATCH_WIDTH, SWATCH_HEIGHT));

  for (guint step = 0; step < EMBER_N_LEGEND_STEPS; step++) {
    ember_color_set_source(cr, self->colors[step]);
    cairo_rectangle(cr, step * SWATCH_WIDTH, 0, SWATCH_WIDTH - 1, SWATCH_HEIGHT);
    cairo_fill(cr);
  }
  cairo_destroy(cr);
}

static void
ember_change_legend_class_init(EmberChangeLegendClass *klass)
{
  GTK_WIDGET_CLASS(klass)->snapshot = ember_change_legend_snapshot;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_change_legend_init(EmberChangeLegend *self)
{
  gtk_widget_set_size_request(GTK_WIDGET(self), EMBER_N_LEGEND_STEPS * SWATCH_WIDTH, SWATCH_HEIGHT);
  gtk_widget_set_valign(GTK_WIDGET(self), GTK_ALIGN_CENTER);
}
