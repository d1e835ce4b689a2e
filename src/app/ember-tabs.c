#include "ember-tabs.h"

#include "ember-view.h"
#include "ember-widgets.h"

struct _EmberTabs {
  AdwBin parent_instance;

  GtkAdjustment *adjustment;
  GtkStackSwitcher *switcher;
  GtkMenuButton *more_button;

  guint update_source;
};

enum {
  PROP_STACK = 1,
  PROP_LABEL,
};

G_DEFINE_FINAL_TYPE(EmberTabs, ember_tabs, ADW_TYPE_BIN)

static void
reveal_current_tab(EmberTabs *self)
{
  GtkWidget *switcher = GTK_WIDGET(self->switcher);
  graphene_rect_t bounds;

  for (GtkWidget *tab = gtk_widget_get_first_child(switcher); tab != NULL;
       tab = gtk_widget_get_next_sibling(tab))
    if (gtk_toggle_button_get_active(GTK_TOGGLE_BUTTON(tab)) &&
        gtk_widget_compute_bounds(tab, switcher, &bounds))
      gtk_adjustment_clamp_page(self->adjustment, bounds.origin.x,
                                bounds.origin.x + bounds.size.width);
}

static void
update(gpointer data)
{
  EmberTabs *self = data;
  int needed;

  self->update_source = 0;
  gtk_widget_measure(GTK_WIDGET(self->switcher), GTK_ORIENTATION_HORIZONTAL, -1, &needed, NULL,
                     NULL, NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->more_button),
                         needed > gtk_widget_get_width(GTK_WIDGET(self)));
  reveal_current_tab(self);
}

/* The adjustment changes during a layout, which must not be disturbed. */
static void
update_soon(EmberTabs *self)
{
  if (self->update_source == 0 && gtk_widget_get_mapped(GTK_WIDGET(self)))
    self->update_source = g_idle_add_once(update, self);
}

static void
list_pages(GtkMenuButton *button, gpointer data)
{
  GtkStack *stack = gtk_stack_switcher_get_stack(EMBER_TABS(data)->switcher);
  g_autoptr(GMenu) menu = g_menu_new();

  for (GtkWidget *child = gtk_widget_get_first_child(GTK_WIDGET(stack)); child != NULL;
       child = gtk_widget_get_next_sibling(child)) {
    GtkStackPage *page = gtk_stack_get_page(stack, child);

    if (gtk_stack_page_get_visible(page))
      ember_menu_append(menu, gtk_stack_page_get_title(page), "tabs.show",
                        g_variant_new_string(gtk_stack_page_get_name(page)));
  }
  gtk_menu_button_set_menu_model(button, G_MENU_MODEL(menu));
}

static void
show_page(GtkWidget *widget, const char *action, GVariant *name)
{
  gtk_stack_set_visible_child_name(gtk_stack_switcher_get_stack(EMBER_TABS(widget)->switcher),
                                   g_variant_get_string(name, NULL));
}

static void
ember_tabs_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberTabs *self = EMBER_TABS(object);

  if (id == PROP_STACK) {
    gtk_stack_switcher_set_stack(self->switcher, g_value_get_object(value));
    g_signal_connect_object(g_value_get_object(value), "notify::visible-child",
                            G_CALLBACK(update_soon), self, G_CONNECT_SWAPPED);
  } else if (id == PROP_LABEL) {
    gtk_accessible_update_property(GTK_ACCESSIBLE(self->switcher), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                   g_value_get_string(value), -1);
  } else {
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ember_tabs_dispose(GObject *object)
{
  g_clear_handle_id(&EMBER_TABS(object)->update_source, g_source_remove);
  G_OBJECT_CLASS(ember_tabs_parent_class)->dispose(object);
}

static void
ember_tabs_class_init(EmberTabsClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ember_tabs_set_property;
  object_class->dispose = ember_tabs_dispose;
  g_object_class_install_property(object_class, PROP_STACK,
                                  g_param_spec_object("stack", NULL, NULL, GTK_TYPE_STACK, flags));
  g_object_class_install_property(object_class, PROP_LABEL,
                                  g_param_spec_string("label", NULL, NULL, NULL, flags));

  gtk_widget_class_install_action(widget_class, "tabs.show", "s", show_page);
  gtk_widget_class_set_css_name(widget_class, "embertabs");
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-tabs.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberTabs, adjustment);
  gtk_widget_class_bind_template_child(widget_class, EmberTabs, switcher);
  gtk_widget_class_bind_template_child(widget_class, EmberTabs, more_button);
  gtk_widget_class_bind_template_callback(widget_class, update_soon);
}

static void
ember_tabs_init(EmberTabs *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_menu_button_set_create_popup_func(self->more_button, list_pages, self, NULL);
}
