/* Every profile among the fixtures, as mishaps and editors leave it: cut off anywhere, saved with
 * other line ends, or read where the decimal mark is a comma. */
#include "ember-fuzz.h"
#include "ember-test.h"

#include <locale.h>

/* A small file is cut at every length, a larger one at this many. */
#define MAX_CUTS 500
#define MAX_CUT_BYTES (1U << 20)

static GPtrArray *fixtures; /* paths under tests/data */

static void
find_fixtures(void)
{
  g_autofree char *root = ember_test_get_path("");
  g_autoptr(GDir) folders = g_dir_open(root, 0, NULL);
  const char *folder;
  const char *name;

  while ((folder = g_dir_read_name(folders)) != NULL) {
    g_autofree char *path = ember_test_get_path(folder);
    g_autoptr(GDir) files = g_dir_open(path, 0, NULL);

    while (files != NULL && (name = g_dir_read_name(files)) != NULL) {
      g_autofree char *fixture = g_build_filename(folder, name, NULL);
      g_autofree char *file = ember_test_get_path(fixture);
      g_autoptr(GBytes) bytes =
          g_file_test(file, G_FILE_TEST_IS_REGULAR) ? ember_test_read(fixture) : NULL;

      if (bytes != NULL && ember_fuzz_detect(bytes) != NULL)
        g_ptr_array_add(fixtures, g_steal_pointer(&fixture));
    }
  }
}

static EmberProfile *
load(GBytes *bytes)
{
  g_autoptr(GError) error = NULL;
  EmberProfile *profile =
      ember_load_bytes("input", bytes, &(EmberLoadOptions){ .keep = EMBER_KEEP_ALL }, &error);

  if (profile == NULL)
    ember_assert_contains(error->message, "input");
  return profile;
}

/* Everything that a user would notice a difference in. */
static char *
describe(GBytes *bytes)
{
  g_autoptr(EmberProfile) profile = load(bytes);
  GString *text = g_string_new(profile != NULL ? profile->format : "refused");

  for (guint32 event = 0; profile != NULL && event < profile->n_events; event++) {
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, profile->events[event].name);

    g_string_append_printf(text, "\n%s, %u parts, %u warnings, from %" G_GINT64_FORMAT,
                           snapshot->event->name, profile->n_parts, profile->warnings->len,
                           profile->start_time);
    for (guint32 i = 0; i < snapshot->n_listed; i++) {
      const EmberFunctionInfo *function = &profile->functions[snapshot->listed[i]];
      const EmberCosts *costs = &snapshot->costs[snapshot->listed[i]];

      g_string_append_printf(
          text, "\n%s|%s|%s %" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
          function->name, function->file, function->object, costs->self, costs->inclusive,
          costs->calls);
    }
  }
  return g_string_free(text, FALSE);
}

/* Whether the format marks its end. In the others, a cut between two records cannot be seen. */
static gboolean
marks_its_end(const EmberProfile *profile, GBytes *bytes)
{
  static const char *const open_ended[] = { "jfr",      "folded", "austin",  "perf",
                                            "dftracer", "pprof",  "massif",  "bpftrace",
                                            "bcc",      "dtrace", "sysprof", "gperftools-text",
                                            NULL };

  if (g_str_equal(profile->format, "trace-event"))
    return *(const char *) g_bytes_get_data(bytes, NULL) != '[';
  if (g_str_equal(profile->format, "callgrind"))
    return profile->n_parts == 1 && (g_str_has_prefix(profile->producer, "callgrind-") ||
                                     g_str_has_prefix(profile->producer, "xdebug 3"));
  return !g_strv_contains(open_ended, profile->format);
}

/* Whatever is left must be sound enough to go through every view. If it passes without a word, it
 * must be the whole profile or, where the cut cannot be seen, a part of it. */
