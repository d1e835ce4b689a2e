#include "ember-firefox-series.h"

#include "ember-arguments.h"
#include "ember-decimal.h"
#include "ember-details.h"
#include "ember-words.h"

#define MILLISECONDS_POWER 6
#define COUNT_ONE 1e6

enum {
  PHASE_INSTANT,
  PHASE_INTERVAL,
  PHASE_START,
  PHASE_END,
};

typedef struct {
  const char *name;
  const char *category;
  gint64 pid;
  gboolean adds_up;
  EmberFirefoxCounts counts;
} Counter;

struct _EmberFirefoxSeries {
  EmberReader *reader;
  EmberStrings *pool;
  GPtrArray *categories;
  GHashTable *string_fields; /* "TYPE\nKEY" of each field that holds an index of a string */
  GArray *counters;
  gint64 start_time;
  GString *text; /* scratch */
  GString *key;  /* scratch */
};

static void
clear_counter(gpointer data)
{
  Counter *counter = data;

  g_clear_pointer(&counter->counts.times, g_array_unref);
  g_clear_pointer(&counter->counts.time_deltas, g_array_unref);
  g_clear_pointer(&counter->counts.counts, g_array_unref);
}

EmberFirefoxSeries *
ember_firefox_series_new(EmberReader *reader)
{
  if (!ember_builder_keeps(reader->builder, EMBER_KEEP_TIMES))
    return NULL;

  EmberFirefoxSeries *self = g_new(EmberFirefoxSeries, 1);

  *self = (EmberFirefoxSeries){
    .reader = reader,
    .pool = ember_strings_new(),
    .categories = g_ptr_array_new(),
    .string_fields = g_hash_table_new(g_str_hash, g_str_equal),
    .counters = g_array_new(FALSE, FALSE, sizeof(Counter)),
    .text = g_string_new(NULL),
    .key = g_string_new(NULL),
  };
  g_array_set_clear_func(self->counters, clear_counter);
  return self;
}

void
ember_firefox_series_free(EmberFirefoxSeries *self)
{
  ember_strings_free(self->pool);
  g_ptr_array_unref(self->categories);
  g_hash_table_unref(self->string_fields);
  g_array_unref(self->counters);
  g_string_free(self->text, TRUE);
  g_string_free(self->key, TRUE);
  g_free(self);
}

static char *
keep(EmberFirefoxSeries *self, EmberText text)
{
  return (char *) ember_reader_intern(self->reader, self->pool, text);
}

static EmberText
join_lines(GString *joined, EmberText first, EmberText second)
{
  g_string_append_len(g_string_truncate(joined, 0), first.data, (gssize) first.length);
  g_string_append_len(g_string_append_c(joined, '\n'), second.data, (gssize) second.length);
  return (EmberText){ joined->str, joined->len };
}

void
ember_firefox_series_read_meta(EmberFirefoxSeries *self, const EmberJsonValue *meta)
{
  self->start_time = ember_json_scaled(ember_json_get(meta, "startTime"), MILLISECONDS_POWER, 0);
  EMBER_JSON_FOREACH (category, ember_json_get(meta, "categories"))
    g_ptr_array_add(self->categories,
                    keep(self, ember_json_text(ember_json_get(category, "name"))));
  EMBER_JSON_FOREACH (schema, ember_json_get(meta, "markerSchema")) {
    const EmberText type = ember_json_text(ember_json_get(schema, "name"));
    const EmberJsonValue *fields = ember_json_get(schema, "fields");

    EMBER_JSON_FOREACH (field, fields != NULL ? fields : ember_json_get(schema, "data")) {
      const EmberText format = ember_json_text(ember_json_get(field, "format"));
      const EmberText key = ember_json_text(ember_json_get(field, "key"));

      if (ember_text_is(format, "unique-string") || ember_text_has_suffix(format, "flow-id"))
        g_hash_table_add(self->string_fields, keep(self, join_lines(self->key, type, key)));
    }
  }
}

/* Markers. */

void
ember_firefox_markers_clear(EmberFirefoxMarkers *markers)
{
  g_clear_pointer(&markers->names, g_array_unref);
  g_clear_pointer(&markers->starts, g_array_unref);
  g_clear_pointer(&markers->ends, g_array_unref);
  g_clear_pointer(&markers->phases, g_array_unref);
  g_clear_pointer(&markers->categories, g_array_unref);
  g_clear_pointer(&markers->payloads, g_ptr_array_unref);
}

/* A payload is kept as a line with its type, and then its details. The strings that those refer to
 * may come later in the file. */
