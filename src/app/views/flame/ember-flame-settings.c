#include "ember-flame-settings.h"

#include "ember-settings.h"

/* In the order of their enum, or of their drop-down. */
static const char *const order_names[] = { "heaviest", "name", NULL };
static const char *const change_names[] = { "inclusive", "self", NULL };
static const char *const sides_names[] = { "candidate", "baseline", "both", "side-by-side", NULL };

guint
ember_find_choice(const char *const *names, const char *name)
{
  for (guint i = 0; names[i] != NULL; i++) {
    if (g_str_equal(names[i], name))
      return i;
  }
  return 0;
}

static guint
read_choice(const char *key, const char *const *names)
{
  g_autofree char *name = g_settings_get_string(ember_settings_get(), key);

  return ember_find_choice(names, name);
}

void
ember_flame_settings_read(EmberPanelSetOptions *options)
{
  options->order = read_choice("flame-order", order_names);
  options->sides = read_choice("flame-sides", sides_names);
  options->by_part = g_settings_get_boolean(ember_settings_get(), "flame-by-part");
  options->upward = g_settings_get_boolean(ember_settings_get(), "flame-upward");
}

gboolean
ember_flame_settings_color_self_change(void)
{
  return read_choice("flame-change", change_names) != 0;
}

static gboolean
read_position(GValue *position, GVariant *name, gpointer names)
{
  g_value_set_uint(position, ember_find_choice(names, g_variant_get_string(name, NULL)));
  return TRUE;
}

static GVariant *
write_position(const GValue *position, const GVariantType *type, gpointer names)
{
  if (g_value_get_uint(position) >= g_strv_length(names))
    return NULL;
  return g_variant_new_string(((const char *const *) names)[g_value_get_uint(position)]);
}

static void
bind_drop_down(GtkDropDown *drop_down, const char *key, const char *const *names)
{
  g_settings_bind_with_mapping(ember_settings_get(), key, drop_down, "selected",
                               G_SETTINGS_BIND_DEFAULT, read_position, write_position,
                               (gpointer) names, NULL);
}

static void
add_action(GActionMap *actions, const char *key)
{
  g_autoptr(GAction) action = g_settings_create_action(ember_settings_get(), key);

  g_action_map_add_action(actions, action);
}

void
ember_flame_settings_bind(GActionMap *actions, GtkDropDown *change, GtkDropDown *sides)
{
  add_action(actions, "flame-order");
  add_action(actions, "flame-upward");
  add_action(actions, "flame-by-part");
  bind_drop_down(change, "flame-change", change_names);
  bind_drop_down(sides, "flame-sides", sides_names);
}

/* The action of a setting cannot be disabled, but a menu item without its action is. */
void
ember_flame_settings_offer_parts(GActionMap *actions, gboolean offered)
{
  if (!offered)
    g_action_map_remove_action(actions, "flame-by-part");
  else if (g_action_map_lookup_action(actions, "flame-by-part") == NULL)
    add_action(actions, "flame-by-part");
}
