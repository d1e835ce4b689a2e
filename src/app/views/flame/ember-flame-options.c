#include "ember-flame-options.h"

#include "ember-frame-style.h"
#include "ember-settings.h"

#define ORDER "flame-order"
#define SIDES "flame-sides"
#define UPWARD "flame-upward"
#define FOLD "flame-fold"
#define BY_PART "flame-by-part"

GSettings *
ember_flame_options_new(GActionMap *actions, GtkDropDown *change, GtkDropDown *sides)
{
  GSettings *options = ember_settings_new_for_view(
      (const char *[]){ ORDER, SIDES, UPWARD, FOLD, BY_PART, EMBER_KEY_FLAME_CHANGE, NULL });

  ember_settings_add_action(options, ORDER, actions);
  ember_settings_add_action(options, UPWARD, actions);
  ember_settings_add_action(options, FOLD, actions);
  ember_settings_add_action(options, BY_PART, actions);
  ember_settings_bind_choice(options, EMBER_KEY_FLAME_CHANGE, EMBER_TYPE_FLAME_CHANGE, change);
  ember_settings_bind_choice(options, SIDES, EMBER_TYPE_PANEL_SIDES, sides);
  return options;
}

void
ember_flame_options_read(GSettings *options, EmberPanelSetOptions *panels)
{
  panels->order = ember_settings_get_choice(options, ORDER, EMBER_TYPE_ORDER);
  panels->sides = ember_settings_get_choice(options, SIDES, EMBER_TYPE_PANEL_SIDES);
  panels->by_part = g_settings_get_boolean(options, BY_PART);
  panels->upward = g_settings_get_boolean(options, UPWARD);
}

gboolean
ember_flame_options_fold(GSettings *options)
{
  return g_settings_get_boolean(options, FOLD);
}

gboolean
ember_flame_options_color_self_change(GSettings *options)
{
  return ember_settings_get_choice(options, EMBER_KEY_FLAME_CHANGE, EMBER_TYPE_FLAME_CHANGE) ==
         EMBER_FLAME_CHANGE_SELF;
}

/* The action of a setting cannot be disabled, but a menu item without its action is. */
void
ember_flame_options_offer_parts(GSettings *options, GActionMap *actions, gboolean offered)
{
  if (!offered)
    g_action_map_remove_action(actions, BY_PART);
  else if (g_action_map_lookup_action(actions, BY_PART) == NULL)
    ember_settings_add_action(options, BY_PART, actions);
}
