/* The listing's gutter: cost columns, line numbers or addresses, and the arrows of jumps. */
#include "ember-listing-view-private.h"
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
  EmberListingView *listing_view;
  const EmberTheme *theme;
  cairo_t *cr;
  double edges[N_COLUMNS + 1]; /* a column that is not shown has no width */
  double width;
} Gutter;

static const char *
get_title(const EmberListing *listing, Column column)
{
  switch (column) {
  case COLUMN_INCLUSIVE:
    /* Translators: short for inclusive cost. */
    return _("Incl.");
  case COLUMN_SELF:
    return _("Self");
  case COLUMN_SECOND:
    return listing->second != NULL ? listing->second->snapshot->event->name : NULL;
  case COLUMN_CHANGE:
    return listing->base != NULL ? _("Change") : NULL;
  default:
    return listing->disassembly != NULL ? _("Address") : _("Line");
  }
}

static const char *
format_cost(const EmberListingView *listing_view, char buffer[EMBER_COST_TEXT_SIZE],
            const EmberSnapshot *snapshot, gint64 cost)
{
  const gint64 own = snapshot->costs[listing_view->listing->annotation->function].inclusive;

  if (!listing_view->percent)
    return ember_cost_text(buffer, ember_listing_scale(listing_view->listing, cost),
                           snapshot->event, EMBER_COST_EXACT);
  return ember_percent_text(buffer, cost, listing_view->percent_of_function ? own : snapshot->total,
                            EMBER_COST_EXACT);
}

static const char *
format_change(const EmberListing *listing, char buffer[EMBER_COST_TEXT_SIZE], gint64 change)
{
  return ember_cost_text(buffer, change, listing->annotation->snapshot->event, EMBER_COST_SIGNED);
}

static const char *
format_number(const EmberListing *listing, char buffer[EMBER_COST_TEXT_SIZE],
              const EmberPosition *position)
{
  *buffer = '\0';
  if (listing->disassembly != NULL && position->address != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%" G_GINT64_MODIFIER "x", position->address);
  else if (listing->disassembly == NULL && position->line != 0)
    g_snprintf(buffer, EMBER_COST_TEXT_SIZE, "%u", position->line);
  return buffer;
}

static void
keep_longer(EmberListingView *listing_view, Column column, const char *text)
{
  if (g_utf8_strlen(text, -1) > g_utf8_strlen(listing_view->longest[column], -1))
    g_strlcpy(listing_view->longest[column], text, sizeof listing_view->longest[column]);
}

static void
survey_cost(EmberListingView *listing_view, Column column, const EmberSnapshot *snapshot,
            gint64 cost)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  if (cost != 0)
    keep_longer(listing_view, column, format_cost(listing_view, buffer, snapshot, cost));
}

/* The largest figure need not be the longest: 999.0 ms is less than 1.000 s. */
void
ember_listing_view_gutter_survey(EmberListingView *listing_view)
{
  const EmberListing *listing = listing_view->listing;
  char buffer[EMBER_COST_TEXT_SIZE];

  memset(listing_view->longest, 0, sizeof listing_view->longest);
  for (guint32 id = 0; id < ember_listing_view_count_rows(listing_view); id++) {
    const EmberListingRow *row = ember_listing_get_row(listing, id);
    const EmberSnapshot *snapshot = listing->annotation->snapshot;
    gint64 cost;

    keep_longer(listing_view, COLUMN_NUMBER, format_number(listing, buffer, &row->position));
    if (row->entry != NULL) {
      survey_cost(listing_view, COLUMN_INCLUSIVE, snapshot, row->entry->inclusive);
      survey_cost(listing_view, COLUMN_SELF, snapshot, row->entry->self);
    }
    for (guint i = 0; i < ember_listing_view_count_call_rows(row); i++) {
      if (ember_listing_view_get_call_cost(row, i, &cost))
        survey_cost(listing_view, COLUMN_INCLUSIVE, snapshot, cost);
    }
    if (listing->second != NULL)
      survey_cost(listing_view, COLUMN_SECOND, listing->second->snapshot,
                  ember_listing_row_get_second(row));
    if (listing->base != NULL && ember_listing_get_change(listing, row) != 0)
      keep_longer(listing_view, COLUMN_CHANGE,
                  format_change(listing, buffer, ember_listing_get_change(listing, row)));
  }
}

static void
ensure_labels(EmberListingView *listing_view)
{
  if (listing_view->labels == NULL)
    listing_view->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(listing_view)));
}

