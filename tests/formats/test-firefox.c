#include "ember-advice.h"
#include "ember-test.h"

#define META(version) "'meta': {'interval': 0.5, 'preprocessedProfileVersion': " #version "}"
#define LIBS "'libs': [{'name': 'app', 'path': '/bin/app'}]"
#define STRINGS "'stringArray': ['main', 'work', 'app.c']"
#define SOURCES "'sources': {'filename': [2]}"
#define FRAMES "'func': [0, 1], 'line': [null, 12], 'address': [-1, 4096]"
#define STACKS "'stackTable': {'frame': [0, 1], 'prefix': [null, 0]}"
#define OFFSET_STACKS "'stackTable': {'frame': [0, 1], 'prefixOffset': [0, 1]}"
#define TABLES(file)                                                                               \
  "'frameTable': {" FRAMES "}, 'resourceTable': {'lib': [0]},"                                     \
  " 'funcTable': {'name': [0, 1], 'resource': [-1, 0], " file "}"
#define FILE_NAME "'fileName': [null, 2]"
#define SOURCE "'source': [null, 0]"
#define TIMES "'samples': {'stack': [1, 0, 1], 'time': [1, 1.5, 3], 'weight': null}"
#define DELTAS "'samples': {'stack': [1, 0, 1], 'timeDeltas': [1, 0.5, 1.5], 'weight': null}"
#define WITH(stacks, thread)                                                                       \
  "{" META(66) ", 'shared': {" STRINGS "," stacks "," TABLES(SOURCE) "}, 'threads': [{" thread "}" \
                                                                     "]"                           \
                                                                     "}"

/* The counts are those of `perf script` on the recording that samply imported. */
static void
test_samply(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("firefox/samply.json");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autofree char *advice = ember_get_recording_advice(profile);

  ember_assert_total(snapshot, 344);
  ember_assert_self(snapshot, "0x116d", 318);
  ember_assert_self(snapshot, "0x1180", 18);
  ember_assert_no_warnings(profile);
  ember_assert_contains(advice, "--presymbolicate");
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->parts[0].pid, ==, 13235);
  g_assert_cmpint(profile->parts[1].thread, ==, 13237);
  g_assert_cmpstr(ember_test_get_function(profile, "0x116d")->object, ==,
                  "/home/user/demo/orders/orders");
}

/* The addresses of the symbols are nm's, and the counts those of `perf report --children`. */
static void
test_samply_symbols(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(GBytes) bytes = ember_test_read("firefox/samply.json");
  g_autofree char *path = ember_test_folder_write(folder, "run.json", g_bytes_get_data(bytes, NULL),
                                                  (gssize) g_bytes_get_size(bytes));
  char symbols[] =
      "{'string_table': ['UNKNOWN', 'burn', 'pack', 'ship', 'orders.c'], 'data': [{"
      " 'debug_id': 'e10bf4ab-f5a7-d9f2-ffe7-dec3693eee91', 'symbol_table': ["
      "  {'rva': 4425, 'symbol': 1, 'frames': [{'function': 1, 'file': 4, 'line': 3}]},"
      "  {'rva': 4490, 'symbol': 2}, {'rva': 4507, 'symbol': 3}],"
      " 'known_addresses': [[4447, 0], [4454, 0], [4461, 0], [4476, 0], [4480, 0], [4503, 1],"
      "  [4520, 2], [4588, 99]]}]}";
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;

  g_free(ember_test_folder_write(folder, "run.syms.json", g_strdelimit(symbols, "'", '"'), -1));
  profile = ember_load((const char *[]){ path, NULL }, &(EmberLoadOptions){ 0 }, NULL, NULL);
  snapshot = ember_test_snapshot(profile, NULL);
  ember_assert_no_warnings(profile);
  ember_assert_costs(snapshot, "burn", 344, 344);
  ember_assert_costs(snapshot, "ship", 0, 306);
  ember_assert_costs(snapshot, "pack", 0, 38);
  g_assert_cmpstr(ember_test_get_function(profile, "burn")->file, ==, "orders.c");
}

