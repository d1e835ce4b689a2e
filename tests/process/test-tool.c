#include "ember-test.h"
#include "ember-tool.h"

#include <signal.h>

static const EmberTool shell = { "sh", "EMBER_TEST_TOOL", "a shell" };

static void
assert_fails(const char *script, const char *words)
{
  const char *const arguments[] = { "-c", script, NULL };
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_tool_run(&shell, arguments, NULL, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_TOOL);
  ember_assert_contains(error->message, words);
}

static void
test_input_and_arguments(void)
{
  const char *const arguments[] = { "-c", "cat; printf '%s\\377' \"$0\"", "a b; $HOME", NULL };
  g_autofree char *output = ember_tool_run(&shell, arguments, "in ", NULL, NULL);

  g_assert_cmpstr(output, ==, "in a b; $HOME\uFFFD");
}

static void
test_unread_input(void)
{
  const char *const arguments[] = { "-c", "echo done", NULL };
  g_autofree char *input = g_strnfill(1 << 20, 'x');
  g_autofree char *output = ember_tool_run(&shell, arguments, input, NULL, NULL);

  g_assert_cmpstr(output, ==, "done\n");
}

static void
test_missing(void)
{
  g_setenv(shell.variable, "/no/such/program", TRUE);
  assert_fails("", "“/no/such/program” was not found. Install a shell");
  g_unsetenv(shell.variable);
}

static void
test_failing(void)
{
  assert_fails("echo bad input >&2; exit 1", "failed: bad input");
  assert_fails("exit 7", "exit status 7");
  assert_fails("kill -KILL $$", "failed: Killed");
}

static void
test_hanging(void)
{
  g_setenv("EMBERSCOPE_TOOL_TIMEOUT", "0.1", TRUE);
  assert_fails("exec sleep 600", "did not finish within 0.1 s");
  assert_fails("exec sleep 600 >&- 2>&-", "did not finish");
  /* Its child outlives it, and holds the pipes for as long as they are read. */
  assert_fails("while echo; do sleep 0.01; done & wait", "did not finish");
  g_unsetenv("EMBERSCOPE_TOOL_TIMEOUT");
}

static void
test_endless_output(void)
{
  assert_fails("exec yes", "printed more than 128 MiB");
}

typedef struct {
  char *pid_path;
  GCancellable *cancellable;
  int pid;
} Watch;

static gpointer
cancel_once_started(gpointer data)
{
  Watch *watch = data;

  while (watch->pid == 0) {
    g_autofree char *text = NULL;

    g_usleep(1000);
    if (g_file_get_contents(watch->pid_path, &text, NULL, NULL))
      watch->pid = (int) g_ascii_strtoll(text, NULL, 10);
  }
  g_cancellable_cancel(watch->cancellable);
  return NULL;
}

static void
test_cancelling_ends_it(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = g_build_filename(folder->path, "pid", NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  const char *const arguments[] = { "-c", "echo $$ >\"$0\"; exec sleep 600", path, NULL };
  Watch watch = { path, cancellable };
  GThread *thread = g_thread_new("cancel", cancel_once_started, &watch);
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_tool_run(&shell, arguments, NULL, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
  for (int i = 0; i < 10000 && kill(watch.pid, 0) == 0; i++)
    g_usleep(1000);
  g_assert_cmpint(kill(watch.pid, 0), ==, -1);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/tool/input-and-arguments", test_input_and_arguments);
  g_test_add_func("/tool/unread-input", test_unread_input);
  g_test_add_func("/tool/missing", test_missing);
  g_test_add_func("/tool/failing", test_failing);
  g_test_add_func("/tool/hanging", test_hanging);
  g_test_add_func("/tool/endless-output", test_endless_output);
  g_test_add_func("/tool/cancelling-ends-it", test_cancelling_ends_it);
  return g_test_run();
}
