#include "ember-record-dialog.h"

#include "ember-chooser.h"
#include "ember-portal.h"
#include "ember-recording.h"
#include "ember-settings.h"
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
  GtkWidget *open_button;
  GtkEditable *command;
  AdwActionRow *folder_row;
  AdwActionRow *callgrind_row;
  AdwActionRow *perf_row;
  GtkWidget *callgrind_options;
  GtkWidget *instructions;
  GtkWidget *caches;
  GtkSpinner *spinner;
  GtkWidget *failure_icon;
  GtkLabel *status;
  GtkTextView *output;

  State state;
  gboolean again;
  EmberRecordedFunc done;
  EmberRecording *recording;
  GtkTextMark *output_end;
  GString *unshown;
  guint output_source;
};

G_DEFINE_FINAL_TYPE(EmberRecordDialog, ember_record_dialog, ADW_TYPE_WINDOW)

gboolean
ember_record_has_command(void)
{
  g_autofree char *command = g_settings_get_string(ember_settings_get(), "record-command");

  return *g_strstrip(command) != '\0';
}

static EmberProfiler
get_profiler(void)
{
  g_autofree char *name = g_settings_get_string(ember_settings_get(), "record-profiler");

  return g_str_equal(name, "perf") ? EMBER_PROFILER_PERF : EMBER_PROFILER_CALLGRIND;
}

static char *
get_folder(void)
{
  g_autofree char *folder = g_settings_get_string(ember_settings_get(), "record-folder");

  return *folder != '\0' ? g_steal_pointer(&folder) : g_get_current_dir();
}

static const char *
get_profile(EmberRecordDialog *self)
{
  return self->state == STATE_FAILED && self->recording != NULL
             ? ember_recording_get_profile(self->recording)
             : NULL;
}

static void
update(EmberRecordDialog *self)
{
  static const char *const button_pages[] = { "start", "stop", "stop", "failed" };
  GtkWidget *widget = GTK_WIDGET(self);
  const gboolean is_running = self->state == STATE_RUNNING || self->state == STATE_STOPPING;
  g_autofree char *folder = get_folder();
  g_autofree char *folder_name = g_filename_display_name(folder);
  g_autofree char *folder_markup = g_markup_escape_text(folder_name, -1);

  gtk_stack_set_visible_child_name(self->pages, self->state == STATE_EDITING ? "form" : "output");
  gtk_stack_set_visible_child_name(self->buttons, button_pages[self->state]);
  gtk_button_set_label(self->stop_button,
                       self->state == STATE_STOPPING ? _("_Force Stop") : _("_Stop"));
  gtk_widget_set_visible(GTK_WIDGET(self->spinner), is_running);
  gtk_widget_set_visible(self->failure_icon, self->state == STATE_FAILED);
  gtk_widget_set_visible(self->open_button, get_profile(self) != NULL);
  gtk_widget_set_sensitive(self->callgrind_options, get_profiler() == EMBER_PROFILER_CALLGRIND);
  adw_action_row_set_subtitle(self->folder_row, folder_markup);

  gtk_widget_action_set_enabled(widget, "record.start",
                                !is_running && ember_record_has_command() &&
                                    ember_profiler_is_installed(get_profiler()));
  gtk_widget_action_set_enabled(widget, "record.stop", is_running);
  gtk_widget_action_set_enabled(widget, "record.open", get_profile(self) != NULL);
  gtk_widget_action_set_enabled(widget, "record.edit", self->state == STATE_FAILED);
}

static void
enter(EmberRecordDialog *self, State state, const char *status)
{
  self->state = state;
  gtk_label_set_label(self->status, status);
  update(self);
  gtk_widget_grab_focus(state == STATE_EDITING  ? GTK_WIDGET(self->command)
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
             ember_recording_get_profile(self->recording), self->again);
  gtk_window_destroy(GTK_WINDOW(self));
}

/* After a failure the output stays, as it has the reason. */
static void
on_finished(EmberRecordDialog *self)
{
  const char *problem = ember_recording_get_problem(self->recording);

  show_output(self);
  if (problem == NULL)
    open_profile(GTK_WIDGET(self), NULL, NULL);
  else
    enter(self, STATE_FAILED, problem);
}

static void
start(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);
  GSettings *settings = ember_settings_get();
  g_autofree char *command = g_settings_get_string(settings, "record-command");
  g_autofree char *folder = get_folder();
  g_autofree char *status = g_strdup_printf(_("Running %s"), command);
  g_autoptr(GError) error = NULL;
  const EmberRecordOptions options = {
    .profiler = get_profiler(),
    .command = command,
    .folder = folder,
    .instructions = g_settings_get_boolean(settings, "record-instructions"),
    .caches = g_settings_get_boolean(settings, "record-caches"),
  };

  /* The command belongs with its folder, wherever the program is started next time. */
  if (g_utf8_validate(folder, -1, NULL))
    g_settings_set_string(settings, "record-folder", folder);
  gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->output), "", 0);
  g_clear_object(&self->recording);
  self->recording = ember_recording_start(&options, &error);
  if (self->recording == NULL) {
    enter(self, STATE_FAILED, error->message);
    return;
  }
  g_signal_connect_object(self->recording, "output", G_CALLBACK(on_output), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(self->recording, "finished", G_CALLBACK(on_finished), self,
                          G_CONNECT_SWAPPED);
  enter(self, STATE_RUNNING, status);
}

