/* The painter and the SVG, pixel by pixel, and the pieces that they are made of. */
#include "ember-flame-svg.h"
#include "ember-painter.h"
#include "ember-picture-format.h"
#include "ember-svg.h"
#include "ember-test.h"

static const char stacks[] = "main;left 1\nmain;right 1\nmain 2\n";

static EmberLabels *
new_labels(void)
{
  PangoContext *context = pango_font_map_create_context(pango_cairo_font_map_get_default());

  EmberLabels *labels = ember_labels_new(context);

  g_object_unref(context);
  return labels;
}

static EmberColor
get_pixel(cairo_surface_t *surface, int x, int y)
{
  EmberColor pixel;

  cairo_surface_flush(surface);
  memcpy(&pixel,
         cairo_image_surface_get_data(surface) + y * cairo_image_surface_get_stride(surface) +
             4 * x,
         sizeof pixel);
  return pixel & 0xffffff;
}

static int
count_pixels(cairo_surface_t *surface, EmberColor color)
{
  int count = 0;

  for (int y = 0; y < cairo_image_surface_get_height(surface); y++) {
    for (int x = 0; x < cairo_image_surface_get_width(surface); x++)
      count += get_pixel(surface, x, y) == color;
  }
  return count;
}

static EmberColor
get_color(const EmberProfile *profile, const EmberFrameStyle *style, const char *name)
{
  return ember_palette_function_color(&style->palette, ember_test_get_function(profile, name));
}

/* At a scale of 2, where an edge that is not on a whole pixel would show as a blend. */
static void
test_flames(void)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(stacks);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberPanelSet) panel_set = ember_panel_set_new(
      &(EmberPanelSetOptions){ .snapshot = snapshot, .order = EMBER_ORDER_NAME });
  g_autoptr(EmberLabels) labels = new_labels();
  g_autofree guint8 *matches = g_new0(guint8, profile->n_functions);
  const EmberFrameStyle style = { .palette.dark = TRUE, .matches = matches };
  const EmberColor background = ember_theme_get(TRUE)->background;
  EmberLayout *layout = panel_set->panels[0].layout;
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 1602, 160);
  cairo_t *cr;

  matches[ember_test_find_function(profile, "left")] = 1;
  cairo_surface_set_device_scale(surface, 2, 2);
  cr = cairo_create(surface);
  ember_layout_update(layout, layout->zoom,
                      &(EmberViewport){ .width = 801, .height = 80, .row_height = 20 });
  ember_paint_layout(cr, layout, &style, labels, 2);

  /* left ends at 200.25, which is pixel 400, less a gap of 2. */
  g_assert_cmphex(get_pixel(surface, 397, 100), ==, get_color(profile, &style, "left"));
  g_assert_cmphex(get_pixel(surface, 398, 100), ==, background);
  g_assert_cmphex(get_pixel(surface, 400, 100), ==,
                  ember_palette_fade(&style.palette, get_color(profile, &style, "right")));
  g_assert_cmphex(get_pixel(surface, 1200, 100), ==, background);
  g_assert_cmpint(count_pixels(surface, 0xffffff), >, 20);

  ember_paint_function(cr, layout, ember_test_find_function(profile, "right"), 0x00ff00, 2);
  g_assert_cmphex(get_pixel(surface, 400, 100), ==, 0x00ff00);
  g_assert_cmphex(get_pixel(surface, 0, 100), !=, 0x00ff00);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

/* Each level of a deep recursion leaves a sliver that is too thin for a box. */
static void
test_slivers_leave_no_hole(void)
{
  g_autoptr(GString) stack = g_string_new("f");
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(EmberProfile) profile = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;
  g_autoptr(EmberPanelSet) panel_set = NULL;
  g_autoptr(EmberLabels) labels = new_labels();
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 400, 300);
  cairo_t *cr = cairo_create(surface);
  EmberLayout *layout;

  for (int depth = 0; depth < 200; depth++, g_string_append(stack, ";f"))
    g_string_append_printf(text, "%s 1\n", stack->str);
  g_string_append_printf(text, "%s 200\nother 100\n", stack->str);
  profile = ember_test_load_text(text->str);
  snapshot = ember_test_snapshot(profile, NULL);
  panel_set = ember_panel_set_new(
      &(EmberPanelSetOptions){ .snapshot = snapshot, .kind = EMBER_LAYOUT_TREEMAP });
  layout = panel_set->panels[0].layout;
  ember_layout_update(
      layout, layout->zoom,
      &(EmberViewport){ .width = 400, .height = 300, .row_height = 20, .min_size = 6 });
  ember_paint_layout(cr, layout, &(EmberFrameStyle){ 0 }, labels, 1);
  g_assert_cmpint(count_pixels(surface, ember_theme_get(FALSE)->background), <, 400 * 300 / 20);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

