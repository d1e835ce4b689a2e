#include "ember-export.h"

#include "ember-copies.h"
#include "ember-held-text.h"
#include "ember-writers.h"

#include "ember-lines.h"
#include "ember-redaction.h"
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

GStrv
ember_data_export_list_notes(const EmberDataExport *self)
{
  const EmberSnapshot *snapshot = self->snapshot;
  g_auto(GStrv) losses = ember_writer_list_losses(self->writer, snapshot->profile);
  g_autoptr(GStrvBuilder) notes = g_strv_builder_new();
  g_autofree char *held_parts = ember_describe_held_parts(snapshot);

  if (held_parts != NULL)
    g_strv_builder_add(notes, held_parts);
  g_strv_builder_addv(notes, (const char **) losses);
  if (snapshot->costs_are_estimated && !self->writer->needs_stacks)
    g_strv_builder_add(notes,
                       _("The filters acted on estimated stacks, so the calls are estimated."));
  if (snapshot->query->filters->len > 0 && (self->writer->holds & EMBER_HOLDS_LINES) &&
      (snapshot->profile->features & EMBER_HAS_LINES))
    g_strv_builder_add(notes, _("Filtered stacks have no source lines."));
  return g_strv_builder_end(notes);
}

EmberProfile *
ember_data_export_make_profile(const EmberDataExport *self, GCancellable *cancellable,
                               GError **error)
{
  const EmberWriter *writer = self->writer;
  const EmberExportFlags flags = (writer->needs_stacks ? EMBER_EXPORT_STACKS : 0) |
                                 (writer->holds & EMBER_HOLDS_EVENTS ? EMBER_EXPORT_ALL_EVENTS : 0);
  g_autoptr(EmberProfile) profile =
      ember_snapshot_to_profile(self->snapshot, flags, cancellable, error);

  if (profile == NULL)
    return NULL;
  if (!(profile->features & (EMBER_HAS_STACKS | EMBER_HAS_GRAPH))) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_EMPTY,
                        _("These parts, times and filters leave no cost to write"));
    return NULL;
  }
  if (writer->holds & EMBER_HOLDS_LINES) {
    g_autoptr(EmberProfile) without_lines = g_steal_pointer(&profile);

    profile = ember_profile_add_lines(without_lines, self->snapshot->query, &self->symbols,
                                      cancellable, error);
  }
  if (profile != NULL && !self->full_command)
    ember_profile_redact(profile);
  return g_steal_pointer(&profile);
}

gboolean
ember_data_export_save(const EmberDataExport *self, const EmberProfile *profile, const char *path,
                       GCancellable *cancellable, GError **error)
{
  if (!ember_writer_save(self->writer, profile, path, cancellable, error))
    return FALSE;
  ember_copies_note_export(path, self->snapshot->profile);
  return TRUE;
}

EmberPictureRequest *
ember_picture_request_new(EmberPicture *picture, const EmberPictureSetup *setup)
{
  EmberPictureRequest *self = g_new(EmberPictureRequest, 1);

  self->picture = ember_picture_ref(picture);
  self->setup = *setup;
  self->setup.title = self->title = g_strdup(setup->title);
  self->setup.subtitle = self->subtitle = g_strdup(setup->subtitle);
  return self;
}

void
ember_picture_request_free(EmberPictureRequest *self)
{
  ember_picture_unref(self->picture);
  g_free(self->title);
  g_free(self->subtitle);
  g_free(self);
}

void
ember_export_free(EmberExport *self)
{
  g_clear_pointer(&self->picture_request, ember_picture_request_free);
  g_clear_pointer(&self->svg, g_bytes_unref);
  g_clear_pointer(&self->snapshot, ember_snapshot_unref);
  ember_symbol_options_clear(&self->symbols);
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
  const EmberDataExport data = { self->snapshot, self->target.writer, self->full_command,
                                 self->symbols };
  g_autoptr(EmberProfile) profile = ember_data_export_make_profile(&data, cancellable, error);

  return profile != NULL && ember_data_export_save(&data, profile, self->path, cancellable, error);
}

gboolean
ember_export_save(const EmberExport *self, GCancellable *cancellable, GError **error)
{
  if (!ember_save_check(self->path, error))
    return FALSE;
  return self->target.writer != NULL ? save_data(self, cancellable, error)
                                     : save_picture(self, cancellable, error);
}
