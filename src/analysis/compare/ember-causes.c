/* Suppose that everything below one function changed by one factor, and nothing else did. The
 * function for which that fits best has the largest squared change for its size. Those above it
 * have the same change and more size, and those below it have only a share of the change. */
#include "ember-causes.h"

#include <math.h>

#include "ember-cause-stacks.h"
#include "ember-comparison-private.h"
#include "ember-contrast.h"

#define MOST_CAUSES 5
/* A cause has at least this share of the largest change. */
#define LEAST_SHARE 0.15
/* A function with this share of the total is more or less the program. */
#define BROAD_SHARE 0.8
/* A callee with this share of its caller's change explains it. */
#define NEARLY_ALL 0.9
/* Where runs are too few to test, a cause has changed by this share of the total, and by this share
 * of its mean cost, which is from 3 to 5. */
#define STRIKING_SHARE 0.1
#define STRIKING_CHANGE 0.5
#define NOTABLE_CHANGE 0.2
/* A search lists the callees of no more functions than this, as each takes a pass over the tree. */
#define MOST_STEPS 32
/* In standard errors: how far a cause lies beyond its controls, the same if it follows the speed,
 * and how far the controls must have moved its way to say that the whole program did. */
#define LEAST_EXCESS 2.0
#define CLEAR_EXCESS 3.0
#define NOTABLE_SHIFT 1.0
/* With this share of its change offset in its callers, a function is no cause. */
#define MOSTLY_MOVED 0.7

typedef struct {
  guint32 function;
  double delta; /* of its inclusive cost, at equal speed unless the speed itself changed */
  double size;  /* the mean of both sides */
  gboolean is_new_or_gone;
  gboolean stands_out; /* it is significant among all functions */
  gboolean is_dismissed;
  gboolean follows_speed; /* it changed much as the whole program did */
  gboolean is_vetted;
  double moved_share; /* of its change, once it is vetted */
} Suspect;

typedef struct {
  const EmberComparison *comparison;
  const EmberCauseSearch *options;
  GArray *witnesses; /* NULL if the runs do not scatter, or are too few to show how */
  double factors[2]; /* turn the sums of the sides into means at that speed */
  double total_delta;
  double total_size;
  GArray *suspects;
  GHashTable *by_function; /* the index plus one */
  guint8 *is_cause;        /* by function */
  guint n_steps;
  guint n_vetted;
} Search;

static Suspect
measure(const Search *search, guint32 function)
{
  double costs[2];

  for (EmberSideId id = EMBER_SIDE_BASE; id <= EMBER_SIDE_CANDIDATE; id++) {
    const EmberSnapshot *sum = search->comparison->sides[id].sum;

    costs[id] = search->factors[id] *
                (double) (function != EMBER_NONE ? sum->costs[function].inclusive : sum->total);
  }
  return (Suspect){ function, costs[1] - costs[0], (fabs(costs[0]) + fabs(costs[1])) / 2,
                    costs[0] == 0 || costs[1] == 0 };
}

static double
get_score(const Suspect *suspect)
{
  return pow(suspect->delta * (1 - suspect->moved_share), 2) / suspect->size;
}

static Suspect *
find_suspect(const Search *search, guint32 function)
{
  const guint after =
      GPOINTER_TO_UINT(g_hash_table_lookup(search->by_function, GUINT_TO_POINTER(function)));

  return after > 0 ? &g_array_index(search->suspects, Suspect, after - 1) : NULL;
}

/* Suspects */

/* Where everything changed alike, no function is to blame. */
static gboolean
outdoes_the_rest(const Search *search, const Suspect *suspect)
{
  const double rest_size = search->total_size - suspect->size;
  const double rest_delta = search->total_delta - suspect->delta;

  return suspect->size >= BROAD_SHARE * search->total_size ||
         2 * (rest_delta / rest_size) / (suspect->delta / suspect->size) <= 1;
}

