/* The panes about the selection, and the summary. */
#include "ember-all-calls-view.h"
#include "ember-chain-view.h"
#include "ember-cycle-view.h"
#include "ember-detail-table.h"
#include "ember-events-view.h"
#include "ember-facts-view.h"
#include "ember-harness.h"
#include "ember-part-costs-view.h"
#include "ember-test.h"

static const char stacks[] = "main 5\n"
                             "main;parse 10\n"
                             "main;parse;read 20\n"
                             "main;draw 15\n"
                             "main;draw;paint 20\n"
                             "main;draw;paint;parse;read 30\n";

/* a and b call each other. main enters through a, and setup through b. */
static const char graph[] =
    "# callgrind format\ncreator: test <1>\ncmd: ./shop & co\nevents: Ir Dr\n"
    "fn=main\n1 10 1\ncfn=a\ncalls=1 1\n1 80 8\ncfn=setup\ncalls=1 1\n1 10 1\n"
    "fn=setup\ncfn=b\ncalls=3 1\n1 10 1\n"
    "fn=a\n1 20 2\ncfn=b\ncalls=2 1\n1 100 10\n"
    "fn=b\n1 30 3\ncfn=a\ncalls=1 1\n1 30 3\ncfn=leaf\ncalls=4 1\n1 40 4\n"
    "fn=leaf\n1 40 4\n";

static const char two_parts[] = "# callgrind format\npart: 1\nevents: Ir\n"
                                "fn=main\n1 30\ncfn=work\ncalls=2 1\n1 10\nfn=work\n1 10\n"
                                "totals: 40\n\npart: 2\nevents: Ir\n"
                                "fn=main\n1 40\ncfn=work\ncalls=5 1\n1 60\nfn=work\n1 60\n"
                                "totals: 100\n";

typedef struct {
  GtkWindow *window;
  GtkWidget *view;
  GPtrArray *tables;
  EmberDocument *document;
} Scene;

static void
scene_close(Scene *scene)
{
  g_ptr_array_unref(scene->tables);
  ember_harness_close(scene->window);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Scene, scene_close)

static Scene
scene_open(GType type, const char *contents, const char *function)
{
  Scene scene = { .view = g_object_new(type, NULL) };

  scene.window = ember_harness_host(scene.view, ember_harness_write("profile", contents));
  scene.tables = ember_harness_find_all(scene.view, EMBER_TYPE_TABLE);
  scene.document = ember_harness_get_document(scene.window);
  g_object_set(ember_document_get_display(scene.document), "percent", FALSE, NULL);
  ember_harness_select(scene.window, function);
  return scene;
}

static void
set_display(const Scene *scene, const char *name, gboolean value)
{
  g_object_set(ember_document_get_display(scene->document), name, value, NULL);
  ember_harness_wait();
}

static void
activate_row(EmberTable *table, guint row)
{
  g_signal_emit_by_name(table, "row-activated", row);
  ember_harness_wait();
}

static const char *
get_selected_name(const Scene *scene)
{
  return ember_document_get_function_name(
      scene->document, ember_selection_get_function(ember_document_get_selection(scene->document)));
}

/* The cells of @columns, which end in -1, with commas between the rows. */
static char *
describe_table(EmberTable *table, const int *columns)
{
  GString *text = g_string_new(NULL);

  for (guint row = 0; row < ember_table_get_length(table); row++) {
    for (const int *column = columns; *column >= 0; column++) {
      g_autofree char *cell = ember_table_get_text(table, row, *column);

      if (text->len > 0)
        g_string_append(text, column == columns ? ", " : " ");
      g_string_append(text, cell);
    }
  }
  return g_string_free(text, FALSE);
}

#define assert_table(table, expected, ...)                                                         \
  G_STMT_START                                                                                     \
  {                                                                                                \
    g_autofree char *rows_ = describe_table((table), (const int[]){ __VA_ARGS__, -1 });            \
    g_assert_cmpstr(rows_, ==, (expected));                                                        \
  }                                                                                                \
  G_STMT_END

static void
test_all_callers_and_callees(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_ALL_CALLS_VIEW, stacks, "read");
  EmberTable *callers = scene.tables->pdata[0];
  EmberTable *callees = scene.tables->pdata[1];

  ember_table_set_sort(callees, EMBER_DETAIL_FUNCTION, TRUE);
  ember_harness_select(scene.window, "draw");
  assert_table(callees, "read 30 30 3, parse 30 0 2, paint 50 20 1", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_SELF, EMBER_DETAIL_DISTANCE);

  activate_row(callees, 1);
  set_display(&scene, "percent", TRUE);
  assert_table(callers, "main 100.00% 1–3, paint 50.00% 1, draw 50.00% 2", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_DISTANCE);

  ember_harness_select(scene.window, "main");
  g_assert_true(ember_harness_shows_text(scene.view, "No callers"));
  g_signal_emit_by_name(callees, "row-menu", 0, 10.0, 10.0);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(scene.view, "Copy Name"));
  gtk_popover_popdown(GTK_POPOVER(gtk_widget_get_last_child(scene.view)));
  ember_harness_wait();
}

