/* The listing's gutter: cost columns, line numbers or addresses, and the arrows of jumps. */
#include "ember-listing-private.h"
#include "ember-tooltip-text.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#define PADDING 7.0
#define LANE_WIDTH 7.0
#define HEAD_LENGTH 6.0

typedef enum {
  COLUMN_INCLUSIVE,
  COLUMN_SELF,
  COLUMN_SECOND,
  COLUMN_CHANGE,
  COLUMN_NUMBER,
  N_COLUMNS,
} Column;

G_STATIC_ASSERT(N_COLUMNS == EMBER_GUTTER_COLUMNS);

typedef struct {
  EmberListing *listing;
  const EmberTheme *theme;
  cairo_t *cr;
  double edges[N_COLUMNS + 1]; /* a column that is not shown has no width */
  double width;
} Gutter;

static const char *
get_title(const EmberSheet *sheet, Column column)
{
  switch (column) {
  case COLUMN_INCLUSIVE:
    /* Translators: short for inclusive cost. */
    return _("Incl.");
  case COLUMN_SELF:
    return _("Self");
  case COLUMN_SECOND:
    return sheet->second != NULL ? sheet->second->snapshot->event->name : NULL;
  case COLUMN_CHANGE:
    return sheet->base != NULL ? _("Change") : NULL;
  default:
    return sheet->disassembly != NULL ? _("Address") : _("Line");
  }
}

static const char *
format_cost(const EmberListing *listing, char buffer[EMBER_COST_TEXT_SIZE],
            const EmberSnapshot *snapshot, gint64 cost)
{
  const gint64 own = snapshot->costs[listing->sheet->annotation->function].inclusive;

  if (!listing->percent)
    return ember_cost_text(buffer, ember_sheet_scale(listing->sheet, cost), snapshot->event,
                           EMBER_COST_EXACT);
  return ember_percent_text(buffer, cost, listing->percent_of_function ? own : snapshot->total,
                            EMBER_COST_EXACT);
}

static const char *
format_change(const EmberSheet *sheet, char buffer[EMBER_COST_TEXT_SIZE], gint64 change)
{
  return ember_cost_text(buffer, change, sheet->annotation->snapshot->event, EMBER_COST_SIGNED);
}

static const char *
format_number(const EmberSheet *sheet, char buffer[EMBER_COST_TEXT_SIZE], const EmberPlace *place)
{
  *buffer = '\0';
  if (sheet->disassembly != NULL && place->address != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%" G_GINT64_MODIFIER "x", place->address);
  else if (sheet->disassembly == NULL && place->line != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%u", place->line);
  return buffer;
}

static void
keep_longer(EmberListing *listing, Column column, const char *text)
{
  if (g_utf8_strlen(text, -1) > g_utf8_strlen(listing->longest[column], -1))
    g_strlcpy(listing->longest[column], text, sizeof listing->longest[column]);
}

static void
survey_cost(EmberListing *listing, Column column, const EmberSnapshot *snapshot, gint64 cost)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  if (cost != 0)
    keep_longer(listing, column, format_cost(listing, buffer, snapshot, cost));
}

/* The largest figure need not be the longest: 999.0 ms is less than 1.000 s. */
void
ember_listing_gutter_survey(EmberListing *listing)
{
  const EmberSheet *sheet = listing->sheet;
  char buffer[EMBER_COST_TEXT_SIZE];

  memset(listing->longest, 0, sizeof listing->longest);
  for (guint32 id = 0; id < ember_listing_count_rows(listing); id++) {
    const EmberSheetRow *row = ember_sheet_get_row(sheet, id);
    const EmberSnapshot *snapshot = sheet->annotation->snapshot;
    gint64 cost;

    keep_longer(listing, COLUMN_NUMBER, format_number(sheet, buffer, &row->place));
    if (row->site != NULL) {
      survey_cost(listing, COLUMN_INCLUSIVE, snapshot, row->site->inclusive);
      survey_cost(listing, COLUMN_SELF, snapshot, row->site->self);
    }
    for (guint i = 0; i < ember_listing_count_call_rows(row); i++) {
      if (ember_listing_get_call_cost(row, i, &cost))
        survey_cost(listing, COLUMN_INCLUSIVE, snapshot, cost);
    }
    if (sheet->second != NULL)
      survey_cost(listing, COLUMN_SECOND, sheet->second->snapshot, ember_sheet_row_get_second(row));
    if (sheet->base != NULL && ember_sheet_get_change(sheet, row) != 0)
      keep_longer(listing, COLUMN_CHANGE,
                  format_change(sheet, buffer, ember_sheet_get_change(sheet, row)));
  }
}

static void
ensure_labels(EmberListing *listing)
{
  if (listing->labels == NULL)
    listing->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(listing)));
}

