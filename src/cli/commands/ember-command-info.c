/* info: what a profile is and holds. */
#include "ember-cli.h"
#include "ember-report-common.h"
#include "ember-unnamed-code.h"

static const struct {
  EmberFeatures feature;
  const char *key;
  const char *words;
} features[] = {
  { EMBER_HAS_STACKS, "stacks", N_("stacks") },
  { EMBER_HAS_GRAPH, "graph", N_("a call graph") },
  { EMBER_HAS_TIMES, "times", N_("times") },
  { EMBER_HAS_CALL_COUNTS, "calls", N_("call counts") },
  { EMBER_HAS_LINES, "lines", N_("source lines") },
  { EMBER_HAS_ADDRESSES, "addresses", N_("addresses") },
  { EMBER_HAS_JUMPS, "jumps", N_("jumps") },
};

static gint64
measure_part(const EmberProfile *profile, const EmberMetric *metric, guint32 part)
{
  return ember_metric_evaluate(metric, profile->parts[part].totals, profile->n_events);
}

/* The total of @metric under the rest of @query. */
static gboolean
measure_total(const EmberQuery *query, const EmberMetric *metric, gint64 *total, GError **error)
{
  g_autoptr(EmberQuery) variant = NULL;
  g_autoptr(EmberSnapshot) snapshot = NULL;
  gboolean is_plain_sum = query->filters->len == 0 && !ember_query_has_time_range(query) &&
                          metric->event.kind != EMBER_EVENT_HELD &&
                          metric->event.kind != EMBER_EVENT_PEAK;

  *total = 0;
  for (guint32 part = 0; is_plain_sum && part < query->profile->n_parts; part++) {
    if (query->active_parts[part] &&
        __builtin_add_overflow(*total, measure_part(query->profile, metric, part), total))
      is_plain_sum = FALSE;
  }
  if (is_plain_sum)
    return TRUE;

  variant = ember_query_copy(query);
  ember_query_set_metric(variant, metric);
  snapshot = ember_snapshot_new(variant, NULL, error);
  if (snapshot != NULL)
    *total = snapshot->total;
  return snapshot != NULL;
}

static void
add_features(EmberReport *report, const EmberProfile *profile)
{
  const char *keys[G_N_ELEMENTS(features) + 1] = { NULL };
  const char *words[G_N_ELEMENTS(features) + 1] = { NULL };
  guint length = 0;

  for (guint i = 0; i < G_N_ELEMENTS(features); i++) {
    if (profile->features & features[i].feature) {
      keys[length] = features[i].key;
      words[length++] = _(features[i].words);
    }
  }
  ember_report_add_field(report, "has", NULL, ember_value_list(keys));
  /* Translators: a list such as “stacks, times” follows. */
  ember_report_add_field(report, NULL, _("Holds"), ember_value_list(words));
}

static void
add_list(EmberReport *report, const char *key, const GPtrArray *strings)
{
  g_autofree const char **list = g_new0(const char *, strings->len + 1);

  for (guint i = 0; i < strings->len; i++)
    list[i] = strings->pdata[i];
  ember_report_add_field(report, key, NULL, ember_value_list(list));
}

static void
add_description(EmberReport *report, const EmberQuery *query)
{
  static const EmberEvent clock = { .name = "", .title = "", .unit = EMBER_UNIT_NANOSECONDS };
  const EmberProfile *profile = query->profile;

  ember_report_add_field(report, "format", _("Format"), ember_value_text(profile->format));
  ember_report_add_field(report, "command", _("Command"), ember_value_text(profile->command));
  ember_report_add_field(report, "producer", _("Producer"), ember_value_text(profile->producer));
  add_list(report, "files", profile->paths);
  add_list(report, "damage", profile->damage);
  if (profile->paths->len > 1)
    ember_report_add_field(report, NULL, _("Files"), ember_value_count(profile->paths->len));
  add_features(report, profile);
  ember_report_add_field(report, "duration", _("Duration"),
                         profile->start_time != EMBER_NO_TIME
                             ? ember_value_cost(profile->end_time - profile->start_time, &clock)
                             : ember_value_null());
  ember_report_add_field(report, "event", _("Event"), ember_value_text(query->metric->event.name));
  ember_report_add_warnings(report, profile);
}

static void
add_notes(EmberReport *report, const EmberProfile *profile)
{
  for (guint i = 0; i < profile->notes->len; i++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, i);

    ember_report_add_field(report, NULL, note->name, ember_value_text(note->value));
  }
}

