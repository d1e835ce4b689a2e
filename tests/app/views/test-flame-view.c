#include "ember-breadcrumb.h"
#include "ember-change-legend.h"
#include "ember-document-runs.h"
#include "ember-flame-harness.h"
#include "ember-flame-panels.h"
#include "ember-test.h"

#include <math.h>

/* 100 in all. read has 40, from two callers. */
static const char stacks[] = "main;parse;read 30\n"
                             "main;parse;lex 15\n"
                             "main;parse 5\n"
                             "main;draw;read 10\n"
                             "main;draw;fill 20\n"
                             "main 10\n"
                             "idle 10\n";

/* Two threads: main calls work in both, and only the second calls wait. */
static const char threads[] = "# callgrind format\n"
                              "thread: 1\nevents: Ir\n"
                              "fn=main\n1 10\ncfn=work\ncalls=1 1\n1 30\n"
                              "fn=work\n1 10\ncfn=hash\ncalls=2 1\n1 20\n"
                              "fn=hash\n1 20\n"
                              "thread: 2\nevents: Ir\n"
                              "fn=main\ncfn=work\ncalls=1 1\n1 10\ncfn=wait\ncalls=1 1\n1 50\n"
                              "fn=work\n1 10\n"
                              "fn=wait\n1 50\n";

typedef struct {
  GtkWindow *window;
  GtkWidget *view;
  EmberDocument *document;
  EmberFlameCanvas *canvas;
} Fixture;

static Fixture
open_text(GType type, const char *name, const char *text)
{
  Fixture self = { .view = g_object_new(type, NULL) };

  self.window = ember_harness_host(self.view, ember_harness_write(name, text));
  self.document = ember_harness_get_document(self.window);
  self.canvas = ember_flame_harness_get_canvas(self.window);
  return self;
}

static const char *
get_selected_name(const Fixture *self)
{
  return ember_document_get_function_name(
      self->document, ember_selection_get_function(ember_document_get_selection(self->document)));
}

static void
test_select_and_zoom(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  EmberBreadcrumb *breadcrumb = ember_harness_find(f.window, EMBER_TYPE_BREADCRUMB, NULL);

  ember_assert_share(f.canvas, "main;parse", 0.5);
  g_assert_false(ember_harness_shows_text(f.window, "estimated"));
  ember_flame_harness_click(f.canvas, "main;draw;read", 1);
  g_assert_cmpstr(get_selected_name(&f), ==, "read");
  ember_assert_focus(f.canvas, "main;draw;read");
  ember_assert_zoom(f.canvas, "");

  ember_flame_harness_click(f.canvas, "main;draw", 2);
  ember_assert_zoom(f.canvas, "main;draw");
  ember_assert_share(f.canvas, "main;draw;fill", 2.0 / 3);
  ember_assert_share(f.canvas, "main", 1);
  ember_assert_share(f.canvas, "main;parse", 0);
  g_assert_true(ember_harness_shows_text(breadcrumb, "draw"));
  ember_harness_screenshot(f.window, "flame-zoomed");

  /* The first button of the breadcrumb is the root. */
  g_signal_emit_by_name(ember_harness_find(breadcrumb, GTK_TYPE_BUTTON, NULL), "clicked");
  ember_harness_wait();
  ember_assert_zoom(f.canvas, "");
  g_assert_false(ember_harness_shows_text(breadcrumb, "all"));

  /* A selection from elsewhere goes to the function's largest frame. */
  ember_harness_select(f.window, "read");
  ember_assert_focus(f.canvas, "main;parse;read");
  ember_harness_close(f.window);
}

