#include "ember-graph-painter.h"

#include "ember-abbreviations.h"
#include "ember-rect.h"
#include "ember-svg.h"

#include <glib/gi18n.h>
#include <math.h>

/* Inside a box, from its top. */
#define NAME_OFFSET 14.0
#define COSTS_OFFSET 30.0
#define BAR_OFFSET 40.0
#define CODE_FONT "monospace"
#define BAR_HEIGHT 3.0
#define RING_GAP 3.0
#define RING_WIDTH 2.5
#define DASH 4.0
#define TITLE_HEIGHT 36.0

/* What both outputs need to draw one node. */
typedef struct {
  EmberRect box;
  EmberRect ring;
  EmberRect track;
  EmberRect bar;
  EmberColor fill;
  EmberColor ink;
  EmberColor track_color;
  EmberColor bar_color;
} NodeShapes;

static NodeShapes
shape_node(const EmberGraphLayout *layout, const EmberGraphStyle *style, guint32 node)
{
  const EmberGraphBox *box = &layout->boxes[node];
  const double x = box->centre.x - box->width / 2;
  const double y = box->centre.y - box->height / 2;
  NodeShapes shapes = {
    .box = { x, y, box->width, box->height },
    .ring = { x - RING_GAP, y - RING_GAP, box->width + 2 * RING_GAP, box->height + 2 * RING_GAP },
    .track = { x + EMBER_GRAPH_PADDING, y + BAR_OFFSET, box->width - 2 * EMBER_GRAPH_PADDING,
               BAR_HEIGHT },
    .fill = layout->subject->kind->get_fill(layout, node, &style->palette, style->matches),
  };

  shapes.bar = shapes.track;
  shapes.bar.width *= CLAMP(box->share, 0, 1);
  shapes.ink = ember_color_ink(shapes.fill);
  shapes.track_color = ember_color_mix(shapes.fill, shapes.ink, 0.14);
  shapes.bar_color = ember_color_mix(shapes.fill, shapes.ink, 0.7);
  return shapes;
}

static EmberColor
get_arrow_color(const EmberGraphLayout *layout, const EmberGraphStyle *style, guint32 edge)
{
  const EmberTheme *theme = ember_theme_get(style->palette.dark);
  const EmberGraphArrow *ends = &layout->arrows[edge];

  if (ends->from == style->marked_node || ends->to == style->marked_node)
    return theme->accent;
  return ember_color_mix(theme->background, theme->text,
                         0.38 + 0.3 * sqrt(layout->arrows[edge].weight));
}

/* From the middle of an edge's label to that of each of its lines. */
static double
get_line_offset(const EmberGraphArrow *arrow)
{
  return *arrow->text != '\0' && *arrow->note != '\0' ? EMBER_GRAPH_LINE_HEIGHT / 2 : 0;
}

/* The middle of a box's line of code. */
static double
get_code_y(const NodeShapes *shapes, guint line)
{
  return shapes->box.y + EMBER_GRAPH_HEAD_HEIGHT + (line + 0.5) * EMBER_GRAPH_LINE_HEIGHT;
}

static void
fill_bounds(cairo_t *cr, EmberRect bounds, double radius, EmberColor color)
{
  ember_rect_trace(cr, bounds, radius);
  ember_color_set_source(cr, color);
  cairo_fill(cr);
}

/* Centres @text on @x and @y within @width. @pango is NULL when no text is wanted. */
static void
paint_text(cairo_t *cr, PangoLayout *pango, const char *text, double x, double y, double width,
           EmberColor color)
{
  double left, top, right, bottom;
  int height;

  cairo_clip_extents(cr, &left, &top, &right, &bottom);
  if (pango == NULL || x + width / 2 < left || x - width / 2 > right ||
      y + EMBER_GRAPH_LINE_HEIGHT < top || y - EMBER_GRAPH_LINE_HEIGHT > bottom)
    return;
  pango_layout_set_width(pango, pango_units_from_double(width));
  pango_layout_set_text(pango, text, -1);
  pango_layout_get_size(pango, NULL, &height);
  ember_color_set_source(cr, color);
  cairo_move_to(cr, x - width / 2, y - pango_units_to_double(height) / 2);
  pango_cairo_show_layout(cr, pango);
  cairo_new_path(cr);
}

