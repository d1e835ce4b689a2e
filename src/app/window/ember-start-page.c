#include "ember-start-page.h"

#include "ember-recent.h"
#include "ember-settings.h"
#include "ember-view.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* More would not fit a window that is 640 pixels high. The Open menu has the others. */
#define MAX_ROWS 3

struct _EmberStartPage {
  AdwBin parent_instance;

  GtkWidget *open_button;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
};

G_DEFINE_FINAL_TYPE(EmberStartPage, ember_start_page, ADW_TYPE_BIN)

static void
forget_file(GtkButton *button, const char *path)
{
  ember_recent_remove(path);
}

static GtkWidget *
make_forget_button(const char *path)
{
  GtkWidget *button = gtk_button_new_from_icon_name("window-close-symbolic");
  char *copy = g_strdup(path);

  gtk_widget_add_css_class(button, "flat");
  gtk_widget_add_css_class(button, "circular");
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  ember_widget_set_name(button, _("Remove From Recent Profiles"));
  g_object_set_data_full(G_OBJECT(button), "path", copy, g_free);
  g_signal_connect(button, "clicked", G_CALLBACK(forget_file), copy);
  return button;
}

static GtkWidget *
make_row(const char *path)
{
  g_autofree char *name = g_filename_display_basename(path);
  g_autofree char *folder = ember_recent_describe_folder(path);
  g_autofree char *title = g_markup_escape_text(name, -1);
  g_autofree char *subtitle = g_markup_escape_text(folder, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", path);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), make_forget_button(path));
  return row;
}

static void
list_recent_files(EmberStartPage *self)
{
  g_auto(GStrv) paths = ember_recent_list();
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index(self->recent_list, 0)) != NULL)
    gtk_list_box_remove(self->recent_list, GTK_WIDGET(row));
  for (guint i = 0; i < MAX_ROWS && paths[i] != NULL; i++)
    gtk_list_box_append(self->recent_list, make_row(paths[i]));
  gtk_widget_set_visible(self->recent_group, paths[0] != NULL);
}

static gboolean
ember_start_page_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(EMBER_START_PAGE(widget)->open_button);
}

static void
ember_start_page_class_init(EmberStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->grab_focus = ember_start_page_grab_focus;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-start-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, open_button);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, recent_group);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, recent_list);
}

static void
ember_start_page_init(EmberStartPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  g_signal_connect_object(ember_settings_get(), "changed::recent-files",
                          G_CALLBACK(list_recent_files), self, G_CONNECT_SWAPPED);
  list_recent_files(self);
}
