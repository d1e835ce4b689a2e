#include "ember-finding-text.h"

#include "ember-cost-text.h"
#include "ember-names.h"
#include "ember-process-table.h"
#include "ember-redaction.h"

#include <glib/gi18n.h>

#define STYLE (EMBER_COST_SHORT | EMBER_COST_NAMED)
#define MAX_NAME_LENGTH 100

static const char *const titles[] = {
  [EMBER_FINDING_ALLOCATOR] = N_("Memory allocation"),
  [EMBER_FINDING_COLLECTOR] = N_("Garbage collection"),
  [EMBER_FINDING_COMPILER] = N_("Compilation at run time"),
  [EMBER_FINDING_LOCKS] = N_("Locks"),
  [EMBER_FINDING_WAITING] = N_("Waiting"),
  [EMBER_FINDING_COPYING] = N_("Copying memory"),
  [EMBER_FINDING_EXCEPTIONS] = N_("Exceptions"),
  [EMBER_FINDING_LOADING] = N_("Loading code"),
  [EMBER_FINDING_KERNEL] = N_("Work in the kernel"),
  [EMBER_FINDING_NO_SYMBOLS] = N_("Code without symbols"),
  [EMBER_FINDING_TINY_CALLS] = N_("Many tiny calls"),
  [EMBER_FINDING_SLOW_THREAD] = N_("One slow thread"),
  [EMBER_FINDING_SLOW_PROCESS] = N_("One slow process"),
  [EMBER_FINDING_TEMPORARY] = N_("Temporary allocations"),
  [EMBER_FINDING_OFF_CPU] = N_("Time off the CPU"),
  [EMBER_FINDING_PREEMPTED] = N_("Waiting for a CPU"),
  [EMBER_FINDING_PAUSES] = N_("Collector pauses"),
  [EMBER_FINDING_LEAK] = N_("Memory never freed"),
  [EMBER_FINDING_BLOCKED] = N_("Waiting for locks"),
  [EMBER_FINDING_ALLOCATION_RATE] = N_("Heavy allocation"),
  [EMBER_FINDING_CACHE_MISSES] = N_("Cache misses"),
};

/* The findings that need no more words than these. */
static const char *const share_sentences[G_N_ELEMENTS(titles)] = {
  /* Translators: in these sentences a percentage, and a cost such as “1.2 s”. */
  [EMBER_FINDING_ALLOCATOR] = N_("Allocating and freeing takes %s of the cost (%s)."),
  [EMBER_FINDING_COLLECTOR] = N_("The collector takes %s of the cost (%s)."),
  [EMBER_FINDING_COMPILER] = N_("Compiling code while it runs takes %s of the cost (%s)."),
  [EMBER_FINDING_LOCKS] = N_("Taking locks and waiting for them takes %s of the cost (%s)."),
  [EMBER_FINDING_WAITING] = N_("Sleeping and waiting for events takes %s of the cost (%s)."),
  [EMBER_FINDING_COPYING] = N_("Copying and clearing memory takes %s of the cost (%s)."),
  [EMBER_FINDING_EXCEPTIONS] = N_("Throwing exceptions takes %s of the cost (%s)."),
  [EMBER_FINDING_LOADING] = N_("Loading libraries and modules takes %s of the cost (%s)."),
  [EMBER_FINDING_KERNEL] = N_("The kernel takes %s of the cost (%s)."),
  [EMBER_FINDING_NO_SYMBOLS] = N_("Functions that have no name take %s of the cost (%s)."),
  [EMBER_FINDING_TEMPORARY] = N_("%s of the allocations (%s) are freed before the next is made."),
  [EMBER_FINDING_OFF_CPU] = N_("Threads are off the CPU for %s of their time (%s)."),
  [EMBER_FINDING_PREEMPTED] = N_("Threads could run but have no CPU for %s of their time (%s)."),
};

typedef struct {
  const EmberOverviewFinding *finding;
  GString *text;
  char *function; /* these three are names, or NULL */
  char *callee;
  char *part;
  char cost[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];
} Wording;

const char *
ember_finding_get_title(const EmberOverviewFinding *finding)
{
  return _(titles[finding->kind]);
}

