#include "ember-builder-private.h"
#include "ember-cost-lines.h"
#include "ember-graph-builder.h"
#include "ember-merge.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

static void
add_leaf(EmberBuilder *builder, const char *part_key, const char *name, guint32 event,
         const char *cost)
{
  const guint32 function =
      ember_builder_add_function(builder, &(EmberFunctionText){ ember_text(name) });
  gint64 costs[4] = { 0 };
  const EmberSample sample = {
    .part = ember_builder_add_part(builder, ember_text(part_key)),
    .node =
        ember_builder_add_node(builder, EMBER_ROOT, ember_builder_add_location(builder, function)),
    .costs = costs,
    .n_costs = event + 1,
  };

  g_assert_true(ember_builder_parse_cost(builder, event, ember_text(cost), &costs[event]));
  ember_builder_add_sample(builder, &sample);
}

static guint32
add_count(EmberBuilder *builder, const char *name)
{
  return ember_builder_add_event(builder, ember_text(name), EMBER_UNIT_COUNT);
}

static void
assert_refused(EmberBuilder *builder, EmberError code, const char *words)
{
  g_autoptr(GError) error = NULL;

  g_assert_null(ember_builder_finish(builder, &error));
  g_assert_error(error, EMBER_ERROR, (int) code);
  ember_assert_contains(error->message, words);
}

static void
test_strings(void)
{
  g_autoptr(EmberStrings) strings = ember_strings_new();
  const char *first = ember_strings_intern(strings, EMBER_TEXT("a long enough name"));

  for (int i = 0; i < 5000; i++) {
    g_autofree char *name = g_strdup_printf("name %d", i);

    g_assert_cmpstr(ember_strings_intern(strings, ember_text(name)), ==, name);
  }
  g_assert_true(ember_strings_intern(strings, EMBER_TEXT("a long enough name")) == first);
  g_assert_cmpstr(ember_strings_intern(strings, EMBER_TEXT("eight by\0tes and more")), ==,
                  "eight by\uFFFDtes and more");
  g_assert_true(ember_strings_intern(strings, EMBER_TEXT("x\xff")) ==
                ember_strings_intern(strings, EMBER_TEXT("x\uFFFD")));
}

static void
test_absorb_matches_events_and_scales(void)
{
  EmberBuilder *first = ember_builder_new(0);
  EmberBuilder *second = ember_builder_new(0);

  add_leaf(first, "", "f", add_count(first, "a"), "1.5");
  add_leaf(first, "", "f", add_count(first, "b"), "7");
  add_leaf(second, "", "g", add_count(second, "b"), "0.25");
  add_leaf(second, "", "f", add_count(second, "a"), "2");
  ember_builder_absorb(first, second, EMBER_PARTS_APART);

  g_autoptr(EmberProfile) profile = ember_builder_finish(first, NULL);
  g_autoptr(EmberSnapshot) a = ember_test_snapshot(profile, "a");
  g_autoptr(EmberSnapshot) b = ember_test_snapshot(profile, "b");

  g_assert_cmpuint(profile->n_parts, ==, 4);
  g_assert_cmpuint(a->event->scale, ==, 1);
  ember_assert_self(a, "f", 35);
  g_assert_cmpuint(b->event->scale, ==, 2);
  ember_assert_self(b, "f", 700);
  ember_assert_self(b, "g", 25);
}

static void
add_up_positions(const EmberCostLine *cost_line, gpointer sum)
{
  *(gint64 *) sum += cost_line->costs[0];
}

static void
test_positions_follow_the_scale(void)
{
  g_autoptr(EmberProfile) lines =
      ember_test_load_text("event: samples : (samples)\nevents: samples\nfn=f\n1 3\n2 4\n");
  g_autoptr(EmberProfile) fractions = ember_test_load_text("f 0.25\n");

  for (guint32 place = 0; place < 2; place++) {
    EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);
    g_autoptr(EmberProfile) both = NULL;
    gint64 sum = 0;

    for (guint32 i = 0; i < 2; i++)
      ember_builder_add_parts(builder, i == place ? lines : fractions, (const guint8[]){ TRUE });
    both = ember_builder_finish(builder, NULL);
    ember_cost_lines_foreach(both->parts[place].cost_lines, EMBER_NONE, add_up_positions, &sum);
    g_assert_cmpint(sum, ==, 700);
  }
}

static void
test_absorb_joins_parts_by_key(void)
{
  EmberBuilder *first = ember_builder_new(0);
  EmberBuilder *second = ember_builder_new(0);

  add_leaf(first, "one", "f", add_count(first, "a"), "1");
  add_leaf(second, "two", "f", add_count(second, "a"), "10");
  add_leaf(second, "one", "g", add_count(second, "a"), "100");
  ember_builder_absorb(first, second, EMBER_PARTS_BY_KEY);

  g_autoptr(EmberProfile) profile = ember_builder_finish(first, NULL);

  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->parts[0].totals[0], ==, 101);
  g_assert_cmpint(profile->parts[1].totals[0], ==, 10);
}

