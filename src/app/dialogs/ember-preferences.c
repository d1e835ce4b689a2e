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

G_DEFINE_FINAL_TYPE(EmberPreferences, ember_preferences, ADW_TYPE_PREFERENCES_WINDOW)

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
  ember_settings_bind_choice(settings, "color-scheme", EMBER_TYPE_STYLE_CHOICE, self->style_row);
  ember_settings_bind_choice(settings, "color-by", EMBER_TYPE_COLOR_BY, self->color_row);
  g_settings_bind(settings, "short-names", self->short_names_switch, "active", 0);
  g_settings_bind(settings, "demangle", self->demangle_switch, "active", 0);
  g_settings_bind(settings, "find-cycles", self->cycles_switch, "active", 0);
}
