/* The figures of the recording are the VM's own ticks, which the reader does not look at. */
#include "ember-annotation.h"
#include "ember-dart-trie.h"
#include "ember-test.h"

#define ROW(kind, name) "{'kind': '" kind "', 'function': {'name': '" name "'}}"
#define CODE(kind, name) "{'kind': '" kind "', 'code': {'name': '" name "'}}"
#define TABLE(row)                                                                                 \
  "[" row("Tag", "Root") "," row("Dart", "main") "," row("Dart", "work") "," row(                  \
      "Tag", "Default") "," row("Tag", "Script") "," row("Tag", "[Truncated]") "]"
#define TRIE(key, numbers)                                                                         \
  "{'type': '_CpuProfile', '" key "': [" numbers                                                   \
  "], 'functions': " TABLE(ROW) ", 'codes': " TABLE(CODE) "}"
#define SAMPLES(samples)                                                                           \
  "{'type': 'CpuSamples', 'samples': [" samples "], 'functions': " TABLE(ROW) "}"

static EmberProfile *
load_as(const char *fixture, EmberGranularity granularity, EmberTags tags)
{
  return ember_test_load_with(
      fixture,
      &(EmberLoadOptions){ .keep = EMBER_KEEP_ALL, .granularity = granularity, .tags = tags });
}

static char *
fold_with_tags(const char *quoted, EmberTags tags)
{
  g_autofree char *json = g_strdelimit(g_strdup(quoted), "'", '"');
  g_autoptr(GBytes) bytes = g_bytes_new_static(json, strlen(json));
  g_autoptr(EmberProfile) profile =
      ember_load_bytes("input", bytes, &(EmberLoadOptions){ .tags = tags }, NULL);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return ember_test_fold(snapshot);
}

static EmberFunctionFlags
get_flags(const EmberProfile *profile, const char *name)
{
  return ember_test_get_function(profile, name)->flags;
}

static void
test_cpu_samples(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("dart/orders.json");
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, "time");

  ember_assert_no_warnings(profile);
  ember_assert_total(samples, 65);
  ember_assert_total(time, 65000000);
  ember_assert_costs(samples, "main", 0, 65);
  ember_assert_costs(samples, "fib", 64, 64);
  ember_assert_costs(samples, "Cart.total", 0, 38);
  ember_assert_costs(samples, "Cart.total.<anonymous closure>", 0, 38);
  ember_assert_inclusive(samples, "Cart", 1);
  ember_assert_inclusive(samples, "_GrowableList.generate", 1);
  g_assert_cmpint(profile->end_time - profile->start_time, ==, 74782000 + 1000000);
  g_assert_cmpint(profile->parts[0].pid, ==, 13205);
  g_assert_cmpint(profile->parts[0].thread, ==, 13216);
  g_assert_cmpstr(ember_test_get_function(profile, "fib")->file, ==,
                  "/home/user/demo/orders/orders.dart");
  g_assert_cmpuint(get_flags(profile, "fib"), ==, EMBER_FUNCTION_DART | EMBER_FUNCTION_OPTIMIZED);
  g_assert_cmpuint(get_flags(profile, "main"), ==, EMBER_FUNCTION_DART);
  g_assert_true(get_flags(profile, "ListBase.fold") & EMBER_FUNCTION_LIBRARY);
  g_assert_true(profile->features & EMBER_HAS_CODE_GRANULARITY);
  g_assert_true(profile->features & EMBER_HAS_TAGS);
}

static void
test_cpu_samples_by_code(void)
{
  g_autoptr(EmberProfile) profile =
      load_as("dart/orders.json", EMBER_GRANULARITY_CODE, EMBER_TAGS_USER);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_total(snapshot, 65);
  ember_assert_inclusive(snapshot, "[Unoptimized] Cart.total.<anonymous closure>", 9);
  ember_assert_inclusive(snapshot, "[Optimized] Cart.total.<anonymous closure>", 29);
  ember_assert_costs(snapshot, "Checkout", 0, 39);
  ember_assert_costs(snapshot, "Default", 0, 26);
  g_assert_cmpuint(get_flags(profile, "Checkout"), ==, EMBER_FUNCTION_TAG);
}

