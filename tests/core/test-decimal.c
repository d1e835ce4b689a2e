#include "ember-decimal.h"

static void
test_parse(void)
{
  static const struct {
    const char *text;
    int power;
    gint64 value;
  } cases[] = {
    { "0", 9, 0 },
    { "42", 0, 42 },
    { "1.5", 3, 1500 },
    { "2.", 0, 2 },
    { ".25", 2, 25 },
    { "-1.5", 0, -2 },
    { "0.49", 0, 0 },
    { "0.5", 0, 1 },
    { "1e-05", 9, 10000 },
    { "12E2", 0, 1200 },
    { "1500", -3, 2 },
    { "1e-400", 0, 0 },
    { "0e99999", 0, 0 },
    /* A double cannot hold these. */
    { "1700000000123456.789", 3, 1700000000123456789 },
    { "9223372036854775807", 0, G_MAXINT64 },
  };
  static const char *const refused[] = { "",    "-",    ".",   "1e",
                                         "1 ",  "0x10", "1,5", "9223372036854775808",
                                         "1e19" };
  gint64 value = 0;

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_assert_true(ember_decimal_parse(ember_text(cases[i].text), cases[i].power, &value));
    g_assert_cmpint(value, ==, cases[i].value);
  }
  for (gsize i = 0; i < G_N_ELEMENTS(refused); i++)
    g_assert_false(ember_decimal_parse(ember_text(refused[i]), 0, &value));
}

static void
test_places(void)
{
  g_assert_cmpuint(ember_decimal_count_places(EMBER_TEXT("1.250")), ==, 2);
  g_assert_cmpuint(ember_decimal_count_places(EMBER_TEXT("2.")), ==, 0);
  g_assert_cmpuint(ember_decimal_count_places(EMBER_TEXT("0.000")), ==, 0);
  g_assert_cmpuint(ember_decimal_count_places(EMBER_TEXT("1.5e1")), ==, 0);
  g_assert_cmpuint(ember_decimal_count_places(EMBER_TEXT("15e-3")), ==, 3);
}

static void
test_format(void)
{
  char buffer[EMBER_DECIMAL_SIZE];

  g_assert_cmpstr(ember_decimal_format(buffer, 0, 3), ==, "0");
  g_assert_cmpstr(ember_decimal_format(buffer, 1500, 3), ==, "1.5");
  g_assert_cmpstr(ember_decimal_format(buffer, -25, 4), ==, "-0.0025");
  g_assert_cmpstr(ember_decimal_format(buffer, 1000, 2), ==, "10");
  g_assert_cmpstr(ember_decimal_format(buffer, G_MININT64, 0), ==, "-9223372036854775808");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/decimal/parse", test_parse);
  g_test_add_func("/decimal/places", test_places);
  g_test_add_func("/decimal/format", test_format);
  return g_test_run();
}
