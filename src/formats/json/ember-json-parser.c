/* yajl pushes the values of one chunk of input into a queue, from which the reader pulls. A value
 * that is read whole is simply left in the queue, so nothing is built and little is copied.
 *
 * yajl stops for good at any flaw. A new parser is then led into the open containers and given one
 * mended member, after which it goes on with the input. */
#include "ember-json-mend.h"
#include "ember-json-private.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* Small enough for a chunk's values to stay in the processor's cache. */
#define CHUNK_BYTES (16U << 10)
/* The longest member that is sure to be mended. */
#define MAX_MEND_BYTES (64U << 10)
/* A new parser takes a step for each level. */
#define MAX_MEND_NESTING 64U
/* An array with so many elements is likely to go on. */
#define LONG_ARRAY 256U

static EmberText
copy_text(EmberJson *self, EmberText text)
{
  if (text.length == 0)
    return EMBER_TEXT("");
  return (EmberText){ g_string_chunk_insert_len(self->copies, text.data, (gssize) text.length),
                      text.length };
}

static inline gboolean
is_in_chunk(const EmberJson *self, const void *data)
{
  return (guintptr) data - (guintptr) self->chunk.data < self->chunk.length;
}

/* Text with escapes, or that began in an earlier chunk, is in a buffer that yajl will reuse. */
static inline EmberText
hold_text(EmberJson *self, const void *data, gsize length)
{
  const EmberText text = { data, length };

  return G_LIKELY(is_in_chunk(self, data)) ? text : copy_text(self, text);
}

/* @end is the place in the chunk behind the value. */
static inline int
push(EmberJson *self, EmberJsonType type, EmberText text, gsize end)
{
  EMBER_RESERVE(self->queue, self->n_queued, self->capacity);
  self->queue[self->n_queued++] =
      (EmberJsonValue){ .key = self->pending_key, .text = text, .type = type, .span = 1 };
  self->pending_key = (EmberText){ 0 };
  self->length++;
  self->previous_mark = self->mark;
  self->mark = self->chunk_offset + end;
  return TRUE;
}

static inline int
push_bare(EmberJson *self, EmberJsonType type)
{
  return push(self, type, (EmberText){ 0 }, yajl_get_bytes_consumed(self->parser));
}

/* Most values are of this kind, and their place follows from their text without asking yajl. */
static inline int
push_text(EmberJson *self, EmberJsonType type, const char *data, gsize length)
{
  if (G_UNLIKELY(!is_in_chunk(self, data)))
    return push(self, type, hold_text(self, data, length), yajl_get_bytes_consumed(self->parser));
  return push(self, type, (EmberText){ data, length },
              data - self->chunk.data + length + (type == EMBER_JSON_STRING));
}

static int
on_null(void *self)
{
  return push_bare(self, EMBER_JSON_NULL);
}

static int
on_boolean(void *self, int value)
{
  return push_bare(self, value ? EMBER_JSON_TRUE : EMBER_JSON_FALSE);
}

static int
on_number(void *self, const char *data, size_t length)
{
  return push_text(self, EMBER_JSON_NUMBER, data, length);
}

static int
on_string(void *self, const unsigned char *data, size_t length)
{
  return push_text(self, EMBER_JSON_STRING, (const char *) data, length);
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
  if (self->n_open == EMBER_JSON_MAX_NESTING) {
    self->state = INPUT_TOO_DEEP;
    return FALSE;
  }
  push_bare(self, type);

  EmberJsonValue *value = &self->queue[self->n_queued - 1];

  value->span = 0;
  value->offset = self->mark - 1;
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

  push_bare(self, EMBER_JSON_END);
  if (closed->serial >= self->first_serial) {
    const guint32 index = closed->serial - self->first_serial;

    self->queue[index].span = self->n_queued - index;
    self->queue[index].length = length;
  }
  self->length = closed->length;
  if (closed->length >= LONG_ARRAY && closed->type == EMBER_JSON_OBJECT)
    self->record_end = self->mark;
  return TRUE;
}

