#include "ember-perf-events.h"

#include "ember-accuracy.h"
#include "ember-limits.h"
#include "ember-thread-state.h"

#include <glib/gi18n.h>

#define NS_PER_SECOND 1000000000U
/* A timer may fire late, above all in a virtual machine. */
#define REACH_IN_PERIODS 4

typedef enum {
  PACE_NONE,
  PACE_CLOCK,
  PACE_CYCLES,
} Pace;

struct _EmberPerfEvents {
  EmberBuilder *builder;
  const EmberPerfSetup *setup;
  const EmberPerfAttr *pacer; /* the first that measures running, or NULL */
  guint32 samples;
  /* These two are by attribute. */
  guint32 events[EMBER_MAX_EVENTS];
  guint64 n_samples[EMBER_MAX_EVENTS];
  gint64 costs[EMBER_MAX_EVENTS];
};

static gboolean
is_software(const EmberPerfAttr *attr, guint64 config)
{
  return attr->type == PERF_TYPE_SOFTWARE && attr->config == config;
}

static gboolean
is_clock(const EmberPerfAttr *attr)
{
  return is_software(attr, PERF_COUNT_SW_CPU_CLOCK) || is_software(attr, PERF_COUNT_SW_TASK_CLOCK);
}

static Pace
get_pace(const EmberPerfAttr *attr)
{
  if (is_clock(attr))
    return PACE_CLOCK;
  if (attr->type == PERF_TYPE_HARDWARE)
    return (guint32) attr->config == PERF_COUNT_HW_CPU_CYCLES ? PACE_CYCLES : PACE_NONE;
  /* A CPU's own event, such as "armv8_pmuv3_0/cycles/" or "cpu_core/cpu-cycles/". */
  return strstr(attr->name, "/cycles") != NULL || strstr(attr->name, "/cpu-cycles") != NULL ||
                 strstr(attr->name, "/cpu_cycles") != NULL
             ? PACE_CYCLES
             : PACE_NONE;
}

gboolean
ember_perf_attr_is_sched_switch(const EmberPerfAttr *attr)
{
  return attr->type == PERF_TYPE_TRACEPOINT && g_str_has_prefix(attr->name, "sched:sched_switch");
}

gboolean
ember_perf_attr_samples_switches(const EmberPerfAttr *attr)
{
  return is_software(attr, PERF_COUNT_SW_CONTEXT_SWITCHES) || ember_perf_attr_is_sched_switch(attr);
}

/* "offcpu-time" is what perf record --off-cpu adds. */
static guint32
add_event(EmberBuilder *builder, const EmberPerfAttr *attr)
{
  const gboolean is_time = is_clock(attr) || g_str_equal(attr->name, "offcpu-time");

  return ember_builder_add_event(builder, ember_text(attr->name),
                                 is_time ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_COUNT);
}

EmberPerfEvents *
ember_perf_events_new(EmberBuilder *builder, const EmberPerfSetup *setup)
{
  EmberPerfEvents *self = g_new0(EmberPerfEvents, 1);

  self->builder = builder;
  self->setup = setup;
  memset(self->events, 0xff, sizeof self->events);
  for (guint i = 0; i < setup->attrs->len; i++) {
    const EmberPerfAttr *attr = setup->attrs->pdata[i];

    /* perf opens this one only for the records that come with it. */
    if (!is_software(attr, PERF_COUNT_SW_DUMMY))
      self->events[i] = add_event(builder, attr);
    if (self->pacer == NULL && get_pace(attr) != PACE_NONE)
      self->pacer = attr;
  }
  self->samples = ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  return self;
}

void
ember_perf_events_free(EmberPerfEvents *self)
{
  g_free(self);
}

gboolean
ember_perf_events_measures_running(const EmberPerfEvents *self, const EmberPerfAttr *attr)
{
  return attr == self->pacer || (self->pacer != NULL && get_pace(self->pacer) == PACE_CYCLES &&
                                 get_pace(attr) == PACE_CYCLES);
}

gint64
ember_perf_events_get_reach(const EmberPerfEvents *self)
{
  const EmberPerfAttr *pacer = self->pacer;

  if (pacer == NULL)
    return 0;
  if (pacer->has_frequency)
    return REACH_IN_PERIODS * (gint64) (NS_PER_SECOND / CLAMP(pacer->period, 1, NS_PER_SECOND));
  /* How long a number of cycles takes is not known. */
  return get_pace(pacer) == PACE_CLOCK
             ? REACH_IN_PERIODS * (gint64) CLAMP(pacer->period, 1, G_MAXINT64 / REACH_IN_PERIODS)
             : G_MAXINT64;
}

void
ember_perf_events_add_sample(EmberPerfEvents *self, const EmberPerfAttr *attr, guint64 period,
                             EmberSample *sample)
{
  guint32 *event = &self->events[attr->index];

  if (G_UNLIKELY(*event == EMBER_NONE))
    *event = add_event(self->builder, attr);
  if (G_UNLIKELY(period > G_MAXINT64)) {
    ember_builder_fail(self->builder, EMBER_ERROR_OVERFLOW,
                       _("a period is more than 64 bits can hold"));
    return;
  }
  self->n_samples[attr->index]++;
  self->costs[self->samples] = 1;
  self->costs[*event] = (gint64) period;
  sample->costs = self->costs;
  sample->n_costs = MAX(*event, self->samples) + 1;
  if (is_clock(attr))
    ember_builder_add_periodic_sample(self->builder, sample, *event, (gint64) period);
  else
    ember_builder_add_sample(self->builder, sample);
  self->costs[*event] = 0;
}

static const char *
describe_call_graph(const EmberPerfAttr *attr)
{
  if (attr->sample_type & PERF_SAMPLE_STACK_USER)
    return "dwarf";
  if (attr->branch_sample_type & PERF_SAMPLE_BRANCH_CALL_STACK)
    return "lbr";
  return attr->sample_type & PERF_SAMPLE_CALLCHAIN ? "fp" : "none";
}

void
ember_perf_events_finish(EmberPerfEvents *self)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  const guint32 off_cpu = ember_profile_find_event(profile, EMBER_EVENT_OFF_CPU);
  const EmberPerfAttr *first = NULL;

  for (guint i = 0; i < self->setup->attrs->len; i++) {
    if (self->n_samples[i] == 0)
      continue;
    ember_builder_count_samples(self->builder, self->events[i], (double) self->n_samples[i]);
    if (first == NULL)
      first = self->setup->attrs->pdata[i];
  }
  if (first != NULL) {
    profile->default_event = self->events[first->index];
    ember_builder_add_note(self->builder, EMBER_TEXT("call-graph"),
                           ember_text(describe_call_graph(first)));
  }
  /* By the number of switches, a wait of a second would weigh as little as one of a microsecond. */
  if (off_cpu != EMBER_NONE && (first == NULL || ember_perf_attr_samples_switches(first)))
    profile->default_event = off_cpu;
}
