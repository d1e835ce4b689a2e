#include "ember-my-code-button.h"

#include "ember-view.h"

struct _EmberMyCodeButton {
  AdwBin parent_instance;

  EmberDocument *document;
  GBindingGroup *bindings;

  GtkToggleButton *toggle;
  GtkPopover *popover;
  GtkEditable *show_entry;
  GtkEditable *hide_entry;
  GtkLabel *problem;
  GtkWidget *apply;
};

enum {
  PROP_DOCUMENT = 1,
};

G_DEFINE_FINAL_TYPE(EmberMyCodeButton, ember_my_code_button, ADW_TYPE_BIN)

static GStrv
split_patterns(GtkEditable *entry)
{
  g_auto(GStrv) words = g_strsplit(gtk_editable_get_text(entry), " ", -1);
  g_autoptr(GStrvBuilder) patterns = g_strv_builder_new();

  for (guint i = 0; words[i] != NULL; i++) {
    if (*words[i] != '\0')
      g_strv_builder_add(patterns, words[i]);
  }
  return g_strv_builder_end(patterns);
}

static gboolean
check_entry(GtkEditable *entry, GError **error)
{
  g_auto(GStrv) patterns = split_patterns(entry);

  for (guint i = 0; patterns[i] != NULL; i++) {
    g_autoptr(EmberFilter) filter = ember_filter_new(EMBER_FILTER_HIDE, patterns[i], error);

    if (filter == NULL) {
      gtk_widget_add_css_class(GTK_WIDGET(entry), "error");
      return FALSE;
    }
  }
  return TRUE;
}

static void
on_text_changed(EmberMyCodeButton *self)
{
  g_autoptr(GError) error = NULL;

  gtk_widget_remove_css_class(GTK_WIDGET(self->show_entry), "error");
  gtk_widget_remove_css_class(GTK_WIDGET(self->hide_entry), "error");
  gtk_widget_set_sensitive(self->apply, check_entry(self->show_entry, &error) &&
                                            check_entry(self->hide_entry, &error));
  gtk_label_set_text(self->problem, error != NULL ? error->message : "");
  gtk_widget_set_visible(GTK_WIDGET(self->problem), error != NULL);
}

static void
fill_entry(GtkEditable *entry, GStrv patterns)
{
  g_autofree char *text = patterns != NULL ? g_strjoinv(" ", patterns) : g_strdup("");

  gtk_editable_set_text(entry, text);
}

static void
on_popover_shown(EmberMyCodeButton *self)
{
  fill_entry(self->show_entry, ember_document_get_analysis(self->document)->my_code.show);
  fill_entry(self->hide_entry, ember_document_get_analysis(self->document)->my_code.hide);
}

static void
on_apply(EmberMyCodeButton *self)
{
  g_auto(GStrv) show = split_patterns(self->show_entry);
  g_auto(GStrv) hide = split_patterns(self->hide_entry);

  if (!gtk_widget_get_sensitive(self->apply))
    return;
  g_object_set(self->document, "show-patterns", show, "hide-patterns", hide, "my-code-only", TRUE,
               NULL);
  gtk_popover_popdown(self->popover);
}

static void
ember_my_code_button_set_property(GObject *object, guint id, const GValue *value, GParamSpec *pspec)
{
  EmberMyCodeButton *self = EMBER_MY_CODE_BUTTON(object);

  g_set_object(&self->document, g_value_get_object(value));
  g_binding_group_set_source(self->bindings, self->document);
}

static void
ember_my_code_button_finalize(GObject *object)
{
  EmberMyCodeButton *self = EMBER_MY_CODE_BUTTON(object);

  g_clear_object(&self->bindings);
  g_clear_object(&self->document);
  G_OBJECT_CLASS(ember_my_code_button_parent_class)->finalize(object);
}

static void
ember_my_code_button_class_init(EmberMyCodeButtonClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  object_class->set_property = ember_my_code_button_set_property;
  object_class->finalize = ember_my_code_button_finalize;
  g_object_class_install_property(object_class, PROP_DOCUMENT,
                                  g_param_spec_object("document", NULL, NULL, EMBER_TYPE_DOCUMENT,
                                                      G_PARAM_WRITABLE | G_PARAM_STATIC_STRINGS));

  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-my-code-button.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, toggle);
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, popover);
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, show_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, hide_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, problem);
  gtk_widget_class_bind_template_child(widget_class, EmberMyCodeButton, apply);
  gtk_widget_class_bind_template_callback(widget_class, on_text_changed);
  gtk_widget_class_bind_template_callback(widget_class, on_popover_shown);
  gtk_widget_class_bind_template_callback(widget_class, on_apply);
}

static void
ember_my_code_button_init(EmberMyCodeButton *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->bindings = g_binding_group_new();
  g_binding_group_bind(self->bindings, "my-code-only", self->toggle, "active",
                       G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE);
}
