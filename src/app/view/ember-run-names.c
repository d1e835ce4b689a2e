#include "ember-run-names.h"

#include "ember-decimal.h"
#include "ember-titles.h"

#include <glib/gi18n.h>

guint
ember_count_compared_runs(EmberDocument *document)
{
  if (ember_document_get_pinned_baseline(document) != NULL)
    return 2;
  return ember_document_count_runs(document);
}

EmberSideId
ember_get_compared_side(EmberDocument *document, guint run)
{
  if (ember_document_get_pinned_baseline(document) != NULL)
    return run == 0 ? EMBER_SIDE_BASE : EMBER_SIDE_CANDIDATE;
  return ember_document_get_run(document, run)->side;
}

GArray *
ember_list_compared_runs(EmberDocument *document)
{
  const EmberComparison *comparison = ember_document_get_comparison(document);
  const guint n_runs = ember_count_compared_runs(document);
  g_autofree EmberSideId *sides = g_new(EmberSideId, n_runs);

  for (guint run = 0; run < n_runs; run++)
    sides[run] = ember_get_compared_side(document, run);
  return comparison != NULL ? ember_trend_list_runs(comparison, sides, n_runs) : NULL;
}

const char *
ember_name_side(EmberSideId side)
{
  return side == EMBER_SIDE_BASE ? _("Baseline") : _("Candidate");
}

char *
ember_spell_parts(const EmberQuery *query)
{
  const guint32 n_parts = query->profile->n_parts;
  GString *text = g_string_new("");

  for (guint32 first = 0, end = 0; first < n_parts; first = end + 1) {
    for (end = first; end < n_parts && query->active_parts[end];)
      end++;
    if (end == first || end - first == n_parts)
      continue;
    g_string_append_printf(text, text->len > 0 ? ",%u" : "%u", first + 1);
    if (end - first > 1)
      g_string_append_printf(text, "-%u", end);
  }
  return g_string_free(text, FALSE);
}

static void
append_time(GString *text, const EmberProfile *profile, gint64 time)
{
  char seconds[EMBER_DECIMAL_SIZE];

  if (time != G_MININT64 && time != G_MAXINT64)
    g_string_append_printf(text, "%ss",
                           ember_decimal_format(seconds, MAX(time - profile->start_time, 0), 9));
}

char *
ember_spell_time_range(const EmberQuery *query)
{
  GString *text = g_string_new("");

  if (ember_query_has_time_range(query)) {
    append_time(text, query->profile, query->time_from);
    g_string_append(text, "..");
    append_time(text, query->profile, query->time_to);
  }
  return g_string_free(text, FALSE);
}

static char *
describe_parts(const EmberQuery *query)
{
  g_autofree char *numbers = ember_spell_parts(query);
  guint32 n_active = 0;
  guint32 last = 0;

  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    n_active += query->active_parts[part] ? 1 : 0;
    last = query->active_parts[part] ? part : last;
  }
  if (n_active == query->profile->n_parts)
    return NULL;
  if (n_active == 0)
    return g_strdup(_("No part"));
  if (n_active == 1)
    return g_strdup(ember_part_info_get_title(&query->profile->parts[last]));
  /* Translators: the numbers of several parts, such as "1,3-4". */
  return g_strdup_printf(_("Parts %s"), numbers);
}

static char *
describe_time_range(const EmberQuery *query)
{
  const EmberProfile *profile = query->profile;
  char from[EMBER_COST_TEXT_SIZE];
  char to[EMBER_COST_TEXT_SIZE];

  if (!ember_query_has_time_range(query))
    return NULL;
  ember_duration_text(from, MAX(query->time_from, profile->start_time) - profile->start_time,
                      EMBER_COST_SHORT);
  ember_duration_text(
      to, CLAMP(query->time_to, profile->start_time, profile->end_time) - profile->start_time,
      EMBER_COST_SHORT);
  /* Translators: a time range, such as "1.50 s to 2.00 s". */
  return g_strdup_printf(_("%s to %s"), from, to);
}

static char *
describe_query(const EmberQuery *query)
{
  g_autofree char *parts = describe_parts(query);
  g_autofree char *range = describe_time_range(query);

  /* A narrow pane cuts off the end, and two ranges of the same parts must still be told apart. */
  if (parts != NULL && range != NULL)
    return g_strjoin(", ", range, parts, NULL);
  if (parts == NULL && range == NULL)
    return g_strdup(_("The whole profile"));
  return g_strdup(parts != NULL ? parts : range);
}

char *
ember_name_compared_run(EmberDocument *document, guint run)
{
  const EmberQuery *pinned = ember_document_get_pinned_baseline(document);

  if (pinned == NULL)
    return g_strdup(ember_document_get_run(document, run)->name);
  return describe_query(run == 0 ? pinned : ember_document_get_query(document));
}
