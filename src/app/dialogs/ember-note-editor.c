#include "ember-note-editor.h"

#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_SUBJECT_CHARACTERS 120

struct _EmberNoteEditor {
  AdwMessageDialog parent_instance;

  GtkTextView *text_view;

  EmberNotebook *notebook;
  EmberUserNote subject; /* it owns its strings, and has no text */
};

G_DEFINE_FINAL_TYPE(EmberNoteEditor, ember_note_editor, ADW_TYPE_MESSAGE_DIALOG)

static void
ember_note_editor_response(AdwMessageDialog *dialog, const char *response)
{
  EmberNoteEditor *self = EMBER_NOTE_EDITOR(dialog);
  g_autofree char *text = NULL;

  if (g_str_equal(response, "cancel"))
    return;
  if (g_str_equal(response, "apply"))
    g_object_get(gtk_text_view_get_buffer(self->text_view), "text", &text, NULL);
  ember_notebook_write(self->notebook, &self->subject, text);
}

/* Enter alone starts a new line. */
static gboolean
apply_by_key(GtkWidget *widget, GVariant *arguments, gpointer data)
{
  adw_message_dialog_response(ADW_MESSAGE_DIALOG(widget), "apply");
  gtk_window_destroy(GTK_WINDOW(widget));
  return TRUE;
}

static void
ember_note_editor_finalize(GObject *object)
{
  EmberNoteEditor *self = EMBER_NOTE_EDITOR(object);

  g_clear_object(&self->notebook);
  g_free(self->subject.function);
  g_free(self->subject.file);
  g_free(self->subject.object);
  G_OBJECT_CLASS(ember_note_editor_parent_class)->finalize(object);
}

static void
ember_note_editor_class_init(EmberNoteEditorClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_note_editor_finalize;
  ADW_MESSAGE_DIALOG_CLASS(klass)->response = ember_note_editor_response;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-note-editor.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberNoteEditor, text_view);
}

static void
ember_note_editor_init(EmberNoteEditor *self)
{
  GtkEventController *keys = gtk_shortcut_controller_new();

  gtk_widget_init_template(GTK_WIDGET(self));
  gtk_event_controller_set_propagation_phase(keys, GTK_PHASE_CAPTURE);
  gtk_shortcut_controller_add_shortcut(
      GTK_SHORTCUT_CONTROLLER(keys),
      gtk_shortcut_new(gtk_shortcut_trigger_parse_string("<Control>Return|<Control>KP_Enter"),
                       gtk_callback_action_new(apply_by_key, NULL, NULL)));
  gtk_widget_add_controller(GTK_WIDGET(self), keys);
}

void
ember_note_editor_present(GtkWindow *parent, EmberNotebook *notebook, const EmberUserNote *subject)
{
  g_return_if_fail(GTK_IS_WINDOW(parent) && EMBER_IS_NOTEBOOK(notebook));

  const EmberUserNote *note = ember_notebook_find(notebook, subject);
  g_autofree char *name = ember_user_note_describe(subject);
  g_autofree char *body = ember_cut_text(name, MAX_SUBJECT_CHARACTERS);
  EmberNoteEditor *self =
      g_object_new(EMBER_TYPE_NOTE_EDITOR, "transient-for", parent, "heading",
                   note != NULL ? _("Edit Note") : _("Add Note"), "body", body, NULL);
  AdwMessageDialog *dialog = ADW_MESSAGE_DIALOG(self);

  self->notebook = g_object_ref(notebook);
  self->subject = *subject;
  self->subject.text = NULL;
  self->subject.function = g_strdup(subject->function);
  self->subject.file = g_strdup(subject->file);
  self->subject.object = g_strdup(subject->object);

  if (note != NULL) {
    gtk_text_buffer_set_text(gtk_text_view_get_buffer(self->text_view), note->text, -1);
    adw_message_dialog_add_response(dialog, "delete", _("_Delete"));
    adw_message_dialog_set_response_appearance(dialog, "delete", ADW_RESPONSE_DESTRUCTIVE);
  }
  adw_message_dialog_add_response(dialog, "apply", note != NULL ? _("_Apply") : _("_Add"));
  adw_message_dialog_set_response_appearance(dialog, "apply", ADW_RESPONSE_SUGGESTED);
  gtk_window_set_focus(GTK_WINDOW(self), GTK_WIDGET(self->text_view));
  gtk_window_present(GTK_WINDOW(self));
}

GtkWindow *
ember_note_editor_find(GtkWindow *parent)
{
  g_autoptr(GList) windows = gtk_window_list_toplevels();

  for (const GList *window = windows; window != NULL; window = window->next) {
    if (EMBER_IS_NOTE_EDITOR(window->data) && gtk_window_get_transient_for(window->data) == parent)
      return window->data;
  }
  return NULL;
}
