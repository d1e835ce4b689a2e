#include "ember-builder-private.h"

#include <glib/gi18n.h>

#include "ember-cost-lines.h"
#include "ember-decimal.h"

EmberBuilder *
ember_builder_new(EmberKeep keep)
{
  EmberBuilder *self = g_new0(EmberBuilder, 1);

  self->profile = ember_profile_new();
  self->keep = keep;
  self->part_of_key = g_hash_table_new(NULL, NULL);
  self->part_keys = g_ptr_array_new();
  return self;
}

EmberBuilder *
ember_builder_new_sharing(const EmberProfile *profile)
{
  EmberBuilder *self = ember_builder_new(EMBER_KEEP_ALL);

  ember_strings_free(self->profile->strings);
  self->profile->strings = ember_strings_new_sharing(profile->strings);
  return self;
}

void
ember_builder_free(EmberBuilder *self)
{
  g_clear_pointer(&self->profile, ember_profile_unref);
  g_clear_error(&self->error);
  g_hash_table_unref(self->part_of_key);
  g_ptr_array_unref(self->part_keys);
  ember_id_table_clear(&self->function_index);
  ember_id_table_clear(&self->location_index);
  ember_id_table_clear(&self->edge_index);
  ember_id_table_clear(&self->series_index);
  g_free(self->whole_locations);
  g_free(self->first_with_name.rows);
  g_free(self->edge_runs);
  g_free(self->sample_rows.rows);
  g_free(self->self_rows.rows);
  g_free(self->call_rows.rows);
  g_free(self);
}

gboolean
ember_builder_keeps(const EmberBuilder *self, EmberKeep keep)
{
  return (self->keep & keep) == keep;
}

void
ember_builder_expect_spans(EmberBuilder *self)
{
  if (self->keep & EMBER_KEEP_SPANS)
    self->keep |= EMBER_KEEP_TIMES;
}

EmberProfile *
ember_builder_get_profile(EmberBuilder *self)
{
  return self->profile;
}

const char *
ember_builder_intern(EmberBuilder *self, EmberText text)
{
  return ember_strings_intern(self->profile->strings, text);
}

gsize
ember_builder_get_size(const EmberBuilder *self)
{
  const EmberProfile *profile = self->profile;
  const gsize index_entry = 2 * sizeof(EmberIdSlot);

  return ember_strings_get_size(profile->strings) + self->row_bytes +
         profile->n_parts * (sizeof *profile->parts + profile->n_events * sizeof(gint64)) +
         profile->n_functions * (sizeof *profile->functions + 2 * index_entry) +
         profile->n_locations * (sizeof *profile->locations + index_entry) +
         profile->n_edges * (sizeof *profile->edges + index_entry) +
         profile->nodes.length * sizeof *profile->nodes.nodes +
         profile->nodes.index.length * index_entry;
}

const GError *
ember_builder_get_error(const EmberBuilder *self)
{
  return self->error;
}

void
ember_builder_fail(EmberBuilder *self, EmberError code, const char *format, ...)
{
  va_list arguments;

  if (self->error != NULL)
    return;
  va_start(arguments, format);
  self->error = g_error_new_valist(EMBER_ERROR, code, format, arguments);
  va_end(arguments);
}

void
ember_builder_fail_overflow(EmberBuilder *self)
{
  ember_builder_fail(self, EMBER_ERROR_OVERFLOW,
                     _("the costs add up to more than 64 bits can hold"));
}

void
ember_builder_add_note(EmberBuilder *self, EmberText name, EmberText value)
{
  GArray *notes = self->profile->notes;
  const EmberNote note = { ember_builder_intern(self, name), ember_builder_intern(self, value) };

  if (notes->len >= EMBER_MAX_NOTES)
    return;
  for (guint i = 0; i < notes->len; i++) {
    if (memcmp(&g_array_index(notes, EmberNote, i), &note, sizeof note) == 0)
      return;
  }
  g_array_append_val(notes, note);
}

void
ember_builder_add_formula(EmberBuilder *self, EmberText name, EmberText title, EmberText formula)
{
  GArray *formulas = self->profile->formulas;
  const EmberFormula added = { ember_builder_intern(self, name), ember_builder_intern(self, title),
                               ember_builder_intern(self, formula) };

  for (guint i = 0; i < formulas->len; i++) {
    if (g_array_index(formulas, EmberFormula, i).name == added.name)
      return;
  }
  if (ember_builder_has_room(self, formulas->len, &ember_limit_formulas))
    g_array_append_val(formulas, added);
}

void
ember_builder_add_warning(EmberBuilder *self, const char *message)
{
  g_ptr_array_add(self->profile->warnings, g_utf8_make_valid(message, -1));
}

void
ember_builder_add_damage(EmberBuilder *self, const char *message)
{
  ember_builder_add_warning(self, message);
  g_ptr_array_add(self->profile->damage, g_utf8_make_valid(message, -1));
}

