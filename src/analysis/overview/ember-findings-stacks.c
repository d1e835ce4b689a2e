/* The findings that come from the Snapshot's own stacks and calls. */
#include "ember-overview-private.h"

#include "ember-calls.h"
#include "ember-decimal.h"
#include "ember-thread-state.h"
#include "ember-unnamed-code.h"

/* The jobs that a stack may be doing are the first kinds of finding. */
#define N_JOBS (EMBER_FINDING_LOADING + 1)
#define NO_JOB G_MAXUINT8

/* Fewer may be chance. */
#define LEAST_SAMPLES 5

#define LEAST_TINY_CALLS 10000
#define MOST_TINY_INSTRUCTIONS 100
#define MOST_TINY_NANOSECONDS 5000
#define MAX_TINY_FINDINGS 2U

static const double least_shares[] = {
  [EMBER_FINDING_ALLOCATOR] = 0.1,   [EMBER_FINDING_COLLECTOR] = 0.05,
  [EMBER_FINDING_COMPILER] = 0.1,    [EMBER_FINDING_LOCKS] = 0.05,
  [EMBER_FINDING_WAITING] = 0.1,     [EMBER_FINDING_COPYING] = 0.1,
  [EMBER_FINDING_EXCEPTIONS] = 0.05, [EMBER_FINDING_LOADING] = 0.1,
  [EMBER_FINDING_KERNEL] = 0.1,      [EMBER_FINDING_NO_SYMBOLS] = 0.1,
  [EMBER_FINDING_TINY_CALLS] = 0.1,
};

/* Which findings can mean something in an event. */

static gboolean
measures_memory(const EmberEvent *event)
{
  return event->kind != EMBER_EVENT_SUM || g_str_equal(event->unit, EMBER_UNIT_BYTES) ||
         strstr(event->name, "alloc") != NULL || g_str_equal(event->name, "temporary") ||
         g_str_equal(event->name, "copies");
}

/* All of it is waiting, by its definition. */
static gboolean
measures_waits(const EmberEvent *event)
{
  static const char *const names[] = {
    EMBER_EVENT_PREEMPTED, "monitor-enter", "monitor-wait", "park", "sleep", "socket-io", "file-io",
    "native-lock",         "delay",         "contentions",  NULL,
  };

  return g_strv_contains(names, event->name);
}

static gboolean
suits_event(const EmberSnapshot *snapshot, EmberFindingKind kind)
{
  const EmberEvent *event = snapshot->event;

  if (kind == EMBER_FINDING_NO_SYMBOLS)
    return TRUE;
  if (measures_memory(event) || measures_waits(event))
    return FALSE;
  if (g_str_equal(event->name, EMBER_EVENT_OFF_CPU))
    return kind == EMBER_FINDING_LOCKS;
  /* A thread that is off the CPU ends in the kernel, which does no work for it then. */
  if (g_str_equal(event->name, EMBER_EVENT_WALL) &&
      ember_profile_find_event(snapshot->profile, EMBER_EVENT_OFF_CPU) != EMBER_NONE)
    return kind != EMBER_FINDING_KERNEL && kind != EMBER_FINDING_WAITING;
  return TRUE;
}

static gboolean
is_notable(const EmberSnapshot *snapshot, EmberFindingKind kind, gint64 cost)
{
  /* Where the event or a filter leaves nothing else, that is no news. A program that hangs is. */
  const gboolean may_be_all = kind == EMBER_FINDING_LOCKS || kind == EMBER_FINDING_WAITING ||
                              kind == EMBER_FINDING_NO_SYMBOLS || kind == EMBER_FINDING_TINY_CALLS;

  return suits_event(snapshot, kind) && ember_is_share(cost, least_shares[kind], snapshot->total) &&
         (double) cost >= LEAST_SAMPLES * snapshot->event->period &&
         (cost < snapshot->total || may_be_all);
}

/* Jobs */

