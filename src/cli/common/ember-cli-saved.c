#include "ember-cli-saved.h"

static void
prepend_texts(GStrv *list, GStrv first)
{
  g_autoptr(GStrvBuilder) all = g_strv_builder_new();

  g_strv_builder_addv(all, (const char **) first);
  g_strv_builder_addv(all, (const char **) *list);
  g_strfreev(*list);
  *list = g_strv_builder_end(all);
}

static void
default_text(char **text, const char *saved)
{
  if (*text == NULL)
    *text = g_strdup(saved);
}

static void
default_scope(EmberScope *scope, const EmberScope *saved)
{
  if (scope->parts == NULL)
    ember_scope_copy_parts(scope, saved);
  if (ember_time_range_equal(scope->range, EMBER_WHOLE_TIME))
    scope->range = saved->range;
}

/* Filters, rules and definitions follow the saved ones, and any other option replaces what was
 * saved. Whether names are demangled stays with the kind of output. */
static void
add_saved(EmberAnalysis *asked, const EmberAnalysis *saved)
{
  default_text(&asked->event, saved->event);
  default_text(&asked->per, saved->per);
  default_text(&asked->split_by, saved->split_by);
  default_scope(&asked->scope, &saved->scope);
  if (saved->has_base_scope)
    default_scope(&asked->base_scope, &saved->base_scope);
  asked->has_base_scope |= saved->has_base_scope;
  for (guint i = 0; i < saved->filters->len; i++)
    g_ptr_array_insert(asked->filters, (int) i, ember_filter_ref(saved->filters->pdata[i]));
  prepend_texts(&asked->rename_rules, saved->rename_rules);
  prepend_texts(&asked->definitions, saved->definitions);
  asked->renaming |= saved->renaming & ~EMBER_RENAME_DEMANGLE;
  if (!asked->my_code.enabled)
    ember_my_code_assign(&asked->my_code, &saved->my_code);
  asked->find_cycles &= saved->find_cycles;
  asked->cycle_cut = asked->cycle_cut != 0 ? asked->cycle_cut : saved->cycle_cut;
  asked->normalized |= saved->normalized;
}

/* These options act while a recording is read, which is over. */
static gboolean
check_reading(EmberAnalysis *asked, const EmberAnalysis *saved, GError **error)
{
  if ((asked->granularity != EMBER_GRANULARITY_FUNCTION &&
       asked->granularity != saved->granularity) ||
      (asked->tags != EMBER_TAGS_NONE && asked->tags != saved->tags) ||
      (asked->symbols.fold_inlined && !saved->symbols.fold_inlined) || asked->executable != NULL) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                        _("A .ember file holds its profiles as they were read. Give --granularity, "
                          "--tags, --fold-inlined or --executable when you save it."));
    return FALSE;
  }
  asked->granularity = saved->granularity;
  asked->tags = saved->tags;
  asked->symbols.fold_inlined = saved->symbols.fold_inlined;
  return TRUE;
}

gboolean
ember_cli_open_saved(EmberCli *self, GError **error)
{
  EmberAnalysis *asked = self->analysis;

  if (self->restored != NULL)
    return TRUE;
  if (!ember_analysis_find_saved_record(asked, &self->restored, NULL, error))
    return FALSE;
  if (self->restored == NULL)
    return TRUE;

  const EmberAnalysis *saved = self->restored->analysis;

  if (!check_reading(asked, saved, error))
    return FALSE;
  ember_analysis_take(asked, saved, EMBER_ASPECT_RUNS);
  if (!self->ignores_saved)
    add_saved(asked, saved);
  if (!ember_time_range_equal(asked->scope.range, EMBER_WHOLE_TIME) ||
      !ember_time_range_equal(asked->base_scope.range, EMBER_WHOLE_TIME))
    self->load.keep |= EMBER_KEEP_TIMES;
  return TRUE;
}
