#include "ember-layout.h"
#include "ember-test.h"

#include <math.h>

#define N_ROUNDS 40
#define SLACK 1e-6

static EmberLayout *
new_layout(const char *stacks, EmberLayoutKind kind, EmberOrder order)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(stacks);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return ember_layout_new(ember_tree_new(snapshot, EMBER_TREE_TOP_DOWN, EMBER_NONE), kind, order);
}

static char *
make_stacks(GRand *random)
{
  GString *text = g_string_new(NULL);

  for (int line = g_rand_int_range(random, 1, 120); line > 0; line--) {
    for (int depth = g_rand_int_range(random, 0, 6); depth > 0; depth--)
      g_string_append_printf(text, "%c;", g_rand_int_range(random, 'a', 'e'));
    g_string_append_printf(text, "%c %d\n", g_rand_int_range(random, 'a', 'z'),
                           1 << g_rand_int_range(random, 0, 14));
  }
  return g_string_free(text, FALSE);
}

static const EmberBox *
get_box(const EmberLayout *layout, guint index)
{
  return &g_array_index(layout->boxes, EmberBox, index);
}

static const EmberTreeNode *
get_node(const EmberLayout *layout, guint32 node)
{
  return ember_tree_get_node(layout->tree, node);
}

static const EmberBox *
find_named(const EmberLayout *layout, const char *name, EmberBoxKind kind)
{
  for (guint i = 0; i < layout->boxes->len; i++) {
    if (get_box(layout, i)->kind == kind &&
        g_str_equal(ember_tree_get_name(layout->tree, get_box(layout, i)->node), name))
      return get_box(layout, i);
  }
  g_error("no such box of %s", name);
}

static double
get_area(EmberRect rect)
{
  return rect.width * rect.height;
}

static double
get_overlap(EmberRect a, EmberRect b)
{
  return MAX(0, MIN(a.x + a.width, b.x + b.width) - MAX(a.x, b.x)) *
         MAX(0, MIN(a.y + a.height, b.y + b.height) - MAX(a.y, b.y));
}

static void
check_flame(const EmberLayout *layout, guint index)
{
  const EmberBox *box = get_box(layout, index);
  const EmberTreeNode *node = get_node(layout, box->node);
  const EmberBox *parent = ember_layout_find(layout, node->parent);
  const double total = (double) ember_tree_get_snapshot(layout->tree)->total;

  g_assert_cmpfloat_with_epsilon(box->bounds.width, 1000 * (double) node->costs.inclusive / total,
                                 SLACK);
  g_assert_cmpfloat(box->bounds.y, ==, 10 * node->depth);
  g_assert_true(
      ember_layout_pick(layout, box->bounds.x + box->bounds.width / 2, box->bounds.y + 5) == box);
  if (index == 0)
    return;
  g_assert_true(parent < box);
  g_assert_cmpfloat(box->bounds.x, >=, parent->bounds.x);
  g_assert_cmpfloat(box->bounds.x + box->bounds.width, <=,
                    parent->bounds.x + parent->bounds.width + SLACK);

  for (const EmberBox *left = parent + 1; left < box; left++) {
    if (left->level != box->level)
      continue;
    g_assert_cmpfloat(left->bounds.x + left->bounds.width, <=, box->bounds.x + SLACK);
    if (layout->order == EMBER_ORDER_HEAVIEST)
      g_assert_cmpfloat(left->bounds.width, >=, box->bounds.width);
    else
      g_assert_cmpstr(ember_tree_get_name(layout->tree, left->node), <,
                      ember_tree_get_name(layout->tree, box->node));
  }
}

static void
test_random_flames(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);

  for (int round = 0; round < N_ROUNDS; round++) {
    g_autofree char *stacks = make_stacks(random);
    g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, round % 2);
    gint64 self_costs = 0;

    ember_layout_update(layout, layout->zoom, &(EmberViewport){ .width = 1000, .row_height = 10 });
    for (guint i = 0; i < layout->boxes->len; i++) {
      check_flame(layout, i);
      self_costs += get_node(layout, get_box(layout, i)->node)->costs.self;
    }
    ember_assert_total(ember_tree_get_snapshot(layout->tree), self_costs);
  }
}

