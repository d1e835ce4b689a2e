#include "ember-painter.h"

#include "ember-box-filler.h"
#include "ember-fold-label.h"
#include "ember-folds.h"

#include <math.h>

#define OVERHANG 8.0
#define CORNER_RADIUS 3.0
#define MIN_ROUNDED_WIDTH 10.0
#define MIN_GAPPED_WIDTH 3.0
#define MIN_OUTLINED_SIZE 4.0
#define MAX_UNCOVERED_SHARE 0.08
#define NEST_BORDER 6.0
#define LABEL_PADDING 5.0
#define MIN_LABELLED_WIDTH 26.0
#define COST_SPACING 7.0
#define HATCH_PERIOD 6
#define N_REMEMBERED_FILLS 2048U

typedef struct {
  guint32 function_after; /* the id plus one */
  EmberColor fill;
} RememberedFill;

typedef struct {
  cairo_t *cr;
  const EmberLayout *layout;
  const EmberFrameStyle *style;
  const EmberTheme *theme;
  EmberLabels *labels;
  double scale;
  cairo_pattern_t *stripes; /* made when first needed */
  RememberedFill fills[N_REMEMBERED_FILLS];
} Painter;

static double
snap(double position, double limit, double scale)
{
  return rint(CLAMP(position, -OVERHANG, limit + OVERHANG) * scale) / scale;
}

EmberRect
ember_paint_get_bounds(const EmberLayout *layout, const EmberBox *box, double scale)
{
  const EmberViewport *viewport = &layout->viewport;
  const EmberRect *bounds = &box->bounds;
  const double x = snap(bounds->x, viewport->width, scale);
  const double y = snap(bounds->y, viewport->height, scale);
  const double width = snap(bounds->x + bounds->width, viewport->width, scale) - x;
  const double height = snap(bounds->y + bounds->height, viewport->height, scale) - y;

  return (EmberRect){ x, y, width >= MIN_GAPPED_WIDTH ? width - 1 : width,
                      height >= MIN_GAPPED_WIDTH ? height - 1 : height };
}

static gboolean
encloses(const EmberBox *box)
{
  return box->kind == EMBER_BOX_NEST || box->kind == EMBER_BOX_HEADED;
}

EmberBoxColors
ember_paint_get_colors(const EmberBox *box, EmberColor fill, const EmberPalette *palette,
                       gboolean with_ink)
{
  const EmberColor background = ember_theme_get(palette->dark)->background;

  const EmberColor edge = ember_color_mix(fill, background, encloses(box) ? 0.1 : 0.8);

  /* What only encloses or leads to a cost is pale, so that the full colours add up to the total. */
  if (box->kind != EMBER_BOX_FRAME && box->kind != EMBER_BOX_OWN)
    fill = ember_color_mix(fill, background, 0.68);
  else if (ember_fold_is_closed(&box->fold))
    fill = ember_color_mix(fill, background, 0.5);
  return (EmberBoxColors){ fill, edge, with_ink ? ember_color_ink(fill) : 0 };
}

static EmberColor
compute_fill(const Painter *self, const EmberTreeNode *node)
{
  const EmberColor fill = ember_frame_style_get_fill(self->style, self->layout->tree, node);

  return ember_frame_style_is_faded(self->style, node)
             ? ember_palette_fade(&self->style->palette, fill)
             : fill;
}

/* Working a colour out takes longer than painting a narrow box in it. */
static EmberColor
get_fill(Painter *self, const EmberTreeNode *node)
{
  RememberedFill *slot = &self->fills[node->subject % N_REMEMBERED_FILLS];

  if (node->kind != EMBER_NODE_FUNCTION || self->style->comparison != NULL)
    return compute_fill(self, node);
  if (slot->function_after != node->subject + 1)
    *slot = (RememberedFill){ node->subject + 1, compute_fill(self, node) };
  return slot->fill;
}

/* The node that gives @box its colour. A search does not fade a fold that holds a match. */
static const EmberTreeNode *
get_colored_node(const Painter *self, const EmberBox *box)
{
  const guint32 match =
      self->style->matches != NULL && ember_fold_is_closed(&box->fold)
          ? ember_fold_find_match(&box->fold, self->layout->tree, self->style->matches)
          : EMBER_NONE;

  return ember_tree_get_node(self->layout->tree, match != EMBER_NONE ? match : box->node);
}

