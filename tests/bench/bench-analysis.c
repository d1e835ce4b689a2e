/* Times steps that happen inside the program, for run.py. Prints lines of "STEP SECONDS". */
#include "ember-load.h"
#include "ember-painter.h"
#include "ember-ranking.h"

#include <stdlib.h>

static void
report(const char *step, gint64 start)
{
  g_print("%s %f\n", step, (double) (g_get_monotonic_time() - start) / G_USEC_PER_SEC);
}

G_GNUC_NORETURN static void
fail(const char *message)
{
  g_printerr("%s\n", message);
  exit(EXIT_FAILURE);
}

static EmberSnapshot *
take_snapshot(const EmberQuery *query)
{
  GError *error = NULL;
  EmberSnapshot *snapshot = ember_snapshot_new(query, NULL, &error);

  if (snapshot == NULL)
    fail(error->message);
  return snapshot;
}

static void
time_query(const char *step, const EmberQuery *query)
{
  const gint64 start = g_get_monotonic_time();
  EmberSnapshot *snapshot = take_snapshot(query);

  report(step, start);
  ember_snapshot_unref(snapshot);
}

/* Switches each part off in turn, and on again. */
static void
time_toggles(const EmberSnapshot *opened)
{
  g_autoptr(EmberQuery) query = ember_query_copy(opened->query);

  for (guint32 step = 0; step < 2 * opened->profile->n_parts; step++) {
    query->active_parts[step / 2] = !query->active_parts[step / 2];
    time_query("toggle", query);
  }
}

/* A function that is on many stacks but not on all: the first to cost under half of the total. */
static const char *
pick_function(const EmberSnapshot *snapshot)
{
  g_autofree guint32 *functions = g_memdup2(snapshot->listed, snapshot->n_listed * sizeof(guint32));
  guint32 rank = 0;

  ember_snapshot_sort(snapshot, functions, snapshot->n_listed, EMBER_SORT_INCLUSIVE);
  while (rank + 1 < snapshot->n_listed &&
         snapshot->costs[functions[rank]].inclusive > snapshot->total / 2)
    rank++;
  return snapshot->profile->functions[functions[rank]].name;
}

static void
time_filters(const EmberSnapshot *opened)
{
  const EmberProfile *profile = opened->profile;
  g_autofree char *pattern = g_regex_escape_string(pick_function(opened), -1);
  g_autoptr(EmberQuery) middle = ember_query_copy(opened->query);

  for (EmberFilterKind kind = EMBER_FILTER_FOCUS; kind <= EMBER_FILTER_PRUNE; kind++) {
    const char *argument = kind == EMBER_FILTER_PRUNE                ? "0.1"
                           : kind == EMBER_FILTER_COLLAPSE_RECURSION ? NULL
                                                                     : pattern;
    g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);
    g_autoptr(EmberQuery) query = ember_query_copy(opened->query);

    ember_query_add_filter(query, filter);
    time_query(ember_filter_kind_to_string(kind), query);
  }
  middle->time_from = profile->start_time + (profile->end_time - profile->start_time) / 4;
  middle->time_to = profile->end_time - (profile->end_time - profile->start_time) / 4;
  time_query("range", middle);
}

/* The first frame also grows the tree and shapes the labels, so it is the second that is timed. */
static void
time_frame(const EmberSnapshot *snapshot, EmberLayoutKind kind, int width)
{
  const EmberViewport viewport = {
    .width = width, .height = width * 9.0 / 16, .row_height = 20, .min_size = 1, .gather_rest = TRUE
  };
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_RGB24, width, width * 9 / 16);
  cairo_t *cr = cairo_create(surface);
  PangoContext *context = pango_cairo_create_context(cr);
  g_autoptr(EmberLabels) labels = ember_labels_new(context);
  g_autoptr(EmberLayout) layout = ember_layout_new(
      ember_tree_new(snapshot, EMBER_TREE_TOP_DOWN, EMBER_NONE), kind, EMBER_ORDER_HEAVIEST);
  g_autofree char *step =
      g_strdup_printf("%s %d", kind == EMBER_LAYOUT_FLAME ? "flame" : "treemap", width);
  gint64 start = 0;

  for (int frame = 0; frame < 2; frame++) {
    start = g_get_monotonic_time();
    ember_layout_update(layout, EMBER_ZOOM_ON(EMBER_ROOT), &viewport);
    ember_paint_layout(cr, layout, &(EmberFrameStyle){ 0 }, labels, 1);
  }
  report(step, start);
  g_object_unref(context);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static void
time_frames(const EmberSnapshot *opened)
{
  for (int width = 960; width <= 3840; width *= 2) {
    time_frame(opened, EMBER_LAYOUT_FLAME, width);
    time_frame(opened, EMBER_LAYOUT_TREEMAP, width);
  }
}

typedef void (*Work)(const EmberSnapshot *opened);

static Work
find_work(const char *name)
{
  if (g_str_equal(name, "toggle"))
    return time_toggles;
  if (g_str_equal(name, "filter"))
    return time_filters;
  return g_str_equal(name, "draw") ? time_frames : NULL;
}

int
main(int argc, char **argv)
{
  const EmberLoadOptions options = { .keep = EMBER_KEEP_ALL };
  const Work work = argc > 3 ? find_work(argv[1]) : NULL;
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberQuery) query = NULL;
  g_autoptr(EmberSnapshot) opened = NULL;
  GError *error = NULL;

  if (work == NULL)
    fail("Usage: bench-analysis toggle|filter|draw REPEAT FILE...");
  profile = ember_load((const char *const *) argv + 3, &options, NULL, &error);
  if (profile == NULL)
    fail(error->message);
  query = ember_query_new(profile);
  opened = take_snapshot(query);

  if (profile->features & EMBER_HAS_STACKS)
    g_print("nodes %u\n", ember_snapshot_get_stacks(opened)->frames->length);
  for (gint64 left = g_ascii_strtoll(argv[2], NULL, 10); left > 0; left--)
    work(opened);
  return EXIT_SUCCESS;
}
