/* Seeded random stacks and spans, with random parts, ranges and filters, against ember-naive.h. */
#include "ember-calls.h"
#include "ember-indirect-calls.h"
#include "ember-naive.h"
#include "ember-snapshot-profile.h"
#include "ember-test.h"
#include "ember-tree.h"

#define N_SEEDS 56

#define assert_same_costs(a, b)                                                                    \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_assert_cmpint((a).self, ==, (b).self);                                                       \
    g_assert_cmpint((a).inclusive, ==, (b).inclusive);                                             \
    g_assert_cmpint((a).calls, ==, (b).calls);                                                     \
  }                                                                                                \
  G_STMT_END

typedef struct {
  EmberSnapshot *snapshot;
  GArray *samples;
} Case;

typedef void (*Property)(const Case *test);

static void
add_random_filter(GRand *random, EmberQuery *query, GArray *samples, EmberFilterKind last_kind)
{
  const EmberFilterKind kind = g_rand_int_range(random, 0, (int) last_kind + 1);
  const int first = g_rand_int_range(random, 0, sizeof NAIVE_FUNCTIONS - 1);
  g_autofree char *letters = g_strndup(&NAIVE_FUNCTIONS[first], g_rand_int_range(random, 1, 3));
  const int percent = g_rand_int_range(random, 0, 15);
  g_autofree char *argument = kind == EMBER_FILTER_PRUNE ? g_strdup_printf("%d", percent)
                                                         : g_strdup_printf("^[%s]$", letters);
  g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);

  ember_query_add_filter(query, filter);
  if (samples != NULL)
    naive_filter(samples, kind, letters, percent);
}

static void
check_property(gconstpointer property)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_auto(NaiveProfile) naive = naive_profile_new(seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(EmberQuery) query = ember_query_new(naive.profile);

    query->active_parts[g_rand_int_range(random, 0, NAIVE_PARTS)] = g_rand_boolean(random);
    if (g_rand_boolean(random)) {
      query->time_from = g_rand_int_range(random, 0, NAIVE_LENGTH / 2);
      query->time_to = g_rand_int_range(random, NAIVE_LENGTH / 2, NAIVE_LENGTH);
    }

    g_autoptr(GArray) samples = naive_select(naive.samples, query);

    for (guint32 i = 0; i < seed / 2 % 4; i++)
      add_random_filter(random, query, samples, EMBER_FILTER_PRUNE);

    g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);

    ((Property) property)(&(Case){ snapshot, samples });
  }
}

static void
functions_match(const Case *test)
{
  const EmberProfile *profile = test->snapshot->profile;

  ember_assert_total(test->snapshot, naive_get_node(test->samples, "").inclusive);
  for (guint32 function = 0; function < profile->n_functions; function++) {
    const EmberCosts expected =
        naive_get_heavy_node(test->samples, (char[]){ naive_get_letter(profile, function), 0 });

    assert_same_costs(test->snapshot->costs[function], expected);
  }
}

/* Opens the whole tree, and returns each node's path as letters. */
static GPtrArray *
list_paths(EmberTree *tree)
{
  GPtrArray *paths = g_ptr_array_new_with_free_func(g_free);

  g_ptr_array_add(paths, g_strdup(""));
  for (guint32 node = 0; node < paths->len; node++) {
    guint32 first;
    const guint32 length = ember_tree_get_children(tree, node, &first);

    g_assert_cmpint(ember_tree_get_node(tree, node)->has_children != FALSE, ==, length > 0);
    for (guint32 child = first; child < first + length; child++) {
      const char letter = naive_get_letter(ember_tree_get_snapshot(tree)->profile,
                                           ember_tree_get_node(tree, child)->subject);

      g_ptr_array_add(paths, g_strdup_printf("%s%c", (char *) paths->pdata[node], letter));
    }
  }
  return paths;
}

