#include "ember-statistics.h"

#include <math.h>
#include <stdlib.h>

#define MOST_TERMS 1000
#define PRECISION 1e-15

EmberMoments
ember_moments_of(const double *values, guint n)
{
  EmberMoments moments = { n };
  double offsets = 0;
  double squares = 0;

  if (n == 0)
    return moments;
  /* Measured from the first value, so that equal values have exactly that mean. */
  for (guint i = 0; i < n; i++)
    offsets += values[i] - values[0];
  moments.mean = values[0] + offsets / n;
  for (guint i = 0; i < n; i++)
    squares += (values[i] - moments.mean) * (values[i] - moments.mean);
  moments.deviation = n > 1 ? sqrt(squares / (n - 1)) : 0;
  return moments;
}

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

/* The chance that Student's t with @freedom degrees is further from 0 than @t. */
static double
measure_tails(double t, double freedom)
{
  const double x = freedom / (freedom + t * t);
  const double one_minus_x = t * t / (freedom + t * t);

  if (t == 0)
    return 1;
  if (fabs(t) < 2)
    return 1 - sum_beta_series(0.5, freedom / 2, one_minus_x, x);
  return sum_beta_series(freedom / 2, 0.5, x, one_minus_x);
}

typedef struct {
  double error; /* the standard error of the difference */
  double freedom;
} Welch;

static Welch
combine(EmberMoments a, EmberMoments b)
{
  const double first = a.deviation * a.deviation / a.n;
  const double second = b.deviation * b.deviation / b.n;
  const double sum = first + second;

  return (Welch){ sqrt(sum),
                  sum * sum / (first * first / (a.n - 1) + second * second / (b.n - 1)) };
}

double
ember_welch_test(EmberMoments a, EmberMoments b)
{
  const Welch welch = combine(a, b);

  return measure_tails((b.mean - a.mean) / welch.error, welch.freedom);
}

double
ember_welch_margin(EmberMoments a, EmberMoments b, double confidence)
{
  const Welch welch = combine(a, b);
  double low = 0;
  double high = 4;

  while (measure_tails(high, welch.freedom) > 1 - confidence)
    high *= 2;
  while (high - low > 1e-10 * high) {
    const double middle = (low + high) / 2;

    if (measure_tails(middle, welch.freedom) > 1 - confidence)
      low = middle;
    else
      high = middle;
  }
  return high * welch.error;
}

static int
compare_doubles(const void *a, const void *b)
{
  return EMBER_COMPARE(*(const double *) a, *(const double *) b);
}

double
ember_find_discovery_threshold(double *p_values, gsize n, double rate)
{
  if (n > 0)
    qsort(p_values, n, sizeof *p_values, compare_doubles);
  for (gsize rank = n; rank > 0; rank--) {
    if (p_values[rank - 1] <= rate * (double) rank / (double) n)
      return p_values[rank - 1];
  }
  return -1;
}
