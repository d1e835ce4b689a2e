#include "ember-save.h"
#include "ember-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <signal.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#define NOBODY 65534

static gboolean
save_text(const char *path, const char *text, GError **error)
{
  g_autoptr(GBytes) bytes = g_bytes_new(text, strlen(text));

  return ember_save_bytes(path, bytes, NULL, error);
}

static void
assert_holds(const char *path, const char *expected)
{
  g_autofree char *text = NULL;

  g_assert_true(g_file_get_contents(path, &text, NULL, NULL));
  g_assert_cmpstr(text, ==, expected);
}

static guint
count_files(const EmberTestFolder *folder)
{
  g_autoptr(GDir) entries = g_dir_open(folder->path, 0, NULL);
  guint count = 0;

  while (g_dir_read_name(entries) != NULL)
    count++;
  return count;
}

/* Runs @mishap on a file that holds "old" in a process of its own, and returns how that ended. The
 * file must be as it was, and alone in its folder. */
static int
assert_survives(gboolean (*mishap)(const char *folder, const char *path))
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "graph.svg", "old", -1);
  const pid_t child = fork();
  int status = 0;

  if (child == 0)
    _exit(mishap(folder->path, path) ? 0 : 1);
  g_assert_cmpint(waitpid(child, &status, 0), ==, child);
  g_assert_no_errno(g_chmod(folder->path, 0700));
  assert_holds(path, "old");
  g_assert_cmpuint(count_files(folder), ==, 1);
  return status;
}

static gboolean
fails_by_name(const char *path, const char *text)
{
  g_autoptr(GError) error = NULL;

  return !save_text(path, text, &error) && strstr(error->message, "graph.svg: ") != NULL;
}

/* A short text fails only when it is flushed, and a long one while it is written. */
static gboolean
fill_the_disk(const char *folder, const char *path)
{
  g_autofree char *long_text = g_strnfill(1 << 20, 'x');

  signal(SIGXFSZ, SIG_IGN);
  return setrlimit(RLIMIT_FSIZE, &(struct rlimit){ 4, 4 }) == 0 &&
         fails_by_name(path, "new and longer") && fails_by_name(path, long_text);
}

/* Permissions mean nothing to root. */
static gboolean
fails_with_modes(const char *folder, int folder_mode, const char *path, int mode)
{
  return g_chmod(path, mode) == 0 && g_chmod(folder, folder_mode) == 0 &&
         (geteuid() != 0 || setuid(NOBODY) == 0) && fails_by_name(path, "new");
}

static gboolean
protect_the_folder(const char *folder, const char *path)
{
  return fails_with_modes(folder, 0555, path, 0666);
}

static gboolean
protect_the_file(const char *folder, const char *path)
{
  return fails_with_modes(folder, 0777, path, 0444);
}

static EmberSave *
begin_and_write(const char *path)
{
  EmberSave *save = ember_save_begin(path, NULL);

  g_assert_cmpint(g_output_stream_write(ember_save_get_stream(save), "new", 3, NULL, NULL), ==, 3);
  g_assert_true(g_output_stream_flush(ember_save_get_stream(save), NULL, NULL));
  return save;
}

static gboolean
cancel_midway(const char *folder, const char *path)
{
  g_autoptr(EmberSave) save = begin_and_write(path);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();

  g_cancellable_cancel(cancellable);
  return !ember_save_commit(save, cancellable, NULL);
}

static gboolean
die_midway(const char *folder, const char *path)
{
  g_autoptr(EmberSave) save = begin_and_write(path);

  return save != NULL && raise(SIGKILL) == 0;
}

static void
test_failures(void)
{
  g_assert_cmpint(assert_survives(fill_the_disk), ==, 0);
  g_assert_cmpint(assert_survives(protect_the_folder), ==, 0);
  g_assert_cmpint(assert_survives(protect_the_file), ==, 0);
  g_assert_cmpint(assert_survives(cancel_midway), ==, 0);
  g_assert_cmpint(assert_survives(die_midway), ==, SIGKILL);
}

static void
test_replace_through_a_link(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "file", "old", -1);
  g_autofree char *link = g_build_filename(folder->path, "link", NULL);
  GStatBuf status;

  g_assert_no_errno(g_chmod(path, 0640));
  g_assert_no_errno(symlink("file", link));
  g_assert_true(save_text(link, "new", NULL));
  assert_holds(path, "new");
  g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));
  g_assert_no_errno(g_stat(path, &status));
  g_assert_cmpint(status.st_mode & 0777, ==, 0640);
  g_assert_cmpuint(count_files(folder), ==, 2);
}

static void
test_link_to_nothing(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = g_build_filename(folder->path, "file", NULL);
  g_autofree char *link = g_build_filename(folder->path, "link", NULL);
  g_autofree char *loop = g_build_filename(folder->path, "loop", NULL);
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(symlink("file", link));
  g_assert_true(save_text(link, "new", NULL));
  assert_holds(path, "new");
  g_assert_true(g_file_test(link, G_FILE_TEST_IS_SYMLINK));

  g_assert_no_errno(symlink("loop", loop));
  g_assert_false(save_text(loop, "new", &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_TOO_MANY_LINKS);
}

static void
test_pipe_stays_a_pipe(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = g_build_filename(folder->path, "pipe", NULL);
  char text[8] = "";
  int reading;

  g_assert_no_errno(mkfifo(path, 0600));
  reading = open(path, O_RDONLY | O_NONBLOCK);
  g_assert_true(save_text(path, "new", NULL));
  g_assert_cmpint(read(reading, text, sizeof text - 1), ==, 3);
  g_assert_cmpstr(text, ==, "new");
  close(reading);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/save/failures", test_failures);
  g_test_add_func("/save/replace-through-a-link", test_replace_through_a_link);
  g_test_add_func("/save/link-to-nothing", test_link_to_nothing);
  g_test_add_func("/save/pipe-stays-a-pipe", test_pipe_stays_a_pipe);
  return g_test_run();
}
