#include "ember-annotation.h"
#include "ember-stack-builder.h"
#include "ember-test.h"

static const char graph[] = "positions: instr line\n"
                            "events: Ir Dr\n"
                            "fl=main.c\n"
                            "fn=main\n"
                            "0x10 1 10 1\n"
                            "0x14 1 5\n"
                            "jcnd=3/5 0x20 3\n"
                            "0x14 1\n"
                            "jump=2 0x10 1\n"
                            "0x16 1\n"
                            "cfn=wrapper\n"
                            "calls=2 0x40 10\n"
                            "0x18 2 60 6\n"
                            "fi=util.h\n"
                            "0x1c 7 20 2\n"
                            "fe=main.c\n"
                            "0x20 3 5\n"
                            "fn=wrapper\n"
                            "0x40 10 20 2\n"
                            "cfn=leaf\n"
                            "calls=4 0x50 20\n"
                            "0x44 11 40 4\n"
                            "fn=leaf\n"
                            "0x50 20 40 4\n";

/* "file:line self/inclusive >callee cost; " for each entry. */
static char *
describe(const EmberQuery *query, const char *name, EmberDetail detail)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_run_query(query);
  g_autoptr(EmberAnnotation) annotation =
      ember_annotation_new(snapshot, ember_test_find_function(query->profile, name), detail);
  GString *text = g_string_new(annotation->estimated ? "about " : "");

  for (guint32 id = 0; id < annotation->n_entries; id++) {
    const EmberAnnotationEntry *entry = &annotation->entries[id];

    g_assert_true(ember_annotation_find(annotation, &entry->position) == entry);
    if (detail == EMBER_DETAIL_LINE)
      g_string_append_printf(text, "%s:%u", entry->position.file, entry->position.line);
    else
      g_string_append_printf(text, "%x", (guint) entry->position.address);
    g_string_append_printf(text, " %d/%d", (int) entry->self, (int) entry->inclusive);
    for (guint32 i = 0; i < entry->n_calls; i++) {
      g_string_append_printf(text, " >%s %d",
                             query->profile->functions[entry->calls[i].callee].name,
                             (int) entry->calls[i].cost);
    }
    g_string_append(text, "; ");
  }
  return g_string_free(text, FALSE);
}

#define assert_entries(query, name, detail, expected)                                              \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *entries_ = describe((query), (name), (detail));                               \
    g_assert_cmpstr(entries_, ==, (expected));                                                     \
  }                                                                                                \
  G_STMT_END

static EmberQuery *
filter_query(const EmberProfile *profile, EmberFilterKind kind, const char *argument)
{
  g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);
  EmberQuery *query = ember_query_new(profile);

  ember_query_add_filter(query, filter);
  return query;
}

static void
test_graph(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(graph);
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberQuery) reads = ember_test_query(profile, "Dr", NULL);

  assert_entries(query, "main", EMBER_DETAIL_LINE,
                 "main.c:1 15/15; main.c:2 0/60 >wrapper 60; main.c:3 5/5; util.h:7 20/20; ");
  assert_entries(query, "main", EMBER_DETAIL_INSTRUCTION,
                 "10 10/10; 14 5/5; 16 0/0; 18 0/60 >wrapper 60; 1c 20/20; 20 5/5; ");
  assert_entries(reads, "main", EMBER_DETAIL_LINE,
                 "main.c:1 1/1; main.c:2 0/6 >wrapper 6; util.h:7 2/2; ");
}

static void
test_files_and_jumps(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(graph);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const guint32 function = ember_test_find_function(profile, "main");
  g_autoptr(EmberAnnotation) lines = ember_annotation_new(snapshot, function, EMBER_DETAIL_LINE);
  g_autoptr(EmberAnnotation) code =
      ember_annotation_new(snapshot, function, EMBER_DETAIL_INSTRUCTION);

  g_assert_cmpuint(lines->n_files, ==, 2);
  g_assert_cmpstr(lines->files[0].path, ==, "main.c");
  g_assert_cmpint(lines->files[1].inclusive, ==, 20);
  /* The second jump stays within its line. */
  g_assert_cmpuint(lines->n_jumps, ==, 1);
  g_assert_cmpuint(lines->jumps[0].target.line, ==, 3);
  g_assert_cmpint(lines->jumps[0].taken, ==, 3);
  g_assert_cmpint(lines->jumps[0].executed, ==, 5);
  g_assert_cmpuint(code->n_jumps, ==, 2);
  g_assert_false(code->jumps[1].conditional);
}