static gboolean
parse(EmberJson *self, EmberText text)
{
  return yajl_parse(self->parser, (const guchar *) text.data, text.length) == yajl_status_ok;
}

/* Starts a parser that is just inside the open containers, or at the very beginning. */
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
  for (guint32 i = 0; i < self->n_open; i++) {
    const char *brace = i + 1 < self->n_open ? "{\"\":" : "{";

    parse(self, ember_text(self->open[i].type == EMBER_JSON_OBJECT ? brace : "["));
  }
  self->callbacks = callbacks;
  self->pending_key = (EmberText){ 0 };
}

static void
start_parser(EmberJson *self)
{
  self->n_open = 0;
  replace_parser(self);
}

/* Makes the next chunk begin at @offset, where no token is half read. */
static void
restart_at(EmberJson *self, guint64 offset)
{
  self->chunk = (EmberText){ 0 };
  self->chunk_offset = self->mark = self->previous_mark = offset;
  self->barren_bytes = 0;
}

EmberJson *
ember_json_new(EmberStream *stream)
{
  EmberJson *self = g_new0(EmberJson, 1);

  self->stream = stream;
  self->copies = g_string_chunk_new(4096);
  self->spare_copies = g_string_chunk_new(4096);
  self->key = g_string_new(NULL);
  self->mended = g_string_new(NULL);
  start_parser(self);
  restart_at(self, stream != NULL ? ember_stream_get_offset(stream) : 0);
  return self;
}

void
ember_json_set_flaw_func(EmberJson *self, EmberJsonFlawFunc func, gpointer user_data)
{
  self->on_flaw = func;
  self->flaw_data = user_data;
}

gboolean
ember_json_is_cut(const EmberJson *self)
{
  return self->state == INPUT_CUT;
}

void
ember_json_free(EmberJson *self)
{
  g_clear_pointer(&self->ahead, ember_json_ahead_free);
  yajl_free(self->parser);
  g_string_chunk_free(self->copies);
  g_string_chunk_free(self->spare_copies);
  g_string_free(self->key, TRUE);
  g_string_free(self->mended, TRUE);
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
    self->position = self->n_ready = self->n_settled = self->stalled_bytes = 0;
    self->copies = self->spare_copies;
    self->spare_copies = old_copies;
  }
  for (; self->n_settled < self->n_queued; self->n_settled++) {
    EmberJsonValue *value = &self->queue[self->n_settled];

    value->key = copy_text(self, value->key);
    value->text = copy_text(self, value->text);
  }
  if (self->pending_key.data != NULL)
    self->pending_key = copy_text(self, self->pending_key);
  g_string_chunk_clear(self->spare_copies);
}

/* Where the parser stopped. */
static guint64
find_error(const EmberJson *self)
{
  return self->chunk_offset + MAX(yajl_get_bytes_consumed(self->parser), 1) - 1;
}

static void
report_flaws(EmberJson *self, EmberJsonFlaws flaws)
{
  if (self->on_flaw == NULL)
    return;
  self->is_reporting = TRUE;
  if (flaws & EMBER_JSON_FLAW_QUOTE)
    self->on_flaw(_("a JSON string holds a quote that is not escaped, so its end was guessed"),
                  TRUE, self->flaw_data);
  else if (flaws & EMBER_JSON_FLAW_ESCAPE)
    self->on_flaw(_("a JSON string holds a backslash or control character that "
                    "is not escaped, and was read as it stands"),
                  FALSE, self->flaw_data);
  if (flaws & EMBER_JSON_FLAW_GAP)
    self->on_flaw(_("a JSON list has a stray comma, so a value may be missing"), TRUE,
                  self->flaw_data);
  else if (flaws & EMBER_JSON_FLAW_COMMA)
    self->on_flaw(_("passed over a stray or missing comma in the JSON"), FALSE, self->flaw_data);
  self->is_reporting = FALSE;
}

static gboolean
ends_in_string(const EmberJson *self)
{
  return self->n_queued > 0 && self->queue[self->n_queued - 1].type == EMBER_JSON_STRING &&
         self->pending_key.data == NULL && self->previous_mark < self->mark;
}