static void
test_wheel_and_drag(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  const double width = gtk_widget_get_width(GTK_WIDGET(f.canvas));
  const double scale = pow(1.25, 4);

  /* draw starts in the middle, and stays under the pointer. */
  ember_flame_harness_turn_wheel(f.canvas, width / 2, 10, -4);
  ember_assert_share(f.canvas, "main;draw", 0.3 * scale);
  g_assert_cmpfloat_with_epsilon(ember_flame_harness_find_box(f.canvas, "main;draw")->bounds.x,
                                 width / 2, 1e-6);
  ember_flame_harness_drag(f.canvas, -40, 0);
  g_assert_cmpfloat_with_epsilon(ember_flame_harness_find_box(f.canvas, "main;draw")->bounds.x,
                                 width / 2 - 40, 1e-6);
  ember_flame_harness_drag(f.canvas, 100 * width, 0);
  g_assert_cmpfloat(ember_flame_harness_find_box(f.canvas, "main")->bounds.x, ==, 0);

  /* Zooming out of a frame goes on smoothly into its caller. */
  ember_flame_harness_click(f.canvas, "main;parse", 2);
  ember_flame_harness_turn_wheel(f.canvas, 0, 10, 1);
  ember_assert_zoom(f.canvas, "main");
  ember_assert_share(f.canvas, "main;parse", 0.8);
  ember_flame_harness_turn_wheel(f.canvas, 0, 10, 30);
  ember_assert_share(f.canvas, "main;parse", 0.5);
  ember_harness_close(f.window);
}

static void
test_keyboard(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  const char *announcement = "Flame Graph: lex, Inclusive 15.0%, Self 15.0%";
  g_autofree char *copied = NULL;

  ember_flame_harness_click(f.canvas, "main", 1);
  ember_flame_harness_press(f.canvas, GDK_KEY_Down);
  ember_flame_harness_press(f.canvas, GDK_KEY_Down);
  ember_flame_harness_press(f.canvas, GDK_KEY_Right);
  ember_assert_focus(f.canvas, "main;parse;lex");
  gtk_test_accessible_assert_property(f.canvas, GTK_ACCESSIBLE_PROPERTY_LABEL, announcement);
  ember_flame_harness_press(f.canvas, GDK_KEY_Right);
  ember_assert_focus(f.canvas, "main;draw;fill");
  ember_flame_harness_press(f.canvas, GDK_KEY_Up);
  g_assert_cmpstr(get_selected_name(&f), ==, "draw");
  copied = EMBER_VIEW_GET_CLASS(f.view)->copy(EMBER_VIEW(f.view));
  g_assert_cmpstr(copied, ==, "draw");

  ember_flame_harness_press(f.canvas, GDK_KEY_Return);
  ember_assert_zoom(f.canvas, "main;draw");
  /* The focus takes the view along. */
  ember_flame_harness_press(f.canvas, GDK_KEY_Left);
  ember_assert_focus(f.canvas, "main;parse");
  ember_assert_share(f.canvas, "main;parse", 5.0 / 9);
  ember_flame_harness_press(f.canvas, GDK_KEY_BackSpace);
  ember_assert_zoom(f.canvas, "");
  ember_harness_close(f.window);
}

static void
test_search_and_order(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  const EmberFrameStyle *style = ember_flame_canvas_get_style(f.canvas);
  const EmberProfile *profile = ember_document_get_profile(f.document);

  ember_search_set_text(ember_document_get_search(f.document), "rea");
  EMBER_HARNESS_WAIT_FOR(ember_harness_shows_text(f.window, "Matched: 40.0%"));
  g_assert_true(style->matches[ember_test_find_function(profile, "read")]);
  g_assert_false(style->matches[ember_test_find_function(profile, "draw")]);
  ember_harness_screenshot(f.window, "flame-search");
  ember_search_set_text(ember_document_get_search(f.document), "");
  EMBER_HARNESS_WAIT_FOR(!ember_harness_shows_text(f.window, "Matched"));
  g_assert_null(style->matches);

  g_assert_cmpfloat(ember_flame_harness_find_box(f.canvas, "main")->bounds.x, ==, 0);
  ember_harness_activate(f.canvas, "flame.flame-order::name");
  g_assert_cmpfloat(ember_flame_harness_find_box(f.canvas, "idle")->bounds.x, ==, 0);
  ember_harness_activate(f.canvas, "flame.color-by::file");
  g_assert_cmpint(style->palette.by, ==, EMBER_COLOR_BY_FILE);
  ember_harness_activate(f.canvas, "flame.flame-upward");
  g_assert_cmpfloat(ember_flame_harness_find_box(f.canvas, "main;draw")->bounds.y, <,
                    ember_flame_harness_find_box(f.canvas, "main")->bounds.y);
  ember_harness_close(f.window);
}

