#include "ember-groups.h"

#include "ember-names.h"
#include "ember-part-totals.h"
#include "ember-redaction.h"
#include "ember-snapshot-private.h"

G_DEFINE_ENUM_TYPE(EmberGroupBy, ember_group_by, G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_CLASS, "class"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_FILE, "file"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_OBJECT, "object"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_CYCLE, "cycle"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_PROCESS, "process"),
                   G_DEFINE_ENUM_VALUE(EMBER_GROUP_BY_PROGRAM, "program"))

/* The class of each function. Finding them takes long enough to be worth keeping. */
typedef struct {
  EmberStrings *strings;
  const char **names;
} Classes;

static gpointer
build_classes(const EmberProfile *profile)
{
  Classes *classes = g_new(Classes, 1);

  *classes = (Classes){ ember_strings_new(), g_new(const char *, profile->n_functions) };
  for (guint32 id = 0; id < profile->n_functions; id++) {
    g_autofree char *name = ember_name_find_class(profile->functions[id].name);

    classes->names[id] = ember_strings_intern(classes->strings, ember_text(name));
  }
  return classes;
}

static void
free_classes(gpointer data)
{
  Classes *classes = data;

  ember_strings_free(classes->strings);
  g_free(classes->names);
  g_free(classes);
}

/* Equal names are the same pointer. */
static const char *
get_group_name(const EmberGroups *self, const EmberSnapshot *snapshot, const Classes *classes,
               EmberGroupBy by, guint32 function)
{
  if (classes != NULL)
    return classes->names[function];
  if (by != EMBER_GROUP_BY_CYCLE)
    return ember_function_get_field(&snapshot->profile->functions[function],
                                    by == EMBER_GROUP_BY_FILE ? EMBER_FIELD_FILE
                                                              : EMBER_FIELD_OBJECT);

  const EmberCycle *cycle = ember_snapshot_get_cycle(snapshot, function);
  g_autofree char *number = cycle != NULL ? g_strdup_printf("%u", cycle->number) : NULL;

  return ember_strings_intern(self->names, ember_text(number));
}

static void
assign_functions(EmberGroups *self, const EmberSnapshot *snapshot, EmberGroupBy by)
{
  const EmberProfile *profile = snapshot->profile;
  const Classes *classes =
      by == EMBER_GROUP_BY_CLASS
          ? ember_profile_get_index(profile, "classes", build_classes, free_classes)
          : NULL;
  g_autoptr(GHashTable) group_of_name = g_hash_table_new(NULL, NULL);
  guint32 capacity = 0;

  for (guint32 function = 0; function < profile->n_functions; function++) {
    const char *name = get_group_name(self, snapshot, classes, by, function);
    guint32 after = GPOINTER_TO_UINT(g_hash_table_lookup(group_of_name, name));

    if (after == 0) {
      EMBER_RESERVE(self->groups, self->n_groups, capacity);
      self->groups[self->n_groups] =
          (EmberGroup){ ember_strings_intern(self->names, ember_text(name)) };
      after = ++self->n_groups;
      g_hash_table_insert(group_of_name, (char *) name, GUINT_TO_POINTER(after));
    }
    self->group_of[function] = after - 1;
  }
}

static void
sum_stacks(EmberGroups *self, const EmberStacks *stacks, gboolean with_calls)
{
  const EmberFrames *frames = stacks->frames;
  g_autofree guint32 *counted_until = g_new0(guint32, self->n_groups);

  for (guint32 frame = 1; frame < frames->length; frame++) {
    const guint32 group = self->group_of[frames->function[frame]];
    const guint32 parent = frames->parent[frame];

    if (frame >= counted_until[group]) {
      self->groups[group].costs.inclusive += stacks->inclusive[frame];
      counted_until[group] = frames->end[frame];
    }
    if (with_calls && (parent == EMBER_ROOT || self->group_of[frames->function[parent]] != group))
      self->groups[group].costs.calls += ember_stacks_get_calls(stacks, frame);
  }
}

