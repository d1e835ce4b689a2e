/* The figures of the recordings were worked out from their events by a separate script. */
#include "ember-test.h"

#define US G_GINT64_CONSTANT(1000)

#define X(name, ts, dur) "{'ph': 'X', 'name': '" name "', 'ts': " #ts ", 'dur': " #dur "},"
#define B(name, ts) "{'ph': 'B', 'name': '" name "', 'ts': " #ts "},"
#define E(name, ts) "{'ph': 'E', 'name': '" name "', 'ts': " #ts "},"

/* @warning is NULL for a sound trace. */
static void
assert_stacks(const char *json, const char *expected, const char *warning)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  g_assert_cmpstr(profile->format, ==, "trace-event");
  ember_assert_folded(snapshot, expected);
  if (warning != NULL)
    ember_assert_warning(profile, warning);
  else
    ember_assert_no_warnings(profile);
}

static gboolean
has_details(const EmberProfile *profile, const char *details)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const EmberRows *samples = &profile->parts[part].samples;

    for (guint32 row = 0; samples->details != NULL && row < samples->length; row++) {
      if (g_strcmp0(samples->details[row], details) == 0)
        return TRUE;
    }
  }
  return FALSE;
}

static void
test_clang(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("trace/clang.json");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) summary = ember_test_snapshot_of_parts(profile, NULL, "Total Frontend");

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 41217 * US);
  ember_assert_inclusive(snapshot, "Frontend", 21391 * US);
  ember_assert_costs(snapshot, "InstantiateClass", 573 * US, 573 * US);
  ember_assert_calls(snapshot, "InstantiateClass", 7);
  ember_assert_total(summary, 21390 * US);
  g_assert_true(has_details(profile, "detail: Fib<8>"));
}

static void
test_tsc(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("trace/tsc.json");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_no_warnings(profile);
  ember_assert_total(snapshot, 318047354);
  ember_assert_costs(snapshot, "createSourceFile", 197802916, 197802916);
  g_assert_cmpstr(profile->parts[0].name, ==, "Main 1");
  g_assert_true(has_details(profile, "path: demo.ts\ncategory: parse"));
}

/* It has two profiles of one thread, of which the first counts, and that thread's spans. */
static void
test_node(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load("trace/node.json");
  g_autoptr(EmberSnapshot) time = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, "samples");
  g_autoptr(EmberSnapshot) spans = ember_test_snapshot_of_parts(profile, NULL, "1");

  ember_assert_no_warnings(profile);
  ember_assert_total(time, 95494 * US);
  ember_assert_self(time, "fib", 45134 * US);
  ember_assert_total(samples, 79);
  ember_assert_inclusive(spans, "MinorGC", 11258 * US);
  g_assert_cmpstr(profile->parts[1].name, ==, "JavaScriptMainThread 22834 (samples)");
}

static void
test_nesting(void)
{
  assert_stacks("[" X("inner", 60, 40) X("twin_a", 10, 20) X("twin_b", 10, 20) X("mid", 60, 40.5)
                    X("outer", 0, 101),
                "outer 40500\nouter;mid 500\nouter;mid;inner 40000\nouter;twin_a;twin_b 20000\n",
                NULL);
  assert_stacks("[" X("a", 0, 100) X("rounded", 10, 91), "a 10000\na;rounded 90000\n", NULL);
  assert_stacks("[" X("a", 0, 100) X("b", 10, 80) X("straddles", 50, 51.001),
                "a 20000\na;b 80000\nstraddles 51001\n", "1 span overlaps");
}

/* PyTorch opens an annotation inside __enter__ and closes it inside __exit__. */
static void
test_crossing(void)
{
  assert_stacks("[" X("main", 0, 200) X("enter", 10, 10) X("forward", 15, 150) X("mm", 30, 120)
                    X("exit", 160, 10),
                "main 40000\nmain;enter 5000\nmain;exit 10000\nmain;forward 25000\n"
                "main;forward;mm 120000\n",
                NULL);
  /* Most of "b" lies outside "a", so that is no matter of rounding. */
  assert_stacks("[" X("main", 0, 9) X("a", 1, 0.5) X("b", 1.4, 0.8),
                "main 7800\nmain;a 400\nmain;b 800\n", NULL);
}

