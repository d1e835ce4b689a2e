#include "ember-perf-replay.h"

#include "ember-perf-events.h"
#include "ember-perf-frames.h"
#include "ember-perf-input.h"
#include "ember-perf-waits.h"

#include <glib/gi18n.h>

/* Between two looks at whether to stop. It also bounds the unwound stacks that wait in memory. */
#define MAX_RUN_OF_ENTRIES 1024U
/* A filter that the user asked for dropped them. */
#define MISC_LOST_TO_FILTER (1U << 15)
/* The bits of sched_switch's prev_state that say why a thread cannot run. */
#define BLOCKING_STATES 0xffU

/* The total that a counter had at its last sample. */
typedef struct {
  guint64 id;
  guint32 tid; /* 0, unless each thread has a counter of its own */
  guint64 value;
} Counter;

struct _EmberPerfReplay {
  EmberReader *reader;
  const EmberPerfSetup *setup;
  EmberSymbolizer *symbolizer;
  EmberPerfTasks *tasks;
  EmberPerfDumps *dumps;
  EmberPerfFrames *frames;
  EmberPerfChain chain;
  GHashTable *counters;
  /* By thread: a sample whose program's frames have not come yet, and the entries after it. */
  GHashTable *postponed;

  /* These wait for the first record, by when a pipe has described its events. */
  EmberPerfEvents *events;
  EmberPerfWaits *waits; /* NULL if the recording does not say when threads ran */
  /* Threads by their id alone, if it is sched_switch that says so; else NULL. */
  GHashTable *switched_out;
  gboolean has_times;

  gint64 now;
  gboolean has_switch_samples;
  /* perf 6 adds up at the end how many samples were among the lost records. */
  guint64 n_lost_records;
  guint64 n_lost_in_sum;
  guint64 n_lost_by_hardware;
  guint64 place_of_loss;
};

static guint
hash_counter(gconstpointer key)
{
  return ember_hash_pair(((const Counter *) key)->id, ((const Counter *) key)->tid);
}

static gboolean
is_same_counter(gconstpointer first, gconstpointer second)
{
  const Counter *a = first;
  const Counter *b = second;

  return a->id == b->id && a->tid == b->tid;
}

EmberPerfReplay *
ember_perf_replay_new(EmberReader *reader, const EmberPerfSetup *setup)
{
  EmberPerfReplay *self = g_new0(EmberPerfReplay, 1);

  self->reader = reader;
  self->setup = setup;
  self->symbolizer = ember_symbolizer_new(reader->builder, &reader->options->symbols, reader->path,
                                          reader->cancellable);
  self->tasks = ember_perf_tasks_new(reader, setup, self->symbolizer);
  self->dumps = ember_perf_dumps_new(setup, self->tasks);
  self->frames =
      ember_perf_frames_new(reader, self->symbolizer, ember_perf_tasks_get_kernel(self->tasks));
  self->counters = g_hash_table_new_full(hash_counter, is_same_counter, g_free, NULL);
  self->postponed = g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify) g_ptr_array_unref);
  return self;
}

void
ember_perf_replay_free(EmberPerfReplay *self)
{
  g_clear_pointer(&self->switched_out, g_hash_table_unref);
  g_clear_pointer(&self->waits, ember_perf_waits_free);
  g_clear_pointer(&self->events, ember_perf_events_free);
  g_hash_table_unref(self->postponed);
  g_hash_table_unref(self->counters);
  ember_perf_chain_clear(&self->chain);
  ember_perf_frames_free(self->frames);
  ember_perf_dumps_free(self->dumps);
  ember_perf_tasks_free(self->tasks);
  ember_symbolizer_free(self->symbolizer);
  g_free(self);
}

/* Each sample of sched_switch names the thread that runs next. That tells of every return to a CPU
 * only if all threads were recorded. */
static gboolean
traces_all_switches(const EmberPerfSetup *setup, const EmberPerfAttr *attr)
{
  return ember_perf_attr_is_sched_switch(attr) && setup->is_system_wide && !attr->has_frequency &&
         attr->period == 1 && (attr->sample_type & PERF_SAMPLE_RAW) &&
         setup->switch_layout.next_thread != 0;
}

static void
begin(EmberPerfReplay *self)
{
  gboolean has_records = FALSE;
  gboolean has_trace = FALSE;

  self->events = ember_perf_events_new(self->reader->builder, self->setup);
  for (guint i = 0; i < self->setup->attrs->len; i++) {
    const EmberPerfAttr *attr = self->setup->attrs->pdata[i];

    self->has_times |= (attr->sample_type & PERF_SAMPLE_TIME) != 0;
    has_records |= attr->records_switches;
    has_trace |= traces_all_switches(self->setup, attr);
  }
  if (!self->has_times || (!has_records && !has_trace))
    return;
  self->waits =
      ember_perf_waits_new(self->reader, self->tasks, ember_perf_events_get_reach(self->events));
  if (!has_records)
    self->switched_out = g_hash_table_new(NULL, NULL);
}