static Gutter
begin_gutter(EmberListingView *listing_view, cairo_t *cr)
{
  const EmberListing *listing = listing_view->listing;
  Gutter gutter = { listing_view, ember_theme_get(listing_view->palette.dark), cr };

  if (listing == NULL || listing->rows->len == 0)
    return gutter;
  ensure_labels(listing_view);
  for (Column column = 0; column < N_COLUMNS; column++) {
    const char *title = get_title(listing, column);
    double width = 0;

    if (title != NULL) {
      width = MAX(ember_labels_measure(listing_view->labels, title),
                  ember_labels_measure(listing_view->labels, listing_view->longest[column]));
      width = ceil(width + 2 * PADDING + (column == COLUMN_NUMBER ? 0 : PADDING));
    }
    gutter.edges[column + 1] = gutter.edges[column] + width;
  }
  gutter.width = gutter.edges[N_COLUMNS];
  if (listing_view->show_jumps && listing->n_lanes > 0)
    gutter.width += listing->n_lanes * LANE_WIDTH + HEAD_LENGTH + 2;
  return gutter;
}

static void
draw_text(const Gutter *gutter, Column column, double middle, const char *text, EmberColor color)
{
  EmberLabels *labels = gutter->listing_view->labels;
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
                  gutter->listing_view->line_height - 2);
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
  EmberListingView *listing_view = gutter->listing_view;
  const double whole = snapshot->costs[listing_view->listing->annotation->function].inclusive;
  const double heat = whole != 0 ? MIN(fabs(cost / whole), 1) : 0;
  const double strength = listing_view->palette.dark ? 0.3 + 0.3 * heat : 0.35 + 0.4 * heat;
  char buffer[EMBER_COST_TEXT_SIZE];

  if (cost == 0)
    return;
  draw_bar(gutter, column, top, heat,
           ember_color_mix(gutter->theme->background, EMBER_HEAT_COLOR, strength));
  draw_text(gutter, column, top + listing_view->line_height / 2.0,
            format_cost(listing_view, buffer, snapshot, cost), get_ink(gutter, heat));
}

static void
draw_change(const Gutter *gutter, double top, const EmberListingRow *row)
{
  EmberListingView *listing_view = gutter->listing_view;
  const EmberListing *listing = listing_view->listing;
  const guint32 function = listing->annotation->function;
  const gint64 change = ember_listing_get_change(listing, row);
  const double whole =
      MAX(fabs(listing->factor * listing->annotation->snapshot->costs[function].inclusive),
          fabs((double) row->base));
  char buffer[EMBER_COST_TEXT_SIZE];
  EmberColor fill;

  if (change == 0 || whole == 0)
    return;
  fill = ember_palette_change_color(&listing_view->palette,
                                    copysign(MIN(0.2 + sqrt(fabs(change / whole)), 1), change));
  draw_bar(gutter, COLUMN_CHANGE, top, 1, fill);
  draw_text(gutter, COLUMN_CHANGE, top + listing_view->line_height / 2.0,
            format_change(listing, buffer, change), ember_color_ink(fill));
}

static void
draw_row(const Gutter *gutter, const EmberRowBox *box)
{
  EmberListingView *listing_view = gutter->listing_view;
  const EmberListing *listing = listing_view->listing;
  const EmberSnapshot *snapshot = listing->annotation->snapshot;
  const EmberListingRow *row = ember_listing_get_row(listing, box->row);
  const double middle = box->top + listing_view->line_height / 2.0;
  char buffer[EMBER_COST_TEXT_SIZE];

  if (row->entry != NULL) {
    draw_cost(gutter, COLUMN_INCLUSIVE, box->top, snapshot, row->entry->inclusive);
    draw_cost(gutter, COLUMN_SELF, box->top, snapshot, row->entry->self);
  }
  if (listing->second != NULL)
    draw_cost(gutter, COLUMN_SECOND, box->top, listing->second->snapshot,
              ember_listing_row_get_second(row));
  if (listing->base != NULL)
    draw_change(gutter, box->top, row);
  draw_text(gutter, COLUMN_NUMBER, middle, format_number(listing, buffer, &row->position),
            box->row == listing_view->row ? gutter->theme->accent
            : row->entry != NULL          ? gutter->theme->text
                                          : get_ink(gutter, 0));

  for (guint i = 0; i < ember_listing_view_count_call_rows(row); i++) {
    gint64 cost;

    if (ember_listing_view_get_call_cost(row, i, &cost)) {
      draw_text(gutter, COLUMN_INCLUSIVE, middle + (i + 1) * listing_view->line_height,
                format_cost(listing_view, buffer, snapshot, cost),
                get_ink(gutter, MIN(ember_listing_view_get_heat(listing_view, cost), 0.001)));
    }
    if (listing->second != NULL && ember_listing_view_get_second_call_cost(row, i, &cost)) {
      draw_text(gutter, COLUMN_SECOND, middle + (i + 1) * listing_view->line_height,
                format_cost(listing_view, buffer, listing->second->snapshot, cost),
                gutter->theme->dim_text);
    }
  }
}

