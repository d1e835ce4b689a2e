/* The page around the frames: heading, legend, panels, style and script. */
#include "ember-flame-svg.h"

#include "ember-flame-svg-frames.h"
#include "ember-heat.h"
#include "ember-render-resources.h"
#include "ember-svg.h"

#include <glib/gi18n.h>
#include <math.h>

#define SCRIPT_RESOURCE "/org/emberscope/render/ember-flame-svg.js"
#define PANEL_GAP 12.0
#define TITLE_SCALE 1.4
#define LINE_HEIGHT 1.7 /* this and the next two are in font sizes */
#define CONTROLS_WIDTH 30.0
#define SWATCH_WIDTH 1.1

#define MIN_TILE_SIZE 2.0
/* A row whose frames fill less than this share of the width holds only hairlines. A few such rows
 * cost little room, and stay. ember-flame-svg.js has the same two. */
#define MIN_ROW_SHARE 0.005
#define MAX_HAIRLINE_ROWS 4

typedef struct {
  GString *svg;
  const EmberFlameSvgOptions *options;
  const EmberTheme *theme;
  const EmberPanel *panels;
  guint n_panels;
  guint n_rows;
  guint n_columns;
  gboolean estimated;
  double margin;
  double line;
  guint n_hidden_rows;
  gboolean is_cut; /* at the greatest depth */
  double row_heights[2];
  double caption_heights[2];
  double bottom; /* of the panels */
  double height;
} Page;

EmberFlameSvgOptions
ember_flame_svg_options_new(gboolean dark)
{
  return (EmberFlameSvgOptions){
    .style.palette.dark = dark,
    .name_type = _("Function:"),
    .font = EMBER_SVG_FONT,
    .font_size = 12,
    .glyph_width = EMBER_SVG_GLYPH_WIDTH,
    .width = 1200,
    .row_height = 18,
    .treemap_aspect = 0.6,
    .min_width = 0.1,
    .background = ember_theme_get(dark)->background,
  };
}

static double
get_panel_width(const Page *page)
{
  return (page->options->width - 2 * page->margin - (page->n_columns - 1) * PANEL_GAP) /
         page->n_columns;
}

/* How much of a flame graph's width its frames get. The rest stands for a stated total. */
static double
get_filled_share(const Page *page, const EmberLayout *layout)
{
  const gint64 total = page->options->style.total;

  return total != 0 ? MIN(1, (double) ember_tree_get_node(layout->tree, EMBER_ROOT)->weight /
                                 (double) total)
                    : 1;
}

static guint
get_row(const EmberLayout *layout, const EmberBox *box)
{
  const EmberViewport *viewport = &layout->viewport;
  const double y =
      viewport->upward ? viewport->height - box->bounds.y - box->bounds.height : box->bounds.y;

  return (guint) round(y / viewport->row_height);
}

static guint
count_visible_rows(const Page *page, const EmberLayout *layout)
{
  g_autofree double *filled = g_new0(double, layout->n_rows + 1);
  guint n_rows = 1;

  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);
    const double right = MIN(box->bounds.x + box->bounds.width, layout->viewport.width);

    if (ember_box_is_frame(box))
      filled[MIN(get_row(layout, box), layout->n_rows)] += right - MAX(box->bounds.x, 0);
  }
  while (n_rows < layout->n_rows && filled[n_rows] >= MIN_ROW_SHARE * get_panel_width(page))
    n_rows++;
  return n_rows + MAX_HAIRLINE_ROWS < layout->n_rows ? n_rows : MAX(layout->n_rows, 1);
}

/* Returns the height to show of a flame graph that was laid out whole in @viewport. */
static double
fit_height(Page *page, EmberLayout *layout, EmberViewport viewport)
{
  guint64 n_rows = page->options->max_depth;

  if (n_rows == 0) {
    n_rows = count_visible_rows(page, layout);
    page->n_hidden_rows = MAX(page->n_hidden_rows, MAX(layout->n_rows, 1) - n_rows);
    return (double) n_rows * viewport.row_height;
  }
  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);

    n_rows += box->kind == EMBER_BOX_ANCESTOR ||
              (box->kind == EMBER_BOX_FRAME && box->node == EMBER_ROOT);
  }
  if (n_rows < layout->n_rows) {
    viewport.height = (double) n_rows * viewport.row_height;
    ember_layout_update(layout, layout->zoom, &viewport);
    page->is_cut = TRUE;
  }
  return layout->viewport.height;
}