/* Whether @name is one of @names, perhaps with a variant, a version or arguments after it. */
static gboolean
is_among(const char *name, const char *const *names)
{
  name += strspn(name, "_");
  if (g_str_has_prefix(name, "GI_"))
    name += strlen("GI") + strspn(name + strlen("GI"), "_");
  for (; *names != NULL; names++) {
    if (**names == *name && g_str_has_prefix(name, *names) &&
        !g_ascii_isalpha(name[strlen(*names)]))
      return TRUE;
  }
  return FALSE;
}

static guint8
find_job(const EmberFunctionInfo *function, EmberClassification class)
{
  static const char *const copying[] = { "memcpy",          "memmove",        "memset", "mempcpy",
                                         "runtime.memmove", "runtime.memclr", NULL };
  static const char *const exceptions[] = { "cxa_throw",
                                            "cxa_rethrow",
                                            "Unwind_RaiseException",
                                            "Unwind_Resume",
                                            "java.lang.Throwable.fillInStackTrace",
                                            "java/lang/Throwable.fillInStackTrace",
                                            NULL };
  static const char *const loading[] = { "dl_start", "dl_init",
                                         "dlopen",   "find_and_load",
                                         "dl_main",  "java.lang.ClassLoader.loadClass",
                                         NULL };
  static const guint8 jobs[EMBER_N_ROLES] = {
    [EMBER_ROLE_NONE] = NO_JOB,
    [EMBER_ROLE_ALLOCATOR] = EMBER_FINDING_ALLOCATOR,
    [EMBER_ROLE_COLLECTOR] = EMBER_FINDING_COLLECTOR,
    [EMBER_ROLE_COMPILER] = EMBER_FINDING_COMPILER,
    [EMBER_ROLE_LOCK] = EMBER_FINDING_LOCKS,
    [EMBER_ROLE_SLEEP] = EMBER_FINDING_WAITING,
  };

  /* The kernel's own allocations are none that the program could save. */
  if (class.kind == EMBER_KIND_KERNEL)
    return class.role != EMBER_ROLE_ALLOCATOR ? jobs[class.role] : NO_JOB;
  if (class.role != EMBER_ROLE_NONE)
    return jobs[class.role];
  if (is_among(function->name, copying))
    return EMBER_FINDING_COPYING;
  if (is_among(function->name, exceptions))
    return EMBER_FINDING_EXCEPTIONS;
  return is_among(function->name, loading) ? EMBER_FINDING_LOADING : NO_JOB;
}

/* By function. */
static guint8 *
list_jobs(const EmberSurvey *self)
{
  const EmberProfile *profile = self->snapshot->profile;
  guint8 *jobs = g_malloc(profile->n_functions);

  for (guint32 id = 0; id < profile->n_functions; id++)
    jobs[id] =
        self->ownership.is_own[id] ? NO_JOB : find_job(&profile->functions[id], self->classes[id]);
  return jobs;
}

/* The frames at which stacks take up a job, with what they spend on it from there. */
typedef struct {
  guint32 length;
  guint8 *jobs; /* these two by frame; the job is NO_JOB where the cost is not counted */
  gint64 *costs;
  gint64 totals[EMBER_FINDING_NO_SYMBOLS + 1];
} Tally;

static void
tally_init(Tally *self, const EmberStacks *stacks)
{
  const guint32 length = stacks->frames->length;

  *self = (Tally){ length, memset(g_malloc(length), NO_JOB, length), g_new0(gint64, length) };
}

static void
tally_clear(Tally *self)
{
  g_free(self->jobs);
  g_free(self->costs);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Tally, tally_clear)

static void
tally_add(Tally *self, guint32 frame, guint8 job, gint64 cost)
{
  self->jobs[frame] = job;
  self->costs[frame] += cost;
  self->totals[job] += cost;
}

/* Each stack does one job: the outermost, as a lock within malloc is the allocator's cost. But
 * an allocation may start a collection, and a wait or an import may run own code again. */
