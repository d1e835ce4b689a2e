#include "ember-cycle-view.h"

#include "ember-calls.h"
#include "ember-detail-table.h"
#include "ember-notice.h"

#include <glib/gi18n.h>

enum {
  MEMBERS,
  ENTRIES,
};

struct _EmberCycleView {
  EmberDetailView parent_instance;

  GBindingGroup *bindings;
  EmberDetailTable *members;
  EmberDetailTable *entries;

  GtkCheckButton *find_cycles;
  GtkAdjustment *cut;
  GtkLabel *heading;
  GtkWidget *next;
  GtkStack *pages;
  EmberNotice *notice;
  AdwBin *tables;
};

G_DEFINE_FINAL_TYPE(EmberCycleView, ember_cycle_view, EMBER_TYPE_DETAIL_VIEW)

static GArray *
list_members(const EmberFindings *detail, const EmberCycle *cycle)
{
  GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(EmberDetailRow), cycle->n_members);

  for (guint32 i = 0; i < cycle->n_members; i++) {
    const guint32 member = cycle->members[i];
    const EmberDetailRow row = { member, .costs = detail->snapshot->costs[member],
                                 .stands_out = member == detail->function, .is_plain = TRUE };

    g_array_append_val(rows, row);
  }
  return rows;
}

static GArray *
list_entries(const EmberSnapshot *snapshot, const EmberCycle *cycle)
{
  g_autoptr(GArray) calls = ember_snapshot_list_calls(snapshot);
  GArray *rows = g_array_new(FALSE, FALSE, sizeof(EmberDetailRow));

  for (guint i = 0; i < calls->len; i++) {
    const EmberCallCost *call = &g_array_index(calls, EmberCallCost, i);
    const EmberDetailRow row = { call->caller,
                                 call->callee,
                                 { .inclusive = call->cost, .calls = call->calls } };

    if (ember_snapshot_get_cycle(snapshot, call->callee) == cycle &&
        ember_snapshot_get_cycle(snapshot, call->caller) != cycle)
      g_array_append_val(rows, row);
  }
  return rows;
}

static void
ember_cycle_view_compute(EmberFindings *detail, GCancellable *cancellable)
{
  const EmberCycle *cycle = ember_snapshot_get_cycle(detail->snapshot, detail->function);

  if (cycle == NULL)
    return;
  detail->lists[MEMBERS] = list_members(detail, cycle);
  detail->lists[ENTRIES] = list_entries(detail->snapshot, cycle);
}

static void
explain_absence(EmberCycleView *self, const EmberSnapshot *snapshot)
{
  const char *title = _("No Cycles");
  const char *reason = _("No functions call each other in a ring.");
  g_autofree char *counted = NULL;

  if (!snapshot->tree_is_estimated) {
    ember_view_show_empty(EMBER_VIEW(self), NULL, _("No Cycles Needed"),
                          _("This profile has whole stacks, so recursion is counted exactly."),
                          NULL);
  } else if (!snapshot->query->find_cycles) {
    title = _("Cycle Detection Is Off");
    reason = _("The inclusive costs of functions that call each other may count twice.");
  } else if (snapshot->costs_are_estimated) {
    reason = _("These costs come from the estimated tree, which has none.");
  } else if (snapshot->n_cycles > 0) {
    title = _("Not in a Cycle");
    counted = g_strdup_printf(ngettext("The profile has %'u cycle elsewhere.",
                                       "The profile has %'u cycles elsewhere.", snapshot->n_cycles),
                              snapshot->n_cycles);
    reason = counted;
  } else if (snapshot->profile->parts[0].stated_costs.length > 0) {
    reason = _("This profile states true inclusive costs, so none are needed.");
  }
  ember_notice_set(self->notice, NULL, title, reason, NULL);
}

static void
ember_cycle_view_show(EmberDetailView *view, const EmberFindings *detail)
{
  EmberCycleView *self = EMBER_CYCLE_VIEW(view);
  const EmberSnapshot *snapshot = detail != NULL ? detail->snapshot : NULL;
  const EmberCycle *cycle =
      detail != NULL ? ember_snapshot_get_cycle(snapshot, detail->function) : NULL;
  g_autofree char *heading = NULL;

  if (cycle != NULL) {
    ember_detail_table_show(self->members, snapshot, NULL, detail->lists[MEMBERS], snapshot->total);
    ember_detail_table_show(self->entries, snapshot, NULL, detail->lists[ENTRIES], snapshot->total);
    heading =
        g_strdup_printf(ngettext("%'u member", "%'u members", cycle->n_members), cycle->n_members);
  } else {
    ember_detail_table_clear(self->members);
    ember_detail_table_clear(self->entries);
    if (snapshot != NULL)
      explain_absence(self, snapshot);
  }
  gtk_label_set_text(self->heading, heading != NULL ? heading : "");
  gtk_widget_set_visible(self->next, snapshot != NULL && snapshot->n_cycles > (cycle != NULL));
  gtk_stack_set_visible_child(self->pages,
                              cycle != NULL ? GTK_WIDGET(self->tables) : GTK_WIDGET(self->notice));
}

