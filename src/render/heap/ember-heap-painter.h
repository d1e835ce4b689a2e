/* What the heap over time looks like: stacked bands between two axes, the peak, the chosen moment
 * or range, and a legend with each band's size. One description serves the screen and the exported
 * picture, which each bring a canvas. */
#pragma once

#include "ember-color.h"
#include "ember-cost-text.h"
#include "ember-heap-history.h"
#include "ember-rect.h"
#include "ember-time-window.h"

typedef struct {
  double x;
  double y;
} EmberVertex;

typedef struct _EmberHeapCanvas EmberHeapCanvas;

struct _EmberHeapCanvas {
  /* @title, which may be NULL, says what the polygon is. */
  void (*fill)(EmberHeapCanvas *self, const EmberVertex *vertices, guint n_vertices,
               EmberColor color, double opacity, const char *title);
  /* One line from @x, centred on @middle and cut to @room. */
  void (*write)(EmberHeapCanvas *self, const char *text, double x, double middle, double room,
                EmberColor color);
  double (*measure)(EmberHeapCanvas *self, const char *text);
};

/* A plain value. Lengths are in pixels, and times are those of the history. */
typedef struct {
  const EmberHeapHistory *history;
  EmberTimeWindow window;
  double width;
  double height;
  double line_height;
  gboolean dark;
  gboolean for_export; /* numbers ignore the locale */

  gboolean has_choice;
  gint64 from; /* these are equal for a moment */
  gint64 to;
  guint32 pointed;       /* the point that the legend gives in place of that, or EMBER_NONE */
  guint32 selected;      /* a function, or EMBER_NONE */
  const guint8 *matches; /* by function, or NULL: the other bands are faded */
  const char *names[EMBER_HEAP_MAX_BANDS];
} EmberHeapPainter;

/* The caller has painted the background. */
void ember_heap_painter_draw(const EmberHeapPainter *self, EmberHeapCanvas *canvas);

/* The area between the axes. */
EmberRect ember_heap_painter_get_plot(const EmberHeapPainter *self);
double ember_heap_painter_get_x(const EmberHeapPainter *self, double time);
/* The time at @x, or at the nearer edge of the plot. */
gint64 ember_heap_painter_get_time(const EmberHeapPainter *self, double x);
/* The point that a click at @x means. A spike is hard to aim at, so with lifetimes the peak is
 * taken from a few pixels away, and otherwise the highest point that is drawn at @x. */
guint32 ember_heap_painter_find_point(const EmberHeapPainter *self, double x);
/* The band that is drawn at a place, in the plot or in the legend; else EMBER_NONE. */
guint32 ember_heap_painter_find_band(const EmberHeapPainter *self, double x, double y);
/* The point whose sizes the legend gives. */
guint32 ember_heap_painter_get_legend_point(const EmberHeapPainter *self);
/* When that is, such as "1.25 s" or "Snapshot 3". */
char *ember_heap_painter_describe_legend(const EmberHeapPainter *self);