/* Gets past the flaw that the parser has stopped at. @text is the input from @text_offset on. */
static gboolean
mend(EmberJson *self, EmberText text, guint64 text_offset)
{
  if (self->n_open == 0 || self->n_open > MAX_MEND_NESTING || self->mark < text_offset)
    return FALSE;

  const gboolean in_object = self->open[self->n_open - 1].type == EMBER_JSON_OBJECT;
  /* A bare quote shows only in what follows the string that it has ended too soon. */
  const gboolean takes_back =
      ends_in_string(self) && self->previous_mark >= text_offset &&
      !ember_json_can_follow_value(ember_text_drop(text, self->mark - text_offset), in_object);
  const guint64 start = takes_back ? self->previous_mark : self->mark;
  const EmberText rest = ember_text_drop(text, start - text_offset);
  EmberJsonMend mend = { in_object, self->length == (guint32) takes_back, self->mended };

  if (!ember_json_mend(&mend, (EmberText){ rest.data, MIN(rest.length, MAX_MEND_BYTES) }))
    return FALSE;
  self->n_queued -= takes_back;
  self->length -= takes_back;
  self->n_settled = MIN(self->n_settled, self->n_queued);
  replace_parser(self);
  restart_at(self, start);

  const gboolean is_sound = parse(self, (EmberText){ self->mended->str, self->mended->len });

  restart_at(self, is_sound ? start + mend.length : start);
  if (!is_sound)
    return FALSE;
  if (mend.not_finite != NULL) {
    self->queue[self->n_queued - 1].type = EMBER_JSON_NUMBER;
    self->queue[self->n_queued - 1].text = ember_text(mend.not_finite);
  }
  report_flaws(self, mend.flaws);
  return TRUE;
}

/* A stream that fails drops its window, and with it the bytes that the marks point into. */
static gboolean
has_lost_input(const EmberJson *self)
{
  return ember_stream_get_error(self->stream) != NULL;
}

/* The state in which the flaw that the parser has stopped at leaves the input. */
static InputState
mend_stream(EmberJson *self)
{
  const guint64 offset = ember_stream_get_offset(self->stream);

  /* Looking ahead may move the stream's window. */
  settle_queue(self);

  const gsize n_parsed = MAX(self->mark, offset) - offset;
  const EmberText text = ember_stream_peek(self->stream, n_parsed + MAX_MEND_BYTES);

  if (has_lost_input(self))
    return INPUT_CUT;
  if (self->n_open == 0 && self->mark > 0 &&
      ember_json_opens_container(ember_text_drop(text, n_parsed)))
    return INPUT_SEVERAL;
  return mend(self, text, offset) ? INPUT_OPEN : INPUT_MALFORMED;
}

/* Moves the stream towards @parsed, but not past what a mend could need. Returns how far behind it
 * stays. */
static gsize
advance_stream(EmberJson *self, guint64 parsed)
{
  const guint64 offset = ember_stream_get_offset(self->stream);
  guint64 kept = parsed;

  if (self->previous_mark >= offset && parsed - self->previous_mark <= MAX_MEND_BYTES)
    kept = self->previous_mark;
  else if (self->mark >= offset && parsed - self->mark <= MAX_MEND_BYTES)
    kept = self->mark;
  ember_stream_skip(self->stream, kept - offset);
  return parsed - kept;
}

gboolean
ember_json_parse_elements(EmberJson *self, EmberText text, guint64 offset)
{
  self->n_queued = self->first_serial = 0;
  g_string_chunk_clear(self->copies);
  start_parser(self);
  restart_at(self, 0);
  parse(self, EMBER_TEXT("[[]"));
  self->first_serial = self->n_queued;
  self->n_queued = self->length = 0;
  restart_at(self, offset);
  self->chunk = text;
  return parse(self, text) && self->n_open == 1 && self->open[0].serial == 0 &&
         self->mark == offset + text.length;
}

