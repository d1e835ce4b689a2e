#include "ember-part-costs-view.h"

#include "ember-indirect-calls.h"
#include "ember-ranking.h"
#include "ember-table.h"
#include "ember-titles.h"

#include <glib/gi18n.h>

struct _EmberPartCostsView {
  EmberDetailView parent_instance;

  const EmberFindings *detail; /* its list has the EmberCosts of each part */
  guint32 *order;
  EmberTable *table;
};

G_DEFINE_FINAL_TYPE(EmberPartCostsView, ember_part_costs_view, EMBER_TYPE_DETAIL_VIEW)

static void
ember_part_costs_view_compute(EmberFindings *detail, GCancellable *cancellable)
{
  g_autofree EmberCosts *costs =
      ember_snapshot_measure_parts(detail->snapshot, detail->function, cancellable);

  detail->lists[0] = g_array_append_vals(g_array_new(FALSE, FALSE, sizeof *costs), costs,
                                         detail->snapshot->profile->n_parts);
}

/* The value of @column; for the names, one that keeps the parts in their own order. */
static gint64
get_key(const EmberPartCostsView *self, guint32 part, int column)
{
  const EmberCosts *costs = &g_array_index(self->detail->lists[0], EmberCosts, part);

  switch (column) {
  case EMBER_PART_COSTS_INCLUSIVE:
    return costs->inclusive;
  case EMBER_PART_COSTS_SELF:
    return costs->self;
  case EMBER_PART_COSTS_CALLS:
    return costs->calls;
  default:
    return -(gint64) part;
  }
}

static const char *
describe_role(EmberPartCostsView *self, guint32 part)
{
  const EmberSnapshot *snapshot = self->detail->snapshot;
  const EmberSnapshot *base =
      ember_document_get_base_snapshot(ember_view_get_document(EMBER_VIEW(self)));

  if (snapshot->query->active_parts[part] && snapshot->query->filters->len > 0 &&
      snapshot->profile->parts[part].self_costs.length > 0)
    /* Translators: a badge behind the name of a part whose costs come from an estimated tree. */
    return _("estimated");
  if (snapshot->query->active_parts[part])
    return NULL;
  if (base != NULL && base->profile == snapshot->profile && base->query->active_parts[part])
    /* Translators: a badge behind the name of a part that is on that side of a comparison. */
    return _("baseline");
  /* Translators: a badge behind the name of a part that does not count at present. */
  return _("inactive");
}

static void
fill(gpointer owner, guint row, int column, EmberCellContent *content)
{
  EmberPartCostsView *self = owner;
  const EmberSnapshot *snapshot = self->detail->snapshot;
  const guint32 id = self->order[row];
  const EmberPartInfo *part = &snapshot->profile->parts[id];

  if (column == EMBER_PART_COSTS_PART) {
    content->text = ember_part_info_get_title(part);
    content->detail = part->trigger;
    content->badge = describe_role(self, id);
  } else if (column == EMBER_PART_COSTS_CALLS) {
    ember_cell_set_count(content, get_key(self, id, column));
  } else {
    ember_cell_set_cost(
        content, ember_view_get_document(EMBER_VIEW(self)), snapshot->event,
        get_key(self, id, column),
        ember_metric_evaluate(snapshot->query->metric, part->totals, snapshot->profile->n_events));
  }
  if (!snapshot->query->active_parts[id])
    content->tone = EMBER_TONE_DIM;
}

static void
sort_rows(EmberPartCostsView *self)
{
  const guint32 length = self->detail != NULL ? self->detail->lists[0]->len : 0;
  g_autofree gint64 *keys = g_new(gint64, length);
  gboolean reversed;
  const int column = ember_table_get_sort(self->table, &reversed);

  self->order = g_renew(guint32, self->order, length);
  for (guint32 part = 0; part < length; part++) {
    self->order[part] = part;
    keys[part] = reversed ? ~get_key(self, part, column) : get_key(self, part, column);
  }
  ember_sort_ids_by_key(self->order, length, keys);
  ember_table_set_length(self->table, length);
}

static void
ember_part_costs_view_show(EmberDetailView *view, const EmberFindings *detail)
{
  EmberPartCostsView *self = EMBER_PART_COSTS_VIEW(view);

  self->detail = detail;
  sort_rows(self);
  if (detail != NULL)
    ember_table_set_column_visible(self->table, EMBER_PART_COSTS_CALLS,
                                   detail->snapshot->has_calls);
}

/* Makes it the only active part; if it is that already, makes all active. */
static void
on_row_activated(EmberPartCostsView *self, guint row)
{
  EmberDocument *document = ember_view_get_document(EMBER_VIEW(self));
  const EmberQuery *query = ember_document_get_query(document);
  const guint32 part = self->order[row];
  g_autofree guint8 *active = g_malloc(query->profile->n_parts);

  memset(active, query->active_parts[part] && ember_document_count_active_parts(document) == 1,
         query->profile->n_parts);
  active[part] = TRUE;
  ember_document_set_active_parts(document, active);
}

static void
ember_part_costs_view_finalize(GObject *object)
{
  g_free(EMBER_PART_COSTS_VIEW(object)->order);
  G_OBJECT_CLASS(ember_part_costs_view_parent_class)->finalize(object);
}

static void
ember_part_costs_view_class_init(EmberPartCostsViewClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_part_costs_view_finalize;
  EMBER_DETAIL_VIEW_CLASS(klass)->compute = ember_part_costs_view_compute;
  EMBER_DETAIL_VIEW_CLASS(klass)->show = ember_part_costs_view_show;
}

static void
ember_part_costs_view_init(EmberPartCostsView *self)
{
  const EmberColumn columns[] = {
    { EMBER_PART_COSTS_INCLUSIVE, _("Inclusive"),
      _("The cost of the function and all that it calls; percentages are of the part’s own total"),
      EMBER_CELL_NUMBER, 10, .sortable = TRUE, .fill = fill },
    { EMBER_PART_COSTS_SELF, _("Self"),
      _("The cost of the function’s own code; percentages are of the part’s own total"),
      EMBER_CELL_NUMBER, 10, .sortable = TRUE, .fill = fill },
    { EMBER_PART_COSTS_CALLS, _("Calls"), NULL, EMBER_CELL_NUMBER, 4, .sortable = TRUE,
      .fill = fill },
    { EMBER_PART_COSTS_PART, _("Part"), _("Double-click a part to see it alone, and again for all"),
      EMBER_CELL_TEXT, 16, .expand = TRUE, .sortable = TRUE, .fill = fill },
  };

  self->table = EMBER_TABLE(ember_table_new(_("Cost in Each Part")));
  for (guint i = 0; i < G_N_ELEMENTS(columns); i++)
    ember_table_add_column(self->table, &columns[i], self);
  ember_table_set_sort(self->table, EMBER_PART_COSTS_PART, FALSE);
  g_signal_connect_swapped(self->table, "sort-changed", G_CALLBACK(sort_rows), self);
  g_signal_connect_swapped(self->table, "row-activated", G_CALLBACK(on_row_activated), self);
  ember_view_set_content(EMBER_VIEW(self), GTK_WIDGET(self->table));
}
