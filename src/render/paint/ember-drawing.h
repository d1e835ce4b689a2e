/* Something that can be exported as a picture. It holds all that it needs, apart from the view
 * that made it, so that a worker can write its SVG at any time. Reference-counted. */
#pragma once

#include "ember-basics.h"

/* What the user chooses when exporting. */
typedef struct {
  const char *title; /* may be empty */
  double width;
  gboolean dark;
} EmberPage;

/* Called on a worker, one call at a time. */
typedef GBytes *(*EmberDrawFunc)(gpointer subject, const EmberPage *page, GCancellable *cancellable,
                                 GError **error);

/* The fields are public and read-only. */
typedef struct {
  char *kind;   /* translated, such as "Flame Graph": the default title */
  double width; /* the width on screen, or 0 if the drawing decides its own size */

  /* Private. */
  EmberDrawFunc draw;
  gpointer subject;
  GDestroyNotify free_subject;
  GMutex lock;
} EmberDrawing;

/* Takes @subject, which may be freed on any thread. */
EmberDrawing *ember_drawing_new(const char *kind, double width, EmberDrawFunc draw,
                                gpointer subject, GDestroyNotify free_subject);
EmberDrawing *ember_drawing_ref(EmberDrawing *self);
void ember_drawing_unref(EmberDrawing *self);

/* Blocks. Any thread may call it. */
GBytes *ember_drawing_write_svg(EmberDrawing *self, const EmberPage *page,
                                GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberDrawing, ember_drawing_unref)