/* Text is laid out without hinting, so that it keeps its width at every zoom. */
static PangoLayout *
create_text_layout(cairo_t *cr, const EmberGraphStyle *style, double size)
{
  g_autoptr(PangoFontDescription) font = NULL;
  cairo_font_options_t *options;
  PangoLayout *pango;

  if (style->font == NULL)
    return NULL;
  pango = pango_cairo_create_layout(cr);
  options = cairo_font_options_create();
  cairo_font_options_set_hint_metrics(options, CAIRO_HINT_METRICS_OFF);
  pango_cairo_context_set_font_options(pango_layout_get_context(pango), options);
  pango_context_set_round_glyph_positions(pango_layout_get_context(pango), FALSE);
  cairo_font_options_destroy(options);

  font = pango_font_description_copy(style->font);
  pango_font_description_set_absolute_size(font, size * PANGO_SCALE);
  pango_layout_set_font_description(pango, font);
  pango_layout_set_alignment(pango, PANGO_ALIGN_CENTER);
  pango_layout_set_ellipsize(pango, PANGO_ELLIPSIZE_MIDDLE);
  pango_layout_set_single_paragraph_mode(pango, TRUE);
  return pango;
}

static PangoLayout *
create_code_layout(cairo_t *cr, const EmberGraphStyle *style)
{
  g_autoptr(PangoFontDescription) font = pango_font_description_from_string(CODE_FONT);
  PangoLayout *pango;

  if (style->font == NULL)
    return NULL;
  pango = create_text_layout(cr, &(EmberGraphStyle){ .font = font }, EMBER_GRAPH_SMALL_FONT_SIZE);
  pango_layout_set_alignment(pango, PANGO_ALIGN_LEFT);
  pango_layout_set_auto_dir(pango, FALSE);
  return pango;
}

static void
paint_arrow(const EmberGraphLayout *layout, const EmberGraphStyle *style, guint32 edge, cairo_t *cr)
{
  const EmberGraphArrow *arrow = &layout->arrows[edge];
  const EmberGraphPoint *at = arrow->points;

  cairo_move_to(cr, at->x, at->y);
  for (; at + 3 < arrow->points + arrow->n_points; at += 3)
    cairo_curve_to(cr, at[1].x, at[1].y, at[2].x, at[2].y, at[3].x, at[3].y);
  ember_color_set_source(cr, get_arrow_color(layout, style, edge));
  cairo_set_line_width(cr, arrow->width);
  cairo_set_dash(cr, &(double){ DASH }, arrow->is_dashed ? 1 : 0, 0);
  cairo_stroke(cr);

  cairo_set_dash(cr, NULL, 0, 0);
  cairo_set_line_width(cr, 1);
  for (guint i = 0; i < G_N_ELEMENTS(arrow->head); i++)
    cairo_line_to(cr, arrow->head[i].x, arrow->head[i].y);
  cairo_close_path(cr);
  cairo_fill_preserve(cr);
  cairo_stroke(cr);
}

static double
measure_name(const char *text, gpointer data)
{
  return ember_svg_measure(text) * EMBER_GRAPH_FONT_SIZE * EMBER_GRAPH_GLYPH_WIDTH;
}

static void
paint_name(cairo_t *cr, PangoLayout *pango, const EmberGraphBox *box, const NodeShapes *shapes)
{
  g_auto(GStrv) spellings = ember_name_abbreviate(box->name);
  const char *name = ember_abbreviations_choose((const char *const *) spellings,
                                                shapes->track.width + 1, 0, measure_name, NULL);

  paint_text(cr, pango, name, box->centre.x, shapes->box.y + NAME_OFFSET, shapes->track.width,
             shapes->ink);
}

