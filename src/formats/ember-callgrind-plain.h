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
} EmberPlainLine;

typedef struct {
  guint64 breaks;
  guint64 spaces;
  guint64 digits;
} EmberPlainMasks;

static inline void
ember_plain_classify_16(const char *text, guint offset, EmberPlainMasks *masks)
{
#ifdef __SSE2__
  const __m128i bytes = _mm_loadu_si128((const __m128i *) (text + offset));
  const __m128i digits = _mm_and_si128(_mm_cmpgt_epi8(bytes, _mm_set1_epi8('0' - 1)),
                                       _mm_cmplt_epi8(bytes, _mm_set1_epi8('9' + 1)));

  masks->breaks |= (guint64) _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8('\n')))
                   << offset;
  masks->spaces |= (guint64) _mm_movemask_epi8(_mm_cmpeq_epi8(bytes, _mm_set1_epi8(' '))) << offset;
  masks->digits |= (guint64) _mm_movemask_epi8(digits) << offset;
#endif
  /* Other processors find no line break, so they take every line the general way. */
}

/* Finds the words of the line at @text, which 64 readable bytes follow. */
G_ALWAYS_INLINE static inline bool
ember_plain_line_init(EmberPlainLine *self, const char *text)
{
  EmberPlainMasks masks = { 0 };
  guint64 words;
  guint64 run;

  ember_plain_classify_16(text, 0, &masks);
  ember_plain_classify_16(text, 16, &masks);
  if (G_UNLIKELY(masks.breaks == 0)) {
    ember_plain_classify_16(text, 32, &masks);
    ember_plain_classify_16(text, 48, &masks);
    if (masks.breaks == 0)
      return false;
  }
  words = ~masks.spaces & (masks.breaks - 1) & ~masks.breaks;
  self->text = text;
  self->length = (guint) __builtin_ctzll(masks.breaks);
  self->starts = words & ~(words << 1);
  self->ends = ~words & (words << 1);
  self->others = words & ~masks.digits;

  /* Leaves a bit only where nine digits follow each other. */
  run = words & masks.digits;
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

/* Takes a position that is "*" or a decimal number, signed or not. If it is anything else, bits of
 * it stay in @others. */
static inline void
ember_plain_line_take_position(EmberPlainLine *self, guint64 *value, bool *is_relative)
{
  guint start;
  const guint length = ember_plain_line_take_word(self, &start);
  const char first = self->text[start];
  const bool is_same = (first == '*') & (length == 1);
  const bool is_signed = ((first == '+') | (first == '-')) & (length > 1);
  const guint64 size = ember_plain_convert(self->text + start + is_signed, length - is_signed);

  *is_relative = is_same | is_signed;
  *value = size * (guint64) (1 - is_same - 2 * (first == '-'));
  self->others &= ~((guint64) *is_relative << start);
}

static inline guint64
ember_plain_line_take_cost(EmberPlainLine *self)
{
  guint start;
  const guint length = ember_plain_line_take_word(self, &start);

  return ember_plain_convert(self->text + start, length);
}
