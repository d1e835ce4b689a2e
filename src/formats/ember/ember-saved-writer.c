/* Turns a Profile into the columns of a .ember file. ember-saved-reader.c is its mirror. */
#include "ember-embedded-sources.h"
#include "ember-profile-private.h"
#include "ember-saved-tables.h"

typedef struct {
  EmberColumnWriter *columns;
  const EmberSavedField *fields;
  EmberOutColumn *out[EMBER_MAX_SAVED_FIELDS];
} Table;

static Table
open_table(EmberColumnWriter *columns, const EmberSavedTable *table)
{
  Table self = { columns, table->fields };

  for (guint i = 0; table->fields[i].name != NULL; i++)
    self.out[i] = ember_column_writer_get(columns, table->name, table->fields[i].name);
  return self;
}

static guint64
get_value(const Table *self, const EmberSavedField *field, const char *member)
{
  guint64 value;

  if (field->type == EMBER_SAVED_UINT)
    return *(const guint32 *) member;
  if (field->type == EMBER_SAVED_NAME || field->type == EMBER_SAVED_DETAIL)
    return ember_column_writer_number_text(
        self->columns, field->type == EMBER_SAVED_NAME ? EMBER_POOL_NAMES : EMBER_POOL_DETAILS,
        *(const char *const *) member);
  memcpy(&value, member, sizeof value);
  return value;
}

static void
put_row(const Table *self, gconstpointer row)
{
  for (guint i = 0; self->fields[i].name != NULL; i++) {
    const EmberSavedField *field = &self->fields[i];
    const guint64 value = get_value(self, field, (const char *) row + field->offset);

    if (field->in_steps)
      ember_column_put_step(self->out[i], value);
    else
      ember_column_put(self->out[i], value);
  }
}

static void
put_array(EmberColumnWriter *columns, const EmberSavedTable *table, gconstpointer rows,
          guint32 length, gsize row_size)
{
  const Table self = open_table(columns, table);

  ember_column_writer_put_length(columns, table->name, length, 0);
  for (guint32 row = 0; row < length; row++)
    put_row(&self, (const char *) rows + row * row_size);
}

#define PUT_ARRAY(columns, table, rows, length)                                                    \
  put_array(columns, table, rows, length, sizeof *(rows))

/* Files that were each saved with one warning have it once when they are joined. */
static void
put_warnings(EmberColumnWriter *columns, const EmberProfile *profile)
{
  g_autoptr(GArray) warnings = g_array_new(FALSE, FALSE, sizeof(EmberSavedWarning));
  g_autoptr(GHashTable) damage = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);

  for (guint i = 0; i < profile->damage->len; i++)
    g_hash_table_add(damage, profile->damage->pdata[i]);
  for (guint i = 0; i < profile->warnings->len; i++) {
    char *text = profile->warnings->pdata[i];
    const EmberSavedWarning warning = { text, g_hash_table_contains(damage, text) };

    if (g_hash_table_add(seen, text))
      g_array_append_val(warnings, warning);
  }
  PUT_ARRAY(columns, &ember_saved_warnings, (EmberSavedWarning *) warnings->data, warnings->len);
}

static void
put_nodes(EmberColumnWriter *columns, const EmberPaths *nodes)
{
  EmberOutColumn *parents = ember_column_writer_get(columns, "nodes", "parent");
  EmberOutColumn *locations = ember_column_writer_get(columns, "nodes", "location");

  ember_column_writer_put_length(columns, "nodes", nodes->length - 1, 0);
  for (guint32 id = 1; id < nodes->length; id++) {
    ember_column_put(parents, id - 1 - nodes->nodes[id].parent);
    ember_column_put(locations, nodes->nodes[id].key);
  }
}

/* @values may be NULL for zeros. */
static void
put_numbers(EmberOutColumn *column, const gint64 *values, guint32 length)
{
  for (guint32 row = 0; row < length; row++)
    ember_column_put(column, values != NULL ? values[row] : 0);
}

