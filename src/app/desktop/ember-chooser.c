#include "ember-chooser.h"

#include "ember-portal.h"

#include <glib/gi18n.h>

#define CHOICE_KEY "ember-choice"

typedef struct {
  GtkWidget *owner;
  GtkFileChooserNative *chooser;
  EmberChosenFunc chosen; /* or else the next two */
  EmberSeveralChosenFunc several_chosen;
  gpointer data;
  gulong unrealize_handler;
} Choice;

static void
end_choice(Choice *self)
{
  g_object_set_data(G_OBJECT(self->owner), CHOICE_KEY, NULL);
  g_signal_handler_disconnect(self->owner, self->unrealize_handler);
  g_signal_handlers_disconnect_by_data(self->chooser, self);
  gtk_native_dialog_destroy(GTK_NATIVE_DIALOG(self->chooser));
  g_object_unref(self->chooser);
  g_free(self);
}

static void
on_response(Choice *self, int response)
{
  const Choice choice = *self;
  GtkFileChooser *chooser = GTK_FILE_CHOOSER(self->chooser);
  const gboolean saves = gtk_file_chooser_get_action(chooser) == GTK_FILE_CHOOSER_ACTION_SAVE;
  g_autoptr(GListModel) files =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_files(chooser) : NULL;
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) paths = NULL;
  g_autoptr(GError) error = NULL;

  end_choice(self);
  if (files == NULL || g_list_model_get_n_items(files) == 0)
    return;
  for (guint i = 0; i < g_list_model_get_n_items(files); i++) {
    g_autoptr(GFile) file = g_list_model_get_item(files, i);
    g_autofree char *path = saves ? g_file_get_path(file) : ember_get_path_for_reading(file);

    if (path != NULL)
      g_strv_builder_add(builder, path);
    else if (error == NULL)
      error = g_error_new_literal(
          G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
          saves ? _("That location cannot be written to. Choose a local folder.")
                : _("That location cannot be read. Choose a local one."));
  }
  paths = g_strv_builder_end(builder);
  if (choice.chosen != NULL)
    choice.chosen(choice.owner, paths[0], error);
  else
    choice.several_chosen(choice.owner, (const char *const *) paths, choice.data, error);
}

/* NULL if @owner has a chooser already. */
static Choice *
begin_choice(GtkWidget *owner, GtkFileChooserAction action, const char *title, const char *accept)
{
  Choice *self;

  if (g_object_get_data(G_OBJECT(owner), CHOICE_KEY) != NULL)
    return NULL;
  self = g_new0(Choice, 1);
  self->owner = owner;
  self->chooser = gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(owner)), action,
                                              accept, NULL);
  self->unrealize_handler =
      g_signal_connect_swapped(owner, "unrealize", G_CALLBACK(end_choice), self);
  g_object_set_data(G_OBJECT(owner), CHOICE_KEY, self);
  g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_response), self);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
  return self;
}

void
ember_choose_to_read(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                     const char *accept, EmberChosenFunc chosen)
{
  Choice *self = begin_choice(owner, action, title, accept);

  if (self == NULL)
    return;
  self->chosen = chosen;
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void
ember_choose_several(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                     const char *accept, GFile *folder, EmberSeveralChosenFunc chosen,
                     gpointer data)
{
  Choice *self = begin_choice(owner, action, title, accept);

  if (self == NULL)
    return;
  self->several_chosen = chosen;
  self->data = data;
  gtk_file_chooser_set_select_multiple(GTK_FILE_CHOOSER(self->chooser), TRUE);
  if (folder != NULL)
    gtk_file_chooser_set_current_folder(GTK_FILE_CHOOSER(self->chooser), folder, NULL);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void
ember_choose_to_save(GtkWidget *owner, const char *title, const char *stem, const char *extension,
                     EmberChosenFunc chosen)
{
  g_autofree char *name = g_strdelimit(g_strconcat(stem, extension, NULL), G_DIR_SEPARATOR_S, '-');
  Choice *self = begin_choice(owner, GTK_FILE_CHOOSER_ACTION_SAVE, title, NULL);

  if (self == NULL)
    return;
  self->chosen = chosen;
  gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}
