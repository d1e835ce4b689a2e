/* Inclusive costs and cycles of a call graph, and the tree that is estimated from it. */
#include "ember-graph-builder.h"
#include "ember-indirect-calls.h"
#include "ember-test.h"
#include "ember-tree.h"

#define N_SEEDS 60

/* "main 5" is a self cost, "main>f 2 30" is two calls that cost 30, and "|" starts a new part. */
static EmberProfile *
make_graph(const char *description)
{
  g_auto(GStrv) parts = g_strsplit(description, "|", -1);
  g_autoptr(GString) text = g_string_new("# callgrind format\n");

  for (guint part = 0; parts[part] != NULL; part++) {
    g_auto(GStrv) records = g_strsplit(parts[part], ",", -1);

    g_string_append_printf(text, "part: %u\nevents: Ir\n", part + 1);
    for (guint i = 0; records[i] != NULL; i++) {
      g_auto(GStrv) words = g_strsplit_set(g_strstrip(records[i]), " >", -1);

      if (g_strv_length(words) == 2)
        g_string_append_printf(text, "fn=%s\n1 %s\n", words[0], words[1]);
      else
        g_string_append_printf(text, "fn=%s\ncfn=%s\ncalls=%s 1\n1 %s\n", words[0], words[1],
                               words[2], words[3]);
    }
  }
  return ember_test_load_text(text->str);
}

static const EmberCycle *
get_cycle(const EmberSnapshot *snapshot, const char *name)
{
  return ember_snapshot_get_cycle(snapshot, ember_test_find_function(snapshot->profile, name));
}

/* In the second dump work is still running: it has no call, so it costs self plus outgoing. */
static void
test_rule_holds_in_each_part(void)
{
  g_autoptr(EmberProfile) profile = make_graph("main 1, main>work 1 12, work 10 | main>work 0 99, "
                                               "work 20, work>leaf 2 5, leaf 5, other 200");
  g_autoptr(EmberSnapshot) both = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) second = ember_test_snapshot_of_parts(profile, NULL, "2");
  g_autofree EmberCosts *by_part =
      ember_snapshot_measure_parts(both, ember_test_find_function(profile, "work"), NULL);

  ember_assert_costs(both, "work", 30, 12 + 25);
  ember_assert_costs(both, "main", 1, 13 + 99);
  ember_assert_calls(both, "work", 1);
  ember_assert_costs(second, "work", 20, 25);
  g_assert_cmpint(by_part[1].inclusive, ==, 25);
}

/* The inactive second part is filtered too. */
static void
test_filters_apply_to_each_part(void)
{
  g_autoptr(EmberProfile) profile =
      make_graph("main 1, main>work 1 13, work 10, work>leaf 1 3, leaf 3 | "
                 "main 1, main>work 4 25, work 20, work>leaf 2 5, leaf 5");
  g_autoptr(EmberQuery) query = ember_test_query(profile, NULL, "1");
  g_autoptr(EmberFilter) drop = ember_filter_new(EMBER_FILTER_DROP, "leaf", NULL);
  g_autoptr(GCancellable) cancelled = g_cancellable_new();
  const guint32 work = ember_test_find_function(profile, "work");

  ember_query_add_filter(query, drop);
  g_cancellable_cancel(cancelled);

  g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);
  g_autofree EmberCosts *given_up = ember_snapshot_measure_parts(snapshot, work, cancelled);
  g_autofree EmberCosts *by_part = ember_snapshot_measure_parts(snapshot, work, NULL);

  g_assert_cmpint(given_up[0].inclusive, ==, 0);
  g_assert_cmpint(by_part[0].inclusive, ==, 10);
  g_assert_cmpint(by_part[1].inclusive, ==, 20);
  g_assert_cmpint(by_part[1].self, ==, 20);
  g_assert_cmpint(by_part[1].calls, ==, 4);
}

static void
test_inclusive_is_bounded(void)
{
  g_autoptr(EmberProfile) profile =
      make_graph("main 1, main>low 1 2, low 10, main>high 1 500, high 9");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_inclusive(snapshot, "low", 10);
  ember_assert_inclusive(snapshot, "high", 20);
}

#define TWO_CYCLES                                                                                 \
  "main 1, main>a 1 30, a 10, a>b 2 35, b 15, b>a 1 12, b>leaf 1 5, leaf 5 |"                      \
  "main 1, main>x 1 1000, x 600, x>y 1 401, y 400, y>x 1 1"

