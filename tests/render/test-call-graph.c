#include "ember-call-graph-subject.h"
#include "ember-graph-painter.h"
#include "ember-test.h"
#include "ember-tool.h"

#include <glib/gstdio.h>
#include <math.h>

/* Of work's 100, 70 go to hash, 27 to sort and 1 to log. */
static const char stacks[] = "start;main;work 2\n"
                             "start;main;work;hash;mix 70\n"
                             "start;main;work;sort 20\n"
                             "start;timer;work;sort 7\n"
                             "start;timer;work;log 1\n"
                             "start;main;log 900\n";

static EmberCallGraph *
choose(const char *text, const char *name, EmberCallGraphOptions options)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(text);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);

  return ember_call_graph_new(snapshot, ember_test_find_function(profile, name), &options);
}

static const char **
list_names(const EmberCallGraph *graph)
{
  const char **names = g_new0(const char *, graph->n_nodes + 1);

  for (guint32 node = 0; node < graph->n_nodes; node++)
    names[node] = graph->snapshot->profile->functions[graph->nodes[node].function].name;
  return names;
}

static EmberGraphLayout *
lay_out(const EmberCallGraph *graph, gboolean sideways, GError **error)
{
  g_autofree const char **names = list_names(graph);
  g_autoptr(EmberGraphSubject) subject =
      ember_call_graph_subject_new(graph, names, (EmberGraphLayoutOptions){ sideways, TRUE });

  return ember_graph_layout_new(subject, NULL, error);
}

static void
assert_chooses(EmberCallGraphOptions options, const char *expected, guint32 n_edges)
{
  g_autoptr(EmberCallGraph) graph = choose(stacks, "work", options);
  g_autofree const char **names = list_names(graph);
  g_autofree char *joined = g_strjoinv(" ", (char **) names);

  g_assert_cmpstr(joined, ==, expected);
  g_assert_cmpuint(graph->n_edges, ==, n_edges);
}

static void
test_choice(void)
{
  assert_chooses((EmberCallGraphOptions){ 0, 0, 0 }, "work", 0);
  assert_chooses((EmberCallGraphOptions){ 1, 1, 0.05 }, "work hash sort main timer", 4);
  /* log is heavy, but little of it comes from work. */
  assert_chooses((EmberCallGraphOptions){ 2, G_MAXUINT, 0.1 }, "work hash mix sort main start", 5);
  assert_chooses((EmberCallGraphOptions){ 0, 1, 0 }, "work hash sort log", 3);
}

/* Of eval's own 100, work has 90. 1% of its calls within the cycle go through rare, and each of the
 * two spends 1 in a leaf. */
static void
test_choice_in_a_cycle(void)
{
  g_autoptr(EmberCallGraph) graph =
      choose("events: Ir\n"
             "fn=eval\n1 10\ncfn=work\ncalls=1 1\n1 90\n"
             "cfn=call\ncalls=9 1\n1 49500\ncfn=rare\ncalls=1 1\n1 500\n"
             "fn=call\ncfn=eval\ncalls=9 1\n1 49499\ncfn=check\ncalls=1 1\n1 1\n"
             "fn=rare\ncfn=eval\ncalls=1 1\n1 499\ncfn=note\ncalls=1 1\n1 1\n"
             "fn=work\n1 90\nfn=check\n1 1\nfn=note\n1 1\n",
             "eval", (EmberCallGraphOptions){ 0, G_MAXUINT, 0.05 });
  g_autofree const char **names = list_names(graph);
  g_autofree char *joined = g_strjoinv(" ", (char **) names);

  g_assert_cmpstr(joined, ==, "eval call work");
}

static void
test_hidden_calls_are_counted(void)
{
  g_autoptr(EmberCallGraph) graph = choose(stacks, "work", (EmberCallGraphOptions){ 1, 1, 0.5 });

  g_assert_cmpuint(graph->nodes[0].hidden_callers, ==, 1);
  g_assert_cmpuint(graph->nodes[0].hidden_callees, ==, 2);
}

static void
test_size_is_bounded(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(EmberCallGraph) graph = NULL;

  for (int i = 0; i < 100 * 100; i++)
    g_string_append_printf(text, "main;f%d;f%d 1\n", i / 100, i % 100);
  graph = choose(text->str, "main", (EmberCallGraphOptions){ G_MAXUINT, G_MAXUINT, 0 });
  g_assert_true(graph->is_cut);
  g_assert_cmpuint(graph->n_nodes, ==, EMBER_MAX_GRAPH_NODES + 1);
  g_assert_cmpuint(graph->n_edges, <=, 300);
}

static void
test_layout(void)
{
  g_autoptr(EmberCallGraph) graph = choose(stacks, "work", (EmberCallGraphOptions){ 2, 2, 0.05 });

  for (int sideways = 0; sideways <= 1; sideways++) {
    g_autoptr(EmberGraphLayout) layout = lay_out(graph, sideways, NULL);

    for (guint32 node = 0; node < graph->n_nodes; node++)
      g_assert_cmpuint(ember_graph_layout_pick_node(layout, layout->boxes[node].centre), ==, node);
    for (guint32 edge = 0; edge < graph->n_edges; edge++) {
      const EmberGraphBox *from = &layout->boxes[graph->edges[edge].from];
      const EmberGraphBox *to = &layout->boxes[graph->edges[edge].to];
      const EmberGraphPoint tip = layout->arrows[edge].head[1];

      g_assert_true(sideways ? from->centre.x < to->centre.x : from->centre.y < to->centre.y);
      g_assert_cmpfloat(fabs(tip.x - to->centre.x), <, to->width / 2 + 2);
      g_assert_cmpfloat(fabs(tip.y - to->centre.y), <, to->height / 2 + 2);
      for (guint32 other = 0; other < graph->n_edges; other++) {
        if (graph->edges[other].cost < graph->edges[edge].cost && graph->edges[edge].cost <= 100)
          g_assert_cmpfloat(layout->arrows[other].width, <, layout->arrows[edge].width);
      }
    }
  }
}

