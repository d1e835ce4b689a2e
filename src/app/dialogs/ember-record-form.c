#include "ember-record-form.h"

#include "ember-chooser.h"
#include "ember-command-line.h"
#include "ember-portal.h"
#include "ember-processes.h"
#include "ember-settings.h"
#include "ember-view.h"

#include <glib/gi18n.h>

/* The first item of the list of processes. */
#define NEW_COMMAND 0

struct _EmberRecordForm {
  AdwBin parent_instance;

  AdwComboRow *profiler_row;
  GtkWidget *process_row;
  GtkDropDown *process;
  GtkEditable *command;
  AdwActionRow *folder_row;
  GtkWidget *runs_row;
  GtkWidget *runs;
  GtkWidget *options_group;
  AdwComboRow *unwinding_row;
  GtkWidget *waits_row;
  GtkWidget *waits;
  GtkWidget *instructions_row;
  GtkWidget *instructions;
  GtkWidget *caches_row;
  GtkWidget *caches;
  GtkWidget *frequency_row;
  GtkWidget *frequency;
  GtkEditable *events;
  GtkEditable *arguments;

  GArray *processes; /* EmberProcess */
  gboolean is_updating;
};

enum {
  CHANGED,
  SUBMITTED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

/* For Record Again. It is no setting, as the number means another process after a restart. */
static GPid last_pid;

G_DEFINE_FINAL_TYPE(EmberRecordForm, ember_record_form, ADW_TYPE_BIN)

static const EmberProfiler *
get_profiler(void)
{
  g_autofree char *id = g_settings_get_string(ember_settings_get(), "record-profiler");
  const EmberProfiler *profiler = ember_profiler_find(id);

  return profiler != NULL ? profiler : ember_profilers[0];
}

static gboolean
can_run(const EmberProfiler *profiler)
{
  return !ember_is_sandboxed() && ember_profiler_is_installed(profiler);
}

static char *
get_folder(void)
{
  g_autofree char *folder = g_settings_get_string(ember_settings_get(), "record-folder");

  return *folder != '\0' ? g_steal_pointer(&folder) : g_get_current_dir();
}

static char *
get_trimmed(const char *key)
{
  return g_strstrip(g_settings_get_string(ember_settings_get(), key));
}

/* Each profiler has its own. */
static char *
get_arguments(void)
{
  g_autoptr(GVariant) all = g_settings_get_value(ember_settings_get(), "record-arguments");
  char *arguments;

  return g_variant_lookup(all, get_profiler()->id, "s", &arguments) ? arguments : g_strdup("");
}

/* NULL if a command is to be run. */
static const EmberProcess *
get_process(EmberRecordForm *self)
{
  const guint selected = gtk_drop_down_get_selected(self->process);

  if (!(get_profiler()->takes & EMBER_TAKES_PID) || selected == NEW_COMMAND ||
      selected > self->processes->len)
    return NULL;
  return &g_array_index(self->processes, EmberProcess, selected - 1);
}

static char *
describe_profiler(const EmberProfiler *profiler)
{
  if (ember_is_sandboxed())
    return g_strdup(_("It cannot run inside the Flatpak sandbox."));
  /* Translators: %s is a software package, such as Valgrind. */
  return can_run(profiler) ? g_strdup(_(profiler->summary))
                           : g_strdup_printf(_("Install %s to use this."), profiler->tool->package);
}

static void
show_profiler(EmberRecordForm *self, const EmberProfiler *profiler)
{
  const struct {
    gpointer row;
    EmberProfilerOptions options;
  } rows[] = {
    { self->process_row, EMBER_TAKES_PID },
    { self->options_group, ~EMBER_TAKES_PID },
    { self->unwinding_row, EMBER_TAKES_UNWINDING },
    { self->waits_row, EMBER_TAKES_WAITS },
    { self->instructions_row, EMBER_TAKES_INSTRUCTIONS },
    { self->caches_row, EMBER_TAKES_CACHES },
    { self->frequency_row, EMBER_TAKES_FREQUENCY },
    { self->events, EMBER_TAKES_EVENTS },
    { self->arguments, EMBER_TAKES_ARGUMENTS },
  };
  g_autofree char *summary = describe_profiler(profiler);
  g_autofree char *arguments = get_arguments();

  for (guint i = 0; ember_profilers[i] != NULL; i++) {
    if (ember_profilers[i] == profiler)
      adw_combo_row_set_selected(self->profiler_row, i);
  }
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->profiler_row), summary);
  for (guint i = 0; i < G_N_ELEMENTS(rows); i++)
    gtk_widget_set_visible(rows[i].row, (profiler->takes & rows[i].options) != 0);
  if (!g_str_equal(gtk_editable_get_text(self->arguments), arguments))
    gtk_editable_set_text(self->arguments, arguments);
}

