#include "ember-snapshot-private.h"

#include "ember-excerpt.h"
#include "ember-held.h"

#include <glib/gi18n.h>

/* Nodes that an estimated tree spends on splitting costs in proportion. */
#define ESTIMATE_BUDGET 200000U
#define SMALLEST_PART_BUDGET 1000U

struct _EmberSnapshotPrivate {
  EmberQuery *query;
  EmberGraph *graph;
  guint32 budget;
  /* With a graph, the estimate and the stacks are made when first asked for. */
  GRecMutex lock;
  EmberEstimate *estimate;
  EmberStacks *stacks;
  EmberStacks *graph_part_stacks; /* made when first asked for, and set atomically */
};

/* In a time range, an event of held memory may count any block that was ever allocated. */
static gint64
get_magnitude(const EmberQuery *query, guint32 event)
{
  const EmberProfile *profile = query->profile;
  gint64 magnitude = profile->magnitudes[event];

  for (guint32 other = 0; ember_query_follows_blocks(query) && other < profile->n_events; other++) {
    if (profile->events[other].kind == EMBER_EVENT_BLOCKS)
      magnitude = MAX(magnitude, profile->magnitudes[other]);
  }
  return magnitude;
}

static gboolean
check_metric_fits(const EmberQuery *query, GError **error)
{
  const EmberMetric *metric = query->metric;
  __int128 magnitude = 0;

  for (guint i = 0; i < metric->n_terms && magnitude <= G_MAXINT64; i++)
    magnitude +=
        (__int128) get_magnitude(query, metric->terms[i].event) * ABS(metric->terms[i].factor);
  if (magnitude <= G_MAXINT64)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_OVERFLOW,
              _("“%s” adds up to more than 64 bits can hold"), metric->event.name);
  return FALSE;
}

static gboolean
has_graph(const EmberPartInfo *part)
{
  return part->self_costs.length > 0 || part->call_costs.length > 0;
}

static gboolean
has_cost(const EmberQuery *query, const EmberPartInfo *part)
{
  for (guint i = 0; i < query->metric->n_terms; i++) {
    if (part->totals[query->metric->terms[i].event] != 0)
      return TRUE;
  }
  return FALSE;
}

/* Sets what follows from the choice of parts, and returns whether there are samples to count.
 * Graphs and stacks can only be joined by an estimate, so of files of both kinds, the kind that
 * lacks the event is left out and the other keeps its exact costs. */
static gboolean
survey_parts(EmberSnapshot *self)
{
  const EmberProfile *profile = self->profile;
  gboolean has_samples = FALSE;
  gboolean samples_cost = FALSE;
  gboolean graphs_cost = FALSE;
  gboolean counts_calls = FALSE;

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    if (!self->query->active_parts[index])
      continue;
    self->unfiltered_total +=
        ember_metric_evaluate(self->query->metric, part->totals, profile->n_events);
    self->tree_is_estimated |= has_graph(part);
    has_samples |= part->samples.length > 0;
    samples_cost |= part->samples.length > 0 && has_cost(self->query, part);
    graphs_cost |= has_graph(part) && has_cost(self->query, part);
    counts_calls |= has_graph(part) || part->samples.counts != NULL;
    self->has_uncounted_parts |= part->samples.length > 0 && part->samples.counts == NULL;
  }
  /* A trace may count the calls of its spans while only its samples are active. */
  self->has_calls = (profile->features & EMBER_HAS_CALL_COUNTS) && (counts_calls || !has_samples);
  if (samples_cost && !graphs_cost)
    self->tree_is_estimated = FALSE;
  /* With filters, an export still needs to know what became of the samples. */
  return has_samples && (samples_cost || !graphs_cost || self->query->filters->len > 0);
}

