/* Advice names the cause that the profile shows, and none of the others. */
#include "ember-advice.h"
#include "ember-test.h"

#define SAMPLE "a 5 1.5: 1 cycles:\n"
#define RECORDED_WITH(arguments)                                                                   \
  "# ========\n# cmdline : /usr/bin/perf record " arguments " ./a\n# ========\n#\n"
#define CUT SAMPLE "\t 1 f (/a)\n\t 2 [Truncated] (/a)\n"
#define ORPHAN SAMPLE "\t 1 f (/a)\n\t 2 [unknown] ([unknown])\n"

typedef struct {
  const char *name;
  const char *text;
  const char *words;
  EmberRemedy remedy;
} Case;

static const Case cases[] = {
  { "stripped",
    SAMPLE "\t 1 [unknown] (/lib/libz.so)\n\t 2 main (/a)\n\n" SAMPLE
           "\t 1 [unknown] (/lib/libm.so)\n\t 2 main (/a)\n\n" SAMPLE
           "\t 1 [unknown] (/lib/libz.so)\n\t 2 main (/a)\n",
    "No symbols were found for libz.so" },
  { "kernel", SAMPLE "\t ffffffff81000000 [unknown] ([kernel.kallsyms])\n\t 2 main (/a)\n",
    "kernel.kptr_restrict" },
  { "node", SAMPLE "\t 1 [unknown] (/tmp/perf-5.map)\n\t 2 main (/usr/bin/node)\n",
    "--perf-basic-prof" },
  { "java", SAMPLE "\t 1 [unknown] (/tmp/perf-5.map)\n\t 2 call (/jdk/libjvm.so)\n",
    "DumpPerfMapAtExit" },
  { "no-stacks", SAMPLE "\t 1 f (/a)\n", "without stacks", EMBER_REMEDY_DWARF },
  { "no-frame-pointers", ORPHAN, "has no frame pointers", EMBER_REMEDY_DWARF },
  { "wild-callers", ORPHAN "\t 3 [unknown] ([unknown])\n", "has no frame pointers",
    EMBER_REMEDY_DWARF },
  { "no-unwind-tables", RECORDED_WITH("--call-graph dwarf") ORPHAN, "unwind tables" },
  { "kernel-limit", CUT, "kernel.perf_event_max_stack", EMBER_REMEDY_DEEP_DWARF },
  { "small-copy", RECORDED_WITH("--call-graph dwarf") CUT, "copied too little",
    EMBER_REMEDY_DEEP_DWARF },
  { "largest-copy", RECORDED_WITH("--call-graph dwarf,65528") CUT, "most that the kernel copies" },
};

static void
test_case(gconstpointer data)
{
  const Case *own = data;
  g_autoptr(EmberProfile) profile = ember_test_load_text(own->text);
  g_autofree char *advice = ember_get_recording_advice(profile);

  ember_assert_contains(advice, own->words);
  g_assert_cmpint(ember_get_recording_remedy(profile), ==, own->remedy);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    if (!g_str_equal(cases[i].words, own->words))
      g_assert_null(strstr(advice, cases[i].words));
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (guint i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *path = g_strconcat("/advice/", cases[i].name, NULL);

    g_test_add_data_func(path, &cases[i], test_case);
  }
  return g_test_run();
}
