#include "ember-jfr-costs.h"

#include "ember-accuracy.h"
#include "ember-draft.h"
#include "ember-jfr-stacks.h"

#include <glib/gi18n.h>

/* The profile's events, in their order. The first that a file has is its default. */
typedef enum {
  SAMPLES,
  CPU,
  NATIVE_SAMPLES,
  WALL_SAMPLES,
  ALLOCATED,
  ALLOCATED_BY_TLAB, /* the same bytes again, so it counts only in a file without the above */
  MONITOR_ENTER,
  MONITOR_WAIT,
  PARK,
  SLEEP,
  SOCKET_IO,
  FILE_IO,
  NATIVE_LOCK,
  NATIVE_ALLOCATED,
  N_EVENTS,
} Event;

typedef enum {
  MEASURE_SAMPLES,
  MEASURE_PERIODS, /* samples, each of a stated time */
  MEASURE_BYTES,   /* samples, each of which stands for so many bytes */
  MEASURE_WAITS,
} Measure;

static const struct {
  const char *name;
  const char *title;
  Measure measure;
} events[N_EVENTS] = {
  [SAMPLES] = { "samples", N_("Execution samples"), MEASURE_SAMPLES },
  [CPU] = { "cpu", N_("CPU time"), MEASURE_PERIODS },
  [NATIVE_SAMPLES] = { "native-samples", N_("Samples in native methods"), MEASURE_SAMPLES },
  [WALL_SAMPLES] = { "wall-samples", N_("Wall-clock samples"), MEASURE_SAMPLES },
  [ALLOCATED] = { "allocated", N_("Allocated bytes"), MEASURE_BYTES },
  [ALLOCATED_BY_TLAB] = { "allocated", N_("Allocated bytes"), MEASURE_BYTES },
  [MONITOR_ENTER] = { "monitor-enter", N_("Blocked on a synchronized lock"), MEASURE_WAITS },
  [MONITOR_WAIT] = { "monitor-wait", N_("Waiting in Object.wait"), MEASURE_WAITS },
  [PARK] = { "park", N_("Parked on a lock, queue or future"), MEASURE_WAITS },
  [SLEEP] = { "sleep", N_("Sleeping"), MEASURE_WAITS },
  [SOCKET_IO] = { "socket-io", N_("Waiting for a socket"), MEASURE_WAITS },
  [FILE_IO] = { "file-io", N_("Waiting for a file"), MEASURE_WAITS },
  [NATIVE_LOCK] = { "native-lock", N_("Blocked on a native lock"), MEASURE_WAITS },
  [NATIVE_ALLOCATED] = { "native-allocated", N_("Bytes from malloc"), MEASURE_BYTES },
};

struct _EmberJfrCostRule {
  const char *type_name;
  Event event;
  EmberJfrFieldId cost_field; /* without one, the cost is 1 */
  EmberJfrFieldId class_field;
};

static const EmberJfrCostRule rules[] = {
  { "jdk.ExecutionSample", SAMPLES },
  { "jdk.CPUTimeSample", CPU, EMBER_JFR_SAMPLING_PERIOD },
  { "jdk.NativeMethodSample", NATIVE_SAMPLES },
  { "profiler.WallClockSample", WALL_SAMPLES, EMBER_JFR_SAMPLES },
  { "jdk.ObjectAllocationSample", ALLOCATED, EMBER_JFR_WEIGHT, EMBER_JFR_OBJECT_CLASS },
  { "jdk.ObjectAllocationInNewTLAB", ALLOCATED_BY_TLAB, EMBER_JFR_TLAB_SIZE,
    EMBER_JFR_OBJECT_CLASS },
  { "jdk.ObjectAllocationOutsideTLAB", ALLOCATED_BY_TLAB, EMBER_JFR_ALLOCATION_SIZE,
    EMBER_JFR_OBJECT_CLASS },
  { "jdk.JavaMonitorEnter", MONITOR_ENTER, EMBER_JFR_DURATION, EMBER_JFR_MONITOR_CLASS },
  { "jdk.JavaMonitorWait", MONITOR_WAIT, EMBER_JFR_DURATION, EMBER_JFR_MONITOR_CLASS },
  { "jdk.ThreadPark", PARK, EMBER_JFR_DURATION, EMBER_JFR_PARKED_CLASS },
  { "jdk.ThreadSleep", SLEEP, EMBER_JFR_DURATION },
  { "jdk.SocketRead", SOCKET_IO, EMBER_JFR_DURATION },
  { "jdk.SocketWrite", SOCKET_IO, EMBER_JFR_DURATION },
  { "jdk.FileRead", FILE_IO, EMBER_JFR_DURATION },
  { "jdk.FileWrite", FILE_IO, EMBER_JFR_DURATION },
  { "jdk.FileForce", FILE_IO, EMBER_JFR_DURATION },
  { "profiler.NativeLock", NATIVE_LOCK, EMBER_JFR_DURATION },
  { "profiler.Malloc", NATIVE_ALLOCATED, EMBER_JFR_SIZE },
};

