#include "ember-settings.h"

#include "config.h"
#include "ember-enum.h"
#include "ember-locations.h"

#define G_SETTINGS_ENABLE_BACKEND
#include <gio/gsettingsbackend.h>

G_DEFINE_ENUM_TYPE(EmberStyleChoice, ember_style_choice,
                   G_DEFINE_ENUM_VALUE(EMBER_STYLE_SYSTEM, "system"),
                   G_DEFINE_ENUM_VALUE(EMBER_STYLE_LIGHT, "light"),
                   G_DEFINE_ENUM_VALUE(EMBER_STYLE_DARK, "dark"))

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

static void
copy_key(GSettings *from, const char *key, GSettings *to)
{
  g_autoptr(GVariant) value = g_settings_get_value(from, key);

  g_settings_set_value(to, key, value);
}

GSettings *
ember_settings_new_for_view(const char *const *keys)
{
  g_return_val_if_fail(keys != NULL, NULL);

  g_autoptr(GSettingsBackend) memory = g_memory_settings_backend_new();
  g_autoptr(GSettingsSchema) schema = NULL;
  GSettings *options;

  g_object_get(ember_settings_get(), "settings-schema", &schema, NULL);
  options = g_settings_new_full(schema, memory, NULL);
  for (const char *const *key = keys; *key != NULL; key++)
    copy_key(ember_settings_get(), *key, options);
  g_signal_connect(options, "changed", G_CALLBACK(copy_key), ember_settings_get());
  return options;
}

GVariant *
ember_settings_save_options(GSettings *options)
{
  g_autoptr(GSettingsSchema) schema = NULL;
  g_auto(GStrv) keys = NULL;
  GVariantDict values;

  g_object_get(options, "settings-schema", &schema, NULL);
  keys = g_settings_schema_list_keys(schema);
  g_variant_dict_init(&values, NULL);
  for (GStrv key = keys; *key != NULL; key++) {
    /* Only the view's own keys have been set. */
    g_autoptr(GVariant) value = g_settings_get_user_value(options, *key);

    if (value != NULL)
      g_variant_dict_insert_value(&values, *key, value);
  }
  return g_variant_dict_end(&values);
}

void
ember_settings_restore_options(GSettings *options, GVariant *values)
{
  g_autoptr(GVariant) present = g_variant_ref_sink(ember_settings_save_options(options));
  g_autoptr(GSettingsSchema) schema = NULL;

  g_object_get(options, "settings-schema", &schema, NULL);
  g_signal_handlers_block_by_func(options, copy_key, ember_settings_get());
  for (gsize i = 0; i < g_variant_n_children(present); i++) {
    g_autoptr(GSettingsSchemaKey) key = NULL;
    g_autoptr(GVariant) old = NULL;
    g_autoptr(GVariant) value = NULL;
    const char *name;

    g_variant_get_child(present, i, "{&sv}", &name, &old);
    key = g_settings_schema_get_key(schema, name);
    value = g_variant_lookup_value(values, name, g_variant_get_type(old));
    if (value != NULL && !g_variant_equal(value, old) &&
        g_settings_schema_key_range_check(key, value))
      g_settings_set_value(options, name, value);
  }
  g_signal_handlers_unblock_by_func(options, copy_key, ember_settings_get());
}

void
ember_settings_add_action(GSettings *settings, const char *key, GActionMap *actions)
{
  g_autoptr(GAction) action = g_settings_create_action(settings, key);

  g_action_map_add_action(actions, action);
}

int
ember_settings_get_choice(GSettings *settings, const char *key, GType type)
{
  g_autofree char *nick = g_settings_get_string(settings, key);
  int value = 0;

  ember_enum_from_nick(type, nick, &value);
  return value;
}

static gboolean
nick_to_position(GValue *position, GVariant *nick, gpointer type)
{
  int value = 0;

  ember_enum_from_nick(GPOINTER_TO_SIZE(type), g_variant_get_string(nick, NULL), &value);
  g_value_set_uint(position, value);
  return TRUE;
}

static GVariant *
position_to_nick(const GValue *position, const GVariantType *expected, gpointer type)
{
  const char *nick = ember_enum_to_nick(GPOINTER_TO_SIZE(type), (int) g_value_get_uint(position));

  return nick != NULL ? g_variant_new_string(nick) : NULL;
}

void
ember_settings_bind_choice(GSettings *settings, const char *key, GType type, gpointer chooser)
{
  g_return_if_fail(G_TYPE_IS_ENUM(type));

  g_settings_bind_with_mapping(settings, key, chooser, "selected", G_SETTINGS_BIND_DEFAULT,
                               nick_to_position, position_to_nick, GSIZE_TO_POINTER(type), NULL);
}