/* librsvg runs no script. */
static void
test_svg_without_script(gconstpointer kind)
{
  g_autoptr(EmberProfile) profile = ember_test_load_text(stacks);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  g_autoptr(EmberPanelSet) panel_set = ember_panel_set_new(
      &(EmberPanelSetOptions){ .snapshot = snapshot, .kind = GPOINTER_TO_INT(kind) });
  const EmberFlameSvgOptions options = ember_flame_svg_options_new(FALSE);
  g_autoptr(GBytes) svg = ember_flame_svg_write(panel_set, &options, EMBER_PICTURE_SVG, 1, NULL);
  g_autoptr(EmberPreview) preview = ember_preview_new(svg, 1200, 10000, NULL);
  const double left = count_pixels(preview->surface, get_color(profile, &options.style, "left"));
  const double whole = count_pixels(preview->surface, get_color(profile, &options.style, "main"));

  g_assert_cmpfloat_with_epsilon(left / whole,
                                 GPOINTER_TO_INT(kind) == EMBER_LAYOUT_FLAME ? 0.25 : 0.5, 0.03);
}

static void
test_labels_fit(void)
{
  g_autoptr(EmberLabels) labels = new_labels();
  g_autofree char *long_name = g_strnfill(5000, 'x');
  const char *const texts[] = { "short",
                                "std::vector<std::string, std::allocator<std::string>>::at",
                                "关数 שלום\n€€€€€€€€€€€€€€€€€€€€", long_name };
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 10, 10);
  cairo_t *cr = cairo_create(surface);

  for (guint i = 0; i < G_N_ELEMENTS(texts); i++) {
    const double whole = ember_labels_measure(labels, texts[i]);

    for (int room = 0; room < 900; room += 7) {
      const double used = ember_labels_draw(labels, cr, texts[i], 0, 5, room);

      g_assert_cmpfloat(used, <=, room);
      if (whole <= room)
        g_assert_cmpfloat(used, ==, whole);
      else if (room > 100)
        g_assert_cmpfloat(used, >, room - 50);
    }
  }
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static void
test_root_is_the_total(void)
{
  static const EmberTreeShape shapes[] = { EMBER_TREE_TOP_DOWN, EMBER_TREE_BY_PART,
                                           EMBER_TREE_BOTTOM_UP, EMBER_TREE_BOTTOM_UP_SELF };
  g_autoptr(EmberProfile) profile = ember_test_load_text(stacks);
  g_autoptr(EmberSnapshot) snapshot = ember_test_snapshot(profile, NULL);
  const EmberFrameStyle style = { .absolute = TRUE };

  for (guint i = 0; i < G_N_ELEMENTS(shapes); i++) {
    g_autoptr(EmberTree) tree = ember_tree_new(snapshot, shapes[i], EMBER_NONE);
    const EmberTreeNode *root = ember_tree_get_node(tree, EMBER_ROOT);
    char figure[EMBER_COST_TEXT_SIZE];
    EmberFact facts[EMBER_MAX_FACTS];

    g_assert_cmpstr(ember_frame_style_get_cost_text(&style, figure, tree, root, FALSE, 0), ==, "4");
    ember_frame_style_list_facts(&style, tree, root, 0, facts);
    g_assert_cmpstr(facts[0].share, ==, "100.00%");
  }
}

