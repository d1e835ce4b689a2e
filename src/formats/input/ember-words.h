/* Takes a line of text apart from either end. Blanks are spaces, tabs and a stray CR. */
#pragma once

#include "ember-basics.h"

static inline gboolean
ember_is_blank(char byte)
{
  return byte == ' ' || byte == '\t' || byte == '\r';
}

static inline EmberText
ember_text_drop(EmberText text, gsize length)
{
  return (EmberText){ text.data + length, text.length - length };
}

static inline EmberText
ember_text_trim_start(EmberText text)
{
  while (text.length > 0 && ember_is_blank(text.data[0]))
    text = ember_text_drop(text, 1);
  return text;
}

static inline EmberText
ember_text_trim_end(EmberText text)
{
  while (text.length > 0 && ember_is_blank(text.data[text.length - 1]))
    text.length--;
  return text;
}

static inline EmberText
ember_text_trim(EmberText text)
{
  return ember_text_trim_end(ember_text_trim_start(text));
}

static inline gboolean
ember_text_has_suffix(EmberText text, const char *suffix)
{
  const gsize length = strlen(suffix);

  return text.length >= length && memcmp(text.data + text.length - length, suffix, length) == 0;
}

/* Takes @suffix off @text if it is there. */
static inline gboolean
ember_text_strip_suffix(EmberText *text, const char *suffix)
{
  if (!ember_text_has_suffix(*text, suffix))
    return FALSE;
  text->length -= strlen(suffix);
  return TRUE;
}

static inline gboolean
ember_text_contains(EmberText text, const char *words)
{
  return text.length > 0 && memmem(text.data, text.length, words, strlen(words)) != NULL;
}

/* Whether @head has several lines that end in CR alone, which would be read as one. */
static inline gboolean
ember_text_breaks_at_cr(EmberText head)
{
  return !ember_text_contains(head, "\n") && ember_text_contains(ember_text_trim(head), "\r");
}

static inline gboolean
ember_text_is_digits(EmberText text)
{
  for (gsize i = 0; i < text.length; i++) {
    if (!g_ascii_isdigit(text.data[i]))
      return FALSE;
  }
  return text.length > 0;
}

/* Takes the first word off @text; it is empty if there is none. */
static inline EmberText
ember_text_take_word(EmberText *text)
{
  EmberText word = { ember_text_trim_start(*text).data, 0 };
  const char *end = text->data + text->length;

  while (word.data + word.length < end && !ember_is_blank(word.data[word.length]))
    word.length++;
  *text = ember_text_between(word.data + word.length, end);
  return word;
}

/* Takes the last word off @text, and leaves the blanks before it. */
static inline EmberText
ember_text_take_last_word(EmberText *text)
{
  const gsize end = ember_text_trim_end(*text).length;

  text->length = end;
  while (text->length > 0 && !ember_is_blank(text->data[text->length - 1]))
    text->length--;
  return (EmberText){ text->data + text->length, end - text->length };
}

/* Takes all up to the first @separator off @text, and that too. Without one it takes all. */
static inline EmberText
ember_text_take_until(EmberText *text, char separator)
{
  const char *found = memchr(text->data, separator, text->length);
  const EmberText taken = found != NULL ? ember_text_between(text->data, found) : *text;

  *text = ember_text_drop(*text, taken.length + (found != NULL));
  return taken;
}

/* The number of leading bytes that @first and @second share. */
static inline gsize
ember_text_measure_shared(EmberText first, EmberText second)
{
  const gsize length = MIN(first.length, second.length);
  gsize at = 0;

  /* Long stretches go to libc, which compares them by vectors. */
  while (at + 256 <= length && memcmp(first.data + at, second.data + at, 256) == 0)
    at += 256;
  while (at + 8 <= length && memcmp(first.data + at, second.data + at, 8) == 0)
    at += 8;
  while (at < length && first.data[at] == second.data[at])
    at++;
  return at;
}
