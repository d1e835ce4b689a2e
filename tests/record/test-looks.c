#include "ember-looks.h"

#define LEVEL 0.05

/* However long the budget and whenever time runs out, the looks spend the level and no more. */
static void
test_looks_share_the_level(void)
{
  for (guint most = 1; most <= 100; most++) {
    for (guint last = 1; last <= most; last++) {
      EmberLooks looks = { LEVEL, most };
      double spent = 0;
      double level = 0;

      for (guint n_runs = 1; n_runs <= last; n_runs++) {
        level = ember_looks_take(&looks, n_runs, n_runs == last);
        spent += level;
      }
      g_assert_cmpfloat_with_epsilon(spent, LEVEL, 1e-12);
      g_assert_cmpfloat(level, >=, LEVEL / 3 - 1e-12);
    }
  }
}

static void
test_schedule(void)
{
  EmberLooks looks = { LEVEL, 30 };
  g_autoptr(GString) seen = g_string_new(NULL);

  for (guint n_runs = 1; n_runs <= 30; n_runs++) {
    const double level = ember_looks_take(&looks, n_runs, FALSE);

    if (level > 0)
      g_string_append_printf(seen, "%u:%.0f ", n_runs, 30 * level / LEVEL);
  }
  g_assert_cmpstr(seen->str, ==, "3:3 5:2 8:3 12:4 18:6 30:12 ");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/looks/share-the-level", test_looks_share_the_level);
  g_test_add_func("/looks/schedule", test_schedule);
  return g_test_run();
}
