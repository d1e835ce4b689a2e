#include "ember-timeline-svg.h"

#include "ember-series-layout.h"
#include "ember-svg.h"

#include <glib/gi18n.h>

#define FONT_SIZE 12
#define TITLE_SIZE 17
#define ROW_HEIGHT 18
#define MARGIN 10
#define TITLE_HEIGHT 30
#define GLYPH_WIDTH (FONT_SIZE * EMBER_SVG_GLYPH_WIDTH)
/* What viewers and the conversion to PNG still handle with ease. */
#define MAX_HEIGHT 8000
#define MAX_BOXES 50000U

typedef struct {
  EmberTimeline *timeline;
  guint32 *n_rows;
  GArray *bands; /* may be NULL */
  double from;
  double to;
  EmberPalette palette;
  guint8 *matches;
} Subject;

typedef struct {
  EmberCanvas canvas;
  GString *svg;
} Writer;

static void
fill(EmberCanvas *canvas, int x, int y, int width, int height, EmberColor color, const char *title)
{
  GString *svg = ((Writer *) canvas)->svg;

  g_string_append(svg, "<rect");
  ember_svg_set_bounds(svg, x, y, width, height);
  ember_svg_set_color(svg, "fill", color);
  if (title == NULL) {
    g_string_append(svg, "/>\n");
    return;
  }
  g_string_append(svg, "><title>");
  ember_svg_append_text(svg, title);
  g_string_append(svg, "</title></rect>\n");
}

static void
open_text(GString *svg, double x, double middle, double size, EmberColor color)
{
  g_string_append(svg, "<text");
  ember_svg_set_number(svg, "x", x);
  ember_svg_set_number(svg, "y", middle + size * 0.35);
  if (size != FONT_SIZE)
    ember_svg_set_number(svg, "font-size", size);
  ember_svg_set_color(svg, "fill", color);
  g_string_append_c(svg, '>');
}

static double
write_with(typeof(ember_svg_append_fitted) *append, EmberCanvas *canvas, const char *text, double x,
           double middle, double room, EmberColor color)
{
  GString *svg = ((Writer *) canvas)->svg;
  const gsize before = svg->len;

  open_text(svg, x, middle, FONT_SIZE, color);
  if (!append(svg, text, room / GLYPH_WIDTH)) {
    g_string_truncate(svg, before);
    return 0;
  }
  g_string_append(svg, "</text>\n");
  return MIN(ember_svg_measure(text) * GLYPH_WIDTH, room);
}

static double
write_text(EmberCanvas *canvas, const char *text, double x, double middle, double room,
           EmberColor color)
{
  return write_with(ember_svg_append_fitted, canvas, text, x, middle, room, color);
}

static double
write_name(EmberCanvas *canvas, const char *name, double x, double middle, double room,
           EmberColor color)
{
  return write_with(ember_svg_append_name, canvas, name, x, middle, room, color);
}

/* Gives each track just the rows that it needs in the times on show. */
static EmberTimelineLayout *
fit_layout(const Subject *subject)
{
  const EmberTimeline *timeline = subject->timeline;
  g_autofree guint32 *n_rows = g_new(guint32, timeline->n_tracks);

  for (guint32 i = 0; i < timeline->n_tracks; i++) {
    guint32 cursor = 0;
    const guint32 step = ember_track_find_deepest(&timeline->tracks[i], (gint64) subject->from,
                                                  (gint64) subject->to + 1, &cursor);

    n_rows[i] =
        step != EMBER_NONE ? MIN(timeline->tracks[i].steps[step].depth, subject->n_rows[i]) : 0;
  }

  EmberTimelineLayout *layout = ember_timeline_layout_new(timeline, ROW_HEIGHT, n_rows);

  ember_timeline_layout_set_rows(layout, n_rows, layout->header_height);
  ember_timeline_layout_set_bands(layout, subject->bands);
  return layout;
}

static void
count_box(const EmberTimelineBox *box, gpointer count)
{
  ++*(guint *) count;
}

