#include "ember-naive.h"

#include "ember-stack-builder.h"
#include "ember-test.h"

static char
pick_function(GRand *random)
{
  return NAIVE_FUNCTIONS[g_rand_int_range(random, 0, sizeof NAIVE_FUNCTIONS - 1)];
}

/* Frames get lines, so that one function has several locations. */
static EmberProfile *
make_samples(GRand *random, GArray *samples)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);

  ember_builder_add_event(builder, EMBER_TEXT("cost"), EMBER_UNIT_COUNT);
  for (guint part = 0; part < NAIVE_PARTS; part++)
    ember_builder_add_part(builder, EMBER_TEXT(""));
  for (guint i = 0; i < 60; i++) {
    NaiveSample sample = { .part = i % NAIVE_PARTS };
    const int depth = g_rand_int_range(random, 1, NAIVE_DEPTH + 1);
    guint32 node = EMBER_ROOT;

    sample.time = g_rand_int_range(random, 0, NAIVE_LENGTH);
    sample.cost = g_rand_int_range(random, 1, 100);
    for (int level = 0; level < depth; level++) {
      sample.stack[level] = pick_function(random);

      const guint32 function =
          ember_builder_add_function(builder, &(EmberFunctionText){ { &sample.stack[level], 1 } });

      node =
          ember_builder_add_node(builder, node,
                                 ember_builder_add_location_at(builder, function, EMBER_TEXT(""),
                                                               g_rand_int_range(random, 1, 3), 0));
    }
    ember_builder_add_sample(builder, &(EmberSample){ sample.part, node, &sample.cost, 1,
                                                      .timed = TRUE, .start = sample.time });
    g_array_append_val(samples, sample);
  }
  return ember_builder_finish(builder, NULL);
}

/* Walks one thread a nanosecond at a time, opening and closing spans at random. */
static void
walk_thread(GRand *random, guint part, GArray *samples, GString *trace)
{
  NaiveSample now = { .part = part, .cost = 1 };
  gint64 starts[NAIVE_DEPTH];
  int depth = 0;

  for (now.time = 0; now.time <= NAIVE_LENGTH; now.time++) {
    while (depth > 0 && (now.time == NAIVE_LENGTH || g_rand_int_range(random, 0, 7) == 0)) {
      depth--;
      g_string_append_printf(
          trace, "{'ph':'X','pid':1,'tid':%u,'name':'%c','ts':%de-3,'dur':%de-3},", part + 1,
          now.stack[depth], (int) starts[depth], (int) (now.time - starts[depth]));
      now.stack[depth] = '\0';
    }
    now.calls = now.time < NAIVE_LENGTH && depth < NAIVE_DEPTH &&
                (now.time == 0 || g_rand_int_range(random, 0, 5) == 0);
    if (now.calls > 0) {
      starts[depth] = now.time;
      now.stack[depth++] = pick_function(random);
    }
    if (depth > 0)
      g_array_append_val(samples, now);
  }
}

static EmberProfile *
make_spans(GRand *random, GArray *samples)
{
  g_autoptr(GString) trace = g_string_new("[");

  for (guint part = 0; part < NAIVE_PARTS; part++)
    walk_thread(random, part, samples, trace);
  trace->str[trace->len - 1] = ']';
  return ember_test_load_json(trace->str);
}

NaiveProfile
naive_profile_new(guint32 seed)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(seed);
  GArray *samples = g_array_new(FALSE, FALSE, sizeof(NaiveSample));

  return (NaiveProfile){ seed % 2 == 0 ? make_samples(random, samples)
                                       : make_spans(random, samples),
                         samples };
}

void
naive_profile_clear(NaiveProfile *self)
{
  ember_profile_unref(self->profile);
  g_array_unref(self->samples);
}

GArray *
naive_select(const GArray *samples, const EmberQuery *query)
{
  GArray *selected = g_array_new(FALSE, FALSE, sizeof(NaiveSample));

  for (guint i = 0; i < samples->len; i++) {
    const NaiveSample *sample = &g_array_index(samples, NaiveSample, i);

    if (query->active_parts[sample->part] && sample->time >= query->time_from &&
        sample->time < query->time_to)
      g_array_append_vals(selected, sample, 1);
  }
  return selected;
}

