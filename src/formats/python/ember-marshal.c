#include "ember-marshal.h"

#include "ember-limits.h"

/* On a type byte: later values may refer to this one. */
#define REFERABLE 0x80U
#define LONG_DIGIT_BITS 15
#define LONG_MAX_DIGITS 5
#define TUPLE_MAX_ITEMS 16

struct _EmberMarshal {
  EmberReader *reader;
  GArray *referable; /* EmberMarshalValue, by slot */
  GArray *interned;  /* EmberMarshalValue: Python 2 numbers its interned strings apart */
  GArray *items;     /* EmberMarshalValue, of all tuples */
  gboolean was_cut;
};

static const EmberMarshalValue broken = { .type = EMBER_MARSHAL_BROKEN };

EmberMarshal *
ember_marshal_new(EmberReader *reader)
{
  EmberMarshal *self = g_new0(EmberMarshal, 1);

  self->reader = reader;
  self->referable = g_array_new(FALSE, FALSE, sizeof(EmberMarshalValue));
  self->interned = g_array_new(FALSE, FALSE, sizeof(EmberMarshalValue));
  self->items = g_array_new(FALSE, FALSE, sizeof(EmberMarshalValue));
  return self;
}

void
ember_marshal_free(EmberMarshal *self)
{
  g_array_unref(self->referable);
  g_array_unref(self->interned);
  g_array_unref(self->items);
  g_free(self);
}

gboolean
ember_marshal_was_cut(const EmberMarshal *self)
{
  return self->was_cut;
}

static void
keep(EmberMarshal *self, GArray *table, EmberMarshalValue value)
{
  g_array_append_val(table, value);
  self->reader->held += sizeof value;
}

/* The bytes last until the next read. At the end of the input there are none. */
static EmberText
take_bytes(EmberMarshal *self, gsize length)
{
  const EmberText window = ember_stream_peek(self->reader->stream, length);

  if (self->was_cut || window.length < length) {
    self->was_cut = TRUE;
    return (EmberText){ 0 };
  }
  ember_stream_skip(self->reader->stream, length);
  return (EmberText){ window.data, length };
}

static guint64
take_unsigned(EmberMarshal *self, gsize size)
{
  const EmberText bytes = take_bytes(self, size);
  guint64 value = 0;

  for (gsize i = 0; i < bytes.length; i++)
    value |= (guint64) (guint8) bytes.data[i] << (8 * i);
  return value;
}

static EmberMarshalValue
make_integer(gint64 integer)
{
  return (EmberMarshalValue){ .type = EMBER_MARSHAL_INTEGER, .integer = integer };
}

static EmberMarshalValue
read_long(EmberMarshal *self)
{
  const gint64 signed_length = (gint32) take_unsigned(self, 4);
  const gint64 n_digits = ABS(signed_length);
  unsigned __int128 magnitude = 0;

  if (n_digits > LONG_MAX_DIGITS)
    return broken;
  for (gint64 i = 0; i < n_digits; i++)
    magnitude += (unsigned __int128) take_unsigned(self, 2) << (LONG_DIGIT_BITS * i);
  if (magnitude > G_MAXINT64)
    return broken;
  return make_integer(signed_length < 0 ? -(gint64) magnitude : (gint64) magnitude);
}

static EmberMarshalValue
read_double(EmberMarshal *self)
{
  const guint64 bits = take_unsigned(self, sizeof bits);
  EmberMarshalValue value = { .type = EMBER_MARSHAL_REAL };

  memcpy(&value.real, &bits, sizeof bits);
  return value;
}

static EmberMarshalValue
read_string(EmberMarshal *self, gsize length_size)
{
  const guint64 length = take_unsigned(self, length_size);

  if (length > EMBER_MAX_LINE_BYTES)
    return broken;
  return (EmberMarshalValue){
    .type = EMBER_MARSHAL_STRING,
    .string = ember_builder_intern(self->reader->builder, take_bytes(self, length)),
  };
}

static EmberMarshalValue
read_decimal(EmberMarshal *self)
{
  const double real = g_ascii_strtod(read_string(self, 1).string, NULL);

  return (EmberMarshalValue){ .type = EMBER_MARSHAL_REAL, .real = real };
}

static EmberMarshalValue
read_interned_string(EmberMarshal *self)
{
  const EmberMarshalValue value = read_string(self, 4);

  keep(self, self->interned, value);
  return value;
}

/* Only complete values can be repeated: the contents of an open container are not kept. */
static EmberMarshalValue
read_reference(EmberMarshal *self, const GArray *table)
{
  const guint64 slot = take_unsigned(self, 4);
  const EmberMarshalValue value =
      slot < table->len ? g_array_index(table, EmberMarshalValue, slot) : broken;

  return value.type <= EMBER_MARSHAL_TUPLE ? value : broken;
}

static EmberMarshalValue
read_payload(EmberMarshal *self, char code)
{
  switch (code) {
  case 'N':
  case 'T':
  case 'F':
    return (EmberMarshalValue){ .type = EMBER_MARSHAL_CONSTANT };
  case 'i':
    return make_integer((gint32) take_unsigned(self, 4));
  case 'I':
    return make_integer((gint64) take_unsigned(self, 8));
  case 'l':
    return read_long(self);
  case 'g':
    return read_double(self);
  case 'f':
    return read_decimal(self);
  case 'z':
  case 'Z':
    return read_string(self, 1);
  case 'a':
  case 'A':
  case 'u':
  case 's':
    return read_string(self, 4);
  case 't':
    return read_interned_string(self);
  case 'r':
    return read_reference(self, self->referable);
  case 'R':
    return read_reference(self, self->interned);
  case ')':
    return (EmberMarshalValue){ EMBER_MARSHAL_OPEN_TUPLE, (guint32) take_unsigned(self, 1) };
  case '(':
  case '[':
    return (EmberMarshalValue){ EMBER_MARSHAL_OPEN_TUPLE, (guint32) take_unsigned(self, 4) };
  case '{':
    return (EmberMarshalValue){ .type = EMBER_MARSHAL_DICT };
  case '0':
    return (EmberMarshalValue){ .type = EMBER_MARSHAL_DICT_END };
  default:
    return broken;
  }
}

