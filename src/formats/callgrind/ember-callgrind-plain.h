/* The quick way through a plain cost line, which is nearly every line of a large file: under 64
 * bytes, with single positions and costs of up to eight digits between spaces.
 *
 * Reading a byte at a time mispredicts a branch at the end of most numbers. Here the line's bytes
 * become bit masks, the masks say where its words are, and each word is converted without a
 * branch. Any other line is turned down, and left to the general parser. */
#pragma once

#include "ember-basics.h"

#include <stdbool.h>

#ifdef __SSE2__
#include <emmintrin.h>
#endif

/* The most words that a plain line can have. */
#define EMBER_PLAIN_MAX_WORDS 32

/* Bit n of each mask stands for byte n of the line. */
typedef struct {
  const char *text;
  guint length;
  guint64 starts; /* the first bytes of the words not yet taken */
  guint64 ends;   /* the bytes after their last */
  guint64 others; /* their bytes that are not digits */
  guint64 marks;  /* a "*" that is a word, or a sign that opens a number, near the line's start */
} EmberPlainLine;

/* Which of the 16 bytes at @text are from @low to @high. Processors other than x86 find none, so
 * no line break, and take every line the general way. */
static inline guint64
ember_plain_find(const char *text, char low, char high)
{
#ifdef __SSE2__
  const __m128i bytes = _mm_loadu_si128((const __m128i *) text);

  if (low == high)
    return (guint) _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(low)));
  return (guint) _mm_movemask_epi8(_mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8(low - 1)),
                                                 _mm_cmplt_epi8(bytes, _mm_set1_epi8(high + 1))));
#else
  return 0;
#endif
}

static inline guint64
ember_plain_find_32(const char *text, char low, char high)
{
  return ember_plain_find(text, low, high) | ember_plain_find(text + 16, low, high) << 16;
}

/* Finds the words of the line at @text, which 64 readable bytes follow. */
G_ALWAYS_INLINE static inline bool
ember_plain_line_init(EmberPlainLine *self, const char *text)
{
  guint64 breaks = ember_plain_find_32(text, '\n', '\n');
  guint64 spaces = ember_plain_find_32(text, ' ', ' ');
  guint64 digits = ember_plain_find_32(text, '0', '9');
  const guint64 signs = ember_plain_find(text, '+', '+') | ember_plain_find(text, '-', '-');
  guint64 words;
  guint64 run;

  if (G_UNLIKELY(breaks == 0)) {
    breaks = ember_plain_find_32(text + 32, '\n', '\n') << 32;
    spaces |= ember_plain_find_32(text + 32, ' ', ' ') << 32;
    digits |= ember_plain_find_32(text + 32, '0', '9') << 32;
    if (breaks == 0)
      return false;
  }
  words = ~spaces & (breaks - 1) & ~breaks;
  self->text = text;
  self->length = (guint) __builtin_ctzll(breaks);
  self->starts = words & ~(words << 1);
  self->ends = ~words & (words << 1);
  self->others = words & ~digits;
  self->marks =
      self->starts & ((signs & digits >> 1) | (ember_plain_find(text, '*', '*') & self->ends >> 1));

  /* Leaves a bit only where nine digits follow each other. */
  run = words & digits;
  run &= run >> 1;
  run &= run >> 2;
  run &= run >> 4;
  return (run & run >> 1) == 0;
}

/* Takes the next word, of which there must be one, and returns its length. */
static inline guint
ember_plain_line_take_word(EmberPlainLine *self, guint *start)
{
  const guint end = (guint) __builtin_ctzll(self->ends);

  *start = (guint) __builtin_ctzll(self->starts);
  self->starts &= self->starts - 1;
  self->ends &= self->ends - 1;
  return end - *start;
}

/* The value of one to eight digits, combined in pairs, then fours, then all. */
static inline guint64
ember_plain_convert(const char *digits, guint length)
{
  guint64 word;

  memcpy(&word, digits, sizeof word);
  word = (GUINT64_FROM_LE(word) << ((0 - 8 * length) & 63)) & 0x0f0f0f0f0f0f0f0fU;
  word = (word * (10 << 8 | 1)) >> 8 & 0x00ff00ff00ff00ffU;
  word = (word * (100 << 16 | 1)) >> 16 & 0x0000ffff0000ffffU;
  return (word * ((guint64) 10000 << 32 | 1)) >> 32;
}

/* The value is of no use unless ember_plain_line_is_sound() holds afterwards. */
static inline void
ember_plain_line_take_position(EmberPlainLine *self, guint64 *value, bool *is_relative)
{
  guint start;
  const guint length = ember_plain_line_take_word(self, &start);
  const char first = self->text[start];
  const guint marked = (self->marks >> start) & 1;

  *is_relative = marked;
  *value = ember_plain_convert(self->text + start + marked, length - marked) *
           (guint64) (1 - (first == '*') - 2 * (first == '-'));
}

/* Once the positions are taken: whether all is digits, but for the marks of those. */
static inline bool
ember_plain_line_is_sound(const EmberPlainLine *self)
{
  return (self->others & ~(self->marks & ~self->starts)) == 0;
}

static inline guint64
ember_plain_line_take_cost(EmberPlainLine *self)
{
  guint start;
  const guint length = ember_plain_line_take_word(self, &start);

  return ember_plain_convert(self->text + start, length);
}