static void
on_next_clicked(EmberCycleView *self)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const EmberSnapshot *snapshot = ember_document_get_snapshot(document);
  const EmberCycle *cycle = ember_snapshot_get_cycle(
      snapshot, ember_selection_get_function(ember_document_get_selection(document)));
  const guint32 next = cycle != NULL ? cycle - snapshot->cycles + 1 : 0;

  if (snapshot->n_cycles > 0)
    ember_selection_set_cycle(ember_document_get_selection(document),
                              &snapshot->cycles[next % snapshot->n_cycles]);
}

static gboolean
to_percent(GBinding *binding, const GValue *from, GValue *to, gpointer data)
{
  g_value_set_double(to, g_value_get_double(from) * 100);
  return TRUE;
}

static gboolean
from_percent(GBinding *binding, const GValue *from, GValue *to, gpointer data)
{
  g_value_set_double(to, g_value_get_double(from) / 100);
  return TRUE;
}

static void
ember_cycle_view_finalize(GObject *object)
{
  g_object_unref(EMBER_CYCLE_VIEW(object)->bindings);
  G_OBJECT_CLASS(ember_cycle_view_parent_class)->finalize(object);
}

static void
ember_cycle_view_class_init(EmberCycleViewClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_cycle_view_finalize;
  EMBER_DETAIL_VIEW_CLASS(klass)->compute = ember_cycle_view_compute;
  EMBER_DETAIL_VIEW_CLASS(klass)->show = ember_cycle_view_show;

  g_type_ensure(EMBER_TYPE_NOTICE);
  gtk_widget_class_set_template_from_resource(widget_class, EMBER_RESOURCE("ember-cycle-view.ui"));
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, find_cycles);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, cut);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, heading);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, next);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, pages);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, notice);
  gtk_widget_class_bind_template_child(widget_class, EmberCycleView, tables);
  gtk_widget_class_bind_template_callback(widget_class, on_next_clicked);
}

static void
add_tables(EmberCycleView *self)
{
  self->members = ember_detail_table_new(_("Members of the Cycle"), "", FALSE);
  ember_detail_table_add_column(self->members, EMBER_DETAIL_INCLUSIVE, _("Inclusive"),
                                _("A member’s own code, and its calls that leave the cycle"));
  ember_detail_table_add_column(self->members, EMBER_DETAIL_SELF, _("Self"), NULL);
  ember_detail_table_add_column(self->members, EMBER_DETAIL_CALLS, _("Calls"), NULL);
  ember_detail_table_add_column(self->members, EMBER_DETAIL_FUNCTION, _("Member"), NULL);

  self->entries = ember_detail_table_new(_("Calls That Enter the Cycle"),
                                         _("Nothing outside the cycle calls it"), FALSE);
  ember_detail_table_add_column(self->entries, EMBER_DETAIL_INCLUSIVE, _("Cost"), NULL);
  ember_detail_table_add_column(self->entries, EMBER_DETAIL_CALLS, _("Calls"), NULL);
  ember_detail_table_add_column(self->entries, EMBER_DETAIL_FUNCTION, _("Caller"),
                                _("A function outside the cycle that calls into it"));
  ember_detail_table_add_column(self->entries, EMBER_DETAIL_TARGET, _("Enters At"),
                                _("The member that it calls"));
  adw_bin_set_child(self->tables, ember_detail_table_pair(self->members, self->entries));
}

static void
ember_cycle_view_init(EmberCycleView *self)
{
  const GBindingFlags both_ways = G_BINDING_BIDIRECTIONAL | G_BINDING_SYNC_CREATE;

  gtk_widget_init_template(GTK_WIDGET(self));
  add_tables(self);

  self->bindings = g_binding_group_new();
  g_binding_group_bind(self->bindings, "find-cycles", self->find_cycles, "active", both_ways);
  g_binding_group_bind_full(self->bindings, "cycle-cut", self->cut, "value", both_ways, to_percent,
                            from_percent, NULL, NULL);
  g_object_bind_property(self, "document", self->bindings, "source", G_BINDING_DEFAULT);
}
