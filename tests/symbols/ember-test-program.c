#include "ember-test-program.h"

#include "ember-regular-file.h"
#include "ember-stack-builder.h"

EmberTestFolder *
ember_test_folder_new_with_sources(void)
{
  EmberTestFolder *folder = ember_test_folder_new();
  g_autofree char *sources = ember_test_get_path("symbols");
  g_autofree char *quoted = g_shell_quote(sources);

  ember_test_do(folder, "cp %s/* .", quoted);
  return folder;
}

char *
ember_test_folder_get_path(const EmberTestFolder *folder, const char *name)
{
  return g_build_filename(folder->path, name, NULL);
}

gboolean
ember_test_needs(const char *programs)
{
  g_auto(GStrv) names = g_strsplit(programs, " ", -1);

  for (guint i = 0; names[i] != NULL; i++) {
    g_autofree char *path = g_find_program_in_path(names[i]);

    if (path == NULL) {
      g_test_skip_printf("%s is not installed", names[i]);
      return FALSE;
    }
  }
  return TRUE;
}

char *
ember_test_run(const EmberTestFolder *folder, const char *format, ...)
{
  g_auto(GStrv) environment = g_environ_unsetenv(g_get_environ(), "DEBUGINFOD_URLS");
  g_autoptr(GError) error = NULL;
  g_autofree char *command = NULL;
  char *output = NULL;
  va_list arguments;
  int status;

  va_start(arguments, format);
  command = g_strdup_vprintf(format, arguments);
  va_end(arguments);
  g_spawn_sync(folder->path, (char **) (const char *[]){ "/bin/sh", "-ec", command, NULL },
               environment, G_SPAWN_DEFAULT, NULL, NULL, &output, NULL, &status, &error);
  g_assert_no_error(error);
  if (status != 0)
    g_error("“%s” failed", command);
  return output;
}

guint64
ember_test_find_symbol(const EmberTestFolder *folder, const char *file, const char *symbol)
{
  g_autofree char *line = ember_test_run(folder, "nm -n %s | grep -m 1 ' %s$'", file, symbol);

  return g_ascii_strtoull(line, NULL, 16);
}

guint64
ember_test_find_offset(const EmberTestFolder *folder, const char *file, guint64 address)
{
  g_autofree char *line =
      ember_test_run(folder, "objdump -h %s | awk '$2 == \".text\" { print $4, $6 }'", file);
  char *rest;
  const guint64 start = g_ascii_strtoull(line, &rest, 16);

  return address - start + g_ascii_strtoull(rest, NULL, 16);
}

GBytes *
ember_test_read_build_id(const EmberTestFolder *folder, const char *file)
{
  g_autofree char *text =
      ember_test_run(folder, "readelf -n %s | sed -n 's/.*Build ID: //p'", file);
  GByteArray *bytes = g_byte_array_new();

  for (const char *at = text; g_ascii_isxdigit(at[0]); at += 2) {
    const guint8 byte = 16 * g_ascii_xdigit_value(at[0]) + g_ascii_xdigit_value(at[1]);

    g_byte_array_append(bytes, &byte, 1);
  }
  g_assert_cmpuint(bytes->len, >, 0);
  return g_byte_array_free_to_bytes(bytes);
}

EmberTestReader
ember_test_reader_start(const EmberTestFolder *folder, const EmberSymbolOptions *options)
{
  static const EmberSymbolOptions defaults = { 0 };
  g_autofree char *path = ember_test_folder_get_path(folder, "run.data");
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);

  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  ember_builder_add_part(builder, EMBER_TEXT(""));
  ember_builder_get_part(builder, 0)->path = ember_builder_intern(builder, ember_text(path));
  return (EmberTestReader){
    builder,
    ember_symbolizer_new(builder, options != NULL ? options : &defaults, path, NULL),
  };
}

EmberObject *
ember_test_reader_add_file(EmberTestReader *self, const EmberTestFolder *folder, const char *file,
                           GBytes *build_id)
{
  g_autofree char *path = ember_test_folder_get_path(folder, file);

  return ember_symbolizer_add_file(self->symbolizer, path, ember_bytes_get_text(build_id));
}

guint32
ember_test_reader_sample(EmberTestReader *self, guint32 node, EmberObject *object, guint64 offset)
{
  const EmberResolved frames =
      ember_symbolizer_resolve(self->symbolizer, object, offset, EMBER_LATEST_CODE);

  for (guint32 i = 0; i < frames.length; i++)
    node = ember_builder_add_node(self->builder, node, frames.locations[i]);
  ember_builder_add_sample(self->builder,
                           &(EmberSample){ .node = node, .costs = &(gint64){ 1 }, .n_costs = 1 });
  return node;
}

void
ember_assert_frames(EmberTestReader *self, EmberObject *object, guint64 offset,
                    const char *expected)
{
  const guint32 leaf = ember_test_reader_sample(self, EMBER_ROOT, object, offset);
  const EmberProfile *profile = ember_builder_get_profile(self->builder);
  g_autoptr(GString) names = g_string_new(NULL);

  for (guint32 node = leaf; node != EMBER_ROOT; node = profile->nodes.nodes[node].parent) {
    g_string_prepend(names, node != leaf ? ";" : "");
    g_string_prepend(names,
                     profile->functions[ember_profile_get_node_function(profile, node)].name);
  }
  g_assert_cmpstr(names->str, ==, expected);
}

EmberProfile *
ember_test_reader_finish(EmberTestReader *self)
{
  g_autoptr(GError) error = NULL;
  EmberProfile *profile;

  ember_symbolizer_finish(self->symbolizer);
  profile = ember_builder_finish(g_steal_pointer(&self->builder), &error);
  g_assert_no_error(error);
  return profile;
}

void
ember_test_reader_clear(EmberTestReader *self)
{
  g_clear_pointer(&self->symbolizer, ember_symbolizer_free);
  g_clear_pointer(&self->builder, ember_builder_free);
}
