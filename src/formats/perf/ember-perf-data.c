/* perf.data. Only perf can unwind its stacks and name its addresses, so this runs `perf script` and
 * reads the text as it comes. perf may be missing, fail, hang or print nonsense. */
#include "ember-reader.h"
#include "ember-timeout.h"

#include <errno.h>
#include <fcntl.h>
#include <gio/gunixoutputstream.h>
#include <glib/gi18n.h>
#include <glib/gstdio.h>
#include <math.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <unistd.h>

/* perf is silent while it loads debug information, which can take a while. */
#define SILENT_SECONDS 120U
#define KEPT_COMPLAINT_BYTES (256 << 10)
#define SHOWN_COMPLAINT_BYTES 500U
#define HEAD_BYTES (64U << 10)
#define MAX_COPY_GIB 16U
/* perf looks up source lines slowly, so a large recording does without them. */
#define MAX_BYTES_WITH_LINES (32 << 20)
#define FIELDS "--fields=+pid,+ip,+sym,+dso"

extern const EmberFormat ember_format_perf;

typedef struct {
  EmberReader *reader;
  const char *program;
  guint timeout; /* seconds */
  char *copy;    /* a temporary file, if perf cannot read the input where it is */
  int complaints;
  GSubprocess *process;
  GSocketConnection *output;
} Script;

static void
script_clear(Script *self)
{
  if (self->process != NULL) {
    g_subprocess_force_exit(self->process);
    g_object_unref(self->process);
  }
  g_clear_object(&self->output);
  if (self->complaints >= 0)
    close(self->complaints);
  if (self->copy != NULL)
    g_unlink(self->copy);
  g_free(self->copy);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Script, script_clear)

/* perf must be able to seek, so compressed data and standard input go through a file. */
static gboolean
make_copy(Script *self, GError **error)
{
  EmberStream *stream = self->reader->stream;
  const int descriptor = g_file_open_tmp("emberscope-XXXXXX.data", &self->copy, error);
  g_autoptr(GOutputStream) file = NULL;

  if (descriptor < 0)
    return FALSE;
  file = g_unix_output_stream_new(descriptor, TRUE);
  for (EmberText bytes; (bytes = ember_stream_peek(stream, 1)).length > 0;) {
    if (ember_stream_get_offset(stream) >> 30 >= MAX_COPY_GIB) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("it expands beyond the limit of %u GiB; unpack it first"), MAX_COPY_GIB);
      return FALSE;
    }
    if (!g_output_stream_write_all(file, bytes.data, bytes.length, NULL, NULL, error))
      return FALSE;
    ember_stream_skip(stream, bytes.length);
  }
  return TRUE;
}

/* perf prints into a socket, as that can time out, and complains into a file that cannot grow, as
 * that needs no reader. */
static gboolean
connect_launcher(Script *self, GSubprocessLauncher *launcher, GError **error)
{
  g_autoptr(GSocket) socket = NULL;
  int ends[2];

  self->complaints = memfd_create("perf-stderr", MFD_CLOEXEC | MFD_ALLOW_SEALING);
  if (self->complaints < 0 || ftruncate(self->complaints, KEPT_COMPLAINT_BYTES) != 0 ||
      fcntl(self->complaints, F_ADD_SEALS, F_SEAL_GROW) != 0 ||
      socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0) {
    const int cause = errno;

    g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(cause), g_strerror(cause));
    return FALSE;
  }
  g_subprocess_launcher_take_stdout_fd(launcher, ends[1]);
  g_subprocess_launcher_take_stderr_fd(launcher, fcntl(self->complaints, F_DUPFD_CLOEXEC, 0));
  socket = g_socket_new_from_fd(ends[0], error);
  if (socket == NULL) {
    close(ends[0]);
    return FALSE;
  }
  g_socket_set_timeout(socket, self->timeout);
  self->output = g_socket_connection_factory_create_connection(socket);
  return TRUE;
}

/* perf writes to an addr2line for each object. That ends at once for one that it cannot read, such
 * as a JIT's deleted file, and the signal would end perf with most samples unprinted. */
static void
ignore_broken_pipes(gpointer unused)
{
  signal(SIGPIPE, SIG_IGN);
}

static gboolean
start(Script *self, GError **error)
{
  g_autoptr(GSubprocessLauncher) launcher = g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_NONE);
  const char *path = self->copy != NULL ? self->copy : self->reader->path;
  const gboolean wants_lines = ember_builder_keeps(self->reader->builder, EMBER_KEEP_POSITIONS) &&
                               ember_file_get_size(path) <= MAX_BYTES_WITH_LINES;
  g_autofree char *input = g_strconcat("--input=", path, NULL);
  g_autoptr(GError) cause = NULL;

  if (!connect_launcher(self, launcher, error))
    return FALSE;
  g_subprocess_launcher_set_child_setup(launcher, ignore_broken_pipes, NULL, NULL);
  g_subprocess_launcher_setenv(launcher, "LC_ALL", "C", TRUE);
  self->process = g_subprocess_launcher_spawn(launcher, &cause, self->program, "script", input,
                                              "--header", "--ns", "--full-source-path",
                                              wants_lines ? FIELDS ",+srcline" : FIELDS, NULL);
  if (self->process == NULL)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                _("it is a perf.data file, and reading it needs perf, which could not be started "
                  "(%s). Install the package linux-perf or perf, or run “perf script” where it "
                  "was recorded and open the text."),
                cause->message);
  return self->process != NULL;
}