static void
test_cycles(void)
{
  g_autoptr(EmberProfile) profile = make_graph(TWO_CYCLES);
  g_autoptr(EmberSnapshot) both = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) second = ember_test_snapshot_of_parts(profile, NULL, "2");
  const EmberCycle *cycle = get_cycle(both, "a");

  g_assert_cmpuint(both->n_cycles, ==, 2);
  g_assert_true(cycle == get_cycle(both, "b"));
  g_assert_cmpint(cycle->costs.self, ==, 25);
  g_assert_cmpint(cycle->costs.inclusive, ==, 30);
  g_assert_cmpint(cycle->costs.calls, ==, 1);
  ember_assert_costs(both, "a", 10, 10);
  ember_assert_costs(both, "b", 15, 20);
  ember_assert_calls(both, "a", 2);

  g_assert_cmpuint(second->n_cycles, ==, 1);
  g_assert_cmpuint(get_cycle(both, "x")->number, ==, 2);
  g_assert_cmpuint(get_cycle(second, "x")->number, ==, 2);
}

static void
test_cycle_options(void)
{
  g_autoptr(EmberProfile) profile = make_graph(TWO_CYCLES);
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  /* y>x costs 1 of the 401 that reach y. */
  query->cycle_cut = 0.01;

  g_autoptr(EmberSnapshot) cut = ember_test_run_query(query);

  g_assert_null(get_cycle(cut, "x"));
  g_assert_nonnull(get_cycle(cut, "a"));
  query->find_cycles = FALSE;

  g_autoptr(EmberSnapshot) plain = ember_test_run_query(query);

  g_assert_cmpuint(plain->n_cycles, ==, 0);
  ember_assert_inclusive(plain, "a", 42);
}

static void
test_call_overflow(void)
{
  g_autoptr(EmberProfile) profile =
      make_graph("f 1, a>f 1 9000000000000000000, b>f 1 9000000000000000000");
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_snapshot_new(query, NULL, &error));
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW);
}

static void
test_estimate_splits_in_proportion(void)
{
  g_autoptr(EmberProfile) profile = make_graph("main>a 1 30, main>b 1 90, a>shared 1 30, b>shared "
                                               "1 90, shared 40, shared>leaf 4 80, leaf 80");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_true(snapshot->tree_is_estimated);
  ember_assert_folded(
      snapshot,
      "main;a;shared 10\nmain;a;shared;leaf 20\nmain;b;shared 30\nmain;b;shared;leaf 60\n");
}

static void
test_threads_stay_roots(void)
{
  g_autoptr(EmberProfile) profile =
      make_graph("main 10, main>clone 1 2, clone 2 | clone>work 1 198, work 198");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberTree) tree = ember_tree_new(snapshot, EMBER_TREE_TOP_DOWN, EMBER_NONE);
  const guint32 node = ember_tree_find_function(tree, ember_test_find_function(profile, "main"));

  g_assert_cmpint(ember_tree_get_node(tree, node)->costs.inclusive, ==, 12);
}

/* Any functions call each other, at costs that need not agree with anything. */
static EmberProfile *
make_random_graph(guint32 seed, guint32 n_functions, guint32 n_calls, int least_cost)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  EmberBuilder *builder = ember_builder_new(0);

  ember_builder_add_event(builder, EMBER_TEXT("Ir"), EMBER_UNIT_COUNT);
  ember_builder_add_part(builder, EMBER_TEXT(""));
  for (guint32 i = 0; i < n_functions; i++) {
    g_autofree char *name = g_strdup_printf("f%u", i);
    const gint64 cost = g_rand_int_range(random, least_cost, 1000000);

    ember_builder_add_self_cost(
        builder, 0, ember_builder_add_function(builder, &(EmberFunctionText){ ember_text(name) }),
        &cost, i % 5 != 0);
  }
  for (guint32 i = 0; i < n_calls; i++) {
    const guint32 caller = g_rand_int_range(random, 0, (int) n_functions);
    const guint32 callee = g_rand_int_range(random, 0, (int) n_functions);
    const gint64 cost = g_rand_int_range(random, 0, 1000000);

    ember_builder_add_call(builder, 0, (EmberEdge){ caller, callee }, i % 4, &cost, i % 7 != 0);
  }
  return ember_builder_finish(builder, NULL);
}

