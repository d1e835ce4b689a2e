#include "ember-heap-cairo.h"

typedef struct {
  EmberHeapCanvas canvas;
  EmberLabels *labels;
  cairo_t *cr;
} Screen;

static void
fill(EmberHeapCanvas *canvas, const EmberVertex *vertices, guint n_vertices, EmberColor color,
     double opacity, const char *title)
{
  cairo_t *cr = ((Screen *) canvas)->cr;

  cairo_new_path(cr);
  for (guint i = 0; i < n_vertices; i++)
    cairo_line_to(cr, vertices[i].x, vertices[i].y);
  cairo_set_source_rgba(cr, (color >> 16 & 0xff) / 255.0, (color >> 8 & 0xff) / 255.0,
                        (color & 0xff) / 255.0, opacity);
  cairo_fill(cr);
}

static void
write_text(EmberHeapCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  const Screen *screen = (Screen *) canvas;

  ember_color_set_source(screen->cr, color);
  ember_labels_draw(screen->labels, screen->cr, text, x, middle, room);
}

static double
measure(EmberHeapCanvas *canvas, const char *text)
{
  return ember_labels_measure(((Screen *) canvas)->labels, text);
}

void
ember_heap_paint(const EmberHeapPainter *painter, EmberLabels *labels, cairo_t *cr)
{
  Screen screen = { { fill, write_text, measure }, labels, cr };

  ember_color_set_source(cr, ember_theme_get(painter->dark)->background);
  cairo_paint(cr);
  ember_heap_painter_draw(painter, &screen.canvas);
}
