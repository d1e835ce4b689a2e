/* Zooming, scrolling and moving the focus in a flame graph, without a widget. */
#include "ember-flame-camera.h"
#include "ember-flame-focus.h"
#include "ember-test.h"

#define WIDTH 1000
#define ROW 10

/* Of 1000 in all, parse has the first 600 and draw the other 400. */
static const char stacks[] =
    "main;parse;read;a;b;c;d;e 200\nmain;parse;lex 399\nmain;parse;rare 1\n"
    "main;draw;fill 400\n";

#define assert_near(value, expected) g_assert_cmpfloat_with_epsilon((value), (expected), 1e-6)

static EmberLayout *
new_layout(const char *text, EmberLayoutKind kind, EmberTreeShape shape)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return ember_layout_new(ember_tree_new(snapshot, shape, EMBER_NONE), kind, EMBER_ORDER_HEAVIEST);
}

/* It has room for four rows. */
static EmberFlameCamera
point_at(EmberLayout *layout, gboolean upward)
{
  EmberFlameCamera camera = { .width = WIDTH, .height = 4 * ROW, .row_height = ROW };

  ember_flame_camera_set_layout(&camera, layout, upward);
  return camera;
}

static guint32
find(EmberLayout *layout, const char *name)
{
  const EmberProfile *profile = ember_tree_get_snapshot(layout->tree)->profile;

  return ember_tree_find_function(layout->tree, ember_test_find_function(profile, name));
}

static EmberRect
get_bounds(EmberLayout *layout, const char *name)
{
  const EmberBox *box = ember_layout_find(layout, find(layout, name));

  g_assert_nonnull(box);
  return box->bounds;
}

static void
test_zoom_keeps_its_point(void)
{
  g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  EmberFlameCamera camera = point_at(layout, FALSE);

  ember_flame_camera_zoom_by(&camera, 2, 600, 0);
  assert_near(get_bounds(layout, "draw").x, 600);
  assert_near(get_bounds(layout, "draw").width, 800);
  assert_near(ember_flame_camera_get_range(&camera, EMBER_AXIS_X).position, 600);
  assert_near(ember_flame_camera_get_range(&camera, EMBER_AXIS_X).size, 2000);

  ember_flame_camera_pan(&camera, 100, 0);
  assert_near(get_bounds(layout, "draw").x, 500);
  ember_flame_camera_pan(&camera, 1e6, 0);
  assert_near(get_bounds(layout, "draw").x, 200);
  ember_flame_camera_set_position(&camera, EMBER_AXIS_X, 700);
  assert_near(get_bounds(layout, "draw").x, 500);
}

static void
test_zoom_out_reaches_callers(void)
{
  g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  EmberFlameCamera camera = point_at(layout, FALSE);

  /* draw is no larger than fill, so a step out skips it. */
  ember_flame_camera_zoom_to(&camera, find(layout, "fill"));
  g_assert_cmpuint(ember_flame_camera_find_outer(&camera), ==, find(layout, "main"));
  ember_flame_camera_zoom_by(&camera, 0.5, WIDTH, 0);
  assert_near(get_bounds(layout, "fill").x, 500);
  assert_near(get_bounds(layout, "fill").width, 500);
}

static void
test_scrolling(void)
{
  g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  EmberFlameCamera camera = point_at(layout, TRUE);

  /* Nine rows with the root's. Growing upward, it starts with the scroll bar at its end. */
  assert_near(ember_flame_camera_get_range(&camera, EMBER_AXIS_Y).size, 9 * ROW);
  assert_near(ember_flame_camera_get_range(&camera, EMBER_AXIS_Y).position, 5 * ROW);
  g_assert_true(ember_flame_camera_scroll_to(&camera, find(layout, "c")));
  assert_near(camera.scroll, 3 * ROW);
  ember_flame_camera_pan(&camera, 0, -1e6);
  assert_near(camera.scroll, 5 * ROW);

  /* Below draw there are only four rows, and e is outside it. */
  ember_flame_camera_zoom_to(&camera, find(layout, "draw"));
  assert_near(camera.scroll, 0);
  g_assert_false(ember_flame_camera_scroll_to(&camera, find(layout, "e")));
  g_assert_true(ember_flame_camera_reveal(&camera, find(layout, "e")));
  assert_near(get_bounds(layout, "e").y, 0);
}

