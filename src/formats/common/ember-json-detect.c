/* Tells the JSON formats apart by their outer keys. It only peeks, so that the reader starts from
 * the first byte even on standard input. */
#include "ember-json.h"

#include "ember-limits.h"

#include <yajl/yajl_parse.h>

/* Key order is not promised, so a weaker claim waits this long for a stronger one. */
#define CONTEST_BYTES (256U << 10)

typedef struct {
  const EmberFormat *const *formats;
  gsize best; /* the earliest format with a claim; their number while there is none */
  guint depth;
  GString *name; /* of the member whose value comes next */
  gsize outer_length;
  gboolean has_name;
} Contest;

static int
offer(Contest *self, EmberText string)
{
  const EmberText name = { self->name->str, self->name->len };

  for (gsize i = 0; self->has_name && i < self->best; i++) {
    if (self->formats[i]->claims_member != NULL && self->formats[i]->claims_member(name, string))
      self->best = i;
  }
  self->has_name = FALSE;
  return self->depth > 0;
}

static int
on_null(void *self)
{
  return offer(self, (EmberText){ 0 });
}

static int
on_boolean(void *self, int value)
{
  return on_null(self);
}

static int
on_number(void *self, const char *data, size_t length)
{
  return on_null(self);
}

static int
on_string(void *self, const unsigned char *data, size_t length)
{
  return offer(self, (EmberText){ (const char *) data, length });
}

static int
on_key(void *context, const unsigned char *data, size_t length)
{
  Contest *self = context;

  if (self->depth > 2)
    return TRUE;
  g_string_truncate(self->name, self->depth == 1 ? 0 : self->outer_length);
  if (self->depth == 2)
    g_string_append_c(self->name, '.');
  g_string_append_len(self->name, (const char *) data, (gssize) length);
  if (self->depth == 1)
    self->outer_length = length;
  self->has_name = TRUE;
  return TRUE;
}

static int
on_object(void *context)
{
  Contest *self = context;

  self->depth++;
  return on_null(self);
}

static int
on_array(void *context)
{
  Contest *self = context;

  if (self->depth == 0)
    self->outer_length = g_string_assign(self->name, "[]")->len;
  return on_object(self);
}

static int
on_close(void *context)
{
  Contest *self = context;

  return --self->depth > 0;
}

static void
zero_out(char *text, gsize length, const char *word)
{
  const gsize n_letters = strlen(word);

  for (char *at = text; (at = memmem(at, text + length - at, word, n_letters)) != NULL;) {
    memset(at, ' ', n_letters);
    *at = '0';
  }
}

/* yajl stops at Python's NaN and Infinity. No claim rests on these words, even inside a string. */
static gboolean
parse(yajl_handle parser, const char *data, gsize length)
{
  g_autofree char *copy = g_memdup2(data, length);

  zero_out(copy, length, "NaN");
  zero_out(copy, length, "Infinity");
  return yajl_parse(parser, (const guchar *) copy, length) == yajl_status_ok;
}

const EmberFormat *
ember_json_pick_format(EmberStream *stream, const EmberFormat *const *formats, gsize n_formats)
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
  g_autoptr(GString) name = g_string_new(NULL);
  Contest contest = { .formats = formats, .best = n_formats, .name = name };
  yajl_handle parser = yajl_alloc(&callbacks, NULL, &contest);
  gsize parsed = 0;

  yajl_config(parser, yajl_dont_validate_strings, 1);
  yajl_config(parser, yajl_allow_comments, 1);
  for (gsize wanted = CONTEST_BYTES; contest.best == n_formats && wanted <= EMBER_MAX_LINE_BYTES;
       wanted *= 2) {
    const EmberText head = ember_stream_peek(stream, wanted);
    const gsize end = MIN(head.length, wanted);

    if (end == parsed || !parse(parser, head.data + parsed, end - parsed))
      break;
    parsed = end;
  }
  yajl_free(parser);
  return contest.best < n_formats ? formats[contest.best] : NULL;
}
