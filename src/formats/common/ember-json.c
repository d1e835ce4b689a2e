/* yajl pushes the values of one chunk of input into a queue, from which the reader pulls. A value
 * that is read whole is simply left in the queue, so nothing is built and little is copied. */
#include "ember-json.h"

#include "ember-decimal.h"
#include "ember-limits.h"
#include "ember-words.h"

#include <glib/gi18n.h>
#include <yajl/yajl_parse.h>

/* Small enough for a chunk's values to stay in the processor's cache. */
#define CHUNK_BYTES (16U << 10)
/* A nested call tree takes an object and an array for each frame. */
#define MAX_NESTING (2 * EMBER_MAX_DEPTH + 16)
#define MAX_RECORD_VALUES (4U << 20)
/* Getting past a NaN takes a step for each level. */
#define MAX_NAN_NESTING 64U
#define LONGEST_NAN "-Infinity"

typedef enum {
  INPUT_OPEN,
  INPUT_COMPLETE,
  INPUT_CUT,
  INPUT_MALFORMED,
  INPUT_TOO_DEEP,
  INPUT_TOO_LARGE,
} InputState;

typedef struct {
  guint64 serial; /* its place among all values since the start */
  guint32 length;
  EmberJsonType type;
} OpenContainer;

struct _EmberJson {
  EmberStream *stream;
  yajl_handle parser;
  yajl_callbacks callbacks;
  InputState state;
  guint64 stop_offset;

  /* What yajl is working on. Text in the queue points into the chunk where it can. */
  EmberText chunk;
  guint64 chunk_offset;
  gsize barren_bytes;  /* parsed since the last value */
  gsize stalled_bytes; /* parsed since the reader last moved */
  GStringChunk *copies;
  GStringChunk *spare_copies;
  EmberText pending_key;
  OpenContainer *open;
  guint32 n_open;
  guint32 open_capacity;
  guint32 length; /* of the innermost open container */

  EmberJsonValue *queue;
  guint32 n_queued;
  guint32 capacity;
  guint32 n_settled; /* these do not point into the chunk */
  guint64 first_serial;

  /* Where the reader is. */
  guint32 position;
  gboolean offered; /* it was moved to the value there, and has not read it */
  gboolean broken;
  guint32 offset;
  GString *key;
};

static EmberText
copy_text(EmberJson *self, EmberText text)
{
  if (text.length == 0)
    return EMBER_TEXT("");
  return (EmberText){ g_string_chunk_insert_len(self->copies, text.data, (gssize) text.length),
                      text.length };
}

/* Text with escapes, or that began in an earlier chunk, is in a buffer that yajl will reuse. */
static inline EmberText
hold_text(EmberJson *self, const void *data, gsize length)
{
  const EmberText text = { data, length };

  if (G_LIKELY((guintptr) data - (guintptr) self->chunk.data < self->chunk.length))
    return text;
  return copy_text(self, text);
}

static inline int
push(EmberJson *self, EmberJsonType type, EmberText text)
{
  EMBER_RESERVE(self->queue, self->n_queued, self->capacity);
  self->queue[self->n_queued++] =
      (EmberJsonValue){ .key = self->pending_key, .text = text, .type = type, .span = 1 };
  self->pending_key = (EmberText){ 0 };
  self->length++;
  return TRUE;
}

static int
on_null(void *self)
{
  return push(self, EMBER_JSON_NULL, (EmberText){ 0 });
}

static int
on_boolean(void *self, int value)
{
  return push(self, value ? EMBER_JSON_TRUE : EMBER_JSON_FALSE, (EmberText){ 0 });
}

static int
on_number(void *self, const char *data, size_t length)
{
  return push(self, EMBER_JSON_NUMBER, hold_text(self, data, length));
}

static int
on_string(void *self, const unsigned char *data, size_t length)
{
  return push(self, EMBER_JSON_STRING, hold_text(self, data, length));
}

static int
on_key(void *context, const unsigned char *data, size_t length)
{
  EmberJson *self = context;

  self->pending_key = hold_text(self, data, length);
  return TRUE;
}