/* The estimated tree of @estimate, joined with @samples if there are any. */
static EmberStacks *
grow_stacks(const EmberSnapshot *self, const EmberEstimate *estimate, const EmberStacks *samples)
{
  g_autofree guint32 *node_of_frame = NULL;
  EmberStacksDraft draft;

  ember_stacks_draft_init(&draft, self->profile);
  ember_estimate_grow(estimate, &draft, self->priv->budget);
  if (samples == NULL)
    return ember_stacks_draft_finish(&draft, NULL, NULL);
  node_of_frame = ember_stacks_draft_graft(&draft, EMBER_ROOT, samples, NULL);
  return ember_stacks_draft_finish(&draft, samples->frames, node_of_frame);
}

static gboolean
apply_filters(EmberSnapshot *self, GCancellable *cancellable, GError **error)
{
  const GPtrArray *filters = self->query->filters;

  for (guint i = 0; i < filters->len; i++) {
    g_autofree guint8 *matches =
        ember_filter_match(filters->pdata[i], self->profile, cancellable, error);

    if (matches == NULL)
      return FALSE;

    g_autoptr(EmberStacks) before = self->priv->stacks;

    self->priv->stacks = ember_stacks_filter(before, self->profile, filters->pdata[i], matches);
  }
  return TRUE;
}

static void
take_costs_from_stacks(EmberSnapshot *self)
{
  const EmberStacks *stacks = self->priv->stacks;
  const EmberFrames *frames = stacks->frames;

  self->total = stacks->inclusive[EMBER_ROOT];
  self->costs = g_new0(EmberCosts, self->profile->n_functions);
  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (!stacks->in_use[frame]) {
      frame = frames->end[frame] - 1;
      continue;
    }

    EmberCosts *costs = &self->costs[frames->function[frame]];

    costs->self += stacks->self[frame];
    costs->inclusive += frames->outermost[frame] ? stacks->inclusive[frame] : 0;
    costs->calls += ember_stacks_get_calls(stacks, frame);
  }
}

static void
take_costs_from_graph(EmberSnapshot *self)
{
  const EmberGraph *graph = self->priv->graph;

  self->total = graph->total;
  self->costs = graph->costs;
  self->cycles = graph->cycles.items;
  self->n_cycles = graph->cycles.length;
  self->cycle_of = graph->cycles.cycle_of;
}

static void
list_functions(EmberSnapshot *self)
{
  self->listed = g_new(guint32, self->profile->n_functions);
  for (guint32 function = 0; function < self->profile->n_functions; function++) {
    const EmberCosts *costs = &self->costs[function];

    if ((costs->self | costs->inclusive | costs->calls) != 0)
      self->listed[self->n_listed++] = function;
  }
}

static gboolean
compute(EmberSnapshot *self, GCancellable *cancellable, GError **error)
{
  const EmberQuery *query = self->query;
  const gboolean has_samples = survey_parts(self);
  g_autoptr(EmberGraph) graph = self->tree_is_estimated ? ember_graph_new(query, error) : NULL;

  if (self->tree_is_estimated && graph == NULL)
    return FALSE;
  if (graph != NULL && !has_samples && query->filters->len == 0) {
    self->priv->graph = g_steal_pointer(&graph);
    take_costs_from_graph(self);
    return TRUE;
  }

  if (graph != NULL) {
    g_autoptr(EmberEstimate) estimate = ember_estimate_new(graph);
    g_autoptr(EmberStacks) samples = has_samples ? ember_stacks_new_from_samples(query) : NULL;

    self->priv->stacks = grow_stacks(self, estimate, samples);
    self->costs_are_estimated = TRUE;
  } else {
    self->priv->stacks = ember_stacks_new_from_samples(query);
  }
  if (ember_query_follows_blocks(query))
    self->unfiltered_total = self->priv->stacks->inclusive[EMBER_ROOT];
  if (!apply_filters(self, cancellable, error))
    return FALSE;
  take_costs_from_stacks(self);
  return TRUE;
}