/* Where the direction is known, a test is one-sided. */
static double
get_level(const EmberCauseSearch *options)
{
  return (options->direction != 0 ? 2 : 1) * EMBER_SIGNIFICANCE_LEVEL;
}

/* Single runs prove little, but a large change of a large function is worth a look. Less will do
 * where the question is about one function. */
static gboolean
is_striking(const EmberComparison *comparison, const EmberCauseSearch *options,
            const EmberChange *change, const Suspect *suspect)
{
  if (comparison->knows_noise || ember_comparison_dims(comparison, change) ||
      change->delta * suspect->delta <= 0)
    return FALSE;
  if (options->subject != EMBER_NONE && options->direction != 0)
    return fabs(suspect->delta) >= NOTABLE_CHANGE * suspect->size;
  return fabs(suspect->delta) >= STRIKING_CHANGE * suspect->size &&
         fabs(suspect->delta) >= STRIKING_SHARE * comparison->priv->noise.total;
}

/* If the whole program changed speed, a cause must differ from that too. A function that was asked
 * about is the only one in question, and its own helpers must not count as the program. */
static gboolean
differs_from_speed(const EmberComparison *comparison, const EmberCauseSearch *options,
                   const EmberChange *change, guint32 function)
{
  const EmberComparisonPrivate *priv = comparison->priv;

  if (!priv->noise.speed_changed || change->steady.p_value <= EMBER_SIGNIFICANCE_LEVEL)
    return TRUE;
  if (function != options->subject)
    return FALSE;

  const EmberTest test = ember_noise_test_against_rest(&priv->noise, &priv->table, function).steady;

  /* The p-value allows for two tests and two directions, and here there is one of each. */
  return test.is_made && test.p_value <= 4 * EMBER_SIGNIFICANCE_LEVEL;
}

static void
add_suspect(Search *search, Suspect suspect)
{
  const EmberComparison *comparison = search->comparison;
  const EmberCauseSearch *options = search->options;
  const EmberChange change = ember_comparison_test(comparison, suspect.function,
                                                   EMBER_MEASURE_INCLUSIVE, get_level(options));
  const gboolean is_real = change.significance == EMBER_SIGNIFICANCE_REAL;

  suspect.follows_speed = suspect.size < BROAD_SHARE * search->total_size &&
                          !differs_from_speed(comparison, options, &change, suspect.function);
  if (suspect.follows_speed && search->witnesses == NULL)
    return;
  suspect.stands_out =
      (is_real && change.p_value <= ember_comparison_get_threshold(comparison, &change)) ||
      is_striking(comparison, options, &change, &suspect);
  if ((suspect.stands_out || (is_real && options->direction != 0 && comparison->knows_noise)) &&
      (search->witnesses != NULL || outdoes_the_rest(search, &suspect)))
    g_hash_table_insert(search->by_function, GUINT_TO_POINTER(suspect.function),
                        GUINT_TO_POINTER(g_array_append_val(search->suspects, suspect)->len));
}

/* What changed below the subject may be its cause, and so may a caller that changed through it. */
static gboolean
is_related(const EmberOverlap *overlap, const Suspect *suspect, double least)
{
  const double shared = overlap->delta[suspect->function] * copysign(1, suspect->delta);

  return shared >= least &&
         (overlap->is_below[suspect->function] || shared >= fabs(suspect->delta) / 2);
}

static EmberOverlap
measure_overlap_with(const Search *search, guint32 function)
{
  g_autofree guint8 *marked = g_new0(guint8, search->comparison->profile->n_functions);

  marked[function] = TRUE;
  return ember_overlap_measure(search->comparison, search->factors, marked);
}

