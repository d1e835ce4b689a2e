#include "ember-snapshot-profile.h"

#include "ember-held.h"
#include "ember-merge.h"
#include "ember-stack-builder.h"

typedef struct {
  const EmberSnapshot *snapshot;
  EmberBuilder *builder; /* it has the profile's own ids */
  guint32 event;         /* the Snapshot's */
  guint32 n_events;
  gint64 *costs;   /* scratch space, by event */
  GArray *sources; /* guint32: the part that each of the builder's was copied from */
} Export;

/* A derived event becomes a recorded one where the costs are written anew. */
static guint32
add_metric(Export *export)
{
  const EmberMetric *metric = export->snapshot->query->metric;

  if (metric->formula == NULL)
    return metric->terms[0].event;

  const guint32 id =
      ember_builder_add_event(export->builder, ember_text(metric->event.name), metric->event.unit);
  EmberEvent *event = &ember_builder_get_profile(export->builder)->events[id];

  event->title = ember_builder_intern(export->builder, ember_text(metric->event.title));
  event->tick_ns = metric->event.tick_ns;
  event->scale = metric->event.scale;
  event->kind = metric->event.kind;
  event->accuracy = metric->event.accuracy;
  event->period = metric->event.period;
  event->n_samples = metric->event.n_samples;
  return id;
}

static guint32 *
add_frames(const Export *export, const EmberFrames *frames)
{
  guint32 *nodes = g_new0(guint32, frames->length);

  for (guint32 frame = 1; frame < frames->length; frame++)
    nodes[frame] = ember_builder_add_node(
        export->builder, nodes[frames->parent[frame]],
        ember_builder_add_location(export->builder, frames->function[frame]));
  return nodes;
}

static guint32
add_empty_part(const Export *export, const EmberPartInfo *model, const char *name)
{
  const guint32 index = ember_builder_add_part(export->builder, EMBER_TEXT(""));
  EmberPartInfo *part = ember_builder_get_part(export->builder, index);

  part->name = ember_builder_intern(export->builder, ember_text(name));
  part->path = ember_builder_intern(export->builder, ember_text(model->path));
  part->trigger = ember_builder_intern(export->builder, ember_text(model->trigger));
  part->host = ember_builder_intern(export->builder, ember_text(model->host));
  part->process_name = ember_builder_intern(
      export->builder,
      ember_text(model->process_name[0] != '\0' ? model->process_name : model->program));
  part->thread_name = ember_builder_intern(export->builder, ember_text(model->thread_name));
  part->pid = model->pid;
  part->thread = model->thread;
  part->dump = model->dump;
  part->is_damaged = model->is_damaged;
  return index;
}

/* Fills in all of @sample but its part and node. Returns FALSE if it lies outside the range. */
static gboolean
clip_sample(const Export *export, const EmberRows *rows, guint32 row, EmberSample *sample)
{
  const EmberQuery *query = export->snapshot->query;
  const EmberCosts measured = ember_query_measure_sample(query, rows, row);
  gboolean has_cost = measured.calls != 0;

  for (guint32 event = 0; event < query->profile->n_events; event++) {
    export->costs[event] = ember_query_clip_cost(query, rows, row, event);
    has_cost |= export->costs[event] != 0;
  }
  export->costs[export->event] = measured.self;
  *sample =
      (EmberSample){ .costs = export->costs, .n_costs = export->n_events, .calls = measured.calls };

  if (rows->starts != NULL) {
    sample->timed = TRUE;
    sample->start = MAX(rows->starts[row], query->time_from);
    sample->end = rows->ends != NULL ? MIN(rows->ends[row], query->time_to) : sample->start;
  }
  if (rows->durations != NULL && measured.calls != 0)
    sample->duration = rows->durations[row];
  if (rows->details != NULL)
    sample->details = ember_text(rows->details[row]);
  return has_cost;
}

/* @frames and @node_of_frame are NULL without filters. */
static void
add_samples(const Export *export, const EmberPartInfo *part, const EmberFrames *frames,
            const guint32 *node_of_frame)
{
  const guint32 index = add_empty_part(export, part, part->name);
  const EmberRows *rows = &part->samples;

  for (guint32 row = 0; row < rows->length; row++) {
    const guint32 node = rows->ids[row];
    const guint32 frame = frames != NULL ? frames->of_node[node] : EMBER_ROOT;
    EmberSample sample;

    if (frame == EMBER_NONE || !clip_sample(export, rows, row, &sample))
      continue;
    sample.part = index;
    sample.node = frames != NULL ? node_of_frame[frame] : node;
    if (frames != NULL && frames->function[frame] !=
                              ember_profile_get_node_function(export->snapshot->profile, node)) {
      sample.calls = sample.duration = 0;
      sample.details = EMBER_TEXT("");
    }
    ember_builder_add_sample(export->builder, &sample);
  }
}

static void
add_stack_parts(const Export *export)
{
  const EmberQuery *query = export->snapshot->query;
  const EmberFrames *frames = NULL;
  g_autofree guint32 *node_of_frame = NULL;

  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    if (!query->active_parts[part] || query->profile->parts[part].samples.length == 0)
      continue;
    if (query->filters->len > 0 && frames == NULL) {
      frames = ember_snapshot_get_stacks(export->snapshot)->frames;
      node_of_frame = add_frames(export, frames);
    }
    add_samples(export, &query->profile->parts[part], frames, node_of_frame);
    g_array_append_val(export->sources, part);
  }
}

/* The Snapshot has settled which parts count in its own event only. A writer adds up the parts in
 * all events, so every other event of held memory keeps just the parts that would count in it. */
