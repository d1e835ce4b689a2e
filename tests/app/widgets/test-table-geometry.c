/* The arithmetic of a table. It needs no display. */
#include "ember-table-geometry.h"

/* The width that each column gets, or "-" if it is left out. */
static void
assert_fit(int room, const char *expected)
{
  EmberColumnFit columns[] = {
    { .width = 50, .wanted = TRUE },
    { .width = 200, .wanted = TRUE, .can_shrink = TRUE },
    { .width = 999 },
    { .width = 40, .wanted = TRUE, .gives_way = TRUE, .needs_next = TRUE },
    { .width = 60, .wanted = TRUE, .gives_way = TRUE },
    { .width = 10, .wanted = TRUE, .gives_way = TRUE },
  };
  g_autoptr(GString) text = g_string_new(NULL);

  ember_fit_columns(columns, G_N_ELEMENTS(columns), room);
  for (gsize i = 0; i < G_N_ELEMENTS(columns); i++) {
    if (columns[i].shown)
      g_string_append_printf(text, "%d ", columns[i].width - columns[i].given_up);
    else
      g_string_append(text, "- ");
  }
  g_assert_cmpstr(g_strchomp(text->str), ==, expected);
}

static void
test_columns_give_way(void)
{
  assert_fit(360, "50 200 - 40 60 10");
  assert_fit(359, "50 200 - 40 60 -");
  /* The pair goes together, and the narrow column after it does not take its place. */
  assert_fit(349, "50 200 - - - -");
}

static void
test_names_shrink(void)
{
  assert_fit(250, "50 200 - - - -");
  assert_fit(150, "50 100 - - - -");
  /* The table scrolls sideways in any case. */
  assert_fit(149, "50 200 - - - -");
}

static void
test_digits(void)
{
  g_assert_cmpuint(ember_count_digits(NULL), ==, 1);
  g_assert_cmpuint(ember_count_digits("1,234,567"), ==, 9);
  g_assert_cmpuint(ember_count_digits("+12.5%"), ==, 7);
}

static void
test_steps(void)
{
  const EmberRowBudget budget = { .with_widgets = 200, .most_added = 30, .most_dropped = 20 };

  g_assert_cmpuint(ember_step_length(0, 1000, budget), ==, 30);
  g_assert_cmpuint(ember_step_length(30, 40, budget), ==, 40);
  g_assert_cmpuint(ember_step_length(210, 1000000, budget), ==, 1000000);
  g_assert_cmpuint(ember_step_length(1000000, 300, budget), ==, 300);
  g_assert_cmpuint(ember_step_length(1000000, 5, budget), ==, 180);
  g_assert_cmpuint(ember_step_length(25, 5, budget), ==, 5);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/table-geometry/columns-give-way", test_columns_give_way);
  g_test_add_func("/table-geometry/names-shrink", test_names_shrink);
  g_test_add_func("/table-geometry/digits", test_digits);
  g_test_add_func("/table-geometry/steps", test_steps);
  return g_test_run();
}