static void
show_unwinding(EmberRecordForm *self)
{
  const char *const notes[] = {
    [EMBER_UNWIND_FRAME_POINTERS] = _("Needs code built with -fno-omit-frame-pointer"),
    [EMBER_UNWIND_DWARF] = _("Works on any code, and makes a large recording"),
    [EMBER_UNWIND_DWARF_DEEP] = _("For deep stacks, with fewer samples"),
  };
  const guint unwinding = g_settings_get_enum(ember_settings_get(), "record-unwinding");

  adw_combo_row_set_selected(self->unwinding_row, unwinding);
  adw_action_row_set_subtitle(ADW_ACTION_ROW(self->unwinding_row), notes[unwinding]);
}

static void
update(EmberRecordForm *self)
{
  const gboolean runs_command = get_process(self) == NULL;
  g_autofree char *folder = get_folder();
  g_autofree char *folder_name = g_filename_display_name(folder);
  g_autofree char *folder_markup = g_markup_escape_text(folder_name, -1);

  self->is_updating = TRUE;
  show_profiler(self, get_profiler());
  show_unwinding(self);
  self->is_updating = FALSE;
  gtk_widget_set_visible(GTK_WIDGET(self->command), runs_command);
  gtk_widget_set_visible(GTK_WIDGET(self->folder_row), runs_command);
  gtk_widget_set_visible(self->runs_row, runs_command);
  adw_action_row_set_subtitle(self->folder_row, folder_markup);
  g_signal_emit(self, signals[CHANGED], 0);
}

static void
on_profiler_selected(EmberRecordForm *self)
{
  if (!self->is_updating)
    g_settings_set_string(ember_settings_get(), "record-profiler",
                          ember_profilers[adw_combo_row_get_selected(self->profiler_row)]->id);
}

static void
on_unwinding_selected(EmberRecordForm *self)
{
  if (!self->is_updating)
    g_settings_set_enum(ember_settings_get(), "record-unwinding",
                        (int) adw_combo_row_get_selected(self->unwinding_row));
}

static void
on_arguments_changed(EmberRecordForm *self)
{
  g_autoptr(GVariant) all = g_settings_get_value(ember_settings_get(), "record-arguments");
  const char *own = get_profiler()->id;
  GVariantBuilder builder;
  GVariantIter iter;
  const char *id;
  const char *arguments;

  if (self->is_updating)
    return;
  g_variant_builder_init(&builder, G_VARIANT_TYPE("a{ss}"));
  g_variant_builder_add(&builder, "{ss}", own, gtk_editable_get_text(self->arguments));
  g_variant_iter_init(&iter, all);
  while (g_variant_iter_next(&iter, "{&s&s}", &id, &arguments)) {
    if (!g_str_equal(id, own))
      g_variant_builder_add(&builder, "{ss}", id, arguments);
  }
  g_settings_set_value(ember_settings_get(), "record-arguments", g_variant_builder_end(&builder));
}

static void
submit(EmberRecordForm *self)
{
  g_signal_emit(self, signals[SUBMITTED], 0);
}

static gboolean
show_frequency(GtkSpinButton *button)
{
  if (gtk_spin_button_get_value_as_int(button) != 0)
    return FALSE;
  /* Translators: the profiler's own rate of sampling. */
  gtk_editable_set_text(GTK_EDITABLE(button), _("Default"));
  return TRUE;
}

/* The settings hold only UTF-8. */
static gboolean
is_usable(const char *path)
{
  return path != NULL && g_utf8_validate(path, -1, NULL);
}

static void
on_program_chosen(GtkWidget *form, const char *path, const GError *error)
{
  g_autofree char *quoted = is_usable(path) ? g_shell_quote(path) : NULL;

  if (quoted != NULL)
    gtk_editable_set_text(EMBER_RECORD_FORM(form)->command, quoted);
}

