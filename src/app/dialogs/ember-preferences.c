#include "ember-preferences.h"

#include "ember-settings.h"
#include "ember-source-preferences.h"
#include "ember-view.h"

struct _EmberPreferences {
  AdwPreferencesWindow parent_instance;

  AdwComboRow *style_row;
  AdwComboRow *color_row;
  GtkSwitch *short_names_switch;
  GtkSwitch *demangle_switch;
  GtkSwitch *cycles_switch;
};

/* The values of the setting, in the order of its row's list. */
static const char *const styles[] = { "system", "light", "dark", NULL };

G_DEFINE_FINAL_TYPE(EmberPreferences, ember_preferences, ADW_TYPE_PREFERENCES_WINDOW)

static gboolean
name_to_position(GValue *position, GVariant *name, gpointer data)
{
  const char *const *names = data;

  for (guint i = 0; names[i] != NULL; i++)
    if (g_str_equal(names[i], g_variant_get_string(name, NULL)))
      g_value_set_uint(position, i);
  return TRUE;
}

static GVariant *
position_to_name(const GValue *position, const GVariantType *type, gpointer data)
{
  const char *const *names = data;

  return g_variant_new_string(names[g_value_get_uint(position)]);
}

static void
bind_choice(const char *key, AdwComboRow *row, const char *const *names)
{
  g_settings_bind_with_mapping(ember_settings_get(), key, row, "selected", G_SETTINGS_BIND_DEFAULT,
                               name_to_position, position_to_name, (gpointer) names, NULL);
}

static void
ember_preferences_class_init(EmberPreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  g_type_ensure(EMBER_TYPE_SOURCE_PREFERENCES);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-preferences.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberPreferences, style_row);
  gtk_widget_class_bind_template_child(widget_class, EmberPreferences, color_row);
  gtk_widget_class_bind_template_child(widget_class, EmberPreferences, short_names_switch);
  gtk_widget_class_bind_template_child(widget_class, EmberPreferences, demangle_switch);
  gtk_widget_class_bind_template_child(widget_class, EmberPreferences, cycles_switch);
}

static void
ember_preferences_init(EmberPreferences *self)
{
  GSettings *settings = ember_settings_get();

  gtk_widget_init_template(GTK_WIDGET(self));
  bind_choice("color-scheme", self->style_row, styles);
  bind_choice("color-by", self->color_row, ember_color_by_names);
  g_settings_bind(settings, "short-names", self->short_names_switch, "active", 0);
  g_settings_bind(settings, "demangle", self->demangle_switch, "active", 0);
  g_settings_bind(settings, "find-cycles", self->cycles_switch, "active", 0);
}