/* Widening a zoom changes its terms and not the picture. */
static void
test_widened_zoom(void)
{
  const EmberViewport viewport = { .width = 1000, .row_height = 10 };
  g_autoptr(GRand) random = g_rand_new_with_seed(2);

  for (int round = 0; round < N_ROUNDS; round++) {
    g_autofree char *stacks = make_stacks(random);
    g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, round % 2);
    EmberZoom zoom = { .scale = 2, .left = 0.25 };
    EmberRect before;

    ember_layout_update(layout, layout->zoom, &viewport);
    zoom.node = get_box(layout, g_rand_int_range(random, 0, (int) layout->boxes->len))->node;
    ember_layout_update(layout, zoom, &viewport);
    before = ember_layout_find(layout, zoom.node)->bounds;
    ember_layout_update(layout, ember_layout_widen_zoom(layout, layout->zoom, EMBER_ROOT),
                        &viewport);
    g_assert_cmpfloat_with_epsilon(ember_layout_find(layout, zoom.node)->bounds.x, before.x, 1e-3);
    g_assert_cmpfloat_with_epsilon(ember_layout_find(layout, zoom.node)->bounds.width, before.width,
                                   1e-3);
  }
}

static gboolean
is_tile(const EmberBox *box)
{
  return box->kind == EMBER_BOX_FRAME || box->kind == EMBER_BOX_OWN || box->kind == EMBER_BOX_REST;
}

/* A box lies in the one that it belongs to, and no two tiles overlap. */
static void
check_treemap(const EmberLayout *layout)
{
  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = get_box(layout, i);
    EmberRect outer = { 0, 0, layout->viewport.width, layout->viewport.height };

    for (guint j = 0; j < i; j++) {
      if (get_box(layout, j)->level < box->level)
        outer = get_box(layout, j)->bounds;
      if (is_tile(box) && is_tile(get_box(layout, j)))
        g_assert_cmpfloat(get_overlap(box->bounds, get_box(layout, j)->bounds), <, 1e-3);
    }
    g_assert_cmpfloat(MIN(box->bounds.width, box->bounds.height), >=, layout->viewport.min_size);
    g_assert_cmpfloat_with_epsilon(get_overlap(box->bounds, outer), get_area(box->bounds), 1e-3);
  }
}

static void
test_random_treemaps(void)
{
  const EmberViewport viewport = {
    .width = 900, .height = 600, .row_height = 18, .min_size = 3, .gather_rest = TRUE
  };
  g_autoptr(GRand) random = g_rand_new_with_seed(3);

  for (int round = 0; round < N_ROUNDS; round++) {
    g_autofree char *stacks = make_stacks(random);
    g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_TREEMAP, round % 2);

    ember_layout_update(layout, layout->zoom, &viewport);
    g_assert_cmpuint(layout->boxes->len, >, 1);
    check_treemap(layout);
  }
}

/* The example of the paper that defines squarified treemaps: 6, 6, 4, 3, 2, 2, 1 in 6 by 4. */
static void
test_squarified(void)
{
  static const struct {
    const char *name;
    double width;
    double height;
  } expected[] = {
    { "a", 3, 2 },
    { "b", 3, 2 },
    { "c", 12.0 / 7, 7.0 / 3 },
    { "d", 9.0 / 7, 7.0 / 3 },
    { "e", 1.2, 5.0 / 3 },
    { "f", 1.2, 5.0 / 3 },
    { "g", 0.6, 5.0 / 3 },
  };
  g_autoptr(EmberLayout) layout =
      new_layout("a 6\nb 6\nc 4\nd 3\ne 2\nf 2\ng 1\n", EMBER_LAYOUT_TREEMAP, EMBER_ORDER_HEAVIEST);

  /* The root takes a header of 20, and 3 on the other sides. */
  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 606, .height = 423, .row_height = 20 });
  for (guint i = 0; i < G_N_ELEMENTS(expected); i++) {
    const EmberRect bounds = find_named(layout, expected[i].name, EMBER_BOX_FRAME)->bounds;

    g_assert_cmpfloat_with_epsilon(bounds.width, 100 * expected[i].width, SLACK);
    g_assert_cmpfloat_with_epsilon(bounds.height, 100 * expected[i].height, SLACK);
  }
}