static void
test_nonsense_from_dot(void)
{
  static const char *const replies[] = {
    "",
    "Segmentation fault",
    "graph 1 nan 2\nnode 0 1 1\nnode 1 1 2\nedge 0 1 4 1 1 1 1 1 1 1 1 x 1 1",
    "graph 1 2 2\nnode 0 1 1\nnode 9 1 2\nedge 0 1 4 1 1 1 1 1 1 1 1 x 1 1",
    "graph 1 2 2\nnode 0 1 1\nnode 1 1 2\nedge 0 1 4000000000 1 1",
    "graph 1 2 2\nnode 0 1 1\nnode 1 1 2\nedge 0 1 4 1 1 1",
    "graph 1 2 2\nnode 0 1 1\nnode 1 1 2",
    "graph 1 2 2\nnode 0 1 1\nedge 0 1 4 1 1 1 1 1 1 1 1 x 1 1",
    "node 0 1 1\nnode 1 1 2\nedge 0 1 4 1 1 1 1 1 1 1 1 x 1 1",
  };
  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();
  g_autoptr(EmberCallGraph) graph = choose("a;b 1\n", "a", (EmberCallGraphOptions){ 1, 1, 0 });

  for (guint i = 0; i < G_N_ELEMENTS(replies); i++) {
    g_autofree char *script = g_strdup_printf("#!/bin/sh\necho '%s'\n", replies[i]);
    g_autofree char *name = g_strdup_printf("dot-%u", i);
    g_autofree char *path = ember_test_folder_write(folder, name, script, -1);
    g_autoptr(GError) error = NULL;

    g_assert_no_errno(g_chmod(path, 0755));
    g_setenv("GRAPHVIZ_DOT", path, TRUE);
    g_assert_null(lay_out(graph, FALSE, &error));
    ember_assert_contains(error->message, "does not understand");
  }
  g_unsetenv("GRAPHVIZ_DOT");
}

static char *
to_text(GBytes *bytes)
{
  char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

  g_bytes_unref(bytes);
  return text;
}

static void
test_names_stay_text(void)
{
  static const EmberTool dot = { "dot", "GRAPHVIZ_DOT", "Graphviz" };
  g_autoptr(EmberCallGraph) graph =
      choose("main;<b>\"\\N&lt 1\n", "main", (EmberCallGraphOptions){ 1, 1, 0 });
  g_autoptr(EmberGraphLayout) layout = lay_out(graph, FALSE, NULL);
  g_autoptr(EmberPicture) picture = ember_graph_picture_new(layout, &(EmberPalette){ 0 });
  g_autofree char *svg =
      to_text(ember_picture_write_svg(picture, &(EmberPictureSetup){ "<title>" }, NULL, NULL));
  g_autofree char *source = to_text(ember_graph_subject_write_dot(layout->subject));
  g_autofree char *drawn_by_dot =
      ember_tool_run(&dot, (const char *const[]){ "-Tsvg", NULL }, source, NULL, NULL);
  g_autoptr(GMarkupParseContext) parser =
      g_markup_parse_context_new(&(GMarkupParser){ 0 }, 0, NULL, NULL);

  g_assert_true(g_markup_parse_context_parse(parser, svg, -1, NULL));
  g_assert_true(g_markup_parse_context_end_parse(parser, NULL));
  ember_assert_contains(svg, ">&lt;b&gt;&quot;\\N&amp;lt</text>");
  ember_assert_contains(drawn_by_dot, ">&lt;b&gt;&quot;\\N&amp;lt</text>");
}

static void
test_exports_lack_arguments(void)
{
  g_autoptr(EmberCallGraph) graph =
      choose("process 7:\"shop hunter2\";main 1\n", "main", (EmberCallGraphOptions){ 1, 1, 0 });
  g_autoptr(EmberGraphLayout) layout = lay_out(graph, FALSE, NULL);
  g_autoptr(EmberPicture) picture = ember_graph_picture_new(layout, &(EmberPalette){ 0 });
  g_autofree char *svg =
      to_text(ember_picture_write_svg(picture, &(EmberPictureSetup){ "" }, NULL, NULL));
  g_autofree char *full = to_text(ember_picture_write_svg(
      picture, &(EmberPictureSetup){ .title = "", .full_command = TRUE }, NULL, NULL));
  g_autofree char *source = to_text(ember_graph_subject_write_dot(layout->subject));

  ember_assert_contains(svg, "shop");
  g_assert_null(strstr(svg, "hunter2"));
  ember_assert_contains(full, "hunter2");
  ember_assert_contains(source, "shop");
  g_assert_null(strstr(source, "hunter2"));
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/call-graph/choice", test_choice);
  g_test_add_func("/call-graph/exports-lack-arguments", test_exports_lack_arguments);
  g_test_add_func("/call-graph/choice-in-a-cycle", test_choice_in_a_cycle);
  g_test_add_func("/call-graph/hidden-calls-are-counted", test_hidden_calls_are_counted);
  g_test_add_func("/call-graph/size-is-bounded", test_size_is_bounded);
  g_test_add_func("/call-graph/layout", test_layout);
  g_test_add_func("/call-graph/nonsense-from-dot", test_nonsense_from_dot);
  g_test_add_func("/call-graph/names-stay-text", test_names_stay_text);
  return g_test_run();
}