static void
draw_arrow(const Gutter *gutter, const EmberListingArrow *arrow, gboolean is_current)
{
  EmberListingView *listing_view = gutter->listing_view;
  cairo_t *cr = gutter->cr;
  const double width = round(1 + 2 * sqrt(arrow->weight));
  const double nudge = fmod(width, 2) / 2;
  const double tip = gutter->width - 1;
  const double lane = round(tip - HEAD_LENGTH - (arrow->lane + 0.7) * LANE_WIDTH) + nudge;
  /* An arrow leaves a little below the middle and arrives a little above, so both can be seen. */
  const double from = ember_listing_view_get_box(listing_view, arrow->from).top +
                      floor(listing_view->line_height / 2.0) + 3 + nudge;
  const double to = ember_listing_view_get_box(listing_view, arrow->to).top +
                    floor(listing_view->line_height / 2.0) - 2 + nudge;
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
  const EmberListingView *listing_view = gutter->listing_view;

  for (guint i = 0; i < listing_view->listing->arrows->len; i++) {
    const EmberListingArrow *arrow =
        &g_array_index(listing_view->listing->arrows, EmberListingArrow, i);

    if ((arrow->from == listing_view->row || arrow->to == listing_view->row) == current &&
        (current || arrow->lane < EMBER_LISTING_LANES) &&
        MAX(arrow->from, arrow->to) >= first_row && MIN(arrow->from, arrow->to) <= last_row)
      draw_arrow(gutter, arrow, current);
  }
}

static void
draw_gutter(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer listing_view)
{
  const Gutter gutter = begin_gutter(listing_view, cr);
  GdkRectangle visible;
  EmberRowBox box;
  guint32 first_row;

  ember_color_set_source(cr, gutter.theme->background);
  cairo_paint(cr);
  if (!ember_listing_view_first_box(listing_view, &box))
    return;
  cairo_rectangle(cr, gutter.edges[COLUMN_NUMBER], 0, 1, height);
  ember_color_set_source(cr, gutter.theme->rule);
  cairo_fill(cr);

  gtk_text_view_get_visible_rect(listing_view, &visible);
  cairo_translate(cr, 0, -visible.y);
  first_row = box.row;
  do
    draw_row(&gutter, &box);
  while (ember_listing_view_next_box(listing_view, &box));
  if (gutter.listing_view->show_jumps) {
    draw_arrows(&gutter, first_row, box.row, FALSE);
    draw_arrows(&gutter, first_row, box.row, TRUE);
  }
}

static void
draw_heading(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer listing_view)
{
  const Gutter gutter = begin_gutter(listing_view, cr);

  for (Column column = 0; column < N_COLUMNS; column++) {
    if (gutter.edges[column + 1] > gutter.edges[column]) {
      draw_text(&gutter, column, height / 2.0, get_title(gutter.listing_view->listing, column),
                gutter.theme->dim_text);
    }
  }
}

static gboolean
on_query_tooltip(EmberListingView *listing_view, int x, int y, gboolean from_keyboard,
                 GtkTooltip *tooltip)
{
  g_autofree char *text = NULL;
  GdkRectangle visible;
  EmberRowBox box;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(listing_view), &visible);
  box = ember_listing_view_get_box(listing_view,
                                   ember_listing_view_get_row_at(listing_view, visible.y + y));
  if (visible.y + y < box.top + box.height)
    text = ember_listing_view_describe_row(listing_view, box.row);
  return ember_answer_tooltip(tooltip, text);
}

static GtkWidget *
create_area(EmberListingView *listing_view, GtkDrawingAreaDrawFunc draw)
{
  GtkWidget *area = g_object_new(GTK_TYPE_DRAWING_AREA, "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);

  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(area), draw, listing_view, NULL);
  return area;
}

GtkWidget *
ember_listing_view_gutter_new(EmberListingView *listing_view)
{
  GtkWidget *area = create_area(listing_view, draw_gutter);

  gtk_widget_set_has_tooltip(area, TRUE);
  g_signal_connect_swapped(area, "query-tooltip", G_CALLBACK(on_query_tooltip), listing_view);
  return area;
}

GtkWidget *
ember_listing_view_create_heading(EmberListingView *self)
{
  g_set_weak_pointer(&self->heading, create_area(self, draw_heading));
  gtk_widget_set_tooltip_text(
      self->heading, _("Self is the cost of the row alone. Inclusive adds that of its calls."));
  return self->heading;
}

void
ember_listing_view_gutter_update(EmberListingView *listing_view)
{
  const Gutter gutter = begin_gutter(listing_view, NULL);
  GtkWidget *const areas[] = { listing_view->gutter, listing_view->heading };

  for (guint i = 0; i < G_N_ELEMENTS(areas); i++) {
    if (areas[i] != NULL) {
      gtk_drawing_area_set_content_width(GTK_DRAWING_AREA(areas[i]), (int) gutter.width);
      gtk_widget_queue_draw(areas[i]);
    }
  }
}
