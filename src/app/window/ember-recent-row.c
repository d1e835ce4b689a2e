#include "ember-recent-row.h"

#include "ember-recent.h"
#include "ember-recording-cache.h"
#include "ember-widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>

static void
forget_file(GtkButton *button, const char *path)
{
  ember_recent_remove(path);
}

static void
delete_files(GTask *task, gpointer window, gpointer recording, GCancellable *cancellable)
{
  GError *error = NULL;

  if (ember_cached_recording_delete(recording, &error))
    g_task_return_boolean(task, TRUE);
  else
    g_task_return_error(task, error);
}

static void
on_deleted(GObject *window, GAsyncResult *result, gpointer unused)
{
  const EmberCachedRecording *recording = g_task_get_task_data(G_TASK(result));
  g_autoptr(GError) error = NULL;

  if (g_task_propagate_boolean(G_TASK(result), &error))
    ember_recent_profiles_drop(recording->folder);
  else if (gtk_widget_get_mapped(GTK_WIDGET(window)))
    ember_show_toast(GTK_WIDGET(window), "%s", error->message);
}

static void
on_confirmed(GtkWindow *dialog, const char *response, const char *path)
{
  EmberCachedRecording *recording = ember_cached_recording_find(path);
  g_autoptr(GTask) task = NULL;

  if (recording == NULL) {
    ember_recent_profiles_drop(path);
    return;
  }
  task = g_task_new(g_object_get_data(G_OBJECT(dialog), "window"), NULL, on_deleted, NULL);
  g_task_set_task_data(task, recording, (GDestroyNotify) ember_cached_recording_free);
  g_task_run_in_thread(task, delete_files);
}

static void
free_path(gpointer path, GClosure *closure)
{
  g_free(path);
}

static void
ask_to_delete(GtkWidget *button, const char *path)
{
  GtkRoot *window = gtk_widget_get_root(button);
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(window), _("Delete the Recording?"),
                                                g_object_get_data(G_OBJECT(button), "question")));

  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "delete", _("_Delete"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "delete", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_default_response(dialog, "cancel");
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_object_set_data(G_OBJECT(dialog), "window", window);
  g_signal_connect_data(dialog, "response::delete", G_CALLBACK(on_confirmed), g_strdup(path),
                        free_path, 0);
  gtk_window_present(GTK_WINDOW(dialog));
}

static GtkWidget *
make_button(const EmberRecent *recent)
{
  GtkWidget *button = gtk_button_new_from_icon_name(recent->is_recording ? "user-trash-symbolic"
                                                                         : "window-close-symbolic");

  gtk_widget_add_css_class(button, "flat");
  gtk_widget_add_css_class(button, "circular");
  gtk_widget_set_valign(button, GTK_ALIGN_CENTER);
  ember_widget_set_name(button, recent->is_recording ? _("Delete Recording…")
                                                     : _("Remove From Recent Profiles"));
  g_object_set_data_full(G_OBJECT(button), "question",
                         /* Translators: a command, then its profiler and date. */
                         g_strdup_printf(_("The recording of “%s” (%s) will be deleted for good."),
                                         recent->title, recent->detail),
                         g_free);
  g_signal_connect_data(button, "clicked",
                        recent->is_recording ? G_CALLBACK(ask_to_delete) : G_CALLBACK(forget_file),
                        g_strdup(recent->path), free_path, 0);
  return button;
}

GtkWidget *
ember_recent_row_new(const EmberRecent *recent)
{
  g_autofree char *title = g_markup_escape_text(recent->title, -1);
  g_autofree char *subtitle = g_markup_escape_text(recent->detail, -1);
  GtkWidget *row = g_object_new(ADW_TYPE_ACTION_ROW, "title", title, "subtitle", subtitle,
                                "title-lines", 1, "subtitle-lines", 1, "activatable", TRUE, NULL);

  gtk_actionable_set_action_target(GTK_ACTIONABLE(row), "^ay", recent->path);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(row), "win.open-path");
  adw_action_row_add_suffix(ADW_ACTION_ROW(row), make_button(recent));
  return row;
}
