/* Formats that are not read are named, with what to do instead. */
#include "ember-test.h"

#define assert_named(literal, words)                                                               \
  ember_assert_bytes_refused(literal, sizeof(literal) - 1, EMBER_ERROR_UNSUPPORTED, words)

static void
test_signatures(void)
{
  assert_named("gmon\1\0\0\0\0\0\0\0", "gprof");
  assert_named("Flat profile:\n\nEach sample counts as 0.01 seconds.\n", "gprof");
  assert_named("memray\0\x0c\0\0\0", "memray transform speedscope");
  assert_named("\x04\x22\x4d\x18\x40\x40\xc0\x80\x01\0\0\xf0\x20memray\0\x0c", "memray transform");
  assert_named("Nettrace\x14\0\0\0!FastSerialization.1", "dotnet-trace convert");
  assert_named("\x04\x08{\x0d:\x0cversionf\x08"
               "1.2:\x0fgc_samplesi\0",
               "stackprof --json");
  assert_named("{\"type\": \"attached_probes\", \"data\": {\"probes\": 1}}\n", "-f json");
}

static void
test_instruments(void)
{
  assert_named("<?xml version=\"1.0\"?>\n<trace-query-result>\n", "inferno-collapse-xctrace");
  assert_named("Weight\tSelf Weight\t\tSymbol Name\n2.00 s 100.0%\t0 s\t\tshop 1\n", "Instruments");
  assert_named("bplist00\xd4\1\2_com.apple.xray.owner.template", "Instruments");
}

static void
test_opentelemetry(void)
{
  assert_named("{\"resourceProfiles\": [{\"scopeProfiles\": []}]}", "OpenTelemetry");
  assert_named("\x0a\x1a\x0a\x18\x0a\x16\x0a\x0cservice.name\x12\x06\x0a\x04shop", "OpenTelemetry");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/foreign/signatures", test_signatures);
  g_test_add_func("/foreign/instruments", test_instruments);
  g_test_add_func("/foreign/opentelemetry", test_opentelemetry);
  return g_test_run();
}