void
ember_firefox_series_append_payload(EmberFirefoxSeries *self, EmberFirefoxMarkers *markers,
                                    const EmberJsonValue *data)
{
  g_string_truncate(self->text, 0);
  EMBER_JSON_FOREACH (member, ember_json_is(data, EMBER_JSON_OBJECT) ? data : NULL) {
    if (member->type != EMBER_JSON_OBJECT && !ember_text_is(member->key, "type") &&
        !ember_text_is(member->key, "innerWindowID"))
      ember_details_append_json(self->text, member);
  }
  if (markers->payloads == NULL)
    markers->payloads = g_ptr_array_new();
  g_ptr_array_add(markers->payloads,
                  keep(self, join_lines(self->key, ember_json_text(ember_json_get(data, "type")),
                                        (EmberText){ self->text->str, self->text->len })));
  self->reader->held += sizeof(char *);
}

void
ember_firefox_series_read_markers(EmberFirefoxSeries *self, const EmberJslb *slabs,
                                  EmberFirefoxMarkers *markers)
{
  EmberReader *reader = self->reader;
  const EmberJsonValue *data;
  EmberText key;

  if (!ember_json_enter_object(reader->json))
    return;
  while (ember_json_next_member(reader->json, &key)) {
    if (ember_text_is(key, "name")) {
      ember_firefox_column_read(&markers->names, reader, slabs, 0);
    } else if (ember_text_is(key, "startTime") || ember_text_is(key, "time")) {
      ember_firefox_column_read(&markers->starts, reader, slabs, MILLISECONDS_POWER);
    } else if (ember_text_is(key, "endTime")) {
      ember_firefox_column_read(&markers->ends, reader, slabs, MILLISECONDS_POWER);
    } else if (ember_text_is(key, "phase")) {
      ember_firefox_column_read(&markers->phases, reader, slabs, 0);
    } else if (ember_text_is(key, "category")) {
      ember_firefox_column_read(&markers->categories, reader, slabs, 0);
    } else if (ember_text_is(key, "data") && ember_json_enter_array(reader->json)) {
      while ((data = ember_json_next_value(reader->json)) != NULL)
        ember_firefox_series_append_payload(self, markers, data);
    }
  }
}

/* Gives @mark the details of @payload. One of User Timing is named by its payload. */
static gboolean
describe(EmberFirefoxSeries *self, const EmberFirefoxTables *tables, EmberText payload,
         EmberMarkText *mark)
{
  const EmberText type = ember_text_take_until(&payload, '\n');
  const gboolean is_user_timing = ember_text_is(type, "UserTiming");
  gint64 index;

  g_string_truncate(self->text, 0);
  for (EmberText name, value; ember_arguments_take(&payload, &name, &value);) {
    if (g_hash_table_contains(self->string_fields, join_lines(self->key, type, name).data) &&
        ember_decimal_parse(value, 0, &index))
      value = ember_text(ember_firefox_tables_get_string(tables, index));
    if (is_user_timing && ember_text_is(name, "name"))
      mark->name = value;
    else if (!is_user_timing || !ember_text_is(name, "entryType"))
      ember_details_append(self->text, name, value);
  }
  mark->details = (EmberText){ self->text->str, self->text->len };
  return is_user_timing;
}

static gboolean
get_time(const EmberFirefoxSeries *self, const GArray *column, guint row, gint64 *time)
{
  const gint64 value = ember_firefox_column_get(column, row);

  return value != EMBER_FIREFOX_NULL && !__builtin_add_overflow(self->start_time, value, time);
}

void
ember_firefox_series_add_markers(EmberFirefoxSeries *self, const EmberFirefoxMarkers *markers,
                                 const EmberFirefoxTables *tables, const EmberSeriesText *owner)
{
  EmberBuilder *builder = self->reader->builder;
  g_autoptr(EmberAsyncSpans) halves = ember_async_spans_new(builder);

  for (guint row = 0; markers->names != NULL && row < markers->names->len; row++) {
    const gint64 name = ember_firefox_column_get(markers->names, row);
    const gint64 phase = ember_firefox_column_get(markers->phases, row);
    const gint64 category = ember_firefox_column_get(markers->categories, row);
    EmberMarkText mark = { ember_text(ember_firefox_tables_get_string(tables, name)) };
    EmberSeriesText series = *owner;

    if (!get_time(self, phase == PHASE_END ? markers->ends : markers->starts, row, &mark.start))
      continue;
    if (phase != PHASE_INTERVAL || !get_time(self, markers->ends, row, &mark.end))
      mark.end = mark.start;
    series.is_prominent = markers->payloads != NULL && row < markers->payloads->len &&
                          describe(self, tables, ember_text(markers->payloads->pdata[row]), &mark);
    if (series.is_prominent)
      series.name = EMBER_TEXT("User Timing");
    else if (category >= 0 && category < self->categories->len)
      series.name = ember_text(self->categories->pdata[category]);
    else
      series.name = EMBER_TEXT("Marks");

    if (phase == PHASE_END)
      ember_async_spans_end(halves, name, &mark);
    else if (phase == PHASE_START)
      ember_async_spans_begin(halves, name, ember_builder_add_series(builder, &series), &mark);
    else
      ember_builder_add_mark(builder, ember_builder_add_series(builder, &series), &mark);
  }
  ember_async_spans_finish(halves);
}

