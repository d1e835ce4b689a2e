#include "ember-timeline-cairo.h"

#define OPAQUE 0xff000000U

typedef struct {
  EmberCanvas canvas;
  EmberLabels *labels;
  cairo_t *cr;
  guchar *pixels;
  gsize stride;
  int width; /* in the image's own pixels */
  int height;
  int scale;
} Image;

/* A busy view has tens of thousands of boxes one pixel wide, each a microsecond or two through
 * cairo. They are opaque and lie on whole pixels, so they are stored directly. */
static void
fill(EmberCanvas *canvas, int x, int y, int width, int height, EmberColor color, const char *title)
{
  const Image *image = (Image *) canvas;
  const int left = MAX(x * image->scale, 0);
  const int right = MIN((x + width) * image->scale, image->width);
  const int bottom = MIN((y + height) * image->scale, image->height);

  for (int row = MAX(y * image->scale, 0); row < bottom; row++) {
    guint32 *pixels = (guint32 *) (gpointer) (image->pixels + row * image->stride);

    for (int column = left; column < right; column++)
      pixels[column] = OPAQUE | color;
  }
}

static double
write_with(typeof(ember_labels_draw) *draw, EmberCanvas *canvas, const char *text, double x,
           double middle, double room, EmberColor color)
{
  const Image *image = (Image *) canvas;
  double width;

  cairo_surface_mark_dirty(cairo_get_target(image->cr));
  ember_color_set_source(image->cr, color);
  width = draw(image->labels, image->cr, text, x, middle, room);
  cairo_surface_flush(cairo_get_target(image->cr));
  return width;
}

static double
write_text(EmberCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  return write_with(ember_labels_draw, canvas, text, x, middle, room, color);
}

static double
write_name(EmberCanvas *canvas, const char *name, double x, double middle, double room,
           EmberColor color)
{
  return write_with(ember_labels_draw_name, canvas, name, x, middle, room, color);
}

cairo_surface_t *
ember_timeline_paint(const EmberTimelinePainter *painter, EmberLabels *labels, int scale)
{
  cairo_surface_t *surface = cairo_image_surface_create(
      CAIRO_FORMAT_ARGB32, painter->viewport.width * scale, painter->viewport.height * scale);

  cairo_surface_set_device_scale(surface, scale, scale);

  Image image = {
    .canvas = { fill, write_text, write_name },
    .labels = labels,
    .cr = cairo_create(surface),
    .pixels = cairo_image_surface_get_data(surface),
    .stride = cairo_image_surface_get_stride(surface),
    .width = cairo_image_surface_get_width(surface),
    .height = cairo_image_surface_get_height(surface),
    .scale = scale,
  };

  ember_color_set_source(image.cr, ember_theme_get(painter->palette.dark)->background);
  cairo_paint(image.cr);
  cairo_surface_flush(surface);
  ember_timeline_painter_draw(painter, &image.canvas);
  cairo_surface_mark_dirty(surface);
  cairo_destroy(image.cr);
  return surface;
}
