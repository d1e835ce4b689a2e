#include "ember-string-list-group.h"

#include "ember-settings.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberStringListGroup {
  AdwPreferencesGroup parent_instance;

  char *key;
  GtkListBox *list;
  GtkWidget *entry_row; /* the last */
};

enum {
  PROP_KEY = 1,
  PROP_PROMPT,
};

G_DEFINE_FINAL_TYPE(EmberStringListGroup, ember_string_list_group, ADW_TYPE_PREFERENCES_GROUP)

/* Takes @text out of the list, and with @keep puts it at the end. */
static void
edit_list(EmberStringListGroup *self, const char *text, gboolean keep)
{
  g_auto(GStrv) old = g_settings_get_strv(ember_settings_get(), self->key);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) edited = NULL;

  for (GStrv string = old; *string != NULL; string++)
    if (!g_str_equal(*string, text))
      g_strv_builder_add(builder, *string);
  if (keep)
    g_strv_builder_add(builder, text);
  edited = g_strv_builder_end(builder);
  g_settings_set_strv(ember_settings_get(), self->key, (const char *const *) edited);
}

static void
add_string(EmberStringListGroup *self)
{
  const char *text = gtk_editable_get_text(GTK_EDITABLE(self->entry_row));

  if (*text != '\0')
    edit_list(self, text, TRUE);
  gtk_editable_set_text(GTK_EDITABLE(self->entry_row), "");
}

static void
remove_string(GtkWidget *widget, const char *action, GVariant *text)
{
  edit_list(EMBER_STRING_LIST_GROUP(widget), g_variant_get_string(text, NULL), FALSE);
}

static GtkWidget *
make_row(const char *text)
{
  g_autofree char *title = g_markup_escape_text(text, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, NULL);
  GtkWidget *button = gtk_button_new_from_icon_name("user-trash-symbolic");

  gtk_widget_add_css_class(button, "flat");
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  ember_widget_set_name(button, _("Remove"));
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "s", text);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "strings.remove");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), button);
  return row;
}

static void
list_strings(EmberStringListGroup *self)
{
  g_auto(GStrv) strings = g_settings_get_strv(ember_settings_get(), self->key);
  GtkWidget *row;

  while ((row = GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, 0))) != self->entry_row)
    gtk_list_box_remove(self->list, row);
  for (int i = 0; strings[i] != NULL; i++)
    gtk_list_box_insert(self->list, make_row(strings[i]), i);
}

static void
follow_key(EmberStringListGroup *self, const char *key)
{
  g_autofree char *signal = g_strconcat("changed::", key, NULL);

  g_return_if_fail(self->key == NULL);

  self->key = g_strdup(key);
  g_signal_connect_object(ember_settings_get(), signal, G_CALLBACK(list_strings), self,
                          G_CONNECT_SWAPPED);
  list_strings(self);
}

static void
ember_string_list_group_set_property(GObject *object, guint id, const GValue *value,
                                     GParamSpec *spec)
{
  EmberStringListGroup *self = EMBER_STRING_LIST_GROUP(object);

  if (id == PROP_KEY)
    follow_key(self, g_value_get_string(value));
  else if (id == PROP_PROMPT)
    g_object_set_property(G_OBJECT(self->entry_row), "title", value);
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_string_list_group_finalize(GObject *object)
{
  g_free(EMBER_STRING_LIST_GROUP(object)->key);
  G_OBJECT_CLASS(ember_string_list_group_parent_class)->finalize(object);
}

static void
ember_string_list_group_class_init(EmberStringListGroupClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ember_string_list_group_set_property;
  object_class->finalize = ember_string_list_group_finalize;
  g_object_class_install_property(object_class, PROP_KEY,
                                  g_param_spec_string("key", NULL, NULL, NULL, flags));
  g_object_class_install_property(object_class, PROP_PROMPT,
                                  g_param_spec_string("prompt", NULL, NULL, NULL, flags));
  gtk_widget_class_install_action(GTK_WIDGET_CLASS(klass), "strings.remove", "s", remove_string);
}

static void
ember_string_list_group_init(EmberStringListGroup *self)
{
  self->entry_row = g_object_new(ADW_TYPE_ENTRY_ROW, "show-apply-button", TRUE, NULL);
  g_signal_connect_swapped(self->entry_row, "apply", G_CALLBACK(add_string), self);

  self->list = g_object_new(GTK_TYPE_LIST_BOX, "selection-mode", GTK_SELECTION_NONE, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->list), "boxed-list");
  gtk_list_box_append(self->list, self->entry_row);
  adw_preferences_group_add(ADW_PREFERENCES_GROUP(self), GTK_WIDGET(self->list));
}
