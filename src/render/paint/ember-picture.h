/* Something that can be exported as a picture. It holds all that it needs, apart from the view
 * that made it, so that a worker can write its SVG at any time. Reference-counted. */
#pragma once

#include "ember-picture-format.h"

/* What the user chooses when exporting. */
typedef struct {
  const char *title; /* may be empty */
  double width;
  gboolean dark;
  gboolean full_command; /* without it, command lines are cut as ember-redaction.h says */
  const char *subtitle;  /* NULL or empty for the picture's own */
  guint max_depth;       /* of a flame graph's stacks; 0 fits the height to what can be seen */
  double min_width;      /* of its frames; 0 for the default */
  /* What the SVG is to become. A picture that may be too large for that fails early. */
  EmberPictureFormat format;
  double scale;
} EmberPictureSetup;

/* Called on a worker, one call at a time. */
typedef GBytes *(*EmberDrawFunc)(gpointer subject, const EmberPictureSetup *setup,
                                 GCancellable *cancellable, GError **error);

/* The fields are public and read-only. */
typedef struct {
  char *kind;            /* translated, such as "Flame Graph": the default title */
  double width;          /* the width on screen, or 0 if the picture decides its own size */
  gboolean has_subtitle; /* its maker sets these two, if it heeds those fields of the setup */
  gboolean has_depth;

  /* Private. */
  EmberDrawFunc draw;
  gpointer subject;
  GDestroyNotify free_subject;
  GMutex lock;
} EmberPicture;

/* Takes @subject, which may be freed on any thread. */
EmberPicture *ember_picture_new(const char *kind, double width, EmberDrawFunc draw,
                                gpointer subject, GDestroyNotify free_subject);
EmberPicture *ember_picture_ref(EmberPicture *self);
void ember_picture_unref(EmberPicture *self);

/* Blocks. Any thread may call it. */
GBytes *ember_picture_write_svg(EmberPicture *self, const EmberPictureSetup *setup,
                                GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPicture, ember_picture_unref)