/* Returns the number of nodes. */
static guint32
assert_tree_keeps_costs(const EmberSnapshot *snapshot, EmberTreeShape shape)
{
  g_autoptr(EmberTree) tree = ember_tree_new(snapshot, shape, EMBER_NONE);
  g_autofree EmberCosts *sums = g_new0(EmberCosts, snapshot->profile->n_functions);
  guint32 length = 1;

  g_assert_cmpint(ember_tree_get_node(tree, EMBER_ROOT)->costs.inclusive, ==, snapshot->total);
  for (guint32 id = 0; id < length; id++) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);
    gint64 below = 0;
    guint32 first;

    for (guint32 i = ember_tree_get_children(tree, id, &first); i > 0; i--, length++)
      below += ember_tree_get_node(tree, first + i - 1)->costs.inclusive;
    g_assert_cmpint(node->costs.self + below, ==, node->costs.inclusive);
    if (node->kind == EMBER_NODE_FUNCTION) {
      sums[node->subject].self += node->costs.self;
      sums[node->subject].calls += node->costs.calls;
    }
  }
  for (guint32 function = 0; function < snapshot->profile->n_functions; function++) {
    g_assert_cmpint(sums[function].self, ==, snapshot->costs[function].self);
    if (sums[function].self != 0)
      g_assert_cmpint(sums[function].calls, ==, snapshot->costs[function].calls);
  }
  return length;
}

static void
test_estimate_keeps_self_costs(void)
{
  for (guint32 seed = 0; seed < N_SEEDS; seed++) {
    g_autoptr(EmberProfile) profile =
        make_random_graph(seed, 14, seed, seed % 4 == 0 ? -500000 : 0);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    assert_tree_keeps_costs(snapshot, EMBER_TREE_TOP_DOWN);
    assert_tree_keeps_costs(snapshot, EMBER_TREE_TOP_DOWN_BOUNDED);
    assert_tree_keeps_costs(snapshot, EMBER_TREE_BY_PART);
  }
}

/* Opened in full, this tree would have a node for nearly every unit of cost. */
static void
test_dense_graph_stays_bounded(void)
{
  g_autoptr(EmberProfile) profile = make_random_graph(1, 500, 100000, 0);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(assert_tree_keeps_costs(snapshot, EMBER_TREE_TOP_DOWN_BOUNDED), <, 1200000);
}

/* Pieces that are too small to split would still each go down the whole chain. */
static void
test_long_chain_stays_bounded(void)
{
  g_autoptr(GString) text = g_string_new("link1000 2000");

  for (guint i = 0; i < 2000; i++)
    g_string_append_printf(text, ", way%u>link0 1 1", i);
  for (guint i = 0; i < 1000; i++)
    g_string_append_printf(text, ", link%u>link%u 1 2000", i, i + 1);

  g_autoptr(EmberProfile) profile = make_graph(text->str);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(assert_tree_keeps_costs(snapshot, EMBER_TREE_TOP_DOWN_BOUNDED), <, 1000000);
}

static void
test_filters_leave_others_exact(void)
{
  for (EmberFilterKind kind = EMBER_FILTER_HIDE; kind <= EMBER_FILTER_FOLD; kind++) {
    g_autoptr(EmberProfile) profile =
        make_graph("main 7, main>a 1 31, main>b 1 104, a>shared 1 31, b 11, b>shared 1 90, shared "
                   "41, shared>leaf 4 80, leaf 83");
    g_autoptr(EmberQuery) query = ember_query_new(profile);
    g_autoptr(EmberFilter) filter = ember_filter_new(kind, "leaf", NULL);

    ember_query_add_filter(query, filter);

    g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);

    g_assert_true(snapshot->costs_are_estimated);
    ember_assert_total(snapshot, 142);
    ember_assert_self(snapshot, "main", 7);
    ember_assert_self(snapshot, "b", 11);
    ember_assert_self(snapshot, "shared", 41 + 83);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/graph/rule-holds-in-each-part", test_rule_holds_in_each_part);
  g_test_add_func("/graph/filters-apply-to-each-part", test_filters_apply_to_each_part);
  g_test_add_func("/graph/inclusive-is-bounded", test_inclusive_is_bounded);
  g_test_add_func("/graph/cycles", test_cycles);
  g_test_add_func("/graph/cycle-options", test_cycle_options);
  g_test_add_func("/graph/call-overflow", test_call_overflow);
  g_test_add_func("/estimate/splits-in-proportion", test_estimate_splits_in_proportion);
  g_test_add_func("/estimate/threads-stay-roots", test_threads_stay_roots);
  g_test_add_func("/estimate/keeps-self-costs", test_estimate_keeps_self_costs);
  g_test_add_func("/estimate/dense-graph-stays-bounded", test_dense_graph_stays_bounded);
  g_test_add_func("/estimate/long-chain-stays-bounded", test_long_chain_stays_bounded);
  g_test_add_func("/estimate/filters-leave-others-exact", test_filters_leave_others_exact);
  return g_test_run();
}
