/* pprof's profile.proto. Names come after the samples that use them, so the file is held whole and
 * walked twice: once for its tables, and once for its samples. */
#include "ember-accuracy-note.h"
#include "ember-accuracy.h"
#include "ember-decimal.h"
#include "ember-limits.h"
#include "ember-pprof-fields.h"
#include "ember-pprof-tables.h"
#include "ember-pprof-units.h"
#include "ember-split.h"
#include "ember-trail.h"
#include "ember-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_LISTED_LABELS 20U
/* "pprof -diff_base -proto" gives the baseline's samples this label, and negates them. */
#define BASE_LABEL "pprof::base"

/* A sample type. */
typedef struct {
  EmberText message;
  guint32 event;
  gint64 factor; /* from its unit to the event's */
  double period; /* if the file states one in its unit, else 0 */
  double n_samples;
} Column;

/* A repeated field, whose values come packed, singly or both. */
typedef struct {
  guint64 *values;
  guint32 length;
  guint32 capacity;
} Numbers;

/* A label to split by. */
typedef struct {
  gboolean is_found; /* in any sample */
  EmberText value;   /* in the sample at hand; without data if that has none */
  char digits[EMBER_DECIMAL_SIZE];
} SplitLabel;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberPprofTables *tables;
  guint64 settings[N_PROFILE_FIELDS];
  GArray *columns;
  EmberText period_type;
  gboolean has_baseline;
  GArray *accuracy_notes; /* EmberAccuracyNote */

  /* The sample at hand. */
  Numbers locations;
  Numbers values;
  GString *label;
  gboolean is_base;
  EmberTrail trail;
  gint64 costs[EMBER_MAX_EVENTS];

  GStrv split_keys;
  SplitLabel *split_labels; /* one for each of those */
  GPtrArray *labels;        /* the keys so far, interned */
} Pprof;

static EmberText
get_string(const Pprof *self, guint64 index)
{
  return ember_pprof_tables_get_string(self->tables, index);
}

/* Makes the start of @rest the place in warnings. */
static void
point_at(const Pprof *self, EmberText whole, EmberText rest)
{
  self->reader->offset = (guint64) (rest.data - whole.data);
}

static gboolean
can_go_on(const Pprof *self)
{
  return ember_stream_check(self->reader->stream);
}

static void
add_column(Pprof *self, EmberText message)
{
  const Column column = { .message = message };

  if (ember_builder_has_room(self->builder, self->columns->len, &ember_limit_events))
    g_array_append_val(self->columns, column);
}

/* What the fields so far show of a second profile behind the first. Their ids and strings would
 * mix. */
typedef struct {
  gboolean has_time;
  gboolean has_samples; /* after a sample type */
  gboolean types_resume;
  guint n_empty_strings;
} Seams;

static gboolean
shows_second_profile(Seams *self, const EmberProtoField *field, gboolean has_types)
{
  if (field->number == PROFILE_TIME && self->has_time)
    return TRUE;
  self->has_time |= field->number == PROFILE_TIME && field->value != 0;
  self->has_samples |= field->number == PROFILE_SAMPLE && has_types;
  self->types_resume |= field->number == PROFILE_SAMPLE_TYPE && self->has_samples;
  self->n_empty_strings += field->number == PROFILE_STRING && field->bytes.length == 0;
  return self->types_resume && self->n_empty_strings > 1;
}

/* Returns as much of @whole as is one sound profile. */
static EmberText
read_tables(Pprof *self, EmberText whole, GError **error)
{
  EmberText rest = whole;
  EmberProtoField field;
  Seams seams = { 0 };

  for (; can_go_on(self) && ember_proto_take_field(&rest, &field); point_at(self, whole, rest)) {
    if (shows_second_profile(&seams, &field, self->columns->len > 0)) {
      ember_reader_fail(self->reader, error, EMBER_ERROR_MALFORMED,
                        _("this is several pprof profiles run together, which cannot be told "
                          "apart. Open the separate files instead."));
      return (EmberText){ 0 };
    }
    if (field.number < N_PROFILE_FIELDS)
      self->settings[field.number] = field.value;
    if (field.number == PROFILE_SAMPLE_TYPE)
      add_column(self, field.bytes);
    if (field.number == PROFILE_PERIOD_TYPE)
      self->period_type = field.bytes;
    ember_pprof_tables_add(self->tables, &field);
  }
  if (rest.length > 0)
    ember_reader_warn(self->reader,
                      _("the profile is damaged or cut off, and the last %u bytes "
                        "were skipped"),
                      (guint) rest.length);
  return ember_text_between(whole.data, rest.data);
}

