#include "ember-listing-gutter.h"

#include "ember-labels.h"
#include "ember-marks.h"
#include "ember-row-box.h"
#include "ember-tooltip-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define PADDING 7.0
#define LANE_WIDTH 7.0
#define HEAD_LENGTH 6.0

struct _EmberListingGutter {
  GtkDrawingArea parent_instance;

  GtkTextView *view;
  GtkDrawingArea *heading;
  const EmberListingText *text;
  EmberListingStyle style;

  EmberLabels *labels;                      /* NULL until they are needed */
  double edges[EMBER_N_GUTTER_COLUMNS + 1]; /* a column that is not shown has no width */
  double width;
};

G_DEFINE_FINAL_TYPE(EmberListingGutter, ember_listing_gutter, GTK_TYPE_DRAWING_AREA)

static const EmberListing *
get_listing(EmberListingGutter *self)
{
  return ember_listing_text_get_listing(self->text);
}

static guint32
count_rows(EmberListingGutter *self)
{
  return self->text != NULL ? get_listing(self)->rows->len : 0;
}

static const EmberTheme *
get_theme(EmberListingGutter *self)
{
  return ember_theme_get(self->style.palette.dark);
}

static EmberLabels *
get_labels(EmberListingGutter *self)
{
  if (self->labels == NULL)
    self->labels = ember_labels_new(gtk_widget_get_pango_context(GTK_WIDGET(self->view)));
  return self->labels;
}

static double
measure_column(EmberListingGutter *self, EmberGutterColumn column)
{
  const char *title =
      count_rows(self) > 0 ? ember_listing_text_get_title(self->text, column) : NULL;

  if (title == NULL)
    return 0;

  const double title_width = ember_labels_measure(get_labels(self), title);
  const double text_width =
      ember_labels_measure(get_labels(self), ember_listing_text_get_longest(self->text, column));

  return ceil(MAX(title_width, text_width) + (column == EMBER_GUTTER_POSITION ? 2 : 3) * PADDING);
}

static void
lay_out(EmberListingGutter *self)
{
  GtkDrawingArea *const areas[] = { GTK_DRAWING_AREA(self), self->heading };

  for (EmberGutterColumn column = 0; column < EMBER_N_GUTTER_COLUMNS; column++)
    self->edges[column + 1] = self->edges[column] + measure_column(self, column);
  self->width = self->edges[EMBER_N_GUTTER_COLUMNS];
  if (count_rows(self) > 0 && self->style.show_jumps && get_listing(self)->n_lanes > 0)
    self->width += get_listing(self)->n_lanes * LANE_WIDTH + HEAD_LENGTH + 2;
  for (guint i = 0; i < G_N_ELEMENTS(areas); i++) {
    gtk_drawing_area_set_content_width(areas[i], (int) self->width);
    gtk_widget_queue_draw(GTK_WIDGET(areas[i]));
  }
}

static void
draw_text(EmberListingGutter *self, cairo_t *cr, EmberGutterColumn column, double middle,
          const char *text, EmberColor color)
{
  EmberLabels *labels = get_labels(self);
  const double room = self->edges[column + 1] - self->edges[column] - PADDING;
  const double width = MIN(ember_labels_measure(labels, text), room);

  ember_color_set_source(cr, color);
  ember_labels_draw(labels, cr, text, self->edges[column + 1] - PADDING - width, middle, room);
}

static void
draw_bar(EmberListingGutter *self, cairo_t *cr, EmberGutterColumn column, double top, double share,
         EmberColor color)
{
  const double room = self->edges[column + 1] - self->edges[column] - 4;

  cairo_rectangle(cr, self->edges[column] + 2, top + 1, round(room * MIN(share, 1)),
                  self->style.line_height - 2);
  ember_color_set_source(cr, color);
  cairo_fill(cr);
}

/* Small costs are fainter, so that the large ones stand out. */
static EmberColor
get_ink(EmberListingGutter *self, double heat)
{
  if (heat >= 0.01)
    return get_theme(self)->text;
  if (heat >= 0.001 || adw_style_manager_get_high_contrast(adw_style_manager_get_default()))
    return get_theme(self)->dim_text;
  return ember_color_mix(get_theme(self)->background, get_theme(self)->dim_text, 0.7);
}

static void
draw_cost_text(EmberListingGutter *self, cairo_t *cr, EmberGutterColumn column, double top,
               gint64 cost, EmberColor color)
{
  char buffer[EMBER_COST_TEXT_SIZE];

  draw_text(self, cr, column, top + self->style.line_height / 2.0,
            ember_listing_text_format_cost(self->text, buffer, column, cost), color);
}

static void
draw_cost(EmberListingGutter *self, cairo_t *cr, EmberGutterColumn column, double top, gint64 cost)
{
  const double heat = ember_listing_text_get_heat(self->text, column, cost);
  const double strength = self->style.palette.dark ? 0.3 + 0.3 * heat : 0.35 + 0.4 * heat;

  if (cost == 0)
    return;
  draw_bar(self, cr, column, top, heat,
           ember_color_mix(get_theme(self)->background, EMBER_HEAT_COLOR, strength));
  draw_cost_text(self, cr, column, top, cost, get_ink(self, heat));
}