static void
tally_jobs(Tally *self, const EmberStacks *stacks, const guint8 *job_of, const guint8 *is_own)
{
  const EmberFrames *frames = stacks->frames;
  g_autofree guint32 *start = g_new0(guint32, frames->length);

  tally_init(self, stacks);
  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 above = start[frames->parent[frame]];
    const guint8 outer = self->jobs[above];
    const guint8 job = job_of[frames->function[frame]];

    if (job != NO_JOB &&
        (outer == NO_JOB || (outer == EMBER_FINDING_ALLOCATOR && job == EMBER_FINDING_COLLECTOR)))
      start[frame] = frame;
    else if (!is_own[frames->function[frame]] || outer <= EMBER_FINDING_COMPILER)
      start[frame] = above;
    if (start[frame] != EMBER_ROOT)
      tally_add(self, start[frame], start[frame] == frame ? job : outer, stacks->self[frame]);
  }
}

/* Whether every system call passes through this, so that its name tells nothing. */
static gboolean
is_kernel_entry(const char *name)
{
  static const char *const prefixes[] = { "entry_SYSCALL", "do_syscall_64", "x64_sys_call",
                                          "el0t_64_sync",  "el0_svc",       "do_el0_svc",
                                          "invoke_syscall" };

  for (gsize i = 0; i < G_N_ELEMENTS(prefixes); i++) {
    if (g_str_has_prefix(name, prefixes[i]))
      return TRUE;
  }
  return FALSE;
}

/* The kernel is entered from a library function, or else straight from own code, as by a fault. */
static void
tally_kernel(Tally *self, const EmberStacks *stacks, const EmberSurvey *survey)
{
  const EmberFrames *frames = stacks->frames;
  g_autofree guint32 *start = g_new0(guint32, frames->length);
  g_autofree guint8 *is_idle = g_new0(guint8, frames->length);

  tally_init(self, stacks);
  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 parent = frames->parent[frame];
    const EmberClassification class = survey->classes[frames->function[frame]];

    is_idle[frame] = class.kind == EMBER_KIND_WAITING && start[parent] != EMBER_ROOT;
    is_idle[frame] |= is_idle[parent];
    if (class.kind != EMBER_KIND_KERNEL && !is_idle[frame])
      continue;
    if (start[parent] != EMBER_ROOT)
      start[frame] = is_kernel_entry(
                         survey->snapshot->profile->functions[frames->function[start[parent]]].name)
                         ? frame
                         : start[parent];
    else if (parent == EMBER_ROOT || survey->ownership.is_own[frames->function[parent]] ||
             survey->classes[frames->function[parent]].kind == EMBER_KIND_UNKNOWN)
      start[frame] = frame;
    else
      start[frame] = parent;
    if (!is_idle[frame])
      tally_add(self, start[frame], EMBER_FINDING_KERNEL, stacks->self[frame]);
  }
}

/* Finds the own function that asks for most of a job, what it calls for that, and where. */
static void
blame(const EmberSurvey *self, const Tally *tally, EmberOverviewFinding *finding)
{
  const EmberOwnership *ownership = &self->ownership;
  const EmberFrames *frames = ownership->stacks->frames;
  const guint32 n_functions = self->snapshot->profile->n_functions;
  g_autofree gint64 *by_owner = g_new0(gint64, n_functions);
  g_autofree gint64 *by_callee = g_new0(gint64, n_functions);
  g_autoptr(GArray) starts = g_array_new(FALSE, FALSE, sizeof(guint32));
  guint32 heaviest = EMBER_ROOT;

  for (guint32 frame = 1; frame < tally->length; frame++) {
    if (tally->jobs[frame] != finding->kind || tally->costs[frame] == 0)
      continue;
    g_array_append_val(starts, frame);
    if (ownership->owner[frame] != EMBER_ROOT)
      by_owner[ember_ownership_get_function(ownership, frame)] += tally->costs[frame];
  }

  const guint32 owner = ember_find_largest(by_owner, n_functions);

  if (owner != EMBER_NONE && ember_is_share(by_owner[owner], EMBER_LEAST_BLAME, finding->cost)) {
    finding->function = owner;
    finding->function_cost = by_owner[owner];
  }
  for (guint i = starts->len; i > 0; i--) {
    const guint32 frame = g_array_index(starts, guint32, i - 1);

    if (finding->function == EMBER_NONE || ember_ownership_get_function(ownership, frame) == owner)
      by_callee[frames->function[frame]] += tally->costs[frame];
    else
      g_array_remove_index_fast(starts, i - 1);
  }
  finding->callee = ember_find_largest(by_callee, n_functions);
  for (guint i = 0; i < starts->len; i++) {
    const guint32 frame = g_array_index(starts, guint32, i);

    if (frames->function[frame] == finding->callee && tally->costs[frame] > tally->costs[heaviest])
      heaviest = frame;
  }
  if (heaviest != EMBER_ROOT)
    finding->path = ember_list_stack(frames, heaviest);
}

