/* The label of a closed fold: as many of its frames as fit, and how many are left out. */
#pragma once

#include "ember-frame-style.h"
#include "ember-labels.h"

#define EMBER_OPEN_MARK "▾ "

/* As ember_labels_draw(). The frames of the layout's featured function and of a search's matches
 * are named first. */
double ember_fold_draw_label(const EmberFold *fold, const EmberLayout *layout,
                             const EmberFrameStyle *style, EmberLabels *labels, cairo_t *cr,
                             double x, double middle, double max_width);
