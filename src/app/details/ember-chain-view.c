#include "ember-chain-view.h"

#include "ember-detail-table.h"
#include "ember-indirect-calls.h"
#include "ember-location-column.h"

#include <glib/gi18n.h>

struct _EmberChainView {
  EmberDetailView parent_instance;

  EmberDetailTable *table;
};

G_DEFINE_FINAL_TYPE(EmberChainView, ember_chain_view, EMBER_TYPE_DETAIL_VIEW)

static void
ember_chain_view_compute(EmberFindings *detail, GCancellable *cancellable)
{
  guint32 position;
  g_autoptr(GArray) chain =
      ember_snapshot_find_chain(detail->snapshot, detail->function, &position);
  g_autofree gint64 *second_costs =
      detail->second != NULL ? ember_snapshot_measure_chain(detail->second, chain) : NULL;

  detail->lists[0] = g_array_sized_new(FALSE, FALSE, sizeof(EmberDetailRow), chain->len);
  for (guint i = 0; i < chain->len; i++) {
    const EmberChainLink *link = &g_array_index(chain, EmberChainLink, i);
    const EmberDetailRow row = { link->function, .costs = link->costs,
                                 .second_cost = second_costs != NULL ? second_costs[i] : 0,
                                 .stands_out = i == position };

    g_array_append_val(detail->lists[0], row);
  }
}

static void
ember_chain_view_show(EmberDetailView *view, const EmberFindings *detail)
{
  EmberChainView *self = EMBER_CHAIN_VIEW(view);
  EmberTable *table = ember_detail_table_get_table(self->table);

  if (detail == NULL) {
    ember_detail_table_clear(self->table);
    return;
  }
  ember_detail_table_show(self->table, detail->snapshot, detail->second, detail->lists[0],
                          detail->snapshot->total);
  ember_table_set_column_visible(table, EMBER_DETAIL_LOCATION,
                                 ember_profile_has_locations(detail->snapshot->profile));
  for (guint row = 0; row < detail->lists[0]->len; row++) {
    if (g_array_index(detail->lists[0], EmberDetailRow, row).stands_out) {
      ember_table_select(table, row);
      ember_table_scroll_to(table, row);
    }
  }
}

static void
ember_chain_view_class_init(EmberChainViewClass *klass)
{
  EMBER_DETAIL_VIEW_CLASS(klass)->compute = ember_chain_view_compute;
  EMBER_DETAIL_VIEW_CLASS(klass)->show = ember_chain_view_show;
}

static void
ember_chain_view_init(EmberChainView *self)
{
  self->table = ember_detail_table_new(_("Most Expensive Call Chain"),
                                       _("The selected function has no cost here"), TRUE);
  ember_detail_table_add_column(self->table, EMBER_DETAIL_INCLUSIVE, _("Inclusive"),
                                _("The cost on this path of the function and all that it calls"));
  ember_detail_table_add_column(self->table, EMBER_DETAIL_SELF, _("Self"),
                                _("The cost on this path of the function’s own code"));
  ember_detail_table_add_column(self->table, EMBER_DETAIL_SECOND, "",
                                _("The cost on this path of the function and all that it calls"));
  ember_detail_table_add_column(self->table, EMBER_DETAIL_CALLS, _("Calls"),
                                _("How often it was called on this path"));
  ember_detail_table_add_column(self->table, EMBER_DETAIL_FUNCTION, _("Most Expensive Call Chain"),
                                _("Each function calls the one below it"));
  ember_detail_table_add_column(self->table, EMBER_DETAIL_LOCATION, _("Location"), NULL);
  ember_view_set_content(EMBER_VIEW(self), GTK_WIDGET(self->table));
}
