#include "ember-run-form.h"

#include "ember-run-names.h"
#include "ember-widgets.h"

struct _EmberRunForm {
  GtkPopover parent_instance;

  GtkEditable *name_entry;
  GtkEditable *parts_entry;
  GtkEditable *time_entry;
  GtkLabel *problem;

  EmberDocument *document;
  guint run;
};

G_DEFINE_FINAL_TYPE(EmberRunForm, ember_run_form, GTK_TYPE_POPOVER)

static char *
get_stripped_text(GtkEditable *entry)
{
  return g_strstrip(g_strdup(gtk_editable_get_text(entry)));
}

static void
apply_name(EmberRunForm *self)
{
  g_autofree char *name = get_stripped_text(self->name_entry);

  if (name[0] != '\0')
    ember_document_rename_run(self->document, self->run, name);
  gtk_popover_popdown(GTK_POPOVER(self));
}

/* Reads both entries into @query, or marks the one that is wrong. */
static gboolean
read_entries(EmberRunForm *self, EmberQuery *query)
{
  g_autofree char *parts = get_stripped_text(self->parts_entry);
  g_autofree char *time = get_stripped_text(self->time_entry);
  g_autoptr(GError) error = NULL;

  ember_show_entry_error(GTK_WIDGET(self->time_entry), self->problem, NULL);
  ember_query_parse_parts(query, parts[0] != '\0' ? parts : "all", &error);
  ember_show_entry_error(GTK_WIDGET(self->parts_entry), self->problem, error);
  if (error != NULL)
    return FALSE;

  query->time_from = G_MININT64;
  query->time_to = G_MAXINT64;
  if (time[0] != '\0' && !ember_query_parse_time(query, time, &error))
    ember_show_entry_error(GTK_WIDGET(self->time_entry), self->problem, error);
  return error == NULL;
}

static void
apply_side(EmberRunForm *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_document_get_query(self->document));

  if (!read_entries(self, query))
    return;
  if (self->run == 0) {
    ember_document_pin_baseline(self->document, query->active_parts, query->time_from,
                                query->time_to);
  } else {
    ember_document_set_active_parts(self->document, query->active_parts);
    ember_document_set_time_range(self->document, query->time_from, query->time_to);
  }
  gtk_popover_popdown(GTK_POPOVER(self));
}

static void
ember_run_form_finalize(GObject *object)
{
  g_object_unref(EMBER_RUN_FORM(object)->document);
  G_OBJECT_CLASS(ember_run_form_parent_class)->finalize(object);
}

static void
ember_run_form_class_init(EmberRunFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_run_form_finalize;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-run-form.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberRunForm, name_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberRunForm, parts_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberRunForm, time_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberRunForm, problem);
  gtk_widget_class_bind_template_callback(widget_class, apply_name);
  gtk_widget_class_bind_template_callback(widget_class, apply_side);
}

static void
ember_run_form_init(EmberRunForm *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

static void
offer(GtkEditable *entry, const char *text)
{
  gtk_editable_set_text(entry, text);
  gtk_widget_show(GTK_WIDGET(entry));
}

GtkWidget *
ember_run_form_new(EmberDocument *document, guint run)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberRunForm *self = g_object_new(EMBER_TYPE_RUN_FORM, NULL);
  const EmberQuery *pinned = ember_document_get_pinned_baseline(document);
  const EmberQuery *query =
      run == 0 && pinned != NULL ? pinned : ember_document_get_query(document);
  g_autofree char *parts = ember_spell_parts(query);
  g_autofree char *time = ember_spell_time_range(query);

  self->document = g_object_ref(document);
  self->run = run;
  if (pinned == NULL)
    offer(self->name_entry, ember_document_get_run(document, run)->name);
  if (pinned != NULL && query->profile->n_parts > 1)
    offer(self->parts_entry, parts);
  if (pinned != NULL && (query->profile->features & EMBER_HAS_TIMES))
    offer(self->time_entry, time);
  return GTK_WIDGET(self);
}
