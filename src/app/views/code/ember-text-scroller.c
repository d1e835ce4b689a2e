/* A text view only knows the heights of the rows that it has laid out. It lays out those around a
 * far cursor only for a scroll that is pending when its text has just changed, and then glides
 * there slowly. As it lays out the other rows, the heights change and it drifts away. So this goes
 * through the steps below. */
#include "ember-text-scroller.h"

#include "ember-row-box.h"

/* Where the cursor ends up, as a share of the height from the top. */
#define CURSOR_HEIGHT 0.35

typedef enum {
  STEP_DONE,
  STEP_WANTED, /* next: touch the text and ask GTK to scroll */
  STEP_ASKED,  /* next, once GTK has laid out those rows: jump there */
  STEP_HELD,   /* jump back after each drift, until GTK has nothing left to do */
} Step;

struct _EmberTextScroller {
  GObject parent_instance;

  GtkTextView *view;
  GtkTextTag *touch; /* applied and removed at once, to make GTK lay out a row again */
  Step step;
  guint step_source;
  guint moved_source;
};

static guint rows_wanted_signal;

G_DEFINE_FINAL_TYPE(EmberTextScroller, ember_text_scroller, G_TYPE_OBJECT)

static guint32
get_cursor_row(EmberTextScroller *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  GtkTextIter iter;

  gtk_text_buffer_get_iter_at_mark(buffer, &iter, gtk_text_buffer_get_insert(buffer));
  return gtk_text_iter_get_line(&iter);
}

static void
jump_to_cursor(EmberTextScroller *self)
{
  const int above = (int) (CURSOR_HEIGHT * gtk_widget_get_height(GTK_WIDGET(self->view)));

  gtk_adjustment_set_value(gtk_scrollable_get_vadjustment(GTK_SCROLLABLE(self->view)),
                           ember_row_box_get(self->view, get_cursor_row(self)).top - above);
}

static void
ask_to_scroll(EmberTextScroller *self)
{
  GtkTextBuffer *buffer = gtk_text_view_get_buffer(self->view);
  const guint32 row = get_cursor_row(self);
  GtkTextIter start;
  GtkTextIter end;

  g_signal_emit(self, rows_wanted_signal, 0, row);
  gtk_text_buffer_get_iter_at_line(buffer, &start, (int) row);
  end = start;
  gtk_text_iter_forward_char(&end);
  gtk_text_buffer_apply_tag(buffer, self->touch, &start, &end);
  gtk_text_buffer_remove_tag(buffer, self->touch, &start, &end);
  gtk_text_view_scroll_to_mark(self->view, gtk_text_buffer_get_insert(buffer), 0, TRUE, 1,
                               CURSOR_HEIGHT);
  /* Or else the text may be laid out while it is painted, too late for the scroll bars. */
  gtk_widget_queue_resize(GTK_WIDGET(self->view));
}

static gboolean
release(gpointer data)
{
  EmberTextScroller *self = data;

  self->step = STEP_DONE;
  self->step_source = 0;
  return G_SOURCE_REMOVE;
}

static gboolean
take_step(gpointer data)
{
  EmberTextScroller *self = data;

  if (self->step == STEP_WANTED) {
    ask_to_scroll(self);
    self->step = STEP_ASKED;
    return G_SOURCE_CONTINUE;
  }
  self->step = STEP_HELD;
  self->step_source = g_idle_add_full(G_PRIORITY_LOW, release, self, NULL);
  gtk_adjustment_set_value(gtk_scrollable_get_hadjustment(GTK_SCROLLABLE(self->view)), 0);
  jump_to_cursor(self);
  return G_SOURCE_REMOVE;
}

/* The steps run after the text view's own idle work, and before the next frame. */
void
ember_text_scroller_view_allocated(EmberTextScroller *self)
{
  g_return_if_fail(EMBER_IS_TEXT_SCROLLER(self));

  if (self->step == STEP_WANTED && self->step_source == 0 &&
      gtk_widget_get_height(GTK_WIDGET(self->view)) > 0)
    self->step_source = g_idle_add_full(GDK_PRIORITY_REDRAW - 1, take_step, self, NULL);
}

void
ember_text_scroller_show_cursor(EmberTextScroller *self)
{
  g_return_if_fail(EMBER_IS_TEXT_SCROLLER(self));

  g_clear_handle_id(&self->step_source, g_source_remove);
  self->step = STEP_WANTED;
  ember_text_scroller_view_allocated(self);
}

static gboolean
follow_move(gpointer data)
{
  EmberTextScroller *self = data;
  EmberRowBox box;

  if (self->step == STEP_HELD)
    jump_to_cursor(self);
  self->moved_source = 0;
  if (ember_row_box_first(self->view, G_MAXUINT32, &box))
    g_signal_emit(self, rows_wanted_signal, 0, box.row);
  return G_SOURCE_REMOVE;
}

/* GTK moves the adjustment while it lays out the text, and aborts if a tag changes meanwhile. */
void
ember_text_scroller_view_moved(EmberTextScroller *self)
{
  g_return_if_fail(EMBER_IS_TEXT_SCROLLER(self));

  if (self->moved_source == 0)
    self->moved_source = g_idle_add_full(G_PRIORITY_HIGH_IDLE, follow_move, self, NULL);
}

static void
ember_text_scroller_dispose(GObject *object)
{
  EmberTextScroller *self = EMBER_TEXT_SCROLLER(object);

  g_clear_handle_id(&self->step_source, g_source_remove);
  g_clear_handle_id(&self->moved_source, g_source_remove);
  G_OBJECT_CLASS(ember_text_scroller_parent_class)->dispose(object);
}

static void
ember_text_scroller_class_init(EmberTextScrollerClass *klass)
{
  G_OBJECT_CLASS(klass)->dispose = ember_text_scroller_dispose;
  rows_wanted_signal = g_signal_new("rows-wanted", EMBER_TYPE_TEXT_SCROLLER, G_SIGNAL_RUN_LAST, 0,
                                    NULL, NULL, NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ember_text_scroller_init(EmberTextScroller *self)
{
}

EmberTextScroller *
ember_text_scroller_new(GtkTextView *view)
{
  g_return_val_if_fail(GTK_IS_TEXT_VIEW(view), NULL);

  EmberTextScroller *self = g_object_new(EMBER_TYPE_TEXT_SCROLLER, NULL);

  self->view = view;
  self->touch = gtk_text_buffer_create_tag(gtk_text_view_get_buffer(view), NULL,
                                           "pixels-below-lines", 0, NULL);
  return self;
}
