/* The contents that the tables of all views have in common. */
#include "ember-cell.h"

#include <glib/gi18n.h>
#include <math.h>

void
ember_cell_set_cost(EmberCellContent *content, EmberDocument *document, const EmberEvent *event,
                    gint64 cost, gint64 whole)
{
  if (ember_display_options_get_percent(ember_document_get_display(document)))
    content->text = ember_percent_text(content->buffer, cost, whole, EMBER_COST_EXACT);
  else
    content->text = ember_cost_text(content->buffer, cost, event, EMBER_COST_EXACT);
  content->bar = whole != 0 ? fabs((double) cost / whole) : 0;
  if (cost == 0)
    content->tone = EMBER_TONE_DIM;
}

void
ember_cell_set_count(EmberCellContent *content, gint64 count)
{
  if (count != 0)
    content->text = ember_cost_text(content->buffer, count, NULL, EMBER_COST_EXACT);
}

/* A translated word such as "native" or "kernel", or NULL for an ordinary function. */
static const char *
describe_kind(EmberFunctionFlags flags)
{
  static const struct {
    EmberFunctionFlags flag;
    const char *word;
  } kinds[] = {
    /* Translators: this and the next words each stand in a badge behind a function's name. */
    { EMBER_FUNCTION_COLLECTED, NC_("function kind", "collected") },
    { EMBER_FUNCTION_TAG, NC_("function kind", "tag") },
    { EMBER_FUNCTION_STUB, NC_("function kind", "stub") },
    { EMBER_FUNCTION_NATIVE, NC_("function kind", "native") },
    { EMBER_FUNCTION_DART | EMBER_FUNCTION_OPTIMIZED, NC_("function kind", "Dart, optimized") },
    { EMBER_FUNCTION_DART, NC_("function kind", "Dart") },
    { EMBER_FUNCTION_OPTIMIZED, NC_("function kind", "optimized") },
    { EMBER_FUNCTION_KERNEL, NC_("function kind", "kernel") },
    { EMBER_FUNCTION_INLINED, NC_("function kind", "inlined") },
    { EMBER_FUNCTION_JIT, NC_("function kind", "JIT") },
  };

  for (guint i = 0; i < G_N_ELEMENTS(kinds); i++)
    if ((flags & kinds[i].flag) == kinds[i].flag)
      return g_dpgettext2(NULL, "function kind", kinds[i].word);
  return NULL;
}

static void
append_location(GString *text, const EmberFunctionInfo *function)
{
  if (*function->file != '\0') {
    g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", function->file);
    if (function->line != 0)
      g_string_append_printf(text, ":%u", function->line);
  }
  if (*function->object != '\0')
    g_string_append_printf(text, "%s%s", text->len > 0 ? "\n" : "", function->object);
}

void
ember_cell_set_function(EmberCellContent *content, EmberDocument *document,
                        const EmberSnapshot *snapshot, guint32 function)
{
  const EmberFunctionInfo *info = &snapshot->profile->functions[function];
  const EmberCycle *cycle = ember_snapshot_get_cycle(snapshot, function);
  const gboolean is_current =
      ember_profile_shares_ids(snapshot->profile, ember_document_get_profile(document));
  const char *note =
      is_current ? ember_notebook_get_function_text(ember_document_get_notebook(document), function)
                 : NULL;

  content->text = is_current ? ember_document_get_function_name(document, function) : info->name;
  content->is_function = TRUE;
  content->badge = describe_kind(info->flags);
  if (cycle != NULL) {
    /* Translators: a badge behind the name of a function that is a member of this cycle. */
    g_snprintf(content->buffer, sizeof content->buffer, _("cycle %u"), cycle->number);
    content->badge = content->buffer;
  }
  g_string_assign(content->scratch, info->name);
  append_location(content->scratch, info);
  if (note != NULL) {
    /* Translators: a badge behind the name of a function that the user has written a note on. */
    content->badge = C_("function", "note");
    g_string_append_printf(content->scratch, "\n\n%s", note);
  }
  content->tooltip = content->scratch->str;
}

void
ember_cell_set_location(EmberCellContent *content, const EmberFunctionInfo *function)
{
  if (*function->file != '\0') {
    content->text = ember_skip_folders(function->file);
    content->detail = ember_skip_folders(function->object);
  } else {
    content->text = ember_skip_folders(function->object);
  }
  content->tone = EMBER_TONE_DIM;
  append_location(content->scratch, function);
  content->tooltip = content->scratch->str;
}
