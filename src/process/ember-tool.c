#include "ember-tool.h"

#include "ember-timeout.h"

#include <errno.h>
#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/mman.h>
#include <unistd.h>

#define READ_SIZE (64U << 10)
#define COMPLAINT_CHARACTERS 300

typedef struct {
  const char *program;
  GSubprocess *process;
  GCancellable *stop; /* ends the reads, which a child of the program could keep open */
  GString *output;
  GString *complaints;
  guint pending;
  GError *error; /* why it was stopped */
  GCancellable *cancellable;
} Run;

static const char *
get_program(const EmberTool *self)
{
  const char *chosen = g_getenv(self->variable);

  return chosen != NULL && *chosen != '\0' ? chosen : self->program;
}

char *
ember_tool_find(const EmberTool *self, GError **error)
{
  const char *program = get_program(self);
  char *path = g_find_program_in_path(program);

  if (path == NULL) {
    /* Translators: a program, a software package, and the name of an environment variable. */
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                _("The program “%s” was not found. Install %s, or set %s to the program’s path."),
                program, self->package, self->variable);
  }
  return path;
}

void
ember_tool_reject_output(const EmberTool *self, GError **error)
{
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
              _("“%s” printed something that Emberscope does not understand."), get_program(self));
}

/* Takes @error. */
static void
stop(Run *run, GError *error)
{
  if (run->error == NULL)
    run->error = error;
  else
    g_error_free(error);
  g_subprocess_force_exit(run->process);
  g_cancellable_cancel(run->stop);
}

static void
on_read(GObject *source, GAsyncResult *result, gpointer user_data)
{
  Run *run = user_data;
  GInputStream *pipe = G_INPUT_STREAM(source);
  GString *text =
      pipe == g_subprocess_get_stdout_pipe(run->process) ? run->output : run->complaints;
  g_autoptr(GBytes) bytes = g_input_stream_read_bytes_finish(pipe, result, NULL);

  if (bytes == NULL || g_bytes_get_size(bytes) == 0) {
    run->pending--;
    return;
  }
  g_string_append_len(text, g_bytes_get_data(bytes, NULL), (gssize) g_bytes_get_size(bytes));
  if (run->output->len + run->complaints->len > EMBER_MAX_TOOL_OUTPUT) {
    stop(run, g_error_new(EMBER_ERROR, EMBER_ERROR_TOOL,
                          _("“%s” was stopped because it printed more than %u MiB."), run->program,
                          EMBER_MAX_TOOL_OUTPUT >> 20));
  }
  g_input_stream_read_bytes_async(pipe, READ_SIZE, G_PRIORITY_DEFAULT, run->stop, on_read, run);
}

static void
on_exited(GObject *source, GAsyncResult *result, gpointer user_data)
{
  Run *run = user_data;

  g_subprocess_wait_finish(run->process, result, NULL);
  run->pending--;
}

static gboolean
on_timeout(gpointer user_data)
{
  Run *run = user_data;

  stop(run, g_error_new(EMBER_ERROR, EMBER_ERROR_TOOL,
                        _("“%s” was stopped because it did not finish within %g s."), run->program,
                        ember_get_tool_timeout(EMBER_TOOL_SECONDS)));
  return G_SOURCE_REMOVE;
}

static gboolean
on_cancelled(int fd, GIOCondition condition, gpointer user_data)
{
  Run *run = user_data;
  GError *error = NULL;

  g_cancellable_set_error_if_cancelled(run->cancellable, &error);
  stop(run, error);
  return G_SOURCE_REMOVE;
}

