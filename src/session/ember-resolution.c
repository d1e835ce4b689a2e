#include "ember-resolution.h"

#include "ember-held.h"

static const char *const *
get_definitions(const EmberAnalysis *self)
{
  return (const char *const *) self->definitions;
}

/* The baseline's own scope holds for its runs only if they are not the candidate's too. */
static const EmberScope *
get_run_scope(const EmberAnalysis *self, guint run)
{
  const gboolean is_base =
      self->runs->len > 1 && ember_analysis_get_run(self, run)->side == EMBER_SIDE_BASE;

  return is_base && self->has_base_scope ? &self->base_scope : &self->scope;
}

/* How many parts @run has, of which @first is the first. */
static guint32
count_run_parts(const EmberAnalysis *self, const EmberProfile *profile, guint run, guint32 first)
{
  guint32 end = first;

  while (end < profile->n_parts && (self->runs->len == 1 || profile->parts[end].run == run))
    end++;
  return end - first;
}

static void
blame_run(const EmberAnalysis *self, guint run, GError **error)
{
  g_autofree char *name = g_filename_display_name(ember_analysis_get_run(self, run)->paths[0]);

  if (self->runs->len > 1)
    g_prefix_error(error, "%s: ", name);
}

static gboolean
check_definitions(const EmberAnalysis *self, const EmberProfile *profile, GError **error)
{
  for (GStrv definition = self->definitions; *definition != NULL; definition++) {
    g_autoptr(GPtrArray) others = g_ptr_array_new_null_terminated(1, NULL, TRUE);
    g_autofree char *name = NULL;

    for (GStrv other = self->definitions; *other != NULL; other++) {
      if (other != definition)
        g_ptr_array_add(others, *other);
    }
    name = ember_metric_check_definition(profile, *definition, (const char *const *) others->pdata,
                                         error);
    if (name == NULL) {
      g_prefix_error(error, "--define “%s”: ", *definition);
      return FALSE;
    }
  }
  return TRUE;
}

static gboolean
has_range(const EmberAnalysis *self, guint run)
{
  if (self->runs->len == 1 && self->has_base_scope &&
      !ember_time_range_equal(self->base_scope.range, EMBER_WHOLE_TIME))
    return TRUE;
  return !ember_time_range_equal(get_run_scope(self, run)->range, EMBER_WHOLE_TIME);
}

gboolean
ember_analysis_check(const EmberAnalysis *self, const EmberProfile *profile, GError **error)
{
  g_return_val_if_fail(self != NULL && profile != NULL, FALSE);

  if (!check_definitions(self, profile, error))
    return FALSE;
  for (guint32 run = 0, first = 0; run < self->runs->len; run++) {
    const guint32 n_parts = count_run_parts(self, profile, run, first);

    if (has_range(self, run) && !ember_parts_check_times(profile->parts + first, n_parts, error)) {
      blame_run(self, run, error);
      return FALSE;
    }
    first += n_parts;
  }
  return TRUE;
}

/* Parts are numbered and matched within their run. */
static gboolean
mark_parts(const EmberAnalysis *self, const EmberProfile *profile, guint8 *active, GError **error)
{
  for (guint32 run = 0, first = 0; run < self->runs->len; run++) {
    const guint32 n_parts = count_run_parts(self, profile, run, first);

    if (!ember_scope_mark_parts(get_run_scope(self, run), profile, first, n_parts, active, error)) {
      blame_run(self, run, error);
      return FALSE;
    }
    first += n_parts;
  }
  ember_scope_apply_switches(&self->scope, profile, active);
  return TRUE;
}

static gboolean
mark_base_parts(const EmberAnalysis *self, const EmberProfile *profile, guint8 *active,
                GError **error)
{
  if (self->runs->len == 1 &&
      !ember_scope_mark_parts(&self->base_scope, profile, 0, profile->n_parts, active, error))
    return FALSE;
  ember_scope_apply_switches(&self->base_scope, profile, active);
  return TRUE;
}

static EmberMetric *
find_metric(const EmberAnalysis *self, const EmberProfile *profile, const char *name)
{
  return name != NULL ? ember_metric_new(profile, name, get_definitions(self), NULL) : NULL;
}

/* NULL for the profile's default. Whoever gives a heap's recording a time range, and no event, asks
 * what was allocated in that range and not freed. */