/* @base is zeroed without a baseline. */
static void
report_job(const EmberSurvey *self, EmberFindingKind kind, const Tally *tally, const Tally *base)
{
  const EmberSnapshot *before = self->overview->base;

  if (!is_notable(self->snapshot, kind, tally->totals[kind]))
    return;

  EmberOverviewFinding *finding = ember_survey_add_finding(self, kind, tally->totals[kind]);

  finding->has_base = before != NULL;
  finding->base = base->totals[kind];
  blame(self, tally, finding);
}

static void
find_jobs(const EmberSurvey *self)
{
  const EmberSnapshot *before = self->overview->base;
  g_autofree guint8 *job_of = list_jobs(self);
  g_auto(Tally) tally = { 0 };
  g_auto(Tally) base = { 0 };

  tally_jobs(&tally, self->ownership.stacks, job_of, self->ownership.is_own);
  if (before != NULL)
    tally_jobs(&base, ember_snapshot_get_stacks(before), job_of, self->ownership.is_own);
  for (EmberFindingKind kind = 0; kind < N_JOBS; kind++)
    report_job(self, kind, &tally, &base);
}

static void
find_kernel(const EmberSurvey *self)
{
  const EmberSnapshot *before = self->overview->base;
  g_auto(Tally) tally = { 0 };
  g_auto(Tally) base = { 0 };

  tally_kernel(&tally, self->ownership.stacks, self);
  if (before != NULL)
    tally_kernel(&base, ember_snapshot_get_stacks(before), self);
  report_job(self, EMBER_FINDING_KERNEL, &tally, &base);
}

/* Code without symbols */

static gboolean
lacks_symbol(const EmberFunctionInfo *function)
{
  return (function->flags & EMBER_FUNCTION_UNNAMED) || g_str_has_prefix(function->name, "0x") ||
         g_str_equal(function->name, "[unknown]") || g_str_equal(function->name, "???");
}

static void
find_unnamed_code(const EmberSurvey *self)
{
  const EmberSnapshot *snapshot = self->snapshot;
  guint32 dearest = EMBER_NONE;
  gint64 cost = 0;

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const guint32 function = snapshot->listed[i];

    if (!lacks_symbol(&snapshot->profile->functions[function]))
      continue;
    cost += snapshot->costs[function].self;
    if (dearest == EMBER_NONE || snapshot->costs[function].self > snapshot->costs[dearest].self)
      dearest = function;
  }
  if (!is_notable(snapshot, EMBER_FINDING_NO_SYMBOLS, cost))
    return;

  g_autoptr(GArray) objects = ember_snapshot_list_unnamed_code(snapshot);
  EmberOverviewFinding *finding = ember_survey_add_finding(self, EMBER_FINDING_NO_SYMBOLS, cost);
  const EmberStacks *stacks = self->ownership.stacks;

  finding->callee = dearest;
  finding->path = ember_list_stack(stacks->frames, ember_stacks_find_heaviest(stacks, dearest));
  if (objects->len > 0 &&
      ember_is_share(g_array_index(objects, EmberUnnamedCode, 0).self, EMBER_LEAST_BLAME, cost))
    finding->object = g_array_index(objects, EmberUnnamedCode, 0).path;
}

/* Tiny calls */

