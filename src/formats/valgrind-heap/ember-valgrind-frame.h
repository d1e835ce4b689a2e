/* A frame as Valgrind's tools print it: "0x4005F4: NAME (FILE:LINE)" or "0x4005F4: NAME (in
 * OBJECT)".
 */
#pragma once

#include "ember-builder.h"

/* Returns its location. Text of another form is a name as it stands. */
guint32 ember_valgrind_add_frame(EmberBuilder *builder, EmberText text);
/* Whether it is in the functions that Valgrind puts in the place of malloc() and its like. */
gboolean ember_valgrind_frame_is_replacement(EmberText text);