guint32
ember_builder_add_event(EmberBuilder *self, EmberText name, const char *unit)
{
  EmberProfile *profile = self->profile;
  EmberEvent added = {
    .name = ember_builder_intern(self, name),
    .title = ember_builder_intern(self, EMBER_TEXT("")),
    .unit = ember_builder_intern(self, ember_text(unit)),
  };

  for (guint32 event; (event = ember_profile_find_event(profile, added.name)) != EMBER_NONE;) {
    if (profile->events[event].unit == added.unit)
      return event;

    g_autofree char *longer = g_strdup_printf("%s (%s)", added.name, added.unit);

    added.name = ember_builder_intern(self, ember_text(longer));
  }
  if (!ember_builder_has_room(self, profile->n_events, &ember_limit_events))
    return 0;
  EMBER_RESERVE(profile->events, profile->n_events, self->events_capacity);
  profile->events[profile->n_events] = added;
  return profile->n_events++;
}

void
ember_builder_scale_part(EmberBuilder *self, EmberPartInfo *part, guint32 event, gint64 factor)
{
  for (guint table = 0; table < EMBER_N_PART_TABLES; table++) {
    const EmberRows *rows = ember_part_get_table(part, table);
    gint64 *costs = event < rows->n_costs ? rows->costs[event] : NULL;

    for (guint32 row = 0; costs != NULL && row < rows->length; row++) {
      if (__builtin_mul_overflow(costs[row], factor, &costs[row]))
        ember_builder_fail_overflow(self);
    }
  }
}

void
ember_builder_raise_scale(EmberBuilder *self, guint32 event, guint scale)
{
  EmberProfile *profile = self->profile;

  if (scale <= profile->events[event].scale)
    return;

  const gint64 factor = ember_power_of_ten(scale - profile->events[event].scale);

  profile->events[event].scale = scale;
  profile->events[event].period *= (double) factor;
  for (guint32 part = 0; part < profile->n_parts; part++) {
    ember_builder_scale_part(self, &profile->parts[part], event, factor);
    ember_cost_lines_scale(profile->parts[part].cost_lines, event, factor);
  }
}

void
ember_builder_clear_costs(EmberBuilder *self, guint32 part, guint32 event)
{
  ember_builder_scale_part(self, &self->profile->parts[part], event, 0);
  ember_cost_lines_scale(self->profile->parts[part].cost_lines, event, 0);
}

gboolean
ember_builder_parse_cost(EmberBuilder *self, guint32 event, EmberText text, gint64 *cost)
{
  const guint places = ember_decimal_count_places(text);
  const guint scale = MAX(self->profile->events[event].scale, MIN(places, EMBER_MAX_SCALE));

  if (!ember_decimal_parse(text, (int) scale, cost))
    return FALSE;
  ember_builder_raise_scale(self, event, scale);
  return TRUE;
}

guint32
ember_builder_add_part(EmberBuilder *self, EmberText key)
{
  EmberProfile *profile = self->profile;
  const char *empty = ember_builder_intern(self, EMBER_TEXT(""));
  char *interned = (char *) ember_builder_intern(self, key);
  const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(self->part_of_key, interned));

  if (known != 0)
    return known - 1;
  if (!ember_builder_has_room(self, profile->n_parts, &ember_limit_parts))
    return 0;

  EMBER_RESERVE(profile->parts, profile->n_parts, self->parts_capacity);
  profile->parts[profile->n_parts++] = (EmberPartInfo){
    .name = empty,
    .path = empty,
    .trigger = empty,
    .program = empty,
    .host = empty,
    .process_name = empty,
    .thread_name = empty,
    .start_time = EMBER_NO_TIME,
    .end_time = EMBER_NO_TIME,
  };
  g_ptr_array_add(self->part_keys, interned);
  if (key.length > 0)
    g_hash_table_insert(self->part_of_key, interned, GUINT_TO_POINTER(profile->n_parts));
  return profile->n_parts - 1;
}

EmberPartInfo *
ember_builder_get_part(EmberBuilder *self, guint32 part)
{
  return &self->profile->parts[part];
}

void
ember_builder_set_objects(EmberBuilder *self, GArray *objects)
{
  for (guint32 part = 0; part < self->profile->n_parts; part++) {
    g_clear_pointer(&self->profile->parts[part].objects, g_array_unref);
    self->profile->parts[part].objects = g_array_ref(objects);
  }
}

static int
compare_parts(gconstpointer left, gconstpointer right, gpointer unused)
{
  const EmberPartInfo *a = left;
  const EmberPartInfo *b = right;

  if (a->pid != b->pid)
    return EMBER_COMPARE(a->pid, b->pid);
  if (a->dump != b->dump)
    return EMBER_COMPARE(a->dump, b->dump);
  return EMBER_COMPARE(a->thread, b->thread);
}

void
ember_builder_sort_parts(EmberBuilder *self)
{
  EmberProfile *profile = self->profile;

  if (profile->n_parts > 1)
    g_qsort_with_data(profile->parts, (int) profile->n_parts, sizeof *profile->parts, compare_parts,
                      NULL);
  g_hash_table_remove_all(self->part_of_key);
  for (guint32 part = 0; part < profile->n_parts; part++)
    self->part_keys->pdata[part] = NULL;
}

