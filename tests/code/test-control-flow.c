#include "ember-code-files.h"
#include "ember-control-flow.h"
#include "ember-test-callgrind.h"

#define HEAD "positions: instr line\nevents: Ir\nfn=f\n"

static EmberControlFlow *
trace(const EmberProfile *profile, const char *name, const char *parts, gboolean with_code)
{
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot_of_parts(profile, NULL, parts);
  g_autoptr(EmberAnnotation) annotation = ember_annotation_new(
      snapshot, ember_test_find_function(profile, name), EMBER_DETAIL_INSTRUCTION);
  g_autoptr(EmberFileFinder) finder =
      ember_code_finder_new(snapshot->query, &(EmberSymbolOptions){ 0 });
  g_autoptr(EmberObjdump) objdump = ember_objdump_new();
  g_autoptr(EmberDisassembly) code =
      with_code ? ember_disassembly_new(annotation, finder, objdump, EMBER_SYNTAX_ATT, NULL, NULL)
                : ember_disassembly_new_bare(annotation);

  g_assert_nonnull(code);
  return ember_control_flow_new(code);
}

static guint32
get_line(const EmberControlFlow *flow, guint32 block)
{
  return flow->blocks[block].instructions->entry.position.line;
}

/* Each block as "LINE*RUNS", then each edge as "FROM>TO*COUNT", with "-" for a fall-through. */
static void
assert_flow(const EmberControlFlow *flow, const char *expected)
{
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint32 i = 0; i < flow->n_blocks; i++)
    g_string_append_printf(text, "%u*%d ", get_line(flow, i), (int) flow->blocks[i].runs);
  g_string_append_c(text, '|');
  for (const EmberBlockEdge *edge = flow->edges; edge < flow->edges + flow->n_edges; edge++)
    g_string_append_printf(text, " %u%c%u*%d", get_line(flow, edge->from),
                           edge->is_jump ? '>' : '-', get_line(flow, edge->to), (int) edge->count);
  g_assert_cmpstr(text->str, ==, expected);
}

static void
assert_text_flow(const char *text, const char *expected)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberControlFlow) flow = trace(profile, "f", NULL, FALSE);

  assert_flow(flow, expected);
}

static void
test_shapes(void)
{
  /* The branch ran 10 times, but is recorded only for the 4 on the path where it ever jumped. */
  assert_text_flow(HEAD "16 1 10\njcnd=3/4 20 3\n16 1\n18 2 7\n20 3 10\n",
                   "1*10 2*7 3*10 | 1-2*7 1>3*3 2-3*7");
  /* Line 2 returns. */
  assert_text_flow(HEAD "16 1 10\njcnd=3/10 20 3\n16 1\n18 2 7\n20 3 3\n",
                   "1*10 2*7 3*3 | 1-2*7 1>3*3");
  /* A call through a stub, which throws twice. */
  assert_text_flow(HEAD "16 1 5\n18 1 10\ncfn=g\ncalls=5 99 9\n18 1 50\n23 2 3\nfn=g\n99 9 50\n",
                   "1*5 2*3 | 1-2*3");
  /* A switch, and a loop of one instruction. */
  assert_text_flow(HEAD "16 1 3\njump=1 18 2\n16 1\njump=2 20 3\n16 1\n18 2 1\n"
                        "20 3 9\njcnd=6/9 20 3\n20 3\n22 4 3\n",
                   "1*3 2*1 3*9 4*3 | 1>2*1 1>3*2 2-3*1 3>3*6 3-4*3");
  /* A jump to the next instruction, a jump out of the function, and code far away. */
  assert_text_flow(HEAD "16 1 4\njcnd=1/4 18 2\n16 1\n18 2 4\njcnd=1/4 500 9\n18 2\n90 3 2\n",
                   "1*4 2*4 3*2 | 1>2*4");
}

