#include "ember-listing-notes.h"

#include "ember-call-site-text.h"
#include "ember-marks.h"
#include "ember-row-box.h"

#include <math.h>

#define MAX_JUMP_NOTES 3U
/* In line heights. A narrower note would be cut before it says anything. */
#define LEAST_NOTE_WIDTH 4

static const EmberListing *
get_listing(const EmberListingNotes *self)
{
  return ember_listing_text_get_listing(self->text);
}

/* Where a row's character number @offset begins; past its end, where it ends. */
static int
get_x(const EmberListingNotes *self, guint32 row, int offset)
{
  GdkRectangle location;
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(gtk_text_view_get_buffer(self->view), &iter, (int) row,
                                          offset);
  gtk_text_view_get_iter_location(self->view, &iter, &location);
  return location.x;
}

/* Calls begin a little to the right of their row's code. */
static int
get_call_x(const EmberListingNotes *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(
      gtk_text_view_get_buffer(self->view), &iter, (int) row,
      ember_listing_get_row(get_listing(self), row)->name_start);
  while (get_listing(self)->source != NULL && !gtk_text_iter_ends_line(&iter) &&
         g_unichar_isspace(gtk_text_iter_get_char(&iter)))
    gtk_text_iter_forward_char(&iter);
  return get_x(self, row, gtk_text_iter_get_line_offset(&iter)) + self->style.line_height / 2;
}

/* The width on screen to the right of @x. A note must fit there, as the view only scrolls as far as
 * its text goes. */
static int
get_room(const EmberListingNotes *self, int x)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(self->view, &visible);
  return visible.x + visible.width - self->style.line_height / 2 - x;
}

/* For what is drawn beside the code: in the interface's font, which tells it from the code. */
static PangoLayout *
create_note(const EmberListingNotes *self, const char *text, int room)
{
  GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self->view));
  PangoLayout *layout = gtk_widget_create_pango_layout(parent, text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  int width;

  pango_attr_list_insert(attributes, pango_attr_scale_new(0.85));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_get_pixel_size(layout, &width, NULL);
  if (width > room) {
    pango_layout_set_width(layout,
                           MAX(room, LEAST_NOTE_WIDTH * self->style.line_height) * PANGO_SCALE);
    pango_layout_set_ellipsize(layout, PANGO_ELLIPSIZE_END);
  }
  return layout;
}