static int
open_container(EmberJson *self, EmberJsonType type)
{
  if (self->n_open == MAX_NESTING) {
    self->state = INPUT_TOO_DEEP;
    return FALSE;
  }
  push(self, type, (EmberText){ 0 });

  EmberJsonValue *value = &self->queue[self->n_queued - 1];

  value->span = 0;
  value->offset = self->chunk_offset + yajl_get_bytes_consumed(self->parser) - 1;
  EMBER_RESERVE(self->open, self->n_open, self->open_capacity);
  self->open[self->n_open++] =
      (OpenContainer){ self->first_serial + self->n_queued - 1, self->length, type };
  self->length = 0;
  return TRUE;
}

static int
on_object(void *self)
{
  return open_container(self, EMBER_JSON_OBJECT);
}

static int
on_array(void *self)
{
  return open_container(self, EMBER_JSON_ARRAY);
}

static int
on_close(void *context)
{
  EmberJson *self = context;
  const OpenContainer *closed = &self->open[--self->n_open];
  const guint32 length = self->length;

  push(self, EMBER_JSON_END, (EmberText){ 0 });
  if (closed->serial >= self->first_serial) {
    const guint32 index = closed->serial - self->first_serial;

    self->queue[index].span = self->n_queued - index;
    self->queue[index].length = length;
  }
  self->length = closed->length;
  return TRUE;
}

static gboolean
parse(EmberJson *self, EmberText text)
{
  return yajl_parse(self->parser, (const guchar *) text.data, text.length) == yajl_status_ok;
}

/* Starts a parser that is just after a value in the open containers, or at the very beginning. */
static void
replace_parser(EmberJson *self)
{
  static const yajl_callbacks callbacks = {
    .yajl_null = on_null,
    .yajl_boolean = on_boolean,
    .yajl_number = on_number,
    .yajl_string = on_string,
    .yajl_start_map = on_object,
    .yajl_map_key = on_key,
    .yajl_end_map = on_close,
    .yajl_start_array = on_array,
    .yajl_end_array = on_close,
  };

  g_clear_pointer(&self->parser, yajl_free);
  self->parser = yajl_alloc(&self->callbacks, NULL, self);
  yajl_config(self->parser, yajl_dont_validate_strings, 1);
  yajl_config(self->parser, yajl_allow_comments, 1);
  yajl_config(self->parser, yajl_allow_multiple_values, self->stream == NULL);

  self->callbacks = (yajl_callbacks){ 0 };
  for (guint32 i = 0; i < self->n_open; i++)
    parse(self, self->open[i].type == EMBER_JSON_OBJECT ? EMBER_TEXT("{\"\":") : EMBER_TEXT("["));
  if (self->n_open > 0)
    parse(self, EMBER_TEXT("null"));
  self->callbacks = callbacks;
}

static void
start_parser(EmberJson *self)
{
  self->n_open = 0;
  self->pending_key = (EmberText){ 0 };
  replace_parser(self);
}

EmberJson *
ember_json_new(EmberStream *stream)
{
  EmberJson *self = g_new0(EmberJson, 1);

  self->stream = stream;
  self->copies = g_string_chunk_new(4096);
  self->spare_copies = g_string_chunk_new(4096);
  self->key = g_string_new(NULL);
  start_parser(self);
  return self;
}

void
ember_json_free(EmberJson *self)
{
  yajl_free(self->parser);
  g_string_chunk_free(self->copies);
  g_string_chunk_free(self->spare_copies);
  g_string_free(self->key, TRUE);
  g_free(self->open);
  g_free(self->queue);
  g_free(self);
}

/* Drops the values that were consumed, and makes the rest independent of the chunk. */
static void
settle_queue(EmberJson *self)
{
  if (self->position > 0) {
    GStringChunk *old_copies = self->copies;

    self->n_queued -= self->position;
    memmove(self->queue, self->queue + self->position, self->n_queued * sizeof *self->queue);
    self->first_serial += self->position;
    self->position = self->n_settled = self->stalled_bytes = 0;
    self->copies = self->spare_copies;
    self->spare_copies = old_copies;
  }
  for (; self->n_settled < self->n_queued; self->n_settled++) {
    EmberJsonValue *value = &self->queue[self->n_settled];

    value->key = copy_text(self, value->key);
    value->text = copy_text(self, value->text);
  }
  self->pending_key = copy_text(self, self->pending_key);
  g_string_chunk_clear(self->spare_copies);
}

/* Where in the chunk the parser stopped. */
static gsize
find_error(const EmberJson *self)
{
  return MAX(yajl_get_bytes_consumed(self->parser), 1) - 1;
}

