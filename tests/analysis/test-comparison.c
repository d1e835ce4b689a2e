#include <math.h>

#include "ember-comparison.h"
#include "ember-runs.h"
#include "ember-stack-builder.h"
#include "ember-statistics.h"
#include "ember-test.h"

#define N_SIMULATIONS 100
#define N_SIMULATED_RUNS 8
#define N_SIMULATED_FUNCTIONS 500
#define PLANTED 123

static GPtrArray *
new_profile_list(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref);
}

/* The first half of the runs is the baseline. */
static EmberComparison *
compare_halves(const EmberProfile *joined, guint n_runs, EmberCompareMode mode)
{
  g_autoptr(EmberQuery) model = ember_query_new(joined);
  g_autoptr(GPtrArray) base = g_ptr_array_new_with_free_func((GDestroyNotify) ember_query_free);
  g_autoptr(GPtrArray) candidate =
      g_ptr_array_new_with_free_func((GDestroyNotify) ember_query_free);

  for (guint run = 0; run < n_runs; run++)
    g_ptr_array_add(run < n_runs / 2 ? base : candidate, ember_query_for_run(model, run));
  return ember_comparison_new(base, candidate, &(EmberCompareOptions){ mode }, NULL, NULL);
}

static EmberComparison *
compare_texts(const char *const *texts, EmberCompareMode mode)
{
  g_autoptr(GPtrArray) runs = new_profile_list();

  for (; *texts != NULL; texts++)
    g_ptr_array_add(runs,
                    **texts == '{' ? ember_test_load_json(*texts) : ember_test_load_text(*texts));

  g_autoptr(EmberProfile) joined =
      ember_runs_join((const EmberProfile *const *) runs->pdata, runs->len, NULL);

  return compare_halves(joined, runs->len, mode);
}

#define COMPARE(...) compare_texts((const char *[]){ __VA_ARGS__, NULL }, EMBER_COMPARE_ABSOLUTE)

static EmberFunctionChange
get_change(const EmberComparison *comparison, const char *name)
{
  return ember_comparison_get_change(comparison,
                                     ember_test_find_function(comparison->profile, name));
}

static guint
count_status(const EmberComparison *comparison, EmberStatus status)
{
  guint count = 0;

  for (guint32 i = 0; i < comparison->n_listed; i++)
    count += ember_comparison_get_change(comparison, comparison->listed[i]).status == status;
  return count;
}

/* The quantiles are those of any printed table. With one degree of freedom, t is Cauchy's
 * distribution, half of which lies beyond 1. */