/* main enters the cycle at a, so the estimated tree has no call from b back to a. */
static void
test_call_that_closes_a_cycle(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_ALL_CALLS_VIEW,
                                   "events: Ir\nfn=main\ncfn=a\ncalls=1 1\n1 70\n"
                                   "fn=a\n1 20\ncfn=b\ncalls=2 1\n1 80\n"
                                   "fn=b\n1 10\ncfn=a\ncalls=1 1\n1 30\ncfn=leaf\ncalls=4 1\n1 40\n"
                                   "fn=leaf\n1 40\n",
                                   "b");

  assert_table(scene.tables->pdata[1], "leaf 40 1, a ? 1", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_DISTANCE);
  ember_harness_select(scene.window, "a");
  assert_table(scene.tables->pdata[0], "main 70 1, b ? 1", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_DISTANCE);
}

static void
test_chain_in_a_second_event(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_CHAIN_VIEW,
                                   "events: Ir Dr\nfn=main\n1 5 1\ncfn=read\ncalls=1 1\n1 10 30\n"
                                   "cfn=sum\ncalls=1 1\n1 80 2\nfn=read\n1 10 30\nfn=sum\n1 80 2\n",
                                   "main");

  ember_document_set_second_event(scene.document, "Dr");
  ember_harness_wait();
  assert_table(scene.tables->pdata[0], "main 95 33, sum 80 2", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_SECOND);
}

static void
test_another_profile(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_ALL_CALLS_VIEW, stacks, "main");

  ember_harness_write("profile", two_parts);
  ember_document_reload(scene.document);
  ember_harness_wait();
  assert_table(scene.tables->pdata[1], "work 70", EMBER_DETAIL_FUNCTION, EMBER_DETAIL_INCLUSIVE);
}

static void
test_chain(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_CHAIN_VIEW, stacks, "paint");
  EmberTable *table = scene.tables->pdata[0];

  assert_table(table, "main 100, draw 65, paint 50, parse 30, read 30", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE);
  g_assert_cmpuint(ember_table_get_selected(table), ==, 2);
  activate_row(table, 1);
  g_assert_cmpstr(get_selected_name(&scene), ==, "draw");
  g_assert_cmpuint(ember_table_get_selected(table), ==, 1);
}

static void
test_part_costs(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_PART_COSTS_VIEW, two_parts, "main");
  g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, "main", NULL);
  g_autoptr(GPtrArray) cells = NULL;
  EmberTable *table = scene.tables->pdata[0];
  GtkWidget *name = NULL;

  assert_table(table, "40 30, 100 40", EMBER_PART_COSTS_INCLUSIVE, EMBER_PART_COSTS_SELF);
  ember_table_set_sort(table, EMBER_PART_COSTS_SELF, FALSE);
  set_display(&scene, "percent", TRUE);
  ember_harness_select(scene.window, "work");
  assert_table(table, "60.00% 5, 25.00% 2", EMBER_PART_COSTS_SELF, EMBER_PART_COSTS_CALLS);

  activate_row(table, 1);
  ember_assert_total(ember_document_get_snapshot(scene.document), 40);
  g_assert_cmpuint(ember_table_get_length(table), ==, 2);
  activate_row(table, 1);
  ember_assert_total(ember_document_get_snapshot(scene.document), 140);

  ember_document_add_filter(scene.document, filter);
  ember_harness_wait();
  cells = ember_harness_find_all(table, EMBER_TYPE_CELL);
  for (guint i = 0; i < cells->len; i++) {
    if (g_str_has_prefix(ember_harness_get_cell_label(cells->pdata[i]), "Dump 1"))
      name = cells->pdata[i];
  }
  gtk_test_accessible_assert_property(name, GTK_ACCESSIBLE_PROPERTY_LABEL, "Dump 1, estimated");
}

static void
click(const Scene *scene, const char *id)
{
  g_signal_emit_by_name(ember_harness_find(scene->view, GTK_TYPE_BUTTON, id), "clicked");
  ember_harness_wait();
}

static void
test_cycle(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_CYCLE_VIEW, graph, "main");

  g_assert_true(ember_harness_shows_text(scene.view, "1 cycle elsewhere"));
  click(&scene, "next");
  g_assert_true(ember_harness_shows_text(scene.view, "2 members"));
  assert_table(scene.tables->pdata[0], "b 70 30 5, a 20 20 2", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_SELF, EMBER_DETAIL_CALLS);
  assert_table(scene.tables->pdata[1], "main a 80 1, setup b 10 3", EMBER_DETAIL_FUNCTION,
               EMBER_DETAIL_TARGET, EMBER_DETAIL_INCLUSIVE, EMBER_DETAIL_CALLS);

  /* b's call to a costs 30% of the largest call into b. */
  gtk_spin_button_set_value(ember_harness_find(scene.view, GTK_TYPE_SPIN_BUTTON, NULL), 35);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(scene.view, "No Cycles"));
  gtk_check_button_set_active(ember_harness_find(scene.view, GTK_TYPE_CHECK_BUTTON, NULL), FALSE);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(scene.view, "Cycle Detection Is Off"));
}