static void
test_self_cost_has_a_tile(void)
{
  g_autoptr(EmberLayout) layout =
      new_layout("start;main 30\nstart;main;work 70\n", EMBER_LAYOUT_TREEMAP, EMBER_ORDER_HEAVIEST);

  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 800, .height = 400, .row_height = 20 });
  g_assert_cmpfloat_with_epsilon(get_area(find_named(layout, "main", EMBER_BOX_OWN)->bounds) /
                                     get_area(find_named(layout, "work", EMBER_BOX_FRAME)->bounds),
                                 30.0 / 70, SLACK);
  g_assert_cmpfloat(find_named(layout, "start", EMBER_BOX_TAB)->bounds.y, ==, 0);
  g_assert_cmpfloat(find_named(layout, "main", EMBER_BOX_LAST_TAB)->bounds.y, ==, 0);
}

static void
test_missing_tabs_are_marked(void)
{
  g_autoptr(EmberLayout) layout =
      new_layout("first_of_a_long_run;second_of_the_run;near;last 30\n"
                 "first_of_a_long_run;second_of_the_run;near;last;work 70\n",
                 EMBER_LAYOUT_TREEMAP, EMBER_ORDER_HEAVIEST);

  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 200, .height = 400, .row_height = 20 });
  g_assert_true(find_named(layout, "near", EMBER_BOX_TAB)->follows_gap);
  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 56, .height = 400, .row_height = 20 });
  g_assert_true(find_named(layout, "last", EMBER_BOX_HEADED)->follows_gap);
  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 800, .height = 400, .row_height = 20 });
  for (guint i = 0; i < layout->boxes->len; i++)
    g_assert_false(g_array_index(layout->boxes, EmberBox, i).follows_gap);
}

static void
test_small_frames_are_gathered(gconstpointer kind)
{
  const EmberViewport viewport = {
    .width = 100, .height = 100, .row_height = 10, .min_size = 2, .gather_rest = TRUE
  };
  g_autoptr(GString) stacks = g_string_new("large 20000\n");
  g_autoptr(EmberLayout) layout = NULL;

  for (int i = 0; i < 20000; i++)
    g_string_append_printf(stacks, "small%d;leaf 1\n", i);
  layout = new_layout(stacks->str, GPOINTER_TO_INT(kind), EMBER_ORDER_HEAVIEST);
  ember_layout_update(layout, layout->zoom, &viewport);
  g_assert_cmpuint(layout->boxes->len, ==, 3);
  g_assert_cmpfloat_with_epsilon(get_area(find_named(layout, "all", EMBER_BOX_REST)->bounds),
                                 get_area(find_named(layout, "large", EMBER_BOX_FRAME)->bounds),
                                 SLACK);

  /* Close up they are there, but only those in view. */
  ember_layout_update(layout, (EmberZoom){ EMBER_ROOT, 1000, 0.75, 0.75 }, &viewport);
  g_assert_cmpuint(layout->boxes->len, <, 100);
  g_assert_nonnull(find_named(
      layout, "leaf", layout->kind == EMBER_LAYOUT_FLAME ? EMBER_BOX_FRAME : EMBER_BOX_OWN));
}