static void
on_folder_chosen(GtkWidget *form, const char *path, const GError *error)
{
  if (is_usable(path))
    g_settings_set_string(ember_settings_get(), "record-folder", path);
}

static void
choose_program(GtkWidget *form, const char *action, GVariant *parameter)
{
  ember_choose_to_read(form, GTK_FILE_CHOOSER_ACTION_OPEN, _("Choose a Program"), _("_Select"),
                       on_program_chosen);
}

static void
choose_folder(GtkWidget *form, const char *action, GVariant *parameter)
{
  ember_choose_to_read(form, GTK_FILE_CHOOSER_ACTION_SELECT_FOLDER, _("Choose a Folder"),
                       _("_Select"), on_folder_chosen);
}

gboolean
ember_record_form_is_complete(EmberRecordForm *self)
{
  g_autofree char *command = get_trimmed("record-command");

  g_return_val_if_fail(EMBER_IS_RECORD_FORM(self), FALSE);

  return can_run(get_profiler()) && (get_process(self) != NULL || *command != '\0');
}

gboolean
ember_record_form_read(EmberRecordForm *self, EmberRecordOptions *options, guint *n_runs,
                       GError **error)
{
  GSettings *settings = ember_settings_get();
  g_autofree char *command = get_trimmed("record-command");
  g_autofree char *events = get_trimmed("record-events");
  g_autofree char *arguments = g_strstrip(get_arguments());
  const EmberProcess *process;

  g_return_val_if_fail(EMBER_IS_RECORD_FORM(self), FALSE);

  /* A number that is being typed counts. */
  gtk_spin_button_update(GTK_SPIN_BUTTON(self->runs));
  gtk_spin_button_update(GTK_SPIN_BUTTON(self->frequency));
  process = get_process(self);
  last_pid = process != NULL ? process->pid : 0;
  *n_runs = process != NULL ? 1 : g_settings_get_uint(settings, "record-runs");
  *options = (EmberRecordOptions){
    .profiler = get_profiler(),
    .pid = last_pid,
    .unwinding = g_settings_get_enum(settings, "record-unwinding"),
    .frequency = g_settings_get_uint(settings, "record-frequency"),
    .events = *events != '\0' ? g_steal_pointer(&events) : NULL,
    .waits = g_settings_get_boolean(settings, "record-waits"),
    .instructions = g_settings_get_boolean(settings, "record-instructions"),
    .caches = g_settings_get_boolean(settings, "record-caches"),
  };
  if (*arguments != '\0' && !g_shell_parse_argv(arguments, NULL, &options->arguments, error)) {
    g_prefix_error(error, "%s", _("The further arguments cannot be read: "));
    return FALSE;
  }
  if (process != NULL)
    return TRUE;
  /* The command belongs with its folder, wherever the program is started next time. */
  options->folder = get_folder();
  if (is_usable(options->folder))
    g_settings_set_string(settings, "record-folder", options->folder);
  options->command = ember_command_line_parse(command, error);
  return options->command != NULL;
}

static char *
describe_process(const EmberProcess *process)
{
  return g_strdup_printf("%s (%d)", process->name, process->pid);
}

char *
ember_record_form_describe(EmberRecordForm *self)
{
  g_return_val_if_fail(EMBER_IS_RECORD_FORM(self), NULL);

  return get_process(self) != NULL ? describe_process(get_process(self))
                                   : get_trimmed("record-command");
}

gboolean
ember_record_form_repeats_last(EmberRecordForm *self)
{
  g_return_val_if_fail(EMBER_IS_RECORD_FORM(self), FALSE);

  return last_pid == 0 || get_process(self) != NULL;
}

static void
list_profilers(EmberRecordForm *self)
{
  g_autoptr(GtkStringList) titles = gtk_string_list_new(NULL);
  const EmberProfiler *usual = ember_profiler_choose("");

  for (const EmberProfiler *const *each = ember_profilers; *each != NULL; each++)
    gtk_string_list_append(titles, _((*each)->title));
  adw_combo_row_set_model(self->profiler_row, G_LIST_MODEL(titles));
  if (!can_run(get_profiler()) && can_run(usual))
    g_settings_set_string(ember_settings_get(), "record-profiler", usual->id);
}

