/* The frames of an exported picture. Each is a group of its tooltip, its box and maybe its label,
 * with what ember-flame-svg.js needs in data-f: "LEVEL KIND NAME-LENGTH X WIDTH COST".
 * The area of a treemap's box includes headers, so its share of the cost is in data-share. */
#pragma once

#include "ember-flame-svg-options.h"
#include "ember-layout.h"

/* Appends the boxes of @layout, in its viewport's coordinates. */
void ember_flame_svg_append_frames(GString *svg, EmberLayout *layout,
                                   const EmberFlameSvgOptions *options);

/* That call writes at least so many elements. */
guint64 ember_flame_svg_count_elements(const EmberLayout *layout);
