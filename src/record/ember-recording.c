#include "ember-recording.h"

#include "ember-child.h"
#include "ember-command-line.h"
#include "ember-processes.h"
#include "ember-recording-cache.h"
#include "ember-run-folder.h"

#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <sys/wait.h>

struct _EmberRecording {
  GObject parent_instance;

  EmberRecordOptions options;
  guint n_runs;
  EmberRecordingFlags flags;
  char *program; /* the profiler's, if it has one */
  char *destination;
  char *cache_folder; /* if the destination is in one that was made for it */
  char *dump;         /* where the run so far is copied to, once that was asked for */
  char *title;        /* with that folder: what is recorded, for its note */

  /* The run that is under way. */
  char *run;
  EmberRunFolder *folder;
  EmberChild *child;
  GString *unsent; /* the start of a character whose end is yet to be read */
  guint n_stops;

  GPtrArray *runs;
  GPtrArray *warnings;
  char *problem;
};

enum {
  OUTPUT,
  NEXT_RUN,
  FINISHED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberRecording, ember_recording, G_TYPE_OBJECT)

static void
on_output(EmberChildStream stream, EmberText bytes, gpointer data)
{
  EmberRecording *self = data;
  const GString *unsent = g_string_append_len(self->unsent, bytes.data, (gssize) bytes.length);
  const char *end = unsent->str + unsent->len;
  const char *last = g_utf8_find_prev_char(unsent->str, end);
  g_autofree char *text = NULL;

  if (last != NULL && *last != '\0' && g_utf8_get_char_validated(last, end - last) == (gunichar) -2)
    end = last;
  text = g_utf8_make_valid(unsent->str, end - unsent->str);
  g_string_erase(self->unsent, 0, end - unsent->str);
  g_signal_emit(self, signals[OUTPUT], 0, text);
}

/* Each run would repeat it. */
static void
warn_once(EmberRecording *self, const char *warning)
{
  if (!g_ptr_array_find_with_equal_func(self->warnings, warning, g_str_equal, NULL))
    g_ptr_array_add(self->warnings, g_strdup(warning));
}

static void
warn_of_lost_processes(EmberRecording *self, guint n_missing)
{
  const guint n_leftovers = ember_child_count_leftovers(self->child);
  g_autofree char *warning = NULL;

  if (n_leftovers > 0)
    warning = g_strdup_printf(
        ngettext("The command left %u process running, whose work is not all in the profile. A "
                 "script can “wait” for it.",
                 "The command left %u processes running, whose work is not all in the profile. A "
                 "script can “wait” for them.",
                 n_leftovers),
        n_leftovers);
  else if (n_missing > 0)
    warning = g_strdup_printf(ngettext("%u process or thread ended without writing its profile.",
                                       "%u processes or threads ended without writing their "
                                       "profiles.",
                                       n_missing),
                              n_missing);
  if (warning != NULL)
    warn_once(self, warning);
}

/* NULL if the command succeeded, or ended because it was told to. */
static char *
describe_failure(const EmberRecording *self)
{
  const int status = ember_child_get_wait_status(self->child);

  if (self->n_stops > 0 || status == 0)
    return NULL;
  if (WIFSIGNALED(status)) {
    /* Translators: %s is the description of a signal, such as "Segmentation fault". */
    return g_strdup_printf(_("The command was ended by a signal: %s."),
                           g_strsignal(WTERMSIG(status)));
  }
  return g_strdup_printf(_("The command failed with exit status %d."), WEXITSTATUS(status));
}

static char *
describe_missing_profile(const EmberRecording *self, const char *failure)
{
  const EmberProfiler *profiler = self->options.profiler;
  g_autofree char *reason =
      self->n_stops == 0 && profiler->explain != NULL ? profiler->explain(&self->options) : NULL;
  GString *text = g_string_new(_("No profile was written."));

  /* The status may be the profiler's own, in which case the reason says more. */
  if (failure != NULL && (reason == NULL || profiler->tool == NULL))
    g_string_append_printf(text, " %s", failure);
  if (reason != NULL)
    g_string_append_printf(text, " %s", reason);
  return g_string_free(text, FALSE);
}

static void
note_in_cache(EmberRecording *self)
{
  g_autoptr(GError) error = NULL;

  if (self->cache_folder != NULL &&
      !ember_cached_recording_note(self->cache_folder, self->title, self->options.profiler->id,
                                   ember_recording_get_runs(self), &error))
    warn_once(self, error->message);
}

