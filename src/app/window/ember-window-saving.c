/* How an analysis outlasts its window: in a .ember file, and as the one to carry on with. */
#include "ember-last-analysis.h"
#include "ember-note-editor.h"
#include "ember-recent.h"
#include "ember-settings.h"
#include "ember-window-private.h"

#include <glib/gi18n.h>

/* A job's input, and also its result. */
typedef struct {
  char *path;
  EmberSaving *saving;
  gboolean is_repeat; /* the user saw no dialog */
  GStrv remarks;
} Request;

static void
free_request(gpointer data)
{
  Request *request = data;

  g_free(request->path);
  ember_saving_free(request->saving);
  g_strfreev(request->remarks);
  g_free(request);
}

/* NULL if the file is gone. */
static char *
read_etag(const char *path)
{
  g_autoptr(GFile) file = g_file_new_for_path(path);
  g_autoptr(GFileInfo) info = g_file_query_info(file, G_FILE_ATTRIBUTE_ETAG_VALUE, 0, NULL, NULL);

  return info != NULL ? g_strdup(g_file_info_get_etag(info)) : NULL;
}

/* @path and @inputs are both NULL for none. */
static void
set_target(EmberWindow *self, const char *path, EmberSaveChoices choices, const EmberInputs *inputs)
{
  g_free(self->target.path);
  g_free(self->target.etag);
  g_clear_pointer(&self->target.inputs, ember_inputs_unref);
  self->target = (EmberSaveTarget){ .choices = choices };
  if (path != NULL)
    self->target =
        (EmberSaveTarget){ g_strdup(path), choices, read_etag(path), ember_inputs_ref(inputs) };
}

/* A run that was read again counts as another, as its file may be a new recording. */
static gboolean
have_same_runs(const EmberInputs *a, const EmberInputs *b)
{
  if (a == NULL || b == NULL || a->analysis->runs->len != b->analysis->runs->len)
    return FALSE;
  for (guint i = 0; i < a->analysis->runs->len; i++) {
    if (!ember_profile_shares_ids(ember_inputs_get_run(a, i), ember_inputs_get_run(b, i)))
      return FALSE;
  }
  return TRUE;
}

void
ember_window_follow_saved_file(EmberWindow *self)
{
  const EmberInputs *inputs = ember_document_get_inputs(self->document);
  const char *path = inputs != NULL ? ember_inputs_get_saved_path(inputs) : NULL;

  /* Saving it again keeps all that it holds. */
  if (path != NULL && self->target.path == NULL)
    set_target(self, path, (EmberSaveChoices){ EMBER_SAVE_HELD_CODE, TRUE }, inputs);
  if (!have_same_runs(self->target.inputs, inputs))
    g_clear_pointer(&self->target.inputs, ember_inputs_unref);
}

/* NULL once there are other runs, or someone else has written the file. It may be the only copy of
 * what it holds. */
static const char *
get_saved_path(EmberWindow *self)
{
  if (!have_same_runs(self->target.inputs, ember_document_get_inputs(self->document)))
    return NULL;

  g_autofree char *etag = read_etag(self->target.path);

  return g_strcmp0(etag, self->target.etag) == 0 ? self->target.path : NULL;
}

static void
show_message(EmberWindow *self, const char *heading, const char *body)
{
  GtkWidget *dialog = adw_message_dialog_new(GTK_WINDOW(self), heading, body);

  adw_message_dialog_add_response(ADW_MESSAGE_DIALOG(dialog), "close", _("_Close"));
  gtk_window_present(GTK_WINDOW(dialog));
}

static void
report_saved(EmberWindow *self, const Request *request)
{
  g_autofree char *name = g_filename_display_basename(request->path);
  g_autofree char *heading = g_strdup_printf(_("Saved “%s”"), name);
  g_autofree char *remarks = request->remarks != NULL ? g_strjoinv("\n", request->remarks) : NULL;

  if (remarks != NULL && remarks[0] != '\0' && !request->is_repeat)
    show_message(self, heading, remarks);
  else
    ember_show_toast(GTK_WIDGET(self), "%s", heading);
}

static gpointer
write_file(gpointer input, GCancellable *cancellable, GError **error)
{
  Request *request = input;

  return ember_saving_save(request->saving, request->path, &request->remarks, cancellable, error)
             ? request
             : NULL;
}

static void
on_written(gpointer owner, gpointer result, const GError *error)
{
  EmberWindow *self = owner;
  const Request *request = result;
  const gboolean closes = self->closes_after_save;

  self->closes_after_save = FALSE;
  ember_window_show_activity(self);
  if (request == NULL) {
    /* Another try offers another place. */
    set_target(self, NULL, self->target.choices, NULL);
    show_message(self, _("Could Not Save the Analysis"), error->message);
    return;
  }
  set_target(self, request->path,
             (EmberSaveChoices){ request->saving->code, request->saving->full_command },
             request->saving->inputs);
  ember_notebook_mark_saved(ember_document_get_notebook(self->document), request->saving->notes);
  ember_recent_add(request->path);
  if (closes)
    gtk_window_close(GTK_WINDOW(self));
  else
    report_saved(self, request);
}

