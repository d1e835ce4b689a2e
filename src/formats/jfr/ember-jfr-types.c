#include "ember-jfr-types.h"

/* Real metadata is five levels deep, and real values three. */
#define MAX_NESTING 16U
/* Many methods may share one symbol, so its length must not multiply their number. */
#define MAX_CHARACTERS 4096U

typedef struct {
  const char *name;
  const char *id;
  const char *type_id;
  gboolean is_key;
  gboolean is_array;
} Attributes;

static void
read_utf16(EmberJfrCursor *cursor, gsize length, GString *text)
{
  gunichar high = 0;

  for (gsize i = 0; i < length; i++) {
    const gunichar unit = ember_jfr_read_number(cursor) & 0xffff;

    if (text == NULL || i >= MAX_CHARACTERS)
      continue;
    if (high != 0 && (unit & 0xfc00) == 0xdc00)
      g_string_append_unichar(text, 0x10000 + ((high & 0x3ff) << 10 | (unit & 0x3ff)));
    else if ((unit & 0xfc00) != 0xd800)
      g_string_append_unichar(text, unit);
    high = (unit & 0xfc00) == 0xd800 ? unit : 0;
  }
}

/* The JVM's own UTF-8 has a character beyond U+FFFF as two surrogates of three bytes each. */
static void
append_utf8(GString *text, const guint8 *bytes, gsize length)
{
  for (const guint8 *end = bytes + length; bytes < end; bytes++) {
    if (end - bytes >= 6 && bytes[0] == 0xed && (bytes[1] & 0xf0) == 0xa0 && bytes[3] == 0xed &&
        (bytes[4] & 0xf0) == 0xb0) {
      g_string_append_unichar(text, 0x10000 + ((bytes[1] & 0x0f) << 16 | (bytes[2] & 0x3f) << 10 |
                                               (bytes[4] & 0x0f) << 6 | (bytes[5] & 0x3f)));
      bytes += 5;
    } else {
      g_string_append_c(text, (char) *bytes);
    }
  }
}

void
ember_jfr_read_characters(EmberJfrCursor *cursor, guint8 encoding, GString *text)
{
  if (encoding == EMBER_JFR_STRING_NULL || encoding == EMBER_JFR_STRING_EMPTY)
    return;
  if (encoding < EMBER_JFR_STRING_UTF8 || encoding > EMBER_JFR_STRING_LATIN1) {
    ember_jfr_break(cursor);
    return;
  }

  const gsize length = ember_jfr_read_count(cursor);

  if (encoding == EMBER_JFR_STRING_UTF16) {
    read_utf16(cursor, length, text);
    return;
  }
  if (text != NULL && encoding == EMBER_JFR_STRING_UTF8)
    append_utf8(text, cursor->at, MIN(length, MAX_CHARACTERS));
  else if (text != NULL)
    for (gsize i = 0; i < MIN(length, MAX_CHARACTERS); i++)
      g_string_append_unichar(text, cursor->at[i]);
  ember_jfr_skip(cursor, length);
}

/* Reads a value that is no struct. Returns it if it is a number or a byte. */
static inline guint64
read_primitive(EmberJfrCursor *cursor, EmberJfrKind kind)
{
  guint8 encoding;

  switch (kind) {
  case EMBER_JFR_NUMBER:
    return ember_jfr_read_number(cursor);
  case EMBER_JFR_BYTE:
    return ember_jfr_read_byte(cursor);
  case EMBER_JFR_STRING:
    encoding = ember_jfr_read_byte(cursor);
    if (encoding == EMBER_JFR_STRING_POOLED)
      ember_jfr_read_number(cursor);
    else
      ember_jfr_read_characters(cursor, encoding, NULL);
    return 0;
  default:
    ember_jfr_skip(cursor, kind == EMBER_JFR_FLOAT ? 4 : 8);
    return 0;
  }
}

/* Skips @count values of @type, which may be NULL. A struct without fields counts as malformed, so
 * every value takes at least a byte, and the time is bounded by the input. */
