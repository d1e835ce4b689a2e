#include "ember-find-bar.h"

#include "ember-widgets.h"

#include <glib/gi18n.h>

/* Room that a match keeps from the edge when the text is scrolled sideways to it, in pixels. */
#define MARGIN 40

struct _EmberFindBar {
  AdwBin parent_instance;

  GtkEditable *entry;
  GtkLabel *count;

  EmberListingView *view;
  GtkSourceSearchContext *search; /* NULL while it is closed */
};

G_DEFINE_FINAL_TYPE(EmberFindBar, ember_find_bar, ADW_TYPE_BIN)

static GtkTextBuffer *
get_buffer(EmberFindBar *self)
{
  return gtk_text_view_get_buffer(GTK_TEXT_VIEW(self->view));
}

/* The count is -1 while the text is still being searched. */
static void
show_count(EmberFindBar *self)
{
  const int count = gtk_source_search_context_get_occurrences_count(self->search);
  const gboolean has_text = *gtk_editable_get_text(self->entry) != '\0';
  g_autofree char *text = NULL;
  GtkTextIter start;
  GtkTextIter end;
  int position;

  gtk_text_buffer_get_selection_bounds(get_buffer(self), &start, &end);
  position = gtk_source_search_context_get_occurrence_position(self->search, &start, &end);
  if (!has_text || count < 0)
    text = g_strdup("");
  else if (count == 0)
    text = g_strdup(_("No match"));
  else if (position > 0)
    /* Translators: which match of a search this is, and how many there are. */
    text = g_strdup_printf(C_("match", "%'d of %'d"), position, count);
  else
    text = g_strdup_printf(ngettext("%'d match", "%'d matches", count), count);
  gtk_label_set_text(self->count, text);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "find.next", has_text && count != 0);
  gtk_widget_action_set_enabled(GTK_WIDGET(self), "find.previous", has_text && count != 0);
}

static void
show_match(EmberFindBar *self, GtkTextIter *start, GtkTextIter *end)
{
  GtkAdjustment *sideways = gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view));
  const int offsets[] = { gtk_text_iter_get_offset(start), gtk_text_iter_get_offset(end) };
  GdkRectangle left;
  GdkRectangle right;

  ember_listing_view_go_to_text(self->view, start, end);
  gtk_text_buffer_get_iter_at_offset(get_buffer(self), start, offsets[0]);
  gtk_text_buffer_get_iter_at_offset(get_buffer(self), end, offsets[1]);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self->view), start, &left);
  gtk_text_view_get_iter_location(GTK_TEXT_VIEW(self->view), end, &right);
  gtk_adjustment_clamp_page(sideways, left.x - MARGIN, right.x + MARGIN);
}

/* With @may_stay, a match that starts at the cursor will do, as it should while the user types. */
static void
find(EmberFindBar *self, gboolean forwards, gboolean may_stay)
{
  GtkTextIter from;
  GtkTextIter to;
  GtkTextIter start;
  GtkTextIter end;

  if (self->search == NULL)
    return;
  gtk_text_buffer_get_selection_bounds(get_buffer(self), &from, &to);
  if (forwards ? gtk_source_search_context_forward(self->search, may_stay ? &from : &to, &start,
                                                   &end, NULL)
               : gtk_source_search_context_backward(self->search, &from, &start, &end, NULL))
    show_match(self, &start, &end);
  else
    gtk_text_buffer_place_cursor(get_buffer(self), &from);
  show_count(self);
}

static void
on_text_changed(EmberFindBar *self)
{
  if (self->search == NULL)
    return;
  gtk_source_search_settings_set_search_text(gtk_source_search_context_get_settings(self->search),
                                             gtk_editable_get_text(self->entry));
  find(self, TRUE, TRUE);
}

void
ember_find_bar_step(EmberFindBar *self, gboolean forwards)
{
  g_return_if_fail(EMBER_IS_FIND_BAR(self));

  find(self, forwards, FALSE);
}

static void
step(GtkWidget *widget, const char *action, GVariant *parameter)
{
  find(EMBER_FIND_BAR(widget), g_str_equal(action, "find.next"), FALSE);
}

static void
on_activate(EmberFindBar *self)
{
  find(self, TRUE, FALSE);
}

static void
on_previous(EmberFindBar *self)
{
  find(self, FALSE, FALSE);
}

static void
stop_searching(EmberFindBar *self)
{
  if (self->search != NULL)
    g_signal_handlers_disconnect_by_data(self->search, self);
  g_clear_object(&self->search);
}

static void
on_stop(EmberFindBar *self)
{
  stop_searching(self);
  gtk_widget_grab_focus(GTK_WIDGET(self->view));
  gtk_widget_hide(GTK_WIDGET(self));
}

static void
close_bar(GtkWidget *widget, const char *action, GVariant *parameter)
{
  on_stop(EMBER_FIND_BAR(widget));
}

static void
on_cursor_moved(EmberFindBar *self)
{
  if (self->search != NULL)
    show_count(self);
}

void
ember_find_bar_open(EmberFindBar *self)
{
  g_return_if_fail(EMBER_IS_FIND_BAR(self) && self->view != NULL);

  GtkTextIter start;
  GtkTextIter end;

  if (gtk_text_buffer_get_selection_bounds(get_buffer(self), &start, &end) &&
      gtk_text_iter_get_line(&start) == gtk_text_iter_get_line(&end)) {
    g_autofree char *word = gtk_text_iter_get_text(&start, &end);

    if (g_ascii_strcasecmp(word, gtk_editable_get_text(self->entry)) != 0)
      gtk_editable_set_text(self->entry, word);
  }
  if (self->search == NULL) {
    self->search = gtk_source_search_context_new(GTK_SOURCE_BUFFER(get_buffer(self)), NULL);
    gtk_source_search_settings_set_wrap_around(gtk_source_search_context_get_settings(self->search),
                                               TRUE);
    g_signal_connect_swapped(self->search, "notify::occurrences-count", G_CALLBACK(show_count),
                             self);
    on_text_changed(self);
  }
  gtk_widget_show(GTK_WIDGET(self));
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
  gtk_editable_select_region(self->entry, 0, -1);
}

void
ember_find_bar_set_view(EmberFindBar *self, EmberListingView *view)
{
  g_return_if_fail(EMBER_IS_FIND_BAR(self));

  self->view = view;
  g_signal_connect_object(view, "row-changed", G_CALLBACK(on_cursor_moved), self,
                          G_CONNECT_SWAPPED);
}

static void
ember_find_bar_dispose(GObject *object)
{
  stop_searching(EMBER_FIND_BAR(object));
  G_OBJECT_CLASS(ember_find_bar_parent_class)->dispose(object);
}

static void
ember_find_bar_class_init(EmberFindBarClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_find_bar_dispose;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-find-bar.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFindBar, entry);
  gtk_widget_class_bind_template_child(widget_class, EmberFindBar, count);
  gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_activate);
  gtk_widget_class_bind_template_callback(widget_class, on_previous);
  gtk_widget_class_bind_template_callback(widget_class, on_stop);

  gtk_widget_class_install_action(widget_class, "find.next", NULL, step);
  gtk_widget_class_install_action(widget_class, "find.previous", NULL, step);
  gtk_widget_class_install_action(widget_class, "find.close", NULL, close_bar);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Return, GDK_SHIFT_MASK, "find.previous",
                                      NULL);
}

static void
ember_find_bar_init(EmberFindBar *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
