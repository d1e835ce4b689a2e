#include "ember-verdict.h"

#include <glib/gi18n.h>
#include <math.h>

#include "ember-pattern.h"
#include "ember-statistics.h"

/* Exact counts differ by this much with the length of a path or the size of the environment. */
#define NEGLIGIBLE 0.001
/* The chance with which the runs that are asked for find the change. */
#define POWER 0.8
#define LEAST_RUNS 3
#define MOST_RUNS 100000

void
ember_gate_clear(EmberGate *self)
{
  g_clear_pointer(&self->functions, g_regex_unref);
}

static gboolean
fail(GError **error, const char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE, message);
  return FALSE;
}

static gboolean
list_subjects(const EmberVerdict *self, GArray *subjects, GError **error)
{
  const EmberComparison *comparison = self->comparison;
  EmberMatcher matcher = { .pattern = self->gate.functions };
  const guint32 total = EMBER_NONE;

  if (self->gate.on_calls && (comparison->profile->features & EMBER_HAS_CALL_COUNTS) == 0)
    return fail(error, _("These runs do not count calls, so a gate cannot judge those"));
  if (self->gate.functions == NULL) {
    if (!comparison->units_agree && !self->gate.on_calls && ember_gate_can_fail(&self->gate))
      return fail(error, _("A gate cannot judge totals that are in different units"));
    g_array_append_val(subjects, total);
    return TRUE;
  }

  for (guint32 i = 0; i < comparison->n_listed; i++) {
    if (ember_matcher_test(&matcher, comparison->profile->functions[comparison->listed[i]].name))
      g_array_append_val(subjects, comparison->listed[i]);
  }
  if (!ember_matcher_finish(&matcher, error))
    return FALSE;
  /* A gate on a function that was renamed must not pass for ever. */
  if (subjects->len == 0)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("No function in any run matches “%s”"),
                g_regex_get_pattern(self->gate.functions));
  return subjects->len > 0;
}

/* The level for each subject, so that all together keep the gate's. */
static double
get_level(const EmberVerdict *self)
{
  return self->gate.level / self->n_subjects;
}

static gboolean
test_exceeds(const EmberVerdict *self, const EmberTest *test)
{
  /* Only growth fails, so the test is one-sided. Exactly the threshold passes, however it rounds.
   */
  return test->is_made && test->p_value <= 2 * get_level(self) &&
         ember_test_get_relative(test) > self->gate.threshold * (1 + 1e-12);
}

/* Single runs cannot show that a change is noise, so there all that sampling does not explain
 * fails.
 */
static gboolean
exceeds(const EmberVerdict *self, const EmberChange *change)
{
  return self->gate.has_threshold &&
         (test_exceeds(self, &change->plain) || test_exceeds(self, &change->steady) ||
          test_exceeds(self, &change->sampling));
}

/* Only the recorded figures can show that the program is not slower everywhere. */
static gboolean
is_within_tolerance(const EmberVerdict *self, const EmberChange *change)
{
  const EmberTest *test = change->sampling.is_made ? &change->sampling : &change->plain;
  const double room = self->tolerance * fabs(change->base) - fabs(change->delta);

  if (test->error == 0)
    return change->delta == 0 && !change->sampling.is_made;
  return room > 0 && ember_student_tails(room / test->error, test->freedom) <= self->gate.level;
}

static EmberVerdictKind
choose_kind(const EmberVerdict *self, const EmberFinding *finding)
{
  const EmberComparison *comparison = self->comparison;
  const EmberChange *change = &finding->change;

  if (finding->function == EMBER_NONE && !comparison->units_agree && !self->gate.on_calls)
    return EMBER_VERDICT_INCONCLUSIVE;
  if (change->significance == EMBER_SIGNIFICANCE_REAL) {
    if (!finding->exceeds &&
        fabs(ember_test_get_relative(ember_change_get_best_test(change))) < NEGLIGIBLE)
      return EMBER_VERDICT_UNCHANGED;
    return ember_change_get_best_test(change)->delta > 0 ? EMBER_VERDICT_SLOWER
                                                         : EMBER_VERDICT_FASTER;
  }
  return (comparison->is_identical && change->delta == 0) || is_within_tolerance(self, change)
             ? EMBER_VERDICT_UNCHANGED
             : EMBER_VERDICT_INCONCLUSIVE;
}

static EmberFinding
judge(const EmberVerdict *self, guint32 function)
{
  EmberFinding finding = {
    function,
    ember_comparison_test(self->comparison, function,
                          self->gate.on_calls ? EMBER_MEASURE_CALLS : EMBER_MEASURE_INCLUSIVE,
                          get_level(self)),
  };

  finding.exceeds = exceeds(self, &finding.change);
  if (finding.exceeds)
    ember_change_decide(&finding.change, 2 * get_level(self));
  finding.kind = choose_kind(self, &finding);
  return finding;
}

static gboolean
overrules(const EmberFinding *finding, const EmberFinding *other)
{
  if (finding->kind != other->kind)
    return finding->kind > other->kind;
  if (finding->exceeds != other->exceeds)
    return finding->exceeds;
  return fabs(finding->change.delta) > fabs(other->change.delta);
}

