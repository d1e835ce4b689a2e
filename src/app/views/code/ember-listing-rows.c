/* The listing's rows: where they are, what is drawn under and beside their text, and how they read
 * in words. */
#include "ember-listing-private.h"
#include "ember-site-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAME_CHARACTERS 72
#define MAX_JUMP_NOTES 3U
/* In line heights: less than this of a note would say nothing. */
#define LEAST_NOTE_WIDTH 4

guint
ember_listing_count_call_rows(const EmberSheetRow *row)
{
  return row->site != NULL ? MIN(row->site->n_calls, EMBER_LISTING_MAX_CALLS) : 0;
}

static gboolean
is_summary(const EmberSheetRow *row, guint index)
{
  return index == EMBER_LISTING_MAX_CALLS - 1 && row->site->n_calls > EMBER_LISTING_MAX_CALLS;
}

gboolean
ember_listing_get_call_cost(const EmberSheetRow *row, guint index, gint64 *cost)
{
  *cost = row->site->calls[index].cost;
  return !is_summary(row, index) && !row->site->calls[index].recursive;
}

gboolean
ember_listing_get_second_call_cost(const EmberSheetRow *row, guint index, gint64 *cost)
{
  for (guint32 i = 0; row->second != NULL && i < row->second->n_calls; i++) {
    const EmberSiteCall *call = &row->second->calls[i];

    if (call->callee == row->site->calls[index].callee) {
      *cost = call->cost;
      return !is_summary(row, index) && !call->recursive && call->cost != 0;
    }
  }
  return FALSE;
}

double
ember_listing_get_heat(EmberListing *self, gint64 cost)
{
  const EmberAnnotation *annotation = self->sheet->annotation;
  const double whole = annotation->snapshot->costs[annotation->function].inclusive;

  return whole != 0 ? MIN(fabs(cost / whole), 1) : 0;
}

EmberRowBox
ember_listing_get_box(EmberListing *self, guint32 row)
{
  EmberRowBox box = { row };
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(ember_listing_get_buffer(self), &iter, (int) row);
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &iter, &box.top, &box.height);
  return box;
}

guint32
ember_listing_get_row_at(EmberListing *self, int y)
{
  GtkTextIter iter;

  gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &iter, y, NULL);
  return gtk_text_iter_get_line(&iter);
}

gboolean
ember_listing_first_box(EmberListing *self, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  *box = ember_listing_get_box(self, ember_listing_get_row_at(self, visible.y));
  return box->row < ember_listing_count_rows(self);
}

gboolean
ember_listing_next_box(EmberListing *self, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  /* A row that is not laid out yet has no height, and nor have those after it. */
  if (box->row + 1 >= ember_listing_count_rows(self) || box->height == 0 ||
      box->top + box->height >= visible.y + visible.height)
    return FALSE;
  *box = ember_listing_get_box(self, box->row + 1);
  return TRUE;
}

/* Where a row's character number @offset begins; past its end, where it ends. */
static int
get_x(EmberListing *self, guint32 row, int offset)
{
  GdkRectangle place;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(ember_listing_get_buffer(self), &iter, (int) row, offset);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &iter, &place);
  return place.x;
}

/* Calls begin a little to the right of their row's code. */
static int
get_call_x(EmberListing *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(ember_listing_get_buffer(self), &iter, (int) row,
                                          ember_sheet_get_row(self->sheet, row)->name_start);
  while (self->sheet->source != NULL && !gtk_text_iter_ends_line(&iter) &&
         g_unichar_isspace(gtk_text_iter_get_char(&iter)))
    gtk_text_iter_forward_char(&iter);
  return get_x(self, row, gtk_text_iter_get_line_offset(&iter)) + self->line_height / 2;
}

/* What is left to the right of @x. Notes are no part of the text, so scrolling may not reach them.
 */
static int
get_room(EmberListing *self, int x)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  return visible.x + visible.width - self->line_height / 2 - x;
}

