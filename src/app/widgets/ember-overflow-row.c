#include "ember-overflow-row.h"

#include "ember-widgets.h"

#define SPACING 2

struct _EmberOverflowRow {
  GtkWidget parent_instance;

  GtkWidget *button; /* the last child */
  GtkWidget *kept;
  gboolean has_more;
};

G_DEFINE_FINAL_TYPE(EmberOverflowRow, ember_overflow_row, GTK_TYPE_WIDGET)

/* With the gap after it; 0 for a hidden one. */
static int
get_room(GtkWidget *child)
{
  int natural;

  gtk_widget_measure(child, GTK_ORIENTATION_HORIZONTAL, -1, NULL, &natural, NULL, NULL);
  return natural > 0 ? natural + SPACING : 0;
}

static void
ember_overflow_row_measure(GtkWidget *widget, GtkOrientation orientation, int for_size,
                           int *minimum, int *natural, int *minimum_baseline, int *natural_baseline)
{
  EmberOverflowRow *self = EMBER_OVERFLOW_ROW(widget);
  int all = 0;

  *minimum = 0;
  for (GtkWidget *child = gtk_widget_get_first_child(widget); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    int least;

    gtk_widget_measure(child, orientation, -1, &least, NULL, NULL, NULL);
    *minimum = MAX(*minimum, least);
    all += child != self->button || self->has_more ? get_room(child) : 0;
  }
  if (orientation == GTK_ORIENTATION_HORIZONTAL)
    *minimum += SPACING + get_room(self->button);
  *natural = orientation == GTK_ORIENTATION_HORIZONTAL ? MAX(all, *minimum) : *minimum;
}

/* Returns where the next child starts. */
static int
place(EmberOverflowRow *self, GtkWidget *child, int start, int room)
{
  GtkWidget *row = GTK_WIDGET(self);
  const int width = room - SPACING;
  const gboolean mirrored = gtk_widget_get_direction(row) == GTK_TEXT_DIR_RTL;

  gtk_widget_set_child_visible(child, room > 0);
  if (room > 0)
    gtk_widget_size_allocate(
        child,
        &(GtkAllocation){ mirrored ? gtk_widget_get_width(row) - start - width : start, 0, width,
                          gtk_widget_get_height(row) },
        -1);
  return start + room;
}

static void
ember_overflow_row_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberOverflowRow *self = EMBER_OVERFLOW_ROW(widget);
  int all = 0;
  int start = 0;
  int button_room;
  int kept_room;
  int left;

  for (GtkWidget *item = gtk_widget_get_first_child(widget); item != self->button;
       item = gtk_widget_get_next_sibling(item))
    all += get_room(item);
  button_room = all > width || self->has_more ? get_room(self->button) : 0;
  kept_room = self->kept != NULL ? MIN(get_room(self->kept), width - button_room) : 0;
  left = width - button_room - kept_room;

  for (GtkWidget *item = gtk_widget_get_first_child(widget); item != self->button;
       item = gtk_widget_get_next_sibling(item)) {
    if (item == self->kept) {
      start = place(self, item, start, kept_room);
    } else {
      left -= get_room(item);
      start = place(self, item, start, left >= 0 ? get_room(item) : 0);
    }
  }
  place(self, self->button, start, button_room);
}

void
ember_overflow_row_set_menu(EmberOverflowRow *self, const char *name,
                            GtkMenuButtonCreatePopupFunc fill, gpointer data)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  ember_widget_set_name(self->button, name);
  gtk_menu_button_set_create_popup_func(GTK_MENU_BUTTON(self->button), fill, data, NULL);
}

void
ember_overflow_row_set_menu_label(EmberOverflowRow *self, const char *label)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  gtk_menu_button_set_label(GTK_MENU_BUTTON(self->button), label);
}

void
ember_overflow_row_set_has_more(EmberOverflowRow *self, gboolean has_more)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  if (self->has_more != has_more)
    gtk_widget_queue_resize(GTK_WIDGET(self));
  self->has_more = has_more;
}

void
ember_overflow_row_append(EmberOverflowRow *self, GtkWidget *child)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  gtk_widget_insert_before(child, GTK_WIDGET(self), self->button);
}

void
ember_overflow_row_remove_all(EmberOverflowRow *self)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  GtkWidget *item;

  self->kept = NULL;
  while ((item = gtk_widget_get_first_child(GTK_WIDGET(self))) != self->button)
    gtk_widget_unparent(item);
}

void
ember_overflow_row_keep(EmberOverflowRow *self, GtkWidget *child)
{
  g_return_if_fail(EMBER_IS_OVERFLOW_ROW(self));

  self->kept = child;
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

static void
ember_overflow_row_dispose(GObject *object)
{
  EmberOverflowRow *self = EMBER_OVERFLOW_ROW(object);

  ember_overflow_row_remove_all(self);
  g_clear_pointer(&self->button, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_overflow_row_parent_class)->dispose(object);
}

static void
ember_overflow_row_class_init(EmberOverflowRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_overflow_row_dispose;
  widget_class->measure = ember_overflow_row_measure;
  widget_class->size_allocate = ember_overflow_row_size_allocate;
  gtk_widget_class_set_css_name(widget_class, "overflowrow");
}

static void
ember_overflow_row_init(EmberOverflowRow *self)
{
  self->button = g_object_new(GTK_TYPE_MENU_BUTTON, "icon-name", "pan-down-symbolic", "has-frame",
                              FALSE, "valign", GTK_ALIGN_CENTER, NULL);
  gtk_widget_set_parent(self->button, GTK_WIDGET(self));
}