static void
assert_ticks(const EmberProfile *profile, const char *name, guint64 address, gint64 ticks)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(
      snapshot, ember_test_find_function(profile, name), EMBER_DETAIL_INSTRUCTION);
  const EmberAnnotationEntry *entry =
      ember_annotation_find(annotation, &(EmberPosition){ .address = address });

  g_assert_nonnull(entry);
  g_assert_cmpint(entry->self, ==, ticks);
}

static void
test_address_ticks(void)
{
  g_autoptr(EmberProfile) samples = ember_test_load("dart/orders.json");
  g_autoptr(EmberProfile) trie = ember_test_load("dart/observatory-functions.json");

  assert_ticks(samples, "fib", 0x7f67c4632610, 17);
  assert_ticks(trie, "work", 0x2020, 2);
  assert_ticks(trie, "work", 0x3008, 5);
}

static void
test_odd_samples(void)
{
  ember_assert_json_stacks(SAMPLES("{'stack': [2, 1]}, {'stack': []}"),
                           "(unknown) 1\nmain;work 1\n", NULL);
  ember_assert_json_stacks(
      SAMPLES("{'stack': [9, 1]}, {'stack': [-1, 1]}, {'stack': [99999999999, 1]}"),
      "main;(unknown) 3\n", "does not list");
  ember_assert_json_stacks(SAMPLES("{'stack': [1]}, {'tid': 1}, 4"), "main 1\n", "has no stack");
  ember_assert_json_stacks(SAMPLES("{'stack': [1]}, {'stack': [2], 'truncated': true}"),
                           "[Truncated];work 1\nmain 1\n", NULL);
}

static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(SAMPLES(
      "{'tid': 201, 'stack': [1]}, {'tid': 200, 'stack': [1]}, {'tid': 201, 'stack': [2]}"));

  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpint(profile->parts[0].totals[0], ==, 1);
  g_assert_cmpint(profile->parts[1].totals[0], ==, 2);
}

static void
test_allocations_are_not_time(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_json(SAMPLES("{'stack': [1]}, {'stack': [2, 1], 'classId': 40}"));
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) allocations = ember_test_snapshot(profile, "allocations");

  ember_assert_folded(samples, "main 1\n");
  ember_assert_folded(allocations, "main;work 1\n");
}

static void
test_devtools(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("dart/devtools.json");
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, "time");
  g_autoptr(EmberProfile) tagged =
      load_as("dart/devtools.json", EMBER_GRANULARITY_FUNCTION, EMBER_TAGS_USER);
  g_autoptr(EmberSnapshot) by_tag = ember_test_snapshot(tagged, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_folded(time, "[Native] memmove 250000\nmain;Page.build 250000\n"
                            "main;Page.build;[Stub] Allocate 500000\n");
  ember_assert_folded(by_tag,
                      "Default;[Native] memmove 1\nDefault;main;Page.build;[Stub] Allocate 1\n"
                      "Layout;main;Page.build 1\nLayout;main;Page.build;[Stub] Allocate 1\n");
  g_assert_cmpuint(profile->n_parts, ==, 2);
  g_assert_cmpstr(ember_test_get_function(profile, "main")->file, ==,
                  "/home/user/my app/main.dart");
  g_assert_true(get_flags(profile, "[Stub] Allocate") & EMBER_FUNCTION_STUB);
  g_assert_true(get_flags(profile, "[Native] memmove") & EMBER_FUNCTION_NATIVE);
}

static void
test_devtools_damage(void)
{
  ember_assert_json_stacks(
      "{'devToolsSnapshot': true, 'performance': {'cpuProfile': {"
      " 'stackFrames': {'1': {'name': 'a', 'parent': '2'}, '2': {'name': 'b', 'parent': '1'}},"
      " 'traceEvents': [{'ph': 'P', 'sf': '1'}]}}}",
      "b;a 1\n", "its own parents");
  ember_assert_json_stacks(
      "{'type': '_CpuProfileTimeline', 'traceEvents': [{'ph': 'P', 'sf': '1'}]}", "(unknown) 1\n",
      "does not list");
}

