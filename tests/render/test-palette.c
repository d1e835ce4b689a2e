#include "ember-palette.h"

#include <math.h>

static EmberColor
get_color(EmberColorBy by, const char *name, const char *file, const char *object)
{
  return ember_palette_function_color(&(EmberPalette){ .by = by },
                                      &(EmberFunctionInfo){ name, file, object });
}

static void
test_known_values(void)
{
  /* The OKLCH coordinates of the sRGB primaries, from CSS Color 4. */
  g_assert_cmphex(ember_color_from_oklch(0.62796, 0.25768, 29.234), ==, 0xff0000);
  g_assert_cmphex(ember_color_from_oklch(0.45201, 0.31321, 264.052), ==, 0x0000ff);
  g_assert_cmpfloat_with_epsilon(ember_color_contrast(0x000000, 0xffffff), 21, 1e-9);
  g_assert_cmpfloat_with_epsilon(ember_color_contrast(0xffffff, 0x767676), 4.54, 0.005);
}

static void
test_colors_survive_a_rebuild(void)
{
  g_assert_cmphex(get_color(EMBER_COLOR_BY_NAME, "f", "/a/x.c", "/a/x"), ==,
                  get_color(EMBER_COLOR_BY_NAME, "f'2'main", "/b/y.c", "/b/y"));
  g_assert_cmphex(get_color(EMBER_COLOR_BY_FILE, "f", "/a/x.c", ""), ==,
                  get_color(EMBER_COLOR_BY_FILE, "f", "/b/x.c", ""));
  g_assert_cmphex(get_color(EMBER_COLOR_BY_OBJECT, "f", "", "/lib/libz.so.1"), ==,
                  get_color(EMBER_COLOR_BY_OBJECT, "f", "", "/opt/libz.so.2.4"));
  g_assert_cmphex(get_color(EMBER_COLOR_BY_NAME, "f", "", ""), !=,
                  get_color(EMBER_COLOR_BY_NAME, "g", "", ""));
  g_assert_cmphex(get_color(EMBER_COLOR_BY_FILE, "f", "x.c", ""), !=,
                  get_color(EMBER_COLOR_BY_FILE, "f", "y.c", ""));
}

/* The ink is also the same on all fills of a theme, or labels would flicker between the two. */
static void
test_labels_are_readable(void)
{
  for (int i = 0; i < 6000; i++) {
    g_autofree char *text = g_strdup_printf("name%d", i);
    const EmberPalette palette = { .by = i % 3, .dark = i % 2 };
    const EmberFunctionInfo function = { text, text, text, .flags = 1 << (i % 5) };
    const EmberColor fills[] = { ember_palette_function_color(&palette, &function),
                                 ember_palette_change_color(&palette, i / 3000.0 - 1) };

    for (guint j = 0; j < G_N_ELEMENTS(fills); j++) {
      g_assert_cmpfloat(ember_color_contrast(fills[j], ember_color_ink(fills[j])), >=, 4.5);
      g_assert_cmpint(ember_color_ink(fills[j]) == 0xffffff, ==, palette.dark);
      g_assert_cmpfloat(ember_color_contrast(ember_palette_fade(&palette, fills[j]),
                                             ember_theme_get(palette.dark)->dim_text),
                        >=, 4);
    }
  }
}

static void
test_kinds_are_readable_and_apart(void)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++) {
    const EmberPalette palette = { EMBER_COLOR_BY_KIND, dark };

    for (EmberFunctionKind kind = 0; kind < EMBER_N_KINDS; kind++) {
      const EmberColor fill = ember_palette_kind_color(&palette, kind);

      g_assert_cmpint(ember_color_ink(fill) == 0xffffff, ==, dark);
      for (EmberFunctionKind other = 0; other < kind; other++) {
        const EmberColor theirs = ember_palette_kind_color(&palette, other);
        int distance = 0;

        for (int shift = 0; shift < 24; shift += 8)
          distance += abs((int) ((fill >> shift) & 0xff) - (int) ((theirs >> shift) & 0xff));
        g_assert_cmpint(distance, >=, 40);
      }
    }
  }
}

/* Red-green blindness leaves the axis from blue to yellow, so the two ends must differ on it. */
static void
test_change_needs_no_red_or_green(void)
{
  for (gboolean dark = FALSE; dark <= TRUE; dark++) {
    int last = G_MININT;

    for (int step = -4; step <= 4; step++) {
      const EmberColor color =
          ember_palette_change_color(&(EmberPalette){ .dark = dark }, step / 4.0);
      const int yellowness =
          (int) (color >> 16) + (int) ((color >> 8) & 0xff) - 2 * (int) (color & 0xff);

      g_assert_cmpint(EMBER_COMPARE(yellowness, 0), ==, EMBER_COMPARE(step, 0));
      g_assert_cmpint(yellowness, >, last);
      last = yellowness;
    }
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/palette/known-values", test_known_values);
  g_test_add_func("/palette/colors-survive-a-rebuild", test_colors_survive_a_rebuild);
  g_test_add_func("/palette/labels-are-readable", test_labels_are_readable);
  g_test_add_func("/palette/change-needs-no-red-or-green", test_change_needs_no_red_or_green);
  g_test_add_func("/palette/kinds-are-readable-and-apart", test_kinds_are_readable_and_apart);
  return g_test_run();
}
