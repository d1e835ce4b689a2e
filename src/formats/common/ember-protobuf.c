#include "ember-protobuf.h"

enum {
  WIRE_VARINT = 0,
  WIRE_FIXED64 = 1,
  WIRE_BYTES = 2,
  WIRE_FIXED32 = 5,
};

gboolean
ember_proto_take_field(EmberText *message, EmberProtoField *field)
{
  EmberText rest = *message;
  guint64 length = 0;
  guint64 key;

  if (!ember_proto_take_varint(&rest, &key) || key >> 3 == 0)
    return FALSE;
  *field = (EmberProtoField){ .number = key >> 3, .has_bytes = (key & 7) == WIRE_BYTES };
  switch (key & 7) {
  case WIRE_VARINT:
    if (!ember_proto_take_varint(&rest, &field->value))
      return FALSE;
    break;
  case WIRE_BYTES:
    if (!ember_proto_take_varint(&rest, &length))
      return FALSE;
    break;
  case WIRE_FIXED64:
    length = 8;
    break;
  case WIRE_FIXED32:
    length = 4;
    break;
  default:
    return FALSE;
  }
  if (length > rest.length)
    return FALSE;
  for (guint64 i = 0; !field->has_bytes && i < length; i++)
    field->value |= (guint64) (guchar) rest.data[i] << (8 * i);
  field->bytes = (EmberText){ rest.data, field->has_bytes ? length : 0 };
  *message = (EmberText){ rest.data + length, rest.length - length };
  return TRUE;
}

gboolean
ember_proto_take_numbered(EmberText *message, guint number, EmberProtoField *field)
{
  while (ember_proto_take_field(message, field)) {
    if (field->number == number)
      return TRUE;
  }
  return FALSE;
}

EmberProtoField
ember_proto_get(EmberText message, guint number)
{
  EmberProtoField field;

  return ember_proto_take_numbered(&message, number, &field) ? field : (EmberProtoField){ 0 };
}

gboolean
ember_proto_list_take(EmberProtoList *self, guint64 *value)
{
  EmberProtoField field;

  while (!ember_proto_take_varint(&self->packed, value)) {
    if (!ember_proto_take_numbered(&self->message, self->number, &field))
      return FALSE;
    self->packed = field.bytes;
    *value = field.value;
    if (!field.has_bytes)
      break;
  }
  return TRUE;
}

gboolean
ember_proto_get_numbers(EmberText message, guint64 *values, guint n_values)
{
  EmberProtoField field;

  memset(values, 0, n_values * sizeof *values);
  while (ember_proto_take_field(&message, &field)) {
    if (field.number < n_values)
      values[field.number] = field.value;
  }
  return message.length == 0;
}

void
ember_proto_put_varint(GString *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    g_string_append_c(out, (char) (value | 0x80));
  g_string_append_c(out, (char) value);
}

void
ember_proto_put_number(GString *out, guint number, guint64 value)
{
  if (value == 0)
    return;
  ember_proto_put_varint(out, number << 3 | WIRE_VARINT);
  ember_proto_put_varint(out, value);
}

void
ember_proto_put_bytes(GString *out, guint number, EmberText bytes)
{
  ember_proto_put_varint(out, number << 3 | WIRE_BYTES);
  ember_proto_put_varint(out, bytes.length);
  g_string_append_len(out, bytes.data, (gssize) bytes.length);
}

void
ember_proto_put_message(GString *out, guint number, GString *message)
{
  ember_proto_put_bytes(out, number, (EmberText){ message->str, message->len });
  g_string_truncate(message, 0);
}