/* Replaces estimated costs with exact ones, where the graph has them. */
static void
correct_from_graph(EmberGroups *self, const EmberGraph *graph, EmberGroupBy by)
{
  const EmberProfile *profile = graph->profile;

  for (guint32 id = 0; id < profile->n_edges; id++) {
    const guint32 group = self->group_of[profile->edges[id].callee];

    if (self->group_of[profile->edges[id].caller] != group)
      self->groups[group].costs.calls += graph->edge_counts[id];
  }
  for (guint32 function = 0; function < profile->n_functions && !graph->has_negative; function++) {
    EmberCosts *costs = &self->groups[self->group_of[function]].costs;

    costs->inclusive = MAX(costs->inclusive, graph->costs[function].inclusive);
  }
  for (guint32 i = 0; i < graph->cycles.length && by == EMBER_GROUP_BY_CYCLE; i++)
    self->groups[self->group_of[graph->cycles.items[i].members[0]]].costs =
        graph->cycles.items[i].costs;
}

static const char *
name_process(const EmberGroups *self, const EmberProcessTable *table, guint32 id, EmberGroupBy by)
{
  const EmberProcessInfo *process = &table->processes[id];
  const gboolean needs_host = table->has_many_hosts && process->host[0] != '\0';
  g_autofree char *title =
      g_strjoin(" @ ", process->title, needs_host ? process->host : NULL, NULL);

  return ember_strings_intern(self->names,
                              ember_text(by == EMBER_GROUP_BY_PROGRAM ? process->name : title));
}

static void
gather_parts(EmberGroups *self, const EmberSnapshot *snapshot, EmberGroupBy by)
{
  const EmberProcessTable *table = ember_profile_get_processes(snapshot->profile);
  g_autofree gint64 *totals = ember_snapshot_measure_part_totals(snapshot, NULL);
  g_autofree guint32 *group_of_process = g_new0(guint32, table->n_processes + 1);
  g_autofree guint8 *is_counted = g_new0(guint8, table->n_processes + 1);
  g_autoptr(GHashTable) group_of_name = g_hash_table_new(NULL, NULL);

  self->groups = g_new0(EmberGroup, table->n_processes + 1);
  self->group_of_part = g_new(guint32, snapshot->profile->n_parts + 1);
  for (guint32 id = 0; id < table->n_processes; id++) {
    const char *name = name_process(self, table, id, by);
    guint32 after = GPOINTER_TO_UINT(g_hash_table_lookup(group_of_name, name));

    if (after == 0 || by == EMBER_GROUP_BY_PROCESS) {
      self->groups[self->n_groups] = (EmberGroup){ name, .process = &table->processes[id] };
      after = ++self->n_groups;
      g_hash_table_insert(group_of_name, (char *) name, GUINT_TO_POINTER(after));
    }
    group_of_process[id] = after - 1;
  }
  for (guint32 part = 0; part < snapshot->profile->n_parts; part++) {
    const guint32 process = table->process_of[part];
    EmberGroup *group = &self->groups[group_of_process[process]];

    self->group_of_part[part] = group_of_process[process];
    if (!snapshot->query->active_parts[part])
      continue;
    group->costs.inclusive = group->costs.self += totals[part];
    group->n_parts++;
    group->n_processes += !is_counted[process];
    is_counted[process] = TRUE;
  }
}

EmberGroups *
ember_groups_new(const EmberSnapshot *snapshot, EmberGroupBy by)
{
  const EmberGraph *graph = ember_snapshot_get_graph(snapshot);
  EmberGroups *self = g_new0(EmberGroups, 1);

  self->names = ember_strings_new();
  if (ember_group_by_takes_parts(by)) {
    gather_parts(self, snapshot, by);
    return self;
  }
  self->group_of = g_new(guint32, snapshot->profile->n_functions);
  assign_functions(self, snapshot, by);
  for (guint32 i = 0; i < snapshot->n_listed; i++) {
    EmberGroup *group = &self->groups[self->group_of[snapshot->listed[i]]];

    group->costs.self += snapshot->costs[snapshot->listed[i]].self;
    group->n_functions++;
  }
  sum_stacks(self, ember_snapshot_get_stacks(snapshot), graph == NULL);
  if (graph != NULL)
    correct_from_graph(self, graph, by);
  return self;
}

char *
ember_group_redact_name(const EmberGroup *self, const EmberProfile *profile, EmberGroupBy by)
{
  const EmberProcessInfo *process = self->process;
  const char *name = ember_profile_redact_name(profile, process->name);

  /* A title starts with the name. */
  return g_strconcat(
      name, by == EMBER_GROUP_BY_PROCESS ? process->title + strlen(process->name) : "", NULL);
}

void
ember_groups_free(EmberGroups *self)
{
  ember_strings_free(self->names);
  g_free(self->groups);
  g_free(self->group_of);
  g_free(self->group_of_part);
  g_free(self);
}
