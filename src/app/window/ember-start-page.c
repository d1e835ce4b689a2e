#include "ember-start-page.h"

#include "ember-last-analysis.h"
#include "ember-recent-row.h"
#include "ember-settings.h"
#include "ember-view.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

/* More would not fit a window that is 640 pixels high. */
#define FIRST_ROWS 3U
#define MORE_ROWS 20U

struct _EmberStartPage {
  AdwBin parent_instance;

  GtkWidget *open_button;
  GtkWidget *carry_on_list;
  AdwActionRow *carry_on_row;
  GtkWidget *recent_group;
  GtkListBox *recent_list;
  GtkWidget *more_button;

  guint n_rows; /* at most */
};

G_DEFINE_FINAL_TYPE(EmberStartPage, ember_start_page, ADW_TYPE_BIN)

static void
list_recent_files(EmberStartPage *self)
{
  g_autoptr(GPtrArray) recents = ember_recent_profiles_list(self->n_rows + 1);
  GtkListBoxRow *row;

  while ((row = gtk_list_box_get_row_at_index(self->recent_list, 0)) != NULL)
    gtk_list_box_remove(self->recent_list, GTK_WIDGET(row));
  for (guint i = 0; i < MIN(recents->len, self->n_rows); i++)
    gtk_list_box_append(self->recent_list, ember_recent_row_new(recents->pdata[i]));
  gtk_widget_set_visible(self->recent_group, recents->len > 0);
  gtk_widget_set_visible(self->more_button, recents->len > self->n_rows);
}

static void
offer_last_analysis(EmberStartPage *self)
{
  g_autoptr(GVariant) last = g_settings_get_value(ember_settings_get(), "last-analysis");
  const char *title = ember_last_analysis_get_title(last);
  g_autofree char *markup = g_markup_escape_text(title != NULL ? title : "", -1);

  adw_action_row_set_subtitle(self->carry_on_row, markup);
  gtk_widget_set_visible(self->carry_on_list, title != NULL);
  /* It takes the room of one recent file. */
  if (self->n_rows <= FIRST_ROWS)
    self->n_rows = title != NULL ? FIRST_ROWS - 1 : FIRST_ROWS;
  list_recent_files(self);
}

static void
on_more_clicked(EmberStartPage *self)
{
  const int first_new = (int) self->n_rows;
  GtkListBoxRow *row;

  self->n_rows += MORE_ROWS;
  list_recent_files(self);
  row = gtk_list_box_get_row_at_index(self->recent_list, first_new);
  if (row != NULL)
    gtk_widget_grab_focus(GTK_WIDGET(row));
}

static gboolean
ember_start_page_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(EMBER_START_PAGE(widget)->open_button);
}

static void
ember_start_page_class_init(EmberStartPageClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  widget_class->grab_focus = ember_start_page_grab_focus;
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-start-page.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, open_button);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, recent_group);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, carry_on_list);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, carry_on_row);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, recent_list);
  gtk_widget_class_bind_template_child(widget_class, EmberStartPage, more_button);
  gtk_widget_class_bind_template_callback(widget_class, on_more_clicked);
}

static void
ember_start_page_init(EmberStartPage *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->n_rows = FIRST_ROWS;
  g_signal_connect_object(ember_settings_get(), "changed::recent-files",
                          G_CALLBACK(list_recent_files), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(ember_settings_get(), "changed::last-analysis",
                          G_CALLBACK(offer_last_analysis), self, G_CONNECT_SWAPPED);
  offer_last_analysis(self);
}