static const char *
choose_event(const EmberAnalysis *self, const EmberProfile *profile)
{
  const EmberTimeRange range = self->scope.range;

  if (self->event != NULL || profile->events[profile->default_event].kind != EMBER_EVENT_PEAK ||
      ember_time_range_equal(range, EMBER_WHOLE_TIME) || range.from == range.to)
    return self->event;

  const guint32 leaked = ember_profile_find_leak_event(profile);

  return leaked != EMBER_NONE ? profile->events[leaked].name : NULL;
}

void
ember_analysis_fit(EmberAnalysis *self, const EmberProfile *profile)
{
  g_return_if_fail(self != NULL && profile != NULL);

  g_autoptr(EmberMetric) metric = find_metric(self, profile, choose_event(self, profile));
  g_autoptr(EmberMetric) second = find_metric(self, profile, self->second_event);
  g_autofree guint8 *active = g_new(guint8, profile->n_parts + 1);

  if (metric == NULL)
    metric = ember_metric_new(profile, NULL, NULL, NULL);
  ember_analysis_set_text(&self->event, metric->event.name);
  ember_analysis_set_text(&self->second_event, second != NULL ? second->event.name : NULL);
  if (profile->start_time == EMBER_NO_TIME)
    self->scope.range = self->base_scope.range = EMBER_WHOLE_TIME;
  if (!mark_parts(self, profile, active, NULL) || !mark_base_parts(self, profile, active, NULL)) {
    ember_scope_clear(&self->scope);
    ember_scope_clear(&self->base_scope);
  }
}

void
ember_analysis_use_own_baseline(EmberAnalysis *self, const EmberProfile *profile)
{
  g_return_if_fail(self != NULL && profile != NULL);

  if (!(profile->features & EMBER_HAS_BASELINE))
    return;

  g_autofree guint8 *active = g_new(guint8, profile->n_parts);

  for (guint32 part = 0; part < profile->n_parts; part++)
    active[part] = profile->parts[part].run == 0;
  ember_scope_choose_parts(&self->base_scope, profile, active);
  for (guint32 part = 0; part < profile->n_parts; part++)
    active[part] = !active[part];
  ember_scope_choose_parts(&self->scope, profile, active);
  if (!self->has_base_scope)
    self->base_scope.range = self->scope.range;
  self->has_base_scope = TRUE;
}

static EmberQuery *
make_query(const EmberAnalysis *self, const EmberProfile *profile, GError **error)
{
  g_autoptr(EmberQuery) query = ember_query_new(profile);
  g_autoptr(EmberMetric) metric =
      ember_metric_new(profile, choose_event(self, profile), get_definitions(self), error);

  if (metric == NULL || !mark_parts(self, profile, query->active_parts, error))
    return NULL;
  ember_query_set_metric(query, metric);
  ember_query_set_time_range(query, self->scope.range);
  for (guint i = 0; i < self->filters->len; i++)
    ember_query_add_filter(query, self->filters->pdata[i]);
  query->find_cycles = self->find_cycles;
  query->cycle_cut = self->cycle_cut;
  return g_steal_pointer(&query);
}

EmberRequest *
ember_analysis_resolve(const EmberAnalysis *self, const EmberProfile *profile, GError **error)
{
  g_autoptr(EmberRequest) request = NULL;
  EmberQuery *query;

  g_return_val_if_fail(self != NULL && profile != NULL, NULL);

  query = make_query(self, profile, error);
  if (query == NULL)
    return NULL;
  request = g_new0(EmberRequest, 1);
  request->query = query;
  request->hide_machinery = self->my_code.enabled;
  request->mode = self->normalized ? EMBER_COMPARE_NORMALIZED : EMBER_COMPARE_ABSOLUTE;
  request->per = g_strdup(self->per);

  if (self->second_event != NULL) {
    request->second_metric =
        ember_metric_new(profile, self->second_event, get_definitions(self), error);
    if (request->second_metric == NULL)
      return NULL;
  }
  if (self->has_base_scope) {
    request->pinned = ember_query_copy(query);
    ember_query_set_time_range(request->pinned, self->base_scope.range);
    if (!mark_base_parts(self, profile, request->pinned->active_parts, error))
      return NULL;
  }
  if (self->runs->len > 1) {
    request->sides = g_byte_array_new();
    for (guint i = 0; i < self->runs->len; i++)
      g_byte_array_append(request->sides, &(guint8){ ember_analysis_get_run(self, i)->side }, 1);
  }
  return g_steal_pointer(&request);
}