static EmberPerfThread *
get_thread(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  return ember_perf_tasks_get_thread(self->tasks, entry->origin.pid, entry->origin.tid);
}

/* perf record --off-cpu dates its samples at the end of all time, so that they are sorted last. */
static gint64
get_time(const EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  const guint64 time = entry->origin.time;

  return time == 0 || time > G_MAXINT64 / 2 ? self->now : (gint64) time;
}

static void
warn_of_short_record(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  ember_reader_warn(ember_perf_at(self->reader, entry->place),
                    _("skipped a record that is too short for its fields"));
}

static void
follow_traced_switch(EmberPerfReplay *self, EmberPerfThread *thread, gint64 time,
                     const EmberPerfSample *sample)
{
  EmberPerfCursor state = sample->raw;
  EmberPerfCursor next = sample->raw;
  EmberPerfThread *successor;

  ember_perf_take(&state, self->setup->switch_layout.previous_state, 1);
  ember_perf_take(&next, self->setup->switch_layout.next_thread, 1);
  ember_perf_waits_switch_out(self->waits, thread, time,
                              (ember_perf_take_u64(&state) & BLOCKING_STATES) == 0);
  g_hash_table_insert(self->switched_out, GUINT_TO_POINTER(thread->tid), thread);
  successor = g_hash_table_lookup(self->switched_out, GUINT_TO_POINTER(ember_perf_take_u32(&next)));
  if (successor != NULL)
    ember_perf_waits_switch_in(self->waits, successor, time);
}

static void
account_for_time(EmberPerfReplay *self, EmberPerfThread *thread, const EmberPerfAttr *attr,
                 const EmberPerfSample *sample, const EmberSample *row)
{
  if (ember_perf_attr_samples_switches(attr)) {
    self->has_switch_samples = TRUE;
    if (self->waits != NULL)
      ember_perf_waits_set_stack(self->waits, thread, row->node);
    if (self->switched_out != NULL && traces_all_switches(self->setup, attr))
      follow_traced_switch(self, thread, row->start, sample);
  } else if (self->waits != NULL && ember_perf_events_measures_running(self->events, attr)) {
    ember_perf_waits_run(self->waits, thread, row->start, row->node);
  }
}

/* With {a,b}:S only the group's leader is sampled. It reads the totals of all members, and each
 * gets a sample that costs what it has gained. */
static void
add_counters(EmberPerfReplay *self, const EmberPerfEntry *entry, EmberPerfCursor values,
             EmberSample *row)
{
  const EmberPerfAttr *leader = entry->origin.attr;
  Counter read = { .tid = leader->is_inherited ? entry->origin.tid : 0 };

  while (ember_perf_take_counter(leader, &values, &read.value, &read.id)) {
    const EmberPerfAttr *attr = ember_perf_setup_find_attr(self->setup, read.id);
    Counter *last = g_hash_table_lookup(self->counters, &read);
    /* A total falls only where a new thread has the id of one that ended. */
    const guint64 gain = read.value - (last != NULL && last->value <= read.value ? last->value : 0);

    if (attr == NULL) {
      ember_reader_warn(ember_perf_at(self->reader, entry->place),
                        _("skipped a counter that belongs to no event"));
      continue;
    }
    if (last != NULL) {
      *last = read;
    } else {
      g_hash_table_add(self->counters, g_memdup2(&read, sizeof read));
      self->reader->held += 2 * sizeof read;
    }
    if (gain > 0)
      ember_perf_events_add_sample(self->events, attr, gain, row);
  }
}

/* The sample's stack is in the chain. */
static void
add_sample(EmberPerfReplay *self, const EmberPerfEntry *entry, const EmberPerfSample *sample)
{
  const EmberPerfAttr *attr = entry->origin.attr;
  EmberPerfThread *thread = get_thread(self, entry);
  EmberSample row = {
    .part = ember_perf_tasks_get_part(self->tasks, thread),
    .node = ember_perf_frames_add_stack(self->frames, thread, &self->chain,
                                        attr->has_monotonic_clock ? entry->origin.time
                                                                  : EMBER_LATEST_CODE),
    .timed = self->has_times,
    .start = get_time(self, entry),
    .end = get_time(self, entry),
  };

  if (ember_perf_count_left(&sample->counters) > 0)
    add_counters(self, entry, sample->counters, &row);
  else
    ember_perf_events_add_sample(self->events, attr, sample->period, &row);
  account_for_time(self, thread, attr, sample, &row);
}

