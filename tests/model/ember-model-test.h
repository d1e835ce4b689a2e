/* Small profiles whose figures can be worked out in the head, for the tests of the document and of
 * the window. */
#pragma once

#include "ember-document-runs.h"
#include "ember-job.h"
#include "ember-test.h"

/* Thread 1 costs 100 Ir and 10 Dr: main 10, parse 60 in 2 calls, draw 30 in 1.
 * Thread 2 costs 300 Ir and 30 Dr: worker 50, draw 250 in 5 calls. */
#define TWO_THREADS                                                                                \
  "# callgrind format\ncmd: ./demo\n"                                                              \
  "part: 1\nthread: 1\nevents: Ir Dr\nob=/opt/demo\n"                                              \
  "fl=main.c\nfn=main\n1 10 1\ncfn=parse\ncalls=2 1\n2 60 6\n"                                     \
  "cob=/opt/libdraw.so\ncfi=draw.c\ncfn=draw\ncalls=1 1\n3 30 3\n"                                 \
  "fn=parse\n1 60 6\nob=/opt/libdraw.so\nfl=draw.c\nfn=draw\n1 30 3\ntotals: 100 10\n"             \
  "part: 1\nthread: 2\nevents: Ir Dr\nob=/opt/demo\n"                                              \
  "fl=main.c\nfn=worker\n1 50 20\n"                                                                \
  "cob=/opt/libdraw.so\ncfi=draw.c\ncfn=draw\ncalls=5 1\n2 250 10\n"                               \
  "ob=/opt/libdraw.so\nfl=draw.c\nfn=draw\n1 250 10\ntotals: 300 30\n"

/* main 10 calls even 50, which with odd 40 is a cycle. */
#define ONE_CYCLE                                                                                  \
  "events: Ir\nfn=main\n1 10\ncfn=even\ncalls=1 1\n1 90\n"                                         \
  "fn=even\n1 50\ncfn=odd\ncalls=4 1\n1 200\nfn=odd\n1 40\ncfn=even\ncalls=4 1\n1 160\n"

/* From 100 to 160: work +50, fresh +30, gone -20. */
#define RUN_BEFORE "main 10\nmain;work 70\nmain;gone 20\n"
#define RUN_AFTER "main 10\nmain;work 120\nmain;fresh 30\n"

/* early runs from 0 to 40 microseconds, and late from there to 100. */
#define TWO_SPANS                                                                                  \
  "[{\"ph\":\"X\",\"name\":\"early\",\"pid\":1,\"tid\":1,\"ts\":0,\"dur\":40},"                    \
  "{\"ph\":\"X\",\"name\":\"late\",\"pid\":1,\"tid\":1,\"ts\":40,\"dur\":60}]"

/* main costs 10 in line 3 and 20 in line 4, where it jumps and calls work, which costs 70 in line
 * 12. */
#define WITH_POSITIONS                                                                             \
  "positions: instr line\nevents: Ir\nfl=main.c\nfn=main\n"                                        \
  "0x10 3 10\n+4 +1 20\njump=2 -4 -1\n* *\n"                                                       \
  "cfn=work\ncalls=1 0x80 12\n* * 70\nfn=work\n0x80 12 70\n"

/* Writes a Callgrind file with so many comments behind @text that a first load defers its
 * positions, and returns its path. */
static inline char *
ember_test_write_large(const EmberTestFolder *folder, const char *name, const char *text)
{
  g_autofree char *comment = g_strnfill(4096, '#');
  g_autoptr(GString) padded = g_string_new(text);

  while (padded->len < 8U << 20)
    g_string_append_c(g_string_append(padded, comment), '\n');
  return ember_test_folder_write(folder, name, padded->str, (gssize) padded->len);
}

static inline void
ember_test_finish_jobs(void)
{
  while (ember_job_any_running())
    g_main_context_iteration(NULL, TRUE);
}

/* Writes @text as @name in @folder, and returns the document once it has read that. */
static inline EmberDocument *
ember_test_open_document(const EmberTestFolder *folder, const char *name, const char *text)
{
  g_autofree char *path = ember_test_folder_write(folder, name, text, -1);
  EmberDocument *document = ember_document_new();

  ember_document_open(document, (const char *const[]){ path, NULL });
  ember_test_finish_jobs();
  return document;
}

/* Waits for the figures that were asked for. */
static inline const EmberSnapshot *
ember_test_settle(EmberDocument *document)
{
  ember_test_finish_jobs();
  g_assert_false(ember_document_is_busy(document));
  g_assert_cmpint(ember_document_get_state(document), ==, EMBER_DOCUMENT_READY);
  return ember_document_get_snapshot(document);
}

static inline void
ember_test_select(EmberDocument *document, const char *name)
{
  ember_selection_set_function(
      ember_document_get_selection(document),
      ember_test_find_function(ember_document_get_profile(document), name));
}

static inline const char *
ember_test_get_selected(EmberDocument *document)
{
  return ember_document_get_function_name(
      document, ember_selection_get_function(ember_document_get_selection(document)));
}

static inline void
ember_test_add_filter(EmberDocument *document, EmberFilterKind kind, const char *argument)
{
  g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);

  ember_document_add_filter(document, filter);
}
