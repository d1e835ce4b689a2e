/* The user's settings. The keys are in data/org.emberscope.Emberscope.gschema.xml. */
#pragma once

#include <gio/gio.h>

/* One object for the whole process; not to be freed. */
GSettings *ember_settings_get(void);

/* The options of one view, under the same @keys, which end with NULL. They start as the user's
 * settings are, and then only the view changes them. Each change is also stored in those settings,
 * for the views that are made later. */
GSettings *ember_settings_new_for_view(const char *const *keys);

/* Those @options as a floating a{sv}, and back. Restoring leaves the user's settings alone, and
 * passes over what is not one of the options or not a value for it. */
GVariant *ember_settings_save_options(GSettings *options);
void ember_settings_restore_options(GSettings *options, GVariant *values);

/* Adds the action of g_settings_create_action(), which is named after @key. */
void ember_settings_add_action(GSettings *settings, const char *key, GActionMap *actions);

/* These are for a key that holds the nicks of an enum @type. */
int ember_settings_get_choice(GSettings *settings, const char *key, GType type);
/* @chooser has a "selected" property, and lists the values in their order from 0. */
void ember_settings_bind_choice(GSettings *settings, const char *key, GType type, gpointer chooser);

typedef enum {
  EMBER_STYLE_SYSTEM,
  EMBER_STYLE_LIGHT,
  EMBER_STYLE_DARK,
} EmberStyleChoice;

/* The values of "color-scheme". */
#define EMBER_TYPE_STYLE_CHOICE (ember_style_choice_get_type())
GType ember_style_choice_get_type(void);
