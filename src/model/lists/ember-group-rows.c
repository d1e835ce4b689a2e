#include "ember-group-rows.h"

#include <math.h>

typedef struct {
  const EmberGroupRows *rows;
  EmberOrderKey key;
} Sorting;

EmberChange
ember_group_rows_get_change(const EmberGroupRows *self, guint32 group)
{
  return self->changes != NULL ? self->changes[group].self : (EmberChange){ 0 };
}

static int
compare_groups(gconstpointer left, gconstpointer right, gpointer data)
{
  const Sorting *sorting = data;
  const guint32 first = *(const guint32 *) left;
  const guint32 second = *(const guint32 *) right;
  const EmberGroup *a = &sorting->rows->groups->groups[first];
  const EmberGroup *b = &sorting->rows->groups->groups[second];

  switch (sorting->key) {
  case EMBER_SORT_BY_NAME:
    return strverscmp(a->name, b->name);
  case EMBER_SORT_BY_INCLUSIVE:
    return EMBER_COMPARE(ember_cost_get_size(b->costs.inclusive),
                         ember_cost_get_size(a->costs.inclusive));
  case EMBER_SORT_BY_CHANGE:
    return EMBER_COMPARE(fabs(ember_group_rows_get_change(sorting->rows, second).delta),
                         fabs(ember_group_rows_get_change(sorting->rows, first).delta));
  default:
    return EMBER_COMPARE(ember_cost_get_size(b->costs.self), ember_cost_get_size(a->costs.self));
  }
}

EmberGroupRows *
ember_group_rows_new(const EmberSnapshotSet *snapshots, EmberGroupBy by, EmberRowOrder order)
{
  EmberGroupRows *self = g_new0(EmberGroupRows, 1);

  self->snapshots = ember_snapshot_set_ref(snapshots);
  if (snapshots->comparison != NULL)
    by = ember_group_by_for_comparison(by);
  self->by = by;
  self->groups = ember_groups_new(snapshots->snapshot, by);
  if (snapshots->comparison != NULL && by != EMBER_GROUP_BY_CYCLE) {
    self->base = ember_groups_new(snapshots->comparison->sides[EMBER_SIDE_BASE].sum, by);
    self->changes =
        ember_comparison_compare_groups(snapshots->comparison, self->base, self->groups);
  }

  self->order = g_new0(guint32, self->groups->n_groups + 1);
  for (guint32 i = 0; i < self->groups->n_groups; i++)
    if (ember_group_is_listed(&self->groups->groups[i]) ||
        (self->base != NULL && ember_group_is_listed(&self->base->groups[i])))
      self->order[self->length++] = i;
  g_qsort_with_data(self->order, (int) self->length, sizeof *self->order, compare_groups,
                    &(Sorting){ self, order.key });
  if (order.reversed)
    ember_reverse_ids(self->order, self->length);
  return self;
}

void
ember_group_rows_free(EmberGroupRows *self)
{
  ember_snapshot_set_unref(self->snapshots);
  ember_groups_free(self->groups);
  g_clear_pointer(&self->base, ember_groups_free);
  g_free(self->changes);
  g_free(self->order);
  g_free(self);
}