/* Returns FALSE, having done nothing, if the program's frames are still to come and @deferred is
 * NULL. Otherwise that holds the rest of a record of such frames, or is empty. */
static gboolean
replay_sample(EmberPerfReplay *self, const EmberPerfEntry *entry, const EmberPerfCursor *deferred)
{
  EmberPerfSample sample;

  if (!ember_perf_parse_sample(entry->origin.attr, entry->record.body, &sample)) {
    warn_of_short_record(self, entry);
    return TRUE;
  }
  ember_perf_chain_read(&self->chain, self->dumps, entry, &sample, NULL);
  if (self->chain.cookie != 0) {
    if (deferred == NULL)
      return FALSE;

    EmberPerfCursor body = *deferred;
    const guint64 cookie = ember_perf_take_u64(&body);
    const guint64 length = ember_perf_take_u64(&body);
    const EmberPerfCursor frames = ember_perf_take(&body, length, sizeof(guint64));

    if (cookie == self->chain.cookie)
      ember_perf_chain_read(&self->chain, self->dumps, entry, &sample, &frames);
  }
  add_sample(self, entry, &sample);
  return TRUE;
}

static void
replay_switch(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  const guint16 misc = entry->record.misc;

  if (self->waits == NULL)
    return;
  if (misc & PERF_RECORD_MISC_SWITCH_OUT)
    ember_perf_waits_switch_out(self->waits, get_thread(self, entry), get_time(self, entry),
                                (misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT) != 0);
  else
    ember_perf_waits_switch_in(self->waits, get_thread(self, entry), get_time(self, entry));
}

static void
replay_postponed(EmberPerfReplay *self, EmberPerfThread *thread, EmberPerfCursor deferred)
{
  const GPtrArray *entries = g_hash_table_lookup(self->postponed, thread);

  for (guint i = 0; entries != NULL && i < entries->len; i++) {
    const EmberPerfEntry *entry = entries->pdata[i];

    if (entry->record.type == PERF_RECORD_SAMPLE)
      replay_sample(self, entry, &deferred);
    else
      replay_switch(self, entry);
    self->reader->held -= ember_perf_count_left(&entry->record.body);
  }
  g_hash_table_remove(self->postponed, thread);
}

/* Since Linux 6.19 the kernel may record a program's frames only as the thread returns to it.
 * Until then, what the thread does is put off, so that it stays in order. */
static void
replay_or_postpone(EmberPerfReplay *self, EmberPerfEntry **slot)
{
  EmberPerfThread *thread = get_thread(self, *slot);
  GPtrArray *entries =
      g_hash_table_size(self->postponed) > 0 ? g_hash_table_lookup(self->postponed, thread) : NULL;

  if (entries == NULL) {
    if ((*slot)->record.type != PERF_RECORD_SAMPLE) {
      replay_switch(self, *slot);
      return;
    }
    if (replay_sample(self, *slot, NULL))
      return;
    entries = g_ptr_array_new_with_free_func((GDestroyNotify) ember_perf_entry_free);
    g_hash_table_insert(self->postponed, thread, entries);
  }
  self->reader->held += ember_perf_count_left(&(*slot)->record.body);
  g_ptr_array_add(entries, g_steal_pointer(slot));
}

/* The thread that a FORK or EXIT record is about, or NULL if the record is too short. */
static EmberPerfThread *
get_subject(EmberPerfReplay *self, EmberPerfCursor body)
{
  const guint32 pid = ember_perf_take_u32(&body);
  guint32 tid;

  ember_perf_take_u32(&body); /* the parent's pid */
  tid = ember_perf_take_u32(&body);
  return body.overran ? NULL : ember_perf_tasks_get_thread(self->tasks, pid, tid);
}

static void
replay_exit(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  EmberPerfThread *thread = get_subject(self, entry->record.body);

  if (thread == NULL) {
    warn_of_short_record(self, entry);
    return;
  }
  replay_postponed(self, thread, ember_perf_cursor(EMBER_TEXT(""), FALSE));
  ember_perf_frames_forget(self->frames, thread);
  if (self->waits != NULL)
    ember_perf_waits_exit(self->waits, thread, get_time(self, entry));
}

