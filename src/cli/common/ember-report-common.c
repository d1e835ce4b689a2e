#include "ember-report-common.h"

#include "ember-advice.h"
#include "ember-held-text.h"

#include <glib/gi18n.h>

static void
add_total_for_people(EmberReport *self, const EmberSnapshot *snapshot)
{
  const EmberEvent *event = snapshot->event;
  char total[EMBER_COST_TEXT_SIZE];
  char whole[EMBER_COST_TEXT_SIZE];
  char percent[EMBER_COST_TEXT_SIZE];
  g_autofree char *share = NULL;

  ember_cost_text(total, snapshot->total, event, EMBER_COST_EXACT);
  if (snapshot->total != snapshot->unfiltered_total) {
    ember_cost_text(whole, snapshot->unfiltered_total, event, EMBER_COST_EXACT);
    ember_percent_text(percent, snapshot->total, snapshot->unfiltered_total, EMBER_COST_EXACT);
    /* Translators: what the filters left, such as “20 ms (10.00% of 200 ms)”. */
    share = g_strdup_printf(_("%s (%s of %s)"), total, percent, whole);
  }
  ember_report_add_field(self, NULL, _("Total"), ember_value_text(share != NULL ? share : total));
}

static void
add_parts_for_people(EmberReport *self, const EmberSnapshot *snapshot)
{
  const guint32 n_parts = snapshot->profile->n_parts;
  g_autofree char *text = NULL;
  guint32 n_active = 0;

  for (guint32 part = 0; part < n_parts; part++)
    n_active += snapshot->query->active_parts[part] != 0;
  if (n_active == n_parts)
    return;
  /* Translators: how many of a profile’s parts are counted. */
  text = g_strdup_printf(_("%u of %u"), n_active, n_parts);
  ember_report_add_field(self, NULL, _("Parts"), ember_value_text(text));
}

/* Files of different formats rarely share an event, and the others must not vanish unnoticed. */
static void
note_files_without_cost(EmberReport *self, const EmberSnapshot *snapshot)
{
  const EmberProfile *profile = snapshot->profile;
  g_autoptr(GHashTable) files = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) with_cost = g_hash_table_new(g_str_hash, g_str_equal);
  guint n_without;

  for (guint32 index = 0; index < profile->n_parts; index++) {
    const EmberPartInfo *part = &profile->parts[index];

    g_hash_table_add(files, (gpointer) part->path);
    if (ember_metric_evaluate(snapshot->query->metric, part->totals, profile->n_events) != 0)
      g_hash_table_add(with_cost, (gpointer) part->path);
  }
  n_without = g_hash_table_size(files) - g_hash_table_size(with_cost);
  if (n_without > 0 && g_hash_table_size(files) > 1)
    ember_report_add_note(self,
                          ngettext("%'u file has no cost in this event; “info” lists all events.",
                                   "%'u files have no cost in this event; “info” lists all events.",
                                   n_without),
                          n_without);
}

char *
ember_explain_emptiness(const EmberSnapshot *snapshot)
{
  const EmberProfile *profile = snapshot->profile;
  char length[EMBER_COST_TEXT_SIZE];

  if (snapshot->n_listed > 0 || snapshot->unfiltered_total == 0)
    return NULL;
  if (!ember_query_has_time_range(snapshot->query))
    return g_strdup(_("The filters leave nothing."));
  ember_duration_text(length, profile->end_time - profile->start_time, EMBER_COST_EXACT);
  return g_strdup_printf(_("Nothing is left in this time range. The whole profile lasts %s."),
                         length);
}

void
ember_report_add_totals(EmberReport *self, const EmberSnapshot *snapshot)
{
  const EmberEvent *event = snapshot->event;
  g_autofree char *emptiness = ember_explain_emptiness(snapshot);
  g_autofree char *held_range = ember_describe_held_range(snapshot);
  g_autofree char *held_parts = ember_describe_held_parts(snapshot);

  ember_report_add_field(self, "event", _("Event"), ember_value_text(event->name));
  ember_report_add_field(self, "unit", NULL, ember_value_text(event->unit));
  ember_report_add_field(self, "total", NULL, ember_value_cost(snapshot->total, event));
  ember_report_add_field(self, "unfiltered_total", NULL,
                         ember_value_cost(snapshot->unfiltered_total, event));
  ember_report_add_field(self, "costs_estimated", NULL,
                         ember_value_boolean(snapshot->costs_are_estimated));
  add_total_for_people(self, snapshot);
  add_parts_for_people(self, snapshot);
  if (held_range != NULL)
    ember_report_add_note(self, "%s", held_range);
  else
    note_files_without_cost(self, snapshot);
  if (held_parts != NULL)
    ember_report_add_note(self, "%s", held_parts);
  if (emptiness != NULL)
    ember_report_add_note(self, "%s", emptiness);
  else if (snapshot->costs_are_estimated && snapshot->query->filters->len == 0)
    ember_report_add_note(self, _("Inclusive costs are estimated: some of the files have stacks "
                                  "and some only calls."));
  else if (snapshot->costs_are_estimated)
    ember_report_add_note(self, _("These costs are estimated: the profile has no whole stacks for "
                                  "the filters to act on."));
}

void
ember_report_add_limit_note(EmberReport *self, guint limit, guint n_rows)
{
  if (n_rows > limit)
    ember_report_add_note(self,
                          ngettext("%'u more row is left out; --limit 0 prints all.",
                                   "%'u more rows are left out; --limit 0 prints all.",
                                   n_rows - limit),
                          n_rows - limit);
}

void
ember_report_add_advice(EmberReport *self, const EmberProfile *profile)
{
  g_autofree char *advice = ember_get_recording_advice(profile);

  ember_report_add_field(self, "advice", NULL, ember_value_text(advice));
  if (advice != NULL)
    ember_report_add_note(self, "%s", advice);
}
