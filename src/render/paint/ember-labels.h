/* One-line labels for cairo, fast enough for hundreds in a frame: each text is shaped once, and
 * cut with an ellipsis when it is drawn. One thread at a time. */
#pragma once

#include <pango/pangocairo.h>

typedef struct _EmberLabels EmberLabels;

/* Uses the font of @context. Make a new one when that changes. */
EmberLabels *ember_labels_new(PangoContext *context);
void ember_labels_free(EmberLabels *self);

/* The height of a line. */
double ember_labels_get_height(const EmberLabels *self);
double ember_labels_measure(EmberLabels *self, const char *text);

/* Draws @text in the current source from @x, centred on @middle, within @max_width. Returns the
 * width used, which is 0 if too little would fit to be of use. */
double ember_labels_draw(EmberLabels *self, cairo_t *cr, const char *text, double x, double middle,
                         double max_width);
/* The same for a function's name, of which it keeps the part that tells it apart. */
double ember_labels_draw_name(EmberLabels *self, cairo_t *cr, const char *name, double x,
                              double middle, double max_width);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberLabels, ember_labels_free)
