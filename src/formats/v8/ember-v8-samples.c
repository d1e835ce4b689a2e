#include "ember-v8-samples.h"

/* V8 samples a thread even while it waits. A gap that passes both of these bounds is a pause of the
 * whole process or of the profiler, about which the sample before it says nothing. */
#define PAUSE_NS 250000000
#define PAUSE_INTERVALS 50
#define GAPS_PROBED 1023U

guint32
ember_v8_add_time_event(EmberBuilder *builder)
{
  const guint32 event =
      ember_builder_add_event(builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);

  ember_builder_get_profile(builder)->events[event].elapses = TRUE;
  return event;
}

guint32
ember_v8_add_samples_event(EmberBuilder *builder)
{
  return ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
}

static int
compare_times(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const EmberV8Sample *) a)->time, ((const EmberV8Sample *) b)->time);
}

/* The median time from one sample to the next; 0 if there are too few to tell. */
static gint64
find_interval(const EmberV8Sample *samples, guint n_samples)
{
  EmberV8Sample gaps[GAPS_PROBED];
  const guint n_gaps = MIN(n_samples - 1, GAPS_PROBED);

  if (n_gaps < 3)
    return 0;
  for (guint i = 0; i < n_gaps; i++) {
    const EmberV8Sample *sample = &samples[ember_share(i, n_samples - 1, n_gaps)];

    gaps[i].time = sample[1].time - sample->time;
  }
  qsort(gaps, n_gaps, sizeof *gaps, compare_times);
  return gaps[n_gaps / 2].time;
}

static gint64
find_length(gint64 gap, gint64 interval)
{
  return interval > 0 && gap >= PAUSE_NS && gap / PAUSE_INTERVALS >= interval ? interval : gap;
}

void
ember_v8_add_samples(EmberBuilder *builder, guint32 part, GArray *samples, gint64 end_time)
{
  if (samples->len == 0)
    return;
  ember_v8_add_time_event(builder);
  ember_v8_add_samples_event(builder);
  g_array_sort(samples, compare_times);

  const EmberV8Sample *first = &g_array_index(samples, EmberV8Sample, 0);
  const EmberV8Sample *last = first + samples->len - 1;
  const gint64 interval = find_interval(first, samples->len);

  if (end_time == EMBER_NO_TIME)
    end_time = ember_v8_add_time(last->time, (last->time - first->time) / MAX(last - first, 1));
  end_time = MAX(ember_v8_add_time(end_time, 0), last->time);

  for (const EmberV8Sample *sample = first; sample <= last; sample++) {
    const gint64 next = sample < last ? sample[1].time : end_time;
    const gint64 end = sample->time + find_length(next - sample->time, interval);
    const gint64 costs[] = {
      [EMBER_V8_TIME] = end - sample->time, [EMBER_V8_SAMPLES] = sample->count
    };

    ember_builder_add_sample(builder, &(EmberSample){ .part = part,
                                                      .node = sample->node,
                                                      .costs = costs,
                                                      .n_costs = EMBER_V8_N_EVENTS,
                                                      .timed = TRUE,
                                                      .start = sample->time,
                                                      .end = end });
  }

  /* A lone sample has no interval, and still shows where the program was. */
  if (first->time == end_time && ember_builder_get_profile(builder)->n_parts == 1)
    ember_builder_get_profile(builder)->default_event = EMBER_V8_SAMPLES;
}
