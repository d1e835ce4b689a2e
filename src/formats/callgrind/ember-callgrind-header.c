#include "ember-callgrind-header.h"

#include "ember-accuracy-note.h"
#include "ember-accuracy.h"
#include "ember-decimal.h"
#include "ember-limits.h"
#include "ember-redaction.h"
#include "ember-words.h"

#include <glib/gi18n.h>

typedef struct {
  const char *spelling;
  const char *unit;
  gint64 tick_ns;
} Unit;

/* As they appear in brackets: "Time_(10ns)", "cpu(ms)", "sysTime (elapsed us)". */
static const Unit units[] = {
  { "ns", EMBER_UNIT_NANOSECONDS, 0 },
  { "nanoseconds", EMBER_UNIT_NANOSECONDS, 0 },
  { "10ns", "10ns", 10 },
  { "us", "us", 1000 },
  { "µs", "us", 1000 },
  { "ms", "ms", 1000000 },
  { "s", "s", 1000000000 },
  { "B", EMBER_UNIT_BYTES, 0 },
  { "bytes", EMBER_UNIT_BYTES, 0 },
  { "kB", "kB", 0 },
  { "MB", "MB", 0 },
  { "GB", "GB", 0 },
  { "samples", EMBER_UNIT_SAMPLES, 0 },
  { "count", EMBER_UNIT_COUNT, 0 },
};

typedef struct {
  const char *name;
  const char *title;
  const char *unit;                /* a spelling from the table above, or NULL for a count */
  EmberCallgrindProducer only_for; /* EMBER_CALLGRIND_BY_OTHER for any producer */
} KnownEvent;

static const KnownEvent known_events[] = {
  { "Ir", N_("Instructions executed") },
  { "Dr", N_("Data reads") },
  { "Dw", N_("Data writes") },
  { "I1mr", N_("L1 instruction misses") },
  { "D1mr", N_("L1 data read misses") },
  { "D1mw", N_("L1 data write misses") },
  { "I2mr", N_("L2 instruction misses") },
  { "D2mr", N_("L2 data read misses") },
  { "D2mw", N_("L2 data write misses") },
  { "ILmr", N_("Last-level instruction misses") },
  { "DLmr", N_("Last-level data read misses") },
  { "DLmw", N_("Last-level data write misses") },
  { "Bc", N_("Conditional branches") },
  { "Bcm", N_("Mispredicted conditional branches") },
  { "Bi", N_("Indirect branches") },
  { "Bim", N_("Mispredicted indirect branches") },
  { "Ge", N_("Global bus events") },
  { "sysCount", N_("System calls") },
  { "Time", N_("Time"), "us", EMBER_CALLGRIND_BY_XDEBUG },
  { "Memory", N_("Memory"), "bytes", EMBER_CALLGRIND_BY_XDEBUG },
  { "Time_(10ns)", N_("Time") },
  { "Memory_(bytes)", N_("Memory") },
  { "Ticks", N_("Time"), "us", EMBER_CALLGRIND_BY_YAPPI },
  /* pyprof2calltree and ruby-prof do not name themselves. */
  { "ns", N_("Time"), "ns" },
  { "wall_time", N_("Wall-clock time"), "us" },
  { "process_time", N_("Processor time"), "us" },
  { "allocations", N_("Allocations") },
  { "memory", N_("Memory"), "bytes" },
};

static const KnownEvent *
find_known_event(const EmberCallgrindHeader *self, const char *name)
{
  for (gsize at = 0; at < G_N_ELEMENTS(known_events); at++) {
    const KnownEvent *known = &known_events[at];

    if (g_str_equal(known->name, name) &&
        (known->only_for == EMBER_CALLGRIND_BY_OTHER || known->only_for == self->producer))
      return known;
  }
  return NULL;
}

static const Unit *
find_unit(EmberText spelling)
{
  for (gsize at = 0; at < G_N_ELEMENTS(units); at++) {
    if (ember_text_is(spelling, units[at].spelling))
      return &units[at];
  }
  return NULL;
}

