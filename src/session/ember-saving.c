#include "ember-saving.h"

#include "ember-coarse-times.h"
#include "ember-cost-text.h"
#include "ember-embedded-sources.h"
#include "ember-file-finder.h"
#include "ember-lines.h"
#include "ember-merge.h"
#include "ember-resolution.h"
#include "ember-runs.h"
#include "ember-save.h"
#include "ember-saved-code.h"
#include "ember-saved-privacy.h"
#include "ember-split.h"
#include "ember-stream.h"

#include <glib/gi18n.h>

/* The first try at coarse times has at least this many steps. */
#define MOST_STEPS 1000

/* One save on its way. */
typedef struct {
  const EmberSaving *saving;
  EmberInputs *inputs;
  EmberAnalysis *analysis; /* with its runs in the order of the inputs */
  EmberRequest *request;
  GPtrArray *profiles; /* a copy of each run, as it is to be written */
  GHashTable *redacted_names;
  EmberCodeTally tally;
  GStrvBuilder *remarks;
  GCancellable *cancellable;
} Job;

static void
job_clear(Job *self)
{
  g_clear_pointer(&self->inputs, ember_inputs_unref);
  g_clear_pointer(&self->request, ember_request_free);
  ember_analysis_free(self->analysis);
  g_ptr_array_unref(self->profiles);
  g_hash_table_unref(self->redacted_names);
  g_strv_builder_unref(self->remarks);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Job, job_clear)

EmberSaving *
ember_saving_new(const EmberInputs *inputs, const EmberAnalysis *analysis, const GArray *notes,
                 GVariant *window)
{
  EmberSaving *self = g_new0(EmberSaving, 1);

  self->inputs = ember_inputs_ref(inputs);
  self->analysis = ember_analysis_copy(analysis);
  self->notes = ember_user_notes_copy(notes);
  self->window = window != NULL ? g_variant_ref_sink(window) : NULL;
  return self;
}

void
ember_saving_free(EmberSaving *self)
{
  ember_inputs_unref(self->inputs);
  ember_analysis_free(self->analysis);
  g_array_unref(self->notes);
  g_clear_pointer(&self->window, g_variant_unref);
  g_free(self);
}

gboolean
ember_inputs_hold_code(const EmberInputs *inputs)
{
  for (guint32 part = 0; part < inputs->profile->n_parts; part++) {
    GHashTable *texts = ember_profile_get_embedded_sources(inputs->profile, part);

    if (texts != NULL && g_hash_table_size(texts) > 0)
      return TRUE;
  }
  return FALSE;
}

/* What a part came with stays, unless @gathered has it too. */
static GHashTable *
join_texts(GHashTable *gathered, GHashTable *own)
{
  GHashTable *const tables[] = { own, gathered };
  GHashTable *joined = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  GHashTableIter iter;
  gpointer path;
  gpointer text;

  for (gsize i = own != NULL ? 0 : 1; i < G_N_ELEMENTS(tables); i++) {
    g_hash_table_iter_init(&iter, tables[i]);
    while (g_hash_table_iter_next(&iter, &path, &text))
      g_hash_table_insert(joined, g_strdup(path), g_strdup(text));
  }
  return joined;
}

static gboolean
add_code(Job *self, EmberBuilder *builder, guint run, GError **error)
{
  const EmberProfile *source = ember_inputs_get_run(self->inputs, run);
  g_autoptr(GHashTable) gathered = ember_gather_code(
      self->request->query, self->analysis->runs->len > 1 ? run : EMBER_NONE, self->saving->notes,
      &self->analysis->symbols, &self->tally, self->cancellable, error);
  g_autoptr(GHashTable) joined =
      g_hash_table_new_full(NULL, NULL, NULL, (GDestroyNotify) g_hash_table_unref);

  for (guint32 part = 0; gathered != NULL && part < source->n_parts; part++) {
    GHashTable *own = ember_profile_get_embedded_sources(source, part);

    if (!g_hash_table_contains(joined, own))
      g_hash_table_insert(joined, own, join_texts(gathered, own));
    ember_builder_embed_part_sources(builder, part, g_hash_table_lookup(joined, own));
  }
  return gathered != NULL;
}

/* The copy has the lines that are otherwise looked up in the binaries when they are wanted. */
static EmberProfile *
copy_run(Job *self, guint run, GError **error)
{
  const EmberProfile *source = ember_inputs_get_run(self->inputs, run);
  g_autoptr(EmberBuilder) builder = ember_builder_new_sharing(source);
  g_autoptr(EmberQuery) query = ember_query_new(source);
  g_autofree guint32 *functions = g_new(guint32, source->n_functions);

  for (guint32 id = 0; id < source->n_functions; id++) {
    const EmberFunctionInfo function =
        ember_builder_import_function(builder, &source->functions[id]);

    functions[id] = ember_builder_add_interned_function(builder, &function);
  }
  ember_builder_add_profile(builder, source, functions);
  /* Joining events works their periods out anew, which may round them. */
  memcpy(ember_builder_get_profile(builder)->events, source->events,
         source->n_events * sizeof *source->events);
  memset(query->active_parts, TRUE, source->n_parts);
  if (!ember_builder_add_lines(builder, query, &self->analysis->symbols, self->cancellable,
                               error) ||
      (self->saving->code == EMBER_SAVE_MORE_CODE && !add_code(self, builder, run, error)))
    return NULL;
  return ember_builder_finish(g_steal_pointer(&builder), error);
}

