#include "ember-details.h"

#include "ember-words.h"

#define MAX_VALUE_BYTES 1000U
#define MAX_DETAILS_BYTES 4000U

/* Appends @text without its line breaks, and cut between two characters if it is long. */
static void
append_text(GString *details, EmberText text)
{
  gsize length = MIN(text.length, MAX_VALUE_BYTES);

  while (length > 0 && length < text.length && (text.data[length] & 0xc0) == 0x80)
    length--;
  g_string_append_len(details, text.data, (gssize) length);

  char *end = details->str + details->len;

  for (char *at = end - length; (at = memchr(at, '\n', end - at)) != NULL;)
    *at = ' ';
  if (length < text.length)
    g_string_append(details, "…");
}

static gboolean
start_line(GString *details, EmberText outer_name, EmberText name)
{
  if (details->len >= MAX_DETAILS_BYTES)
    return FALSE;
  if (details->len > 0)
    g_string_append_c(details, '\n');
  if (outer_name.length > 0) {
    append_text(details, outer_name);
    g_string_append_c(details, '.');
  }
  append_text(details, name);
  g_string_append(details, ": ");
  return TRUE;
}

void
ember_details_append_inner(GString *details, EmberText outer_name, EmberText name, EmberText value)
{
  if (value.length > 0 && start_line(details, outer_name, name))
    append_text(details, value);
}

void
ember_details_append(GString *details, EmberText name, EmberText value)
{
  ember_details_append_inner(details, (EmberText){ 0 }, name, value);
}

static EmberText
summarize(const EmberJsonValue *value)
{
  switch (value->type) {
  case EMBER_JSON_FALSE:
    return EMBER_TEXT("false");
  case EMBER_JSON_TRUE:
    return EMBER_TEXT("true");
  case EMBER_JSON_ARRAY:
    return value->length > 0 ? EMBER_TEXT("[…]") : EMBER_TEXT("[]");
  case EMBER_JSON_OBJECT:
    return value->length > 0 ? EMBER_TEXT("{…}") : EMBER_TEXT("{}");
  default:
    return value->text;
  }
}

static void
append_member(GString *details, EmberText outer_name, const EmberJsonValue *member)
{
  if (summarize(member).length == 0 || !start_line(details, outer_name, member->key))
    return;
  if (member->type != EMBER_JSON_ARRAY || member->length == 0) {
    append_text(details, summarize(member));
    return;
  }

  const gsize limit = details->len + MAX_VALUE_BYTES;

  EMBER_JSON_FOREACH (element, member) {
    if (element != ember_json_first(member))
      g_string_append(details, ", ");
    if (details->len > limit) {
      g_string_append(details, "…");
      break;
    }
    append_text(details, summarize(element));
  }
}

void
ember_details_append_json(GString *details, const EmberJsonValue *member)
{
  if (member->type != EMBER_JSON_OBJECT) {
    append_member(details, (EmberText){ 0 }, member);
    return;
  }
  EMBER_JSON_FOREACH (inner, member)
    append_member(details, member->key, inner);
}

gboolean
ember_details_parse_number(EmberText value, double *number)
{
  char text[G_ASCII_DTOSTR_BUF_SIZE] = { 0 };
  char *end;

  if (value.length == 0 || value.length >= sizeof text)
    return FALSE;
  memcpy(text, value.data, value.length);
  *number = g_ascii_strtod(text, &end);
  return end == text + value.length;
}