/* Passes over what follows the type byte of a value inside a code object, and returns how many
 * values it contains. A scalar that a profile may refer to later is left in @value. */
static guint64
skip_payload(EmberMarshal *self, char code, EmberMarshalValue *value)
{
  const guint slice_values = 3;

  *value = (EmberMarshalValue){ .type = EMBER_MARSHAL_CONSTANT };
  switch (code) {
  case '.':
    return 0;
  case ':':
    return slice_values;
  case '<':
  case '>':
    return take_unsigned(self, 4);
  case 'r':
    take_bytes(self, 4);
    return 0;
  case 'y':
    take_bytes(self, 2 * sizeof(double));
    return 0;
  case 'l':
    for (gint64 n_digits = llabs((gint32) take_unsigned(self, 4)); n_digits > 0 && !self->was_cut;
         n_digits--)
      take_bytes(self, 2);
    return 0;
  default:
    *value = read_payload(self, code);
    return value->type == EMBER_MARSHAL_OPEN_TUPLE ? value->length : 0;
  }
}

/* Whether the code object that comes next is from Python 3.11 or later, where the bytes of the
 * code follow five numbers. In 3.8 to 3.10 a sixth is there: the flags, which for a module are
 * never like a type byte. */
static gboolean
has_new_layout(EmberMarshal *self)
{
  const gsize offset = 5 * sizeof(gint32);
  const EmberText head = ember_stream_peek(self->reader->stream, offset + 1);

  return head.length > offset && (head.data[offset] & ~REFERABLE & 0xff) == 's';
}

/* `python -m profile` names its outermost entry by the whole compiled program. A code object is
 * some numbers, eight values, its first line, and one or two more values. */
static EmberMarshalValue
skip_code(EmberMarshal *self)
{
  const gboolean is_new = has_new_layout(self);
  const guint n_leading = 8;
  /* For each open code object, the values that are left around it. */
  g_autoptr(GArray) outer = g_array_new(FALSE, FALSE, sizeof(guint64));
  guint64 n_left = 0;
  guint64 code = 'c';

  for (;;) {
    EmberMarshalValue value = { .type = EMBER_MARSHAL_CONSTANT };

    if ((code & ~REFERABLE) == 'c') {
      take_bytes(self, (is_new ? 5 : 6) * sizeof(gint32));
      g_array_append_val(outer, n_left);
      self->reader->held += sizeof n_left;
      n_left = n_leading;
    } else {
      n_left += skip_payload(self, (char) (code & ~REFERABLE), &value);
    }
    if (self->was_cut || value.type == EMBER_MARSHAL_BROKEN)
      return broken;
    if (code & REFERABLE)
      keep(self, self->referable, value);

    if (n_left == 0 && outer->len == 0)
      return (EmberMarshalValue){
        .type = EMBER_MARSHAL_STRING,
        .string = ember_builder_intern(self->reader->builder, EMBER_TEXT("<code object>")),
      };
    if (n_left == 0) {
      take_bytes(self, sizeof(gint32));
      n_left = g_array_index(outer, guint64, outer->len - 1) + (is_new ? 2 : 1);
      g_array_set_size(outer, outer->len - 1);
    }
    n_left--;
    code = take_unsigned(self, 1);
  }
}

EmberMarshalValue
ember_marshal_read_head(EmberMarshal *self)
{
  const guint64 code = take_unsigned(self, 1);
  const char type = (char) (code & ~REFERABLE);
  const guint slot = self->referable->len;
  EmberMarshalValue value;

  /* A container takes its slot before its contents do. */
  if (code & REFERABLE)
    keep(self, self->referable, broken);
  value = type == 'c' ? skip_code(self) : read_payload(self, type);
  if (self->was_cut)
    return broken;
  if (code & REFERABLE)
    g_array_index(self->referable, EmberMarshalValue, slot) = value;
  return value;
}

EmberMarshalValue
ember_marshal_read(EmberMarshal *self)
{
  const guint slot = self->referable->len;
  EmberMarshalValue value = ember_marshal_read_head(self);
  const gboolean is_referable = self->referable->len > slot;

  if (value.type != EMBER_MARSHAL_OPEN_TUPLE)
    return value;
  if (value.length > TUPLE_MAX_ITEMS)
    return broken;

  value.type = EMBER_MARSHAL_TUPLE;
  value.first_item = self->items->len;
  for (guint32 i = 0; i < value.length; i++) {
    const EmberMarshalValue item = ember_marshal_read_head(self);

    if (item.type == EMBER_MARSHAL_BROKEN || item.type >= EMBER_MARSHAL_TUPLE)
      return broken;
    keep(self, self->items, item);
  }
  if (is_referable)
    g_array_index(self->referable, EmberMarshalValue, slot) = value;
  return value;
}

EmberMarshalValue
ember_marshal_get_item(const EmberMarshal *self, EmberMarshalValue tuple, guint32 index)
{
  if (tuple.type != EMBER_MARSHAL_TUPLE || index >= tuple.length)
    return broken;
  return g_array_index(self->items, EmberMarshalValue, tuple.first_item + index);
}
