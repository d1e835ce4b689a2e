#include "ember-picture.h"

EmberPicture *
ember_picture_new(const char *kind, double width, EmberDrawFunc draw, gpointer subject,
                  GDestroyNotify free_subject)
{
  EmberPicture *self = g_atomic_rc_box_new0(EmberPicture);

  self->kind = g_strdup(kind);
  self->width = width;
  self->draw = draw;
  self->subject = subject;
  self->free_subject = free_subject;
  g_mutex_init(&self->lock);
  return self;
}

EmberPicture *
ember_picture_ref(EmberPicture *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_picture(gpointer data)
{
  EmberPicture *self = data;

  self->free_subject(self->subject);
  g_mutex_clear(&self->lock);
  g_free(self->kind);
}

void
ember_picture_unref(EmberPicture *self)
{
  g_atomic_rc_box_release_full(self, clear_picture);
}

GBytes *
ember_picture_write_svg(EmberPicture *self, const EmberPictureSetup *setup,
                        GCancellable *cancellable, GError **error)
{
  G_GNUC_UNUSED g_autoptr(GMutexLocker) locker = g_mutex_locker_new(&self->lock);

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  return self->draw(self->subject, setup, cancellable, error);
}
