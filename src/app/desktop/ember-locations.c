#include "ember-locations.h"

#include "config.h"

/* The program is in PREFIX/bin once installed, and two folders down in the build folder. */
static char *
find_near_program(const char *installed, const char *uninstalled)
{
  g_autofree char *program = g_file_read_link("/proc/self/exe", NULL);
  g_autofree char *folder = g_path_get_dirname(program != NULL ? program : ".");
  const char *const candidates[] = { uninstalled, installed };

  for (guint i = 0; i < G_N_ELEMENTS(candidates); i++) {
    g_autofree char *path = g_build_filename(folder, candidates[i], NULL);

    if (g_file_test(path, G_FILE_TEST_EXISTS))
      return g_canonicalize_filename(path, NULL);
  }
  return NULL;
}

char *
ember_find_schema_folder(void)
{
  g_autofree char *file = find_near_program("../share/glib-2.0/schemas/gschemas.compiled",
                                            "../../data/gschemas.compiled");

  return file != NULL ? g_path_get_dirname(file) : NULL;
}

char *
ember_find_demo(void)
{
  return find_near_program("../share/" GETTEXT_PACKAGE "/demo/raytracer.callgrind.gz",
                           "../../data/demo/raytracer.callgrind.gz");
}
