#include "ember-test-callgrind.h"

char *
ember_test_build_branches(const EmberTestFolder *folder)
{
  g_autofree char *source = ember_test_get_path("annotate/branches.c");
  char *program = g_build_filename(folder->path, "branches", NULL);

  if (!g_file_test(program, G_FILE_TEST_EXISTS)) {
    g_autoptr(GSubprocess) compiler = g_subprocess_new(G_SUBPROCESS_FLAGS_NONE, NULL, "cc", "-O0",
                                                       "-gdwarf-4", source, "-o", program, NULL);

    g_assert_true(g_subprocess_wait_check(compiler, NULL, NULL));
  }
  return program;
}

static void
await_walk(EmberTestCallgrind *self)
{
  char byte;

  g_assert_cmpint(
      g_input_stream_read(g_subprocess_get_stdout_pipe(self->process), &byte, 1, NULL, NULL), ==,
      1);
}

EmberTestCallgrind *
ember_test_callgrind_start(const EmberTestFolder *folder, const char *option)
{
  g_autofree char *program = ember_test_build_branches(folder);
  g_autofree char *prefix = g_strdup_printf("--vgdb-prefix=%s/.vgdb", folder->path);
  g_autoptr(GSubprocessLauncher) launcher =
      g_subprocess_launcher_new(G_SUBPROCESS_FLAGS_STDIN_PIPE | G_SUBPROCESS_FLAGS_STDOUT_PIPE);
  EmberTestCallgrind *self = g_new(EmberTestCallgrind, 1);
  g_autoptr(GError) error = NULL;

  g_subprocess_launcher_set_cwd(launcher, folder->path);
  g_subprocess_launcher_set_environ(launcher, (char *[]){ NULL });
  g_subprocess_launcher_setenv(launcher, "PATH", g_getenv("PATH"), TRUE);
  g_subprocess_launcher_setenv(launcher, "NAME", "named", TRUE);
  self->process = g_subprocess_launcher_spawn(
      launcher, &error, "valgrind", "--tool=callgrind", "-q", "--dump-instr=yes",
      "--collect-jumps=yes", prefix, option != NULL ? option : "-q", program, NULL);
  g_assert_no_error(error);
  self->pid = (GPid) g_ascii_strtoll(g_subprocess_get_identifier(self->process), NULL, 10);
  await_walk(self);
  return self;
}

void
ember_test_callgrind_walk(EmberTestCallgrind *self)
{
  g_assert_cmpint(
      g_output_stream_write(g_subprocess_get_stdin_pipe(self->process), ".", 1, NULL, NULL), ==, 1);
  await_walk(self);
}

void
ember_test_callgrind_end(EmberTestCallgrind *self)
{
  g_output_stream_close(g_subprocess_get_stdin_pipe(self->process), NULL, NULL);
  g_assert_true(g_subprocess_wait_check(self->process, NULL, NULL));
  g_object_unref(self->process);
  g_free(self);
}