static void
lay_out_panels(Page *page)
{
  const EmberFlameSvgOptions *options = page->options;
  double min_width;

  for (guint i = 0; i < page->n_panels; i++) {
    page->n_rows = MAX(page->n_rows, page->panels[i].row + 1);
    page->n_columns = MAX(page->n_columns, page->panels[i].column + 1);
  }
  min_width = MAX(options->min_width, options->min_share * get_panel_width(page));
  for (guint i = 0; i < page->n_panels; i++) {
    const EmberPanel *panel = &page->panels[i];
    const gboolean is_treemap = panel->layout->kind == EMBER_LAYOUT_TREEMAP;
    const EmberViewport viewport = {
      .width = get_panel_width(page) * get_filled_share(page, panel->layout),
      .height = is_treemap ? ceil(options->width * options->treemap_aspect / page->n_rows) : 0,
      .row_height = options->row_height,
      .min_size = is_treemap ? MIN_TILE_SIZE : min_width,
      .gather_rest = is_treemap,
      .upward = panel->upward,
    };
    double height;

    ember_layout_update(panel->layout, panel->layout->zoom, &viewport);
    height = is_treemap ? viewport.height : fit_height(page, panel->layout, viewport);
    page->row_heights[panel->row] = MAX(page->row_heights[panel->row], height);
    if (panel->caption != NULL)
      page->caption_heights[panel->row] = page->line;
    page->estimated |= ember_tree_get_snapshot(panel->layout->tree)->tree_is_estimated;
  }
}

static void
append_style(const Page *page)
{
  const EmberColor background = page->options->background;

  g_string_append_printf(
      page->svg,
      "<style>\n"
      ".panel text, .absorbed { pointer-events: none }\n"
      ".treemap .faded rect[stroke] { stroke: #%06x }\n"
      ".panel tspan { fill-opacity: 0.75 }\n"
      ".faded rect { fill: #%06x }\n"
      ".faded text { fill: #%06x }\n"
      "</style>\n"
      "<pattern id=\"hatching\" width=\"4.25\" height=\"4.25\" patternUnits=\"userSpaceOnUse\" "
      "patternTransform=\"rotate(45)\"><path d=\"M0 0h1.5v4.25H0z\" fill=\"#%06x\" "
      "fill-opacity=\"0.45\"/></pattern>\n",
      page->theme->rule, ember_color_mix(background, page->theme->neutral, 0.55),
      page->theme->dim_text, background);
}

/* Opens a <text>, to which more attributes may be added. */
static void
begin_text(const Page *page, double x, double baseline, EmberColor color)
{
  g_string_append(page->svg, "<text");
  ember_svg_set_number(page->svg, "x", x);
  ember_svg_set_number(page->svg, "y", baseline);
  ember_svg_set_color(page->svg, "fill", color);
}

static void
end_text(const Page *page, const char *attributes, const char *text, double room)
{
  g_string_append_printf(page->svg, "%s>", attributes);
  ember_svg_append_fitted(page->svg, text,
                          room / (page->options->font_size * page->options->glyph_width));
  g_string_append(page->svg, "</text>\n");
}

static double
measure(const Page *page, const char *text)
{
  return ember_svg_measure(text) * page->options->font_size * page->options->glyph_width;
}

/* Ends at the right margin. */
static void
append_legend(const Page *page, double baseline)
{
  const EmberFrameStyle *style = &page->options->style;
  const double size = page->options->font_size;
  /* Translators: the two ends of the colour scale of a comparison. */
  const char *less = style->by_self_change ? _("Less self cost") : _("Less cost");
  const char *more = style->by_self_change ? _("More self cost") : _("More cost");
  const double end = page->options->width - page->margin - measure(page, more);
  const double start = end - size / 2 - EMBER_N_LEGEND_STEPS * SWATCH_WIDTH * size;

  g_string_append(page->svg, "<g id=\"legend\">\n");
  begin_text(page, start - size / 2, baseline, page->theme->dim_text);
  end_text(page, " text-anchor=\"end\"", less, G_MAXINT);
  for (guint i = 0; i < EMBER_N_LEGEND_STEPS; i++) {
    g_string_append(page->svg, "<rect");
    ember_svg_set_bounds(page->svg, start + i * SWATCH_WIDTH * size, baseline - 0.8 * size,
                         SWATCH_WIDTH * size - 1, 0.9 * size);
    ember_svg_set_color(page->svg, "fill", ember_frame_style_get_legend_color(style, i));
    g_string_append(page->svg, " rx=\"2\"/>\n");
  }
  begin_text(page, end, baseline, page->theme->dim_text);
  end_text(page, "", more, G_MAXINT);
  g_string_append(page->svg, "</g>\n");
}

static gboolean
colors_by_kind(const Page *page)
{
  return page->options->style.comparison == NULL &&
         page->options->style.palette.by == EMBER_COLOR_BY_KIND;
}