static void
settle_other_events(const Export *export)
{
  const EmberProfile *profile = export->snapshot->profile;

  for (guint32 event = 0; event < profile->n_events; event++) {
    if (event == export->event || profile->events[event].kind < EMBER_EVENT_HELD)
      continue;

    g_autoptr(EmberQuery) query = ember_query_copy(export->snapshot->query);
    g_autoptr(EmberMetric) metric =
        ember_metric_new(profile, profile->events[event].name, NULL, NULL);

    ember_query_set_metric(query, metric);
    ember_query_settle_held(query);
    for (guint32 part = 0; part < export->sources->len; part++) {
      if (!query->active_parts[g_array_index(export->sources, guint32, part)])
        ember_builder_clear_costs(export->builder, part, event);
    }
  }
}

static gboolean
add_estimate(const Export *export, const EmberQuery *query, guint32 part, guint32 event,
             GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSnapshot) snapshot = ember_snapshot_new(query, cancellable, error);

  if (snapshot == NULL)
    return FALSE;

  const EmberStacks *stacks = ember_snapshot_get_stacks(snapshot);
  g_autofree guint32 *nodes = add_frames(export, stacks->frames);

  memset(export->costs, 0, export->n_events * sizeof *export->costs);
  for (guint32 frame = 1; frame < stacks->frames->length; frame++) {
    const gint64 calls = event == export->event ? ember_stacks_get_calls(stacks, frame) : 0;

    export->costs[event] = stacks->self[frame];
    if (stacks->self[frame] != 0 || calls != 0)
      ember_builder_add_sample(export->builder, &(EmberSample){ part, nodes[frame], export->costs,
                                                                export->n_events, calls });
  }
  return TRUE;
}

static gboolean
add_estimated_part(const Export *export, gboolean all_events, GCancellable *cancellable,
                   GError **error)
{
  static const EmberPartInfo nowhere = { .process_name = "" };
  const EmberProfile *profile = export->snapshot->profile;
  g_autoptr(EmberQuery) query = ember_query_copy(export->snapshot->query);
  const guint32 part = add_empty_part(export, &nowhere, "Estimated stacks");

  for (guint32 index = 0; index < profile->n_parts; index++)
    query->active_parts[index] &= profile->parts[index].samples.length == 0;
  if (!add_estimate(export, query, part, export->event, cancellable, error))
    return FALSE;

  for (guint32 event = 0; all_events && event < profile->n_events; event++) {
    g_autoptr(EmberMetric) metric =
        ember_metric_new(profile, profile->events[event].name, NULL, NULL);

    ember_query_set_metric(query, metric);
    if (event != export->event && !add_estimate(export, query, part, event, cancellable, error))
      return FALSE;
  }
  return TRUE;
}

/* Also one that lacks the chosen event, since the other events may be written too. */
static gboolean
has_active_graph(const EmberQuery *query)
{
  for (guint32 index = 0; index < query->profile->n_parts; index++) {
    const EmberPartInfo *part = &query->profile->parts[index];

    if (query->active_parts[index] && (part->self_costs.length > 0 || part->call_costs.length > 0))
      return TRUE;
  }
  return FALSE;
}

EmberProfile *
ember_snapshot_to_profile(const EmberSnapshot *self, EmberExportFlags flags,
                          GCancellable *cancellable, GError **error)
{
  const EmberProfile *profile = self->profile;
  const EmberQuery *query = self->query;
  const gboolean has_graph = has_active_graph(query);
  const gboolean estimates =
      has_graph && ((flags & EMBER_EXPORT_STACKS) != 0 || query->filters->len > 0);
  const gboolean keeps_graph = has_graph && !estimates && !ember_query_has_time_range(query);
  g_autoptr(EmberBuilder) builder = ember_builder_new_sharing(profile);
  g_autofree guint8 *graph_parts = g_new0(guint8, profile->n_parts + 1);
  g_autofree gint64 *costs = g_new0(gint64, profile->n_events + 1);
  g_autoptr(GArray) sources = g_array_new(FALSE, FALSE, sizeof(guint32));
  Export export = { self, builder, .costs = costs, .sources = sources };

  for (guint32 part = 0; keeps_graph && part < profile->n_parts; part++) {
    graph_parts[part] = query->active_parts[part] && profile->parts[part].samples.length == 0;
    if (graph_parts[part])
      g_array_append_val(sources, part);
  }
  ember_builder_add_parts(builder, profile, graph_parts);

  EmberProfile *result = ember_builder_get_profile(builder);

  if (keeps_graph && query->metric->formula != NULL) {
    /* The graph is copied as it is, so its derived event stays a formula. */
    ember_builder_add_formula(builder, ember_text(self->event->name),
                              ember_text(self->event->title), ember_text(query->metric->formula));
    export.event = profile->n_events;
  } else {
    export.event = result->default_event = add_metric(&export);
  }
  export.n_events = result->n_events;
  result->features &= ~(EMBER_HAS_BASELINE | EMBER_HAS_CALL_COUNTS);
  for (guint32 part = 0; part < result->n_parts; part++)
    result->parts[part].starts_inactive = FALSE;

  add_stack_parts(&export);
  if (ember_builder_get_error(builder) == NULL)
    settle_other_events(&export);
  if (estimates &&
      !add_estimated_part(&export, (flags & EMBER_EXPORT_ALL_EVENTS) != 0, cancellable, error))
    return NULL;
  return ember_builder_finish(g_steal_pointer(&builder), error);
}