static EmberSnapshot *
snapshot_new(const EmberQuery *query, guint32 budget, GCancellable *cancellable, GError **error)
{
  g_autoptr(EmberSnapshot) self = g_atomic_rc_box_new0(EmberSnapshot);

  self->priv = g_new0(EmberSnapshotPrivate, 1);
  self->priv->budget = budget;
  g_rec_mutex_init(&self->priv->lock);
  self->query = self->priv->query = ember_query_copy(query);
  self->n_parts_left_out = ember_query_settle_held(self->priv->query);
  self->profile = query->profile;
  self->event = &query->metric->event;

  if (g_cancellable_set_error_if_cancelled(cancellable, error) ||
      !check_metric_fits(self->query, error) || !compute(self, cancellable, error))
    return NULL;
  list_functions(self);
  return g_steal_pointer(&self);
}

EmberSnapshot *
ember_snapshot_new(const EmberQuery *query, GCancellable *cancellable, GError **error)
{
  return snapshot_new(query, ESTIMATE_BUDGET, cancellable, error);
}

static void
clear_snapshot(gpointer data)
{
  EmberSnapshot *self = data;

  if (self->priv->graph == NULL)
    g_free(self->costs);
  g_free(self->listed);
  g_clear_pointer(&self->priv->stacks, ember_stacks_unref);
  g_clear_pointer(&self->priv->graph_part_stacks, ember_stacks_unref);
  g_clear_pointer(&self->priv->estimate, ember_estimate_free);
  g_clear_pointer(&self->priv->graph, ember_graph_free);
  ember_query_free(self->priv->query);
  g_rec_mutex_clear(&self->priv->lock);
  g_free(self->priv);
}

EmberSnapshot *
ember_snapshot_ref(const EmberSnapshot *self)
{
  return g_atomic_rc_box_acquire((EmberSnapshot *) self);
}

void
ember_snapshot_unref(EmberSnapshot *self)
{
  g_atomic_rc_box_release_full(self, clear_snapshot);
}

const EmberCycle *
ember_snapshot_get_cycle(const EmberSnapshot *self, guint32 function)
{
  if (self->cycle_of == NULL || self->cycle_of[function] == EMBER_NONE)
    return NULL;
  return &self->cycles[self->cycle_of[function]];
}

const EmberGraph *
ember_snapshot_get_graph(const EmberSnapshot *self)
{
  return self->priv->graph;
}

const EmberEstimate *
ember_snapshot_get_estimate(const EmberSnapshot *self)
{
  G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&self->priv->lock);

  if (self->priv->estimate == NULL)
    self->priv->estimate = ember_estimate_new(self->priv->graph);
  return self->priv->estimate;
}

const EmberStacks *
ember_snapshot_get_stacks(const EmberSnapshot *self)
{
  G_GNUC_UNUSED g_autoptr(GRecMutexLocker) locker = g_rec_mutex_locker_new(&self->priv->lock);

  if (self->priv->stacks == NULL)
    self->priv->stacks = grow_stacks(self, ember_snapshot_get_estimate(self), NULL);
  return self->priv->stacks;
}

/* Copies the paths that one part's samples use. */
typedef struct {
  const EmberSnapshot *snapshot;
  const EmberFrames *frames;
  EmberStacksDraft *draft;
  guint32 *node_of_frame; /* valid for this part if at or above its root */
  GArray *missing;
} PartCopy;

static guint32
copy_path(PartCopy *copy, guint32 root, guint32 frame)
{
  copy->node_of_frame[EMBER_ROOT] = root;
  g_array_set_size(copy->missing, 0);
  for (; copy->node_of_frame[frame] < root; frame = copy->frames->parent[frame])
    g_array_append_val(copy->missing, frame);

  guint32 node = copy->node_of_frame[frame];

  for (guint i = copy->missing->len; i > 0; i--) {
    frame = g_array_index(copy->missing, guint32, i - 1);
    node = copy->node_of_frame[frame] =
        ember_paths_add(&copy->draft->paths, node, copy->frames->function[frame]);
  }
  return node;
}

