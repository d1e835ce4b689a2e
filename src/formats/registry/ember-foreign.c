#include "ember-foreign.h"

#include "ember-words.h"

#include <glib/gi18n.h>

typedef struct {
  EmberText evidence;
  const char *explanation;
} Foreign;

/* EMBER_TEXT() is no constant expression. */
#define BYTES(literal)                                                                             \
  {                                                                                                \
    literal, sizeof(literal) - 1                                                                   \
  }

static const char old_pprof[] =
    N_("it is one of pprof's legacy profiles of Java or of threads, which cannot be read. Convert "
       "it with “pprof -proto PROGRAM FILE > out.pb.gz”.");

static const char gprof[] =
    N_("it is gprof data, which has no stacks and cannot be read. Record again with “perf record "
       "-g” or with Callgrind.");
static const char instruments[] =
    N_("it is from Instruments, whose formats cannot be read. Convert the recording to folded "
       "stacks with “xctrace export --input FILE.trace --xpath "
       "'/trace-toc/*/data/table[@schema=\"time-profile\"]' | inferno-collapse-xctrace”.");
static const char opentelemetry[] =
    N_("it is OpenTelemetry data, which cannot be read. Have its profiler or its backend write "
       "pprof instead.");

static const Foreign signatures[] = {
  { BYTES("Nettrace"),
    N_("it is a .NET trace, which cannot be read. Convert it with “dotnet-trace convert --format "
       "speedscope FILE”.") },
  { BYTES("gmon\1\0\0\0"), gprof },
  { BYTES("gmon\0\0\0\1"), gprof },
  { BYTES("Flat profile:"), gprof },
  { BYTES("{\"type\": \"attached_probes\""), N_("it is the JSON output of bpftrace, which cannot "
                                                "be read. Record again without “-f json”.") },
  { BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0\1"), old_pprof },
  { BYTES("\0\0\0\0\3\0\0\0\1\0\0\0"), old_pprof },
  { BYTES("--- threadz "), old_pprof },
  { BYTES("--- heapz "), old_pprof },
  { BYTES("--- contentionz 1 ---\nformat = java"), old_pprof },
  { BYTES("v8-version,"),
    N_("it is a V8 log from “node --prof”, which cannot be read. Record again with “node "
       "--cpu-prof”.") },
  { BYTES("{\"snapshot\":{\"meta\""),
    N_("it is a V8 heap snapshot, which holds objects and no stacks. Record again with “node "
       "--heap-prof”.") },
  { BYTES("\177ELF"), N_("it is a program or a library, not a profile. Run it under a profiler, "
                         "and open the file that this writes.") },
  { BYTES("Analysis of sampling "),
    N_("it is a report of macOS's “sample”, which cannot be read. Convert it to folded stacks with "
       "inferno-collapse-sample.") },
  { BYTES("MOJ\3"),
    N_("it is in Austin's binary format, which cannot be read. Convert it with mojo2austin.") },
};

static const Foreign contents[] = {
  { BYTES("<trace-query-result>"), instruments },
  { BYTES("com.apple.xray."), instruments },
  { BYTES("\"resourceProfiles\""), opentelemetry },
  { BYTES("<svg"), N_("it is a picture, not a profile. Open the file that it was made from.") },
  { BYTES("Time and Allocation Profiling Report"),
    N_("it is a GHC profiling report, which cannot be read. Convert it to folded stacks with "
       "inferno-collapse-ghcprof.") },
};

/* That of a tree has "nodes", as a V8 profile does. */
static gboolean
is_own_report(EmberText head)
{
  return ember_text_has_prefix(head, "{") && ember_text_contains(head, "\n  \"event\": \"") &&
         ember_text_contains(head, "\n  \"unit\": \"");
}

/* memray compresses with LZ4, which leaves the first bytes as they are. */
static gboolean
is_memray(EmberText head)
{
  const EmberText start = { head.data, MIN(head.length, 40) };

  return (head.length > 6 && memcmp(head.data, "memray\0", 7) == 0) ||
         (ember_text_has_prefix(head, "\x04\x22\x4d\x18") && ember_text_contains(start, "memray"));
}

/* OTLP begins with four nested fields of the number 1: a list of resources, a resource, an
 * attribute, and its key, such as "service.name". */
static gboolean
is_otlp(EmberText head)
{
  gsize at = 0;

  for (guint depth = 0; depth < 4; depth++) {
    if (at >= head.length || head.data[at++] != '\x0a')
      return FALSE;
    while (at < head.length && (head.data[at++] & 0x80) != 0)
      continue;
  }

  const gsize length = (guchar) head.data[at - 1];

  return at + length < head.length && head.data[at + length] == '\x12' &&
         g_ascii_islower(head.data[at]);
}

/* The call tree that Instruments copies to the clipboard. */
static gboolean
is_deep_copy(EmberText head)
{
  const EmberText heading = ember_text_trim_end(ember_text_take_until(&head, '\n'));

  return ember_text_has_suffix(heading, "\tSymbol Name") ||
         ember_text_has_suffix(heading, "\tSymbol Names");
}

const char *
ember_foreign_explain_signature(EmberText head)
{
  for (gsize i = 0; i < G_N_ELEMENTS(signatures); i++) {
    const EmberText evidence = signatures[i].evidence;

    if (head.length >= evidence.length && memcmp(head.data, evidence.data, evidence.length) == 0)
      return _(signatures[i].explanation);
  }
  if (is_own_report(head))
    return _(
        "it is one of Emberscope's reports, not a profile. Open the file that it was made from.");
  if (is_memray(head))
    return _("it is a memray capture, which cannot be read. Convert it with “memray transform "
             "speedscope FILE”, which needs a recent memray.");
  if (is_otlp(head))
    return _(opentelemetry);
  if (is_deep_copy(head))
    return _(instruments);
  if (ember_text_has_prefix(head, "\x04\x08{") && ember_text_contains(head, "gc_samples"))
    return _("it is a stackprof dump in Ruby's Marshal format, which cannot be read. Convert it "
             "with “stackprof --json FILE > out.json”.");
  return NULL;
}

const char *
ember_foreign_explain_content(EmberText head)
{
  /* A damaged file in the processed form, which has the same tables as a raw one. */
  if (ember_text_contains(head, "\"preprocessedProfileVersion\""))
    return NULL;
  for (gsize i = 0; i < G_N_ELEMENTS(contents); i++) {
    const EmberText evidence = contents[i].evidence;

    if (memmem(head.data, head.length, evidence.data, evidence.length) != NULL)
      return _(contents[i].explanation);
  }
  if (ember_text_breaks_at_cr(head) && g_utf8_validate_len(head.data, MIN(head.length, 100), NULL))
    return _("its lines end in CR alone. Save it with LF or CRLF line ends.");
  return NULL;
}
