#include "ember-recording.h"

#include "ember-tool.h"

#include <errno.h>
#include <gio/gunixinputstream.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>

#define READ_SIZE 16384
#define PIPE_CAPACITY (1 << 20) /* the most that Linux allows by default */

struct _EmberRecording {
  GObject parent_instance;

  GSubprocess *process;
  pid_t pid; /* also its process group; 0 once it has ended */
  GCancellable *cancellable;
  int output_fd;
  guint output_source;
  GString *unsent; /* the start of a character whose end is yet to be read */
  gboolean is_stopped;

  char *folder;
  char *profile;
  char *problem;
};

enum {
  OUTPUT,
  FINISHED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

static const EmberTool profilers[] = {
  [EMBER_PROFILER_CALLGRIND] = { "valgrind", "VALGRIND", "Valgrind" },
  [EMBER_PROFILER_PERF] = { "perf", "PERF", "perf" },
};

G_DEFINE_FINAL_TYPE(EmberRecording, ember_recording, G_TYPE_OBJECT)

gboolean
ember_profiler_is_installed(EmberProfiler profiler)
{
  g_autofree char *path = ember_tool_find(&profilers[profiler], NULL);

  return path != NULL;
}

/* Returns FALSE when there is nothing to read for now, or ever. */
static gboolean
read_output(EmberRecording *self)
{
  char bytes[READ_SIZE];
  const gssize length = read(self->output_fd, bytes, sizeof bytes);
  g_autofree char *text = NULL;
  const char *end;
  const char *last;

  if (length <= 0)
    return FALSE;
  g_string_append_len(self->unsent, bytes, length);
  end = self->unsent->str + self->unsent->len;
  last = g_utf8_find_prev_char(self->unsent->str, end);
  if (last != NULL && *last != '\0' && g_utf8_get_char_validated(last, end - last) == (gunichar) -2)
    end = last;
  text = g_utf8_make_valid(self->unsent->str, end - self->unsent->str);
  g_string_erase(self->unsent, 0, end - self->unsent->str);
  g_signal_emit(self, signals[OUTPUT], 0, text);
  return TRUE;
}

static gboolean
on_readable(int fd, GIOCondition condition, gpointer user_data)
{
  EmberRecording *self = user_data;

  if (read_output(self) || !(condition & (G_IO_HUP | G_IO_ERR)))
    return G_SOURCE_CONTINUE;
  self->output_source = 0;
  return G_SOURCE_REMOVE;
}

static void
delete_folder(const char *folder)
{
  g_autoptr(GDir) dir = g_dir_open(folder, 0, NULL);
  const char *name;

  while (dir != NULL && (name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *path = g_build_filename(folder, name, NULL);

    g_unlink(path);
  }
  g_rmdir(folder);
}

static char *
describe_problem(EmberRecording *self)
{
  if (self->profile == NULL)
    return g_strdup(_("No profile was written."));
  if (self->is_stopped || g_subprocess_get_successful(self->process))
    return NULL;
  if (g_subprocess_get_if_signaled(self->process)) {
    /* Translators: %s is the description of a signal, such as "Segmentation fault". */
    return g_strdup_printf(_("The command was ended by a signal: %s."),
                           g_strsignal(g_subprocess_get_term_sig(self->process)));
  }
  return g_strdup_printf(_("The command failed with exit status %d."),
                         g_subprocess_get_exit_status(self->process));
}

static void
on_exited(GObject *source, GAsyncResult *result, gpointer user_data)
{
  g_autoptr(EmberRecording) self = NULL;
  GStatBuf status;

  if (!g_subprocess_wait_finish(G_SUBPROCESS(source), result, NULL))
    return;
  self = g_object_ref(user_data);
  self->pid = 0;
  /* A child that lives on may keep the pipe open and keep writing, so its end is not awaited. */
  g_clear_handle_id(&self->output_source, g_source_remove);
  for (int left = PIPE_CAPACITY; left > 0 && read_output(self);)
    left -= READ_SIZE;

  if (g_stat(self->profile, &status) != 0 || status.st_size == 0) {
    g_clear_pointer(&self->profile, g_free);
    delete_folder(self->folder);
  }
  self->problem = describe_problem(self);
  g_signal_emit(self, signals[FINISHED], 0);
}

static char *
make_folder(GError **error)
{
  g_autofree char *parent =
      g_build_filename(g_get_user_cache_dir(), "emberscope", "recordings", NULL);
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *name = g_date_time_format(now, "%F-XXXXXX");
  g_autofree char *folder = g_build_filename(parent, name, NULL);

  if (g_mkdir_with_parents(parent, 0700) == 0 && g_mkdtemp(folder) != NULL)
    return g_steal_pointer(&folder);
  g_set_error(error, G_IO_ERROR, g_io_error_from_errno(errno),
              _("The folder for recordings cannot be made: %s"), g_strerror(errno));
  return NULL;
}

/* "shop-14.05.32", which tells one run from the next in a comparison. */
static char *
name_profile(const char *folder, const char *program)
{
  g_autoptr(GDateTime) now = g_date_time_new_now_local();
  g_autofree char *time = g_date_time_format(now, "%H.%M.%S");
  g_autofree char *name = g_path_get_basename(program);

  return g_strdup_printf("%s/%s-%s", folder, name, time);
}

/* Each process writes its own file, so a forked child cannot overwrite the command's. */
static void
add_callgrind_options(GStrvBuilder *builder, const EmberRecordOptions *options, const char *stem)
{
  g_autoptr(GString) file = g_string_new(stem);

  g_string_replace(file, "%", "%%", 0);
  g_string_prepend(file, "--callgrind-out-file=");
  g_string_append(file, "-%p.callgrind");
  g_strv_builder_add_many(builder, "--tool=callgrind", "--quiet", "--trace-children=yes",
                          "--combine-dumps=yes", file->str, NULL);
  if (options->instructions)
    g_strv_builder_add_many(builder, "--dump-instr=yes", "--collect-jumps=yes", NULL);
  if (options->caches)
    g_strv_builder_add_many(builder, "--cache-sim=yes", "--branch-sim=yes", NULL);
}

/* A group of its own lets one signal reach the profiler and all that it started. */
static void
set_up_child(gpointer user_data)
{
  setsid();
  signal(SIGINT, SIG_DFL);
}

static gboolean
launch(EmberRecording *self, const EmberRecordOptions *options, const char *profiler, GStrv words,
       GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_MERGE);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autofree char *stem = name_profile(self->folder, words[0]);
  g_autofree char *perf_data = g_strconcat(stem, ".perf.data", NULL);
  g_auto(GStrv) argv = NULL;
  const char *identifier;

  g_strv_builder_add(builder, profiler);
  if (options->profiler == EMBER_PROFILER_CALLGRIND)
    add_callgrind_options(builder, options, stem);
  else
    g_strv_builder_add_many(builder, "record", "-g", "-o", perf_data, NULL);
  g_strv_builder_add(builder, "--");
  g_strv_builder_addv(builder, (const char **) words);
  argv = g_strv_builder_end(builder);

  g_subprocess_launcher_set_cwd(launcher, options->folder);
  g_subprocess_launcher_set_child_setup(launcher, set_up_child, NULL, NULL);
  self->process = g_subprocess_launcher_spawnv(launcher, (const char *const *) argv, error);
  if (self->process == NULL)
    return FALSE;
  /* There is none if it has ended already. */
  identifier = g_subprocess_get_identifier(self->process);
  self->pid = identifier != NULL ? (pid_t) g_ascii_strtoll(identifier, NULL, 10) : 0;
  self->profile = options->profiler == EMBER_PROFILER_CALLGRIND
                      ? g_strdup_printf("%s-%d.callgrind", stem, (int) self->pid)
                      : g_steal_pointer(&perf_data);
  return TRUE;
}

EmberRecording *
ember_recording_start(const EmberRecordOptions *options, GError **error)
{
  g_autoptr(EmberRecording) self = g_object_new(EMBER_TYPE_RECORDING, NULL);
  g_autofree char *profiler = ember_tool_find(&profilers[options->profiler], error);
  g_auto(GStrv) words = NULL;

  if (profiler == NULL || !g_shell_parse_argv(options->command, NULL, &words, error))
    return NULL;
  self->folder = make_folder(error);
  if (self->folder == NULL)
    return NULL;
  if (!launch(self, options, profiler, words, error)) {
    delete_folder(self->folder);
    return NULL;
  }

  self->output_fd =
      g_unix_input_stream_get_fd(G_UNIX_INPUT_STREAM(g_subprocess_get_stdout_pipe(self->process)));
  g_unix_set_fd_nonblocking(self->output_fd, TRUE, NULL);
  /* Below drawing and input, so that a flood of output leaves the window alive. */
  self->output_source = g_unix_fd_add_full(G_PRIORITY_LOW, self->output_fd,
                                           G_IO_IN | G_IO_HUP | G_IO_ERR, on_readable, self, NULL);
  g_subprocess_wait_async(self->process, self->cancellable, on_exited, self);
  return g_steal_pointer(&self);
}

void
ember_recording_stop(EmberRecording *self)
{
  if (self->pid > 0)
    kill(-self->pid, self->is_stopped ? SIGKILL : SIGINT);
  self->is_stopped = TRUE;
}

const char *
ember_recording_get_profile(EmberRecording *self)
{
  return self->profile;
}

const char *
ember_recording_get_problem(EmberRecording *self)
{
  return self->problem;
}

static void
ember_recording_finalize(GObject *object)
{
  EmberRecording *self = EMBER_RECORDING(object);

  if (self->pid > 0) {
    kill(-self->pid, SIGKILL);
    delete_folder(self->folder);
  }
  g_cancellable_cancel(self->cancellable);
  g_clear_handle_id(&self->output_source, g_source_remove);
  g_clear_object(&self->process);
  g_object_unref(self->cancellable);
  g_string_free(self->unsent, TRUE);
  g_free(self->folder);
  g_free(self->profile);
  g_free(self->problem);
  G_OBJECT_CLASS(ember_recording_parent_class)->finalize(object);
}

static void
ember_recording_class_init(EmberRecordingClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_recording_finalize;
  signals[OUTPUT] = g_signal_new("output", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_STRING);
  signals[FINISHED] = g_signal_new("finished", EMBER_TYPE_RECORDING, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
}

static void
ember_recording_init(EmberRecording *self)
{
  self->cancellable = g_cancellable_new();
  self->unsent = g_string_new(NULL);
}