static char *
name_process(const EmberProfile *profile, guint32 process, gboolean redacts)
{
  const EmberProcessInfo *info = &ember_profile_get_processes(profile)->processes[process];
  const EmberPartInfo *first = &profile->parts[info->first_part];
  const gboolean is_named_by_part = *info->name == '\0' && info->pid == 0 && *first->path == '\0';
  const char *name = is_named_by_part ? first->name : info->name;

  if (!redacts || *name == '\0')
    return g_utf8_make_valid(info->title, -1);
  /* The title is the name, and then the pid. */
  return g_strconcat(ember_profile_redact_name(profile, name), info->title + strlen(name), NULL);
}

char *
ember_hot_process_get_name(const EmberHotProcess *row, const EmberProfile *profile,
                           gboolean redacts)
{
  const char *name = ember_profile_get_processes(profile)->processes[row->process].name;

  if (row->count == 1)
    return name_process(profile, row->process, redacts);
  return g_strdup_printf("%s ×%'u", redacts ? ember_profile_redact_name(profile, name) : name,
                         row->count);
}

char *
ember_finding_name_part(const EmberOverviewFinding *finding, const EmberProfile *profile,
                        gboolean redacts)
{
  if (finding->parts == NULL)
    return NULL;

  const guint32 part = g_array_index(finding->parts, guint32, 0);
  const char *name = profile->parts[part].name;

  if (finding->kind == EMBER_FINDING_SLOW_PROCESS)
    return name_process(profile, ember_profile_get_processes(profile)->process_of[part], redacts);
  return g_strdup(redacts ? ember_profile_redact_name(profile, name) : name);
}

/* Short enough for a sentence. */
static char *
name_function(const EmberProfile *profile, guint32 function, gboolean redacts)
{
  if (function == EMBER_NONE)
    return NULL;

  EmberFunctionInfo info = profile->functions[function];

  if (redacts)
    info.name = ember_profile_redact_name(profile, info.name);

  g_autofree char *brief = ember_function_shorten_name(&info);

  if (g_utf8_strlen(brief, -1) <= MAX_NAME_LENGTH)
    return g_steal_pointer(&brief);
  *g_utf8_offset_to_pointer(brief, MAX_NAME_LENGTH) = '\0';
  return g_strconcat(brief, "…", NULL);
}

G_GNUC_PRINTF(2, 3)
static void
say(Wording *self, const char *format, ...)
{
  va_list arguments;

  if (self->text->len > 0)
    g_string_append_c(self->text, ' ');
  va_start(arguments, format);
  g_string_append_vprintf(self->text, format, arguments);
  va_end(arguments);
}

/* A cost in the finding's event. A count needs no name where the sentence gives it one. */
static const char *
write_cost(char buffer[EMBER_COST_TEXT_SIZE], const EmberOverviewFinding *finding, double cost)
{
  const gboolean is_named =
      finding->kind != EMBER_FINDING_TEMPORARY && finding->kind != EMBER_FINDING_CACHE_MISSES;

  return ember_mean_text(buffer, cost, finding->event, is_named ? STYLE : EMBER_COST_SHORT);
}

static void
say_cause(Wording *self)
{
  const EmberOverviewFinding *finding = self->finding;
  char share[EMBER_COST_TEXT_SIZE];

  ember_percent_text(share, finding->function_cost, finding->cost, EMBER_COST_SHORT);
  if (finding->kind == EMBER_FINDING_NO_SYMBOLS) {
    if (finding->object != NULL)
      say(self, _("The largest piece is in “%s”."), ember_skip_folders(finding->object));
  } else if (self->function != NULL && self->callee != NULL) {
    /* Translators: a function, a percentage, and a function that the first leads to. */
    say(self, _("“%s” accounts for %s of that, above all in “%s”."), self->function, share,
        self->callee);
  } else if (self->function != NULL) {
    say(self, _("“%s” accounts for %s of that."), self->function, share);
  } else if (self->callee != NULL && *self->callee != '(') {
    /* A name such as "(garbage collector)" would only say the same again. */
    say(self, _("The largest piece is in “%s”."), self->callee);
  }
}