void
ember_graph_paint(const EmberGraphLayout *layout, const EmberGraphStyle *style, cairo_t *cr)
{
  const EmberTheme *theme = ember_theme_get(style->palette.dark);
  const double label_width = 160;
  g_autoptr(PangoLayout) large = create_text_layout(cr, style, EMBER_GRAPH_FONT_SIZE);
  g_autoptr(PangoLayout) small = create_text_layout(cr, style, EMBER_GRAPH_SMALL_FONT_SIZE);
  g_autoptr(PangoLayout) code = create_code_layout(cr, style);

  for (guint32 edge = 0; edge < layout->subject->n_arrows; edge++)
    paint_arrow(layout, style, edge, cr);
  for (guint32 edge = 0; edge < layout->subject->n_arrows; edge++) {
    const EmberGraphArrow *arrow = &layout->arrows[edge];
    const EmberGraphPoint at = arrow->label;
    const double offset = get_line_offset(arrow);

    paint_text(cr, small, arrow->text, at.x, at.y - offset, label_width, theme->text);
    paint_text(cr, small, arrow->note, at.x, at.y + offset, label_width, theme->dim_text);
  }
  for (guint32 node = 0; node < layout->subject->n_boxes; node++) {
    const NodeShapes shapes = shape_node(layout, style, node);
    const EmberGraphBox *box = &layout->boxes[node];
    const EmberGraphPoint at = { box->centre.x, shapes.box.y };

    if (node == layout->subject->focus || node == style->marked_node) {
      ember_rect_trace(cr, shapes.ring, EMBER_GRAPH_RADIUS + RING_GAP);
      ember_color_set_source(cr, node == style->marked_node ? theme->accent : theme->text);
      cairo_set_line_width(cr, RING_WIDTH);
      cairo_stroke(cr);
    }
    fill_bounds(cr, shapes.box, EMBER_GRAPH_RADIUS, shapes.fill);
    fill_bounds(cr, shapes.track, 0, shapes.track_color);
    fill_bounds(cr, shapes.bar, 0, shapes.bar_color);
    paint_name(cr, large, box, &shapes);
    paint_text(cr, small, box->costs, at.x, at.y + COSTS_OFFSET, shapes.track.width, shapes.ink);
    for (guint i = 0; box->lines != NULL && box->lines[i] != NULL; i++)
      paint_text(cr, code, box->lines[i], at.x, get_code_y(&shapes, i), shapes.track.width,
                 shapes.ink);
  }
}

static void
write_points(GString *svg, const EmberGraphPoint *points, guint length)
{
  for (guint i = 0; i < length; i++) {
    g_string_append_c(svg, ' ');
    ember_svg_append_number(svg, points[i].x, 1);
    g_string_append_c(svg, ',');
    ember_svg_append_number(svg, points[i].y, 1);
  }
}

static void
write_text(GString *svg, const char *text, double x, double y, double size, double width,
           EmberColor color)
{
  if (*text == '\0')
    return;
  g_string_append(svg, "<text");
  ember_svg_set_number(svg, "x", x);
  ember_svg_set_number(svg, "y", y + 0.35 * size);
  ember_svg_set_number(svg, "font-size", size);
  ember_svg_set_color(svg, "fill", color);
  g_string_append_c(svg, '>');
  ember_svg_append_name(svg, text, width / (size * EMBER_GRAPH_GLYPH_WIDTH));
  g_string_append(svg, "</text>");
}

static void
write_bounds(GString *svg, EmberRect bounds, double radius, const char *paint, EmberColor color)
{
  g_string_append(svg, "<rect");
  ember_svg_set_bounds(svg, bounds.x, bounds.y, bounds.width, bounds.height);
  ember_svg_set_number(svg, "rx", radius);
  ember_svg_set_color(svg, paint, color);
  g_string_append(svg, "/>");
}

static void
write_arrow(GString *svg, const EmberGraphLayout *layout, const EmberGraphStyle *style,
            guint32 edge)
{
  const EmberTheme *theme = ember_theme_get(style->palette.dark);
  const EmberGraphArrow *arrow = &layout->arrows[edge];
  const EmberColor color = get_arrow_color(layout, style, edge);

  g_string_append(svg, "<path d=\"M");
  write_points(svg, arrow->points, 1);
  g_string_append(svg, " C");
  write_points(svg, arrow->points + 1, arrow->n_points - 1);
  g_string_append_c(svg, '"');
  ember_svg_set_color(svg, "stroke", color);
  ember_svg_set_number(svg, "stroke-width", arrow->width);
  if (arrow->is_dashed)
    ember_svg_set_number(svg, "stroke-dasharray", DASH);
  g_string_append(svg, "/><polygon points=\"");
  write_points(svg, arrow->head, G_N_ELEMENTS(arrow->head));
  g_string_append(svg, "\" stroke-width=\"1\"");
  ember_svg_set_color(svg, "fill", color);
  ember_svg_set_color(svg, "stroke", color);
  g_string_append(svg, "/>");
  write_text(svg, arrow->text, arrow->label.x, arrow->label.y - get_line_offset(arrow),
             EMBER_GRAPH_SMALL_FONT_SIZE, layout->width, theme->text);
  write_text(svg, arrow->note, arrow->label.x, arrow->label.y + get_line_offset(arrow),
             EMBER_GRAPH_SMALL_FONT_SIZE, layout->width, theme->dim_text);
  g_string_append_c(svg, '\n');
}

