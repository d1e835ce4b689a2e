/* Decides which stretches of a program or library to disassemble for a function, and how the
 * profile's addresses translate to the file's own.
 *
 * Callgrind writes the file's own addresses. A sampling profiler writes those, or offsets into the
 * file, or addresses in the running process, and does not say which; the file's sections and
 * symbols tell. */
#pragma once

#include "ember-annotation.h"
#include "ember-objdump.h"

typedef struct {
  guint64 start;
  guint64 end; /* exclusive */
} EmberRange;

typedef struct {
  guint64 bias; /* added to a profile's address; it may wrap around */
  /* If not 0, a function of at most a page starts here, which processes loaded at different pages.
   */
  guint64 window;
} EmberTranslation;

/* The file's own address for one of the profile. */
guint64 ember_translate_address(EmberTranslation translation, guint64 address);

typedef struct {
  EmberTranslation translation;
  GArray *ranges; /* EmberRange, in order and apart */
} EmberObjectMap;

/* Blocks, and may run objdump on @path, which is absolute. */
gboolean ember_object_map_init(EmberObjectMap *self, const EmberAnnotation *annotation,
                               const char *path, EmberObjdump *objdump, GCancellable *cancellable,
                               GError **error);
void ember_object_map_clear(EmberObjectMap *self);

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(EmberObjectMap, ember_object_map_clear)
