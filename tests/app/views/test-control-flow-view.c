/* The Control Flow view on a real recording, and the views of code that move with it. */
#include "ember-control-flow-subject.h"
#include "ember-control-flow-view.h"
#include "ember-keys.h"
#include "ember-machine-code-view.h"
#include "ember-source-view.h"
#include "ember-test-callgrind.h"
#include "ember-view-split.h"
#include "ember-window-test.h"

static char *recording;

static GtkWindow *
open_views(const char *first, const char *second)
{
  GtkWindow *window = ember_harness_open(recording);

  ember_harness_select(window, "walk");
  ember_view_split_set_layout(
      ember_harness_find(window, EMBER_TYPE_VIEW_SPLIT, NULL),
      &(EmberViewLayout){
          second != NULL ? EMBER_SPLIT_BESIDE : EMBER_SPLIT_NONE, { first, second }, 0.5 });
  ember_harness_wait();
  ember_keys_give_focus(window);
  return window;
}

static gpointer
get_view(GtkWindow *window, guint half)
{
  return gtk_stack_get_visible_child(GTK_STACK(
      ember_view_split_get_stack(ember_harness_find(window, EMBER_TYPE_VIEW_SPLIT, NULL), half)));
}

static EmberPosition
get_cursor(gpointer view)
{
  EmberListingView *listing = ember_code_view_get_listing_view(view);

  return ember_listing_get_row(ember_listing_view_get_listing(listing),
                               ember_listing_view_get_row(listing))
      ->position;
}

static EmberPosition
get_mark(gpointer view)
{
  EmberGraphCanvas *canvas = ember_graph_view_get_canvas(view);

  return ember_control_flow_subject_get_flow(ember_graph_canvas_get_layout(canvas)->subject)
      ->blocks[ember_graph_canvas_get_marked(canvas)]
      .instructions->entry.position;
}

static char *
export_svg(gpointer view)
{
  g_autoptr(EmberPicture) picture = EMBER_VIEW_GET_CLASS(view)->get_picture(view);
  g_autoptr(GBytes) svg = ember_picture_write_svg(picture, &(EmberPictureSetup){ "" }, NULL, NULL);

  g_assert_cmpstr(picture->kind, ==, "Control Flow");
  return g_strndup(g_bytes_get_data(svg, NULL), g_bytes_get_size(svg));
}

static void
test_exports(void)
{
  GtkWindow *window = open_views("control-flow", NULL);
  gpointer view = get_view(window, 0);
  const char *path = ember_harness_write("flow.gv", "");
  g_autofree char *svg = export_svg(view);
  g_autofree char *copied = EMBER_VIEW_GET_CLASS(view)->copy(view);
  g_autofree char *compact = NULL;
  g_autofree char *dot = NULL;

  ember_harness_screenshot(window, "control-flow");
  ember_assert_contains(svg, " · line 18</text>");
  ember_assert_contains(svg, ">75×</text>");
  ember_assert_contains(svg, ">90.0%</text>");
  ember_assert_contains(svg, "→ twice</text>");
  ember_assert_contains(copied, "Times run: 100\n");

  ember_graph_view_save_dot(view, path);
  ember_harness_activate(view, "graph.flow-instructions");
  ember_harness_screenshot(window, "control-flow-compact");
  g_assert_true(g_file_get_contents(path, &dot, NULL, NULL));
  ember_assert_contains(dot, "label=\"25×\\n25.0%\"");
  ember_assert_contains(dot, "→ twice\\l");
  compact = export_svg(view);
  g_assert_null(strstr(compact, "twice"));
  ember_harness_close(window);
}

static void
test_keys(void)
{
  GtkWindow *window = open_views("control-flow", "source");
  gpointer flow = get_view(window, 0);
  gpointer source = get_view(window, 1);

  gtk_widget_grab_focus(flow);
  ember_keys_press("Up Up Up Up Up Up Return");
  g_assert_cmpuint(get_mark(flow).line, ==, 13);
  g_assert_cmpuint(get_cursor(source).line, ==, 13);

  gtk_widget_grab_focus(source);
  ember_keys_press("Down Down Down Down Down");
  g_assert_cmpuint(get_mark(flow).line, ==, 18);
  ember_harness_screenshot(window, "control-flow-beside-source");

  gtk_widget_grab_focus(flow);
  ember_keys_press("Return");
  g_assert_true(EMBER_IS_MACHINE_CODE_VIEW(get_view(window, 0)));
  g_assert_cmpuint(get_cursor(get_view(window, 0)).address, ==, get_mark(flow).address);
  ember_harness_close(window);
}

static void
test_source_beside_machine_code(void)
{
  GtkWindow *window = open_views("source", "machine-code");
  gpointer source = get_view(window, 0);
  gpointer code = get_view(window, 1);

  gtk_widget_grab_focus(source);
  ember_keys_press("ctrl+Home");
  ember_listing_view_go_to_row(ember_code_view_get_listing_view(source), 20);
  ember_keys_press("Down");
  g_assert_cmpuint(get_cursor(source).line, ==, 22);
  g_assert_cmpuint(get_cursor(code).line, ==, 22);
  ember_harness_screenshot(window, "source-beside-machine-code");

  ember_keys_press("F6 Up");
  g_assert_true(ember_focus_is_in(window, EMBER_TYPE_MACHINE_CODE_VIEW));
  g_assert_cmpuint(get_cursor(source).line, ==, 21);
  ember_harness_close(window);
}

static void
test_without_the_program(void)
{
  GtkWindow *window = ember_open_text(
      "lost", "positions: instr\nevents: Ir\nob=/no/such\nfn=f\n16 9\njcnd=8/9 16\n16\n18 1\n"
              "cfn=<g>\ncalls=1 64\n18 1\nfn=<g>\n0 1\n");
  g_autofree char *svg = NULL;

  ember_harness_select(window, "f");
  ember_harness_activate(window, "win.page::control-flow");
  ember_assert_shown(window, "no machine code");
  svg = export_svg(get_view(window, 0));
  ember_assert_contains(svg, ">8×</text>");
  ember_assert_contains(svg, "→ &lt;g&gt;</text>");
  ember_harness_screenshot(window, "control-flow-bare");
  ember_harness_select(window, "<g>");
  ember_assert_shown(window, "No Blocks Here");
  ember_harness_close(window);
}

static void
test_no_tab_without_jumps(void)
{
  GtkWindow *window = ember_open_text("plain", "positions: instr\nevents: Ir\nfn=f\n16 9\n");

  g_assert_false(
      gtk_widget_get_visible(ember_harness_find(window, EMBER_TYPE_CONTROL_FLOW_VIEW, NULL)));
  ember_harness_close(window);
}

int
main(int argc, char **argv)
{
  g_autoptr(EmberTestFolder) folder = NULL;
  g_autofree char *path = NULL;

  ember_harness_init(&argc, &argv);
  folder = ember_test_folder_new();
  path = g_build_filename(folder->path, "branches.callgrind", NULL);
  recording = path;
  ember_test_callgrind_end(
      ember_test_callgrind_start(folder, "--callgrind-out-file=branches.callgrind"));
  g_test_add_func("/control-flow-view/exports", test_exports);
  g_test_add_func("/control-flow-view/keys", test_keys);
  g_test_add_func("/control-flow-view/source-beside-machine-code", test_source_beside_machine_code);
  g_test_add_func("/control-flow-view/without-the-program", test_without_the_program);
  g_test_add_func("/control-flow-view/no-tab-without-jumps", test_no_tab_without_jumps);
  return ember_harness_run();
}
