/* Writes flame graphs and treemaps as one SVG that stands alone: real text, a tooltip on each
 * frame, and a script that zooms and searches in a browser. It looks complete without the script.
 */
#pragma once

#include "ember-flame-svg-options.h"
#include "ember-panel-set.h"
#include "ember-picture-format.h"

/* The defaults, for light or dark. */
EmberFlameSvgOptions ember_flame_svg_options_new(gboolean dark);

/* Lays the panels of @panel_set out anew at the picture's size, each with the zoom that it has.
 * Fails before it writes a picture that is too large to become @format at @scale. */
GBytes *ember_flame_svg_write(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options,
                              EmberPictureFormat format, double scale, GError **error);
