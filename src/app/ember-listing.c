#include "ember-listing-private.h"
#include "ember-site-text.h"
#include "ember-widgets.h"

#include <adwaita.h>
#include <glib/gi18n.h>
#include <math.h>

#define LINE_SPACING 1
#define MAX_NAME_CHARACTERS 72
#define MAX_JUMP_NOTES 3U

enum {
  PROP_SHOW_JUMPS = 1
};
enum {
  FOLLOW,
  CALL_MENU,
  ROW_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberListing, ember_listing, GTK_SOURCE_TYPE_VIEW)

static GtkTextBuffer *
get_buffer(EmberListing *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static guint32
count_rows(EmberListing *self)
{
  return self->sheet != NULL ? self->sheet->rows->len : 0;
}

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

  gtk_text_buffer_get_iter_at_line(get_buffer(self), &iter, (int) row);
  gtk_text_view_get_line_yrange(GTK_TEXT_VIEW(self), &iter, &box.top, &box.height);
  return box;
}

static guint32
get_row_at(EmberListing *self, int y)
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
  *box = ember_listing_get_box(self, get_row_at(self, visible.y));
  return box->row < count_rows(self);
}

gboolean
ember_listing_next_box(EmberListing *self, EmberRowBox *box)
{
  GdkRectangle visible;

  gtk_text_view_get_visible_rect(GTK_TEXT_VIEW(self), &visible);
  /* A row that is not laid out yet has no height, and nor have those after it. */
  if (box->row + 1 >= count_rows(self) || box->height == 0 ||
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

  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &iter, (int) row, offset);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self), &iter, &place);
  return place.x;
}

/* Calls begin a little to the right of their row's code. */
static int
get_call_x(EmberListing *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &iter, (int) row,
                                          ember_sheet_get_row(self->sheet, row)->name_start);
  while (self->sheet->disassembly == NULL && !gtk_text_iter_ends_line(&iter) &&
         g_unichar_isspace(gtk_text_iter_get_char(&iter)))
    gtk_text_iter_forward_char(&iter);
  return get_x(self, row, gtk_text_iter_get_line_offset(&iter)) + self->line_height / 2;
}

/* For what is drawn beside the code: in the interface's font, which tells it from the code. */
static PangoLayout *
create_note(EmberListing *self, const char *text)
{
  GtkWidget *parent = gtk_widget_get_parent(GTK_WIDGET(self));
  PangoLayout *layout = gtk_widget_create_pango_layout(parent, text);
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();

  pango_attr_list_insert(attributes, pango_attr_scale_new(0.85));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  return layout;
}

static graphene_rect_t
get_call_bounds(EmberListing *self, const EmberRowBox *box, guint index, PangoLayout **layout)
{
  const char *const *texts = g_ptr_array_index(self->call_texts, box->row);
  int width;

  *layout = create_note(self, texts[index]);
  pango_layout_get_pixel_size(*layout, &width, NULL);
  return GRAPHENE_RECT_INIT(get_call_x(self, box->row),
                            box->top + (index + 1) * self->line_height + 1,
                            width + self->line_height + 8, self->line_height - 2);
}

