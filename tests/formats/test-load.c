#include "ember-load-file.h"
#include "ember-test.h"

#include <fcntl.h>
#include <sys/stat.h>

static const EmberLoadOptions keep_all = { .keep = EMBER_KEEP_ALL };

static void
put(const EmberTestFolder *folder, const char *name, const char *text)
{
  g_free(ember_test_folder_write(folder, name, text, -1));
}

static void
put_dump(const EmberTestFolder *folder, const char *name, int dump, int thread, int cost)
{
  g_autofree char *text = g_strdup_printf(
      "# callgrind format\npid: 42\npart: %d\nthread: %d\nevents: Ir\nfn=main\n1 %d\n", dump,
      thread, cost);

  put(folder, name, text);
}

/* @names are those of files in @folder, with blanks between them. */
static EmberProfile *
load(const EmberTestFolder *folder, const char *names, GError **error)
{
  g_auto(GStrv) paths = g_strsplit(names, " ", -1);

  for (char **path = paths; *path != NULL; path++) {
    g_autofree char *name = *path;

    *path = g_build_filename(folder->path, name, NULL);
  }
  return ember_load((const char *const *) paths, &keep_all, NULL, error);
}

static void
assert_part_totals(const EmberTestFolder *folder, const char *names, const char *expected)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberProfile) profile = load(folder, names, &error);
  g_autoptr(GString) totals = g_string_new(NULL);

  g_assert_no_error(error);
  ember_assert_no_warnings(profile);
  for (guint32 part = 0; part < profile->n_parts; part++)
    g_string_append_printf(totals, " %" G_GINT64_FORMAT, profile->parts[part].totals[0]);
  g_assert_cmpstr(totals->str + 1, ==, expected);
}

static void
assert_refused(const EmberTestFolder *folder, const char *names, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(load(folder, names, &error));
  ember_assert_contains(error->message, words);
}

static void
test_family(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "out.42", "");
  put_dump(folder, "out.42-01", 11, 1, 4);
  put_dump(folder, "out.42-02", 11, 2, 5);
  put_dump(folder, "out.42.10-01", 10, 1, 3);
  put_dump(folder, "out.42.2-02", 2, 2, 2);
  put_dump(folder, "out.42.2-01", 2, 1, 1);
  put(folder, "out.42.2", "");
  put_dump(folder, "out.421", 1, 1, 100);
  put_dump(folder, "out.42.old", 1, 1, 200);
  put(folder, "out.42.3", "not;callgrind 300\n");

  assert_part_totals(folder, "out.42", "1 2 3 4 5");
  assert_part_totals(folder, "out.42.2", "1 2");
  assert_part_totals(folder, "out.42.10", "3");
  assert_part_totals(folder, "out.42-02", "5");
  assert_part_totals(folder, "out.42 out.42-01 out.42.2 out.42.2-01 out.421", "1 2 3 4 5 100");
  assert_part_totals(folder, "out.42-02 out.42", "5 1 2 3 4");
}

static void
test_only_callgrind_has_families(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "run", "a 1\n");
  put(folder, "run.1", "a 2\n");
  put_dump(folder, "run.2", 1, 1, 4);
  assert_part_totals(folder, "run", "1");
  assert_part_totals(folder, "run.1 run run", "2 1 1");
}

static void
test_folder(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "runs/rank-10.txt", "a 10\n");
  put(folder, "runs/rank-9.txt", "a 9\n");
  put(folder, "runs/rank-11.txt", "");
  put(folder, "runs/notes", "Measured on Monday.\n");
  put(folder, "runs/.hidden", "a 100\n");
  put(folder, "runs/deeper/rank-1.txt", "a 200\n");
  put(folder, "other/notes", "Nothing yet.\n");
  assert_part_totals(folder, "runs", "9 10");
  assert_refused(folder, "other", "other: this folder holds no profile");
}

static void
test_logs_in_folder(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "run/build.log", "step 1\nstep 2\n");
  put_dump(folder, "run/callgrind.out.42", 1, 1, 70);
  put(folder, "run/notes", "attempt 4\n");
  assert_part_totals(folder, "run", "70");
  put(folder, "stacks/1", "main 1\n");
  put(folder, "stacks/2", "main;a 2\n");
  put(folder, "stacks/3", "main 3\n");
  assert_part_totals(folder, "stacks", "1 2 3");
}

