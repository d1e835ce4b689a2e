/* What users type: events and formulas, parts, time ranges, filters and names; and what they read.
 */
#include "ember-cost-text.h"
#include "ember-pattern.h"
#include "ember-ranking.h"
#include "ember-resolve.h"
#include "ember-test.h"

#define CACHE_PROFILE                                                                              \
  "events: Ir I1mr D1mr DLmr\nevent: Twice = 2 Ir\nfl=a.c\nfn=f\n1 1000 3 20 4\n"

static gint64
evaluate(const EmberProfile *profile, const char *name, const char *const *definitions)
{
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberMetric) metric = ember_metric_new(profile, name, definitions, &error);

  g_assert_no_error(error);
  return ember_metric_evaluate(metric, profile->parts[0].totals, profile->n_events);
}

static void
test_derived_events(void)
{
  const char *const definitions[] = { "Mine = Ir + 10 L1m - 2 * Other : My cost", "Other = Twice",
                                      NULL };
  g_autoptr(EmberProfile) profile = ember_test_load_text(CACHE_PROFILE);
  g_autoptr(GError) error = NULL;

  g_assert_cmpint(evaluate(profile, "L1m", NULL), ==, 23);
  g_assert_cmpint(evaluate(profile, "CEst", NULL), ==, 1000 + 230 + 400);
  g_assert_cmpint(evaluate(profile, "Mine", definitions), ==, 1000 + 230 - 4000);
  g_assert_null(ember_metric_new(profile, "Bm", NULL, NULL));
  g_assert_null(ember_metric_new(profile, "Nope", NULL, &error));
  ember_assert_contains(error->message, "Ir, I1mr, D1mr, DLmr, Twice, L1m, LLm, CEst");
}

static void
test_bad_definitions(void)
{
  static const char *const cases[][2] = {
    { "A", "Name = " },
    { "2x = Ir", "one word" },
    { "A =", "missing at the end" },
    { "A = Ir +", "missing at the end" },
    { "A = Ir + * Dr", "missing before" },
    { "A = 0.5 Ir", "whole number" },
    { "A = Nope", "no event “Nope”" },
    { "A = A", "circular" },
    { "A = Ir + B", "circular" },
    { "Ir = D1mr", "recorded event" },
    { "A = 9000000000000000000 Twice", "too large" },
  };
  g_autoptr(EmberProfile) profile = ember_test_load_text(CACHE_PROFILE);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GError) error = NULL;

    g_assert_null(ember_metric_check_definition(profile, cases[i][0],
                                                (const char *[]){ "B = 2 A", NULL }, &error));
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_USAGE);
    ember_assert_contains(error->message, cases[i][1]);
  }
}

static void
test_derived_depth(void)
{
  g_autoptr(GString) text = g_string_new("events: Ir\nevent: E0 = Ir\n");
  g_autoptr(GError) error = NULL;

  for (int i = 1; i <= 65; i++)
    g_string_append_printf(text, "event: E%d = E%d + Ir\n", i, i - 1);

  g_autoptr(EmberProfile) profile = ember_test_load_text(g_string_append(text, "fn=f\n1 1\n")->str);

  g_assert_cmpint(evaluate(profile, "E64", NULL), ==, 65);
  g_assert_null(ember_metric_new(profile, "E65", NULL, &error));
  ember_assert_contains(error->message, "more than 64 deep");
}

/* Worked out anew at each mention, this would take 2^60 steps. */
static void
test_derived_doubling(void)
{
  g_autoptr(GString) text = g_string_new("events: Ir\nevent: E0 = Ir\n");

  for (int i = 1; i <= 60; i++)
    g_string_append_printf(text, "event: E%d = E%d + E%d\n", i, i - 1, i - 1);

  g_autoptr(EmberProfile) profile = ember_test_load_text(g_string_append(text, "fn=f\n1 1\n")->str);

  g_assert_cmpint(evaluate(profile, "E60", NULL), ==, G_GINT64_CONSTANT(1) << 60);
}