/* Keeps the run that has ended if it is of use, and notes any problem. */
static void
close_run(EmberRecording *self)
{
  g_autofree char *failure = describe_failure(self);
  g_autoptr(GError) error = NULL;
  guint n_missing;
  /* A profiler that was killed leaves half a file at best. */
  const gboolean has_profile =
      ember_run_folder_collect(self->folder, &n_missing) > 0 && self->n_stops < 2;
  const gboolean must_be_whole = self->runs->len > 0 || (self->flags & EMBER_RECORDING_ONE_OF_MANY);

  if (must_be_whole && (self->n_stops > 0 || (failure != NULL && has_profile))) {
    self->problem = g_steal_pointer(&failure);
  } else if (!has_profile) {
    self->problem = describe_missing_profile(self, failure);
  } else if (self->flags & EMBER_RECORDING_DISCARD) {
    self->problem = g_steal_pointer(&failure);
  } else if (!ember_run_folder_keep(self->folder, &error)) {
    self->problem = g_strdup(error->message);
  } else {
    g_ptr_array_add(self->runs, g_steal_pointer(&self->run));
    note_in_cache(self);
    warn_of_lost_processes(self, n_missing);
    self->problem = g_steal_pointer(&failure);
  }
}

static void
clear_run(EmberRecording *self)
{
  g_clear_pointer(&self->child, ember_child_free);
  g_clear_pointer(&self->folder, ember_run_folder_free);
  g_clear_pointer(&self->run, g_free);
}

static gboolean start_run(EmberRecording *self, GError **error);

static void
on_end(gpointer data)
{
  g_autoptr(EmberRecording) self = g_object_ref(data);
  g_autoptr(GError) error = NULL;

  close_run(self);
  clear_run(self);
  if (self->problem == NULL && self->n_stops == 0 && self->n_runs > 1 &&
      self->runs->len < self->n_runs) {
    if (start_run(self, &error)) {
      g_signal_emit(self, signals[NEXT_RUN], 0);
      return;
    }
    clear_run(self);
    self->problem = g_strdup(error->message);
  }
  g_signal_emit(self, signals[FINISHED], 0);
}

static gboolean
launch_child(EmberRecording *self, EmberLaunch *launch, GError **error)
{
  const gboolean ends_leftovers = self->n_runs > 1 || (self->flags & EMBER_RECORDING_ONE_OF_MANY);
  g_auto(GStrv) argv = g_strv_builder_end(launch->argv);
  g_auto(GStrv) variables = g_strv_builder_end(launch->variables);
  g_auto(GStrv) warnings = g_strv_builder_end(launch->warnings);
  const EmberChildOptions options = {
    .argv = (const char *const *) argv,
    .folder = self->options.folder,
    .variables = (const char *const *) variables,
    .flags = EMBER_CHILD_SESSION | EMBER_CHILD_MERGE_OUTPUT |
             (ends_leftovers ? EMBER_CHILD_END_LEFTOVERS : 0),
    .on_output = self->flags & EMBER_RECORDING_SHARE_STREAMS ? NULL : on_output,
    .on_end = on_end,
    .data = self,
  };

  for (GStrv warning = warnings; *warning != NULL; warning++)
    warn_once(self, *warning);
  self->child = ember_child_start(&options, error);
  return self->child != NULL;
}

static gboolean
start_run(EmberRecording *self, GError **error)
{
  const EmberProfiler *profiler = self->options.profiler;
  g_autoptr(GStrvBuilder) argv = g_strv_builder_new();
  g_autoptr(GStrvBuilder) variables = g_strv_builder_new();
  g_autoptr(GStrvBuilder) warnings = g_strv_builder_new();
  g_autofree char *stem =
      g_strconcat(self->destination, self->cache_folder != NULL ? "-" : "/", NULL);
  EmberLaunch launch = { self->program, NULL, argv, variables, warnings };

  self->run = self->n_runs > 1
                  ? ember_name_run(stem, self->runs->len + 1, self->n_runs, profiler->suffix)
                  : g_strdup(self->destination);
  self->folder = ember_run_folder_new(self->run, self->flags & EMBER_RECORDING_REPLACE, error);
  if (self->folder == NULL)
    return FALSE;
  launch.folder = ember_run_folder_get_path(self->folder);
  if (!profiler->prepare(&launch, &self->options, error))
    return FALSE;
  if (self->options.command != NULL)
    g_strv_builder_addv(argv, (const char **) self->options.command);
  return launch_child(self, &launch, error);
}

/* The name of the program that is to be recorded, or an error if it cannot be. */
static char *
check_subject(const EmberRecordOptions *options, GError **error)
{
  const char *const *command = (const char *const *) options->command;
  g_autofree char *program = NULL;

  if (options->pid != 0)
    return ember_processes_name_own(options->pid, error);
  if (!ember_command_line_check(command, options->folder, error))
    return NULL;
  program = ember_command_line_get_program(command);
  return g_path_get_basename(program);
}

/* "shop-14.05.32", which tells one recording from the next in a comparison. Several runs add their
 * numbers to it. */
static gboolean
choose_destination(EmberRecording *self, char *subject, GError **error)
{
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%H.%M.%S");

  self->cache_folder = ember_make_cache_folder(error);
  if (self->cache_folder == NULL)
    return FALSE;
  self->title = self->options.command != NULL
                    ? ember_command_line_format((const char *const *) self->options.command)
                    : g_strdup_printf("%s (%d)", subject, self->options.pid);
  self->destination =
      g_strdup_printf("%s/%s-%s%s", self->cache_folder, g_strdelimit(subject, "/", '-'), time,
                      self->n_runs > 1 ? "" : self->options.profiler->suffix);
  return TRUE;
}

