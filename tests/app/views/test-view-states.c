/* Visits every state of the large views in the smallest window that the program is made for. Each
 * must say what it should, in any language, and fit. */
#include "ember-call-graph-view.h"
#include "ember-call-tree-view.h"
#include "ember-document-runs.h"
#include "ember-export-dialog.h"
#include "ember-flame-harness.h"
#include "ember-graph-canvas.h"
#include "ember-locations.h"
#include "ember-machine-code-view.h"
#include "ember-panel-set.h"
#include "ember-source-view.h"
#include "ember-test.h"
#include "ember-timeline-chart.h"
#include "ember-timeline-view.h"
#include "ember-tool-harness.h"
#include "ember-tooltip-text.h"
#include "ember-trend-view.h"
#include "ember-window-test.h"

#include <libintl.h>

#define WIDTH 1024
#define HEIGHT 640
#define MAX_TOOLTIP_ATTEMPTS 8

static GtkWindow *window;
static EmberDocument *document;
static GtkWidget *view;

static void
open_path(const char *path)
{
  window = ember_harness_open(path);
  document = ember_harness_get_document(window);
  ember_harness_resize(window, WIDTH, HEIGHT);
}

static void
open_demo(void)
{
  g_autofree char *demo = ember_find_demo();

  open_path(demo);
  ember_harness_select(window, "search_boxes");
}

static void
open_fixture(const char *name)
{
  g_autofree char *path = ember_test_get_path(name);

  open_path(path);
}

static void
visit(GType type)
{
  view = ember_harness_show_view(window, type);
}

/* @text is a message of the program's, or NULL for a view that must have content. */
static void
check(const char *picture, const char *text)
{
  int least_width;

  ember_harness_wait();
  if (text != NULL)
    ember_assert_shown(window, gettext(text));
  else
    g_assert_null(ember_view_get_empty_title(EMBER_VIEW(view)));
  gtk_widget_measure(view, GTK_ORIENTATION_HORIZONTAL, -1, &least_width, NULL, NULL, NULL);
  g_assert_cmpint(least_width, <=, gtk_widget_get_width(view));
  g_assert_cmpint(gtk_widget_get_width(GTK_WIDGET(window)), <=, WIDTH);
  ember_harness_screenshot(window, picture);
}

static void
check_popover(const char *picture, const char *text)
{
  g_autoptr(GPtrArray) popovers = NULL;

  check(picture, text);
  popovers = ember_harness_find_all(view, GTK_TYPE_POPOVER);
  for (guint i = 0; i < popovers->len; i++)
    gtk_popover_popdown(popovers->pdata[i]);
  ember_harness_wait();
}

/* Menu buttons are counted from the view's last one. */
static void
check_menu(guint from_last, const char *picture, const char *text)
{
  g_autoptr(GPtrArray) buttons = ember_harness_find_all(view, GTK_TYPE_MENU_BUTTON);

  gtk_menu_button_popup(buttons->pdata[buttons->len - 1 - from_last]);
  check_popover(picture, text);
}

static void
move_pointer(int x, int y)
{
  g_autofree char *command = g_strdup_printf("xdotool mousemove %d %d", x, y);

  g_assert_true(g_spawn_command_line_sync(command, NULL, NULL, NULL, NULL));
}

static GtkWidget *
find_tooltip(void)
{
  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(window)); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    if (g_str_equal(G_OBJECT_TYPE_NAME(child), "GtkTooltipWindow") && gtk_widget_get_mapped(child))
      return child;
  }
  return NULL;
}

/* Without a window manager, the window is in the corner of the screen. */
static void
check_tooltip(gpointer widget, double x, double y, const char *picture, const char *text)
{
  const int scale = gtk_widget_get_scale_factor(widget);
  double left;
  double top;

  gtk_native_get_surface_transform(GTK_NATIVE(window), &left, &top);
  gtk_widget_translate_coordinates(widget, GTK_WIDGET(window), x + left, y + top, &x, &y);
  /* GTK can miss a pointer that arrives just after another tooltip has gone. */
  for (int attempt = 0; find_tooltip() == NULL; attempt++) {
    const gint64 patience = g_get_monotonic_time() + (attempt + 1) * G_TIME_SPAN_SECOND;

    g_assert_cmpint(attempt, <, MAX_TOOLTIP_ATTEMPTS);
    for (int step = 0; step < 2; step++) {
      move_pointer(((int) x + step) * scale, (int) y * scale);
      ember_harness_wait();
    }
    EMBER_HARNESS_WAIT_FOR(find_tooltip() != NULL || g_get_monotonic_time() > patience);
  }
  ember_harness_wait();
  ember_assert_shown(find_tooltip(), gettext(text));
  g_assert_cmpint(gtk_widget_get_width(find_tooltip()), <, WIDTH);
  g_assert_cmpint(gtk_widget_get_height(find_tooltip()), <, HEIGHT);
  ember_harness_screenshot(find_tooltip(), picture);
  move_pointer(9999, 9999);
  EMBER_HARNESS_WAIT_FOR(find_tooltip() == NULL);
}

