/* Fills a builder from the columns of a .ember file. Every id is checked, and then goes through the
 * builder as those of any format do, so a hostile file can break none of a Profile's rules. */
#include "ember-embedded-sources.h"
#include "ember-graph-builder.h"
#include "ember-limits.h"
#include "ember-merge.h"
#include "ember-profile-private.h"
#include "ember-saved-tables.h"
#include "ember-series-builder.h"
#include "ember-stack-builder.h"

#include <math.h>

/* The features that a reader states. Others follow from the costs, or need the first file. */
#define STATED_FEATURES                                                                            \
  (EMBER_HAS_CALL_COUNTS | EMBER_HAS_LINES | EMBER_HAS_ADDRESSES | EMBER_HAS_JUMPS |               \
   EMBER_HAS_RUNTIME_ADDRESSES | EMBER_HAS_BASELINE | EMBER_HAS_RETURN_LINES | EMBER_HAS_SPANS |   \
   EMBER_CAME_WITH_TIMES)

/* The builder's id for each id of the file. */
typedef struct {
  guint32 *ids;
  guint32 length;
} IdMap;

typedef struct {
  EmberColumnReader *columns;
  EmberBuilder *builder;
  EmberProfile *profile;
  gboolean keep_order;
  GPtrArray *interned[EMBER_N_POOLS]; /* by number; NULL where none was wanted yet */
  IdMap functions;
  IdMap locations;
  IdMap nodes;
  GArray *edges; /* EmberEdge, with the builder's functions */
  GPtrArray *object_sets;
  GPtrArray *source_sets;
  gint64 *costs;                /* by event, for one row */
  EmberInColumn **cost_columns; /* by event, for one table; NULL where it has none */
} Reader;

typedef struct {
  Reader *reader;
  const EmberSavedField *fields;
  EmberInColumn *in[EMBER_MAX_SAVED_FIELDS];
  guint32 n_left;
} Table;

static gboolean
has_failed(const Reader *self)
{
  return ember_column_reader_has_failed(self->columns) ||
         ember_builder_get_error(self->builder) != NULL;
}

static EmberInColumn *
get_column(const Reader *self, const char *table, const char *field)
{
  return ember_column_reader_get(self->columns, table, field);
}

static Table
open_rows(Reader *self, const EmberSavedTable *table, guint32 length)
{
  Table opened = { self, table->fields, .n_left = length };

  for (guint i = 0; length > 0 && table->fields[i].name != NULL; i++)
    opened.in[i] = get_column(self, table->name, table->fields[i].name);
  return opened;
}

static Table
open_table(Reader *self, const EmberSavedTable *table)
{
  return open_rows(self, table, ember_column_reader_take_length(self->columns, table->name, 0));
}

static const char *
intern(Reader *self, EmberInColumn *column, EmberPool pool, guint64 number)
{
  GPtrArray *known = self->interned[pool];

  if (number < known->len && known->pdata[number] != NULL)
    return known->pdata[number];

  const char *text =
      ember_builder_intern(self->builder, ember_column_get_text(column, pool, number));

  if (has_failed(self))
    return text;
  if (number >= known->len)
    g_ptr_array_set_size(known, (int) number + 1);
  known->pdata[number] = (gpointer) text;
  return text;
}

static void
take_field(Reader *self, const EmberSavedField *field, EmberInColumn *column, char *member)
{
  const guint64 value =
      field->in_steps ? ember_column_take_step(column) : ember_column_take(column);

  if (field->limit != 0)
    ember_column_check(column, value, field->limit);
  if (field->type == EMBER_SAVED_NAME || field->type == EMBER_SAVED_DETAIL) {
    *(const char **) member =
        intern(self, column,
               field->type == EMBER_SAVED_NAME ? EMBER_POOL_NAMES : EMBER_POOL_DETAILS, value);
  } else if (field->type == EMBER_SAVED_UINT) {
    ember_column_check(column, value, (guint64) G_MAXUINT32 + 1);
    *(guint32 *) member = (guint32) value;
  } else {
    if (field->type == EMBER_SAVED_DOUBLE && !isfinite(ember_proto_to_double(value)))
      ember_column_reject(column);
    memcpy(member, &value, sizeof value);
  }
}

