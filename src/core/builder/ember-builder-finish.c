/* The last step of building: totals, times, features and names, and the checks that make every
 * later sum of self costs safe. */
#include "ember-builder-private.h"

#include "ember-accuracy.h"

#include <glib/gi18n.h>

/* Adds a column to @total, and its absolute values to @magnitude. FALSE on overflow. */
static gboolean
sum_column(const gint64 *column, guint32 length, gint64 *total, gint64 *magnitude)
{
  gint64 sum = *total;
  gint64 size = *magnitude;

  for (guint32 row = 0; column != NULL && row < length; row++) {
    if (column[row] == G_MININT64 || __builtin_add_overflow(size, ABS(column[row]), &size))
      return FALSE;
    sum += column[row];
  }
  *total = sum;
  *magnitude = size;
  return TRUE;
}

/* Stops at the first overflow, as a magnitude that has wrapped no longer bounds its totals. */
static gboolean
sum_totals(EmberProfile *profile)
{
  gint64 calls = 0;
  gint64 calls_magnitude = 0;

  profile->magnitudes = g_new0(gint64, profile->n_events + 1);
  for (guint32 index = 0; index < profile->n_parts; index++) {
    EmberPartInfo *part = &profile->parts[index];
    const EmberRows *tables[] = { &part->samples, &part->self_costs };

    part->totals = g_new0(gint64, profile->n_events + 1);
    for (gsize table = 0; table < G_N_ELEMENTS(tables); table++) {
      for (guint32 event = 0; event < MIN(tables[table]->n_costs, profile->n_events); event++) {
        if (!sum_column(tables[table]->costs[event], tables[table]->length, &part->totals[event],
                        &profile->magnitudes[event]))
          return FALSE;
      }
    }
    for (guint table = 0; table < EMBER_N_PART_TABLES; table++) {
      const EmberRows *rows = ember_part_get_table(part, table);

      if (!sum_column(rows->counts, rows->length, &calls, &calls_magnitude))
        return FALSE;
    }
  }
  return TRUE;
}

static void
settle_times(EmberProfile *profile, EmberPartInfo *part)
{
  const EmberRows *samples = &part->samples;

  part->start_time = part->end_time = EMBER_NO_TIME;
  if (samples->starts == NULL || samples->length == 0)
    return;

  ember_rows_sort_by_time(&part->samples);
  part->start_time = samples->starts[0];
  part->end_time = samples->starts[samples->length - 1];
  for (guint32 row = 0; samples->ends != NULL && row < samples->length; row++) {
    samples->ends[row] = MAX(samples->ends[row], samples->starts[row]);
    part->end_time = MAX(part->end_time, samples->ends[row]);
  }

  if (profile->start_time == EMBER_NO_TIME || part->start_time < profile->start_time)
    profile->start_time = part->start_time;
  profile->end_time = MAX(profile->end_time, part->end_time);
  profile->features |= EMBER_HAS_TIMES;
}

static EmberFeatures
find_part_features(const EmberPartInfo *part)
{
  EmberFeatures features = 0;

  if (part->samples.length > 0)
    features |= EMBER_HAS_STACKS;
  if (part->self_costs.length > 0 || part->call_costs.length > 0)
    features |= EMBER_HAS_GRAPH;
  if (part->samples.counts != NULL || part->call_costs.counts != NULL ||
      part->stated_costs.counts != NULL)
    features |= EMBER_HAS_CALL_COUNTS;
  return features;
}

static void
append_number(GString *name, const char *format, gint64 number)
{
  g_autofree char *digits = g_strdup_printf("%" G_GINT64_FORMAT, number);

  if (name->len > 0)
    g_string_append(name, ", ");
  g_string_append_printf(name, format, digits);
}

/* Names say only what tells the parts apart. They are not translated, as --parts matches them. */
static void
name_parts(EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  gboolean programs_differ = FALSE;
  gboolean pids_differ = FALSE;
  gboolean dumps_differ = FALSE;

  for (guint32 index = 1; index < profile->n_parts; index++) {
    programs_differ |= profile->parts[index].program != profile->parts[0].program;
    pids_differ |= profile->parts[index].pid != profile->parts[0].pid;
    dumps_differ |= profile->parts[index].dump != profile->parts[0].dump;
  }
  for (guint32 index = 0; index < profile->n_parts; index++) {
    EmberPartInfo *part = &profile->parts[index];

    if (part->name[0] != '\0')
      continue;

    const char *program = programs_differ ? part->program : "";
    g_autoptr(GString) name = g_string_new(program);
    g_autofree char *file = g_path_get_basename(part->path);

    if (part->pid != 0 && pids_differ)
      append_number(name, "process %s", part->pid);
    if (part->thread != 0)
      append_number(name, "thread %s", part->thread);
    if (part->dump != 0 && dumps_differ)
      append_number(name, "dump %s", part->dump);

    if (name->len == 0 && part->path[0] != '\0')
      g_string_assign(name, file);
    else if (name->len == 0)
      append_number(name, "Part %s", index + 1);
    else if (program[0] == '\0')
      name->str[0] = g_ascii_toupper(name->str[0]);
    part->name = ember_builder_intern(self, ember_text(name->str));
  }
}

