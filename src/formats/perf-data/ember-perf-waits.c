#include "ember-perf-waits.h"

#include "ember-limits.h"
#include "ember-perf-frames.h"
#include "ember-stack-builder.h"
#include "ember-thread-state.h"

/* A counter's interrupt can come just after the record of a switch. A sample this much later shows
 * that the thread is back, and that the record of its return was lost. */
#define SWITCH_NS 1000000

typedef enum {
  STATE_RUNNING,
  STATE_PREEMPTED,
  STATE_BLOCKED,
  STATE_UNSEEN,
  STATE_ENDED,
} State;

/* By state, for time whose stack was not recorded. */
static const char *const labels[] = { "[running]", "[pre-empted]", "[blocked]" };

typedef struct {
  gint64 start;
  gint64 end;
  State state;
} Stretch;

typedef struct {
  EmberPerfThread *thread;
  State state;
  gint64 since;      /* all time before this is accounted for, or is in @unplaced */
  guint32 wait_node; /* EMBER_ROOT without a stack */
  /* Stretches of running that wait for the next sample to say where. A thread is pre-empted in
   * the midst of running, so those of that kind that have no stack are among them. */
  GArray *unplaced;
  gint64 unplaced_running;
} Clock;

struct _EmberPerfWaits {
  EmberReader *reader;
  EmberPerfTasks *tasks;
  gint64 reach;
  GArray *clocks; /* by thread */
  guint32 label_nodes[G_N_ELEMENTS(labels)];
  guint32 wall;
  guint32 off_cpu;
  guint32 preempted;
  gint64 costs[EMBER_MAX_EVENTS];
};

static guint32
add_event(EmberBuilder *builder, const char *name, const char *title)
{
  const guint32 id = ember_builder_add_event(builder, ember_text(name), EMBER_UNIT_NANOSECONDS);
  EmberEvent *event = &ember_builder_get_profile(builder)->events[id];

  event->title = ember_builder_intern(builder, ember_text(title));
  event->elapses = TRUE;
  event->accuracy = EMBER_ACCURACY_MEASURED;
  return id;
}

static void
clock_clear(gpointer data)
{
  g_clear_pointer(&((Clock *) data)->unplaced, g_array_unref);
}

EmberPerfWaits *
ember_perf_waits_new(EmberReader *reader, EmberPerfTasks *tasks, gint64 reach)
{
  EmberPerfWaits *self = g_new0(EmberPerfWaits, 1);

  self->reader = reader;
  self->tasks = tasks;
  self->reach = reach;
  self->clocks = g_array_new(FALSE, TRUE, sizeof(Clock));
  g_array_set_clear_func(self->clocks, clock_clear);
  self->wall = add_event(reader->builder, EMBER_EVENT_WALL, "Time on and off the CPU");
  self->off_cpu = add_event(reader->builder, EMBER_EVENT_OFF_CPU, "Time blocked or pre-empted");
  self->preempted = add_event(reader->builder, EMBER_EVENT_PREEMPTED, "Time waiting for a CPU");
  return self;
}

void
ember_perf_waits_free(EmberPerfWaits *self)
{
  g_array_unref(self->clocks);
  g_free(self);
}

/* The idle thread stands for all CPUs at once, and -1 for any thread that is being taken down. */
static Clock *
get_clock(EmberPerfWaits *self, EmberPerfThread *thread)
{
  Clock *clock;

  if (thread->index >= self->clocks->len)
    g_array_set_size(self->clocks, thread->index + 1);
  clock = &g_array_index(self->clocks, Clock, thread->index);
  if (clock->thread == NULL)
    *clock =
        (Clock){ .thread = thread, .state = (gint32) thread->tid > 0 ? STATE_UNSEEN : STATE_ENDED };
  return clock;
}

/* At EMBER_ROOT, the time goes to the label of its state. */
static void
add_row(EmberPerfWaits *self, const Clock *clock, Stretch stretch, guint32 node)
{
  EmberBuilder *builder = self->reader->builder;
  const gint64 length = stretch.end - stretch.start;
  guint32 *label = &self->label_nodes[stretch.state];

  if (length <= 0)
    return;
  if (node == EMBER_ROOT && *label == EMBER_ROOT)
    *label = ember_perf_add_label(builder, labels[stretch.state]);
  self->costs[self->wall] = length;
  self->costs[self->off_cpu] = stretch.state != STATE_RUNNING ? length : 0;
  self->costs[self->preempted] = stretch.state == STATE_PREEMPTED ? length : 0;
  ember_builder_add_sample(
      builder, &(EmberSample){ .part = ember_perf_tasks_get_part(self->tasks, clock->thread),
                               .node = node != EMBER_ROOT ? node : *label,
                               .costs = self->costs,
                               .n_costs = MAX(self->wall, MAX(self->off_cpu, self->preempted)) + 1,
                               .timed = TRUE,
                               .start = stretch.start,
                               .end = stretch.end });
}