static GdkRGBA
to_rgba(EmberColor color, double alpha)
{
  return (GdkRGBA){ (color >> 16) / 255.0F, (color >> 8 & 0xff) / 255.0F, (color & 0xff) / 255.0F,
                    (float) alpha };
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
  const GdkRGBA rgba = to_rgba(color, 1);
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
    const double dot = round(bounds.size.height / 2);

    if (!is_summary(row, i)) {
      draw_pill(snapshot, bounds, to_rgba(theme->accent, call == self->hovered ? 0.25 : 0.1));
      draw_pill(snapshot, GRAPHENE_RECT_INIT(bounds.origin.x + 5, middle - dot / 2, dot, dot),
                to_rgba(ember_palette_function_color(&self->palette, &functions[call->callee]), 1));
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
  g_autoptr(GString) text = g_string_new(NULL);
  g_autoptr(PangoLayout) layout = NULL;

  for (guint32 i = 0; i < shown; i++) {
    const EmberJump *jump = &row->jumps[i];
    g_autofree char *words = is_code ? ember_jump_describe_counts(jump)
                                     : ember_jump_describe(jump, &row->place, EMBER_BY_LINE);

    g_string_append_printf(text, "%s%s", i > 0 ? "  ·  " : "", words);
  }
  g_string_append(text, shown < row->n_jumps ? " …" : "");
  layout = create_note(self, text->str);
  draw_note(snapshot, layout,
            get_x(self, box->row, is_code ? row->code_end : G_MAXINT) + self->line_height,
            box->top + self->line_height / 2.0,
            box->row == self->row ? ember_theme_get(self->palette.dark)->accent
                                  : ember_theme_get(self->palette.dark)->dim_text);
}

static void
draw_heat(EmberListing *self, GtkSnapshot *snapshot, const EmberRowBox *box)
{
  const EmberSite *site = ember_sheet_get_row(self->sheet, box->row)->site;
  const double heat = site != NULL ? ember_listing_get_heat(self, site->inclusive) : 0;
  const GdkRGBA warm = to_rgba(0xf57c1f, 0.26 * sqrt(heat));
  const GdkRGBA mark = to_rgba(ember_theme_get(self->palette.dark)->accent, 1);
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

static void
ember_listing_snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  EmberListing *self = EMBER_LISTING(view);
  EmberRowBox box;

  GTK_TEXT_VIEW_CLASS(ember_listing_parent_class)->snapshot_layer(view, layer, snapshot);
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

static const EmberSiteCall *
pick_call(EmberListing *self, double widget_x, double widget_y)
{
  const EmberSheetRow *row;
  EmberRowBox box;
  int x;
  int y;

  gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, (int) widget_x,
                                        (int) widget_y, &x, &y);
  box = ember_listing_get_box(self, get_row_at(self, y));
  if (box.row >= count_rows(self))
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

static void
place_cursor(EmberListing *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(get_buffer(self), &iter, (int) row);
  gtk_text_buffer_place_cursor(get_buffer(self), &iter);
}

static void
on_pressed(EmberListing *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const EmberSiteCall *call = pick_call(self, x, y);
  const guint button = gtk_gesture_single_get_current_button(GTK_GESTURE_SINGLE(gesture));
  int buffer_y;

  if (call != NULL && (button == GDK_BUTTON_PRIMARY || button == GDK_BUTTON_SECONDARY)) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    if (button == GDK_BUTTON_PRIMARY)
      g_signal_emit(self, signals[FOLLOW], 0, call->callee);
    else
      g_signal_emit(self, signals[CALL_MENU], 0, call->callee, x, y);
  } else if (button == GDK_BUTTON_SECONDARY &&
             !gtk_text_buffer_get_has_selection(get_buffer(self))) {
    /* The context menu is about the row that was clicked. */
    gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, 0, (int) y,
                                          NULL, &buffer_y);
    place_cursor(self, get_row_at(self, buffer_y));
  }
}

static void
set_hovered(EmberListing *self, const EmberSiteCall *call)
{
  if (call == self->hovered)
    return;
  self->hovered = call;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), call != NULL ? "pointer" : "text");
  gtk_widget_set_tooltip_text(
      GTK_WIDGET(self),
      call != NULL ? self->sheet->annotation->snapshot->profile->functions[call->callee].name
                   : NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_motion(EmberListing *self, double x, double y)
{
  set_hovered(self, pick_call(self, x, y));
}

static void
on_leave(EmberListing *self)
{
  set_hovered(self, NULL);
}

static void
on_cursor_moved(EmberListing *self)
{
  GtkTextBuffer *buffer = get_buffer(self);
  g_autofree char *description = NULL;
  GtkTextIter iter;
  guint32 row;

  gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
  row = gtk_text_iter_get_line(&iter);
  row = row < count_rows(self) ? row : EMBER_NONE;
  if (row == self->row)
    return;
  self->row = row;
  description = ember_listing_describe_row(self, row);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description != NULL ? description : "", -1);
  gtk_widget_queue_draw(self->gutter);
  g_signal_emit(self, signals[ROW_CHANGED], 0);
}

