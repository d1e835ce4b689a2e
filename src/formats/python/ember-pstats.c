/* Python's cProfile and profile modules. A file is one marshalled dictionary:
 *
 *   (file, line, name): (primitive calls, calls, self, inclusive, callers)
 *
 * where callers maps such a key to (calls, primitive calls, self, inclusive), or to a bare count.
 */
#include "ember-graph-builder.h"
#include "ember-marshal.h"
#include "ember-reader.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberMarshal *marshal;
  guint32 part;
  guint32 n_entries;
  gboolean estimated_calls;
} Pstats;

typedef struct {
  guint32 function;
  gint64 calls;
  gint64 self;
  gint64 inclusive;
} Entry;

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

/* Returns EMBER_NONE if @key names no function. */
static guint32
add_function(Pstats *self, EmberMarshalValue key)
{
  const EmberMarshalValue file = ember_marshal_get_item(self->marshal, key, 0);
  const EmberMarshalValue line = ember_marshal_get_item(self->marshal, key, 1);
  const EmberMarshalValue name = ember_marshal_get_item(self->marshal, key, 2);
  const char *none = ember_builder_intern(self->builder, EMBER_TEXT(""));
  EmberFunctionInfo function = { .file = none,
                                 .object = none,
                                 .flags = EMBER_FUNCTION_BY_POSITION };

  if (file.type != EMBER_MARSHAL_STRING || name.type != EMBER_MARSHAL_STRING)
    return EMBER_NONE;

  function.name = name.string;
  if (g_str_equal(file.string, "~") || file.string[0] == '\0')
    function.flags |= EMBER_FUNCTION_LIBRARY; /* built in */
  else
    function.file = file.string;
  if (line.type == EMBER_MARSHAL_INTEGER)
    function.line = ember_to_position(line.integer);
  return ember_builder_add_interned_function(self->builder, &function);
}

static gboolean
read_caller(Pstats *self, EmberMarshalValue key, const Entry *callee)
{
  const EmberMarshalValue value = ember_marshal_read(self->marshal);
  const EmberEdge edge = { add_function(self, key), callee->function };
  gint64 count;
  gint64 cost;

  if (edge.caller == EMBER_NONE)
    return FALSE;

  if (get_count(value, &count)) {
    /* The profile module does not time calls, so each gets the average. */
    cost = count < callee->calls ? ember_share(callee->inclusive, count, callee->calls)
                                 : callee->inclusive;
    self->estimated_calls = TRUE;
  } else if (!get_count(ember_marshal_get_item(self->marshal, value, 0), &count) ||
             !get_nanoseconds(ember_marshal_get_item(self->marshal, value, 3), &cost)) {
    return FALSE;
  }
  ember_builder_add_call(self->builder, self->part, edge, count, &cost, 1);
  return TRUE;
}

static gboolean
read_callers(Pstats *self, const Entry *callee)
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
  Entry entry;

  /* A flag about the whole file, not a function. */
  if (key.type == EMBER_MARSHAL_TUPLE && key.length == 1 && head.type == EMBER_MARSHAL_CONSTANT)
    return TRUE;

  if (head.type != EMBER_MARSHAL_OPEN_TUPLE || head.length != 5 ||
      !get_count(ember_marshal_read(marshal), &primitive_calls) ||
      !get_count(ember_marshal_read(marshal), &entry.calls) ||
      !get_nanoseconds(ember_marshal_read(marshal), &entry.self) ||
      !get_nanoseconds(ember_marshal_read(marshal), &entry.inclusive))
    return FALSE;
  entry.function = add_function(self, key);
  if (entry.function == EMBER_NONE)
    return FALSE;

  ember_builder_add_self_cost(self->builder, self->part, entry.function, &entry.self, 1);
  ember_builder_add_stated_cost(self->builder, self->part, entry.function, entry.calls,
                                &entry.inclusive, 1);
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
report_damage(const Pstats *self, GError **error)
{
  const gboolean was_cut = ember_marshal_was_cut(self->marshal);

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
read_pstats(EmberReader *reader, GError **error)
{
  g_autoptr(EmberMarshal) marshal = ember_marshal_new(reader);
  Pstats self = { .reader = reader, .builder = reader->builder, .marshal = marshal };
  gboolean is_whole;

  ember_builder_add_event(self.builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  self.part = ember_builder_add_part(self.builder, EMBER_TEXT(""));
  is_whole = read_entries(&self);
  if (self.estimated_calls)
    ember_builder_add_note(self.builder, ember_text(_("Cost of calls")),
                           ember_text(_("Estimated from call counts, as the file has no others")));
  return is_whole || report_damage(&self, error);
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