static void
test_parts(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "threads.callgrind", threads);
  const EmberProfile *profile = ember_document_get_profile(f.document);

  g_assert_true(ember_harness_shows_text(f.window, "estimated"));
  ember_flame_harness_click(f.canvas, "main;work", 2);
  ember_assert_share(f.canvas, "main;work;hash", 20.0 / 40);
  ember_document_set_active_parts(f.document, (const guint8[]){ 1, 0 });
  ember_harness_wait();
  ember_assert_zoom(f.canvas, "main;work");
  ember_assert_focus(f.canvas, "main;work");
  ember_assert_share(f.canvas, "main;work;hash", 20.0 / 30);

  /* A zoomed frame that is gone gives way to its caller. */
  ember_flame_harness_click(f.canvas, "main;work;hash", 2);
  ember_document_set_active_parts(f.document, (const guint8[]){ 0, 1 });
  ember_harness_wait();
  ember_assert_zoom(f.canvas, "main;work");

  ember_document_set_active_parts(f.document, (const guint8[]){ 1, 1 });
  ember_harness_activate(f.canvas, "flame.flame-by-part");
  ember_assert_share(f.canvas, profile->parts[0].name, 0.4);
  ember_assert_share(f.canvas, profile->parts[1].name, 0.6);
  ember_harness_close(f.window);
}

static void
test_reload(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "again.folded", stacks);

  ember_search_set_text(ember_document_get_search(f.document), "fill");
  ember_flame_harness_click(f.canvas, "main;draw", 2);
  ember_harness_write("again.folded", "main;draw;fill 1\nmain;draw;blend 3\nother 4\n");
  ember_document_reload(f.document);
  ember_harness_wait();
  ember_assert_zoom(f.canvas, "main;draw");
  ember_assert_share(f.canvas, "main;draw;blend", 0.75);
  ember_harness_close(f.window);
}

static void
test_bottom_up_and_around(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  EmberFlamePanels *panels = ember_harness_find(f.window, EMBER_TYPE_FLAME_PANELS, NULL);
  EmberFlameCanvas *const *canvases;
  guint count;

  ember_harness_activate(f.canvas, "flame.direction::bottom-up");
  ember_assert_share(f.canvas, "read", 0.4);
  ember_assert_share(f.canvas, "read;draw;main", 0.1);

  ember_harness_select(f.window, "read");
  ember_harness_activate(f.canvas, "flame.direction::around");
  canvases = ember_flame_panels_get_canvases(panels, &count);
  g_assert_cmpuint(count, ==, 2);
  ember_assert_share(canvases[0], "read;parse", 0.75);
  ember_assert_share(canvases[1], "read", 1);

  /* A click selects, and the graph stays; a selection from elsewhere moves it. */
  ember_flame_harness_click(canvases[0], "read;draw", 1);
  g_assert_cmpstr(get_selected_name(&f), ==, "draw");
  ember_assert_share(canvases[1], "read", 1);
  ember_harness_select(f.window, "parse");
  ember_assert_share(canvases[0], "parse;main", 1);
  ember_assert_share(canvases[1], "parse;lex", 0.3);
  ember_harness_screenshot(f.window, "flame-around");
  ember_harness_close(f.window);
}

static void
test_absorbed_cost(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  g_autoptr(EmberFilter) fold = ember_filter_new_exact(EMBER_FILTER_FOLD, EMBER_FIELD_NAME, "lex");
  g_autoptr(EmberFilter) drop = ember_filter_new(EMBER_FILTER_DROP, ".", NULL);
  const EmberBox *hatching;

  ember_document_add_filter(f.document, fold);
  ember_harness_wait();
  hatching = ember_flame_harness_find_box(f.canvas, "main;parse") + 1;
  g_assert_cmpint(hatching->kind, ==, EMBER_BOX_ABSORBED);
  g_assert_cmpfloat_with_epsilon(hatching->bounds.width,
                                 0.15 * gtk_widget_get_width(GTK_WIDGET(f.canvas)), 1e-6);
  ember_harness_screenshot(f.window, "flame-absorbed");

  ember_document_add_filter(f.document, drop);
  ember_harness_wait();
  g_assert_true(ember_harness_shows_text(f.window, "No Cost to Show"));
  g_assert_false(ember_harness_shows_text(f.window, "Double-click"));
  ember_harness_close(f.window);
}

