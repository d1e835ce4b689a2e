#include "ember-listing-view-private.h"

#include "ember-tooltip-text.h"

#define LINE_SPACING 1
#define CURSOR_HEIGHT 0.35 /* where a row that is gone to ends up, from the top */

enum {
  PROP_SHOW_JUMPS = 1
};
enum {
  FOLLOW,
  MENU,
  ROW_CHANGED,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberListingView, ember_listing_view, GTK_SOURCE_TYPE_VIEW)

static void
ember_listing_view_snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  GTK_TEXT_VIEW_CLASS(ember_listing_view_parent_class)->snapshot_layer(view, layer, snapshot);
  ember_listing_view_draw_layer(EMBER_LISTING_VIEW(view), layer, snapshot);
}

static void
place_cursor(EmberListingView *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(ember_listing_view_get_buffer(self), &iter, (int) row);
  gtk_text_buffer_place_cursor(ember_listing_view_get_buffer(self), &iter);
}

static void
on_primary_click(EmberListingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const EmberCallSite *call = ember_listing_view_pick_call(self, x, y);

  if (call != NULL) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    g_signal_emit(self, signals[FOLLOW], 0, call->callee);
  }
}

/* The text view's own menu is all about editing, so it never gets this click. */
static void
on_secondary_click(EmberListingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const EmberCallSite *call = ember_listing_view_pick_call(self, x, y);
  int buffer_y;

  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, 0, (int) y,
                                        NULL, &buffer_y);
  if (!gtk_text_buffer_get_has_selection(ember_listing_view_get_buffer(self)))
    place_cursor(self, ember_listing_view_get_row_at(self, buffer_y));
  g_signal_emit(self, signals[MENU], 0, call != NULL ? call->callee : EMBER_NONE, x, y);
}

static void
pop_up_menu(GtkWidget *widget, const char *action, GVariant *parameter)
{
  GdkRectangle cursor;
  int x;
  int y;

  gtk_text_view_get_cursor_locations(GTK_TEXT_VIEW(widget), NULL, &cursor, NULL);
  gtk_text_view_buffer_to_window_coords(GTK_TEXT_VIEW(widget), GTK_TEXT_WINDOW_WIDGET, cursor.x,
                                        cursor.y + cursor.height, &x, &y);
  g_signal_emit(widget, signals[MENU], 0, EMBER_NONE, (double) x,
                (double) CLAMP(y, 0, gtk_widget_get_height(widget)));
}

static void
set_hovered(EmberListingView *self, const EmberCallSite *call)
{
  if (call == self->hovered)
    return;
  self->hovered = call;
  gtk_widget_set_cursor_from_name(GTK_WIDGET(self), call != NULL ? "pointer" : "text");
  ember_set_tooltip(self,
                    call != NULL
                        ? self->listing->annotation->snapshot->profile->functions[call->callee].name
                        : NULL);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static void
on_motion(EmberListingView *self, double x, double y)
{
  set_hovered(self, ember_listing_view_pick_call(self, x, y));
}

static void
on_leave(EmberListingView *self)
{
  set_hovered(self, NULL);
}

static void
on_cursor_moved(EmberListingView *self)
{
  GtkTextBuffer *buffer = ember_listing_view_get_buffer(self);
  g_autofree char *description = NULL;
  GtkTextIter iter;
  guint32 row;

  gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
  row = gtk_text_iter_get_line(&iter);
  row = row < ember_listing_view_count_rows(self) ? row : EMBER_NONE;
  if (row == self->row)
    return;
  self->row = row;
  description = ember_listing_view_describe_row(self, row);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description != NULL ? description : "", -1);
  gtk_widget_queue_draw(self->gutter);
  g_signal_emit(self, signals[ROW_CHANGED], 0);
}

static void
tag_text(EmberListingView *self, const char *tag, guint32 row, int from, int to)
{
  GtkTextIter start;
  GtkTextIter end;

  if (from >= to)
    return;
  gtk_text_buffer_get_iter_at_line_offset(ember_listing_view_get_buffer(self), &start, (int) row,
                                          from);
  gtk_text_buffer_get_iter_at_line_offset(ember_listing_view_get_buffer(self), &end, (int) row, to);
  gtk_text_buffer_apply_tag_by_name(ember_listing_view_get_buffer(self), tag, &start, &end);
}

/* A text view lays out changed text when idle, when allocated, or else as it is painted. A frame
 * can come before the idle time, and then that is too late for the scroll bars: GTK warns. New
 * heights ask for a resize, which is safe only while all its parents are being allocated too. */
