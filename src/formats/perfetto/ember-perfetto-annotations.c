#include "ember-perfetto-annotations.h"

#include "ember-decimal.h"
#include "ember-details.h"

enum {
  ANNOTATION_NAME_ID = 1,
  ANNOTATION_BOOL = 2,
  ANNOTATION_UINT = 3,
  ANNOTATION_INT = 4,
  ANNOTATION_DOUBLE = 5,
  ANNOTATION_STRING = 6,
  ANNOTATION_POINTER = 7,
  ANNOTATION_NESTED = 8,
  ANNOTATION_JSON = 9,
  ANNOTATION_NAME = 10,
  ANNOTATION_ENTRY = 11,
  ANNOTATION_ELEMENT = 12,
  ANNOTATION_STRING_ID = 17,
};

/* The older form of a dictionary. */
enum {
  NESTED_KEY = 2,
  NESTED_VALUE = 3,
  NESTED_ELEMENT = 4,
  NESTED_INT = 5,
  NESTED_DOUBLE = 6,
  NESTED_BOOL = 7,
  NESTED_STRING = 8,
};

typedef struct {
  char text[G_ASCII_DTOSTR_BUF_SIZE];
} Buffer;

static EmberText
get_name(const EmberPerfettoSequence *sequence, EmberText annotation)
{
  const EmberProtoField id = ember_proto_get(annotation, ANNOTATION_NAME_ID);

  return id.number != 0
             ? ember_perfetto_sequence_get_text(sequence, EMBER_INTERNED_ANNOTATION_NAME, id.value)
             : ember_proto_get(annotation, ANNOTATION_NAME).bytes;
}

/* @kind is a field of an annotation. The result is empty if that holds no value. */
static EmberText
describe_field(Buffer *buffer, guint64 kind, const EmberProtoField *field)
{
  switch (kind) {
  case ANNOTATION_BOOL:
    return ember_text(field->value != 0 ? "true" : "false");
  case ANNOTATION_INT:
    return ember_text(ember_decimal_format(buffer->text, (gint64) field->value, 0));
  case ANNOTATION_UINT:
    g_snprintf(buffer->text, sizeof buffer->text, "%" G_GUINT64_FORMAT, field->value);
    return ember_text(buffer->text);
  case ANNOTATION_POINTER:
    g_snprintf(buffer->text, sizeof buffer->text, "0x%" G_GINT64_MODIFIER "x", field->value);
    return ember_text(buffer->text);
  case ANNOTATION_DOUBLE:
    return ember_text(g_ascii_formatd(buffer->text, sizeof buffer->text, "%.12g",
                                      ember_proto_to_double(field->value)));
  case ANNOTATION_STRING:
  case ANNOTATION_JSON:
    return field->bytes;
  case ANNOTATION_NESTED:
  case ANNOTATION_ENTRY:
    return EMBER_TEXT("{…}");
  case ANNOTATION_ELEMENT:
    return EMBER_TEXT("[…]");
  default:
    return (EmberText){ 0 };
  }
}

static EmberText
describe(Buffer *buffer, const EmberPerfettoSequence *sequence, EmberText annotation)
{
  EmberText value = { 0 };
  EmberProtoField field;

  while (value.length == 0 && ember_proto_take_field(&annotation, &field))
    value = field.number == ANNOTATION_STRING_ID
                ? ember_perfetto_sequence_get_text(sequence, EMBER_INTERNED_ANNOTATION_TEXT,
                                                   field.value)
                : describe_field(buffer, field.number, &field);
  return value;
}

static EmberText
describe_nested(Buffer *buffer, EmberText nested)
{
  static const guint8 kinds[] = {
    [NESTED_KEY] = ANNOTATION_ENTRY, [NESTED_ELEMENT] = ANNOTATION_ELEMENT,
    [NESTED_INT] = ANNOTATION_INT,   [NESTED_DOUBLE] = ANNOTATION_DOUBLE,
    [NESTED_BOOL] = ANNOTATION_BOOL, [NESTED_STRING] = ANNOTATION_STRING,
  };
  EmberText value = { 0 };
  EmberProtoField field;

  while (value.length == 0 && ember_proto_take_field(&nested, &field)) {
    if (field.number < G_N_ELEMENTS(kinds))
      value = describe_field(buffer, kinds[field.number], &field);
  }
  return value;
}

void
ember_perfetto_append_annotation(GString *details, const EmberPerfettoSequence *sequence,
                                 EmberText annotation)
{
  const EmberText name = get_name(sequence, annotation);
  const gsize before = details->len;
  EmberText entries = annotation;
  EmberText keys = ember_proto_get(annotation, ANNOTATION_NESTED).bytes;
  EmberText values = keys;
  EmberProtoField key;
  EmberProtoField value;
  Buffer buffer;

  while (ember_proto_take_numbered(&entries, ANNOTATION_ENTRY, &value))
    ember_details_append_inner(details, name, get_name(sequence, value.bytes),
                               describe(&buffer, sequence, value.bytes));
  while (ember_proto_take_numbered(&keys, NESTED_KEY, &key) &&
         ember_proto_take_numbered(&values, NESTED_VALUE, &value))
    ember_details_append_inner(details, name, key.bytes, describe_nested(&buffer, value.bytes));
  if (details->len == before)
    ember_details_append(details, name, describe(&buffer, sequence, annotation));
}

EmberText
ember_perfetto_get_annotation_json(const EmberPerfettoSequence *sequence, EmberText annotation,
                                   const char *name)
{
  return ember_text_is(get_name(sequence, annotation), name)
             ? ember_proto_get(annotation, ANNOTATION_JSON).bytes
             : (EmberText){ 0 };
}