/* yajl stops for good at the words that Python writes for numbers that are not finite. If it has
 * met one, this ends the chunk behind the word, and a new parser goes on there. @buffered begins
 * with the chunk and may be longer. */
static gboolean
pass_nan(EmberJson *self, EmberText buffered)
{
  static const char *const words[] = { "NaN", "Infinity", LONGEST_NAN };
  const gsize start = find_error(self);
  const EmberText rest = ember_text_drop(buffered, start);

  if (self->n_open == 0 || self->n_open > MAX_NAN_NESTING)
    return FALSE;
  for (gsize i = 0; i < G_N_ELEMENTS(words); i++) {
    if (ember_text_has_prefix(rest, words[i])) {
      self->chunk.length = start + strlen(words[i]);
      replace_parser(self);
      return push(self, EMBER_JSON_NUMBER, ember_text(words[i]));
    }
  }
  return FALSE;
}

/* Parses one more chunk. Returns FALSE if the input has no more to give. */
static gboolean
refill(EmberJson *self)
{
  if (self->state != INPUT_OPEN)
    return FALSE;

  settle_queue(self);
  ember_stream_skip(self->stream, self->chunk.length);
  self->stop_offset = self->chunk_offset = ember_stream_get_offset(self->stream);

  /* yajl scans an unfinished string from its start with each chunk, so those must grow. */
  const gsize wanted = MAX(CHUNK_BYTES, self->barren_bytes);
  const EmberText buffered = ember_stream_peek(self->stream, wanted);
  /* Unless the input ends here, a word that begins in the chunk must be whole in the buffer. */
  const gsize n_usable = buffered.length - (buffered.length >= wanted ? strlen(LONGEST_NAN) : 0);
  const guint32 n_before = self->n_queued;

  self->chunk = (EmberText){ buffered.data, MIN(n_usable, wanted) };
  if (self->chunk.length == 0) {
    self->state = self->n_open == 0 ? INPUT_COMPLETE : INPUT_CUT;
  } else if (self->n_queued > MAX_RECORD_VALUES || self->stalled_bytes >= EMBER_MAX_LINE_BYTES) {
    self->state = INPUT_TOO_LARGE;
  } else if (!parse(self, self->chunk)) {
    self->stop_offset += find_error(self);
    if (self->state == INPUT_OPEN && !pass_nan(self, buffered))
      self->state = INPUT_MALFORMED;
  }
  self->stalled_bytes += self->chunk.length;
  self->barren_bytes = self->n_queued > n_before ? 0 : self->barren_bytes + self->chunk.length;
  return TRUE;
}

/* The value at the reader's position; NULL at the end of the input. */
static inline const EmberJsonValue *
current(EmberJson *self)
{
  while (G_UNLIKELY(self->position == self->n_queued)) {
    if (!refill(self)) {
      self->broken = self->state != INPUT_COMPLETE;
      return NULL;
    }
  }
  return &self->queue[self->position];
}

EmberJsonType
ember_json_peek(EmberJson *self)
{
  const EmberJsonValue *value = current(self);

  return value != NULL ? value->type : EMBER_JSON_END;
}

void
ember_json_leave(EmberJson *self)
{
  const EmberJsonValue *value;

  self->offered = FALSE;
  for (guint32 depth = 1; depth > 0 && (value = current(self)) != NULL;) {
    depth += (value->span == 0) - (value->type == EMBER_JSON_END);
    self->position += MAX(value->span, 1);
  }
}

void
ember_json_skip(EmberJson *self)
{
  self->offered = FALSE;
  if (ember_json_peek(self) == EMBER_JSON_END)
    return;

  const guint32 span = self->queue[self->position].span;

  self->position += MAX(span, 1);
  if (span == 0)
    ember_json_leave(self);
}

static gboolean
enter(EmberJson *self, EmberJsonType type)
{
  if (ember_json_peek(self) != type) {
    ember_json_skip(self);
    return FALSE;
  }
  self->offset = self->queue[self->position++].offset;
  self->offered = FALSE;
  return TRUE;
}

gboolean
ember_json_enter_object(EmberJson *self)
{
  return enter(self, EMBER_JSON_OBJECT);
}

gboolean
ember_json_enter_array(EmberJson *self)
{
  return enter(self, EMBER_JSON_ARRAY);
}