/* Takes the values of @piece as if they had been parsed here, which leaves yajl as it is. */
static void
adopt_piece(EmberJson *self, EmberJson *piece)
{
  if (self->n_queued == 0) {
    EmberJsonValue *queue = self->queue;
    const guint32 capacity = self->capacity;

    self->queue = piece->queue;
    self->capacity = piece->capacity;
    piece->queue = queue;
    piece->capacity = capacity;
  } else {
    EMBER_RESERVE(self->queue, self->n_queued + piece->n_queued, self->capacity);
    memcpy(self->queue + self->n_queued, piece->queue, piece->n_queued * sizeof *self->queue);
  }
  self->n_queued += piece->n_queued;
  self->length += piece->length;
  self->chunk = piece->chunk;
  self->record_end = self->mark = piece->mark;
  self->previous_mark = piece->previous_mark;
}

static gboolean
may_parse_ahead(const EmberJson *self)
{
  return self->knows_border && self->chunk_offset >= self->pause_end;
}

/* The stream is @lag bytes behind the parser. Returns FALSE if the parser must go on itself. */
static gboolean
take_parsed_piece(EmberJson *self, gsize lag)
{
  EmberJson *piece = NULL;

  if (!may_parse_ahead(self) || self->record_end != self->chunk_offset ||
      self->mark != self->chunk_offset || self->n_open > MAX_MEND_NESTING ||
      self->open[self->n_open - 1].type != EMBER_JSON_ARRAY)
    return FALSE;
  if (!ember_json_ahead_has_more(self->ahead)) {
    const EmberText window = ember_stream_peek(self->stream, lag + EMBER_JSON_BATCH_BYTES);

    if (!has_lost_input(self) &&
        ember_json_ahead_start(self->ahead, ember_text_drop(window, lag), self->chunk_offset))
      piece = ember_json_ahead_take(self->ahead);
  } else if (!has_lost_input(self)) {
    piece = ember_json_ahead_take(self->ahead);
    self->pause = piece != NULL && !ember_json_ahead_has_more(self->ahead) ? 0 : self->pause;
  }
  if (piece == NULL) {
    self->knows_border = FALSE;
    self->pause = MAX(2 * self->pause, EMBER_JSON_BATCH_BYTES);
    self->pause_end = self->chunk_offset + self->pause;
    return FALSE;
  }
  adopt_piece(self, piece);
  return TRUE;
}

/* Looks at how the last record of a long array in the chunk is followed by the next. */
static void
learn_border(EmberJson *self)
{
  if (self->knows_border || self->record_end <= self->chunk_offset ||
      self->chunk_offset < MAX(self->pause_end, EMBER_JSON_BATCH_BYTES) ||
      self->record_end - self->chunk_offset > self->chunk.length || ember_count_cores() == 1)
    return;
  if (self->ahead == NULL)
    self->ahead = ember_json_ahead_new();
  self->knows_border = ember_json_ahead_learn(
      self->ahead, ember_text_drop(self->chunk, self->record_end - 1 - self->chunk_offset));
}

static gboolean
is_record_too_large(const EmberJson *self)
{
  return self->n_queued > EMBER_JSON_MAX_RECORD_VALUES ||
         self->stalled_bytes >= EMBER_MAX_LINE_BYTES;
}

static void
parse_chunk(EmberJson *self, gsize lag)
{
  /* yajl scans an unfinished string from its start with each chunk, so those must grow. */
  const gsize wanted = MAX(CHUNK_BYTES, self->barren_bytes);
  const EmberText window = ember_stream_peek(self->stream, lag + wanted);
  const EmberText buffered = ember_text_drop(window, has_lost_input(self) ? window.length : lag);

  self->chunk = (EmberText){ buffered.data, MIN(buffered.length, wanted) };
  /* One chunk ends at a border, from where the pieces can go on. */
  if (may_parse_ahead(self)) {
    const gsize border = ember_json_ahead_find_border(self->ahead, self->chunk);

    self->chunk.length = border > 0 ? border : self->chunk.length;
    self->knows_border = border > 0;
  }
  if (self->chunk.length == 0) {
    self->state = self->n_open == 0 ? INPUT_COMPLETE : INPUT_CUT;
  } else if (is_record_too_large(self)) {
    self->state = INPUT_TOO_LARGE;
  } else if (parse(self, self->chunk)) {
    self->knows_border &= self->record_end == self->chunk_offset + self->chunk.length;
    learn_border(self);
  } else {
    self->stop_offset = find_error(self);
    if (self->state == INPUT_OPEN)
      self->state = mend_stream(self);
  }
}

