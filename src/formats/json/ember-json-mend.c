#include "ember-json-mend.h"

#include "ember-words.h"

/* These two bounds keep the search linear in hostile text. */
#define MAX_KEY_BYTES 256U
#define MAX_RECORD_NESTING 16U

typedef enum {
  STRING_KEY,
  STRING_MEMBER,
  STRING_ELEMENT,
} StringRole;

static gboolean
starts_with_any(EmberText text, const char *bytes)
{
  return text.length > 0 && text.data[0] != '\0' && strchr(bytes, text.data[0]) != NULL;
}

static EmberText
skip_space(EmberText text)
{
  while (starts_with_any(text, " \t\r\n"))
    text = ember_text_drop(text, 1);
  return text;
}

static EmberText
skip_commas(EmberText text, guint *n_commas)
{
  *n_commas = 0;
  for (text = skip_space(text); starts_with_any(text, ","); (*n_commas)++)
    text = skip_space(ember_text_drop(text, 1));
  return text;
}

static gboolean
starts_with_key(EmberText text)
{
  if (!starts_with_any(text, "\""))
    return FALSE;
  text = ember_text_drop(text, 1);

  const char *end = memchr(text.data, '"', MIN(text.length, MAX_KEY_BYTES));

  return end != NULL &&
         starts_with_any(skip_space(ember_text_drop(text, end + 1 - text.data)), ":");
}

gboolean
ember_json_can_follow_value(EmberText text, gboolean in_object)
{
  guint n_commas;
  const EmberText next = skip_commas(text, &n_commas);

  if (starts_with_any(next, in_object ? "}" : "]")) {
    const EmberText after = skip_space(ember_text_drop(next, 1));

    return after.length == 0 || starts_with_any(after, ",]}{");
  }
  if (next.length == 0)
    return TRUE;
  if (in_object)
    return next.data > text.data && starts_with_key(next);
  return n_commas > 0 && starts_with_any(next, "\"{[-0123456789ntf");
}

gboolean
ember_json_opens_container(EmberText text)
{
  return starts_with_any(skip_space(text), "{[");
}

static gboolean
opens_object(EmberText text)
{
  return starts_with_any(text, "{") && starts_with_any(skip_space(ember_text_drop(text, 1)), "\"");
}

/* Whether a record seems to begin at @at: on a line of its own, or just after another. */
static gboolean
begins_record(EmberText text, gsize at)
{
  if (!opens_object(ember_text_drop(text, at)))
    return FALSE;
  while (at-- > 0) {
    if (text.data[at] == '\n' || text.data[at] == '}')
      return TRUE;
    if (text.data[at] != ',' && !g_ascii_isspace(text.data[at]))
      break;
  }
  return FALSE;
}

static gboolean
can_end_string(EmberText rest, StringRole role)
{
  return role == STRING_KEY ? starts_with_any(skip_space(rest), ":")
                            : ember_json_can_follow_value(rest, role == STRING_MEMBER);
}

/* The offset of the first quote that no backslash escapes, or the length of @text. */
static gsize
find_bare_quote(EmberText text)
{
  gsize at = 0;

  while (at < text.length && text.data[at] != '"')
    at += text.data[at] == '\\' ? 2 : 1;
  return MIN(at, text.length);
}

/* The offset of the quote that ends the string which @text is the inside of, or -1. That is the
 * quote that JSON says, or else the first, if sound JSON goes on behind it. No string runs on into
 * the next record. */
static gssize
find_string_end(EmberText text, StringRole role)
{
  const gsize proper = find_bare_quote(text);
  const gboolean is_proper =
      proper < text.length && can_end_string(ember_text_drop(text, proper + 1), role);

  for (gsize at = 0; at < text.length && !begins_record(text, at); at++) {
    if (is_proper ? at == proper
                  : text.data[at] == '"' && can_end_string(ember_text_drop(text, at + 1), role))
      return (gssize) at;
  }
  return -1;
}

static gboolean
has_sound_escapes(EmberText text)
{
  for (gsize at = 0; at < text.length; at++) {
    if (text.data[at] != '\\')
      continue;
    if (!starts_with_any(ember_text_drop(text, ++at), "\"\\/bfnrtu"))
      return FALSE;
    for (gsize digit = 1; text.data[at] == 'u' && digit <= 4; digit++) {
      if (at + digit >= text.length || !g_ascii_isxdigit(text.data[at + digit]))
        return FALSE;
    }
  }
  return TRUE;
}

/* One backslash that escapes nothing shows that none does, as in the path "shop\model\new.py". */
static void
append_string(EmberJsonMend *self, EmberText text)
{
  const gboolean is_escaped = has_sound_escapes(text);

  g_string_append_c(self->fixed, '"');
  for (gsize at = 0; at < text.length; at++) {
    const guchar byte = text.data[at];

    if (byte == '\\' && is_escaped) {
      g_string_append_len(self->fixed, &text.data[at++], 2);
    } else if (byte == '\\' || byte == '"' || byte < ' ') {
      g_string_append_printf(self->fixed, "\\u%04x", byte);
      self->flaws |= byte == '"' ? EMBER_JSON_FLAW_QUOTE : EMBER_JSON_FLAW_ESCAPE;
    } else {
      g_string_append_c(self->fixed, (char) byte);
    }
  }
  g_string_append_c(self->fixed, '"');
}

