#include "ember-event-editor.h"

#include "ember-formula.h"
#include "ember-tooltip-text.h"
#include "ember-view.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberEventEditor {
  GtkBox parent_instance;

  GtkEditable *entry;
  GtkButton *save;
  GtkWidget *remove;
  GtkLabel *problem;
};

G_DEFINE_FINAL_TYPE(EmberEventEditor, ember_event_editor, GTK_TYPE_BOX)

static EmberDocument *
get_document(EmberEventEditor *self)
{
  return ember_view_get_document(
      EMBER_VIEW(gtk_widget_get_ancestor(GTK_WIDGET(self), EMBER_TYPE_VIEW)));
}

/* NULL unless @definition has the form "Name = …". */
static char *
get_defined_name(const char *definition)
{
  g_autofree char *formula = NULL;
  g_autofree char *title = NULL;
  char *name = NULL;

  ember_formula_split_definition(definition, &name, &formula, &title, NULL);
  return name;
}

/* The user's definitions but that of @name, which is returned in @own if there is one. They last
 * until the document gets others. */
static GPtrArray *
list_others(EmberEventEditor *self, const char *name, const char **own)
{
  const char *const *definitions =
      (const char *const *) ember_document_get_analysis(get_document(self))->definitions;
  GPtrArray *others = g_ptr_array_new_null_terminated(1, NULL, TRUE);

  *own = NULL;
  for (; definitions != NULL && *definitions != NULL; definitions++) {
    g_autofree char *defined = get_defined_name(*definitions);

    if (name != NULL && g_strcmp0(defined, name) == 0)
      *own = *definitions;
    else
      g_ptr_array_add(others, (gpointer) *definitions);
  }
  return others;
}

static void
check_entry(EmberEventEditor *self)
{
  const EmberProfile *profile = ember_document_get_profile(get_document(self));
  const char *text = gtk_editable_get_text(self->entry);
  g_autofree char *name = get_defined_name(text);
  const char *own;
  g_autoptr(GPtrArray) others = list_others(self, name, &own);
  g_autofree char *accepted = NULL;
  g_autoptr(GError) error = NULL;

  if (*text != '\0' && profile != NULL)
    accepted =
        ember_metric_check_definition(profile, text, (const char *const *) others->pdata, &error);
  ember_show_entry_error(GTK_WIDGET(self->entry), self->problem, error);
  ember_set_tooltip(self->problem, error != NULL ? error->message : NULL);
  gtk_button_set_label(self->save, own != NULL ? C_("verb", "Change") : _("Add"));
  gtk_widget_set_sensitive(GTK_WIDGET(self->save), accepted != NULL && g_strcmp0(own, text) != 0);
  gtk_widget_set_visible(self->remove, own != NULL);
}

static void
store(EmberEventEditor *self, const GPtrArray *definitions)
{
  g_auto(GStrv) copy = g_strdupv((char **) definitions->pdata);

  g_object_set(get_document(self), "definitions", (const char *const *) copy, NULL);
  gtk_editable_set_text(self->entry, "");
  gtk_widget_grab_focus(GTK_WIDGET(self->entry));
}

static void
on_save(EmberEventEditor *self)
{
  const char *text = gtk_editable_get_text(self->entry);
  g_autofree char *name = get_defined_name(text);
  const char *own;
  g_autoptr(GPtrArray) definitions = list_others(self, name, &own);

  if (!gtk_widget_get_sensitive(GTK_WIDGET(self->save)))
    return;
  g_ptr_array_add(definitions, (gpointer) text);
  store(self, definitions);
}

/* An event of the document, other than @name, that could no longer be worked out if only
 * @definitions were left. */
static const char *
find_dependent(EmberEventEditor *self, const char *name, const GPtrArray *definitions)
{
  const EmberProfile *profile = ember_document_get_profile(get_document(self));
  const GPtrArray *metrics = ember_document_get_metrics(get_document(self));

  for (guint i = 0; i < metrics->len; i++) {
    const char *other = ((const EmberMetric *) metrics->pdata[i])->event.name;
    g_autoptr(EmberMetric) remaining =
        ember_metric_new(profile, other, (const char *const *) definitions->pdata, NULL);

    if (remaining == NULL && !g_str_equal(other, name))
      return other;
  }
  return NULL;
}

static void
on_remove(EmberEventEditor *self)
{
  g_autofree char *name = get_defined_name(gtk_editable_get_text(self->entry));
  const char *own;
  g_autoptr(GPtrArray) definitions = list_others(self, name, &own);
  const char *dependent = own != NULL ? find_dependent(self, name, definitions) : NULL;
  g_autoptr(GError) error = NULL;

  if (dependent == NULL) {
    store(self, definitions);
    return;
  }
  g_set_error(&error, EMBER_ERROR, EMBER_ERROR_USAGE, _("“%s” is made from it"), dependent);
  ember_show_entry_error(GTK_WIDGET(self->entry), self->problem, error);
}

void
ember_event_editor_offer(EmberEventEditor *self, const char *name)
{
  g_return_if_fail(EMBER_IS_EVENT_EDITOR(self));

  const char *const *definitions =
      (const char *const *) ember_document_get_analysis(get_document(self))->definitions;
  const char *text = gtk_editable_get_text(self->entry);
  const char *own;

  g_ptr_array_unref(list_others(self, name, &own));
  if (*text == '\0' || (definitions != NULL && g_strv_contains(definitions, text)))
    gtk_editable_set_text(self->entry, own != NULL ? own : "");
}

void
ember_event_editor_refresh(EmberEventEditor *self)
{
  g_return_if_fail(EMBER_IS_EVENT_EDITOR(self));

  const EmberProfile *profile = ember_document_get_profile(get_document(self));
  const char *first = profile->events[0].name;
  const char *last = profile->events[profile->n_events - 1].name;
  /* Translators: an example of a derived event, made from the names of two recorded ones. */
  g_autofree char *example =
      g_strdup_printf(_("New event, such as Cost = %s + 10 %s"), first, last);

  gtk_entry_set_placeholder_text(GTK_ENTRY(self->entry), example);
  check_entry(self);
}

static void
ember_event_editor_class_init(EmberEventEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-event-editor.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberEventEditor, entry);
  gtk_widget_class_bind_template_child(widget_class, EmberEventEditor, save);
  gtk_widget_class_bind_template_child(widget_class, EmberEventEditor, remove);
  gtk_widget_class_bind_template_child(widget_class, EmberEventEditor, problem);
  gtk_widget_class_bind_template_callback(widget_class, check_entry);
  gtk_widget_class_bind_template_callback(widget_class, on_save);
  gtk_widget_class_bind_template_callback(widget_class, on_remove);
}

static void
ember_event_editor_init(EmberEventEditor *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
