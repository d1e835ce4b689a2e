#include "ember-filter-form.h"

#include "ember-widgets.h"

struct _EmberFilterForm {
  EmberView parent_instance;

  GtkDropDown *kind_chooser; /* in the order of EmberFilterKind */
  GtkEditable *pattern_entry;
  GtkWidget *time_row;
  GtkEditable *time_entry;
  GtkLabel *error_label;
  GtkCheckButton *collapse_check;
  GtkCheckButton *prune_check;
  GtkSpinButton *prune_share;

  gboolean refreshing;
};

G_DEFINE_FINAL_TYPE(EmberFilterForm, ember_filter_form, EMBER_TYPE_VIEW)

static EmberDocument *
get_document(EmberFilterForm *self)
{
  return ember_view_get_document(EMBER_VIEW(self));
}

static const EmberFilter *
find_filter(EmberFilterForm *self, EmberFilterKind kind, guint *index)
{
  const GPtrArray *filters = ember_document_get_query(get_document(self))->filters;

  for (*index = 0; *index < filters->len; ++*index)
    if (ember_filter_get_kind(filters->pdata[*index]) == kind)
      return filters->pdata[*index];
  return NULL;
}

static void
ember_filter_form_refresh(EmberView *view, EmberChanges changes)
{
  EmberFilterForm *self = EMBER_FILTER_FORM(view);
  guint index;
  const EmberFilter *prune = find_filter(self, EMBER_FILTER_PRUNE, &index);

  self->refreshing = TRUE;
  gtk_check_button_set_active(self->collapse_check,
                              find_filter(self, EMBER_FILTER_COLLAPSE_RECURSION, &index) != NULL);
  gtk_check_button_set_active(self->prune_check, prune != NULL);
  if (prune != NULL)
    gtk_spin_button_set_value(self->prune_share, ember_filter_get_percent(prune));
  self->refreshing = FALSE;
  gtk_widget_set_visible(self->time_row, (ember_document_get_profile(get_document(self))->features &
                                          EMBER_HAS_TIMES) != 0);
}

static void
finish_entry(EmberFilterForm *self, GtkEditable *entry, const GError *error)
{
  GtkWidget *popover = gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_POPOVER);

  /* The two entries share the label, which goes below the row of the one in question. */
  gtk_box_reorder_child_after(GTK_BOX(gtk_widget_get_parent(self->time_row)),
                              GTK_WIDGET(self->error_label),
                              gtk_widget_get_parent(GTK_WIDGET(entry)));
  ember_show_entry_error(GTK_WIDGET(self->pattern_entry), self->error_label, NULL);
  ember_show_entry_error(GTK_WIDGET(self->time_entry), self->error_label, NULL);
  ember_show_entry_error(GTK_WIDGET(entry), self->error_label, error);
  if (error != NULL)
    return;
  gtk_editable_set_text(entry, "");
  if (popover != NULL)
    gtk_popover_popdown(GTK_POPOVER(popover));
}

static void
add_pattern(EmberFilterForm *self)
{
  const char *pattern = gtk_editable_get_text(self->pattern_entry);
  g_autoptr(EmberFilter) filter = NULL;
  g_autoptr(GError) error = NULL;

  if (*pattern == '\0')
    return;
  filter = ember_filter_new(gtk_drop_down_get_selected(self->kind_chooser), pattern, &error);
  if (filter != NULL)
    ember_document_add_filter(get_document(self), filter);
  finish_entry(self, self->pattern_entry, error);
}

static void
set_time_range(EmberFilterForm *self)
{
  g_autoptr(EmberQuery) query = ember_query_copy(ember_document_get_query(get_document(self)));
  g_autoptr(GError) error = NULL;

  if (ember_query_parse_time(query, gtk_editable_get_text(self->time_entry), &error))
    ember_document_set_time_range(get_document(self), query->time_from, query->time_to);
  finish_entry(self, self->time_entry, error);
}

static void
switch_filter(EmberFilterForm *self, EmberFilterKind kind, const char *argument, gboolean on)
{
  guint index;

  if (self->refreshing || get_document(self) == NULL)
    return;
  if (on) {
    g_autoptr(EmberFilter) filter = ember_filter_new(kind, argument, NULL);

    ember_document_add_filter(get_document(self), filter);
  } else if (find_filter(self, kind, &index) != NULL) {
    ember_document_remove_filter(get_document(self), index);
  }
}

static void
switch_collapsing(EmberFilterForm *self)
{
  switch_filter(self, EMBER_FILTER_COLLAPSE_RECURSION, NULL,
                gtk_check_button_get_active(self->collapse_check));
}

static void
switch_pruning(EmberFilterForm *self)
{
  char share[G_ASCII_DTOSTR_BUF_SIZE];

  g_ascii_formatd(share, sizeof share, "%.4g", gtk_spin_button_get_value(self->prune_share));
  switch_filter(self, EMBER_FILTER_PRUNE, share, gtk_check_button_get_active(self->prune_check));
}

static gboolean
ember_filter_form_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_FILTER_FORM(widget)->pattern_entry));
}

static void
ember_filter_form_class_init(EmberFilterFormClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->refresh = ember_filter_form_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;
  widget_class->grab_focus = ember_filter_form_grab_focus;

  gtk_widget_class_set_css_name(widget_class, "filterform");
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-filter-form.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, kind_chooser);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, pattern_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, time_row);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, time_entry);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, error_label);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, collapse_check);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, prune_check);
  gtk_widget_class_bind_template_child(widget_class, EmberFilterForm, prune_share);
  gtk_widget_class_bind_template_callback(widget_class, add_pattern);
  gtk_widget_class_bind_template_callback(widget_class, set_time_range);
  gtk_widget_class_bind_template_callback(widget_class, switch_collapsing);
  gtk_widget_class_bind_template_callback(widget_class, switch_pruning);
}

static void
ember_filter_form_init(EmberFilterForm *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