static void
skip_values(EmberJfrCursor *cursor, const EmberJfrType *type, gsize count)
{
  struct {
    const EmberJfrType *type;
    gsize n_left;
    guint32 field;
  } open[MAX_NESTING], *top = open;

  top->type = type;
  top->n_left = count;
  top->field = 0;
  while (!cursor->is_broken && (top->n_left > 0 || top > open)) {
    if (top->n_left == 0) {
      top--;
    } else if (top->type != NULL && top->type->kind != EMBER_JFR_STRUCT) {
      read_primitive(cursor, top->type->kind);
      top->n_left--;
    } else if (top->type == NULL || top->type->n_fields == 0 || top == &open[MAX_NESTING - 1]) {
      ember_jfr_break(cursor);
    } else {
      const EmberJfrField *field = &top->type->fields[top->field];
      gsize length = field->is_array ? ember_jfr_read_count(cursor) : 1;

      if (++top->field == top->type->n_fields) {
        top->field = 0;
        top->n_left--;
      }
      if (field->is_key || (field->type != NULL && field->type->kind == EMBER_JFR_NUMBER)) {
        while (length-- > 0)
          ember_jfr_read_number(cursor);
      } else {
        top++;
        top->type = field->type;
        top->n_left = length;
        top->field = 0;
      }
    }
  }
}

void
ember_jfr_skip_value(EmberJfrCursor *cursor, const EmberJfrType *type)
{
  skip_values(cursor, type, 1);
}

static inline guint64
read_field(EmberJfrCursor *cursor, const EmberJfrField *field)
{
  if (!field->is_array && field->is_key)
    return ember_jfr_read_number(cursor);
  if (!field->is_array && field->type != NULL && field->type->kind != EMBER_JFR_STRUCT)
    return read_primitive(cursor, field->type->kind);

  gsize length = field->is_array ? ember_jfr_read_count(cursor) : 1;

  if (!field->is_key)
    skip_values(cursor, field->type, length);
  while (field->is_key && length-- > 0)
    ember_jfr_read_number(cursor);
  return 0;
}

void
ember_jfr_read_struct(EmberJfrCursor *cursor, const EmberJfrType *type, EmberJfrStruct *value)
{
  value->type = type;
  for (guint32 i = 0; i < type->n_fields && !cursor->is_broken; i++) {
    const EmberJfrField *field = &type->fields[i];

    value->starts[field->id] = cursor->at;
    value->numbers[field->id] = read_field(cursor, field);
  }
}

static EmberJfrFieldId
identify_field(const char *name)
{
#define NAME_FIELD(id, name) [EMBER_JFR_##id] = (name),
  static const char *const names[] = { EMBER_JFR_FOR_EACH_FIELD(NAME_FIELD) };
#undef NAME_FIELD

  for (guint id = EMBER_JFR_OTHER_FIELD + 1; id < G_N_ELEMENTS(names); id++) {
    if (*names[id] == *name && g_str_equal(names[id], name))
      return id;
  }
  return EMBER_JFR_OTHER_FIELD;
}

static EmberJfrKind
identify_kind(const char *name)
{
  static const struct {
    const char *name;
    EmberJfrKind kind;
  } primitives[] = {
    { "long", EMBER_JFR_NUMBER },
    { "int", EMBER_JFR_NUMBER },
    { "short", EMBER_JFR_NUMBER },
    { "char", EMBER_JFR_NUMBER },
    { "byte", EMBER_JFR_BYTE },
    { "boolean", EMBER_JFR_BYTE },
    { "float", EMBER_JFR_FLOAT },
    { "double", EMBER_JFR_DOUBLE },
    { "java.lang.String", EMBER_JFR_STRING },
  };

  for (gsize i = 0; i < G_N_ELEMENTS(primitives); i++) {
    if (g_str_equal(primitives[i].name, name))
      return primitives[i].kind;
  }
  return EMBER_JFR_STRUCT;
}

static GPtrArray *
read_strings(EmberJfrTypes *self, EmberJfrCursor *cursor)
{
  GPtrArray *strings = g_ptr_array_new();
  g_autoptr(GString) text = g_string_new(NULL);

  for (gsize n = ember_jfr_read_count(cursor); n > 0 && !cursor->is_broken; n--) {
    ember_jfr_read_characters(cursor, ember_jfr_read_byte(cursor), g_string_truncate(text, 0));
    g_ptr_array_add(strings, g_string_chunk_insert(self->names, text->str));
  }
  return strings;
}

static const char *
read_listed_string(EmberJfrCursor *cursor, const GPtrArray *strings)
{
  const guint64 index = ember_jfr_read_number(cursor);

  if (index < strings->len)
    return strings->pdata[index];
  ember_jfr_break(cursor);
  return "";
}

