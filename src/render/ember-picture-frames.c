#include "ember-picture-frames.h"

#include "ember-painter.h"
#include "ember-svg.h"

#include <glib/gi18n.h>

/* ember-picture.js has the same three. */
#define LABEL_PADDING 4.0
#define MIN_GAPPED_WIDTH 3.0
#define BASELINE_BELOW_MIDDLE 0.35

#define MIN_ROUNDED_WIDTH 6.0

typedef struct {
  GString *svg;
  const EmberLayout *layout;
  const EmberPictureOptions *options;
} Writer;

static EmberRect
clip_to_viewport(const EmberViewport *viewport, EmberRect bounds)
{
  const double x = MAX(bounds.x, 0);
  const double y = MAX(bounds.y, 0);

  return (EmberRect){ x, y, MIN(bounds.x + bounds.width, viewport->width) - x,
                      MIN(bounds.y + bounds.height, viewport->height) - y };
}

static void
append_data(const Writer *self, const EmberBox *box, EmberRect bounds, const char *name)
{
  static const char *const kinds[] = {
    [EMBER_BOX_FRAME] = " f ",    [EMBER_BOX_NEST] = " n ",     [EMBER_BOX_HEADED] = " h ",
    [EMBER_BOX_TAB] = " t ",      [EMBER_BOX_REST] = " r ",     [EMBER_BOX_ANCESTOR] = " a ",
    [EMBER_BOX_ABSORBED] = " x ", [EMBER_BOX_LAST_TAB] = " t ", [EMBER_BOX_OWN] = " o ",
  };
  GString *svg = self->svg;

  g_string_append(svg, " data-f=\"");
  ember_svg_append_number(svg, box->level, 0);
  g_string_append(svg, kinds[box->kind]);
  ember_svg_append_number(svg, (double) g_utf8_strlen(name, -1), 0);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, bounds.x, 5);
  g_string_append_c(svg, ' ');
  ember_svg_append_number(svg, bounds.width, 5);
  g_string_append_c(svg, '"');
}

/* Its first line reads as flamegraph.pl's does. */
static void
append_tooltip(const Writer *self, const EmberTreeNode *node, const char *name)
{
  const EmberLook *look = &self->options->look;
  GString *svg = self->svg;
  EmberFact facts[EMBER_MAX_FACTS];
  const guint n_facts =
      ember_look_list_facts(look, self->layout->tree, node, EMBER_COST_NEUTRAL, facts);

  g_string_append(svg, "<title>");
  ember_svg_append_text(svg, name);
  g_string_append(svg, " (");
  ember_svg_append_text(svg, facts[0].value);
  if (facts[0].share[0] != '\0') {
    g_string_append(svg, ", ");
    ember_svg_append_text(svg, facts[0].share);
  }
  g_string_append_c(svg, ')');
  for (guint i = look->comparison != NULL ? 0 : 1; i < n_facts; i++) {
    g_string_append_c(svg, '\n');
    ember_svg_append_text(svg, facts[i].label);
    g_string_append(svg, ": ");
    ember_svg_append_text(svg, facts[i].value);
    if (facts[i].share[0] != '\0') {
      g_string_append(svg, " (");
      ember_svg_append_text(svg, facts[i].share);
      g_string_append_c(svg, ')');
    }
  }
  g_string_append(svg, "</title>");
}

static void
append_label(const Writer *self, const EmberBox *box, EmberRect bounds, const char *label,
             EmberColor fill)
{
  const EmberPictureOptions *options = self->options;
  const double columns =
      (bounds.width - 1.5 * LABEL_PADDING) / (options->font_size * options->glyph_width) -
      (box->kind == EMBER_BOX_TAB);
  GString *svg = self->svg;
  const gsize start = svg->len;

  if (columns < 1 || bounds.height < options->row_height - 2)
    return;
  g_string_append(svg, "<text");
  ember_svg_set_number(svg, "x", bounds.x + LABEL_PADDING);
  ember_svg_set_number(svg, "y",
                       bounds.y + (options->row_height - 1) / 2 +
                           BASELINE_BELOW_MIDDLE * options->font_size);
  ember_svg_set_color(svg, "fill", ember_color_ink(fill));
  g_string_append_c(svg, '>');
  if (ember_svg_append_fitted(svg, label, columns))
    g_string_append(svg, box->kind == EMBER_BOX_TAB ? " ›</text>" : "</text>");
  else
    g_string_truncate(svg, start);
}

static void
open_rect(const Writer *self, EmberRect bounds)
{
  const double gap = self->layout->kind == EMBER_LAYOUT_FLAME ? 1 : 0;

  g_string_append(self->svg, "<rect");
  ember_svg_set_bounds(self->svg, bounds.x, bounds.y,
                       bounds.width - (bounds.width >= MIN_GAPPED_WIDTH ? gap : 0),
                       bounds.height - gap);
  if (bounds.width >= MIN_ROUNDED_WIDTH)
    g_string_append(self->svg, " rx=\"2\"");
}

static void
append_box(const Writer *self, const EmberBox *box)
{
  const EmberLook *look = &self->options->look;
  const EmberTree *tree = self->layout->tree;
  const EmberTreeNode *node = ember_tree_get_node(tree, box->node);
  const EmberRect bounds = clip_to_viewport(&self->layout->viewport, box->bounds);
  const gboolean is_named = ember_box_is_frame(box);
  const char *name = is_named ? ember_tree_get_name(tree, box->node) : "";
  const EmberColor fill =
      ember_paint_get_colors(box, ember_look_get_fill(look, tree, node), &look->palette, FALSE)
          .fill;
  char buffer[EMBER_LABEL_SIZE];
  const char *label = ember_look_get_label(look, buffer, tree, box->node);
  GString *svg = self->svg;

  if (bounds.width <= 0 || bounds.height <= 0)
    return;
  g_string_append(svg, "<g");
  append_data(self, box, bounds, name);
  if (is_named && !g_str_equal(label, name))
    ember_svg_set_text(svg, "data-label", label);
  if (box->kind == EMBER_BOX_ABSORBED)
    g_string_append(svg, " class=\"absorbed\"");
  else if (ember_look_is_faded(look, node))
    g_string_append(svg, " class=\"faded\"");
  g_string_append_c(svg, '>');

  if (is_named) {
    append_tooltip(self, node, name);
  } else if (box->kind == EMBER_BOX_REST) {
    g_string_append(svg, "<title>");
    ember_svg_append_text(svg, _("Frames too small to show"));
    g_string_append(svg, "</title>");
  }
  open_rect(self, bounds);
  if (box->kind == EMBER_BOX_TAB || box->kind == EMBER_BOX_LAST_TAB)
    ember_svg_set_text(svg, "style", "stroke:none");
  if (box->kind == EMBER_BOX_ABSORBED)
    ember_svg_set_text(svg, "fill", "url(#hatching)");
  else
    ember_svg_set_color(svg, "fill", fill);
  g_string_append(svg, "/>");
  if (ember_box_has_label(box))
    append_label(self, box, bounds, label, fill);
  g_string_append(svg, "</g>\n");
}

void
ember_picture_append_frames(GString *svg, const EmberLayout *layout,
                            const EmberPictureOptions *options)
{
  const Writer writer = { svg, layout, options };

  for (guint i = 0; i < layout->boxes->len; i++)
    append_box(&writer, &g_array_index(layout->boxes, EmberBox, i));
}