/* The number of frames of @stack that are not below @percent of the total. */
static gsize
count_unpruned(const GArray *samples, const char *stack, double percent)
{
  const gint64 total = naive_get_node(samples, "").inclusive;
  gsize depth = 0;

  for (; stack[depth] != '\0'; depth++) {
    g_autofree char *path = g_strndup(stack, depth + 1);

    if (100.0 * naive_get_node(samples, path).inclusive < percent * total)
      break;
  }
  return depth;
}

/* Returns FALSE if the sample is removed. */
static gboolean
filter_sample(const GArray *all, NaiveSample *sample, EmberFilterKind kind, const char *functions,
              double percent)
{
  const NaiveSample old = *sample;
  const gsize depth = strlen(old.stack);
  const gsize first_match = strcspn(old.stack, functions);
  gsize length = 0;

  if (kind == EMBER_FILTER_DROP)
    return first_match == depth;
  if (kind == EMBER_FILTER_FOCUS) {
    g_strlcpy(sample->stack, old.stack + first_match, sizeof sample->stack);
    return first_match < depth;
  }

  if (kind == EMBER_FILTER_FOLD || kind == EMBER_FILTER_PRUNE) {
    length = kind == EMBER_FILTER_FOLD ? first_match : count_unpruned(all, old.stack, percent);
    sample->calls = length == depth ? old.calls : 0;
  }
  for (gsize level = 0; kind == EMBER_FILTER_HIDE && level < depth; level++) {
    if (strchr(functions, old.stack[level]) == NULL)
      sample->stack[length++] = old.stack[level];
    else if (level == depth - 1)
      sample->calls = 0;
  }
  for (gsize level = 0; kind == EMBER_FILTER_COLLAPSE_RECURSION && level < depth; level++) {
    const char *earlier = memchr(sample->stack, old.stack[level], length);

    length = earlier != NULL ? (gsize) (earlier - sample->stack) : length;
    sample->stack[length++] = old.stack[level];
  }
  if (length == 0)
    sample->stack[length++] = NAIVE_UNKNOWN;
  sample->stack[length] = '\0';
  return TRUE;
}

void
naive_filter(GArray *samples, EmberFilterKind kind, const char *functions, double percent)
{
  g_autoptr(GArray) before = g_array_copy(samples);

  g_array_set_size(samples, 0);
  for (guint i = 0; i < before->len; i++) {
    NaiveSample sample = g_array_index(before, NaiveSample, i);

    if (filter_sample(before, &sample, kind, functions, percent))
      g_array_append_val(samples, sample);
  }
}

EmberCosts
naive_get_node(const GArray *samples, const char *path)
{
  EmberCosts costs = { 0 };

  for (guint i = 0; i < samples->len; i++) {
    const NaiveSample *sample = &g_array_index(samples, NaiveSample, i);

    if (g_str_has_prefix(sample->stack, path))
      costs.inclusive += sample->cost;
    if (g_str_equal(sample->stack, path)) {
      costs.self += sample->cost;
      costs.calls += sample->calls;
    }
  }
  return costs;
}

EmberCosts
naive_get_heavy_node(const GArray *samples, const char *path)
{
  EmberCosts costs = { 0 };

  for (guint i = 0; i < samples->len; i++) {
    NaiveSample sample = g_array_index(samples, NaiveSample, i);
    const char *upwards = g_strreverse(sample.stack);
    const char *outermost = strrchr(upwards, path[0]);

    if (outermost != NULL && g_str_has_prefix(outermost, path))
      costs.inclusive += sample.cost;
    if (g_str_has_prefix(upwards, path)) {
      costs.self += sample.cost;
      costs.calls += sample.calls;
    }
  }
  return costs;
}

char
naive_get_letter(const EmberProfile *profile, guint32 function)
{
  return function == profile->unknown_function ? NAIVE_UNKNOWN
                                               : profile->functions[function].name[0];
}
