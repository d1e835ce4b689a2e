/* Whatever is packed comes back, also under other ids. */
#include "ember-positions.h"

enum {
  N_RECORDS = 2000,
  N_FUNCTIONS = 7,
  N_EVENTS = 3,
  N_FILES = 40
};

typedef struct {
  EmberPosition positions[N_RECORDS];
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

static EmberPlace
pick_place(GRand *random, EmberStrings *strings)
{
  g_autofree char *file = g_strdup_printf("%d.c", g_rand_int_range(random, 0, N_FILES));
  const guint32 line = (guint32) pick_number(random);

  return (EmberPlace){ ember_strings_intern(strings, ember_text(file)), line, pick_number(random) };
}

static EmberPositions *
pack_sample(Sample *sample, EmberStrings *strings)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(1);
  EmberPositionPacker *packer = ember_position_packer_new();

  for (guint at = 0; at < N_RECORDS; at++) {
    EmberPosition *position = &sample->positions[at];

    position->kind = g_rand_int_range(random, 0, 4);
    position->function = at / 10 % N_FUNCTIONS;
    position->place = at % 3 == 1 ? position[-1].place : pick_place(random, strings);
    position->target_function = g_rand_int_range(random, 0, N_FUNCTIONS);
    position->target = pick_place(random, strings);
    position->count = pick_number(random);
    position->executed = pick_number(random);
    position->costs = sample->costs[at];
    position->n_costs = g_rand_int_range(random, 0, N_EVENTS + 1);
    for (guint32 event = 0; event < position->n_costs; event++)
      sample->costs[at][event] = pick_number(random);
    ember_position_packer_add(packer, position);
  }
  return ember_position_packer_finish(packer);
}

static void
assert_same_place(const EmberPlace *place, const EmberPlace *expected, const EmberRemap *remap)
{
  g_assert_true(place->file == ember_strings_intern(remap->strings, ember_text(expected->file)));
  g_assert_cmpuint(place->line, ==, expected->line);
  g_assert_cmpuint(place->address, ==, expected->address);
}

static void
check_next(const EmberPosition *position, gpointer user_data)
{
  Sample *sample = user_data;
  const EmberRemap *remap = sample->remap;
  const EmberPosition *expected;

  do
    expected = &sample->positions[sample->next++ % N_RECORDS];
  while (sample->only_function != EMBER_NONE && expected->function != sample->only_function);

  g_assert_cmpint(position->kind, ==, expected->kind);
  g_assert_cmpuint(position->function, ==, remap->functions[expected->function]);
  assert_same_place(&position->place, &expected->place, remap);
  for (guint32 event = 0; event < N_EVENTS; event++) {
    const guint32 now = remap->events[event];

    g_assert_cmpint(now < position->n_costs ? position->costs[now] : 0, ==, expected->costs[event]);
  }
  if (expected->kind == EMBER_POSITION_SELF)
    return;
  g_assert_cmpuint(position->target_function, ==, remap->functions[expected->target_function]);
  assert_same_place(&position->target, &expected->target, remap);
  g_assert_cmpint(position->count, ==, expected->count);
  g_assert_cmpint(position->executed, ==, expected->executed);
}

static void
test_one_function(void)
{
  g_autoptr(EmberStrings) strings = ember_strings_new();
  g_autofree Sample *sample = g_new0(Sample, 1);
  g_autoptr(EmberPositions) positions = pack_sample(sample, strings);
  const EmberRemap same = { (guint32[]){ 0, 1, 2, 3, 4, 5, 6 }, (guint32[]){ 0, 1, 2 }, strings };

  sample->remap = &same;
  sample->only_function = sample->positions[N_RECORDS - 1].function;
  ember_positions_foreach(positions, sample->only_function, check_next, sample);
  g_assert_cmpuint(sample->next, ==, N_RECORDS);
}

static void
test_remap_and_absorb(void)
{
  g_autoptr(EmberStrings) strings = ember_strings_new();
  g_autoptr(EmberStrings) other_strings = ember_strings_new();
  g_autofree Sample *sample = g_new0(Sample, 1);
  EmberPositions *positions = pack_sample(sample, strings);
  const EmberRemap remap = { (guint32[]){ 9, 9, 0, 5, 4, 3, 2 }, (guint32[]){ 4, 0, 2 },
                             other_strings };
  g_autoptr(EmberPositions) twice = ember_positions_remap(positions, &remap);

  ember_positions_absorb(twice, ember_positions_remap(positions, &remap));
  ember_positions_free(positions);
  sample->remap = &remap;
  sample->only_function = EMBER_NONE;
  ember_positions_foreach(twice, EMBER_NONE, check_next, sample);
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