static Attributes
read_attributes(EmberJfrCursor *cursor, const GPtrArray *strings)
{
  Attributes attributes = { .name = "", .id = "", .type_id = "" };

  for (gsize n = ember_jfr_read_count(cursor); n > 0 && !cursor->is_broken; n--) {
    const char *key = read_listed_string(cursor, strings);
    const char *value = read_listed_string(cursor, strings);

    if (g_str_equal(key, "name"))
      attributes.name = value;
    else if (g_str_equal(key, "id"))
      attributes.id = value;
    else if (g_str_equal(key, "class"))
      attributes.type_id = value;
    else if (g_str_equal(key, "constantPool"))
      attributes.is_key = g_str_equal(value, "true");
    else if (g_str_equal(key, "dimension"))
      attributes.is_array = !g_str_equal(value, "0");
  }
  return attributes;
}

static void
add_type(EmberJfrTypes *self, const Attributes *attributes)
{
  const guint64 id = g_ascii_strtoull(attributes->id, NULL, 10);
  /* JDK 9 and 10 have this in front of "jdk.ExecutionSample" and its like. */
  const char *name =
      attributes->name +
      (g_str_has_prefix(attributes->name, "com.oracle.jdk.") ? strlen("com.oracle.") : 0);

  if (ember_jfr_types_find(self, id) == NULL)
    ember_id_table_insert(&self->index, ember_hash_pair(id, 0), self->n_types);
  EMBER_RESERVE(self->types, self->n_types, self->types_capacity);
  self->types[self->n_types++] =
      (EmberJfrType){ .id = id, .name = name, .kind = identify_kind(name) };
}

/* Adds a field to the last type. */
static void
add_field(EmberJfrTypes *self, const Attributes *attributes)
{
  EmberJfrType *type = &self->types[self->n_types - 1];
  EmberJfrFieldId id = identify_field(attributes->name);

  if (type->places[id] != 0 || type->n_fields >= G_MAXUINT8)
    id = EMBER_JFR_OTHER_FIELD;
  type->n_fields++;
  if (id != EMBER_JFR_OTHER_FIELD)
    type->places[id] = type->n_fields;
  EMBER_RESERVE(self->fields, self->n_fields, self->fields_capacity);
  self->fields[self->n_fields++] = (EmberJfrField){
    .id = id,
    .type_id = g_ascii_strtoull(attributes->type_id, NULL, 10),
    .is_key = attributes->is_key,
    .is_array = attributes->is_array,
  };
}

static void
link_fields(EmberJfrTypes *self)
{
  guint32 first = 0;

  for (guint32 i = 0; i < self->n_fields; i++)
    self->fields[i].type = ember_jfr_types_find(self, self->fields[i].type_id);
  for (guint32 i = 0; i < self->n_types; i++) {
    self->types[i].fields = self->types[i].n_fields > 0 ? &self->fields[first] : NULL;
    first += self->types[i].n_fields;
  }
}

gboolean
ember_jfr_types_read(EmberJfrTypes *self, EmberJfrCursor body)
{
  g_autoptr(GPtrArray) strings = NULL;
  gsize n_left[MAX_NESTING] = { 1 }; /* by depth: the elements that are yet to come */
  guint depth = 0;

  /* The time, the duration and the number of this metadata. */
  for (guint i = 0; i < 3; i++)
    ember_jfr_read_number(&body);
  self->names = g_string_chunk_new(16384);
  strings = read_strings(self, &body);

  while (!body.is_broken && (depth > 0 || n_left[0] > 0)) {
    if (n_left[depth] == 0) {
      depth--;
      continue;
    }

    const char *element = read_listed_string(&body, strings);
    const Attributes attributes = read_attributes(&body, strings);

    if (g_str_equal(element, "class"))
      add_type(self, &attributes);
    else if (g_str_equal(element, "field") && self->n_types > 0)
      add_field(self, &attributes);
    n_left[depth]--;
    if (++depth == MAX_NESTING)
      return FALSE;
    n_left[depth] = ember_jfr_read_count(&body);
  }
  link_fields(self);
  return !body.is_broken;
}

void
ember_jfr_types_clear(EmberJfrTypes *self)
{
  g_free(self->types);
  g_free(self->fields);
  ember_id_table_clear(&self->index);
  g_clear_pointer(&self->names, g_string_chunk_free);
  *self = (EmberJfrTypes){ 0 };
}

static gboolean
has_id(guint32 index, gconstpointer id, gconstpointer types)
{
  return ((const EmberJfrType *) types)[index].id == *(const guint64 *) id;
}

const EmberJfrType *
ember_jfr_types_find(const EmberJfrTypes *self, guint64 id)
{
  const guint32 index =
      ember_id_table_find(&self->index, ember_hash_pair(id, 0), has_id, &id, self->types);

  return index != EMBER_NONE ? &self->types[index] : NULL;
}
