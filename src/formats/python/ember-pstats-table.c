#include "ember-pstats-table.h"

#include "ember-accuracy.h"
#include "ember-cost-lines.h"
#include "ember-graph-builder.h"

void
ember_pstats_table_init(EmberPstatsTable *self)
{
  *self = (EmberPstatsTable){ g_array_new(FALSE, FALSE, sizeof(EmberPstatsEntry)),
                              g_array_new(FALSE, FALSE, sizeof(EmberPstatsCall)) };
}

void
ember_pstats_table_clear(EmberPstatsTable *self)
{
  g_array_unref(self->entries);
  g_array_unref(self->calls);
}

static guint32
add_function(const EmberPstatsTable *self, EmberBuilder *builder, const EmberPstatsKey *key)
{
  const EmberFunctionInfo function = {
    .name = key->name,
    .file = key->file,
    .object = ember_builder_intern(builder, EMBER_TEXT("")),
    .line = key->line,
    .flags = (self->is_sampled ? 0 : EMBER_FUNCTION_BY_POSITION) |
             (key->file[0] == '\0' ? EMBER_FUNCTION_LIBRARY : 0),
  };
  const guint32 id = ember_builder_add_interned_function(builder, &function);
  EmberFunctionInfo *info = &ember_builder_get_profile(builder)->functions[id];

  /* The first line that ran is the nearest that a sampled profile has to the definition. */
  if (key->line != 0)
    info->line = MIN(info->line, key->line);
  return id;
}

static void
build_traced(const EmberPstatsTable *self, EmberBuilder *builder, guint32 part)
{
  guint next_call = 0;

  for (guint i = 0; i < self->entries->len; i++) {
    const EmberPstatsEntry *entry = &g_array_index(self->entries, EmberPstatsEntry, i);
    const guint32 function = add_function(self, builder, &entry->key);

    ember_builder_add_self_cost(builder, part, function, &entry->self, 1);
    ember_builder_add_stated_cost(builder, part, function, entry->calls, &entry->inclusive, 1);
    for (; next_call < self->calls->len; next_call++) {
      const EmberPstatsCall *call = &g_array_index(self->calls, EmberPstatsCall, next_call);

      if (call->callee != i)
        break;
      ember_builder_add_call(builder, part,
                             (EmberEdge){ add_function(self, builder, &call->caller), function },
                             call->count, &call->cost, 1);
    }
  }
}

/* A function's inclusive cost is at most either of these. The first counts a sample again for each
 * line of a recursion, the second only where the recursion leads through another function. */
typedef struct {
  gint64 of_lines;
  gint64 self_and_callees;
} Bounds;

typedef struct {
  EmberBuilder *builder;
  guint32 part;
  EmberCostLinePacker *packer; /* NULL unless positions are kept */
  GHashTable *bounds;          /* by function */
} Sampled;

static void
add_cost(const Sampled *self, gint64 *sum, gint64 cost)
{
  if (__builtin_add_overflow(*sum, cost, sum))
    ember_builder_fail_overflow(self->builder);
}

static Bounds *
get_bounds(const Sampled *self, guint32 function)
{
  Bounds *bounds = g_hash_table_lookup(self->bounds, GUINT_TO_POINTER(function));

  if (bounds == NULL) {
    bounds = g_new0(Bounds, 1);
    g_hash_table_insert(self->bounds, GUINT_TO_POINTER(function), bounds);
  }
  return bounds;
}

static void
keep_line(const Sampled *self, EmberCostLine line, const EmberPstatsKey *key)
{
  line.position = (EmberPosition){ .file = key->file, .line = key->line };
  line.n_costs = 1;
  if (self->packer != NULL)
    ember_cost_line_packer_add(self->packer, &line);
}

static void
add_sampled_calls(const Sampled *self, const EmberPstatsTable *table)
{
  for (guint i = 0; i < table->calls->len; i++) {
    const EmberPstatsCall *call = &g_array_index(table->calls, EmberPstatsCall, i);
    const EmberPstatsKey *callee =
        &g_array_index(table->entries, EmberPstatsEntry, call->callee).key;
    const EmberEdge edge = { add_function(table, self->builder, &call->caller),
                             add_function(table, self->builder, callee) };

    ember_builder_add_call(self->builder, self->part, edge, 0, &call->cost, 1);
    if (edge.caller != edge.callee)
      add_cost(self, &get_bounds(self, edge.caller)->self_and_callees, call->cost);
    keep_line(self,
              (EmberCostLine){ .kind = EMBER_COST_LINE_CALL,
                               .function = edge.caller,
                               .costs = &call->cost,
                               .target_function = edge.callee,
                               .target = { callee->file, callee->line } },
              &call->caller);
  }
}

static void
build_sampled(const EmberPstatsTable *table, EmberBuilder *builder, guint32 part)
{
  g_autoptr(GHashTable) bounds = g_hash_table_new_full(NULL, NULL, NULL, g_free);
  const Sampled self = {
    builder, part,
    ember_builder_keeps(builder, EMBER_KEEP_POSITIONS) ? ember_cost_line_packer_new() : NULL, bounds
  };
  EmberProfile *profile = ember_builder_get_profile(builder);
  gint64 total = 0;

  for (guint i = 0; i < table->entries->len; i++) {
    const EmberPstatsEntry *entry = &g_array_index(table->entries, EmberPstatsEntry, i);
    const guint32 function = add_function(table, builder, &entry->key);

    ember_builder_add_self_cost(builder, part, function, &entry->self, 1);
    add_cost(&self, &total, entry->self);
    add_cost(&self, &get_bounds(&self, function)->of_lines, entry->inclusive);
    add_cost(&self, &get_bounds(&self, function)->self_and_callees, entry->self);
    keep_line(&self, (EmberCostLine){ .function = function, .costs = &entry->self }, &entry->key);
    if (entry->inclusive > 0 && entry->self > 0)
      ember_builder_count_samples(
          builder, 0, (double) entry->calls * (double) entry->self / (double) entry->inclusive);
  }
  add_sampled_calls(&self, table);

  for (guint i = 0; i < table->entries->len; i++) {
    const guint32 function =
        add_function(table, builder, &g_array_index(table->entries, EmberPstatsEntry, i).key);
    const Bounds *known = g_hash_table_lookup(bounds, GUINT_TO_POINTER(function));
    const gint64 least = known != NULL ? MIN(known->of_lines, known->self_and_callees) : 0;
    const gint64 inclusive = MIN(least, total);

    if (g_hash_table_remove(bounds, GUINT_TO_POINTER(function)))
      ember_builder_add_stated_cost(builder, part, function, 0, &inclusive, 1);
  }
  if (self.packer != NULL) {
    profile->parts[part].cost_lines = ember_cost_line_packer_finish(self.packer);
    profile->features |= EMBER_HAS_LINES;
  }
}

void
ember_pstats_table_build(const EmberPstatsTable *self, EmberBuilder *builder)
{
  const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));

  if (ember_builder_get_error(builder) != NULL)
    return;
  if (self->is_sampled)
    build_sampled(self, builder, part);
  else
    build_traced(self, builder, part);
}