static void
write_code(GString *svg, GStrv lines, const NodeShapes *shapes)
{
  for (guint i = 0; lines != NULL && lines[i] != NULL; i++) {
    g_string_append(svg, "<text text-anchor=\"start\" font-family=\"" CODE_FONT
                         "\" xml:space=\"preserve\"");
    ember_svg_set_number(svg, "x", shapes->track.x);
    ember_svg_set_number(svg, "y", get_code_y(shapes, i) + 0.35 * EMBER_GRAPH_SMALL_FONT_SIZE);
    ember_svg_set_number(svg, "font-size", EMBER_GRAPH_SMALL_FONT_SIZE);
    ember_svg_set_color(svg, "fill", shapes->ink);
    g_string_append_c(svg, '>');
    ember_svg_append_text(svg, lines[i]);
    g_string_append(svg, "</text>");
  }
}

static void
write_node(GString *svg, const EmberGraphLayout *layout, const EmberGraphStyle *style, guint32 node,
           gboolean full_command)
{
  const NodeShapes shapes = shape_node(layout, style, node);
  const EmberGraphBox *box = &layout->boxes[node];
  const gboolean is_redacted = !full_command && box->public_name != NULL;
  const char *name = is_redacted ? box->public_name : box->name;

  g_string_append(svg, "<g><title>");
  ember_svg_append_text(svg, is_redacted || box->full_name == NULL ? name : box->full_name);
  g_string_append(svg, "</title>");
  if (node == layout->subject->focus) {
    write_bounds(svg, shapes.ring, EMBER_GRAPH_RADIUS + RING_GAP, "stroke",
                 ember_theme_get(style->palette.dark)->text);
  }
  write_bounds(svg, shapes.box, EMBER_GRAPH_RADIUS, "fill", shapes.fill);
  write_bounds(svg, shapes.track, 0, "fill", shapes.track_color);
  write_bounds(svg, shapes.bar, 0, "fill", shapes.bar_color);
  write_text(svg, name, box->centre.x, shapes.box.y + NAME_OFFSET, EMBER_GRAPH_FONT_SIZE,
             shapes.track.width, shapes.ink);
  write_text(svg, box->costs, box->centre.x, shapes.box.y + COSTS_OFFSET,
             EMBER_GRAPH_SMALL_FONT_SIZE, shapes.track.width, shapes.ink);
  write_code(svg, box->lines, &shapes);
  g_string_append(svg, "</g>\n");
}

typedef struct {
  EmberGraphLayout *layout;
  EmberPalette palette;
} Subject;

static GBytes *
write_svg(gpointer data, const EmberPictureSetup *setup, GCancellable *cancellable, GError **error)
{
  const Subject *subject = data;
  const EmberGraphLayout *layout = subject->layout;
  const EmberTheme *theme = ember_theme_get(setup->dark);
  const double title_size = 17;
  const double top = *setup->title != '\0' ? TITLE_HEIGHT : 0;
  const double width = MAX(layout->width, (ember_svg_measure(setup->title) + 2) * title_size *
                                              EMBER_GRAPH_GLYPH_WIDTH);
  EmberGraphStyle style = { .palette = subject->palette, .marked_node = EMBER_NONE };
  GString *svg = g_string_new(NULL);

  style.palette.dark = setup->dark;
  ember_svg_begin(svg, ceil(width), ceil(layout->height + top), EMBER_SVG_FONT,
                  EMBER_GRAPH_FONT_SIZE, theme->background);
  g_string_append(svg, "<g text-anchor=\"middle\" fill=\"none\"");
  ember_svg_set_number(svg, "stroke-width", RING_WIDTH);
  g_string_append_c(svg, '>');
  write_text(svg, setup->title, width / 2, TITLE_HEIGHT * 0.65, title_size, width, theme->text);
  g_string_append(svg, "<g transform=\"translate(");
  write_points(svg, &(EmberGraphPoint){ (width - layout->width) / 2, top }, 1);
  g_string_append(svg, ")\">\n");
  for (guint32 edge = 0; edge < layout->subject->n_arrows; edge++)
    write_arrow(svg, layout, &style, edge);
  for (guint32 node = 0; node < layout->subject->n_boxes; node++)
    write_node(svg, layout, &style, node, setup->full_command);
  g_string_append(svg, "</g></g>\n</svg>\n");
  return g_string_free_to_bytes(svg);
}

static void
free_subject(gpointer data)
{
  Subject *subject = data;

  ember_graph_layout_unref(subject->layout);
  g_free(subject);
}

EmberPicture *
ember_graph_picture_new(const EmberGraphLayout *layout, const EmberPalette *palette)
{
  Subject *subject = g_new(Subject, 1);

  *subject = (Subject){ ember_graph_layout_copy_for_export(layout), *palette };
  return ember_picture_new(_(layout->subject->kind->title), 0, write_svg, subject, free_subject);
}
