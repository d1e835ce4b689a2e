/* Files that would take more memory than they are worth. Each is loaded in a process whose address
 * space is limited, as under `ulimit -v`, so a missing guard ends in a failed allocation. */
#include "ember-stream.h"
#include "ember-test.h"

#include <pthread.h>
#include <sys/resource.h>

#define BLOCK_BYTES (1U << 20)
#define BOMB_BLOCKS 4096
#define SMALL_SPACE ((rlim_t) 600 << 20)
#define LARGE_SPACE ((rlim_t) 1800 << 20)

/* The texts are written with ' for " and ~ for NUL, and each # is replaced by a number. */
typedef struct {
  const char *name;
  const char *head;
  const char *unit; /* repeated */
  guint n_units;    /* 0 for gigabytes of them, compressed */
  const char *tail;
  const char *words; /* in the refusal; NULL if it must load */
  /* Among gigabytes of units, this comes after every so many MiB. */
  const char *between;
  guint period;
  guint n_blocks;          /* MiB of units, if gigabytes would pass another limit first */
  gboolean has_all_events; /* a Callgrind header with as many as there may be comes first */
} Case;

#define MEMORY "limit on memory"
#define HUGE_VARINT "\x80\xd0\xac\xf3\x0e"
#define PPROF_HEAD                                                                                 \
  "\x0a\x02\x08\x01"                                                                               \
  "2~"                                                                                             \
  "2\1a"
#define PSTATS_HEAD "{)\3z\1ai\1~~~z\1f)\5i\1~~~i\1~~~i\1~~~i\1~~~{0"
#define SPEEDSCOPE_HEAD "{'shared': {'frames': []}, 'profiles': ["
#define FIREFOX_HEAD "{'meta': {'preprocessedProfileVersion': 49}, 'threads': ["