static void
test_library_groups(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", "main;lib_a;lib_b;callback 4\n");

  g_object_set(f.document, "hide-patterns", (const char *[]){ "^lib_", NULL }, "my-code-only", TRUE,
               NULL);
  ember_harness_wait();
  ember_assert_share(f.canvas, "main;lib_a;callback", 1);
  ember_flame_harness_click(f.canvas, "main;lib_a", 2);
  ember_assert_share(f.canvas, "main;lib_a;lib_b;callback", 1);
  ember_harness_activate(f.canvas, "flame.toggle-group");
  ember_assert_share(f.canvas, "main;lib_a;callback", 1);
  ember_harness_close(f.window);
}

static void
test_menu(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "a.folded", stacks);
  GtkWidget *menu;

  ember_flame_harness_click(f.canvas, "main;draw", 1);
  ember_flame_harness_press(f.canvas, GDK_KEY_Menu);
  menu = gtk_widget_get_last_child(f.view);
  g_assert_true(GTK_IS_POPOVER(menu));
  g_assert_true(ember_harness_shows_text(menu, "Copy Stack"));
  ember_harness_activate(menu, "flame.zoom");
  gtk_popover_popdown(GTK_POPOVER(menu));
  ember_harness_wait();
  ember_assert_zoom(f.canvas, "main;draw");
  ember_harness_close(f.window);
}

static void
test_deep_stack(void)
{
  g_autoptr(GString) text = g_string_new(NULL);
  Fixture f;

  for (int i = 0; i < 30000; i++)
    g_string_append(text, "again;");
  g_string_append(text, "leaf 1\n");
  f = open_text(EMBER_TYPE_FLAME_VIEW, "deep.folded", text->str);
  ember_harness_select(f.window, "again");
  ember_harness_select(f.window, "leaf");
  g_assert_nonnull(ember_layout_find(ember_flame_canvas_get_layout(f.canvas),
                                     ember_flame_canvas_get_focused(f.canvas)));
  ember_flame_harness_press(f.canvas, GDK_KEY_Return);
  g_assert_cmpuint(ember_flame_canvas_get_layout(f.canvas)->boxes->len, <, 100);
  ember_harness_close(f.window);
}

static void
test_treemap(void)
{
  const Fixture f = open_text(EMBER_TYPE_TREEMAP_VIEW, "a.folded", stacks);

  ember_flame_harness_click(f.canvas, "main;parse;lex", 1);
  g_assert_cmpstr(get_selected_name(&f), ==, "lex");
  ember_harness_screenshot(f.window, "treemap");
  ember_flame_harness_press(f.canvas, GDK_KEY_Up);
  ember_flame_harness_press(f.canvas, GDK_KEY_Right);
  ember_assert_focus(f.canvas, "main;draw");
  ember_flame_harness_click(f.canvas, "main;draw", 2);
  ember_assert_share(f.canvas, "main;draw", 1);
  ember_assert_share(f.canvas, "main;parse", 0);
  ember_flame_harness_turn_wheel(f.canvas, 0, 0, -2);
  ember_assert_share(f.canvas, "main;draw", 1.25 * 1.25);
  ember_flame_harness_press(f.canvas, GDK_KEY_Escape);
  ember_assert_zoom(f.canvas, "");

  ember_harness_activate(f.canvas, "flame.direction::around");
  g_assert_true(ember_harness_shows_text(f.window, "Callees"));
  ember_assert_share(f.canvas, "draw", 1);
  ember_harness_close(f.window);
}

static EmberColor
get_fill(EmberFlameCanvas *canvas, const char *path)
{
  const EmberTree *tree = ember_flame_canvas_get_layout(canvas)->tree;

  return ember_frame_style_get_fill(
      ember_flame_canvas_get_style(canvas), tree,
      ember_tree_get_node(tree, ember_flame_harness_find_box(canvas, path)->node));
}

