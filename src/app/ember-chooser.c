#include "ember-chooser.h"

#include "ember-portal.h"

#include <glib/gi18n.h>

#define CHOICE_KEY "ember-choice"

typedef struct {
  GtkWidget *owner;
  GtkFileChooserNative *chooser;
  EmberChosenFunc chosen;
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
  g_autoptr(GFile) file =
      response == GTK_RESPONSE_ACCEPT ? gtk_file_chooser_get_file(chooser) : NULL;
  g_autofree char *path = NULL;
  g_autoptr(GError) error = NULL;

  end_choice(self);
  if (file == NULL)
    return;
  path = saves ? g_file_get_path(file) : ember_get_path_for_reading(file);
  if (path == NULL)
    error = g_error_new_literal(G_IO_ERROR, G_IO_ERROR_NOT_SUPPORTED,
                                saves ? _("That place cannot be written to. Choose a local folder.")
                                      : _("That place cannot be read. Choose a local one."));
  choice.chosen(choice.owner, path, error);
}

static void
choose(GtkWidget *owner, GtkFileChooserAction action, const char *title, const char *accept,
       const char *name, EmberChosenFunc chosen)
{
  Choice *self;

  if (g_object_get_data(G_OBJECT(owner), CHOICE_KEY) != NULL)
    return;
  self = g_new(Choice, 1);
  self->owner = owner;
  self->chosen = chosen;
  self->chooser = gtk_file_chooser_native_new(title, GTK_WINDOW(gtk_widget_get_root(owner)), action,
                                              accept, NULL);
  self->unrealize_handler =
      g_signal_connect_swapped(owner, "unrealize", G_CALLBACK(end_choice), self);
  g_object_set_data(G_OBJECT(owner), CHOICE_KEY, self);
  g_signal_connect_swapped(self->chooser, "response", G_CALLBACK(on_response), self);
  if (name != NULL)
    gtk_file_chooser_set_current_name(GTK_FILE_CHOOSER(self->chooser), name);
  gtk_native_dialog_set_modal(GTK_NATIVE_DIALOG(self->chooser), TRUE);
  gtk_native_dialog_show(GTK_NATIVE_DIALOG(self->chooser));
}

void
ember_choose_to_read(GtkWidget *owner, GtkFileChooserAction action, const char *title,
                     const char *accept, EmberChosenFunc chosen)
{
  choose(owner, action, title, accept, NULL, chosen);
}

void
ember_choose_to_save(GtkWidget *owner, const char *title, const char *stem, const char *extension,
                     EmberChosenFunc chosen)
{
  g_autofree char *name = g_strdelimit(g_strconcat(stem, extension, NULL), G_DIR_SEPARATOR_S, '-');

  choose(owner, GTK_FILE_CHOOSER_ACTION_SAVE, title, NULL, name, chosen);
}