static void
tag_text(EmberListing *self, const char *tag, guint32 row, int from, int to)
{
  GtkTextIter start;
  GtkTextIter end;

  if (from >= to)
    return;
  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &start, (int) row, from);
  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &end, (int) row, to);
  gtk_text_buffer_apply_tag_by_name(get_buffer(self), tag, &start, &end);
}

/* Tags are slow to apply, so rows get their colours as they come into sight. */
static void
style_rows_around(EmberListing *self, guint32 first)
{
  const guint32 screen = gtk_widget_get_height(GTK_WIDGET(self)) / MAX(self->line_height, 1) + 40;

  for (guint32 id = first - MIN(first, screen); id < MIN(first + screen, count_rows(self)); id++) {
    const EmberSheetRow *row = ember_sheet_get_row(self->sheet, id);

    if (self->styled[id])
      continue;
    self->styled[id] = TRUE;
    tag_text(self, "dim", id, 0, row->site != NULL ? row->name_start : row->code_end);
    if (row->site != NULL)
      tag_text(self, "name", id, row->name_start, row->name_end);
    tag_text(self, "remark", id, row->remark_start, G_MAXUINT16);
  }
}

static gboolean
style_rows_in_sight(gpointer data)
{
  EmberListing *self = data;
  EmberRowBox box;

  self->style_source = 0;
  if (ember_listing_first_box(self, &box))
    style_rows_around(self, box.row);
  return G_SOURCE_REMOVE;
}

/* GTK moves the adjustment while it lays out the text, and aborts if a tag changes meanwhile. */
static void
on_scrolled(EmberListing *self)
{
  if (self->gutter == NULL)
    return;
  if (self->style_source == 0)
    self->style_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, style_rows_in_sight, self, NULL);
  gtk_widget_queue_draw(self->gutter);
}

static void
on_adjustment_set(EmberListing *self)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));

  if (adjustment == NULL || self->gutter == NULL)
    return;
  g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(adjustment, "changed", G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
}

static GtkTextTag *
get_tag(EmberListing *self, const char *name)
{
  GtkTextTag *tag =
      gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(get_buffer(self)), name);

  return tag != NULL ? tag : gtk_text_buffer_create_tag(get_buffer(self), name, NULL);
}

/* The tag that leaves room for @n_calls under a row. */
static GtkTextTag *
get_room_tag(EmberListing *self, guint n_calls)
{
  const char name[] = { (char) ('0' + n_calls), '\0' };

  return get_tag(self, name);
}

static void
follow_font(EmberListing *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  if (self->line_height != height + 2 * LINE_SPACING) {
    self->line_height = height + 2 * LINE_SPACING;
    for (guint n_calls = 1; n_calls <= EMBER_LISTING_MAX_CALLS; n_calls++) {
      g_object_set(get_room_tag(self, n_calls), "pixels-below-lines",
                   LINE_SPACING + n_calls * self->line_height, NULL);
    }
  }
  g_clear_pointer(&self->labels, ember_labels_free);
  ember_listing_gutter_update(self);
}

static void
follow_theme(EmberListing *self)
{
  const gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  const GdkRGBA dim = to_rgba(ember_theme_get(dark)->dim_text, 1);

  self->palette.dark = dark;
  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(get_buffer(self)),
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 dark ? "Adwaita-dark" : "Adwaita"));
  g_object_set(get_tag(self, "dim"), "foreground-rgba", &dim, NULL);
  g_object_set(get_tag(self, "remark"), "foreground-rgba", &dim, "style", PANGO_STYLE_ITALIC, NULL);
  g_object_set(get_tag(self, "name"), "weight", PANGO_WEIGHT_BOLD, NULL);
  ember_listing_gutter_update(self);
}

static void
ember_listing_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS(ember_listing_parent_class)->css_changed(widget, change);
  if (EMBER_LISTING(widget)->gutter != NULL)
    follow_font(EMBER_LISTING(widget));
}

static gboolean
follow_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  ember_listing_follow(EMBER_LISTING(widget));
  return TRUE;
}