static void
test_broken_file_in_folder(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberProfile) profile = NULL;

  put(folder, "a", "a 1\n");
  put(folder, "b.gz", "\x1f\x8b\x08");
  profile = load(folder, ".", NULL);
  ember_assert_warning(profile, "b.gz: the compressed data is damaged");
  assert_refused(folder, "a b.gz", "b.gz: the compressed data is damaged");
}

static void
test_many_files_keep_their_order(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GString) names = g_string_new(NULL);

  for (int i = 200; i > 0; i--) {
    g_autofree char *name = g_strdup_printf("%d", i);
    g_autofree char *text = g_strdup_printf("main;f%d %d\n", i % 7, i);

    put(folder, name, text);
    g_string_append_printf(names, " %s", name);
  }
  assert_part_totals(folder, names->str + 1, names->str + 1);
  g_string_insert(names, strlen(" 200 199"), " absent");
  assert_refused(folder, names->str + 1, "absent: No such file");
}

static void
test_refusals(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  put(folder, "good", "a 1\n");
  put(folder, "idle", "a 0\n");
  put(folder, "empty", "");
  assert_refused(folder, "good idle", "idle: it seems to be a profile (Folded stacks)");
  put(folder, "huge", "a 9000000000000000000\n");
  assert_refused(folder, "huge huge", "huge and the other files: the costs add up");
  assert_refused(folder, "empty", "empty: it is empty");
  ember_assert_text_refused("Hello.\n", EMBER_ERROR_UNKNOWN_FORMAT, "Callgrind");
  ember_assert_json_refused("{'name': 'app'}", EMBER_ERROR_UNKNOWN_FORMAT, "pprof");
  ember_assert_text_refused("a;b 1\ra;c 2\r", EMBER_ERROR_UNSUPPORTED, "CR alone");
  ember_assert_text_refused("a 5 1.5: cycles:\r\t10 f (/a)\r", EMBER_ERROR_UNSUPPORTED, "CR alone");
  ember_assert_text_refused("events: Ir\rfn=f\r1 1\r", EMBER_ERROR_UNSUPPORTED, "CR alone");
  ember_assert_text_refused("--- threadz 1 ---\n", EMBER_ERROR_UNSUPPORTED, "legacy");
}

/* Browsers write one long line, with semicolons in it, and the tables far from its start. */
static void
test_long_gecko_profile(void)
{
  g_autofree char *padding = g_strnfill(300U << 10, ';');
  g_autofree char *text = g_strconcat(
      "{'libs':[{'path':'", padding,
      "'}],'meta':{'interval':1},'threads':[{'samples':{'schema':{'stack':0},'data':[[]]}}]}",
      NULL);

  ember_assert_json_stacks(text, "(unknown) 1\n", NULL);
}

/* Large enough for three pieces, with one damaged line near the end. */
static GString *
make_large_text(gboolean as_perf, guint *damaged_line)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(2);
  g_autofree char *padding = g_strnfill(300, 'x');
  GString *text = g_string_new(NULL);
  guint n_lines = 0;

  while (text->len < (13U << 20)) {
    const int leaf = g_rand_int_range(random, 0, 50);
    const int thread = g_rand_int_range(random, 1, 4 + (int) (text->len >> 22));

    if (as_perf)
      g_string_append_printf(text, "app%zu %d %u.5: %d cycles:\n\t10 f%d (/%s)\n\t20 main (/a)\n\n",
                             text->len >> 20, thread, n_lines, leaf + 1, leaf, padding);
    else
      g_string_append_printf(text, "main;%s;f %d %s\n", padding, leaf,
                             text->len < (10U << 20) ? "1" : "0.5");
    /* Only the later lines show that the folded stacks are not differential. */
    if (!as_perf && text->len > (4U << 20))
      g_string_append(text, "main 2\n");
    n_lines += as_perf ? 4 : 1 + g_str_has_suffix(text->str + text->len - 7, "main 2\n");
  }
  g_string_append(text, "oops\n");
  *damaged_line = n_lines + 1;
  return text;
}

