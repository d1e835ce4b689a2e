/* What only a caller in C can try on perf.data. Its figures are tested through the command line, in
 * test_perf_data.py and test_perf_recordings.py. */
#include "ember-formats.h"
#include "ember-test.h"

#include <unistd.h>

static const EmberLoadOptions options = { .keep = EMBER_KEEP_ALL };

/* Enough dumps for all cores to unwind, which is what the search for data races needs. */
static void
test_dumps(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("perf-data/dumps.data");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, "samples");

  ember_assert_folded(snapshot, "0x100f;0x200f;0x3010 40\n");
}

static void
cancel(guint64 done, guint64 total, gpointer cancellable)
{
  g_cancellable_cancel(cancellable);
}

static void
test_cancelled(void)
{
  g_autofree char *path = ember_test_get_path("perf-data/waits.data");
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  const EmberLoadOptions watched = { .progress = cancel, .progress_data = cancellable };
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_load((const char *const[]){ path, NULL }, &watched, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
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

  g_assert_no_errno(truncate(path, limit + 4096));
  stream = ember_stream_open_range(path, limit, EMBER_STREAM_END, NULL, NULL);
  reader.stream = stream;
  g_assert_false(ember_formats_find("perf.data")->read(&reader, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  ember_assert_contains(error->message, "16 GiB");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/perf-data/dumps", test_dumps);
  g_test_add_func("/perf-data/cancelled", test_cancelled);
  g_test_add_func("/perf-data/copy-is-limited", test_copy_is_limited);
  return g_test_run();
}