gboolean
ember_json_next_element(EmberJson *self)
{
  if (self->offered)
    ember_json_skip(self);

  const EmberJsonValue *value = current(self);

  if (value == NULL)
    return FALSE;
  self->offered = value->type != EMBER_JSON_END;
  self->position += !self->offered;
  return self->offered;
}

void
ember_json_put_back(EmberJson *self)
{
  self->offered = FALSE;
}

gboolean
ember_json_next_member(EmberJson *self, EmberText *key)
{
  if (!ember_json_next_element(self))
    return FALSE;

  const EmberText found = self->queue[self->position].key;

  g_string_truncate(self->key, 0);
  g_string_append_len(self->key, found.data, (gssize) found.length);
  *key = (EmberText){ self->key->str, self->key->len };
  return TRUE;
}

const EmberJsonValue *
ember_json_read(EmberJson *self)
{
  self->offered = FALSE;
  if (ember_json_peek(self) == EMBER_JSON_END)
    return NULL;
  while (G_UNLIKELY(self->queue[self->position].span == 0)) {
    if (!refill(self)) {
      self->position = self->n_queued;
      self->broken = TRUE;
      return NULL;
    }
  }

  const EmberJsonValue *value = &self->queue[self->position];

  self->position += value->span;
  if (value->span > 1)
    self->offset = value->offset;
  return value;
}

const EmberJsonValue *
ember_json_next_value(EmberJson *self)
{
  return ember_json_next_element(self) ? ember_json_read(self) : NULL;
}

static gboolean
parse_all(EmberJson *self, EmberText rest)
{
  for (self->chunk = rest; !parse(self, rest); self->chunk = rest) {
    if (!pass_nan(self, rest))
      return FALSE;
    rest = ember_text_drop(rest, self->chunk.length);
  }
  return TRUE;
}

const EmberJsonValue *
ember_json_parse_line(EmberJson *self, EmberText line)
{
  /* A value takes at least a byte. */
  if (line.length > MAX_RECORD_VALUES)
    return NULL;
  self->n_queued = 0;
  g_string_chunk_clear(self->copies);

  /* After a closing bracket yajl holds no half-read token that would run on into the next line. */
  while (line.length > 0 && g_ascii_isspace(line.data[line.length - 1]))
    line.length--;
  if (parse_all(self, line) && self->n_queued > 1 && self->queue[0].span == self->n_queued) {
    const char last = line.data[line.length - 1];

    if (last != '}' && last != ']')
      start_parser(self);
    return self->queue;
  }
  start_parser(self);
  return NULL;
}

guint64
ember_json_get_offset(const EmberJson *self)
{
  const guint64 end = self->chunk_offset + self->chunk.length;

  return self->broken ? self->stop_offset : end - (guint32) (end - self->offset);
}

gboolean
ember_json_is_broken(const EmberJson *self)
{
  return self->broken;
}

gboolean
ember_json_passed_limit(const EmberJson *self)
{
  return self->state == INPUT_TOO_DEEP || self->state == INPUT_TOO_LARGE;
}

void
ember_json_allow_open_array(EmberJson *self)
{
  if (self->state == INPUT_CUT && self->n_open == 1) {
    self->state = INPUT_COMPLETE;
    self->broken = FALSE;
  }
}

char *
ember_json_finish(EmberJson *self)
{
  while (current(self) != NULL)
    self->position = self->n_queued;

  switch (self->state) {
  case INPUT_CUT:
    return g_strdup(_("the JSON ends early, so its unfinished record was skipped"));
  case INPUT_MALFORMED:
    return g_strdup(_("the JSON has a syntax error, so the rest of the file was skipped"));
  case INPUT_TOO_DEEP:
    return g_strdup_printf(_("the JSON nests deeper than %u levels, which is the limit"),
                           MAX_NESTING);
  case INPUT_TOO_LARGE:
    return g_strdup_printf(_("a JSON record has more than %u values or %u MiB, which is the limit"),
                           MAX_RECORD_VALUES, EMBER_MAX_LINE_BYTES >> 20);
  default:
    return NULL;
  }
}

gint64
ember_json_scaled(const EmberJsonValue *value, int power, gint64 fallback)
{
  gint64 number;

  return value != NULL && ember_decimal_parse(value->text, power, &number) ? number : fallback;
}