/* Gives the unplaced time to @node, but for the oldest running, which is beyond a sample's reach.
 * That was spent where the clock does not sample, as in the kernel for a user without privilege. */
static void
place(EmberPerfWaits *self, Clock *clock, guint32 node)
{
  gint64 excess = clock->unplaced_running - self->reach;

  if (clock->unplaced == NULL)
    return;
  for (guint i = 0; i < clock->unplaced->len; i++) {
    Stretch stretch = g_array_index(clock->unplaced, Stretch, i);

    if (excess > 0) {
      Stretch beyond = stretch;

      if (stretch.state == STATE_RUNNING) {
        beyond.end = beyond.start + MIN(excess, stretch.end - stretch.start);
        excess -= beyond.end - beyond.start;
      }
      add_row(self, clock, beyond, EMBER_ROOT);
      stretch.start = beyond.end;
    }
    add_row(self, clock, stretch, node);
  }
  self->reader->held -= clock->unplaced->len * sizeof(Stretch);
  g_array_set_size(clock->unplaced, 0);
  clock->unplaced_running = 0;
}

/* Accounts for the time up to @time in the state that the thread is in, and puts it in @state. */
static void
advance(EmberPerfWaits *self, Clock *clock, gint64 time, State state)
{
  const Stretch stretch = { clock->since, MAX(time, clock->since), clock->state };
  const guint32 node = clock->state != STATE_RUNNING ? clock->wait_node : EMBER_ROOT;

  clock->since = stretch.end;
  clock->state = state;
  if (stretch.state == STATE_UNSEEN)
    return;
  if (stretch.state != STATE_RUNNING)
    clock->wait_node = EMBER_ROOT;
  if (stretch.state == STATE_BLOCKED || node != EMBER_ROOT || self->reach == 0) {
    add_row(self, clock, stretch, node);
    return;
  }
  if (clock->unplaced == NULL)
    clock->unplaced = g_array_new(FALSE, FALSE, sizeof(Stretch));
  g_array_append_val(clock->unplaced, stretch);
  self->reader->held += sizeof stretch;
  if (stretch.state == STATE_RUNNING)
    clock->unplaced_running += stretch.end - stretch.start;
}

static gboolean
is_waiting(const Clock *clock)
{
  return clock->state == STATE_BLOCKED || clock->state == STATE_PREEMPTED;
}

void
ember_perf_waits_fork(EmberPerfWaits *self, EmberPerfThread *thread)
{
  Clock *clock = get_clock(self, thread);

  if (clock->state == STATE_ENDED && (gint32) thread->tid > 0)
    clock->state = STATE_UNSEEN;
}

void
ember_perf_waits_exec(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time)
{
  Clock *clock = get_clock(self, thread);

  ember_perf_waits_fork(self, thread);
  if (clock->state == STATE_UNSEEN)
    advance(self, clock, time, STATE_RUNNING);
}

void
ember_perf_waits_run(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time, guint32 node)
{
  Clock *clock = get_clock(self, thread);

  if (clock->state == STATE_ENDED || (is_waiting(clock) && time - clock->since < SWITCH_NS))
    return;
  advance(self, clock, time, STATE_RUNNING);
  place(self, clock, node);
}

void
ember_perf_waits_set_stack(EmberPerfWaits *self, EmberPerfThread *thread, guint32 node)
{
  Clock *clock = get_clock(self, thread);

  if (!is_waiting(clock))
    clock->wait_node = node;
}

void
ember_perf_waits_switch_out(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time,
                            gboolean was_preempted)
{
  Clock *clock = get_clock(self, thread);

  if (clock->state != STATE_ENDED)
    advance(self, clock, time, was_preempted ? STATE_PREEMPTED : STATE_BLOCKED);
}

void
ember_perf_waits_switch_in(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time)
{
  Clock *clock = get_clock(self, thread);

  if (clock->state == STATE_ENDED)
    return;
  /* The record of its leaving was lost, and with it what the thread did since it was last seen. */
  if (clock->state == STATE_RUNNING && time - clock->since >= SWITCH_NS)
    clock->state = STATE_UNSEEN;
  advance(self, clock, time, STATE_RUNNING);
}

void
ember_perf_waits_exit(EmberPerfWaits *self, EmberPerfThread *thread, gint64 time)
{
  Clock *clock = get_clock(self, thread);

  if (clock->state == STATE_ENDED)
    return;
  advance(self, clock, time, STATE_ENDED);
  place(self, clock, EMBER_ROOT);
  clock->wait_node = EMBER_ROOT;
  clock_clear(clock);
}

void
ember_perf_waits_finish(EmberPerfWaits *self, gint64 time)
{
  for (guint i = 0; i < self->clocks->len; i++) {
    const Clock *clock = &g_array_index(self->clocks, Clock, i);

    if (clock->thread != NULL)
      ember_perf_waits_exit(self, clock->thread, is_waiting(clock) ? time : clock->since);
  }
}
