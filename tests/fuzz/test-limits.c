/* Files that would take more memory than they are worth. Each is loaded in a process whose address
 * space is limited, as under `ulimit -v`, so a missing guard ends in a failed allocation. */
#include "ember-test.h"

#include <sys/resource.h>

#define BLOCK_BYTES (1U << 20)
#define BOMB_BLOCKS 4096
#define SMALL_SPACE ((rlim_t) 600 << 20)
#define LARGE_SPACE ((rlim_t) 1800 << 20)

/* JSON is written with ' for ". */
typedef struct {
  const char *name;
  const char *head;
  const char *unit; /* repeated, with each # replaced by its number */
  guint n_units;    /* 0 for gigabytes of them, compressed */
  const char *tail;
  const char *words; /* in the refusal; NULL if it must load */
} Case;

#define MEMORY "limit on memory"

static const Case cases[] = {
  { "id/callgrind", "events: Ir\nfl=(4000000000) a\nfn=(4000000000) f\n4000000000 5\n" },
  { "id/v8",
    "{'nodes': [{'id': 1, 'callFrame': {'functionName': '(root)'}, 'children': [4000000000]},"
    " {'id': 4000000000, 'callFrame': {'functionName': 'f'}}], 'startTime': 0,"
    " 'endTime': 9, 'samples': [4000000000], 'timeDeltas': [1]}" },
  { "id/trace",
    "[{'ph': 'X', 'name': 'f', 'pid': 4000000000, 'tid': 4000000000, 'ts': 0, 'dur': 1}]" },
  { "id/speedscope",
    "{'shared': {'frames': []}, 'profiles': [{'samples': [[4000000000]], 'weights': [1]}]}" },
  { "id/dart",
    "{'type': 'CpuSamples', 'sampleCount': 4000000000, 'samples': [{'stack': [1000000000]}]}" },
  { "id/firefox", "{'meta': {'preprocessedProfileVersion': 49}, 'threads': [{'samples':"
                  " {'length': 4000000000, 'stack': [4000000000]}}]}" },
  { "id/perf", "a 4000000000 1.0: 4000000000 cycles:\n\tffffffffffffffff f (a)\n\n" },

  { "depth", "", "f;", 1000001, "f 1\n", "1000000" },
  { "events", "events:", " E#", 1025, "\nfn=f\n1 1\n", "1024" },
  { "parts", "[", "{'ph': 'X', 'name': 'f', 'tid': #, 'ts': 0, 'dur': 1},", 200001, "", "200000" },
  { "line", "f 1\n", "f", .words = "64 MiB" },

  { "bomb/folded", "", "a;b 1\n", .words = MEMORY },
  { "bomb/perf", "", "a 1 1.0: 1 c: 1 f (a)\n", .words = MEMORY },
  { "bomb/callgrind", "events: Ir\nfn=f\n", "1 1\n", .words = MEMORY },
  { "bomb/v8", "{'nodes': [], 'samples': [", "1,", .words = MEMORY },
  { "bomb/trace", "[", "{'ph':'X','ts':0,'dur':1},", .words = MEMORY },
  { "bomb/dftracer", "", "{'ph':'X','cat':'a','ts':0,'dur':1}\n", .words = MEMORY },
  { "bomb/speedscope", "{'shared': {'frames': []}, 'profiles': [{'weights': [",
    "1.000000000000000000000000000000,", .words = MEMORY },
  { "bomb/pyinstrument", "{'frame_records': [", "[[],1],", .words = MEMORY },
  { "bomb/dart", "{'type': 'CpuSamples', 'samples': [", "{'stack':[]},", .words = MEMORY },
  { "bomb/firefox", "{'meta': {'preprocessedProfileVersion': 60}, 'shared': {'stringArray': [",
    "'a name that is repeated without end',", .words = MEMORY },
  { "bomb/json-string", "{'frame_records': ['", "a", .words = "limit" },
  { "bomb/json-record", "{'frame_records': [[", "1,", .words = "limit" },
  { "bomb/json-nesting", "{'frame_records': [], 'other': ", "[", .words = "limit" },
};

static void
append_text(GString *text, const char *piece, guint number)
{
  for (const char *at = piece; at != NULL && *at != '\0'; at++) {
    if (*at == '#')
      g_string_append_printf(text, "%u", number);
    else
      g_string_append_c(text, *at == '\'' ? '"' : *at);
  }
}

static GBytes *
spell_out(const Case *test)
{
  GString *text = g_string_new(NULL);

  append_text(text, test->head, 0);
  for (guint i = 0; i < test->n_units; i++)
    append_text(text, test->unit, i);
  append_text(text, test->tail, 0);
  return g_string_free_to_bytes(text);
}

static void
append_gzipped(GByteArray *file, const GString *text, guint n_times)
{
  g_autoptr(GZlibCompressor) gzip = g_zlib_compressor_new(G_ZLIB_COMPRESSOR_FORMAT_GZIP, -1);
  g_autofree guint8 *member = g_malloc(BLOCK_BYTES);
  gsize n_read;
  gsize length;

  g_assert_cmpint(g_converter_convert(G_CONVERTER(gzip), text->str, text->len, member, BLOCK_BYTES,
                                      G_CONVERTER_INPUT_AT_END, &n_read, &length, NULL),
                  ==, G_CONVERTER_FINISHED);
  for (guint i = 0; i < n_times; i++)
    g_byte_array_append(file, member, length);
}

/* One member of gzip many times over, so that making it costs nothing. */
static GBytes *
make_bomb(const Case *test)
{
  GByteArray *file = g_byte_array_new();
  g_autoptr(GString) head = g_string_new(NULL);
  g_autoptr(GString) block = g_string_new(NULL);

  append_text(head, test->head, 0);
  while (block->len < BLOCK_BYTES)
    append_text(block, test->unit, 0);
  append_gzipped(file, head, 1);
  append_gzipped(file, block, BOMB_BLOCKS);
  return g_byte_array_free_to_bytes(file);
}

static void
load_in_little_space(const Case *test)
{
  const rlim_t space = test->words != NULL ? LARGE_SPACE : SMALL_SPACE;
  g_autoptr(GBytes) bytes =
      test->unit != NULL && test->n_units == 0 ? make_bomb(test) : spell_out(test);
  gsize size;
  const void *data = g_bytes_get_data(bytes, &size);

  g_assert_no_errno(setrlimit(RLIMIT_AS, &(struct rlimit){ space, space }));
  if (test->words != NULL)
    ember_assert_bytes_refused(data, size, EMBER_ERROR_LIMIT, test->words);
  else
    ember_profile_unref(ember_test_load_bytes(data, size));
}

static void
test_limit(gconstpointer test)
{
  if (g_test_subprocess()) {
    load_in_little_space(test);
    return;
  }
  g_test_trap_subprocess(NULL, 0, G_TEST_SUBPROCESS_INHERIT_STDERR);
  g_test_trap_assert_passed();
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *name = g_strconcat("/limits/", cases[i].name, NULL);

    g_test_add_data_func(name, &cases[i], test_limit);
  }
  return g_test_run();
}
