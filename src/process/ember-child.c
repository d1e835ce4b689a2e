#include "ember-child.h"

#include "ember-processes.h"

#include <errno.h>
#include <fcntl.h>
#include <glib-unix.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#define READ_SIZE (64 << 10)
#define PIPE_CAPACITY (1 << 20) /* the most that Linux allows by default */

#define TICK_MILLISECONDS 50
/* The last processes of a pipeline may end a moment after their shell. */
#define LINGER_TIME (G_TIME_SPAN_SECOND / 2)
/* A shell's background jobs ignore SIGINT. */
#define TERMINATE_TIME (3 * G_TIME_SPAN_SECOND)
/* Long enough for a profiler to write a large profile. */
#define KILL_TIME (60 * G_TIME_SPAN_SECOND)

typedef struct {
  EmberChild *child;
  int fd; /* -1 if there is no such pipe */
  GSource *source;
} Pipe;

struct _EmberChild {
  EmberChildOptions options; /* only the flags and the callbacks stay valid */
  GMainContext *context;
  GPid pid;
  Pipe pipes[2]; /* by EmberChildStream */
  GSource *exit_source;
  GSource *tick_source;

  int last_signal; /* 0 until one is sent */
  gint64 signal_time;
  gint64 exit_time; /* 0 while the child itself runs */
  int wait_status;
  guint n_leftovers;
  gboolean has_ended;
};

static GSource *
attach(EmberChild *self, GSource *source, GSourceFunc callback, gpointer data)
{
  g_source_set_callback(source, callback, data, NULL);
  g_source_attach(source, self->context);
  return source;
}

static void
detach(GSource **source)
{
  if (*source != NULL)
    g_source_destroy(*source);
  g_clear_pointer(source, g_source_unref);
}

/* Returns how many bytes it read: none if there are none for now, or ever. */
static gssize
read_pipe(const Pipe *pipe)
{
  const EmberChild *self = pipe->child;
  char bytes[READ_SIZE];
  const gssize length = pipe->fd >= 0 ? read(pipe->fd, bytes, sizeof bytes) : 0;

  if (length <= 0)
    return 0;
  self->options.on_output((EmberChildStream) (pipe - self->pipes), (EmberText){ bytes, length },
                          self->options.data);
  return length;
}

static gboolean
on_readable(int fd, GIOCondition condition, gpointer pipe)
{
  return read_pipe(pipe) > 0 || !(condition & (G_IO_HUP | G_IO_ERR));
}

/* Returns how many processes there were to send it to. The number 0 only counts them. A session is
 * wider than a process group, which programs such as timeout(1) and ninja leave. */
static guint
send_signal(const EmberChild *self, int number)
{
  g_autoptr(GArray) members = NULL;
  guint count = 0;

  if (!(self->options.flags & EMBER_CHILD_SESSION))
    return self->exit_time == 0 && kill(self->pid, number) == 0;
  members = ember_processes_list_session(self->pid);
  for (guint i = 0; i < members->len; i++)
    count += kill(g_array_index(members, GPid, i), number) == 0;
  return count;
}

static void
end(EmberChild *self)
{
  detach(&self->tick_source);
  /* A process that lives on may keep a pipe open and keep writing, so its end is not awaited. */
  for (guint i = 0; i < G_N_ELEMENTS(self->pipes); i++) {
    detach(&self->pipes[i].source);
    for (gssize left = PIPE_CAPACITY, length = 1; left > 0 && length > 0; left -= length)
      length = read_pipe(&self->pipes[i]);
  }
  self->has_ended = TRUE;
  self->options.on_end(self->options.data);
}

static gboolean on_tick(gpointer data);

static void
start_ticking(EmberChild *self)
{
  if (self->tick_source == NULL)
    self->tick_source = attach(self, g_timeout_source_new(TICK_MILLISECONDS), on_tick, self);
}

static void
escalate(EmberChild *self, int number)
{
  self->last_signal = number;
  self->signal_time = g_get_monotonic_time();
  send_signal(self, number);
  start_ticking(self);
}

