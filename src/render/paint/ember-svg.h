/* Writing SVG into a GString: text that stays text, and numbers that ignore the locale. */
#pragma once

#include "ember-color.h"

/* A font stack that looks alike on every desktop. */
#define EMBER_SVG_FONT "Cantarell, 'Segoe UI', 'Helvetica Neue', Arial, sans-serif"
/* A generous mean width of its glyphs, as a share of the font size. */
#define EMBER_SVG_GLYPH_WIDTH 0.56

/* Opens the document and paints its background. The caller ends it with "</svg>". */
void ember_svg_begin(GString *svg, double width, double height, const char *font, double font_size,
                     EmberColor background);

/* Appends @text, which is UTF-8, as content or as the value of an attribute. Each character that
 * XML cannot hold, and each control character, becomes U+FFFD. */
void ember_svg_append_text(GString *svg, const char *text);
/* The same, cut with an ellipsis to fit in @columns mean glyph widths. Appends nothing and returns
 * FALSE if too little would fit to be of use. */
gboolean ember_svg_append_fitted(GString *svg, const char *text, double columns);
/* The same for a function's name, of which it keeps the part that tells it apart. */
gboolean ember_svg_append_name(GString *svg, const char *name, double columns);
/* The width of @text in mean glyph widths, estimated without a font. */
double ember_svg_measure(const char *text);

/* Appends @value with at most @decimals places, of which there may be 6. */
void ember_svg_append_number(GString *svg, double value, guint decimals);
/* These append a blank and name="value". */
void ember_svg_set_number(GString *svg, const char *name, double value);
void ember_svg_set_color(GString *svg, const char *name, EmberColor color);
void ember_svg_set_text(GString *svg, const char *name, const char *text);
/* Appends x, y, width and height. */
void ember_svg_set_bounds(GString *svg, double x, double y, double width, double height);
