#include "ember-source-map.h"

#include <glib/gi18n.h>

#define MAX_SEGMENTS 30000000U
#define MAX_SEGMENT_FIELDS 5U

/* The part of the tables that one map of an index map has filled. */
typedef struct {
  guint32 line;
  guint32 column; /* of its first line only */
  guint32 first_source;
  guint32 first_name;
} Section;

static gboolean
fail(GError **error, const char *message)
{
  g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, message);
  return FALSE;
}

static int
decode_digit(char c)
{
  if (g_ascii_isupper(c))
    return c - 'A';
  if (g_ascii_islower(c))
    return c - 'a' + 26;
  if (g_ascii_isdigit(c))
    return c - '0' + 52;
  return c == '+' ? 62 : c == '/' ? 63 : -1;
}

/* Five bits a digit, the low ones first, and the sign in the lowest. Adds the number to @sum. */
static gboolean
add_number(const char **at, const char *end, gint64 *sum)
{
  guint64 bits = 0;
  int digit;

  for (guint shift = 0;; shift = MIN(shift + 5, 40)) {
    if (*at == end || (digit = decode_digit(*(*at)++)) < 0)
      return FALSE;
    bits |= (guint64) (digit & 31) << shift;
    if (digit < 32)
      break;
  }
  if (bits > G_MAXUINT32)
    return FALSE;
  *sum += (bits & 1) ? -(gint64) (bits >> 1) : (gint64) (bits >> 1);
  return TRUE;
}

static gboolean
is_below(gint64 number, guint32 limit)
{
  return number >= 0 && number < limit;
}

/* @sums has the column, the source, its line and column, and the name. What is out of range is
 * taken as absent, as the standard allows. */
static void
add_segment(EmberSourceMap *self, const Section *section, guint32 line, const gint64 *sums,
            guint n_fields)
{
  EmberSegment segment = { .line = section->line + line, .source = EMBER_NONE, .name = EMBER_NONE };

  if (!is_below(sums[0], G_MAXINT32))
    return;
  segment.column = sums[0] + (line == 0 ? section->column : 0);
  if (n_fields >= 4 && is_below(sums[1], self->sources->len - section->first_source) &&
      is_below(sums[2], G_MAXINT32) && is_below(sums[3], G_MAXINT32) &&
      g_array_index(self->sources, EmberMapSource, section->first_source + sums[1]).url.length >
          0) {
    segment.source = section->first_source + sums[1];
    segment.source_line = sums[2];
    segment.source_column = sums[3];
    if (n_fields == 5 && is_below(sums[4], self->names->len - section->first_name))
      segment.name = section->first_name + sums[4];
  }
  EMBER_RESERVE(self->segments, self->n_segments, self->capacity);
  self->segments[self->n_segments++] = segment;
}

static gboolean
read_mappings(EmberSourceMap *self, const Section *section, EmberText mappings, GError **error)
{
  const char *end = mappings.length > 0 ? mappings.data + mappings.length : mappings.data;
  gint64 sums[MAX_SEGMENT_FIELDS] = { 0 };
  guint32 line = 0;

  for (const char *at = mappings.data; at != end;) {
    guint n_fields = 0;

    if (*at == ';') {
      line++;
      sums[0] = 0;
    }
    if (*at == ';' || *at == ',') {
      at++;
      continue;
    }
    while (at != end && *at != ',' && *at != ';' && n_fields <= MAX_SEGMENT_FIELDS) {
      if (n_fields == MAX_SEGMENT_FIELDS || !add_number(&at, end, &sums[n_fields]))
        n_fields = MAX_SEGMENT_FIELDS;
      n_fields++;
    }
    if (n_fields != 1 && n_fields != 4 && n_fields != 5) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_MALFORMED,
                  _("its “mappings” are malformed for line %u of the script"),
                  section->line + line + 1);
      return FALSE;
    }
    if (self->n_segments == MAX_SEGMENTS) {
      g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                  _("it has more than %u mappings, which is the limit"), MAX_SEGMENTS);
      return FALSE;
    }
    add_segment(self, section, line, sums, n_fields);
  }
  return TRUE;
}