static graphene_rect_t
get_call_bounds(const EmberListingNotes *self, const EmberRowBox *box, guint index,
                PangoLayout **layout)
{
  const int x = get_call_x(self, box->row);
  const int padding = self->style.line_height + 8;
  int width;

  *layout = create_note(self, ember_listing_text_get_call(self->text, box->row, index),
                        get_room(self, x + padding));
  pango_layout_get_pixel_size(*layout, &width, NULL);
  return GRAPHENE_RECT_INIT(x, box->top + (index + 1) * self->style.line_height + 1,
                            width + padding, self->style.line_height - 2);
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
draw_calls(const EmberListingNotes *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberListingRow *row = ember_listing_get_row(get_listing(self), box->row);
  const EmberTheme *theme = ember_theme_get(self->style.palette.dark);
  const EmberProfile *profile = get_listing(self)->annotation->snapshot->profile;

  for (guint i = 0; i < ember_count_call_rows(row); i++) {
    const EmberCallSite *call = &row->entry->calls[i];
    g_autoptr(PangoLayout) layout = NULL;
    const graphene_rect_t bounds = get_call_bounds(self, box, i, &layout);
    const double middle = bounds.origin.y + bounds.size.height / 2;
    const double dot = round(bounds.size.height / 2.0);

    if (!ember_call_row_is_summary(row, i)) {
      draw_pill(snapshot, bounds,
                ember_mark_color(theme->accent, call == self->hovered ? 0.25 : 0.1));
      draw_pill(snapshot, GRAPHENE_RECT_INIT(bounds.origin.x + 5, middle - dot / 2, dot, dot),
                ember_mark_color(
                    ember_palette_get_color(&self->style.palette, profile, call->callee), 1));
    }
    draw_note(snapshot, layout, bounds.origin.x + self->style.line_height, middle,
              ember_call_row_is_summary(row, i) ? theme->dim_text : theme->accent);
  }
}

static void
draw_jumps(const EmberListingNotes *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberListingRow *row = ember_listing_get_row(get_listing(self), box->row);
  const gboolean is_code = get_listing(self)->disassembly != NULL;
  const guint32 shown = MIN(row->n_jumps, is_code ? 1 : MAX_JUMP_NOTES);
  const int x = get_x(self, box->row, is_code ? row->code_end : G_MAXINT) + self->style.line_height;
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(PangoLayout) layout = NULL;

  if (get_room(self, x) < LEAST_NOTE_WIDTH * self->style.line_height)
    return;
  for (guint32 i = 0; i < shown; i++) {
    const EmberJump *jump = &row->jumps[i];
    g_autofree char *words = is_code ? ember_jump_describe_counts(jump)
                                     : ember_jump_describe(jump, &row->position, EMBER_DETAIL_LINE);

    g_string_append_printf(text, "%s%s", i > 0 ? "  ·  " : "", words);
  }
  g_string_append(text, shown < row->n_jumps ? " …" : "");
  layout = create_note(self, text->str, get_room(self, x));
  draw_note(snapshot, layout, x, box->top + self->style.line_height / 2.0,
            box->row == self->style.cursor_row
                ? ember_theme_get(self->style.palette.dark)->accent
                : ember_theme_get(self->style.palette.dark)->dim_text);
}

static void
draw_heat(const EmberListingNotes *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberAnnotationEntry *entry = ember_listing_get_row(get_listing(self), box->row)->entry;
  const double heat =
      entry != NULL
          ? ember_listing_text_get_heat(self->text, EMBER_GUTTER_INCLUSIVE, entry->inclusive)
          : 0;
  const GdkRGBA warm = ember_mark_color(EMBER_HEAT_COLOR, 0.26 * sqrt(heat));
  const GdkRGBA mark = ember_mark_color(ember_theme_get(self->style.palette.dark)->accent, 1);
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(self->view, &visible);
  if (heat >= 0.01) {
    gtk_snapshot_append_color(
        snapshot, &warm,
        &GRAPHENE_RECT_INIT(visible.x, box->top, visible.width, self->style.line_height));
  }
  if (box->row == self->style.cursor_row) {
    gtk_snapshot_append_color(snapshot, &mark,
                              &GRAPHENE_RECT_INIT(visible.x, box->top, 2, self->style.line_height));
  }
}

void
ember_listing_notes_draw(const EmberListingNotes *self, GtkTextViewLayer layer,
                         GtkSnapshot *snapshot)
{
  const guint32 n_rows = get_listing(self)->rows->len;
  EmberRowBox box;

  for (gboolean more = ember_row_box_first(self->view, n_rows, &box); more;
       more = ember_row_box_next(self->view, n_rows, &box)) {
    if (layer == GTK_TEXT_VIEW_LAYER_BELOW_TEXT) {
      draw_heat(self, snapshot, &box);
      continue;
    }
    draw_calls(self, snapshot, &box);
    if (self->style.show_jumps && ember_listing_get_row(get_listing(self), box.row)->n_jumps > 0)
      draw_jumps(self, snapshot, &box);
  }
}

const EmberCallSite *
ember_listing_notes_pick_call(const EmberListingNotes *self, double widget_x, double widget_y)
{
  const EmberListingRow *row;
  EmberRowBox box;
  int x;
  int y;

  gtk_text_view_window_to_buffer_coords(self->view, GTK_TEXT_WINDOW_WIDGET, (int) widget_x,
                                        (int) widget_y, &x, &y);
  box = ember_row_box_at(self->view, y);
  if (box.row >= get_listing(self)->rows->len)
    return NULL;
  row = ember_listing_get_row(get_listing(self), box.row);
  for (guint i = 0; i < ember_count_call_rows(row) && !ember_call_row_is_summary(row, i); i++) {
    g_autoptr(PangoLayout) layout = NULL;
    const graphene_rect_t bounds = get_call_bounds(self, &box, i, &layout);

    if (graphene_rect_contains_point(&bounds, &GRAPHENE_POINT_INIT(x, y)))
      return &row->entry->calls[i];
  }
  return NULL;
}