static const Case cases[] = {
  { "id/callgrind", "events: Ir\nfl=(4000000000) a\nfn=(4000000000) f\n4000000000 5\n" },
  { "id/v8",
    "{'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}, 'children': [4000000000]},"
    " {'id': 4000000000, 'callFrame': {'functionName': 'f'}}], 'startTime': 0,"
    " 'endTime': 9, 'samples': [4000000000], 'timeDeltas': [1]}" },
  { "id/trace",
    "[{'ph': 'X', 'name': 'f', 'pid': 4000000000, 'tid': 4000000000, 'ts': 0, 'dur': 1}]" },
  { "id/speedscope", SPEEDSCOPE_HEAD "{'samples': [[4000000000]], 'weights': [1]}]}" },
  { "id/dart",
    "{'type': 'CpuSamples', 'sampleCount': 4000000000, 'samples': [{'stack': [1000000000]}]}" },
  { "id/firefox", FIREFOX_HEAD "{'samples': {'length': 4000000000, 'stack': [4000000000]}}]}" },
  { "id/perf", "a 4000000000 1.0: 4000000000 cycles:\n\tffffffffffffffff f (a)\n\n" },
  { "id/dftracer", "{'ph': 'X', 'cat': 'POSIX', 'pid': 4000000000, 'tid': 4000000000, 'ts': 0,"
                   " 'dur': 1, 'args': {'fhash': 4000000000, 'level': 4000000000}}" },
  { "id/folded", "f 4000000000\n" },
  { "id/pyinstrument", "{'sample_count': 4000000000, 'frame_records':"
                       " [[['f\\u0000a\\u00004000000000\\u0001l4000000000'], 1]]}" },
  /* A location, a sample of it, and a string that claims to be so long. */
  { "id/pprof", PPROF_HEAD "\x22\x06\x08" HUGE_VARINT "\x12\x08\x08" HUGE_VARINT "\x10\x01"
                           "2" HUGE_VARINT },
  { "id/pstats-string", PSTATS_HEAD ")\3s\xff\xff\xff\xff" },
  { "id/pstats-tuple", PSTATS_HEAD "(\xff\xff\xff\xff" },
  { "id/pstats-reference", PSTATS_HEAD "r\xff\xff\xff\xff" },

  { "all-events/lines", "", "fn=f\n1 1\n", 300000, .has_all_events = TRUE },
  { "all-events/parts", "", "pid:1\n1 1\n", 199000, .words = MEMORY, .has_all_events = TRUE },

  { "depth/folded", "", "f;", 1000001, "f 1\n", "1000000" },
  { "depth/perf", "a 1 1.0: 1 c:\n", "\t1 f (a)\n", .words = "1000000" },
  { "events/pprof", "", "\x0a\x02\x08\x01", 1025, "", "1024" },
  { "events/callgrind", "events:", " E#", 1025, "\nfn=f\n1 1\n",
    "line 1: there are more than 1024" },
  { "parts/speedscope", SPEEDSCOPE_HEAD, "{'samples':[[]]},", .words = "200000" },
  { "parts/firefox", FIREFOX_HEAD, "{'samples':{'stack':[0]}},", .words = "200000" },
  { "parts/trace", "[", "{'ph': 'X', 'name': 'f', 'tid': #, 'ts': 0, 'dur': 1},", 200001, "",
    "200000" },
  { "entries/pprof", PPROF_HEAD, "2~", 20000000, "", "20000000" },
  { "line", "f 1\n", "f", .words = "64 MiB" },

  { "bomb/folded", "", "a;b 1\n", .words = MEMORY },
  { "bomb/perf", "", "a 1 1.0: 1 c: 1 f (a)\n", .words = MEMORY },
  { "bomb/callgrind", "events: Ir\n", "fn=f\n1\nfn=g\n1\n", .words = MEMORY },
  { "bomb/v8", "{'nodes': [], 'samples': [", "1,", .words = MEMORY },
  { "bomb/trace", "[", "{'ph':'X','ts':0,'dur':1},", .words = MEMORY },
  { "bomb/dftracer", "", "{'ph':'X','cat':'a','ts':0,'dur':1}\n", .words = MEMORY },
  { "bomb/speedscope", SPEEDSCOPE_HEAD "{'weights': [", "1.000000000000000000000000000000,",
    .words = MEMORY },
  { "bomb/pyinstrument", "{'frame_records': [", "[[],1],", .words = MEMORY },
  { "bomb/dart", "{'type': 'CpuSamples', 'samples': [", "{'stack':[]},", .words = MEMORY },
  { "bomb/firefox", "{'meta': {'preprocessedProfileVersion': 60}, 'shared': {'stringArray': [",
    "'a name that is repeated without end',", .words = MEMORY },
  { "bomb/json-string", "{'frame_records': ['", "a", .words = "64 MiB" },
  { "bomb/json-record", "{'frame_records': [[", "1,", .words = "4194304 values" },
  { "bomb/json-nesting", "{'frame_records': [], 'other': ", "[", .words = "2000016 levels" },
  { "bomb/pprof", PPROF_HEAD, "2~", .words = MEMORY, .n_blocks = 30 },
  { "bomb/pstats", PSTATS_HEAD, ")\1NT", .words = MEMORY },

  /* Long texts that a reader keeps apart from the profile. */
  { "texts/callgrind", "events: Ir\n=", "a", .words = MEMORY, "\n=", 60 },
  { "texts/v8", "{'nodes': [{'callFrame': {'url': '", "a", .words = MEMORY,
    "', 'lineNumber': #}, 'id': #}, {'callFrame': {'url': '", 1 },
  { "texts/trace", "{'traceEvents': [], 'stackFrames': {'", "a", .words = MEMORY, "#': {}, '", 1 },
  { "texts/dart", "{'type': 'CpuSamples', 'functions': [{'resolvedUrl': '", "a", .words = MEMORY,
    "#'}, {'resolvedUrl': '", 1 },
  { "texts/dftracer", "{'ph': 'i', 'cat': 'POSIX'}\n{'args': {'value': '", "a", .words = MEMORY,
    "#'}, 'ph': 'M', 'name': 'SH'}\n{'args': {'value': '", 1 },
};

