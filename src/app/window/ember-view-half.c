#include "ember-view-half.h"

#include "ember-pages.h"
#include "ember-tabs.h"

struct _EmberViewHalf {
  GtkBox parent_instance;

  GtkWidget *tab_row;
  EmberTabs *tabs;
  GtkWidget *close_button;
  GtkWidget *corner;
  GtkStack *views;

  EmberDocument *document;
  const EmberPageInfo *next_view;
  gboolean is_arranging; /* so a switch of the view is not the user's */
};

enum {
  USED,
  SWITCHED,
  CLOSE,
  N_SIGNALS
};

static guint signals[N_SIGNALS];

G_DEFINE_FINAL_TYPE(EmberViewHalf, ember_view_half, GTK_TYPE_BOX)

static void
on_used(EmberViewHalf *self)
{
  g_signal_emit(self, signals[USED], 0);
}

static void
on_switched(EmberViewHalf *self)
{
  if (!self->is_arranging && gtk_stack_get_visible_child(self->views) != NULL)
    g_signal_emit(self, signals[SWITCHED], 0);
}

static void
on_close(EmberViewHalf *self)
{
  g_signal_emit(self, signals[CLOSE], 0);
}

gboolean
ember_view_half_build_next(EmberViewHalf *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_HALF(self), FALSE);

  if (self->next_view->name == NULL)
    return FALSE;
  self->is_arranging = TRUE;
  ember_page_add(self->next_view++, self->views, self->document);
  self->is_arranging = FALSE;
  return TRUE;
}

void
ember_view_half_arrange(EmberViewHalf *self, const char *wanted)
{
  g_return_if_fail(EMBER_IS_VIEW_HALF(self));

  while (ember_view_half_build_next(self))
    continue;
  self->is_arranging = TRUE;
  for (const EmberPageInfo *page = ember_view_pages; page->name != NULL; page++) {
    const EmberPageFit fit = ember_page_judge(page, self->document);

    ember_page_set_visible(self->views, page->name, fit != EMBER_PAGE_HIDDEN);
    ember_tabs_set_spare(self->tabs, page->name, fit == EMBER_PAGE_EMPTY);
  }
  gtk_stack_set_visible_child_name(self->views, wanted);
  self->is_arranging = FALSE;
}

void
ember_view_half_set_role(EmberViewHalf *self, gboolean is_split, gboolean is_active,
                         gboolean has_corner)
{
  g_return_if_fail(EMBER_IS_VIEW_HALF(self));

  gtk_widget_set_visible(self->close_button, is_split);
  gtk_widget_set_visible(self->corner, has_corner);
  if (is_split && is_active)
    gtk_widget_add_css_class(self->tab_row, "active-half");
  else
    gtk_widget_remove_css_class(self->tab_row, "active-half");
}

GtkStack *
ember_view_half_get_stack(EmberViewHalf *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_HALF(self), NULL);

  return self->views;
}

GtkWidget *
ember_view_half_get_tab_view(EmberViewHalf *self, guint index)
{
  g_return_val_if_fail(EMBER_IS_VIEW_HALF(self), NULL);

  const char *name = ember_tabs_get_name(self->tabs, index);

  return name != NULL ? gtk_stack_get_child_by_name(self->views, name) : NULL;
}

GtkWidget *
ember_view_half_get_corner(EmberViewHalf *self)
{
  g_return_val_if_fail(EMBER_IS_VIEW_HALF(self), NULL);

  return self->corner;
}

/* The stack switches views as it drops them. */
static void
ember_view_half_dispose(GObject *object)
{
  EMBER_VIEW_HALF(object)->is_arranging = TRUE;
  G_OBJECT_CLASS(ember_view_half_parent_class)->dispose(object);
}

static void
ember_view_half_class_init(EmberViewHalfClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_view_half_dispose;
  signals[USED] = g_signal_new("used", EMBER_TYPE_VIEW_HALF, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
                               G_TYPE_NONE, 0);
  signals[SWITCHED] = g_signal_new("switched", EMBER_TYPE_VIEW_HALF, G_SIGNAL_RUN_LAST, 0, NULL,
                                   NULL, NULL, G_TYPE_NONE, 0);
  signals[CLOSE] = g_signal_new("close", EMBER_TYPE_VIEW_HALF, G_SIGNAL_RUN_LAST, 0, NULL, NULL,
                                NULL, G_TYPE_NONE, 0);

  g_type_ensure(EMBER_TYPE_TABS);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-view-half.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberViewHalf, tab_row);
  gtk_widget_class_bind_template_child(widget_class, EmberViewHalf, tabs);
  gtk_widget_class_bind_template_child(widget_class, EmberViewHalf, close_button);
  gtk_widget_class_bind_template_child(widget_class, EmberViewHalf, corner);
  gtk_widget_class_bind_template_child(widget_class, EmberViewHalf, views);
  gtk_widget_class_bind_template_callback(widget_class, on_used);
  gtk_widget_class_bind_template_callback(widget_class, on_switched);
  gtk_widget_class_bind_template_callback(widget_class, on_close);
}

static void
ember_view_half_init(EmberViewHalf *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
  self->next_view = ember_view_pages;
}

EmberViewHalf *
ember_view_half_new(EmberDocument *document)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberViewHalf *self = g_object_new(EMBER_TYPE_VIEW_HALF, NULL);

  self->document = document;
  return self;
}