static void
test_units_keep_events_apart(void)
{
  g_autoptr(EmberBuilder) builder = ember_builder_new(0);

  g_assert_cmpuint(ember_builder_add_event(builder, EMBER_TEXT("cost"), "ns"), ==, 0);
  g_assert_cmpuint(ember_builder_add_event(builder, EMBER_TEXT("cost"), "bytes"), ==, 1);
  g_assert_cmpuint(ember_builder_add_event(builder, EMBER_TEXT("cost"), "bytes"), ==, 1);
  g_assert_cmpstr(ember_builder_get_profile(builder)->events[1].name, ==, "cost (bytes)");
}

static void
test_overflow(void)
{
  static const char *const seconds[][2] = { { "f", "9000000000000000000" },
                                            { "g", "9000000000000000000" },
                                            { "g", "0.5" } };

  /* In one row, between rows, and by raising the scale. */
  for (gsize i = 0; i < G_N_ELEMENTS(seconds); i++) {
    EmberBuilder *builder = ember_builder_new(0);

    add_leaf(builder, "part", "f", add_count(builder, "a"), "9000000000000000000");
    add_leaf(builder, "part", seconds[i][0], 0, seconds[i][1]);
    assert_refused(builder, EMBER_ERROR_OVERFLOW, "64 bits");
  }
}

static void
test_limits(void)
{
  EmberBuilder *events = ember_builder_new(0);
  EmberBuilder *formulas = ember_builder_new(0);
  EmberBuilder *parts = ember_builder_new(0);
  EmberBuilder *depth = ember_builder_new(0);
  const guint32 location = ember_builder_add_unknown_location(depth);
  guint32 node = EMBER_ROOT;

  for (guint i = 0; i <= EMBER_MAX_EVENTS; i++) {
    g_autofree char *name = g_strdup_printf("e%u", i);

    add_count(events, name);
    ember_builder_add_formula(formulas, ember_text(name), EMBER_TEXT(""), EMBER_TEXT("Ir"));
  }
  assert_refused(events, EMBER_ERROR_LIMIT, "1024 events");
  assert_refused(formulas, EMBER_ERROR_LIMIT, "1024 derived events");
  for (guint i = 0; i <= EMBER_MAX_PARTS; i++)
    ember_builder_add_part(parts, EMBER_TEXT(""));
  assert_refused(parts, EMBER_ERROR_LIMIT, "200000 parts");
  for (guint i = 0; i <= EMBER_MAX_DEPTH; i++)
    node = ember_builder_add_node(depth, node, location);
  assert_refused(depth, EMBER_ERROR_LIMIT, "1000000 frames deep");
}

static void
test_notes_are_limited(void)
{
  g_autoptr(EmberBuilder) builder = ember_builder_new(0);

  for (guint i = 0; i < 300; i++) {
    g_autofree char *value = g_strdup_printf("%u", i);

    ember_builder_add_note(builder, EMBER_TEXT("note"), ember_text(value));
  }
  g_assert_cmpuint(builder->profile->notes->len, ==, 200);
  g_assert_null(builder->error);
}

/* Filling these tables would take gigabytes, so the builder is only told that one is full. */
static void
test_large_limits(void)
{
  static const struct {
    gboolean is_in_profile;
    glong offset;
    guint32 limit;
    const char *words;
  } tables[] = {
    { TRUE, G_STRUCT_OFFSET(EmberProfile, n_functions), 20000000, "20000000 functions" },
    { TRUE, G_STRUCT_OFFSET(EmberProfile, n_locations), 200000000, "200000000 lines" },
    { TRUE, G_STRUCT_OFFSET(EmberProfile, nodes.length), 200000000, "200000000 nodes" },
    { TRUE, G_STRUCT_OFFSET(EmberProfile, n_edges), 200000000, "200000000 edges" },
    { FALSE, G_STRUCT_OFFSET(EmberBuilder, n_rows), 500000000, "500000000 samples" },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(tables); i++) {
    g_autoptr(EmberBuilder) builder = ember_builder_new(0);
    gpointer owner = tables[i].is_in_profile ? (gpointer) builder->profile : builder;

    add_leaf(builder, "part", "f", add_count(builder, "a"), "1");
    ember_builder_add_call(builder, 0, (EmberEdge){ 0, 0 }, 1, NULL, 0);
    G_STRUCT_MEMBER(guint32, owner, tables[i].offset) = tables[i].limit;
    add_leaf(builder, "part", "g", 0, "1");
    if (builder->error == NULL)
      ember_builder_add_call(builder, 0, (EmberEdge){ 1, 0 }, 1, NULL, 0);
    g_assert_error(builder->error, EMBER_ERROR, EMBER_ERROR_LIMIT);
    ember_assert_contains(builder->error->message, tables[i].words);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/builder/strings", test_strings);
  g_test_add_func("/builder/absorb/events-and-scales", test_absorb_matches_events_and_scales);
  g_test_add_func("/builder/absorb/positions", test_positions_follow_the_scale);
  g_test_add_func("/builder/absorb/parts-by-key", test_absorb_joins_parts_by_key);
  g_test_add_func("/builder/units-keep-events-apart", test_units_keep_events_apart);
  g_test_add_func("/builder/overflow", test_overflow);
  g_test_add_func("/builder/limits/small", test_limits);
  g_test_add_func("/builder/limits/notes", test_notes_are_limited);
  g_test_add_func("/builder/limits/large", test_large_limits);
  return g_test_run();
}
