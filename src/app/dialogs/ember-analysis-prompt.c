#include "ember-analysis-prompt.h"

#include "ember-rename-rules.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberAnalysisPrompt {
  AdwMessageDialog parent_instance;

  GtkEditable *per_entry; /* one of these two is on show */
  GtkWidget *rules_frame;
  GtkTextBuffer *rules;
  GtkLabel *problem;

  EmberDocument *document;
};

G_DEFINE_FINAL_TYPE(EmberAnalysisPrompt, ember_analysis_prompt, ADW_TYPE_MESSAGE_DIALOG)

static GStrv
list_rules(EmberAnalysisPrompt *self)
{
  g_autoptr(GStrvBuilder) rules = g_strv_builder_new();
  g_autofree char *text = NULL;
  g_auto(GStrv) lines = NULL;

  g_object_get(self->rules, "text", &text, NULL);
  lines = g_strsplit(text, "\n", -1);
  for (GStrv line = lines; *line != NULL; line++) {
    if (**line != '\0')
      g_strv_builder_add(rules, *line);
  }
  return g_strv_builder_end(rules);
}

static void
check_rules(EmberAnalysisPrompt *self)
{
  g_auto(GStrv) rules = list_rules(self);
  g_autoptr(GError) error = NULL;

  for (GStrv rule = rules; *rule != NULL && error == NULL; rule++)
    ember_rename_rule_check(*rule, &error);
  ember_show_entry_error(self->rules_frame, self->problem, error);
  adw_message_dialog_set_response_enabled(ADW_MESSAGE_DIALOG(self), "apply", error == NULL);
}

static void
apply(EmberAnalysisPrompt *self)
{
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(self->document);
  g_autofree char *per = g_strstrip(g_strdup(gtk_editable_get_text(self->per_entry)));

  if (gtk_widget_get_visible(self->rules_frame)) {
    g_strfreev(analysis->rename_rules);
    analysis->rename_rules = list_rules(self);
  } else {
    ember_analysis_set_text(&analysis->per, *per != '\0' ? per : NULL);
  }
  ember_document_apply(self->document, analysis);
}

static void
ember_analysis_prompt_finalize(GObject *object)
{
  g_clear_object(&EMBER_ANALYSIS_PROMPT(object)->document);
  G_OBJECT_CLASS(ember_analysis_prompt_parent_class)->finalize(object);
}

static void
ember_analysis_prompt_class_init(EmberAnalysisPromptClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_analysis_prompt_finalize;
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-analysis-prompt.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberAnalysisPrompt, per_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberAnalysisPrompt, rules_frame);
  gtk_widget_class_bind_template_child(widget_class, EmberAnalysisPrompt, rules);
  gtk_widget_class_bind_template_child(widget_class, EmberAnalysisPrompt, problem);
  gtk_widget_class_bind_template_callback(widget_class, check_rules);
  gtk_widget_class_bind_template_callback(widget_class, apply);
}

static void
ember_analysis_prompt_init(EmberAnalysisPrompt *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

static EmberAnalysisPrompt *
prompt_new(GtkWindow *parent, EmberDocument *document, const char *heading, const char *body)
{
  EmberAnalysisPrompt *self = g_object_new(EMBER_TYPE_ANALYSIS_PROMPT, "transient-for", parent,
                                           "heading", heading, "body", body, NULL);

  self->document = g_object_ref(document);
  return self;
}

void
ember_prompt_for_rename_rules(GtkWindow *parent, EmberDocument *document)
{
  g_return_if_fail(GTK_IS_WINDOW(parent) && EMBER_IS_DOCUMENT(document));

  EmberAnalysisPrompt *self =
      prompt_new(parent, document, _("Rename Functions"),
                 _("Write one rule a line, as REGEX=TEXT. Each match in a name is replaced, and "
                   "functions that end up with one name count as one."));
  g_autofree char *rules = g_strjoinv("\n", ember_document_get_analysis(document)->rename_rules);

  gtk_text_buffer_set_text(self->rules, rules, -1);
  gtk_widget_show(self->rules_frame);
  gtk_window_set_focus(GTK_WINDOW(self),
                       gtk_scrolled_window_get_child(GTK_SCROLLED_WINDOW(self->rules_frame)));
  gtk_window_present(GTK_WINDOW(self));
}

void
ember_prompt_for_operations(GtkWindow *parent, EmberDocument *document)
{
  g_return_if_fail(GTK_IS_WINDOW(parent) && EMBER_IS_DOCUMENT(document));

  EmberAnalysisPrompt *self =
      prompt_new(parent, document, _("Compare per Operation"),
                 _("Name a function whose calls count the operations, or give their numbers in a "
                   "baseline and a "
                   "candidate run, such as 1000,800. Leave it empty to compare whole runs."));
  const char *per = ember_document_get_analysis(document)->per;

  gtk_editable_set_text(self->per_entry, per != NULL ? per : "");
  gtk_widget_show(GTK_WIDGET(self->per_entry));
  gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->per_entry));
  gtk_window_present(GTK_WINDOW(self));
}
