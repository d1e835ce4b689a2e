/* The arithmetic of zooming and panning a timeline. */
#include "ember-glide.h"
#include "ember-time-window.h"

#define MS 1000000

#define assert_window(window, expected_from, expected_to)                                          \
  G_STMT_START                                                                                     \
  {                                                                                                \
    const EmberTimeWindow window_ = (window);                                                      \
    g_assert_cmpfloat_with_epsilon(window_.from, (expected_from), 1e-3);                           \
    g_assert_cmpfloat_with_epsilon(window_.to, (expected_to), 1e-3);                               \
  }                                                                                                \
  G_STMT_END

static const EmberTimeWindow whole = { 0, 100 * MS };
static const EmberTimeWindow tenth = { 40 * MS, 50 * MS };

static void
test_confine(void)
{
  assert_window(ember_time_window_confine(tenth, whole), 40 * MS, 50 * MS);
  assert_window(ember_time_window_confine(ember_time_window_pan(tenth, -5), whole), 0, 10 * MS);
  assert_window(ember_time_window_confine(ember_time_window_pan(tenth, 9), whole), 90 * MS,
                100 * MS);
  assert_window(ember_time_window_confine((EmberTimeWindow){ -MS, 500 * MS }, whole), 0, 100 * MS);
  assert_window(ember_time_window_confine((EmberTimeWindow){ MS, MS }, whole), MS - 500, MS + 500);
}

static void
test_least_length(void)
{
  const gint64 years = G_GINT64_CONSTANT(100000000000000000);
  const EmberTimeWindow long_whole = ember_time_window_whole(0, years);
  const EmberTimeWindow end = ember_time_window_zoom(long_whole, long_whole, 0, 1);

  assert_window(ember_time_window_whole(5, 6), 5, 1005);
  /* Doubles are 16 apart out there, so a microsecond would have only 62 steps. */
  g_assert_cmpfloat_with_epsilon(ember_time_window_get_length(end), 10000, 32);
}

static void
test_zoom(void)
{
  assert_window(ember_time_window_zoom(tenth, whole, 0.5, 0), 40 * MS, 45 * MS);
  assert_window(ember_time_window_zoom(tenth, whole, 0.5, 0.2), 41 * MS, 46 * MS);
  assert_window(ember_time_window_zoom(tenth, whole, 6, 1), 0, 60 * MS);
  assert_window(ember_time_window_zoom(tenth, whole, 1e-9, 1), 50 * MS - 1000, 50 * MS);
  assert_window(ember_time_window_around(20 * MS, 40 * MS), 19 * MS, 41 * MS);
}

static void
test_reveal(void)
{
  assert_window(ember_time_window_reveal(tenth, 49 * MS, 70 * MS, FALSE), 40 * MS, 50 * MS);
  assert_window(ember_time_window_reveal(tenth, 70 * MS, 72 * MS, FALSE), 66 * MS, 76 * MS);
  /* The nearer end of a long slice comes to a quarter of the width. */
  assert_window(ember_time_window_reveal(tenth, 60 * MS, 90 * MS, FALSE), 57.5 * MS, 67.5 * MS);

  assert_window(ember_time_window_reveal(tenth, 42 * MS, 44 * MS, TRUE), 40 * MS, 50 * MS);
  assert_window(ember_time_window_reveal(tenth, 42 * MS, 42 * MS + 2000, TRUE), 42 * MS - 1000,
                42 * MS + 3000);
  assert_window(ember_time_window_reveal(tenth, 30 * MS, 50 * MS, TRUE), 20 * MS, 60 * MS);
}

static void
test_glide(void)
{
  /* Both show 50 in the middle, and a tenth is halfway to a hundredth. */
  const EmberExtent zoomed = ember_glide((EmberExtent){ 0, 100 }, (EmberExtent){ 49.5, 1 }, 0.5);
  const EmberExtent panned = ember_glide((EmberExtent){ 0, 10 }, (EmberExtent){ 80, 10 }, 0.25);

  g_assert_cmpfloat_with_epsilon(zoomed.start, 45, 1e-9);
  g_assert_cmpfloat_with_epsilon(zoomed.length, 10, 1e-9);
  g_assert_cmpfloat_with_epsilon(panned.start, 20, 1e-9);
  g_assert_cmpfloat_with_epsilon(panned.length, 10, 1e-9);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/time-window/confine", test_confine);
  g_test_add_func("/time-window/least-length", test_least_length);
  g_test_add_func("/time-window/zoom", test_zoom);
  g_test_add_func("/time-window/reveal", test_reveal);
  g_test_add_func("/time-window/glide", test_glide);
  return g_test_run();
}