static EmberProfile *
load_on_threads(const char *path, guint n_threads, GError **error)
{
  EmberLoading loading = { .options = &keep_all, .n_threads = n_threads };
  EmberBuilder *builder = ember_load_file(&loading, path, error);

  return builder != NULL ? ember_builder_finish(builder, error) : NULL;
}

static void
test_pieces(gconstpointer as_perf)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  guint damaged_line = 0;
  g_autoptr(GString) text = make_large_text(GPOINTER_TO_INT(as_perf), &damaged_line);
  g_autofree char *path = ember_test_folder_write(folder, "large", text->str, (gssize) text->len);
  g_autofree char *place = g_strdup_printf("line %u: skipped", damaged_line);
  g_autoptr(EmberProfile) whole = load_on_threads(path, 1, NULL);
  g_autoptr(EmberProfile) joined = load_on_threads(path, 3, NULL);
  g_autoptr(EmberSnapshot) whole_snapshot = ember_test_snapshot(whole, NULL);
  g_autoptr(EmberSnapshot) joined_snapshot = ember_test_snapshot(joined, NULL);
  g_autofree char *expected = ember_test_fold(whole_snapshot);

  ember_assert_folded(joined_snapshot, expected);
  ember_assert_warning(whole, place);
  ember_assert_warning(joined, place);
  g_assert_cmpint(joined->end_time, ==, whole->end_time);
  g_assert_cmpuint(joined->n_parts, ==, whole->n_parts);
  for (guint32 part = 0; part < whole->n_parts; part++) {
    g_assert_cmpstr(joined->parts[part].name, ==, whole->parts[part].name);
    g_assert_cmpint(joined->parts[part].totals[0], ==, whole->parts[part].totals[0]);
  }
}

static void
test_error_in_a_later_piece(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  guint line = 0;
  g_autoptr(GString) text =
      g_string_append(make_large_text(FALSE, &line), "a 99999999999999999999\n");
  g_autofree char *path = ember_test_folder_write(folder, "large", text->str, (gssize) text->len);
  g_autofree char *place = g_strdup_printf("line %u: ", line + 1);
  g_autoptr(GError) error = NULL;

  g_assert_null(load_on_threads(path, 3, &error));
  ember_assert_contains(error->message, place);
}

/* At the third report of progress it cancels, or lets a mishap befall the file. */
typedef struct {
  GCancellable *cancellable;
  void (*mishap)(const char *path);
  const char *path;
  guint n_reports;
  guint64 done;
  guint64 total;
} Watcher;

static void
watch_progress(guint64 done, guint64 total, gpointer user_data)
{
  Watcher *self = user_data;

  g_assert_cmpuint(done, >, self->done);
  self->done = done;
  self->total = total;
  if (++self->n_reports != 3)
    return;
  g_cancellable_cancel(self->cancellable);
  if (self->mishap != NULL)
    self->mishap(self->path);
}

static EmberProfile *
load_watched(const char *path, Watcher *watcher, GError **error)
{
  const EmberLoadOptions options = { .progress = watch_progress, .progress_data = watcher };

  return ember_load((const char *const[]){ path, NULL }, &options, watcher->cancellable, error);
}

