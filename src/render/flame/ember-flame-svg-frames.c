#include "ember-flame-svg-frames.h"

#include "ember-painter.h"
#include "ember-svg.h"

#include <glib/gi18n.h>

/* ember-flame-svg.js has the same four. */
#define LABEL_PADDING 4.0
#define COST_SPACING 6.0
#define MIN_GAPPED_WIDTH 3.0
#define BASELINE_BELOW_MIDDLE 0.35

#define MIN_ROUNDED_WIDTH 6.0

/* One box, and all that is written about it. */
typedef struct {
  GString *svg;
  EmberLayout *layout;
  const EmberFlameSvgOptions *options;
  const EmberBox *box;
  const EmberTreeNode *node;
  EmberRect bounds;
  EmberBoxColors colors;
  const char *name; /* these three are empty if the box is no frame */
  const char *label;
  const char *cost_text;
  const EmberFrameAttributes *attributes; /* may be NULL */
} Frame;

static EmberRect
clip_to_viewport(const EmberViewport *viewport, EmberRect bounds)
{
  const double x = MAX(bounds.x, 0);
  const double y = MAX(bounds.y, 0);

  return (EmberRect){ x, y, MIN(bounds.x + bounds.width, viewport->width) - x,
                      MIN(bounds.y + bounds.height, viewport->height) - y };
}

static void
append_share(const Frame *self)
{
  const gint64 whole = ember_tree_get_node(self->layout->tree, self->layout->zoom.node)->weight;
  gint64 weight = self->node->weight;

  if (self->box->kind == EMBER_BOX_OWN)
    weight -= ember_layout_get_children(self->layout, self->box->node).weight;
  g_string_append(self->svg, " data-share=\"");
  ember_svg_append_number(self->svg, (double) weight / (double) whole, 6);
  g_string_append_c(self->svg, '"');
}

static gboolean
is_link(const Frame *self)
{
  return self->attributes != NULL && self->attributes->is_link;
}

static void
append_class(const Frame *self)
{
  const char *given = self->attributes != NULL ? self->attributes->class_names : NULL;
  const char *own = self->box->kind == EMBER_BOX_ABSORBED                           ? "absorbed"
                    : ember_frame_style_is_faded(&self->options->style, self->node) ? "faded"
                                                                                    : NULL;
  g_autofree char *both = given != NULL ? g_strjoin(" ", given, own, NULL) : NULL;

  if (both != NULL || own != NULL)
    ember_svg_set_text(self->svg, "class", both != NULL ? both : own);
}

static void
open_group(const Frame *self)
{
  static const char *const kinds[] = {
    [EMBER_BOX_FRAME] = " frame ",       [EMBER_BOX_NEST] = " nest ",
    [EMBER_BOX_HEADED] = " frame ",      [EMBER_BOX_TAB] = " tab ",
    [EMBER_BOX_LAST_TAB] = " tab ",      [EMBER_BOX_OWN] = " own ",
    [EMBER_BOX_ANCESTOR] = " frame ",    [EMBER_BOX_REST] = " rest ",
    [EMBER_BOX_ABSORBED] = " absorbed ",
  };
  GString *svg = self->svg;

  g_string_append(svg, is_link(self) ? "<a data-f=\"" : "<g data-f=\"");
  ember_svg_append_number(svg, self->box->level, 0);
  g_string_append(svg, kinds[self->box->kind]);
  ember_svg_append_number(svg, (double) g_utf8_strlen(self->name, -1), 0);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, self->bounds.x, 5);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, self->bounds.width, 5);
  g_string_append_c(svg, ' ');
  ember_svg_append_text(svg, self->cost_text);
  g_string_append_c(svg, '"');
  if (self->layout->kind == EMBER_LAYOUT_TREEMAP)
    append_share(self);
  if (!g_str_equal(self->label, self->name))
    ember_svg_set_text(svg, "data-label", self->label);
  append_class(self);
  if (self->attributes != NULL)
    g_string_append(svg, self->attributes->markup->str);
  if (self->attributes != NULL && self->attributes->title != NULL)
    ember_svg_set_text(svg, "data-name", self->name);
  g_string_append_c(svg, '>');
}

static void
append_fact(GString *svg, const EmberFact *fact)
{
  g_string_append_c(svg, '\n');
  ember_svg_append_text(svg, fact->label);
  g_string_append(svg, ": ");
  ember_svg_append_text(svg, fact->value);
  if (fact->share[0] != '\0') {
    g_string_append(svg, " (");
    ember_svg_append_text(svg, fact->share);
    g_string_append_c(svg, ')');
  }
}

static void
append_title(GString *svg, const char *text)
{
  g_string_append(svg, "<title>");
  ember_svg_append_text(svg, text);
  g_string_append(svg, "</title>");
}

