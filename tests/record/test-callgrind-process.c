/* Which process a Callgrind profile belongs to, and its dumps. Each is one that the test starts. */
#include "ember-callgrind-process.h"
#include "ember-test-callgrind.h"

#include <glib/gstdio.h>
#include <unistd.h>
#include <utime.h>

static EmberProfile *
load(const char *path)
{
  EmberProfile *profile =
      ember_load((const char *const[]){ path, NULL }, &(EmberLoadOptions){ 0 }, NULL, NULL);

  g_assert_nonnull(profile);
  return profile;
}

static gint64
count_walks(const char *path)
{
  g_autoptr(EmberProfile) profile = load(path);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return ember_test_get_costs(snapshot, "walk").calls;
}

/* The pid of the one process that is found, or 0. Takes @found. */
static GPid
get_pid(GPtrArray *found)
{
  g_autoptr(GPtrArray) processes = found;

  g_assert_cmpuint(processes->len, <=, 1);
  return processes->len > 0 ? ((EmberCallgrindProcess *) processes->pdata[0])->pid : 0;
}

static GPid
find(const char *path)
{
  g_autoptr(EmberProfile) profile = load(path);

  return get_pid(ember_callgrind_find_for_profile(profile));
}

/* Takes @found. */
static void
dump(GPtrArray *found)
{
  g_autoptr(GPtrArray) processes = found;
  g_autoptr(GError) error = NULL;

  g_assert_cmpuint(processes->len, ==, 1);
  ember_callgrind_dump(processes, &error);
  g_assert_no_error(error);
}

static char *
name_output(const EmberTestFolder *folder, const EmberTestCallgrind *run, const char *ending)
{
  return g_strdup_printf("%s/callgrind.out.%d%s", folder->path, run->pid, ending);
}

static void
test_only_its_own_process(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberTestCallgrind) bystander = ember_test_callgrind_start(folder, NULL);
  EmberTestCallgrind *run = ember_test_callgrind_start(folder, NULL);
  g_autofree char *path = name_output(folder, run, "");
  g_autofree char *unasked = name_output(folder, bystander, ".1");
  g_autoptr(EmberProfile) profile = NULL;

  g_assert_cmpint(get_pid(ember_callgrind_find_for_empty_file(path)), ==, run->pid);
  dump(ember_callgrind_find_for_empty_file(path));
  g_assert_cmpint(count_walks(path), ==, 1);

  ember_test_callgrind_walk(run);
  ember_test_callgrind_walk(run);
  profile = load(path);
  dump(ember_callgrind_find_for_profile(profile));
  g_assert_cmpint(count_walks(path), ==, 3);
  g_assert_false(g_file_test(unasked, G_FILE_TEST_EXISTS));

  ember_test_callgrind_end(run);
  g_assert_cmpint(find(path), ==, 0);
  g_assert_cmpint(count_walks(path), ==, 3);
}

static GPid
find_claimed(const EmberTestFolder *folder, const char *name, GPid pid, time_t age)
{
  g_autofree char *text = g_strdup_printf("pid: %d\nevents: Ir\nfn=main\n1 1\n", pid);
  g_autofree char *path = ember_test_folder_write(folder, name, text, -1);
  GPid found;

  g_assert_no_errno(g_utime(path, &(struct utimbuf){ time(NULL), time(NULL) - age }));
  found = find(path);
  g_assert_no_errno(g_unlink(path));
  return found;
}

static void
test_a_pid_proves_nothing(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberTestCallgrind) run =
      ember_test_callgrind_start(folder, "--callgrind-out-file=%q{NAME}%%");
  g_autofree char *path = g_build_filename(folder->path, "named%", NULL);

  g_assert_cmpint(find_claimed(folder, "named%.7-02", run->pid, 0), ==, run->pid);
  g_assert_cmpint(find_claimed(folder, "named%.7", run->pid, 3600), ==, 0);
  g_assert_cmpint(find_claimed(folder, "named%.copy", run->pid, 0), ==, 0);
  g_assert_cmpint(find_claimed(folder, "elsewhere/named%.7", run->pid, 0), ==, 0);
  g_assert_cmpint(find_claimed(folder, "named%.7", getpid(), 0), ==, 0);

  g_assert_cmpint(get_pid(ember_callgrind_find_for_empty_file(path)), ==, run->pid);

  g_autoptr(EmberTestCallgrind) namesake =
      ember_test_callgrind_start(folder, "--callgrind-out-file=named%%");

  g_assert_cmpint(get_pid(ember_callgrind_find_for_empty_file(path)), ==, 0);
  g_assert_cmpint(find_claimed(folder, "named%.7", namesake->pid, 0), ==, namesake->pid);
}

static void
test_without_vgdb(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberTestCallgrind) run = ember_test_callgrind_start(folder, "--vgdb=no");
  g_autofree char *path = name_output(folder, run, "");
  g_autofree char *copy = g_build_filename(folder->path, "copy", NULL);
  g_autoptr(GError) error = NULL;

  g_assert_cmpint(get_pid(ember_callgrind_find_for_empty_file(path)), ==, 0);
  g_assert_false(ember_callgrind_dump_recording(folder->path, copy, &error));
  ember_assert_contains(error->message, "--vgdb=no");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  /* vgdb would look for the pipes under these names, which the programs were not started with. */
  g_setenv("LOGNAME", "another", TRUE);
  g_setenv("HOST", "elsewhere", TRUE);
  g_test_add_func("/callgrind-process/only-its-own-process", test_only_its_own_process);
  g_test_add_func("/callgrind-process/a-pid-proves-nothing", test_a_pid_proves_nothing);
  g_test_add_func("/callgrind-process/without-vgdb", test_without_vgdb);
  return g_test_run();
}