/* The stored cost up to which a call does very little, or 0 if the event cannot tell. */
static double
get_tiny_cost(const EmberEvent *event)
{
  const double unit = (double) ember_power_of_ten(event->scale);

  if (g_str_equal(event->name, "Ir"))
    return MOST_TINY_INSTRUCTIONS * unit;
  if (g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS))
    return MOST_TINY_NANOSECONDS * unit;
  return event->tick_ns > 0 ? MOST_TINY_NANOSECONDS * unit / (double) event->tick_ns : 0;
}

/* The other function that calls @function most often, with EMBER_NONE if there is none. */
static EmberCallCost
find_busiest_caller(const EmberSnapshot *snapshot, guint32 function)
{
  g_autoptr(GArray) callers = ember_snapshot_list_callers(snapshot, function);
  EmberCallCost busiest = { .caller = EMBER_NONE };

  for (guint i = 0; i < callers->len; i++) {
    const EmberCallCost *call = &g_array_index(callers, EmberCallCost, i);

    if (call->caller != function && call->calls > busiest.calls)
      busiest = *call;
  }
  return busiest;
}

static void
find_tiny_calls(const EmberSurvey *self)
{
  const EmberSnapshot *snapshot = self->snapshot;
  const guint32 n_functions = snapshot->profile->n_functions;
  const double tiny = get_tiny_cost(snapshot->event);
  const guint8 *is_own = self->ownership.is_own;
  g_autofree gint64 *suspects = g_new0(gint64, n_functions);
  g_autofree guint8 *is_told = g_new0(guint8, n_functions);
  guint n_findings = 0;

  /* Allocations and locks have findings of their own. */
  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const guint32 function = snapshot->listed[i];
    const EmberCosts *costs = &snapshot->costs[function];

    if (costs->calls >= (gint64) LEAST_TINY_CALLS * self->n_runs &&
        (double) costs->inclusive <= tiny * (double) costs->calls &&
        self->classes[function].role == EMBER_ROLE_NONE &&
        is_notable(snapshot, EMBER_FINDING_TINY_CALLS, costs->inclusive))
      suspects[function] = costs->inclusive;
  }
  for (guint32 function, n_tried = 0;
       n_findings < MAX_TINY_FINDINGS && n_tried < 10 * MAX_TINY_FINDINGS &&
       (function = ember_find_largest(suspects, n_functions)) != EMBER_NONE;
       n_tried++) {
    const EmberCallCost call = find_busiest_caller(snapshot, function);
    const gboolean has_caller =
        ember_is_share(call.calls, EMBER_LEAST_BLAME, snapshot->costs[function].calls);

    suspects[function] = 0;
    /* The calls within a library are not the user's to mend, and those that a tiny call makes are
     * the same finding again. */
    is_told[function] = has_caller && is_told[call.caller];
    if (is_told[function] || !(is_own[function] || (has_caller && is_own[call.caller])))
      continue;

    EmberOverviewFinding *finding = ember_survey_add_finding(self, EMBER_FINDING_TINY_CALLS,
                                                             snapshot->costs[function].inclusive);
    const EmberStacks *stacks = self->ownership.stacks;

    is_told[function] = TRUE;
    n_findings++;
    finding->callee = function;
    finding->count = snapshot->costs[function].calls;
    finding->function = has_caller ? call.caller : EMBER_NONE;
    finding->function_count = has_caller ? call.calls : 0;
    finding->function_cost = has_caller ? MIN(call.cost, finding->cost) : 0;
    finding->path = ember_list_stack(stacks->frames, ember_stacks_find_heaviest(stacks, function));
    finding->has_base = self->overview->base != NULL;
    finding->base = finding->has_base ? self->overview->base->costs[function].inclusive : 0;
  }
}

void
ember_survey_examine_stacks(const EmberSurvey *self)
{
  find_jobs(self);
  find_kernel(self);
  find_unnamed_code(self);
  /* Parts that are only sampled add cost without calls. */
  if (self->snapshot->has_calls && !self->snapshot->has_uncounted_parts)
    find_tiny_calls(self);
}
