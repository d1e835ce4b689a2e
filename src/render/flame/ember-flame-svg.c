/* The page around the frames: heading, legend, panels, style and script. */
#include "ember-flame-svg.h"

#include "ember-flame-svg-frames.h"
#include "ember-render-resources.h"
#include "ember-svg.h"

#include <glib/gi18n.h>
#include <math.h>

#define SCRIPT_RESOURCE "/org/emberscope/render/ember-flame-svg.js"
#define PANEL_GAP 12.0
#define TITLE_SCALE 1.4
#define LINE_HEIGHT 1.7 /* this and the next two are in font sizes */
#define CONTROLS_WIDTH 24.0
#define SWATCH_WIDTH 1.1

#define MIN_TILE_SIZE 2.0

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
      .width = get_panel_width(page),
      .height = is_treemap ? ceil(options->width * options->treemap_aspect / page->n_rows) : 0,
      .row_height = options->row_height,
      .min_size = is_treemap ? MIN_TILE_SIZE : min_width,
      .gather_rest = is_treemap,
      .upward = panel->upward,
    };

    ember_layout_update(panel->layout, panel->layout->zoom, &viewport);
    page->row_heights[panel->row] =
        MAX(page->row_heights[panel->row], panel->layout->viewport.height);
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
has_text(const char *text)
{
  return text != NULL && text[0] != '\0';
}

static gboolean
has_remarks(const Page *page)
{
  return page->estimated || page->options->style.comparison != NULL;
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
append_panel(const Page *page, const EmberPanel *panel)
{
  const EmberViewport *viewport = &panel->layout->viewport;
  const double x = page->margin + panel->column * (viewport->width + PANEL_GAP);
  double y = get_row_top(page, panel->row) + page->caption_heights[panel->row];

  if (panel->caption != NULL) {
    begin_text(page, x, y - page->options->font_size / 2, page->theme->text);
    end_text(page, " font-weight=\"bold\"", panel->caption, viewport->width);
  }
  if (panel->upward)
    y += page->row_heights[panel->row] - viewport->height;
  g_string_append_printf(page->svg, "<svg class=\"panel %s\" data-row=\"%u\"",
                         panel->layout->kind == EMBER_LAYOUT_FLAME ? "flame" : "treemap",
                         panel->row);
  ember_svg_set_bounds(page->svg, x, y, viewport->width, viewport->height);
  g_string_append(page->svg, ">\n");
  ember_flame_svg_append_frames(page->svg, panel->layout, page->options);
  g_string_append(page->svg, "</svg>\n");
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
  g_string_append(svg, " id=\"details\"/>\n");
  begin_text(page, options->width - page->margin, baseline, page->theme->text);
  g_string_append(svg, " id=\"matched\" text-anchor=\"end\"/>\n<foreignObject id=\"controls\"");
  ember_svg_set_bounds(svg, options->width - page->margin - width, page->margin - 2, width,
                       page->line + 6);
  ember_svg_set_number(svg, "data-row-height", options->row_height);
  ember_svg_set_color(svg, "data-background", options->background);
  ember_svg_set_color(svg, "data-text", page->theme->text);
  ember_svg_set_color(svg, "data-rule", page->theme->rule);
  ember_svg_set_text(svg, "data-name-type", options->name_type);
  ember_svg_set_text(svg, "data-search", _("Search"));
  ember_svg_set_text(svg, "data-reset", _("Reset Zoom"));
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

EmberPictureSize
ember_flame_svg_measure(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options)
{
  const Page page = lay_out_page(panel_set, options);
  EmberPictureSize size = { options->width, page.height };

  for (guint i = 0; i < page.n_panels; i++)
    size.n_elements += ember_flame_svg_count_elements(page.panels[i].layout);
  return size;
}

GBytes *
ember_flame_svg_write(const EmberPanelSet *panel_set, const EmberFlameSvgOptions *options)
{
  Page page = lay_out_page(panel_set, options);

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
    append_panel(&page, &panel_set->panels[i]);
  append_script(&page, page.bottom + page.line - options->font_size / 4);
  g_string_append(page.svg, "</svg>\n");
  return g_string_free_to_bytes(page.svg);
}
