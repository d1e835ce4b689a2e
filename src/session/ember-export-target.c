#include "ember-export-target.h"

#include "ember-writers.h"

#include "ember-save.h"
#include "ember-snapshot-profile.h"

#include <glib/gi18n.h>

GArray *
ember_export_targets_list(gboolean with_pictures)
{
  const EmberExportTarget pictures[] = {
    { "svg", "SVG", _("For browsers, with tooltips"), ".svg", EMBER_IMAGE_SVG },
    { "png", "PNG", _("For chats and slides"), ".png", EMBER_IMAGE_PNG },
    { "pdf", "PDF", _("For print"), ".pdf", EMBER_IMAGE_PDF },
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

EmberSketch *
ember_sketch_new(EmberDrawing *drawing, const EmberPage *page)
{
  EmberSketch *self = g_new(EmberSketch, 1);

  self->drawing = ember_drawing_ref(drawing);
  self->page = *page;
  self->page.title = self->title = g_strdup(page->title);
  return self;
}

void
ember_sketch_free(EmberSketch *self)
{
  ember_drawing_unref(self->drawing);
  g_free(self->title);
  g_free(self);
}

void
ember_export_free(EmberExport *self)
{
  g_clear_pointer(&self->sketch, ember_sketch_free);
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
          : ember_drawing_write_svg(self->sketch->drawing, &self->sketch->page, cancellable, error);
  g_autoptr(GBytes) file =
      svg != NULL ? ember_image_convert(svg, self->target.image, self->scale, error) : NULL;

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