/* Sets the table's members of @row. FALSE at the end, or on any failure. */
static gboolean
take_row(Table *self, gpointer row)
{
  if (self->n_left == 0)
    return FALSE;
  self->n_left--;
  for (guint i = 0; self->fields[i].name != NULL; i++)
    take_field(self->reader, &self->fields[i], self->in[i], (char *) row + self->fields[i].offset);
  return !has_failed(self->reader);
}

/* Replaces @id, the member of @row that was just taken, with the builder's. */
static gboolean
map_id(const Table *self, gconstpointer row, guint32 *id, const IdMap *map)
{
  guint field = 0;

  if (*id < map->length) {
    *id = map->ids[*id];
    return TRUE;
  }
  while ((const char *) row + self->fields[field].offset != (const char *) id)
    field++;
  ember_column_reject(self->in[field]);
  return FALSE;
}

static void
read_descriptions(Reader *self)
{
  Table table = open_rows(self, &ember_saved_profile, 1);
  EmberSavedWarning warning;
  EmberFormula formula;
  EmberNote note;

  take_row(&table, self->profile);
  self->profile->features &= STATED_FEATURES;
  if (self->profile->features & EMBER_HAS_SPANS)
    ember_builder_expect_spans(self->builder);

  for (table = open_table(self, &ember_saved_notes); take_row(&table, &note);)
    ember_builder_add_note(self->builder, ember_text(note.name), ember_text(note.value));
  for (table = open_table(self, &ember_saved_formulas); take_row(&table, &formula);)
    ember_builder_add_formula(self->builder, ember_text(formula.name), ember_text(formula.title),
                              ember_text(formula.formula));
  /* Each warning is a copy, so one text must not come again and again. */
  g_autoptr(GHashTable) seen = g_hash_table_new(NULL, NULL);

  for (table = open_table(self, &ember_saved_warnings); take_row(&table, &warning);) {
    if (!g_hash_table_add(seen, (gpointer) warning.text))
      ember_column_reject(table.in[0]);
    else if (warning.is_damage)
      ember_builder_add_damage(self->builder, warning.text);
    else
      ember_builder_add_warning(self->builder, warning.text);
  }
}

static void
read_events(Reader *self)
{
  Table table = open_table(self, &ember_saved_events);
  EmberEvent event = { 0 };

  for (guint32 id = 0; take_row(&table, &event); id++) {
    if (*event.name == '\0' || ember_profile_find_event(self->profile, event.name) != EMBER_NONE)
      ember_column_reject(table.in[0]);
    else if (ember_builder_add_event(self->builder, ember_text(event.name), event.unit) == id)
      self->profile->events[id] = event;
  }
  ember_column_check(get_column(self, "profile", "default_event"), self->profile->default_event,
                     self->profile->n_events);
  self->costs = g_new0(gint64, self->profile->n_events + 1);
  self->cost_columns = g_new0(EmberInColumn *, self->profile->n_events + 1);
}

static void
read_functions(Reader *self)
{
  Table table = open_table(self, &ember_saved_functions);
  EmberFunctionInfo function = { 0 };

  self->functions.ids = g_new(guint32, table.n_left);
  while (take_row(&table, &function)) {
    if (*function.other_name == '\0')
      function.other_name = NULL;
    else
      function = ember_builder_import_function(self->builder, &function);
    function.flags &= ~EMBER_FUNCTION_SHORTENED;
    self->functions.ids[self->functions.length++] =
        ember_builder_add_interned_function(self->builder, &function);
  }
}