static cairo_pattern_t *
make_stripes(double scale)
{
  const int size = (int) ceil(HATCH_PERIOD * scale);
  cairo_surface_t *tile = cairo_image_surface_create(CAIRO_FORMAT_A8, size, size);
  cairo_t *tile_cr = cairo_create(tile);
  cairo_pattern_t *stripes = cairo_pattern_create_for_surface(tile);
  cairo_matrix_t matrix;

  cairo_set_source_rgba(tile_cr, 0, 0, 0, 0.45);
  cairo_set_line_width(tile_cr, size / 4.0);
  for (int start = -size; start <= size; start += size) {
    cairo_move_to(tile_cr, start - 1, size + 1);
    cairo_rel_line_to(tile_cr, size + 2, -size - 2);
  }
  cairo_stroke(tile_cr);
  cairo_destroy(tile_cr);
  cairo_matrix_init_scale(&matrix, scale, scale);
  cairo_pattern_set_matrix(stripes, &matrix);
  cairo_pattern_set_extend(stripes, CAIRO_EXTEND_REPEAT);
  cairo_surface_destroy(tile);
  return stripes;
}

static void
paint_hatching(Painter *self, EmberRect bounds)
{
  if (self->stripes == NULL)
    self->stripes = make_stripes(self->scale);
  cairo_save(self->cr);
  cairo_rectangle(self->cr, bounds.x, bounds.y, bounds.width, bounds.height);
  cairo_clip(self->cr);
  ember_color_set_source(self->cr, self->theme->background);
  cairo_mask(self->cr, self->stripes);
  cairo_restore(self->cr);
}

/* Points from a tab to the next one. */
static void
paint_chevron(const Painter *self, EmberRect bounds, EmberColor fill)
{
  const double size = bounds.height / 6;

  ember_color_set_source(self->cr, ember_color_mix(fill, self->theme->text, 0.55));
  cairo_set_line_width(self->cr, 1.2);
  cairo_move_to(self->cr, bounds.x + bounds.width - size - 3, bounds.y + bounds.height / 2 - size);
  cairo_rel_line_to(self->cr, size, size);
  cairo_rel_line_to(self->cr, -size, size);
  cairo_stroke(self->cr);
}

/* @bounds, less @side on three sides and @top on the fourth. */
static EmberPixelBox
get_pixels(const Painter *self, EmberRect bounds, double side, double top)
{
  return (EmberPixelBox){
    (int) lrint((bounds.x + side) * self->scale),
    (int) lrint((bounds.y + top) * self->scale),
    (int) lrint((bounds.x + bounds.width - side) * self->scale),
    (int) lrint((bounds.y + bounds.height - side) * self->scale),
  };
}

static void
fill_box(Painter *self, const EmberBoxFiller *filler, const EmberBox *box)
{
  const EmberRect bounds = ember_paint_get_bounds(self->layout, box, self->scale);
  const gboolean is_covered =
      encloses(box) && box->uncovered <= MAX_UNCOVERED_SHARE * bounds.width * bounds.height;
  EmberBoxColors colors;
  EmberPixelBox hole;

  if (bounds.width <= 0 || bounds.height <= 0 || box->kind == EMBER_BOX_ABSORBED)
    return;
  colors = ember_paint_get_colors(box, get_fill(self, get_colored_node(self, box)),
                                  &self->style->palette, FALSE);
  if (encloses(box)) {
    hole = get_pixels(self, bounds, 1, 1);
    ember_box_filler_fill(filler, get_pixels(self, bounds, -1, -1), &hole, colors.edge);
  }
  /* What a box's children will cover is left out, or a deep treemap would be painted many times
   * over. */
  hole = get_pixels(self, bounds, NEST_BORDER, NEST_BORDER + self->layout->viewport.row_height);
  ember_box_filler_fill(filler, get_pixels(self, bounds, 0, 0), is_covered ? &hole : NULL,
                        colors.fill);
}

