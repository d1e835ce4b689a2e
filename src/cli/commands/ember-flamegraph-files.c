#include "ember-flamegraph-files.h"

#include "ember-cli.h"
#include "ember-color.h"

#define PALETTE_PATH "palette.map"

static char *
read_text(const char *path, GError **error)
{
  g_autofree char *bytes = NULL;
  gsize length;

  return g_file_get_contents(path, &bytes, &length, error)
             ? g_utf8_make_valid(bytes, (gssize) length)
             : NULL;
}

EmberNameAttributes *
ember_flamegraph_read_attributes(const char *path, GError **error)
{
  g_autofree char *name = g_filename_display_name(path);
  g_autofree char *text = read_text(path, error);
  EmberNameAttributes *attributes;

  if (text == NULL)
    return NULL;
  ember_save_protect(path);
  attributes = ember_name_attributes_parse(text, error);
  if (attributes == NULL)
    g_prefix_error(error, "%s: ", name);
  else if (attributes->n_dropped > 0)
    ember_cli_warn(ngettext("%s: line %u: left out %u attribute that is malformed, or could run a "
                            "script or load a file",
                            "%s: from line %u on: left out %u attributes that are malformed, or "
                            "could run a script or load a file",
                            attributes->n_dropped),
                   name, attributes->first_dropped_line, attributes->n_dropped);
  return attributes;
}

static EmberColor
fetch_color(const GMatchInfo *match)
{
  EmberColor color = 0;

  for (int group = 2; group <= 4; group++) {
    g_autofree char *digits = g_match_info_fetch(match, group);
    const guint64 channel = g_ascii_strtoull(digits, NULL, 10);

    color = color << 8 | (EmberColor) MIN(channel, 255);
  }
  return color;
}

GHashTable *
ember_flamegraph_read_palette(GError **error)
{
  g_autoptr(GHashTable) colors = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
  g_autoptr(GRegex) entry =
      g_regex_new("^\\x{feff}?(.*)->rgb\\( *(\\d+), *(\\d+), *(\\d+) *\\)\\s*$", 0, 0, NULL);
  g_autofree char *text = NULL;
  g_auto(GStrv) lines = NULL;

  if (!g_file_test(PALETTE_PATH, G_FILE_TEST_EXISTS))
    return g_steal_pointer(&colors);
  text = read_text(PALETTE_PATH, error);
  if (text == NULL)
    return NULL;
  lines = g_strsplit_set(text, "\r\n", -1);
  for (guint i = 0; lines[i] != NULL; i++) {
    g_autoptr(GMatchInfo) match = NULL;

    if (g_regex_match(entry, lines[i], 0, &match)) {
      g_hash_table_insert(colors, g_match_info_fetch(match, 1),
                          GUINT_TO_POINTER(fetch_color(match)));
    } else if (lines[i][0] != '\0') {
      /* The file is written anew, which would lose the line. */
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                  _("%s: the line “%s” is not NAME->rgb(R,G,B)"), PALETTE_PATH, lines[i]);
      return NULL;
    }
  }
  return g_steal_pointer(&colors);
}

gboolean
ember_flamegraph_write_palette(GHashTable *colors, GError **error)
{
  g_autoptr(GList) names = g_list_sort(g_hash_table_get_keys(colors), (GCompareFunc) strcmp);
  GString *text = g_string_new(NULL);
  g_autoptr(GBytes) bytes = NULL;

  for (const GList *name = names; name != NULL; name = name->next) {
    const EmberColor color = GPOINTER_TO_UINT(g_hash_table_lookup(colors, name->data));

    if (!g_regex_match_simple("\\R", name->data, 0, 0))
      g_string_append_printf(text, "%s->rgb(%u,%u,%u)\n", (const char *) name->data, color >> 16,
                             color >> 8 & 0xff, color & 0xff);
  }
  bytes = g_string_free_to_bytes(text);
  return ember_save_bytes(PALETTE_PATH, bytes, NULL, error);
}

gboolean
ember_flamegraph_check_encoding(const char *encoding, GError **error)
{
  g_autofree char *converted = g_convert("<", 1, encoding, "UTF-8", NULL, NULL, NULL);

  if (converted != NULL && g_regex_match_simple("^[A-Za-z][A-Za-z0-9._-]*\\z", encoding, 0, 0))
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              _("--encoding takes a name such as UTF-8 or ISO-8859-1, not “%s”"), encoding);
  return FALSE;
}

GBytes *
ember_flamegraph_encode(GBytes *svg, const char *encoding, GError **error)
{
  gsize length;
  const char *text = g_bytes_get_data(svg, &length);
  const char *end = text + length;
  const gboolean is_unicode = g_ascii_strncasecmp(encoding, "UTF", strlen("UTF")) == 0;
  g_autoptr(GString) encoded = g_string_sized_new(length);
  char *converted;

  /* The first line is the declaration. The script, where a reference would not work, is ASCII. */
  g_string_printf(encoded, "<?xml version=\"1.0\" encoding=\"%s\"?>", encoding);
  for (const char *at = memchr(text, '\n', length); at < end; at = g_utf8_next_char(at)) {
    if (is_unicode || (guchar) *at < 0x80)
      g_string_append_unichar(encoded, g_utf8_get_char(at));
    else
      g_string_append_printf(encoded, "&#%u;", g_utf8_get_char(at));
  }
  converted =
      g_convert(encoded->str, (gssize) encoded->len, encoding, "UTF-8", NULL, &length, error);
  return converted != NULL ? g_bytes_new_take(converted, length) : NULL;
}
