#include "ember-slice-text.h"

#include "ember-series-painter.h"
#include "ember-widgets.h"

#include <glib/gi18n.h>

#define MAX_TOOLTIP_CHARACTERS 300
#define MAX_TOOLTIP_ARGUMENTS 16U

static const EmberFunctionInfo *
get_function(const EmberTimeline *timeline, guint32 frame)
{
  return &timeline->snapshot->profile->functions[timeline->frames->function[frame]];
}

static void
add_fact(GPtrArray *facts, const char *format, const char *value)
{
  g_ptr_array_add(facts, g_strdup_printf(format, value));
}

static void
add_start(GPtrArray *facts, gint64 start, gint64 duration)
{
  char text[EMBER_COST_TEXT_SIZE];

  /* Translators: when something began, counted from the start of the profile. */
  add_fact(
      facts, _("at %s"),
      ember_timeline_time_text(text, start, start, MAX(duration / 100, MIN(start / 100, 1000))));
}

static char *
list_facts(const EmberTimeline *timeline, const EmberSlice *slice)
{
  const EmberEvent *event = timeline->snapshot->event;
  const EmberSliceCosts costs = ember_slice_measure(timeline, slice);
  const gint64 duration = slice->end - slice->start;
  g_autoptr(GPtrArray) facts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  char text[EMBER_COST_TEXT_SIZE];

  add_fact(facts, "%s", ember_duration_text(text, duration, EMBER_COST_EXACT));
  /* Translators: the time that a function spent in its own code. */
  add_fact(facts, _("self %s"), ember_duration_text(text, costs.self_time, EMBER_COST_EXACT));
  if (costs.states.in[EMBER_THREAD_BLOCKED] > 0)
    /* Translators: the time that a thread waited for something, such as a lock. */
    add_fact(facts, _("blocked %s"),
             ember_duration_text(text, costs.states.in[EMBER_THREAD_BLOCKED], EMBER_COST_EXACT));
  if (costs.states.in[EMBER_THREAD_PREEMPTED] > 0)
    /* Translators: the time that a thread could have run, but had no CPU. */
    add_fact(facts, _("pre-empted %s"),
             ember_duration_text(text, costs.states.in[EMBER_THREAD_PREEMPTED], EMBER_COST_EXACT));
  if (costs.n_samples > 0)
    add_fact(facts, ngettext("%s sample", "%s samples", costs.n_samples),
             ember_cost_text(text, costs.n_samples, NULL, EMBER_COST_EXACT));
  if (costs.cost != 0 && !(event->elapses && costs.cost == duration) &&
      !(g_str_equal(event->unit, EMBER_UNIT_SAMPLES) && costs.cost == costs.n_samples))
    g_ptr_array_add(
        facts, g_strdup_printf("%s: %s", event->name, ember_cost_text(text, costs.cost, event, 0)));
  add_start(facts, slice->start, duration);
  return g_strjoinv(" · ", (char **) facts->pdata);
}

static char *
describe_origin(const EmberFunctionInfo *function)
{
  if (*function->file == '\0')
    return g_strdup(function->object);
  return function->line > 0 ? g_strdup_printf("%s:%u", function->file, function->line)
                            : g_strdup(function->file);
}

/* Appends @text, cut to suit a tooltip, in the place that @format has for it. */
static void
append_markup(GString *markup, const char *format, const char *text)
{
  g_autofree char *cut = ember_cut_text(text, MAX_TOOLTIP_CHARACTERS);
  g_autofree char *escaped = g_markup_printf_escaped(format, cut);

  if (*text != '\0')
    g_string_append(markup, escaped);
}

static void
append_details(GString *markup, const char *details)
{
  g_auto(GStrv) arguments = g_strsplit(details != NULL ? details : "", "\n", -1);

  for (guint i = 0; arguments[i] != NULL && i < MAX_TOOLTIP_ARGUMENTS; i++) {
    char *value = strstr(arguments[i], ": ");

    if (value == NULL)
      continue;
    *value = '\0';
    append_markup(markup, "\n<span alpha='70%%'>%s:</span> ", arguments[i]);
    append_markup(markup, "<span insert_hyphens='false'>%s</span>", value + strlen(": "));
  }
}