static EmberText
get_string(const EmberJsonValue *value)
{
  if (!ember_json_is(value, EMBER_JSON_STRING))
    return (EmberText){ 0 };
  return value->text.length > 0 ? value->text : EMBER_TEXT("");
}

static void
read_sources(EmberSourceMap *self, const EmberJsonValue *map)
{
  const EmberText root = get_string(ember_json_get(map, "sourceRoot"));
  const EmberJsonValue *content = ember_json_first(ember_json_get(map, "sourcesContent"));
  const EmberJsonValue *ignored = ember_json_get(map, "ignoreList");
  const guint32 first = self->sources->len;

  EMBER_JSON_FOREACH (url, ember_json_get(map, "sources")) {
    const EmberMapSource source = { root, get_string(url), get_string(content) };

    g_array_append_val(self->sources, source);
    content = ember_json_next(content);
  }
  if (ignored == NULL)
    ignored = ember_json_get(map, "x_google_ignoreList");
  EMBER_JSON_FOREACH (item, ignored) {
    const gint64 index = ember_json_int(item, -1);

    if (is_below(index, self->sources->len - first))
      g_array_index(self->sources, EmberMapSource, first + index).is_ignored = TRUE;
  }
}

static gboolean
read_map(EmberSourceMap *self, const EmberJsonValue *map, guint32 line, guint32 column,
         GError **error)
{
  const Section section = { line, column, self->sources->len, self->names->len };
  const EmberJsonValue *mappings = ember_json_get(map, "mappings");

  if (!ember_json_is(mappings, EMBER_JSON_STRING) ||
      !ember_json_is(ember_json_get(map, "sources"), EMBER_JSON_ARRAY))
    return fail(error, _("it lacks the “mappings” or the “sources” of a source map"));
  if (ember_json_int(ember_json_get(map, "version"), 3) != 3)
    return fail(error, _("it is not in version 3 of the format"));
  read_sources(self, map);
  EMBER_JSON_FOREACH (item, ember_json_get(map, "names")) {
    const EmberText name = get_string(item);

    g_array_append_val(self->names, name);
  }
  return read_mappings(self, &section, mappings->text, error);
}

static gboolean
read_sections(EmberSourceMap *self, const EmberJsonValue *sections, GError **error)
{
  EMBER_JSON_FOREACH (section, sections) {
    const EmberJsonValue *offset = ember_json_get(section, "offset");
    const gint64 line = ember_json_int(ember_json_get(offset, "line"), -1);
    const gint64 column = ember_json_int(ember_json_get(offset, "column"), -1);
    const EmberJsonValue *map = ember_json_get(section, "map");

    if (!is_below(line, G_MAXINT32) || !is_below(column, G_MAXINT32) || map == NULL)
      return fail(error, _("one of its sections lacks an offset or a map"));
    /* What the section before maps last ends here. */
    add_segment(self, &(Section){ line, column }, 0, (const gint64[MAX_SEGMENT_FIELDS]){ 0 }, 1);
    if (!read_map(self, map, line, column, error))
      return FALSE;
  }
  return TRUE;
}

static int
compare_segments(gconstpointer first, gconstpointer second, gpointer unused)
{
  const EmberSegment *a = first;
  const EmberSegment *b = second;

  return a->line != b->line ? EMBER_COMPARE(a->line, b->line) : EMBER_COMPARE(a->column, b->column);
}

static void
sort_segments(EmberSourceMap *self)
{
  for (guint32 i = 1; i < self->n_segments; i++) {
    if (compare_segments(&self->segments[i - 1], &self->segments[i], NULL) > 0) {
      g_qsort_with_data(self->segments, (int) self->n_segments, sizeof(EmberSegment),
                        compare_segments, NULL);
      return;
    }
  }
}

static gboolean
watch_size(gsize n_taken, gpointer stream, GError **error)
{
  if (ember_stream_get_offset(stream) + ember_stream_peek(stream, 0).length <= EMBER_MAX_MAP_BYTES)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT, _("it is larger than the limit of %u MiB"),
              EMBER_MAX_MAP_BYTES >> 20);
  return FALSE;
}