static void
test_size_is_bounded(void)
{
  g_autoptr(GString) text = g_string_new(HEAD);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberControlFlow) flow = NULL;

  for (guint i = 1; i <= 1000; i++) {
    g_string_append_printf(text, "%u %u %u\n", 2 * i, i, 10 + i);
    for (guint step = 1; step <= 4; step++)
      g_string_append_printf(text, "jump=1 %u 1\n%u %u\n", 2 * (i + step), 2 * i, i);
  }
  profile = ember_test_load_text(text->str);
  flow = trace(profile, "f", NULL, FALSE);
  g_assert_true(flow->is_cut);
  g_assert_cmpuint(flow->n_blocks, ==, EMBER_MAX_BLOCKS);
  g_assert_cmpuint(flow->n_edges, ==, EMBER_MAX_BLOCK_EDGES);
  g_assert_cmpuint(get_line(flow, 0), ==, 1001 - EMBER_MAX_BLOCKS);
  g_assert_cmpuint(get_line(flow, flow->heaviest), ==, 1000);
  g_assert_cmpuint(flow->blocks[0].hidden_edges, >=, 4);
}

static const EmberBlock *
find_line(const EmberControlFlow *flow, guint32 line)
{
  const EmberPosition position = { flow->blocks->instructions->entry.position.file, line };
  const guint32 block = ember_control_flow_find(flow, &position);

  return block != EMBER_NONE ? &flow->blocks[block] : NULL;
}

static gint64
count_passes(const EmberControlFlow *flow, guint32 from, guint32 to)
{
  for (const EmberBlockEdge *edge = flow->edges; edge < flow->edges + flow->n_edges; edge++)
    if (&flow->blocks[edge->from] == find_line(flow, from) &&
        &flow->blocks[edge->to] == find_line(flow, to))
      return edge->count;
  return 0;
}

/* In two walks from 0 to 99, 50 numbers are multiples of 4, and 20 of 10. */
static void
check_walk(const EmberProfile *profile, gboolean with_code)
{
  g_autoptr(EmberControlFlow) flow = trace(profile, "walk", NULL, with_code);
  const EmberCosts costs = ember_test_get_costs(flow->disassembly->annotation->snapshot, "walk");
  EmberBlock sum = { 0 };

  g_assert_cmpint(count_passes(flow, 17, 18), ==, 50);
  g_assert_cmpint(count_passes(flow, 17, 20), ==, 150);
  g_assert_cmpint(count_passes(flow, 18, 21), ==, 50);
  g_assert_cmpint(count_passes(flow, 20, 21), ==, 150);
  g_assert_cmpint(count_passes(flow, 21, 22), ==, 180);
  g_assert_cmpint(count_passes(flow, 21, 23), ==, 20);
  g_assert_cmpint(count_passes(flow, 22, 23), ==, 180);
  g_assert_cmpint(find_line(flow, 23)->runs, ==, 200);
  g_assert_null(find_line(flow, 24));
  g_assert_cmpint(find_line(flow, 14)->entries, ==, 2);
  g_assert_cmpint(find_line(flow, 26)->exits, ==, 2);
  for (const EmberBlock *block = flow->blocks; block < flow->blocks + flow->n_blocks; block++) {
    g_assert_cmpint(block->self, ==, block->runs * block->n_instructions);
    sum.self += block->self;
    sum.inclusive += block->inclusive;
    sum.entries += block->entries;
    sum.exits += block->exits;
  }
  g_assert_cmpint(sum.self, ==, costs.self);
  g_assert_cmpint(sum.inclusive, ==, costs.inclusive);
  g_assert_cmpint(sum.entries, ==, 2);
  g_assert_cmpint(sum.exits, ==, 2);
}

static void
test_recording(void)
{
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  EmberTestCallgrind *run = ember_test_callgrind_start(folder, "--dump-after=walk");
  g_autofree char *path = g_strdup_printf("%s/callgrind.out.%d", folder->path, run->pid);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberControlFlow) flow = NULL;

  ember_test_callgrind_walk(run);
  ember_test_callgrind_end(run);
  profile = ember_load((const char *const[]){ path, NULL },
                       &(EmberLoadOptions){ .keep = EMBER_KEEP_ALL }, NULL, NULL);
  g_assert_true(ember_profile_has_control_flow(profile));
  check_walk(profile, TRUE);
  check_walk(profile, FALSE);

  flow = trace(profile, "walk", "2", FALSE);
  g_assert_cmpint(count_passes(flow, 17, 18), ==, 25);
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/control-flow/shapes", test_shapes);
  g_test_add_func("/control-flow/size-is-bounded", test_size_is_bounded);
  g_test_add_func("/control-flow/recording", test_recording);
  return g_test_run();
}