static void
lay_out_before_painting(EmberListingView *self)
{
  gtk_widget_queue_resize(GTK_WIDGET(self));
}

/* Tags are slow to apply, so rows get their colours as they come into sight. GtkSourceView would
 * add its own while it draws, which is too late for the scroll bars to follow a change of width. */
static void
style_rows_around(EmberListingView *self, guint32 first)
{
  const guint32 screen = gtk_widget_get_height(GTK_WIDGET(self)) / MAX(self->line_height, 1) + 40;
  GtkTextBuffer *buffer = ember_listing_view_get_buffer(self);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_line(buffer, &start, (int) (first - MIN(first, screen)));
  gtk_text_buffer_get_iter_at_line(buffer, &end, (int) (first + screen));
  gtk_source_buffer_ensure_highlight(GTK_SOURCE_BUFFER(buffer), &start, &end);
  for (guint32 id = first - MIN(first, screen);
       id < MIN(first + screen, ember_listing_view_count_rows(self)); id++) {
    const EmberListingRow *row = ember_listing_get_row(self->listing, id);

    if (self->styled[id])
      continue;
    self->styled[id] = TRUE;
    lay_out_before_painting(self);
    tag_text(self, "dim", id, 0, row->entry != NULL ? row->name_start : row->code_end);
    if (row->entry != NULL)
      tag_text(self, "name", id, row->name_start, row->name_end);
    tag_text(self, "remark", id, row->remark_start, G_MAXUINT16);
  }
}

static void
jump_to_cursor(EmberListingView *self)
{
  const int above = (int) (CURSOR_HEIGHT * gtk_widget_get_height(GTK_WIDGET(self)));

  if (self->row != EMBER_NONE)
    gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self)),
                             ember_listing_view_get_box(self, self->row).top - above);
}

static gboolean
follow_scrolling(gpointer data)
{
  EmberListingView *self = data;
  EmberRowBox box;

  if (self->scroll == EMBER_SCROLL_HELD)
    jump_to_cursor(self);
  self->style_source = 0;
  if (ember_listing_view_first_box(self, &box))
    style_rows_around(self, box.row);
  return G_SOURCE_REMOVE;
}

/* GTK moves the adjustment while it lays out the text, and aborts if a tag changes meanwhile. */
static void
on_scrolled(EmberListingView *self)
{
  if (self->gutter == NULL)
    return;
  if (self->style_source == 0)
    self->style_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_scrolling, self, NULL);
  gtk_widget_queue_draw(self->gutter);
}

static void
on_adjustment_set(EmberListingView *self)
{
  GtkAdjustment *adjustment = gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self));

  if (adjustment == NULL || self->gutter == NULL)
    return;
  g_signal_connect_object(adjustment, "value-changed", G_CALLBACK(on_scrolled), self,
                          G_CONNECT_SWAPPED);
  g_signal_connect_object(adjustment, "changed", G_CALLBACK(on_scrolled), self, G_CONNECT_SWAPPED);
}

static GtkTextTag *
get_tag(EmberListingView *self, const char *name)
{
  GtkTextTag *tag = gtk_text_tag_table_lookup(
      gtk_text_buffer_get_tag_table(ember_listing_view_get_buffer(self)), name);

  return tag != NULL ? tag
                     : gtk_text_buffer_create_tag(ember_listing_view_get_buffer(self), name, NULL);
}

/* The tag that leaves room for @n_calls under a row. */
static GtkTextTag *
get_room_tag(EmberListingView *self, guint n_calls)
{
  const char name[] = { (char) ('0' + n_calls), '\0' };

  return get_tag(self, name);
}

static gboolean
release_scroll(gpointer data)
{
  EmberListingView *self = data;

  self->scroll = EMBER_SCROLL_DONE;
  self->scroll_source = 0;
  return G_SOURCE_REMOVE;
}

/* A text view lays out the rows around a far place only for a scroll that is pending when its text
 * has just changed, and then glides there slowly. So: change a tag, ask, let it work, and jump. It
 * loses its place as it lays out the rest, so that place is held until it has nothing left to do.
 */
