#include "ember-tool.h"

#include "ember-child.h"

#include <glib-unix.h>
#include <glib/gi18n.h>
#include <sys/wait.h>

#define COMPLAINT_CHARACTERS 300
#define MAX_SECONDS 86400

typedef struct {
  const char *program;
  GString *texts[2]; /* by EmberChildStream */
  gboolean has_ended;
  gboolean is_late;
} Run;

static const char *
get_program(const EmberTool *self)
{
  const char *chosen = g_getenv(self->variable);

  return chosen != NULL && *chosen != '\0' ? chosen : self->program;
}

static double
get_timeout(void)
{
  const char *text = g_getenv("EMBERSCOPE_TOOL_TIMEOUT");
  const double seconds = text != NULL ? g_ascii_strtod(text, NULL) : 0;

  return seconds > 0 ? MIN(seconds, MAX_SECONDS) : EMBER_TOOL_SECONDS;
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

static void
on_output(EmberChildStream stream, EmberText bytes, gpointer data)
{
  const Run *run = data;

  g_string_append_len(run->texts[stream], bytes.data, (gssize) bytes.length);
}

static void
on_end(gpointer data)
{
  ((Run *) data)->has_ended = TRUE;
}

static gboolean
on_timeout(gpointer data)
{
  ((Run *) data)->is_late = TRUE;
  return G_SOURCE_REMOVE;
}

/* It only has to wake the context. */
static gboolean
on_cancelled(int fd, GIOCondition condition, gpointer unused)
{
  return G_SOURCE_REMOVE;
}

static gboolean
may_go_on(const Run *run, GCancellable *cancellable, GError **error)
{
  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return FALSE;
  if (run->is_late) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                _("“%s” was stopped because it did not finish within %g s."), run->program,
                get_timeout());
    return FALSE;
  }
  if (run->texts[0]->len + run->texts[1]->len > EMBER_MAX_TOOL_OUTPUT) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL,
                _("“%s” was stopped because it printed more than %u MiB."), run->program,
                EMBER_MAX_TOOL_OUTPUT >> 20);
    return FALSE;
  }
  return TRUE;
}

static gboolean
wait_for_end(Run *run, GMainContext *context, GCancellable *cancellable, GError **error)
{
  g_autoptr(GSource) timeout = g_timeout_source_new((guint) (get_timeout() * 1000));
  /* A GCancellableSource can leak when another thread cancels it. */
  g_autoptr(GSource) cancelled = g_unix_fd_source_new(g_cancellable_get_fd(cancellable), G_IO_IN);

  g_source_set_callback(timeout, on_timeout, run, NULL);
  g_source_set_callback(cancelled, G_SOURCE_FUNC(on_cancelled), NULL, NULL);
  g_source_attach(timeout, context);
  g_source_attach(cancelled, context);
  while (!run->has_ended && may_go_on(run, cancellable, error))
    g_main_context_iteration(context, TRUE);
  g_source_destroy(timeout);
  g_source_destroy(cancelled);
  g_cancellable_release_fd(cancellable);
  return run->has_ended;
}

static EmberChild *
start(const EmberTool *self, const char *const *arguments, const char *input, Run *run,
      GError **error)
{
  const gboolean wants_huge_pages = self->has_large_heap && g_getenv("GLIBC_TUNABLES") == NULL;
  g_autofree char *path = ember_tool_find(self, error);
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_autoptr(GError) cause = NULL;
  g_auto(GStrv) argv = NULL;
  g_auto(GStrv) variables = NULL;
  EmberChild *child;

  if (path == NULL)
    return NULL;
  g_strv_builder_add(builder, path);
  g_strv_builder_addv(builder, (const char **) arguments);
  argv = g_strv_builder_end(builder);
  g_strv_builder_add_many(builder, "LC_ALL=C",
                          wants_huge_pages ? "GLIBC_TUNABLES=glibc.malloc.hugetlb=1" : NULL, NULL);
  if (self->variables != NULL)
    g_strv_builder_addv(builder, (const char **) self->variables);
  variables = g_strv_builder_end(builder);
  child = ember_child_start(&(EmberChildOptions){ .argv = (const char *const *) argv,
                                                  .variables = (const char *const *) variables,
                                                  .input = input,
                                                  .on_output = on_output,
                                                  .on_end = on_end,
                                                  .data = run },
                            &cause);
  if (child == NULL) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” could not be started: %s"),
                run->program, cause->message);
  }
  return child;
}

static void
report_failure(const Run *run, int wait_status, GError **error)
{
  g_autofree char *valid = g_strstrip(g_utf8_make_valid(run->texts[EMBER_CHILD_STDERR]->str, -1));
  const glong length = MIN(g_utf8_strlen(valid, -1), COMPLAINT_CHARACTERS);
  g_autofree char *complaint = g_strdelimit(g_utf8_substring(valid, 0, length), "\r\n", ' ');

  if (WIFSIGNALED(wait_status)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed: %s"), run->program,
                g_strsignal(WTERMSIG(wait_status)));
  } else if (length > 0) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed: %s"), run->program,
                complaint);
  } else {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_TOOL, _("“%s” failed with exit status %d."),
                run->program, WEXITSTATUS(wait_status));
  }
}

char *
ember_tool_run(const EmberTool *self, const char *const *arguments, const char *input,
               GCancellable *cancellable, GError **error)
{
  g_autoptr(GMainContext) context = g_main_context_new();
  G_GNUC_UNUSED g_autoptr(GMainContextPusher) pusher = g_main_context_pusher_new(context);
  g_autoptr(GString) output = g_string_new(NULL);
  g_autoptr(GString) complaints = g_string_new(NULL);
  Run run = { get_program(self), { output, complaints } };
  g_autoptr(EmberChild) child = NULL;

  if (g_cancellable_set_error_if_cancelled(cancellable, error))
    return NULL;
  child = start(self, arguments, input, &run, error);
  if (child == NULL || !wait_for_end(&run, context, cancellable, error))
    return NULL;
  if (ember_child_get_wait_status(child) != 0) {
    report_failure(&run, ember_child_get_wait_status(child), error);
    return NULL;
  }
  return g_utf8_make_valid(output->str, (gssize) output->len);
}
