#include "ember-listing-view.h"

#include "ember-listing-copy.h"
#include "ember-listing-gutter.h"
#include "ember-listing-notes.h"
#include "ember-marks.h"
#include "ember-row-box.h"
#include "ember-text-scroller.h"
#include "ember-tooltip-text.h"

#define LINE_SPACING 1

struct _EmberListingView {
  GtkSourceView parent_instance;

  EmberListing *listing; /* these three are NULL together */
  EmberListingText *text;
  guint8 *styled; /* by row: its text has its tags */
  EmberListingStyle style;
  const EmberCallSite *hovered;

  EmberListingGutter *gutter; /* both NULL before construction and after disposal */
  EmberTextScroller *scroller;
};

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

static GtkTextBuffer *
get_buffer(EmberListingView *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self));
}

static guint32
count_rows(const EmberListingView *self)
{
  return self->listing != NULL ? self->listing->rows->len : 0;
}

static void
show_style(EmberListingView *self)
{
  if (self->gutter != NULL)
    ember_listing_gutter_show(self->gutter, self->text, &self->style);
  gtk_widget_queue_draw(GTK_WIDGET(self));
}

static EmberListingNotes
get_notes(EmberListingView *self)
{
  return (EmberListingNotes){ GTK_TEXT_VIEW(self), self->text, self->style, self->hovered };
}

static const EmberCallSite *
pick_call(EmberListingView *self, double x, double y)
{
  const EmberListingNotes notes = get_notes(self);

  return self->text != NULL ? ember_listing_notes_pick_call(&notes, x, y) : NULL;
}

static void
ember_listing_view_snapshot_layer(GtkTextView *view, GtkTextViewLayer layer, GtkSnapshot *snapshot)
{
  const EmberListingNotes notes = get_notes(EMBER_LISTING_VIEW(view));

  GTK_TEXT_VIEW_CLASS(ember_listing_view_parent_class)->snapshot_layer(view, layer, snapshot);
  if (notes.text != NULL)
    ember_listing_notes_draw(&notes, layer, snapshot);
}

static void
place_cursor(EmberListingView *self, guint32 row)
{
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_line(get_buffer(self), &iter, (int) row);
  gtk_text_buffer_place_cursor(get_buffer(self), &iter);
}

static void
on_primary_click(EmberListingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const EmberCallSite *call = pick_call(self, x, y);

  if (call != NULL) {
    gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
    g_signal_emit(self, signals[FOLLOW], 0, call->callee);
  }
}

/* The text view's own menu is all about editing, so it never gets this click. */
static void
on_secondary_click(EmberListingView *self, int n_presses, double x, double y, GtkGesture *gesture)
{
  const EmberCallSite *call = pick_call(self, x, y);
  int buffer_y;

  gtk_gesture_set_state(gesture, GTK_EVENT_SEQUENCE_CLAIMED);
  gtk_text_view_window_to_buffer_coords(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_WIDGET, 0, (int) y,
                                        NULL, &buffer_y);
  if (!gtk_text_buffer_get_has_selection(get_buffer(self)))
    place_cursor(self, ember_row_box_at(GTK_TEXT_VIEW(self), buffer_y).row);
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
  set_hovered(self, pick_call(self, x, y));
}

static void
on_leave(EmberListingView *self)
{
  set_hovered(self, NULL);
}

static void
on_cursor_moved(EmberListingView *self)
{
  GtkTextBuffer *buffer = get_buffer(self);
  g_autofree char *description = NULL;
  GtkTextIter iter;
  guint32 row;

  gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
  row = gtk_text_iter_get_line(&iter);
  row = row < count_rows(self) ? row : EMBER_NONE;
  if (row == self->style.cursor_row)
    return;
  self->style.cursor_row = row;
  description = self->text != NULL ? ember_listing_text_describe_row(self->text, row) : NULL;
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_DESCRIPTION,
                                 description != NULL ? description : "", -1);
  show_style(self);
  g_signal_emit(self, signals[ROW_CHANGED], 0);
}