static void
paint_label(Painter *self, const EmberBox *box)
{
  const EmberLayout *layout = self->layout;
  const double row_height = layout->viewport.row_height;
  const EmberRect bounds = ember_paint_get_bounds(layout, box, self->scale);
  const EmberTreeNode *node = ember_tree_get_node(layout->tree, box->node);
  const EmberTreeNode *colored = get_colored_node(self, box);
  const double x = MAX(bounds.x, 0) + LABEL_PADDING;
  const double room = MIN(bounds.x + bounds.width, layout->viewport.width) - x -
                      (box->kind == EMBER_BOX_TAB ? 2 : 0.5) * LABEL_PADDING;
  /* The label of a large leaf stays in view while its top scrolls out. */
  const gboolean slides = layout->kind == EMBER_LAYOUT_TREEMAP &&
                          (box->kind == EMBER_BOX_FRAME || box->kind == EMBER_BOX_OWN);
  const double top = slides ? MAX(bounds.y, 0) : rint(box->bounds.y);
  const double middle = top + (row_height - 1) / 2;
  char buffer[EMBER_LABEL_SIZE];
  char cost_text[EMBER_COST_TEXT_SIZE];
  EmberBoxColors colors;
  g_autofree char *marked = NULL;
  const char *label;
  double used;

  if (slides && bounds.y + bounds.height - top < row_height - 3)
    return;
  colors = ember_paint_get_colors(box, get_fill(self, colored), &self->style->palette, TRUE);
  if (ember_frame_style_is_faded(self->style, colored))
    colors.ink = self->theme->dim_text;
  if (box->kind == EMBER_BOX_TAB)
    paint_chevron(self, bounds, colors.fill);
  label = ember_frame_style_get_label(self->style, buffer, layout->tree, box->node);
  if (box->follows_gap || box->fold.is_open) {
    marked = g_strconcat(box->follows_gap ? EMBER_GAP_MARK : EMBER_OPEN_MARK, label, NULL);
    label = marked;
  }
  ember_color_set_source(self->cr, colors.ink);
  if (ember_fold_is_closed(&box->fold))
    used = ember_fold_draw_label(&box->fold, layout, self->style, self->labels, self->cr, x, middle,
                                 room);
  else
    used = ember_labels_draw_name(self->labels, self->cr, label, x, middle, room);
  if (used == 0 || (room - used < 2 * row_height && !slides) || !ember_box_shows_cost(box))
    return;

  ember_frame_style_get_cost_text(self->style, cost_text, layout->tree, node,
                                  box->kind == EMBER_BOX_OWN, EMBER_COST_SHORT);
  ember_color_set_source(self->cr, ember_color_mix(colors.ink, colors.fill, 0.25));
  if (used + COST_SPACING + ember_labels_measure(self->labels, cost_text) <= room)
    ember_labels_draw(self->labels, self->cr, cost_text, x + used + COST_SPACING, middle, room);
  else if (slides && bounds.y + bounds.height - top >= 1.8 * row_height &&
           ember_labels_measure(self->labels, cost_text) <= room)
    ember_labels_draw(self->labels, self->cr, cost_text, x,
                      middle + ember_labels_get_height(self->labels), room);
}

void
ember_paint_layout(cairo_t *cr, const EmberLayout *layout, const EmberFrameStyle *style,
                   EmberLabels *labels, double scale)
{
  Painter self = { cr, layout, style, ember_theme_get(style->palette.dark), labels, scale };
  EmberBoxFiller filler;

  ember_box_filler_begin(&filler, cairo_get_target(cr), (int) lround(CORNER_RADIUS * scale));
  ember_box_filler_fill(&filler,
                        (EmberPixelBox){ -G_MAXINT16, -G_MAXINT16, G_MAXUINT16, G_MAXUINT16 }, NULL,
                        self.theme->background);
  for (guint i = 0; i < layout->boxes->len; i++)
    fill_box(&self, &filler, &g_array_index(layout->boxes, EmberBox, i));
  ember_box_filler_end(&filler);

  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);

    if (box->kind == EMBER_BOX_ABSORBED)
      paint_hatching(&self, ember_paint_get_bounds(layout, box, scale));
  }
  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);

    if (box->bounds.width >= MIN_LABELLED_WIDTH && ember_box_has_label(box))
      paint_label(&self, box);
  }
  g_clear_pointer(&self.stripes, cairo_pattern_destroy);
}

void
ember_paint_function(cairo_t *cr, const EmberLayout *layout, guint32 function, EmberColor color,
                     double scale)
{
  ember_color_set_source(cr, color);
  cairo_set_line_width(cr, 1);
  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);
    const EmberTreeNode *node;
    EmberRect bounds;

    if (MIN(box->bounds.width, box->bounds.height) < MIN_OUTLINED_SIZE ||
        !ember_box_is_frame(box) || box->kind == EMBER_BOX_OWN || box->kind == EMBER_BOX_LAST_TAB)
      continue;
    node = ember_tree_get_node(layout->tree, box->node);
    if (ember_fold_is_closed(&box->fold)
            ? ember_fold_find_function(&box->fold, layout->tree, function) == EMBER_NONE
            : node->kind != EMBER_NODE_FUNCTION || node->subject != function)
      continue;
    bounds = ember_paint_get_bounds(layout, box, scale);
    bounds = (EmberRect){ bounds.x + 0.5, bounds.y + 0.5, bounds.width - 1, bounds.height - 1 };
    ember_rect_trace(cr, bounds,
                     MIN(bounds.width, bounds.height) < MIN_ROUNDED_WIDTH ? 0 : CORNER_RADIUS);
    cairo_stroke(cr);
  }
}
