/* perf.data, with the real perf where it may record, and with scripts that misbehave in its place.
 */
#include "ember-formats.h"
#include "ember-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <unistd.h>

#define SAMPLE "printf 'app 5 1.5: 7 cycles:\\n\\t 10 run (/app)\\n\\n'\n"

static const EmberLoadOptions options = { .keep = EMBER_KEEP_ALL };

/* Loads a file with perf's signature, with a shell script in the place of perf. */
static EmberProfile *
load_with(const char *script, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *text = g_strconcat("#!/bin/sh\n", script, NULL);
  g_autofree char *perf = ember_test_folder_write(folder, "perf", text, -1);
  g_autofree char *data = ember_test_folder_write(folder, "a b; $(c).data", "PERFILE2 etc", -1);

  g_assert_no_errno(g_chmod(perf, 0700));
  g_setenv("PERF", perf, TRUE);
  return ember_load((const char *const[]){ data, NULL }, &options, cancellable, error);
}

static void
assert_refused(const char *script, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(load_with(script, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_TOOL);
  ember_assert_contains(error->message, "a b; $(c).data: ");
  ember_assert_contains(error->message, words);
}

static void
test_path_is_one_argument(void)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile =
      load_with("test \"$1\" = script && grep -q etc \"${2#--input=}\" && " SAMPLE, NULL, &error);

  g_assert_no_error(error);
  ember_assert_no_warnings(profile);
  g_assert_cmpstr(profile->format, ==, "perf");
  g_assert_cmpint(profile->parts[0].totals[0], ==, 7);
}

static void
test_missing(void)
{
  g_setenv("PERF", "/nonexistent/perf", TRUE);
  ember_assert_text_refused("PERFILE2", EMBER_ERROR_TOOL, "Install the package");
}

static void
test_failing(void)
{
  g_autoptr(EmberProfile) partial = load_with(SAMPLE "echo bad event >&2; exit 1", NULL, NULL);

  ember_assert_warning(partial, "later samples are missing: bad event");
  assert_refused("echo incompatible file format >&2; exit 1", "failed: incompatible file format");
  assert_refused("kill -KILL $$", "no reason");
  assert_refused("yes noise | head -c 1000000 >&2; exit 1", "noise noise");
  assert_refused("head -c 1000000 /dev/zero >&2 || echo no room", "something other than samples");
}

static void
test_outlives_its_addr2line(void)
{
  g_autoptr(EmberProfile) profile = load_with(SAMPLE "kill -PIPE $$\n" SAMPLE, NULL, NULL);

  ember_assert_no_warnings(profile);
  g_assert_cmpint(profile->parts[0].totals[0], ==, 14);
}

static void
test_nonsense(void)
{
  assert_refused("echo hello", "something other than samples");
  assert_refused("exec yes", "something other than samples");
}

static void
test_hanging(void)
{
  g_setenv("EMBERSCOPE_TOOL_TIMEOUT", "1", TRUE);
  assert_refused(SAMPLE "exec sleep 600", "printed nothing for 1 second");
  assert_refused("exec sleep 600 >&-", "failed");
  g_unsetenv("EMBERSCOPE_TOOL_TIMEOUT");
}