static void
assert_stacks_after_timeline(const char *members, const char *folded, const char *warning)
{
  g_autofree char *json = g_strdup_printf(
      "{'traceEvents': [{'ph': 'X', 'name': 'Frame', 'ts': 0, 'dur': 9}, 'damage'%*s], %s}",
      1 << 20, "", members);

  ember_assert_json_stacks(json, folded, warning);
}

#define ONE_SAMPLE "{'stackFrames': {'1': {'name': 'a'}}, 'traceEvents': [{'ph': 'P', 'sf': '1'}]}"

static void
test_devtools_timeline_first(void)
{
  assert_stacks_after_timeline("'devToolsSnapshot': true, 'cpu-profiler': " ONE_SAMPLE, "a 1\n",
                               NULL);
  assert_stacks_after_timeline("'performance': {'rate': 60, 'cpuProfile': " ONE_SAMPLE
                               ", 'traceEvents': [{'ph': 'P'}]}, 'devToolsSnapshot': true",
                               "a 1\n", NULL);
  assert_stacks_after_timeline("'performance': {'samples': [1]}, 'devToolsSnapshot': true",
                               "Frame 9000\n", "not an object");
}

static void
test_observatory(void)
{
  g_autoptr(EmberProfile) old = ember_test_load("dart/observatory-code.json");
  g_autoptr(EmberProfile) functions = ember_test_load("dart/observatory-functions.json");
  g_autoptr(EmberProfile) code =
      load_as("dart/observatory-functions.json", EMBER_GRANULARITY_CODE, EMBER_TAGS_NONE);
  g_autoptr(EmberSnapshot) of_old = ember_test_snapshot(old, NULL);
  g_autoptr(EmberSnapshot) by_function = ember_test_snapshot(functions, NULL);
  g_autoptr(EmberSnapshot) by_code = ember_test_snapshot(code, NULL);

  ember_assert_folded(of_old, "main 3\nmain;work 7\n");
  ember_assert_folded(by_function, "main 3\nmain;work 7\n");
  ember_assert_folded(by_code, "main 3\nmain;*work 5\nmain;work 2\n");
  g_assert_true(get_flags(code, "*work") & EMBER_FUNCTION_OPTIMIZED);
  g_assert_false(get_flags(code, "work") & EMBER_FUNCTION_OPTIMIZED);
}

static void
test_trie_layouts(void)
{
  static const char *const tries[] = {
    TRIE("exclusiveCodeTrie", "0,10,2, 2,7,1, 1,7,0, 1,3,0"),
    TRIE("exclusiveCodeTrie", "0,10,2,0,0, 2,7,1,0,0, 1,7,0,0,0, 1,3,0,0,0"),
    TRIE("inclusiveCodeTrie", "0,10,1, 1,10,1, 2,7,0"),
    TRIE("exclusiveFunctionTrie", "0,10,0,2, 2,7,1,2,7,1, 1,7,0,0, 1,3,0,0"),
    TRIE("exclusiveFunctionTrie", "0,10,0,0,0,2, 2,7,0,0,1,2,7,1, 1,7,0,0,0,0, 1,3,0,0,0,0"),
    TRIE("inclusiveFunctionTrie", "0,10,0,1, 1,10,0,1, 2,7,0,0"),
    /* The top frame is not ticked. */
    TRIE("exclusiveCodeTrie", "0,10,2, 2,0,1, 1,7,0, 1,3,0"),
  };

  for (gsize i = 0; i < G_N_ELEMENTS(tries); i++)
    ember_assert_json_stacks(tries[i], "main 3\nmain;work 7\n", NULL);
}

static void
test_trie_tags(void)
{
  const char *json = TRIE("exclusive_trie", "0,9,1, 3,9,1, 4,9,2, 2,5,1, 5,5,0, 1,3,0");
  g_autofree char *by_user = fold_with_tags(json, EMBER_TAGS_USER);
  g_autofree char *by_vm = fold_with_tags(json, EMBER_TAGS_VM);

  ember_assert_json_stacks(json, "(unknown) 1\n[Truncated];work 5\nmain 3\n", NULL);
  g_assert_cmpstr(by_user, ==, "Default;(unknown) 1\nDefault;[Truncated];work 5\nDefault;main 3\n");
  g_assert_cmpstr(by_vm, ==, "Script;(unknown) 1\nScript;[Truncated];work 5\nScript;main 3\n");
}

