#include "ember-save-dialog.h"

#include "ember-chooser.h"
#include "ember-document-runs.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

struct _EmberSaveDialog {
  AdwWindow parent_instance;

  AdwPreferencesRow *profile_row;
  AdwPreferencesRow *notes_row;
  GtkWidget *held_code_row;
  GtkSwitch *held_code;
  GtkSwitch *more_code;
  GtkSwitch *full_command;
  GtkLabel *problem;

  char *stem;
  EmberSaveFunc save;
};

G_DEFINE_FINAL_TYPE(EmberSaveDialog, ember_save_dialog, ADW_TYPE_WINDOW)

void
ember_save_dialog_accept(EmberSaveDialog *self, const char *path)
{
  g_return_if_fail(EMBER_IS_SAVE_DIALOG(self) && path != NULL);

  const EmberSaveChoices choices = {
    gtk_switch_get_active(self->more_code)   ? EMBER_SAVE_MORE_CODE
    : gtk_switch_get_active(self->held_code) ? EMBER_SAVE_HELD_CODE
                                             : EMBER_SAVE_NO_CODE,
    gtk_switch_get_active(self->full_command),
  };

  self->save(gtk_window_get_transient_for(GTK_WINDOW(self)), path, choices);
  gtk_window_destroy(GTK_WINDOW(self));
}

static void
on_file_chosen(GtkWidget *widget, const char *path, const GError *error)
{
  EmberSaveDialog *self = EMBER_SAVE_DIALOG(widget);

  if (path != NULL) {
    ember_save_dialog_accept(self, path);
  } else {
    gtk_label_set_text(self->problem, error->message);
    gtk_widget_show(GTK_WIDGET(self->problem));
  }
}

static void
choose_file(GtkWidget *widget, const char *action, GVariant *parameter)
{
  ember_choose_to_save(widget, _("Save Analysis"), EMBER_SAVE_DIALOG(widget)->stem,
                       EMBER_SAVED_SUFFIX, on_file_chosen);
}

/* More code includes what is held already. */
static void
follow_more_code(EmberSaveDialog *self)
{
  const gboolean wants_more = gtk_switch_get_active(self->more_code);

  if (wants_more)
    gtk_switch_set_active(self->held_code, TRUE);
  gtk_widget_set_sensitive(self->held_code_row, !wants_more);
}

static void
ember_save_dialog_finalize(GObject *object)
{
  g_free(EMBER_SAVE_DIALOG(object)->stem);
  G_OBJECT_CLASS(ember_save_dialog_parent_class)->finalize(object);
}

static void
ember_save_dialog_class_init(EmberSaveDialogClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_save_dialog_finalize;
  gtk_widget_class_install_action(widget_class, "save.choose-file", NULL, choose_file);
  gtk_widget_class_add_binding_action(widget_class, GDK_KEY_Escape, 0, "window.close", NULL);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-save-dialog.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, profile_row);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, notes_row);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, held_code_row);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, held_code);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, more_code);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, full_command);
  gtk_widget_class_bind_template_child(widget_class, EmberSaveDialog, problem);
  gtk_widget_class_bind_template_callback(widget_class, follow_more_code);
}

static void
ember_save_dialog_init(EmberSaveDialog *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}

void
ember_save_dialog_present(GtkWindow *parent, EmberDocument *document, EmberSaveFunc save)
{
  g_return_if_fail(GTK_IS_WINDOW(parent) && ember_document_get_inputs(document) != NULL);

  EmberSaveDialog *self = g_object_new(EMBER_TYPE_SAVE_DIALOG, "transient-for", parent, NULL);
  const char *title = ember_document_get_title(document);
  const guint n_runs = ember_document_count_runs(document);
  const guint n_notes = ember_notebook_get_notes(ember_document_get_notebook(document))->len;
  g_autofree char *runs =
      g_strdup_printf(ngettext("The Whole of %'u Run", "The Whole of %'u Runs", n_runs), n_runs);
  g_autofree char *notes = g_strdup_printf(ngettext("%'u Note", "%'u Notes", n_notes), n_notes);

  self->save = save;
  self->stem = g_strndup(title, strlen(title) - (g_str_has_suffix(title, EMBER_SAVED_SUFFIX)
                                                     ? strlen(EMBER_SAVED_SUFFIX)
                                                     : 0));
  adw_preferences_row_set_title(self->profile_row, n_runs > 1 ? runs : _("The Whole Profile"));
  adw_preferences_row_set_title(self->notes_row, notes);
  gtk_widget_set_visible(GTK_WIDGET(self->notes_row), n_notes > 0);
  gtk_widget_set_visible(self->held_code_row,
                         ember_inputs_hold_code(ember_document_get_inputs(document)));
  gtk_window_set_focus(GTK_WINDOW(self), gtk_window_get_default_widget(GTK_WINDOW(self)));
  gtk_window_present(GTK_WINDOW(self));
}
