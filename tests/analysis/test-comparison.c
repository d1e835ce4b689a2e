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
  return ember_comparison_new(base, candidate, mode, NULL, NULL);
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

/* SciPy 1.10.1: ttest_ind(a, b, equal_var=False), and t.ppf(0.975, df) times the standard error. */
static void
test_welch_matches_scipy(void)
{
  static const struct {
    double a[8];
    gsize n_a;
    double b[8];
    gsize n_b;
    double p_value;
    double margin;
  } cases[] = {
    { { 100, 102, 98, 101 },
      4,
      { 110, 108, 113, 109, 111 },
      5,
      8.559416727802676e-05,
      2.8770650301050957 },
    { { 5, 9, 7 }, 3, { 6, 8, 10 }, 3, 0.5733922538253555, 4.533915871055046 },
    { { 10, 10, 10 }, 3, { 11, 12, 14 }, 3, 0.11808289631180306, 3.794583033739465 },
    { { 1000, 1010, 990, 1005, 995, 1002, 998, 1001 },
      8,
      { 1150, 1160, 1140, 1155, 1145, 1149, 1151, 1153 },
      8,
      4.166132349718365e-17,
      6.527836949657141 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    const EmberMoments a = ember_moments_of(cases[i].a, cases[i].n_a);
    const EmberMoments b = ember_moments_of(cases[i].b, cases[i].n_b);

    g_assert_cmpfloat_with_epsilon(ember_welch_test(a, b) / cases[i].p_value, 1, 1e-9);
    g_assert_cmpfloat_with_epsilon(ember_welch_margin(a, b, 0.95) / cases[i].margin, 1, 1e-7);
  }
}

/* The steps are 0.0125, 0.025, 0.0375 and 0.05: 0.03 misses its own, but 0.035 carries it. */
static void
test_discovery_threshold(void)
{
  g_assert_cmpfloat(ember_find_discovery_threshold((double[]){ 0.2, 0.035, 0.001, 0.03 }, 4, 0.05),
                    ==, 0.035);
  g_assert_cmpfloat(ember_find_discovery_threshold((double[]){ 0.2, 0.04, 0.02, 0.03 }, 4, 0.05),
                    ==, -1);
}

static void
test_statuses(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("main;a 10\nmain;b 10\nold 20\n", "main;a 30\nmain;b 10\nyoung 45\n");
  guint32 causes[3];

  g_assert_cmpint(get_change(comparison, "a").status, ==, EMBER_STATUS_CHANGED);
  g_assert_cmpint(get_change(comparison, "b").status, ==, EMBER_STATUS_SAME);
  g_assert_cmpint(get_change(comparison, "old").status, ==, EMBER_STATUS_GONE);
  g_assert_cmpint(get_change(comparison, "young").status, ==, EMBER_STATUS_NEW);
  g_assert_cmpfloat(get_change(comparison, "main").inclusive.delta, ==, 20);
  g_assert_cmpint(get_change(comparison, "a").significance, ==, EMBER_SIGNIFICANCE_UNKNOWN);
  g_assert_cmpuint(ember_comparison_find_causes(comparison, causes, 3), ==, 1);
  g_assert_cmpstr(comparison->profile->functions[causes[0]].name, ==, "young");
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
test_constant_runs_are_certain(void)
{
  g_autoptr(EmberComparison) comparison =
      COMPARE("a 1000\nb 5\n", "a 1000\nb 5\n", "a 1000\nb 5\n", "a 1001\nb 5\n", "a 1001\nb 5\n",
              "a 1001\nb 5\n");

  g_assert_cmpint(get_change(comparison, "a").significance, ==, EMBER_SIGNIFICANCE_REAL);
  g_assert_cmpint(get_change(comparison, "b").significance, ==, EMBER_SIGNIFICANCE_NOISE);
  g_assert_cmpint(comparison->total.significance, ==, EMBER_SIGNIFICANCE_REAL);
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
  g_assert_cmpfloat(g_array_index(callees, EmberCallChange, 1).cost[EMBER_SIDE_CANDIDATE], ==, 15);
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
  g_test_add_func("/statistics/welch-matches-scipy", test_welch_matches_scipy);
  g_test_add_func("/statistics/discovery-threshold", test_discovery_threshold);
  g_test_add_func("/comparison/statuses", test_statuses);
  g_test_add_func("/comparison/normalized", test_normalized);
  g_test_add_func("/comparison/constant-runs-are-certain", test_constant_runs_are_certain);
  g_test_add_func("/comparison/units", test_units);
  g_test_add_func("/comparison/matching-survives-a-rebuild", test_matching_survives_a_rebuild);
  g_test_add_func("/comparison/statics-stay-apart", test_statics_stay_apart);
  g_test_add_func("/comparison/tree-and-calls", test_tree_and_calls);
  g_test_add_func("/comparison/simulations", test_simulations);
  return g_test_run();
}