static void
drop(const char *pattern)
{
  g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_DROP, pattern, NULL);

  ember_document_add_filter(document, filter);
  ember_harness_wait();
}

static void
test_trees(void)
{
  open_demo();
  visit(EMBER_TYPE_FLAME_VIEW);
  check("flame", "estimated");
  check_menu(0, "flame-options", "Color By");
  ember_flame_harness_press(ember_flame_harness_get_canvas(window), GDK_KEY_Menu);
  check_popover("flame-menu", NULL);
  ember_flame_harness_press(ember_flame_harness_get_canvas(window), GDK_KEY_Return);
  check("flame-zoomed", NULL);
  check_menu(0, "flame-breadcrumb-menu", NULL);
  ember_harness_activate(view, "flame.direction::around");
  check("flame-around", NULL);
  drop("search_boxes");
  check("flame-no-cost-here", "No Cost Here");
  ember_document_undo(document);
  ember_harness_activate(view, "flame.direction::bottom-up");
  check("flame-bottom-up", NULL);

  visit(EMBER_TYPE_TREEMAP_VIEW);
  check("treemap", NULL);
  ember_harness_activate(view, "flame.direction::around");
  check("treemap-around", "Callers");

  visit(EMBER_TYPE_CALL_TREE_VIEW);
  check("call-tree", NULL);
  check_menu(0, "call-tree-columns", "Share of the Root");
  g_signal_emit_by_name(ember_harness_find(view, EMBER_TYPE_TABLE, NULL), "row-menu", 0, 300.0,
                        40.0);
  check_popover("call-tree-menu", "Expand All Below");
  ember_harness_close(window);
}

static void
test_empty_trees(void)
{
  const GType types[] = { EMBER_TYPE_FLAME_VIEW, EMBER_TYPE_CALL_TREE_VIEW,
                          EMBER_TYPE_TIMELINE_VIEW };
  static const char *const states[][4] = {
    { "flame-bad-pattern", "Library Frames Cannot Be Grouped", "flame-empty", "No Cost to Show" },
    { "call-tree-bad-pattern", "Library Frames Cannot Be Grouped", "call-tree-empty",
      "No Cost to Show" },
    { "timeline-failed", "The Timeline Cannot Be Shown", "timeline-empty", "Nothing Is Left" },
  };

  open_fixture("v8/demo.cpuprofile");
  for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
    visit(types[i]);
    drop(".");
    check(states[i][2], states[i][3]);
    g_object_set(document, "hide-patterns", (const char *[]){ "(", NULL }, "my-code-only", TRUE,
                 NULL);
    ember_document_undo(document);
    check(states[i][0], states[i][1]);
    g_assert_true(ember_harness_shows_text(window, "My Code Only"));
    g_object_set(document, "my-code-only", FALSE, NULL);
    ember_harness_wait();
    ember_assert_not_shown(view, gettext(states[i][1]));
  }
  ember_harness_close(window);
}

static void
test_call_graph(void)
{
  open_demo();
  visit(EMBER_TYPE_CALL_GRAPH_VIEW);
  check("call-graph", NULL);
  check_menu(0, "call-graph-options", NULL);
  check_menu(1, "call-graph-minimum", "20%");
  check_menu(3, "call-graph-depth", "10");
  ember_harness_fake_tool("GRAPHVIZ_DOT", NULL);
  ember_harness_select(window, "main");
  check("call-graph-failed", "The Graph Cannot Be Laid Out");
  g_unsetenv("GRAPHVIZ_DOT");
  ember_selection_set_function(ember_document_get_selection(document), EMBER_NONE);
  check("call-graph-empty", "No Function Selected");
  ember_harness_close(window);
}

