/* The listing's rows: where they are, what is drawn under and beside their text, and how they read
 * in words. */
#include "ember-call-site-text.h"
#include "ember-listing-view-private.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_NAME_CHARACTERS 72
#define MAX_JUMP_NOTES 3U
/* In line heights: less than this of a note would say nothing. */
#define LEAST_NOTE_WIDTH 4

guint
ember_listing_view_count_call_rows(const EmberListingRow *row)
{
  return row->entry != NULL ? MIN(row->entry->n_calls, EMBER_LISTING_VIEW_MAX_CALLS) : 0;
}

static gboolean
is_summary(const EmberListingRow *row, guint index)
{
  return index == EMBER_LISTING_VIEW_MAX_CALLS - 1 &&
         row->entry->n_calls > EMBER_LISTING_VIEW_MAX_CALLS;
}

gboolean
ember_listing_view_get_call_cost(const EmberListingRow *row, guint index, gint64 *cost)
{
  *cost = row->entry->calls[index].cost;
  return !is_summary(row, index) && !row->entry->calls[index].recursive;
}

gboolean
ember_listing_view_get_second_call_cost(const EmberListingRow *row, guint index, gint64 *cost)
{
  for (guint32 i = 0; row->second != NULL && i < row->second->n_calls; i++) {
    const EmberCallSite *call = &row->second->calls[i];

    if (call->callee == row->entry->calls[index].callee) {
      *cost = call->cost;
      return !is_summary(row, index) && !call->recursive && call->cost != 0;
    }
  }
  return FALSE;
}

double
ember_listing_view_get_heat(EmberListingView *self, gint64 cost)
{
  const EmberAnnotation *annotation = self->listing->annotation;
  const double whole = annotation->snapshot->costs[annotation->function].inclusive;

  return whole != 0 ? MIN(fabs(cost / whole), 1) : 0;
}

EmberRowBox
ember_listing_view_get_box(EmberListingView *self, guint32 row)
{
  EmberRowBox box = { row };
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(ember_listing_view_get_buffer(self), &iter, (int) row);
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &iter, &box.top, &box.height);
  return box;
}

guint32
ember_listing_view_get_row_at(EmberListingView *self, int y)
{
  GtkTextIter iter;

  gtk_text_view_get_line_at_y(GTK_TEXT_VIEW(self), &iter, y, NULL);
  return gtk_text_iter_get_line(&iter);
}

gboolean
ember_listing_view_first_box(EmberListingView *self, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  *box = ember_listing_view_get_box(self, ember_listing_view_get_row_at(self, visible.y));
  return box->row < ember_listing_view_count_rows(self);
}

gboolean
ember_listing_view_next_box(EmberListingView *self, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  /* A row that is not laid out yet has no height, and nor have those after it. */
  if (box->row + 1 >= ember_listing_view_count_rows(self) || box->height == 0 ||
      box->top + box->height >= visible.y + visible.height)
    return FALSE;
  *box = ember_listing_view_get_box(self, box->row + 1);
  return TRUE;
}

/* Where a row's character number @offset begins; past its end, where it ends. */
static int
get_x(EmberListingView *self, guint32 row, int offset)
{
  GdkRectangle place;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(ember_listing_view_get_buffer(self), &iter, (int) row,
                                          offset);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &iter, &place);
  return place.x;
}

/* Calls begin a little to the right of their row's code. */
static int
get_call_x(EmberListingView *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(ember_listing_view_get_buffer(self), &iter, (int) row,
                                          ember_listing_get_row(self->listing, row)->name_start);
  while (self->listing->source != NULL && !gtk_text_iter_ends_line(&iter) &&
         g_unichar_isspace(gtk_text_iter_get_char(&iter)))
    gtk_text_iter_forward_char(&iter);
  return get_x(self, row, gtk_text_iter_get_line_offset(&iter)) + self->line_height / 2;
}

/* What is left to the right of @x. Notes are no part of the text, so scrolling may not reach them.
 */
static int
get_room(EmberListingView *self, int x)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  return visible.x + visible.width - self->line_height / 2 - x;
}