/* The last word in the brackets that end @text, or nothing. */
static EmberText
get_bracketed_word(const char *text)
{
  const char *start = text != NULL ? strrchr(text, '(') : NULL;

  if (start == NULL || !g_str_has_suffix(start, ")"))
    return EMBER_TEXT("");
  if (strchr(start, ' ') != NULL)
    start = strrchr(start, ' ');
  return (EmberText){ start + 1, strlen(start) - 2 };
}

static const Unit *
get_unit(const EmberCallgrindHeader *self, const char *name)
{
  const KnownEvent *known = find_known_event(self, name);
  const Unit *unit = find_unit(get_bracketed_word(name));

  if (unit == NULL)
    unit = find_unit(get_bracketed_word(g_hash_table_lookup(self->titles, name)));
  if (unit == NULL && known != NULL)
    unit = find_unit(ember_text(known->unit));
  return unit != NULL ? unit : find_unit(EMBER_TEXT("count"));
}

/* Splits @text at the first @separator and trims both halves. Without one, @after is empty. */
static void
split(EmberText text, const char *separator, EmberText *before, EmberText *after)
{
  const char *end = text.data + text.length;
  const char *at = memmem(text.data, text.length, separator, strlen(separator));

  *before = ember_text_trim(ember_text_between(text.data, at != NULL ? at : end));
  *after = ember_text_trim(ember_text_between(at != NULL ? at + strlen(separator) : end, end));
}

/* "Name = formula : Long name", where either of the last two may be missing. */
static void
read_event(EmberCallgrindHeader *self, EmberText value)
{
  EmberText name;
  EmberText formula;
  EmberText title;

  /* Names that come from perf have colons of their own: "cycles:u". */
  split(value, ember_text_contains(value, " :") ? " :" : ":", &name, &title);
  split(name, "=", &name, &formula);
  if (name.length == 0)
    return;
  if (formula.length > 0)
    ember_builder_add_formula(self->builder, name, title, formula);
  else if (title.length > 0)
    g_hash_table_insert(self->titles, (gpointer) ember_builder_intern(self->builder, name),
                        (gpointer) ember_builder_intern(self->builder, title));
}

static gboolean
read_events(EmberCallgrindHeader *self, EmberText value, GError **error)
{
  EmberText word;

  g_ptr_array_set_size(self->column_names, 0);
  self->has_new_columns = TRUE;
  while ((word = ember_text_take_word(&value)).length > 0) {
    const char *name = ember_builder_intern(self->builder, word);

    if (self->column_names->len == EMBER_MAX_EVENTS) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT, _(ember_limit_events.message),
                  ember_limit_events.count);
      return FALSE;
    }
    if (g_ptr_array_find(self->column_names, name, NULL)) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, _("the event “%s” is listed twice"),
                  name);
      return FALSE;
    }
    g_ptr_array_add(self->column_names, (gpointer) name);
  }

  /* pprof does not name itself, but no other producer opens with just these two lines. */
  if (self->opens_with_addresses && self->n_lines == 1 && self->column_names->len == 1 &&
      g_str_has_suffix(g_ptr_array_index(self->column_names, 0), ")"))
    self->producer = EMBER_CALLGRIND_BY_PPROF;
  /* Nor does Cachegrind, and without its cache simulation it has no "desc:" lines either. */
  if (self->opens_with_command && self->n_lines == 1 && self->column_names->len > 0 &&
      g_str_equal(g_ptr_array_index(self->column_names, 0), "Ir"))
    self->producer = EMBER_CALLGRIND_BY_CACHEGRIND;
  return TRUE;
}