static void
replay_change(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  const EmberPerfRecord *record = &entry->record;

  if (!ember_perf_tasks_apply(self->tasks, record))
    warn_of_short_record(self, entry);
  else if (self->waits != NULL && record->type == PERF_RECORD_FORK)
    ember_perf_waits_fork(self->waits, get_subject(self, record->body));
  else if (self->waits != NULL && record->type == PERF_RECORD_COMM &&
           (record->misc & PERF_RECORD_MISC_COMM_EXEC) && entry->origin.time != 0)
    ember_perf_waits_exec(self->waits, get_thread(self, entry), get_time(self, entry));
}

static void
count_loss(EmberPerfReplay *self, const EmberPerfEntry *entry)
{
  EmberPerfCursor body = entry->record.body;
  guint64 *sum = entry->origin.time == 0 ? &self->n_lost_in_sum : &self->n_lost_by_hardware;

  if (entry->record.type == PERF_RECORD_LOST) {
    ember_perf_take_u64(&body); /* id */
    sum = &self->n_lost_records;
  } else if (entry->record.misc & MISC_LOST_TO_FILTER) {
    return;
  }
  *sum += ember_perf_take_u64(&body);
  if (self->place_of_loss == 0)
    self->place_of_loss = entry->place;
}

static void
replay_entry(EmberPerfReplay *self, EmberPerfEntry **slot)
{
  const EmberPerfEntry *entry = *slot;

  self->now = MAX(self->now, get_time(self, entry));
  switch (entry->record.type) {
  case PERF_RECORD_SAMPLE:
  case PERF_RECORD_SWITCH:
  case PERF_RECORD_SWITCH_CPU_WIDE:
    replay_or_postpone(self, slot);
    break;
  case EMBER_PERF_RECORD_CALLCHAIN_DEFERRED:
    replay_postponed(self, get_thread(self, entry), entry->record.body);
    break;
  case PERF_RECORD_EXIT:
    replay_exit(self, entry);
    break;
  case PERF_RECORD_LOST:
  case PERF_RECORD_LOST_SAMPLES:
    count_loss(self, entry);
    break;
  default:
    if (ember_perf_changes_code(entry->record.type))
      replay_change(self, entry);
    break;
  }
}

void
ember_perf_replay_entries(EmberPerfEntry **entries, guint n_entries, gpointer user_data)
{
  EmberPerfReplay *self = user_data;

  if (self->events == NULL)
    begin(self);
  for (guint start = 0, end; start < n_entries && ember_stream_check(self->reader->stream);
       start = end) {
    /* A run ends with the first change of mappings, so all of its dumps have the same ones. */
    for (end = start + 1; end < MIN(n_entries, start + MAX_RUN_OF_ENTRIES); end++) {
      if (ember_perf_changes_code(entries[end - 1]->record.type))
        break;
    }
    if (!ember_perf_dumps_unwind(self->dumps, entries + start, end - start))
      ember_reader_warn(ember_perf_at(self->reader, entries[start]->place),
                        _("only stack dumps of x86-64 and AArch64 programs can be unwound, so "
                          "callers are missing. The text of “perf script” may have them"));
    for (guint i = start; i < end; i++)
      replay_entry(self, &entries[i]);
  }
}

static void
report_losses(EmberPerfReplay *self)
{
  const guint64 n_lost = MAX(self->n_lost_records, self->n_lost_in_sum) + self->n_lost_by_hardware;
  g_autofree char *number = g_strdup_printf("%" G_GUINT64_FORMAT, n_lost);

  if (n_lost > 0)
    ember_reader_warn(ember_perf_at(self->reader, self->place_of_loss),
                      ngettext("perf lost %s record, so costs are missing. Record at a lower "
                               "frequency (-F) or with larger buffers (-m)",
                               "perf lost %s records, so costs are missing. Record at a lower "
                               "frequency (-F) or with larger buffers (-m)",
                               n_lost),
                      number);
}

static int
compare_threads(gconstpointer a, gconstpointer b)
{
  return EMBER_COMPARE(((const EmberPerfThread *) a)->index, ((const EmberPerfThread *) b)->index);
}

void
ember_perf_replay_finish(EmberPerfReplay *self)
{
  g_autoptr(GList) threads = g_list_sort(g_hash_table_get_keys(self->postponed), compare_threads);

  if (self->events == NULL)
    return;
  for (const GList *link = threads; link != NULL; link = link->next)
    replay_postponed(self, link->data, ember_perf_cursor(EMBER_TEXT(""), FALSE));
  if (self->waits != NULL)
    ember_perf_waits_finish(self->waits, self->now);
  else if (self->has_switch_samples)
    ember_reader_advise(ember_perf_at(self->reader, 0),
                        _("it counts context switches, but does not say how long each wait was. "
                          "Record with --switch-events as well"));
  ember_perf_events_finish(self->events);
  report_losses(self);
  ember_symbolizer_finish(self->symbolizer);
}