#define N_RANDOM_SPANS 24
#define LAST_INSTANT 90

typedef struct {
  int start;
  int end;
  int parent; /* -1 for a root */
  int root;
  int self;
  int inclusive;
} NaiveSpan;

/* The rule in its own words, instant by instant. @spans are in the order in which they open. */
static void
weigh_naively(NaiveSpan *spans)
{
  for (int i = 0; i < N_RANDOM_SPANS; i++) {
    spans[i].parent = -1;
    for (int outer = 0; outer < i; outer++) {
      if (spans[outer].end >= spans[i].end)
        spans[i].parent = outer;
    }
    spans[i].root = spans[i].parent < 0 ? i : spans[spans[i].parent].root;
  }
  for (int root = 0; root < N_RANDOM_SPANS; root++) {
    for (int instant = 0; instant <= LAST_INSTANT; instant++) {
      int owner = -1;

      for (int i = 0; i < N_RANDOM_SPANS; i++) {
        if (spans[i].root == root && spans[i].start <= instant && instant < spans[i].end)
          owner = i;
      }
      if (owner >= 0)
        spans[owner].self++;
      for (; owner >= 0; owner = spans[owner].parent)
        spans[owner].inclusive++;
    }
  }
}

static int
compare_naive_spans(const void *first, const void *second)
{
  const NaiveSpan *a = first;
  const NaiveSpan *b = second;

  return a->start != b->start ? a->start - b->start : b->end - a->end;
}

/* An instant is 10 µs long, which keeps rounding out of it. Every other trace has a single root. */
static void
test_random_crossing(void)
{
  for (guint32 seed = 0; seed < 300; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GString) json = g_string_new("[");
    NaiveSpan spans[N_RANDOM_SPANS] = { { .end = LAST_INSTANT } };

    for (guint i = seed % 2; i < N_RANDOM_SPANS; i++) {
      spans[i].start = g_rand_int_range(random, 0, 60);
      spans[i].end = spans[i].start + g_rand_int_range(random, 1, LAST_INSTANT - 60);
    }
    qsort(spans, N_RANDOM_SPANS, sizeof *spans, compare_naive_spans);
    weigh_naively(spans);
    for (int i = 0; i < N_RANDOM_SPANS; i++)
      g_string_append_printf(json, "{'ph': 'X', 'name': 'f%d', 'ts': %d0, 'dur': %d0},", i,
                             100 + spans[i].start, spans[i].end - spans[i].start);

    g_autoptr(EmberProfile) profile = ember_test_load_json(json->str);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    g_assert_cmpuint(profile->damage->len, ==, 0);
    if (seed % 2 == 1) {
      ember_assert_no_warnings(profile);
      ember_assert_total(snapshot, US * 10 * LAST_INSTANT);
    }
    for (int i = 0; i < N_RANDOM_SPANS; i++) {
      g_autofree char *name = g_strdup_printf("f%d", i);

      ember_assert_costs(snapshot, name, US * 10 * spans[i].self, US * 10 * spans[i].inclusive);
      ember_assert_calls(snapshot, name, 1);
    }
  }
}

static void
test_begin_and_end(void)
{
  assert_stacks("[" E("early", 0) B("a", 1) E("", 3), "a 2000\n", "1 end of a span");
  assert_stacks("[" B("a", 0) B("b", 2) X("c", 3, 2), "a 2000\na;b 1000\na;b;c 2000\n",
                "2 spans were left open");
  /* One instant, in the worst order. */
  assert_stacks("[" B("a", 0) B("b", 1) B("c", 5) E("a", 5) E("b", 5) E("c", 7),
                "a 1000\na;b 4000\nc 2000\n", NULL);
  assert_stacks("[" B("inner", 0) B("outer", 0) E("inner", 3) E("outer", 5),
                "outer 2000\nouter;inner 3000\n", NULL);
  assert_stacks("[" B("a", 0) B("empty", 1) E("", 1) E("late", 2) B("late", 2) E("", 4), "a 4000\n",
                NULL);
}

