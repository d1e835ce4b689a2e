/* The flame chart's tree, against a naive merge of neighbouring stacks. */
#include "ember-flame-chart.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

#define MAX_DEPTH 9
#define N_SAMPLES 60

typedef struct {
  guint32 functions[MAX_DEPTH]; /* from the chart's root */
  guint32 depth;
} Stack;

/* Each sample costs 1, so its index is its place in the chart. */
static EmberProfile *
make_profile(GRand *random, gboolean reversed, Stack *stacks)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
  const guint32 part = ember_builder_add_part(builder, (EmberText){ 0 });
  Stack stack = { 0 };

  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  for (guint i = 0; i < N_SAMPLES; i++) {
    const guint32 n_left = g_rand_int_range(random, 0, 4);
    const guint32 n_added = g_rand_int_range(random, n_left >= stack.depth, 4);
    const guint32 kept = stack.depth - MIN(stack.depth, n_left);
    guint32 node = EMBER_ROOT;

    stack.depth = MIN(kept + n_added, MAX_DEPTH);
    for (guint32 level = kept; level < stack.depth; level++)
      stack.functions[level] = ember_builder_add_function(
          builder, &(EmberFunctionText){ .name = { &"aab"[g_rand_int_range(random, 0, 3)], 1 } });
    for (guint32 level = 0; level < stack.depth; level++) {
      const guint32 function = stack.functions[reversed ? stack.depth - 1 - level : level];

      node = ember_builder_add_node(builder, node, ember_builder_add_location(builder, function));
    }
    stacks[i] = stack;
    ember_builder_add_sample(
        builder, &(EmberSample){ part, node, (gint64[]){ 1 }, 1, .timed = TRUE, .start = i });
  }
  return ember_builder_finish(builder, NULL);
}

static gboolean
share_frame(const Stack *a, const Stack *b, guint32 depth)
{
  return a->depth >= depth && b->depth >= depth &&
         memcmp(a->functions, b->functions, depth * sizeof(guint32)) == 0;
}

/* Checks that the children of @node, which begins at sample @start, are the runs below it. */
static void
check_node(EmberTree *tree, guint32 node, const Stack *stacks, gint64 start, gint64 min_weight)
{
  const EmberTreeNode parent = *ember_tree_get_node(tree, node);
  guint32 first;
  const guint32 n_children = ember_tree_get_children(tree, node, &first);
  guint32 n_runs = 0;
  gint64 self = 0;

  for (gint64 from = start, to; from < start + parent.weight; from = to) {
    guint32 child = first;

    for (to = from + 1;
         to < N_SAMPLES && share_frame(&stacks[from], &stacks[to], parent.depth + 1);)
      to++;
    self += stacks[from].depth == parent.depth;
    if (stacks[from].depth == parent.depth || to - from < min_weight)
      continue;
    while (child < first + n_children &&
           ember_flame_chart_get_offset(ember_tree_get_node(tree, child)) != from - start)
      child++;
    g_assert_cmpuint(child, <, first + n_children);
    g_assert_cmpint(ember_tree_get_node(tree, child)->weight, ==, to - from);
    g_assert_cmpuint(ember_tree_get_node(tree, child)->subject, ==,
                     stacks[from].functions[parent.depth]);
    check_node(tree, child, stacks, from, min_weight);
    n_runs++;
  }
  g_assert_cmpuint(n_children, ==, n_runs);
  g_assert_cmpint(parent.costs.self, ==, self);
}

static void
test_random(void)
{
  for (guint32 seed = 0; seed < 200; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    const gboolean reversed = seed % 2 == 1;
    const gint64 min_weight = seed % 5;
    Stack stacks[N_SAMPLES];
    g_autoptr(EmberProfile) profile = make_profile(random, reversed, stacks);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
    g_autoptr(EmberTree) tree =
        ember_flame_chart_new(snapshot, ((double) min_weight + 0.5) / N_SAMPLES, reversed, NULL);

    g_assert_cmpint(ember_tree_get_node(tree, EMBER_ROOT)->weight, ==, N_SAMPLES);
    check_node(tree, EMBER_ROOT, stacks, 0, min_weight);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/flame-chart/random", test_random);
  return g_test_run();
}