static void
test_stacks_need_no_cycles(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_CYCLE_VIEW, stacks, "main");

  g_assert_cmpstr(ember_view_get_empty_title(EMBER_VIEW(scene.view)), ==, "No Cycles Needed");
}

static void
test_events(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_EVENTS_VIEW, graph, "b");
  EmberTable *table = scene.tables->pdata[0];

  assert_table(table, "Ir 70 30 100, Dr 7 3 10, CEst 70 30 100", EMBER_EVENTS_NAME,
               EMBER_EVENTS_INCLUSIVE, EMBER_EVENTS_SELF, EMBER_EVENTS_TOTAL);
  ember_selection_set_cycle(ember_document_get_selection(scene.document),
                            ember_document_get_snapshot(scene.document)->cycles);
  ember_harness_wait();
  assert_table(table, "90 50, 9 5, 90 50", EMBER_EVENTS_INCLUSIVE, EMBER_EVENTS_SELF);

  activate_row(table, 1);
  ember_assert_total(ember_document_get_snapshot(scene.document), 10);
  ember_harness_activate(scene.view, "events.second::Ir");
  ember_assert_total(ember_document_get_snapshots(scene.document)->second, 100);
}

/* Returns whether the editor would take it. */
static gboolean
type_definition(const Scene *scene, const char *text)
{
  gtk_editable_set_text(ember_harness_find(scene->view, GTK_TYPE_ENTRY, NULL), text);
  ember_harness_wait();
  return gtk_widget_get_sensitive(ember_harness_find(scene->view, GTK_TYPE_BUTTON, "save"));
}

static void
assert_event_total(EmberTable *table, const char *event, const char *total)
{
  ember_assert_cell(table, ember_harness_find_row(table, EMBER_EVENTS_NAME, event),
                    EMBER_EVENTS_TOTAL, total);
}

static void
test_derived_events(void)
{
  g_auto(Scene) scene = scene_open(EMBER_TYPE_EVENTS_VIEW, graph, "b");
  EmberTable *table = scene.tables->pdata[0];

  g_assert_false(type_definition(&scene, "A ="));
  g_assert_false(type_definition(&scene, "A = Ir + Typo"));
  g_assert_true(ember_harness_shows_text(scene.view, "“Typo”"));
  g_assert_true(type_definition(&scene, "A = Ir + 10 Dr"));
  click(&scene, "save");
  g_assert_true(type_definition(&scene, "B = 2 A"));
  click(&scene, "save");
  assert_event_total(table, "B", "400");

  g_assert_false(type_definition(&scene, "A = Ir + B"));
  g_assert_true(type_definition(&scene, "A = Ir + Dr"));
  click(&scene, "save");
  assert_event_total(table, "B", "220");

  ember_harness_click_row(table, ember_harness_find_row(table, EMBER_EVENTS_NAME, "A"));
  click(&scene, "remove");
  g_assert_true(ember_harness_shows_text(scene.view, "“B” is made from it"));
  ember_harness_click_row(table, ember_harness_find_row(table, EMBER_EVENTS_NAME, "B"));
  click(&scene, "remove");
  g_assert_cmpuint(ember_harness_find_row(table, EMBER_EVENTS_NAME, "B"), ==, EMBER_NO_ROW);
  g_assert_cmpstrv((const char *const *) ember_document_get_analysis(scene.document)->definitions,
                   ((const char *[]){ "A = Ir + Dr", NULL }));
}

static void
test_facts(void)
{
  g_autofree char *damaged = g_strconcat(graph, "fn=cut\n1 x\n", NULL);
  g_auto(Scene) scene = scene_open(EMBER_TYPE_FACTS_VIEW, damaged, "main");
  g_autofree char *text = EMBER_VIEW_GET_CLASS(scene.view)->copy(EMBER_VIEW(scene.view));

  g_assert_true(ember_harness_shows_text(scene.view, "./shop & co"));
  g_assert_true(ember_harness_shows_text(scene.view, "test <1>"));
  g_assert_true(ember_harness_shows_text(scene.view, "Warnings"));
  ember_assert_contains(text, "Format\tCallgrind");
  ember_assert_contains(text, "Ir\t100");
  ember_assert_contains(text, "Dr\t10");
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/details/all-callers-and-callees", test_all_callers_and_callees);
  g_test_add_func("/details/another-profile", test_another_profile);
  g_test_add_func("/details/chain", test_chain);
  g_test_add_func("/details/call-that-closes-a-cycle", test_call_that_closes_a_cycle);
  g_test_add_func("/details/chain-in-a-second-event", test_chain_in_a_second_event);
  g_test_add_func("/details/part-costs", test_part_costs);
  g_test_add_func("/details/cycle", test_cycle);
  g_test_add_func("/details/stacks-need-no-cycles", test_stacks_need_no_cycles);
  g_test_add_func("/details/events", test_events);
  g_test_add_func("/details/derived-events", test_derived_events);
  g_test_add_func("/details/facts", test_facts);
  return ember_harness_run();
}
