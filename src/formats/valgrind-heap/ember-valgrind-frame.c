#include "ember-valgrind-frame.h"

#include "ember-decimal.h"
#include "ember-reader.h"
#include "ember-stack-builder.h"
#include "ember-words.h"

#define NO_NAME "???"

typedef struct {
  EmberText address;
  EmberFunctionText function;
  gint64 line;
} Frame;

static const char *
find_last(EmberText text, const char *words)
{
  for (gsize at = text.length; at-- > 0;) {
    if (ember_text_has_prefix(ember_text_drop(text, at), words))
      return text.data + at;
  }
  return NULL;
}

/* Takes ":NUMBER" off the end of @place. */
static gboolean
take_number(EmberText *place, gint64 *number)
{
  const char *colon = find_last(*place, ":");

  if (colon == NULL)
    return FALSE;

  const EmberText digits = ember_text_between(colon + 1, place->data + place->length);

  if (!ember_text_is_digits(digits) || !ember_decimal_parse(digits, 0, number))
    return FALSE;
  place->length -= digits.length + 1;
  return TRUE;
}

/* Names hold brackets too, so the place is the last that opens after a blank. */
static Frame
parse(EmberText text)
{
  Frame frame = { 0 };

  if (ember_text_has_prefix(text, "0x") && ember_text_contains(text, ": "))
    frame.address = ember_text_take_until(&text, ':');
  frame.function.name = text = ember_text_trim(text);
  if (!ember_text_strip_suffix(&text, ")"))
    return frame;

  const char *object = find_last(text, " (in ");
  const char *open = object != NULL ? object : find_last(text, " (");

  if (open == NULL)
    return frame;

  EmberText place = ember_text_between(open + strlen(" ("), text.data + text.length);

  if (object != NULL) {
    frame.function.object = ember_text_drop(place, strlen("in "));
  } else if (take_number(&place, &frame.line)) {
    /* Rust's dhat crate gives a column too. */
    take_number(&place, &frame.line);
    frame.function.file = ember_text_is(place, NO_NAME) ? EMBER_TEXT("") : place;
  } else {
    return frame;
  }
  frame.function.name = ember_text_between(text.data, open);
  return frame;
}

guint32
ember_valgrind_add_frame(EmberBuilder *builder, EmberText text)
{
  Frame frame = parse(text);
  g_autofree char *address = NULL;

  if (ember_text_is(frame.function.name, NO_NAME) && frame.address.length > 0) {
    address = g_ascii_strdown(frame.address.data, (gssize) frame.address.length);
    frame.function.name = ember_text(address);
    frame.function.flags = EMBER_FUNCTION_UNNAMED;
  }
  return ember_builder_add_location_at(builder,
                                       ember_builder_add_function(builder, &frame.function),
                                       EMBER_TEXT(""), ember_to_position(frame.line), 0);
}

gboolean
ember_valgrind_frame_is_replacement(EmberText text)
{
  const Frame frame = parse(text);

  return ember_text_contains(frame.function.object, "vgpreload_") ||
         ember_text_contains(frame.function.file, "vg_replace_malloc");
}
