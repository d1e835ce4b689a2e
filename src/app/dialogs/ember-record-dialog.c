#include "ember-record-dialog.h"

#include "ember-callgrind-process.h"
#include "ember-record-form.h"
#include "ember-recording.h"
#include "ember-view.h"

#include <glib/gi18n.h>

/* Only the end of a long output is kept. */
#define MAX_OUTPUT_CHARACTERS 40000
/* Laying out each write would keep the window busy, and slow a talkative command down. */
#define OUTPUT_MILLISECONDS 100

typedef enum {
  STATE_EDITING,
  STATE_RUNNING,
  STATE_STOPPING,
  STATE_FAILED,
} State;

struct _EmberRecordDialog {
  AdwWindow parent_instance;

  GtkStack *pages;
  GtkStack *buttons;
  GtkButton *stop_button;
  GtkWidget *dump_button;
  GtkWidget *open_button;
  EmberRecordForm *form;
  GtkSpinner *spinner;
  GtkWidget *failure_icon;
  GtkLabel *status;
  GtkTextView *output;

  State state;
  gboolean again;
  EmberRecordedFunc done;
  EmberRecording *recording;
  guint n_runs;
  GtkTextMark *output_end;
  GString *unshown;
  guint output_source;
  GCancellable *dumping;
};

G_DEFINE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, ADW_TYPE_WINDOW)

static gboolean
has_runs(EmberRecordDialog *self)
{
  return self->recording != NULL && ember_recording_get_runs(self->recording)[0] != NULL;
}

static void
update(EmberRecordDialog *self)
{
  static const char *const button_pages[] = { "start", "stop", "stop", "failed" };
  GtkWidget *widget = GTK_WIDGET(self);
  const gboolean is_running = self->state == STATE_RUNNING || self->state == STATE_STOPPING;
  const gboolean can_open = self->state == STATE_FAILED && has_runs(self);
  const gboolean can_dump =
      self->state == STATE_RUNNING && ember_recording_get_dump_folder(self->recording) != NULL;

  gtk_stack_set_visible_child_name(self->pages, self->state == STATE_EDITING ? "form" : "output");
  gtk_stack_set_visible_child_name(self->buttons, button_pages[self->state]);
  gtk_button_set_label(self->stop_button,
                       self->state == STATE_STOPPING ? _("_Force Stop") : _("_Stop"));
  gtk_widget_set_visible(GTK_WIDGET(self->spinner), is_running);
  gtk_widget_set_visible(self->failure_icon, self->state == STATE_FAILED);
  gtk_widget_set_visible(self->open_button, can_open);
  gtk_widget_set_visible(self->dump_button, can_dump);

  gtk_widget_action_set_enabled(widget, "record.start",
                                !is_running && ember_record_form_is_complete(self->form));
  gtk_widget_action_set_enabled(widget, "record.stop", is_running);
  gtk_widget_action_set_enabled(widget, "record.dump", can_dump && self->dumping == NULL);
  gtk_widget_action_set_enabled(widget, "record.open", can_open);
  gtk_widget_action_set_enabled(widget, "record.edit", self->state == STATE_FAILED);
}

static void
enter(EmberRecordDialog *self, State state, const char *status)
{
  self->state = state;
  ember_job_cancel(&self->dumping);
  gtk_label_set_label(self->status, status);
  update(self);
  gtk_widget_grab_focus(state == STATE_EDITING  ? GTK_WIDGET(self->form)
                        : state == STATE_FAILED ? GTK_WIDGET(self->output)
                                                : GTK_WIDGET(self->stop_button));
}

static void
show_output(EmberRecordDialog *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->output);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_end_iter(buffer, &end);
  gtk_text_buffer_insert(buffer, &end, self->unshown->str, -1);
  g_string_truncate(self->unshown, 0);
  gtk_text_buffer_get_start_iter(buffer, &start);
  gtk_text_buffer_get_iter_at_offset(
      buffer, &end, MAX(gtk_text_buffer_get_char_count(buffer) - MAX_OUTPUT_CHARACTERS, 0));
  gtk_text_buffer_delete(buffer, &start, &end);
  gtk_text_view_scroll_mark_onscreen(self->output, self->output_end);
}

static gboolean
show_output_in_time(gpointer data)
{
  EmberRecordDialog *self = data;

  self->output_source = 0;
  show_output(self);
  return G_SOURCE_REMOVE;
}

static void
on_output(EmberRecordDialog *self, const char *text)
{
  GString *unshown = g_string_append(self->unshown, text);

  if (unshown->len > MAX_OUTPUT_CHARACTERS) {
    const char *keep =
        g_utf8_find_next_char(unshown->str + unshown->len - MAX_OUTPUT_CHARACTERS, NULL);

    g_string_erase(unshown, 0, keep - unshown->str);
  }
  if (self->output_source == 0)
    self->output_source = g_timeout_add(OUTPUT_MILLISECONDS, show_output_in_time, self);
}

static void
open_profile(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);

  self->done(gtk_window_get_transient_for(GTK_WINDOW(self)),
             ember_recording_get_runs(self->recording), self->again);
  gtk_window_destroy(GTK_WINDOW(self));
}

/* After a failure the output stays, as it has the reason. So it does for a warning, unless the user
 * is recording again and has seen that before. */
static void
on_finished(EmberRecordDialog *self)
{
  const char *problem = ember_recording_get_problem(self->recording);
  g_autofree char *warnings =
      g_strjoinv(" ", (GStrv) ember_recording_get_warnings(self->recording));

  show_output(self);
  if (problem != NULL) {
    enter(self, STATE_FAILED, problem);
  } else if (*warnings != '\0' && !self->again) {
    enter(self, STATE_FAILED, warnings);
  } else {
    if (*warnings != '\0')
      ember_show_toast(GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(self))), "%s", warnings);
    open_profile(GTK_WIDGET(self), NULL, NULL);
  }
}

