/* Writes the Callgrind format, in the subset that KCachegrind and callgrind_annotate agree on: one
 * part, compressed names, absolute positions. */
#include "config.h"
#include "ember-accuracy-note.h"
#include "ember-callgrind-header.h"
#include "ember-callgrind-records.h"
#include "ember-decimal.h"
#include "ember-writer.h"

#include <glib/gi18n.h>

typedef struct {
  const EmberProfile *profile;
  GString *out;
  gboolean has_addresses;
  gboolean has_call_counts;
  guint32 *column_events;
  gint64 *totals; /* by event, unrounded */

  GHashTable *object_ids; /* by interned path */
  GHashTable *file_ids;
  guint8 *is_named;  /* by function: its name has been written */
  guint8 *has_twins; /* by function: only its position tells it from another */

  guint32 function;
  const char *object;
  const char *home_file;
  const char *file;
} Output;

/* The format has no escapes, so a line break in @text becomes a blank. */
static void
append_text(GString *out, const char *text)
{
  const gsize start = out->len;

  g_string_append(out, text);
  g_strdelimit(out->str + start, "\r\n", ' ');
}

static void
append_number(GString *out, const char *prefix, gint64 number)
{
  char buffer[EMBER_DECIMAL_SIZE];

  g_string_append(out, prefix);
  g_string_append(out, ember_decimal_format(buffer, number, 0));
}

static gint64
round_cost(const Output *self, guint32 event, gint64 cost)
{
  const gint64 one = ember_power_of_ten(self->profile->events[event].scale);

  return cost / one + (cost % one) * 2 / one;
}

/* The header */

static void
write_header_line(Output *self, const char *key, const char *value)
{
  g_string_append(self->out, key);
  append_text(self->out, value);
  g_string_append_c(self->out, '\n');
}

/* A name is one word, and an equals sign in it would begin a formula. */
static char *
name_event(const EmberEvent *event, GPtrArray *taken)
{
  GString *name = g_string_new(event->name[0] != '\0' ? event->name : "cost");

  g_strdelimit(name->str, " \t\r\n=", '_');
  while (g_ptr_array_find_with_equal_func(taken, name->str, g_str_equal, NULL))
    g_string_append_c(name, '_');
  return g_string_free(name, FALSE);
}

/* Readers take a unit from brackets at the end of the long name. */
static void
write_event(Output *self, const EmberEvent *event, const char *name)
{
  const char *title = event->title[0] != '\0' ? event->title : name;
  g_autofree char *ending = g_strdup_printf("%s)", event->unit);
  const gboolean needs_unit = event->unit[0] != '\0' &&
                              !g_str_equal(event->unit, EMBER_UNIT_COUNT) &&
                              !g_str_has_suffix(title, ending);
  g_autofree char *line = needs_unit ? g_strdup_printf("%s : %s (%s)", name, title, event->unit)
                                     : g_strdup_printf("%s : %s", name, title);

  write_header_line(self, "event: ", line);
}

static void
write_formulas(Output *self)
{
  for (guint at = 0; at < self->profile->formulas->len; at++) {
    const EmberFormula *formula = &g_array_index(self->profile->formulas, EmberFormula, at);
    g_autofree char *line = g_strdup_printf("%s = %s%s%s", formula->name, formula->formula,
                                            formula->title[0] != '\0' ? " : " : "", formula->title);

    write_header_line(self, "event: ", line);
  }
}

static void
write_events(Output *self)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new_null_terminated(0, g_free, TRUE);
  g_autofree char *line = NULL;

  for (guint32 column = 0; column < self->profile->n_events; column++) {
    const EmberEvent *event = &self->profile->events[self->column_events[column]];

    g_ptr_array_add(names, name_event(event, names));
    write_event(self, event, g_ptr_array_index(names, column));
  }
  write_formulas(self);
  line = g_strjoinv(" ", (char **) names->pdata);
  write_header_line(self, "events: ", line);
}

static void
write_header(Output *self)
{
  const EmberProfile *profile = self->profile;

  g_string_append(self->out,
                  "# callgrind format\nversion: 1\ncreator: emberscope " EMBER_VERSION "\n");
  if (profile->command[0] != '\0')
    write_header_line(self, "cmd: ", profile->command);
  for (guint at = 0; at < profile->notes->len; at++) {
    const EmberNote *note = &g_array_index(profile->notes, EmberNote, at);
    g_autofree char *line = g_strdup_printf("%s: %s", note->name, note->value);

    write_header_line(self, "desc: ", line);
  }
  if (!self->has_call_counts)
    write_header_line(self, "desc: ", EMBER_CALLGRIND_NO_COUNTS);
  if (self->has_addresses && (profile->features & EMBER_HAS_RUNTIME_ADDRESSES))
    write_header_line(self, "desc: ", EMBER_CALLGRIND_RUNTIME_ADDRESSES);
  for (guint32 column = 0; column < profile->n_events; column++) {
    const EmberEvent *event = &profile->events[self->column_events[column]];
    g_autofree char *note = ember_accuracy_note_format(column, event);

    if (event->accuracy != EMBER_ACCURACY_EXACT || event->kind >= EMBER_EVENT_LEAKED)
      write_header_line(self, "desc: ", note);
  }
  write_header_line(self, "positions: ", self->has_addresses ? "instr line" : "line");
  write_events(self);
}

