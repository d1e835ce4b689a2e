/* A large call graph is shown before its costs by line and instruction are read. */
#include "ember-annotation.h"
#include "ember-model-test.h"

#include <fcntl.h>
#include <glib/gstdio.h>
#include <sys/stat.h>
#include <unistd.h>

#define POSITIONS (EMBER_HAS_LINES | EMBER_HAS_ADDRESSES | EMBER_HAS_JUMPS)

/* As long as WITH_POSITIONS, with other lines and the same costs, or with other costs. */
#define MOVED                                                                                      \
  "positions: instr line\nevents: Ir\nfl=main.c\nfn=main\n"                                        \
  "0x10 7 10\n+4 +1 20\njump=2 -4 -1\n* *\n"                                                       \
  "cfn=work\ncalls=1 0x80 12\n* * 70\nfn=work\n0x80 12 70\n"
#define SLOWER                                                                                     \
  "positions: instr line\nevents: Ir\nfl=main.c\nfn=main\n"                                        \
  "0x10 3 15\n+4 +1 20\njump=2 -4 -1\n* *\n"                                                       \
  "cfn=work\ncalls=1 0x80 12\n* * 70\nfn=work\n0x80 12 70\n"

static EmberFeatures
get_features(EmberDocument *document)
{
  return ember_document_get_profile(document)->features & (POSITIONS | EMBER_DEFERS_POSITIONS);
}

/* Returns as soon as there is something to draw, which is before the second reading can begin. */
static void
wait_for_picture(EmberDocument *document)
{
  while (ember_document_get_state(document) == EMBER_DOCUMENT_LOADING)
    g_main_context_iteration(NULL, TRUE);
  g_assert_cmpint(ember_document_get_state(document), ==, EMBER_DOCUMENT_READY);
}

static EmberDocument *
open_path(const char *path)
{
  EmberDocument *document = ember_document_new();

  ember_document_open(document, (const char *const[]){ path, NULL });
  wait_for_picture(document);
  return document;
}

static void
keep_result(GObject *document, GAsyncResult *result, gpointer kept)
{
  *(GAsyncResult **) kept = g_object_ref(result);
}

static gboolean
finish_waiting(EmberDocument *document, GAsyncResult *const *result)
{
  while (*result == NULL)
    g_main_context_iteration(NULL, TRUE);
  ember_test_finish_jobs();
  return ember_document_wait_for_positions_finish(document, *result, NULL);
}

static void
wait_for_positions(EmberDocument *document)
{
  g_autoptr(GAsyncResult) result = NULL;

  ember_document_wait_for_positions(document, NULL, keep_result, &result);
  g_assert_true(finish_waiting(document, &result));
  g_assert_false(ember_document_await_positions(document));
}

/* @expected is "line:self" for each line of the function. */
static void
assert_lines(const EmberSnapshot *snapshot, const char *name, const char *expected)
{
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(
      snapshot, ember_test_find_function(snapshot->profile, name), EMBER_DETAIL_LINE);
  g_autoptr(GString) lines = g_string_new(NULL);

  for (guint32 i = 0; i < annotation->n_entries; i++)
    g_string_append_printf(lines, "%s%u:%" G_GINT64_FORMAT, i > 0 ? " " : "",
                           annotation->entries[i].position.line, annotation->entries[i].self);
  g_assert_cmpstr(lines->str, ==, expected);
}

static void
gather_changes(EmberDocument *document, EmberChanges changes, EmberChanges *all)
{
  *all |= changes;
}

static void
test_follow(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(EmberDocument) document = open_path(path);
  g_autoptr(EmberSnapshot) first = ember_snapshot_ref(ember_document_get_snapshot(document));
  EmberChanges changes = 0;

  g_assert_cmphex(get_features(document), ==, POSITIONS | EMBER_DEFERS_POSITIONS);
  g_assert_null(first->profile->parts[0].cost_lines);
  ember_assert_costs(first, "main", 30, 100);
  ember_test_select(document, "work");
  g_signal_connect(document, "changed", G_CALLBACK(gather_changes), &changes);

  /* Nobody asks for them. */
  while (get_features(document) != POSITIONS)
    g_main_context_iteration(NULL, TRUE);

  const EmberSnapshot *second = ember_test_settle(document);

  g_assert_cmphex(changes & (EMBER_CHANGED_PROFILE | EMBER_CHANGED_SNAPSHOT), ==,
                  EMBER_CHANGED_SNAPSHOT);
  g_assert_true(ember_profile_shares_ids(first->profile, second->profile));
  g_assert_cmpstr(ember_test_get_selected(document), ==, "work");
  g_assert_cmpuint(ember_test_get_function(second->profile, "work")->line, ==, 12);
  ember_assert_no_warnings(second->profile);
  ember_assert_costs(second, "main", 30, 100);
  assert_lines(second, "main", "3:10 4:20");
  assert_lines(second, "work", "12:70");
  g_signal_handlers_disconnect_by_data(document, &changes);
}

static void
test_announces_only_what_comes(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", ONE_CYCLE);
  g_autoptr(EmberDocument) document = open_path(path);

  g_assert_cmphex(get_features(document), ==, EMBER_HAS_LINES | EMBER_DEFERS_POSITIONS);
  wait_for_positions(document);
  g_assert_cmphex(get_features(document), ==, EMBER_HAS_LINES);
}

static void
assert_first_state_stays(EmberDocument *document)
{
  wait_for_positions(document);
  g_assert_cmphex(get_features(document), ==, 0);
  g_assert_null(ember_document_get_profile(document)->parts[0].cost_lines);
  ember_assert_costs(ember_document_get_snapshot(document), "main", 30, 100);
  ember_assert_warning(ember_document_get_profile(document),
                       "profile: it changed before its costs by line");
}

