#include "ember-cost-text.h"

#include <langinfo.h>
#include <math.h>

#include "ember-decimal.h"

typedef struct {
  double size;
  const char *symbol;
} Step;

static const Step time_steps[] = {
  { 1, " ns" }, { 1e3, " µs" }, { 1e6, " ms" }, { 1e9, " s" }, { 0 }
};
static const Step byte_steps[] = { { 1, " B" },    { 1e3, " kB" },  { 1e6, " MB" },
                                   { 1e9, " GB" }, { 1e12, " TB" }, { 0 } };
static const Step count_steps[] = { { 1, "" },      { 1e3, " k" },  { 1e6, " M" }, { 1e9, " G" },
                                    { 1e12, " T" }, { 1e15, " P" }, { 0 } };

static void
append(char *buffer, const char *text)
{
  g_strlcat(buffer, text, EMBER_COST_TEXT_SIZE);
}

/* Writes the plain decimal @number with its digits grouped, and with its sign as @style asks. */
static void
write_number(char *buffer, const char *number, gboolean is_positive, EmberCostStyle style)
{
  const gboolean neutral = (style & EMBER_COST_NEUTRAL) != 0;
  const char *point = neutral ? "." : nl_langinfo(RADIXCHAR);
  const char *separator = neutral ? "" : nl_langinfo(THOUSEP);

  /* The C locale groups nothing, which makes large costs hard to read. */
  if (*separator == '\0' && *point == '.')
    separator = ",";

  buffer[0] = '\0';
  if (*number == '-' || (is_positive && (style & EMBER_COST_SIGNED) != 0))
    append(buffer, *number == '-' ? "-" : "+");
  number += *number == '-';

  for (gsize left = strcspn(number, "."); left > 0; left--) {
    append(buffer, (char[]){ *number++, '\0' });
    if (left > 1 && left % 3 == 1)
      append(buffer, separator);
  }
  if (*number == '.') {
    append(buffer, point);
    append(buffer, number + 1);
  }
}

static void
write_rounded(char *buffer, double value, int places, EmberCostStyle style)
{
  const char *formats[] = { "%.0f", "%.1f", "%.2f", "%.3f" };
  char number[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd(number, sizeof number, formats[CLAMP(places, 0, 3)], value);

  /* What rounds to zero has no sign. */
  const gboolean is_zero = number[strspn(number, "-0.")] == '\0';

  write_number(buffer, number + (is_zero && *number == '-'), value > 0 && !is_zero, style);
}

static const char *
write_stepped(char *buffer, double value, const Step *step, EmberCostStyle style)
{
  const int n_digits = (style & EMBER_COST_SHORT) != 0 ? 3 : 4;
  const double rounding = 1 + 0.5 / pow(10, n_digits);
  const Step *first = step;

  while (step[1].size != 0 && fabs(value) * rounding >= step[1].size)
    step++;
  value /= step->size;

  const gboolean is_whole = step == first && value == floor(value);
  const int n_whole = fabs(value) < 1 ? 1 : (int) log10(fabs(value) * rounding) + 1;

  write_rounded(buffer, value, is_whole ? 0 : n_digits - n_whole, style);
  append(buffer, step->symbol);
  return buffer;
}

const char *
ember_duration_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 nanoseconds, EmberCostStyle style)
{
  return write_stepped(buffer, (double) nanoseconds, time_steps, style);
}

/* A long name is cut between characters. */
static void
append_name(char *buffer, const char *name)
{
  const char *valid_end;

  append(buffer, " ");
  append(buffer, name);
  g_utf8_validate(buffer, -1, &valid_end);
  buffer[valid_end - buffer] = '\0';
}

const char *
ember_cost_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 cost, const EmberEvent *event,
                EmberCostStyle style)
{
  const guint scale = event != NULL ? event->scale : 0;
  const double value = (double) cost / (double) ember_power_of_ten(scale);
  char number[EMBER_DECIMAL_SIZE];

  if (event != NULL && event->tick_ns != 0)
    return write_stepped(buffer, value * (double) event->tick_ns, time_steps, style);
  if (event != NULL && g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS))
    return write_stepped(buffer, value, time_steps, style);
  if (event != NULL && g_str_equal(event->unit, EMBER_UNIT_BYTES))
    return write_stepped(buffer, value, byte_steps, style);

  if ((style & EMBER_COST_SHORT) != 0 && fabs(value) >= 10000)
    write_stepped(buffer, value, count_steps, style);
  else
    write_number(buffer, ember_decimal_format(number, cost, scale), cost > 0, style);
  if (event != NULL && (style & EMBER_COST_NAMED) != 0)
    append_name(buffer, event->name);
  return buffer;
}

const char *
ember_mean_text(char buffer[EMBER_COST_TEXT_SIZE], double cost, const EmberEvent *event,
                EmberCostStyle style)
{
  EmberEvent finer = event != NULL ? *event : (EmberEvent){ .name = "", .unit = EMBER_UNIT_COUNT };
  /* Enough places for three digits. */
  const guint places = (fabs(cost) < 100) + (fabs(cost) < 10);

  finer.scale += places;
  return ember_cost_text(
      buffer, llround(CLAMP(cost * (double) ember_power_of_ten(places), -0x1p62, 0x1p62)), &finer,
      style);
}

const char *
ember_fixed_text(char buffer[EMBER_COST_TEXT_SIZE], gint64 value, guint scale, const char *unit,
                 EmberCostStyle style)
{
  char number[EMBER_DECIMAL_SIZE];
  const char *point = strchr(ember_decimal_format(number, value, scale), '.');

  for (gsize places = point != NULL ? strlen(point + 1) : 0; places < scale; places++)
    g_strlcat(number, places == 0 ? ".0" : "0", sizeof number);
  write_number(buffer, number, value > 0, style);
  append_name(buffer, unit);
  return buffer;
}

const char *
ember_percent_text(char buffer[EMBER_COST_TEXT_SIZE], double part, double whole,
                   EmberCostStyle style)
{
  buffer[0] = '\0';
  if (whole != 0) {
    write_rounded(buffer, part != 0 ? 100 * part / whole : 0,
                  (style & EMBER_COST_SHORT) != 0 ? 1 : 2, style);
    append(buffer, "%");
  }
  return buffer;
}

gboolean
ember_percent_parse(const char *text, double *percent)
{
  char *end;

  *percent = g_ascii_strtod(text, &end);
  return end != text && (*end == '\0' || g_str_equal(end, "%")) && isfinite(*percent) &&
         *percent >= 0;
}