static void
list_processes(EmberRecordForm *self)
{
  g_autoptr(GtkStringList) names = gtk_string_list_new(NULL);
  guint selected = NEW_COMMAND;

  self->processes = ember_processes_list_own();
  gtk_string_list_append(names, _("A New Command"));
  for (guint i = 0; i < self->processes->len; i++) {
    const EmberProcess *process = &g_array_index(self->processes, EmberProcess, i);

    gtk_string_list_take(names, describe_process(process));
    if (process->pid == last_pid)
      selected = i + 1;
  }
  gtk_drop_down_set_model(self->process, G_LIST_MODEL(names));
  gtk_drop_down_set_selected(self->process, selected);
}

static gboolean
ember_record_form_grab_focus(GtkWidget *widget)
{
  EmberRecordForm *self = EMBER_RECORD_FORM(widget);

  return gtk_widget_grab_focus(get_process(self) != NULL ? GTK_WIDGET(self->process)
                                                         : GTK_WIDGET(self->command));
}

static void
ember_record_form_dispose(GObject *object)
{
  g_signal_handlers_disconnect_by_data(ember_settings_get(), object);
  /* The rows lose their selections as they go. */
  EMBER_RECORD_FORM(object)->is_updating = TRUE;
  G_OBJECT_CLASS(ember_record_form_parent_class)->dispose(object);
}

static void
ember_record_form_finalize(GObject *object)
{
  g_array_unref(EMBER_RECORD_FORM(object)->processes);
  G_OBJECT_CLASS(ember_record_form_parent_class)->finalize(object);
}

static void
on_process_selected(EmberRecordForm *self)
{
  if (!self->is_updating)
    update(self);
}

static void
ember_record_form_class_init(EmberRecordFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_record_form_dispose;
  G_OBJECT_CLASS(klass)->finalize = ember_record_form_finalize;
  widget_class->grab_focus = ember_record_form_grab_focus;
  signals[CHANGED] = g_signal_new("changed", EMBER_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                  NULL, NULL, G_TYPE_NONE, 0);
  signals[SUBMITTED] = g_signal_new("submitted", EMBER_TYPE_RECORD_FORM, G_SIGNAL_RUN_LAST, 0, NULL,
                                    NULL, NULL, G_TYPE_NONE, 0);

  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-record-form.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, profiler_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, process_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, process);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, command);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, folder_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, runs_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, runs);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, options_group);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, unwinding_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, waits_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, waits);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, instructions_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, instructions);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, caches_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, caches);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, frequency_row);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, frequency);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, events);
  gtk_widget_class_bind_template_child(widget_class, EmberRecordForm, arguments);
  gtk_widget_class_bind_template_callback(widget_class, on_profiler_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_process_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_unwinding_selected);
  gtk_widget_class_bind_template_callback(widget_class, on_arguments_changed);
  gtk_widget_class_bind_template_callback(widget_class, show_frequency);
  gtk_widget_class_bind_template_callback(widget_class, submit);
  gtk_widget_class_install_action(widget_class, "form.choose-program", NULL, choose_program);
  gtk_widget_class_install_action(widget_class, "form.choose-folder", NULL, choose_folder);
}

static void
ember_record_form_init(EmberRecordForm *self)
{
  GSettings *settings = ember_settings_get();
  const GSettingsBindFlags flags = G_SETTINGS_BIND_DEFAULT;

  self->is_updating = TRUE;
  gtk_widget_init_template(GTK_WIDGET(self));
  list_profilers(self);
  list_processes(self);
  g_settings_bind(settings, "record-command", self->command, "text", flags);
  g_settings_bind(settings, "record-runs", self->runs, "value", flags);
  g_settings_bind(settings, "record-waits", self->waits, "active", flags);
  g_settings_bind(settings, "record-instructions", self->instructions, "active", flags);
  g_settings_bind(settings, "record-caches", self->caches, "active", flags);
  g_settings_bind(settings, "record-frequency", self->frequency, "value", flags);
  g_settings_bind(settings, "record-events", self->events, "text", flags);
  g_signal_connect_swapped(settings, "changed", G_CALLBACK(update), self);
  update(self);
}
