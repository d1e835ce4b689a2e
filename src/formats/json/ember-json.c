/* The reader's side of EmberJson: it walks the queue of values, and has it refilled as needed. */
#include "ember-decimal.h"
#include "ember-json-private.h"

#include <glib/gi18n.h>

/* The value at the reader's position; NULL at the end of the input. */
static inline const EmberJsonValue *
current(EmberJson *self)
{
  while (G_UNLIKELY(self->position == self->n_ready)) {
    if (!ember_json_refill(self)) {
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
    if (!ember_json_refill(self)) {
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

const EmberJsonValue *
ember_json_next_record(EmberJson *self, const char *key)
{
  const EmberJsonValue *value;
  guint64 serial;

  if (self->offered)
    ember_json_skip(self);
  do {
    serial = self->first_serial + self->position;
    value = ember_json_next_value(self);
  } while (G_UNLIKELY(value == NULL) && self->broken && self->state == INPUT_MALFORMED &&
           ember_json_resume(self, serial, key));
  return value;
}

guint64
ember_json_get_offset(const EmberJson *self)
{
  const guint64 end = self->chunk_offset + self->chunk.length;

  return self->broken || self->is_reporting ? self->stop_offset
                                            : end - (guint32) (end - self->offset);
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

gboolean
ember_json_has_several(const EmberJson *self)
{
  return self->state == INPUT_SEVERAL;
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
    self->position = self->n_ready;

  switch (self->state) {
  case INPUT_CUT:
    return g_strdup(_("the JSON ends early, so its unfinished record was skipped"));
  case INPUT_MALFORMED:
    return g_strdup(_("the JSON has a syntax error, so the rest of the file was skipped"));
  case INPUT_SEVERAL:
    return g_strdup(_("a second JSON document begins here. Save each profile in a file of its own, "
                      "and open the files together."));
  case INPUT_TOO_DEEP:
    return g_strdup_printf(_("the JSON nests deeper than %u levels, which is the limit"),
                           EMBER_JSON_MAX_NESTING);
  case INPUT_TOO_LARGE:
    return g_strdup_printf(_("a JSON record has more than %u values or %u MiB, which is the limit"),
                           EMBER_JSON_MAX_RECORD_VALUES, EMBER_MAX_LINE_BYTES >> 20);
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
