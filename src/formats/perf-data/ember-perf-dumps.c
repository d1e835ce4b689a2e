#include "ember-perf-dumps.h"

#include "ember-unwinder.h"

#define MAX_WORKERS 8U
/* Fewer are unwound in less time than it takes to start a thread. */
#define MIN_DUMPS_PER_WORKER 16U
#define USUAL_DEPTH 64U

/* perf's numbers of registers. */
#define AARCH64_LR (1ULL << 30)
#define AARCH64_SP (1ULL << 31)
#define AARCH64_PC (1ULL << 32)

typedef struct {
  EmberPerfEntry *entry;
  EmberPerfSpace *space;
  EmberStackDump dump;
} Job;

typedef struct {
  EmberPerfDumps *dumps;
  EmberUnwinder *unwinder;
  GThread *thread;
} Worker;

struct _EmberPerfDumps {
  const EmberPerfSetup *setup;
  EmberPerfTasks *tasks;
  Worker workers[MAX_WORKERS]; /* the first is the calling thread */
  guint n_workers;
  GArray *jobs;
  gint next_job;
};

EmberPerfDumps *
ember_perf_dumps_new(const EmberPerfSetup *setup, EmberPerfTasks *tasks)
{
  EmberPerfDumps *self = g_new0(EmberPerfDumps, 1);

  self->setup = setup;
  self->tasks = tasks;
  self->n_workers = MIN(ember_count_cores(), MAX_WORKERS);
  self->jobs = g_array_new(FALSE, FALSE, sizeof(Job));
  return self;
}

void
ember_perf_dumps_free(EmberPerfDumps *self)
{
  for (guint i = 0; i < self->n_workers; i++)
    g_clear_pointer(&self->workers[i].unwinder, ember_unwinder_free);
  g_array_unref(self->jobs);
  g_free(self);
}

/* A recording that was cut short does not name its machine, but only AArch64 has 33 registers. */
static EmberMachine
get_machine(const EmberPerfSetup *setup, const EmberPerfAttr *attr, const EmberPerfSample *sample)
{
  const char *arch = setup->arch;

  if (setup->swaps || sample->is_32_bit)
    return EMBER_MACHINE_OTHER;
  if (arch == NULL)
    arch = attr->user_registers & AARCH64_LR ? "aarch64" : "x86_64";
  if (g_str_equal(arch, "aarch64") || g_str_equal(arch, "arm64"))
    return EMBER_MACHINE_AARCH64;
  return g_str_equal(arch, "x86_64") ? EMBER_MACHINE_X86_64 : EMBER_MACHINE_OTHER;
}

static gboolean
find_code(gpointer data, guint64 address, EmberObject **object, guint64 *offset)
{
  const EmberPerfSpace *space = data;
  const EmberMapping *mapping = ember_mappings_find(&space->maps, address);

  if (mapping == NULL)
    return FALSE;
  *object = mapping->object;
  *offset = address - mapping->bias;
  return TRUE;
}

static Worker *
get_worker(EmberPerfDumps *self, guint index)
{
  if (self->workers[index].unwinder == NULL)
    self->workers[index] = (Worker){ self, ember_unwinder_new() };
  return &self->workers[index];
}

static gpointer
work(gpointer data)
{
  const Worker *worker = data;
  const GArray *jobs = worker->dumps->jobs;

  for (guint next; (next = (guint) g_atomic_int_add(&worker->dumps->next_job, 1)) < jobs->len;) {
    const Job *job = &g_array_index(jobs, Job, next);
    EmberPerfEntry *entry = job->entry;

    entry->unwound = g_array_sized_new(FALSE, FALSE, sizeof(guint64), USUAL_DEPTH);
    entry->dump_was_short = ember_unwinder_walk(worker->unwinder, &job->dump, find_code, job->space,
                                                entry->unwound) == EMBER_UNWOUND_DUMP_ENDED;
  }
  return NULL;
}

static EmberPerfSpace *
get_space(EmberPerfDumps *self, const EmberPerfEntry *entry)
{
  return ember_perf_tasks_get_thread(self->tasks, entry->origin.pid, entry->origin.tid)->space;
}

/* Returns FALSE for a dump that cannot be unwound. A thread of the kernel has no registers. */
static gboolean
add_job(EmberPerfDumps *self, EmberPerfEntry *entry)
{
  const EmberPerfAttr *attr = entry->origin.attr;
  EmberPerfSample sample;

  if (entry->record.type != PERF_RECORD_SAMPLE ||
      (attr->sample_type & PERF_SAMPLE_STACK_USER) == 0 ||
      !ember_perf_parse_sample(attr, entry->record.body, &sample) ||
      ember_perf_count_left(&sample.registers) == 0)
    return TRUE;

  const Job job = {
    .entry = entry,
    .space = get_space(self, entry),
    .dump = { .machine = get_machine(self->setup, attr, &sample),
              .register_mask = attr->user_registers,
              .registers = sample.registers.at,
              .stack = sample.stack.at,
              .stack_size = ember_perf_count_left(&sample.stack) },
  };

  if (job.dump.machine == EMBER_MACHINE_OTHER)
    return FALSE;
  g_array_append_val(self->jobs, job);
  return TRUE;
}

gboolean
ember_perf_dumps_unwind(EmberPerfDumps *self, EmberPerfEntry *const *entries, guint n_entries)
{
  gboolean knows_all = TRUE;
  guint n_workers;

  g_array_set_size(self->jobs, 0);
  self->next_job = 0;
  for (guint i = 0; i < n_entries; i++)
    knows_all &= add_job(self, entries[i]);
  if (self->jobs->len == 0)
    return knows_all;

  n_workers = MIN(self->jobs->len / MIN_DUMPS_PER_WORKER, self->n_workers);
  for (guint i = 1; i < n_workers; i++) {
    Worker *worker = get_worker(self, i);

    worker->thread = g_thread_try_new("unwind", work, worker, NULL);
  }
  work(get_worker(self, 0));
  for (guint i = 1; i < n_workers; i++) {
    if (self->workers[i].thread != NULL)
      g_thread_join(self->workers[i].thread);
  }
  return knows_all;
}

guint64
ember_perf_dumps_find_leaf_caller(EmberPerfDumps *self, const EmberPerfEntry *entry,
                                  const EmberPerfSample *sample, guint64 pc)
{
  const EmberPerfAttr *attr = entry->origin.attr;

  if (attr->user_registers != AARCH64_LR || ember_perf_count_left(&sample->registers) == 0 ||
      get_machine(self->setup, attr, sample) != EMBER_MACHINE_AARCH64)
    return 0;

  /* With an empty stack anywhere, a caller is found only if the rule says that it is in LR. */
  const guint64 registers[] = { ember_perf_take_u64(&(EmberPerfCursor){ sample->registers.at,
                                                                        sample->registers.end }),
                                G_MAXUINT32, pc };
  const EmberStackDump dump = { .machine = EMBER_MACHINE_AARCH64,
                                .register_mask = AARCH64_LR | AARCH64_SP | AARCH64_PC,
                                .registers = registers,
                                .stack = "" };
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));

  ember_unwinder_walk(get_worker(self, 0)->unwinder, &dump, find_code, get_space(self, entry),
                      addresses);
  return addresses->len > 1 ? g_array_index(addresses, guint64, 1) : 0;
}
