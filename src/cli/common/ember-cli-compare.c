#include "ember-cli-compare.h"

#include "ember-runs.h"

gboolean
ember_base_options_are_set(const EmberBaseOptions *self)
{
  return self->files != NULL || self->parts != NULL || self->time != NULL;
}

static GPtrArray *
new_query_list(void)
{
  return g_ptr_array_new_with_free_func((GDestroyNotify) ember_query_free);
}

/* The command's options as they hold for the baseline. The copy borrows everything. */
static EmberCli
get_base_cli(const EmberCli *self, const EmberBaseOptions *base)
{
  EmberCli cli = *self;

  cli.parts = base->parts != NULL ? base->parts : self->parts;
  cli.time = base->time != NULL ? base->time : self->time;
  return cli;
}

static EmberComparison *
compare(const EmberBaseOptions *options, const GPtrArray *base, const GPtrArray *candidate,
        GError **error)
{
  g_autoptr(EmberComparison) comparison = ember_comparison_new(
      base, candidate, options->normalize ? EMBER_COMPARE_NORMALIZED : EMBER_COMPARE_ABSOLUTE, NULL,
      error);

  if (comparison != NULL && !comparison->units_agree && !options->normalize) {
    const EmberEvent *other = comparison->sides[EMBER_SIDE_BASE].sum->event;

    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("The runs do not all measure the same thing: the baseline has “%s” (%s) and the "
                  "candidate “%s” (%s). "
                  "Choose an event that all have with --event, or compare shares of the total with "
                  "--normalize."),
                other->name, other->unit, comparison->event->name, comparison->event->unit);
    return NULL;
  }
  return g_steal_pointer(&comparison);
}

EmberComparison *
ember_cli_compare_within(EmberCli *self, const EmberBaseOptions *base, const EmberProfile *profile,
                         GError **error)
{
  const gboolean has_columns = (profile->features & EMBER_HAS_BASELINE) != 0 && base->parts == NULL;
  const EmberCli clis[] = {
    [EMBER_SIDE_BASE] = get_base_cli(self, base), [EMBER_SIDE_CANDIDATE] = *self
  };
  g_autoptr(GPtrArray) base_queries = new_query_list();
  g_autoptr(GPtrArray) candidate_queries = new_query_list();

  if (!has_columns && !ember_base_options_are_set(base)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("There is nothing to compare with. Name a baseline with --base FILE."));
    return NULL;
  }
  for (EmberSideId side = EMBER_SIDE_BASE; side <= EMBER_SIDE_CANDIDATE; side++) {
    g_autoptr(EmberQuery) query = ember_cli_make_query(&clis[side], profile, error);

    if (query == NULL)
      return NULL;
    if (has_columns)
      ember_query_include_baseline(query);
    g_ptr_array_add(side == EMBER_SIDE_BASE ? base_queries : candidate_queries,
                    has_columns ? ember_query_for_run(query, side) : ember_query_copy(query));
  }
  return compare(base, base_queries, candidate_queries, error);
}

/* The baseline's come first. */
static GPtrArray *
load_runs(const EmberCli *self, const EmberBaseOptions *base, GError **error)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) paths = NULL;

  g_strv_builder_addv(builder, (const char **) base->files);
  g_strv_builder_addv(builder, (const char **) self->files);
  paths = g_strv_builder_end(builder);
  return ember_cli_load_apart(self, (const char *const *) paths, error);
}

/* Appends which parts are active in the run of each of @paths. Parts are numbered within their run.
 */
static gboolean
choose_parts(const EmberCli *cli, char **paths, const gpointer *runs, GByteArray *active,
             GError **error)
{
  for (; *paths != NULL; paths++, runs++) {
    const EmberProfile *run = *runs;
    g_autoptr(EmberQuery) query = ember_query_new(run);

    if ((cli->parts != NULL && !ember_query_parse_parts(query, cli->parts, error)) ||
        (cli->time != NULL && !ember_query_parse_time(query, cli->time, error))) {
      g_autofree char *name = g_filename_display_name(*paths);

      g_prefix_error(error, "%s: ", name);
      return FALSE;
    }
    g_byte_array_append(active, query->active_parts, run->n_parts);
  }
  return TRUE;
}

static gboolean
add_run_queries(EmberCli cli, const EmberProfile *joined, const GByteArray *active, guint first,
                guint end, GPtrArray *queries, GError **error)
{
  cli.parts = NULL;

  g_autoptr(EmberQuery) model = ember_cli_make_query(&cli, joined, error);

  if (model == NULL)
    return FALSE;
  memcpy(model->active_parts, active->data, active->len);
  for (guint run = first; run < end; run++)
    g_ptr_array_add(queries, ember_query_for_run(model, run));
  return TRUE;
}

EmberComparison *
ember_cli_take_comparison(EmberCli *self, const EmberBaseOptions *base, GError **error)
{
  if (base->time != NULL)
    self->load.keep |= EMBER_KEEP_TIMES;
  if (base->files == NULL) {
    g_autoptr(EmberProfile) profile =
        ember_cli_load(self, (const char *const *) self->files, error);

    return profile != NULL ? ember_cli_compare_within(self, base, profile, error) : NULL;
  }

  const EmberCli base_cli = get_base_cli(self, base);
  const guint n_base = g_strv_length(base->files);
  g_autoptr(GPtrArray) runs = load_runs(self, base, error);
  g_autoptr(GByteArray) active = g_byte_array_new();

  if (runs == NULL || !choose_parts(&base_cli, base->files, runs->pdata, active, error) ||
      !choose_parts(self, self->files, runs->pdata + n_base, active, error))
    return NULL;

  g_autoptr(EmberProfile) joined =
      ember_runs_join((const EmberProfile *const *) runs->pdata, runs->len, error);
  g_autoptr(GPtrArray) base_queries = new_query_list();
  g_autoptr(GPtrArray) candidate_queries = new_query_list();

  if (joined == NULL ||
      !add_run_queries(base_cli, joined, active, 0, n_base, base_queries, error) ||
      !add_run_queries(*self, joined, active, n_base, runs->len, candidate_queries, error))
    return NULL;
  return compare(base, base_queries, candidate_queries, error);
}
