/* What the C tests share: fixtures, loading, and assertions on costs and messages. Every helper
 * fails the test rather than return an error, so a test reads as a list of facts. A fixture is
 * named by its path under tests/data, such as "pstats/demo.pstats". */
#pragma once

#include "ember-load.h"
#include "ember-snapshot.h"
#include "ember-writers.h"

char *ember_test_get_path(const char *fixture);
GBytes *ember_test_read(const char *fixture);
GBytes *ember_test_gzip(const void *data, gsize length);

/* These keep all detail. Text is loaded under the name "input". */
EmberProfile *ember_test_load(const char *fixture);
EmberProfile *ember_test_load_with(const char *fixture, const EmberLoadOptions *options);
EmberProfile *ember_test_load_bytes(const void *data, gsize length);
EmberProfile *ember_test_load_text(const char *text);
/* Loads JSON that is written with ' for ", which keeps it readable in a C string. */
EmberProfile *ember_test_load_json(const char *text);

/* Loading must fail with @code, and a message that holds @words. */
void ember_assert_bytes_refused(const void *data, gsize length, EmberError code, const char *words);
void ember_assert_text_refused(const char *text, EmberError code, const char *words);
void ember_assert_json_refused(const char *text, EmberError code, const char *words);

const EmberWriter *ember_test_find_writer(const char *id);

void ember_assert_no_warnings(const EmberProfile *profile);
/* One of the profile's warnings must hold @words. */
void ember_assert_warning(const EmberProfile *profile, const char *words);

/* For @event and @parts ("1,3-4"), NULL is the profile's default. */
EmberQuery *ember_test_query(const EmberProfile *profile, const char *event, const char *parts);
EmberSnapshot *ember_test_snapshot(const EmberProfile *profile, const char *event);
EmberSnapshot *ember_test_snapshot_of_parts(const EmberProfile *profile, const char *event,
                                            const char *parts);
EmberSnapshot *ember_test_run_query(const EmberQuery *query);
/* The marks of "my code only" with these two patterns, each of which may be NULL. */
guint8 *ember_test_find_libraries(const EmberProfile *profile, const char *show, const char *hide);

gboolean ember_test_has_function(const EmberProfile *profile, const char *name);
/* Exactly one function must have this @name. */
guint32 ember_test_find_function(const EmberProfile *profile, const char *name);
const EmberFunctionInfo *ember_test_get_function(const EmberProfile *profile, const char *name);
EmberCosts ember_test_get_costs(const EmberSnapshot *snapshot, const char *name);

/* The self costs of the snapshot's tree as sorted lines: "main 2\nmain;work 5\n". */
char *ember_test_fold(const EmberSnapshot *snapshot);
/* A line for each series: "*name[owner]unit", with the star if it is prominent, and then marks as
 * "name@start..end{details}" or values as "value@time". */
char *ember_test_list_series(const EmberProfile *profile);

/* Loads @json, which must fold to @folded and give @warning, or none if that is NULL. */
void ember_assert_json_stacks(const char *json, const char *folded, const char *warning);
void ember_assert_json_event_stacks(const char *json, const char *event, const char *folded,
                                    const char *warning);

/* These are macros so that a failure names the line of the test. */
#define ember_assert_total(snapshot, expected) g_assert_cmpint((snapshot)->total, ==, (expected))
#define ember_assert_self(snapshot, name, expected)                                                \
  g_assert_cmpint(ember_test_get_costs((snapshot), (name)).self, ==, (expected))
#define ember_assert_inclusive(snapshot, name, expected)                                           \
  g_assert_cmpint(ember_test_get_costs((snapshot), (name)).inclusive, ==, (expected))
#define ember_assert_calls(snapshot, name, expected)                                               \
  g_assert_cmpint(ember_test_get_costs((snapshot), (name)).calls, ==, (expected))
#define ember_assert_costs(snapshot, name, expected_self, expected_inclusive)                      \
  G_STMT_START                                                                                     \
  {                                                                                                \
    ember_assert_self((snapshot), (name), (expected_self));                                        \
    ember_assert_inclusive((snapshot), (name), (expected_inclusive));                              \
  }                                                                                                \
  G_STMT_END
#define ember_assert_folded(snapshot, expected)                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *folded_ = ember_test_fold(snapshot);                                          \
    g_assert_cmpstr(folded_, ==, (expected));                                                      \
  }                                                                                                \
  G_STMT_END
#define ember_assert_series(profile, expected)                                                     \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *series_ = ember_test_list_series(profile);                                    \
    g_assert_cmpstr(series_, ==, (expected));                                                      \
  }                                                                                                \
  G_STMT_END
#define ember_assert_contains(text, words)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    if (strstr((text), (words)) == NULL)                                                           \
      g_assertion_message_cmpstr(G_LOG_DOMAIN, __FILE__, __LINE__, G_STRFUNC,                      \
                                 #text " contains " #words, (text), "contains", (words));          \
  }                                                                                                \
  G_STMT_END

/* A new empty folder. Freeing it, or else a normal exit, deletes it with all that it holds. */
typedef struct {
  char *path;
} EmberTestFolder;

EmberTestFolder *ember_test_folder_new(void);
void ember_test_folder_free(EmberTestFolder *self);
/* Writes a file, and the folders that @name needs, and returns its path. @length may be -1. */
char *ember_test_folder_write(const EmberTestFolder *self, const char *name, const char *contents,
                              gssize length);
/* Builds the locale "de_DE" in the folder and points LOCPATH at it. If that cannot be done here,
 * it marks the test as skipped and returns FALSE. */
gboolean ember_test_make_german_locale(const EmberTestFolder *folder);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberTestFolder, ember_test_folder_free)