static gboolean
take_string(EmberJsonMend *self, EmberText *text, StringRole role)
{
  if (!starts_with_any(*text, "\""))
    return FALSE;

  const EmberText inside = ember_text_drop(*text, 1);
  const gssize length = find_string_end(inside, role);

  if (length < 0)
    return FALSE;
  append_string(self, (EmberText){ inside.data, length });
  *text = ember_text_drop(inside, length + 1);
  return TRUE;
}

static gboolean
take_word(EmberJsonMend *self, EmberText *text)
{
  /* As Python and as printf() write them. */
  static const char *const not_finite[] = { "NaN",  "Infinity", "-Infinity", "nan",
                                            "-nan", "inf",      "-inf" };
  EmberText rest = *text;

  while (starts_with_any(rest, "+-.") || (rest.length > 0 && g_ascii_isalnum(rest.data[0])))
    rest = ember_text_drop(rest, 1);

  const EmberText word = ember_text_between(text->data, rest.data);

  for (gsize i = 0; i < G_N_ELEMENTS(not_finite); i++) {
    if (ember_text_is(word, not_finite[i]))
      self->not_finite = not_finite[i];
  }
  /* The parser judges any other word, which a blank ends for it. */
  if (self->not_finite != NULL)
    g_string_append(self->fixed, "null");
  else if (word.length > 0 && rest.length > 0)
    g_string_append_c(g_string_append_len(self->fixed, word.data, (gssize) word.length), ' ');
  else
    return FALSE;
  *text = rest;
  return TRUE;
}

static gboolean
take_bracket(EmberJsonMend *self, EmberText *text, const char *brackets)
{
  if (!starts_with_any(*text, brackets))
    return FALSE;
  g_string_append_c(self->fixed, text->data[0]);
  *text = ember_text_drop(*text, 1);
  return TRUE;
}

static gboolean
take_member(EmberJsonMend *self, EmberText *text, guint n_commas)
{
  const gboolean is_scalar_element = !self->in_object && !ember_json_opens_container(*text);

  if (n_commas != (self->is_first ? 0U : 1U)) {
    if (is_scalar_element && n_commas == 0)
      return FALSE;
    self->flaws |= is_scalar_element ? EMBER_JSON_FLAW_GAP : EMBER_JSON_FLAW_COMMA;
  }
  if (self->in_object) {
    if (!take_string(self, text, STRING_KEY))
      return FALSE;
    g_string_append_c(self->fixed, ':');
    *text = skip_space(ember_text_drop(skip_space(*text), 1));
  }
  if (starts_with_any(*text, "\""))
    return take_string(self, text, self->in_object ? STRING_MEMBER : STRING_ELEMENT);
  return take_bracket(self, text, "{[") || take_word(self, text);
}

gboolean
ember_json_mend(EmberJsonMend *self, EmberText text)
{
  guint n_commas;
  EmberText rest = skip_commas(text, &n_commas);

  g_string_truncate(self->fixed, 0);
  self->flaws = 0;
  self->not_finite = NULL;
  /* A comma before the closing bracket is too common to be worth a word. */
  if (!take_bracket(self, &rest, self->in_object ? "}" : "]") &&
      !take_member(self, &rest, n_commas))
    return FALSE;
  self->length = rest.data - text.data;
  return TRUE;
}

/* @text begins with the object. */
static gboolean
has_member(EmberText text, const char *key)
{
  guint depth = 0;

  do {
    const char byte = text.data[0];

    text = ember_text_drop(text, 1);
    depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    if (byte != '"')
      continue;

    const EmberText string = { text.data, find_bare_quote(text) };

    /* A string that ends in a brace was cut off, and its end is the next record's first quote. */
    if (string.length == text.length || ember_text_has_suffix(string, "{") ||
        memchr(string.data, '\n', string.length) != NULL)
      return FALSE;
    text = ember_text_drop(text, string.length + 1);
    if (depth == 1 && ember_text_is(string, key) && can_end_string(text, STRING_KEY))
      return TRUE;
  } while (text.length > 0 && depth > 0 && depth <= MAX_RECORD_NESTING);
  return FALSE;
}

gssize
ember_json_find_record(EmberText text, gsize n_searched, const char *key)
{
  for (gsize at = 0; at < n_searched; at++) {
    const EmberText rest = ember_text_drop(text, at);

    if (opens_object(rest) && has_member(rest, key))
      return (gssize) at;
  }
  return -1;
}

/* What is left of @text, which is inside @depth containers, once all of those have ended. */
static EmberText
skip_to_outside(EmberText text, guint depth)
{
  while (text.length > 0 && depth > 0) {
    const char byte = text.data[0];

    text = ember_text_drop(text, 1);
    depth += (byte == '{' || byte == '[') - (byte == '}' || byte == ']');
    if (byte == '"')
      text = ember_text_drop(text, MIN(find_bare_quote(text) + 1, text.length));
  }
  return skip_space(text);
}

gssize
ember_json_find_list_end(EmberText text, gsize n_searched, guint depth)
{
  for (gsize at = 0; at < n_searched; at++) {
    if (text.data[at] != ']')
      continue;

    guint n_commas;
    const EmberText member = skip_commas(ember_text_drop(text, at + 1), &n_commas);

    if (n_commas == 0 || !starts_with_any(member, "\""))
      continue;

    /* A list inside the damaged record would end the document too soon. */
    const EmberText behind = skip_to_outside(member, depth);

    if (behind.length == 0)
      return (gssize) at;
    at = behind.data - text.data - 1;
  }
  return -1;
}