static void
stop(GtkWidget *widget, const char *action, GVariant *parameter)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(widget);

  ember_recording_stop(self->recording);
  enter(self, STATE_STOPPING, _("Waiting for the command to end and its profile to be written…"));
}

static void
edit(GtkWidget *widget, const char *action, GVariant *parameter)
{
  enter(EMBER_RECORD_DIALOG(widget), STATE_EDITING, "");
}

static void
on_command_activated(GtkWidget *dialog)
{
  gtk_widget_activate_action(dialog, "record.start", NULL);
}

/* The settings hold only UTF-8. */
static gboolean
is_usable(const char *path)
{
  return path != NULL && g_utf8_validate(path, -1, NULL);
}

static void
on_program_chosen(GtkWidget *dialog, const char *path, const GError *error)
{
  g_autofree char *quoted = is_usable(path) ? g_shell_quote(path) : NULL;

  if (quoted != NULL)
    gtk_editable_set_text(EMBER_RECORD_DIALOG(dialog)->command, quoted);
}

static void
on_folder_chosen(GtkWidget *dialog, const char *path, const GError *error)
{
  if (is_usable(path))
    g_settings_set_string(ember_settings_get(), "record-folder", path);
}

static void
choose_program(GtkWidget *dialog, const char *action, GVariant *parameter)
{
  ember_choose_to_read(dialog, GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose a Program"), _("_Select"),
                       on_program_chosen);
}

static void
choose_folder(GtkWidget *dialog, const char *action, GVariant *parameter)
{
  ember_choose_to_read(dialog, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Choose a Folder"),
                       _("_Select"), on_folder_chosen);
}

/* Greys out a profiler that is missing, and chooses the other. */
static void
check_profiler(EmberProfiler profiler, AdwActionRow *row, const char *advice)
{
  const EmberProfiler other =
      profiler == EMBER_PROFILER_PERF ? EMBER_PROFILER_CALLGRIND : EMBER_PROFILER_PERF;

  if (ember_profiler_is_installed(profiler))
    return;
  gtk_widget_set_sensitive(adw_action_row_get_activatable_widget(row), FALSE);
  adw_action_row_set_subtitle(
      row, ember_is_sandboxed() ? _("It cannot run inside the Flatpak sandbox.") : advice);
  if (ember_profiler_is_installed(other))
    g_settings_set_string(ember_settings_get(), "record-profiler",
                          other == EMBER_PROFILER_PERF ? "perf" : "callgrind");
}

static void
ember_record_dialog_dispose(GObject *object)
{
  EmberRecordDialog *self = EMBER_RECORD_DIALOG(object);

  g_signal_handlers_disconnect_by_data(ember_settings_get(), self);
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
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-record-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, buttons);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, stop_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, open_button);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, command);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, folder_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, callgrind_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, perf_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, callgrind_options);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, instructions);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, caches);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, spinner);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, failure_icon);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, status);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordDialog, output);
  gtk_widget_class_bind_template_callback(widget_class, on_command_activated);

  gtk_widget_class_install_action(widget_class, "record.start", NULL, start);
  gtk_widget_class_install_action(widget_class, "record.stop", NULL, stop);
  gtk_widget_class_install_action(widget_class, "record.open", NULL, open_profile);
  gtk_widget_class_install_action(widget_class, "record.edit", NULL, edit);
  gtk_widget_class_install_action(widget_class, "record.choose-program", NULL, choose_program);
  gtk_widget_class_install_action(widget_class, "record.choose-folder", NULL, choose_folder);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
}

static void
ember_record_dialog_init(EmberRecordDialog *self)
{
  GSettings *settings = ember_settings_get();
  g_autoptr(GSimpleActionGroup) actions = g_simple_action_group_new();
  g_autoptr(GAction) profiler = g_settings_create_action(settings, "record-profiler");
  GtkTextIter end;

  self->unshown = g_string_new(NULL);
  g_action_map_add_action(G_ACTION_MAP(actions), profiler);
  gtk_widget_insert_action_group(GTK_WIDGET(self), "record", G_ACTION_GROUP(actions));
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_text_buffer_set_enable_undo(gtk_text_view_get_buffer(self->output), FALSE);
  gtk_text_buffer_get_end_iter(gtk_text_view_get_buffer(self->output), &end);
  self->output_end =
      gtk_text_buffer_create_mark(gtk_text_view_get_buffer(self->output), NULL, &end, FALSE);

  check_profiler(EMBER_PROFILER_CALLGRIND, self->callgrind_row, _("Install Valgrind to use this."));
  check_profiler(EMBER_PROFILER_PERF, self->perf_row, _("Install perf to use this."));
  g_settings_bind(settings, "record-command", self->command, "text", G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(settings, "record-instructions", self->instructions, "active",
                  G_SETTINGS_BIND_DEFAULT);
  g_settings_bind(settings, "record-caches", self->caches, "active", G_SETTINGS_BIND_DEFAULT);
  g_signal_connect_swapped(settings, "changed", G_CALLBACK(update), self);
  enter(self, STATE_EDITING, "");
}

GtkWindow *
ember_record_dialog_present(GtkWindow *parent, gboolean again, EmberRecordedFunc done)
{
  EmberRecordDialog *self = g_object_new(EMBER_TYPE_RECORD_DIALOG, "transient-for", parent, NULL);

  self->again = again;
  self->done = done;
  gtk_window_present(GTK_WINDOW(self));
  if (again)
    gtk_widget_activate_action(GTK_WIDGET(self), "record.start", NULL);
  return GTK_WINDOW(self);
}