/* Names the kinds of code that occur, and ends at the right margin. */
static void
append_kind_legend(const Page *page, double baseline)
{
  const guint kinds =
      ember_snapshot_find_kinds(ember_tree_get_snapshot(page->panels[0].layout->tree));
  const double size = page->options->font_size;
  double x = page->options->width - page->margin;

  g_string_append(page->svg, "<g id=\"legend\">\n");
  for (EmberFunctionKind kind = EMBER_N_KINDS; kind-- > 0;) {
    if (!(kinds & (1U << kind)))
      continue;
    x -= measure(page, ember_function_kind_get_title(kind));
    begin_text(page, x, baseline, page->theme->dim_text);
    end_text(page, "", ember_function_kind_get_title(kind), G_MAXINT);
    g_string_append(page->svg, "<rect");
    ember_svg_set_bounds(page->svg, x - 1.3 * size, baseline - 0.8 * size, 0.9 * size, 0.9 * size);
    ember_svg_set_color(page->svg, "fill",
                        ember_palette_kind_color(&page->options->style.palette, kind));
    g_string_append(page->svg, " rx=\"2\"/>\n");
    x -= 2 * size;
  }
  g_string_append(page->svg, "</g>\n");
}

static gboolean
has_text(const char *text)
{
  return text != NULL && text[0] != '\0';
}

static gboolean
has_remarks(const Page *page)
{
  return colors_by_kind(page) || page->estimated || page->options->style.comparison != NULL;
}

static double
get_heading_height(const Page *page)
{
  return ceil(page->margin +
              page->line * (TITLE_SCALE + has_text(page->options->subtitle) + has_remarks(page)));
}

static void
append_heading(const Page *page)
{
  const EmberFlameSvgOptions *options = page->options;
  const double room = options->width - 2 * page->margin;
  double baseline = page->margin + TITLE_SCALE * options->font_size;

  if (has_text(options->title)) {
    begin_text(page, page->margin, baseline, page->theme->text);
    ember_svg_set_number(page->svg, "font-size", TITLE_SCALE * options->font_size);
    end_text(page, " id=\"title\" font-weight=\"bold\"", options->title, room / TITLE_SCALE);
  }
  if (has_text(options->subtitle)) {
    baseline += page->line;
    begin_text(page, page->margin, baseline, page->theme->dim_text);
    end_text(page, " id=\"subtitle\"", options->subtitle, room);
  }
  baseline += page->line;
  if (page->estimated) {
    begin_text(page, page->margin, baseline, page->theme->dim_text);
    end_text(page, " id=\"estimated\" font-style=\"italic\"",
             _("Stacks estimated from a call graph"), G_MAXINT);
  }
  if (options->style.comparison != NULL)
    append_legend(page, baseline);
  if (colors_by_kind(page))
    append_kind_legend(page, baseline);
}

/* Flame graphs in two rows are the callers and the callees of one function, and touch. */
static double
get_row_gap(const Page *page)
{
  return page->panels[0].layout->kind == EMBER_LAYOUT_TREEMAP ? PANEL_GAP / 2 : 0;
}

static double
get_row_top(const Page *page, guint row)
{
  double top = get_heading_height(page);

  for (guint i = 0; i < row; i++)
    top += page->caption_heights[i] + page->row_heights[i] + get_row_gap(page);
  return top;
}

static void
append_panel(const Page *page, guint index)
{
  const EmberPanel *panel = &page->panels[index];
  const double width = get_panel_width(page);
  /* Panels that stand side by side show the same rows. */
  const double whole_height = panel->layout->viewport.height;
  const double height = MIN(whole_height, page->row_heights[panel->row]);
  const double x = page->margin + panel->column * (width + PANEL_GAP);
  double y = get_row_top(page, panel->row) + page->caption_heights[panel->row];
  GString *svg = page->svg;

  if (panel->caption != NULL) {
    begin_text(page, x, y - page->options->font_size / 2, page->theme->text);
    g_string_append_printf(svg, " data-below=\"%u\"", panel->row);
    end_text(page, " font-weight=\"bold\"", panel->caption, width);
  }
  if (panel->upward)
    y += page->row_heights[panel->row] - height;
  g_string_append_printf(svg, "<svg class=\"panel %s%s\" data-row=\"%u\"",
                         panel->layout->kind == EMBER_LAYOUT_FLAME ? "flame" : "treemap",
                         panel->upward ? " upward" : "", panel->row);
  ember_svg_set_bounds(svg, x, y, width, height);
  ember_svg_set_number(svg, "data-height", whole_height);
  g_string_append(svg, " viewBox=\"0 ");
  ember_svg_append_number(svg, panel->upward ? whole_height - height : 0, 2);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, width, 2);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, height, 2);
  g_string_append(svg, "\">\n");
  ember_flame_svg_append_frames(svg, panel->layout, width, page->options);
  g_string_append(svg, "</svg>\n");
}