/* The runs a side at which @test would find a change of the @size. */
static double
count_runs_for(const EmberVerdict *self, const EmberTest *test, double size)
{
  const EmberSide *sides = self->comparison->sides;
  const double variance = pow(test->error, 2) / (1.0 / sides[0].n_runs + 1.0 / sides[1].n_runs);
  const double level = get_level(self) / (self->finding.change.steady.is_made ? 2 : 1);
  const double z = ember_student_quantile(level, INFINITY);
  const double distance = z + ember_student_quantile(2 * (1 - POWER), INFINITY);

  /* The last term pays for not knowing the variance (Guenther's correction). */
  return 2 * variance * pow(distance / size, 2) + z * z / 4;
}

/* To find the change that was seen, or else to rule out one of the tolerance. */
static guint
count_runs_needed(const EmberVerdict *self)
{
  const EmberSide *sides = self->comparison->sides;
  const EmberChange *change = &self->finding.change;
  const double tolerated = MAX(self->tolerance, NEGLIGIBLE) * fabs(change->base);
  const guint least = MAX(MIN(sides[0].n_runs, sides[1].n_runs) + 1, LEAST_RUNS);
  double needed = count_runs_for(self, &change->plain, MAX(fabs(change->delta), tolerated));

  if (self->finding.function == EMBER_NONE && !self->comparison->units_agree)
    return 0;
  if (change->steady.is_made && change->steady.p_value < 1 &&
      fabs(change->steady.delta) > tolerated)
    needed = fmin(needed, count_runs_for(self, &change->steady, change->steady.delta));
  return (guint) fmax(least, fmin(ceil(needed), MOST_RUNS));
}

static gboolean
has_damaged_run(const EmberComparison *comparison)
{
  return comparison->profile->damage->len > 0;
}

static EmberGateOutcome
choose_outcome(const EmberVerdict *self)
{
  if (!ember_gate_can_fail(&self->gate))
    return EMBER_GATE_NOT_SET;
  if (has_damaged_run(self->comparison))
    return EMBER_GATE_DAMAGED;
  if (self->excesses->len > 0)
    return EMBER_GATE_EXCEEDED;
  return self->gate.fails_inconclusive && self->kind == EMBER_VERDICT_INCONCLUSIVE
             ? EMBER_GATE_INCONCLUSIVE
             : EMBER_GATE_PASSED;
}

static GArray *
find_causes(const EmberVerdict *self)
{
  const EmberFinding *finding = &self->finding;
  /* Normalising takes out the change of the total, and calls are no cost. */
  const gboolean is_of_costs =
      !self->gate.on_calls && !(self->comparison->is_normalized && finding->function == EMBER_NONE);
  EmberCauseSearch search = { .subject = finding->function };

  if (is_of_costs && (self->kind == EMBER_VERDICT_SLOWER || finding->exceeds))
    search.direction = 1;
  else if (is_of_costs && self->kind == EMBER_VERDICT_FASTER)
    search.direction = -1;
  return ember_find_causes(self->comparison, &search);
}

EmberVerdict *
ember_verdict_new(const EmberComparison *comparison, const EmberGate *gate, GError **error)
{
  g_autoptr(EmberVerdict) self = g_new0(EmberVerdict, 1);
  g_autoptr(GArray) subjects = g_array_new(FALSE, FALSE, sizeof(guint32));

  self->comparison = ember_comparison_ref(comparison);
  self->excesses = g_array_new(FALSE, FALSE, sizeof(EmberFinding));
  if (gate != NULL)
    self->gate = *gate;
  if (self->gate.functions != NULL)
    g_regex_ref(self->gate.functions);
  if (self->gate.level <= 0)
    self->gate.level = EMBER_SIGNIFICANCE_LEVEL;
  self->tolerance = self->gate.has_threshold ? self->gate.threshold : EMBER_DEFAULT_TOLERANCE;
  if (!list_subjects(self, subjects, error))
    return NULL;

  self->n_subjects = subjects->len;
  for (guint i = 0; i < subjects->len; i++) {
    const EmberFinding finding = judge(self, g_array_index(subjects, guint32, i));

    if (i == 0 || overrules(&finding, &self->finding))
      self->finding = finding;
    if (finding.exceeds)
      g_array_append_val(self->excesses, finding);
  }
  self->kind = self->finding.kind;
  if (self->kind == EMBER_VERDICT_INCONCLUSIVE)
    self->runs_needed = count_runs_needed(self);
  self->outcome = choose_outcome(self);
  self->causes = find_causes(self);
  return g_steal_pointer(&self);
}

EmberVerdictKind
ember_comparison_judge_total(const EmberComparison *comparison)
{
  const EmberVerdict verdict = {
    .comparison = (EmberComparison *) comparison,
    .gate.level = EMBER_SIGNIFICANCE_LEVEL,
    .n_subjects = 1,
    .tolerance = EMBER_DEFAULT_TOLERANCE,
  };

  return judge(&verdict, EMBER_NONE).kind;
}

void
ember_verdict_free(EmberVerdict *self)
{
  ember_comparison_unref(self->comparison);
  ember_gate_clear(&self->gate);
  g_array_unref(self->excesses);
  g_clear_pointer(&self->causes, g_array_unref);
  g_free(self);
}

const char *
ember_verdict_kind_to_string(EmberVerdictKind kind)
{
  static const char *const names[] = {
    [EMBER_VERDICT_UNCHANGED] = "unchanged",
    [EMBER_VERDICT_FASTER] = "faster",
    [EMBER_VERDICT_INCONCLUSIVE] = "inconclusive",
    [EMBER_VERDICT_SLOWER] = "slower",
  };

  return names[kind];
}