static void
test_versions(void)
{
  static const char *const files[] = {
    "{" META(36) ", 'threads': [{" LIBS "," STRINGS "," STACKS "," TABLES(FILE_NAME) "," TIMES
                                                                                     "}]}",
    "{" META(50) "," LIBS ", 'threads': [{" STRINGS "," STACKS "," TABLES(FILE_NAME) "," DELTAS
                                                                                     "}]}",
    "{" META(56) "," LIBS ", 'shared': {" STRINGS "},"
                 " 'threads': [{" STACKS "," TABLES(FILE_NAME) "," DELTAS "}]}",
    "{" META(58) "," LIBS ", 'shared': {" STRINGS "," SOURCES "},"
                 " 'threads': [{" STACKS "," TABLES(SOURCE) "," TIMES "}]}",
    "{'threads': [{" TIMES "}], 'shared': {" STRINGS "," SOURCES "," STACKS
    "," TABLES(SOURCE) "}," LIBS "," META(60) "}",
    "{" META(66) "," LIBS ", 'shared': {" STRINGS "," SOURCES "," OFFSET_STACKS
                 "," TABLES(SOURCE) "},"
                                    " 'threads': [{" DELTAS "}]}",
    "{" META(70) "," LIBS ", 'shared': {" STRINGS "," SOURCES "," OFFSET_STACKS ","
                 " 'frameTable': {" FRAMES
                 ", 'lib': [-1, 0]}, 'funcTable': {'name': [0, 1], " SOURCE "}},"
                 " 'threads': [{" DELTAS "}]}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_json(files[i]);
    const EmberLocation *leaf = &profile->locations[profile->nodes.nodes[2].key];

    ember_assert_json_event_stacks(files[i], NULL, "main 1\nmain;work 2\n", NULL);
    ember_assert_json_event_stacks(files[i], "time", "main 500000\nmain;work 1000000\n", NULL);
    g_assert_cmpstr(ember_test_get_function(profile, "work")->file, ==, "app.c");
    g_assert_cmpstr(ember_test_get_function(profile, "work")->object, ==, "/bin/app");
    g_assert_cmpstr(ember_test_get_function(profile, "main")->object, ==, "");
    g_assert_cmpint(profile->start_time, ==, 1000000);
    g_assert_cmpint(profile->end_time, ==, 3500000);
    g_assert_cmpuint(leaf->line, ==, 12);
    g_assert_cmpuint(leaf->address, ==, 4096);
  }
}

static void
test_weights(void)
{
  ember_assert_json_event_stacks(
      WITH(STACKS, "'samples': {'stack': [0, 1, null], 'weight': [2, 3, 4]}"), "samples",
      "(unknown) 4\nmain 2\nmain;work 3\n", NULL);
  ember_assert_json_event_stacks(
      WITH(STACKS, "'samples': {'stack': [1], 'weight': [0.25], 'weightType': 'tracing-ms'}"), NULL,
      "main;work 250000\n", NULL);
  ember_assert_json_event_stacks(
      WITH(STACKS, "'samples': {'stack': [1], 'weight': [4096], 'weightType': 'bytes'}"), NULL,
      "main;work 4096\n", NULL);
  ember_assert_json_event_stacks(
      WITH(STACKS, TIMES ", 'nativeAllocations': {'stack': [1, 1], 'weight': [64, -64]}"),
      "native-allocated", "main;work 64\n", NULL);
}

static void
test_damage(void)
{
  ember_assert_json_event_stacks(WITH(STACKS, "'samples': {'stack': [0, 1, 1], 'weight': [2, -3]}"),
                                 NULL, "main 2\n", "negative");
  ember_assert_json_event_stacks(WITH(STACKS, "'samples': {'stack': [0, 2, -1]}"), NULL,
                                 "(unknown) 2\nmain 1\n", "stack that the file does not list");
  ember_assert_json_event_stacks(
      WITH("'stackTable': {'frame': [0, 7], 'prefix': [null, 0]}", TIMES), NULL,
      "main 1\nmain;(unknown) 2\n", "does not list");
  ember_assert_json_event_stacks(WITH("'stackTable': {'frame': [0, 1], 'prefix': [1, 0]}", TIMES),
                                 NULL, "main 1\nmain;work 2\n", "taken for a root");
  ember_assert_json_event_stacks(
      WITH("'stackTable': {'frame': [0, 1], 'prefixOffset': [0, 5]}", TIMES), NULL,
      "main 1\nwork 2\n", "taken for a root");
}

static void
test_refusals(void)
{
  ember_assert_json_refused("{" META(66) ", 'threads': []}", EMBER_ERROR_EMPTY, "Firefox");
  ember_assert_json_refused("{" META(99) ", 'tracks': []}", EMBER_ERROR_UNSUPPORTED, "version 99");
}

#define FLAGGED(version)                                                                           \
  "{" META(version) ", 'libs': [{'path': '/first.so'}, {'path': '/libc.so'}],"                     \
                    " 'shared': {'stringArray': ['loop', 'copy', 'app.js', 'tiny']," SOURCES ","   \
                    " 'funcTable': {'flags': [25, 4, 4], 'name': [0, 1, 3], 'source': [0, 0, 0], " \
                    "'lineNumber': [7, 9, 9]},"                                                    \
                    " 'frameTable': {'flags': [16, 2, 3], 'func': [0, 1, 2], 'lib': [0, 1, 1], "   \
                    "'address': [5, 64, 64], 'line': [8, 9, 9]},"                                  \
                    " 'stackTable': {'frame': [0, 1, 2], 'prefixOffset': [0, 1, 1]}},"             \
                    " 'threads': [{'samples': {'stack': [0, 1, 2]}}]}"