/* For what is drawn beside the code: in the interface's font, which tells it from the code. */
static PangoLayout *
create_note(EmberListingView *self, const char *text, int room)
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
get_call_bounds(EmberListingView *self, const EmberRowBox *box, guint index, PangoLayout **layout)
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
draw_calls(EmberListingView *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberListingRow *row = ember_listing_get_row(self->listing, box->row);
  const EmberTheme *theme = ember_theme_get(self->palette.dark);
  const EmberFunctionInfo *functions = self->listing->annotation->snapshot->profile->functions;

  for (guint i = 0; i < ember_listing_view_count_call_rows(row); i++) {
    const EmberCallSite *call = &row->entry->calls[i];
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
draw_jumps(EmberListingView *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberListingRow *row = ember_listing_get_row(self->listing, box->row);
  const gboolean is_code = self->listing->disassembly != NULL;
  const guint32 shown = MIN(row->n_jumps, is_code ? 1 : MAX_JUMP_NOTES);
  const int x = get_x(self, box->row, is_code ? row->code_end : G_MAXINT) + self->line_height;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(PangoLayout) layout = NULL;

  if (get_room(self, x) < LEAST_NOTE_WIDTH * self->line_height)
    return;
  for (guint32 i = 0; i < shown; i++) {
    const EmberJump *jump = &row->jumps[i];
    g_autofree char *words = is_code ? ember_jump_describe_counts(jump)
                                     : ember_jump_describe(jump, &row->position, EMBER_DETAIL_LINE);

    g_string_append_printf(text, "%s%s", i > 0 ? "  ·  " : "", words);
  }
  g_string_append(text, shown < row->n_jumps ? " …" : "");
  layout = create_note(self, text->str, get_room(self, x));
  draw_note(snapshot, layout, x, box->top + self->line_height / 2.0,
            box->row == self->row ? ember_theme_get(self->palette.dark)->accent
                                  : ember_theme_get(self->palette.dark)->dim_text);
}

static void
draw_heat(EmberListingView *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberAnnotationEntry *entry = ember_listing_get_row(self->listing, box->row)->entry;
  const double heat = entry != NULL ? ember_listing_view_get_heat(self, entry->inclusive) : 0;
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
ember_listing_view_draw_layer(EmberListingView *self, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  EmberRowBox box;

  for (gboolean more = ember_listing_view_first_box(self, &box); more;
       more = ember_listing_view_next_box(self, &box)) {
    if (layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT) {
      draw_heat(self, snapshot, &box);
      continue;
    }
    draw_calls(self, snapshot, &box);
    if (self->show_jumps && ember_listing_get_row(self->listing, box.row)->n_jumps > 0)
      draw_jumps(self, snapshot, &box);
  }
}

const EmberCallSite *
ember_listing_view_pick_call(EmberListingView *self, double widget_x, double widget_y)
{
  const EmberListingRow *row;
  EmberRowBox box;
  int x;
  int y;

  gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, (int) widget_x,
                                        (int) widget_y, &x, &y);
  box = ember_listing_view_get_box(self, ember_listing_view_get_row_at(self, y));
  if (box.row >= ember_listing_view_count_rows(self))
    return NULL;
  row = ember_listing_get_row(self->listing, box.row);
  for (guint i = 0; i < ember_listing_view_count_call_rows(row) && !is_summary(row, i); i++) {
    g_autoptr(PangoLayout) layout = NULL;
    const graphene_rect_t bounds = get_call_bounds(self, &box, i, &layout);

    if (graphene_rect_contains_point(&bounds, &GRAPHENE_POINT_INIT(x, y)))
      return &row->entry->calls[i];
  }
  return NULL;
}

GStrv
ember_listing_view_describe_calls(const EmberListingRow *row, EmberDocument *document)
{
  const guint length = ember_listing_view_count_call_rows(row);
  GStrv texts = length > 0 ? g_new0(char *, length + 1) : NULL;

  for (guint i = 0; i < length; i++) {
    const EmberCallSite *call = &row->entry->calls[i];
    const guint more = row->entry->n_calls - i;
    const char *name = ember_document_get_function_name(document, call->callee);
    g_autofree char *cut = ember_cut_text(name, MAX_NAME_CHARACTERS);

    texts[i] =
        is_summary(row, i)
            ? g_strdup_printf(ngettext("and %u more function", "and %u more functions", more), more)
            : ember_call_site_describe(call, cut);
  }
  return texts;
}

static void
describe_costs(const EmberListing *listing, const EmberListingRow *row, GString *text)
{
  const EmberEvent *event = listing->annotation->snapshot->event;
  const EmberAnnotationEntry *entry =
      row->entry != NULL ? row->entry : &(EmberAnnotationEntry){ 0 };
  char first[EMBER_COST_TEXT_SIZE];
  char second[EMBER_COST_TEXT_SIZE];

  g_string_append_printf(
      text, _("Inclusive %s, self %s"),
      ember_cost_text(first, ember_listing_scale(listing, entry->inclusive), event,
                      EMBER_COST_NAMED),
      ember_cost_text(second, ember_listing_scale(listing, entry->self), event, EMBER_COST_NAMED));
  if (listing->second != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(
        text, _("Inclusive %s"),
        ember_cost_text(first, ember_listing_scale(listing, ember_listing_row_get_second(row)),
                        listing->second->snapshot->event, EMBER_COST_NAMED));
  }
  if (listing->base != NULL) {
    g_string_append_c(text, '\n');
    g_string_append_printf(text, _("Baseline %s, change %s"),
                           ember_cost_text(first, row->base, event, EMBER_COST_NAMED),
                           ember_cost_text(second, ember_listing_get_change(listing, row), event,
                                           EMBER_COST_NAMED | EMBER_COST_SIGNED));
  }
}

char *
ember_listing_view_describe_row(EmberListingView *self, guint32 id)
{
  const EmberListingRow *row =
      id < ember_listing_view_count_rows(self) ? ember_listing_get_row(self->listing, id) : NULL;
  const char *const *calls;
  GString *text;

  if (row == NULL || (row->entry == NULL && row->second == NULL && row->base == 0))
    return NULL;
  text = g_string_new(NULL);
  describe_costs(self->listing, row, text);
  for (calls = g_ptr_array_index(self->call_texts, id); calls != NULL && *calls != NULL; calls++)
    g_string_append_printf(text, "\n→ %s", *calls);
  for (guint32 i = 0; i < MIN(row->n_jumps, EMBER_LISTING_VIEW_MAX_CALLS); i++) {
    g_autofree char *jump =
        ember_jump_describe(&row->jumps[i], &row->position, self->listing->annotation->detail);

    g_string_append_printf(text, "\n↷ %s", jump);
  }
  return g_string_free(text, FALSE);
}