static gboolean
can_be_shortened(const EmberFunctionInfo *function)
{
  return function->other_name != NULL && !(function->flags & EMBER_FUNCTION_SHORTENED);
}

static const char *
get_short_name(const EmberFunctionInfo *function)
{
  return can_be_shortened(function) ? function->other_name : function->name;
}

static gboolean
looks_alike(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberFunctionInfo *first = key;
  const EmberFunctionInfo *second = (const EmberFunctionInfo *) records + id;

  return get_short_name(first) == get_short_name(second) && first->object == second->object;
}

/* This waits for the end, so that a function is the same in all files that are joined, whichever of
 * its overloads each of them has. */
static void
shorten_names(EmberProfile *profile)
{
  EmberFunctionInfo *functions = profile->functions;
  g_auto(EmberIdTable) index = { 0 };
  guint32 id = 0;

  while (id < profile->n_functions && !can_be_shortened(&functions[id]))
    id++;
  if (id == profile->n_functions)
    return;

  g_autofree guint32 *first_alike = g_new(guint32, profile->n_functions);
  g_autofree guint8 *is_ambiguous = g_new0(guint8, profile->n_functions); /* by the first */

  for (id = 0; id < profile->n_functions; id++) {
    const guint32 hash =
        ember_hash_pair((guintptr) get_short_name(&functions[id]), (guintptr) functions[id].object);
    const guint32 first = ember_id_table_find(&index, hash, looks_alike, &functions[id], functions);

    first_alike[id] = MIN(first, id);
    if (first == EMBER_NONE)
      ember_id_table_insert(&index, hash, id);
    else
      is_ambiguous[first] |= functions[first].name != functions[id].name;
  }
  for (id = 0; id < profile->n_functions; id++) {
    const char *whole = functions[id].name;

    if (!can_be_shortened(&functions[id]) || is_ambiguous[first_alike[id]])
      continue;
    functions[id].name = functions[id].other_name;
    functions[id].other_name = whole;
    functions[id].flags |= EMBER_FUNCTION_SHORTENED;
  }
}

static void
check_depth(EmberBuilder *self)
{
  const EmberPaths *paths = &self->profile->nodes;

  if (paths->length <= EMBER_MAX_DEPTH)
    return;

  g_autofree guint32 *depths = ember_alloc_array(paths->length, sizeof(guint32));

  for (guint32 node = 1; node < paths->length; node++) {
    const guint32 above = depths[paths->nodes[node].parent];

    if (!ember_builder_has_room(self, above, &ember_limit_depth))
      return;
    depths[node] = above + 1;
  }
}

EmberProfile *
ember_builder_finish(EmberBuilder *self, GError **error)
{
  G_GNUC_UNUSED g_autoptr(EmberBuilder) owned = self;
  EmberProfile *profile = self->profile;
  gint64 length;

  if (profile->n_events == 0)
    ember_builder_add_event(self, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  if (profile->default_event >= profile->n_events)
    profile->default_event = 0;
  profile->unknown_function = ember_builder_add_function(self, &(EmberFunctionText){ 0 });
  if (!sum_totals(profile))
    ember_builder_fail_overflow(self);
  check_depth(self);
  ember_builder_settle_accuracy(self);
  ember_builder_settle_series(self);

  profile->features &= ~(EMBER_HAS_STACKS | EMBER_HAS_GRAPH | EMBER_HAS_TIMES);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    settle_times(profile, &profile->parts[part]);
    profile->features |= find_part_features(&profile->parts[part]);
  }
  if (__builtin_sub_overflow(profile->end_time, profile->start_time, &length) ||
      profile->end_time == G_MAXINT64)
    ember_builder_fail(self, EMBER_ERROR_OVERFLOW, _("the times span more than 64 bits can hold"));
  name_parts(self);
  shorten_names(profile);

  if (self->error != NULL) {
    g_propagate_error(error, g_steal_pointer(&self->error));
    return NULL;
  }
  ember_id_table_clear(&profile->nodes.index);
  return g_steal_pointer(&self->profile);
}
