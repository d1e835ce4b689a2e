/* Takes the inputs that fuzzing once found a fault with, and its seeds, through their targets. */
#include "ember-fuzz.h"

static void
replay_file(const char *target, const char *path)
{
  g_autoptr(GError) error = NULL;
  g_autofree char *contents = NULL;
  gsize size = 0;

  g_test_message("%s", path);
  g_file_get_contents(path, &contents, &size, &error);
  g_assert_no_error(error);
  ember_fuzz_run(target, (const guint8 *) contents, size);
}

static void
test_replay(gconstpointer target)
{
  const char *folder = g_test_get_filename(G_TEST_DIST, "fuzz", "inputs", target, NULL);
  g_autoptr(GError) error = NULL;
  g_autoptr(GDir) dir = g_dir_open(folder, 0, &error);
  const char *name;

  g_assert_no_error(error);
  while ((name = g_dir_read_name(dir)) != NULL) {
    g_autofree char *path = g_build_filename(folder, name, NULL);

    replay_file(target, path);
  }
}

int
main(int argc, char **argv)
{
  g_auto(GStrv) targets = ember_fuzz_list_targets();

  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; targets[i] != NULL; i++) {
    g_autofree char *folder =
        g_test_build_filename(G_TEST_DIST, "fuzz", "inputs", targets[i], NULL);
    g_autofree char *name = g_strconcat("/fuzz/replay/", targets[i], NULL);

    if (g_file_test(folder, G_FILE_TEST_IS_DIR))
      g_test_add_data_func(name, targets[i], test_replay);
  }
  return g_test_run();
}
