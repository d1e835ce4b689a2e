#include "ember-export-preview.h"

#include "ember-texture.h"

#include <math.h>

/* A picture that is higher than both of these would be too small to judge as a whole. */
#define TALL_FOR_WIDTH 1.25
#define TALL_IN_PIXELS 900

struct _EmberExportPreview {
  GtkWidget parent_instance;

  GdkTexture *texture;
  double width; /* of what the texture shows, in the picture's own pixels */
  double height;
  gboolean is_cut;
};

G_DEFINE_FINAL_TYPE(EmberExportPreview, ember_export_preview, GTK_TYPE_WIDGET)

void
ember_export_preview_set(EmberExportPreview *self, const EmberPreview *preview)
{
  g_return_if_fail(EMBER_IS_EXPORT_PREVIEW(self));

  g_clear_object(&self->texture);
  self->texture = preview != NULL ? ember_texture_new(preview->surface) : NULL;
  self->is_cut = FALSE;
  if (self->texture != NULL) {
    const double scale = (double) gdk_texture_get_width(self->texture) / preview->width;

    self->width = preview->width;
    self->height = gdk_texture_get_height(self->texture) / scale;
    /* Both sides of the texture are rounded. */
    self->is_cut = self->height + 1 / scale < 0.99 * preview->height;
  }
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

gboolean
ember_export_preview_is_cut(EmberExportPreview *self)
{
  g_return_val_if_fail(EMBER_IS_EXPORT_PREVIEW(self), FALSE);

  return self->is_cut;
}

graphene_rect_t
ember_export_preview_get_bounds(EmberExportPreview *self)
{
  g_return_val_if_fail(EMBER_IS_EXPORT_PREVIEW(self), (graphene_rect_t){ 0 });

  const double width = gtk_widget_get_width(GTK_WIDGET(self));
  const double height = gtk_widget_get_height(GTK_WIDGET(self));
  const double scale = MIN(1, MIN(width / self->width, height / self->height));

  return GRAPHENE_RECT_INIT(floor((width - scale * self->width) / 2),
                            floor((height - scale * self->height) / 2), round(scale * self->width),
                            round(scale * self->height));
}

static GtkSizeRequestMode
ember_export_preview_get_request_mode(GtkWidget *widget)
{
  return GTK_SIZE_REQUEST_HEIGHT_FOR_WIDTH;
}

static void
ember_export_preview_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                             int *minimum, int *natural, int *minimum_baseline,
                             int *natural_baseline)
{
  const EmberExportPreview *self = EMBER_EXPORT_PREVIEW(widget);

  *minimum = *natural = 0;
  if (orientation == GTK_ORIENTATION_VERTICAL && for_size > 0 && self->texture != NULL &&
      self->height > MAX(TALL_FOR_WIDTH * self->width, TALL_IN_PIXELS))
    *minimum = *natural = (int) ceil(self->height * MIN(1, for_size / self->width));
}

static void
ember_export_preview_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberExportPreview *self = EMBER_EXPORT_PREVIEW(widget);

  if (self->texture != NULL) {
    const graphene_rect_t bounds = ember_export_preview_get_bounds(self);

    gtk_snapshot_append_texture(snapshot, self->texture, &bounds);
  }
}

static void
ember_export_preview_finalize(GObject *object)
{
  g_clear_object(&EMBER_EXPORT_PREVIEW(object)->texture);
  G_OBJECT_CLASS(ember_export_preview_parent_class)->finalize(object);
}

static void
ember_export_preview_class_init(EmberExportPreviewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_export_preview_finalize;
  widget_class->get_request_mode = ember_export_preview_get_request_mode;
  widget_class->measure = ember_export_preview_measure;
  widget_class->snapshot = ember_export_preview_snapshot;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_IMG);
}

static void
ember_export_preview_init(EmberExportPreview *self)
{
}
