#include "ember-pprof-units.h"

#include "ember-profile.h"

#define SECOND G_GINT64_CONSTANT(1000000000)
#define BINARY(power) (G_GINT64_CONSTANT(1) << (power))

static const struct {
  const char *spellings[4];
  EmberPprofUnit unit;
} units[] = {
  { { "ns", "nanosecond" }, { EMBER_UNIT_NANOSECONDS, 1 } },
  { { "us", "μs", "microsecond" }, { EMBER_UNIT_NANOSECONDS, 1000 } },
  { { "ms", "millisecond" }, { EMBER_UNIT_NANOSECONDS, 1000000 } },
  { { "s", "sec", "second" }, { EMBER_UNIT_NANOSECONDS, SECOND } },
  { { "hr", "hour" }, { EMBER_UNIT_NANOSECONDS, 3600 * SECOND } },
  { { "b", "byte" }, { EMBER_UNIT_BYTES, 1 } },
  { { "kb", "kbyte", "kilobyte" }, { EMBER_UNIT_BYTES, BINARY(10) } },
  { { "mb", "mbyte", "megabyte" }, { EMBER_UNIT_BYTES, BINARY(20) } },
  { { "gb", "gbyte", "gigabyte" }, { EMBER_UNIT_BYTES, BINARY(30) } },
  { { "tb", "tbyte", "terabyte" }, { EMBER_UNIT_BYTES, BINARY(40) } },
  { { "pb", "pbyte", "petabyte" }, { EMBER_UNIT_BYTES, BINARY(50) } },
};

EmberPprofUnit
ember_pprof_find_unit(EmberText spelling)
{
  g_autofree char *exact =
      g_ascii_strdown(spelling.length > 0 ? spelling.data : "", (gssize) spelling.length);
  const gsize length = strlen(exact);
  g_autofree char *singular = g_strndup(exact, length - (length > 2 && exact[length - 1] == 's'));

  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (g_strv_contains(units[i].spellings, exact) || g_strv_contains(units[i].spellings, singular))
      return units[i].unit;
  }
  return (EmberPprofUnit){ NULL, 1 };
}