static void
test_progress_and_cancelling(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  guint line = 0;
  g_autoptr(GString) text = make_large_text(TRUE, &line);
  g_autofree char *path = ember_test_folder_write(folder, "large", text->str, (gssize) text->len);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  Watcher patient = { 0 };
  Watcher impatient = { .cancellable = cancellable };
  g_autoptr(EmberProfile) whole = load_watched(path, &patient, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_nonnull(whole);
  g_assert_cmpuint(patient.done, ==, text->len);
  g_assert_cmpuint(patient.total, ==, text->len);

  g_assert_null(load_watched(path, &impatient, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_assert_cmpuint(impatient.done, <, text->len / 4);
}

static void
empty_file(const char *path)
{
  g_assert_no_errno(truncate(path, 0));
}

static void
overwrite_start(const char *path)
{
  const int file = open(path, O_WRONLY);

  g_assert_cmpint(write(file, "b", 1), ==, 1);
  close(file);
}

static void
delete_file(const char *path)
{
  g_assert_no_errno(unlink(path));
}

#define N_LINES 300000

static EmberProfile *
load_despite(void (*mishap)(const char *path))
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GString) text = g_string_new(NULL);
  g_autofree char *path = NULL;

  for (guint i = 0; i < N_LINES; i++)
    g_string_append(text, "a;b 1\n");
  path = ember_test_folder_write(folder, "run", text->str, -1);
  /* A file system's clock is too coarse to tell two quick writes apart. */
  g_assert_no_errno(utimensat(AT_FDCWD, path, (struct timespec[]){ { 1 }, { 1 } }, 0));
  return load_watched(path, &(Watcher){ .mishap = mishap, .path = path }, NULL);
}

static void
test_file_changes_midway(void)
{
  g_autoptr(EmberProfile) emptied = load_despite(empty_file);
  g_autoptr(EmberProfile) rewritten = load_despite(overwrite_start);
  g_autoptr(EmberProfile) deleted = load_despite(delete_file);

  g_assert_cmpint(emptied->parts[0].totals[0], <, N_LINES);
  ember_assert_warning(emptied, "run: it changed while it was read");
  ember_assert_warning(rewritten, "run: it changed while it was read");
  g_assert_cmpint(deleted->parts[0].totals[0], ==, N_LINES);
  ember_assert_no_warnings(deleted);
}

static gpointer
cancel_soon(gpointer cancellable)
{
  g_usleep(50000);
  g_cancellable_cancel(cancellable);
  return NULL;
}

static void
test_cancel_while_waiting_for_a_pipe(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = g_build_filename(folder->path, "pipe", NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GError) error = NULL;
  GThread *thread;

  g_assert_no_errno(mkfifo(path, 0600));
  thread = g_thread_new("cancel", cancel_soon, cancellable);
  g_assert_null(ember_load((const char *const[]){ path, NULL }, &keep_all, cancellable, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
  g_thread_join(thread);
}

/* pprof is read whole before the work on it begins, so no read is there to be cancelled. */
static void
test_cancel_after_the_last_read(void)
{
  g_autofree char *path = ember_test_get_path("pprof/cpu.pb.gz");
  g_autoptr(EmberStream) stream = ember_stream_open(path, NULL, NULL);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  EmberLoading loading = { .options = &keep_all, .cancellable = cancellable };
  g_autoptr(GError) error = NULL;

  g_cancellable_cancel(cancellable);
  g_assert_null(ember_load_stream(&loading, path, stream, &error));
  g_assert_error(error, G_IO_ERROR, G_IO_ERROR_CANCELLED);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/load/family", test_family);
  g_test_add_func("/load/only-callgrind-has-families", test_only_callgrind_has_families);
  g_test_add_func("/load/folder", test_folder);
  g_test_add_func("/load/broken-file-in-folder", test_broken_file_in_folder);
  g_test_add_func("/load/many-files-keep-their-order", test_many_files_keep_their_order);
  g_test_add_func("/load/refusals", test_refusals);
  g_test_add_data_func("/load/pieces/folded", GINT_TO_POINTER(FALSE), test_pieces);
  g_test_add_data_func("/load/pieces/perf", GINT_TO_POINTER(TRUE), test_pieces);
  g_test_add_func("/load/pieces/error", test_error_in_a_later_piece);
  g_test_add_func("/load/progress-and-cancelling", test_progress_and_cancelling);
  g_test_add_func("/load/file-changes-midway", test_file_changes_midway);
  g_test_add_func("/load/cancel-while-waiting-for-a-pipe", test_cancel_while_waiting_for_a_pipe);
  g_test_add_func("/load/long-gecko-profile", test_long_gecko_profile);
  g_test_add_func("/load/logs-in-folder", test_logs_in_folder);
  g_test_add_func("/load/cancel-after-the-last-read", test_cancel_after_the_last_read);
  return g_test_run();
}
