/* Opaque sRGB colours, and the few that every picture shares in light and in dark. */
#pragma once

#include <cairo.h>
#include <glib.h>

/* 0xRRGGBB */
typedef guint32 EmberColor;

#define EMBER_COLOR_TEXT_SIZE 8

typedef struct {
  EmberColor background; /* that of a libadwaita view */
  EmberColor text;
  EmberColor dim_text;
  EmberColor rule;    /* grid lines and borders */
  EmberColor neutral; /* a box that is no function */
  EmberColor accent;
} EmberTheme;

const EmberTheme *ember_theme_get(gboolean dark);

/* From the OKLCH space, where equal lightness (0 to 1) looks equally light whatever the hue (in
 * degrees). A chroma that a screen cannot show is clipped. */
EmberColor ember_color_from_oklch(double lightness, double chroma, double hue);
/* @from at an @amount of 0, @to at 1. */
EmberColor ember_color_mix(EmberColor from, EmberColor to, double amount);
/* The contrast ratio of WCAG, from 1 to 21. */
double ember_color_contrast(EmberColor first, EmberColor second);
/* The colour for text on @fill, with a contrast of at least 4.5. */
EmberColor ember_color_ink(EmberColor fill);

void ember_color_set_source(cairo_t *cr, EmberColor color);
/* Fills @buffer with "#rrggbb" and returns it. */
const char *ember_color_text(char buffer[EMBER_COLOR_TEXT_SIZE], EmberColor color);
/* Reads "#rrggbb". */
gboolean ember_color_parse(const char *text, EmberColor *color);