static Gutter
begin_gutter(EmberListing *listing, cairo_t *cr)
{
  const EmberSheet *sheet = listing->sheet;
  Gutter gutter = { listing, ember_theme_get(listing->palette.dark), cr };

  if (sheet == NULL || sheet->rows->len == 0)
    return gutter;
  ensure_labels(listing);
  for (Column column = 0; column < N_COLUMNS; column++) {
    const char *title = get_title(sheet, column);
    double width = 0;

    if (title != NULL) {
      width = MAX(ember_labels_measure(listing->labels, title),
                  ember_labels_measure(listing->labels, listing->longest[column]));
      width = ceil(width + 2 * PADDING + (column == COLUMN_NUMBER ? 0 : PADDING));
    }
    gutter.edges[column + 1] = gutter.edges[column] + width;
  }
  gutter.width = gutter.edges[N_COLUMNS];
  if (listing->show_jumps && sheet->n_lanes > 0)
    gutter.width += sheet->n_lanes * LANE_WIDTH + HEAD_LENGTH + 2;
  return gutter;
}

static void
draw_text(const Gutter *gutter, Column column, double middle, const char *text, EmberColor color)
{
  EmberLabels *labels = gutter->listing->labels;
  const double room = gutter->edges[column + 1] - gutter->edges[column] - PADDING;
  const double width = MIN(ember_labels_measure(labels, text), room);

  ember_color_set_source(gutter->cr, color);
  ember_labels_draw(labels, gutter->cr, text, gutter->edges[column + 1] - PADDING - width, middle,
                    room);
}

static void
draw_bar(const Gutter *gutter, Column column, double top, double share, EmberColor color)
{
  const double room = gutter->edges[column + 1] - gutter->edges[column] - 4;

  cairo_rectangle(gutter->cr, gutter->edges[column] + 2, top + 1, round(room * MIN(share, 1)),
                  gutter->listing->line_height - 2);
  ember_color_set_source(gutter->cr, color);
  cairo_fill(gutter->cr);
}

/* Figures fade as they stop mattering, so that the eye finds the few that do. */
static EmberColor
get_ink(const Gutter *gutter, double heat)
{
  if (heat >= 0.01)
    return gutter->theme->text;
  if (heat >= 0.001 || adw_style_manager_get_high_contrast(adw_style_manager_get_default()))
    return gutter->theme->dim_text;
  return ember_color_mix(gutter->theme->background, gutter->theme->dim_text, 0.7);
}

static void
draw_cost(const Gutter *gutter, Column column, double top, const EmberSnapshot *snapshot,
          gint64 cost)
{
  EmberListing *listing = gutter->listing;
  const double whole = snapshot->costs[listing->sheet->annotation->function].inclusive;
  const double heat = whole != 0 ? MIN(fabs(cost / whole), 1) : 0;
  const double strength = listing->palette.dark ? 0.3 + 0.3 * heat : 0.35 + 0.4 * heat;
  char buffer[EMBER_COST_TEXT_SIZE];

  if (cost == 0)
    return;
  draw_bar(gutter, column, top, heat,
           ember_color_mix(gutter->theme->background, EMBER_HEAT_COLOR, strength));
  draw_text(gutter, column, top + listing->line_height / 2.0,
            format_cost(listing, buffer, snapshot, cost), get_ink(gutter, heat));
}

