#include "ember-facts-view.h"

#include "ember-advice.h"
#include "ember-formats.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* A profile can have thousands of files and warnings, and a command line can be very long. */
#define MAX_ROWS_A_SECTION 50U
#define MAX_CHARACTERS 2000

struct _EmberFactsView {
  EmberView parent_instance;

  GString *text;     /* all of it, for copying */
  const char *title; /* of the section being filled */
  GtkGrid *grid;     /* its rows; NULL until it has one */
  guint n_rows;

  GtkBox *sections;
};

G_DEFINE_FINAL_TYPE(EmberFactsView, ember_facts_view, EMBER_TYPE_VIEW)

static GtkWidget *
make_label(const char *text, const char *css_class)
{
  g_autofree char *shown = ember_cut_text(text, MAX_CHARACTERS);
  GtkWidget *label = g_object_new(GTK_TYPE_LABEL, "label", shown, "xalign", 0.0, "yalign", 0.0,
                                  "wrap", TRUE, "wrap-mode", PANGO_WRAP_WORD_CHAR, NULL);

  if (css_class != NULL)
    gtk_widget_add_css_class(label, css_class);
  return label;
}

static void
begin_section(EmberFactsView *self, const char *title)
{
  self->title = title;
  self->grid = NULL;
  self->n_rows = 0;
}

static void
open_section(EmberFactsView *self)
{
  self->grid = g_object_new(GTK_TYPE_GRID, "row-spacing", 6, "column-spacing", 18, NULL);
  gtk_widget_add_css_class(GTK_WIDGET(self->grid), "card");
  gtk_box_append(self->sections, make_label(self->title, "heading"));
  gtk_box_append(self->sections, GTK_WIDGET(self->grid));
  g_string_append_printf(self->text, "%s%s\n", self->text->len > 0 ? "\n" : "", self->title);
}

/* Without a @name, @value takes the whole width. An empty one adds nothing. */
static void
add_row(EmberFactsView *self, const char *name, const char *value)
{
  GtkWidget *label;

  if (value == NULL || *value == '\0')
    return;
  if (self->grid == NULL)
    open_section(self);
  g_string_append_printf(self->text, "%s%s%s\n", name != NULL ? name : "", name != NULL ? "\t" : "",
                         value);
  if (self->n_rows++ >= MAX_ROWS_A_SECTION)
    return;

  label = make_label(value, "numeric");
  g_object_set(label, "selectable", TRUE, "hexpand", TRUE, NULL);
  gtk_grid_attach(self->grid, label, name != NULL, self->n_rows, name != NULL ? 1 : 2, 1);
  if (name != NULL) {
    GtkWidget *caption = make_label(name, "dim-label");

    g_object_set(caption, "width-chars", 18, "max-width-chars", 18, NULL);
    gtk_grid_attach(self->grid, caption, 0, self->n_rows, 1, 1);
    gtk_accessible_update_relation(GTK_ACCESSIBLE(label), GTK_ACCESSIBLE_RELATION_DESCRIBED_BY,
                                   caption, NULL, -1);
  }
}

static void
end_section(EmberFactsView *self)
{
  const guint n_more = self->n_rows - MIN(self->n_rows, MAX_ROWS_A_SECTION);
  g_autofree char *more = g_strdup_printf(ngettext("and %'u more", "and %'u more", n_more), n_more);

  if (n_more > 0)
    gtk_grid_attach(self->grid, make_label(more, "dim-label"), 0, self->n_rows, 2, 1);
}

static void
add_warnings(EmberFactsView *self, const EmberProfile *profile)
{
  g_autofree char *advice = ember_get_recording_advice(profile);

  begin_section(self, _("Warnings"));
  add_row(self, NULL, advice);
  for (guint i = 0; i < profile->warnings->len; i++) {
    g_autofree char *warning = g_utf8_make_valid(profile->warnings->pdata[i], -1);

    add_row(self, NULL, warning);
  }
  end_section(self);
}