static void
test_timeline(void)
{
  EmberTimelineChart *chart;

  open_fixture("trace/clang.json");
  visit(EMBER_TYPE_TIMELINE_VIEW);
  chart = ember_harness_find(view, EMBER_TYPE_TIMELINE_CHART, NULL);
  check("timeline", NULL);
  check_menu(0, "timeline-options", "My Code Only");
  ember_harness_select(window, "Total Frontend");
  ember_harness_activate(view, "timeline.find::next");
  check("timeline-not-found", "The selected function is not on the timeline");
  ember_harness_select(window, "Frontend");
  ember_harness_activate(view, "timeline.find::longest");
  g_signal_emit_by_name(chart, "menu", 200.0, 10.0);
  check_popover("timeline-menu", NULL);
  ember_harness_activate(view, "timeline.range-of-slice");
  check("timeline-range", "Use as Baseline");
  ember_harness_activate(view, "win.pin-baseline");
  ember_harness_select(window, "Backend");
  ember_harness_activate(view, "timeline.find::longest");
  ember_harness_activate(view, "timeline.range-of-slice");
  ember_harness_activate(view, "timeline.zoom::all");
  check("timeline-compared", "candidate");
  ember_harness_close(window);
}

static void
test_code(void)
{
  open_demo();
  visit(EMBER_TYPE_TIMELINE_VIEW);
  check("timeline-no-times", "This Profile Has No Times");
  visit(EMBER_TYPE_SOURCE_VIEW);
  check("source", NULL);
  check_menu(0, "source-options", NULL);
  check_menu(1, "source-files", NULL);
  ember_harness_press_key(ember_code_view_get_listing_view(EMBER_CODE_VIEW(view)), GDK_KEY_Menu);
  check_popover("source-menu", NULL);
  g_settings_set_string(ember_settings_get(), "editor-command", "/no/such/editor");
  ember_harness_activate(view, "code.open-in-editor");
  check("source-no-editor", "/no/such/editor");
  drop("search_boxes");
  check("source-no-cost", "No Cost Here");
  ember_document_undo(document);
  ember_harness_select(window, "_dl_lookup_symbol_x");
  check("source-missing", NULL);
  ember_harness_close(window);

  open_fixture("callgrind/sums-parts.callgrind");
  visit(EMBER_TYPE_MACHINE_CODE_VIEW);
  check("machine-code", NULL);
  check_menu(0, "machine-code-options", NULL);
  ember_document_pin_baseline(document, (const guint8[]){ 0, 1, 0, 0 }, G_MININT64, G_MAXINT64);
  check("machine-code-compared", "candidate");
  ember_selection_set_function(ember_document_get_selection(document), EMBER_NONE);
  check("machine-code-no-function", "No Function Selected");
  ember_harness_close(window);

  open_path(ember_harness_write("perf.txt",
                                "app 7 1.000000: 1000 cycles:\n\t1130 main+0x7 (/ci/job/app)\n\n"));
  visit(EMBER_TYPE_SOURCE_VIEW);
  check("source-only-addresses",
        "The profile has only addresses. Their lines come from the program or "
        "library, which was not found or has no debug information. Locate it "
        "under Machine Code, or build it with -g and record again.");
  ember_harness_close(window);

  open_path(ember_harness_write("stacks.folded", "main;work 3\n"));
  visit(EMBER_TYPE_SOURCE_VIEW);
  check("source-no-lines", "No Source Lines in This Profile");
  visit(EMBER_TYPE_MACHINE_CODE_VIEW);
  check("machine-code-no-addresses", "No Addresses in This Profile");
  ember_harness_close(window);

  open_path(ember_harness_write("bare.out", "positions: instr line\nevents: Ir\nfn=bare\n0 0 "
                                            "5\nob=/ci/job/app\nfl=a.c\nfn=main\n0x10 3 1\n"));
  visit(EMBER_TYPE_SOURCE_VIEW);
  check("source-no-lines-here", "No Source Lines for This Function");
  visit(EMBER_TYPE_MACHINE_CODE_VIEW);
  check("machine-code-no-addresses-here", "No Addresses for This Function");
  ember_harness_select(window, "main");
  check("machine-code-missing", "/ci/job/app");
  ember_harness_close(window);
}

static void
show_side_by_side(void)
{
  gtk_drop_down_set_selected(ember_harness_find(view, GTK_TYPE_DROP_DOWN, "sides"),
                             EMBER_PANELS_SIDE_BY_SIDE);
}

