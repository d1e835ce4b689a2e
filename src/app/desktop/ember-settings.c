#include "ember-settings.h"

#include "config.h"
#include "ember-locations.h"

static GSettingsSchema *
find_schema_near_program(void)
{
  g_autofree char *folder = ember_find_schema_folder();
  g_autoptr(GSettingsSchemaSource) source = NULL;

  if (folder != NULL)
    source = g_settings_schema_source_new_from_directory(folder, NULL, TRUE, NULL);
  return source != NULL ? g_settings_schema_source_lookup(source, EMBER_APP_ID, FALSE) : NULL;
}

GSettings *
ember_settings_get(void)
{
  static GSettings *settings;

  if (settings == NULL) {
    g_autoptr(GSettingsSchema) schema = find_schema_near_program();

    settings =
        schema != NULL ? g_settings_new_full(schema, NULL, NULL) : g_settings_new(EMBER_APP_ID);
  }
  return settings;
}