/* Parts are chosen by their names, which redaction may have changed or made alike. */
static gboolean
choose_parts_anew(Job *self, GError **error)
{
  const GPtrArray *runs = self->profiles;
  g_autoptr(EmberProfile) joined =
      runs->len > 1 ? ember_runs_join((const EmberProfile *const *) runs->pdata, runs->len, error)
                    : ember_profile_ref(runs->pdata[0]);

  if (joined == NULL || joined->n_parts != self->inputs->profile->n_parts)
    return joined != NULL;
  ember_scope_choose_parts(&self->analysis->scope, joined, self->request->query->active_parts);
  if (self->request->pinned != NULL)
    ember_scope_choose_parts(&self->analysis->base_scope, joined,
                             self->request->pinned->active_parts);
  return TRUE;
}

static gboolean
prepare(Job *self, GError **error)
{
  const EmberSaving *saving = self->saving;

  self->inputs = saving->inputs->profile->features & EMBER_DEFERS_POSITIONS
                     ? ember_inputs_read_positions(saving->inputs, self->cancellable, error)
                     : ember_inputs_ref(saving->inputs);
  if (self->inputs == NULL)
    return FALSE;
  ember_analysis_take(self->analysis, self->inputs->analysis, EMBER_ASPECT_RUNS);
  ember_analysis_take(self->analysis, saving->analysis,
                      EMBER_ASPECT_RUN_NAMES | EMBER_ASPECT_SIDES);
  self->request = ember_analysis_resolve(self->analysis, self->inputs->profile, error);
  if (self->request == NULL)
    return FALSE;

  for (guint run = 0; run < self->analysis->runs->len; run++) {
    EmberProfile *copy = copy_run(self, run, error);

    if (copy == NULL)
      return FALSE;
    g_ptr_array_add(self->profiles, copy);
    if (!saving->full_command)
      ember_redact_saved_profile(copy, self->redacted_names);
  }
  if (saving->code == EMBER_SAVE_MORE_CODE) {
    g_autofree char *remark = ember_code_tally_describe(&self->tally);

    g_strv_builder_add(self->remarks, remark);
  }
  return g_hash_table_size(self->redacted_names) == 0 || choose_parts_anew(self, error);
}

static GBytes *
encode(const Job *self, GError **error)
{
  const EmberSavedRecord record = { self->analysis, self->saving->notes, self->saving->window };
  g_autoptr(GVariant) whole = g_variant_ref_sink(ember_saved_record_to_variant(&record));
  g_autoptr(GVariant) redacted = ember_redact_variant(whole, self->redacted_names);

  return ember_saved_file_write(redacted, self->profiles, self->saving->code != EMBER_SAVE_NO_CODE,
                                self->cancellable, error);
}

/* How long the longest run took; 0 if times cannot be made coarse; -1 if there are none. */
static gint64
measure_coarse_time(const Job *self)
{
  gint64 longest = -1;

  for (guint i = 0; i < self->profiles->len; i++) {
    const EmberProfile *profile = self->profiles->pdata[i];

    if (profile->start_time != EMBER_NO_TIME && !ember_profile_can_coarsen(profile))
      return 0;
    if (profile->start_time != EMBER_NO_TIME)
      longest = MAX(longest, profile->end_time - profile->start_time);
  }
  return longest;
}

/* A time range would pass over the parts that an earlier save has left without times. */
static gboolean
has_lost_times(const EmberProfile *profile, const char *warning)
{
  return profile->start_time != EMBER_NO_TIME &&
         g_ptr_array_find_with_equal_func(profile->warnings, warning, g_str_equal, NULL);
}

/* These warnings are not translated, as a later save looks for them. */
#define COARSE_WARNING "To fit a size, times were made coarse, in steps of "
#define DROPPED_WARNING "To fit a size, times were left out. Each part still has its exact costs."

static void
replace_warning(EmberProfile *profile, const char *warning)
{
  for (guint i = profile->warnings->len; i-- > 0;) {
    if (g_str_has_prefix(profile->warnings->pdata[i], COARSE_WARNING))
      g_ptr_array_remove_index(profile->warnings, i);
  }
  g_ptr_array_add(profile->warnings, g_strdup(warning));
}

/* The arguments of spans go with their exact times, so a split by them is made for good first. */
static gboolean
settle_split(Job *self, GError **error)
{
  for (guint i = 0; i < self->profiles->len; i++) {
    EmberProfile *split =
        ember_profile_split_spans(self->profiles->pdata[i], self->analysis->split_by, error);

    if (split == NULL)
      return FALSE;
    ember_profile_unref(self->profiles->pdata[i]);
    self->profiles->pdata[i] = split;
  }
  g_clear_pointer(&self->analysis->split_by, g_free);
  return TRUE;
}

