#include "ember-trace-series.h"

#include "ember-arguments.h"
#include "ember-decimal.h"
#include "ember-details.h"
#include "ember-id-table.h"
#include "ember-words.h"

#define MICROSECONDS 3

gboolean
ember_trace_is_user_timing(EmberText category)
{
  return ember_text_contains(category, "blink.user_timing") ||
         ember_text_contains(category, "blink.console") ||
         ember_text_contains(category, "node.perf.usertiming") ||
         ember_text_contains(category, "node.console");
}

static guint32
add_series(EmberBuilder *builder, EmberText pid, EmberSeriesText series)
{
  series.owner = pid;
  if (!ember_decimal_parse(pid, 0, &series.pid))
    series.pid = 0;
  return ember_builder_add_series(builder, &series);
}

static guint32
add_marks(EmberBuilder *builder, EmberText pid, EmberText category, gboolean is_by_page)
{
  EmberSeriesText series = { .name = category.length > 0 ? category : EMBER_TEXT("Marks") };

  if (ember_trace_is_user_timing(category)) {
    series.name = EMBER_TEXT("User Timing");
    series.is_prominent = is_by_page;
  }
  return add_series(builder, pid, series);
}

guint32
ember_trace_add_marks(EmberBuilder *builder, EmberText pid, EmberText category)
{
  return add_marks(builder, pid, category, TRUE);
}

guint32
ember_trace_add_counter(EmberBuilder *builder, EmberText pid, EmberText name, const char *unit)
{
  return add_series(builder, pid,
                    (EmberSeriesText){ .kind = EMBER_SERIES_COUNTER,
                                       .name = name.length > 0 ? name : EMBER_TEXT("Counter"),
                                       .unit = ember_text(unit),
                                       .is_prominent = ember_text_is(name, "JS heap") });
}

void
ember_trace_add_value(EmberBuilder *builder, guint32 counter, gint64 time, EmberText number)
{
  double value;

  if (ember_details_parse_number(number, &value))
    ember_builder_add_counter_value(builder, counter, time, value);
}

/* Chrome's DevTools draw their graph of memory from these instants. */
static void
add_page_counters(EmberBuilder *builder, EmberText pid, const EmberMarkText *mark)
{
  static const struct {
    const char *argument;
    const char *name;
    const char *unit;
  } counters[] = {
    { "data.jsHeapSizeUsed", "JS heap", EMBER_UNIT_BYTES },
    { "data.documents", "Documents", "" },
    { "data.nodes", "DOM nodes", "" },
    { "data.jsEventListeners", "Event listeners", "" },
  };
  EmberText rest = mark->details;

  for (EmberText name, value; ember_arguments_take(&rest, &name, &value);) {
    for (gsize i = 0; i < G_N_ELEMENTS(counters); i++) {
      if (ember_text_is(name, counters[i].argument))
        ember_trace_add_value(
            builder,
            ember_trace_add_counter(builder, pid, ember_text(counters[i].name), counters[i].unit),
            mark->start, value);
    }
  }
}

void
ember_trace_add_instant(EmberBuilder *builder, EmberText pid, EmberText category,
                        const EmberMarkText *mark)
{
  if (ember_text_is(mark->name, "UpdateCounters") &&
      ember_text_contains(mark->details, "data.jsHeapSizeUsed"))
    add_page_counters(builder, pid, mark);
  else if (!ember_text_is(category, "__metadata"))
    ember_builder_add_mark(builder, ember_trace_add_marks(builder, pid, category), mark);
}

/* Each argument is a counter of its own. */
static void
add_counters(EmberBuilder *builder, const EmberTraceMoment *moment)
{
  g_autoptr(GString) title = g_string_new(NULL);
  EmberText rest = moment->mark.details;

  for (EmberText name, value; ember_arguments_take(&rest, &name, &value);) {
    g_string_append_len(g_string_truncate(title, 0), moment->mark.name.data,
                        (gssize) moment->mark.name.length);
    if (!ember_text_is(name, "value") && !ember_text_is(name, title->str))
      g_string_append_len(g_string_append(title, title->len > 0 ? ": " : ""), name.data,
                          (gssize) name.length);
    ember_trace_add_value(
        builder,
        ember_trace_add_counter(builder, moment->pid, (EmberText){ title->str, title->len }, ""),
        moment->mark.start, value);
  }
}

static guint32
hash(EmberText text)
{
  return text.length > 0 ? ember_hash_text(text) : 0;
}

/* Two spans are mixed up only if both halves agree, and their names and times too. */
static guint64
identify(const EmberTraceMoment *moment)
{
  const guint32 realm =
      ember_hash_pair((guint64) hash(moment->category) << 32 | hash(moment->scope),
                      moment->is_global ? 0 : hash(moment->pid));

  return (guint64) realm << 32 | hash(moment->id);
}

void
ember_trace_add_moment(EmberBuilder *builder, EmberAsyncSpans *async_spans,
                       const EmberTraceMoment *moment)
{
  switch (moment->phase) {
  case 'b':
  case 'S':
    ember_async_spans_begin(async_spans, identify(moment),
                            ember_trace_add_marks(builder, moment->pid, moment->category),
                            &moment->mark);
    break;
  case 'e':
  case 'F':
    ember_async_spans_end(async_spans, identify(moment), &moment->mark);
    break;
  case 'i':
  case 'I':
  case 'n':
    ember_trace_add_instant(builder, moment->pid, moment->category, &moment->mark);
    break;
  case 'R':
    /* The browser makes these for every page, as the steps of loading it. */
    ember_builder_add_mark(builder, add_marks(builder, moment->pid, moment->category, FALSE),
                           &moment->mark);
    break;
  case 'C':
    add_counters(builder, moment);
    break;
  default:
    break;
  }
}

void
ember_trace_read_moment(EmberBuilder *builder, EmberAsyncSpans *async_spans,
                        const EmberTraceEvent *event, const EmberJsonValue *value, GString *details)
{
  const gint64 time = ember_json_scaled(event->time, MICROSECONDS, EMBER_NO_TIME);

  if (event->phase.length != 1 || time == EMBER_NO_TIME)
    return;
  g_string_truncate(details, 0);
  if (ember_json_is(event->arguments, EMBER_JSON_OBJECT)) {
    EMBER_JSON_FOREACH (argument, event->arguments)
      ember_details_append_json(details, argument);
  }

  const EmberJsonValue *scoped = ember_json_first(ember_json_get(value, "id2"));
  g_autofree char *name = NULL;
  EmberTraceMoment moment = {
    .phase = event->phase.data[0],
    .pid = event->pid,
    .category = event->category,
    .id = ember_json_text(scoped != NULL ? scoped : ember_json_get(value, "id")),
    .scope = ember_json_text(ember_json_get(value, "scope")),
    .is_global = scoped != NULL && ember_text_is(scoped->key, "global"),
    .mark = { event->name, time, time, { details->str, details->len } },
  };

  /* Counters of one name differ by their ids. */
  if (moment.phase == 'C' && moment.id.length > 0 && event->name.length > 0) {
    name = g_strdup_printf("%.*s %.*s", (int) event->name.length, event->name.data,
                           (int) moment.id.length, moment.id.data);
    moment.mark.name = ember_text(name);
  }
  ember_trace_add_moment(builder, async_spans, &moment);
}
