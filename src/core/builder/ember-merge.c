#include "ember-merge.h"

#include "ember-accuracy.h"
#include "ember-builder-private.h"
#include "ember-cost-lines.h"
#include "ember-decimal.h"
#include "ember-embedded-sources.h"
#include "ember-stack-builder.h"

/* The target's id for each id of the source. */
typedef struct {
  EmberBuilder *target;
  const EmberProfile *source;
  const EmberLocation *moved_locations; /* in place of those of the source; or NULL */
  guint32 *events;
  guint32 *functions;
  guint32 *locations;
  guint32 *nodes;
  guint32 *edges;
} Merge;

static void
merge_clear(Merge *merge)
{
  g_free(merge->events);
  g_free(merge->functions);
  g_free(merge->locations);
  g_free(merge->nodes);
  g_free(merge->edges);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Merge, merge_clear)

static const char *
intern(const Merge *merge, const char *string)
{
  return ember_builder_intern(merge->target, ember_text(string));
}

static void
keep_first(const Merge *merge, const char **field, const char *string)
{
  if (**field == '\0')
    *field = intern(merge, string);
}

static void
merge_descriptions(const Merge *merge)
{
  const EmberProfile *source = merge->source;
  EmberProfile *profile = merge->target->profile;

  keep_first(merge, &profile->format, source->format);
  keep_first(merge, &profile->command, source->command);
  keep_first(merge, &profile->producer, source->producer);
  profile->features |= source->features;
  ember_builder_copy_embedded_sources(merge->target, source);

  for (guint i = 0; i < source->notes->len; i++) {
    const EmberNote *note = &g_array_index(source->notes, EmberNote, i);

    ember_builder_add_note(merge->target, ember_text(note->name), ember_text(note->value));
  }
  for (guint i = 0; i < source->formulas->len; i++) {
    const EmberFormula *formula = &g_array_index(source->formulas, EmberFormula, i);

    ember_builder_add_formula(merge->target, ember_text(formula->name), ember_text(formula->title),
                              ember_text(formula->formula));
  }
  g_ptr_array_extend(profile->paths, source->paths, (GCopyFunc) (void (*)(void)) g_strdup, NULL);
  g_ptr_array_extend(profile->warnings, source->warnings, (GCopyFunc) (void (*)(void)) g_strdup,
                     NULL);
  g_ptr_array_extend(profile->damage, source->damage, (GCopyFunc) (void (*)(void)) g_strdup, NULL);
}

static void
map_events(Merge *merge)
{
  const EmberProfile *source = merge->source;
  EmberProfile *profile = merge->target->profile;
  const gboolean is_first = profile->n_events == 0;

  merge->events = g_new(guint32, source->n_events + 1);
  for (guint32 index = 0; index < source->n_events; index++) {
    const EmberEvent *event = &source->events[index];
    const guint32 id = ember_builder_add_event(merge->target, ember_text(event->name), event->unit);
    EmberEvent *merged = &profile->events[id];

    keep_first(merge, &merged->title, event->title);
    merged->tick_ns = merged->tick_ns != 0 ? merged->tick_ns : event->tick_ns;
    merged->elapses |= event->elapses;
    merged->kind = MAX(merged->kind, event->kind);
    ember_builder_raise_scale(merge->target, id, event->scale);
    ember_event_join_accuracy(merged, event,
                              (double) ember_power_of_ten(merged->scale - event->scale));
    merge->events[index] = id;
  }
  if (is_first && source->default_event < source->n_events)
    profile->default_event = merge->events[source->default_event];
}

EmberFunctionInfo
ember_builder_import_function(EmberBuilder *self, const EmberFunctionInfo *function)
{
  EmberFunctionInfo imported = *function;

  imported.name = ember_strings_import(self->profile->strings, function->name);
  imported.file = ember_strings_import(self->profile->strings, function->file);
  imported.object = ember_strings_import(self->profile->strings, function->object);
  if (function->other_name == NULL)
    return imported;

  /* Among other functions, it may need its whole name. */
  const char *other = ember_strings_import(self->profile->strings, function->other_name);
  const gboolean is_shortened = (function->flags & EMBER_FUNCTION_SHORTENED) != 0;

  imported.other_name = is_shortened ? imported.name : other;
  imported.name = is_shortened ? other : imported.name;
  imported.flags &= ~EMBER_FUNCTION_SHORTENED;
  return imported;
}

static void
map_functions(Merge *merge)
{
  const EmberProfile *source = merge->source;

  merge->functions = g_new(guint32, source->n_functions + 1);
  for (guint32 id = 0; id < source->n_functions; id++) {
    const EmberFunctionInfo function =
        ember_builder_import_function(merge->target, &source->functions[id]);

    merge->functions[id] = ember_builder_add_interned_function(merge->target, &function);
  }
}