gboolean
ember_json_refill(EmberJson *self)
{
  if (self->state != INPUT_OPEN)
    return FALSE;

  settle_queue(self);
  self->stop_offset = self->chunk_offset += self->chunk.length;

  const gsize lag = advance_stream(self, self->chunk_offset);
  const guint64 start = self->chunk_offset;
  const guint64 mark = self->mark;

  if (is_record_too_large(self) || !take_parsed_piece(self, lag))
    parse_chunk(self, lag);
  self->stalled_bytes += MAX(self->chunk_offset + self->chunk.length, start) - start;
  self->barren_bytes = self->mark != mark ? 0 : self->barren_bytes + self->chunk.length;
  self->n_ready = self->n_queued - (self->state == INPUT_OPEN && ends_in_string(self));
  return TRUE;
}

/* Consumes the stream up to the next object that has a member named @key, or else to the end of
 * the list, which is inside @depth containers. */
static gboolean
seek_record(EmberStream *stream, const char *key, guint depth)
{
  for (;;) {
    const EmberText text = ember_stream_peek(stream, 2 * (gsize) MAX_MEND_BYTES);
    const gsize n_searched = MIN(text.length, MAX_MEND_BYTES);
    gssize found = ember_json_find_record(text, n_searched, key);

    if (found < 0 && depth > 0)
      found = ember_json_find_list_end(text, n_searched, depth);
    ember_stream_skip(stream, found >= 0 ? (gsize) found : n_searched);
    if (found >= 0 || n_searched == 0)
      return found >= 0;
  }
}

gboolean
ember_json_resume(EmberJson *self, guint64 serial, const char *key)
{
  const guint64 offset = ember_stream_get_offset(self->stream);
  guint32 depth = self->n_open;

  if (has_lost_input(self))
    return FALSE;
  while (depth > 0 && self->open[depth - 1].serial >= serial)
    depth--;
  if (depth == 0 || depth > MAX_MEND_NESTING || self->open[depth - 1].type != EMBER_JSON_ARRAY)
    return FALSE;
  settle_queue(self);
  ember_stream_skip(self->stream, MAX(self->mark, offset) - offset);
  if (!seek_record(self->stream, key, depth - 1))
    return FALSE;

  if (self->on_flaw != NULL)
    self->on_flaw(_("skipped a record with a JSON syntax error"), TRUE, self->flaw_data);
  self->n_open = depth;
  self->state = INPUT_OPEN;
  self->broken = FALSE;
  replace_parser(self);
  restart_at(self, ember_stream_get_offset(self->stream));
  return TRUE;
}

static gboolean
parse_whole(EmberJson *self, EmberText text)
{
  restart_at(self, 0);
  do {
    self->chunk = ember_text_drop(text, self->chunk_offset);
    if (parse(self, self->chunk) && self->n_open == 0)
      return TRUE;
  } while (mend(self, text, 0));
  return FALSE;
}

const EmberJsonValue *
ember_json_parse_line(EmberJson *self, EmberText line)
{
  /* A value takes at least a byte. */
  if (line.length > EMBER_JSON_MAX_RECORD_VALUES)
    return NULL;
  self->n_queued = 0;
  g_string_chunk_clear(self->copies);

  /* After a closing bracket yajl holds no half-read token that would run on into the next line. */
  while (line.length > 0 && g_ascii_isspace(line.data[line.length - 1]))
    line.length--;
  if (parse_whole(self, line) && self->n_queued > 1 && self->queue[0].span == self->n_queued) {
    const char last = line.data[line.length - 1];

    if (last != '}' && last != ']')
      start_parser(self);
    return self->queue;
  }
  start_parser(self);
  return NULL;
}