static void
set_modified_time(const char *path, time_t seconds)
{
  const struct timespec times[] = { { seconds }, { seconds } };

  g_assert_no_errno(utimensat(AT_FDCWD, path, times, 0));
}

/* The new file has the old size. With @keeps_time, only its costs can tell it from the old. */
static void
check_rewriting(const char *text, gboolean keeps_time, const char *new_lines)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(EmberDocument) document = NULL;

  set_modified_time(path, 1000);
  document = open_path(path);
  g_free(ember_test_write_large(folder, "profile", text));
  set_modified_time(path, keeps_time ? 1000 : 2000);
  assert_first_state_stays(document);

  ember_document_reload(document);
  assert_lines(ember_test_settle(document), "main", new_lines);
  g_assert_cmphex(get_features(document), ==, POSITIONS);
  ember_assert_no_warnings(ember_document_get_profile(document));
}

static void
test_rewritten(void)
{
  check_rewriting(MOVED, FALSE, "7:10 8:20");
  check_rewriting(SLOWER, TRUE, "3:15 4:20");
}

static void
test_deleted(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(EmberDocument) document = open_path(path);

  g_assert_no_errno(g_unlink(path));
  assert_first_state_stays(document);
}

static void
test_standard_input(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(EmberDocument) document = ember_document_new();
  const int input = open(path, O_RDONLY | O_CLOEXEC);

  g_assert_no_errno(dup2(input, STDIN_FILENO));
  close(input);
  /* The file could be read again, but not the run that it is part of. */
  ember_document_open(document, (const char *const[]){ "-", path, NULL });
  wait_for_picture(document);
  g_assert_false(ember_document_await_positions(document));
  assert_lines(ember_test_settle(document), "main", "3:20 4:40");
}

static EmberDocument *
open_comparison(const char *base, const char *candidate)
{
  EmberDocument *document = ember_document_new();

  ember_document_open_runs(document, (const char *const[]){ base, NULL },
                           (const char *const[]){ candidate, NULL });
  wait_for_picture(document);
  g_assert_true(get_features(document) & EMBER_DEFERS_POSITIONS);
  return document;
}

static void
test_comparison(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *base = ember_test_write_large(folder, "base", MOVED);
  g_autofree char *candidate = ember_test_write_large(folder, "candidate", SLOWER);
  g_autoptr(EmberDocument) document = open_comparison(base, candidate);
  g_autoptr(EmberProfile) first = ember_profile_ref(ember_document_get_profile(document));

  wait_for_positions(document);
  g_assert_true(ember_profile_shares_ids(first, ember_document_get_profile(document)));
  assert_lines(ember_document_get_base_snapshot(document), "main", "7:10 8:20");
  assert_lines(ember_document_get_snapshot(document), "main", "3:15 4:20");

  /* The run that stays has its positions, and is not read again. */
  g_assert_no_errno(g_unlink(candidate));
  ember_document_stop_comparing(document);
  assert_lines(ember_test_settle(document), "main", "3:15 4:20");
}

static void
test_comparison_loses_one_run(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *base = ember_test_write_large(folder, "base", MOVED);
  g_autofree char *candidate = ember_test_write_large(folder, "candidate", SLOWER);
  g_autoptr(EmberDocument) document = open_comparison(base, candidate);

  g_assert_no_errno(g_unlink(base));
  wait_for_positions(document);
  ember_assert_warning(ember_document_get_profile(document), "base: it changed before");
  ember_assert_total(ember_document_get_base_snapshot(document), 100);
  assert_lines(ember_document_get_snapshot(document), "main", "3:15 4:20");
}

static void
test_edits_meanwhile(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autoptr(EmberDocument) document = open_path(path);
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);

  g_assert_true(ember_document_await_positions(document));
  g_strfreev(analysis->rename_rules);
  analysis->rename_rules = g_strsplit("work=toil", " ", -1);
  ember_document_apply(document, analysis);
  ember_test_settle(document);
  wait_for_positions(document);
  assert_lines(ember_document_get_snapshot(document), "toil", "12:70");
}

static void
test_wait_ends(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *path = ember_test_write_large(folder, "profile", WITH_POSITIONS);
  g_autofree char *other = ember_test_folder_write(folder, "other", RUN_AFTER, -1);
  g_autoptr(EmberDocument) document = open_path(path);
  g_autoptr(GCancellable) cancellable = g_cancellable_new();
  g_autoptr(GAsyncResult) cancelled = NULL;
  g_autoptr(GAsyncResult) overtaken = NULL;

  ember_document_wait_for_positions(document, cancellable, keep_result, &cancelled);
  ember_document_wait_for_positions(document, NULL, keep_result, &overtaken);
  g_cancellable_cancel(cancellable);
  ember_document_open(document, (const char *const[]){ other, NULL });
  g_assert_false(finish_waiting(document, &cancelled));
  g_assert_true(finish_waiting(document, &overtaken));
  ember_assert_total(ember_test_settle(document), 160);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/positions/follow", test_follow);
  g_test_add_func("/positions/announces-only-what-comes", test_announces_only_what_comes);
  g_test_add_func("/positions/rewritten", test_rewritten);
  g_test_add_func("/positions/deleted", test_deleted);
  g_test_add_func("/positions/standard-input", test_standard_input);
  g_test_add_func("/positions/comparison", test_comparison);
  g_test_add_func("/positions/comparison-loses-one-run", test_comparison_loses_one_run);
  g_test_add_func("/positions/edits-meanwhile", test_edits_meanwhile);
  g_test_add_func("/positions/wait-ends", test_wait_ends);
  return g_test_run();
}
