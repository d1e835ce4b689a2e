/* Tells the JSON formats apart by their outer keys. It reads a copy of what it peeks, so that the
 * reader starts from the first byte even on standard input. */
#include "ember-json.h"
#include "ember-limits.h"
#include "ember-reader.h"

/* Key order is not promised, so a weaker claim waits this long for a stronger one. */
#define CONTEST_BYTES (256U << 10)

typedef struct {
  const EmberFormat *const *formats;
  gsize best; /* the earliest format with a claim; their number while there is none */
  EmberJson *json;
  GString *name; /* of the member that is on offer */
} Contest;

/* Offers the member that the JSON has moved to. Its name is the first @n_outer bytes of the last
 * one, and then @key. */
static void
offer(Contest *self, gsize n_outer, EmberText key)
{
  const gboolean is_string = ember_json_peek(self->json) == EMBER_JSON_STRING;
  const EmberText string = ember_json_text(is_string ? ember_json_read(self->json) : NULL);

  g_string_append_len(g_string_truncate(self->name, n_outer), key.data, (gssize) key.length);
  for (gsize i = 0; i < self->best; i++) {
    const EmberFormat *format = self->formats[i];

    if (format->claims_member != NULL &&
        format->claims_member((EmberText){ self->name->str, self->name->len }, string))
      self->best = i;
  }
}

static void
offer_inner_members(Contest *self)
{
  const gsize n_outer = g_string_append_c(self->name, '.')->len;
  EmberText key;

  if (!ember_json_enter_object(self->json))
    return;
  while (ember_json_next_member(self->json, &key))
    offer(self, n_outer, key);
}

static void
offer_members(Contest *self)
{
  const EmberJsonType type = ember_json_peek(self->json);
  EmberText key;

  if (type == EMBER_JSON_ARRAY && ember_json_enter_array(self->json)) {
    while (ember_json_next_element(self->json)) {
      g_string_assign(self->name, "[]");
      offer_inner_members(self);
    }
  } else if (type == EMBER_JSON_OBJECT && ember_json_enter_object(self->json)) {
    while (ember_json_next_member(self->json, &key)) {
      const gboolean is_object = ember_json_peek(self->json) == EMBER_JSON_OBJECT;

      offer(self, 0, key);
      if (is_object)
        offer_inner_members(self);
    }
  }
}

/* Returns whether the JSON goes on behind @head. */
static gboolean
hold_contest(Contest *self, EmberText head)
{
  g_autoptr(GInputStream) input =
      g_memory_input_stream_new_from_data(head.data, (gssize) head.length, NULL);
  g_autoptr(EmberStream) stream = ember_stream_new(input, NULL);
  g_autoptr(EmberJson) json = ember_json_new(stream);

  self->json = json;
  offer_members(self);
  self->json = NULL;
  return ember_json_is_cut(json);
}

/* JSON may begin with a comment. */
static gboolean
may_be_json(EmberText head)
{
  for (gsize i = 0; i < head.length; i++) {
    if (!g_ascii_isspace(head.data[i]))
      return head.data[i] == '{' || head.data[i] == '[' || head.data[i] == '/';
  }
  return FALSE;
}

const EmberFormat *
ember_json_pick_format(EmberStream *stream, const EmberFormat *const *formats, gsize n_formats)
{
  g_autoptr(GString) name = g_string_new(NULL);
  Contest contest = { .formats = formats, .best = n_formats, .name = name };

  for (gsize wanted = CONTEST_BYTES; contest.best == n_formats && wanted <= EMBER_MAX_LINE_BYTES;
       wanted *= 4) {
    const EmberText head = ember_stream_peek(stream, wanted);

    if (!may_be_json(head) ||
        !hold_contest(&contest, (EmberText){ head.data, MIN(head.length, wanted) }) ||
        head.length < wanted)
      break;
  }
  return contest.best < n_formats ? formats[contest.best] : NULL;
}