/* Most rows start where the one before ends, and last as long as their cost says. */
static void
put_times(EmberColumnWriter *columns, const EmberRows *rows, const gint64 *elapsed)
{
  EmberOutColumn *gaps = ember_column_writer_get(columns, "samples", "gap");
  EmberOutColumn *slacks = ember_column_writer_get(columns, "samples", "slack");
  EmberOutColumn *details = ember_column_writer_get(columns, "samples", "details");
  guint64 end = 0;

  for (guint32 row = 0; row < rows->length; row++) {
    const guint64 start = rows->starts[row];

    ember_column_put(gaps, start - end);
    end = rows->ends != NULL ? (guint64) rows->ends[row] : start;
    ember_column_put(slacks, end - start - (elapsed != NULL ? elapsed[row] : 0));
    ember_column_put(details,
                     ember_column_writer_number_text(columns, EMBER_POOL_DETAILS,
                                                     rows->details ? rows->details[row] : NULL));
  }
  put_numbers(ember_column_writer_get(columns, "samples", "duration"), rows->durations,
              rows->length);
}

static void
put_rows(EmberColumnWriter *columns, const EmberProfile *profile, const char *table,
         const EmberRows *rows)
{
  EmberOutColumn *ids = ember_column_writer_get(columns, table, "id");
  EmberOutColumn *has_costs = ember_column_writer_get(columns, table, "has_costs");

  ember_column_writer_put_length(columns, table, rows->length, profile->n_events);
  if (rows->length == 0)
    return;
  ember_column_put(ember_column_writer_get(columns, table, "has"),
                   (rows->counts != NULL ? EMBER_SAVED_COUNTS : 0) |
                       (rows->starts != NULL ? EMBER_SAVED_TIMES : 0));
  for (guint32 row = 0; row < rows->length; row++)
    ember_column_put_step(ids, rows->ids[row]);
  for (guint32 event = 0; event < profile->n_events; event++) {
    const gint64 *costs = ember_rows_get_costs(rows, event);
    g_autofree char *field = ember_saved_name_costs(event);

    ember_column_put(has_costs, costs != NULL);
    if (costs != NULL)
      put_numbers(ember_column_writer_get(columns, table, field), costs, rows->length);
  }
  if (rows->counts != NULL)
    put_numbers(ember_column_writer_get(columns, table, "count"), rows->counts, rows->length);
  if (rows->starts != NULL)
    put_times(columns, rows, ember_rows_get_costs(rows, ember_saved_find_timer(profile)));
}

typedef struct {
  Table table;
  EmberOutColumn *costs;
  guint32 length;
} CostLineWriter;

static void
put_cost_line(const EmberCostLine *cost_line, gpointer user_data)
{
  CostLineWriter *self = user_data;
  EmberCostLine row = *cost_line;

  /* Self cost has no target. Its own position keeps the steps small. */
  if (row.kind == EMBER_COST_LINE_SELF) {
    row.target_function = row.function;
    row.target = row.position;
  }
  put_row(&self->table, &row);
  put_numbers(self->costs, row.costs, row.n_costs);
  self->length++;
}

static void
put_cost_lines(EmberColumnWriter *columns, const EmberCostLines *cost_lines)
{
  CostLineWriter writer = { open_table(columns, &ember_saved_cost_lines),
                            ember_column_writer_get(columns, "cost_lines", "costs") };

  ember_cost_lines_foreach(cost_lines, EMBER_NONE, put_cost_line, &writer);
  ember_column_writer_put_length(columns, "cost_lines", writer.length, 0);
}

/* Parts share their objects and sources. A part has the number of its set, from 1, or 0 for none.
 * Returns whether the set is new, and so has to follow. */
