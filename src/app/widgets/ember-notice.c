#include "ember-notice.h"

#include "ember-widgets.h"

/* In a lower pane, the icon would push the words out of sight. */
#define LEAST_HEIGHT_FOR_ICON 240

struct _EmberNotice {
  GtkWidget parent_instance;

  GtkWidget *scroller;
  GtkImage *icon;
  GtkLabel *title;
  GtkLabel *description;
  GtkLabel *command;
  guint fit_source;
};

G_DEFINE_FINAL_TYPE(EmberNotice, ember_notice, GTK_TYPE_WIDGET)

static void
ember_notice_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                     int *natural, int *minimum_baseline, int *natural_baseline)
{
  gtk_widget_measure(EMBER_NOTICE(widget)->scroller, orientation, -1, minimum, natural, NULL, NULL);
}

static void
fit_icon(gpointer data)
{
  EmberNotice *self = data;

  self->fit_source = 0;
  gtk_widget_set_visible(GTK_WIDGET(self->icon),
                         gtk_widget_get_height(data) >= LEAST_HEIGHT_FOR_ICON &&
                             gtk_image_get_icon_name(self->icon) != NULL);
}

static void
ember_notice_size_allocate(GtkWidget *widget, int width, int height, int baseline)
{
  EmberNotice *self = EMBER_NOTICE(widget);
  int unused;

  /* Showing a widget during layout would leave its ancestors without an allocation. */
  if (self->fit_source == 0)
    self->fit_source = g_idle_add_once(fit_icon, self);
  gtk_widget_measure(self->scroller, GTK_ORIENTATION_VERTICAL, width, &unused, NULL, NULL, NULL);
  gtk_widget_allocate(self->scroller, width, height, baseline, NULL);
}

static void
ember_notice_dispose(GObject *object)
{
  g_clear_handle_id(&EMBER_NOTICE(object)->fit_source, g_source_remove);
  gtk_widget_dispose_template(GTK_WIDGET(object), EMBER_TYPE_NOTICE);
  G_OBJECT_CLASS(ember_notice_parent_class)->dispose(object);
}

static void
ember_notice_class_init(EmberNoticeClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_notice_dispose;
  widget_class->measure = ember_notice_measure;
  widget_class->size_allocate = ember_notice_size_allocate;

  gtk_widget_class_set_css_name(widget_class, "notice");
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-notice.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, scroller);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, icon);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, title);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, description);
  gtk_widget_class_bind_template_child(widget_class, EmberNotice, command);
}

static void
ember_notice_init(EmberNotice *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

static void
set_optional_text(GtkLabel *label, const char *text)
{
  gtk_label_set_text(label, text != NULL ? text : "");
  gtk_widget_set_visible(GTK_WIDGET(label), text != NULL);
}

/* A line that ends at the hyphen of an option would be typed wrongly. */
static void
break_only_at_spaces(GtkLabel *label)
{
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  const char *text = gtk_label_get_text(label);

  for (const char *word = text; *word != '\0'; word += strspn(word, " ")) {
    PangoAttribute *attribute = pango_attr_allow_breaks_new(FALSE);

    attribute->start_index = word - text;
    word += strcspn(word, " ");
    attribute->end_index = word - text;
    pango_attr_list_insert(attributes, attribute);
  }
  gtk_label_set_attributes(label, attributes);
}

void
ember_notice_set(EmberNotice *self, const char *icon_name, const char *title,
                 const char *description, const char *command)
{
  g_return_if_fail(EMBER_IS_NOTICE(self));

  gtk_image_set_from_icon_name(self->icon, icon_name);
  gtk_label_set_text(self->title, title);
  set_optional_text(self->description, description);
  set_optional_text(self->command, command);
  break_only_at_spaces(self->command);
  gtk_widget_queue_allocate(GTK_WIDGET(self));
}

const char *
ember_notice_get_title(EmberNotice *self)
{
  g_return_val_if_fail(EMBER_IS_NOTICE(self), NULL);

  return gtk_label_get_text(self->title);
}