EmberRecording *
ember_recording_start(const EmberRecordOptions *options, guint n_runs, const char *destination,
                      EmberRecordingFlags flags, GError **error)
{
  g_autoptr(EmberRecording) self = NULL;
  g_autofree char *subject = NULL;

  g_return_val_if_fail(options->profiler != NULL && n_runs > 0, NULL);
  g_return_val_if_fail(n_runs == 1 || !(flags & EMBER_RECORDING_DISCARD), NULL);
  g_return_val_if_fail(options->pid != 0 ? options->command == NULL && n_runs == 1 &&
                                               (options->profiler->takes & EMBER_TAKES_PID)
                                         : options->command != NULL && options->command[0] != NULL,
                       NULL);

  self = g_object_new(EMBER_TYPE_RECORDING, NULL);
  ember_record_options_copy(&self->options, options);
  self->n_runs = n_runs;
  self->flags = flags;
  self->destination = g_strdup(destination);
  if (options->profiler->tool != NULL &&
      (self->program = ember_tool_find(options->profiler->tool, error)) == NULL)
    return NULL;
  subject = check_subject(options, error);
  if (subject == NULL || (destination == NULL && !choose_destination(self, subject, error)) ||
      (destination != NULL && n_runs > 1 && !ember_make_empty_folder(destination, error)) ||
      !start_run(self, error))
    return NULL;
  return g_steal_pointer(&self);
}

void
ember_recording_stop(EmberRecording *self)
{
  g_autofree char *stop_file = NULL;

  g_return_if_fail(EMBER_IS_RECORDING(self));

  if (self->child == NULL)
    return;
  if (self->n_stops++ > 0) {
    ember_child_kill(self->child);
    return;
  }
  stop_file = g_build_filename(ember_run_folder_get_path(self->folder), EMBER_STOP_FILE, NULL);
  g_file_set_contents(stop_file, "", 0, NULL);
  ember_child_interrupt(self->child);
}

const char *
ember_recording_get_dump_folder(EmberRecording *self)
{
  g_return_val_if_fail(EMBER_IS_RECORDING(self), NULL);

  return self->child != NULL && self->options.profiler == &ember_profiler_callgrind
             ? ember_run_folder_get_path(self->folder)
             : NULL;
}

/* It has a folder of its own, so that it is never taken for one of the runs. */
const char *
ember_recording_name_dump(EmberRecording *self, GError **error)
{
  g_return_val_if_fail(EMBER_IS_RECORDING(self), NULL);

  g_autofree char *folder = self->dump == NULL ? ember_make_cache_folder(error) : NULL;
  g_autofree char *name = g_path_get_basename(self->destination);

  if (folder != NULL)
    self->dump = g_strdup_printf("%s/dump-of-%s", folder, name);
  return self->dump;
}

static const char *const *
get_strings(const GPtrArray *array)
{
  return (const char *const *) array->pdata;
}

const char *const *
ember_recording_get_runs(EmberRecording *self)
{
  g_return_val_if_fail(EMBER_IS_RECORDING(self), NULL);

  return get_strings(self->runs);
}

const char *const *
ember_recording_get_warnings(EmberRecording *self)
{
  g_return_val_if_fail(EMBER_IS_RECORDING(self), NULL);

  return get_strings(self->warnings);
}

const char *
ember_recording_get_problem(EmberRecording *self)
{
  g_return_val_if_fail(EMBER_IS_RECORDING(self), NULL);

  return self->problem;
}

static void
ember_recording_finalize(GObject *object)
{
  EmberRecording *self = EMBER_RECORDING(object);

  clear_run(self);
  if (self->cache_folder != NULL && self->runs->len == 0)
    g_rmdir(self->cache_folder);
  ember_record_options_clear(&self->options);
  g_free(self->program);
  g_free(self->destination);
  g_free(self->cache_folder);
  g_free(self->dump);
  g_free(self->title);
  g_string_free(self->unsent, TRUE);
  g_ptr_array_unref(self->runs);
  g_ptr_array_unref(self->warnings);
  g_free(self->problem);
  G_OBJECT_CLASS(ember_recording_parent_class)->finalize(object);
}

static void
ember_recording_class_init(EmberRecordingClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_recording_finalize;
  signals[OUTPUT] = g_signal_new("output", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[NEXT_RUN] = g_signal_new("next-run", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  signals[FINISHED] = g_signal_new("finished", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_recording_init(EmberRecording *self)
{
  self->unsent = g_string_new(NULL);
  self->runs = g_ptr_array_new_null_terminated(1, g_free, TRUE);
  self->warnings = g_ptr_array_new_null_terminated(1, g_free, TRUE);
}