static void
list_suspects(Search *search)
{
  const EmberComparison *comparison = search->comparison;
  const EmberCauseSearch *options = search->options;
  g_auto(EmberOverlap) overlap = { 0 };
  double largest = 0;

  if (options->subject != EMBER_NONE)
    overlap = measure_overlap_with(search, options->subject);
  for (guint32 i = 0; i < comparison->n_listed; i++) {
    const double delta = measure(search, comparison->listed[i]).delta;

    if (delta * options->direction >= 0 &&
        (options->subject == EMBER_NONE || options->subject == comparison->listed[i]))
      largest = MAX(largest, fabs(delta));
  }
  /* The largest change may be cost that only moved, and then says nothing of the cause's size. */
  if (options->subject == EMBER_NONE && search->total_delta * options->direction > 0)
    largest = MIN(largest, fabs(search->total_delta));
  for (guint32 i = 0; i < comparison->n_listed && largest > 0; i++) {
    const Suspect suspect = measure(search, comparison->listed[i]);

    if (fabs(suspect.delta) >= LEAST_SHARE * largest && suspect.delta * options->direction >= 0 &&
        (overlap.delta == NULL || is_related(&overlap, &suspect, LEAST_SHARE * largest)))
      add_suspect(search, suspect);
  }
}

/* Whether a stack has @function above @other. */
static gboolean
is_above(const EmberStacks *stacks, guint32 function, guint32 other)
{
  const EmberFrames *frames = stacks->frames;

  for (guint32 frame = ember_stacks_find_heaviest(stacks, other); frame != EMBER_ROOT;) {
    frame = frames->parent[frame];
    if (frames->function[frame] == function)
      return TRUE;
  }
  return FALSE;
}

/* Of new functions with equal costs, the outermost is the one that was added to the old code. Of
 * others, the innermost is the narrowest. */
static gboolean
wins_tie(Search *search, const Suspect *suspect, const Suspect *other)
{
  const EmberSnapshot *sum = search->comparison->sides[suspect->delta > 0].sum;

  if (suspect->delta != other->delta || search->n_steps++ >= MOST_STEPS)
    return FALSE;
  return suspect->is_new_or_gone
             ? is_above(ember_snapshot_get_stacks(sum), suspect->function, other->function)
             : is_above(ember_snapshot_get_stacks(sum), other->function, suspect->function);
}

static Suspect *
find_best(Search *search)
{
  Suspect *best = NULL;

  for (guint i = 0; i < search->suspects->len; i++) {
    Suspect *suspect = &g_array_index(search->suspects, Suspect, i);

    if (!suspect->is_dismissed &&
        (best == NULL || get_score(suspect) > get_score(best) ||
         (get_score(suspect) == get_score(best) && wins_tie(search, suspect, best))))
      best = suspect;
  }
  return best;
}

/* Vetting takes passes over the stacks, so it waits until a suspect is the best. */

static double
get_least_excess(const Search *search, const Suspect *suspect)
{
  if (suspect->follows_speed)
    return CLEAR_EXCESS;
  /* A gate has narrowed the question to a few functions already. */
  return search->options->subject == EMBER_NONE ? LEAST_EXCESS : 0;
}

static gboolean
outdoes_its_controls(const Search *search, const Suspect *suspect)
{
  const EmberComparison *comparison = search->comparison;
  const EmberSnapshot *const sums[] = { comparison->sides[0].sum, comparison->sides[1].sum };
  const double sign = copysign(1, suspect->delta);
  EmberContrast contrast;

  if (suspect->size >= BROAD_SHARE * search->total_size ||
      !ember_contrast_measure(&contrast, &comparison->priv->noise, search->witnesses, sums,
                              suspect->function,
                              ember_run_table_get(&comparison->priv->table, suspect->function)))
    return !suspect->follows_speed && outdoes_the_rest(search, suspect);

  const double excess = sign * contrast.excess.ratio;
  const double shift = sign * contrast.controls.ratio;

  if (excess < get_least_excess(search, suspect) * contrast.excess.error)
    return FALSE;
  return suspect->function == search->options->subject ||
         shift <= NOTABLE_SHIFT * contrast.controls.error || excess >= shift;
}

