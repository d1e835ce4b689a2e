#include "ember-escape.h"

#include <string.h>

typedef void (*EscapeFunc)(GString *out, gunichar character);

static gboolean
is_unsafe(gunichar character)
{
  const gboolean breaks_or_reorders =
      (character >= 0x2028 && character <= 0x202e) || (character >= 0x2066 && character <= 0x2069);

  return character < 0x20 || (character >= 0x7f && character < 0xa0) || breaks_or_reorders;
}

/* Copies the runs of printable ASCII, and hands @special and all other characters to @escape. */
static void
append_escaped(GString *out, const char *text, const char *special, EscapeFunc escape)
{
  const char *next_special = text + strcspn(text, special);

  while (*text != '\0') {
    const char *run = text;

    if (next_special < text)
      next_special = text + strcspn(text, special);
    while (text < next_special && *text >= ' ' && *text <= '~')
      text++;
    g_string_append_len(out, run, text - run);
    if (*text == '\0')
      break;

    const gunichar character = g_utf8_get_char_validated(text, -1);
    const gboolean valid = g_unichar_validate(character);

    escape(out, valid ? character : 0xfffd);
    text = valid ? g_utf8_next_char(text) : text + 1;
  }
}

static void
escape_for_terminal(GString *out, gunichar character)
{
  if (is_unsafe(character))
    g_string_append_printf(out, character <= 0xff ? "\\x%02x" : "\\u%04x", character);
  else
    g_string_append_unichar(out, character);
}

void
ember_escape_terminal(GString *out, const char *text)
{
  append_escaped(out, text, "", escape_for_terminal);
}

static void
escape_within_lines(GString *out, gunichar character)
{
  if (character == '\n')
    g_string_append_c(out, '\n');
  else
    escape_for_terminal(out, character);
}

void
ember_escape_terminal_lines(GString *out, const char *text)
{
  append_escaped(out, text, "", escape_within_lines);
}

static void
escape_for_json(GString *out, gunichar character)
{
  if (character == '"' || character == '\\')
    g_string_append_c(out, '\\');
  if (is_unsafe(character))
    g_string_append_printf(out, "\\u%04x", character);
  else
    g_string_append_unichar(out, character);
}

void
ember_escape_json(GString *out, const char *text)
{
  g_string_append_c(out, '"');
  append_escaped(out, text, "\"\\", escape_for_json);
  g_string_append_c(out, '"');
}

static void
escape_for_csv(GString *out, gunichar character)
{
  if (character == '"')
    g_string_append_c(out, '"');
  g_string_append_unichar(out, character);
}

void
ember_escape_csv(GString *out, const char *text)
{
  const char first = text[strspn(text, " ")];
  const gboolean is_formula = first != '\0' && strchr("=+-@\t\r\n", first) != NULL;
  /* Where the decimal mark is a comma, spreadsheets split at semicolons. */
  const gboolean quoted = strpbrk(text, "\",;\t\r\n") != NULL;

  if (quoted)
    g_string_append_c(out, '"');
  if (is_formula)
    g_string_append_c(out, '\'');
  append_escaped(out, text, "\"", escape_for_csv);
  if (quoted)
    g_string_append_c(out, '"');
}

static void
escape_for_markdown(GString *out, gunichar character)
{
  if (character == '<') {
    g_string_append(out, "&lt;");
  } else if (character == '>') {
    g_string_append(out, "&gt;");
  } else if (character == '&') {
    g_string_append(out, "&amp;");
  } else {
    if (character < 0x80 && !is_unsafe(character))
      g_string_append_c(out, '\\');
    escape_for_terminal(out, character);
  }
}

void
ember_escape_markdown(GString *out, const char *text)
{
  append_escaped(out, text, "\\`*_[]<>&|~#$@", escape_for_markdown);
}