static gboolean
continue_scroll(gpointer data)
{
  EmberListingView *self = data;
  GtkTextBuffer *buffer = ember_listing_view_get_buffer(self);
  GtkTextIter start;
  GtkTextIter end;

  if (self->row != EMBER_NONE && self->scroll == EMBER_SCROLL_WANTED) {
    style_rows_around(self, self->row);
    gtk_text_buffer_get_iter_at_line(buffer, &start, (int) self->row);
    end = start;
    gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(buffer, get_room_tag(self, 0), &start, &end);
    gtk_text_buffer_remove_tag(buffer, get_room_tag(self, 0), &start, &end);
    gtk_text_view_scroll_to_mark(GTK_TEXT_VIEW(self), gtk_text_buffer_get_insert(buffer), 0, TRUE,
                                 1, CURSOR_HEIGHT);
    lay_out_before_painting(self);
    self->scroll = EMBER_SCROLL_ASKED;
    return G_SOURCE_CONTINUE;
  }
  self->scroll = EMBER_SCROLL_HELD;
  self->scroll_source = g_idle_add_full(G_PRIORITY_LOW, release_scroll, self, NULL);
  gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self)), 0);
  jump_to_cursor(self);
  return G_SOURCE_REMOVE;
}

/* Once it has a size; after the text view's own work, and before the next frame. */
static void
schedule_scroll(EmberListingView *self)
{
  if (self->scroll == EMBER_SCROLL_WANTED && self->scroll_source == 0 &&
      gtk_widget_get_height(GTK_WIDGET(self)) > 0)
    self->scroll_source = g_idle_add_full(GDK_PRIORITY_REDRAW - 1, continue_scroll, self, NULL);
}

static void
ember_listing_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  GTK_WIDGET_CLASS(ember_listing_view_parent_class)->size_allocate(widget, width, height, baseline);
  schedule_scroll(EMBER_LISTING_VIEW(widget));
}

static void
follow_font(EmberListingView *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  if (self->line_height != height + 2 * LINE_SPACING) {
    self->line_height = height + 2 * LINE_SPACING;
    for (guint n_calls = 0; n_calls <= EMBER_LISTING_VIEW_MAX_CALLS; n_calls++) {
      g_object_set(get_room_tag(self, n_calls), "pixels-below-lines",
                   LINE_SPACING + n_calls * self->line_height, NULL);
    }
  }
  g_clear_pointer(&self->labels, ember_labels_free);
  ember_listing_view_gutter_update(self);
}

static void
follow_theme(EmberListingView *self)
{
  const gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  const GdkRGBA dim = ember_mark_color(ember_theme_get(dark)->dim_text, 1);

  self->palette.dark = dark;
  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(ember_listing_view_get_buffer(self)),
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 dark ? "Adwaita-dark" : "Adwaita"));
  g_object_set(get_tag(self, "dim"), "foreground-rgba", &dim, NULL);
  g_object_set(get_tag(self, "remark"), "foreground-rgba", &dim, "style", PANGO_STYLE_ITALIC, NULL);
  g_object_set(get_tag(self, "name"), "weight", PANGO_WEIGHT_BOLD, NULL);
  ember_listing_view_gutter_update(self);
}

static void
ember_listing_view_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS(ember_listing_view_parent_class)->css_changed(widget, change);
  if (EMBER_LISTING_VIEW(widget)->gutter != NULL)
    follow_font(EMBER_LISTING_VIEW(widget));
}

static gboolean
follow_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  ember_listing_view_follow(EMBER_LISTING_VIEW(widget));
  return TRUE;
}

static void
clear_listing(EmberListingView *self)
{
  set_hovered(self, NULL);
  self->row = EMBER_NONE;
  g_clear_pointer(&self->listing, ember_listing_free);
  g_clear_pointer(&self->call_texts, g_ptr_array_unref);
  g_clear_pointer(&self->styled, g_free);
}

static void
ember_listing_view_constructed(GObject *object)
{
  EmberListingView *self = EMBER_LISTING_VIEW(object);

  G_OBJECT_CLASS(ember_listing_view_parent_class)->constructed(object);
  self->gutter = ember_listing_view_gutter_new(self);
  gtk_text_view_set_gutter(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_LEFT, self->gutter);
  gtk_text_buffer_set_enable_undo(ember_listing_view_get_buffer(self), FALSE);
  gtk_source_buffer_set_highlight_matching_brackets(
      GTK_SOURCE_BUFFER(ember_listing_view_get_buffer(self)), FALSE);

  g_signal_connect(self, "notify::vadjustment", G_CALLBACK(on_adjustment_set), NULL);
  g_signal_connect_object(ember_listing_view_get_buffer(self), "notify::cursor-position",
                          G_CALLBACK(on_cursor_moved), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme),
                          self, G_CONNECT_SWAPPED);
  follow_theme(self);
}