static void
map_stacks_and_graph(Merge *merge)
{
  const EmberProfile *source = merge->source;

  merge->locations = g_new(guint32, source->n_locations + 1);
  for (guint32 id = 0; id < source->n_locations; id++) {
    const EmberLocation *location =
        merge->moved_locations != NULL ? &merge->moved_locations[id] : &source->locations[id];

    merge->locations[id] = ember_builder_add_location_at(
        merge->target, merge->functions[location->function], ember_text(location->file),
        location->line, location->address);
  }

  merge->nodes = g_new(guint32, source->nodes.length);
  merge->nodes[EMBER_ROOT] = EMBER_ROOT;
  for (guint32 id = 1; id < source->nodes.length; id++) {
    const EmberPathNode node = source->nodes.nodes[id];

    merge->nodes[id] = ember_builder_add_node(merge->target, merge->nodes[node.parent],
                                              merge->locations[node.key]);
  }

  merge->edges = g_new(guint32, source->n_edges + 1);
  for (guint32 id = 0; id < source->n_edges; id++) {
    const EmberEdge edge = source->edges[id];

    merge->edges[id] = ember_builder_add_edge(
        merge->target, (EmberEdge){ merge->functions[edge.caller], merge->functions[edge.callee] });
  }
}

static void
map_ids(Merge *merge)
{
  merge_descriptions(merge);
  map_events(merge);
  if (merge->functions == NULL)
    map_functions(merge);
  map_stacks_and_graph(merge);
}

/* Gives @rows the target's ids, events and strings. */
static void
translate_rows(const Merge *merge, EmberRows *rows, const guint32 *ids)
{
  const guint32 n_old = rows->n_costs;
  g_autofree gint64 **old = rows->costs;

  rows->n_costs = n_old > 0 ? merge->target->profile->n_events : 0;
  rows->costs = g_new0(gint64 *, rows->n_costs + 1);
  for (guint32 event = 0; event < n_old; event++) {
    if (event < merge->source->n_events && rows->costs[merge->events[event]] == NULL)
      rows->costs[merge->events[event]] = old[event];
    else
      g_free(old[event]);
  }
  for (guint32 row = 0; row < rows->length; row++)
    rows->ids[row] = ids[rows->ids[row]];
  for (guint32 row = 0; rows->details != NULL && row < rows->length; row++) {
    if (rows->details[row] != NULL)
      rows->details[row] = intern(merge, rows->details[row]);
  }
}

static void
match_scales(const Merge *merge, EmberPartInfo *part, EmberCostLines *cost_lines)
{
  for (guint32 event = 0; event < merge->source->n_events; event++) {
    const guint32 id = merge->events[event];
    const guint missing =
        merge->target->profile->events[id].scale - merge->source->events[event].scale;

    if (missing == 0)
      continue;
    ember_builder_scale_part(merge->target, part, id, ember_power_of_ten(missing));
    ember_cost_lines_scale(cost_lines, id, ember_power_of_ten(missing));
  }
}

/* A copy of @cost_lines with the target's ids, or NULL if there are none to keep. */
static EmberCostLines *
translate_positions(const Merge *merge, const EmberCostLines *cost_lines)
{
  const EmberRemap remap = { merge->functions, merge->events, merge->target->profile->strings };

  if (cost_lines == NULL || !ember_builder_keeps(merge->target, EMBER_KEEP_POSITIONS))
    return NULL;
  return ember_cost_lines_remap(cost_lines, &remap);
}

