/* Joins profiles by remapping their ids. Events are matched by name and unit, and functions by
 * identity. This is how files load in parallel, how runs come to share their functions, and how
 * functions are renamed and merged. */
#pragma once

#include "ember-builder.h"

typedef enum {
  EMBER_PARTS_APART,  /* the other's parts follow as new ones */
  EMBER_PARTS_BY_KEY, /* it read a later piece of the same file: parts with one key are one */
} EmberPartJoin;

/* Moves everything from @other, its error too, and frees it. Pointers into the
 * profile of @self do not last across this call. */
void ember_builder_absorb(EmberBuilder *self, EmberBuilder *other, EmberPartJoin join);

/* @function, of any profile, with the strings of this builder. */
EmberFunctionInfo ember_builder_import_function(EmberBuilder *self,
                                                const EmberFunctionInfo *function);

/* Copies the parts of @profile that @wanted marks, one byte each, and all its events, functions,
 * locations and nodes. In an empty builder that keeps positions, those keep their ids. */
void ember_builder_add_parts(EmberBuilder *self, const EmberProfile *profile, const guint8 *wanted);

/* Copies @profile, with its parts and series apart and after those already there. @functions has
 * the id in this builder of each of its functions; several may have the same. */
void ember_builder_add_profile(EmberBuilder *self, const EmberProfile *profile,
                               const guint32 *functions);
/* The same with other files and lines: @locations stand in for those of @profile. */
void ember_builder_add_relocated_profile(EmberBuilder *self, const EmberProfile *profile,
                                         const guint32 *functions, const EmberLocation *locations);