static void
test_derived_overflow(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("f 1000\n");
  g_autoptr(EmberMetric) metric = ember_metric_new(
      profile, "A", (const char *[]){ "A = 90000000000000000 samples", NULL }, NULL);
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(GError) error = NULL;

  ember_query_set_metric(query, metric);
  g_assert_null(ember_snapshot_new(query, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW);
}

static EmberProfile *
load_threads(void)
{
  return ember_test_load_json(
      "[{'ph':'X','name':'f','pid':1,'tid':1,'ts':1000,'dur':9000},"
      "{'ph':'X','name':'f','pid':1,'tid':2,'ts':1000,'dur':1},"
      "{'ph':'X','name':'f','pid':1,'tid':3,'ts':1000,'dur':1},"
      "{'ph':'M','name':'thread_name','pid':1,'tid':2,'args':{'name':'worker'}}]");
}

static void
test_parts(void)
{
  static const char *const cases[][2] = { { "1,3", "\1\0\1" },
                                          { "2-", "\0\1\1" },
                                          { " 1 - 2 ", "\1\1\0" },
                                          { "work", "\0\1\0" },
                                          { "all", "\1\1\1" } };
  static const char *const refused[] = { "", "0", "4", "3-2", "1,,2", "nobody", "(" };
  g_autoptr(EmberProfile) profile = load_threads();
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_true(ember_query_parse_parts(query, cases[i][0], NULL));
    g_assert_cmpmem(query->active_parts, 3, cases[i][1], 3);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
    g_assert_false(ember_query_parse_parts(query, refused[i], NULL));
}

static void
test_time(void)
{
  static const char *const refused[] = { "1s", "1..2", "2s..1s", "-1s..", "1x..2x", "1e30s.." };
  g_autoptr(EmberProfile) profile = load_threads();
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  g_assert_true(ember_query_parse_time(query, "1.5ms..2min", NULL));
  g_assert_cmpint(query->time_from - profile->start_time, ==, 1500000);
  g_assert_cmpint(query->time_to - profile->start_time, ==, 120000000000);
  g_assert_true(ember_query_parse_time(query, "6 h..1.5d", NULL));
  g_assert_cmpint(query->time_to - query->time_from, ==, 30 * 3600000000000);
  g_assert_true(ember_query_parse_time(query, "..20us", NULL));
  g_assert_cmpint(query->time_from, ==, G_MININT64);
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
    g_assert_false(ember_query_parse_time(query, refused[i], NULL));
}

#define TWO_HELPERS                                                                                \
  "events: Ir\nob=/bin/app\nfl=/src/a.c\nfn=helper\n1 1\nfn=sum(int)\n1 2\nfn=sum(int)'2\n1 "      \
  "4\nfl=/src/b.c\nfn=helper\n1 8\nfn=file::open\n1 16\n"

static void
test_filter_fields(void)
{
  static const struct {
    const char *argument;
    gint64 total;
  } cases[] = {
    { "helper", 9 }, { "file:b\\.c$", 24 }, { "object:app", 31 }, { "file::open", 16 }
  };
  g_autoptr(EmberProfile) profile = ember_test_load_text(TWO_HELPERS);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(EmberQuery) query = ember_query_new(profile);
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_FOCUS, cases[i].argument, NULL);

    ember_query_add_filter(query, filter);

    g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);

    ember_assert_total(snapshot, cases[i].total);
    g_assert_cmpint(snapshot->unfiltered_total, ==, 31);
  }
}

/* On this name it needs more steps than our limit, and fewer than PCRE2's own. */
static void
test_pathological_pattern(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text("aaaaaaaaaaaaaaaaaaaaa! 1\n");
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, "^(a+)+$", NULL);
  g_autoptr(GError) error = NULL;

  ember_query_add_filter(query, filter);
  g_assert_null(ember_snapshot_new(query, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_USAGE);
  ember_assert_contains(error->message, "“^(a+)+$” takes too long");
}

static void
assert_gives_up(const char *expression, gsize length)
{
  g_autoptr(GRegex) pattern = ember_pattern_new(expression, NULL);
  g_autofree char *name = g_strnfill(length, 'a');
  /* With most of the allowance spent, the test need not wait for it. */
  EmberMatcher matcher = { pattern, .slow_microseconds = 4900000 };

  g_assert_false(ember_matcher_test(&matcher, name));
  g_assert_false(ember_matcher_finish(&matcher, NULL));
}

/* Each place in the name takes fewer steps than the limit, and all together take many minutes. */
static void
test_pattern_on_long_name(void)
{
  assert_gives_up("(a|aa){1,18}[bc]", 60000);
  assert_gives_up("(a|aa){1,10}[bc]", 60000000);
}

/* No name alone comes near a limit. */
static void
test_pattern_on_many_names(void)
{
  g_autoptr(GRegex) pattern = ember_pattern_new("(a|aa){1,10}[bc]", NULL);
  g_autofree char *name = g_strnfill(1000, 'a');
  EmberMatcher matcher = { pattern, .slow_microseconds = 4900000 };

  for (int i = 0; i < 1000; i++)
    ember_matcher_test(&matcher, name);
  g_assert_false(ember_matcher_finish(&matcher, NULL));
}

static void
test_long_names_still_match(void)
{
  static const struct {
    const char *expression;
    gboolean matches;
  } cases[] = {
    { "aéz$", TRUE }, { "(?<=é)z", TRUE }, { "^é", FALSE }, { "x|$", TRUE }, { "zz", FALSE }
  };
  g_autofree char *filler = g_strnfill(70000, 'a');
  g_autofree char *name = g_strconcat(filler, "éz", NULL);

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autoptr(GRegex) pattern = ember_pattern_new(cases[i].expression, NULL);
    EmberMatcher matcher = { pattern };

    g_assert_cmpint(ember_matcher_test(&matcher, name), ==, cases[i].matches);
    g_assert_true(ember_matcher_finish(&matcher, NULL));
  }
}

