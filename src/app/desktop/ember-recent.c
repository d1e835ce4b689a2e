#include "ember-recent.h"

#include "ember-settings.h"

#include <gtk/gtk.h>

#define MAX_RECENT 8

static void
move_to_front_or_remove(const char *path, gboolean keep)
{
  g_auto(GStrv) old = g_settings_get_strv(ember_settings_get(), "recent-files");
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autofree char *uri = g_file_get_uri(file);
  const char *uris[MAX_RECENT + 1] = { NULL };
  guint length = 0;

  if (keep)
    uris[length++] = uri;
  for (GStrv other = old; *other != NULL && length < MAX_RECENT; other++)
    if (!g_str_equal(*other, uri))
      uris[length++] = *other;
  if (!g_strv_equal(uris, (const char *const *) old))
    g_settings_set_strv(ember_settings_get(), "recent-files", uris);
}

gboolean
ember_recent_is_enabled(void)
{
  gboolean enabled;

  g_object_get(gtk_settings_get_default(), "gtk-recent-files-enabled", &enabled, NULL);
  return enabled;
}

void
ember_recent_add(const char *path)
{
  if (ember_recent_is_enabled())
    move_to_front_or_remove(path, TRUE);
}

void
ember_recent_remove(const char *path)
{
  move_to_front_or_remove(path, FALSE);
}

GStrv
ember_recent_list(void)
{
  g_auto(GStrv) uris = g_settings_get_strv(ember_settings_get(), "recent-files");
  g_autoptr(GStrvBuilder) paths = g_strv_builder_new();

  for (GStrv uri = uris; *uri != NULL; uri++) {
    g_autofree char *path = g_filename_from_uri(*uri, NULL, NULL);

    if (path != NULL)
      g_strv_builder_add(paths, path);
  }
  return g_strv_builder_end(paths);
}

char *
ember_recent_describe_folder(const char *path)
{
  g_autofree char *folder = g_path_get_dirname(path);
  const char *home = g_get_home_dir();
  const gsize length = strlen(home);

  if (g_str_has_prefix(folder, home) && (folder[length] == '/' || folder[length] == '\0')) {
    g_autofree char *below = g_filename_display_name(folder + length);

    return g_strconcat("~", below, NULL);
  }
  return g_filename_display_name(folder);
}