/* Empties the tables of @from. Its location costs and positions are only read. */
static void
merge_part(const Merge *merge, EmberPartInfo *from, const char *key)
{
  const guint32 *ids[EMBER_N_PART_TABLES] = { merge->nodes, merge->functions, merge->edges,
                                              merge->functions };
  const guint32 index = ember_builder_add_part(merge->target, ember_text(key));
  EmberPartInfo *part = ember_builder_get_part(merge->target, index);
  EmberCostLines *cost_lines = translate_positions(merge, from->cost_lines);

  /* A thread goes by the last name that it had. */
  if (from->name[0] != '\0')
    part->name = intern(merge, from->name);
  if (from->process_name[0] != '\0')
    part->process_name = intern(merge, from->process_name);
  if (from->thread_name[0] != '\0')
    part->thread_name = intern(merge, from->thread_name);
  keep_first(merge, &part->host, from->host);
  keep_first(merge, &part->path, from->path);
  keep_first(merge, &part->trigger, from->trigger);
  keep_first(merge, &part->program, from->program);
  part->pid = part->pid != 0 ? part->pid : from->pid;
  part->thread = part->thread != 0 ? part->thread : from->thread;
  part->dump = part->dump != 0 ? part->dump : from->dump;
  part->run = from->run;
  part->clock = from->clock;
  part->taken_at = from->taken_at;
  if (part->objects == NULL && from->objects != NULL)
    part->objects = g_array_ref(from->objects);
  part->starts_inactive |= from->starts_inactive;
  part->is_damaged |= from->is_damaged;

  for (guint table = 0; table < EMBER_N_PART_TABLES; table++)
    translate_rows(merge, ember_part_get_table(from, table), ids[table]);
  match_scales(merge, from, cost_lines);
  for (guint table = 0; table < EMBER_N_PART_TABLES; table++) {
    EmberRows *rows = ember_part_get_table(part, table);
    EmberRows *added = ember_part_get_table(from, table);

    if (rows->length == 0) {
      ember_rows_clear(rows);
      *rows = *added;
      *added = (EmberRows){ 0 };
    } else {
      ember_rows_extend(rows, added);
      ember_rows_clear(added);
    }
  }

  for (guint32 i = 0; i < from->n_location_costs; i++) {
    EmberLocationCost location_cost = from->location_costs[i];

    location_cost.location = merge->locations[location_cost.location];
    ember_builder_add_location_cost(merge->target, index, &location_cost);
  }
  if (part->cost_lines == NULL)
    part->cost_lines = cost_lines;
  else if (cost_lines != NULL)
    ember_cost_lines_absorb(part->cost_lines, cost_lines);
}

static gboolean
is_untouched(const EmberBuilder *builder)
{
  const EmberProfile *profile = builder->profile;

  return builder->error == NULL && profile->n_functions == 0 &&
         ember_strings_get_size(profile->strings) == 0 && profile->n_parts == 0 &&
         profile->features == 0 && profile->format[0] == '\0' && profile->paths->len == 0 &&
         profile->warnings->len == 0 && profile->n_series == 0;
}

void
ember_builder_absorb(EmberBuilder *self, EmberBuilder *other, EmberPartJoin join)
{
  G_GNUC_UNUSED g_autoptr(EmberBuilder) owned = other;
  g_auto(Merge) merge = { .target = self, .source = other->profile };

  if (is_untouched(self) && self->keep == other->keep) {
    const EmberBuilder empty = *self;

    *self = *other;
    *other = empty;
    return;
  }
  if (self->error == NULL)
    self->error = g_steal_pointer(&other->error);
  if (self->error != NULL)
    return;

  self->n_rows += other->n_rows;
  self->row_bytes += other->row_bytes;
  map_ids(&merge);
  for (guint32 part = 0; part < other->profile->n_parts && self->error == NULL; part++)
    merge_part(&merge, &other->profile->parts[part],
               join == EMBER_PARTS_BY_KEY ? other->part_keys->pdata[part] : NULL);
  ember_builder_copy_series(self, other->profile, join == EMBER_PARTS_BY_KEY);
}

static void
copy_part(const Merge *merge, const EmberPartInfo *part)
{
  EmberPartInfo copy = *part;

  for (guint table = 0; table < EMBER_N_PART_TABLES; table++) {
    EmberRows *rows = ember_part_get_table(&copy, table);
    const EmberRows shared = *rows;

    *rows = (EmberRows){ 0 };
    ember_rows_extend(rows, &shared);
  }
  merge_part(merge, &copy, NULL);
}

void
ember_builder_add_parts(EmberBuilder *self, const EmberProfile *profile, const guint8 *wanted)
{
  g_auto(Merge) merge = { .target = self, .source = profile };

  map_ids(&merge);
  for (guint32 part = 0; part < profile->n_parts && self->error == NULL; part++) {
    if (wanted[part])
      copy_part(&merge, &profile->parts[part]);
  }
}

void
ember_builder_add_profile(EmberBuilder *self, const EmberProfile *profile, const guint32 *functions)
{
  ember_builder_add_relocated_profile(self, profile, functions, profile->locations);
}

void
ember_builder_add_relocated_profile(EmberBuilder *self, const EmberProfile *profile,
                                    const guint32 *functions, const EmberLocation *locations)
{
  g_auto(Merge) merge = { .target = self, .source = profile, .moved_locations = locations };

  merge.functions = g_memdup2(functions, profile->n_functions * sizeof *functions);
  map_ids(&merge);
  for (guint32 part = 0; part < profile->n_parts && self->error == NULL; part++)
    copy_part(&merge, &profile->parts[part]);
  ember_builder_copy_series(self, profile, FALSE);
}
