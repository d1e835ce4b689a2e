#include "ember-advice.h"

#include "ember-formats.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_STACKS 2000U
/* No profiler's limit on depth is outside these. */
#define MIN_DEPTH_LIMIT 16U
#define MAX_DEPTH_LIMIT 1024U

#define UNKNOWN_PERCENT 25
#define SHALLOW_PERCENT 60
#define TRUNCATED_PERCENT 10
/* Whole stacks of one depth may differ in their root too, but not this much. */
#define MIN_TRUNCATED_ROOTS 3U

/* Costs of the stacks that were looked at. */
typedef struct {
  double total;
  double unknown; /* with an unknown leaf, or mostly unknown frames */
  double shallow; /* a leaf alone, or under one unknown frame */
  double marked;  /* with the frame by which a profiler says that it cut a stack */
  double deepest;
  guint32 greatest_depth;
  GHashTable *deepest_roots;

  /* The kind of unknown frame that has the majority, if one has: Boyer and Moore's vote. */
  const EmberFunctionInfo *unknown_frame;
  gboolean unknown_is_leaf;
  double lead;
} Findings;

typedef enum {
  PROBLEM_NONE,
  PROBLEM_UNKNOWN,
  PROBLEM_SHALLOW,
  PROBLEM_MARKED,
  PROBLEM_DEPTH_LIMIT,
} Problem;

/* How perf found the callers. */
typedef enum {
  STACKS_NONE,
  STACKS_FRAME_POINTERS,
  STACKS_BRANCH_RECORDS,
  STACKS_DWARF,
  STACKS_DEEP_DWARF,
} Stacks;

typedef struct {
  char *text;
  EmberRemedy remedy;
} Advice;

static const EmberFunctionInfo *
get_function(const EmberProfile *profile, guint32 node)
{
  return &profile->functions[ember_profile_get_node_function(profile, node)];
}

static gboolean
is_unknown(const EmberProfile *profile, guint32 node)
{
  const EmberFunctionInfo *function = get_function(profile, node);

  return (function->flags & EMBER_FUNCTION_UNNAMED) || g_str_has_prefix(function->name, "0x") ||
         g_str_equal(function->name, EMBER_UNKNOWN_FUNCTION) ||
         g_str_equal(function->name, "[unknown]");
}

static void
vote(Findings *self, const EmberFunctionInfo *frame, gboolean is_leaf, double cost)
{
  const gboolean agrees = self->unknown_frame != NULL &&
                          frame->object == self->unknown_frame->object &&
                          is_leaf == self->unknown_is_leaf;

  self->lead += agrees ? cost : -cost;
  if (self->lead < 0) {
    self->lead = -self->lead;
    self->unknown_frame = frame;
    self->unknown_is_leaf = is_leaf;
  }
}

static void
examine_stack(Findings *self, const EmberProfile *profile, guint32 leaf, double cost)
{
  guint32 root = leaf;
  guint32 depth = 0;
  guint32 n_unknown = 0;
  guint32 innermost_unknown = EMBER_NONE;
  gboolean marked = FALSE;

  for (guint32 node = leaf; node != EMBER_ROOT && depth <= MAX_DEPTH_LIMIT; depth++) {
    if (is_unknown(profile, node) && n_unknown++ == 0)
      innermost_unknown = node;
    marked |= g_str_equal(get_function(profile, node)->name, "[Truncated]");
    root = node;
    node = profile->nodes.nodes[node].parent;
  }
  self->total += cost;
  self->marked += marked ? cost : 0;
  if (innermost_unknown == leaf || 2 * n_unknown > depth) {
    self->unknown += cost;
    vote(self, get_function(profile, innermost_unknown), innermost_unknown == leaf, cost);
  }
  self->shallow += depth == 1 || (depth == 2 && is_unknown(profile, root)) ? cost : 0;
  if (depth > self->greatest_depth) {
    self->greatest_depth = depth;
    self->deepest = 0;
    g_hash_table_remove_all(self->deepest_roots);
  }
  if (depth == self->greatest_depth) {
    self->deepest += cost;
    g_hash_table_add(self->deepest_roots,
                     GUINT_TO_POINTER(ember_profile_get_node_function(profile, root)));
  }
}

/* Takes stacks at even steps of cost, so that the result is the same whether or not equal samples
 * were added together. */
static void
examine_profile(Findings *self, const EmberProfile *profile)
{
  double step = 0;
  double reached = 0;

  for (guint32 part = 0; part < profile->n_parts; part++)
    step += (double) ABS(profile->parts[part].totals[profile->default_event]) / MAX_STACKS;

  for (guint32 part = 0, n_stacks = 0; part < profile->n_parts && step > 0; part++) {
    const EmberRows *samples = &profile->parts[part].samples;
    const gint64 *costs = ember_rows_get_costs(samples, profile->default_event);

    for (guint32 row = 0; costs != NULL && row < samples->length && n_stacks <= MAX_STACKS; row++) {
      reached += (double) ABS(costs[row]);
      if (reached >= step) {
        const double weight = step * floor(reached / step);

        examine_stack(self, profile, samples->ids[row], weight);
        reached -= weight;
        n_stacks++;
      }
    }
  }
}

