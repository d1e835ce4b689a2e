#include "ember-call-site-text.h"

#include "ember-cost-text.h"

#include <glib/gi18n.h>
#include <math.h>

char *
ember_call_site_describe(const EmberCallSite *call, const char *name, double factor)
{
  const double mean = (double) call->count * factor;
  /* A fraction takes the plural. */
  const gulong n = mean == floor(mean) && mean < G_MAXUINT ? (gulong) mean : 2;
  char count[EMBER_COST_TEXT_SIZE];

  if (call->count <= 0)
    return g_strdup(name);
  if (factor == 1)
    ember_cost_text(count, call->count, NULL, EMBER_COST_EXACT);
  else
    ember_mean_text(count, mean, NULL, EMBER_COST_EXACT);
  if (call->recursive) {
    /* Translators: a function, and how often a line called it. */
    return g_strdup_printf(ngettext("%s · %s recursive call", "%s · %s recursive calls", n), name,
                           count);
  }
  /* Translators: a function, and how often a line called it. */
  return g_strdup_printf(ngettext("%s · %s call", "%s · %s calls", n), name, count);
}

char *
ember_jump_describe_counts(const EmberJump *jump)
{
  char taken[EMBER_COST_TEXT_SIZE];
  char executed[EMBER_COST_TEXT_SIZE];

  ember_cost_text(taken, jump->taken, NULL, EMBER_COST_EXACT);
  if (!jump->conditional) {
    /* Translators: how often a jump instruction ran. */
    return g_strdup_printf(ngettext("taken %s time", "taken %s times", jump->taken), taken);
  }
  /* Translators: how often a branch jumped, of how often it was reached. */
  return g_strdup_printf(_("taken %s of %s"), taken,
                         ember_cost_text(executed, jump->executed, NULL, EMBER_COST_EXACT));
}

char *
ember_jump_describe(const EmberJump *jump, const EmberPosition *from, EmberDetail detail)
{
  g_autofree char *counts = ember_jump_describe_counts(jump);
  g_autofree char *target = NULL;

  if (detail == EMBER_DETAIL_INSTRUCTION) {
    target = g_strdup_printf("0x%" G_GINT64_MODIFIER "x", jump->target.address);
  } else if (jump->target.file != from->file) {
    g_autofree char *name = g_path_get_basename(jump->target.file);

    target = g_strdup_printf("%s:%u", name, jump->target.line);
  } else {
    /* Translators: where a jump leads, then a text such as "taken 5 of 8". */
    return g_strdup_printf(_("to line %u, %s"), jump->target.line, counts);
  }
  /* Translators: the address or file that a jump leads to, then a text such as "taken 5 of 8". */
  return g_strdup_printf(_("to %s, %s"), target, counts);
}
