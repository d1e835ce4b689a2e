#include "ember-trend.h"

static void
test_step(void)
{
  const EmberShift shift = ember_trend_find_shift((double[]){ 9, 11, 10, 21, 19 }, 5);

  g_assert_cmpuint(shift.run, ==, 3);
  g_assert_cmpfloat_with_epsilon(shift.size, 20 - 10, 1e-9);
  /* The scatter is the root of 4 / 3, so it takes a step of 9.24. */
  g_assert_true(shift.stands_out);
  g_assert_false(ember_trend_find_shift((double[]){ 9, 11, 10, 20, 18 }, 5).stands_out);
}

static void
test_fall_in_the_last_run(void)
{
  const EmberShift shift = ember_trend_find_shift((double[]){ 8, 8, 8, 2 }, 4);

  g_assert_cmpuint(shift.run, ==, 3);
  g_assert_cmpfloat_with_epsilon(shift.size, -6, 1e-9);
}

/* The largest difference between neighbours is the 12 into the second run. */
static void
test_stray_run(void)
{
  const double costs[] = { 10, 22, 10, 10, 10, 10, 20, 20, 20, 20 };

  g_assert_cmpuint(ember_trend_find_shift(costs, G_N_ELEMENTS(costs)).run, ==, 6);
}

static void
test_no_move(void)
{
  g_assert_cmpfloat(ember_trend_find_shift((double[]){ 0.1, 0.1, 0.1, 0.1 }, 4).size, ==, 0);
  g_assert_cmpfloat(ember_trend_find_shift((double[]){ 5 }, 1).size, ==, 0);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/trend/step", test_step);
  g_test_add_func("/trend/fall-in-the-last-run", test_fall_in_the_last_run);
  g_test_add_func("/trend/stray-run", test_stray_run);
  g_test_add_func("/trend/no-move", test_no_move);
  return g_test_run();
}