static int
get_percent(const Findings *self, double cost)
{
  return self->total > 0 ? (int) round(100 * cost / self->total) : 0;
}

static Problem
find_problem(const Findings *self)
{
  if (get_percent(self, self->unknown) >= UNKNOWN_PERCENT)
    return PROBLEM_UNKNOWN;
  if (get_percent(self, self->shallow) >= SHALLOW_PERCENT)
    return PROBLEM_SHALLOW;
  if (get_percent(self, self->marked) >= TRUNCATED_PERCENT)
    return PROBLEM_MARKED;
  if (self->greatest_depth >= MIN_DEPTH_LIMIT && self->greatest_depth <= MAX_DEPTH_LIMIT &&
      get_percent(self, self->deepest) >= TRUNCATED_PERCENT &&
      g_hash_table_size(self->deepest_roots) >= MIN_TRUNCATED_ROOTS)
    return PROBLEM_DEPTH_LIMIT;
  return PROBLEM_NONE;
}

static char *
describe_problem(const Findings *self, Problem problem)
{
  if (problem == PROBLEM_UNKNOWN)
    return g_strdup_printf(_("About %d%% of the cost is in frames that have no name."),
                           get_percent(self, self->unknown));
  if (problem == PROBLEM_SHALLOW)
    return g_strdup_printf(_("About %d%% of the cost has no callers."),
                           get_percent(self, self->shallow));
  if (problem == PROBLEM_MARKED)
    return g_strdup_printf(_("About %d%% of the cost is in stacks that were cut short."),
                           get_percent(self, self->marked));
  return g_strdup_printf(_("About %d%% of the cost is in stacks that were cut short at a depth "
                           "of %u."),
                         get_percent(self, self->deepest), self->greatest_depth);
}

/* perf.data says it in a note. perf's text has at most the command line that recorded it. */
static Stacks
find_stacks(const Findings *self, const EmberProfile *profile)
{
  const char *method = NULL;

  for (guint i = 0; i < profile->notes->len; i++) {
    if (g_str_equal(g_array_index(profile->notes, EmberNote, i).name, "call-graph"))
      method = g_array_index(profile->notes, EmberNote, i).value;
  }
  if (strstr(method != NULL ? method : profile->command, "dwarf") != NULL)
    return strstr(profile->command, "dwarf,65528") != NULL ? STACKS_DEEP_DWARF : STACKS_DWARF;
  if (g_strcmp0(method, "lbr") == 0)
    return STACKS_BRANCH_RECORDS;
  if (method != NULL ? g_str_equal(method, "none") : self->greatest_depth == 1)
    return STACKS_NONE;
  return STACKS_FRAME_POINTERS;
}

static Advice
advise_on_callers(Stacks stacks)
{
  if (stacks == STACKS_NONE)
    return (Advice){ g_strdup(_("It was recorded without stacks. Record with “perf record -g”, or "
                                "with “--call-graph dwarf” for code without frame pointers.")),
                     EMBER_REMEDY_DWARF };
  if (stacks == STACKS_DWARF || stacks == STACKS_DEEP_DWARF)
    return (Advice){ g_strdup(_("Unwinding with DWARF needs the very files that ran, with their "
                                "unwind tables. Open the recording where they are, or build with "
                                "-fno-omit-frame-pointer and record with “perf record -g”.")) };
  return (Advice){ g_strdup(_("The code has no frame pointers. Record with “--call-graph dwarf”, "
                              "or build with -fno-omit-frame-pointer.")),
                   EMBER_REMEDY_DWARF };
}

static Advice
advise_on_depth(Stacks stacks)
{
  if (stacks == STACKS_DEEP_DWARF)
    return (Advice){ g_strdup(_("They are larger than the most that the kernel copies. Build with "
                                "-fno-omit-frame-pointer and record with “perf record -g”.")) };
  if (stacks == STACKS_DWARF)
    return (Advice){ g_strdup(_("perf copied too little of each stack. Record with “--call-graph "
                                "dwarf,65528”.")),
                     EMBER_REMEDY_DEEP_DWARF };
  if (stacks == STACKS_BRANCH_RECORDS)
    return (Advice){ g_strdup(_("The processor keeps only so many calls. Record with “--call-graph "
                                "dwarf”.")),
                     EMBER_REMEDY_DWARF };
  return (Advice){ g_strdup(_("The kernel follows only so many frames. Record with “--call-graph "
                              "dwarf,65528”, or raise the setting kernel.perf_event_max_stack.")),
                   EMBER_REMEDY_DEEP_DWARF };
}

