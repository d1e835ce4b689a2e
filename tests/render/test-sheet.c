/* Source laid out in rows. */
#include "ember-sheet.h"
#include "ember-test.h"

static EmberSheet *
lay_out(const EmberProfile *profile, const char *name)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const guint32 function = ember_test_find_function(profile, name);
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(snapshot, function, EMBER_BY_LINE);

  return ember_sheet_new_for_source(annotation, profile->functions[function].file, NULL);
}

/* A switch on line 1, whose case on line N is taken N times. */
static void
test_most_taken_jumps_are_drawn(void)
{
  const guint n_cases = EMBER_SHEET_LANES + 3;
  g_autoptr(GString) text = g_string_new("events: Ir\nfl=a.c\nfn=main\n1 1\n");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSheet) sheet = NULL;

  for (guint line = 2; line <= n_cases + 1; line++)
    g_string_append_printf(text, "%u 1\njump=%u %u\n1\n", line, line, line);
  profile = ember_test_load_text(text->str);
  sheet = lay_out(profile, "main");

  g_assert_cmpuint(sheet->arrows->len, ==, n_cases);
  for (guint i = 0; i < n_cases; i++) {
    const EmberSheetArrow *arrow = &g_array_index(sheet->arrows, EmberSheetArrow, i);

    g_assert_cmpuint(arrow->lane, ==, arrow->to <= 3 ? EMBER_SHEET_LANES : arrow->to - 4);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sheet/most-taken-jumps-are-drawn", test_most_taken_jumps_are_drawn);
  return g_test_run();
}
