#include "ember-pages.h"

#include <glib/gi18n.h>

EmberPageFit
ember_page_judge(const EmberPageInfo *page, EmberDocument *document)
{
  return page->judge != NULL ? page->judge(document) : EMBER_PAGE_FILLED;
}

void
ember_page_add(const EmberPageInfo *page, GtkStack *stack, EmberDocument *document)
{
  GtkWidget *view = g_object_new(page->get_type(), "document", document, NULL);

  gtk_accessible_update_property(GTK_ACCESSIBLE(view), GTK_ACCESSIBLE_PROPERTY_LABEL,
                                 _(page->title), -1);
  gtk_stack_add_titled(stack, view, page->name, _(page->title));
}

void
ember_page_set_visible(GtkStack *stack, const char *name, gboolean visible)
{
  GtkWidget *page = gtk_stack_get_child_by_name(stack, name);

  gtk_widget_set_visible(page, visible);
  gtk_stack_page_set_visible(gtk_stack_get_page(stack, page), visible);
}
