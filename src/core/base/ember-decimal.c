#include "ember-decimal.h"

#define MAX_EXPONENT 100000

/* The number is its digits, read as an integer, times 10 ^ exponent. */
typedef struct {
  gboolean negative;
  EmberText whole;
  EmberText fraction;
  gint64 exponent;
} Number;

static EmberText
take_digits(const char **at, const char *end)
{
  const char *start = *at;

  while (*at < end && (guchar) (**at - '0') <= 9)
    (*at)++;
  return ember_text_between(start, *at);
}

static gboolean
take_minus(const char **at, const char *end)
{
  return *at < end && (**at == '-' || **at == '+') && *(*at)++ == '-';
}

static gboolean
split(EmberText text, Number *number)
{
  if (text.length == 0)
    return FALSE;

  const char *at = text.data;
  const char *end = at + text.length;

  *number = (Number){ .negative = take_minus(&at, end) };
  number->whole = take_digits(&at, end);
  if (at < end && *at == '.') {
    at++;
    number->fraction = take_digits(&at, end);
  }
  if (number->whole.length + number->fraction.length == 0)
    return FALSE;

  if (at < end && (*at == 'e' || *at == 'E')) {
    at++;
    const gboolean negative = take_minus(&at, end);
    const EmberText digits = take_digits(&at, end);

    if (digits.length == 0)
      return FALSE;
    for (gsize i = 0; i < digits.length; i++)
      number->exponent = MIN(MAX_EXPONENT, 10 * number->exponent + (digits.data[i] - '0'));
    if (negative)
      number->exponent = -number->exponent;
  }
  number->exponent -= (gint64) number->fraction.length;
  return at == end;
}

static int
get_digit(const Number *number, gsize index)
{
  if (index < number->whole.length)
    return number->whole.data[index] - '0';
  index -= number->whole.length;
  return index < number->fraction.length ? number->fraction.data[index] - '0' : 0;
}

/* Most numbers in a profile are short plain integers. */
static gboolean
parse_plain(EmberText text, int power, gint64 *value)
{
  gint64 sum = 0;

  if (text.length == 0 || power < 0 || text.length + power > 18)
    return FALSE;
  for (gsize i = 0; i < text.length; i++) {
    const guchar digit = text.data[i] - '0';

    if (digit > 9)
      return FALSE;
    sum = 10 * sum + digit;
  }
  *value = sum * ember_power_of_ten(power);
  return TRUE;
}

gboolean
ember_decimal_parse(EmberText text, int power, gint64 *value)
{
  Number number;
  gint64 sum = 0;

  if (parse_plain(text, power, value))
    return TRUE;
  if (!split(text, &number))
    return FALSE;

  const gint64 n_digits = (gint64) (number.whole.length + number.fraction.length);
  const gint64 n_kept = n_digits + number.exponent + power;

  for (gint64 i = 0; i < n_kept && (i < n_digits || sum != 0); i++) {
    if (__builtin_mul_overflow(sum, 10, &sum) ||
        __builtin_add_overflow(sum, get_digit(&number, i), &sum))
      return FALSE;
  }
  if (n_kept >= 0 && get_digit(&number, n_kept) >= 5 && __builtin_add_overflow(sum, 1, &sum))
    return FALSE;
  *value = number.negative ? -sum : sum;
  return TRUE;
}

guint
ember_decimal_count_places(EmberText text)
{
  Number number;

  if (!split(text, &number))
    return 0;

  gsize n_digits = number.whole.length + number.fraction.length;
  gint64 places = -number.exponent;

  for (; n_digits > 0 && places > 0 && get_digit(&number, n_digits - 1) == 0; n_digits--)
    places--;
  return n_digits > 0 ? MAX(places, 0) : 0;
}

const char *
ember_decimal_format(char buffer[EMBER_DECIMAL_SIZE], gint64 value, guint scale)
{
  char digits[EMBER_DECIMAL_SIZE];
  guint64 rest = value < 0 ? -(guint64) value : (guint64) value;
  guint n_digits = 0;
  char *out = buffer;

  for (; scale > 0 && rest % 10 == 0; scale--)
    rest /= 10;
  do {
    digits[n_digits++] = (char) ('0' + rest % 10);
    rest /= 10;
  } while (rest > 0 || n_digits <= scale);

  if (value < 0)
    *out++ = '-';
  while (n_digits > 0) {
    if (n_digits == scale)
      *out++ = '.';
    *out++ = digits[--n_digits];
  }
  *out = '\0';
  return buffer;
}

gint64
ember_power_of_ten(guint exponent)
{
  gint64 power = 1;

  while (exponent-- > 0)
    power *= 10;
  return power;
}