static void
test_cut(gconstpointer fixture)
{
  g_autoptr(GBytes) bytes = ember_test_read(fixture);
  g_autoptr(EmberProfile) whole = load(bytes);
  const gsize size = g_bytes_get_size(bytes);
  const gsize n_cuts = g_test_thorough() ? size : MIN(MAX_CUTS, MAX_CUT_BYTES / size + 1);
  const gsize step = MAX(size / n_cuts, 1);

  for (gsize length = 0; length < size; length += step) {
    g_autoptr(GBytes) cut = g_bytes_new(g_bytes_get_data(bytes, NULL), length);
    g_autoptr(EmberProfile) profile = load(cut);

    if (profile == NULL)
      continue;
    ember_fuzz_examine(profile, length);
    if (profile->warnings->len > 0 || whole == NULL)
      continue;
    /* The start of a first line, such as "app 42", may be a sound file of folded stacks. */
    if (g_str_equal(profile->format, "folded") &&
        memchr(g_bytes_get_data(bytes, NULL), '\n', length) == NULL)
      continue;
    g_assert_cmpstr(profile->format, ==, whole->format);
    g_assert_cmpint(profile->magnitudes[0], <=, whole->magnitudes[0]);
    if (marks_its_end(whole, bytes))
      g_assert_cmpint(profile->magnitudes[0], ==, whole->magnitudes[0]);
  }
}

static void
assert_same(const char *expected, const char *prefix, const char *text, const char *line_end)
{
  g_autoptr(GString) saved = g_string_new(text);
  g_autoptr(GBytes) bytes = NULL;
  g_autofree char *found = NULL;

  g_string_replace(saved, "\n", line_end, 0);
  g_string_prepend(saved, prefix);
  bytes = g_bytes_new(saved->str, saved->len);
  found = describe(bytes);
  g_assert_cmpstr(found, ==, expected);
}

static void
test_saved_again(gconstpointer fixture)
{
  g_autoptr(GBytes) bytes = ember_test_read(fixture);
  g_autofree char *expected = describe(bytes);
  g_autofree char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

  assert_same(expected, "", text, "\r\n");
  assert_same(expected, "\xef\xbb\xbf", text, "\n");
  assert_same(expected, "", text, "  \n");
  assert_same(expected, "", g_strchomp(text), "\n");
}

static void
test_decimal_comma(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  if (!ember_test_make_german_locale(folder))
    return;
  for (guint i = 0; i < fixtures->len; i++) {
    g_autoptr(GBytes) bytes = ember_test_read(fixtures->pdata[i]);
    g_autofree char *expected = describe(bytes);
    g_autofree char *found = NULL;

    g_assert_nonnull(setlocale(LC_NUMERIC, "de_DE"));
    g_assert_cmpstr(localeconv()->decimal_point, ==, ",");
    found = describe(bytes);
    setlocale(LC_NUMERIC, "C");
    g_assert_cmpstr(found, ==, expected);
  }
  g_unsetenv("LOCPATH");
}

static gboolean
is_plain_text(const char *fixture)
{
  g_autoptr(GBytes) bytes = ember_test_read(fixture);
  gsize size;
  const char *text = g_bytes_get_data(bytes, &size);

  return g_utf8_validate_len(text, size, NULL) && !g_str_has_prefix(text, "\xef\xbb\xbf") &&
         strchr(text, '\r') == NULL;
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  fixtures = g_ptr_array_new_with_free_func(g_free);
  find_fixtures();
  g_assert_cmpuint(fixtures->len, >, 0);

  for (guint i = 0; i < fixtures->len; i++) {
    const char *fixture = fixtures->pdata[i];
    g_autofree char *cut = g_strconcat("/fixtures/cut/", fixture, NULL);
    g_autofree char *saved = g_strconcat("/fixtures/saved-again/", fixture, NULL);

    g_test_add_data_func(cut, fixture, test_cut);
    if (is_plain_text(fixture))
      g_test_add_data_func(saved, fixture, test_saved_again);
  }
  g_test_add_func("/fixtures/decimal-comma", test_decimal_comma);
  return g_test_run();
}