static void
test_svg_pieces(void)
{
  static const double numbers[] = { 0, 100, 0.5, -12.345678, -0.001, 0.07, 9.999, 1234567.8 };
  g_autoptr(GString) svg = g_string_new(NULL);

  for (guint i = 0; i < G_N_ELEMENTS(numbers); i++) {
    ember_svg_append_number(svg, numbers[i], 2);
    g_string_append_c(svg, ' ');
  }
  g_assert_cmpstr(svg->str, ==, "0 100 0.5 -12.35 0 0.07 10 1234567.8 ");

  g_string_truncate(svg, 0);
  ember_svg_append_text(svg, "<a b=\"&\">\x1b\uffffé");
  g_assert_cmpstr(svg->str, ==, "&lt;a b=&quot;&amp;&quot;&gt;\ufffd\ufffdé");

  /* A cut falls between characters, never inside an entity. */
  g_string_truncate(svg, 0);
  g_assert_false(ember_svg_append_fitted(svg, "&&&&&&", 3));
  g_assert_true(ember_svg_append_fitted(svg, "&&&&&&", 4.5));
  g_assert_cmpstr(svg->str, ==, "&amp;&amp;…");

  g_string_truncate(svg, 0);
  g_assert_true(ember_svg_append_fitted(svg, "A<…>::run", 5.5));
  g_assert_cmpstr(svg->str, ==, "A&lt;…");
}

static void
test_one_ellipsis(void)
{
  g_autoptr(EmberLabels) labels = new_labels();
  cairo_surface_t *surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, 200, 20);
  cairo_t *cr = cairo_create(surface);
  const double room = ember_labels_measure(labels, "Index<……") + 1;

  g_assert_cmpfloat_with_epsilon(ember_labels_draw(labels, cr, "Index<…>::add(…)", 0, 10, room),
                                 ember_labels_measure(labels, "Index<…"), 0.5);
  cairo_destroy(cr);
  cairo_surface_destroy(surface);
}

static GBytes *
make_blank_svg(double width, double height)
{
  GString *svg = g_string_new(NULL);

  ember_svg_begin(svg, width, height, "sans", 12, 0xffffff);
  return g_string_free_to_bytes(g_string_append(svg, "</svg>"));
}

static void
test_preview_is_cut(void)
{
  g_autoptr(GBytes) svg = make_blank_svg(200, 1000000);
  g_autoptr(EmberPreview) narrow = ember_preview_new(svg, 100, 300, NULL);
  g_autoptr(EmberPreview) wide = ember_preview_new(svg, 1000, 300, NULL);

  g_assert_cmpint(narrow->height, ==, 1000000);
  g_assert_cmpint(cairo_image_surface_get_width(narrow->surface), ==, 100);
  g_assert_cmpint(cairo_image_surface_get_height(narrow->surface), ==, 300);
  g_assert_cmpint(cairo_image_surface_get_width(wide->surface), ==, 400);
}

static void
test_png_size_is_limited(void)
{
  static const double sizes[][2] = { { 32768, 1 }, { 1, 32768 }, { 15812, 15812 } };
  g_autoptr(GBytes) longest = make_blank_svg(32767, 1);
  g_autoptr(GBytes) png = ember_picture_convert(longest, EMBER_PICTURE_PNG, 1, NULL);

  g_assert_nonnull(png);
  for (guint i = 0; i < G_N_ELEMENTS(sizes); i++) {
    g_autoptr(GBytes) svg = make_blank_svg(sizes[i][0], sizes[i][1]);
    g_autoptr(GError) error = NULL;

    g_assert_null(ember_picture_convert(svg, EMBER_PICTURE_PNG, 1, &error));
    g_assert_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT);
  }
}

int
main(int argc, char **argv)
{
  g_test_init(&argc, &argv, NULL);
  g_test_add_func("/painter/flames", test_flames);
  g_test_add_func("/painter/slivers-leave-no-hole", test_slivers_leave_no_hole);
  g_test_add_func("/painter/labels-fit", test_labels_fit);
  g_test_add_func("/painter/root-is-the-total", test_root_is_the_total);
  g_test_add_data_func("/svg/flames", GINT_TO_POINTER(EMBER_LAYOUT_FLAME), test_svg_without_script);
  g_test_add_data_func("/svg/treemap", GINT_TO_POINTER(EMBER_LAYOUT_TREEMAP),
                       test_svg_without_script);
  g_test_add_func("/svg/pieces", test_svg_pieces);
  g_test_add_func("/painter/one-ellipsis", test_one_ellipsis);
  g_test_add_func("/image/preview-is-cut", test_preview_is_cut);
  g_test_add_func("/image/png-size-is-limited", test_png_size_is_limited);
  return g_test_run();
}
