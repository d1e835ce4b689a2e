#include "ember-overview-row.h"

#include "ember-tooltip-text.h"

#define MAX_CHARACTERS 500

struct _EmberOverviewRow {
  GtkListBoxRow parent_instance;

  GtkLabel *figure;
  GtkProgressBar *bar;
  GtkLabel *name;
  GtkLabel *detail;
  GtkLabel *sentence;
  GtkLabel *cost;

  const char *section;
  EmberEvidence evidence;
};

G_DEFINE_FINAL_TYPE(EmberOverviewRow, ember_overview_row, GTK_TYPE_LIST_BOX_ROW)

static void
ember_overview_row_finalize(GObject *object)
{
  ember_evidence_clear(&EMBER_OVERVIEW_ROW(object)->evidence);
  G_OBJECT_CLASS(ember_overview_row_parent_class)->finalize(object);
}

static void
ember_overview_row_class_init(EmberOverviewRowClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_overview_row_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-overview-row.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, figure);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, bar);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, name);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, detail);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, sentence);
  gtk_widget_class_bind_template_child(widget_class, EmberOverviewRow, cost);
}

static void
ember_overview_row_init(EmberOverviewRow *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

/* Also adds @text to what a screen reader says for the row. */
static void
set_label(GtkLabel *label, const char *text, GString *spoken)
{
  g_autofree char *shown = ember_cut_text(text != NULL ? text : "", MAX_CHARACTERS);

  gtk_label_set_label(label, shown);
  if (*shown != '\0')
    g_string_append_printf(spoken, spoken->len > 0 ? ", %s" : "%s", shown);
}

GtkWidget *
ember_overview_row_new(const EmberOverviewRowText *text, EmberEvidence evidence)
{
  EmberOverviewRow *self = g_object_new(EMBER_TYPE_OVERVIEW_ROW, NULL);
  const char *action = ember_evidence_describe(&evidence);
  g_autofree char *tooltip = g_strconcat(text->name, "\n", action, NULL);
  g_autoptr(GString) spoken = g_string_new(NULL);

  self->section = text->section;
  self->evidence = evidence;
  set_label(self->name, text->name, spoken);
  set_label(self->figure, text->figure, spoken);
  set_label(self->cost, text->cost, spoken);
  set_label(self->detail, text->detail, spoken);
  set_label(self->sentence, text->sentence, spoken);
  gtk_progress_bar_set_fraction(self->bar, CLAMP(text->share, 0, 1));
  gtk_widget_set_visible(GTK_WIDGET(self->bar), text->share >= 0);
  gtk_widget_set_visible(GTK_WIDGET(self->sentence), text->sentence != NULL);
  gtk_widget_set_visible(GTK_WIDGET(self->cost), text->cost != NULL);
  if (text->sentence != NULL)
    gtk_widget_add_css_class(GTK_WIDGET(self), "finding");
  if (text->is_minor)
    gtk_widget_add_css_class(GTK_WIDGET(self->name), "dim-label");
  ember_set_tooltip(self, tooltip);
  gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, spoken->str,
                                 GTK_ACCESSIBLE_PROPERTY_DESCRIPTION, action, -1);
  return GTK_WIDGET(self);
}

const EmberEvidence *
ember_overview_row_get_evidence(EmberOverviewRow *self)
{
  g_return_val_if_fail(EMBER_IS_OVERVIEW_ROW(self), NULL);

  return &self->evidence;
}

void
ember_overview_row_update_header(GtkListBoxRow *row, GtkListBoxRow *before, gpointer data)
{
  const char *section = EMBER_OVERVIEW_ROW(row)->section;

  if (before != NULL && g_str_equal(EMBER_OVERVIEW_ROW(before)->section, section))
    gtk_list_box_row_set_header(row, NULL);
  else if (gtk_list_box_row_get_header(row) == NULL)
    gtk_list_box_row_set_header(row, g_object_new(GTK_TYPE_LABEL, "label", section, "xalign", 0.0,
                                                  "ellipsize", PANGO_ELLIPSIZE_END, "css-classes",
                                                  (const char *[]){ "heading", NULL }, NULL));
}