/* Appends a random tree of spans with distinct names, and the self time that each must get. */
static void
add_random_spans(GRand *random, GPtrArray *events, GArray *selves, int start, int end)
{
  const guint id = selves->len;
  const int duration = end - start;

  g_array_append_val(selves, duration);
  if (g_rand_boolean(random)) {
    g_ptr_array_add(events, g_strdup_printf("{'ph': 'X', 'name': 'f%u', 'ts': %d, 'dur': %d},", id,
                                            start, duration));
  } else {
    g_ptr_array_add(events, g_strdup_printf("{'ph': 'B', 'name': 'f%u', 'ts': %d},", id, start));
    g_ptr_array_add(events, g_strdup_printf("{'ph': 'E', 'name': 'f%u', 'ts': %d},", id, end));
  }
  for (int at = start + g_rand_int_range(random, 0, 3); at < end;) {
    const int length = g_rand_int_range(random, 0, MIN(end - at + 1, duration));

    add_random_spans(random, events, selves, at, at + length);
    g_array_index(selves, int, id) -= length;
    at += length + g_rand_int_range(random, length == 0, 3);
  }
}

static void
test_any_order(void)
{
  for (guint32 seed = 0; seed < 200; seed++) {
    g_autoptr(GRand) random = g_rand_new_with_seed(seed);
    g_autoptr(GPtrArray) events = g_ptr_array_new_with_free_func(g_free);
    g_autoptr(GArray) selves = g_array_new(FALSE, FALSE, sizeof(int));
    g_autoptr(GString) json = g_string_new("[");

    add_random_spans(random, events, selves, 0, 60);
    while (events->len > 0) {
      const guint index = g_rand_int_range(random, 0, (gint32) events->len);

      g_string_append(json, events->pdata[index]);
      g_ptr_array_remove_index_fast(events, index);
    }

    g_autoptr(EmberProfile) profile = ember_test_load_json(json->str);
    g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

    ember_assert_no_warnings(profile);
    for (guint id = 0; id < selves->len; id++) {
      g_autofree char *name = g_strdup_printf("f%u", id);

      ember_assert_self(snapshot, name, g_array_index(selves, int, id) * US);
      ember_assert_calls(snapshot, name, 1);
    }
  }
}

static void
test_damage(void)
{
  assert_stacks("[" X("a", 0, 5) "{'ph': 'X', 'name': 'b', 'ts': 1, 'dur': 2", "a 5000\n",
                "ends early");
  assert_stacks("{'traceEvents': [" X("a", 0, 5), "a 5000\n", "ends early");
  assert_stacks("[" X("a", 0, 5) X("b", 1, -1) X("c", 1e30, 1), "a 5000\n", "2 times in all");
  ember_assert_json_refused("{'traceEvents': [" X("a", 0, 5) "]}\n{'traceEvents': []}",
                            EMBER_ERROR_MALFORMED, "byte 64: a second JSON document");
  ember_assert_json_refused("[{'ph': 'i', 'name': 'tick', 'ts': 1}]", EMBER_ERROR_EMPTY,
                            "Trace Event");
}

static void
test_threads(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_json(
      "{'traceEvents': [{'ph': 'X', 'name': 'a', 'pid': '7', 'tid': 9, 'ts': '1', 'tdur': 2},\n"
      "{'ph': 'X', 'name': 'a', 'pid': 7, 'tid': '8', 'ts': 1, 'dur': '3',"
      " 'args': {'data': {'url': 'x\\ny', 'deep': {'z': 1}}, 'sizes': [1, 2], 'ok': true}},\n"
      "{'ph': 'X', 'name': 'a', 'pid': 'GPU', 'tid': 'stream 1', 'ts': 1, 'dur': 4},\n"
      "{'ph': 'b', 'name': 'async', 'pid': 7, 'tid': 1, 'ts': 1},\n"
      "{'ph': 'M', 'name': 'thread_name', 'pid': 7, 'tid': 8, 'args': {'name': 'ui'}},\n"
      "{'ph': 'M', 'name': 'process_name', 'pid': 7, 'args': {'name': 'Shop'}}]}");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  ember_assert_folded(snapshot, "a 9000\n");
  g_assert_cmpuint(profile->n_parts, ==, 3);
  g_assert_cmpstr(profile->parts[0].name, ==, "GPU · stream 1");
  g_assert_cmpstr(profile->parts[1].name, ==, "Shop 7 · ui 8");
  g_assert_cmpstr(profile->parts[2].name, ==, "Shop 7 · Thread 9");
  g_assert_true(has_details(profile, "data.url: x y\ndata.deep: {…}\nsizes: 1, 2\nok: true"));
}