static void
clear_sheet(EmberListing *self)
{
  set_hovered(self, NULL);
  self->row = EMBER_NONE;
  g_clear_pointer(&self->sheet, ember_sheet_free);
  g_clear_pointer(&self->call_texts, g_ptr_array_unref);
  g_clear_pointer(&self->styled, g_free);
}

static void
ember_listing_constructed(GObject *object)
{
  EmberListing *self = EMBER_LISTING(object);

  G_OBJECT_CLASS(ember_listing_parent_class)->constructed(object);
  self->gutter = ember_listing_gutter_new(self);
  gtk_text_view_set_gutter(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_LEFT, self->gutter);
  gtk_text_buffer_set_enable_undo(get_buffer(self), FALSE);
  gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(get_buffer(self)), FALSE);

  g_signal_connect(self, "notify::vadjustment", G_CALLBACK(on_adjustment_set), NULL);
  g_signal_connect_object(get_buffer(self), "notify::cursor-position", G_CALLBACK(on_cursor_moved),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme),
                          self, G_CONNECT_SWAPPED);
  follow_theme(self);
}

static void
ember_listing_dispose(GObject *object)
{
  EmberListing *self = EMBER_LISTING(object);

  clear_sheet(self);
  g_clear_handle_id(&self->style_source, g_source_remove);
  g_clear_pointer(&self->labels, ember_labels_free);
  if (self->heading != NULL)
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->heading), NULL, NULL, NULL);
  g_clear_weak_pointer(&self->heading);
  self->gutter = NULL;
  G_OBJECT_CLASS(ember_listing_parent_class)->dispose(object);
}

static void
ember_listing_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, EMBER_LISTING(object)->show_jumps);
}

static void
ember_listing_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_LISTING(object)->show_jumps = g_value_get_boolean(value);
  ember_listing_gutter_update(EMBER_LISTING(object));
  gtk_widget_queue_draw(GTK_WIDGET(object));
}

