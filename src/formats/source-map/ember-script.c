#include "ember-script.h"

#define BYTE_ORDER_MARK "\xef\xbb\xbf"
#define MAX_SCAN 256
#define MAX_TRAILING_LINES 16U

struct _EmberScript {
  char *units;    /* a NUL, then each line and a "\n", then a NUL */
  GArray *starts; /* guint32: the offset of each line, and that of the end */
};

/* Takes a character that is not ASCII. A byte that starts none stands for itself. */
static gunichar
take_wide(const char **at, const char *end)
{
  const gunichar character = g_utf8_get_char_validated(*at, end - *at);
  const gboolean is_valid = character <= 0x10ffff;

  *at = is_valid ? g_utf8_next_char(*at) : *at + 1;
  return is_valid ? character : 0xfffd;
}

EmberScript *
ember_script_new(EmberText utf8)
{
  EmberScript *self = g_new(EmberScript, 1);
  const char *at = utf8.data + (ember_text_has_prefix(utf8, BYTE_ORDER_MARK) ? 3 : 0);
  const char *end = utf8.data + utf8.length;
  guint32 length = 1;

  self->units = g_malloc(utf8.length + 3);
  self->units[0] = '\0';
  self->starts = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_array_append_val(self->starts, length);
  while (at < end) {
    const gunichar character = (guchar) *at < 0x80 ? (gunichar) *at++ : take_wide(&at, end);

    if (character == '\n' || character == '\r' || character == 0x2028 || character == 0x2029) {
      at += character == '\r' && at < end && *at == '\n';
      self->units[length++] = '\n';
      g_array_append_val(self->starts, length);
      continue;
    }
    self->units[length++] = (char) (character < 0x80 ? (char) character : EMBER_WIDE_UNIT);
    if (character > 0xffff)
      self->units[length++] = EMBER_WIDE_UNIT;
  }
  self->units[length++] = '\n';
  self->units[length] = '\0';
  g_array_append_val(self->starts, length);
  return self;
}

void
ember_script_free(EmberScript *self)
{
  if (self == NULL)
    return;
  g_free(self->units);
  g_array_unref(self->starts);
  g_free(self);
}

const char *
ember_script_get(const EmberScript *self, guint32 line, guint32 column)
{
  const guint32 *starts = (const guint32 *) (gconstpointer) self->starts->data;

  if (line >= self->starts->len - 1 || column >= starts[line + 1] - starts[line])
    return NULL;
  return self->units + starts[line] + column;
}

/* The value if @comment, which follows "//" or its like, is "# NAME=VALUE". */
static EmberText
match_annotation(const char *comment, const char *end, const char *name)
{
  const char *at = comment + 1;

  if (comment == end || (*comment != '#' && *comment != '@'))
    return (EmberText){ 0 };
  while (at < end && g_ascii_isspace(*at))
    at++;
  if (!ember_text_has_prefix(ember_text_between(at, end), name) || (at += strlen(name)) == end ||
      *at++ != '=')
    return (EmberText){ 0 };

  const char *value = at;

  while (at < end && !g_ascii_isspace(*at) && *at != '*') {
    /* It is the inside of a string. */
    if (*at == '"' || *at == '\'' || *at == '`')
      return (EmberText){ 0 };
    at++;
  }
  return ember_text_between(value, at);
}

EmberText
ember_script_find_annotation(EmberText utf8, const char *name)
{
  const char *end = utf8.data + utf8.length;

  for (guint n_lines = 0; n_lines < MAX_TRAILING_LINES && end > utf8.data; n_lines++) {
    while (end > utf8.data && g_ascii_isspace(end[-1]))
      end--;

    const char *before = memrchr(utf8.data, '\n', end - utf8.data);
    const char *line = before != NULL ? before + 1 : utf8.data;

    /* A minifier may leave the comment at the end of its one line of code. */
    for (const char *at = end; (at = memrchr(line, '#', at - line)) != NULL;) {
      const gboolean opens = at - line >= 2 && at[-2] == '/' && (at[-1] == '/' || at[-1] == '*');

      if (opens && match_annotation(at, at + MIN(end - at, MAX_SCAN), name).length > 0)
        return match_annotation(at, end, name);
    }
    while (line < end && g_ascii_isspace(*line))
      line++;
    if (!ember_text_has_prefix(ember_text_between(line, end), "//") &&
        !ember_text_has_prefix(ember_text_between(line, end), "/*"))
      break;
    if (match_annotation(line + 2, end, name).length > 0)
      return match_annotation(line + 2, end, name);
    end = line;
  }
  return (EmberText){ 0 };
}

const char *
ember_js_skip_blanks(const char *at)
{
  for (guint i = 0; i < MAX_SCAN && g_ascii_isspace(*at); i++)
    at++;
  return at;
}

EmberText
ember_js_get_word(const char *at)
{
  gsize length = 0;

  while (length < MAX_SCAN && ember_js_is_word(at[length]))
    length++;
  return (EmberText){ at, length };
}

EmberText
ember_js_get_word_before(const char *at)
{
  gsize length = 0;

  for (guint i = 0; i < MAX_SCAN && g_ascii_isspace(at[-1]); i++)
    at--;
  while (length < MAX_SCAN && ember_js_is_word(*(at - length - 1)))
    length++;
  return (EmberText){ at - length, length };
}

gboolean
ember_js_word_is(EmberText word, EmberText name)
{
  gsize n_units = 0;

  for (gsize i = 0; i < name.length; i++) {
    const guchar byte = name.data[i];

    if ((byte & 0xc0) == 0x80)
      continue;
    if (n_units >= word.length ||
        word.data[n_units] != (byte < 0x80 ? (char) byte : EMBER_WIDE_UNIT))
      return FALSE;
    n_units += byte >= 0xf0 ? 2 : 1;
  }
  return n_units == word.length;
}
