#include "ember-statistics.h"

#include <math.h>
#include <stdlib.h>

#define MOST_TERMS 1000
#define PRECISION 1e-15

static double
log_gamma(double x)
{
  int sign;

  return lgamma_r(x, &sign);
}

/* The regularised incomplete beta function by its hypergeometric series (DLMF 8.17.8), whose
 * terms shrink from the first while x is below (a + 1) / (a + b). */
static double
sum_beta_series(double a, double b, double x, double one_minus_x)
{
  const double front =
      exp(a * log(x) + b * log(one_minus_x) + log_gamma(a + b) - log_gamma(a) - log_gamma(b)) / a;
  double term = 1;
  double sum = 1;

  for (int k = 0; k < MOST_TERMS * (1 + a) && term > PRECISION * sum; k++) {
    term *= (a + b + k) / (a + 1 + k) * x;
    sum += term;
  }
  return front * sum;
}

double
ember_student_tails(double t, double freedom)
{
  if (t == 0 || isinf(t) || isinf(freedom))
    return erfc(fabs(t) / G_SQRT2);

  const double x = freedom / (freedom + t * t);
  const double one_minus_x = t * t / (freedom + t * t);

  if (fabs(t) < 2)
    return 1 - sum_beta_series(0.5, freedom / 2, one_minus_x, x);
  return sum_beta_series(freedom / 2, 0.5, x, one_minus_x);
}

double
ember_student_quantile(double tails, double freedom)
{
  double low = 0;
  double high = 4;

  g_return_val_if_fail(tails > 0 && tails < 1, 0);

  while (ember_student_tails(high, freedom) > tails)
    high *= 2;
  while (high - low > 1e-10 * high) {
    const double middle = (low + high) / 2;

    if (ember_student_tails(middle, freedom) > tails)
      low = middle;
    else
      high = middle;
  }
  return high;
}

/* Also compares two EmberWeighted, which begin with their value. */
static int
compare_doubles(const void *a, const void *b)
{
  return EMBER_COMPARE(*(const double *) a, *(const double *) b);
}

double
ember_find_discovery_threshold(GArray *p_values, double n_tests, double rate)
{
  g_array_sort(p_values, compare_doubles);
  for (guint rank = p_values->len; rank > 0; rank--) {
    const double p_value = g_array_index(p_values, double, rank - 1);

    if (p_value <= rate * rank / n_tests)
      return p_value;
  }
  return 0;
}

double
ember_weighted_median(EmberWeighted *values, guint n)
{
  double rest = 0;
  guint at = 0;

  qsort(values, n, sizeof *values, compare_doubles);
  for (guint i = 0; i < n; i++)
    rest += values[i].weight / 2;
  for (; at + 1 < n && values[at].weight < rest; at++)
    rest -= values[at].weight;
  return values[at].value;
}
