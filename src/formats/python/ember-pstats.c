/* Python's cProfile and profile modules. A file is one marshalled dictionary:
 *
 *   (file, line, name): (primitive calls, calls, self, inclusive, callers)
 *
 * where callers maps such a key to (calls, primitive calls, self, inclusive), or to a bare count.
 * The sampling profiler of Python 3.15 writes the same shape, and ends it with ("__sampled__",). */
#include "ember-marshal.h"
#include "ember-pstats-table.h"
#include "ember-reader.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  guint32 n_entries; /* of all dictionaries */

  /* Of the dictionary at hand. */
  EmberMarshal *marshal;
  EmberPstatsTable table;
  gboolean has_bare_counts;
} Pstats;

/* pyinstrument, which counts no calls, writes -1. */
static gboolean
get_count(EmberMarshalValue value, gint64 *count)
{
  if (value.type != EMBER_MARSHAL_INTEGER)
    return FALSE;
  *count = MAX(value.integer, 0);
  return TRUE;
}

static gboolean
get_nanoseconds(EmberMarshalValue seconds, gint64 *nanoseconds)
{
  const double limit = 0x1p63;
  double scaled = NAN;

  if (seconds.type == EMBER_MARSHAL_REAL)
    scaled = seconds.real * 1e9;
  else if (seconds.type == EMBER_MARSHAL_INTEGER)
    scaled = (double) seconds.integer * 1e9;
  if (!isless(fabs(scaled), limit))
    return FALSE;
  *nanoseconds = llround(scaled);
  return TRUE;
}

static gboolean
get_key(const Pstats *self, EmberMarshalValue tuple, EmberPstatsKey *key)
{
  const EmberMarshalValue file = ember_marshal_get_item(self->marshal, tuple, 0);
  const EmberMarshalValue line = ember_marshal_get_item(self->marshal, tuple, 1);
  const EmberMarshalValue name = ember_marshal_get_item(self->marshal, tuple, 2);

  if (file.type != EMBER_MARSHAL_STRING || name.type != EMBER_MARSHAL_STRING)
    return FALSE;
  *key = (EmberPstatsKey){
    .file = g_str_equal(file.string, "~") ? ember_builder_intern(self->builder, EMBER_TEXT(""))
                                          : file.string,
    .name = name.string,
    .line = line.type == EMBER_MARSHAL_INTEGER ? ember_to_position(line.integer) : 0,
  };
  return TRUE;
}

/* @callee is the last entry. */
static gboolean
read_caller(Pstats *self, EmberMarshalValue key, const EmberPstatsEntry *callee)
{
  const EmberMarshalValue value = ember_marshal_read(self->marshal);
  EmberPstatsCall call = { .callee = self->table.entries->len - 1 };

  if (!get_key(self, key, &call.caller))
    return FALSE;

  if (get_count(value, &call.count)) {
    /* Samples all cost the same. The profile module does not time calls, so each gets the mean. */
    call.cost = call.count < callee->calls
                    ? ember_share(callee->inclusive, call.count, callee->calls)
                    : callee->inclusive;
    self->has_bare_counts = TRUE;
  } else if (!get_count(ember_marshal_get_item(self->marshal, value, 0), &call.count) ||
             !get_nanoseconds(ember_marshal_get_item(self->marshal, value, 3), &call.cost)) {
    return FALSE;
  }
  g_array_append_val(self->table.calls, call);
  self->reader->held += sizeof call;
  return TRUE;
}

static gboolean
read_callers(Pstats *self, const EmberPstatsEntry *callee)
{
  if (ember_marshal_read(self->marshal).type != EMBER_MARSHAL_DICT)
    return FALSE;

  for (;;) {
    const EmberMarshalValue key = ember_marshal_read(self->marshal);

    if (key.type == EMBER_MARSHAL_DICT_END)
      return TRUE;
    if (!read_caller(self, key, callee))
      return FALSE;
  }
}