#define NODE(id, parent, name)                                                                     \
  "{'id': " #id ", 'parent': " #parent ", 'callFrame': {'functionName': '" name "'}}"
#define ROOT "{'id': 1, 'callFrame': {'functionName': '(root)'}}"

static void
test_profiles(void)
{
  assert_stacks(
      "[{'ph': 'P', 'name': 'ProfileChunk', 'pid': 1, 'tid': 5, 'id': '0x1', 'ts': 40, 'args':"
      " {'data': {'cpuProfile': {'nodes': [" NODE(
          3, 2, "draw") "], 'samples': [3]},"
                        " 'timeDeltas': [3]}}},"
                        "{'ph': 'P', 'name': 'ProfileChunk', 'pid': 1, 'tid': 5, 'id': '0x1', "
                        "'ts': 30, 'args': {}},"
                        "{'ph': 'P', 'name': 'Profile', 'pid': 1, 'tid': 1, 'id': '0x1', 'ts': 10, "
                        "'args':"
                        " {'data': {'startTime': 10}}},"
                        "{'ph': 'P', 'name': 'ProfileChunk', 'pid': 1, 'tid': 5, 'id': '0x1', "
                        "'ts': 20, 'args':"
                        " {'data': {'cpuProfile': {'nodes': [" ROOT
                        "," NODE(2, 1, "main") "], 'samples': [2, 2]},"
                                               " 'timeDeltas': [0, 1]}}}," X("span", 0, 50),
      "main 4000\nmain;draw 2000\n", NULL);
  assert_stacks("[{'ph': 'I', 'name': 'CpuProfile', 'ts': 9, 'args': {'data': {'cpuProfile': {"
                "'nodes': [" ROOT "," NODE(2, 1, "main") "], 'startTime': 1, 'endTime': 8,"
                                                         "'samples': [2], 'timeDeltas': [2]}}}}]",
                "main 5000\n", NULL);
  assert_stacks("{'traceEvents': [{'ph': 'P', 'name': 's', 'tid': 1, 'ts': 4, 'sf': 'b'}],"
                "'samples': [{'tid': '1', 'ts': '0', 'sf': 1, 'weight': '1'}],"
                "'stackFrames': {'b': {'name': 'draw', 'parent': 1}, '1': {'name': 'main'}}}",
                "main 4000\nmain;draw 4000\n", NULL);
}

static void
test_odd_json(void)
{
  assert_stacks("[{'version': 2}, {'ph': 'X', 'name': 'a', 'ts': 0, 'dur': 9}]", "a 9000\n", NULL);
  assert_stacks("[{'args': {'loss': NaN, 'low': -Infinity}, 'ph': 'X', 'name': 'a', 'ts': 0,"
                " 'dur': 9},"
                " {'ph': 'X', 'name': 'b', 'ts': 9, 'dur': Infinity},"
                " {'ph': 'X', 'name': 'c', 'ts': 9, 'dur': 1}]",
                "a 9000\nc 1000\n", "without a usable time");
}

/* Each value is cut at 1000 bytes, and no more are taken once there are 4000 in all. */
static void
test_long_arguments(void)
{
  g_autofree char *value = g_strnfill(5000, 'x');
  g_autoptr(GString) json = g_string_new("[{'ph': 'X', 'ts': 0, 'dur': 1, 'args': {");
  g_autoptr(GString) expected = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;

  for (guint i = 0; i < 9; i++)
    g_string_append_printf(json, "%s'%u': '%s'", i > 0 ? "," : "", i, value);
  for (guint i = 0; i < 4; i++)
    g_string_append_printf(expected, "%s%u: %.1000s…", i > 0 ? "\n" : "", i, value);
  profile = ember_test_load_json(g_string_append(json, "}}]")->str);
  g_assert_true(has_details(profile, expected->str));
}