static void
test_deep_stack(void)
{
  const EmberViewport viewport = {
    .width = 400, .height = 200, .row_height = 20, .min_size = 1, .scroll = 20 * 29992
  };
  g_autoptr(GString) stacks = g_string_new(NULL);
  g_autoptr(EmberLayout) flames = NULL;
  g_autoptr(EmberLayout) treemap = NULL;

  for (int i = 0; i < 30000; i++)
    g_string_append(stacks, "f;");
  g_string_append(stacks, "leaf 1\n");
  flames = new_layout(stacks->str, EMBER_LAYOUT_FLAME, EMBER_ORDER_NAME);
  ember_layout_update(flames, flames->zoom, &viewport);
  g_assert_cmpuint(flames->n_rows, ==, 30002);
  g_assert_cmpuint(flames->boxes->len, ==, 10);
  g_assert_cmpfloat(find_named(flames, "leaf", EMBER_BOX_FRAME)->bounds.y, ==, 180);

  treemap = new_layout(stacks->str, EMBER_LAYOUT_TREEMAP, EMBER_ORDER_HEAVIEST);
  ember_layout_update(treemap, treemap->zoom, &viewport);
  g_assert_cmpuint(treemap->boxes->len, <, 20);
  g_assert_cmpfloat(find_named(treemap, "leaf", EMBER_BOX_OWN)->bounds.height, >, 150);
}

/* 256 equal paths lead into one chain of calls, so the tree has 256 times its length in nodes. */
static EmberLayout *
lay_out_long_chain(EmberLayoutKind kind, guint length, const EmberViewport *viewport)
{
  g_autoptr(GString) text = g_string_new("events: Ir\n");

  for (guint i = 0; i < 256; i++)
    g_string_append_printf(text, "fn=way%u\ncfn=link0\ncalls=1 0\n0 1\n", i);
  for (guint i = 0; i < length; i++)
    g_string_append_printf(text, "fn=link%u\ncfn=link%u\ncalls=1 0\n0 256\n", i, i + 1);
  g_string_append_printf(text, "fn=link%u\n0 256\n", length);

  EmberLayout *layout = new_layout(text->str, kind, EMBER_ORDER_HEAVIEST);

  ember_layout_update(layout, layout->zoom, viewport);
  return layout;
}

static void
test_endless_flames(void)
{
  g_autoptr(EmberLayout) layout = lay_out_long_chain(
      EMBER_LAYOUT_FLAME, 10000, &(EmberViewport){ 256, .row_height = 16, .min_size = 0.5 });

  /* Each way is 1 wide, so they all go, and not just those on the right. */
  g_assert_cmpuint(layout->boxes->len, ==, 1);
  g_assert_cmpfloat(layout->viewport.min_size, ==, 2);
}

static void
test_endless_treemap(void)
{
  g_autoptr(EmberLayout) layout = lay_out_long_chain(
      EMBER_LAYOUT_TREEMAP, 10000, &(EmberViewport){ 4000, 4000, .row_height = 16, .min_size = 2 });
  guint n_closed = 0;

  for (guint i = 0; i < layout->boxes->len; i++)
    n_closed += get_node(layout, get_box(layout, i)->node)->depth == 1;
  /* 2,000,000 frames reach the end of 199 ways, and into the next. */
  g_assert_cmpuint(n_closed, ==, 256 - 200);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/layout/flame/random", test_random_flames);
  g_test_add_func("/layout/flame/widened-zoom", test_widened_zoom);
  g_test_add_data_func("/layout/flame/small-frames", GINT_TO_POINTER(EMBER_LAYOUT_FLAME),
                       test_small_frames_are_gathered);
  g_test_add_func("/layout/treemap/random", test_random_treemaps);
  g_test_add_func("/layout/treemap/squarified", test_squarified);
  g_test_add_func("/layout/treemap/self-cost", test_self_cost_has_a_tile);
  g_test_add_func("/layout/treemap/missing-tabs-are-marked", test_missing_tabs_are_marked);
  g_test_add_data_func("/layout/treemap/small-frames", GINT_TO_POINTER(EMBER_LAYOUT_TREEMAP),
                       test_small_frames_are_gathered);
  g_test_add_func("/layout/deep-stack", test_deep_stack);
  g_test_add_func("/layout/flame/endless", test_endless_flames);
  g_test_add_func("/layout/treemap/endless", test_endless_treemap);
  return g_test_run();
}
