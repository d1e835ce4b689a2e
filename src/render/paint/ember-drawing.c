#include "ember-drawing.h"

EmberDrawing *
ember_drawing_new(const char *kind, double width, EmberDrawFunc draw, gpointer subject,
                  GDestroyNotify free_subject)
{
  EmberDrawing *self = g_atomic_rc_box_new0(EmberDrawing);

  self->kind = g_strdup(kind);
  self->width = width;
  self->draw = draw;
  self->subject = subject;
  self->free_subject = free_subject;
  g_mutex_init(&self->lock);
  return self;
}

EmberDrawing *
ember_drawing_ref(EmberDrawing *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_drawing(gpointer data)
{
  EmberDrawing *self = data;

  self->free_subject(self->subject);
  g_mutex_clear(&self->lock);
  g_free(self->kind);
}

void
ember_drawing_unref(EmberDrawing *self)
{
  g_atomic_rc_box_release_full(self, clear_drawing);
}

GBytes *
ember_drawing_write_svg(EmberDrawing *self, const EmberPage *page, GCancellable *cancellable,
                        GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return self->draw(self->subject, page, cancellable, error);
}
