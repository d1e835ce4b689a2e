/* What the program does with a profile once it is loaded, with the rules that its numbers obey. */
#include "ember-annotation.h"
#include "ember-call-graph.h"
#include "ember-calls.h"
#include "ember-flame-svg.h"
#include "ember-fuzz.h"
#include "ember-ranking.h"
#include "ember-snapshot-profile.h"
#include "ember-writers.h"

/* A bottom-up or estimated tree may be endless. */
#define MAX_TREE_NODES 300

static gboolean
has_negative_row(const EmberRows *rows)
{
  for (guint32 event = 0; event < rows->n_costs; event++) {
    for (guint32 row = 0; rows->costs[event] != NULL && row < rows->length; row++) {
      if (rows->costs[event][row] < 0)
        return TRUE;
    }
  }
  return FALSE;
}

static gboolean
has_negative_cost(const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_parts; i++) {
    const EmberPartInfo *part = &profile->parts[i];

    if (has_negative_row(&part->samples) || has_negative_row(&part->self_costs) ||
        has_negative_row(&part->call_costs) || has_negative_row(&part->stated_costs))
      return TRUE;
  }
  return FALSE;
}

static void
check_costs(const EmberSnapshot *snapshot)
{
  const gboolean is_bounded = !has_negative_cost(snapshot->profile);
  __int128 sum = 0;

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const EmberCosts costs = snapshot->costs[snapshot->listed[i]];

    sum += costs.self;
    if (is_bounded) {
      g_assert_cmpint(costs.self, <=, costs.inclusive);
      g_assert_cmpint(costs.inclusive, <=, snapshot->total);
    }
  }
  g_assert_true(sum == snapshot->total);
  if (is_bounded)
    g_assert_cmpint(ember_snapshot_get_stacks(snapshot)->inclusive[EMBER_ROOT], ==,
                    snapshot->total);
}

static void
walk_tree(const EmberSnapshot *snapshot, EmberTreeShape shape, guint32 function)
{
  g_autoptr(EmberTree) tree =
      ember_tree_new(snapshot, shape, shape >= EMBER_TREE_CALLERS ? function : EMBER_NONE);
  guint32 queue[MAX_TREE_NODES] = { EMBER_ROOT };
  guint length = 1;

  for (guint at = 0; at < length; at++) {
    guint32 first;
    const guint32 n_children = ember_tree_get_children(tree, queue[at], &first);
    __int128 weight = 0;

    for (guint32 child = first; child < first + n_children; child++) {
      g_assert_cmpint(ember_tree_get_node(tree, child)->weight, >=, 0);
      weight += ember_tree_get_node(tree, child)->weight;
      if (length < MAX_TREE_NODES)
        queue[length++] = child;
    }
    g_assert_true(weight <= ember_tree_get_node(tree, queue[at])->weight);
  }
}

static void
open_function(const EmberSnapshot *snapshot, guint32 function, gboolean trusts_lines,
              guint32 *choice)
{
  const EmberCallGraphOptions reach = { 2, 2, 0.01 };
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(snapshot, function, ember_fuzz_choose(choice, 2));
  __int128 self = 0;

  for (guint32 i = 0; i < annotation->n_entries; i++)
    self += annotation->entries[i].self;
  g_assert_true(self == snapshot->costs[function].self || !trusts_lines ||
                has_negative_cost(snapshot->profile));

  g_array_unref(ember_snapshot_list_callers(snapshot, function));
  g_array_unref(ember_snapshot_list_callees(snapshot, function));
  ember_call_graph_unref(ember_call_graph_new(snapshot, function, &reach));
  walk_tree(snapshot, ember_fuzz_choose(choice, EMBER_TREE_CALLEES + 1), function);
}

static EmberPanelSet *
make_panel_set(const EmberSnapshot *snapshot, guint32 function, guint32 *choice)
{
  EmberPanelSetOptions options = { .snapshot = snapshot, .function = function, .bounded = TRUE };

  options.kind = ember_fuzz_choose(choice, 2);
  options.order = ember_fuzz_choose(choice, 2);
  options.direction = ember_fuzz_choose(choice, 3);
  options.by_part = options.direction == EMBER_PANELS_TOP_DOWN && ember_fuzz_choose(choice, 2);
  return ember_panel_set_new(&options);
}

