#include "ember-export-target.h"

#include "ember-writers.h"

#include "ember-save.h"
#include "ember-snapshot-profile.h"

#include <glib/gi18n.h>

GArray *
ember_export_targets_list(gboolean with_pictures)
{
  const EmberExportTarget pictures[] = {
    { "svg", "SVG", _("For browsers, with tooltips"), ".svg", EMBER_PICTURE_SVG },
    { "png", "PNG", _("For chats and slides"), ".png", EMBER_PICTURE_PNG },
    { "pdf", "PDF", _("For print"), ".pdf", EMBER_PICTURE_PDF },
  };
  GArray *targets = g_array_new(FALSE, FALSE, sizeof(EmberExportTarget));

  if (with_pictures)
    g_array_append_vals(targets, pictures, G_N_ELEMENTS(pictures));
  for (const EmberWriter *const *writer = ember_writers_get_all(); *writer != NULL; writer++) {
    const EmberExportTarget target = {
      .id = (*writer)->id,
      .title = _((*writer)->title),
      .description = _("Data for other tools"),
      .extension = (*writer)->extension,
      .writer = *writer,
    };

    g_array_append_val(targets, target);
  }
  return targets;
}

EmberPictureRequest *
ember_picture_request_new(EmberPicture *picture, const EmberPictureSetup *setup)
{
  EmberPictureRequest *self = g_new(EmberPictureRequest, 1);

  self->picture = ember_picture_ref(picture);
  self->setup = *setup;
  self->setup.title = self->title = g_strdup(setup->title);
  return self;
}

void
ember_picture_request_free(EmberPictureRequest *self)
{
  ember_picture_unref(self->picture);
  g_free(self->title);
  g_free(self);
}

void
ember_export_free(EmberExport *self)
{
  g_clear_pointer(&self->picture_request, ember_picture_request_free);
  g_clear_pointer(&self->svg, g_bytes_unref);
  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  g_free(self->path);
  g_free(self);
}

static gboolean
save_picture(const EmberExport *self, GCancellable *cancellable, GError **error)
{
  g_autoptr(GBytes) svg =
      self->svg != NULL
          ? g_bytes_ref(self->svg)
          : ember_picture_write_svg(self->picture_request->picture, &self->picture_request->setup,
                                    cancellable, error);
  g_autoptr(GBytes) file =
      svg != NULL ? ember_picture_convert(svg, self->target.image, self->scale, error) : NULL;

  return file != NULL && ember_save_bytes(self->path, file, cancellable, error);
}

static gboolean
save_data(const EmberExport *self, GCancellable *cancellable, GError **error)
{
  const EmberWriter *writer = self->target.writer;
  const EmberExportFlags flags = (writer->needs_stacks ? EMBER_EXPORT_STACKS : 0) |
                                 (writer->holds & EMBER_HOLDS_EVENTS ? EMBER_EXPORT_ALL_EVENTS : 0);
  g_autoptr(EmberProfile) profile =
      ember_snapshot_to_profile(self->snapshot, flags, cancellable, error);

  return profile != NULL && ember_writer_save(writer, profile, self->path, cancellable, error);
}

gboolean
ember_export_save(const EmberExport *self, GCancellable *cancellable, GError **error)
{
  return self->target.writer != NULL ? save_data(self, cancellable, error)
                                     : save_picture(self, cancellable, error);
}