static const EmberJsonValue *
read_json(EmberSourceMap *self, GBytes *bytes, GError **error)
{
  g_autoptr(GInputStream) input = g_memory_input_stream_new_from_bytes(bytes);
  g_autofree char *damage = NULL;
  const EmberJsonValue *map;
  EmberText line;

  self->stream = ember_stream_new(input, NULL);
  ember_stream_set_watch(self->stream, watch_size, self->stream);
  /* A server may add a first line that keeps browsers from running the map as a script. */
  if (ember_text_has_prefix(ember_stream_peek(self->stream, 4), ")]}'"))
    ember_stream_next_line(self->stream, &line);
  self->json = ember_json_new(self->stream);
  map = ember_json_read(self->json);
  if (ember_stream_get_error(self->stream) != NULL) {
    g_propagate_error(error, g_error_copy(ember_stream_get_error(self->stream)));
    return NULL;
  }
  if (ember_json_is(map, EMBER_JSON_OBJECT))
    return map;
  damage = ember_json_finish(self->json);
  fail(error, damage != NULL ? damage : _("it is no JSON object"));
  return NULL;
}

EmberSourceMap *
ember_source_map_parse(GBytes *bytes, GError **error)
{
  g_autoptr(EmberSourceMap) self = g_new0(EmberSourceMap, 1);

  self->sources = g_array_new(FALSE, FALSE, sizeof(EmberMapSource));
  self->names = g_array_new(FALSE, FALSE, sizeof(EmberText));

  const EmberJsonValue *map = read_json(self, bytes, error);
  const EmberJsonValue *sections = ember_json_get(map, "sections");

  if (map == NULL ||
      !(sections != NULL ? read_sections(self, sections, error) : read_map(self, map, 0, 0, error)))
    return NULL;
  self->file = get_string(ember_json_get(map, "file"));
  self->debug_id = get_string(ember_json_get(map, "debugId"));
  sort_segments(self);
  return g_steal_pointer(&self);
}

void
ember_source_map_free(EmberSourceMap *self)
{
  g_array_unref(self->sources);
  g_array_unref(self->names);
  g_free(self->segments);
  g_clear_pointer(&self->json, ember_json_free);
  g_clear_pointer(&self->stream, ember_stream_free);
  g_free(self);
}

guint32
ember_source_map_count_before(const EmberSourceMap *self, guint32 line, guint32 column)
{
  const EmberSegment place = { line, column };
  guint32 low = 0;
  guint32 high = self->n_segments;

  while (low < high) {
    const guint32 middle = low + (high - low) / 2;

    if (compare_segments(&self->segments[middle], &place, NULL) < 0)
      low = middle + 1;
    else
      high = middle;
  }
  return low;
}

static gboolean
has_scheme(const char *url)
{
  g_autofree char *scheme = g_uri_parse_scheme(url);

  return scheme != NULL;
}

static char *
copy_url(EmberText text)
{
  return g_strndup(text.length > 0 ? text.data : "", MIN(text.length, PATH_MAX));
}

char *
ember_source_map_locate(const EmberSourceMap *self, guint32 source, const char *folder)
{
  const EmberMapSource *info = &g_array_index(self->sources, EmberMapSource, source);
  g_autofree char *root = copy_url(info->root);
  g_autofree char *own = copy_url(info->url);
  g_autofree char *url = *root == '\0' || has_scheme(own)
                             ? g_strdup(own)
                             : g_strconcat(root, g_str_has_suffix(root, "/") ? "" : "/", own, NULL);
  g_autofree char *path = NULL;

  if (has_scheme(url)) {
    path = g_filename_from_uri(url, NULL, NULL);
    return path != NULL ? g_canonicalize_filename(path, NULL) : g_steal_pointer(&url);
  }
  /* Many bundlers write a path where the standard asks for a URL, so "%" may be just that. */
  path = g_uri_unescape_string(url, "/");
  return g_canonicalize_filename(path != NULL ? path : url, folder);
}