static void
wait_for_end(Run *run, GCancellable *cancellable)
{
  g_autoptr(GMainContext) context = g_main_context_new();
  g_autoptr(GSource) timeout =
      g_timeout_source_new((guint) (ember_get_tool_timeout(EMBER_TOOL_SECONDS) * 1000));
  /* A GCancellableSource can leak when another thread cancels it. */
  g_autoptr(GSource) cancelled = g_unix_fd_source_new(g_cancellable_get_fd(cancellable), G_IO_IN);

  run->cancellable = cancellable;
  g_source_set_callback(timeout, on_timeout, run, NULL);
  g_source_set_callback(cancelled, G_SOURCE_FUNC(on_cancelled), run, NULL);
  g_source_attach(timeout, context);
  g_source_attach(cancelled, context);

  g_main_context_push_thread_default(context);
  run->pending = 3;
  g_input_stream_read_bytes_async(g_subprocess_get_stdout_pipe(run->process), READ_SIZE,
                                  G_PRIORITY_DEFAULT, run->stop, on_read, run);
  g_input_stream_read_bytes_async(g_subprocess_get_stderr_pipe(run->process), READ_SIZE,
                                  G_PRIORITY_DEFAULT, run->stop, on_read, run);
  g_subprocess_wait_async(run->process, run->stop, on_exited, run);
  while (run->pending > 0)
    g_main_context_iteration(context, TRUE);

  g_main_context_pop_thread_default(context);
  g_source_destroy(timeout);
  g_source_destroy(cancelled);
  g_cancellable_release_fd(cancellable);
}

/* The input is a file in memory: a pipe would raise SIGPIPE if the program did not read it all. */
static gboolean
give_input(GSubprocessLauncher *launcher, const char *input, GError **error)
{
  const gssize length = (gssize) strlen(input);
  const int fd = memfd_create("input", MFD_CLOEXEC);

  if (fd >= 0)
    g_subprocess_launcher_take_stdin_fd(launcher, fd);
  if (fd >= 0 && pwrite(fd, input, length, 0) == length)
    return TRUE;
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_TOOL, g_strerror(errno));
  return FALSE;
}

static GSubprocess *
launch(const EmberTool *self, const char *const *arguments, const char *input, GError **error)
{
  const char *program = get_program(self);
  g_autofree char *path = ember_tool_find(self, error);
  /* Only with inherited descriptors does GLib spawn without copying all our page tables. */
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDOUT_PIPE | G_SUBPROCESS_FLAGS_STDERR_PIPE |
                                G_SUBPROCESS_FLAGS_INHERIT_FDS);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autoptr(GError) cause = NULL;
  g_auto(GStrv) argv = NULL;
  GSubprocess *process = NULL;

  if (path == NULL)
    return NULL;
  g_strv_builder_add(builder, path);
  g_strv_builder_addv(builder, (const char **) arguments);
  argv = g_strv_builder_end(builder);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
  if (self->has_large_heap)
    g_subprocess_launcher_setenv(launcher, "GLIBC_TUNABLES", "glibc.malloc.hugetlb=1", FALSE);

  if (input == NULL || give_input(launcher, input, &cause))
    process = g_subprocess_launcher_spawnv(launcher, (const char *const *) argv, &cause);
  if (process == NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” could not be started: %s"), program,
                cause->message);
  }
  return process;
}

static void
report_failure(const Run *run, GError **error)
{
  g_autofree char *valid = g_strstrip(g_utf8_make_valid(run->complaints->str, -1));
  const glong length = MIN(g_utf8_strlen(valid, -1), COMPLAINT_CHARACTERS);
  g_autofree char *complaint = g_strdelimit(g_utf8_substring(valid, 0, length), "\r\n", ' ');

  if (g_subprocess_get_if_signaled(run->process)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed: %s"), run->program,
                g_strsignal(g_subprocess_get_term_sig(run->process)));
  } else if (length > 0) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed: %s"), run->program,
                complaint);
  } else {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed with exit status %d."),
                run->program, g_subprocess_get_exit_status(run->process));
  }
}

char *
ember_tool_run(const EmberTool *self, const char *const *arguments, const char *input,
               GCancellable *cancellable, GError **error)
{
  g_autoptr(GSubprocess) process = NULL;
  g_autoptr(GCancellable) stopper = g_cancellable_new();
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(GString) complaints = g_string_new(NULL);
  Run run = { get_program(self), NULL, stopper, output, complaints };

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  run.process = process = launch(self, arguments, input, error);
  if (process == NULL)
    return NULL;
  wait_for_end(&run, cancellable);

  if (run.error != NULL) {
    g_propagate_error(error, run.error);
    return NULL;
  }
  if (!g_subprocess_get_successful(process)) {
    report_failure(&run, error);
    return NULL;
  }
  return g_utf8_make_valid(output->str, (gssize) output->len);
}