char *
ember_slice_get_markup(const EmberTimeline *timeline, const EmberSlice *slice)
{
  const EmberFunctionInfo *function = get_function(timeline, slice->frame);
  const char *details = ember_slice_get_details(timeline, slice);
  g_autofree char *origin = describe_origin(function);
  g_autofree char *facts = list_facts(timeline, slice);
  GString *markup = g_string_new(NULL);

  append_markup(markup, "<span weight='bold' insert_hyphens='false'>%s</span>", function->name);
  append_markup(markup, "\n<span size='small' insert_hyphens='false' alpha='70%%'>%s</span>",
                origin);
  append_markup(markup, "\n%s", facts);
  if (ember_timeline_is_group(timeline, slice->frame))
    append_markup(markup, "\n<span alpha='70%%'>%s</span>",
                  _("A run of library frames. Turn off “My Code Only” to show them."));
  append_details(markup, details);
  return g_string_free(markup, FALSE);
}

char *
ember_slice_get_text(const EmberTimeline *timeline, const EmberSlice *slice, const char *name,
                     const char *separator)
{
  const char *details = ember_slice_get_details(timeline, slice);
  g_autofree char *facts = list_facts(timeline, slice);
  g_auto(GStrv) arguments = g_strsplit(details != NULL ? details : "", "\n", -1);
  g_autofree char *joined = g_strjoinv(separator, arguments);

  return g_strjoin(separator, name, facts, details != NULL ? joined : NULL, NULL);
}

char *
ember_slice_get_stack(const EmberTimeline *timeline, const EmberSlice *slice)
{
  g_autofree const char **names = g_new0(const char *, slice->level + 2);
  guint32 frame = slice->frame;

  for (guint32 level = slice->level + 1; level-- > 0; frame = timeline->frames->parent[frame])
    names[level] = get_function(timeline, frame)->name;
  return g_strjoinv("\n", (char **) names);
}

/* A mark's length is its own, even where the timeline ends before it. */
static char *
list_item_facts(const EmberTimeSeries *series, const EmberSeriesItem *item)
{
  g_autoptr(GPtrArray) facts = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  char text[EMBER_COST_TEXT_SIZE];
  gint64 length;

  if (item->mark == NULL)
    g_ptr_array_add(facts, ember_counter_describe_value(series, item->value, EMBER_COST_EXACT));
  else if (item->mark->end == EMBER_MARK_UNFINISHED ||
           __builtin_sub_overflow(item->mark->end, item->mark->start, &length))
    add_fact(facts, "%s", _("unfinished"));
  else if (length > 0)
    add_fact(facts, "%s", ember_duration_text(text, length, EMBER_COST_EXACT));
  add_start(facts, item->start, item->end - item->start);
  return g_strjoinv(" · ", (char **) facts->pdata);
}

char *
ember_series_item_get_markup(const EmberTimeline *timeline, const EmberSeriesItem *item)
{
  const EmberTimeSeries *series = timeline->series.tracks[item->track].series;
  g_autofree char *facts = list_item_facts(series, item);
  g_autofree char *track =
      g_strjoin(" · ", series->name, *series->owner != '\0' ? series->owner : NULL, NULL);
  GString *markup = g_string_new(NULL);

  append_markup(markup, "<span weight='bold' insert_hyphens='false'>%s</span>",
                item->mark != NULL ? item->mark->name : series->name);
  append_markup(markup, "\n<span size='small' insert_hyphens='false' alpha='70%%'>%s</span>",
                item->mark != NULL ? track : series->owner);
  append_markup(markup, "\n%s", facts);
  append_details(markup, item->mark != NULL ? item->mark->details : NULL);
  return g_string_free(markup, FALSE);
}

char *
ember_series_item_get_text(const EmberTimeline *timeline, const EmberSeriesItem *item,
                           const char *separator)
{
  const EmberTimeSeries *series = timeline->series.tracks[item->track].series;
  g_autofree char *facts = list_item_facts(series, item);
  g_auto(GStrv) arguments = g_strsplit(item->mark != NULL ? item->mark->details : "", "\n", -1);
  g_autofree char *joined = g_strjoinv(separator, arguments);

  return g_strjoin(separator, item->mark != NULL ? item->mark->name : series->name, facts,
                   *joined != '\0' ? joined : NULL, NULL);
}