static gpointer
cancel_soon(gpointer cancellable)
{
  g_usleep(100000);
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void
test_cancelled(gconstpointer script)
{
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  GThread *thread = g_thread_new("cancel", cancel_soon, cancellable);
  g_autoptr(GError) error = NULL;

  g_assert_null(load_with(script, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
}

/* What @command prints in @folder, or NULL if it fails. */
static char *
run_in(const EmberTestFolder *folder, const char *command)
{
  const char *arguments[] = { "sh", "-c", command, NULL };
  g_autofree char *output = NULL;
  int status = -1;

  g_spawn_sync(folder->path, (char **) arguments, NULL,
               G_SPAWN_SEARCH_PATH | G_SPAWN_STDERR_TO_DEV_NULL, NULL, NULL, &output, NULL, &status,
               NULL);
  return status == 0 ? g_steal_pointer(&output) : NULL;
}

static void
test_real(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *source = ember_test_get_path("perf/spin.c");
  g_autofree char *count = NULL;

  g_unsetenv("PERF");
  g_setenv("SOURCE", source, TRUE);
  count = run_in(folder, "cc -D_GNU_SOURCE -g -pthread -o spin \"$SOURCE\" && "
                         "perf record -q -N -g -F 200 -e cpu-clock:u -o run.data ./spin && "
                         "gzip -k run.data && perf script -i run.data -F tid | wc -l");
  if (count == NULL) {
    g_test_skip("perf is missing, or may not record here");
    return;
  }
  for (guint packed = 0; packed < 2; packed++) {
    g_autofree char *path = g_strconcat(folder->path, "/run.data", packed ? ".gz" : "", NULL);
    g_autoptr(GError) error = NULL;
    g_autoptr(EmberProfile) profile =
        ember_load((const char *const[]){ path, NULL }, &options, NULL, &error);
    g_autoptr(EmberSnapshot) snapshot = NULL;

    g_assert_no_error(error);
    ember_assert_no_warnings(profile);
    snapshot = ember_test_snapshot(profile, "samples");
    ember_assert_total(snapshot, g_ascii_strtoll(count, NULL, 10));
    g_assert_cmpint(ember_test_get_costs(snapshot, "mix").self, >, 0);
    g_assert_true(profile->features & EMBER_HAS_LINES);
  }
}

/* The stream starts far inside a file that is one hole, as if it had given that much already. */
static void
test_copy_is_limited(void)
{
  const gint64 limit = (gint64) 16 << 30;
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "hole", "", 0);
  g_autoptr(EmberBuilder) builder = ember_builder_new(0);
  g_autoptr(EmberStream) stream = NULL;
  g_auto(EmberReader) reader = { .path = path, .builder = builder, .options = &options };
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(truncate(path, limit + 1));
  stream = ember_stream_open_range(path, limit, EMBER_STREAM_END, NULL, NULL);
  reader.stream = stream;
  g_assert_false(ember_formats_find("perf.data")->read(&reader, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  ember_assert_contains(error->message, "16 GiB");
}

/* The script tells the name of the temporary copy through a pipe, which ends only when it does. */
static void
test_nothing_is_left_behind(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *witness = g_build_filename(folder->path, "witness", NULL);
  g_autofree char *perf = ember_test_folder_write(
      folder, "perf",
      "#!/bin/sh\nexec 3>\"${0%/*}/witness\"\nprintf %s \"${2#--input=}\" >&3\n"
      "head -c 100000 /dev/zero\nexec sleep 600\n",
      -1);
  char copy[PATH_MAX] = "";
  int reading;

  g_assert_no_errno(g_chmod(perf, 0700));
  g_assert_no_errno(mkfifo(witness, 0600));
  reading = open(witness, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
  g_setenv("PERF", perf, TRUE);
  ember_assert_text_refused("PERFILE2", EMBER_ERROR_TOOL, "something other than samples");

  g_assert_no_errno(fcntl(reading, F_SETFL, 0));
  g_assert_cmpint(read(reading, copy, sizeof copy - 1), >, 0);
  g_assert_false(g_file_test(copy, G_FILE_TEST_EXISTS));
  g_assert_cmpint(read(reading, copy, 1), ==, 0);
  close(reading);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perf-data/path-is-one-argument", test_path_is_one_argument);
  g_test_add_func("/perf-data/missing", test_missing);
  g_test_add_func("/perf-data/failing", test_failing);
  g_test_add_func("/perf-data/outlives-its-addr2line", test_outlives_its_addr2line);
  g_test_add_func("/perf-data/nonsense", test_nonsense);
  g_test_add_func("/perf-data/hanging", test_hanging);
  g_test_add_data_func("/perf-data/cancelled/silent", "exec sleep 600", test_cancelled);
  g_test_add_data_func("/perf-data/cancelled/closed", "exec sleep 600 >&-", test_cancelled);
  g_test_add_data_func("/perf-data/cancelled/endless", "exec yes 'a 5 1.5: 7 cycles: 10 run (/a)'",
                       test_cancelled);
  g_test_add_func("/perf-data/real", test_real);
  g_test_add_func("/perf-data/copy-is-limited", test_copy_is_limited);
  g_test_add_func("/perf-data/nothing-is-left-behind", test_nothing_is_left_behind);
  return g_test_run();
}
