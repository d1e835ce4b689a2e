#include "ember-source-file.h"
#include "ember-test.h"

#include <unistd.h>

static EmberFileFinder *
create_finder(const char *folder, const char *map)
{
  const EmberSymbolOptions options = { (const char *const[]){ folder, NULL },
                                       (const char *const[]){ map, NULL } };

  return ember_file_finder_new(&options, NULL);
}

static void
assert_finds(const EmberFileFinder *finder, const char *recorded, const char *expected)
{
  g_autofree char *found = ember_file_finder_find(finder, recorded);

  g_assert_cmpstr(found, ==, expected);
}

static void
test_search_folders(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *outer = ember_test_folder_write(folder, "util.c", "", -1);
  g_autofree char *inner = ember_test_folder_write(folder, "net/util.c", "", -1);
  g_autoptr(EmberFileFinder) finder = create_finder(folder->path, NULL);

  assert_finds(finder, "/ci/app/net/util.c", inner);
  assert_finds(finder, "/ci/app/disk/util.c", outer);
  assert_finds(finder, "net/util.c", inner);
  assert_finds(finder, "file:///ci/net/uti%6C.c", inner);
  assert_finds(finder, "C:\\app\\net\\util.c", inner);
  assert_finds(finder, "/ci/app/net", NULL);
  assert_finds(finder, "", NULL);
}

static void
test_maps_match_whole_names(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "lication/a.c", "", -1);
  g_autofree char *map = g_strconcat("/ci/app=", folder->path, NULL);
  g_autoptr(EmberFileFinder) finder = create_finder(NULL, map);

  assert_finds(finder, "/ci/app/lication/a.c", path);
  assert_finds(finder, "/ci/application/a.c", NULL);
}

static void
test_learning(void)
{
  static const char *const cases[][3] = {
    { "/ci/app/src/a.c", "/home/user/mine/src/a.c", "/ci/app=/home/user/mine" },
    { "/usr/src/a.c", "/mnt/usr/src/a.c", "/=/mnt" },
    { "/chroot/src/a.c", "/src/a.c", "/chroot=/" },
    { "src/a.c", "/home/user/src/a.c", "=/home/user" },
    { "./elf/a.c", "/home/user/elf/a.c", ".=/home/user" },
    { "/ci/a.c", "/home/user/renamed.c", "/ci/a.c=/home/user/renamed.c" },
    { "/a.c", "/a.c", "/=/" },
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *map = ember_path_map_learn(cases[i][0], cases[i][1]);

    g_assert_cmpstr(map, ==, cases[i][2]);
  }
}

static void
test_one_file_teaches_its_neighbours(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *located = ember_test_folder_write(folder, "src/a.c", "", -1);
  g_autofree char *neighbour = ember_test_folder_write(folder, "include/b.h", "", -1);
  const char *const cases[][2] = {
    { "/ci/app/src/a.c", "/ci/app/include/b.h" },
    { "src/a.c", "include/b.h" },
    { "https://example.org/src/a.c", "https://example.org/include/b.h" },
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *map = ember_path_map_learn(cases[i][0], located);
    g_autoptr(EmberFileFinder) finder = create_finder(NULL, map);

    assert_finds(finder, cases[i][1], neighbour);
  }
}

static void
test_lines(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path =
      ember_test_folder_write(folder, "a.c", "\uFEFFone\r\n\ntwo\u2029\xff\rthree", -1);
  g_autoptr(EmberFileFinder) finder = create_finder(NULL, NULL);
  g_autoptr(EmberSourceFile) source = ember_source_file_load(finder, path, NULL);

  g_assert_cmpstr(source->text->str, ==, "one\n\ntwo   \uFFFD\nthree\n");
  g_assert_cmpuint(source->n_lines, ==, 4);
  g_assert_true(ember_text_is(ember_source_file_get_line(source, 4), "three"));
  g_assert_cmpuint(ember_source_file_get_line(source, 5).length, ==, 0);
}

static void
test_huge_file(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_folder_write(folder, "a.c", "", -1);
  g_autoptr(EmberFileFinder) finder = create_finder(NULL, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_no_errno(truncate(path, EMBER_MAX_SOURCE_BYTES + 1));
  g_assert_null(ember_source_file_load(finder, path, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/source-file/search-folders", test_search_folders);
  g_test_add_func("/source-file/maps-match-whole-names", test_maps_match_whole_names);
  g_test_add_func("/source-file/learning", test_learning);
  g_test_add_func("/source-file/one-file-teaches-its-neighbours",
                  test_one_file_teaches_its_neighbours);
  g_test_add_func("/source-file/lines", test_lines);
  g_test_add_func("/source-file/huge-file", test_huge_file);
  return g_test_run();
}