static void
save_to(GtkWindow *window, const char *path, EmberSaveChoices choices)
{
  static const EmberJobType job = { write_file, on_written, free_request };
  EmberWindow *self = EMBER_WINDOW(window);
  EmberDocument *document = self->document;
  Request *request = g_new0(Request, 1);

  request->path = g_strdup(path);
  request->is_repeat = path == self->target.path;
  request->saving =
      ember_saving_new(ember_document_get_inputs(document), ember_document_get_analysis(document),
                       ember_notebook_get_notes(ember_document_get_notebook(document)),
                       ember_workspace_get_state(self->workspace));
  request->saving->may_update = TRUE;
  request->saving->code = choices.code;
  request->saving->full_command = choices.full_command;
  ember_job_start(&self->save_job, &job, self, request);
  ember_window_show_activity(self);
}

static void
save_to_and_close(GtkWindow *window, const char *path, EmberSaveChoices choices)
{
  save_to(window, path, choices);
  EMBER_WINDOW(window)->closes_after_save = TRUE;
}

static void
save_with(EmberWindow *self, EmberSaveFunc save)
{
  const char *path = get_saved_path(self);

  if (path != NULL)
    save(GTK_WINDOW(self), path, self->target.choices);
  else
    ember_save_dialog_present(GTK_WINDOW(self), self->document, save);
}

void
ember_window_save(EmberWindow *self)
{
  save_with(self, save_to);
}

void
ember_window_save_as(EmberWindow *self)
{
  ember_save_dialog_present(GTK_WINDOW(self), self->document, save_to);
}

static void
on_answered(EmberWindow *self, const char *response, GtkWindow *question)
{
  /* The dialog outlasts this call, and GTK would then reach for a parent that is gone. */
  gtk_window_set_transient_for(question, NULL);
  g_clear_weak_pointer(&self->question);
  if (g_str_equal(response, "save")) {
    save_with(self, save_to_and_close);
  } else if (g_str_equal(response, "discard")) {
    self->discards_notes = TRUE;
    gtk_window_close(GTK_WINDOW(self));
  }
}

static GtkWindow *
make_question(EmberWindow *self)
{
  AdwMessageDialog *dialog =
      ADW_MESSAGE_DIALOG(adw_message_dialog_new(GTK_WINDOW(self), _("Save Your Notes?"), NULL));

  adw_message_dialog_format_body(
      dialog, _("What you changed in the notes on “%s” is lost unless you save the analysis."),
      ember_document_get_title(self->document));
  adw_message_dialog_add_responses(dialog, "cancel", _("_Cancel"), "discard", _("_Discard"), "save",
                                   get_saved_path(self) != NULL ? _("_Save") : _("_Save…"), NULL);
  adw_message_dialog_set_response_appearance(dialog, "discard", ADW_RESPONSE_DESTRUCTIVE);
  adw_message_dialog_set_response_appearance(dialog, "save", ADW_RESPONSE_SUGGESTED);
  adw_message_dialog_set_default_response(dialog, "save");
  adw_message_dialog_set_close_response(dialog, "cancel");
  g_signal_connect_object(dialog, "response", G_CALLBACK(on_answered), self, G_CONNECT_SWAPPED);
  return GTK_WINDOW(dialog);
}

gboolean
ember_window_must_stay_open(EmberWindow *self)
{
  GtkWindow *editor = ember_note_editor_find(GTK_WINDOW(self));

  if (editor != NULL) {
    gtk_window_present(editor);
    return TRUE;
  }
  if (self->save_job != NULL) {
    self->closes_after_save = TRUE;
    return TRUE;
  }
  if (self->discards_notes ||
      !ember_notebook_has_unsaved_notes(ember_document_get_notebook(self->document)))
    return FALSE;
  if (self->question == NULL)
    g_set_weak_pointer(&self->question, make_question(self));
  gtk_window_present(self->question);
  return TRUE;
}

void
ember_window_stop_saving(EmberWindow *self)
{
  ember_job_cancel(&self->save_job);
  g_clear_weak_pointer(&self->question);
  set_target(self, NULL, self->target.choices, NULL);
}

void
ember_window_remember_analysis(EmberWindow *self)
{
  g_autoptr(GVariant) window = NULL;
  gboolean has_history;

  if (ember_document_get_state(self->document) != EMBER_DOCUMENT_READY)
    return;
  g_object_get(gtk_settings_get_default(), "gtk-recent-files-enabled", &has_history, NULL);
  if (!has_history) {
    g_settings_reset(ember_settings_get(), "last-analysis");
    return;
  }
  window = g_variant_ref_sink(ember_workspace_get_state(self->workspace));
  g_settings_set_value(ember_settings_get(), "last-analysis",
                       ember_last_analysis_new(self->document, get_saved_path(self), window));
}

void
ember_window_carry_on(EmberWindow *self)
{
  g_autoptr(GVariant) last = g_settings_get_value(ember_settings_get(), "last-analysis");
  g_autoptr(GError) error = NULL;

  /* Only the start page offers it, so nothing is open that it could replace. */
  if (ember_document_get_state(self->document) == EMBER_DOCUMENT_EMPTY &&
      !ember_last_analysis_open(last, self->document, &error))
    ember_show_toast(GTK_WIDGET(self), "%s", error->message);
}