static double
get_self_delta(const Search *search, guint32 function)
{
  const EmberSide *sides = search->comparison->sides;

  return search->factors[1] * (double) sides[1].sum->costs[function].self -
         search->factors[0] * (double) sides[0].sum->costs[function].self;
}

static double
get_call_delta(const Search *search, const EmberCallChange *call)
{
  return call->cost.candidate * search->factors[1] / search->comparison->sides[1].sum_factor -
         call->cost.base;
}

/* Inlining moves cost between a function and the own code of its callers, and a JIT compiler does
 * so differently in each run. What a caller lost as the function gained it is no change. */
static double
find_moved_share(const Search *search, const Suspect *suspect)
{
  g_autoptr(GArray) callers = ember_comparison_list_callers(search->comparison, suspect->function);
  double moved = 0;

  for (guint i = 0; i < callers->len; i++) {
    const EmberCallChange *call = &g_array_index(callers, EmberCallChange, i);

    if (call->function != suspect->function)
      moved += fmax(fmin(get_call_delta(search, call) / suspect->delta,
                         -get_self_delta(search, call->function) / suspect->delta),
                    0);
  }
  return fmin(moved, 1);
}

/* What was inlined together with @suspect is new or gone with it, and has moved just as well. */
static void
dismiss_moved(Search *search, Suspect *suspect)
{
  suspect->is_dismissed = TRUE;
  if (!suspect->is_new_or_gone)
    return;

  g_auto(EmberOverlap) overlap = measure_overlap_with(search, suspect->function);

  for (guint i = 0; i < search->suspects->len; i++) {
    Suspect *other = &g_array_index(search->suspects, Suspect, i);

    other->is_dismissed |= other->is_new_or_gone && overlap.is_below[other->function] &&
                           overlap.delta[other->function] / other->delta >= MOSTLY_MOVED;
  }
}

static Suspect *
find_best_vetted(Search *search)
{
  Suspect *best;

  while ((best = find_best(search)) != NULL && !best->is_vetted) {
    if (search->n_vetted++ >= MOST_STEPS)
      return NULL;
    best->is_vetted = TRUE;
    best->moved_share = find_moved_share(search, best);
    if (best->moved_share >= MOSTLY_MOVED)
      dismiss_moved(search, best);
    else if (search->witnesses != NULL && !outdoes_its_controls(search, best))
      best->is_dismissed = TRUE;
    else if (best->moved_share == 0)
      break;
  }
  return best;
}

/* What lies inside a suspect. The shares are of its change. */
typedef struct {
  double own_share;
  EmberCallChange callee; /* the one with the largest share; its function may be EMBER_NONE */
  double callee_share;
} Inside;

static Inside
look_inside(const Search *search, const Suspect *suspect)
{
  g_autoptr(GArray) callees = ember_comparison_list_callees(search->comparison, suspect->function);
  Inside inside = { .callee.function = EMBER_NONE };

  inside.own_share = get_self_delta(search, suspect->function) / suspect->delta;
  for (guint i = 0; i < callees->len; i++) {
    const EmberCallChange *call = &g_array_index(callees, EmberCallChange, i);
    const double share = get_call_delta(search, call) / suspect->delta;

    if (share > inside.callee_share && call->function != suspect->function) {
      inside.callee = *call;
      inside.callee_share = share;
    }
  }
  return inside;
}

/* A wrapper and the one function that it calls have nearly equal scores, and noise decides between
 * them. So this goes down while a callee that has no other caller explains the change. */
static Suspect *
narrow_down(Search *search, Suspect *suspect, Inside *inside)
{
  for (;;) {
    *inside = look_inside(search, suspect);

    Suspect *callee = find_suspect(search, inside->callee.function);

    if (callee == NULL || callee->is_dismissed || suspect->is_new_or_gone ||
        inside->callee_share < NEARLY_ALL || search->n_steps++ >= MOST_STEPS ||
        inside->callee.cost.base < 0.99 * (callee->size - callee->delta / 2) ||
        get_score(callee) < NEARLY_ALL * NEARLY_ALL * get_score(suspect))
      return suspect;
    suspect->is_dismissed = TRUE;
    suspect = callee;
  }
}

