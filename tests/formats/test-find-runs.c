#include "ember-find-runs.h"
#include "ember-test.h"

static void
put(const EmberTestFolder *folder, const char *name, const char *text)
{
  g_free(ember_test_folder_write(folder, name, text, -1));
}

static void
put_dump(const EmberTestFolder *folder, const char *name, const char *command, int pid, int dump,
         int cost)
{
  g_autofree char *text = g_strdup_printf("pid: %d\ncmd: %s\npart: %d\nevents: Ir\nfn=main\n1 %d\n",
                                          pid, command, dump, cost);

  put(folder, name, text);
}

static GStrv
get_paths(const EmberTestFolder *folder, const char *names)
{
  GStrv paths = g_strsplit(names, " ", -1);

  for (GStrv path = paths; *path != NULL; path++) {
    g_autofree char *name = *path;

    *path = g_build_filename(folder->path, name, NULL);
  }
  return paths;
}

/* All three have blanks between their items. @expected has the total of each run. */
static void
assert_runs(const EmberTestFolder *folder, const char *names, const char *others,
            const char *expected)
{
  g_auto(GStrv) paths = get_paths(folder, names);
  g_auto(GStrv) elsewhere = get_paths(folder, others);
  const EmberLoadOptions options = { .named_elsewhere = (const char *const *) elsewhere };
  g_autoptr(GPtrArray) runs =
      ember_find_runs((const char *const *) paths, options.named_elsewhere, NULL);
  g_autoptr(GPtrArray) profiles = ember_load_runs(runs, &options, NULL, NULL);
  g_autoptr(GString) totals = g_string_new(NULL);

  for (guint i = 0; i < profiles->len; i++)
    g_string_append_printf(totals, " %" G_GINT64_FORMAT,
                           ((const EmberProfile *) profiles->pdata[i])->magnitudes[0]);
  g_assert_cmpstr(totals->str + 1, ==, expected);
}

static void
test_families(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put_dump(folder, "a/out", "shop", 7, 3, 1);
  put_dump(folder, "a/out.1", "shop", 7, 1, 2);
  put_dump(folder, "a/out.2", "shop", 7, 2, 4);
  assert_runs(folder, "a", "", "7");
  assert_runs(folder, "a/out", "", "7");
  assert_runs(folder, "a/out a/out.1 a/out.2", "a/out a/out.1 a/out.2", "7");
  assert_runs(folder, "a/out.1 a/out.2", "", "6");
  assert_runs(folder, "a/out", "a/out.2", "3");

  put_dump(folder, "a/out.3", "shop", 8, 1, 100);
  assert_runs(folder, "a/out", "", "7");
  assert_runs(folder, "a", "", "7 100");
}

/* In a container every run has the same pid. */
static void
test_numbered_runs(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put_dump(folder, "out", "shop", 7, 1, 1);
  put_dump(folder, "out.1", "shop", 7, 1, 2);
  put_dump(folder, "out.2", "shop", 7, 1, 4);
  assert_runs(folder, "out", "", "1");
  assert_runs(folder, ".", "", "1 2 4");
}

static void
test_folders(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "runs/run-2.folded", "main;a 2\nmain;b 1\n");
  put(folder, "runs/run-10.folded", "main;a 4\nmain;b 3\n");
  assert_runs(folder, "runs", "", "3 7");
  put(folder, "runs/all.folded", "main;a 6\nmain;b 4\n");
  assert_runs(folder, "runs", "", "3 7");
  assert_runs(folder, "runs", "runs/run-2.folded runs/all.folded", "7");

  put(folder, "job/rank-0.folded", "main;a 2\n");
  put(folder, "job/rank-1.folded", "main;a 4\n");
  assert_runs(folder, "job", "", "6");

  put_dump(folder, "pipeline/out.7", "sort", 7, 1, 1);
  put_dump(folder, "pipeline/out.8", "uniq", 8, 1, 2);
  put(folder, "pipeline/log", "attempt 4\n");
  assert_runs(folder, "pipeline", "", "3");
}

static void
test_marked_folders(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "base/1/" EMBER_ONE_RUN_MARK, "");
  put(folder, "base/1/worker-7", "main;a 1\n");
  put(folder, "base/1/worker-8", "main;a 2\n");
  put(folder, "base/2", "main;a 10\n");
  put(folder, "base/3/" EMBER_ONE_RUN_MARK, "");
  put(folder, "base/3/worker-9", "main;a 4\n");
  assert_runs(folder, "base/1", "", "3");
  assert_runs(folder, "base", "", "3 10 4");
}

static void
test_damage_stays_with_its_run(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_auto(GStrv) paths = get_paths(folder, "chatty cut");
  g_autoptr(EmberProfile) profile = NULL;

  put(folder, "chatty", "Hello.\na 5 1.5: cycles:\n\t10 f (/a)\n");
  put(folder, "cut", "main;a 1\nmain;b");
  profile = ember_load((const char *const *) paths, &(EmberLoadOptions){ 0 }, NULL, NULL);
  g_assert_cmpuint(profile->warnings->len, ==, 2);
  g_assert_cmpuint(profile->damage->len, ==, 1);
  ember_assert_contains((const char *) profile->damage->pdata[0], "cut, line 2");
  g_assert_false(profile->parts[0].is_damaged);
  g_assert_true(profile->parts[1].is_damaged);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/find-runs/families", test_families);
  g_test_add_func("/find-runs/numbered-runs", test_numbered_runs);
  g_test_add_func("/find-runs/folders", test_folders);
  g_test_add_func("/find-runs/marked-folders", test_marked_folders);
  g_test_add_func("/find-runs/damage-stays-with-its-run", test_damage_stays_with_its_run);
  return g_test_run();
}