static void
lay_out(const EmberSnapshot *snapshot, guint32 function, guint32 *choice)
{
  const EmberViewport viewport = { 300, 200, 18, .min_size = 2, .gather_rest = TRUE };
  g_autoptr(EmberPanelSet) panel_set = make_panel_set(snapshot, function, choice);

  for (guint i = 0; i < panel_set->n_panels; i++) {
    EmberLayout *layout = panel_set->panels[i].layout;

    ember_layout_update(layout, EMBER_ZOOM_ON(layout->top), &viewport);
  }
}

/* Whatever a writer writes, its reader must take without a warning and with the same total. */
static void
convert(const EmberSnapshot *snapshot, gboolean trusts_lines, guint32 *choice)
{
  const EmberWriter *const *writers = ember_writers_get_all();
  const EmberWriter *writer = writers[ember_fuzz_choose(choice, g_strv_length((char **) writers))];
  g_autoptr(GOutputStream) stream = g_memory_output_stream_new_resizable();
  g_autoptr(EmberProfile) source = ember_snapshot_to_profile(
      snapshot, writer->needs_stacks ? EMBER_EXPORT_STACKS : 0, NULL, NULL);
  g_autoptr(EmberProfile) copy = NULL;
  g_autoptr(GBytes) bytes = NULL;
  g_autoptr(GError) error = NULL;
  gboolean has_total = FALSE;
  gboolean is_recognised;

  if (source == NULL || !ember_writer_write(writer, source, stream, NULL, NULL))
    return;
  if (!trusts_lines || snapshot->total <= 0 || snapshot->event->scale > 0 ||
      has_negative_cost(source))
    return;

  g_output_stream_close(stream, NULL, NULL);
  bytes = g_memory_output_stream_steal_as_bytes(G_MEMORY_OUTPUT_STREAM(stream));
  is_recognised = g_strcmp0(ember_fuzz_detect(bytes), writer->id) == 0;
  /* Folded stacks have no signature, so their names can spell that of any other format. */
  if (!is_recognised && g_str_equal(writer->id, "folded"))
    return;
  if (!is_recognised)
    g_error("What the %s writer wrote is not taken for its format: %.*s", writer->id,
            (int) MIN(g_bytes_get_size(bytes), 200), (const char *) g_bytes_get_data(bytes, NULL));
  copy = ember_load_bytes(writer->id, bytes, &(EmberLoadOptions){ 0 }, &error);
  /* Inclusive costs, which some formats add, may not fit where self costs do. */
  if (g_error_matches(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW))
    return;
  g_assert_no_error(error);
  g_assert_cmpstr(copy->warnings->len > 0 ? copy->warnings->pdata[0] : "", ==, "");

  for (guint32 event = 0; event < copy->n_events; event++) {
    __int128 total = 0;

    for (guint32 part = 0; part < copy->n_parts; part++)
      total += copy->parts[part].totals[event];
    /* A format may want ticks of time as nanoseconds. */
    has_total |=
        total == snapshot->total || total == (__int128) snapshot->total * snapshot->event->tick_ns;
  }
  if (!has_total)
    g_error("The %s writer lost the total of %" G_GINT64_FORMAT, writer->id, snapshot->total);
}

static void
add_filter(EmberQuery *query, guint32 *choice)
{
  const EmberProfile *profile = query->profile;
  const EmberFilterKind kind = ember_fuzz_choose(choice, EMBER_FILTER_PRUNE + 1);
  const char *name = profile->functions[ember_fuzz_choose(choice, profile->n_functions)].name;
  g_autoptr(EmberFilter) filter = NULL;

  if (kind == EMBER_FILTER_PRUNE || kind == EMBER_FILTER_COLLAPSE_RECURSION)
    filter = ember_filter_new(kind, kind == EMBER_FILTER_PRUNE ? "5" : NULL, NULL);
  else
    filter = ember_filter_new_exact(kind, EMBER_FIELD_NAME, name);
  ember_query_add_filter(query, filter);
}

