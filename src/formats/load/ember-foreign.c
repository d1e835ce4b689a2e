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
    N_("it is a profile in one of pprof's legacy formats, which cannot be read. Convert it with "
       "“pprof -proto PROGRAM FILE > out.pb.gz”.");

static const Foreign signatures[] = {
  { BYTES("\x5e\x97\xca\xfd"),
    N_("it is a Sysprof capture, which cannot be read. Open it in Sysprof, or record again with "
       "“perf record -g”.") },
  { BYTES("FLR\0"),
    N_("it is a Java Flight Recorder (JFR) file, which cannot be read. Convert it to folded "
       "stacks with async-profiler's jfrconv.") },
  { BYTES("Nettrace"),
    N_("it is a .NET trace, which cannot be read. Convert it with “dotnet-trace convert --format "
       "speedscope”.") },
  { BYTES("gmon\1\0\0\0"),
    N_("it is gprof data, which cannot be read. Record again with “perf record -g” or with "
       "Callgrind.") },
  { BYTES("\0\0\0\0\0\0\0\0\3\0\0\0\0\0\0\0"), old_pprof },
  { BYTES("heap profile: "), old_pprof },
  { BYTES("--- contention"), old_pprof },
  { BYTES("--- mutex:"), old_pprof },
  { BYTES("threadcreate profile: total "), old_pprof },
  { BYTES("goroutine profile: total "), old_pprof },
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

/* A map with stacks as its keys: "@name[", a frame on each line, and "]: COUNT". */
static gboolean
is_bpftrace(EmberText head)
{
  for (guint n_lines = 0; n_lines < 16 && head.length > 0; n_lines++) {
    const EmberText line = ember_text_trim_end(ember_text_take_until(&head, '\n'));

    if (ember_text_has_prefix(line, "@") && ember_text_contains(line, "[") &&
        (ember_text_has_suffix(line, "[") || ember_text_has_suffix(line, ",") ||
         ember_text_contains(line, "]: ")))
      return TRUE;
  }
  return FALSE;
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
  if (is_bpftrace(head))
    return _("it is the output of bpftrace, which cannot be read. Convert it to folded stacks with "
             "stackcollapse-bpftrace.pl.");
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
