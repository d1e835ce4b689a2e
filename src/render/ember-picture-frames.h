/* The frames of an exported picture. Each is a group of its tooltip, its box and maybe its label,
 * with what ember-picture.js needs in data-f: "LEVEL KIND NAME-LENGTH X WIDTH FIGURE". */
#pragma once

#include "ember-picture.h"

/* Appends the boxes of @layout, in its viewport's coordinates. */
void ember_picture_append_frames(GString *svg, const EmberLayout *layout,
                                 const EmberPictureOptions *options);