/* Two of the demo's threads, which render different bands of its picture. */
static void
test_comparison(void)
{
  open_demo();
  ember_document_pin_baseline(document, (const guint8[]){ 0, 0, 0, 1 }, G_MININT64, G_MAXINT64);
  ember_document_set_active_parts(document, (const guint8[]){ 0, 0, 1, 0 });
  visit(EMBER_TYPE_FLAME_VIEW);
  check("flame-compared", "Inclusive Change");
  g_assert_false(gtk_widget_activate_action(view, "flame.flame-by-part", NULL));
  show_side_by_side();
  check("flame-side-by-side", "Baseline");
  visit(EMBER_TYPE_TREEMAP_VIEW);
  show_side_by_side();
  check("treemap-side-by-side", "Baseline");
  visit(EMBER_TYPE_CALL_TREE_VIEW);
  check("call-tree-compared", "Incl. Change");
  visit(EMBER_TYPE_CALL_GRAPH_VIEW);
  check("call-graph-compared", "candidate");
  visit(EMBER_TYPE_SOURCE_VIEW);
  check("source-compared", NULL);
  ember_document_stop_comparing(document);
  visit(EMBER_TYPE_FLAME_VIEW);
  ember_harness_activate(view, "flame.flame-by-part");
  check("flame-by-part", NULL);
  ember_harness_close(window);
}

static void
test_runs(void)
{
  const char *paths[2][4] = { { NULL } };

  for (int run = 0; run < 6; run++) {
    g_autofree char *name = g_strdup_printf("night-%d.folded", run + 1);
    g_autofree char *text =
        g_strdup_printf("main;render %d\nmain;parse %d\nmain;save %d\n",
                        (run < 3 ? 500 : 800) + run % 2 * 9, 300 + run % 3 * 7, run < 3 ? 90 : 40);

    paths[run / 3][run % 3] = ember_harness_write(name, text);
  }
  open_path(NULL);
  ember_document_open_runs(document, paths[0], paths[1]);
  ember_harness_wait();
  visit(EMBER_TYPE_TREND_VIEW);
  check("runs", "Moved");
  ember_search_set_text(ember_document_get_search(document), "nothing");
  EMBER_HARNESS_WAIT_FOR(ember_table_get_length(ember_harness_find(view, EMBER_TYPE_TABLE, NULL)) ==
                         0);
  check("runs-no-match", "No Function Matches");
  g_assert_nonnull(ember_view_get_empty_title(EMBER_VIEW(view)));
  for (guint run = 0; run < 3; run++)
    ember_document_set_run_side(document, run, EMBER_SIDE_CANDIDATE);
  check("runs-empty", "Nothing to Compare");
  ember_harness_close(window);
}

/* A scroll bar that appears during layout makes GTK warn, but only if the window resizes in the
 * same frame: the box between that and the pane is then skipped, and left without a size. */
static void
test_panes_move(void)
{
  const GType types[] = { EMBER_TYPE_FLAME_VIEW, EMBER_TYPE_TREEMAP_VIEW,
                          EMBER_TYPE_CALL_GRAPH_VIEW, EMBER_TYPE_TIMELINE_VIEW };
  g_autofree char *path = ember_test_get_path("trace/clang.json");

  for (guint i = 0; i < G_N_ELEMENTS(types); i++) {
    g_autoptr(GtkWidget) pane = g_object_ref_sink(g_object_new(types[i], NULL));
    GtkWidget *box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
    GtkPaned *paned = g_object_new(GTK_TYPE_PANED, "orientation", GTK_ORIENTATION_VERTICAL,
                                   "vexpand", TRUE, "end-child", gtk_label_new(NULL), NULL);

    window = ember_harness_host(pane, path);
    adw_window_set_content(ADW_WINDOW(window), box);
    gtk_box_append(GTK_BOX(box), GTK_WIDGET(paned));
    gtk_paned_set_start_child(paned, pane);
    for (int step = 0; step < 4; step++) {
      const int height = step % 2 == 0 ? 500 : 220;

      gtk_widget_queue_resize(GTK_WIDGET(window));
      gtk_paned_set_position(paned, height);
      ember_harness_wait();
      g_assert_cmpint(gtk_widget_get_height(pane), ==, height);
    }
    ember_harness_close(window);
  }
}

static void
check_export(const char *picture, guint format)
{
  GtkWidget *dialog;

  ember_harness_activate(view, "win.export");
  dialog = ember_find_window(EMBER_TYPE_EXPORT_DIALOG);
  adw_combo_row_set_selected(ember_harness_find(dialog, ADW_TYPE_COMBO_ROW, "format"), format);
  ember_harness_wait();
  ember_harness_screenshot(dialog, picture);
  ember_assert_not_shown(dialog, gettext("Drawing…"));
  g_assert_cmpint(gtk_widget_get_width(dialog), <=, WIDTH);
  g_assert_cmpint(gtk_widget_get_height(dialog), <=, HEIGHT);
  gtk_window_close(GTK_WINDOW(dialog));
  ember_harness_wait();
}