struct _EmberJfrCosts {
  EmberReader *reader;
  EmberJfrStacks *stacks;
  EmberDraft drafts[N_EVENTS]; /* only their rows, which have the builder's nodes */
  gboolean has_classes;
};

const EmberJfrCostRule *
ember_jfr_cost_rule_find(const char *type_name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
    if (g_str_equal(rules[i].type_name, type_name))
      return &rules[i];
  }
  return NULL;
}

EmberJfrCosts *
ember_jfr_costs_new(EmberReader *reader)
{
  EmberJfrCosts *self = g_new0(EmberJfrCosts, 1);

  self->reader = reader;
  self->stacks = ember_jfr_stacks_new(reader);
  for (Event event = 0; event < N_EVENTS; event++)
    ember_draft_init(&self->drafts[event], reader);
  return self;
}

void
ember_jfr_costs_free(EmberJfrCosts *self)
{
  for (Event event = 0; event < N_EVENTS; event++)
    ember_draft_clear(&self->drafts[event]);
  ember_jfr_stacks_free(self->stacks);
  g_free(self);
}

static gboolean
counts(const EmberJfrCosts *self, Event event)
{
  return event != ALLOCATED_BY_TLAB || self->drafts[ALLOCATED].n_rows == 0;
}

static gboolean
is_time(Measure measure)
{
  return measure == MEASURE_PERIODS || measure == MEASURE_WAITS;
}

void
ember_jfr_costs_add(EmberJfrCosts *self, const EmberJfrChunk *chunk, const EmberJfrCostRule *rule,
                    const EmberJfrStruct *event)
{
  const Measure measure = events[rule->event].measure;
  EmberDraftRow row = { .count = 1, .weight = 1 };

  if (!counts(self, rule->event))
    return;
  if (rule->cost_field != EMBER_JFR_OTHER_FIELD)
    row.weight = ember_jfr_get_number(event, rule->cost_field);
  /* Where async-profiler samples single objects, it leaves the size of the buffer at 0. */
  if (row.weight == 0 && rule->cost_field == EMBER_JFR_TLAB_SIZE)
    row.weight = ember_jfr_get_number(event, EMBER_JFR_ALLOCATION_SIZE);
  if (is_time(measure))
    row.weight = ember_jfr_chunk_convert_ticks(chunk, row.weight);
  /* A clock that differs between cores can make a short wait negative. */
  if (row.weight <= 0)
    return;

  row.part = ember_jfr_stacks_get_part(self->stacks, chunk, event, rule->class_field);
  row.node = ember_jfr_stacks_get_node(self->stacks, chunk, event);
  row.start = ember_jfr_chunk_get_time(chunk, event);
  row.end = row.start + (measure == MEASURE_WAITS ? row.weight : 0);
  ember_draft_add_row(&self->drafts[rule->event], &row);
  self->has_classes |= rule->class_field != EMBER_JFR_OTHER_FIELD;
}

static void
add_event(EmberBuilder *builder, Event event, const EmberDraft *draft)
{
  const Measure measure = events[event].measure;
  const guint32 id = ember_builder_add_event(builder, ember_text(events[event].name),
                                             is_time(measure)           ? EMBER_UNIT_NANOSECONDS
                                             : measure == MEASURE_BYTES ? EMBER_UNIT_BYTES
                                                                        : EMBER_UNIT_SAMPLES);
  EmberEvent *info = &ember_builder_get_profile(builder)->events[id];
  gint64 costs[N_EVENTS] = { 0 };
  double n_samples = 0;

  info->title = ember_builder_intern(builder, ember_text(_(events[event].title)));
  info->elapses = is_time(measure);
  for (guint32 i = 0; i < draft->n_rows; i++) {
    const EmberDraftRow *row = &draft->rows[i];
    const EmberSample sample = { .part = row->part,
                                 .node = row->node,
                                 .costs = costs,
                                 .n_costs = id + 1,
                                 .timed = TRUE,
                                 .start = row->start,
                                 .end = row->end };

    costs[id] = row->weight;
    n_samples += (double) (measure == MEASURE_SAMPLES ? row->weight : row->count);
    if (measure == MEASURE_PERIODS)
      ember_builder_add_periodic_sample(builder, &sample, id, row->weight);
    else
      ember_builder_add_sample(builder, &sample);
  }
  if (measure == MEASURE_WAITS)
    info->accuracy = EMBER_ACCURACY_MEASURED;
  else
    ember_builder_count_samples(builder, id, n_samples);
}

gboolean
ember_jfr_costs_finish(EmberJfrCosts *self)
{
  EmberBuilder *builder = self->reader->builder;

  for (Event event = 0; event < N_EVENTS; event++) {
    if (self->drafts[event].n_rows > 0 && counts(self, event))
      add_event(builder, event, &self->drafts[event]);
  }
  if (self->has_classes)
    ember_builder_add_note(builder, EMBER_TEXT(EMBER_NOTE_LABEL),
                           EMBER_TEXT(EMBER_JFR_CLASS_LABEL));
  return ember_builder_get_profile(builder)->n_events > 0;
}