/* For what is drawn beside the code: in the interface's font, which tells it from the code. */
static PangoLayout *
create_note(EmberListing *self, const char *text, int room)
{
  GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self));
  PangoLayout *layout = gtk_widget_create_pango_layout(parent, text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  int width;

  pango_attr_list_insert(attributes, pango_attr_scale_new(0.85));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_get_pixel_size(layout, &width, NULL);
  if (width > room) {
    pango_layout_set_width(layout, MAX(room, LEAST_NOTE_WIDTH * self->line_height) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  }
  return layout;
}

static graphene_rect_t
get_call_bounds(EmberListing *self, const EmberRowBox *box, guint index, PangoLayout **layout)
{
  const char *const *texts = g_ptr_array_index(self->call_texts, box->row);
  const int x = get_call_x(self, box->row);
  const int padding = self->line_height + 8;
  int width;

  *layout = create_note(self, texts[index], get_room(self, x + padding));
  pango_layout_get_pixel_size(*layout, &width, NULL);
  return GRAPHENE_RECT_INIT(x, box->top + (index + 1) * self->line_height + 1, width + padding,
                            self->line_height - 2);
}

static void
draw_pill(GtkSnapshot *snapshot, graphene_rect_t bounds, GdkRGBA color)
{
  GskRoundedRect shape;

  gsk_rounded_rect_init_from_rect(&shape, &bounds, bounds.size.height / 2);
  gtk_snapshot_push_rounded_clip(snapshot, &shape);
  gtk_snapshot_append_color(snapshot, &color, &bounds);
  gtk_snapshot_pop(snapshot);
}

static void
draw_note(GtkSnapshot *snapshot, PangoLayout *layout, double x, double middle, EmberColor color)
{
  const GdkRGBA rgba = ember_mark_color(color, 1);
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(round(x), round(middle - height / 2.0)));
  gtk_snapshot_append_layout(snapshot, layout, &rgba);
  gtk_snapshot_restore(snapshot);
}

static void
draw_calls(EmberListing *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberSheetRow *row = ember_sheet_get_row(self->sheet, box->row);
  const EmberTheme *theme = ember_theme_get(self->palette.dark);
  const EmberFunctionInfo *functions = self->sheet->annotation->snapshot->profile->functions;

  for (guint i = 0; i < ember_listing_count_call_rows(row); i++) {
    const EmberSiteCall *call = &row->site->calls[i];
    g_autoptr(PangoLayout) layout = NULL;
    const graphene_rect_t bounds = get_call_bounds(self, box, i, &layout);
    const double middle = bounds.origin.y + bounds.size.height / 2;
    const double dot = round(bounds.size.height / 2.0);

    if (!is_summary(row, i)) {
      draw_pill(snapshot, bounds,
                ember_mark_color(theme->accent, call == self->hovered ? 0.25 : 0.1));
      draw_pill(snapshot, GRAPHENE_RECT_INIT(bounds.origin.x + 5, middle - dot / 2, dot, dot),
                ember_mark_color(
                    ember_palette_function_color(&self->palette, &functions[call->callee]), 1));
    }
    draw_note(snapshot, layout, bounds.origin.x + self->line_height, middle,
              is_summary(row, i) ? theme->dim_text : theme->accent);
  }
}

static void
draw_jumps(EmberListing *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberSheetRow *row = ember_sheet_get_row(self->sheet, box->row);
  const gboolean is_code = self->sheet->disassembly != NULL;
  const guint32 shown = MIN(row->n_jumps, is_code ? 1 : MAX_JUMP_NOTES);
  const int x = get_x(self, box->row, is_code ? row->code_end : G_MAXINT) + self->line_height;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(PangoLayout) layout = NULL;

  if (get_room(self, x) < LEAST_NOTE_WIDTH * self->line_height)
    return;
  for (guint32 i = 0; i < shown; i++) {
    const EmberJump *jump = &row->jumps[i];
    g_autofree char *words = is_code ? ember_jump_describe_counts(jump)
                                     : ember_jump_describe(jump, &row->place, EMBER_BY_LINE);

    g_string_append_printf(text, "%s%s", i > 0 ? "  ·  " : "", words);
  }
  g_string_append(text, shown < row->n_jumps ? " …" : "");
  layout = create_note(self, text->str, get_room(self, x));
  draw_note(snapshot, layout, x, box->top + self->line_height / 2.0,
            box->row == self->row ? ember_theme_get(self->palette.dark)->accent
                                  : ember_theme_get(self->palette.dark)->dim_text);
}

static void
draw_heat(EmberListing *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberSite *site = ember_sheet_get_row(self->sheet, box->row)->site;
  const double heat = site != NULL ? ember_listing_get_heat(self, site->inclusive) : 0;
  const GdkRGBA warm = ember_mark_color(EMBER_HEAT_COLOR, 0.26 * sqrt(heat));
  const GdkRGBA mark = ember_mark_color(ember_theme_get(self->palette.dark)->accent, 1);
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  if (heat >= 0.01) {
    gtk_snapshot_append_color(
        snapshot, &warm,
        &GRAPHENE_RECT_INIT(visible.x, box->top, visible.width, self->line_height));
  }
  if (box->row == self->row) {
    gtk_snapshot_append_color(snapshot, &mark,
                              &GRAPHENE_RECT_INIT(visible.x, box->top, 2, self->line_height));
  }
}