/* A cell without its flag may hold anything. */
static void
test_flags(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(FLAGGED(76));
  const EmberFunctionInfo *loop = ember_test_get_function(profile, "loop");
  const EmberFunctionInfo *copy = ember_test_get_function(profile, "copy");
  const EmberLocation *in_loop = &profile->locations[profile->nodes.nodes[1].key];
  const EmberLocation *in_copy = &profile->locations[profile->nodes.nodes[2].key];

  ember_assert_no_warnings(profile);
  g_assert_cmpstr(loop->file, ==, "app.js");
  g_assert_cmpstr(loop->object, ==, "");
  g_assert_cmpuint(loop->line, ==, 7);
  g_assert_cmpuint(in_loop->line, ==, 8);
  g_assert_cmpuint(in_loop->address, ==, 0);
  g_assert_cmpstr(copy->file, ==, "");
  g_assert_cmpstr(copy->object, ==, "/libc.so");
  g_assert_cmpuint(copy->line, ==, 0);
  g_assert_cmpuint(in_copy->line, ==, 0);
  g_assert_cmpuint(in_copy->address, ==, 64);
  g_assert_false(copy->flags & EMBER_FUNCTION_INLINED);
  g_assert_true(ember_test_get_function(profile, "tiny")->flags & EMBER_FUNCTION_INLINED);
  ember_assert_json_stacks(FLAGGED(77), "loop 1\nloop;copy 1\nloop;copy;tiny 1\n", "version 77");
}

static void
test_namesakes(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json("{" META(
      70) ", 'shared': {" STRINGS "," STACKS ", 'frameTable': {'func': [0, 1]},"
          " 'funcTable': {'name': [1, 1], 'lineNumber': [3, 9]}}, 'threads': [{" TIMES "}]}");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpuint(snapshot->n_listed, ==, 2);
}

/* The first delta has no sample before it. */
static void
test_cpu(void)
{
  ember_assert_json_event_stacks(
      "{'meta': {'preprocessedProfileVersion': 66, 'sampleUnits': {'threadCPUDelta': 'µs'}},"
      " 'shared': {" STRINGS "," STACKS "," TABLES(
          SOURCE) "},"
                  " 'threads': [{'samples': {'stack': [0, 1], 'threadCPUDelta': [90000, 7]}}]}",
      "cpu", "main;work 7000\n", NULL);
}

static void
test_jslb(void)
{
  g_autoptr(EmberProfile) plain = ember_test_load("firefox/samply.json");
  g_autoptr(EmberProfile) packed = ember_test_load("firefox/samply.jslb");
  g_autoptr(EmberSnapshot) expected = ember_test_snapshot(plain, NULL);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(packed, NULL);
  g_autofree char *stacks = ember_test_fold(expected);

  ember_assert_no_warnings(packed);
  ember_assert_total(snapshot, 344);
  ember_assert_folded(snapshot, stacks);
  g_assert_cmpint(packed->start_time, ==, plain->start_time);
  g_assert_cmpint(packed->end_time, ==, plain->end_time);
  g_assert_cmpuint(packed->n_locations, ==, plain->n_locations);
}

/* A JSLB file whose only slab is @json. */
static void
assert_jslb_refused(guint8 version, guint8 root, const char *json, gsize n_cut, EmberError code,
                    const char *words)
{
  const guint8 head[32] = {
    0xdc, 0xdf,    'J',      'S',         'L',       'B',       1,
    0,    version, [12] = 1, [16] = root, [20] = 10, [24] = 32, [28] = strlen(json)
  };
  g_autoptr(GString) file =
      g_string_append(g_string_new_len((const char *) head, sizeof head), json);

  ember_assert_bytes_refused(file->str, file->len - n_cut, code, words);
}

static void
test_jslb_damage(void)
{
  assert_jslb_refused(2, 0, "{}", 0, EMBER_ERROR_UNSUPPORTED, "version 2");
  assert_jslb_refused(1, 1, "{}", 0, EMBER_ERROR_MALFORMED, "root");
  assert_jslb_refused(1, 0, "{\"threads\": {\"$s\": 0}}", 0, EMBER_ERROR_MALFORMED, "without end");
  for (gsize n_cut = 1; n_cut < 28; n_cut++)
    assert_jslb_refused(1, 0, "{}", n_cut, EMBER_ERROR_MALFORMED, "cut off");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/firefox/samply", test_samply);
  g_test_add_func("/firefox/samply/symbols", test_samply_symbols);
  g_test_add_func("/firefox/versions", test_versions);
  g_test_add_func("/firefox/weights", test_weights);
  g_test_add_func("/firefox/damage", test_damage);
  g_test_add_func("/firefox/refusals", test_refusals);
  g_test_add_func("/firefox/flags", test_flags);
  g_test_add_func("/firefox/namesakes", test_namesakes);
  g_test_add_func("/firefox/cpu", test_cpu);
  g_test_add_func("/firefox/jslb", test_jslb);
  g_test_add_func("/firefox/jslb/damage", test_jslb_damage);
  return g_test_run();
}
