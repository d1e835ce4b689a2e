#include "ember-caption.h"

#include "ember-redaction.h"
#include "ember-verdict-text.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_COMMAND_LENGTH 60
#define STYLE (EMBER_COST_SHORT | EMBER_COST_NAMED | EMBER_COST_NEUTRAL)

gint64
ember_cost_multiply(gint64 cost, double factor)
{
  return factor == 0 ? cost : llround(CLAMP((double) cost * factor, -0x1p62, 0x1p62));
}

static void
add_command(GPtrArray *pieces, const char *command)
{
  g_autofree char *start = NULL;

  if (command[0] == '\0')
    return;
  start = g_utf8_substring(command, 0, MIN(g_utf8_strlen(command, -1), MAX_COMMAND_LENGTH));
  g_ptr_array_add(pieces, g_strconcat(start, g_str_equal(start, command) ? "" : "…", NULL));
}

static void
add_comparison(GPtrArray *pieces, const EmberComparison *comparison, const EmberEvent *event,
               double factor)
{
  const EmberChange *total = &comparison->unscaled_total;
  char before[EMBER_COST_TEXT_SIZE];
  char after[EMBER_COST_TEXT_SIZE];
  g_autofree char *share = ember_describe_relative_change(
      total->base, total->delta, ember_comparison_get_margin(comparison, total),
      STYLE | EMBER_COST_SIGNED);

  ember_mean_text(before, ember_comparison_per_operation(comparison, factor * total->base), event,
                  STYLE);
  ember_mean_text(after, ember_comparison_per_operation(comparison, factor * total->candidate),
                  event, STYLE);
  g_ptr_array_add(pieces, g_strdup(ember_verdict_kind_get_title(
                              ember_comparison_judge_total(comparison), comparison->event)));
  if (comparison->units_agree)
    g_ptr_array_add(pieces, share[0] != '\0' ? g_strdup_printf("%s → %s (%s)", before, after, share)
                                             : g_strdup_printf("%s → %s", before, after));
  g_ptr_array_add(pieces, ember_comparison_describe_runs(comparison));
  if (comparison->n_operations > 0)
    g_ptr_array_add(pieces, g_strdup(_("per operation")));
  if (comparison->is_normalized)
    g_ptr_array_add(pieces, g_strdup(_("scaled to equal totals")));
}

static char *
describe_total(const EmberSnapshot *snapshot, const EmberEvent *event, double factor)
{
  char total[EMBER_COST_TEXT_SIZE];
  char other[EMBER_COST_TEXT_SIZE];

  ember_cost_text(total, ember_cost_multiply(snapshot->total, factor), event, STYLE);
  if (snapshot->total == snapshot->unfiltered_total)
    return g_strdup(total);
  /* Translators: the cost that filters leave, then the whole cost, such as "3 ms of 12 ms". */
  return g_strdup_printf(C_("cost", "%s of %s"), total,
                         ember_cost_text(other,
                                         ember_cost_multiply(snapshot->unfiltered_total, factor),
                                         event, STYLE));
}

static void
add_parts(GPtrArray *pieces, const EmberQuery *query)
{
  const guint n_parts = query->profile->n_parts;
  guint n_active = 0;

  for (guint part = 0; part < n_parts; part++)
    n_active += query->active_parts[part] != 0;
  if (n_active < n_parts)
    g_ptr_array_add(pieces, g_strdup_printf(ngettext("%u of %u part", "%u of %u parts", n_parts),
                                            n_active, n_parts));
}

static void
add_time_range(GPtrArray *pieces, const EmberQuery *query)
{
  const gint64 start = query->profile->start_time;
  const gint64 end = query->profile->end_time;
  char from[EMBER_COST_TEXT_SIZE];
  char to[EMBER_COST_TEXT_SIZE];

  if (!ember_query_has_time_range(query) || start == EMBER_NO_TIME)
    return;
  ember_duration_text(from, CLAMP(query->time_from, start, end) - start, EMBER_COST_NEUTRAL);
  ember_duration_text(to, CLAMP(query->time_to, start, end) - start, EMBER_COST_NEUTRAL);
  g_ptr_array_add(pieces, g_strdup_printf("%s – %s", from, to));
}

char *
ember_caption_new(const EmberSnapshot *snapshot, const EmberComparison *comparison,
                  const char *count_name, double factor, gboolean full_command)
{
  const EmberQuery *query = snapshot->query;
  const EmberEvent renamed = { count_name, "", EMBER_UNIT_COUNT, snapshot->event->scale };
  const EmberEvent *event = count_name != NULL ? &renamed : snapshot->event;
  g_autoptr(GPtrArray) pieces = g_ptr_array_new_null_terminated(4, g_free, TRUE);

  add_command(pieces, full_command ? snapshot->profile->command
                                   : ember_profile_get_program(snapshot->profile));
  if (comparison != NULL) {
    add_comparison(pieces, comparison, event, factor != 0 ? factor : 1);
  } else {
    g_ptr_array_add(pieces, describe_total(snapshot, event, factor));
    add_parts(pieces, query);
    add_time_range(pieces, query);
  }
  for (guint i = 0; i < query->filters->len; i++) {
    const EmberFilter *filter = g_ptr_array_index(query->filters, i);
    const char *label = ember_filter_get_label(filter);

    g_ptr_array_add(pieces, g_strconcat(ember_filter_kind_to_string(ember_filter_get_kind(filter)),
                                        label[0] != '\0' ? ": " : "", label, NULL));
  }
  return g_strjoinv(" · ", (char **) pieces->pdata);
}