static void
draw_change(const Gutter *gutter, double top, const EmberSheetRow *row)
{
  EmberListing *listing = gutter->listing;
  const EmberSheet *sheet = listing->sheet;
  const guint32 function = sheet->annotation->function;
  const gint64 change = ember_sheet_get_change(sheet, row);
  const double whole =
      MAX(fabs(sheet->factor * sheet->annotation->snapshot->costs[function].inclusive),
          fabs((double) row->base));
  char buffer[EMBER_COST_TEXT_SIZE];
  EmberColor fill;

  if (change == 0 || whole == 0)
    return;
  fill = ember_palette_change_color(&listing->palette,
                                    copysign(MIN(0.2 + sqrt(fabs(change / whole)), 1), change));
  draw_bar(gutter, COLUMN_CHANGE, top, 1, fill);
  draw_text(gutter, COLUMN_CHANGE, top + listing->line_height / 2.0,
            format_change(sheet, buffer, change), ember_color_ink(fill));
}

static void
draw_row(const Gutter *gutter, const EmberRowBox *box)
{
  EmberListing *listing = gutter->listing;
  const EmberSheet *sheet = listing->sheet;
  const EmberSnapshot *snapshot = sheet->annotation->snapshot;
  const EmberSheetRow *row = ember_sheet_get_row(sheet, box->row);
  const double middle = box->top + listing->line_height / 2.0;
  char buffer[EMBER_COST_TEXT_SIZE];

  if (row->site != NULL) {
    draw_cost(gutter, COLUMN_INCLUSIVE, box->top, snapshot, row->site->inclusive);
    draw_cost(gutter, COLUMN_SELF, box->top, snapshot, row->site->self);
  }
  if (sheet->second != NULL)
    draw_cost(gutter, COLUMN_SECOND, box->top, sheet->second->snapshot,
              ember_sheet_row_get_second(row));
  if (sheet->base != NULL)
    draw_change(gutter, box->top, row);
  draw_text(gutter, COLUMN_NUMBER, middle, format_number(sheet, buffer, &row->place),
            box->row == listing->row ? gutter->theme->accent
            : row->site != NULL      ? gutter->theme->text
                                     : get_ink(gutter, 0));

  for (guint i = 0; i < ember_listing_count_call_rows(row); i++) {
    gint64 cost;

    if (ember_listing_get_call_cost(row, i, &cost)) {
      draw_text(gutter, COLUMN_INCLUSIVE, middle + (i + 1) * listing->line_height,
                format_cost(listing, buffer, snapshot, cost),
                get_ink(gutter, MIN(ember_listing_get_heat(listing, cost), 0.001)));
    }
    if (sheet->second != NULL && ember_listing_get_second_call_cost(row, i, &cost)) {
      draw_text(gutter, COLUMN_SECOND, middle + (i + 1) * listing->line_height,
                format_cost(listing, buffer, sheet->second->snapshot, cost),
                gutter->theme->dim_text);
    }
  }
}

static void
draw_arrow(const Gutter *gutter, const EmberSheetArrow *arrow, gboolean is_current)
{
  EmberListing *listing = gutter->listing;
  cairo_t *cr = gutter->cr;
  const double width = round(1 + 2 * sqrt(arrow->weight));
  const double nudge = fmod(width, 2) / 2;
  const double tip = gutter->width - 1;
  const double lane = round(tip - HEAD_LENGTH - (arrow->lane + 0.7) * LANE_WIDTH) + nudge;
  /* An arrow leaves a little below the middle and arrives a little above, so both can be seen. */
  const double from = ember_listing_get_box(listing, arrow->from).top +
                      floor(listing->line_height / 2.0) + 3 + nudge;
  const double to =
      ember_listing_get_box(listing, arrow->to).top + floor(listing->line_height / 2.0) - 2 + nudge;
  const double bend = from < to ? 4 : -4;

  cairo_move_to(cr, tip, from);
  cairo_line_to(cr, lane + 4, from);
  cairo_curve_to(cr, lane + 1, from, lane, from + bend / 4, lane, from + bend);
  cairo_line_to(cr, lane, to - bend);
  cairo_curve_to(cr, lane, to - bend / 4, lane + 1, to, lane + 4, to);
  cairo_line_to(cr, tip - HEAD_LENGTH, to);
  ember_color_set_source(cr, is_current
                                 ? gutter->theme->accent
                                 : ember_color_mix(gutter->theme->background, gutter->theme->text,
                                                   0.3 + 0.35 * sqrt(arrow->weight)));
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
  cairo_move_to(cr, tip, to);
  cairo_rel_line_to(cr, -HEAD_LENGTH, -2.5 - width / 2);
  cairo_rel_line_to(cr, 0, 5 + width);
  cairo_fill(cr);
}

