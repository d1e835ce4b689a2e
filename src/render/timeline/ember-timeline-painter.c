#include "ember-timeline-painter.h"

#include "ember-redaction.h"
#include "ember-series-painter.h"
#include "ember-timeline-states.h"
#include "ember-titles.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 4
#define MIN_LABELLED_WIDTH 24
#define MIN_SUBJECT_WIDTH 36
#define MIN_SEPARATED_WIDTH 4
#define UNDERLINE_HEIGHT 2
#define CACHED (1U << 24)

typedef struct {
  const EmberTimelinePainter *painter;
  const EmberTimeline *timeline;
  const EmberTheme *theme;
  EmberCanvas *canvas;
} Drawing;

static EmberColor
get_fill(const Drawing *drawing, guint32 frame)
{
  const EmberTimelinePainter *painter = drawing->painter;
  const guint32 function = drawing->timeline->frames->function[frame];
  const EmberProfile *profile = drawing->timeline->snapshot->profile;

  if (painter->colors[function] == 0)
    painter->colors[function] =
        CACHED | ember_palette_get_color(&painter->palette, profile, function);

  EmberColor fill = painter->colors[function] & ~CACHED;

  if (ember_timeline_is_group(drawing->timeline, frame))
    fill = ember_palette_group_color(&painter->palette, fill);
  return painter->matches == NULL || painter->matches[function]
             ? fill
             : ember_palette_fade(&painter->palette, fill);
}

/* Spans of one name differ by their first argument, such as a file or a template. NULL if that is
 * a mere number or the category, which tell nothing at a glance. */
static char *
get_subject(const Drawing *drawing, const EmberTimelineBox *box)
{
  const EmberTimeline *timeline = drawing->timeline;
  const EmberTrack *track = &timeline->tracks[box->track];

  if (timeline->snapshot->profile->parts[track->part].samples.details == NULL)
    return NULL;

  const EmberSlice start = {
    .track = box->track,
    .frame = box->frame,
    .first_step = ember_track_find_first(track, box->step, box->level),
  };
  const char *details = ember_slice_get_details(timeline, &start);
  const char *value = details != NULL ? strstr(details, ": ") : NULL;

  if (value == NULL || g_str_has_prefix(details, "category: "))
    return NULL;
  value += strlen(": ");
  if (strspn(value, "-.0123456789") == strcspn(value, "\n"))
    return NULL;

  g_autofree char *subject = g_strndup(value, strcspn(value, "\n"));

  /* Build tools and I/O tracers put whole command lines here. */
  if (drawing->painter->for_export && !drawing->painter->full_command)
    return ember_command_get_program(subject);
  return g_path_is_absolute(subject) ? g_path_get_basename(subject) : g_steal_pointer(&subject);
}

static void
draw_label(const Drawing *drawing, const EmberTimelineBox *box, const char *name, double middle,
           EmberColor fill)
{
  EmberCanvas *canvas = drawing->canvas;
  const EmberColor ink = ember_color_ink(fill);
  const double end = box->x + box->width - PADDING;
  double x = box->x + PADDING;
  g_autofree char *marked = ember_timeline_is_group(drawing->timeline, box->frame)
                                ? g_strconcat(EMBER_GROUP_MARK, name, NULL)
                                : NULL;

  x += canvas->write_name(canvas, marked != NULL ? marked : name, x, middle, end - x, ink) +
       2 * PADDING;
  if (end - x < MIN_SUBJECT_WIDTH)
    return;

  g_autofree char *subject = get_subject(drawing, box);

  if (subject != NULL)
    canvas->write(canvas, subject, x, middle, end - x, ember_color_mix(ink, fill, 0.2));
}

static const char *
redact(const Drawing *drawing, const char *name)
{
  if (!drawing->painter->for_export || drawing->painter->full_command)
    return name;
  return ember_profile_redact_name(drawing->timeline->snapshot->profile, name);
}

static void
draw_box(const EmberTimelineBox *box, gpointer user_data)
{
  const Drawing *drawing = user_data;
  const EmberTimelinePainter *painter = drawing->painter;
  EmberCanvas *canvas = drawing->canvas;
  const guint32 function = drawing->timeline->frames->function[box->frame];
  const char *name =
      redact(drawing, drawing->timeline->snapshot->profile->functions[function].name);
  const EmberColor fill = get_fill(drawing, box->frame);
  const int y =
      ember_timeline_layout_get_row_y(painter->layout, &painter->viewport, box->track, box->level);
  const int width = box->width - (box->width >= MIN_SEPARATED_WIDTH);
  const int height = painter->layout->row_height - 1;

  canvas->fill(canvas, box->x, y, width, height, fill, name);
  /* It reaches into the gap between the rows, to keep clear of underscores. */
  if (function == painter->selected)
    canvas->fill(canvas, box->x, y + height + 1 - UNDERLINE_HEIGHT, width, UNDERLINE_HEIGHT,
                 drawing->theme->text, NULL);
  if (width >= MIN_LABELLED_WIDTH)
    draw_label(drawing, box,
               painter->get_name != NULL ? painter->get_name(painter->user_data, function) : name,
               y + height / 2.0, fill);
}

static char *
describe_track(const Drawing *drawing, guint32 track)
{
  const EmberTimeline *timeline = drawing->timeline;
  const EmberPartInfo *part = &timeline->snapshot->profile->parts[timeline->tracks[track].part];

  /* Translators: a thread's name, on a second track for its spans that do not nest in the rest. */
  return g_strdup_printf(timeline->tracks[track].lane > 0 ? _("%s (overlapping)") : "%s",
                         drawing->painter->for_export ? redact(drawing, part->name)
                                                      : ember_part_info_get_title(part));
}