static void
add_description(EmberFactsView *self, const EmberSnapshot *snapshot)
{
  const EmberProfile *profile = snapshot->profile;
  const EmberFormat *format = ember_formats_find(profile->format);
  char buffer[EMBER_COST_TEXT_SIZE];

  begin_section(self, _("Profile"));
  add_row(self, _("Command"), profile->command);
  add_row(self, _("Producer"), profile->producer);
  add_row(self, _("Format"), format != NULL ? format->title : profile->format);
  if (profile->start_time != EMBER_NO_TIME)
    add_row(self, _("Duration"),
            ember_duration_text(buffer, profile->end_time - profile->start_time, EMBER_COST_EXACT));
  add_row(self, _("Parts"), ember_cost_text(buffer, profile->n_parts, NULL, EMBER_COST_EXACT));
  add_row(self, _("Functions"),
          ember_cost_text(buffer, snapshot->n_listed, NULL, EMBER_COST_EXACT));
  for (guint i = 0; i < profile->notes->len; i++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, i);

    add_row(self, note->name, note->value);
  }
  end_section(self);
}

static void
add_totals(EmberFactsView *self, const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  const gboolean all_active = memchr(query->active_parts, 0, profile->n_parts) == NULL;

  if (ember_document_get_base_snapshot(ember_view_get_document(EMBER_VIEW(self))) != NULL)
    begin_section(self, _("Totals of the Candidate"));
  else
    begin_section(self, all_active ? _("Totals") : _("Totals of the Active Parts"));
  for (guint32 id = 0; id < profile->n_events; id++) {
    const EmberEvent *event = &profile->events[id];
    char buffer[EMBER_COST_TEXT_SIZE];
    g_autofree char *value = NULL;
    gint64 total = 0;

    for (guint32 part = 0; part < profile->n_parts; part++)
      total += query->active_parts[part] ? profile->parts[part].totals[id] : 0;
    ember_cost_text(buffer, total, event, EMBER_COST_EXACT);
    value = *event->title != '\0' ? g_strdup_printf("%s · %s", buffer, event->title) : NULL;
    add_row(self, event->name, value != NULL ? value : buffer);
  }
  end_section(self);
}

static void
add_files(EmberFactsView *self, const EmberProfile *profile)
{
  begin_section(self, _("Files"));
  for (guint i = 0; i < profile->paths->len; i++) {
    g_autofree char *name = g_filename_display_name(profile->paths->pdata[i]);

    add_row(self, NULL, name);
  }
  end_section(self);
}

static void
ember_facts_view_refresh(EmberView *view, EmberChanges changes)
{
  EmberFactsView *self = EMBER_FACTS_VIEW(view);
  const EmberSnapshot *snapshot = ember_document_get_snapshot(ember_view_get_document(view));
  GtkWidget *child;

  if (!(changes & EMBER_CHANGED_SNAPSHOT))
    return;
  /* GTK 4.8 leaves the focus on a removed label, and reads it after freeing it when another label
   * takes the focus. */
  if (gtk_widget_get_focus_child(GTK_WIDGET(self->sections)) != NULL)
    gtk_root_set_focus(gtk_widget_get_root(GTK_WIDGET(self)), NULL);
  while ((child = gtk_widget_get_first_child(GTK_WIDGET(self->sections))) != NULL)
    gtk_box_remove(self->sections, child);
  g_string_truncate(self->text, 0);

  add_description(self, snapshot);
  add_warnings(self, snapshot->profile);
  add_totals(self, snapshot->query);
  add_files(self, snapshot->profile);
}

static char *
ember_facts_view_copy(EmberView *view)
{
  return g_strdup(EMBER_FACTS_VIEW(view)->text->str);
}

static void
ember_facts_view_finalize(GObject *object)
{
  g_string_free(EMBER_FACTS_VIEW(object)->text, TRUE);
  G_OBJECT_CLASS(ember_facts_view_parent_class)->finalize(object);
}

static void
ember_facts_view_class_init(EmberFactsViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_facts_view_finalize;
  EMBER_VIEW_CLASS(klass)->refresh = ember_facts_view_refresh;
  EMBER_VIEW_CLASS(klass)->copy = ember_facts_view_copy;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-facts-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberFactsView, sections);
}

static void
ember_facts_view_init(EmberFactsView *self)
{
  self->text = g_string_new(NULL);
  gtk_widget_init_template(GTK_WIDGET(self));
}