static void
read_locations(Reader *self)
{
  Table table = open_table(self, &ember_saved_locations);
  const EmberFeatures features = self->profile->features;
  EmberLocation location;

  self->locations.ids = g_new(guint32, table.n_left);
  while (take_row(&table, &location) &&
         map_id(&table, &location, &location.function, &self->functions))
    self->locations.ids[self->locations.length++] =
        ember_builder_add_location_at(self->builder, location.function, ember_text(location.file),
                                      location.line, location.address);
  self->profile->features = features;
}

static void
read_nodes(Reader *self)
{
  const guint32 length = ember_column_reader_take_length(self->columns, "nodes", 0);
  EmberInColumn *parents = get_column(self, "nodes", "parent");
  EmberInColumn *locations = get_column(self, "nodes", "location");
  IdMap *nodes = &self->nodes;

  nodes->ids = g_new(guint32, length + 1);
  nodes->ids[nodes->length++] = EMBER_ROOT;
  while (nodes->length <= length) {
    const guint64 n_between = ember_column_take(parents);
    const guint64 location = ember_column_take(locations);

    if (!ember_column_check(parents, n_between, nodes->length) ||
        !ember_column_check(locations, location, self->locations.length))
      return;
    nodes->ids[nodes->length] = ember_builder_add_node(
        self->builder, nodes->ids[nodes->length - 1 - n_between], self->locations.ids[location]);
    nodes->length++;
  }
}

static void
read_edges(Reader *self)
{
  Table table = open_table(self, &ember_saved_edges);
  EmberEdge edge;

  while (take_row(&table, &edge) && map_id(&table, &edge, &edge.caller, &self->functions) &&
         map_id(&table, &edge, &edge.callee, &self->functions))
    g_array_append_val(self->edges, edge);
}

/* The rows of one table of one part. */
typedef struct {
  guint32 length;
  EmberSavedColumns has;
  EmberInColumn *ids;
  EmberInColumn *counts; /* or NULL */

  guint64 id; /* these two, and the reader's costs, are those of the row that was just taken */
  gint64 count;
} Rows;

static Rows
open_costs(Reader *self, const char *table)
{
  const guint32 n_events = self->profile->n_events;
  Rows rows = { ember_column_reader_take_length(self->columns, table, n_events) };

  if (rows.length == 0)
    return rows;
  rows.has = (EmberSavedColumns) ember_column_take(get_column(self, table, "has"));
  rows.ids = get_column(self, table, "id");
  rows.counts = rows.has & EMBER_SAVED_COUNTS ? get_column(self, table, "count") : NULL;
  for (guint32 event = 0; event < n_events; event++) {
    g_autofree char *field = ember_saved_name_costs(event);
    const gboolean has_costs = ember_column_take(get_column(self, table, "has_costs")) != 0;

    self->cost_columns[event] = has_costs ? get_column(self, table, field) : NULL;
    self->costs[event] = 0;
  }
  return rows;
}

static inline gboolean
take_costs(Reader *self, Rows *rows, guint32 n_ids)
{
  rows->id = ember_column_take_step(rows->ids);
  rows->count = rows->counts != NULL ? (gint64) ember_column_take(rows->counts) : 0;
  for (guint32 event = 0; event < self->profile->n_events; event++) {
    if (self->cost_columns[event] != NULL)
      self->costs[event] = (gint64) ember_column_take(self->cost_columns[event]);
  }
  return ember_column_check(rows->ids, rows->id, n_ids);
}

/* A column of zeros says that the event was recorded, or that calls were counted. */
static void
keep_empty_columns(const Reader *self, const Rows *rows, EmberRows *added)
{
  if (rows->length == 0 || has_failed(self))
    return;
  for (guint32 event = 0; event < self->profile->n_events; event++) {
    if (self->cost_columns[event] != NULL)
      ember_rows_ensure_costs(added, event);
  }
  if (rows->counts != NULL)
    ember_rows_ensure_column(added, &added->counts);
}

