/* What every part of a timeline is drawn with: the canvas that the screen or an exported picture
 * brings, and the painter's settings. */
#pragma once

#include "ember-palette.h"
#include "ember-timeline-layout.h"

typedef struct _EmberCanvas EmberCanvas;

/* Lengths are in pixels, and what lies outside the viewport is the canvas's to clip. */
struct _EmberCanvas {
  /* @title, which may be NULL, says what the rectangle is. */
  void (*fill)(EmberCanvas *self, int x, int y, int width, int height, EmberColor color,
               const char *title);
  /* One line, centred on @middle. Returns the width that it used of @room. */
  double (*write)(EmberCanvas *self, const char *text, double x, double middle, double room,
                  EmberColor color);
  /* The same for a function's name, of which it keeps the part that tells it apart. */
  double (*write_name)(EmberCanvas *self, const char *name, double x, double middle, double room,
                       EmberColor color);
};

typedef struct {
  const EmberTimelineLayout *layout;
  EmberChartViewport viewport;
  int grain; /* the width of the narrowest box */
  EmberPalette palette;
  EmberColor *colors;    /* a cache by function, zeroed whenever the palette changes */
  guint32 selected;      /* the function whose boxes are underlined, or EMBER_NONE */
  const guint8 *matches; /* by function, or NULL: the others are faded */
  int indent;            /* room before a track's name */
  gboolean for_export;   /* numbers ignore the locale, and parts go by their names */
  gboolean full_command; /* without it, an export cuts the command lines in names */
  /* May be NULL, for the names as they are. */
  const char *(*get_name)(gpointer user_data, guint32 function);
  gpointer user_data;
} EmberTimelinePainter;
