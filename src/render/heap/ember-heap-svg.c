#include "ember-heap-svg.h"

#include "ember-redaction.h"
#include "ember-svg.h"

#include <glib/gi18n.h>

#define FONT_SIZE 12
#define TITLE_SIZE 17
#define LINE_HEIGHT 16
#define MARGIN 10
#define TITLE_HEIGHT 30
#define CHART_HEIGHT 400
#define GLYPH_WIDTH (FONT_SIZE * EMBER_SVG_GLYPH_WIDTH)

typedef struct {
  EmberHeapCanvas canvas;
  GString *svg;
} Writer;

static void
fill(EmberHeapCanvas *canvas, const EmberVertex *vertices, guint n_vertices, EmberColor color,
     double opacity, const char *title)
{
  GString *svg = ((Writer *) canvas)->svg;

  g_string_append(svg, "<polygon points=\"");
  for (guint i = 0; i < n_vertices; i++) {
    ember_svg_append_number(svg, vertices[i].x, 1);
    g_string_append_c(svg, ',');
    ember_svg_append_number(svg, vertices[i].y, 1);
    g_string_append_c(svg, i + 1 < n_vertices ? ' ' : '"');
  }
  ember_svg_set_color(svg, "fill", color);
  if (opacity < 1)
    ember_svg_set_number(svg, "fill-opacity", opacity);
  if (title == NULL) {
    g_string_append(svg, "/>\n");
    return;
  }
  g_string_append(svg, "><title>");
  ember_svg_append_text(svg, title);
  g_string_append(svg, "</title></polygon>\n");
}

static void
write_sized(GString *svg, const char *text, EmberVertex start, double room, double size,
            EmberColor color)
{
  g_string_append(svg, "<text");
  ember_svg_set_number(svg, "x", start.x);
  ember_svg_set_number(svg, "y", start.y + size * 0.35);
  if (size != FONT_SIZE)
    ember_svg_set_number(svg, "font-size", size);
  ember_svg_set_color(svg, "fill", color);
  g_string_append_c(svg, '>');
  ember_svg_append_fitted(svg, text, room / (size * EMBER_SVG_GLYPH_WIDTH));
  g_string_append(svg, "</text>\n");
}

static void
write_text(EmberHeapCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  write_sized(((Writer *) canvas)->svg, text, (EmberVertex){ x, middle }, room, FONT_SIZE, color);
}

static double
measure(EmberHeapCanvas *canvas, const char *text)
{
  return ember_svg_measure(text) * GLYPH_WIDTH;
}

static GBytes *
draw(gpointer subject, const EmberPictureSetup *setup, GCancellable *cancellable, GError **error)
{
  EmberHeapPainter painter = *(const EmberHeapPainter *) subject;
  const EmberProfile *profile = painter.history->snapshot->profile;
  const EmberTheme *theme = ember_theme_get(setup->dark);
  const int top = MARGIN + (*setup->title != '\0' ? TITLE_HEIGHT : 0);
  Writer writer = { { fill, write_text, measure }, g_string_new(NULL) };

  painter.width = setup->width;
  painter.dark = setup->dark;
  for (guint band = 0; band < painter.history->n_bands; band++) {
    const char *name = profile->functions[painter.history->functions[band]].name;

    painter.names[band] = setup->full_command ? name : ember_profile_redact_name(profile, name);
  }
  ember_svg_begin(writer.svg, setup->width, top + CHART_HEIGHT + MARGIN, EMBER_SVG_FONT, FONT_SIZE,
                  theme->background);
  if (*setup->title != '\0')
    write_sized(writer.svg, setup->title, (EmberVertex){ MARGIN, MARGIN + TITLE_SIZE / 2.0 },
                setup->width - 2 * MARGIN, TITLE_SIZE, theme->text);
  g_string_append_printf(writer.svg, "<g transform=\"translate(0 %d)\">\n", top);
  ember_heap_painter_draw(&painter, &writer.canvas);
  g_string_append(writer.svg, "</g>\n</svg>\n");
  return g_string_free_to_bytes(writer.svg);
}

static void
free_subject(gpointer data)
{
  EmberHeapPainter *subject = data;

  ember_heap_history_unref((EmberHeapHistory *) subject->history);
  g_free((guint8 *) subject->matches);
  g_free(subject);
}

EmberPicture *
ember_heap_picture_new(const EmberHeapPainter *painter)
{
  EmberHeapPainter *subject = g_new(EmberHeapPainter, 1);

  *subject = (EmberHeapPainter){
    .history = ember_heap_history_ref(painter->history),
    .window = painter->window,
    .height = CHART_HEIGHT,
    .line_height = LINE_HEIGHT,
    .for_export = TRUE,
    .has_choice = painter->has_choice,
    .from = painter->from,
    .to = painter->to,
    .pointed = EMBER_NONE,
    .selected = EMBER_NONE,
    .matches = g_memdup2(painter->matches, painter->history->snapshot->profile->n_functions),
  };
  return ember_picture_new(_("Heap Over Time"), painter->width, draw, subject, free_subject);
}
