#include "ember-change.h"

#include <math.h>

static double
divide(double delta, double base)
{
  if (delta == 0)
    return 0;
  return base != 0 ? delta / fabs(base) : copysign(INFINITY, delta);
}

double
ember_change_get_relative(const EmberChange *change)
{
  return divide(change->delta, change->base);
}

double
ember_test_get_relative(const EmberTest *test)
{
  return divide(test->delta, test->base);
}

const EmberTest *
ember_change_get_best_test(const EmberChange *change)
{
  return change->steady.is_made && change->steady.p_value < change->plain.p_value ? &change->steady
                                                                                  : &change->plain;
}

void
ember_change_decide(EmberChange *change, double level)
{
  if (ember_change_get_best_test(change)->delta != 0 && change->p_value <= level)
    change->significance = EMBER_SIGNIFICANCE_REAL;
  else if (change->sampling.is_made && change->sampling.p_value <= EMBER_SIGNIFICANCE_LEVEL)
    change->significance = EMBER_SIGNIFICANCE_UNKNOWN;
  else
    change->significance = EMBER_SIGNIFICANCE_NOISE;
}

EmberSignificance
ember_significance_join(EmberSignificance a, EmberSignificance b)
{
  return a == EMBER_SIGNIFICANCE_REAL || b == EMBER_SIGNIFICANCE_NOISE ? a : b;
}

const char *
ember_status_to_string(EmberStatus status)
{
  static const char *const names[] = {
    [EMBER_STATUS_SAME] = "same",
    [EMBER_STATUS_CHANGED] = "changed",
    [EMBER_STATUS_NEW] = "new",
    [EMBER_STATUS_GONE] = "gone",
  };

  return names[status];
}

EmberStatus
ember_status_choose(gboolean in_base, gboolean in_candidate, gboolean differs)
{
  if (in_base != in_candidate)
    return in_base ? EMBER_STATUS_GONE : EMBER_STATUS_NEW;
  return differs ? EMBER_STATUS_CHANGED : EMBER_STATUS_SAME;
}