static void
tag_text(EmberListingView *self, const char *tag, guint32 row, int from, int to)
{
  GtkTextIter start;
  GtkTextIter end;

  if (from >= to)
    return;
  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &start, (int) row, from);
  gtk_text_buffer_get_iter_at_line_offset(get_buffer(self), &end, (int) row, to);
  gtk_text_buffer_apply_tag_by_name(get_buffer(self), tag, &start, &end);
}

/* A text view lays out changed text when idle, when allocated, or at the latest while it is
 * painted. The last is too late for its scroll bars, and GTK warns. Asking for an allocation
 * prevents it. */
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
  if (self->listing == NULL)
    return;

  const guint32 screen =
      gtk_widget_get_height(GTK_WIDGET(self)) / MAX(self->style.line_height, 1) + 40;
  GtkTextBuffer *buffer = get_buffer(self);
  GtkTextIter start;
  GtkTextIter end;

  gtk_text_buffer_get_iter_at_line(buffer, &start, (int) (first - MIN(first, screen)));
  gtk_text_buffer_get_iter_at_line(buffer, &end, (int) (first + screen));
  gtk_source_buffer_ensure_highlight(GTK_SOURCE_BUFFER(buffer), &start, &end);
  for (guint32 id = first - MIN(first, screen); id < MIN(first + screen, count_rows(self)); id++) {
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
on_scrolled(EmberListingView *self)
{
  if (self->gutter == NULL)
    return;
  ember_text_scroller_view_moved(self->scroller);
  gtk_widget_queue_draw(GTK_WIDGET(self->gutter));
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
  GtkTextTag *tag =
      gtk_text_tag_table_lookup(gtk_text_buffer_get_tag_table(get_buffer(self)), name);

  return tag != NULL ? tag : gtk_text_buffer_create_tag(get_buffer(self), name, NULL);
}

/* The tag that leaves room for @n_calls under a row. */
static GtkTextTag *
get_room_tag(EmberListingView *self, guint n_calls)
{
  const char name[] = { (char) ('0' + n_calls), '\0' };

  return get_tag(self, name);
}

static void
ember_listing_view_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  GTK_WIDGET_CLASS(ember_listing_view_parent_class)->size_allocate(widget, width, height, baseline);
  ember_text_scroller_view_allocated(EMBER_LISTING_VIEW(widget)->scroller);
}

static void
follow_font(EmberListingView *self)
{
  g_autoptr(PangoLayout) layout = gtk_widget_create_pango_layout(GTK_WIDGET(self), "0");
  int height;

  pango_layout_get_pixel_size(layout, NULL, &height);
  if (self->style.line_height != height + 2 * LINE_SPACING) {
    self->style.line_height = height + 2 * LINE_SPACING;
    for (guint n_calls = 1; n_calls <= EMBER_MAX_CALL_ROWS; n_calls++) {
      g_object_set(get_room_tag(self, n_calls), "pixels-below-lines",
                   LINE_SPACING + n_calls * self->style.line_height, NULL);
    }
  }
  ember_listing_gutter_reset_font(self->gutter);
  show_style(self);
}

static void
follow_theme(EmberListingView *self)
{
  const gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());
  const GdkRGBA dim = ember_mark_color(ember_theme_get(dark)->dim_text, 1);

  self->style.palette.dark = dark;
  gtk_source_buffer_set_style_scheme(
      GTK_SOURCE_BUFFER(get_buffer(self)),
      gtk_source_style_scheme_manager_get_scheme(gtk_source_style_scheme_manager_get_default(),
                                                 dark ? "Adwaita-dark" : "Adwaita"));
  g_object_set(get_tag(self, "dim"), "foreground-rgba", &dim, NULL);
  g_object_set(get_tag(self, "remark"), "foreground-rgba", &dim, "style", PANGO_STYLE_ITALIC, NULL);
  g_object_set(get_tag(self, "name"), "weight", PANGO_WEIGHT_BOLD, NULL);
  show_style(self);
}

static void
ember_listing_view_css_changed(GtkWidget *widget, GtkCssStyleChange *change)
{
  GTK_WIDGET_CLASS(ember_listing_view_parent_class)->css_changed(widget, change);
  if (EMBER_LISTING_VIEW(widget)->gutter != NULL)
    follow_font(EMBER_LISTING_VIEW(widget));
}