/* A @step of 0 drops the times. Returns the warning that the file now has. */
static char *
shrink(Job *self, gint64 step)
{
  char length[EMBER_COST_TEXT_SIZE];
  char *warning =
      step == 0
          ? g_strdup(DROPPED_WARNING)
          : g_strconcat(COARSE_WARNING,
                        ember_duration_text(length, step, EMBER_COST_SHORT | EMBER_COST_NEUTRAL),
                        ". Each part still has its exact costs.", NULL);

  for (guint i = 0; i < self->profiles->len; i++) {
    EmberProfile *profile = self->profiles->pdata[i];

    if (step == 0)
      ember_profile_drop_times(profile);
    else
      ember_profile_coarsen(profile, step);
    replace_warning(profile, warning);
  }
  return warning;
}

static gboolean
counts_time_range(const EmberAnalysis *analysis)
{
  return !ember_time_range_equal(analysis->scope.range, EMBER_WHOLE_TIME) ||
         (analysis->has_base_scope &&
          !ember_time_range_equal(analysis->base_scope.range, EMBER_WHOLE_TIME));
}

static void
fail_size(guint64 size, guint64 limit, gboolean keeps_times, GError **error)
{
  g_autofree char *taken = g_format_size(size);
  g_autofree char *allowed = g_format_size(limit);

  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              keeps_times ? _("With the exact times that its time range needs, the analysis takes "
                              "%s, which is more than %s.")
                          : _("Even without times, the analysis takes %s, which is more than %s."),
              taken, allowed);
}

/* Steps are powers of ten, so that those of files that are joined later fit into each other. */
static GBytes *
encode_within_size(Job *self, GError **error)
{
  const guint64 asked = self->saving->max_size;
  const guint64 limit = asked != 0 ? MIN(asked, EMBER_MAX_WHOLE_BYTES) : EMBER_MAX_WHOLE_BYTES;
  const gboolean keeps_times = counts_time_range(self->analysis);
  const gint64 duration = measure_coarse_time(self);
  g_autofree char *warning = NULL;
  gint64 step = 1;

  while (step * 10 <= duration / MOST_STEPS)
    step *= 10;
  if (asked != 0 && !keeps_times && has_lost_times(self->profiles->pdata[0], DROPPED_WARNING))
    warning = shrink(self, 0);
  for (gboolean is_smallest = keeps_times || warning != NULL;;) {
    g_autoptr(GBytes) bytes = encode(self, error);

    if (bytes == NULL)
      return NULL;
    if (g_bytes_get_size(bytes) <= limit) {
      if (warning != NULL && duration >= 0)
        g_strv_builder_add(self->remarks, warning);
      return g_steal_pointer(&bytes);
    }
    if (is_smallest) {
      fail_size(g_bytes_get_size(bytes), limit, keeps_times, error);
      return NULL;
    }
    if (!settle_split(self, error))
      return NULL;
    is_smallest = step > duration / 10;
    g_free(warning);
    warning = shrink(self, is_smallest ? 0 : step);
    step *= is_smallest ? 1 : 10;
  }
}

static gboolean
replaces_own_file(const EmberInputs *inputs, const char *path)
{
  const char *own = ember_inputs_get_saved_path(inputs);
  g_autoptr(GFile) own_file = own != NULL ? g_file_new_for_path(own) : NULL;
  g_autoptr(GFile) file = path != NULL ? g_file_new_for_path(path) : NULL;

  return own_file != NULL && file != NULL && g_file_equal(own_file, file);
}

gboolean
ember_saving_save(const EmberSaving *self, const char *path, GStrv *remarks,
                  GCancellable *cancellable, GError **error)
{
  g_auto(Job) job = {
    .saving = self,
    .analysis = ember_analysis_copy(self->analysis),
    .profiles = g_ptr_array_new_with_free_func((GDestroyNotify) ember_profile_unref),
    .redacted_names = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free),
    .remarks = g_strv_builder_new(),
    .cancellable = cancellable,
  };
  const gboolean in_place = self->may_update && replaces_own_file(self->inputs, path);
  g_autoptr(GBytes) bytes = NULL;

  if (self->notes->len > EMBER_MAX_USER_NOTES) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT, _("A .ember file holds at most %u notes."),
                EMBER_MAX_USER_NOTES);
    return FALSE;
  }
  if ((!in_place && !ember_save_check(path, error)) || !prepare(&job, error))
    return FALSE;
  bytes = encode_within_size(&job, error);
  if (bytes == NULL ||
      !(in_place ? ember_save_bytes_over_input : ember_save_bytes)(path, bytes, cancellable, error))
    return FALSE;
  if (remarks != NULL)
    *remarks = g_strv_builder_end(job.remarks);
  return TRUE;
}