static void
test_glide(void)
{
  g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  EmberFlameCamera camera = point_at(layout, FALSE);
  const EmberZoom before = camera.zoom;

  ember_flame_camera_zoom_to(&camera, find(layout, "draw"));

  const EmberFlameGlide glide = ember_flame_camera_plan_glide(&camera, before);

  ember_flame_camera_show_glide(&camera, &glide, 0);
  assert_near(get_bounds(layout, "draw").width, 400);
  ember_flame_camera_show_glide(&camera, &glide, 0.5);
  assert_near(get_bounds(layout, "draw").width * get_bounds(layout, "draw").width, 400 * WIDTH);
  assert_near(get_bounds(layout, "draw").x + get_bounds(layout, "draw").width, WIDTH);
  ember_flame_camera_show_glide(&camera, &glide, 1);
  assert_near(get_bounds(layout, "draw").width, WIDTH);
}

static void
test_new_layout(void)
{
  g_autoptr(EmberLayout) first = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  g_autoptr(EmberLayout) second =
      new_layout("main;draw 9\nmain;parse;read 1\n", EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  g_autoptr(EmberLayout) turned = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_BOTTOM_UP);
  EmberFlameCamera camera = point_at(first, FALSE);

  ember_flame_camera_zoom_to(&camera, find(first, "lex"));
  g_assert_true(ember_flame_camera_set_layout(&camera, second, FALSE));
  g_assert_cmpuint(camera.zoom.node, ==, find(second, "parse"));
  g_assert_cmpuint(ember_flame_focus_find_same(second, first, find(first, "lex")), ==, EMBER_NONE);
  g_assert_cmpuint(ember_flame_focus_find_same(second, first, find(first, "read")), ==,
                   find(second, "read"));

  g_assert_false(ember_flame_camera_set_layout(&camera, turned, FALSE));
  g_assert_cmpuint(camera.zoom.node, ==, turned->top);
}

static void
test_focus_steps(void)
{
  g_autoptr(EmberLayout) layout = new_layout(stacks, EMBER_LAYOUT_FLAME, EMBER_TREE_TOP_DOWN);
  const guint32 parse = find(layout, "parse");

  point_at(layout, FALSE);
  g_assert_cmpuint(ember_flame_focus_step(layout, EMBER_NONE, EMBER_STEP_LEFT), ==, layout->top);
  g_assert_cmpuint(ember_flame_focus_step(layout, parse, EMBER_STEP_DOWN), ==, find(layout, "lex"));
  g_assert_cmpuint(ember_flame_focus_step(layout, parse, EMBER_STEP_LEFT), ==, EMBER_NONE);
  g_assert_cmpuint(ember_flame_focus_step(layout, find(layout, "rare"), EMBER_STEP_RIGHT), ==,
                   find(layout, "fill"));
  point_at(layout, TRUE);
  g_assert_cmpuint(ember_flame_focus_step(layout, parse, EMBER_STEP_DOWN), ==,
                   find(layout, "main"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/flame-camera/zoom-keeps-its-point", test_zoom_keeps_its_point);
  g_test_add_func("/flame-camera/zoom-out-reaches-callers", test_zoom_out_reaches_callers);
  g_test_add_func("/flame-camera/scrolling", test_scrolling);
  g_test_add_func("/flame-camera/glide", test_glide);
  g_test_add_func("/flame-camera/new-layout", test_new_layout);
  g_test_add_func("/flame-camera/focus-steps", test_focus_steps);
  return g_test_run();
}