static void
test_student_matches_tables(void)
{
  static const double table[][3] = {
    { 0.05, 2, 4.303 }, { 0.05, 4, 2.776 },   { 0.05, 14, 2.145 },       { 0.01, 8, 3.355 },
    { 0.2, 30, 1.310 }, { 0.001, 10, 4.587 }, { 0.05, INFINITY, 1.960 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(table); i++)
    g_assert_cmpfloat_with_epsilon(ember_student_quantile(table[i][0], table[i][1]), table[i][2],
                                   6e-4);
  g_assert_cmpfloat_with_epsilon(ember_student_tails(-1, 1), 0.5, 1e-12);
}

static double
find_threshold(const double p_values[4])
{
  g_autoptr(GArray) array = g_array_new(FALSE, FALSE, sizeof(double));

  return ember_find_discovery_threshold(g_array_append_vals(array, p_values, 4), 4, 0.05);
}

/* The steps are 0.0125, 0.025, 0.0375 and 0.05: 0.03 misses its own, but 0.035 carries it. */
static void
test_discovery_threshold(void)
{
  g_assert_cmpfloat(find_threshold((double[]){ 0.2, 0.035, 0.001, 0.03 }), ==, 0.035);
  g_assert_cmpfloat(find_threshold((double[]){ 0.2, 0.04, 0.02, 0.03 }), ==, 0);
}

static void
test_statuses(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("main;a 10\nmain;b 10\nold 20\n", "main;a 30\nmain;b 10\nyoung 45\n");

  g_assert_cmpint(get_change(comparison, "a").status, ==, EMBER_STATUS_CHANGED);
  g_assert_cmpint(get_change(comparison, "b").status, ==, EMBER_STATUS_SAME);
  g_assert_cmpint(get_change(comparison, "old").status, ==, EMBER_STATUS_GONE);
  g_assert_cmpint(get_change(comparison, "young").status, ==, EMBER_STATUS_NEW);
  g_assert_cmpfloat(get_change(comparison, "main").inclusive.delta, ==, 20);
  g_assert_cmpint(get_change(comparison, "b").significance, ==, EMBER_SIGNIFICANCE_NOISE);
}

static void
test_normalized(void)
{
  g_autoptr(EmberComparison) comparison =
      compare_texts((const char *[]){ "a 7\nb 14\nc 28\n", "a 11\nb 33\nc 33\n", NULL },
                    EMBER_COMPARE_NORMALIZED);

  g_assert_cmpfloat(comparison->total.delta, ==, 0);
  g_assert_cmpfloat(comparison->unscaled_total.delta, ==, 28);
  g_assert_cmpint(get_change(comparison, "a").status, ==, EMBER_STATUS_SAME);
  g_assert_cmpfloat_with_epsilon(get_change(comparison, "b").self.delta, 11, 1e-9);
}

static void
test_only_exact_counts_are_certain(void)
{
  static const char *const without = "a 1000\n";
  static const char *const with = "a 1000\nb 1\n";
  g_autoptr(EmberComparison) sampled = COMPARE(without, without, without, with, with, with);
  g_autoptr(EmberComparison) exact =
      COMPARE("events: Ir\nfn=a\n1 1000\nfn=b\n1 5\n", "events: Ir\nfn=a\n1 1001\nfn=b\n1 5\n");
  const EmberChange one_sample = get_change(sampled, "b").self;

  /* A variance of one sample, so t = 1 / sqrt(2 / 3) with 4 + 4 degrees of freedom. */
  g_assert_cmpint(one_sample.significance, ==, EMBER_SIGNIFICANCE_NOISE);
  g_assert_cmpfloat_with_epsilon(ember_comparison_get_margin(sampled, &one_sample),
                                 2.306 * sqrt(2.0 / 3), 1e-3);
  g_assert_cmpint(get_change(exact, "a").significance, ==, EMBER_SIGNIFICANCE_REAL);
  g_assert_cmpint(get_change(exact, "b").significance, ==, EMBER_SIGNIFICANCE_NOISE);
}

static guint
count_matches(const char *before, const char *after)
{
  g_autofree char *base = g_strdup_printf("main;%s 5\n", before);
  g_autofree char *candidate = g_strdup_printf("main;%s 5\n", after);
  g_autoptr(EmberComparison) comparison = COMPARE(base, candidate);

  return count_status(comparison, EMBER_STATUS_SAME) - 1;
}

static void
test_matching_ignores_run_marks(void)
{
  static const char *const same[][2] = {
    { "<method m of type object at 0x7f10aa001000>",
      "<method m of type object at 0x7f33bb002000>" },
    { "Shop$$Lambda$12/0x0000000800c03000.run", "Shop$$Lambda$14/0x0000000800c07a10.run" },
    { "Shop$$Lambda.0x00007f12a4001000.run", "Shop$$Lambda.0x00007f9b20003400.run" },
    { "price (shop.py:4)", "price (shop.py:19)" },
    { "price (/old/shop.py:4)", "price (/new/x/shop.py:5)" },
    { "price (old/shop.py:4)", "price (new/shop.py:5)" },
    { "load (<frozen importlib._bootstrap>:40)", "load (<frozen importlib._bootstrap>:41)" },
    { "price - /old/shop.rb:4", "price - /new/shop.rb:9" },
    { "/old/shop.py:price:4", "/new/shop.py:price:9" },
    { "shop/Cart.add:12", "shop/Cart.add:15" },
    { "sort<(lambda at /build/1/a.cc:12:3)>", "sort<(lambda at /build/2/a.cc:14:3)>" },
    { "draw (https://a.test/main.3f2a1b9c.js:1:200)",
      "draw (https://a.test/main.77c0ffee.js:1:230)" },
    { "draw /dist/index-BxK3d9aF.js:1:20", "draw /dist/index-Dq_Zw-Lp.js:1:20" },
    { "_ZN4cart3sum17h0123456789abcdefE", "_ZN4cart3sum17hfedcba9876543210E" },
  };
  static const char *const different[][2] = {
    { "price (shop.py:4)", "price (cart.py:4)" },
    { "0x0000000000401136", "0x0000000000401180" },
    { "github.com/a/json.Parse", "github.com/b/json.Parse" },
    { "GET /v1/users", "GET /v2/users" },
    { "draw /dist/app-settings.js:1:20", "draw /dist/app-checkout.js:1:20" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(same); i++) {
    g_test_message("%s", same[i][0]);
    g_assert_cmpuint(count_matches(same[i][0], same[i][1]), ==, 1);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(different); i++) {
    g_test_message("%s", different[i][0]);
    g_assert_cmpuint(count_matches(different[i][0], different[i][1]), ==, 0);
  }
}

/* With so many runs of their own functions, each is measured in an excerpt. Run i costs i in the
 * shared function, so the halves have the means 49.5 and 149.5. */
static void
test_excerpts(void)
{
  for (int is_graph = FALSE; is_graph <= TRUE; is_graph++) {
    g_autoptr(GPtrArray) texts = g_ptr_array_new_null_terminated(200, g_free, TRUE);

    for (int run = 0; run < 200; run++)
      g_ptr_array_add(
          texts, is_graph
                     ? g_strdup_printf("events: Ir\nfn=own%d\n1 7\ncfn=shared\ncalls=1 1\n1 %d\n"
                                       "fn=shared\n1 %d\n",
                                       run, run, run)
                     : g_strdup_printf("own%d 7\nown%d;shared %d\n", run, run, run));

    g_autoptr(EmberComparison) comparison =
        compare_texts((const char *const *) texts->pdata, EMBER_COMPARE_ABSOLUTE);

    g_assert_cmpfloat_with_epsilon(get_change(comparison, "shared").self.base, 49.5, 1e-9);
    g_assert_cmpfloat_with_epsilon(get_change(comparison, "shared").self.delta, 100, 1e-9);
    g_assert_cmpfloat_with_epsilon(get_change(comparison, "own193").inclusive.candidate, 2, 1e-9);
    g_assert_cmpuint(count_status(comparison, EMBER_STATUS_NEW), ==, 100);
  }
}

static void
test_units(void)
{
  static const char trace[] =
      "{'traceEvents':[{'ph':'X','name':'f','pid':1,'tid':1,'ts':0,'dur':3}]}";
  g_autoptr(EmberComparison) times = COMPARE("events: Time_(10ns)\nfl=a.php\nfn=f\n1 200\n", trace);
  g_autoptr(EmberComparison) unlike = COMPARE("events: Ir\nfl=a.cc\nfn=f(int)\n1 200\n", trace);

  g_assert_true(times->units_agree);
  g_assert_cmpfloat(get_change(times, "f").self.delta, ==, 3000 - 2000);
  g_assert_false(unlike->units_agree);
  g_assert_true(unlike->is_normalized);
  g_assert_cmpuint(count_status(unlike, EMBER_STATUS_SAME), ==, 1);
}

static void
test_matching_survives_a_rebuild(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("events: Ir\nob=/old/app\nfl=/old/a/util.c\nfn=helper\n1 "
              "1\nfl=/old/b/util.c\nfn=helper\n1 2\n"
              "fl=/old/main.c\nfn=parse.isra.0\n1 3\nfn=parse.cold\n1 "
              "1\nfn=cart::sum::h0123456789abcdef\n1 8\n"
              "fl=???\nob=/lib/libz.so.1.2\nfn=init\n0 16\nob=/lib/libm-2.31.so\nfn=init\n0 32\n"
              "ob=/tmp/perf-1.map\nfn=JS:~f /old/a.js:3:1\n0 60\nfn=JS:*f /old/a.js:3:1\n0 4\n"
              "fn=JS:~ /old/a.js:10:5\n0 128\nfn=JS:~ /old/a.js:20:5\n0 256\n",
              "events: Ir\nob=/new/x/app2\nfl=/new/x/b/util.c\nfn=helper\n9 "
              "2\nfl=/new/x/a/util.c\nfn=helper\n9 1\n"
              "fl=/new/x/main.c\nfn=parse.constprop.3\n7 4\nfn=cart::sum::hfedcba9876543210\n1 8\n"
              "fl=???\nob=/lib/libm-2.36.so\nfn=init\n0 32\nob=/lib/libz.so.1.3\nfn=init\n0 16\n"
              "ob=/tmp/perf-22.map\nfn=JS:^f /new/x/a.js:5:1\n0 64\n"
              "fn=JS:* /new/x/a.js:24:5\n0 256\nfn=JS:~ /new/x/a.js:14:5\n0 128\n");

  g_assert_cmpuint(comparison->n_listed, ==, 9);
  g_assert_cmpuint(count_status(comparison, EMBER_STATUS_SAME), ==, 9);
}

static void
test_statics_stay_apart(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("events: Ir\nfl=a.c\nfn=helper\n1 5\n", "events: Ir\nfl=b.c\nfn=helper\n1 5\n");

  g_assert_cmpuint(count_status(comparison, EMBER_STATUS_GONE), ==, 1);
  g_assert_cmpuint(count_status(comparison, EMBER_STATUS_NEW), ==, 1);
}

static void
test_tree_and_calls(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("main;old 30\nmain;a 8\n", "main;old 10\nmain;a 12\n", "main;a 14\n", "main;a 16\n");
  g_autoptr(EmberTree) both =
      ember_comparison_new_tree(comparison, EMBER_TREE_TOP_DOWN, EMBER_NONE, EMBER_WIDTHS_BOTH);
  g_autoptr(EmberTree) after = ember_comparison_new_tree(comparison, EMBER_TREE_TOP_DOWN,
                                                         EMBER_NONE, EMBER_WIDTHS_CANDIDATE);
  g_autoptr(GArray) callees = ember_comparison_list_callees(
      comparison, ember_test_find_function(comparison->profile, "main"));
  const guint32 old =
      ember_tree_find_function(both, ember_test_find_function(comparison->profile, "old"));
  const EmberTreeNode *a = ember_tree_get_node(
      both, ember_tree_find_function(both, ember_test_find_function(comparison->profile, "a")));

  g_assert_cmpint(a->base.self, ==, 10);
  g_assert_cmpint(a->costs.self, ==, 15);
  g_assert_cmpint(ember_tree_get_node(both, old)->base.inclusive, ==, 20);
  g_assert_cmpint(ember_tree_get_node(both, old)->weight * 25, ==, a->weight * 20);
  g_assert_cmpint(ember_tree_get_node(after, ember_tree_find_same(after, both, old))->weight, ==,
                  0);
  g_assert_cmpint(g_array_index(callees, EmberCallChange, 0).status, ==, EMBER_STATUS_GONE);
  g_assert_cmpfloat(g_array_index(callees, EmberCallChange, 1).cost.candidate, ==, 15);
}

/* By the Box-Muller transform. */
static double
draw_normal(GRand *random)
{
  const double radius = sqrt(-2 * log(1 - g_rand_double(random)));

  return radius * cos(2 * G_PI * g_rand_double(random));
}

/* Every function of every run has 3% of noise. */
static EmberComparison *
simulate(guint32 seed, double planted_factor)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  EmberBuilder *builder = ember_builder_new(0);
  guint32 nodes[N_SIMULATED_FUNCTIONS];

  ember_builder_add_event(builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  for (guint i = 0; i < N_SIMULATED_FUNCTIONS; i++) {
    g_autofree char *name = g_strdup_printf("f%u", i);

    nodes[i] = ember_builder_add_node(
        builder, EMBER_ROOT,
        ember_builder_add_location(
            builder,
            ember_builder_add_function(builder, &(EmberFunctionText){ ember_text(name) })));
  }
  for (guint run = 0; run < 2 * N_SIMULATED_RUNS; run++) {
    ember_builder_get_part(builder, ember_builder_add_part(builder, EMBER_TEXT("")))->run = run;
    for (guint i = 0; i < N_SIMULATED_FUNCTIONS; i++) {
      const double factor = i == PLANTED && run >= N_SIMULATED_RUNS ? planted_factor : 1;
      const gint64 cost = llround(1e5 * (i + 1) * factor * (1 + 0.03 * draw_normal(random)));

      ember_builder_add_sample(builder, &(EmberSample){ run, nodes[i], &cost, 1 });
    }
  }

  g_autoptr(EmberProfile) profile = ember_builder_finish(builder, NULL);

  return compare_halves(profile, 2 * N_SIMULATED_RUNS, EMBER_COMPARE_ABSOLUTE);
}

static void
test_simulations(void)
{
  guint n_false_alarms = 0;
  guint n_found = 0;

  for (guint32 seed = 0; seed < N_SIMULATIONS; seed++) {
    g_autoptr(EmberComparison) equal = simulate(seed, 1);
    g_autoptr(EmberComparison) slower = simulate(N_SIMULATIONS + seed, 1.15);
    gboolean flags_any = FALSE;

    for (guint32 function = 0; function < N_SIMULATED_FUNCTIONS; function++)
      flags_any |=
          ember_comparison_get_change(equal, function).significance == EMBER_SIGNIFICANCE_REAL;
    n_false_alarms += flags_any;
    n_found += ember_comparison_get_change(slower, PLANTED).significance == EMBER_SIGNIFICANCE_REAL;
  }
  g_test_message("of %d: %u false alarms, %u regressions found", N_SIMULATIONS, n_false_alarms,
                 n_found);
  g_assert_cmpuint(n_false_alarms, <=, N_SIMULATIONS / 10);
  g_assert_cmpuint(n_found, >=, N_SIMULATIONS * 9 / 10);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/statistics/student-matches-tables", test_student_matches_tables);
  g_test_add_func("/statistics/discovery-threshold", test_discovery_threshold);
  g_test_add_func("/comparison/statuses", test_statuses);
  g_test_add_func("/comparison/normalized", test_normalized);
  g_test_add_func("/comparison/only-exact-counts-are-certain", test_only_exact_counts_are_certain);
  g_test_add_func("/comparison/units", test_units);
  g_test_add_func("/comparison/matching-survives-a-rebuild", test_matching_survives_a_rebuild);
  g_test_add_func("/comparison/matching-ignores-run-marks", test_matching_ignores_run_marks);
  g_test_add_func("/comparison/excerpts", test_excerpts);
  g_test_add_func("/comparison/statics-stay-apart", test_statics_stay_apart);
  g_test_add_func("/comparison/tree-and-calls", test_tree_and_calls);
  g_test_add_func("/comparison/simulations", test_simulations);
  return g_test_run();
}
