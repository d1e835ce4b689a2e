#include "ember-code-files.h"

#include "ember-embedded-sources.h"

#include <glib/gi18n.h>

EmberFileFinder *
ember_code_finder_new(const EmberQuery *query, const EmberSymbolOptions *options)
{
  const EmberProfile *profile = query->profile;
  guint32 part = 0;

  while (part < profile->n_parts && !query->active_parts[part])
    part++;
  if (part == profile->n_parts)
    return ember_file_finder_new(options, NULL);

  EmberFileFinder *finder = ember_file_finder_new(options, profile->parts[part].path);

  ember_file_finder_set_texts(finder, ember_profile_get_embedded_sources(profile, part));
  return finder;
}

/* In a comparison a function has the path of the last run. Another run may have had the same file
 * in another folder. */
static gboolean
is_object(const EmberObjectInfo *info, const char *path, gboolean by_name)
{
  return by_name ? g_str_equal(ember_skip_folders(info->path), ember_skip_folders(path))
                 : g_str_equal(info->path, path);
}

/* Returns FALSE if @objects has a build other than @found. */
static gboolean
find_in_recording(const GArray *objects, const char *path, const EmberObjectInfo **found)
{
  gboolean has_it = FALSE;

  for (gboolean by_name = FALSE; by_name <= TRUE && !has_it; by_name++) {
    for (guint i = 0; i < objects->len; i++) {
      const EmberObjectInfo *info = &g_array_index(objects, EmberObjectInfo, i);

      if (!is_object(info, path, by_name))
        continue;
      if (*found != NULL && (!g_str_equal(info->build_id, (*found)->build_id) ||
                             info->has_own_addresses != (*found)->has_own_addresses))
        return FALSE;
      *found = info;
      has_it = TRUE;
    }
  }
  return TRUE;
}

gboolean
ember_code_find_build(const EmberQuery *query, const char *path, const EmberObjectInfo **info,
                      GError **error)
{
  const GArray *previous = NULL;

  *info = NULL;
  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    const GArray *objects = query->profile->parts[part].objects;

    if (!query->active_parts[part] || objects == NULL || objects == previous)
      continue;
    previous = objects;
    if (!find_in_recording(objects, path, info)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_UNSUPPORTED,
                  _("These parts ran different builds of %s, so their addresses do not go "
                    "together."),
                  path);
      return FALSE;
    }
  }
  return TRUE;
}

void
ember_code_fail_missing(const char *path, GError **error)
{
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
              _("The program or library %s was not found."), path);
}

void
ember_code_fail_changed(const char *path, GError **error)
{
  g_set_error(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
              _("%s is not the build that was profiled, and that build was not found."), path);
}

EmberObject *
ember_code_open_object(const EmberQuery *query, const char *path, const EmberFileFinder *finder,
                       GCancellable *cancellable, const EmberObjectInfo **info, GError **error)
{
  g_autoptr(EmberObject) object = NULL;

  if (!ember_code_find_build(query, path, info, error))
    return NULL;
  path = *info != NULL ? (*info)->path : path;
  /* The reader had more to go by than the times that are left here. */
  if (*info != NULL && *(*info)->build_id == '\0' && (*info)->state == EMBER_OBJECT_CHANGED) {
    ember_code_fail_changed(path, error);
    return NULL;
  }
  object = ember_object_new(finder, path, *info != NULL ? (*info)->build_id : "", cancellable);
  if (ember_object_get_state(object) == EMBER_OBJECT_MISSING)
    ember_code_fail_missing(path, error);
  else if (ember_object_get_state(object) == EMBER_OBJECT_CHANGED)
    ember_code_fail_changed(path, error);
  else
    return g_steal_pointer(&object);
  return NULL;
}