static void
append_text(GString *text, const char *piece, guint number)
{
  for (const char *at = piece; at != NULL && *at != '\0'; at++) {
    if (*at == '#')
      g_string_append_printf(text, "%u", number);
    else
      g_string_append_c(text, *at == '\'' ? '"' : *at == '~' ? '\0' : *at);
  }
}

static GBytes *
spell_out(const Case *test)
{
  GString *text = g_string_new(NULL);

  for (guint i = 0; test->has_all_events && i < 1024; i++)
    append_text(text, i == 0 ? "events: E#" : i < 1023 ? " E#" : " E#\n", i);
  append_text(text, test->head, 0);
  for (guint i = 0; i < test->n_units; i++)
    append_text(text, test->unit, i);
  append_text(text, test->tail, 0);
  return g_string_free_to_bytes(text);
}

static void
append_gzipped(GByteArray *file, const char *piece, guint number, gsize least_length)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(GBytes) member = NULL;

  do
    append_text(text, piece, number);
  while (text->len < least_length);
  member = ember_test_gzip(text->str, text->len);
  g_byte_array_append(file, g_bytes_get_data(member, NULL), g_bytes_get_size(member));
}

/* One member of gzip many times over, so that making it costs nothing. */
static GBytes *
make_bomb(const Case *test)
{
  GByteArray *file = g_byte_array_new();
  g_autoptr(GByteArray) block = g_byte_array_new();

  append_gzipped(file, test->head, 0, 0);
  append_gzipped(block, test->unit, 0, BLOCK_BYTES);
  for (guint i = 1; i <= (test->n_blocks > 0 ? test->n_blocks : BOMB_BLOCKS); i++) {
    g_byte_array_append(file, block->data, block->len);
    if (test->between != NULL && i % test->period == 0)
      append_gzipped(file, test->between, i, 0);
  }
  return g_byte_array_free_to_bytes(file);
}

/* No further thread fits either, as happens under a tight limit. */
static void
limit_space(rlim_t space)
{
  pthread_attr_t attributes;

  g_assert_no_errno(setrlimit(RLIMIT_AS, &(struct rlimit){ space, space }));
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, space);
  g_assert_cmpint(pthread_setattr_default_np(&attributes), ==, 0);
  pthread_attr_destroy(&attributes);
}

static void
load_in_little_space(const Case *test)
{
  g_autoptr(GBytes) bytes =
      test->unit != NULL && test->n_units == 0 ? make_bomb(test) : spell_out(test);
  g_autoptr(EmberProfile) brief = NULL;
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);

  limit_space(test->words != NULL ? LARGE_SPACE : SMALL_SPACE);
  if (test->words != NULL) {
    ember_assert_bytes_refused(data, size, EMBER_ERROR_LIMIT, test->words);
    return;
  }
  ember_profile_unref(ember_test_load_bytes(data, size));
  brief = ember_load_bytes("input", bytes, &(EmberLoadOptions){ 0 }, NULL);
  g_assert_nonnull(brief);
}

/* Runs the current test again in a process of its own. Returns whether this is that process. */
static gboolean
is_alone(void)
{
  if (g_test_subprocess())
    return TRUE;
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed();
  return FALSE;
}

static void
test_limit(gconstpointer test)
{
  if (is_alone())
    load_in_little_space(test);
}

static void
assert_endless_input_refused(rlim_t space, const char *words)
{
  g_autoptr(EmberStream) stream = ember_stream_open("/dev/zero", NULL, NULL);

  limit_space(space);
  g_assert_cmpuint(ember_stream_peek_all(stream).length, ==, 0);
  g_assert_error(ember_stream_get_error(stream), EMBER_ERROR, EMBER_ERROR_LIMIT);
  ember_assert_contains(ember_stream_get_error(stream)->message, words);
}

static void
test_held_whole(void)
{
  if (!is_alone())
    return;
  assert_endless_input_refused(LARGE_SPACE, "1024 MiB");
  assert_endless_input_refused(SMALL_SPACE, "not enough memory");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/limits/", cases[i].name, NULL);

    g_test_add_data_func(name, &cases[i], test_limit);
  }
  g_test_add_func("/limits/held-whole", test_held_whole);
  return g_test_run();
}