static void
test_export(void)
{
  g_autoptr(GString) deep = g_string_new("main;idle 1\nmain");

  open_demo();
  visit(EMBER_TYPE_FLAME_VIEW);
  check_export("export-flame", 0);
  check_export("export-data", 3);
  visit(EMBER_TYPE_CALL_GRAPH_VIEW);
  check_export("export-call-graph", 1);
  ember_harness_close(window);

  for (int depth = 0; depth < 600; depth++)
    g_string_append_printf(deep, ";level_%d", depth);
  open_path(ember_harness_write("deep.folded", g_string_append(deep, " 3\n")->str));
  visit(EMBER_TYPE_FLAME_VIEW);
  check_export("export-tall", 2);
  ember_harness_select(window, "idle");
  visit(EMBER_TYPE_CALL_GRAPH_VIEW);
  check_export("export-tiny", 0);
  ember_harness_close(window);
}

/* A name from a template library can fill pages, with or without spaces. */
static void
test_tooltips(void)
{
  g_autoptr(GString) text = g_string_new("[{\"ph\":\"X\",\"ts\":0,\"dur\":9,\"name\":\"main\"},"
                                         "{\"ph\":\"X\",\"ts\":0,\"dur\":8,\"name\":\"");
  EmberTimelinePainter painter;
  EmberGraphPoint node;
  gpointer canvas;

  for (int i = 0; i < 200; i++)
    g_string_append(text, "NSt3__16vectorI");
  open_path(ember_harness_write("long.json", g_string_append(text, "\"}]")->str));

  visit(EMBER_TYPE_FLAME_VIEW);
  canvas = ember_flame_harness_get_canvas(window);
  check_tooltip(canvas, 100, 2.5 * ember_flame_canvas_get_layout(canvas)->viewport.row_height,
                "tooltip-flame", "Inclusive");

  visit(EMBER_TYPE_CALL_GRAPH_VIEW);
  canvas = ember_harness_find(view, EMBER_TYPE_GRAPH_CANVAS, NULL);
  node =
      ember_graph_canvas_to_widget(canvas, ember_graph_canvas_get_layout(canvas)->boxes[0].centre);
  check_tooltip(canvas, node.x, node.y, "tooltip-call-graph", "NSt3");

  visit(EMBER_TYPE_TIMELINE_VIEW);
  canvas = ember_harness_find(view, EMBER_TYPE_TIMELINE_CHART, NULL);
  painter = ember_timeline_chart_get_painter(canvas);
  check_tooltip(canvas, 100,
                (double) ember_timeline_layout_get_row_y(painter.layout, &painter.viewport, 0, 1) +
                    5,
                "tooltip-timeline", "NSt3");
  ember_harness_close(window);

  open_demo();
  visit(EMBER_TYPE_SOURCE_VIEW);
  canvas = ember_code_view_get_listing_view(EMBER_CODE_VIEW(view));
  check_tooltip(canvas, 30, 0.35 * gtk_widget_get_height(canvas) + 8, "tooltip-source", "Ir");
  ember_harness_close(window);
}

static void
test_tooltip_text(void)
{
  g_autofree char *word = g_strnfill(40, 'a');
  g_autofree char *text = g_strdup_printf("%s %s\n\nend", word, word);
  g_autofree char *broken = g_strdup_printf("%s \n%s\n\nend", word, word);
  g_autofree char *fitted = ember_tooltip_text(text);

  g_assert_cmpstr(fitted, ==, broken);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/view-states/trees", test_trees);
  g_test_add_func("/view-states/empty-trees", test_empty_trees);
  g_test_add_func("/view-states/call-graph", test_call_graph);
  g_test_add_func("/view-states/timeline", test_timeline);
  g_test_add_func("/view-states/code", test_code);
  g_test_add_func("/view-states/comparison", test_comparison);
  g_test_add_func("/view-states/runs", test_runs);
  g_test_add_func("/view-states/panes-move", test_panes_move);
  g_test_add_func("/view-states/export", test_export);
  g_test_add_func("/view-states/tooltips", test_tooltips);
  g_test_add_func("/view-states/tooltip-text", test_tooltip_text);
  return ember_harness_run();
}