static gboolean
read_entry(Pstats *self, EmberMarshalValue key)
{
  EmberMarshal *marshal = self->marshal;
  const EmberMarshalValue head = ember_marshal_read_head(marshal);
  gint64 primitive_calls;
  EmberPstatsEntry entry;

  /* A flag about the whole file, not a function. */
  if (key.length == 1 && head.type == EMBER_MARSHAL_CONSTANT) {
    const EmberMarshalValue flag = ember_marshal_get_item(marshal, key, 0);

    self->table.is_sampled |=
        flag.type == EMBER_MARSHAL_STRING && g_str_equal(flag.string, "__sampled__");
    return TRUE;
  }

  if (head.type != EMBER_MARSHAL_OPEN_TUPLE || head.length != 5 ||
      !get_count(ember_marshal_read(marshal), &primitive_calls) ||
      !get_count(ember_marshal_read(marshal), &entry.calls) ||
      !get_nanoseconds(ember_marshal_read(marshal), &entry.self) ||
      !get_nanoseconds(ember_marshal_read(marshal), &entry.inclusive) ||
      !get_key(self, key, &entry.key))
    return FALSE;
  g_array_append_val(self->table.entries, entry);
  self->reader->held += sizeof entry;
  self->n_entries++;
  return read_callers(self, &entry);
}

static gboolean
read_entries(Pstats *self)
{
  if (ember_marshal_read(self->marshal).type != EMBER_MARSHAL_DICT)
    return FALSE;

  for (;;) {
    const EmberMarshalValue key = ember_marshal_read(self->marshal);

    if (key.type == EMBER_MARSHAL_DICT_END)
      return TRUE;
    if (key.type != EMBER_MARSHAL_TUPLE || !read_entry(self, key))
      return FALSE;
  }
}

static gboolean
report_damage(const Pstats *self, gboolean was_cut, GError **error)
{
  if (self->n_entries == 0)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_MALFORMED, "%s",
                             was_cut ? _("this cProfile file is cut off before its first function")
                                     : _("this is marshalled Python data, but not from cProfile"));
  if (was_cut)
    ember_reader_warn(self->reader,
                      ngettext("the file is cut off after %u function",
                               "the file is cut off after %u functions", self->n_entries),
                      self->n_entries);
  else
    ember_reader_warn(
        self->reader,
        ngettext("skipped all after %u function, as the next value is not one that cProfile writes",
                 "skipped all after %u functions, as the next value is not one that cProfile "
                 "writes",
                 self->n_entries),
        self->n_entries);
  return TRUE;
}

static gboolean
read_dictionary(Pstats *self, gboolean *was_cut)
{
  g_autoptr(EmberMarshal) marshal = ember_marshal_new(self->reader);
  gboolean is_whole;

  self->marshal = marshal;
  self->has_bare_counts = FALSE;
  ember_pstats_table_init(&self->table);
  is_whole = read_entries(self);
  *was_cut = ember_marshal_was_cut(marshal);
  if (self->table.entries->len > 0)
    ember_pstats_table_build(&self->table, self->builder);
  if (self->has_bare_counts && !self->table.is_sampled)
    ember_builder_add_note(self->builder, ember_text(_("Cost of calls")),
                           ember_text(_("Estimated from call counts, as the file has no others")));
  ember_pstats_table_clear(&self->table);
  self->marshal = NULL;
  return is_whole;
}

/* Passes over padding, and returns whether anything else follows. */
static gboolean
has_more(EmberStream *stream)
{
  for (EmberText rest; (rest = ember_stream_peek(stream, 1)).length > 0;
       ember_stream_skip(stream, 1)) {
    if (rest.data[0] != '\0' && !g_ascii_isspace(rest.data[0]))
      return TRUE;
  }
  return FALSE;
}

/* Files that were joined with cat are a part each. */
static gboolean
read_pstats(EmberReader *reader, GError **error)
{
  Pstats self = { .reader = reader, .builder = reader->builder };
  const EmberProfile *profile = ember_builder_get_profile(reader->builder);
  gboolean was_cut = FALSE;
  gboolean is_whole;

  ember_builder_add_event(self.builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  do
    is_whole = read_dictionary(&self, &was_cut);
  while (is_whole && has_more(reader->stream));
  for (guint32 part = 0; profile->n_parts > 1 && part < profile->n_parts; part++)
    profile->parts[part].dump = part + 1;
  return is_whole || report_damage(&self, was_cut, error);
}

/* A dictionary that is empty or whose first key is a tuple of three. */
static gboolean
sniff_pstats(EmberText head)
{
  const guint8 *bytes = (const guint8 *) head.data;
  const guint8 type_mask = 0x7f;

  if (head.length < 2 || (bytes[0] & type_mask) != '{')
    return FALSE;
  if (head.length == 2)
    return bytes[1] == '0';
  return ((bytes[1] & type_mask) == ')' || (bytes[1] & type_mask) == '(') && bytes[2] == 3;
}

const EmberFormat ember_format_pstats = {
  .id = "pstats",
  .title = "Python cProfile",
  .sniff = sniff_pstats,
  .read = read_pstats,
};
