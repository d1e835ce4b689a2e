/* Mends the JSON of producers that print it by hand: strings that are not escaped, stray and
 * missing commas, and numbers that are not finite. It works on text alone, one member at a time,
 * and only where the parser has stopped. */
#pragma once

#include "ember-basics.h"

typedef enum {
  EMBER_JSON_FLAW_COMMA = 1 << 0,  /* one too many or too few, where no value can be missing */
  EMBER_JSON_FLAW_ESCAPE = 1 << 1, /* a bare backslash or control character in a string */
  EMBER_JSON_FLAW_QUOTE = 1 << 2,  /* a bare quote in a string, whose end is therefore a guess */
  EMBER_JSON_FLAW_GAP = 1 << 3,    /* two commas in a list whose places may matter */
} EmberJsonFlaws;

typedef struct {
  /* Given by the caller. */
  gboolean in_object; /* else in an array */
  gboolean is_first;  /* the container has no value yet */
  GString *fixed;     /* gets sound JSON, as the first member of such a container would be */

  /* The results. */
  gsize length; /* of the text that @fixed stands for */
  EmberJsonFlaws flaws;
  const char *not_finite; /* "NaN" or the like, if that is what a null in @fixed stands for */
} EmberJsonMend;

/* Mends the start of @text, which follows a value or an opening bracket: the next member or
 * element, or the closing bracket. Of a value that is a container it takes only the opening
 * bracket. Returns FALSE if the text makes no sense. */
gboolean ember_json_mend(EmberJsonMend *self, EmberText text);

/* Whether a value can have ended just before @text. */
gboolean ember_json_can_follow_value(EmberText text, gboolean in_object);

/* Whether an object or an array comes next in @text. */
gboolean ember_json_opens_container(EmberText text);

/* The offset of the first object that starts in the first @n_searched bytes of @text and has a
 * member named @key, or -1. */
gssize ember_json_find_record(EmberText text, gsize n_searched, const char *key);

/* The offset of a bracket in the first @n_searched bytes of @text that ends a list which is a
 * member of an object, with further members behind it; or -1. @depth containers are around the
 * list. */
gssize ember_json_find_list_end(EmberText text, gsize n_searched, guint depth);