static gboolean
is_broad(const Search *search, const Suspect *suspect)
{
  return suspect->size >= BROAD_SHARE * search->total_size && !suspect->is_new_or_gone;
}

/* Whether a function that is more or less the program has the change in one place. */
static gboolean
holds_its_change(const Search *search, const Inside *inside)
{
  const Suspect *callee = find_suspect(search, inside->callee.function);

  return inside->own_share >= 0.5 ||
         (inside->callee_share >= NEARLY_ALL && callee != NULL && !callee->is_dismissed);
}

static void
dismiss_broad(Search *search)
{
  for (guint i = 0; i < search->suspects->len; i++) {
    Suspect *suspect = &g_array_index(search->suspects, Suspect, i);

    suspect->is_dismissed |= is_broad(search, suspect);
  }
}

/* A further cause must be significant among all functions, and mostly lie beside the others. */
static void
dismiss_explained(Search *search)
{
  g_auto(EmberOverlap) overlap =
      ember_overlap_measure(search->comparison, search->factors, search->is_cause);

  for (guint i = 0; i < search->suspects->len; i++) {
    Suspect *suspect = &g_array_index(search->suspects, Suspect, i);

    suspect->is_dismissed |= !suspect->stands_out || search->is_cause[suspect->function] ||
                             fabs(overlap.delta[suspect->function] / suspect->delta) > 1.0 / 3;
  }
}

/* Causes */

static EmberReason
find_reason(const EmberComparison *comparison, const Suspect *suspect, const double calls[2])
{
  const EmberStatus status = ember_comparison_get_change(comparison, suspect->function).status;
  const gboolean grew = suspect->delta > 0;

  if (status == EMBER_STATUS_NEW || status == EMBER_STATUS_GONE)
    return grew ? EMBER_REASON_NEW : EMBER_REASON_GONE;
  if (calls[0] <= 0 || calls[1] <= 0 || suspect->is_new_or_gone)
    return EMBER_REASON_UNKNOWN;

  /* The cost is the calls times the cost of one, so their logarithms add up. */
  const double of_cost =
      log((2 * suspect->size + suspect->delta) / (2 * suspect->size - suspect->delta));

  if (log(calls[1] / calls[0]) / of_cost >= 0.5)
    return grew ? EMBER_REASON_MORE_CALLS : EMBER_REASON_FEWER_CALLS;
  return grew ? EMBER_REASON_DEARER_CALLS : EMBER_REASON_CHEAPER_CALLS;
}

static EmberCause
describe_cause(const Search *search, const Suspect *suspect, const Inside *inside)
{
  const EmberComparison *comparison = search->comparison;
  const EmberChange calls = ember_comparison_test(comparison, suspect->function,
                                                  EMBER_MEASURE_CALLS, EMBER_SIGNIFICANCE_LEVEL);
  EmberCause cause = {
    .function = suspect->function,
    .change = comparison->knows_noise
                  ? ember_comparison_test(comparison, suspect->function, EMBER_MEASURE_INCLUSIVE,
                                          2 * EMBER_SIGNIFICANCE_LEVEL)
                  : ember_comparison_get_change(comparison, suspect->function).inclusive,
    .calls = { calls.base, calls.candidate },
    .is_in_own_code = inside->own_share >= 0.5,
    .callee = EMBER_NONE,
    .path = ember_find_changed_path(comparison, search->factors, suspect->function, suspect->delta),
  };

  /* The machine's speed may have hidden the change, or even reversed it. */
  if (cause.change.delta * suspect->delta <= 0 && cause.change.steady.is_made) {
    cause.change.delta = cause.change.steady.delta;
    cause.change.candidate = cause.change.base + cause.change.delta;
  }
  cause.reason = find_reason(comparison, suspect, cause.calls);
  if (!cause.is_in_own_code && inside->callee_share >= 0.5) {
    cause.callee = inside->callee.function;
    memcpy(cause.callee_calls, inside->callee.calls, sizeof cause.callee_calls);
  }
  return cause;
}