static void
say_tiny_calls(Wording *self, double calls_factor)
{
  const EmberOverviewFinding *finding = self->finding;
  const double calls = (double) finding->count * calls_factor;
  char count[EMBER_COST_TEXT_SIZE];
  char each[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];

  /* Translators: a function, a large count, a cost, a percentage and a cost. */
  say(self, _("“%s” is called %s times for %s each, which is %s of the cost (%s)."), self->callee,
      ember_mean_text(count, calls, NULL, EMBER_COST_EXACT),
      write_cost(each, finding, (double) finding->cost * finding->factor / calls), self->share,
      self->cost);
  if (self->function != NULL)
    say(self, _("“%s” makes %s of the calls."), self->function,
        ember_percent_text(share, finding->function_count, finding->count, EMBER_COST_SHORT));
}

static void
say_slow_part(Wording *self)
{
  const EmberOverviewFinding *finding = self->finding;
  const guint n_peers = (guint) finding->count;
  char median[EMBER_COST_TEXT_SIZE];
  char excess[EMBER_COST_TEXT_SIZE];

  say(self,
      /* Translators: a thread or a process, its cost, a factor, a count and a cost. */
      ngettext("“%s” takes %s, %.1f times the median of its %'u peer (%s).",
               "“%s” takes %s, %.1f times the median of its %'u peers (%s).", n_peers),
      self->part, self->cost, (double) finding->cost / (double) finding->typical, n_peers,
      write_cost(median, finding, (double) finding->typical * finding->factor));
  if (self->function != NULL)
    say(self, _("It spends %s more than they do in “%s”."),
        write_cost(excess, finding, (double) finding->function_cost * finding->factor),
        self->function);
}

static void
say_figures(Wording *self)
{
  const EmberOverviewFinding *finding = self->finding;
  const guint count = (guint) finding->count;
  char figure[EMBER_COST_TEXT_SIZE];

  switch (finding->kind) {
  case EMBER_FINDING_PAUSES:
    say(self,
        /* Translators: a count, a percentage and two durations. */
        ngettext("%'u pause stops all threads for %s of the time (%s), and lasts %s.",
                 "%'u pauses stop all threads for %s of the time (%s). The longest lasts %s.",
                 count),
        count, self->share, self->cost,
        ember_duration_text(figure, finding->typical, EMBER_COST_SHORT));
    break;
  case EMBER_FINDING_LEAK:
    say(self, _("%s is still allocated at the end."), self->cost);
    break;
  case EMBER_FINDING_BLOCKED:
    /* Translators: two durations. */
    say(self, _("Threads wait %s for locks in all, within %s."), self->cost,
        ember_duration_text(figure, finding->whole, EMBER_COST_SHORT));
    break;
  case EMBER_FINDING_ALLOCATION_RATE:
    /* Translators: two sizes. */
    say(self, _("The program allocates %s, which is %s a second."), self->cost,
        write_cost(figure, finding, 1e9 * (double) finding->cost / (double) finding->whole));
    break;
  case EMBER_FINDING_CACHE_MISSES:
    /* Translators: two large counts. */
    say(self, _("The last-level cache is missed %s times in %s instructions."), self->cost,
        write_cost(figure, finding, (double) finding->whole * finding->factor));
    break;
  default:
    say(self, _(share_sentences[finding->kind]), self->share, self->cost);
  }
}

char *
ember_finding_describe(const EmberOverviewFinding *finding, const EmberOverview *overview,
                       gboolean redacts)
{
  const EmberProfile *profile = overview->snapshot->profile;
  g_autofree char *function = name_function(profile, finding->function, redacts);
  g_autofree char *callee = name_function(profile, finding->callee, redacts);
  g_autofree char *part = ember_finding_name_part(finding, profile, redacts);
  Wording wording = { finding, g_string_new(NULL), function, callee, part };
  char base[EMBER_COST_TEXT_SIZE];

  write_cost(wording.cost, finding, (double) finding->cost * finding->factor);
  ember_percent_text(wording.share, finding->cost, finding->whole, EMBER_COST_SHORT);
  if (finding->kind == EMBER_FINDING_TINY_CALLS) {
    say_tiny_calls(&wording, overview->calls_factor);
  } else if (part != NULL) {
    say_slow_part(&wording);
  } else {
    say_figures(&wording);
    say_cause(&wording);
  }
  if (finding->has_base)
    say(&wording, _("The baseline spends %s on it."),
        write_cost(base, finding, (double) finding->base * overview->base_factor));
  return g_string_free(wording.text, FALSE);
}