static void
draw_header(const Drawing *drawing, guint32 track)
{
  const EmberTimelinePainter *painter = drawing->painter;
  const EmberTheme *theme = drawing->theme;
  const int y = ember_timeline_layout_get_header_y(painter->layout, &painter->viewport, track);
  const int height = painter->layout->header_height - 2;
  const int x = painter->indent + PADDING;
  g_autofree char *name = describe_track(drawing, track);

  drawing->canvas->fill(drawing->canvas, 0, y, painter->viewport.width,
                        ember_timeline_layout_get_header_height(painter->layout, track) - 2,
                        ember_color_mix(theme->background, theme->text, 0.05), NULL);

  const int end = ember_timeline_draw_states(painter, drawing->canvas, track, y);

  drawing->canvas->write(drawing->canvas, name, x, y + height / 2.0, end - x - PADDING,
                         theme->text);
}

static void
draw_flat_box(const EmberTimelineBox *box, gpointer user_data)
{
  const Drawing *drawing = user_data;
  const EmberTimelinePainter *painter = drawing->painter;
  const int y = ember_timeline_layout_get_header_y(painter->layout, &painter->viewport, box->track);

  /* Paler under a name. */
  drawing->canvas->fill(
      drawing->canvas, box->x, y, box->width, painter->layout->flat_height - 1,
      ember_color_mix(get_fill(drawing, box->frame), drawing->theme->background,
                      ember_timeline_layout_names_flat_tracks(painter->layout) ? 0.45 : 0),
      NULL);
}

static void
draw_flat_track(Drawing *drawing, guint32 track)
{
  const EmberTimelinePainter *painter = drawing->painter;
  const EmberTheme *theme = drawing->theme;
  const int y = ember_timeline_layout_get_header_y(painter->layout, &painter->viewport, track);
  const int height = painter->layout->flat_height - 1;
  g_autofree char *name = describe_track(drawing, track);

  drawing->canvas->fill(drawing->canvas, 0, y, painter->viewport.width, height,
                        ember_color_mix(theme->background, theme->text, 0.05), NULL);
  ember_timeline_layout_visit_flat(painter->layout, &painter->viewport, track, painter->grain,
                                   draw_flat_box, drawing);
  if (ember_timeline_layout_names_flat_tracks(painter->layout))
    drawing->canvas->write(drawing->canvas, name, painter->indent + PADDING, y + height / 2.0,
                           painter->viewport.width, theme->text);
}

/* Draws the ticks as lines from @top to @bottom, with or without their times. */
static void
draw_ticks(const Drawing *drawing, int top, int bottom, EmberColor color, gboolean labelled)
{
  const EmberChartViewport *viewport = &drawing->painter->viewport;
  const gint64 step = ember_chart_viewport_get_tick_step(viewport);
  char text[EMBER_COST_TEXT_SIZE];

  for (gint64 time = (gint64) ceil(viewport->from / (double) step) * step;
       (double) time < viewport->to; time += step) {
    const int x = (int) round(ember_chart_viewport_get_x(viewport, (double) time));

    drawing->canvas->fill(drawing->canvas, x, top, 1, bottom - top, color, NULL);
    if (!labelled)
      continue;
    ember_timeline_styled_time_text(text, time, (gint64) viewport->to, step,
                                    drawing->painter->for_export ? EMBER_COST_NEUTRAL
                                                                 : EMBER_COST_EXACT);
    /* A time that is cut short would be a wrong one. */
    if (x + (int) strlen(text) * drawing->painter->layout->row_height * 2 / 5 < viewport->width)
      drawing->canvas->write(drawing->canvas, text, x + PADDING + 1, bottom / 2.0, viewport->width,
                             drawing->theme->dim_text);
  }
}

static void
draw_ruler(const Drawing *drawing)
{
  const EmberTheme *theme = drawing->theme;
  const int width = drawing->painter->viewport.width;
  const int height = drawing->painter->layout->header_height;

  drawing->canvas->fill(drawing->canvas, 0, 0, width, height, theme->background, NULL);
  drawing->canvas->fill(drawing->canvas, 0, height - 1, width, 1, theme->rule, NULL);
  draw_ticks(drawing, PADDING, height, theme->rule, TRUE);
}

void
ember_timeline_painter_draw(const EmberTimelinePainter *self, EmberCanvas *canvas)
{
  const EmberTimelineLayout *layout = self->layout;
  const EmberChartViewport *viewport = &self->viewport;
  Drawing drawing = { self, layout->timeline, ember_theme_get(self->palette.dark), canvas };
  const guint32 first = ember_timeline_layout_find_track(layout, viewport, layout->header_height);
  const guint32 last = ember_timeline_layout_find_track(layout, viewport, viewport->height - 1);
  const gboolean shows_tracks = layout->tops[0] - viewport->scroll < viewport->height;

  draw_ticks(&drawing, layout->header_height, viewport->height,
             ember_color_mix(drawing.theme->background, drawing.theme->rule, 0.5), FALSE);
  ember_timeline_draw_series(self, canvas);
  for (guint32 track = first; shows_tracks && track <= last && track < layout->timeline->n_tracks;
       track++) {
    if (ember_timeline_layout_is_flat(layout, track)) {
      draw_flat_track(&drawing, track);
      continue;
    }
    ember_timeline_layout_visit(layout, viewport, track, self->grain, draw_box, &drawing);
    draw_header(&drawing, track);
  }
  draw_ruler(&drawing);
}