static void
read_creator(EmberCallgrindHeader *self, EmberText value)
{
  ember_builder_get_profile(self->builder)->producer = ember_builder_intern(self->builder, value);
  self->counts_are_placeholders = FALSE;
  if (ember_text_has_prefix(value, "callgrind-") || ember_text_has_prefix(value, "emberscope"))
    self->producer = EMBER_CALLGRIND_BY_CALLGRIND;
  else if (ember_text_has_prefix(value, "xdebug"))
    self->producer = EMBER_CALLGRIND_BY_XDEBUG;
  else if (ember_text_has_prefix(value, "yappi"))
    self->producer = EMBER_CALLGRIND_BY_YAPPI;
  else if (ember_text_has_prefix(value, "stackprof"))
    self->producer = EMBER_CALLGRIND_BY_STACKPROF;
  else
    self->producer = EMBER_CALLGRIND_BY_OTHER;
}

/* Only the first part's become notes: later ones repeat them, or are about themselves. */
static void
read_description(EmberCallgrindHeader *self, EmberText value)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  EmberText type;
  EmberText text;
  EmberAccuracyNote note;

  split(value, ":", &type, &text);
  if (self->n_lines == 0 && ember_text_is(type, "I1 cache"))
    self->producer = EMBER_CALLGRIND_BY_CACHEGRIND;

  if (ember_text_is(value, EMBER_CALLGRIND_NO_COUNTS))
    self->counts_are_placeholders = TRUE;
  else if (ember_text_is(value, EMBER_CALLGRIND_RUNTIME_ADDRESSES))
    profile->features |= EMBER_HAS_RUNTIME_ADDRESSES;
  else if (ember_accuracy_note_parse(value, &note))
    g_array_append_vals(self->accuracy_notes, &note, self->accuracy_notes->len < EMBER_MAX_EVENTS);
  else if (ember_text_is(type, "Trigger"))
    self->trigger = ember_builder_intern(self->builder, text);
  else if (text.length > 0 && !ember_text_is(type, "Timerange") && profile->n_parts == 0)
    ember_builder_add_note(self->builder, type, text);
}

static gint64
parse_id(EmberText value)
{
  gint64 id;

  return ember_decimal_parse(value, 0, &id) && id > 0 ? id : 0;
}

static void
read_command(EmberCallgrindHeader *self, EmberText value)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  g_autofree char *command = g_strndup(value.length > 0 ? value.data : "", value.length);

  if (profile->command[0] == '\0')
    profile->command = ember_builder_intern(self->builder, value);
  command[strcspn(command, " ")] = '\0';
  self->program = ember_builder_intern(self->builder, ember_text(ember_skip_folders(command)));
}

gboolean
ember_callgrind_header_read(EmberCallgrindHeader *self, EmberText key, EmberText value,
                            GError **error)
{
  gboolean understood = TRUE;

  self->opens_with_command |= self->n_lines == 0 && ember_text_is(key, "cmd");
  if (ember_text_is(key, "events"))
    understood = read_events(self, value, error);
  else if (ember_text_is(key, "event"))
    read_event(self, value);
  else if (ember_text_is(key, "creator"))
    read_creator(self, value);
  else if (ember_text_is(key, "desc"))
    read_description(self, value);
  else if (ember_text_is(key, "pid"))
    self->pid = parse_id(value);
  else if (ember_text_is(key, "thread"))
    self->thread = parse_id(value);
  else if (ember_text_is(key, "part"))
    self->dump = parse_id(value);
  else if (ember_text_is(key, "cmd"))
    read_command(self, value);
  else if (ember_text_is(key, "positions") && self->n_lines == 0)
    self->opens_with_addresses = ember_text_is(value, "instr line");
  self->n_lines++;
  return understood;
}

gboolean
ember_callgrind_header_starts_part(EmberText key)
{
  static const char *const keys[] = { "version", "creator", "pid",       "cmd",   "part",
                                      "thread",  "desc",    "positions", "events" };

  for (gsize at = 0; at < G_N_ELEMENTS(keys); at++) {
    if (ember_text_is(key, keys[at]))
      return TRUE;
  }
  return FALSE;
}