static void
test_summaries(void)
{
  static const char pytorch[] = "{'ph': 'X', 'name': 'PyTorch Profiler (0)', 'cat': 'Trace',"
                                " 'pid': 'Spans', 'tid': 'PyTorch Profiler', 'ts': 0, 'dur': 9},";
  static const char bazel[] =
      "{'ph': 'X', 'name': 'link', 'cat': 'critical path component', 'ts': 1, 'dur': 5},";
  g_autofree char *both = g_strconcat("[", pytorch, bazel, X("link", 1, 5), NULL);
  g_autofree char *alone = g_strconcat("[", bazel, NULL);
  g_autoptr(EmberProfile) profile = ember_test_load_json(both);
  g_autoptr(EmberSnapshot) summaries = ember_test_snapshot_of_parts(profile, NULL, "summary");

  assert_stacks(both, "link 5000\n", NULL);
  assert_stacks(alone, "link 5000\n", NULL);
  ember_assert_folded(summaries, "PyTorch Profiler (0) 9000\nlink 5000\n");
}

#define SOURCE(phase, ts, arguments)                                                               \
  "{'ph': '" phase "', 'cat': 'Source', 'name': 'Source', 'id': 0, 'ts': " #ts                     \
  ", 'args': {" arguments "}},"

/* The second header begins just as the first ends, and a declaration begins inside the third. */
static void
test_clang_includes(void)
{
  static const char json[] = "[" SOURCE("b", 30, "'detail': 'second.h'") SOURCE("e", 50, "")
      SOURCE("b", 20, "'detail': 'first.h'") SOURCE("e", 30, "")
          SOURCE("b", 60, "'detail': 'third.h'") SOURCE("e", 80, "") X("Parse", 70, 20)
              X("Frontend", 0, 100);
  g_autoptr(EmberProfile) profile = ember_test_load_json(json);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  assert_stacks(json, "Frontend 40000\nFrontend;Parse 20000\nFrontend;Source 40000\n", NULL);
  ember_assert_calls(snapshot, "Source", 3);
  g_assert_true(has_details(profile, "detail: second.h\ncategory: Source"));
  assert_stacks("[" X("a", 0, 9) SOURCE("b", 1, ""), "a 9000\n", "never ends");
  assert_stacks("[" X("a", 0, 9) SOURCE("e", 1, ""), "a 9000\n", "never began");
}

static void
test_dotnet(void)
{
  assert_stacks(
      "[" B("Main", 0) "{'ph': 'B', 'cat': 'sampleEvent', 'name': 'CPU_TIME', 'ts': 0},"
                       "{'ph': 'E', 'cat': 'sampleEvent', 'name': 'CPU_TIME', 'ts': 4}," E("Main",
                                                                                           4),
      "Main 4000\n", NULL);
}

/* Every trace of a browser has both kinds of half a span. */
static void
test_unpaired_halves(void)
{
  g_autoptr(EmberProfile) stopped =
      ember_test_load_json("[" E("early", 0) B("late", 1) "{'ph': 'X', 'ts': 2, 'dur': 1}]");
  g_autoptr(EmberProfile) died = ember_test_load_json("[" B("late", 1) X("a", 2, 1));

  g_assert_cmpuint(stopped->warnings->len, ==, 2);
  g_assert_cmpuint(stopped->damage->len, ==, 0);
  g_assert_cmpuint(died->damage->len, ==, 1);
}

/* A flaw that loses nothing is no damage. */
static void
test_broken_json(void)
{
  static const struct {
    const char *event;
    const char *stacks;
    const char *warning;
    guint n_damages;
  } cases[] = {
    { X("f('x')", 1, 1), "f(\"x\") 1000\n", "quote", 1 },
    { X("m\\model\\new.py", 1, 1), "m\\model\\new.py 1000\n", "backslash", 0 },
    { "," X("f", 1, 1), "f 1000\n", "comma", 0 },
    { X("f", 1, one), "", "byte 86: skipped a record", 1 },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
    g_autofree char *json = g_strconcat("[" X("a", 0, 1), cases[i].event, X("z", 5, 2) "]", NULL);
    g_autofree char *stacks = g_strconcat("a 1000\n", cases[i].stacks, "z 2000\n", NULL);
    g_autoptr(EmberProfile) profile = ember_test_load_json(json);

    assert_stacks(json, stacks, cases[i].warning);
    g_assert_cmpuint(profile->damage->len, ==, cases[i].n_damages);
  }
}