/* Those of the cursor's row go on top. One that found no lane is only drawn then. */
static void
draw_arrows(const Gutter *gutter, guint32 first_row, guint32 last_row, gboolean current)
{
  const EmberListing *listing = gutter->listing;

  for (guint i = 0; i < listing->sheet->arrows->len; i++) {
    const EmberSheetArrow *arrow = &g_array_index(listing->sheet->arrows, EmberSheetArrow, i);

    if ((arrow->from == listing->row || arrow->to == listing->row) == current &&
        (current || arrow->lane < EMBER_SHEET_LANES) && MAX(arrow->from, arrow->to) >= first_row &&
        MIN(arrow->from, arrow->to) <= last_row)
      draw_arrow(gutter, arrow, current);
  }
}

static void
draw_gutter(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer listing)
{
  const Gutter gutter = begin_gutter(listing, cr);
  GdkRectangle visible;
  EmberRowBox box;
  guint32 first_row;

  ember_color_set_source(cr, gutter.theme->background);
  cairo_paint(cr);
  if (!ember_listing_first_box(listing, &box))
    return;
  cairo_rectangle(cr, gutter.edges[COLUMN_NUMBER], 0, 1, height);
  ember_color_set_source(cr, gutter.theme->rule);
  cairo_fill(cr);

  gtk_text_view_get_visible_rect(listing, &visible);
  cairo_translate(cr, 0, -visible.y);
  first_row = box.row;
  do
    draw_row(&gutter, &box);
  while (ember_listing_next_box(listing, &box));
  if (gutter.listing->show_jumps) {
    draw_arrows(&gutter, first_row, box.row, FALSE);
    draw_arrows(&gutter, first_row, box.row, TRUE);
  }
}

static void
draw_heading(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer listing)
{
  const Gutter gutter = begin_gutter(listing, cr);

  for (Column column = 0; column < N_COLUMNS; column++) {
    if (gutter.edges[column + 1] > gutter.edges[column]) {
      draw_text(&gutter, column, height / 2.0, get_title(gutter.listing->sheet, column),
                gutter.theme->dim_text);
    }
  }
}

static gboolean
on_query_tooltip(EmberListing *listing, int x, int y, gboolean from_keyboard, GtkTooltip *tooltip)
{
  g_autofree char *text = NULL;
  GdkRectangle visible;
  EmberRowBox box;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(listing), &visible);
  box = ember_listing_get_box(listing, ember_listing_get_row_at(listing, visible.y + y));
  if (visible.y + y < box.top + box.height)
    text = ember_listing_describe_row(listing, box.row);
  return ember_answer_tooltip(tooltip, text);
}

static GtkWidget *
create_area(EmberListing *listing, GtkDrawingAreaDrawFunc draw)
{
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, listing, NULL);
  return area;
}

GtkWidget *
ember_listing_gutter_new(EmberListing *listing)
{
  GtkWidget *area = create_area(listing, draw_gutter);

  gtk_widget_set_has_tooltip(area, TRUE);
  g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_query_tooltip), listing);
  return area;
}

GtkWidget *
ember_listing_create_heading(EmberListing *self)
{
  g_set_weak_pointer(&self->heading, create_area(self, draw_heading));
  gtk_widget_set_tooltip_text(
      self->heading, _("Self is the cost of the row alone. Inclusive adds that of its calls."));
  return self->heading;
}

void
ember_listing_gutter_update(EmberListing *listing)
{
  const Gutter gutter = begin_gutter(listing, NULL);
  GtkWidget *const areas[] = { listing->gutter, listing->heading };

  for (guint i = 0; i < G_N_ELEMENTS(areas); i++) {
    if (areas[i] != NULL) {
      gtk_drawing_area_set_content_width(GTK_DRAWING_AREA(areas[i]), (int) gutter.width);
      gtk_widget_queue_draw(areas[i]);
    }
  }
}