/* Names */

static void
write_path(Output *self, const char *key, GHashTable *ids, const char *path)
{
  const guint known = GPOINTER_TO_UINT(g_hash_table_lookup(ids, path));
  const guint id = known != 0 ? known : g_hash_table_size(ids) + 1;

  g_string_append(self->out, key);
  append_number(self->out, "=(", id);
  g_string_append_c(self->out, ')');
  if (known == 0) {
    g_hash_table_insert(ids, (gpointer) path, GUINT_TO_POINTER(id));
    g_string_append_c(self->out, ' ');
    append_text(self->out, path[strspn(path, " \t\r\n")] != '\0' ? path : "???");
  }
  g_string_append_c(self->out, '\n');
}

static void
write_function(Output *self, const char *key, guint32 function)
{
  const EmberFunctionInfo *info = &self->profile->functions[function];

  g_string_append(self->out, key);
  append_number(self->out, "=(", (gint64) function + 1);
  g_string_append_c(self->out, ')');
  if (!self->is_named[function]) {
    self->is_named[function] = TRUE;
    g_string_append_c(self->out, ' ');
    append_text(self->out, info->name[strspn(info->name, " \t\r\n")] != '\0' ? info->name : "???");
    if (self->has_twins[function])
      append_number(self->out, ":", info->line);
    if (self->has_twins[function] && info->column != 0)
      append_number(self->out, ":", info->column);
  }
  g_string_append_c(self->out, '\n');
}

static gboolean
is_twin(guint32 id, gconstpointer key, gconstpointer functions)
{
  const EmberFunctionInfo *a = (const EmberFunctionInfo *) functions + id;
  const EmberFunctionInfo *b = key;

  return a->name == b->name && a->file == b->file && a->object == b->object;
}

/* Callgrind knows a function by name, file and object alone. */
static guint8 *
find_twins(const EmberProfile *profile)
{
  guint8 *has_twins = g_new0(guint8, profile->n_functions);
  g_auto(EmberIdTable) index = { 0 };

  for (guint32 id = 0; id < profile->n_functions; id++) {
    const EmberFunctionInfo *info = &profile->functions[id];
    const guint32 hash =
        ember_hash_pair((gsize) info->name, (gsize) info->file * 31 + (gsize) info->object);
    const guint32 first = ember_id_table_find(&index, hash, is_twin, info, profile->functions);

    if (first == EMBER_NONE)
      ember_id_table_insert(&index, hash, id);
    else
      has_twins[first] = has_twins[id] = TRUE;
  }
  return has_twins;
}

/* The body */

static void
enter_position(Output *self, const EmberCallgrindRecord *record)
{
  const EmberFunctionInfo *info = &self->profile->functions[record->function];

  if (record->function != self->function) {
    g_string_append_c(self->out, '\n');
    if (info->object != self->object)
      write_path(self, "ob", self->object_ids, info->object);
    if (info->file != self->home_file || info->file != self->file)
      write_path(self, "fl", self->file_ids, info->file);
    write_function(self, "fn", record->function);
    self->function = record->function;
    self->object = info->object;
    self->file = self->home_file = info->file;
  }
  if (record->position.file != self->file) {
    self->file = record->position.file;
    write_path(self, self->file == self->home_file ? "fe" : "fi", self->file_ids, self->file);
  }
}

static void
append_position(Output *self, const char *prefix, const EmberPosition *position)
{
  g_string_append(self->out, prefix);
  if (self->has_addresses)
    g_string_append_printf(self->out, "0x%" G_GINT64_MODIFIER "x ", position->address);
  append_number(self->out, "", position->line);
}

static void
write_call(Output *self, const EmberCallgrindRecord *call)
{
  const EmberFunctionInfo *callee = &self->profile->functions[call->target_function];

  if (callee->object != self->object)
    write_path(self, "cob", self->object_ids, callee->object);
  if (callee->file != self->file)
    write_path(self, "cfi", self->file_ids, callee->file);
  write_function(self, "cfn", call->target_function);
  /* callgrind_annotate takes the cost after "calls=0" for self cost. */
  append_number(self->out, "calls=", MAX(call->count, 1));
}