/* Its first line reads as flamegraph.pl's does. */
static void
append_tooltip(const Frame *self)
{
  const EmberFrameStyle *style = &self->options->style;
  GString *svg = self->svg;
  EmberFact facts[EMBER_MAX_FACTS];
  const guint n_facts = ember_frame_style_list_facts(style, self->layout->tree, self->node,
                                                     EMBER_COST_NEUTRAL, facts);

  g_string_append(svg, "<title>");
  ember_svg_append_text(svg, self->name);
  g_string_append(svg, " (");
  ember_svg_append_text(svg, facts[0].value);
  if (facts[0].share[0] != '\0') {
    g_string_append(svg, ", ");
    ember_svg_append_text(svg, facts[0].share);
  }
  g_string_append_c(svg, ')');
  for (guint i = style->comparison != NULL ? 0 : 1; i < n_facts; i++)
    append_fact(svg, &facts[i]);
  g_string_append(svg, "</title>");
}

static void
append_rect(const Frame *self)
{
  const EmberRect *bounds = &self->bounds;
  const EmberBoxKind kind = self->box->kind;
  const gboolean is_flame = self->layout->kind == EMBER_LAYOUT_FLAME;
  GString *svg = self->svg;

  g_string_append(svg, "<rect");
  ember_svg_set_bounds(svg, bounds->x, bounds->y,
                       bounds->width - (is_flame && bounds->width >= MIN_GAPPED_WIDTH),
                       bounds->height - is_flame);
  if (bounds->width >= MIN_ROUNDED_WIDTH)
    ember_svg_set_text(svg, "rx", "2");
  if (kind == EMBER_BOX_ABSORBED)
    ember_svg_set_text(svg, "fill", "url(#hatching)");
  else
    ember_svg_set_color(svg, "fill", self->colors.fill);
  if (!is_flame && kind != EMBER_BOX_ABSORBED && !ember_box_is_tab(self->box))
    ember_svg_set_color(svg, "stroke", self->colors.edge);
  g_string_append(svg, "/>");
}

static void
append_label(const Frame *self)
{
  const EmberFlameSvgOptions *options = self->options;
  const double column = options->font_size * options->glyph_width;
  const char *ending = self->box->kind == EMBER_BOX_TAB ? " ›" : "";
  const double columns = (self->bounds.width - 1.5 * LABEL_PADDING) / column - (ending[0] != '\0');
  g_autofree char *label =
      g_strconcat(self->box->follows_gap ? EMBER_GAP_MARK : "", self->label, NULL);
  GString *svg = self->svg;
  const gsize start = svg->len;

  if (columns < 1 || self->bounds.height < options->row_height - 2)
    return;
  g_string_append(svg, "<text");
  ember_svg_set_number(svg, "x", self->bounds.x + LABEL_PADDING);
  ember_svg_set_number(svg, "y",
                       self->bounds.y + (options->row_height - 1) / 2 +
                           BASELINE_BELOW_MIDDLE * options->font_size);
  ember_svg_set_color(svg, "fill", ember_color_ink(self->colors.fill));
  g_string_append_c(svg, '>');
  if (!ember_svg_append_name(svg, label, columns)) {
    g_string_truncate(svg, start);
    return;
  }
  if (self->cost_text[0] != '\0' &&
      ember_svg_measure(label) + ember_svg_measure(self->cost_text) + COST_SPACING / column <=
          columns) {
    g_string_append(svg, "<tspan");
    ember_svg_set_number(svg, "dx", COST_SPACING);
    g_string_append_c(svg, '>');
    ember_svg_append_text(svg, self->cost_text);
    g_string_append(svg, "</tspan>");
  }
  g_string_append(svg, ending);
  g_string_append(svg, "</text>");
}

static const EmberFunctionInfo *
get_function(const Frame *self)
{
  return self->node->kind == EMBER_NODE_FUNCTION
             ? &ember_tree_get_snapshot(self->layout->tree)->profile->functions[self->node->subject]
             : NULL;
}

/* The name with its mark, as a folded file has it. There the root has none. */
static char *
get_folded_name(const Frame *self)
{
  const EmberFunctionInfo *function = get_function(self);
  const EmberFunctionFlags flags = function != NULL ? function->flags : 0;

  return g_strconcat(self->node->kind == EMBER_NODE_ROOT ? "" : self->name,
                     flags & EMBER_FUNCTION_KERNEL    ? "_[k]"
                     : flags & EMBER_FUNCTION_INLINED ? "_[i]"
                     : flags & EMBER_FUNCTION_JIT     ? "_[j]"
                     : flags & EMBER_FUNCTION_WAKER   ? "_[w]"
                                                      : "",
                     NULL);
}

static const EmberFrameAttributes *
find_attributes(const Frame *self)
{
  GHashTable *by_name = self->options->attributes->by_name;
  g_autofree char *folded = get_folded_name(self);
  const EmberFrameAttributes *found = g_hash_table_lookup(by_name, folded);

  return found != NULL || get_function(self) == NULL ? found
                                                     : g_hash_table_lookup(by_name, self->name);
}