static void
draw_change(EmberListingGutter *self, cairo_t *cr, double top, const EmberListingRow *row)
{
  const EmberListing *listing = get_listing(self);
  const guint32 function = listing->annotation->function;
  const gint64 change = ember_listing_get_change(listing, row);
  const double whole =
      MAX(fabs(listing->factor * listing->annotation->snapshot->costs[function].inclusive),
          fabs((double) row->base));
  EmberColor fill;

  if (change == 0 || whole == 0)
    return;
  fill = ember_palette_change_color(
      &self->style.palette,
      row->is_noise ? 0 : copysign(MIN(0.2 + sqrt(fabs(change / whole)), 1), change));
  draw_bar(self, cr, EMBER_GUTTER_CHANGE, top, 1, fill);
  draw_cost_text(self, cr, EMBER_GUTTER_CHANGE, top, change, ember_color_ink(fill));
}

static void
draw_call_costs(EmberListingGutter *self, cairo_t *cr, const EmberListingRow *row, int row_top)
{
  for (guint i = 0; i < ember_count_call_rows(row); i++) {
    const double top = row_top + (i + 1.0) * self->style.line_height;
    gint64 cost;

    if (ember_call_row_get_cost(row, i, EMBER_GUTTER_INCLUSIVE, &cost)) {
      const double heat = ember_listing_text_get_heat(self->text, EMBER_GUTTER_INCLUSIVE, cost);

      draw_cost_text(self, cr, EMBER_GUTTER_INCLUSIVE, top, cost, get_ink(self, MIN(heat, 0.001)));
    }
    if (ember_call_row_get_cost(row, i, EMBER_GUTTER_SECOND, &cost))
      draw_cost_text(self, cr, EMBER_GUTTER_SECOND, top, cost, get_theme(self)->dim_text);
  }
}

static void
draw_row(EmberListingGutter *self, cairo_t *cr, const EmberRowBox *box)
{
  const EmberListing *listing = get_listing(self);
  const EmberListingRow *row = ember_listing_get_row(listing, box->row);
  char buffer[EMBER_COST_TEXT_SIZE];

  if (row->entry != NULL) {
    draw_cost(self, cr, EMBER_GUTTER_INCLUSIVE, box->top, row->entry->inclusive);
    draw_cost(self, cr, EMBER_GUTTER_SELF, box->top, row->entry->self);
  }
  if (listing->second != NULL)
    draw_cost(self, cr, EMBER_GUTTER_SECOND, box->top, ember_listing_row_get_second(row));
  if (listing->base != NULL)
    draw_change(self, cr, box->top, row);
  draw_text(self, cr, EMBER_GUTTER_POSITION, box->top + self->style.line_height / 2.0,
            ember_listing_text_format_position(self->text, buffer, &row->position),
            box->row == self->style.cursor_row ? get_theme(self)->accent
            : row->entry != NULL               ? get_theme(self)->text
                                               : get_ink(self, 0));
  draw_call_costs(self, cr, row, box->top);
}

static void
draw_arrow(EmberListingGutter *self, cairo_t *cr, const EmberListingArrow *arrow,
           gboolean is_current)
{
  const double width = round(1 + 2 * sqrt(arrow->weight));
  const double nudge = fmod(width, 2) / 2;
  const double tip = self->width - 1;
  const double lane = round(tip - HEAD_LENGTH - (arrow->lane + 0.7) * LANE_WIDTH) + nudge;
  /* An arrow leaves a little below the middle and arrives a little above, so both can be seen. */
  const double from = ember_row_box_get(self->view, arrow->from).top +
                      floor(self->style.line_height / 2.0) + 3 + nudge;
  const double to = ember_row_box_get(self->view, arrow->to).top +
                    floor(self->style.line_height / 2.0) - 2 + nudge;
  const double bend = from < to ? 4 : -4;

  cairo_move_to(cr, tip, from);
  cairo_line_to(cr, lane + 4, from);
  cairo_curve_to(cr, lane + 1, from, lane, from + bend / 4, lane, from + bend);
  cairo_line_to(cr, lane, to - bend);
  cairo_curve_to(cr, lane, to - bend / 4, lane + 1, to, lane + 4, to);
  cairo_line_to(cr, tip - HEAD_LENGTH, to);
  ember_color_set_source(cr, is_current ? get_theme(self)->accent
                                        : ember_color_mix(get_theme(self)->background,
                                                          get_theme(self)->text,
                                                          0.3 + 0.35 * sqrt(arrow->weight)));
  cairo_set_line_width(cr, width);
  cairo_stroke(cr);
  cairo_move_to(cr, tip, to);
  cairo_rel_line_to(cr, -HEAD_LENGTH, -2.5 - width / 2);
  cairo_rel_line_to(cr, 0, 5 + width);
  cairo_fill(cr);
}

/* Draws the arrows of the cursor's row if @current, and else the others. An arrow that found no
 * lane is drawn only while the cursor is on it. */
