#include "ember-run-table.h"

#include "ember-excerpt.h"

void
ember_run_table_init(EmberRunTable *self)
{
  *self = (EmberRunTable){
    .entries = g_array_new(FALSE, FALSE, sizeof(EmberRunCost)),
    .totals = g_array_new(FALSE, FALSE, sizeof(EmberRunCost)),
  };
}

void
ember_run_table_clear(EmberRunTable *self)
{
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->totals, g_array_unref);
  g_clear_pointer(&self->first, g_free);
}

/* @ids turns the snapshot's functions into the table's, unless it is NULL. */
static void
add_run(EmberRunTable *self, const EmberSnapshot *snapshot, const GArray *ids)
{
  EmberRunCost total = { EMBER_NONE, self->totals->len, { snapshot->total, snapshot->total, 0 } };

  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    const guint32 id = snapshot->listed[i];
    const EmberRunCost entry = { ids != NULL ? g_array_index(ids, guint32, id) : id, total.run,
                                 snapshot->costs[id] };

    total.costs.calls += entry.costs.calls;
    g_array_append_val(self->entries, entry);
  }
  g_array_append_val(self->totals, total);
}

void
ember_run_table_add_snapshot(EmberRunTable *self, const EmberSnapshot *snapshot)
{
  add_run(self, snapshot, NULL);
}

gboolean
ember_run_table_add_query(EmberRunTable *self, const EmberQuery *query, GCancellable *cancellable,
                          GError **error)
{
  g_auto(EmberExcerpt) excerpt = { 0 };
  g_autoptr(EmberSnapshot) snapshot = NULL;

  if (ember_excerpt_pays(query) && !ember_excerpt_init(&excerpt, query, error))
    return FALSE;
  snapshot = ember_snapshot_new(excerpt.query != NULL ? excerpt.query : query, cancellable, error);
  if (snapshot == NULL)
    return FALSE;
  add_run(self, snapshot, excerpt.functions);
  return TRUE;
}

void
ember_run_table_finish(EmberRunTable *self, guint32 n_functions)
{
  g_autoptr(GArray) by_run = self->entries;
  /* The counts go two indexes up. Summing and filling then leave each start at its own index. */
  gsize *first = g_new0(gsize, (gsize) n_functions + 2);

  for (guint i = 0; i < by_run->len; i++)
    first[g_array_index(by_run, EmberRunCost, i).function + 2]++;
  for (guint32 function = 0; function < n_functions; function++)
    first[function + 2] += first[function + 1];

  self->first = first;
  self->entries = g_array_sized_new(FALSE, FALSE, sizeof(EmberRunCost), by_run->len + 1);
  g_array_set_size(self->entries, by_run->len);
  for (guint i = 0; i < by_run->len; i++) {
    const EmberRunCost *entry = &g_array_index(by_run, EmberRunCost, i);

    g_array_index(self->entries, EmberRunCost, first[entry->function + 1]++) = *entry;
  }
}

EmberSeries
ember_run_table_get(const EmberRunTable *self, guint32 function)
{
  if (function == EMBER_NONE)
    return (EmberSeries){ &g_array_index(self->totals, EmberRunCost, 0), self->totals->len };
  return (EmberSeries){ &g_array_index(self->entries, EmberRunCost, self->first[function]),
                        self->first[function + 1] - self->first[function] };
}