typedef struct {
  EmberInColumn *gaps;
  EmberInColumn *slacks;
  EmberInColumn *durations;
  EmberInColumn *details;
  guint32 timer;
} Times;

/* @sample has the end of the one before. */
static void
take_times(const Times *times, EmberSample *sample)
{
  const guint64 start = (guint64) sample->end + ember_column_take(times->gaps);
  const guint64 elapsed = times->timer != EMBER_NONE ? sample->costs[times->timer] : 0;

  sample->start = (gint64) start;
  sample->end = (gint64) (start + elapsed + ember_column_take(times->slacks));
  sample->duration = (gint64) ember_column_take(times->durations);
  if (sample->duration < EMBER_NO_DURATION)
    ember_column_reject(times->durations);
  sample->details =
      ember_column_get_text(times->details, EMBER_POOL_DETAILS, ember_column_take(times->details));
}

static void
read_samples(Reader *self, guint32 part)
{
  Rows rows = open_costs(self, "samples");
  const gboolean has_times = (rows.has & EMBER_SAVED_TIMES) != 0;
  EmberSample sample = {
    .part = part,
    .costs = self->costs,
    .n_costs = self->profile->n_events,
    .timed = has_times || (self->keep_order && g_str_equal(self->profile->format, "folded")),
  };
  Times times = { 0 };

  if (has_times && ember_builder_keeps(self->builder, EMBER_KEEP_TIMES))
    times =
        (Times){ get_column(self, "samples", "gap"), get_column(self, "samples", "slack"),
                 get_column(self, "samples", "duration"), get_column(self, "samples", "details"),
                 ember_saved_find_timer(self->profile) };
  for (guint32 row = 0; row < rows.length && take_costs(self, &rows, self->nodes.length); row++) {
    sample.node = self->nodes.ids[rows.id];
    sample.calls = rows.count;
    if (times.gaps != NULL)
      take_times(&times, &sample);
    else
      sample.start = sample.end = row;
    ember_builder_add_sample(self->builder, &sample);
  }
  keep_empty_columns(self, &rows, &self->profile->parts[part].samples);
}

static void
read_graph_table(Reader *self, guint32 id, guint table)
{
  EmberPartInfo *part = &self->profile->parts[id];
  EmberRows *added = ember_part_get_table(part, table);
  Rows rows = open_costs(self, ember_saved_row_tables[table]);
  const guint32 n_ids = added == &part->call_costs ? self->edges->len : self->functions.length;
  const guint32 n_events = self->profile->n_events;

  /* A part holds either samples or a graph. */
  if (rows.length > 0 && part->samples.length > 0)
    ember_column_reject(rows.ids);
  for (guint32 row = 0; row < rows.length && take_costs(self, &rows, n_ids); row++) {
    if (added == &part->call_costs)
      ember_builder_add_call(self->builder, id, g_array_index(self->edges, EmberEdge, rows.id),
                             rows.count, self->costs, n_events);
    else if (added == &part->self_costs)
      ember_builder_add_self_cost(self->builder, id, self->functions.ids[rows.id], self->costs,
                                  n_events);
    else
      ember_builder_add_stated_cost(self->builder, id, self->functions.ids[rows.id], rows.count,
                                    self->costs, n_events);
  }
  keep_empty_columns(self, &rows, added);
}

static void
read_location_costs(Reader *self, guint32 part)
{
  Table table = open_table(self, &ember_saved_location_costs);
  EmberLocationCost cost;

  while (take_row(&table, &cost) && map_id(&table, &cost, &cost.location, &self->locations))
    ember_builder_add_location_cost(self->builder, part, &cost);
}

