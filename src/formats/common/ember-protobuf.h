/* The protobuf wire format, for pprof and Perfetto. A message is just its bytes, and reading
 * takes fields off their front. */
#pragma once

#include "ember-basics.h"

typedef struct {
  guint64 number;
  gboolean has_bytes; /* a string, a message or a packed list; else a number */
  guint64 value;      /* 0 if it has bytes; the bits of a double */
  EmberText bytes;    /* empty if it is a number */
} EmberProtoField;

/* FALSE at the end of @bytes, or at damage, which it leaves in place. */
static inline gboolean
ember_proto_take_varint(EmberText *bytes, guint64 *value)
{
  guint64 sum = 0;

  for (gsize i = 0; i < bytes->length && i < 10; i++) {
    const guchar byte = bytes->data[i];

    sum |= (guint64) (byte & 0x7f) << (7 * i);
    if (byte < 0x80) {
      *value = sum;
      *bytes = (EmberText){ bytes->data + i + 1, bytes->length - i - 1 };
      return TRUE;
    }
  }
  return FALSE;
}

/* FALSE at the end of @message, or at damage, which it leaves in place. */
gboolean ember_proto_take_field(EmberText *message, EmberProtoField *field);
/* The same, but it passes over the fields that have another @number. */
gboolean ember_proto_take_numbered(EmberText *message, guint number, EmberProtoField *field);
/* The first field with this @number; zeroed if there is none. */
EmberProtoField ember_proto_get(EmberText message, guint number);
/* The last value of each field numbered below @n_values; 0 where there is none. Returns whether
 * all of @message could be read. */
gboolean ember_proto_get_numbers(EmberText message, guint64 *values, guint n_values);

/* The numbers of a repeated field, which may be packed if they are varints. */
typedef struct {
  EmberText message;
  guint number;
  EmberText packed; /* private; empty at first */
} EmberProtoList;

gboolean ember_proto_list_take(EmberProtoList *self, guint64 *value);

static inline double
ember_proto_to_double(guint64 bits)
{
  double value;

  memcpy(&value, &bits, sizeof value);
  return value;
}

void ember_proto_put_varint(GString *out, guint64 value);
/* Leaves out a 0, which is the default. */
void ember_proto_put_number(GString *out, guint number, guint64 value);
void ember_proto_put_bytes(GString *out, guint number, EmberText bytes);
/* Puts all of @message into @out as a field, and empties it for the next. */
void ember_proto_put_message(GString *out, guint number, GString *message);