static int
choose_grain(const EmberTimelineLayout *layout, const EmberChartViewport *viewport)
{
  const guint32 last = ember_timeline_layout_find_track(layout, viewport, viewport->height - 1);

  for (int grain = 1;; grain *= 2) {
    guint n_boxes = 0;

    for (guint32 track = 0; track <= last && track < layout->timeline->n_tracks; track++)
      ember_timeline_layout_visit(layout, viewport, track, grain, count_box, &n_boxes);
    if (n_boxes <= MAX_BOXES)
      return grain;
  }
}

static void
write_painter(Writer *writer, const EmberTimelinePainter *painter, int top)
{
  g_string_append(writer->svg, "<svg");
  ember_svg_set_bounds(writer->svg, MARGIN, top, painter->viewport.width, painter->viewport.height);
  g_string_append(writer->svg, ">\n");
  ember_timeline_painter_draw(painter, &writer->canvas);
  g_string_append(writer->svg, "</svg>\n");
}

static GBytes *
draw(gpointer data, const EmberPictureSetup *setup, GCancellable *cancellable, GError **error)
{
  const Subject *subject = data;
  const EmberTheme *theme = ember_theme_get(setup->dark);
  g_autoptr(EmberTimelineLayout) layout = fit_layout(subject);
  g_autofree EmberColor *colors =
      g_new0(EmberColor, subject->timeline->snapshot->profile->n_functions);
  const gint64 whole_height = layout->header_height + layout->tops[subject->timeline->n_tracks];
  const int top = MARGIN + (*setup->title != '\0' ? TITLE_HEIGHT : 0);
  const int note_height = whole_height > MAX_HEIGHT ? ROW_HEIGHT : 0;
  Writer writer = { { fill, write_text, write_name }, g_string_new(NULL) };
  EmberTimelinePainter painter = {
    .layout = layout,
    .viewport = { .from = subject->from,
                  .to = subject->to,
                  .width = MAX((int) setup->width - 2 * MARGIN, 1),
                  .height = MIN(whole_height, MAX_HEIGHT) },
    .palette = subject->palette,
    .colors = colors,
    .selected = EMBER_NONE,
    .matches = subject->matches,
    .for_export = TRUE,
    .full_command = setup->full_command,
  };
  const int bottom = top + painter.viewport.height;

  painter.palette.dark = setup->dark;
  painter.grain = choose_grain(layout, &painter.viewport);
  ember_svg_begin(writer.svg, setup->width, bottom + note_height + MARGIN, EMBER_SVG_FONT,
                  FONT_SIZE, theme->background);
  if (*setup->title != '\0') {
    open_text(writer.svg, MARGIN, MARGIN + TITLE_SIZE / 2.0, TITLE_SIZE, theme->text);
    ember_svg_append_text(writer.svg, setup->title);
    g_string_append(writer.svg, "</text>\n");
  }
  write_painter(&writer, &painter, top);
  if (note_height > 0)
    write_text(&writer.canvas, _("The rest did not fit. Collapse tracks or switch off parts."),
               MARGIN, bottom + note_height / 2.0, painter.viewport.width, theme->dim_text);
  g_string_append(writer.svg, "</svg>\n");
  return g_string_free_to_bytes(writer.svg);
}

static void
free_subject(gpointer data)
{
  Subject *subject = data;

  ember_timeline_unref(subject->timeline);
  g_free(subject->n_rows);
  g_clear_pointer(&subject->bands, g_array_unref);
  g_free(subject->matches);
  g_free(subject);
}

EmberPicture *
ember_timeline_picture_new(const EmberTimelinePainter *painter)
{
  const EmberTimeline *timeline = painter->layout->timeline;
  Subject *subject = g_new(Subject, 1);

  *subject = (Subject){
    .timeline = ember_timeline_ref(timeline),
    .n_rows = g_memdup2(painter->layout->n_rows, timeline->n_tracks * sizeof(guint32)),
    .bands = painter->layout->bands != NULL ? g_array_ref(painter->layout->bands) : NULL,
    .from = painter->viewport.from,
    .to = painter->viewport.to,
    .palette = painter->palette,
    .matches = g_memdup2(painter->matches, timeline->snapshot->profile->n_functions),
  };
  return ember_picture_new(_("Timeline"), painter->viewport.width, draw, subject, free_subject);
}