static void
test_resolve_function(void)
{
  static const struct {
    const char *text;
    gint64 self;
  } cases[] = { { "helper@b.c", 8 },
                { "helper@/src/a.c@/bin/app", 1 },
                { "sum", 2 },
                { "sum(int)'2", 4 },
                { "open", 16 } };
  g_autoptr(EmberProfile) profile = ember_test_load_text(TWO_HELPERS);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(GError) error = NULL;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++)
    g_assert_cmpint(
        snapshot->costs[ember_resolve_function(snapshot, NULL, cases[i].text, NULL)].self, ==,
        cases[i].self);
  g_assert_cmpuint(ember_resolve_function(snapshot, NULL, "helper", &error), ==, EMBER_NONE);
  ember_assert_contains(error->message, "\n  helper@/src/b.c@/bin/app\n  helper@/src/a.c@/bin/app");
}

static void
test_sort_is_stable(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  gint64 keys[1000];
  guint32 ids[G_N_ELEMENTS(keys)];

  for (guint32 i = 0; i < G_N_ELEMENTS(keys); i++) {
    ids[i] = i;
    keys[i] = g_rand_int_range(random, -50, 50) * (G_MAXINT64 / 50);
  }
  ember_sort_ids_by_key(ids, G_N_ELEMENTS(ids), keys);
  for (guint32 i = 1; i < G_N_ELEMENTS(ids); i++)
    g_assert_true(keys[ids[i - 1]] > keys[ids[i]] ||
                  (keys[ids[i - 1]] == keys[ids[i]] && ids[i - 1] < ids[i]));
}

static void
test_cost_text(void)
{
  const EmberEvent instructions = { "Ir", "", EMBER_UNIT_COUNT };
  const EmberEvent time = { "time", "", EMBER_UNIT_NANOSECONDS };
  const EmberEvent ticks = { "Time", "", "10ns", .tick_ns = 10 };
  const EmberEvent bytes = { "size", "", EMBER_UNIT_BYTES };
  char buffer[EMBER_COST_TEXT_SIZE];

  g_assert_cmpstr(ember_cost_text(buffer, 7818379, &instructions, EMBER_COST_EXACT), ==,
                  "7,818,379");
  g_assert_cmpstr(ember_cost_text(buffer, -123, NULL, EMBER_COST_SIGNED), ==, "-123");
  g_assert_cmpstr(
      ember_cost_text(buffer, 7818379, &instructions, EMBER_COST_SHORT | EMBER_COST_NAMED), ==,
      "7.82 M Ir");
  g_assert_cmpstr(ember_cost_text(buffer, 999600, NULL, EMBER_COST_SHORT), ==, "1.00 M");
  g_assert_cmpstr(ember_cost_text(buffer, 12345678, &time, EMBER_COST_SIGNED), ==, "+12.35 ms");
  g_assert_cmpstr(ember_cost_text(buffer, 500000000, &ticks, EMBER_COST_SHORT), ==, "5.00 s");
  g_assert_cmpstr(ember_cost_text(buffer, 12, &bytes, EMBER_COST_EXACT), ==, "12 B");
  g_assert_cmpstr(ember_mean_text(buffer, 10.0 / 3, NULL, EMBER_COST_EXACT), ==, "3.33");
  g_assert_cmpstr(ember_percent_text(buffer, 1, 3, EMBER_COST_EXACT), ==, "33.33%");
  g_assert_cmpstr(ember_percent_text(buffer, 1, 0, EMBER_COST_EXACT), ==, "");
}

static void
test_percent(void)
{
  static const char *const refused[] = {
    "", "%", "5%%", "5 %", "2,5", "-1", "inf", "nan", "1e999"
  };
  double percent;

  g_assert_true(ember_percent_parse("2.5", &percent));
  g_assert_cmpfloat(percent, ==, 2.5);
  g_assert_true(ember_percent_parse("1e3%", &percent));
  g_assert_cmpfloat(percent, ==, 1000);
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
    g_assert_false(ember_percent_parse(refused[i], &percent));
  g_assert_null(ember_filter_new(EMBER_FILTER_PRUNE, "100.1", NULL));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/query/derived-events", test_derived_events);
  g_test_add_func("/query/bad-definitions", test_bad_definitions);
  g_test_add_func("/query/derived-depth", test_derived_depth);
  g_test_add_func("/query/derived-doubling", test_derived_doubling);
  g_test_add_func("/query/derived-overflow", test_derived_overflow);
  g_test_add_func("/query/parts", test_parts);
  g_test_add_func("/query/time", test_time);
  g_test_add_func("/query/filter-fields", test_filter_fields);
  g_test_add_func("/query/pathological-pattern", test_pathological_pattern);
  g_test_add_func("/query/pattern-on-long-name", test_pattern_on_long_name);
  g_test_add_func("/query/pattern-on-many-names", test_pattern_on_many_names);
  g_test_add_func("/query/long-names-still-match", test_long_names_still_match);
  g_test_add_func("/query/resolve-function", test_resolve_function);
  g_test_add_func("/query/sort-is-stable", test_sort_is_stable);
  g_test_add_func("/query/percent", test_percent);
  g_test_add_func("/query/cost-text", test_cost_text);
  return g_test_run();
}