static guint32 *
get_memo_entry(EmberRowMemo *memo, guint32 id)
{
  const guint32 old_capacity = memo->capacity;

  if (G_UNLIKELY(id >= old_capacity)) {
    memo->capacity = MAX(64, id + id / 2);
    memo->rows = ember_resize_array(memo->rows, memo->capacity, sizeof *memo->rows);
    memset(memo->rows + old_capacity, 0, (memo->capacity - old_capacity) * sizeof *memo->rows);
  }
  return &memo->rows[id];
}

static gboolean
is_function(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberFunctionInfo *a = key;
  const EmberFunctionInfo *b = (const EmberFunctionInfo *) records + id;

  if (a->name != b->name || a->file != b->file || a->object != b->object)
    return FALSE;
  if (((a->flags | b->flags) & EMBER_FUNCTION_BY_POSITION) == 0)
    return TRUE;
  return a->line == b->line && a->column == b->column;
}

static guint32
hash_function(const EmberFunctionInfo *function)
{
  const guint64 position = (function->flags & EMBER_FUNCTION_BY_POSITION) != 0
                               ? (guint64) function->line << 32 | function->column
                               : 0;
  const guint64 paths = ember_hash_pair((guintptr) function->file, (guintptr) function->object);

  return ember_hash_pair((guintptr) function->name, paths + position);
}

guint32
ember_builder_find_function(EmberBuilder *self, const EmberFunctionInfo *function)
{
  const EmberFunctionInfo *functions = self->profile->functions;
  const guint32 id =
      *get_memo_entry(&self->first_with_name, ember_strings_get_number(function->name)) - 1;

  if (id == EMBER_NONE || is_function(id, function, functions))
    return id;
  return ember_id_table_find(&self->function_index, hash_function(function), is_function, function,
                             functions);
}

/* Idle functions are known by name, so that they stay so in a converted profile. "Idle" is Dart's
 * tag. */
static gboolean
is_idle(const EmberFunctionInfo *function)
{
  static const char *const names[] = { "(idle)", "[idle]", "<idle>", NULL };

  if (function->flags & EMBER_FUNCTION_TAG)
    return g_str_equal(function->name, "Idle");
  return !g_ascii_isalnum(function->name[0]) && g_strv_contains(names, function->name);
}

guint32
ember_builder_add_interned_function(EmberBuilder *self, const EmberFunctionInfo *function)
{
  EmberProfile *profile = self->profile;
  EmberFunctionInfo added = *function;

  if (added.name[0] == '\0')
    added.name = ember_builder_intern(self, EMBER_TEXT(EMBER_UNKNOWN_FUNCTION));

  const guint32 id = ember_builder_find_function(self, &added);

  if (id != EMBER_NONE) {
    EmberFunctionInfo *known = &profile->functions[id];

    known->flags |= added.flags;
    if (known->line == 0) {
      known->line = added.line;
      known->column = added.column;
    }
    return id;
  }

  if (!ember_builder_has_room(self, profile->n_functions, &ember_limit_functions))
    return 0;
  if (profile->n_functions == self->functions_capacity) {
    EMBER_RESERVE(profile->functions, profile->n_functions, self->functions_capacity);
    self->whole_locations = g_renew(guint32, self->whole_locations, self->functions_capacity);
  }
  added.flags |= is_idle(&added) ? EMBER_FUNCTION_IDLE : 0;
  profile->functions[profile->n_functions] = added;
  self->whole_locations[profile->n_functions] = EMBER_NONE;

  guint32 *first = get_memo_entry(&self->first_with_name, ember_strings_get_number(added.name));

  if (*first == 0)
    *first = profile->n_functions + 1;
  else
    ember_id_table_insert(&self->function_index, hash_function(&added), profile->n_functions);
  return profile->n_functions++;
}

guint32
ember_builder_add_function(EmberBuilder *self, const EmberFunctionText *function)
{
  const EmberFunctionInfo interned = {
    .name = ember_builder_intern(self, function->name),
    .file = ember_builder_intern(self, function->file),
    .object = ember_builder_intern(self, function->object),
    .line = function->line,
    .column = function->column,
    .flags = function->flags,
  };

  return ember_builder_add_interned_function(self, &interned);
}

guint32
ember_builder_add_to_row(EmberBuilder *self, EmberRows *rows, EmberRowMemo *memo, guint32 id,
                         gint64 count, const gint64 *costs, guint32 n_costs)
{
  guint32 *last = memo != NULL ? get_memo_entry(memo, id) : NULL;
  guint32 row = last != NULL ? *last : EMBER_NONE;

  if (row >= rows->length || rows->ids[row] != id) {
    if (!ember_builder_has_room(self, self->n_rows, &ember_limit_rows))
      return EMBER_NONE;
    row = ember_rows_append(rows, id);
    self->n_rows++;
    self->row_bytes += sizeof(gint64) * (MAX(n_costs, rows->n_costs) + (memo != NULL ? 1 : 4));
    if (last != NULL)
      *last = row;
  }
  if (!ember_rows_add(rows, row, count, costs, n_costs))
    ember_builder_fail_overflow(self);
  return row;
}