static void
draw_arrows(EmberListingGutter *self, cairo_t *cr, guint32 first_row, guint32 last_row,
            gboolean current)
{
  for (guint i = 0; i < get_listing(self)->arrows->len; i++) {
    const EmberListingArrow *arrow =
        &g_array_index(get_listing(self)->arrows, EmberListingArrow, i);

    if ((arrow->from == self->style.cursor_row || arrow->to == self->style.cursor_row) == current &&
        (current || arrow->lane < EMBER_LISTING_LANES) &&
        MAX(arrow->from, arrow->to) >= first_row && MIN(arrow->from, arrow->to) <= last_row)
      draw_arrow(self, cr, arrow, current);
  }
}

static void
draw_gutter(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  EmberListingGutter *self = data;
  GdkRectangle visible;
  EmberRowBox box;
  guint32 first_row;

  ember_color_set_source(cr, get_theme(self)->background);
  cairo_paint(cr);
  if (!ember_row_box_first(self->view, count_rows(self), &box))
    return;
  cairo_rectangle(cr, self->edges[EMBER_GUTTER_POSITION], 0, 1, height);
  ember_color_set_source(cr, get_theme(self)->rule);
  cairo_fill(cr);

  gtk_text_view_get_visible_rect(self->view, &visible);
  cairo_translate(cr, 0, -visible.y);
  first_row = box.row;
  do
    draw_row(self, cr, &box);
  while (ember_row_box_next(self->view, count_rows(self), &box));
  if (self->style.show_jumps) {
    draw_arrows(self, cr, first_row, box.row, FALSE);
    draw_arrows(self, cr, first_row, box.row, TRUE);
  }
}

static void
draw_heading(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  EmberListingGutter *self = data;

  for (EmberGutterColumn column = 0; column < EMBER_N_GUTTER_COLUMNS; column++) {
    if (self->edges[column + 1] > self->edges[column])
      draw_text(self, cr, column, height / 2.0, ember_listing_text_get_title(self->text, column),
                get_theme(self)->dim_text);
  }
}

static gboolean
ember_listing_gutter_query_tooltip(GtkWidget *widget, int x, int y, gboolean from_keyboard,
                                   GtkTooltip *tooltip)
{
  EmberListingGutter *self = EMBER_LISTING_GUTTER(widget);
  g_autofree char *text = NULL;
  GdkRectangle visible;
  EmberRowBox box;

  gtk_text_view_get_visible_rect(self->view, &visible);
  box = ember_row_box_at(self->view, visible.y + y);
  if (self->text != NULL && visible.y + y < box.top + box.height)
    text = ember_listing_text_describe_row(self->text, box.row);
  return ember_answer_tooltip(tooltip, text);
}

static void
ember_listing_gutter_dispose(GObject *object)
{
  EmberListingGutter *self = EMBER_LISTING_GUTTER(object);

  /* Its parent may keep the heading for longer. */
  if (self->heading != NULL)
    gtk_drawing_area_set_draw_func(self->heading, NULL, NULL, NULL);
  g_clear_object(&self->heading);
  g_clear_pointer(&self->labels, ember_labels_free);
  G_OBJECT_CLASS(ember_listing_gutter_parent_class)->dispose(object);
}

static void
ember_listing_gutter_class_init(EmberListingGutterClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_listing_gutter_dispose;
  GTK_WIDGET_CLASS(klass)->query_tooltip = ember_listing_gutter_query_tooltip;
  gtk_widget_class_set_accessible_role(GTK_WIDGET_CLASS(klass), GTK_ACCESSIBLE_ROLE_PRESENTATION);
}

static void
ember_listing_gutter_init(EmberListingGutter *self)
{
  self->heading = g_object_ref_sink(g_object_new(
      GTK_TYPE_DRAWING_AREA, "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, "tooltip-text",
      _("Self is the cost of the row alone. Inclusive adds that of its calls."), NULL));
  gtk_drawing_area_set_draw_func(self->heading, draw_heading, self, NULL);
  gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self), draw_gutter, self, NULL);
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

EmberListingGutter *
ember_listing_gutter_new(GtkTextView *view)
{
  g_return_val_if_fail(GTK_IS_TEXT_VIEW(view), NULL);

  EmberListingGutter *self = g_object_new(EMBER_TYPE_LISTING_GUTTER, NULL);

  self->view = view;
  return self;
}

void
ember_listing_gutter_show(EmberListingGutter *self, const EmberListingText *text,
                          const EmberListingStyle *style)
{
  g_return_if_fail(EMBER_IS_LISTING_GUTTER(self));

  self->text = text;
  self->style = *style;
  lay_out(self);
}

void
ember_listing_gutter_reset_font(EmberListingGutter *self)
{
  g_return_if_fail(EMBER_IS_LISTING_GUTTER(self));

  g_clear_pointer(&self->labels, ember_labels_free);
  lay_out(self);
}

GtkWidget *
ember_listing_gutter_get_heading(EmberListingGutter *self)
{
  g_return_val_if_fail(EMBER_IS_LISTING_GUTTER(self), NULL);

  return GTK_WIDGET(self->heading);
}