static void
clear_cause(gpointer cause)
{
  g_array_unref(((EmberCause *) cause)->path);
}

/* Causes explain different costs. Those that went against the total have a negative size and come
 * last. Otherwise the larger comes first. */
static gboolean
matters_more(double size, double other)
{
  return (size > 0) != (other > 0) ? size > 0 : fabs(size) > fabs(other);
}

GArray *
ember_find_causes(const EmberComparison *comparison, const EmberCauseSearch *options)
{
  const EmberNoise *noise = &comparison->priv->noise;
  const double slowness =
      noise->steady_factors != NULL && !noise->speed_changed ? noise->speed_ratio : 1;
  GArray *causes = g_array_new(FALSE, FALSE, sizeof(EmberCause));
  g_autoptr(GArray) suspects = g_array_new(FALSE, FALSE, sizeof(Suspect));
  g_autoptr(GHashTable) by_function = g_hash_table_new(NULL, NULL);
  g_autofree guint8 *is_cause = g_new0(guint8, comparison->profile->n_functions);
  g_autoptr(GArray) witnesses =
      comparison->knows_noise && comparison->accuracy != EMBER_ACCURACY_EXACT
          ? ember_witnesses_list(noise, &comparison->priv->table, comparison->listed,
                                 comparison->n_listed)
          : NULL;
  Search search = {
    .comparison = comparison,
    .options = options,
    .witnesses = witnesses,
    .factors = { comparison->sides[0].sum_factor, comparison->sides[1].sum_factor / slowness },
    .suspects = suspects,
    .by_function = by_function,
    .is_cause = is_cause,
  };
  const Suspect total = measure(&search, EMBER_NONE);
  double sizes[MOST_CAUSES] = { 0 };

  g_array_set_clear_func(causes, clear_cause);
  search.total_delta = total.delta;
  search.total_size = total.size;
  list_suspects(&search);
  if (suspects->len > 0 && comparison->sides[0].sum->tree_is_estimated)
    ember_grow_both_stacks(comparison);

  for (Suspect *suspect;
       causes->len < MOST_CAUSES && (suspect = find_best_vetted(&search)) != NULL;) {
    Inside inside;

    suspect = narrow_down(&search, suspect, &inside);
    if (is_broad(&search, suspect) && !holds_its_change(&search, &inside)) {
      dismiss_broad(&search);
      continue;
    }

    const EmberCause cause = describe_cause(&search, suspect, &inside);
    const gboolean opposes = !comparison->is_normalized && total.delta * suspect->delta < 0;
    const double size = (opposes ? -1 : 1) * fabs(suspect->delta) * (1 - suspect->moved_share);
    guint at = causes->len;

    for (; at > 0 && matters_more(size, sizes[at - 1]); at--)
      sizes[at] = sizes[at - 1];
    sizes[at] = size;
    g_array_insert_val(causes, at, cause);
    is_cause[suspect->function] = TRUE;
    dismiss_explained(&search);
  }
  return causes;
}

const char *
ember_reason_to_string(EmberReason reason)
{
  static const char *const names[] = {
    [EMBER_REASON_UNKNOWN] = NULL,
    [EMBER_REASON_NEW] = "new",
    [EMBER_REASON_GONE] = "gone",
    [EMBER_REASON_MORE_CALLS] = "more calls",
    [EMBER_REASON_FEWER_CALLS] = "fewer calls",
    [EMBER_REASON_DEARER_CALLS] = "dearer calls",
    [EMBER_REASON_CHEAPER_CALLS] = "cheaper calls",
  };

  return names[reason];
}