/* Follows the heaviest call of the cursor's row, or else its most taken jump. */
static void
follow_row(EmberListingView *self)
{
  const EmberListingRow *row = self->style.cursor_row != EMBER_NONE
                                   ? ember_listing_get_row(self->listing, self->style.cursor_row)
                                   : NULL;

  if (row != NULL && ember_count_call_rows(row) > 0)
    g_signal_emit(self, signals[FOLLOW], 0, row->entry->calls[0].callee);
  else if (row != NULL && row->n_jumps > 0)
    ember_listing_view_go_to_row(self, ember_listing_find(self->listing, &row->jumps[0].target));
}

static gboolean
follow_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  follow_row(EMBER_LISTING_VIEW(widget));
  return TRUE;
}

void
ember_listing_view_copy(EmberListingView *self, gboolean with_costs)
{
  g_return_if_fail(EMBER_IS_LISTING_VIEW(self));

  g_autofree char *text = NULL;
  GtkTextIter start;
  GtkTextIter end;

  if (count_rows(self) == 0)
    return;
  if (!gtk_text_buffer_get_selection_bounds(get_buffer(self), &start, &end)) {
    gtk_text_iter_set_line_offset(&start, 0);
    gtk_text_iter_forward_line(&end);
  }

  const int first = gtk_text_iter_get_line(&start);
  const int last = MAX(first, gtk_text_iter_get_line(&end) - gtk_text_iter_starts_line(&end));
  const gboolean is_word = first == gtk_text_iter_get_line(&end) &&
                           !(gtk_text_iter_starts_line(&start) && gtk_text_iter_ends_line(&end));

  text = with_costs && !is_word ? ember_listing_copy_rows(self->text, first, last + 1)
                                : gtk_text_iter_get_text(&start, &end);
  gdk_clipboard_set_text(gtk_widget_get_clipboard(GTK_WIDGET(self)), text);
}

static void
ember_listing_view_copy_clipboard(GtkTextView *view)
{
  ember_listing_view_copy(EMBER_LISTING_VIEW(view), TRUE);
}

static void
clear_listing(EmberListingView *self)
{
  set_hovered(self, NULL);
  self->style.cursor_row = EMBER_NONE;
  g_clear_pointer(&self->text, ember_listing_text_free);
  g_clear_pointer(&self->listing, ember_listing_free);
  g_clear_pointer(&self->styled, g_free);
  show_style(self);
}

static void
ember_listing_view_constructed(GObject *object)
{
  EmberListingView *self = EMBER_LISTING_VIEW(object);

  G_OBJECT_CLASS(ember_listing_view_parent_class)->constructed(object);
  self->scroller = ember_text_scroller_new(GTK_TEXT_VIEW(self));
  self->gutter = ember_listing_gutter_new(GTK_TEXT_VIEW(self));
  gtk_text_view_set_gutter(GTK_TEXT_VIEW(self), GTK_TEXT_WINDOW_LEFT, GTK_WIDGET(self->gutter));
  gtk_text_buffer_set_enable_undo(get_buffer(self), FALSE);
  gtk_source_buffer_set_highlight_matching_brackets(GTK_SOURCE_BUFFER(get_buffer(self)), FALSE);

  g_signal_connect_swapped(self->scroller, "rows-wanted", G_CALLBACK(style_rows_around), self);
  g_signal_connect(self, "notify::vadjustment", G_CALLBACK(on_adjustment_set), NULL);
  g_signal_connect_object(get_buffer(self), "notify::cursor-position", G_CALLBACK(on_cursor_moved),
                          self, G_CONNECT_SWAPPED);
  g_signal_connect_object(adw_style_manager_get_default(), "notify::dark", G_CALLBACK(follow_theme),
                          self, G_CONNECT_SWAPPED);
  follow_theme(self);
}

static void
ember_listing_view_dispose(GObject *object)
{
  EmberListingView *self = EMBER_LISTING_VIEW(object);

  clear_listing(self);
  g_clear_object(&self->scroller);
  self->gutter = NULL;
  G_OBJECT_CLASS(ember_listing_view_parent_class)->dispose(object);
}