/* The window's colour, unless one of flamegraph.pl's options asks for another. */
static EmberColor
choose_fill(const Frame *self, gboolean is_waker)
{
  const EmberFlameSvgOptions *options = self->options;
  EmberColor fill = ember_frame_style_get_fill(&options->style, self->layout->tree, self->node);
  g_autofree char *folded = NULL;
  gpointer fixed;

  if (get_function(self) == NULL || options->style.comparison != NULL)
    return fill;
  if (is_waker || options->random_colors) {
    EmberPalette palette = options->style.palette;
    EmberFunctionInfo function = *get_function(self);

    palette.seed = options->random_colors ? g_random_int() : 0;
    function.flags |= is_waker ? EMBER_FUNCTION_WAKER : 0;
    fill = ember_palette_function_color(&palette, &function);
  }
  if (options->fixed_colors == NULL || !ember_box_is_frame(self->box))
    return fill;
  folded = get_folded_name(self);
  if (g_hash_table_lookup_extended(options->fixed_colors, folded, NULL, &fixed))
    return GPOINTER_TO_UINT(fixed);
  g_hash_table_insert(options->fixed_colors, g_steal_pointer(&folded), GUINT_TO_POINTER(fill));
  return fill;
}

static void
append_box(GString *svg, EmberLayout *layout, const EmberFlameSvgOptions *options,
           const EmberBox *box, double root_width, gboolean is_waker)
{
  const EmberFrameStyle *style = &options->style;
  const EmberTreeNode *node = ember_tree_get_node(layout->tree, box->node);
  char label[EMBER_LABEL_SIZE];
  char cost_text[EMBER_COST_TEXT_SIZE];
  Frame self = {
    .svg = svg,
    .layout = layout,
    .options = options,
    .box = box,
    .node = node,
    .bounds = clip_to_viewport(&layout->viewport, box->bounds),
    .name = "",
    .label = "",
    .cost_text = "",
  };

  if (self.bounds.width <= 0 || self.bounds.height <= 0)
    return;
  if (ember_box_is_frame(box)) {
    self.name = ember_frame_style_get_name(style, layout->tree, box->node);
    self.label = ember_frame_style_get_label(style, label, layout->tree, box->node);
    self.attributes = options->attributes != NULL ? find_attributes(&self) : NULL;
  }
  if (style->total != 0 && box->node == EMBER_ROOT && box->kind == EMBER_BOX_FRAME)
    self.bounds.width = root_width;
  self.colors = ember_paint_get_colors(box, choose_fill(&self, is_waker), &style->palette, FALSE);
  if (ember_box_shows_cost(box))
    self.cost_text = ember_frame_style_get_cost_text(style, cost_text, layout->tree, node,
                                                     box->kind == EMBER_BOX_OWN,
                                                     EMBER_COST_SHORT | EMBER_COST_NEUTRAL);

  open_group(&self);
  if (self.attributes != NULL && self.attributes->title != NULL)
    append_title(svg, self.attributes->title);
  else if (ember_box_is_frame(box))
    append_tooltip(&self);
  else if (box->kind == EMBER_BOX_REST)
    append_title(svg, _("Frames too small to show"));
  append_rect(&self);
  if (ember_box_has_label(box))
    append_label(&self);
  g_string_append(svg, is_link(&self) ? "</a>\n" : "</g>\n");
}

void
ember_flame_svg_append_frames(GString *svg, EmberLayout *layout, double root_width,
                              const EmberFlameSvgOptions *options)
{
  EmberFlameSvgOptions exported = *options;
  /* In a chain graph, the frames above a "--" are those of the thread that woke this one. */
  const gboolean is_chain = options->style.palette.scheme == EMBER_SCHEME_CHAIN;
  guint32 divider_level = EMBER_NONE;

  exported.style.for_export = TRUE;
  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);

    if (is_chain && box->level <= divider_level)
      divider_level =
          g_str_equal(ember_tree_get_name(layout->tree, box->node), "--") ? box->level : EMBER_NONE;
    append_box(svg, layout, &exported, box, root_width, box->level > divider_level);
  }
}

guint64
ember_flame_svg_count_elements(const EmberLayout *layout)
{
  guint64 count = 0;

  for (guint i = 0; i < layout->boxes->len; i++) {
    const EmberBox *box = &g_array_index(layout->boxes, EmberBox, i);
    const EmberRect bounds = clip_to_viewport(&layout->viewport, box->bounds);

    /* A group, a rectangle, and for a frame its tooltip. */
    if (bounds.width > 0 && bounds.height > 0)
      count += ember_box_is_frame(box) ? 3 : 2;
  }
  return count;
}
