#include "ember-banner.h"

#include "ember-widgets.h"

#define MAX_CHARACTERS 450

struct _EmberBanner {
  AdwBin parent_instance;

  GtkRevealer *revealer;
  GtkLabel *label;
  GtkButton *button;
};

enum {
  PROP_BUTTON_LABEL = 1,
  PROP_ACTION_NAME,
};

G_DEFINE_FINAL_TYPE(EmberBanner, ember_banner, ADW_TYPE_BIN)

void
ember_banner_show(EmberBanner *self, const char *text)
{
  g_return_if_fail(EMBER_IS_BANNER(self));

  if (text != NULL) {
    g_autofree char *shown = ember_cut_text(text, MAX_CHARACTERS);

    gtk_label_set_text(self->label, shown);
  }
  gtk_revealer_set_reveal_child(self->revealer, text != NULL);
}

static void
dismiss(EmberBanner *self)
{
  ember_banner_show(self, NULL);
}

static void
ember_banner_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  EmberBanner *self = EMBER_BANNER(object);

  if (id == PROP_BUTTON_LABEL)
    gtk_button_set_label(self->button, g_value_get_string(value));
  else if (id == PROP_ACTION_NAME)
    gtk_actionable_set_action_name(GTK_ACTIONABLE(self->button), g_value_get_string(value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_banner_class_init(EmberBannerClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GParamFlags flags = G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS;

  object_class->set_property = ember_banner_set_property;
  g_object_class_install_property(object_class, PROP_BUTTON_LABEL,
                                  g_param_spec_string("button-label", NULL, NULL, NULL, flags));
  g_object_class_install_property(object_class, PROP_ACTION_NAME,
                                  g_param_spec_string("action-name", NULL, NULL, NULL, flags));

  gtk_widget_class_set_css_name(widget_class, "emberbanner");
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-banner.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberBanner, revealer);
  gtk_widget_class_bind_template_child(widget_class, EmberBanner, label);
  gtk_widget_class_bind_template_child(widget_class, EmberBanner, button);
  gtk_widget_class_bind_template_callback(widget_class, dismiss);
}

static void
ember_banner_init(EmberBanner *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