/* Two samples of the function @name, 10 µs apart. */
static void
append_profile(GString *json, const char *name, const char *source, int thread, int start)
{
  g_string_append_printf(
      json,
      "{'ph': 'P', 'name': 'Profile', 'tid': %d, 'id': '%s', 'ts': %d, 'args': {'data': {'source': "
      "'%s'}}},"
      "{'ph': 'P', 'name': 'ProfileChunk', 'id': '%s', 'args': {'data': {'timeDeltas': [0, 10],"
      " 'cpuProfile': {'samples': [1, 1], 'nodes': [{'id': 1, 'callFrame': {'functionName': "
      "'%s'}}]}}}},",
      thread, name, start, source, name, name);
}

static void
test_profiles_of_one_thread(void)
{
  g_autoptr(GString) json = g_string_new("[" X("span", 0, 9));

  append_profile(json, "repeat", "Inspector", 1, 0);
  append_profile(json, "internal", "Internal", 1, 5);
  append_profile(json, "later", "Inspector", 1, 100);
  append_profile(json, "worker", "Inspector", 2, 0);
  assert_stacks(json->str, "internal 20000\nlater 20000\nworker 20000\n", NULL);

  g_autoptr(EmberProfile) profile = ember_test_load_json(json->str);
  g_autoptr(EmberSnapshot) samples = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberSnapshot) spans = ember_test_snapshot_of_parts(profile, NULL, "1");
  g_autoptr(EmberSnapshot) both = ember_test_snapshot_of_parts(profile, NULL, "1-5");

  g_assert_cmpuint(profile->n_parts, ==, 5);
  g_assert_false(samples->has_calls);
  g_assert_true(spans->has_calls);
  g_assert_true(ember_snapshot_knows_calls(both, ember_test_get_costs(both, "span").calls));
  g_assert_false(ember_snapshot_knows_calls(both, ember_test_get_costs(both, "worker").calls));
}

/* The list inside the broken record is not taken for the end of the events. */
static void
test_broken_last_record(void)
{
  ember_assert_json_event_stacks(
      "{'traceEvents':[{'ph':'P','ts':1,'sf':1},{'ph':'X','ts':=,'args':{'a':[1],'b':2}}],"
      "'stackFrames':{'1':{'name':'kept'}}}",
      "samples", "kept 1\n", "skipped a record");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/trace/clang", test_clang);
  g_test_add_func("/trace/tsc", test_tsc);
  g_test_add_func("/trace/node", test_node);
  g_test_add_func("/trace/broken-last-record", test_broken_last_record);
  g_test_add_func("/trace/nesting", test_nesting);
  g_test_add_func("/trace/crossing", test_crossing);
  g_test_add_func("/trace/random-crossing", test_random_crossing);
  g_test_add_func("/trace/begin-and-end", test_begin_and_end);
  g_test_add_func("/trace/any-order", test_any_order);
  g_test_add_func("/trace/damage", test_damage);
  g_test_add_func("/trace/unpaired-halves", test_unpaired_halves);
  g_test_add_func("/trace/threads", test_threads);
  g_test_add_func("/trace/profiles", test_profiles);
  g_test_add_func("/trace/odd-json", test_odd_json);
  g_test_add_func("/trace/long-arguments", test_long_arguments);
  g_test_add_func("/trace/summaries", test_summaries);
  g_test_add_func("/trace/clang-includes", test_clang_includes);
  g_test_add_func("/trace/dotnet", test_dotnet);
  g_test_add_func("/trace/broken-json", test_broken_json);
  g_test_add_func("/trace/profiles-of-one-thread", test_profiles_of_one_thread);
  return g_test_run();
}