static void
test_parts(void)
{
  g_autoptr(EmberProfile) profile =
      ember_test_load_text("part: 1\nevents: Ir\nfl=a.c\nfn=f\n1 10\n2 1\n"
                           "part: 2\nevents: Ir\nfl=a.c\nfn=f\n2 20\n");
  g_autoptr(EmberQuery) both = ember_query_new(profile);
  g_autoptr(EmberQuery) second = ember_test_query(profile, NULL, "2");

  assert_entries(both, "f", EMBER_DETAIL_LINE, "a.c:1 10/10; a.c:2 21/21; ");
  assert_entries(second, "f", EMBER_DETAIL_LINE, "a.c:2 20/20; ");
}

static void
test_filtered_graph(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(graph);
  g_autoptr(EmberQuery) fold = filter_query(profile, EMBER_FILTER_FOLD, "wrapper");
  g_autoptr(EmberQuery) hide = filter_query(profile, EMBER_FILTER_HIDE, "wrapper");
  g_autoptr(EmberQuery) drop = filter_query(profile, EMBER_FILTER_DROP, "leaf");

  assert_entries(fold, "main", EMBER_DETAIL_LINE,
                 "about main.c:1 15/15; main.c:2 60/60; main.c:3 5/5; util.h:7 20/20; ");
  assert_entries(hide, "main", EMBER_DETAIL_LINE,
                 "about main.c:1 15/15; main.c:2 20/60; main.c:3 5/5; util.h:7 20/20; ");
  assert_entries(drop, "main", EMBER_DETAIL_LINE,
                 "about main.c:1 15/15; main.c:2 0/20 >wrapper 20; main.c:3 5/5; util.h:7 20/20; ");
}

static guint32
add_location(EmberBuilder *builder, char name, guint32 line, guint64 address)
{
  const EmberFunctionText text = { .name = { &name, 1 }, .file = EMBER_TEXT("s") };

  return ember_builder_add_location_at(builder, ember_builder_add_function(builder, &text),
                                       EMBER_TEXT(""), line, address);
}

/* A stack is a letter and a digit, the line, for each frame: "m1f2". */
static void
add_stack(EmberBuilder *builder, const char *stack, gint64 cost)
{
  EmberSample sample = { .costs = &cost, .n_costs = 1 };

  for (; *stack != '\0'; stack += 2) {
    sample.node = ember_builder_add_node(builder, sample.node,
                                         add_location(builder, stack[0], stack[1] - '0', 0));
  }
  ember_builder_add_sample(builder, &sample);
}

static EmberBuilder *
begin_stacks(const char *unit)
{
  EmberBuilder *builder = ember_builder_new(EMBER_KEEP_ALL);

  ember_builder_add_event(builder, EMBER_TEXT("cost"), unit);
  ember_builder_add_part(builder, EMBER_TEXT(""));
  return builder;
}

static EmberProfile *
build_recursion(void)
{
  EmberBuilder *builder = begin_stacks(EMBER_UNIT_SAMPLES);

  add_stack(builder, "m1f2f2f3", 10);
  add_stack(builder, "m1f2g5f2f4h6", 4);
  add_stack(builder, "m2f3", 1);
  return ember_builder_finish(builder, NULL);
}

static void
test_stacks(void)
{
  g_autoptr(EmberProfile) profile = build_recursion();
  g_autoptr(EmberQuery) query = ember_query_new(profile);

  assert_entries(query, "f", EMBER_DETAIL_LINE, "s:2 0/14 >f 14 >g 4; s:3 11/11; s:4 0/4 >h 4; ");
  assert_entries(query, "m", EMBER_DETAIL_LINE, "s:1 0/14 >f 14; s:2 0/1 >f 1; ");
}

static void
test_filtered_stacks(void)
{
  g_autoptr(EmberProfile) profile = build_recursion();
  g_autoptr(EmberQuery) fold = filter_query(profile, EMBER_FILTER_FOLD, "g");
  g_autoptr(EmberQuery) hide = filter_query(profile, EMBER_FILTER_HIDE, "[gh]");
  g_autoptr(EmberQuery) drop = filter_query(profile, EMBER_FILTER_DROP, "h");
  g_autoptr(EmberQuery) focus = filter_query(profile, EMBER_FILTER_FOCUS, "g");

  assert_entries(fold, "f", EMBER_DETAIL_LINE, "s:2 4/14 >f 10; s:3 11/11; ");
  assert_entries(hide, "f", EMBER_DETAIL_LINE, "s:2 0/14 >f 14; s:3 11/11; s:4 4/4; ");
  assert_entries(drop, "f", EMBER_DETAIL_LINE, "s:2 0/10 >f 10; s:3 11/11; ");
  assert_entries(focus, "f", EMBER_DETAIL_LINE, "s:2 0/4 >f 4; s:4 0/4 >h 4; ");
}

