#include "ember-all-calls-view.h"

#include "ember-detail-table.h"
#include "ember-indirect-calls.h"

#include <glib/gi18n.h>

enum {
  CALLERS,
  CALLEES,
  N_LISTS,
};

struct _EmberAllCallsView {
  EmberDetailView parent_instance;

  EmberDetailTable *tables[N_LISTS];
};

G_DEFINE_FINAL_TYPE(EmberAllCallsView, ember_all_calls_view, EMBER_TYPE_DETAIL_VIEW)

static GArray *
make_rows(const GArray *calls)
{
  GArray *rows = g_array_sized_new(FALSE, FALSE, sizeof(EmberDetailRow), calls->len);

  for (guint i = 0; i < calls->len; i++) {
    const EmberIndirectCall *call = &g_array_index(calls, EmberIndirectCall, i);
    const EmberDetailRow row = { .function = call->function,
                                 .costs = { .self = call->self, .inclusive = call->cost },
                                 .lacks_costs = call->lacks_costs,
                                 .nearest = call->nearest,
                                 .farthest = call->farthest };

    g_array_append_val(rows, row);
  }
  return rows;
}

/* The cost of the stacks that the function is on. In an estimated tree this may differ from the
 * inclusive cost in the list, which for a member of a cycle leaves out the other members. */
static gint64
measure_whole(const EmberFindings *detail)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(detail->snapshot);
  const EmberFrames *frames = stacks->frames;
  gint64 whole = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (frames->function[frame] == detail->function && frames->outermost[frame])
      whole += stacks->inclusive[frame];
  }
  return whole;
}

static void
ember_all_calls_view_compute(EmberFindings *detail, GCancellable *cancellable)
{
  g_autoptr(GArray) callers = ember_snapshot_list_all_callers(detail->snapshot, detail->function);
  g_autoptr(GArray) callees = ember_snapshot_list_all_callees(detail->snapshot, detail->function);

  detail->lists[CALLERS] = make_rows(callers);
  detail->lists[CALLEES] = make_rows(callees);
  detail->whole = measure_whole(detail);
}

static void
ember_all_calls_view_show(EmberDetailView *view, const EmberFindings *detail)
{
  EmberAllCallsView *self = EMBER_ALL_CALLS_VIEW(view);

  for (guint i = 0; i < N_LISTS; i++) {
    if (detail != NULL)
      ember_detail_table_show(self->tables[i], detail->snapshot, NULL, detail->lists[i],
                              detail->whole);
    else
      ember_detail_table_clear(self->tables[i]);
  }
}

static void
ember_all_calls_view_class_init(EmberAllCallsViewClass *klass)
{
  EMBER_DETAIL_VIEW_CLASS(klass)->compute = ember_all_calls_view_compute;
  EMBER_DETAIL_VIEW_CLASS(klass)->show = ember_all_calls_view_show;
}

static void
ember_all_calls_view_init(EmberAllCallsView *self)
{
  EmberDetailTable *callers = ember_detail_table_new(_("All Callers"), _("No callers"), FALSE);
  EmberDetailTable *callees = ember_detail_table_new(_("All Callees"), _("No callees"), FALSE);
  const char *distance = _("How many calls lie between the two: 1 is a direct call");

  ember_detail_table_add_column(
      callers, EMBER_DETAIL_INCLUSIVE, _("Share"),
      _("How much of the selected function’s inclusive cost arises below this caller"));
  ember_detail_table_add_column(callers, EMBER_DETAIL_FUNCTION, _("All Callers"), NULL);
  ember_detail_table_add_column(callers, EMBER_DETAIL_DISTANCE, _("Distance"), distance);

  ember_detail_table_add_column(
      callees, EMBER_DETAIL_INCLUSIVE, _("Share"),
      _("How much of the selected function’s inclusive cost is in or below this callee"));
  ember_detail_table_add_column(
      callees, EMBER_DETAIL_SELF, _("Self"),
      _("How much of the selected function’s inclusive cost is this callee’s own code"));
  ember_detail_table_add_column(callees, EMBER_DETAIL_FUNCTION, _("All Callees"), NULL);
  ember_detail_table_add_column(callees, EMBER_DETAIL_DISTANCE, _("Distance"), distance);

  self->tables[CALLERS] = callers;
  self->tables[CALLEES] = callees;
  ember_view_set_content(EMBER_VIEW(self), ember_detail_table_pair(callers, callees));
}
