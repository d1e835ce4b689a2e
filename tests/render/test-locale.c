/* In another language and with a decimal comma, the screen follows and exported files do not. */
#include "ember-call-graph-subject.h"
#include "ember-flame-svg.h"
#include "ember-graph-painter.h"
#include "ember-test.h"
#include "ember-timeline-svg.h"
#include "ember-titles.h"

#include <glib/gi18n.h>
#include <locale.h>

static const char catalogue[] = "msgctxt \"root frame\"\nmsgid \"all\"\nmsgstr \"alles\"\n"
                                "msgctxt \"part\"\nmsgid \"After\"\nmsgstr \"Nachher\"\n";

static void
run_tool(const char *const *argv)
{
  int status;

  g_assert_true(g_spawn_sync(NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL,
                             NULL, &status, NULL));
  g_assert_cmpint(status, ==, 0);
}

/* The locale is made once. Returns FALSE, and skips the test, if that cannot be done. */
static gboolean
use_german(const EmberTestFolder *folder)
{
  if (g_strcmp0(setlocale(LC_ALL, NULL), "de_DE") == 0)
    return TRUE;
  if (!ember_test_make_german_locale(folder))
    return FALSE;

  g_autofree char *source = ember_test_folder_write(folder, "de.po", catalogue, -1);
  g_autofree char *compiled = ember_test_folder_write(folder, "de/LC_MESSAGES/test.mo", "", -1);

  run_tool((const char *[]){ "msgfmt", "-o", compiled, source, NULL });
  g_unsetenv("LANGUAGE");
  g_assert_nonnull(setlocale(LC_ALL, "de_DE"));
  bindtextdomain("test", folder->path);
  textdomain("test");
  return TRUE;
}

static char *
to_text(GBytes *bytes)
{
  char *text = g_strndup(g_bytes_get_data(bytes, NULL), g_bytes_get_size(bytes));

  g_bytes_unref(bytes);
  return text;
}

static char *
draw(EmberPicture *picture)
{
  return to_text(ember_picture_write_svg(
      picture, &(EmberPictureSetup){ .title = "", .width = 1000 }, NULL, NULL));
}

static void
test_made_up_names(gconstpointer folder)
{
  if (!use_german(folder))
    return;

  g_autoptr(EmberProfile) profile = ember_test_load_text("main 1000 2000\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberPanelSet) panel_set =
      ember_panel_set_new(&(EmberPanelSetOptions){ .snapshot = snapshot, .by_part = TRUE });
  const EmberFlameSvgOptions options = ember_flame_svg_options_new(FALSE);
  g_autofree char *svg =
      to_text(ember_flame_svg_write(panel_set, &options, EMBER_PICTURE_SVG, 1, NULL));
  EmberTree *tree = panel_set->panels[0].layout->tree;
  char label[EMBER_LABEL_SIZE];
  guint32 part;

  ember_tree_get_children(tree, EMBER_ROOT, &part);
  g_assert_cmpstr(ember_frame_style_get_label(&options.style, label, tree, EMBER_ROOT), ==,
                  "alles");
  g_assert_cmpstr(ember_frame_style_get_label(&options.style, label, tree, part), ==, "Nachher");
  g_assert_cmpstr(ember_part_info_get_title(&(EmberPartInfo){ "After", .thread = 7 }), ==, "After");

  ember_assert_contains(svg, "<title>all (2,000 samples, 100.00%)");
  ember_assert_contains(svg, "<title>After (");
  g_assert_null(strstr(svg, "alles"));
  g_assert_null(strstr(svg, "Nachher"));
}

static void
test_timeline(gconstpointer folder)
{
  if (!use_german(folder))
    return;

  g_autoptr(EmberProfile) profile =
      ember_test_load_json("[{'ph': 'X', 'name': 'main', 'ts': 0, 'dur': 1500000}]");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberTimeline) timeline = ember_timeline_new(snapshot, NULL, NULL, NULL);
  g_autoptr(EmberTimelineLayout) layout = ember_timeline_layout_new(timeline, 16, NULL);
  g_autoptr(EmberPicture) picture = ember_timeline_picture_new(
      &(EmberTimelinePainter){ .layout = layout, .viewport = { 0, 1.5e9, 1000, 100 } });
  g_autofree char *svg = draw(picture);
  char text[EMBER_COST_TEXT_SIZE];

  g_assert_cmpstr(ember_timeline_time_text(text, 1234.5e9, 2000e9, 0.1e9), ==, "1.234,5 s");
  ember_assert_contains(svg, ">1.2 s</text>");
}

static void
test_call_graph(gconstpointer folder)
{
  static const char *const names[] = { "main", "work", NULL };

  if (!use_german(folder))
    return;

  g_autoptr(EmberProfile) profile =
      ember_test_load_text("events: Ir\nfn=main\n0 5\ncfn=work\ncalls=1200 0\n0 3\nfn=work\n0 3\n");
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberCallGraph) graph = ember_call_graph_new(
      snapshot, ember_test_find_function(profile, "main"), &(EmberCallGraphOptions){ 1, 1, 0 });
  g_autoptr(EmberGraphSubject) subject =
      ember_call_graph_subject_new(graph, names, (EmberGraphLayoutOptions){ .percent = TRUE });
  g_autoptr(EmberGraphLayout) layout = ember_graph_layout_new(subject, NULL, NULL);
  g_autoptr(EmberPicture) picture = ember_graph_picture_new(layout, &(EmberPalette){ 0 });
  g_autofree char *svg = draw(picture);
  g_autofree char *dot = to_text(ember_graph_subject_write_dot(layout->subject));

  g_assert_cmpstr(layout->boxes[0].costs, ==, "100,0% · self 62,5%");
  g_assert_cmpstr(layout->arrows[0].note, ==, "1.200×");
  ember_assert_contains(svg, ">100.0% · self 62.5%</text>");
  ember_assert_contains(svg, ">1,200×</text>");
  ember_assert_contains(dot, "label=\"37.5%\\n1,200×\" penwidth=\"3.25\"");
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);

  g_autoptr(EmberTestFolder) folder = ember_test_folder_new();

  g_test_add_data_func("/locale/made-up-names", folder, test_made_up_names);
  g_test_add_data_func("/locale/timeline", folder, test_timeline);
  g_test_add_data_func("/locale/call-graph", folder, test_call_graph);
  return g_test_run();
}
