#include "ember-my-code.h"
#include "ember-test.h"

static const char sorting[] = "main;std::sort;std::loop;std::insert;compare;std::abs 30\n"
                              "main;std::sort;std::loop;compare 20\n"
                              "main;std::sort;std::loop 6\n"
                              "main;std::sort 4\n"
                              "main;std::swap 3\n";

static void
test_classification(void)
{
  static const struct {
    EmberFunctionInfo function;
    gboolean is_library;
  } cases[] = {
    { { "malloc", "./malloc/malloc.c", "/usr/lib/x86_64-linux-gnu/libc.so.6" }, TRUE },
    { { "push_back", "/usr/include/c++/12/bits/stl_vector.h", "/home/user/shop" }, TRUE },
    { { "get", "/home/user/.venv/lib/python3.11/site-packages/requests/api.py", "" }, TRUE },
    { { "next", "file:///srv/app/node_modules/express/router.js", "" }, TRUE },
    { { "readFile", "node:fs", "" }, TRUE },
    { { "parse", "/home/user/.cargo/registry/src/serde/de.rs", "" }, TRUE },
    { { "runtime.mallocgc", "/usr/local/go/src/runtime/malloc.go", "" }, TRUE },
    { { "<built-in method len>", "~", "" }, TRUE },
    { { "JS:*emit node:events:467:44", "", "/tmp/perf-1.map" }, TRUE },
    { { "schedule", "", "", .flags = EMBER_FUNCTION_KERNEL }, TRUE },
    { { "main", "/home/user/shop/lib/main.c", "/home/user/shop/bin/shop" }, FALSE },
    { { "handle", "/usr/src/app/server.js", "" }, FALSE },
    { { "run", "", "/usr/local/bin/shop" }, FALSE },
    { { "load", "/home/user/my_node_modules/a.js", "" }, FALSE },
    { { "std::hash<Cart>::operator()", "/home/user/shop/cart.h", "" }, FALSE },
    { { "work", "", "" }, FALSE },
  };

  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    if (ember_function_is_library(&cases[i].function) != cases[i].is_library)
      g_test_fail_printf("%s is misjudged", cases[i].function.name);
  }
}

static void
test_show_overrules_hide(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(sorting);
  g_autofree guint8 *libraries = ember_test_find_libraries(profile, "swap|main", "a");
  const EmberMyCode bad = { TRUE, .show = (GStrv) (const char *[]){ "(", NULL } };
  guint8 *none;
  g_autoptr(GError) error = NULL;

  g_assert_true(libraries[ember_test_find_function(profile, "compare")]);
  g_assert_true(libraries[ember_test_find_function(profile, "std::sort")]);
  g_assert_false(libraries[ember_test_find_function(profile, "std::swap")]);
  g_assert_false(libraries[ember_test_find_function(profile, "main")]);
  g_assert_false(ember_my_code_find_libraries(&bad, profile, &none, NULL, &error));
  g_assert_null(none);
  g_assert_error(error, EMBER_ERROR, EMBER_ERROR_USAGE);
}

static void
test_machinery(void)
{
  g_autoptr(EmberProfile) plain = ember_test_load_text(sorting);
  g_autoptr(EmberProfile) importing =
      ember_test_load_text("main;_load (<frozen importlib._bootstrap>:1);setup 5\n"
                           "main;_load (<frozen importlib._bootstrap>:1) 2\n");
  g_autoptr(EmberQuery) unchanged = ember_query_new(plain);
  g_autoptr(EmberQuery) query = ember_query_new(importing);
  g_autoptr(EmberSnapshot) snapshot = NULL;

  ember_query_hide_machinery(unchanged);
  g_assert_cmpuint(unchanged->filters->len, ==, 0);
  ember_query_hide_machinery(query);
  snapshot = ember_test_run_query(query);
  ember_assert_folded(snapshot, "main 2\nmain;setup 5\n");
}

static EmberTree *
group(const char *text, EmberTreeShape shape, const char *open)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree guint8 *libraries = ember_test_find_libraries(profile, NULL, NULL);
  g_autofree guint8 *opened = g_new0(guint8, profile->n_functions);

  if (open != NULL)
    opened[ember_test_find_function(profile, open)] = TRUE;
  return ember_tree_new_grouped(ember_tree_new(snapshot, shape, EMBER_NONE), libraries, opened);
}

/* The path through each heaviest child, as "name self/inclusive", with [frames] for a group. */
static void
assert_heaviest_path(EmberTree *tree, const char *expected)
{
  g_autoptr(GString) path = g_string_new(NULL);

  for (guint32 id = EMBER_ROOT; ember_tree_get_children(tree, id, &id) > 0;) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);

    g_string_append_printf(path, "%s%s", path->len > 0 ? ", " : "", ember_tree_get_name(tree, id));
    if (node->kind == EMBER_NODE_GROUP)
      g_string_append_printf(path, "[%u]", ember_tree_node_count_grouped_frames(node));
    g_string_append_printf(path, " %d/%d", (int) node->costs.self, (int) node->costs.inclusive);
  }
  g_assert_cmpstr(path->str, ==, expected);
}