static void
read_cost_lines(Reader *self, EmberPartInfo *part)
{
  Table table = open_table(self, &ember_saved_cost_lines);
  EmberCostLine line = { .costs = self->costs };

  if (table.n_left == 0)
    return;

  EmberInColumn *costs = get_column(self, "cost_lines", "costs");
  EmberInColumn *n_costs = get_column(self, "cost_lines", "n_costs");
  EmberCostLinePacker *packer = ember_cost_line_packer_new();

  while (take_row(&table, &line) && map_id(&table, &line, &line.function, &self->functions) &&
         map_id(&table, &line, &line.target_function, &self->functions) &&
         ember_column_check(n_costs, line.n_costs, self->profile->n_events + 1)) {
    /* Costs that are in no column would take memory that nothing has counted. */
    line.n_costs = costs->rest.data != NULL ? line.n_costs : 0;
    for (guint32 event = 0; event < line.n_costs; event++)
      self->costs[event] = (gint64) ember_column_take(costs);
    ember_cost_line_packer_add(packer, &line);
  }
  part->cost_lines = ember_cost_line_packer_finish(packer);
}

static gpointer
read_objects(Reader *self)
{
  Table table = open_table(self, &ember_saved_objects);
  GArray *objects = ember_object_infos_new();
  EmberObjectInfo object = { 0 };

  while (take_row(&table, &object)) {
    if (!ember_column_check(table.in[0], strlen(object.path), PATH_MAX) ||
        !ember_column_check(table.in[1], strlen(object.build_id), NAME_MAX))
      break;
    object.path = g_strdup(object.path);
    object.build_id = g_strdup(object.build_id);
    g_array_append_val(objects, object);
  }
  return objects;
}

/* A GRefString. @copies has those that were made so far, by number, so that none is made twice. */
static char *
take_source_text(EmberInColumn *column, GPtrArray *copies)
{
  const guint64 number = ember_column_take(column);
  const EmberText text = ember_column_get_text(column, EMBER_POOL_CODE, number);

  if (text.length == 0)
    return g_ref_string_new("");
  if (number >= copies->len)
    g_ptr_array_set_size(copies, (int) number + 1);
  if (copies->pdata[number] != NULL)
    return g_ref_string_acquire(copies->pdata[number]);

  g_autofree char *valid = g_utf8_make_valid(text.data, (gssize) text.length);

  return copies->pdata[number] = g_ref_string_new(valid);
}

static gpointer
read_sources(Reader *self)
{
  const guint32 length = ember_column_reader_take_length(self->columns, "sources", 0);
  EmberInColumn *paths = get_column(self, "sources", "path");
  EmberInColumn *texts = get_column(self, "sources", "text");
  GPtrArray *copies = self->interned[EMBER_POOL_CODE];
  GHashTable *sources =
      g_hash_table_new_full(g_str_hash, g_str_equal, (GDestroyNotify) g_ref_string_release,
                            (GDestroyNotify) g_ref_string_release);

  for (guint32 row = 0; row < length && !has_failed(self); row++) {
    char *path = take_source_text(paths, copies);

    /* A second one would free the first, which is among the copies. */
    if (g_hash_table_contains(sources, path)) {
      g_ref_string_release(path);
      ember_column_reject(paths);
    } else {
      g_hash_table_insert(sources, path, take_source_text(texts, copies));
    }
  }
  return sources;
}

/* A part's set of objects or of sources, which follows if it is new; or NULL. */
static gpointer
take_shared(Reader *self, const char *field, GPtrArray *sets, gpointer (*read_set)(Reader *self))
{
  EmberInColumn *column = get_column(self, "parts", field);
  const guint64 number = ember_column_take(column);

  if (number == 0 || !ember_column_check(column, number, sets->len + 2))
    return NULL;
  if (number > sets->len)
    g_ptr_array_add(sets, read_set(self));
  return sets->pdata[number - 1];
}

static void
read_positions(Reader *self, guint32 part)
{
  GHashTable *sources = take_shared(self, "sources", self->source_sets, read_sources);

  if (sources != NULL)
    ember_builder_embed_part_sources(self->builder, part, sources);
  read_location_costs(self, part);
  read_cost_lines(self, &self->profile->parts[part]);
}

