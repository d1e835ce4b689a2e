/* Dump Now: for the running program of the window's own files, and for one that it is recording. */
#include "ember-window-private.h"

#include <glib/gi18n.h>

static void
show_live_program(EmberWindow *self)
{
  const gboolean is_running = ember_live_program_is_running(self->live_program);
  const gboolean is_dumping = ember_live_program_is_dumping(self->live_program);
  GAction *action = g_action_map_lookup_action(G_ACTION_MAP(self), "dump-now");

  /* Callgrind's file is empty until the first dump, which is no fault. */
  g_object_set(self->error_page, "icon-name",
               is_running ? "document-open-recent-symbolic" : "dialog-warning-symbolic", "title",
               is_running ? _("No Dump Yet") : _("Could Not Open the Profile"), "description",
               is_running ? _("Dump Now shows what the program has done so far.") : NULL, NULL);
  gtk_widget_set_visible(adw_status_page_get_child(ADW_STATUS_PAGE(self->error_page)), !is_running);
  g_simple_action_set_enabled(G_SIMPLE_ACTION(action), is_running && !is_dumping);
  ember_banner_show(self->live_banner, !is_running ? NULL
                                       : is_dumping
                                           ? _("Waiting for the dump…")
                                           : _("The program is still running under Callgrind."));
}

static void
dump_now(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  ember_live_program_dump(EMBER_WINDOW(window)->live_program);
}

static gboolean
shows_only(EmberWindow *window, const char *path)
{
  const EmberAnalysis *analysis = ember_document_get_analysis(window->document);

  return analysis->runs->len == 1 &&
         g_strcmp0(ember_analysis_get_run(analysis, 0)->paths[0], path) == 0;
}

/* The dialog of the recording blocks this window, so its dumps have one of their own. */
static void
show_dump(GSimpleAction *action, GVariant *parameter, gpointer window)
{
  GtkApplication *application = gtk_window_get_application(window);
  const char *path = g_variant_get_bytestring(parameter);
  g_autoptr(EmberDocument) document = NULL;

  for (const GList *other = gtk_application_get_windows(application); other != NULL;
       other = other->next) {
    if (EMBER_IS_WINDOW(other->data) && shows_only(other->data, path)) {
      ember_document_reload(EMBER_WINDOW(other->data)->document);
      gtk_window_present(other->data);
      return;
    }
  }
  document = ember_window_make_document();
  ember_document_open(document, (const char *const[]){ path, NULL });
  gtk_window_present(GTK_WINDOW(ember_window_new(application, document)));
}

static void
show_failure(EmberWindow *self, const char *message)
{
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), _("Could Not Get a Dump"), message);

  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

void
ember_window_install_dumps(EmberWindow *self)
{
  static const GActionEntry actions[] = { { "dump-now", dump_now },
                                          { "show-dump", show_dump, "ay" } };

  g_action_map_add_action_entries(G_ACTION_MAP(self), actions, G_N_ELEMENTS(actions), self);
  self->live_program = ember_live_program_new(self->document);
  g_signal_connect_swapped(self->live_program, "changed", G_CALLBACK(show_live_program), self);
  g_signal_connect_swapped(self->live_program, "failed", G_CALLBACK(show_failure), self);
  show_live_program(self);
}