static const char *
choose_unit(const Pprof *self, EmberText type, EmberText unit)
{
  const char *known = ember_pprof_find_unit(unit).unit;

  if (known != NULL)
    return known;
  if (unit.length == 0 || ember_text_is(unit, "count"))
    return ember_text_is(type, "samples") ? EMBER_UNIT_SAMPLES : EMBER_UNIT_COUNT;
  return ember_builder_intern(self->builder, unit);
}

static void
add_events(Pprof *self)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  const EmberText wanted = get_string(self, self->settings[PROFILE_DEFAULT_TYPE]);
  gboolean has_default = FALSE;

  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = &g_array_index(self->columns, Column, i);
    guint64 fields[N_VALUE_TYPE_FIELDS];
    EmberText type;
    EmberText unit;

    ember_proto_get_numbers(column->message, fields, N_VALUE_TYPE_FIELDS);
    type = get_string(self, fields[VALUE_TYPE_NAME]);
    unit = get_string(self, fields[VALUE_TYPE_UNIT]);
    column->factor = ember_pprof_find_unit(unit).factor;
    if (type.length > 0)
      column->event = ember_builder_add_event(self->builder, type, choose_unit(self, type, unit));
    /* Columns without a name, or with the same name, are still separate costs. */
    if (profile->n_events == i) {
      g_autofree char *name = g_strdup_printf("%.*s#%u", (int) type.length, type.data, i + 1);

      column->event =
          ember_builder_add_event(self->builder, ember_text(name), choose_unit(self, type, unit));
    }
    if (ember_text_has_prefix(type, "inuse_"))
      profile->events[column->event].kind = EMBER_EVENT_HELD;
    if (!has_default)
      profile->default_event = column->event;
    has_default |= wanted.length > 0 && wanted.length == type.length &&
                   memcmp(wanted.data, type.data, type.length) == 0;
  }
}

/* The period is stated once, and holds for the columns in its unit. */
static void
find_periods(Pprof *self)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);
  guint64 fields[N_VALUE_TYPE_FIELDS];
  EmberText unit;

  ember_proto_get_numbers(self->period_type, fields, N_VALUE_TYPE_FIELDS);
  unit = get_string(self, fields[VALUE_TYPE_UNIT]);
  for (guint i = 0; unit.length > 0 && i < self->columns->len; i++) {
    Column *column = &g_array_index(self->columns, Column, i);

    if (g_str_equal(profile->events[column->event].unit, choose_unit(self, EMBER_TEXT(""), unit)))
      column->period = (double) (gint64) self->settings[PROFILE_PERIOD] *
                       (double) ember_pprof_find_unit(unit).factor;
  }
}

/* Where a column counts the samples, the loader does better than the stated period. A heap profile
 * has none, and its count of objects stands before their bytes and rests on the same samples. */
static void
settle_accuracy(const Pprof *self)
{
  const EmberProfile *profile = ember_builder_get_profile(self->builder);
  const gboolean counts_samples = ember_profile_find_event(profile, "samples") != EMBER_NONE;

  for (guint i = 0; !counts_samples && i < self->columns->len; i++) {
    const Column *column = &g_array_index(self->columns, Column, i);
    const gboolean is_heap = g_str_equal(profile->events[column->event].unit, EMBER_UNIT_BYTES);

    if (column->n_samples == 0)
      continue;
    ember_builder_count_samples(self->builder, column->event, column->n_samples);
    if (is_heap && i > 0 && g_str_equal(profile->events[column[-1].event].unit, EMBER_UNIT_COUNT))
      ember_builder_count_samples(self->builder, column[-1].event, column->n_samples);
  }
  for (guint i = 0; i < self->accuracy_notes->len; i++) {
    const EmberAccuracyNote *note = &g_array_index(self->accuracy_notes, EmberAccuracyNote, i);

    ember_accuracy_note_apply(
        note, &profile->events[g_array_index(self->columns, Column, note->column).event]);
  }
}

static void
describe_run(const Pprof *self)
{
  const gint64 duration = (gint64) self->settings[PROFILE_DURATION];
  const gint64 time = (gint64) self->settings[PROFILE_TIME];
  g_autoptr(GDateTime) date = time > 0 ? g_date_time_new_from_unix_utc(time / 1000000000) : NULL;
  g_autofree char *date_text = date != NULL ? g_date_time_format_iso8601(date) : NULL;
  char seconds[EMBER_DECIMAL_SIZE];

  ember_builder_get_profile(self->builder)->command =
      ember_builder_intern(self->builder, ember_pprof_tables_get_program(self->tables));
  if (date_text != NULL)
    ember_builder_add_note(self->builder, EMBER_TEXT("time"), ember_text(date_text));
  if (duration > 0)
    ember_builder_add_note(self->builder, EMBER_TEXT("duration in seconds"),
                           ember_text(ember_decimal_format(seconds, duration / 1000000, 3)));
}