static void
assert_top_down(EmberTree *tree, const GArray *samples)
{
  g_autoptr(GPtrArray) paths = list_paths(tree);

  for (guint32 node = 0; node < paths->len; node++) {
    const EmberCosts costs = ember_tree_get_node(tree, node)->costs;
    const EmberCosts expected = naive_get_node(samples, paths->pdata[node]);
    gint64 sum = costs.self;
    guint32 first;

    assert_same_costs(costs, expected);
    for (guint32 i = ember_tree_get_children(tree, node, &first); i > 0; i--)
      sum += ember_tree_get_node(tree, first + i - 1)->costs.inclusive;
    g_assert_cmpint(sum, ==, costs.inclusive);
  }
}

static void
top_down_matches(const Case *test)
{
  g_autoptr(EmberTree) tree = ember_tree_new(test->snapshot, EMBER_TREE_TOP_DOWN, EMBER_NONE);
  g_autoptr(EmberTree) around = ember_tree_new(test->snapshot, EMBER_TREE_CALLEES, 0);
  g_autoptr(GArray) focused = g_array_copy(test->samples);

  assert_top_down(tree, test->samples);
  naive_filter(focused, EMBER_FILTER_FOCUS,
               (char[]){ naive_get_letter(test->snapshot->profile, 0), 0 }, 0);
  assert_top_down(around, focused);
}

static void
bottom_up_matches(const Case *test)
{
  g_autoptr(EmberTree) tree = ember_tree_new(test->snapshot, EMBER_TREE_BOTTOM_UP, EMBER_NONE);
  g_autoptr(GPtrArray) paths = list_paths(tree);
  guint32 first;

  g_assert_cmpuint(ember_tree_get_children(tree, EMBER_ROOT, &first), ==, test->snapshot->n_listed);
  for (guint32 id = 1; id < paths->len; id++) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);
    const EmberCosts expected = naive_get_heavy_node(test->samples, paths->pdata[id]);

    assert_same_costs(node->costs, expected);
    if (node->depth == 1)
      assert_same_costs(node->costs, test->snapshot->costs[node->subject]);
  }
}

/* The cost of the stacks that match a glob. */
static gint64
sum_matching(const GArray *samples, const char *format, char first, char second)
{
  g_autofree char *glob = g_strdup_printf(format, first == NAIVE_UNKNOWN ? '!' : first,
                                          second == NAIVE_UNKNOWN ? '!' : second);
  gint64 sum = 0;

  for (guint i = 0; i < samples->len; i++) {
    NaiveSample sample = g_array_index(samples, NaiveSample, i);

    sum += g_pattern_match_simple(glob, g_strdelimit(sample.stack, "?", '!')) ? sample.cost : 0;
  }
  return sum;
}

static void
calls_count_once_a_stack(const Case *test)
{
  const EmberProfile *profile = test->snapshot->profile;
  const char letter = naive_get_letter(profile, 0);
  g_autoptr(GArray) calls = ember_snapshot_list_calls(test->snapshot);
  g_autoptr(GArray) callers = ember_snapshot_list_all_callers(test->snapshot, 0);
  g_autoptr(GArray) callees = ember_snapshot_list_all_callees(test->snapshot, 0);

  for (guint i = 0; i < calls->len; i++) {
    const EmberCallCost *call = &g_array_index(calls, EmberCallCost, i);

    g_assert_cmpint(call->cost, ==,
                    sum_matching(test->samples, "*%c%c*", naive_get_letter(profile, call->caller),
                                 naive_get_letter(profile, call->callee)));
  }
  for (guint i = 0; i < callers->len; i++) {
    const EmberIndirectCall *reach = &g_array_index(callers, EmberIndirectCall, i);

    g_assert_cmpint(
        reach->cost, ==,
        sum_matching(test->samples, "*%c*%c*", naive_get_letter(profile, reach->function), letter));
  }
  for (guint i = 0; i < callees->len; i++) {
    const EmberIndirectCall *reach = &g_array_index(callees, EmberIndirectCall, i);

    g_assert_cmpint(
        reach->cost, ==,
        sum_matching(test->samples, "*%c*%c*", letter, naive_get_letter(profile, reach->function)));
  }
}