static const char *
advise_on_generated_code(const EmberProfile *profile)
{
  for (guint32 i = 0; i < profile->n_functions; i++) {
    const char *object = ember_skip_folders(profile->functions[i].object);

    if (g_str_equal(object, "node") || g_str_has_prefix(object, "libnode"))
      return _("They are compiled JavaScript. Run Node.js with --perf-basic-prof, or record with "
               "its own profiler.");
    if (g_str_has_prefix(object, "libjvm"))
      return _("They are compiled Java. Run it with -XX:+PreserveFramePointer "
               "-XX:+UnlockDiagnosticVMOptions -XX:+DumpPerfMapAtExit.");
  }
  return _("They are code that the program made while it ran. Have its runtime write a perf map, "
           "/tmp/perf-PID.map.");
}

static gboolean
has_changed(const EmberProfile *profile, const char *path)
{
  const GArray *previous = NULL;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    const GArray *objects = profile->parts[part].objects;

    for (guint i = 0; objects != NULL && objects != previous && i < objects->len; i++) {
      const EmberObjectInfo *info = &g_array_index(objects, EmberObjectInfo, i);

      if (info->state == EMBER_OBJECT_CHANGED && g_str_equal(info->path, path))
        return TRUE;
    }
    previous = objects;
  }
  return FALSE;
}

static Advice
advise_on_names(const Findings *self, const EmberProfile *profile, Stacks stacks)
{
  const EmberFunctionInfo *frame = self->unknown_frame;
  const char *object = ember_skip_folders(frame->object);
  const gboolean is_nowhere = object[0] == '\0' || g_str_equal(object, "[unknown]");

  if ((frame->flags & EMBER_FUNCTION_KERNEL) || g_str_has_prefix(object, "[kernel"))
    return (Advice){ g_strdup(_("They are in the kernel, whose names need the same boot, and root "
                                "or the setting kernel.kptr_restrict=0.")) };
  /* Callers outside all code are what a walk finds where there are no frame pointers. */
  if (is_nowhere && !self->unknown_is_leaf)
    return advise_on_callers(stacks);
  if (is_nowhere || (frame->flags & EMBER_FUNCTION_JIT) || g_str_equal(frame->object, "//anon") ||
      (g_str_has_prefix(object, "perf-") && g_str_has_suffix(object, ".map")))
    return (Advice){ g_strdup(advise_on_generated_code(profile)) };
  if (has_changed(profile, frame->object))
    /* Translators: %s is the file name of a program or a library. */
    return (Advice){ g_strdup_printf(
        _("Record again, or name a copy of the %s that ran with --symbols."), object) };
  /* Translators: %s is the file name of a program or a library. */
  return (Advice){ g_strdup_printf(_("No symbols were found for %s. Build it with -g and do not "
                                     "strip it, or install its debug package."),
                                   object) };
}

static Advice
advise_on_perf(const Findings *self, const EmberProfile *profile, Problem problem)
{
  const Stacks stacks = find_stacks(self, profile);

  if (problem == PROBLEM_UNKNOWN)
    return advise_on_names(self, profile, stacks);
  return problem == PROBLEM_SHALLOW ? advise_on_callers(stacks) : advise_on_depth(stacks);
}

static Advice
advise(const EmberProfile *profile)
{
  const EmberFormat *format = ember_formats_find(profile->format);
  const gboolean is_perf = g_str_equal(profile->format, "perf");
  g_autoptr(GHashTable) roots = g_hash_table_new(NULL, NULL);
  Findings findings = { .deepest_roots = roots };
  Problem problem;

  if (!is_perf && (format == NULL || format->recording_advice == NULL))
    return (Advice){ 0 };
  examine_profile(&findings, profile);
  problem = find_problem(&findings);
  if (problem == PROBLEM_NONE)
    return (Advice){ 0 };

  const gboolean knows_object = problem == PROBLEM_UNKNOWN &&
                                g_str_equal(profile->format, "heaptrack") &&
                                findings.unknown_frame->object[0] == '/';
  const Advice advice = is_perf || knows_object ? advise_on_perf(&findings, profile, problem)
                                                : (Advice){ g_strdup(_(format->recording_advice)) };
  g_autofree char *cure = advice.text;
  g_autofree char *symptom = describe_problem(&findings, problem);

  return (Advice){ g_strjoin(" ", symptom, cure, NULL), advice.remedy };
}

char *
ember_get_recording_advice(const EmberProfile *profile)
{
  return advise(profile).text;
}

EmberRemedy
ember_get_recording_remedy(const EmberProfile *profile)
{
  const Advice advice = advise(profile);

  g_free(advice.text);
  return advice.remedy;
}