static void
append_number(Numbers *numbers, guint64 value)
{
  /* One more than the limit, for the caller to notice. */
  if (numbers->length > EMBER_MAX_DEPTH)
    return;
  EMBER_RESERVE(numbers->values, numbers->length, numbers->capacity);
  numbers->values[numbers->length++] = value;
}

static gboolean
append_numbers(Numbers *numbers, EmberProtoField field)
{
  if (!field.has_bytes)
    append_number(numbers, field.value);
  while (ember_proto_take_varint(&field.bytes, &field.value))
    append_number(numbers, field.value);
  return field.bytes.length == 0;
}

/* pprof shows no comment that begins with "#". This program's exports have some. */
static void
read_comment(Pprof *self, EmberText comment)
{
  const EmberText hidden =
      ember_text_has_prefix(comment, "#") ? ember_text_drop(comment, 1) : EMBER_TEXT("");
  EmberAccuracyNote note;

  if (ember_text_has_prefix(hidden, "emberscope "))
    ember_builder_get_profile(self->builder)->producer =
        ember_builder_intern(self->builder, hidden);
  else if (!ember_accuracy_note_parse(hidden, &note))
    ember_builder_add_note(self->builder, EMBER_TEXT("comment"), comment);
  else if (note.column < self->columns->len && self->accuracy_notes->len < EMBER_MAX_EVENTS)
    g_array_append_val(self->accuracy_notes, note);
}

static void
read_comments(Pprof *self, EmberProtoField field)
{
  self->values.length = 0;
  append_numbers(&self->values, field);
  for (guint32 i = 0; i < self->values.length; i++)
    read_comment(self, get_string(self, self->values.values[i]));
}

static void
note_label(const Pprof *self, EmberText key)
{
  const char *name = ember_builder_intern(self->builder, key);

  if (self->labels->len < MAX_LISTED_LABELS && !g_ptr_array_find(self->labels, name, NULL)) {
    g_ptr_array_add(self->labels, (gpointer) name);
    ember_builder_add_note(self->builder, EMBER_TEXT(EMBER_NOTE_LABEL), key);
  }
}

/* Keeps the first value of each label to split by. */
static void
read_label(Pprof *self, EmberText message)
{
  guint64 fields[N_LABEL_FIELDS];
  EmberText key;

  ember_proto_get_numbers(message, fields, N_LABEL_FIELDS);
  key = get_string(self, fields[LABEL_KEY]);
  if (ember_text_is(key, BASE_LABEL)) {
    self->is_base = ember_text_is(get_string(self, fields[LABEL_STRING]), "true");
    self->has_baseline |= self->is_base;
    return;
  }
  note_label(self, key);
  for (guint i = 0; self->split_keys[i] != NULL; i++) {
    SplitLabel *label = &self->split_labels[i];

    if (label->value.data != NULL || !ember_text_is(key, self->split_keys[i]))
      continue;
    label->value =
        fields[LABEL_STRING] != 0
            ? get_string(self, fields[LABEL_STRING])
            : ember_text(ember_decimal_format(label->digits, (gint64) fields[LABEL_NUMBER], 0));
    label->is_found = TRUE;
  }
}

/* The baseline's parts start inactive. */
static guint32
add_part(const Pprof *self)
{
  const char *name;
  guint32 part;

  g_string_truncate(self->label, 0);
  for (guint i = 0; self->split_keys[i] != NULL; i++)
    ember_split_append_value(self->label, self->split_keys[i], self->split_labels[i].value);
  name = ember_builder_intern(self->builder, ember_text(self->label->str));
  g_string_prepend_c(self->label, self->is_base ? '-' : '+');
  part = ember_builder_add_part(self->builder, ember_text(self->label->str));
  ember_builder_get_part(self->builder, part)->name = name;
  ember_builder_get_part(self->builder, part)->starts_inactive = self->is_base;
  return part;
}

static int
compare_runs(gconstpointer a, gconstpointer b, gpointer unused)
{
  return EMBER_COMPARE(((const EmberPartInfo *) a)->run, ((const EmberPartInfo *) b)->run);
}

