/* The second step towards new figures: computing them, and swapping them in. */
#include "ember-document-private.h"

static char *
identify_by_name(const EmberPartInfo *part)
{
  return g_strdup_printf("%s\n%s", part->path, part->name);
}

/* A name says only what tells the parts apart, so it can change when another is added. */
static char *
identify_by_numbers(const EmberPartInfo *part)
{
  if (part->pid == 0 && part->thread == 0 && part->dump == 0)
    return identify_by_name(part);
  return g_strdup_printf("%s\n\n%" G_GINT64_FORMAT " %" G_GINT64_FORMAT " %" G_GINT64_FORMAT,
                         part->path, part->pid, part->thread, part->dump);
}

/* A part that was there before stays as the user left it; a new one starts as it would alone. */
static void
carry_active_parts(const EmberQuery *old, EmberQuery *query)
{
  g_autoptr(GHashTable) known = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

  for (guint32 i = 0; i < old->profile->n_parts; i++) {
    g_hash_table_insert(known, identify_by_name(&old->profile->parts[i]), &old->active_parts[i]);
    g_hash_table_insert(known, identify_by_numbers(&old->profile->parts[i]), &old->active_parts[i]);
  }
  for (guint32 i = 0; i < query->profile->n_parts; i++) {
    g_autofree char *name = identify_by_name(&query->profile->parts[i]);
    g_autofree char *numbers = identify_by_numbers(&query->profile->parts[i]);
    const guint8 *active =
        g_hash_table_lookup(known, g_hash_table_contains(known, name) ? name : numbers);

    if (active != NULL)
      query->active_parts[i] = *active;
  }
}

/* A copy of @old, which may be NULL, as it applies to @profile. */
static EmberQuery *
carry_query(const EmberQuery *old, const EmberProfile *profile)
{
  EmberQuery *query;

  if (old != NULL && old->profile == profile)
    return ember_query_copy(old);
  query = ember_query_new(profile);
  if (old != NULL) {
    g_autoptr(EmberNarrowing) narrowing = ember_narrowing_new(old);

    ember_narrowing_apply(narrowing, query);
    carry_active_parts(old, query);
  }
  return query;
}

static void
request_comparison(EmberDocument *self, const EmberInputs *inputs, EmberRequest *request)
{
  const EmberProfile *profile = inputs->profile;

  request->mode = self->normalized ? EMBER_COMPARE_NORMALIZED : EMBER_COMPARE_ABSOLUTE;
  if (inputs->runs->len > 1) {
    request->sides = g_byte_array_new();
    for (guint i = 0; i < inputs->runs->len; i++)
      g_byte_array_append(request->sides, &(guint8){ ember_inputs_get_run(inputs, i)->side }, 1);
  } else if (self->pinned != NULL) {
    request->pinned = carry_query(self->pinned, profile);
  } else if (self->snapshots == NULL && (profile->features & EMBER_HAS_BASELINE)) {
    request->pinned = ember_query_new(profile);
    for (guint32 i = 0; i < profile->n_parts; i++)
      request->pinned->active_parts[i] = profile->parts[i].run == 0;
  }
}

static EmberMetric *
find_metric(EmberDocument *self, const EmberProfile *profile, const char *name)
{
  if (name == NULL)
    return NULL;
  return ember_metric_new(profile, name, ember_document_get_definitions(self), NULL);
}

static EmberRequest *
make_request(EmberDocument *self, const EmberInputs *inputs)
{
  const EmberProfile *profile = inputs->profile;
  EmberRequest *request = g_new0(EmberRequest, 1);
  /* Looked up anew, as another profile or other definitions may have changed its meaning. */
  g_autoptr(EmberMetric) metric =
      find_metric(self, profile, self->query != NULL ? self->query->metric->event.name : NULL);

  if (metric == NULL)
    metric = ember_metric_new(profile, NULL, NULL, NULL);
  request->query = carry_query(self->query, profile);
  ember_query_set_metric(request->query, metric);
  request->query->find_cycles = self->find_cycles;
  request->query->cycle_cut = self->cycle_cut;
  request->second_metric = find_metric(self, profile, self->second_event);
  request->hide_machinery = self->my_code_only;
  request_comparison(self, inputs, request);
  return request;
}

static gpointer
compute_snapshots(gpointer request, GCancellable *cancellable, GError **error)
{
  return ember_snapshot_set_new(request, cancellable, error);
}

/* Makes the query the one that the figures on show answer. */
static void
follow_snapshots(EmberDocument *self)
{
  const EmberSnapshotSet *snapshots = self->snapshots;

  g_clear_pointer(&self->query, ember_query_free);
  self->query = ember_query_copy(snapshots->query);
  g_clear_pointer(&self->pinned, ember_query_free);
  self->pinned = snapshots->pinned != NULL ? ember_query_copy(snapshots->pinned) : NULL;
  g_free(self->second_event);
  self->second_event = snapshots->second != NULL ? g_strdup(snapshots->second->event->name) : NULL;
  g_clear_pointer(&self->metrics, g_ptr_array_unref);
}

static void
adopt_profile(EmberDocument *self, const EmberProfile *old)
{
  g_clear_pointer(&self->inputs, ember_inputs_free);
  self->inputs = g_steal_pointer(&self->wanted);
  ember_document_stop_loading(self);
  self->state = EMBER_DOCUMENT_READY;
  g_hash_table_remove_all(self->shortened);
  ember_document_carry_selection(self, old);
  g_clear_pointer(&self->search_matches, g_bytes_unref);
  ember_document_restart_search(self);
  ember_document_watch(self);
}

static void
snapshots_computed(gpointer owner, gpointer result, const GError *error)
{
  EmberDocument *self = owner;
  g_autoptr(EmberSnapshotSet) old = NULL;

  if (error != NULL) {
    if (self->snapshots != NULL) {
      follow_snapshots(self);
      ember_document_drop_idle_steps(self);
    }
    ember_document_fail(self, error);
    return;
  }

  old = g_steal_pointer(&self->snapshots);
  self->snapshots = result;
  follow_snapshots(self);
  if (self->wanted != NULL && self->wanted->profile != NULL) {
    adopt_profile(self, old != NULL ? old->snapshot->profile : NULL);
    ember_document_emit(self, EMBER_CHANGED_ALL);
  } else {
    ember_document_emit(self, EMBER_CHANGED_SNAPSHOT);
  }
}

static const EmberJobType compute_job = { compute_snapshots, snapshots_computed,
                                          (GDestroyNotify) ember_request_free,
                                          (GDestroyNotify) ember_snapshot_set_unref };

void
ember_document_compute(EmberDocument *self)
{
  const EmberInputs *inputs =
      self->wanted != NULL && self->wanted->profile != NULL ? self->wanted : self->inputs;

  if (inputs != NULL && inputs->profile != NULL && self->state != EMBER_DOCUMENT_FAILED)
    ember_job_start(&self->compute_job, &compute_job, self, make_request(self, inputs));
}