static void
test_comparison(void)
{
  const Fixture f = open_text(EMBER_TYPE_FLAME_VIEW, "after.folded", stacks);
  const char *before =
      ember_harness_write("before.folded", "main;parse;read 10\nmain;parse;lex 30\n"
                                           "main;gone 50\nidle 10\n");
  GtkWidget *legend = ember_harness_find(f.window, EMBER_TYPE_CHANGE_LEGEND, NULL);
  EmberFlamePanels *panels = ember_harness_find(f.window, EMBER_TYPE_FLAME_PANELS, NULL);
  const EmberPalette *palette = &ember_flame_canvas_get_style(f.canvas)->palette;
  g_autoptr(EmberPicture) picture = NULL;
  g_autoptr(GBytes) svg = NULL;
  EmberFlameCanvas *const *sides;
  guint count;

  g_assert_false(gtk_widget_get_mapped(legend));
  ember_document_add_runs(f.document, (const char *[]){ before, NULL }, EMBER_SIDE_BASE);
  ember_harness_wait();
  g_assert_true(gtk_widget_get_mapped(legend));
  ember_assert_share(f.canvas, "main;gone", 0.25);
  g_assert_cmphex(get_fill(f.canvas, "main;gone"), ==, ember_palette_change_color(palette, -1));
  g_assert_cmphex(get_fill(f.canvas, "main;draw"), ==, ember_palette_change_color(palette, 1));
  g_assert_cmphex(get_fill(f.canvas, "idle"), ==, ember_palette_change_color(palette, 0));
  ember_harness_screenshot(f.window, "flame-compared");

  /* All of the growth of draw is in its callees. */
  gtk_drop_down_set_selected(ember_harness_find(f.window, GTK_TYPE_DROP_DOWN, "change"), 1);
  ember_harness_wait();
  g_assert_cmphex(get_fill(f.canvas, "main;draw"), ==, ember_palette_change_color(palette, 0));

  gtk_drop_down_set_selected(ember_harness_find(f.window, GTK_TYPE_DROP_DOWN, "sides"),
                             EMBER_PANELS_SIDE_BY_SIDE);
  ember_harness_wait();
  sides = ember_flame_panels_get_canvases(panels, &count);
  g_assert_cmpuint(count, ==, 2);
  ember_flame_harness_click(sides[0], "main;parse", 2);
  ember_assert_zoom(sides[1], "main;parse");
  ember_assert_focus(sides[1], "main;parse");
  ember_assert_share(sides[0], "main;parse;read", 0.25);
  ember_assert_share(sides[1], "main;parse;read", 0.6);
  ember_harness_screenshot(f.window, "flame-side-by-side");

  picture = EMBER_VIEW_GET_CLASS(f.view)->get_picture(EMBER_VIEW(f.view));
  svg = ember_picture_write_svg(picture, &(EmberPictureSetup){ "", 800 }, NULL, NULL);
  ember_assert_contains((const char *) g_bytes_get_data(svg, NULL),
                        "Candidate: 30 samples (30.00%)\nBaseline: 10 samples");

  /* The other side goes as far as it can towards a frame that it does not have. */
  ember_flame_harness_press(sides[0], GDK_KEY_Home);
  ember_flame_harness_click(sides[0], "main;gone", 2);
  ember_assert_zoom(sides[1], "main");
  ember_document_stop_comparing(f.document);
  ember_harness_wait();
  g_assert_false(gtk_widget_get_mapped(legend));
  ember_assert_share(f.canvas, "main;parse", 5.0 / 9);
  ember_harness_close(f.window);
}

int
main(int argc, char **argv)
{
  ember_harness_init(&argc, &argv);
  g_test_add_func("/flame-view/select-and-zoom", test_select_and_zoom);
  g_test_add_func("/flame-view/wheel-and-drag", test_wheel_and_drag);
  g_test_add_func("/flame-view/keyboard", test_keyboard);
  g_test_add_func("/flame-view/search-and-order", test_search_and_order);
  g_test_add_func("/flame-view/parts", test_parts);
  g_test_add_func("/flame-view/reload", test_reload);
  g_test_add_func("/flame-view/bottom-up-and-around", test_bottom_up_and_around);
  g_test_add_func("/flame-view/absorbed-cost", test_absorbed_cost);
  g_test_add_func("/flame-view/library-groups", test_library_groups);
  g_test_add_func("/flame-view/menu", test_menu);
  g_test_add_func("/flame-view/deep-stack", test_deep_stack);
  g_test_add_func("/flame-view/treemap", test_treemap);
  g_test_add_func("/flame-view/comparison", test_comparison);
  return ember_harness_run();
}