/* In a call graph a function's line is that of its first cost line, so it comes only with those. */
static void
forget_first_lines(Reader *self, const EmberRows *self_costs)
{
  for (guint32 row = 0; row < self_costs->length; row++) {
    EmberFunctionInfo *function = &self->profile->functions[self_costs->ids[row]];

    if (!(function->flags & EMBER_FUNCTION_BY_POSITION))
      function->line = 0;
  }
}

static void
read_parts(Reader *self)
{
  Table table = open_table(self, &ember_saved_parts);

  while (table.n_left > 0 && !has_failed(self)) {
    const guint32 id = ember_builder_add_part(self->builder, EMBER_TEXT(""));
    EmberPartInfo *part = ember_builder_get_part(self->builder, id);

    if (!take_row(&table, part))
      return;
    if (part->run != 0 && !(self->profile->features & EMBER_HAS_BASELINE))
      ember_column_reject(get_column(self, "parts", "run"));

    GArray *objects = take_shared(self, "objects", self->object_sets, read_objects);

    part->objects = objects != NULL ? g_array_ref(objects) : NULL;
    read_samples(self, id);
    for (guint graph_table = 1; graph_table < EMBER_N_PART_TABLES; graph_table++)
      read_graph_table(self, id, graph_table);
    if (ember_builder_keeps(self->builder, EMBER_KEEP_POSITIONS))
      read_positions(self, id);
    else
      forget_first_lines(self, &self->profile->parts[id].self_costs);
  }
}

static void
read_series(Reader *self)
{
  Table table = open_table(self, &ember_saved_series);
  EmberTimeSeries series = { 0 };
  EmberCounterValue value;
  EmberMark mark;

  while (take_row(&table, &series)) {
    const guint32 id = ember_builder_append_series(self->builder, &series);
    const gboolean has_marks = series.kind == EMBER_SERIES_MARKS;
    Table items = open_table(self, has_marks ? &ember_saved_marks : &ember_saved_values);

    while (has_marks && take_row(&items, &mark))
      ember_builder_add_mark(self->builder, id,
                             &(EmberMarkText){ ember_text(mark.name), mark.start, mark.end,
                                               ember_text(mark.details) });
    while (!has_marks && take_row(&items, &value))
      ember_builder_add_counter_value(self->builder, id, value.time, value.value);
  }
}

void
ember_saved_read_profile(EmberColumnReader *columns, EmberBuilder *builder, gboolean keep_order)
{
  static void (*const steps[])(Reader * self) = {
    read_descriptions, read_events, read_functions, read_locations,
    read_nodes,        read_edges,  read_parts,
  };
  Reader self = {
    .columns = columns,
    .builder = builder,
    .profile = ember_builder_get_profile(builder),
    .keep_order = keep_order,
    .edges = g_array_new(FALSE, FALSE, sizeof(EmberEdge)),
    .object_sets = g_ptr_array_new_with_free_func((GDestroyNotify) g_array_unref),
    .source_sets = g_ptr_array_new_with_free_func((GDestroyNotify) g_hash_table_unref),
  };

  for (EmberPool pool = 0; pool < EMBER_N_POOLS; pool++)
    self.interned[pool] = g_ptr_array_new();
  for (gsize i = 0; i < G_N_ELEMENTS(steps) && !has_failed(&self); i++)
    steps[i](&self);
  if (!has_failed(&self) && ember_builder_keeps(builder, EMBER_KEEP_TIMES))
    read_series(&self);

  for (EmberPool pool = 0; pool < EMBER_N_POOLS; pool++)
    g_ptr_array_unref(self.interned[pool]);
  g_free(self.functions.ids);
  g_free(self.locations.ids);
  g_free(self.nodes.ids);
  g_array_unref(self.edges);
  g_ptr_array_unref(self.object_sets);
  g_ptr_array_unref(self.source_sets);
  g_free(self.costs);
  g_free((gpointer) self.cost_columns);
}
