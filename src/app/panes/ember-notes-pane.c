#include "ember-notes-pane.h"

#include "ember-tooltip-text.h"

#include <glib/gi18n.h>

#define MAX_LINES 3
#define MAX_CHARACTERS 300

struct _EmberNotesPane {
  EmberView parent_instance;

  GtkWidget *box;
  GtkWidget *save_button;
  GtkListBox *list;

  GArray *notes;     /* those that have rows */
  GArray *functions; /* the id that each of them is on, or EMBER_NONE */
};

G_DEFINE_FINAL_TYPE(EmberNotesPane, ember_notes_pane, EMBER_TYPE_VIEW)

static GtkWidget *
make_edit_button(guint index)
{
  GtkWidget *button = gtk_button_new_from_icon_name("document-edit-symbolic");

  gtk_widget_add_css_class(button, "flat");
  gtk_widget_set_valign(button, GTK_ALIGN_START);
  ember_widget_set_name(button, _("Edit or Delete Note"));
  gtk_actionable_set_action_target(GTK_ACTIONABLE(button), "u", index);
  gtk_actionable_set_action_name(GTK_ACTIONABLE(button), "win.edit-note");
  return button;
}

static GtkWidget *
make_row(const EmberUserNote *note, guint index)
{
  g_autofree char *name = ember_user_note_describe(note);
  g_autofree char *subject = ember_cut_text(name, MAX_CHARACTERS);
  /* A label limits the lines of each paragraph, so there is only one. */
  g_autofree char *text = g_strdelimit(ember_cut_text(note->text, MAX_CHARACTERS), "\r\n", ' ');
  g_autofree char *whole = g_strconcat(subject, "\n", note->text, NULL);
  GtkBox *labels = g_object_new(GTK_TYPE_BOX, "orientation", GTK_ORIENTATION_VERTICAL, "hexpand",
                                TRUE, "spacing", 1, NULL);
  GtkBox *box = g_object_new(GTK_TYPE_BOX, "spacing", 6, NULL);
  GtkWidget *row = g_object_new(GTK_TYPE_LIST_BOX_ROW, "child", box, NULL);

  gtk_box_append(labels, g_object_new(GTK_TYPE_LABEL, "label", subject, "xalign", 0.0,
                                      "single-line-mode", TRUE, "ellipsize", PANGO_ELLIPSIZE_MIDDLE,
                                      "css-classes", (const char *[]){ "subject", NULL }, NULL));
  gtk_box_append(labels,
                 g_object_new(GTK_TYPE_LABEL, "label", text, "xalign", 0.0, "wrap", TRUE,
                              "wrap-mode", PANGO_WRAP_WORD_CHAR, "lines", MAX_LINES, "ellipsize",
                              PANGO_ELLIPSIZE_END, "max-width-chars", 1, NULL));
  gtk_box_append(box, GTK_WIDGET(labels));
  gtk_box_append(box, make_edit_button(index));
  gtk_accessible_update_property(GTK_ACCESSIBLE(row), GTK_ACCESSIBLE_PROPERTY_LABEL, whole, -1);
  ember_set_tooltip(row, whole);
  return row;
}

static void
list_notes(EmberNotesPane *self, const GArray *notes, const EmberProfile *profile)
{
  GtkWidget *focused = gtk_widget_get_focus_child(GTK_WIDGET(self->list));
  const int focus = focused != NULL ? gtk_list_box_row_get_index(GTK_LIST_BOX_ROW(focused)) : -1;
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index(self->list, 0)) != NULL)
    gtk_list_box_remove(self->list, GTK_WIDGET(row));
  g_array_unref(self->notes);
  self->notes = ember_user_notes_copy(notes);
  g_array_set_size(self->functions, notes->len);
  for (guint i = 0; i < notes->len; i++) {
    const EmberUserNote *note = ember_user_notes_get(notes, i);

    g_array_index(self->functions, guint32, i) =
        note->function != NULL ? ember_user_note_find_function(note, profile) : EMBER_NONE;
    gtk_list_box_append(self->list, make_row(note, i));
  }
  row = gtk_list_box_get_row_at_index(self->list, MIN(focus, (int) notes->len - 1));
  if (row != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(row));
  gtk_widget_set_visible(self->box, notes->len > 0);
}

static void
highlight_rows(EmberNotesPane *self, EmberDocument *document)
{
  const guint32 selected = ember_selection_get_function(ember_document_get_selection(document));
  const EmberTimeRange range = ember_document_get_analysis(document)->scope.range;

  for (guint i = 0; i < self->notes->len; i++) {
    const EmberUserNote *note = ember_user_notes_get(self->notes, i);
    GtkWidget *row = GTK_WIDGET(gtk_list_box_get_row_at_index(self->list, (int) i));

    if (note->function != NULL
            ? selected != EMBER_NONE && g_array_index(self->functions, guint32, i) == selected
            : ember_time_range_equal(note->range, range))
      gtk_widget_add_css_class(row, "current");
    else
      gtk_widget_remove_css_class(row, "current");
  }
}

static void
ember_notes_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberNotesPane *self = EMBER_NOTES_PANE(view);
  EmberDocument *document = ember_view_get_document(view);
  EmberNotebook *notebook = ember_document_get_notebook(document);
  const GArray *notes = ember_notebook_get_notes(notebook);

  if (changes & EMBER_CHANGED_PROFILE || !ember_user_notes_equal(notes, self->notes))
    list_notes(self, notes, ember_document_get_profile(document));
  highlight_rows(self, document);
  gtk_widget_set_visible(self->save_button, ember_notebook_has_unsaved_notes(notebook));
}

static void
go_to_note(EmberNotesPane *self, GtkListBoxRow *row)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const guint index = (guint) gtk_list_box_row_get_index(row);
  const EmberUserNote *note = ember_user_notes_get(self->notes, index);
  const guint32 function = g_array_index(self->functions, guint32, index);
  g_autoptr(EmberAnalysis) analysis = ember_document_edit(document);

  if (function != EMBER_NONE) {
    ember_selection_set_function(ember_document_get_selection(document), function);
  } else if (note->function != NULL) {
    ember_show_toast(GTK_WIDGET(self), _("This profile has no function of that name"));
  } else if (ember_document_get_profile(document)->features & EMBER_HAS_TIMES) {
    analysis->scope.range = note->range;
    ember_document_apply(document, analysis);
  } else {
    ember_show_toast(GTK_WIDGET(self), _("This profile has no times"));
  }
}

static void
ember_notes_pane_finalize(GObject *object)
{
  g_array_unref(EMBER_NOTES_PANE(object)->notes);
  g_array_unref(EMBER_NOTES_PANE(object)->functions);
  G_OBJECT_CLASS(ember_notes_pane_parent_class)->finalize(object);
}

static void
ember_notes_pane_class_init(EmberNotesPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_notes_pane_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_notes_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-notes-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberNotesPane, box);
  gtk_widget_class_bind_template_child(widget_class, EmberNotesPane, save_button);
  gtk_widget_class_bind_template_child(widget_class, EmberNotesPane, list);
  gtk_widget_class_bind_template_callback(widget_class, go_to_note);
}

static void
ember_notes_pane_init(EmberNotesPane *self)
{
  self->notes = ember_user_notes_new();
  self->functions = g_array_new(FALSE, FALSE, sizeof(guint32));
  gtk_widget_init_template(GTK_WIDGET(self));
}