static EmberQuery *
make_query(const EmberProfile *profile, guint32 *choice)
{
  EmberQuery *query = ember_query_new(profile);
  const char *event = profile->events[ember_fuzz_choose(choice, profile->n_events)].name;
  g_autoptr(EmberMetric) metric = ember_metric_new(profile, event, NULL, NULL);

  g_ptr_array_unref(ember_metric_list(profile, NULL));
  if (metric != NULL)
    ember_query_set_metric(query, metric);
  query->find_cycles = ember_fuzz_choose(choice, 4) != 0;
  if (ember_fuzz_choose(choice, 4) == 0)
    query->active_parts[ember_fuzz_choose(choice, profile->n_parts)] ^= 1;
  if (ember_fuzz_choose(choice, 4) == 0)
    ember_query_parse_time(query, "3us..7ms", NULL);
  while (ember_fuzz_choose(choice, 3) == 0)
    add_filter(query, choice);
  return query;
}

static void
examine(const EmberProfile *profile, gboolean trusts_lines, guint32 choice)
{
  g_autoptr(EmberQuery) query = make_query(profile, &choice);
  g_autoptr(GError) error = NULL;
  g_autoptr(EmberSnapshot) snapshot = ember_snapshot_new(query, NULL, &error);
  g_autofree guint32 *sorted = NULL;
  guint32 function;

  if (snapshot == NULL) {
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW);
    return;
  }
  check_costs(snapshot);
  if (snapshot->n_listed == 0)
    return;

  sorted = g_memdup2(snapshot->listed, snapshot->n_listed * sizeof *sorted);
  ember_snapshot_sort(snapshot, sorted, snapshot->n_listed,
                      ember_fuzz_choose(&choice, EMBER_SORT_LOCATION + 1));
  function = sorted[ember_fuzz_choose(&choice, snapshot->n_listed)];
  open_function(snapshot, function, trusts_lines, &choice);
  lay_out(snapshot, function, &choice);
  convert(snapshot, trusts_lines, &choice);
}

void
ember_fuzz_examine(const EmberProfile *profile, guint32 choice)
{
  examine(profile, TRUE, choice);
}

void
ember_fuzz_examine_forged(const EmberProfile *profile, guint32 choice)
{
  gboolean has_cost_lines = FALSE;

  for (guint32 part = 0; part < profile->n_parts; part++)
    has_cost_lines |= profile->parts[part].cost_lines != NULL;
  examine(profile, !has_cost_lines, choice);
}

static void
count_scripts(GMarkupParseContext *context, const char *element, const char **names,
              const char **values, gpointer n_scripts, GError **error)
{
  *(guint *) n_scripts += g_str_equal(element, "script");
  for (gsize i = 0; names[i] != NULL; i++)
    g_assert_false(g_str_has_prefix(names[i], "on"));
}

/* Text must have stayed text: the SVG is well-formed XML, with no script but its own. */
static void
check_svg(GBytes *svg)
{
  static const GMarkupParser parser = { .start_element = count_scripts };
  gsize size;
  const char *text = g_bytes_get_data(svg, &size);
  guint n_scripts = 0;
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, &n_scripts, NULL);
  g_autoptr(GError) error = NULL;

  g_assert_true(g_utf8_validate_len(text, size, NULL));
  for (const char *at = text; at < text + size; at = g_utf8_next_char(at)) {
    const gunichar character = g_utf8_get_char(at);

    g_assert_true(character >= ' ' || character == '\t' || character == '\n' || character == '\r');
    g_assert_true(character != 0xfffe && character != 0xffff);
  }
  if (g_markup_parse_context_parse(context, text, (gssize) size, &error))
    g_markup_parse_context_end_parse(context, &error);
  g_assert_no_error(error);
  g_assert_cmpuint(n_scripts, ==, 1);
}

void
ember_fuzz_draw(const EmberProfile *profile, const char *text, guint32 choice)
{
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberSnapshot) snapshot = ember_snapshot_new(query, NULL, NULL);
  const guint32 function = snapshot->listed[ember_fuzz_choose(&choice, snapshot->n_listed)];
  g_autoptr(EmberPanelSet) panel_set = make_panel_set(snapshot, function, &choice);
  EmberFlameSvgOptions options = ember_flame_svg_options_new(ember_fuzz_choose(&choice, 2) == 0);
  g_autoptr(GBytes) svg = NULL;

  options.title = options.subtitle = options.notes = options.name_type = options.font = text;
  options.style.count_name = text;
  options.style.short_names = ember_fuzz_choose(&choice, 2) == 0;
  svg = ember_flame_svg_write(panel_set, &options, EMBER_PICTURE_SVG, 1, NULL);
  check_svg(svg);
}
