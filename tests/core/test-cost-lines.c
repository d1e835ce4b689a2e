/* Whatever is packed comes back, also under other ids. */
#include "ember-cost-lines.h"

enum {
  N_RECORDS = 2000,
  N_FUNCTIONS = 7,
  N_EVENTS = 3,
  N_FILES = 40
};

typedef struct {
  EmberCostLine cost_lines[N_RECORDS];
  gint64 costs[N_RECORDS][N_EVENTS];
  guint next;
  guint32 only_function;
  const EmberRemap *remap;
} Sample;

/* Of any length and either sign. */
static gint64
pick_number(GRand *random)
{
  const guint64 high = g_rand_int(random);
  const gint64 bits = (gint64) (high << 32 | g_rand_int(random));

  return bits >> g_rand_int_range(random, 0, 64);
}

static EmberPosition
pick_position(GRand *random, EmberStrings *strings)
{
  g_autofree char *file = g_strdup_printf("%d.c", g_rand_int_range(random, 0, N_FILES));
  const guint32 line = (guint32) pick_number(random);

  return (EmberPosition){ ember_strings_intern(strings, ember_text(file)), line,
                          pick_number(random) };
}

static EmberCostLines *
pack_sample(Sample *sample, EmberStrings *strings)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  EmberCostLinePacker *packer = ember_cost_line_packer_new();

  for (guint at = 0; at < N_RECORDS; at++) {
    EmberCostLine *cost_line = &sample->cost_lines[at];

    cost_line->kind = g_rand_int_range(random, 0, 4);
    cost_line->function = at / 10 % N_FUNCTIONS;
    cost_line->position = at % 3 == 1 ? cost_line[-1].position : pick_position(random, strings);
    cost_line->target_function = g_rand_int_range(random, 0, N_FUNCTIONS);
    cost_line->target = pick_position(random, strings);
    cost_line->count = pick_number(random);
    cost_line->executed = pick_number(random);
    cost_line->costs = sample->costs[at];
    cost_line->n_costs = g_rand_int_range(random, 0, N_EVENTS + 1);
    for (guint32 event = 0; event < cost_line->n_costs; event++)
      sample->costs[at][event] = pick_number(random);
    ember_cost_line_packer_add(packer, cost_line);
  }
  return ember_cost_line_packer_finish(packer);
}

static void
assert_same_position(const EmberPosition *position, const EmberPosition *expected,
                     const EmberRemap *remap)
{
  g_assert_true(position->file == ember_strings_intern(remap->strings, ember_text(expected->file)));
  g_assert_cmpuint(position->line, ==, expected->line);
  g_assert_cmpuint(position->address, ==, expected->address);
}

static void
check_next(const EmberCostLine *cost_line, gpointer user_data)
{
  Sample *sample = user_data;
  const EmberRemap *remap = sample->remap;
  const EmberCostLine *expected;

  do
    expected = &sample->cost_lines[sample->next++ % N_RECORDS];
  while (sample->only_function != EMBER_NONE && expected->function != sample->only_function);

  g_assert_cmpint(cost_line->kind, ==, expected->kind);
  g_assert_cmpuint(cost_line->function, ==, remap->functions[expected->function]);
  assert_same_position(&cost_line->position, &expected->position, remap);
  for (guint32 event = 0; event < N_EVENTS; event++) {
    const guint32 now = remap->events[event];

    g_assert_cmpint(now < cost_line->n_costs ? cost_line->costs[now] : 0, ==,
                    expected->costs[event]);
  }
  if (expected->kind == EMBER_COST_LINE_SELF)
    return;
  g_assert_cmpuint(cost_line->target_function, ==, remap->functions[expected->target_function]);
  assert_same_position(&cost_line->target, &expected->target, remap);
  g_assert_cmpint(cost_line->count, ==, expected->count);
  g_assert_cmpint(cost_line->executed, ==, expected->executed);
}

static void
test_one_function(void)
{
  g_autoptr(EmberStrings) strings = ember_strings_new();
  g_autofree Sample *sample = g_new0(Sample, 1);
  g_autoptr(EmberCostLines) cost_lines = pack_sample(sample, strings);
  const EmberRemap same = { (guint32[]){ 0, 1, 2, 3, 4, 5, 6 }, (guint32[]){ 0, 1, 2 }, strings };

  sample->remap = &same;
  sample->only_function = sample->cost_lines[N_RECORDS - 1].function;
  ember_cost_lines_foreach(cost_lines, sample->only_function, check_next, sample);
  g_assert_cmpuint(sample->next, ==, N_RECORDS);
}

static void
test_remap_and_absorb(void)
{
  g_autoptr(EmberStrings) strings = ember_strings_new();
  g_autoptr(EmberStrings) other_strings = ember_strings_new();
  g_autofree Sample *sample = g_new0(Sample, 1);
  EmberCostLines *cost_lines = pack_sample(sample, strings);
  const EmberRemap remap = { (guint32[]){ 9, 9, 0, 5, 4, 3, 2 }, (guint32[]){ 4, 0, 2 },
                             other_strings };
  g_autoptr(EmberCostLines) twice = ember_cost_lines_remap(cost_lines, &remap);

  ember_cost_lines_absorb(twice, ember_cost_lines_remap(cost_lines, &remap));
  ember_cost_lines_free(cost_lines);
  sample->remap = &remap;
  sample->only_function = EMBER_NONE;
  ember_cost_lines_foreach(twice, EMBER_NONE, check_next, sample);
  g_assert_cmpuint(sample->next, ==, 2 * N_RECORDS);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/positions/one-function", test_one_function);
  g_test_add_func("/positions/remap-and-absorb", test_remap_and_absorb);
  return g_test_run();
}