static void
ember_listing_view_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  g_value_set_boolean(value, EMBER_LISTING_VIEW(object)->style.show_jumps);
}

static void
ember_listing_view_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EMBER_LISTING_VIEW(object)->style.show_jumps = g_value_get_boolean(value);
  show_style(EMBER_LISTING_VIEW(object));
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
  GTK_TEXT_VIEW_CLASS(klass)->copy_clipboard = ember_listing_view_copy_clipboard;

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

  self->style.cursor_row = EMBER_NONE;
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

static const char *
get_name(gpointer document, guint32 function)
{
  return ember_document_get_function_name(document, function);
}

void
ember_listing_view_redraw(EmberListingView *self, EmberDocument *document)
{
  g_return_if_fail(EMBER_IS_LISTING_VIEW(self));

  const EmberListingTextOptions options = {
    .percent = ember_display_options_get_percent(ember_document_get_display(document)),
    .percent_of_function =
        ember_display_options_get_percent_of_parent(ember_document_get_display(document)),
    .get_name = get_name,
    .user_data = document,
  };

  self->style.palette.by = ember_display_options_get_color_by(ember_document_get_display(document));
  g_clear_pointer(&self->text, ember_listing_text_free);
  if (self->listing != NULL)
    self->text = ember_listing_text_new(self->listing, &options);
  show_style(self);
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

  gtk_text_buffer_get_bounds(get_buffer(self), &start, &end);
  for (guint n_calls = 1; n_calls <= EMBER_MAX_CALL_ROWS; n_calls++)
    gtk_text_buffer_remove_tag(get_buffer(self), get_room_tag(self, n_calls), &start, &end);
  for (guint32 row = 0; row < count_rows(self); row++) {
    const guint n_calls = ember_count_call_rows(ember_listing_get_row(self->listing, row));

    if (n_calls == 0)
      continue;
    gtk_text_buffer_get_iter_at_line(get_buffer(self), &start, (int) row);
    end = start;
    gtk_text_iter_forward_char(&end);
    gtk_text_buffer_apply_tag(get_buffer(self), get_room_tag(self, n_calls), &start, &end);
  }
}

void
ember_listing_view_set_listing(EmberListingView *self, EmberListing *listing,
                               EmberDocument *document)
{
  g_return_if_fail(EMBER_IS_LISTING_VIEW(self));

  GtkTextBuffer *buffer = get_buffer(self);
  /* Source that stays keeps its highlighting and its scroll position. */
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
  self->styled = g_new0(guint8, count_rows(self));
  ember_listing_view_redraw(self, document);
  make_room_for_calls(self);
  lay_out_before_painting(self);
  on_cursor_moved(self);
  on_scrolled(self);
}

const EmberListing *
ember_listing_view_get_listing(EmberListingView *self)
{
  g_return_val_if_fail(EMBER_IS_LISTING_VIEW(self), NULL);

  return self->listing;
}

guint32
ember_listing_view_get_row(EmberListingView *self)
{
  g_return_val_if_fail(EMBER_IS_LISTING_VIEW(self), EMBER_NONE);

  return self->style.cursor_row;
}

void
ember_listing_view_go_to_row(EmberListingView *self, guint32 row)
{
  g_return_if_fail(EMBER_IS_LISTING_VIEW(self));

  if (row >= count_rows(self))
    return;
  place_cursor(self, row);
  ember_text_scroller_show_cursor(self->scroller);
}

/* The selection is never empty in between. X11 confirms late that it was given up, and GTK would
 * then clear the new one. */
void
ember_listing_view_go_to_text(EmberListingView *self, const GtkTextIter *start,
                              const GtkTextIter *end)
{
  g_return_if_fail(EMBER_IS_LISTING_VIEW(self));

  gtk_text_buffer_select_range(get_buffer(self), start, end);
  ember_text_scroller_show_cursor(self->scroller);
}

GtkWidget *
ember_listing_view_get_heading(EmberListingView *self)
{
  g_return_val_if_fail(EMBER_IS_LISTING_VIEW(self), NULL);

  return ember_listing_gutter_get_heading(self->gutter);
}