/* Takes the next step towards the end. @self may be gone afterwards. */
static void
advance(EmberChild *self)
{
  const gint64 now = g_get_monotonic_time();

  if (self->exit_time != 0) {
    /* SIGKILL is repeated, as a process may have forked while the first was on its way. */
    self->n_leftovers = send_signal(self, self->last_signal == SIGKILL ? SIGKILL : 0);
    if (self->n_leftovers == 0) {
      end(self);
      return;
    }
  }
  if (self->last_signal == 0 && now - self->exit_time > LINGER_TIME) {
    if (self->options.flags & EMBER_CHILD_END_LEFTOVERS)
      escalate(self, SIGTERM);
    else
      end(self);
  } else if (self->last_signal == SIGINT && now - self->signal_time > TERMINATE_TIME) {
    escalate(self, SIGTERM);
  } else if (self->last_signal == SIGTERM && now - self->signal_time > KILL_TIME) {
    escalate(self, SIGKILL);
  }
}

static gboolean
on_tick(gpointer data)
{
  advance(data);
  return G_SOURCE_CONTINUE;
}

static void
on_exited(GPid pid, int wait_status, gpointer data)
{
  EmberChild *self = data;

  self->wait_status = wait_status;
  self->exit_time = g_get_monotonic_time();
  start_ticking(self);
  advance(self);
}

static void
lead_session(gpointer unused)
{
  setsid();
  /* If we are killed, it is not left running where no terminal can reach it. */
  prctl(PR_SET_PDEATHSIG, SIGTERM);
  /* Signals that we ignore would stay ignored. */
  signal(SIGINT, SIG_DFL);
  signal(SIGPIPE, SIG_DFL);
  signal(SIGXFSZ, SIG_DFL);
}

/* The input is a file in memory: a pipe would raise SIGPIPE if the program did not read it all. */
static int
open_input(const char *input, GError **error)
{
  const gssize length = (gssize) strlen(input);
  const int fd = memfd_create("input", MFD_CLOEXEC);

  if (fd >= 0 && pwrite(fd, input, length, 0) == length)
    return fd;
  g_set_error_literal(error, G_IO_ERROR, g_io_error_from_errno(errno), g_strerror(errno));
  if (fd >= 0)
    close(fd);
  return -1;
}

static GStrv
make_environment(const char *const *variables)
{
  GStrv environment = g_get_environ();

  for (; variables != NULL && *variables != NULL; variables++) {
    g_auto(GStrv) halves = g_strsplit(*variables, "=", 2);

    environment = g_environ_setenv(environment, halves[0], halves[1], TRUE);
  }
  return environment;
}

static gboolean
open_pipe(Pipe *pipe, int *write_end, GError **error)
{
  int ends[2];

  if (!g_unix_open_pipe(ends, FD_CLOEXEC, error))
    return FALSE;
  pipe->fd = ends[0];
  *write_end = ends[1];
  return g_unix_set_fd_nonblocking(pipe->fd, TRUE, error);
}

