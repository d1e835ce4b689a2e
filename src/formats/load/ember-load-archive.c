#include "ember-load-archive.h"

#include "ember-archive.h"
#include "ember-gathering.h"
#include "ember-limits.h"

#include <glib/gi18n.h>

typedef struct {
  EmberLoading *loading;
  const char *path;
  EmberGathering *gathering;
  guint64 n_taken;
  guint n_members;
  char *damage;
} Unpacking;

/* The members' own streams watch their memory. This watches that of all together. */
static gboolean
watch_archive(gsize n_taken, gpointer user_data, GError **error)
{
  Unpacking *self = user_data;

  self->n_taken += n_taken;
  ember_loading_report_progress(self->loading, n_taken);
  if (self->n_members > EMBER_MAX_PARTS) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                _("the archive has more than %u files, which is the limit"), EMBER_MAX_PARTS);
    return FALSE;
  }
  return ember_loading_can_go_on(self->loading, ember_gathering_get_size(self->gathering),
                                 self->n_taken, error);
}

static gboolean
read_member(Unpacking *self, const char *name, EmberStream *member, GError **error)
{
  g_autofree char *path =
      g_strconcat(self->path, "/", name + (g_str_has_prefix(name, "./") ? 2 : 0), NULL);
  GError *failure = NULL;
  EmberBuilder *builder;

  self->n_members++;
  if (ember_is_passed_over(ember_skip_folders(name)) ||
      !ember_gathering_wants(self->gathering, path))
    return TRUE;
  builder = ember_load_stream(self->loading, path, member, &failure);
  if (builder == NULL)
    return ember_gathering_add_failure(self->gathering, failure, error);
  ember_gathering_add(self->gathering, path, builder);
  return TRUE;
}

static gboolean
read_members(Unpacking *self, EmberStream *stream, GError **error)
{
  g_autoptr(EmberArchive) archive = ember_archive_new(stream);
  gboolean sound = TRUE;

  self->n_taken = self->n_members = 0;
  ember_stream_set_watch(stream, watch_archive, self);
  while (sound && ember_stream_check(stream)) {
    const char *name = NULL;
    g_autoptr(EmberStream) member = ember_archive_open_next(archive, &name);

    if (member == NULL)
      break;
    sound = read_member(self, name, member, error);
  }
  if (sound)
    ember_stream_drain(stream);
  ember_stream_set_watch(stream, NULL, NULL);

  if (sound && ember_stream_get_error(stream) != NULL) {
    g_propagate_error(error, g_error_copy(ember_stream_get_error(stream)));
    ember_name_file_in_error(error, self->path);
    return FALSE;
  }
  if (self->damage == NULL && ember_archive_get_damage(archive) != NULL) {
    g_autofree char *name = ember_describe_path(self->path);

    self->damage = g_strdup_printf("%s: %s", name, ember_archive_get_damage(archive));
  }
  return sound;
}

static gboolean
read_again(Unpacking *self, GError **error)
{
  g_autoptr(EmberStream) stream =
      ember_file_get_size(self->path) > 0
          ? ember_stream_open(self->path, self->loading->cancellable, NULL)
          : NULL;

  if (stream != NULL)
    return read_members(self, stream, error);
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                      _("the archive holds one recording twice, and cannot be read a second time "
                        "without the copy. Save it as a file, and open that."));
  ember_name_file_in_error(error, self->path);
  return FALSE;
}

static EmberBuilder *
finish(const Unpacking *self, GError **error)
{
  EmberBuilder *builder =
      ember_gathering_finish(self->gathering, self->damage == NULL ? error : NULL);
  GPtrArray *paths;

  if (builder == NULL) {
    if (self->damage != NULL)
      g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, self->damage);
    return NULL;
  }
  if (self->damage != NULL)
    ember_builder_add_damage(builder, self->damage);
  paths = ember_builder_get_profile(builder)->paths;
  g_ptr_array_set_size(paths, 0);
  g_ptr_array_add(paths, g_strdup(self->path));
  return builder;
}

static EmberBuilder *
load_archive(EmberLoading *loading, const char *path, EmberStream *stream, GError **error)
{
  g_autoptr(EmberGathering) gathering = ember_gathering_new(path, EMBER_FILES_ARCHIVE);
  Unpacking self = { loading, path, gathering };
  EmberBuilder *builder = NULL;

  g_debug("%s: an archive", path);
  if (read_members(&self, stream, error) &&
      (!ember_gathering_restart_without_copies(gathering) || read_again(&self, error)))
    builder = finish(&self, error);
  g_free(self.damage);
  return builder;
}

EmberBuilder *
ember_load_stream_or_archive(EmberLoading *loading, const char *path, EmberStream *stream,
                             GError **error)
{
  return ember_archive_sniff(stream) ? load_archive(loading, path, stream, error)
                                     : ember_load_stream(loading, path, stream, error);
}

EmberBuilder *
ember_load_file_or_archive(EmberLoading *loading, const char *path, GError **error)
{
  g_autoptr(EmberStream) stream = ember_stream_open(path, loading->cancellable, error);

  if (stream == NULL) {
    ember_name_file_in_error(error, path);
    return NULL;
  }
  return ember_archive_sniff(stream) ? load_archive(loading, path, stream, error)
                                     : ember_load_opened_file(loading, path, stream, error);
}