static void
test_random_stacks(void)
{
  g_autoptr(GRand) random = g_rand_new_with_seed(5);

  for (int round = 0; round < 50; round++) {
    EmberBuilder *builder = begin_stacks(EMBER_UNIT_SAMPLES);
    g_autoptr(EmberProfile) profile = NULL;
    g_autoptr(EmberSnapshot) snapshot = NULL;
    g_autoptr(EmberAnnotation) annotation = NULL;
    EmberCosts expected[4] = { 0 };

    for (int i = 0; i < 40; i++) {
      const gint64 cost = g_rand_int_range(random, 1, 100);
      g_autoptr(GString) stack = g_string_new("a1");

      for (int depth = g_rand_int_range(random, 0, 8); depth > 0; depth--) {
        g_string_append_c(stack, g_rand_int_range(random, 'a', 'd'));
        g_string_append_c(stack, g_rand_int_range(random, '1', '4'));
      }
      add_stack(builder, stack->str, cost);
      for (int line = 1; line <= 3; line++) {
        const char frame[] = { 'a', '0' + line, '\0' };

        expected[line].inclusive += strstr(stack->str, frame) != NULL ? cost : 0;
        expected[line].self += g_str_has_suffix(stack->str, frame) ? cost : 0;
      }
    }
    profile = ember_builder_finish(builder, NULL);
    snapshot = ember_test_snapshot(profile, NULL);
    annotation =
        ember_annotation_new(snapshot, ember_test_find_function(profile, "a"), EMBER_DETAIL_LINE);
    g_assert_cmpuint(annotation->n_entries, ==, 3);
    for (guint line = 1; line <= 3; line++) {
      g_assert_cmpint(annotation->entries[line - 1].self, ==, expected[line].self);
      g_assert_cmpint(annotation->entries[line - 1].inclusive, ==, expected[line].inclusive);
    }
  }
}

static void
test_deep_recursion(void)
{
  EmberBuilder *builder = begin_stacks(EMBER_UNIT_SAMPLES);
  g_autoptr(GString) stack = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberQuery) query = NULL;

  for (int depth = 0; depth < 100000; depth++)
    g_string_append(stack, "f1");
  add_stack(builder, stack->str, 7);
  profile = ember_builder_finish(builder, NULL);
  query = ember_query_new(profile);
  assert_entries(query, "f", EMBER_DETAIL_LINE, "s:1 7/7 >f 7; ");
}

static void
test_line_ticks(void)
{
  EmberBuilder *builder = begin_stacks(EMBER_UNIT_NANOSECONDS);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberQuery) query = NULL;

  add_stack(builder, "f0", 1000);
  add_stack(builder, "f0g0", 50);
  ember_builder_add_location_cost(builder, 0,
                                  &(EmberLocationCost){ add_location(builder, 'f', 4, 0), 1, 1 });
  ember_builder_add_location_cost(builder, 0,
                                  &(EmberLocationCost){ add_location(builder, 'f', 6, 0), 2, 2 });
  profile = ember_builder_finish(builder, NULL);
  query = ember_query_new(profile);
  assert_entries(query, "f", EMBER_DETAIL_LINE, "about s:0 0/50 >g 50; s:4 333/333; s:6 667/667; ");
}

static void
test_address_ticks(void)
{
  EmberBuilder *builder = begin_stacks(EMBER_UNIT_SAMPLES);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberQuery) query = NULL;

  add_stack(builder, "f0", 3);
  add_stack(builder, "f0g0", 5);
  ember_builder_add_location_cost(
      builder, 0, &(EmberLocationCost){ add_location(builder, 'f', 0, 0xa0), 3, 3 });
  ember_builder_add_location_cost(
      builder, 0, &(EmberLocationCost){ add_location(builder, 'f', 0, 0xb0), 0, 5 });
  profile = ember_builder_finish(builder, NULL);
  query = ember_query_new(profile);
  assert_entries(query, "f", EMBER_DETAIL_INSTRUCTION, "0 0/0 >g 5; a0 3/3; b0 0/5; ");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/annotation/graph", test_graph);
  g_test_add_func("/annotation/files-and-jumps", test_files_and_jumps);
  g_test_add_func("/annotation/parts", test_parts);
  g_test_add_func("/annotation/filtered-graph", test_filtered_graph);
  g_test_add_func("/annotation/stacks", test_stacks);
  g_test_add_func("/annotation/filtered-stacks", test_filtered_stacks);
  g_test_add_func("/annotation/random-stacks", test_random_stacks);
  g_test_add_func("/annotation/deep-recursion", test_deep_recursion);
  g_test_add_func("/annotation/line-ticks", test_line_ticks);
  g_test_add_func("/annotation/address-ticks", test_address_ticks);
  return g_test_run();
}