void
ember_listing_draw_layer(EmberListing *self, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  EmberRowBox box;

  for (gboolean more = ember_listing_first_box(self, &box); more;
       more = ember_listing_next_box(self, &box)) {
    if (layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT) {
      draw_heat(self, snapshot, &box);
      continue;
    }
    draw_calls(self, snapshot, &box);
    if (self->show_jumps && ember_sheet_get_row(self->sheet, box.row)->n_jumps > 0)
      draw_jumps(self, snapshot, &box);
  }
}

const EmberSiteCall *
ember_listing_pick_call(EmberListing *self, double widget_x, double widget_y)
{
  const EmberSheetRow *row;
  EmberRowBox box;
  int x;
  int y;

  gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, (int) widget_x,
                                        (int) widget_y, &x, &y);
  box = ember_listing_get_box(self, ember_listing_get_row_at(self, y));
  if (box.row >= ember_listing_count_rows(self))
    return NULL;
  row = ember_sheet_get_row(self->sheet, box.row);
  for (guint i = 0; i < ember_listing_count_call_rows(row) && !is_summary(row, i); i++) {
    g_autoptr(PangoLayout) layout = NULL;
    const graphene_rect_t bounds = get_call_bounds(self, &box, i, &layout);

    if (graphene_rect_contains_point(&bounds, &GRAPHENE_POINT_INIT(x, y)))
      return &row->site->calls[i];
  }
  return NULL;
}

GStrv
ember_listing_describe_calls(const EmberSheetRow *row, EmberDocument *document)
{
  const guint length = ember_listing_count_call_rows(row);
  GStrv texts = length > 0 ? g_new0(char *, length + 1) : NULL;

  for (guint i = 0; i < length; i++) {
    const EmberSiteCall *call = &row->site->calls[i];
    const guint more = row->site->n_calls - i;
    const char *name = ember_document_get_function_name(document, call->callee);
    g_autofree char *cut = ember_cut_text(name, MAX_NAME_CHARACTERS);

    texts[i] =
        is_summary(row, i)
            ? g_strdup_printf(ngettext("and %u more function", "and %u more functions", more), more)
            : ember_site_call_describe(call, cut);
  }
  return texts;
}

static void
describe_costs(const EmberSheet *sheet, const EmberSheetRow *row, GString *text)
{
  const EmberEvent *event = sheet->annotation->snapshot->event;
  const EmberSite *site = row->site != NULL ? row->site : &(EmberSite){ 0 };
  char first[EMBER_COST_TEXT_SIZE];
  char second[EMBER_COST_TEXT_SIZE];

  g_string_append_printf(
      text, _("Inclusive %s, self %s"),
      ember_cost_text(first, ember_sheet_scale(sheet, site->inclusive), event, EMBER_COST_NAMED),
      ember_cost_text(second, ember_sheet_scale(sheet, site->self), event, EMBER_COST_NAMED));
  if (sheet->second != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(
        text, _("Inclusive %s"),
        ember_cost_text(first, ember_sheet_scale(sheet, ember_sheet_row_get_second(row)),
                        sheet->second->snapshot->event, EMBER_COST_NAMED));
  }
  if (sheet->base != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Baseline %s, change %s"),
                           ember_cost_text(first, row->base, event, EMBER_COST_NAMED),
                           ember_cost_text(second, ember_sheet_get_change(sheet, row), event,
                                           EMBER_COST_NAMED | EMBER_COST_SIGNED));
  }
}

char *
ember_listing_describe_row(EmberListing *self, guint32 id)
{
  const EmberSheetRow *row =
      id < ember_listing_count_rows(self) ? ember_sheet_get_row(self->sheet, id) : NULL;
  const char *const *calls;
  GString *text;

  if (row == NULL || (row->site == NULL && row->second == NULL && row->base == 0))
    return NULL;
  text = g_string_new(NULL);
  describe_costs(self->sheet, row, text);
  for (calls = g_ptr_array_index(self->call_texts, id); calls != NULL && *calls != NULL; calls++)
    g_string_append_printf(text, "\n→ %s", *calls);
  for (guint32 i = 0; i < MIN(row->n_jumps, EMBER_LISTING_MAX_CALLS); i++) {
    g_autofree char *jump =
        ember_jump_describe(&row->jumps[i], &row->place, self->sheet->annotation->detail);

    g_string_append_printf(text, "\n↷ %s", jump);
  }
  return g_string_free(text, FALSE);
}