static void
ember_listing_view_dispose(GObject *object)
{
  EmberListingView *self = EMBER_LISTING_VIEW(object);

  clear_listing(self);
  g_clear_handle_id(&self->style_source, g_source_remove);
  g_clear_handle_id(&self->scroll_source, g_source_remove);
  g_clear_pointer(&self->labels, ember_labels_free);
  if (self->heading != NULL)
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(self->heading), NULL, NULL, NULL);
  g_clear_weak_pointer(&self->heading);
  self->gutter = NULL;
  G_OBJECT_CLASS(ember_listing_view_parent_class)->dispose(object);
}

static void
ember_listing_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, EMBER_LISTING_VIEW(object)->show_jumps);
}

static void
ember_listing_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_LISTING_VIEW(object)->show_jumps = g_value_get_boolean(value);
  ember_listing_view_gutter_update(EMBER_LISTING_VIEW(object));
  gtk_widget_queue_draw(GTK_WIDGET(object));
}

static void
ember_listing_view_class_init(EmberListingViewClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_source_init();
  object_class->constructed = ember_listing_view_constructed;
  object_class->dispose = ember_listing_view_dispose;
  object_class->get_property = ember_listing_view_get_property;
  object_class->set_property = ember_listing_view_set_property;
  widget_class->size_allocate = ember_listing_view_size_allocate;
  widget_class->css_changed = ember_listing_view_css_changed;
  GTK_TEXT_VIEW_CLASS(klass)->snapshot_layer = ember_listing_view_snapshot_layer;

  g_object_class_install_property(object_class, PROP_SHOW_JUMPS,
                                  g_param_spec_boolean("show-jumps", NULL, NULL, FALSE,
                                                       G_PARAM_READWRITE | G_PARAM_STATIC_STRINGS));
  signals[FOLLOW] = g_signal_new("follow", EMBER_TYPE_LISTING_VIEW, G_SIGNAL_RUN_LAST, 0, NULL,
                                 NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
  signals[MENU] = g_signal_new("menu", EMBER_TYPE_LISTING_VIEW, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 3, G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
  signals[ROW_CHANGED] = g_signal_new("row-changed", EMBER_TYPE_LISTING_VIEW, G_SIGNAL_RUN_LAST, 0,
                                      NULL, NULL, NULL, G_TYPE_NONE, 0);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_Return, 0, follow_by_key, NULL);
  gtk_widget_class_add_binding(widget_class, GDK_KEY_KP_Enter, 0, follow_by_key, NULL);
  gtk_widget_class_install_action(widget_class, "menu.popup", NULL, pop_up_menu);
}

static void
add_click(EmberListingView *self, guint button, GCallback handler)
{
  GtkGesture *click = gtk_gesture_click_new();

  gtk_gesture_single_set_button(GTK_GESTURE_SINGLE(click), button);
  gtk_event_controller_set_propagation_phase(GTK_EVENT_CONTROLLER(click), GTK_PHASE_CAPTURE);
  g_signal_connect_swapped(click, "pressed", handler, self);
  gtk_widget_add_controller(GTK_WIDGET(self), GTK_EVENT_CONTROLLER(click));
}

static void
ember_listing_view_init(EmberListingView *self)
{
  GtkEventController *motion = gtk_event_controller_motion_new();

  self->row = EMBER_NONE;
  g_object_set(self, "editable", FALSE, "monospace", TRUE, "accepts-tab", FALSE, "tab-width", 4,
               "left-margin", 8, "bottom-margin", 24, "pixels-above-lines", LINE_SPACING,
               "pixels-below-lines", LINE_SPACING, NULL);
  /* Code reads from left to right in every language. */
  gtk_widget_set_direction(GTK_WIDGET(self), GTK_TEXT_DIR_LTR);

  add_click(self, GDK_BUTTON_SECONDARY, G_CALLBACK(on_secondary_click));
  add_click(self, GDK_BUTTON_PRIMARY, G_CALLBACK(on_primary_click));
  g_signal_connect_swapped(motion, "motion", G_CALLBACK(on_motion), self);
  g_signal_connect_swapped(motion, "leave", G_CALLBACK(on_leave), self);
  gtk_widget_add_controller(GTK_WIDGET(self), motion);
}

void
ember_listing_view_redraw(EmberListingView *self, EmberDocument *document)
{
  self->percent = ember_document_get_percent(document);
  self->percent_of_function = ember_document_get_percent_of_parent(document);
  self->palette.by = ember_document_get_color_by(document);
  g_clear_pointer(&self->call_texts, g_ptr_array_unref);
  self->call_texts = g_ptr_array_new_with_free_func((GDestroyNotify) g_strfreev);
  for (guint32 row = 0; row < ember_listing_view_count_rows(self); row++)
    g_ptr_array_add(self->call_texts, ember_listing_view_describe_calls(
                                          ember_listing_get_row(self->listing, row), document));
  ember_listing_view_gutter_survey(self);
  ember_listing_view_gutter_update(self);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static GtkSourceLanguage *
guess_language(const EmberListing *listing)
{
  GtkSourceLanguageManager *manager = gtk_source_language_manager_get_default();
  g_autofree char *name = NULL;

  if (listing == NULL || listing->source == NULL)
    return NULL;
  name = g_path_get_basename(listing->source->path);
  /* The headers of the C++ library have no ending, or one that could be C's. */
  if (strstr(listing->source->path, "/c++/") != NULL)
    return gtk_source_language_manager_get_language(manager, "cpp");
  return gtk_source_language_manager_guess_language(manager, name, NULL);
}

static void
make_room_for_calls(EmberListingView *self)
{
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_bounds(ember_listing_view_get_buffer(self), &start, &end);
  for (guint n_calls = 1; n_calls <= EMBER_LISTING_VIEW_MAX_CALLS; n_calls++)
    gtk_text_buffer_remove_tag(ember_listing_view_get_buffer(self), get_room_tag(self, n_calls),
                               &start, &end);
  for (guint32 row = 0; row < ember_listing_view_count_rows(self); row++) {
    const guint n_calls =
        ember_listing_view_count_call_rows(ember_listing_get_row(self->listing, row));

    if (n_calls == 0)
      continue;
    gtk_text_buffer_get_iter_at_line(ember_listing_view_get_buffer(self), &start, (int) row);
    end = start;
    gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(ember_listing_view_get_buffer(self), get_room_tag(self, n_calls),
                              &start, &end);
  }
}

void
ember_listing_view_set_listing(EmberListingView *self, EmberListing *listing,
                               EmberDocument *document)
{
  GtkTextBuffer *buffer = ember_listing_view_get_buffer(self);
  /* Source that stays keeps its highlighting and its place on screen. */
  const gboolean keeps_text = listing != NULL && self->listing != NULL && listing->source != NULL &&
                              g_string_equal(listing->text, self->listing->text);

  clear_listing(self);
  if (!keeps_text) {
    gtk_text_buffer_set_text(buffer, "", 0);
    gtk_source_buffer_set_language(GTK_SOURCE_BUFFER(buffer), guess_language(listing));
    if (listing != NULL) {
      gtk_text_buffer_set_text(buffer, listing->text->str, (int) listing->text->len);
      /* A tag needs a character, also on a last row that is empty. */
      gtk_text_buffer_insert_at_cursor(buffer, " ", 1);
      place_cursor(self, 0);
    }
  }
  self->listing = listing;
  self->styled = g_new0(guint8, ember_listing_view_count_rows(self));
  ember_listing_view_redraw(self, document);
  make_room_for_calls(self);
  lay_out_before_painting(self);
  on_cursor_moved(self);
  on_scrolled(self);
}

const EmberListing *
ember_listing_view_get_listing(EmberListingView *self)
{
  return self->listing;
}

guint32
ember_listing_view_get_row(EmberListingView *self)
{
  return self->row;
}

void
ember_listing_view_go_to_row(EmberListingView *self, guint32 row)
{
  if (row >= ember_listing_view_count_rows(self))
    return;
  place_cursor(self, row);
  g_clear_handle_id(&self->scroll_source, g_source_remove);
  self->scroll = EMBER_SCROLL_WANTED;
  schedule_scroll(self);
}

void
ember_listing_view_follow(EmberListingView *self)
{
  const EmberListingRow *row =
      self->row != EMBER_NONE ? ember_listing_get_row(self->listing, self->row) : NULL;

  if (row != NULL && ember_listing_view_count_call_rows(row) > 0)
    g_signal_emit(self, signals[FOLLOW], 0, row->entry->calls[0].callee);
  else if (row != NULL && row->n_jumps > 0)
    ember_listing_view_go_to_row(self, ember_listing_find(self->listing, &row->jumps[0].target));
}
