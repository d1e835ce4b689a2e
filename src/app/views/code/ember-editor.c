#include "ember-editor.h"

#include "ember-child.h"
#include "ember-portal.h"
#include "ember-settings.h"
#include "ember-view.h"

#include <glib/gi18n.h>

/* The command is split into words first, so the path stays one argument whatever it holds. */
static gboolean
run_command(const char *command, const char *path, guint line, GError **error)
{
  g_autofree char *number = g_strdup_printf("%u", line);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) words = NULL;
  g_auto(GStrv) argv = NULL;

  if (!g_shell_parse_argv(command, NULL, &words, error))
    return FALSE;
  for (guint i = 0; words[i] != NULL; i++) {
    g_autoptr(GString) word = g_string_new(words[i]);

    g_string_replace(word, "%l", number, 0);
    g_string_replace(word, "%f", path, 0);
    g_strv_builder_add(builder, word->str);
  }
  if (strstr(command, "%f") == NULL)
    g_strv_builder_add(builder, path);
  argv = g_strv_builder_end(builder);
  return ember_child_start_detached((const char *const *) argv, error);
}

/* Never the handler of the file's own type: a profile can name any file, and some handlers run
 * what they open. In a sandbox no editor is visible, and the portal asks the user which to use. */
static gboolean
launch_text_editor(GtkWidget *widget, const char *path, GError **error)
{
  g_autoptr(GAppInfo) editor = g_app_info_get_default_for_type("text/plain", FALSE);
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GdkAppLaunchContext) context =
      gdk_display_get_app_launch_context(gtk_widget_get_display(widget));

  if (ember_is_sandboxed()) {
    g_autofree char *uri = g_file_get_uri(file);

    gtk_show_uri(GTK_WINDOW(gtk_widget_get_root(widget)), uri, GDK_CURRENT_TIME);
    return TRUE;
  }
  if (editor == NULL) {
    g_set_error_literal(error, G_IO_ERROR, G_IO_ERROR_NOT_FOUND,
                        _("There is no text editor. Name one under “Sources and Editor”."));
    return FALSE;
  }
  return g_app_info_launch(editor, &(GList){ .data = file }, G_APP_LAUNCH_CONTEXT(context), error);
}

void
ember_open_in_editor(GtkWidget *widget, const char *path, guint line)
{
  g_autofree char *command =
      g_strstrip(g_settings_get_string(ember_settings_get(), "editor-command"));
  g_autoptr(GError) error = NULL;

  if (!(*command != '\0' ? run_command(command, path, line, &error)
                         : launch_text_editor(widget, path, &error)))
    /* Translators: %s is the reason. */
    ember_show_toast(widget, _("Could not start the editor: %s"), error->message);
}