static void
ember_listing_class_init(EmberListingClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_source_init();
  object_class->constructed = ember_listing_constructed;
  object_class->dispose = ember_listing_dispose;
  object_class->get_property = ember_listing_get_property;
  object_class->set_property = ember_listing_set_property;
  widget_class->css_changed = ember_listing_css_changed;
  GTK_TEXT_VIEW_CLASS(klass)->snapshot_layer = ember_listing_snapshot_layer;

  g_object_class_install_property(object_class, PROP_SHOW_JUMPS,
                                  g_param_spec_boolean("show-jumps", NULL, NULL, FALSE,
                                                       G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  signals[FOLLOW] = g_signal_new("follow", EMBER_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                 NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[CALL_MENU] =
      g_signal_new("call-menu", EMBER_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                   G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  signals[ROW_CHANGED] = g_signal_new("row-changed", EMBER_TYPE_LISTING, G_SIGNAL_RUN_LAST, 0, NULL,
                                      NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, follow_by_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, 0, follow_by_key, NULL);
}

static void
ember_listing_init(EmberListing *self)
{
  GtkGesture *click = gtk_gesture_click_new();
  GtkEventController *motion = gtk_event_controller_motion_new();

  self->row = EMBER_NONE;
  g_object_set(self, "editable", FALSE, "monospace", TRUE, "accepts-tab", FALSE, "tab-width", 4,
               "left-margin", 8, "bottom-margin", 24, "pixels-above-lines", LINE_SPACING,
               "pixels-below-lines", LINE_SPACING, NULL);
  /* Code reads from left to right in every language. */
  gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), 0);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(click, "pressed", G_CALLBACK(on_pressed), self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);
}

static GStrv
describe_calls(const EmberSheetRow *row, EmberDocument *document)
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

void
ember_listing_redraw(EmberListing *self, EmberDocument *document)
{
  self->percent = ember_document_get_percent(document);
  self->percent_of_function = ember_document_get_percent_of_parent(document);
  self->palette.by = ember_document_get_color_by(document);
  g_clear_pointer(&self->call_texts, g_ptr_array_unref);
  self->call_texts = g_ptr_array_new_with_free_func((GDestroyNotify) g_strfreev);
  for (guint32 row = 0; row < count_rows(self); row++)
    g_ptr_array_add(self->call_texts,
                    describe_calls(ember_sheet_get_row(self->sheet, row), document));
  ember_listing_gutter_update(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static GtkSourceLanguage *
guess_language(const EmberSheet *sheet)
{
  GtkSourceLanguageManager *manager = gtk_source_language_manager_get_default();
  g_autofree char *name = NULL;

  if (sheet == NULL || sheet->source == NULL)
    return NULL;
  name = g_path_get_basename(sheet->source->path);
  /* The headers of the C++ library have no ending, or one that could be C's. */
  if (strstr(sheet->source->path, "/c++/") != NULL)
    return gtk_source_language_manager_get_language(manager, "cpp");
  return gtk_source_language_manager_guess_language(manager, name, NULL);
}

static void
make_room_for_calls(EmberListing *self)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
  for (guint n_calls = 1; n_calls <= EMBER_LISTING_MAX_CALLS; n_calls++)
    gtk_text_buffer_remove_tag(get_buffer(self), get_room_tag(self, n_calls), &start, &end);
  for (guint32 row = 0; row < count_rows(self); row++) {
    const guint n_calls = ember_listing_count_call_rows(ember_sheet_get_row(self->sheet, row));

    if (n_calls == 0)
      continue;
    gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int) row);
    end = start;
    gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(get_buffer(self), get_room_tag(self, n_calls), &start, &end);
  }
}

void
ember_listing_set_sheet(EmberListing *self, EmberSheet *sheet, EmberDocument *document)
{
  GtkTextBuffer *buffer = get_buffer(self);
  /* Source that stays keeps its highlighting and its place on screen. */
  const gboolean keeps_text = sheet != NULL && self->sheet != NULL && sheet->source != NULL &&
                              g_string_equal(sheet->text, self->sheet->text);

  clear_sheet(self);
  if (!keeps_text) {
    gtk_text_buffer_set_text(buffer, "", 0);
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer), guess_language(sheet));
    if (sheet != NULL) {
      gtk_text_buffer_set_text(buffer, sheet->text->str, (int) sheet->text->len);
      /* A tag needs a character, also on a last row that is empty. */
      gtk_text_buffer_insert_at_cursor(buffer, " ", 1);
      place_cursor(self, 0);
    }
  }
  self->sheet = sheet;
  self->styled = g_new0(guint8, count_rows(self));
  ember_listing_redraw(self, document);
  make_room_for_calls(self);
  on_cursor_moved(self);
  on_scrolled(self);
}

const EmberSheet *
ember_listing_get_sheet(EmberListing *self)
{
  return self->sheet;
}

guint32
ember_listing_get_row(EmberListing *self)
{
  return self->row;
}

void
ember_listing_go_to_row(EmberListing *self, guint32 row)
{
  if (row >= count_rows(self))
    return;
  place_cursor(self, row);
  style_rows_around(self, row);
  gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self), gtk_text_buffer_get_insert(get_buffer(self)), 0,
                               TRUE, 1, 0.4);
}

void
ember_listing_follow(EmberListing *self)
{
  const EmberSheetRow *row =
      self->row != EMBER_NONE ? ember_sheet_get_row(self->sheet, self->row) : NULL;

  if (row != NULL && ember_listing_count_call_rows(row) > 0)
    g_signal_emit(self, signals[FOLLOW], 0, row->site->calls[0].callee);
  else if (row != NULL && row->n_jumps > 0)
    ember_listing_go_to_row(self, ember_sheet_find(self->sheet, &row->jumps[0].target));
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
    g_string_append_printf(text, _("Inclusive %s"),
                           ember_cost_text(first, ember_sheet_scale(sheet, row->second),
                                           sheet->second->event, EMBER_COST_NAMED));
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
  const EmberSheetRow *row = id < count_rows(self) ? ember_sheet_get_row(self->sheet, id) : NULL;
  const char *const *calls;
  GString *text;

  if (row == NULL || (row->site == NULL && row->second == 0 && row->base == 0))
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