/* Counters. */

/* Older versions wrap the samples in a list of one group. */
static void
read_groups(EmberJson *json, Counter *counter, EmberFirefoxCountsFunc read_samples,
            gpointer user_data)
{
  EmberText key;

  while (ember_json_next_element(json)) {
    if (!ember_json_enter_object(json))
      continue;
    while (ember_json_next_member(json, &key)) {
      if (ember_text_is(key, "samples") && ember_json_enter_object(json))
        read_samples(&counter->counts, user_data);
    }
  }
}

static void
read_counter(EmberFirefoxSeries *self, EmberFirefoxCountsFunc read_samples, gpointer user_data)
{
  EmberJson *json = self->reader->json;
  Counter counter = { "", "" };
  EmberText key;

  while (ember_json_next_member(json, &key)) {
    if (ember_text_is(key, "name"))
      counter.name = keep(self, ember_json_text(ember_json_read(json)));
    else if (ember_text_is(key, "category"))
      counter.category = keep(self, ember_json_text(ember_json_read(json)));
    else if (ember_text_is(key, "pid"))
      counter.pid = ember_firefox_read_id(json);
    else if (ember_text_is(key, "display"))
      counter.adds_up = ember_text_is(
          ember_json_text(ember_json_get(ember_json_read(json), "graphType")), "line-accumulated");
    else if (ember_text_is(key, "samples") && ember_json_enter_object(json))
      read_samples(&counter.counts, user_data);
    else if ((ember_text_is(key, "sampleGroups") || ember_text_is(key, "sample_groups")) &&
             ember_json_enter_array(json))
      read_groups(json, &counter, read_samples, user_data);
  }
  g_array_append_val(self->counters, counter);
  self->reader->held += sizeof counter;
}

void
ember_firefox_series_read_counters(EmberFirefoxSeries *self, EmberFirefoxCountsFunc read_samples,
                                   gpointer user_data)
{
  EmberJson *json = self->reader->json;

  if (!ember_json_enter_array(json))
    return;
  while (ember_json_next_element(json)) {
    if (ember_json_enter_object(json))
      read_counter(self, read_samples, user_data);
  }
}

/* A count is the change since the sample before. Those of memory add up to what is in use. */
static void
add_counter(EmberFirefoxSeries *self, const Counter *counter, gint64 pid)
{
  const EmberFirefoxCounts *counts = &counter->counts;
  const gboolean is_memory = g_str_equal(counter->category, "Memory");
  g_autofree char *owner = g_strdup_printf("Process %" G_GINT64_FORMAT, pid);
  EmberSeriesText series = { .kind = EMBER_SERIES_COUNTER,
                             .name = ember_text(counter->name),
                             .owner = ember_text(pid != 0 ? owner : NULL),
                             .pid = pid,
                             .is_prominent = is_memory };
  gint64 time = self->start_time;
  double value = 0;

  if (is_memory || g_str_equal(counter->category, "Bandwidth"))
    series.unit = EMBER_TEXT(EMBER_UNIT_BYTES);
  else if (g_str_equal(counter->category, "power"))
    series.unit = EMBER_TEXT("pWh");

  const guint32 id = ember_builder_add_series(self->reader->builder, &series);

  for (guint row = 0; counts->counts != NULL && row < counts->counts->len; row++) {
    const gint64 count = ember_firefox_column_get(counts->counts, row);
    const gint64 delta = ember_firefox_column_get(counts->time_deltas, row);

    if (delta != EMBER_FIREFOX_NULL ? __builtin_add_overflow(time, delta, &time)
                                    : !get_time(self, counts->times, row, &time))
      continue;
    if (count == EMBER_FIREFOX_NULL)
      continue;
    value = (double) count / COUNT_ONE + (is_memory || counter->adds_up ? value : 0);
    ember_builder_add_counter_value(self->reader->builder, id, time, value);
  }
}

void
ember_firefox_series_add_counters(EmberFirefoxSeries *self, gint64 pid)
{
  for (guint i = 0; i < self->counters->len; i++) {
    const Counter *counter = &g_array_index(self->counters, Counter, i);

    add_counter(self, counter, counter->pid != 0 ? counter->pid : pid);
  }
}
