#include "ember-source-paths.h"

#include "ember-settings.h"

/* Removes the entries whose first @length bytes are those of @entry, and perhaps adds it. */
static void
edit_list(const char *key, const char *entry, gsize length, gboolean add)
{
  g_auto(GStrv) old = g_settings_get_strv(ember_settings_get(), key);
  g_autoptr(GPtrArray) entries = g_ptr_array_new_null_terminated(1, NULL, TRUE);

  /* Settings hold only UTF-8. */
  if (!g_utf8_validate(entry, -1, NULL))
    return;
  if (add)
    g_ptr_array_add(entries, (gpointer) entry);
  for (guint i = 0; old[i] != NULL; i++) {
    if (strncmp(old[i], entry, length) != 0)
      g_ptr_array_add(entries, old[i]);
  }
  g_settings_set_strv(ember_settings_get(), key, (const char *const *) entries->pdata);
}

void
ember_add_source_folder(const char *folder)
{
  edit_list(EMBER_KEY_SOURCE_FOLDERS, folder, strlen(folder) + 1, TRUE);
}

void
ember_add_path_map(const char *map)
{
  edit_list(EMBER_KEY_PATH_MAPS, map, strcspn(map, "=") + 1, TRUE);
}

void
ember_add_symbol_path(const char *path)
{
  edit_list(EMBER_KEY_SYMBOL_PATHS, path, strlen(path) + 1, TRUE);
}

void
ember_remove_source_path(const char *key, const char *entry)
{
  edit_list(key, entry, strlen(entry) + 1, FALSE);
}