static void
add_events(EmberCallgrindHeader *self)
{
  g_array_set_size(self->column_events, 0);
  self->columns_are_events = TRUE;
  for (guint column = 0; column < self->column_names->len; column++) {
    const char *name = g_ptr_array_index(self->column_names, column);
    const Unit *unit = get_unit(self, name);
    const guint32 event = ember_builder_add_event(self->builder, ember_text(name), unit->unit);
    EmberEvent *events = ember_builder_get_profile(self->builder)->events;

    events[event].tick_ns = unit->tick_ns;
    g_array_append_val(self->column_events, event);
    self->columns_are_events &= event == column;
    if (self->producer == EMBER_CALLGRIND_BY_PPROF)
      ember_builder_count_samples(self->builder, event, 0);
    /* stackprof calls its samples "Instructions". */
    if (self->producer == EMBER_CALLGRIND_BY_STACKPROF)
      ember_accuracy_note_apply(&(EmberAccuracyNote){ column, EMBER_ACCURACY_SAMPLED, 1 },
                                &events[event]);
  }
  for (guint i = 0; i < self->accuracy_notes->len; i++) {
    const EmberAccuracyNote *note = &g_array_index(self->accuracy_notes, EmberAccuracyNote, i);

    if (note->column < self->column_events->len)
      ember_accuracy_note_apply(
          note, &ember_builder_get_profile(self->builder)
                     ->events[g_array_index(self->column_events, guint32, note->column)]);
  }
  g_array_set_size(self->accuracy_notes, 0);
}

guint32
ember_callgrind_header_add_part(EmberCallgrindHeader *self)
{
  const guint32 part = ember_builder_add_part(self->builder, EMBER_TEXT(""));
  EmberPartInfo *info = ember_builder_get_part(self->builder, part);

  /* A later part of the same process does not repeat the pid. */
  info->pid = self->pid;
  info->thread = self->thread;
  info->dump = self->dump;
  if (self->program != NULL)
    info->program = self->program;
  if (self->trigger != NULL)
    info->trigger = g_steal_pointer(&self->trigger);
  self->thread = 0;
  self->dump = 0;
  if (self->has_new_columns)
    add_events(self);
  self->has_new_columns = FALSE;
  return part;
}

/* Only the costs show where a program's path ends if it has a space. */
static void
complete_program(EmberCallgrindHeader *self)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);
  g_autofree char *program = ember_profile_find_spaced_program(profile);

  if (program == NULL || profile->n_parts == 0)
    return;

  const char *first_word = profile->parts[0].program;

  for (guint32 part = 0; part < profile->n_parts; part++) {
    if (profile->parts[part].program == first_word)
      profile->parts[part].program = ember_builder_intern(self->builder, ember_text(program));
  }
}

void
ember_callgrind_header_finish(EmberCallgrindHeader *self)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);

  complete_program(self);
  for (guint32 at = 0; at < profile->n_events; at++) {
    EmberEvent *event = &profile->events[at];
    const char *title = g_hash_table_lookup(self->titles, event->name);
    const KnownEvent *known = find_known_event(self, event->name);

    if (title == NULL && known != NULL)
      title = _(known->title);
    event->title = ember_builder_intern(self->builder, ember_text(title));
  }
}

void
ember_callgrind_header_init(EmberCallgrindHeader *self, EmberBuilder *builder)
{
  *self = (EmberCallgrindHeader){
    .builder = builder,
    .accuracy_notes = g_array_new(FALSE, FALSE, sizeof(EmberAccuracyNote)),
    .titles = g_hash_table_new(NULL, NULL),
    .column_names = g_ptr_array_new(),
    .column_events = g_array_new(FALSE, FALSE, sizeof(guint32)),
  };
}

void
ember_callgrind_header_clear(EmberCallgrindHeader *self)
{
  g_array_unref(self->accuracy_notes);
  g_hash_table_unref(self->titles);
  g_ptr_array_unref(self->column_names);
  g_array_unref(self->column_events);
}
