#include "ember-breadcrumb.h"

#include "ember-widgets.h"

#include <glib/gi18n.h>

/* Beside the top, the last few frames get a button, and the nearest of the others a menu item. */
#define N_LAST_BUTTONS 3U
#define MAX_MENU_ITEMS 24U
#define MAX_BUTTON_CHARS 26

struct _EmberBreadcrumb {
  GtkWidget parent_instance;

  GtkWidget *box;
  GtkLabel *remark; /* the magnification, or how to zoom */
  guint32 node;     /* what the buttons lead to, or EMBER_NONE if there are none */
};

static guint chosen_signal;

G_DEFINE_FINAL_TYPE(EmberBreadcrumb, ember_breadcrumb, GTK_TYPE_WIDGET)

static void
prepend(EmberBreadcrumb *self, GtkWidget *crumb)
{
  if (gtk_widget_get_first_child(self->box) != NULL)
    gtk_box_prepend(GTK_BOX(self->box),
                    g_object_new(GTK_TYPE_IMAGE, "icon-name", "pan-end-symbolic", "accessible-role",
                                 GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL));
  gtk_box_prepend(GTK_BOX(self->box), crumb);
}

static void
prepend_button(EmberBreadcrumb *self, const char *name, guint32 node)
{
  GtkWidget *button = gtk_button_new();
  g_autofree char *tooltip = g_strdup_printf(_("Zoom to %s"), name);

  gtk_button_set_child(GTK_BUTTON(button),
                       g_object_new(GTK_TYPE_LABEL, "label", name, "ellipsize", PANGO_ELLIPSIZE_END,
                                    "max-width-chars", MAX_BUTTON_CHARS, "single-line-mode", TRUE,
                                    NULL));
  gtk_button_set_has_frame(GTK_BUTTON(button), FALSE);
  gtk_widget_set_focus_on_click(button, FALSE);
  ember_widget_set_name(button, tooltip);
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", node);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "breadcrumb.choose");
  if (node == self->node)
    gtk_widget_add_css_class(button, "current");
  prepend(self, button);
}

static void
prepend_menu(EmberBreadcrumb *self, const EmberLayout *layout, const EmberFrameStyle *style,
             guint32 node)
{
  g_autoptr(GMenu) menu = g_menu_new();
  GtkWidget *button;

  for (guint i = 0; i < MAX_MENU_ITEMS && node != layout->top; i++) {
    char buffer[EMBER_LABEL_SIZE];
    g_autofree char *label =
        ember_menu_label(ember_frame_style_get_label(style, buffer, layout->tree, node));
    g_autoptr(GMenuItem) item = g_menu_item_new(label, NULL);

    g_menu_item_set_action_and_target(item, "breadcrumb.choose", "u", node);
    g_menu_prepend_item(menu, item);
    node = ember_tree_get_node(layout->tree, node)->parent;
  }
  button = g_object_new(GTK_TYPE_MENU_BUTTON, "menu-model", menu, "has-frame", FALSE, "child",
                        gtk_label_new("…"), NULL);
  ember_widget_set_name(button, _("Frames in Between"));
  prepend(self, button);
}

static void
make_buttons(EmberBreadcrumb *self, const EmberLayout *layout, const EmberFrameStyle *style)
{
  char buffer[EMBER_LABEL_SIZE];
  guint32 node = self->node;

  for (guint i = 0; i < N_LAST_BUTTONS && node != layout->top; i++) {
    prepend_button(self, ember_frame_style_get_label(style, buffer, layout->tree, node), node);
    node = ember_tree_get_node(layout->tree, node)->parent;
  }
  if (node != layout->top)
    prepend_menu(self, layout, style, node);
  prepend_button(self, ember_frame_style_get_label(style, buffer, layout->tree, layout->top),
                 layout->top);
}

void
ember_breadcrumb_show(EmberBreadcrumb *self, const EmberLayout *layout,
                      const EmberFrameStyle *style, EmberZoom zoom)
{
  g_return_if_fail(EMBER_IS_BREADCRUMB(self));

  const gboolean is_magnified = layout != NULL && zoom.scale > 1;
  const guint32 node =
      is_magnified || (layout != NULL && zoom.node != layout->top) ? zoom.node : EMBER_NONE;
  g_autofree char *scale = g_strdup_printf("×%'.*f", zoom.scale < 10, zoom.scale);
  GtkWidget *child;

  gtk_label_set_text(self->remark, is_magnified ? scale
                                   : node != EMBER_NONE
                                       ? ""
                                       : _("Double-click a frame or turn the wheel to zoom"));
  if (node == self->node)
    return;
  self->node = node;
  while ((child = gtk_widget_get_first_child(self->box)) != NULL)
    gtk_box_remove(GTK_BOX(self->box), child);
  if (node != EMBER_NONE)
    make_buttons(self, layout, style);
}

static void
choose(GtkWidget *widget, const char *action, GVariant *node)
{
  g_signal_emit(widget, chosen_signal, 0, g_variant_get_uint32(node));
}

static void
ember_breadcrumb_dispose(GObject *object)
{
  GtkWidget *child;

  while ((child = gtk_widget_get_first_child(GTK_WIDGET(object))) != NULL)
    gtk_widget_unparent(child);
  G_OBJECT_CLASS(ember_breadcrumb_parent_class)->dispose(object);
}

static void
ember_breadcrumb_class_init(EmberBreadcrumbClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_breadcrumb_dispose;
  gtk_widget_class_set_css_name(widget_class, "breadcrumb");
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
  gtk_widget_class_install_action(widget_class, "breadcrumb.choose", "u", choose);
  chosen_signal = g_signal_new("chosen", G_TYPE_FROM_CLASS(klass), G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                               NULL, G_TYPE_NONE, 1, G_TYPE_UINT);
}

static void
ember_breadcrumb_init(EmberBreadcrumb *self)
{
  self->node = EMBER_NONE;
  self->box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);
  self->remark = g_object_new(GTK_TYPE_LABEL, "ellipsize", PANGO_ELLIPSIZE_END, "max-width-chars",
                              6, "hexpand", TRUE, "xalign", 0.0, "css-classes",
                              (const char *[]){ "dim-label", "numeric", NULL }, NULL);
  /* Until there is a layout, which takes a while for a large profile. */
  gtk_label_set_text(self->remark, _("Drawing…"));
  gtk_widget_set_parent(self->box, GTK_WIDGET(self));
  gtk_widget_set_parent(GTK_WIDGET(self->remark), GTK_WIDGET(self));
}
