#include "ember-details-pane.h"

#include "ember-function-list.h"
#include "ember-notice.h"
#include "ember-pages.h"
#include "ember-tabs.h"
#include "ember-tooltip-text.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_NAME_CHARACTERS 300

struct _EmberDetailsPane {
  EmberView parent_instance;

  GtkLabel *selection_label;
  GtkWidget *filtered_badge;
  GtkWidget *candidate_badge;
  GtkWidget *estimated_badge;
  GtkStack *details;
  EmberNotice *notice;

  GtkWidget *page_before_cycle; /* while the selection of a cycle has brought up its page */
};

G_DEFINE_FINAL_TYPE(EmberDetailsPane, ember_details_pane, EMBER_TYPE_VIEW)

static EmberPageTraits
get_traits(EmberDetailsPane *self)
{
  const char *name = gtk_stack_get_visible_child_name(self->details);

  for (const EmberPageInfo *page = ember_detail_pages; page->name != NULL; page++)
    if (g_strcmp0(page->name, name) == 0)
      return page->traits;
  return EMBER_PAGE_NEEDS_COST; /* the calls */
}

static gboolean
occurs_in(const EmberSnapshot *snapshot, guint32 function)
{
  return snapshot != NULL &&
         (snapshot->costs[function].inclusive != 0 || snapshot->costs[function].calls != 0);
}

static void
show_name(EmberDetailsPane *self, EmberDocument *document)
{
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  const EmberCycle *cycle = ember_selection_get_cycle(ember_document_get_selection(document));
  const gboolean shows_cycle = cycle != NULL && (get_traits(self) & EMBER_PAGE_OF_CYCLE);
  g_autofree char *cycle_name = cycle != NULL ? ember_cycle_get_name(cycle) : NULL;
  g_autofree char *name = function != EMBER_NONE
                              ? ember_cut_text(ember_document_get_function_name(document, function),
                                               MAX_NAME_CHARACTERS)
                              : g_strdup("");

  if (cycle != NULL && !shows_cycle) {
    g_autofree char *member = name;

    /* Translators: a function, and a name such as "Cycle 3". */
    name = g_strdup_printf(_("%s, the heaviest in %s"), member, cycle_name);
  }
  gtk_label_set_text(self->selection_label, shows_cycle ? cycle_name : name);
  ember_set_tooltip(self->selection_label,
                    function != EMBER_NONE && !shows_cycle
                        ? ember_document_get_profile(document)->functions[function].name
                        : NULL);
}

static void
explain_absence(EmberDetailsPane *self, gboolean is_filtered, gboolean is_in_baseline)
{
  if (is_in_baseline)
    ember_notice_set(self->notice, NULL, _("Only in the Baseline"),
                     _("This page shows the candidate, where this function has no cost."), NULL);
  else if (is_filtered)
    ember_notice_set(
        self->notice, NULL, _("Filtered Out"),
        _("Nothing of this function is left. Undo a filter, or select another function."), NULL);
  else
    ember_notice_set(self->notice, NULL, _("No Cost Here"),
                     _("This function has no cost in this event and the active parts."), NULL);
}

static void
describe_page(EmberDetailsPane *self, EmberDocument *document)
{
  const EmberSnapshot *snapshot = ember_document_get_snapshot(document);
  const EmberSnapshot *base = ember_document_get_base_snapshot(document);
  const guint32 function = ember_selection_get_function(ember_document_get_selection(document));
  const EmberPageTraits traits = get_traits(self);
  const gboolean is_filtered = ember_query_is_filtered(snapshot->query);
  const gboolean is_missing = function != EMBER_NONE && !occurs_in(snapshot, function);
  const gboolean is_in_baseline = is_missing && occurs_in(base, function);
  const gboolean is_blank = is_missing && (traits & EMBER_PAGE_NEEDS_COST) &&
                            (!is_in_baseline || (traits & EMBER_PAGE_OF_CANDIDATE));

  if (is_blank)
    explain_absence(self, is_filtered, is_in_baseline);
  gtk_widget_set_visible(GTK_WIDGET(self->notice), is_blank);
  gtk_widget_set_visible(GTK_WIDGET(self->details), !is_blank);
  gtk_widget_set_visible(self->filtered_badge,
                         !is_blank && is_missing && is_filtered && !is_in_baseline);
  gtk_widget_set_visible(self->candidate_badge,
                         !is_blank && base != NULL && (traits & EMBER_PAGE_OF_CANDIDATE));
  gtk_widget_set_visible(self->estimated_badge,
                         !is_blank && snapshot->tree_is_estimated && (traits & EMBER_PAGE_OF_TREE));
}

static void
follow_cycle(EmberDetailsPane *self, EmberDocument *document)
{
  GtkWidget *cycle_page = gtk_stack_get_child_by_name(self->details, "cycle");
  GtkWidget *shown = gtk_stack_get_visible_child(self->details);

  if (ember_selection_get_cycle(ember_document_get_selection(document)) == NULL) {
    if (self->page_before_cycle != NULL && shown == cycle_page)
      gtk_stack_set_visible_child(self->details, self->page_before_cycle);
    self->page_before_cycle = NULL;
  } else if (shown != cycle_page) {
    self->page_before_cycle = shown;
    gtk_stack_set_visible_child(self->details, cycle_page);
  }
}

static void
ember_details_pane_refresh(EmberView *view, EmberChanges changes)
{
  EmberDetailsPane *self = EMBER_DETAILS_PANE(view);
  EmberDocument *document = ember_view_get_document(view);

  if (changes & EMBER_CHANGED_SELECTION)
    follow_cycle(self, document);
  show_name(self, document);
  describe_page(self, document);
}

static void
on_page_switched(EmberView *view)
{
  ember_view_invalidate(view, EMBER_CHANGED_DISPLAY);
}

GtkStack *
ember_details_pane_get_stack(EmberDetailsPane *self)
{
  g_return_val_if_fail(EMBER_IS_DETAILS_PANE(self), NULL);

  return self->details;
}

static void
ember_details_pane_class_init(EmberDetailsPaneClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  EMBER_VIEW_CLASS(klass)->refresh = ember_details_pane_refresh;
  EMBER_VIEW_CLASS(klass)->works_without_parts = TRUE;

  g_type_ensure(EMBER_TYPE_NOTICE);
  g_type_ensure(EMBER_TYPE_TABS);
  gtk_widget_class_set_template_from_resource(widget_class,
                                              EMBER_RESOURCE("ember-details-pane.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, selection_label);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, filtered_badge);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, candidate_badge);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, estimated_badge);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, details);
  gtk_widget_class_bind_template_child(widget_class, EmberDetailsPane, notice);
  gtk_widget_class_bind_template_callback(widget_class, on_page_switched);
}

static void
ember_details_pane_init(EmberDetailsPane *self)
{
  gtk_widget_init_template(GTK_WIDGET(self));
}