static void
test_callbacks_carry_on(void)
{
  g_autoptr(EmberTree) tree = group(sorting, EMBER_TREE_TOP_DOWN, NULL);

  assert_heaviest_path(tree, "main 0/63, std::sort[3] 10/60, compare 20/50, std::abs 30/30");
}

static void
test_opened_group(void)
{
  g_autoptr(EmberTree) tree = group(sorting, EMBER_TREE_TOP_DOWN, "std::sort");

  assert_heaviest_path(tree, "main 0/63, std::sort 4/60, std::loop 6/56, std::insert 0/30, "
                             "compare 0/30, std::abs 30/30");
}

static void
test_bottom_up(void)
{
  g_autoptr(EmberTree) tree = group("main;std::a;std::b;std::c 7\n", EMBER_TREE_BOTTOM_UP, NULL);

  assert_heaviest_path(tree, "std::c 7/7, std::b[2] 7/7, main 7/7");
}

static char *
make_random_stacks(GRand *random)
{
  GString *text = g_string_new(NULL);

  for (int stack = 0; stack < 40; stack++) {
    for (int depth = g_rand_int_range(random, 1, 9); depth > 0; depth--)
      g_string_append_printf(text, "%s%d%s", g_rand_boolean(random) ? "std::f" : "mine",
                             g_rand_int_range(random, 0, 3), depth > 1 ? ";" : " ");
    g_string_append_printf(text, "%d\n", g_rand_int_range(random, 1, 100));
  }
  return g_string_free(text, FALSE);
}

static void
check_grouped_tree(EmberTree *tree)
{
  const EmberSnapshot *snapshot = ember_tree_get_snapshot(tree);
  const EmberFunctionInfo *functions = snapshot->profile->functions;
  g_autofree gint64 *self = g_new0(gint64, snapshot->profile->n_functions);

  /* Ids count up as the tree grows, so this visits every node. */
  for (guint32 id = EMBER_ROOT, end = 1; id < end; id++) {
    const EmberTreeNode *node = ember_tree_get_node(tree, id);
    const gboolean is_library =
        id != EMBER_ROOT && ember_function_is_library(&functions[node->subject]);
    guint32 first;
    const guint32 count = ember_tree_get_children(tree, id, &first);
    gint64 sum = node->costs.self;

    end += count;
    g_assert_cmpint(node->has_children, ==, count > 0);
    for (guint32 i = first; i < first + count; i++) {
      const EmberTreeNode *child = ember_tree_get_node(tree, i);

      sum += child->costs.inclusive;
      self[child->subject] += child->costs.self;
      g_assert_false(is_library && ember_function_is_library(&functions[child->subject]));
    }
    g_assert_cmpint(sum, ==, id == EMBER_ROOT ? snapshot->total : node->costs.inclusive);
  }
  for (guint32 function = 0; function < snapshot->profile->n_functions; function++) {
    if (!ember_function_is_library(&functions[function]))
      g_assert_cmpint(self[function], ==, snapshot->costs[function].self);
  }
}

static void
test_random_stacks_keep_their_costs(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(4);

  for (int round = 0; round < 100; round++) {
    g_autofree char *text = make_random_stacks(random);
    g_autoptr(EmberTree) tree = group(text, EMBER_TREE_TOP_DOWN, NULL);

    check_grouped_tree(tree);
  }
}

/* A tree of callers may have no practical end, so one group does not follow it all the way. */
static void
test_endless_run_is_split(void)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint i = 0; i < 6000; i++)
    g_string_append(text, "std::f;");

  g_autoptr(EmberTree) tree =
      group(g_string_append(text, "leaf 1\n")->str, EMBER_TREE_BOTTOM_UP_SELF, NULL);

  assert_heaviest_path(tree, "leaf 1/1, std::f[5000] 1/1, std::f[1000] 1/1");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/my-code/classification", test_classification);
  g_test_add_func("/my-code/show-overrules-hide", test_show_overrules_hide);
  g_test_add_func("/my-code/machinery", test_machinery);
  g_test_add_func("/my-code/callbacks-carry-on", test_callbacks_carry_on);
  g_test_add_func("/my-code/opened-group", test_opened_group);
  g_test_add_func("/my-code/bottom-up", test_bottom_up);
  g_test_add_func("/my-code/random-stacks-keep-their-costs", test_random_stacks_keep_their_costs);
  g_test_add_func("/my-code/endless-run-is-split", test_endless_run_is_split);
  return g_test_run();
}
