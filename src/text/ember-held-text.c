#include "ember-held-text.h"

#include "ember-cost-text.h"
#include "ember-held.h"

#include <glib/gi18n.h>

char *
ember_describe_held_range(const EmberSnapshot *snapshot)
{
  const EmberQuery *query = snapshot->query;
  const gint64 start = query->profile->start_time;
  const gint64 end = query->profile->end_time;
  char from[EMBER_COST_TEXT_SIZE];
  char to[EMBER_COST_TEXT_SIZE];

  if (!ember_query_follows_blocks(query))
    return NULL;
  ember_duration_text(from, MAX(query->time_from, start) - start, EMBER_COST_EXACT);
  ember_duration_text(to, CLAMP(query->time_to, start, end) - start, EMBER_COST_EXACT);
  if (query->time_from > end)
    /* Translators: a time, such as "1.5 s". */
    return g_strdup_printf(_("The recording ends at %s, before this time."), to);
  if (query->time_from == query->time_to)
    /* Translators: a time, such as "1.5 s". */
    return g_strdup_printf(_("This is the memory that was held at %s."), to);
  return g_strdup_printf(snapshot->event->kind == EMBER_EVENT_PEAK
                             ? _("This is the memory that was held at the highest point from %s to "
                                 "%s.")
                             : _("This is the memory that was allocated from %s to %s, and not "
                                 "freed by then."),
                         from, to);
}

char *
ember_describe_held_parts(const EmberSnapshot *snapshot)
{
  if (snapshot->n_parts_left_out == 0)
    return NULL;
  return g_strdup_printf(ngettext("Memory that was held at different moments does not add up, so "
                                  "the largest part counts and %'u other is left out.",
                                  "Memory that was held at different moments does not add up, so "
                                  "the largest part counts and %'u others are left out.",
                                  snapshot->n_parts_left_out),
                         snapshot->n_parts_left_out);
}