static void
show_run(EmberRecordDialog *self)
{
  const guint n_done = g_strv_length((GStrv) ember_recording_get_runs(self->recording));
  g_autofree char *subject = ember_record_form_describe(self->form);
  /* Translators: %s is a command, or the name of a process. */
  g_autofree char *status = self->n_runs > 1 ? g_strdup_printf(_("Recording run %u of %u: %s"),
                                                               n_done + 1, self->n_runs, subject)
                                             : g_strdup_printf(_("Recording %s"), subject);

  gtk_label_set_label(self->status, status);
}

static void
start(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);
  g_auto(EmberRecordOptions) options = { 0 };
  g_autoptr(GError) error = NULL;

  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->output), "", 0);
  g_clear_object(&self->recording);
  if (ember_record_form_read(self->form, &options, &self->n_runs, &error))
    self->recording = ember_recording_start(&options, self->n_runs, NULL, 0, &error);
  if (self->recording == NULL) {
    enter(self, STATE_FAILED, error->message);
    return;
  }
  g_signal_connect_object(self->recording, "output", G_CALLBACK(on_output), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->recording, "next-run", G_CALLBACK(show_run), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->recording, "finished", G_CALLBACK(on_finished), self,
                          G_CONNECT_SWAPPED);
  enter(self, STATE_RUNNING, "");
  show_run(self);
}

static void
stop(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);

  ember_recording_stop(self->recording);
  enter(self, STATE_STOPPING, _("Waiting for the profile to be written…"));
}

/* @input has the recording's folder, and where to copy it. */
static gpointer
write_dump(gpointer input, GCancellable *cancellable, GError **error)
{
  const GStrv paths = input;

  return ember_callgrind_dump_recording(paths[0], paths[1], error) ? g_strdup(paths[1]) : NULL;
}

static void
on_dumped(gpointer owner, gpointer result, const GError *error)
{
  EmberRecordDialog *self = owner;
  g_autofree char *path = result;

  update(self);
  if (error != NULL) {
    gtk_label_set_label(self->status, error->message);
    return;
  }
  show_run(self);
  gtk_widget_activate_action(GTK_WIDGET(gtk_window_get_transient_for(GTK_WINDOW(self))),
                             "win.show-dump", "^ay", path);
}

static void
dump(GtkWidget *widget, const char *action, GVariant *parameter)
{
  static const EmberJobType job = { write_dump, on_dumped, (GDestroyNotify) g_strfreev, g_free };
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);
  g_autoptr(GError) error = NULL;
  const char *paths[] = { ember_recording_get_dump_folder(self->recording),
                          ember_recording_name_dump(self->recording, &error), NULL };

  gtk_label_set_label(self->status, error != NULL ? error->message : _("Waiting for the dump…"));
  if (error == NULL)
    ember_job_start(&self->dumping, &job, self, g_strdupv((GStrv) paths));
  update(self);
}

static void
edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
  enter(EMBER_RECORD_DIALOG(widget), STATE_EDITING, "");
}

static void
on_submitted(GtkWidget *dialog)
{
  gtk_widget_activate_action(dialog, "record.start", NULL);
}

static void
ember_record_dialog_dispose(GObject *object)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(object);

  ember_job_cancel(&self->dumping);
  g_clear_handle_id(&self->output_source, g_source_remove);
  g_clear_object(&self->recording);
  G_OBJECT_CLASS(ember_record_dialog_parent_class)->dispose(object);
}

static void
ember_record_dialog_finalize(GObject *object)
{
  g_string_free(EMBER_RECORD_DIALOG(object)->unshown, TRUE);
  G_OBJECT_CLASS(ember_record_dialog_parent_class)->finalize(object);
}

static void
ember_record_dialog_class_init(EmberRecordDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_record_dialog_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_record_dialog_finalize;
  g_type_ensure(EMBER_TYPE_RECORD_FORM);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-record-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, buttons);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, stop_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, dump_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, open_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, form);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, failure_icon);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, status);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, output);
  gtk_widget_class_bind_template_callback(widget_class, on_submitted);
  gtk_widget_class_bind_template_callback(widget_class, update);

  gtk_widget_class_install_action(widget_class, "record.start", NULL, start);
  gtk_widget_class_install_action(widget_class, "record.stop", NULL, stop);
  gtk_widget_class_install_action(widget_class, "record.open", NULL, open_profile);
  gtk_widget_class_install_action(widget_class, "record.edit", NULL, edit);
  gtk_widget_class_install_action(widget_class, "record.dump", NULL, dump);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_u, GDK_CONTROL_MASK, "record.dump",
                                      NULL);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_record_dialog_init(EmberRecordDialog *self)
{
  GtkTextIter end;

  self->unshown = g_string_new(NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_text_buffer_set_enable_undo(gtk_text_view_get_buffer(self->output), FALSE);
  gtk_text_buffer_get_end_iter(gtk_text_view_get_buffer(self->output), &end);
  self->output_end =
      gtk_text_buffer_create_mark(gtk_text_view_get_buffer(self->output), NULL, &end, FALSE);
  enter(self, STATE_EDITING, "");
}

GtkWindow *
ember_record_dialog_present(GtkWindow *parent, gboolean again, EmberRecordedFunc done)
{
  EmberRecordDialog *self = g_object_new(EMBER_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  self->again = again && ember_record_form_is_complete(self->form) &&
                ember_record_form_repeats_last(self->form);
  self->done = done;
  gtk_window_present(GTK_WINDOW(self));
  if (self->again)
    gtk_widget_activate_action(GTK_WIDGET(self), "record.start", NULL);
  return GTK_WINDOW(self);
}