/* The parts get the names and the order that those of differential folded stacks have. */
static void
name_sides(const Pprof *self)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);

  for (guint32 index = 0; index < profile->n_parts; index++) {
    EmberPartInfo *part = &profile->parts[index];
    g_autofree char *name = g_strconcat(part->starts_inactive ? "Before" : "After",
                                        part->name[0] != '\0' ? ", " : "", part->name, NULL);

    part->run = part->starts_inactive ? 0 : 1;
    part->name = ember_builder_intern(self->builder, ember_text(name));
  }
  profile->features |= EMBER_HAS_BASELINE;
  if (profile->n_parts > 1)
    g_qsort_with_data(profile->parts, (int) profile->n_parts, sizeof *profile->parts, compare_runs,
                      NULL);
}

/* A dropped frame takes all that it calls with it, but only below one that stays. */
static guint32
add_stack(Pprof *self)
{
  gboolean has_kept_frame = FALSE;

  ember_trail_restart(&self->trail);
  for (guint32 i = self->locations.length; i-- > 0;) {
    guint32 n_frames = 0;
    const EmberPprofFrame *frames =
        ember_pprof_tables_get_frames(self->tables, self->locations.values[i], &n_frames);

    if (!ember_builder_has_room(self->builder, (gsize) self->trail.depth + n_frames - 1,
                                &ember_limit_depth))
      break;
    while (n_frames-- > 0) {
      if (frames[n_frames].dropped && has_kept_frame)
        return ember_trail_get_node(&self->trail);
      has_kept_frame |= !frames[n_frames].dropped;
      ember_trail_step(&self->trail, self->builder, frames[n_frames].location);
    }
  }
  return ember_trail_get_node(&self->trail);
}

/* Returns whether the sample has any cost. */
static gboolean
convert_values(Pprof *self)
{
  gboolean has_cost = FALSE;

  if (self->values.length != self->columns->len)
    ember_reader_warn(self->reader, _("a sample has %u values for %u sample types"),
                      self->values.length, self->columns->len);
  for (guint i = 0; i < self->columns->len; i++) {
    Column *column = &g_array_index(self->columns, Column, i);
    const gint64 factor = self->is_base ? -column->factor : column->factor;
    const gint64 value = i < self->values.length ? (gint64) self->values.values[i] : 0;

    if (__builtin_mul_overflow(value, factor, &self->costs[column->event]))
      ember_builder_fail(self->builder, EMBER_ERROR_OVERFLOW,
                         _("a time or a size is more than 64 bits can hold"));
    if (value != 0 && column->period > 0)
      column->n_samples += MAX(1, fabs((double) self->costs[column->event]) / column->period);
    has_cost |= value != 0;
  }
  return has_cost;
}

static void
read_sample(Pprof *self, EmberText message)
{
  EmberSample sample = { .costs = self->costs,
                         .n_costs = ember_builder_get_profile(self->builder)->n_events };
  gboolean sound = TRUE;
  EmberProtoField field;

  self->locations.length = self->values.length = 0;
  self->is_base = FALSE;
  for (guint i = 0; self->split_keys[i] != NULL; i++)
    self->split_labels[i].value = (EmberText){ 0 };
  while (ember_proto_take_field(&message, &field)) {
    if (field.number == SAMPLE_LOCATION)
      sound &= append_numbers(&self->locations, field);
    else if (field.number == SAMPLE_VALUE)
      sound &= append_numbers(&self->values, field);
    else if (field.number == SAMPLE_LABEL)
      read_label(self, field.bytes);
  }
  if (!sound || message.length > 0) {
    ember_reader_warn(self->reader, _("skipped a damaged sample"));
  } else if (convert_values(self)) {
    sample.part = add_part(self);
    sample.node = add_stack(self);
    ember_builder_add_sample(self->builder, &sample);
  }
}

static void
read_samples(Pprof *self, EmberText whole)
{
  EmberText rest = whole;
  EmberProtoField field;

  for (; can_go_on(self) && ember_proto_take_field(&rest, &field); point_at(self, whole, rest)) {
    if (field.number == PROFILE_SAMPLE)
      read_sample(self, field.bytes);
    else if (field.number == PROFILE_COMMENT)
      read_comments(self, field);
  }
}