static void
add_events(EmberReport *report, const GPtrArray *metrics, const gint64 *totals, gboolean derived)
{
  static const EmberReportColumn columns[] = {
    { "name", N_("Name") },       { "unit", NULL },
    { "total", N_("Total") },     { "title", N_("Meaning") },
    { "formula", N_("Formula") },
  };

  ember_report_begin_table(report, derived ? "derived_events" : "events",
                           derived ? _("Derived Events") : _("Events"), columns,
                           G_N_ELEMENTS(columns));
  for (guint i = 0; i < metrics->len; i++) {
    const EmberMetric *metric = metrics->pdata[i];
    const EmberValue values[] = {
      ember_value_text(metric->event.name),        ember_value_text(metric->event.unit),
      ember_value_cost(totals[i], &metric->event), ember_value_text(metric->event.title),
      ember_value_text(metric->formula),
    };

    if ((metric->formula != NULL) == derived)
      ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_parts(EmberReport *report, const EmberQuery *query, guint limit)
{
  static const EmberReportColumn columns[] = {
    { "number", N_("Number") },
    { "active", N_("Active") },
    { "total", N_("Total") },
    { "name", N_("Name") },
    { "pid", NULL },
    { "thread", NULL },
    { "dump", NULL },
    { "trigger", N_("Trigger") },
    { "file", NULL },
  };
  const EmberProfile *profile = query->profile;

  ember_report_begin_table(report, "parts", _("Parts"), columns, G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(profile->n_parts, limit); i++) {
    const EmberPartInfo *part = &profile->parts[i];
    const EmberValue values[] = {
      ember_value_id(i + 1),
      ember_value_boolean(query->active_parts[i]),
      ember_value_cost(measure_part(profile, query->metric, i), &query->metric->event),
      ember_value_text(part->name),
      ember_value_if(part->pid != 0, ember_value_id(part->pid)),
      ember_value_if(part->thread != 0, ember_value_id(part->thread)),
      ember_value_if(part->dump != 0, ember_value_id(part->dump)),
      ember_value_text(part->trigger),
      ember_value_text(part->path),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, profile->n_parts);
}

/* Returns an empty list at once unless some function lacks a symbol. */
static GArray *
list_unnamed_code(const EmberQuery *query, GError **error)
{
  g_autoptr(EmberSnapshot) snapshot = NULL;

  if (!ember_profile_lacks_symbols(query->profile))
    return g_array_new(FALSE, FALSE, sizeof(EmberUnnamedCode));
  snapshot = ember_snapshot_new(query, NULL, error);
  return snapshot != NULL ? ember_snapshot_list_unnamed_code(snapshot) : NULL;
}

static void
add_unnamed_code(EmberReport *report, const GArray *objects, const EmberEvent *event, guint limit)
{
  static const char *const states[] = {
    [EMBER_OBJECT_STRIPPED] = "stripped",
    [EMBER_OBJECT_MISSING] = "missing",
    [EMBER_OBJECT_CHANGED] = "changed",
  };
  static const EmberReportColumn columns[] = {
    { "self", N_("Self") },     { "state", NULL },    { NULL, N_("Reason") },
    { "object", N_("Object") }, { "build_id", NULL },
  };

  ember_report_begin_table(report, "without_symbols", _("Objects Without Symbols"), columns,
                           G_N_ELEMENTS(columns));
  for (guint i = 0; i < MIN(objects->len, limit); i++) {
    const EmberUnnamedCode *object = &g_array_index(objects, EmberUnnamedCode, i);
    const EmberValue values[] = {
      ember_value_cost(object->self, event),
      ember_value_text(states[object->state]),
      ember_value_text(ember_object_state_describe(object->state)),
      ember_value_text(object->path),
      ember_value_text(object->build_id),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
}

static void
add_series(EmberReport *report, const EmberProfile *profile, guint limit)
{
  static const EmberReportColumn columns[] = {
    { "kind", N_("Kind") },   { "count", N_("Count") }, { "name", N_("Name") },
    { "owner", N_("Owner") }, { "unit", NULL },         { "pid", NULL },
    { "thread", NULL },
  };

  ember_report_begin_table(report, "series", _("Marks and Counters"), columns,
                           G_N_ELEMENTS(columns));
  for (guint32 i = 0; i < MIN(profile->n_series, limit); i++) {
    const EmberTimeSeries *series = &profile->series[i];
    const EmberValue values[] = {
      ember_value_text(series->kind == EMBER_SERIES_COUNTER ? "counter" : "marks"),
      ember_value_count(series->length),
      ember_value_text(series->name),
      ember_value_text(series->owner),
      ember_value_text(series->unit),
      ember_value_if(series->pid != 0, ember_value_id(series->pid)),
      ember_value_if(series->thread != 0, ember_value_id(series->thread)),
    };

    ember_report_add_row(report, values);
  }
  ember_report_end_table(report);
  ember_report_add_limit_note(report, limit, profile->n_series);
}

static gboolean
run(EmberCli *cli, GError **error)
{
  g_autoptr(EmberQuery) query = ember_cli_take_query(cli, error);
  const EmberProfile *profile = query != NULL ? query->profile : NULL;
  g_autoptr(GPtrArray) metrics = NULL;
  g_autofree gint64 *totals = NULL;
  g_autoptr(GArray) unnamed = NULL;
  EmberReport *report;

  if (query == NULL)
    return FALSE;
  metrics = ember_metric_list(profile, (const char *const *) cli->analysis->definitions);
  totals = g_new(gint64, metrics->len);
  for (guint i = 0; i < metrics->len; i++) {
    if (!measure_total(query, metrics->pdata[i], &totals[i], error))
      return FALSE;
  }

  unnamed = list_unnamed_code(query, error);
  report = unnamed != NULL ? ember_cli_open_report(cli, error) : NULL;
  if (report == NULL)
    return FALSE;
  add_description(report, query);
  add_notes(report, profile);
  /* CSV has room for one table, and gets the parts. */
  if (cli->format != EMBER_REPORT_CSV) {
    add_events(report, metrics, totals, FALSE);
    add_events(report, metrics, totals, TRUE);
    add_unnamed_code(report, unnamed, &query->metric->event, cli->limit);
  }
  add_parts(report, query, cli->limit);
  if (cli->format != EMBER_REPORT_CSV && profile->n_series > 0)
    add_series(report, profile, cli->limit);
  ember_report_add_advice(report, profile);
  return TRUE;
}

const EmberCommand ember_command_info = {
  .name = "info",
  .summary = N_("Describe a profile: its format, events, totals and parts"),
  .examples = N_("Examples:\n"
                 "  emberscope-cli info callgrind.out.1234\n"
                 "  emberscope-cli info traces/ --format json\n"),
  .flags = EMBER_COMMAND_REPORTS,
  .keep = EMBER_KEEP_ALL,
  .default_limit = 100,
  .run = run,
};
