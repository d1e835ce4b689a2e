/* Fixtures and loading. */
#include "ember-test.h"

static const EmberLoadOptions keep_all = { .keep = EMBER_KEEP_ALL };

char *
ember_test_get_path(const char *fixture)
{
  return g_test_build_filename(G_TEST_DIST, "data", fixture, NULL);
}

GBytes *
ember_test_read(const char *fixture)
{
  g_autofree char *path = ember_test_get_path(fixture);
  g_autoptr(GError) error = NULL;
  char *contents = NULL;
  gsize length = 0;

  g_file_get_contents(path, &contents, &length, &error);
  g_assert_no_error(error);
  return g_bytes_new_take(contents, length);
}

GBytes *
ember_test_gzip(const void *data, gsize length)
{
  g_autoptr(GZlibCompressor) compressor = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  const gsize room = length + 1024;
  guint8 *packed = g_malloc(room);
  gsize n_read = 0;
  gsize n_written = 0;

  g_assert_cmpint(g_converter_convert(G_CONVERTER(compressor), data, length, packed, room,
                                      G_CONVERTER_INPUT_AT_END, &n_read, &n_written, NULL),
                  ==, G_CONVERTER_FINISHED);
  return g_bytes_new_take(packed, n_written);
}

EmberProfile *
ember_test_load_with(const char *fixture, const EmberLoadOptions *options)
{
  g_autofree char *path = ember_test_get_path(fixture);
  const char *const paths[] = { path, NULL };
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = ember_load(paths, options, NULL, &error);

  g_assert_no_error(error);
  return profile;
}

EmberProfile *
ember_test_load(const char *fixture)
{
  return ember_test_load_with(fixture, &keep_all);
}

/* The inputs that tests spell out make good seeds for fuzzing. */
static void
save_seed(GBytes *bytes)
{
  const char *folder = g_getenv("EMBER_SEED_FOLDER");
  g_autofree char *name = NULL;
  g_autofree char *path = NULL;

  if (folder == NULL)
    return;
  name = g_compute_checksum_for_bytes(G_CHECKSUM_SHA1, bytes);
  path = g_build_filename(folder, name, NULL);
  g_assert_true(
      g_file_set_contents(path, g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes), NULL));
}

static EmberProfile *
try_load(const void *data, gsize length, GError **error)
{
  g_autoptr(GBytes) bytes = g_bytes_new(data, length);

  save_seed(bytes);
  return ember_load_bytes("input", bytes, &keep_all, error);
}

EmberProfile *
ember_test_load_bytes(const void *data, gsize length)
{
  g_autoptr(GError) error = NULL;
  EmberProfile *profile = try_load(data, length, &error);

  g_assert_no_error(error);
  return profile;
}

EmberProfile *
ember_test_load_text(const char *text)
{
  return ember_test_load_bytes(text, strlen(text));
}

static char *
with_double_quotes(const char *text)
{
  return g_strdelimit(g_strdup(text), "'", '"');
}

EmberProfile *
ember_test_load_json(const char *text)
{
  g_autofree char *json = with_double_quotes(text);

  return ember_test_load_text(json);
}

void
ember_assert_bytes_refused(const void *data, gsize length, EmberError code, const char *words)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = try_load(data, length, &error);

  g_assert_null(profile);
  g_assert_error(error, EMBER_ERROR, (int) code);
  ember_assert_contains(error->message, words);
}

void
ember_assert_text_refused(const char *text, EmberError code, const char *words)
{
  ember_assert_bytes_refused(text, strlen(text), code, words);
}

void
ember_assert_json_refused(const char *text, EmberError code, const char *words)
{
  g_autofree char *json = with_double_quotes(text);

  ember_assert_text_refused(json, code, words);
}

static char *
join_warnings(const EmberProfile *profile)
{
  GString *joined = g_string_new(NULL);

  for (guint i = 0; i < profile->warnings->len; i++)
    g_string_append_printf(joined, "%s\n", (const char *) profile->warnings->pdata[i]);
  return g_string_free(joined, FALSE);
}

const EmberWriter *
ember_test_find_writer(const char *id)
{
  for (const EmberWriter *const *writer = ember_writers_get_all(); *writer != NULL; writer++) {
    if (g_str_equal((*writer)->id, id))
      return *writer;
  }
  g_error("There is no writer %s", id);
}

void
ember_assert_no_warnings(const EmberProfile *profile)
{
  g_autofree char *warnings = join_warnings(profile);

  g_assert_cmpstr(warnings, ==, "");
}

void
ember_assert_warning(const EmberProfile *profile, const char *words)
{
  g_autofree char *warnings = join_warnings(profile);

  ember_assert_contains(warnings, words);
}