static gboolean
check_split_labels(Pprof *self, GError **error)
{
  const char *split_by = NULL; /* the first that no sample has */
  g_autofree char *name = NULL;
  g_autofree char *labels = NULL;

  for (guint i = 0; split_by == NULL && self->split_keys[i] != NULL; i++)
    split_by = self->split_labels[i].is_found ? NULL : self->split_keys[i];
  if (split_by == NULL || !can_go_on(self))
    return TRUE;
  name = ember_describe_path(self->reader->path);
  g_ptr_array_add(self->labels, NULL);
  labels = g_strjoinv(", ", (char **) self->labels->pdata);
  if (labels[0] != '\0')
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s: no sample has the label “%s”. Its labels are: %s."), name, split_by, labels);
  else
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("%s: it cannot be split by “%s”, as its samples have no labels."), name,
                split_by);
  return FALSE;
}

static void
pprof_clear(Pprof *self)
{
  ember_pprof_tables_free(self->tables);
  g_array_unref(self->columns);
  g_array_unref(self->accuracy_notes);
  g_free(self->locations.values);
  g_free(self->values.values);
  g_string_free(self->label, TRUE);
  ember_trail_clear(&self->trail);
  g_ptr_array_unref(self->labels);
  g_strfreev(self->split_keys);
  g_free(self->split_labels);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Pprof, pprof_clear)

static gboolean
read_pprof(EmberReader *reader, GError **error)
{
  g_auto(Pprof) self = {
    .reader = reader,
    .builder = reader->builder,
    .tables = ember_pprof_tables_new(reader),
    .columns = g_array_new(FALSE, FALSE, sizeof(Column)),
    .accuracy_notes = g_array_new(FALSE, FALSE, sizeof(EmberAccuracyNote)),
    .label = g_string_new(NULL),
    .labels = g_ptr_array_new(),
    .split_keys = ember_split_parse(reader->options->split_by),
  };
  const EmberText sound = read_tables(&self, ember_stream_peek_all(reader->stream), error);

  if (sound.data == NULL)
    return FALSE;
  self.split_labels = g_new0(SplitLabel, g_strv_length(self.split_keys) + 1);
  reader->offset = 0;
  add_events(&self);
  find_periods(&self);
  describe_run(&self);
  ember_pprof_tables_set_pruning(self.tables, self.settings[PROFILE_DROP_FRAMES],
                                 self.settings[PROFILE_KEEP_FRAMES]);
  read_samples(&self, sound);
  ember_pprof_tables_finish(self.tables);
  settle_accuracy(&self);
  if (self.has_baseline)
    name_sides(&self);
  return check_split_labels(&self, error);
}

/* Whether @message has fields, all sound and numbered below @n_fields. */
static gboolean
has_only_fields_below(EmberText message, guint n_fields, gboolean may_have_bytes)
{
  const gboolean has_fields = message.length > 0;
  EmberProtoField field;

  while (ember_proto_take_field(&message, &field)) {
    if (field.number >= n_fields || (field.has_bytes && !may_have_bytes))
      return FALSE;
  }
  return has_fields && message.length == 0;
}

static gboolean
is_binary(EmberText bytes)
{
  for (gsize i = 0; i < bytes.length; i++) {
    if (g_ascii_iscntrl(bytes.data[i]) && !g_ascii_isspace(bytes.data[i]))
      return TRUE;
  }
  return FALSE;
}

/* There is no signature, so it takes a sample type or several other records. Text can parse as
 * those by chance. */
static gboolean
sniff_pprof(EmberText head)
{
  const char *start = head.data;
  guint n_records = 0;
  EmberProtoField field;

  while (n_records < 8 && ember_proto_take_field(&head, &field)) {
    if (field.number == PROFILE_SAMPLE_TYPE && field.bytes.length > 0)
      return has_only_fields_below(field.bytes, N_VALUE_TYPE_FIELDS, FALSE);
    if (field.number >= PROFILE_SAMPLE && field.number <= PROFILE_FUNCTION)
      n_records += has_only_fields_below(field.bytes, N_FUNCTION_FIELDS, TRUE);
    else if (field.number == PROFILE_STRING && (n_records > 0 || field.bytes.length == 0))
      n_records++;
    else if (field.number > N_PROFILE_FIELDS)
      return FALSE;
  }
  return n_records >= 8 && is_binary(ember_text_between(start, head.data));
}

const EmberFormat ember_format_pprof = {
  .id = "pprof",
  .title = N_("pprof"),
  .recording_advice = N_("Add the names with “go tool pprof -proto PROGRAM PROFILE > named.pb.gz”, "
                         "using the program as it was built, not stripped. Go 1.23 and later keep "
                         "deeper stacks with GODEBUG=profstackdepth=1024."),
  .sniff = sniff_pprof,
  .read = read_pprof,
};