static void
test_trie_damage(void)
{
  ember_assert_json_stacks(TRIE("exclusiveCodeTrie", "0,10,99999999999, 2,7,1, 1,7,0, 1"),
                           "(unknown) 3\nmain;work 7\n", "cut off");
  ember_assert_json_stacks(TRIE("exclusiveCodeTrie", "0,7,1, 77,7,1, 1,7,0"), "main;(unknown) 7\n",
                           "does not list");
}

static void
test_trie_depth_limit(void)
{
  g_autoptr(GString) json = g_string_new("{'type': 'Profile', 'exclusive_trie': [");

  for (guint i = 0; i <= EMBER_DART_MAX_TRIE_DEPTH; i++)
    g_string_append(json, "0,1,1,");
  ember_assert_json_refused(g_string_append(json, "0,1,0]}")->str, EMBER_ERROR_LIMIT, "1024");
}

static void
test_refusals(void)
{
  ember_assert_json_refused("{'jsonrpc': '2.0', 'error': {'message': 'Feature is disabled',"
                            " 'data': {'details': 'Profiler is disabled.'}}}",
                            EMBER_ERROR_EMPTY, "Profiler is disabled.");
  ember_assert_json_refused("{'devToolsSnapshot': true, 'memory': {}}", EMBER_ERROR_EMPTY,
                            "CPU Profiler page");
  ember_assert_json_refused(SAMPLES(""), EMBER_ERROR_EMPTY, "Dart");
}

#define CLOSURE(location)                                                                          \
  "{'function': {'name': '<anonymous closure>', 'location': {" location                            \
  "}, 'owner': {'type': '@Function', 'name': 'main'}}}"
#define TWO_CLOSURES(first, second)                                                                \
  "{'type': 'CpuSamples', 'functions': [" CLOSURE(first) "," CLOSURE(                              \
      second) "], 'samples': [{'stack': [0]}, {'stack': [1]}]}"

static void
test_closures(void)
{
  static const char *const files[] = {
    TWO_CLOSURES("'line': 3", "'line': 9"),
    TWO_CLOSURES("'line': 3, 'column': 5", "'line': 3, 'column': 40"),
    TWO_CLOSURES("'tokenPos': 70", "'tokenPos': 190"),
    "{'type': '_CpuProfileTimeline', 'stackFrames': {'1': {'name': 'main.<anonymous closure>', "
    "'sourceLine': 3},"
    " '2': {'name': 'main.<anonymous closure>', 'sourceLine': 9}},"
    " 'traceEvents': [{'ph': 'P', 'sf': '1'}, {'ph': 'P', 'sf': '2'}]}",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(files); i++) {
    g_autoptr(EmberProfile) profile = ember_test_load_json(files[i]);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    g_assert_cmpuint(snapshot->n_listed, ==, 2);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/dart/cpu-samples", test_cpu_samples);
  g_test_add_func("/dart/cpu-samples/by-code", test_cpu_samples_by_code);
  g_test_add_func("/dart/address-ticks", test_address_ticks);
  g_test_add_func("/dart/odd-samples", test_odd_samples);
  g_test_add_func("/dart/threads", test_threads);
  g_test_add_func("/dart/allocations-are-not-time", test_allocations_are_not_time);
  g_test_add_func("/dart/devtools", test_devtools);
  g_test_add_func("/dart/devtools/damage", test_devtools_damage);
  g_test_add_func("/dart/devtools/timeline-first", test_devtools_timeline_first);
  g_test_add_func("/dart/observatory", test_observatory);
  g_test_add_func("/dart/trie/layouts", test_trie_layouts);
  g_test_add_func("/dart/trie/tags", test_trie_tags);
  g_test_add_func("/dart/trie/damage", test_trie_damage);
  g_test_add_func("/dart/trie/depth-limit", test_trie_depth_limit);
  g_test_add_func("/dart/refusals", test_refusals);
  g_test_add_func("/dart/closures", test_closures);
  return g_test_run();
}
