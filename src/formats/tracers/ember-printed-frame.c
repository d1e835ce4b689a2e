#include "ember-printed-frame.h"

#include "ember-decimal.h"
#include "ember-reader.h"
#include "ember-words.h"

/* Shorter words of hexadecimal digits are more likely names, such as "add" or "f32". */
#define MIN_BARE_ADDRESS_DIGITS 6U

static gboolean
strip_prefix(EmberText *text, const char *prefix)
{
  if (!ember_text_has_prefix(*text, prefix))
    return FALSE;
  *text = ember_text_drop(*text, strlen(prefix));
  return TRUE;
}

/* With or without "0x". */
static gboolean
parse_address(EmberText word, guint64 *address)
{
  const gboolean is_marked = strip_prefix(&word, "0x");
  gboolean has_digit = FALSE;
  guint64 value = 0;

  if (word.length == 0 || word.length > 16)
    return FALSE;
  for (gsize i = 0; i < word.length; i++) {
    if (!g_ascii_isxdigit(word.data[i]))
      return FALSE;
    has_digit |= g_ascii_isdigit(word.data[i]);
    value = value << 4 | (guint64) g_ascii_xdigit_value(word.data[i]);
  }
  if (!is_marked && !g_ascii_isdigit(word.data[0]) &&
      !(has_digit && word.length >= MIN_BARE_ADDRESS_DIGITS))
    return FALSE;
  *address = value;
  return TRUE;
}

gboolean
ember_is_printed_address(EmberText word)
{
  guint64 address;

  return ember_text_has_prefix(word, "0x") && parse_address(word, &address);
}

/* Takes all from the last @separator on off @text, and returns what followed it. */
static EmberText
take_after_last(EmberText *text, char separator)
{
  const char *end = text->data + text->length;
  const char *found = text->length > 0 ? memrchr(text->data, separator, text->length) : NULL;

  if (found == NULL)
    return (EmberText){ end, 0 };
  text->length = (gsize) (found - text->data);
  return ember_text_between(found + 1, end);
}

static EmberText
strip_offset(EmberText name)
{
  EmberText stem = name;
  const EmberText offset = take_after_last(&stem, '+');

  return ember_text_is_digits(offset) || ember_is_printed_address(offset) ? stem : name;
}

/* The name may have brackets of its own, and the path too, as in "/bin/a (deleted)". */
static EmberText
take_object(EmberText *line)
{
  guint depth = 0;

  if (!ember_text_has_suffix(*line, ")"))
    return (EmberText){ 0 };
  for (gsize at = line->length; at-- > 0;) {
    depth += (line->data[at] == ')') - (line->data[at] == '(');
    if (depth > 0)
      continue;
    if (at > 0 && line->data[at - 1] != ' ')
      break;

    const EmberText object = { line->data + at + 1, line->length - at - 2 };

    *line = ember_text_trim_end((EmberText){ line->data, at });
    return strip_offset(object);
  }
  return (EmberText){ 0 };
}

/* The "@file.c:7" of bpftrace's show_debug_info. A symbol's version has an "@" but no line. */
static void
take_source(EmberText *line, EmberPrintedFrame *frame)
{
  EmberText rest = *line;
  const EmberText digits = take_after_last(&rest, ':');
  const char *sign = rest.length > 0 ? memchr(rest.data, '@', rest.length) : NULL;
  gint64 number;

  if (sign == NULL || !ember_text_is_digits(digits) || !ember_decimal_parse(digits, 0, &number))
    return;
  frame->function.file = ember_text_between(sign + 1, rest.data + rest.length);
  frame->line = ember_to_position(number);
  *line = ember_text_between(line->data, sign);
}

static void
take_address(EmberText *line, EmberPrintedFrame *frame)
{
  EmberText rest = *line;
  EmberText word = ember_text_take_word(&rest);

  if (strip_prefix(&word, "#"))
    word = ember_text_take_word(&rest);
  if (!parse_address(word, &frame->address))
    return;
  *line = ember_text_trim_start(rest);
  frame->function.object = take_object(line);
  if (frame->address >> 48 == 0xffff)
    frame->function.flags |= EMBER_FUNCTION_KERNEL;
  if (ember_text_is(frame->function.object, "inlined")) {
    frame->function.flags |= EMBER_FUNCTION_INLINED;
    frame->function.object.length = 0;
  } else if (ember_text_is(frame->function.object, "[unknown]")) {
    frame->function.object.length = 0;
  }
}

EmberPrintedFrame
ember_parse_bpf_frame(EmberText line)
{
  EmberPrintedFrame frame = { 0 };

  take_address(&line, &frame);
  if (strip_prefix(&line, "[inlined] "))
    frame.function.flags |= EMBER_FUNCTION_INLINED;
  /* Older bcc tools print Python's bytes objects. */
  if (line.length > 2 && ember_text_has_suffix(line, "'") && strip_prefix(&line, "b'"))
    line.length--;
  take_source(&line, &frame);
  if (frame.address == 0 || !(ember_text_is(line, "[unknown]") || ember_is_printed_address(line)))
    frame.function.name = strip_offset(line);
  return frame;
}

EmberPrintedFrame
ember_parse_dtrace_frame(EmberText line)
{
  EmberPrintedFrame frame = { 0 };

  if (ember_text_contains(line, "`"))
    frame.function.object = ember_text_take_until(&line, '`');
  if (ember_is_printed_address(line))
    parse_address(line, &frame.address);
  else
    frame.function.name = strip_offset(line);
  return frame;
}
