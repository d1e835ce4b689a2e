/* The frames of an exported picture. Each is a group of its tooltip, its box and maybe its label,
 * with what ember-flame-svg.js needs in data-f: "LEVEL KIND NAME-LENGTH X WIDTH COST".
 * The area of a treemap's box includes headers, so its share of the cost is in data-share. A
 * tooltip starts with the name, unless that is in data-name. */
#pragma once

#include "ember-flame-svg-options.h"
#include "ember-layout.h"

/* Appends the boxes of @layout, in its viewport's coordinates. The root is @root_width wide, which
 * is more than the viewport's width if the style states a total. */
void ember_flame_svg_append_frames(GString *svg, EmberLayout *layout, double root_width,
                                   const EmberFlameSvgOptions *options);

/* That call writes at least so many elements. */
guint64 ember_flame_svg_count_elements(const EmberLayout *layout);