static gboolean
put_shared(EmberColumnWriter *columns, const char *field, GHashTable *numbers, gpointer set)
{
  const gboolean is_new = set != NULL && !g_hash_table_contains(numbers, set);

  if (is_new)
    g_hash_table_insert(numbers, set, GUINT_TO_POINTER(g_hash_table_size(numbers) + 1));
  ember_column_put(ember_column_writer_get(columns, "parts", field),
                   GPOINTER_TO_UINT(g_hash_table_lookup(numbers, set)));
  return is_new;
}

static void
put_sources(EmberColumnWriter *columns, GHashTable *texts)
{
  EmberOutColumn *names = ember_column_writer_get(columns, "sources", "path");
  EmberOutColumn *contents = ember_column_writer_get(columns, "sources", "text");
  g_autoptr(GList) paths = g_list_sort(g_hash_table_get_keys(texts), (GCompareFunc) strcmp);

  ember_column_writer_put_length(columns, "sources", g_hash_table_size(texts), 0);
  for (const GList *path = paths; path != NULL; path = path->next) {
    ember_column_put(names, ember_column_writer_number_text(columns, EMBER_POOL_CODE, path->data));
    ember_column_put(contents,
                     ember_column_writer_number_text(columns, EMBER_POOL_CODE,
                                                     g_hash_table_lookup(texts, path->data)));
  }
}

static void
put_parts(EmberColumnWriter *columns, const EmberProfile *profile, gboolean with_code)
{
  g_autoptr(GHashTable) object_sets = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) source_sets = g_hash_table_new(NULL, NULL);

  PUT_ARRAY(columns, &ember_saved_parts, profile->parts, profile->n_parts);
  for (guint32 id = 0; id < profile->n_parts; id++) {
    EmberPartInfo *part = &profile->parts[id];
    GHashTable *sources = with_code ? ember_profile_get_embedded_sources(profile, id) : NULL;

    for (guint table = 0; table < EMBER_N_PART_TABLES; table++)
      put_rows(columns, profile, ember_saved_row_tables[table], ember_part_get_table(part, table));
    PUT_ARRAY(columns, &ember_saved_location_costs, part->location_costs, part->n_location_costs);
    put_cost_lines(columns, part->cost_lines);
    if (put_shared(columns, "objects", object_sets, part->objects))
      PUT_ARRAY(columns, &ember_saved_objects, (EmberObjectInfo *) part->objects->data,
                part->objects->len);
    if (put_shared(columns, "sources", source_sets, sources))
      put_sources(columns, sources);
  }
}

static void
put_series(EmberColumnWriter *columns, const EmberProfile *profile)
{
  PUT_ARRAY(columns, &ember_saved_series, profile->series, profile->n_series);
  for (guint32 i = 0; i < profile->n_series; i++) {
    const EmberTimeSeries *series = &profile->series[i];

    if (series->kind == EMBER_SERIES_MARKS)
      PUT_ARRAY(columns, &ember_saved_marks, series->marks, series->length);
    else
      PUT_ARRAY(columns, &ember_saved_values, series->values, series->length);
  }
}

void
ember_saved_write_profile(EmberColumnWriter *columns, const EmberProfile *profile,
                          gboolean with_code)
{
  const Table description = open_table(columns, &ember_saved_profile);

  put_row(&description, profile);
  PUT_ARRAY(columns, &ember_saved_notes, (EmberNote *) profile->notes->data, profile->notes->len);
  PUT_ARRAY(columns, &ember_saved_formulas, (EmberFormula *) profile->formulas->data,
            profile->formulas->len);
  put_warnings(columns, profile);
  PUT_ARRAY(columns, &ember_saved_events, profile->events, profile->n_events);
  PUT_ARRAY(columns, &ember_saved_functions, profile->functions, profile->n_functions);
  PUT_ARRAY(columns, &ember_saved_locations, profile->locations, profile->n_locations);
  put_nodes(columns, &profile->nodes);
  PUT_ARRAY(columns, &ember_saved_edges, profile->edges, profile->n_edges);
  put_parts(columns, profile, with_code);
  put_series(columns, profile);
}
