/* JSON for the readers: a pull interface over yajl. Large containers are walked as they stream by,
 * and each small record is read whole and asked for its members:
 *
 *   if (ember_json_enter_object(json))
 *     while (ember_json_next_member(json, &key))
 *       if (ember_text_is(key, "nodes") && ember_json_enter_array(json))
 *         while ((node = ember_json_next_value(json)) != NULL)
 *           id = ember_json_int(ember_json_get(node, "id"), -1);
 *
 * No call fails. Strings that are not escaped and stray commas are mended. At any other syntax
 * error or an early end every open container just ends, the unfinished record is dropped, and the
 * loader reports it. Nothing recurses. Text may hold NUL bytes. The NaN and Infinity that Python
 * writes are numbers that no call can convert. */
#pragma once

#include "ember-stream.h"

typedef struct _EmberJson EmberJson;

typedef enum {
  EMBER_JSON_END, /* no value: the end of a container or of the input */
  EMBER_JSON_NULL,
  EMBER_JSON_FALSE,
  EMBER_JSON_TRUE,
  EMBER_JSON_NUMBER,
  EMBER_JSON_STRING,
  EMBER_JSON_ARRAY,
  EMBER_JSON_OBJECT,
} EmberJsonType;

/* A value, followed in memory by all that it contains. It and its text last until the next call
 * that takes the EmberJson. */
typedef struct {
  EmberText key;  /* if it is a member of an object */
  EmberText text; /* a string's content, or a number as written; else empty */
  EmberJsonType type;
  guint32 length; /* a container's elements or members */

  /* Private. */
  guint32 span;   /* values from here to the next sibling; 0 while the container is open */
  guint32 offset; /* the low bits of the place where a container begins */
} EmberJsonValue;

/* @stream may be NULL if only ember_json_parse_line() is used. */
EmberJson *ember_json_new(EmberStream *stream);
void ember_json_free(EmberJson *self);

/* Hears of each thing that is mended or skipped. @phrase is translated and static. It @is_damage if
 * a value may be wrong or missing. */
typedef void (*EmberJsonFlawFunc)(const char *phrase, gboolean is_damage, gpointer user_data);

void ember_json_set_flaw_func(EmberJson *self, EmberJsonFlawFunc func, gpointer user_data);
/* Whether the input ended inside a value. */
gboolean ember_json_is_cut(const EmberJson *self);

/* Streaming. */

EmberJsonType ember_json_peek(EmberJson *self);
/* Step into the next value if it is of that type; else skip it and return FALSE. */
gboolean ember_json_enter_object(EmberJson *self);
gboolean ember_json_enter_array(EmberJson *self);
/* Move to the next value of the container, first skipping the last one if it was not read. At the
 * container's end they step out and return FALSE. @key lasts until the next member is asked for. */
gboolean ember_json_next_member(EmberJson *self, EmberText *key);
gboolean ember_json_next_element(EmberJson *self);
/* Steps back before the member or element that was just moved to, and not yet read. */
void ember_json_put_back(EmberJson *self);
/* Skips the rest of the container and steps out. */
void ember_json_leave(EmberJson *self);
void ember_json_skip(EmberJson *self);
/* Reads the next value whole, at 48 bytes for each value in it. NULL if it is unfinished. */
const EmberJsonValue *ember_json_read(EmberJson *self);
/* Moves to the next element or member and reads it whole; at the end steps out and gives NULL. */
const EmberJsonValue *ember_json_next_value(EmberJson *self);
/* The same for an array of objects that do not depend on their place in it. One that cannot be
 * mended is skipped with a warning, and reading goes on at the next that has a member named @key,
 * or behind the array. */
const EmberJsonValue *ember_json_next_record(EmberJson *self, const char *key);

/* Parses one line that holds one object or array. NULL if it does not; later lines still parse. */
const EmberJsonValue *ember_json_parse_line(EmberJson *self, EmberText line);

/* Damage. */

/* Where the last container that was entered or read begins, or, once reached, the damage. */
guint64 ember_json_get_offset(const EmberJson *self);
/* Whether reading has run into a syntax error or an early end. */
gboolean ember_json_is_broken(const EmberJson *self);
/* Whether that was a limit on nesting or on the size of a record. */
gboolean ember_json_passed_limit(const EmberJson *self);
/* Whether it was a second document, as after "cat a.json b.json". */
gboolean ember_json_has_several(const EmberJson *self);
/* Forgets an early end that fell between two elements of the outermost array. */
void ember_json_allow_open_array(EmberJson *self);
/* For the loader, after the reader: NULL if the JSON was sound, else a translated phrase for
 * ember_reader_warn() or ember_reader_fail(). */
char *ember_json_finish(EmberJson *self);

/* Values. Each of these takes NULL, or a value of the wrong type, as absent. */

static inline gboolean
ember_json_is(const EmberJsonValue *value, EmberJsonType type)
{
  return value != NULL && value->type == type;
}

static inline const EmberJsonValue *
ember_json_first(const EmberJsonValue *container)
{
  return container != NULL && container->length > 0 ? container + 1 : NULL;
}

static inline const EmberJsonValue *
ember_json_next(const EmberJsonValue *child)
{
  return child != NULL && child[child->span].type != EMBER_JSON_END ? child + child->span : NULL;
}

#define EMBER_JSON_FOREACH(child, container)                                                       \
  for (const EmberJsonValue *(child) = ember_json_first(container); (child) != NULL;               \
       (child) = ember_json_next(child))

static inline const EmberJsonValue *
ember_json_get(const EmberJsonValue *object, const char *key)
{
  EMBER_JSON_FOREACH (member, object) {
    if (ember_text_is(member->key, key))
      return member;
  }
  return NULL;
}

static inline EmberText
ember_json_text(const EmberJsonValue *value)
{
  return value != NULL ? value->text : (EmberText){ 0 };
}

/* A number, or a string that holds one, times 10 ^ @power and rounded; else @fallback. */
gint64 ember_json_scaled(const EmberJsonValue *value, int power, gint64 fallback);

static inline gint64
ember_json_int(const EmberJsonValue *value, gint64 fallback)
{
  return ember_json_scaled(value, 0, fallback);
}

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberJson, ember_json_free)
