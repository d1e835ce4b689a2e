#include "ember-flame-svg-attributes.h"

#include "ember-svg.h"

#include <glib/gi18n.h>

#define BYTE_ORDER_MARK "\xef\xbb\xbf"

static void
free_frame_attributes(gpointer data)
{
  EmberFrameAttributes *self = data;

  g_free(self->title);
  g_free(self->class_names);
  g_string_free(self->markup, TRUE);
  g_free(self);
}

void
ember_name_attributes_free(EmberNameAttributes *self)
{
  g_hash_table_unref(self->by_name);
  g_free(self);
}

/* A browser skips blanks and control characters in a scheme, so any colon before the path counts.
 */
static gboolean
is_safe_link(const char *address)
{
  static const char *const schemes[] = { "http", "https", "file", "ftp", "mailto", NULL };
  const gsize length = strcspn(address, ":/?#");
  g_autofree char *scheme = g_ascii_strdown(address, (gssize) length);

  return address[length] != ':' || g_strv_contains(schemes, scheme);
}

/* In CSS only functions load files, and a backslash could hide the name of one. */
static gboolean
is_safe_style(const char *value)
{
  return !g_regex_match_simple("\\\\|(?<!rgb|rgba|hsl|hsla)\\(", value, G_REGEX_CASELESS, 0);
}

static gboolean
is_safe(const char *key, const char *value)
{
  static const char *const texts[] = { "id", "class", "target", "title", "rel", "role", NULL };

  if (g_str_equal(key, "href"))
    return is_safe_link(value);
  /* The script reads the other data attributes. */
  if (g_strv_contains(texts, key) ||
      g_regex_match_simple("^(aria|data(?!-(f|label|name|share)$))-[a-z0-9-]+$", key, 0, 0))
    return TRUE;
  return g_regex_match_simple("^(style|opacity|cursor|(fill|stroke|font|text)(-[a-z]+)?)$", key, 0,
                              0) &&
         is_safe_style(value);
}

static void
keep_attributes(GMarkupParseContext *context, const char *element, const char **keys,
                const char **values, gpointer pairs, GError **error)
{
  for (; *keys != NULL; keys++, values++)
    g_hash_table_insert(pairs, g_strdup(*keys), g_strdup(*values));
}

/* Adds the attributes of @markup, such as x="1" y="2", to @pairs. */
static gboolean
parse_markup(GHashTable *pairs, const char *markup)
{
  static const GMarkupParser parser = { .start_element = keep_attributes };
  g_autoptr(GMarkupParseContext) context = g_markup_parse_context_new(&parser, 0, pairs, NULL);
  g_autofree char *element = g_strconcat("<g ", markup, "/>", NULL);

  return g_markup_parse_context_parse(context, element, -1, NULL) &&
         g_markup_parse_context_end_parse(context, NULL);
}

/* flamegraph.pl copies a value as it is, so its users write "&amp;". A value that is no valid XML
 * is taken for plain text. */
static void
add_value(GHashTable *pairs, const char *key, const char *value)
{
  g_autoptr(GString) markup = g_string_new(value);

  g_string_replace(markup, "\"", "&quot;", 0);
  g_string_prepend(g_string_prepend(markup, "=\""), key);
  if (!parse_markup(pairs, g_string_append_c(markup, '"')->str))
    g_hash_table_insert(pairs, g_strdup(key), g_strdup(value));
}

static EmberFrameAttributes *
parse_fields(char **fields, guint *n_dropped)
{
  static const char *const known[] = { "id", "class", "href", "target", "title", NULL };
  g_autoptr(GHashTable) pairs = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, g_free);
  EmberFrameAttributes *self = g_new0(EmberFrameAttributes, 1);
  g_autoptr(GList) keys = NULL;

  for (; *fields != NULL; fields++) {
    g_auto(GStrv) pair = g_strsplit(*fields, "=", 2);

    if (pair[0] == NULL || pair[1] == NULL || pair[1][0] == '\0')
      continue;
    if (g_strv_contains(known, pair[0]))
      add_value(pairs, pair[0], pair[1]);
    else if (g_str_equal(pair[0], "g_extra") || g_str_equal(pair[0], "a_extra"))
      *n_dropped += !parse_markup(pairs, pair[1]);
  }

  self->markup = g_string_new(NULL);
  keys = g_list_sort(g_hash_table_get_keys(pairs), (GCompareFunc) strcmp);
  for (const GList *key = keys; key != NULL; key = key->next) {
    const char *value = g_hash_table_lookup(pairs, key->data);

    if (!is_safe(key->data, value)) {
      ++*n_dropped;
    } else if (g_str_equal(key->data, "title")) {
      self->title = g_strdup(value);
    } else if (g_str_equal(key->data, "class")) {
      self->class_names = g_strdup(value);
    } else {
      self->is_link |= g_str_equal(key->data, "href");
      ember_svg_set_text(self->markup, key->data, value);
    }
  }
  /* Without it, a link would open inside the <object> that shows the picture. */
  if (self->is_link && !g_hash_table_contains(pairs, "target"))
    ember_svg_set_text(self->markup, "target", "_top");
  return self;
}

EmberNameAttributes *
ember_name_attributes_parse(const char *text, GError **error)
{
  g_autoptr(EmberNameAttributes) self = g_new0(EmberNameAttributes, 1);
  g_auto(GStrv) lines = g_strsplit_set(
      text + (g_str_has_prefix(text, BYTE_ORDER_MARK) ? strlen(BYTE_ORDER_MARK) : 0), "\n", -1);

  self->by_name = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_frame_attributes);
  for (guint i = 0; lines[i] != NULL; i++) {
    g_auto(GStrv) fields = NULL;

    lines[i][strcspn(lines[i], "\r")] = '\0';
    fields = g_strsplit_set(lines[i], "\t", -1);
    if (fields[0] == NULL)
      continue;
    if (fields[1] == NULL) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                  _("line %u: a tab must follow the name of the function"), i + 1);
      return NULL;
    }
    g_hash_table_insert(self->by_name, g_strdup(fields[0]),
                        parse_fields(fields + 1, &self->n_dropped));
    if (self->n_dropped > 0 && self->first_dropped_line == 0)
      self->first_dropped_line = i + 1;
  }
  return g_steal_pointer(&self);
}