static void
parts_split_the_costs(const Case *test)
{
  g_autoptr(EmberTree) tree = ember_tree_new(test->snapshot, EMBER_TREE_BY_PART, EMBER_NONE);
  g_autofree EmberCosts *by_part = ember_snapshot_measure_parts(test->snapshot, 0, NULL);
  gint64 totals[NAIVE_PARTS] = { 0 };
  gint64 inclusive[NAIVE_PARTS] = { 0 };
  guint32 first;

  for (guint i = 0; i < test->samples->len; i++) {
    const NaiveSample *sample = &g_array_index(test->samples, NaiveSample, i);

    totals[sample->part] += sample->cost;
    inclusive[sample->part] +=
        strchr(sample->stack, naive_get_letter(test->snapshot->profile, 0)) != NULL ? sample->cost
                                                                                    : 0;
  }
  for (guint32 i = ember_tree_get_children(tree, EMBER_ROOT, &first); i > 0; i--) {
    const EmberTreeNode *node = ember_tree_get_node(tree, first + i - 1);

    g_assert_cmpint(node->kind, ==, EMBER_NODE_PART);
    g_assert_cmpint(node->costs.inclusive, ==, totals[node->subject]);
    g_assert_cmpint(by_part[node->subject].inclusive, ==, inclusive[node->subject]);
  }
  g_assert_cmpint(ember_tree_get_node(tree, EMBER_ROOT)->costs.inclusive, ==,
                  test->snapshot->total);
}

static void
export_keeps_the_stacks(const Case *test)
{
  g_autoptr(EmberProfile) exported = ember_snapshot_to_profile(test->snapshot, 0, NULL, NULL);
  g_autoptr(EmberSnapshot) again = ember_test_snapshot(exported, NULL);
  g_autofree char *expected = ember_test_fold(test->snapshot);

  ember_assert_folded(again, expected);
}

static void
assert_adds_up(const EmberQuery *whole, const EmberQuery *first, const EmberQuery *second)
{
  g_autoptr(EmberSnapshot) all = ember_test_run_query(whole);
  g_autoptr(EmberSnapshot) a = ember_test_run_query(first);
  g_autoptr(EmberSnapshot) b = ember_test_run_query(second);

  for (guint32 id = 0; id < whole->profile->n_functions; id++) {
    const EmberCosts sum = { a->costs[id].self + b->costs[id].self,
                             a->costs[id].inclusive + b->costs[id].inclusive,
                             a->costs[id].calls + b->costs[id].calls };

    assert_same_costs(sum, all->costs[id]);
  }
}

static void
test_pieces_add_up(void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_auto(NaiveProfile) naive = naive_profile_new(seed);
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(EmberQuery) whole = ember_query_new(naive.profile);

    for (guint32 i = 0; i < seed % 3; i++)
      add_random_filter(random, whole, NULL, EMBER_FILTER_COLLAPSE_RECURSION);

    g_autoptr(EmberQuery) early = ember_query_copy(whole);
    g_autoptr(EmberQuery) late = ember_query_copy(whole);
    g_autoptr(EmberQuery) some = ember_query_copy(whole);
    g_autoptr(EmberQuery) others = ember_query_copy(whole);

    early->time_to = late->time_from = g_rand_int_range(random, 0, NAIVE_LENGTH);
    assert_adds_up(whole, early, late);
    g_assert_true(ember_query_parse_parts(some, "1,3", NULL));
    g_assert_true(ember_query_parse_parts(others, "2", NULL));
    assert_adds_up(whole, some, others);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_data_func("/properties/functions", functions_match, check_property);
  g_test_add_data_func("/properties/top-down", top_down_matches, check_property);
  g_test_add_data_func("/properties/bottom-up", bottom_up_matches, check_property);
  g_test_add_data_func("/properties/calls", calls_count_once_a_stack, check_property);
  g_test_add_data_func("/properties/parts", parts_split_the_costs, check_property);
  g_test_add_data_func("/properties/export", export_keeps_the_stacks, check_property);
  g_test_add_func("/properties/pieces-add-up", test_pieces_add_up);
  return g_test_run();
}
