/* Source laid out in rows. */
#include "ember-listing.h"
#include "ember-test.h"

static EmberListing *
lay_out(const EmberProfile *profile, const char *name, const char *path_map)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const guint32 function = ember_test_find_function(profile, name);
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(snapshot, function, EMBER_DETAIL_LINE);
  g_autoptr(EmberFileFinder) finder = ember_code_finder_new(
      snapshot->query, &(EmberSymbolOptions){ .maps = (const char *const[]){ path_map, NULL } });
  const char *file = profile->functions[function].file;

  return ember_listing_new_for_source(annotation, file, ember_source_file_load(finder, file, NULL));
}

/* A switch on line 1, whose case on line N is taken N times. */
static void
test_most_taken_jumps_are_drawn(void)
{
  const guint n_cases = EMBER_LISTING_LANES + 3;
  g_autoptr(GString) text = g_string_new("events: Ir\nfl=a.c\nfn=main\n1 1\n");
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberListing) listing = NULL;

  for (guint line = 2; line <= n_cases + 1; line++)
    g_string_append_printf(text, "%u 1\njump=%u %u\n1\n", line, line, line);
  profile = ember_test_load_text(text->str);
  listing = lay_out(profile, "main", NULL);

  g_assert_cmpuint(listing->arrows->len, ==, n_cases);
  for (guint i = 0; i < n_cases; i++) {
    const EmberListingArrow *arrow = &g_array_index(listing->arrows, EmberListingArrow, i);

    g_assert_cmpuint(arrow->lane, ==, arrow->to <= 3 ? EMBER_LISTING_LANES : arrow->to - 4);
  }
}

static void
test_cost_without_lines_is_at_the_first(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autofree char *lines = g_strnfill(40, '\n');
  g_autofree char *path = ember_test_folder_write(folder, "orders.py", lines, -1);
  g_autofree char *map = g_strconcat("/home/user/demo/orders/orders.py=", path, NULL);
  g_autoptr(EmberProfile) profile = ember_test_load("pstats/orders.pstats");
  g_autoptr(EmberListing) listing = lay_out(profile, "fib", map);
  const EmberListingRow *row = ember_listing_get_row(listing, listing->unplaced_row);

  g_assert_cmpuint(listing->rows->len, ==, 40);
  g_assert_cmpuint(row->position.line, ==, ember_test_get_function(profile, "fib")->line);
  g_assert_cmpint(row->entry->self, ==,
                  ember_test_get_costs(listing->annotation->snapshot, "fib").self);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/sheet/most-taken-jumps-are-drawn", test_most_taken_jumps_are_drawn);
  g_test_add_func("/sheet/cost-without-lines-is-at-the-first",
                  test_cost_without_lines_is_at_the_first);
  return g_test_run();
}