static void
write_jump(Output *self, const EmberCallgrindRecord *jump)
{
  if (jump->target.file != self->file)
    write_path(self, "jfi", self->file_ids, jump->target.file);
  if (jump->target_function != jump->function)
    write_function(self, "jfn", jump->target_function);
  append_number(self->out, jump->kind == EMBER_COST_LINE_JUMP ? "jump=" : "jcnd=", jump->count);
  if (jump->kind == EMBER_COST_LINE_BRANCH)
    append_number(self->out, "/", jump->executed);
}

/* What rounding takes from one self cost is carried on to the next, so the total is right. */
static gint64
take_self_cost(Output *self, guint32 event, gint64 cost)
{
  const gint64 before = round_cost(self, event, self->totals[event]);

  if (__builtin_add_overflow(self->totals[event], cost, &self->totals[event]))
    return round_cost(self, event, cost);
  return round_cost(self, event, self->totals[event]) - before;
}

static void
append_costs(Output *self, EmberCostLineKind kind, const gint64 *costs)
{
  gsize length = 0;

  for (guint32 column = 0; column < self->profile->n_events; column++) {
    const guint32 event = self->column_events[column];
    const gint64 cost = kind == EMBER_COST_LINE_SELF ? take_self_cost(self, event, costs[event])
                                                     : round_cost(self, event, costs[event]);

    append_number(self->out, " ", cost);
    if (cost != 0 || column == 0)
      length = self->out->len;
  }
  g_string_truncate(self->out, length);
}

static void
write_record(Output *self, const EmberCallgrindRecord *record, const gint64 *costs)
{
  enter_position(self, record);
  if (record->kind != EMBER_COST_LINE_SELF) {
    if (record->kind == EMBER_COST_LINE_CALL)
      write_call(self, record);
    else
      write_jump(self, record);
    append_position(self, " ", &record->target);
    g_string_append_c(self->out, '\n');
  }
  append_position(self, "", &record->position);
  if (record->kind == EMBER_COST_LINE_SELF || record->kind == EMBER_COST_LINE_CALL)
    append_costs(self, record->kind, costs);
  else
    g_string_append_c(self->out, ' '); /* callgrind_annotate wants a blank after a position */
  g_string_append_c(self->out, '\n');
}

static void
write_totals(Output *self)
{
  g_string_append(self->out, "\ntotals:");
  for (guint32 column = 0; column < self->profile->n_events; column++) {
    const guint32 event = self->column_events[column];

    append_number(self->out, " ", round_cost(self, event, self->totals[event]));
  }
  g_string_append_c(self->out, '\n');
}

/* Readers open on the first column, so the chosen event goes there. */
static guint32 *
order_columns(const EmberProfile *profile)
{
  guint32 *events = g_new(guint32, profile->n_events);

  for (guint32 column = 0; column < profile->n_events; column++)
    events[column] =
        column == 0 ? profile->default_event : column - (column <= profile->default_event ? 1 : 0);
  return events;
}

static void
write_callgrind(EmberWriting *writing)
{
  const EmberProfile *profile = writing->profile;
  g_autoptr(EmberCallgrindRecords) table = ember_callgrind_records_new(profile);
  g_autoptr(GHashTable) object_ids = g_hash_table_new(NULL, NULL);
  g_autoptr(GHashTable) file_ids = g_hash_table_new(NULL, NULL);
  g_autofree guint32 *column_events = order_columns(profile);
  g_autofree gint64 *totals = g_new0(gint64, profile->n_events);
  g_autofree guint8 *is_named = g_new0(guint8, profile->n_functions);
  g_autofree guint8 *has_twins = find_twins(profile);
  Output self = {
    .profile = profile,
    .out = writing->out,
    .has_addresses = (profile->features & EMBER_HAS_ADDRESSES) != 0,
    .has_call_counts = (profile->features & EMBER_HAS_CALL_COUNTS) != 0,
    .column_events = column_events,
    .totals = totals,
    .object_ids = object_ids,
    .file_ids = file_ids,
    .is_named = is_named,
    .has_twins = has_twins,
    .function = EMBER_NONE,
  };

  write_header(&self);
  for (guint32 at = 0; at < table->length && ember_writing_proceed(writing); at++) {
    const EmberCallgrindRecord *record = &table->records[at];

    write_record(&self, record, ember_callgrind_records_get_costs(table, record));
  }
  write_totals(&self);
}

const EmberWriter ember_writer_callgrind = {
  .id = "callgrind",
  .title = N_("Callgrind"),
  .extension = ".callgrind",
  .holds = EMBER_HOLDS_EVENTS | EMBER_HOLDS_UNITS | EMBER_HOLDS_CALL_COUNTS | EMBER_HOLDS_FILES |
           EMBER_HOLDS_OBJECTS | EMBER_HOLDS_LINES | EMBER_HOLDS_ADDRESSES | EMBER_HOLDS_JUMPS |
           EMBER_HOLDS_NEGATIVE_COSTS,
  .write = write_callgrind,
};