/* Says which rows the picture does not show. */
static void
append_footnote(const Page *page, double baseline)
{
  const guint depth = page->options->max_depth;
  g_autofree char *text = NULL;

  if (page->is_cut)
    text = g_strdup_printf(
        ngettext("Cut at a depth of %u frame", "Cut at a depth of %u frames", depth), depth);
  else if (page->n_hidden_rows > 0)
    text = g_strdup_printf(ngettext("%u deeper row is too narrow to see",
                                    "%u deeper rows are too narrow to see", page->n_hidden_rows),
                           page->n_hidden_rows);
  else
    return;
  begin_text(page, page->margin, baseline, page->theme->dim_text);
  end_text(page, " id=\"footnote\" data-below=\"2\"", text,
           page->options->width - 2 * page->margin);
}

/* The script makes the controls, with the words and the position that this element gives it. */
static void
append_script(const Page *page, double baseline)
{
  const EmberFlameSvgOptions *options = page->options;
  const double width = MIN(CONTROLS_WIDTH * options->font_size, options->width / 2);
  g_autoptr(GBytes) script =
      g_resource_lookup_data(ember_render_get_resource(), SCRIPT_RESOURCE, 0, NULL);
  GString *svg = page->svg;

  begin_text(page, page->margin, baseline, page->theme->text);
  g_string_append(svg, " id=\"details\" data-below=\"2\"/>\n");
  begin_text(page, options->width - page->margin, baseline, page->theme->text);
  g_string_append(
      svg,
      " id=\"matched\" data-below=\"2\" text-anchor=\"end\"/>\n<foreignObject id=\"controls\"");
  ember_svg_set_bounds(svg, options->width - page->margin - width, page->margin - 2, width,
                       page->line + 6);
  ember_svg_set_number(svg, "data-row-height", options->row_height);
  ember_svg_set_color(svg, "data-background", options->background);
  ember_svg_set_color(svg, "data-text", page->theme->text);
  ember_svg_set_color(svg, "data-rule", page->theme->rule);
  ember_svg_set_text(svg, "data-name-type", options->name_type);
  ember_svg_set_text(svg, "data-search", _("Search"));
  ember_svg_set_text(svg, "data-reset", _("Reset Zoom"));
  if (page->n_hidden_rows > 0)
    ember_svg_set_text(svg, "data-all-rows", _("All Rows"));
  /* Translators: %s is a percentage. */
  ember_svg_set_text(svg, "data-matched", _("Matched: %s"));
  g_string_append(svg, "/>\n<script><![CDATA[\n");
  g_string_append_len(svg, g_bytes_get_data(script, NULL), (gssize) g_bytes_get_size(script));
  g_string_append(svg, "]]></script>\n");
}

static Page
lay_out_page(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options)
{
  Page page = {
    .options = options,
    .theme = ember_theme_get(ember_color_ink(options->background) == 0xffffff),
    .panels = panel_set->panels,
    .n_panels = panel_set->n_panels,
    .margin = MIN(14, floor(options->width / 20)),
    .line = ceil(LINE_HEIGHT * options->font_size),
  };

  lay_out_panels(&page);
  page.bottom = get_row_top(&page, page.n_rows) - get_row_gap(&page);
  page.height = page.bottom + page.line + page.margin / 2;
  return page;
}

GBytes *
ember_flame_svg_write(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options,
                      EmberPictureFormat format, double scale, GError **error)
{
  Page page = lay_out_page(panel_set, options);
  EmberPictureSize size = { options->width, page.height };
  const double baseline = page.bottom + page.line - options->font_size / 4;

  for (guint i = 0; i < page.n_panels; i++)
    size.n_elements += ember_flame_svg_count_elements(page.panels[i].layout);
  if (!ember_picture_check_size(&size, format, scale, error))
    return NULL;

  page.svg = g_string_new(NULL);
  ember_svg_begin(page.svg, options->width, page.height, options->font, options->font_size,
                  options->background);
  if (has_text(options->notes)) {
    g_string_append(page.svg, "<desc>");
    ember_svg_append_text(page.svg, options->notes);
    g_string_append(page.svg, "</desc>\n");
  }
  append_style(&page);
  append_heading(&page);
  for (guint i = 0; i < panel_set->n_panels; i++)
    append_panel(&page, i);
  append_footnote(&page, baseline);
  append_script(&page, baseline);
  g_string_append(page.svg, "</svg>\n");
  return g_string_free_to_bytes(page.svg);
}