static void
note_exit(GObject *process, GAsyncResult *result, gpointer user_data)
{
  *(gboolean *) user_data = TRUE;
}

static gboolean
end_process(gpointer process)
{
  g_subprocess_force_exit(process);
  return G_SOURCE_CONTINUE;
}

static void
end_cancelled_process(GCancellable *cancellable, gpointer process)
{
  g_subprocess_force_exit(process);
}

/* A process may close its output and still not end. */
static void
await_exit(Script *self)
{
  g_autoptr(GMainContext) context = g_main_context_new();
  G_GNUC_UNUSED g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
  g_autoptr(GSource) timeout = g_timeout_source_new(1000 * self->timeout);
  GCancellable *cancellable = self->reader->cancellable;
  const gulong handler = cancellable != NULL
                             ? g_cancellable_connect(cancellable, G_CALLBACK(end_cancelled_process),
                                                     self->process, NULL)
                             : 0;
  gboolean exited = FALSE;

  g_source_set_callback(timeout, end_process, self->process, NULL);
  g_source_attach(timeout, context);
  g_subprocess_wait_async(self->process, NULL, note_exit, &exited);
  while (!exited)
    g_main_context_iteration(context, TRUE);
  g_cancellable_disconnect(cancellable, handler);
}

/* What perf wrote to standard error, on one line. */
static char *
get_complaint(const Script *self)
{
  char text[SHOWN_COMPLAINT_BYTES + 1] = "";

  if (pread(self->complaints, text, SHOWN_COMPLAINT_BYTES, 0) <= 0 || text[0] == '\0')
    return g_strdup(_("it gave no reason"));
  return g_utf8_make_valid(g_strstrip(g_strdelimit(text, "\n\t", ' ')), -1);
}

static gboolean
explain_stream_error(const Script *self, const GError *cause, GError **error)
{
  if (g_error_matches(cause, G_IO_ERROR, G_IO_ERROR_TIMED_OUT))
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                ngettext("“perf script” printed nothing for %u second and was stopped.",
                         "“perf script” printed nothing for %u seconds and was stopped.",
                         self->timeout),
                self->timeout);
  else
    g_propagate_error(error, g_error_copy(cause));
  return FALSE;
}

static gboolean
check_exit(Script *self, GError **error)
{
  g_autofree char *complaint = NULL;

  await_exit(self);
  if (g_cancellable_set_error_if_cancelled(self->reader->cancellable, error))
    return FALSE;
  if (g_subprocess_get_successful(self->process))
    return TRUE;
  complaint = get_complaint(self);
  if (ember_builder_get_profile(self->reader->builder)->n_parts > 0) {
    ember_reader_warn(self->reader, _("“perf script” failed, so later samples are missing: %s"),
                      complaint);
    return TRUE;
  }
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“perf script” failed: %s"), complaint);
  return FALSE;
}

static gboolean
read_output(Script *self, GError **error)
{
  EmberReader *reader = self->reader;
  const EmberFormat *format = &ember_format_perf;
  EmberStream *file = reader->stream;
  g_autoptr(EmberStream) text = ember_stream_new(
      g_io_stream_get_input_stream(G_IO_STREAM(self->output)), reader->cancellable);
  const EmberText head = ember_stream_peek(text, HEAD_BYTES);
  gboolean sound;

  if (head.length > 0 && !format->sniff(head)) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                        _("“perf script” printed something other than samples."));
    return FALSE;
  }
  ember_stream_copy_watch(text, file);
  reader->stream = text;
  sound = format->read(reader, error) &&
          (ember_stream_get_error(text) != NULL
               ? explain_stream_error(self, ember_stream_get_error(text), error)
               : check_exit(self, error));
  reader->stream = file;
  return sound;
}

static gboolean
read_perf_data(EmberReader *reader, GError **error)
{
  const char *program = g_getenv("PERF");
  g_auto(Script) self = {
    .reader = reader,
    .program = program != NULL && program[0] != '\0' ? program : "perf",
    .timeout = (guint) ceil(ember_get_tool_timeout(SILENT_SECONDS)),
    .complaints = -1,
  };
  g_autofree char *name = ember_describe_path(reader->path);

  ember_builder_get_profile(reader->builder)->format =
      ember_builder_intern(reader->builder, EMBER_TEXT("perf"));
  if ((reader->is_plain_file || make_copy(&self, error)) && start(&self, error) &&
      read_output(&self, error))
    return TRUE;
  g_prefix_error(error, "%s: ", name);
  return FALSE;
}

static gboolean
sniff_perf_data(EmberText head)
{
  return ember_text_has_prefix(head, "PERFILE2") || ember_text_has_prefix(head, "2ELIFREP");
}

const EmberFormat ember_format_perf_data = {
  .id = "perf.data",
  .title = N_("perf.data"),
  .sniff = sniff_perf_data,
  .read = read_perf_data,
};