static void
copy_samples(PartCopy *copy, guint32 root, const EmberRows *samples)
{
  for (guint32 row = 0; row < samples->length; row++) {
    const EmberCosts costs = ember_query_measure_sample(copy->snapshot->query, samples, row);
    const guint32 frame = copy->frames->of_node[samples->ids[row]];

    if (frame == EMBER_NONE || (costs.self == 0 && costs.calls == 0))
      continue;

    const gboolean is_own =
        copy->frames->function[frame] ==
        ember_profile_get_node_function(copy->snapshot->profile, samples->ids[row]);

    ember_stacks_draft_add_costs(copy->draft, copy_path(copy, root, frame), costs.self,
                                 is_own ? costs.calls : 0, is_own ? 0 : costs.self);
  }
}

static gint64
get_part_total(const EmberSnapshot *self, guint32 part)
{
  return ember_metric_evaluate(self->query->metric, self->profile->parts[part].totals,
                               self->profile->n_events);
}

/* A graph part is estimated by itself. It gets the share of the budget that it has of @whole. */
static void
copy_graph(const EmberSnapshot *self, guint32 part, gint64 whole, EmberStacksDraft *draft,
           guint32 root)
{
  const double share = whole > 0 ? (double) get_part_total(self, part) / (double) whole : 0;
  g_auto(EmberExcerpt) excerpt = { 0 };

  if (!ember_excerpt_init_part(&excerpt, self->query, part, NULL))
    return;
  excerpt.query->find_cycles = FALSE;

  g_autoptr(EmberSnapshot) alone = snapshot_new(
      excerpt.query, SMALLEST_PART_BUDGET + (guint32) (CLAMP(share, 0, 1) * ESTIMATE_BUDGET), NULL,
      NULL);

  if (alone != NULL)
    g_free(ember_stacks_draft_graft(draft, root, ember_snapshot_get_stacks(alone),
                                    &g_array_index(excerpt.functions, guint32, 0)));
}

EmberStacks *
ember_snapshot_split_stacks(const EmberSnapshot *self)
{
  const EmberProfile *profile = self->profile;
  const EmberFrames *frames = self->priv->graph == NULL ? self->priv->stacks->frames : NULL;
  g_autofree guint32 *node_of_frame = frames != NULL ? g_new0(guint32, frames->length) : NULL;
  g_autoptr(GArray) missing = g_array_new(FALSE, FALSE, sizeof(guint32));
  EmberStacksDraft draft;
  PartCopy copy = { self, frames, &draft, node_of_frame, missing };

  ember_stacks_draft_init(&draft, profile);
  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (!self->query->active_parts[part])
      continue;

    const guint32 root = ember_paths_add(&draft.paths, EMBER_ROOT, profile->n_functions + part);

    if (has_graph(&profile->parts[part]))
      copy_graph(self, part, self->unfiltered_total, &draft, root);
    else if (frames != NULL)
      copy_samples(&copy, root, &profile->parts[part].samples);
  }
  return ember_stacks_draft_finish(&draft, NULL, NULL);
}

/* It can take long, so it works outside the lock. Of two threads that race, the first wins. */
const EmberStacks *
ember_snapshot_get_graph_part_stacks(const EmberSnapshot *self, GCancellable *cancellable)
{
  const EmberProfile *profile = self->profile;
  EmberStacks **kept = &self->priv->graph_part_stacks;
  EmberStacksDraft draft;
  gint64 whole = 0;

  if (g_atomic_pointer_get(kept) != NULL)
    return g_atomic_pointer_get(kept);
  for (guint32 part = 0; part < profile->n_parts; part++)
    whole += get_part_total(self, part);
  ember_stacks_draft_init(&draft, profile);
  for (guint32 part = 0; part < profile->n_parts && !g_cancellable_is_cancelled(cancellable);
       part++) {
    if (has_graph(&profile->parts[part]))
      copy_graph(self, part, whole, &draft,
                 ember_paths_add(&draft.paths, EMBER_ROOT, profile->n_functions + part));
  }

  EmberStacks *made = ember_stacks_draft_finish(&draft, NULL, NULL);

  if (g_cancellable_is_cancelled(cancellable) ||
      !g_atomic_pointer_compare_and_exchange(kept, NULL, made))
    ember_stacks_unref(made);
  return g_atomic_pointer_get(kept);
}
