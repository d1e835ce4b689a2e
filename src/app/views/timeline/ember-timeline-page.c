#include "ember-timeline-page.h"

#include "ember-heap-view.h"
#include "ember-timeline-view.h"

struct _EmberTimelinePage {
  EmberView parent_instance;

  GtkWidget *threads;
  GtkWidget *heap;
};

G_DEFINE_FINAL_TYPE(EmberTimelinePage, ember_timeline_page, EMBER_TYPE_VIEW)

static void
ember_timeline_page_refresh(EmberView *view, EmberChanges changes)
{
  EmberTimelinePage *self = EMBER_TIMELINE_PAGE(view);
  const gboolean has_heap = ember_query_has_heap_history(
      ember_document_get_snapshot(ember_view_get_document(view))->query);
  g_autoptr(GVariant) state = ember_view_take_pending_state(view);

  if (state != NULL)
    ember_view_set_state(EMBER_VIEW(has_heap ? self->heap : self->threads), state);
  gtk_widget_set_visible(self->threads, !has_heap);
  gtk_widget_set_visible(self->heap, has_heap);
}

static EmberView *
get_shown(EmberView *view)
{
  EmberTimelinePage *self = EMBER_TIMELINE_PAGE(view);

  return EMBER_VIEW(gtk_widget_get_visible(self->heap) ? self->heap : self->threads);
}

static EmberPicture *
ember_timeline_page_get_picture(EmberView *view)
{
  return EMBER_VIEW_GET_CLASS(get_shown(view))->get_picture(get_shown(view));
}

static void
ember_timeline_page_save_state(EmberView *view, GVariantDict *state)
{
  EMBER_VIEW_GET_CLASS(get_shown(view))->save_state(get_shown(view), state);
}

static void
ember_timeline_page_class_init(EmberTimelinePageClass *klass)
{
  EMBER_VIEW_CLASS(klass)->refresh = ember_timeline_page_refresh;
  EMBER_VIEW_CLASS(klass)->get_picture = ember_timeline_page_get_picture;
  EMBER_VIEW_CLASS(klass)->save_state = ember_timeline_page_save_state;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;
}

static GtkWidget *
add_view(EmberTimelinePage *self, GtkBox *box, GType type)
{
  GtkWidget *view = g_object_new(type, "hexpand", TRUE, NULL);

  g_object_bind_property(self, "document", view, "document", G_BINDING_DEFAULT);
  gtk_box_append(box, view);
  return view;
}

static void
ember_timeline_page_init(EmberTimelinePage *self)
{
  GtkWidget *box = gtk_box_new(GTK_ORIENTATION_HORIZONTAL, 0);

  self->threads = add_view(self, GTK_BOX(box), EMBER_TYPE_TIMELINE_VIEW);
  self->heap = add_view(self, GTK_BOX(box), EMBER_TYPE_HEAP_VIEW);
  gtk_widget_set_visible(self->heap, FALSE);
  ember_view_set_content(EMBER_VIEW(self), box);
}
