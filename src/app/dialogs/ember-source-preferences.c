#include "ember-source-preferences.h"

#include "ember-chooser.h"
#include "ember-file-finder.h"
#include "ember-settings.h"
#include "ember-source-paths.h"
#include "ember-symbols-view.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberSourcePreferences {
  AdwPreferencesPage parent_instance;

  GtkListBox *folders;
  GtkListBox *maps;
  GtkLabel *map_error;
  GtkListBox *symbol_paths;
  GtkSwitch *debuginfod_switch;
  GtkWidget *editor;
};

G_DEFINE_FINAL_TYPE(EmberSourcePreferences, ember_source_preferences, ADW_TYPE_PREFERENCES_PAGE)

static void
remove_entry(GtkWidget *widget, const char *action, GVariant *parameter)
{
  g_autofree char *key = NULL;
  g_autofree char *entry = NULL;

  g_variant_get(parameter, "(ss)", &key, &entry);
  ember_remove_source_path(key, entry);
}

static GtkWidget *
create_row(const char *key, const char *entry)
{
  g_autofree char *label = g_strdup_printf(_("Remove %s"), entry);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "use-markup", FALSE, NULL);
  GtkWidget *button =
      g_object_new(GTK_TYPE_BUTTON, "icon-name", "edit-delete-symbolic", "has-frame", FALSE,
                   "valign", GTK_ALIGN_CENTER, "tooltip-text", _("Remove"), NULL);

  adw_preferences_row_set_title(ADW_PREFERENCES_ROW(row), entry);
  gtk_accessible_update_property(GTK_ACCESSIBLE(button), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "(ss)", key, entry);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "sources.remove");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
  return row;
}

/* The last row of each list is the one that adds to it. */
static void
fill_list(GtkListBox *list, const char *key)
{
  g_auto(GStrv) entries = g_settings_get_strv(ember_settings_get(), key);

  while (gtk_list_box_get_row_at_index(list, 1) != NULL)
    gtk_list_box_remove(list, GTK_WIDGET(gtk_list_box_get_row_at_index(list, 0)));
  for (int i = 0; entries[i] != NULL; i++)
    gtk_list_box_insert(list, create_row(key, entries[i]), i);
}

static void
fill_lists(EmberSourcePreferences *self)
{
  if (self->folders != NULL) {
    fill_list(self->folders, EMBER_KEY_SOURCE_FOLDERS);
    fill_list(self->maps, EMBER_KEY_PATH_MAPS);
    fill_list(self->symbol_paths, EMBER_KEY_SYMBOL_PATHS);
  }
}

static void
on_map_edited(EmberSourcePreferences *self, GtkEditable *row)
{
  ember_show_entry_error(GTK_WIDGET(row), self->map_error, NULL);
}

static void
on_map_applied(EmberSourcePreferences *self, GtkEditable *row)
{
  g_autoptr(GError) error = NULL;

  if (ember_path_map_check(gtk_editable_get_text(row), &error)) {
    ember_add_path_map(gtk_editable_get_text(row));
    gtk_editable_set_text(row, "");
  }
  ember_show_entry_error(GTK_WIDGET(row), self->map_error, error);
}

static void
on_folder_chosen(GtkWidget *widget, const char *path, const GError *error)
{
  if (path != NULL)
    ember_add_source_folder(path);
  else
    ember_show_toast(widget, "%s", error->message);
}

static void
choose_folder(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_to_read(widget, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Add Source Folder"),
                       _("_Add"), on_folder_chosen);
}

static void
choose_symbol_folder(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_symbols(widget, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER);
}

static void
ember_source_preferences_dispose(GObject *object)
{
  gtk_widget_dispose_template(GTK_WIDGET(object), EMBER_TYPE_SOURCE_PREFERENCES);
  G_OBJECT_CLASS(ember_source_preferences_parent_class)->dispose(object);
}

static void
ember_source_preferences_class_init(EmberSourcePreferencesClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_source_preferences_dispose;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-source-preferences.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, folders);
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, maps);
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, map_error);
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, symbol_paths);
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, debuginfod_switch);
  gtk_widget_class_bind_template_child(widget_class, EmberSourcePreferences, editor);
  gtk_widget_class_bind_template_callback(widget_class, on_map_edited);
  gtk_widget_class_bind_template_callback(widget_class, on_map_applied);
  gtk_widget_class_install_action(widget_class, "sources.add-folder", NULL, choose_folder);
  gtk_widget_class_install_action(widget_class, "sources.add-symbols", NULL, choose_symbol_folder);
  gtk_widget_class_install_action(widget_class, "sources.remove", "(ss)", remove_entry);
}

static void
ember_source_preferences_init(EmberSourcePreferences *self)
{
  GSettings *settings = ember_settings_get();

  gtk_widget_init_template(GTK_WIDGET(self));
  g_settings_bind(settings, "editor-command", self->editor, "text", G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_object(settings, "changed::" EMBER_KEY_SOURCE_FOLDERS, G_CALLBACK(fill_lists),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(settings, "changed::" EMBER_KEY_PATH_MAPS, G_CALLBACK(fill_lists), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(settings, "changed::" EMBER_KEY_SYMBOL_PATHS, G_CALLBACK(fill_lists),
                          self, G_CONNECT_SWAPPED);
  g_settings_bind(settings, EMBER_KEY_USE_DEBUGINFOD, self->debuginfod_switch, "active",
                  G_SETTINGS_BIND_DEFAULT);
  fill_lists(self);
}

void
ember_source_preferences_present(GtkWindow *parent)
{
  AdwPreferencesWindow *window =
      g_object_new(ADW_TYPE_PREFERENCES_WINDOW, "title", _("Sources and Editor"), "transient-for",
                   parent, "destroy-with-parent", TRUE, "search-enabled", FALSE, NULL);

  adw_preferences_window_add(window, g_object_new(EMBER_TYPE_SOURCE_PREFERENCES, NULL));
  gtk_window_present(GTK_WINDOW(window));
}