/* Fills @fds with the child's ends of its three streams. It shares ours where one stays -1. */
static gboolean
open_streams(EmberChild *self, int fds[3], GError **error)
{
  if (self->options.on_output == NULL)
    return TRUE;
  fds[STDIN_FILENO] = open_input(self->options.input != NULL ? self->options.input : "", error);
  if (fds[STDIN_FILENO] < 0 ||
      !open_pipe(&self->pipes[EMBER_CHILD_STDOUT], &fds[STDOUT_FILENO], error))
    return FALSE;
  if (!(self->options.flags & EMBER_CHILD_MERGE_OUTPUT))
    return open_pipe(&self->pipes[EMBER_CHILD_STDERR], &fds[STDERR_FILENO], error);
  fds[STDERR_FILENO] = fcntl(fds[STDOUT_FILENO], F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
  return TRUE;
}

static gboolean
spawn(EmberChild *self, GError **error)
{
  const EmberChildOptions *options = &self->options;
  g_auto(GStrv) environment = make_environment(options->variables);
  int fds[3] = { -1, -1, -1 };
  /* Only with descriptors left open does GLib spawn without copying all our page tables. */
  const GSpawnFlags flags = G_SPAWN_SEARCH_PATH | G_SPAWN_DO_NOT_REAP_CHILD |
                            G_SPAWN_LEAVE_DESCRIPTORS_OPEN |
                            (options->on_output == NULL ? G_SPAWN_CHILD_INHERITS_STDIN : 0);
  const gboolean started =
      open_streams(self, fds, error) &&
      g_spawn_async_with_fds(options->folder, (char **) options->argv, environment, flags,
                             options->flags & EMBER_CHILD_SESSION ? lead_session : NULL, NULL,
                             &self->pid, fds[0], fds[1], fds[2], error);

  for (guint i = 0; i < G_N_ELEMENTS(fds); i++) {
    if (fds[i] >= 0)
      close(fds[i]);
  }
  return started;
}

EmberChild *
ember_child_start(const EmberChildOptions *options, GError **error)
{
  g_autoptr(EmberChild) self = NULL;

  g_return_val_if_fail(options->argv != NULL && options->argv[0] != NULL, NULL);
  g_return_val_if_fail(options->on_end != NULL, NULL);

  self = g_new0(EmberChild, 1);
  self->options = *options;
  self->context = g_main_context_ref_thread_default();
  for (guint i = 0; i < G_N_ELEMENTS(self->pipes); i++)
    self->pipes[i] = (Pipe){ self, -1 };
  if (!spawn(self, error)) {
    self->has_ended = TRUE;
    return NULL;
  }
  g_debug("Started %s as process %d", options->argv[0], self->pid);

  for (guint i = 0; i < G_N_ELEMENTS(self->pipes) && self->pipes[i].fd >= 0; i++) {
    GSource *source = g_unix_fd_source_new(self->pipes[i].fd, G_IO_IN | G_IO_HUP | G_IO_ERR);

    /* Below drawing and input, so that a flood of output leaves a window alive. */
    g_source_set_priority(source, G_PRIORITY_LOW);
    self->pipes[i].source = attach(self, source, G_SOURCE_FUNC(on_readable), &self->pipes[i]);
  }
  self->exit_source =
      attach(self, g_child_watch_source_new(self->pid), G_SOURCE_FUNC(on_exited), self);
  return g_steal_pointer(&self);
}

void
ember_child_free(EmberChild *self)
{
  detach(&self->exit_source);
  detach(&self->tick_source);
  if (!self->has_ended) {
    send_signal(self, SIGKILL);
    if (self->exit_time == 0) {
      kill(self->pid, SIGKILL);
      TEMP_FAILURE_RETRY(waitpid(self->pid, NULL, 0));
    }
    /* For those that were forked meanwhile. */
    if (self->options.flags & EMBER_CHILD_SESSION)
      send_signal(self, SIGKILL);
  }
  for (guint i = 0; i < G_N_ELEMENTS(self->pipes); i++) {
    detach(&self->pipes[i].source);
    if (self->pipes[i].fd >= 0)
      close(self->pipes[i].fd);
  }
  g_main_context_unref(self->context);
  g_free(self);
}

void
ember_child_interrupt(EmberChild *self)
{
  if (!self->has_ended && self->last_signal == 0)
    escalate(self, SIGINT);
}

void
ember_child_kill(EmberChild *self)
{
  if (!self->has_ended)
    escalate(self, SIGKILL);
}

int
ember_child_get_wait_status(const EmberChild *self)
{
  g_return_val_if_fail(self->has_ended, 0);

  return self->wait_status;
}

guint
ember_child_count_leftovers(const EmberChild *self)
{
  g_return_val_if_fail(self->has_ended, 0);

  return self->n_leftovers;
}

gboolean
ember_child_start_detached(const char *const *argv, GError **error)
{
  g_return_val_if_fail(argv != NULL && argv[0] != NULL, FALSE);

  return g_spawn_async(NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, error);
}
