#include "ember-origins.h"

#define ANONYMOUS "(anonymous)"
#define MAX_NAME_BYTES 256U
/* The most columns between a function and the identifier that names it, or its own segment. */
#define MAX_GAP 40U
/* How far before its constructor a class may begin. */
#define MAX_CLASS_SEGMENTS 4096U
#define MAX_CLASS_UNITS 32768U
/* A map is another build's if so many of the segments around a function miss their tokens. */
#define NEIGHBOURS 32U
#define MIN_STRAY_NEIGHBOURS 4U
/* A line of the script that joins more than this is no single statement. */
#define MAX_STATEMENT_LINES 8U
#define MAX_STATEMENT_SEGMENTS 256U

struct _EmberOrigins {
  const EmberSourceMap *map;
  const EmberScript *script;
  GPtrArray *sources; /* by source: its EmberScript, once that was needed */
  GString *name;
};

EmberOrigins *
ember_origins_new(const EmberSourceMap *map, const EmberScript *script)
{
  EmberOrigins *self = g_new(EmberOrigins, 1);

  *self = (EmberOrigins){ map, script,
                          g_ptr_array_new_with_free_func((GDestroyNotify) ember_script_free),
                          g_string_new(NULL) };
  g_ptr_array_set_size(self->sources, (int) map->sources->len);
  return self;
}

void
ember_origins_free(EmberOrigins *self)
{
  g_ptr_array_unref(self->sources);
  g_string_free(self->name, TRUE);
  g_free(self);
}

static const char *
after(EmberText word)
{
  return ember_js_skip_blanks(word.data + word.length);
}

static gboolean
is_top_level(const EmberFunctionInfo *function)
{
  return function->line == 1 && function->column == 1;
}

/* The identifier that ends before @end in @name, which is as an engine writes it: "f", "get f",
 * "a.b.f" or "outer/f". Empty for "(anonymous)", "outer/<" and "<static_initializer>". */
static EmberText
get_last_identifier(const char *name, const char *end)
{
  const char *start = end;

  while (start > name && (ember_js_is_word(start[-1]) || (guchar) start[-1] >= 0x80))
    start--;
  return ember_text_between(start, end);
}

/* A bundler wraps a module in a function that it names after the file. */
static gboolean
is_file_name(const char *name)
{
  static const char *const suffixes[] = { ".js", ".jsx", ".cjs", ".mjs", ".ts", ".tsx", NULL };
  const char *suffix = strrchr(name, '.');

  return suffix != NULL && g_strv_contains(suffixes, suffix);
}

static EmberText
get_own_identifier(const EmberFunctionInfo *function)
{
  const char *end = function->name + strlen(function->name);

  return get_last_identifier(is_file_name(function->name) ? end : function->name, end);
}

static gboolean
starts_function(const char *at, const EmberFunctionInfo *function)
{
  const EmberText word = ember_js_get_word(at);

  if (*at != '(')
    return word.length > 0 && !ember_js_is_word(at[-1]) &&
           (ember_text_is(word, "async") || ember_text_is(word, "class") ||
            ember_text_is(word, "function") || strncmp(after(word), "=>", 2) == 0);

  /* After a change, a minifier hands out the same short names to other functions. */
  const EmberText declared = ember_js_get_word_before(at);
  const EmberText own = get_own_identifier(function);

  if (declared.length == 0 || !ember_text_is(ember_js_get_word_before(declared.data), "function"))
    return TRUE;
  return ember_js_word_is(declared, own);
}

gboolean
ember_script_has_function(const EmberScript *script, const EmberFunctionInfo *function)
{
  const char *at = ember_script_get(script, function->line - 1, function->column - 1);

  /* V8 makes functions of its own from a class's fields. */
  return at != NULL &&
         (is_top_level(function) || function->name[0] == '<' || starts_function(at, function));
}

static const char *
get_generated(const EmberOrigins *self, const EmberSegment *segment)
{
  return ember_script_get(self->script, segment->line, segment->column);
}

/* NULL unless the map embeds that source, and it has that place. */
static const char *
get_original(EmberOrigins *self, const EmberSegment *segment)
{
  if (segment->source == EMBER_NONE)
    return NULL;

  const EmberText text = g_array_index(self->map->sources, EmberMapSource, segment->source).content;
  gpointer *source = &self->sources->pdata[segment->source];

  if (text.data == NULL)
    return NULL;
  if (*source == NULL)
    *source = ember_script_new(text);
  return ember_script_get(*source, segment->source_line, segment->source_column);
}

/* Whether segments around number @middle start inside a word of the script, or beyond its lines. */
static gboolean
has_stray_segments(const EmberOrigins *self, guint32 middle)
{
  const EmberSegment *segments = self->map->segments;
  const guint32 first = middle - MIN(middle, NEIGHBOURS / 2);
  guint n_strays = 0;

  for (guint32 i = first; i < MIN(first + NEIGHBOURS, self->map->n_segments); i++) {
    const char *at = get_generated(self, &segments[i]);
    /* Some tools map every character. */
    const gboolean continues = i > 0 && segments[i - 1].line == segments[i].line &&
                               segments[i - 1].column + 1 == segments[i].column;

    n_strays += segments[i].source != EMBER_NONE &&
                (at == NULL || (ember_js_is_word(*at) && ember_js_is_word(at[-1]) && !continues));
  }
  return n_strays >= MIN_STRAY_NEIGHBOURS;
}

/* Whether so many columns can lie between an identifier and the parameters that it names. */
static gboolean
is_naming_gap(gint64 gap)
{
  static const char *const gaps[] = {
    "",
    "=",
    ": ",
    " = ",
    "=function",
    "=function*",
    " = function",
    " = function ",
    "=async function",
    " = async function",
    " = async function ",
  };

  for (gsize i = 0; i < G_N_ELEMENTS(gaps); i++) {
    if (gap == (gint64) strlen(gaps[i]))
      return TRUE;
  }
  return FALSE;
}

/* The segment of @identifier, which stands shortly before @column of the line of @last. It is
 * @last or an earlier one. */
static const EmberSegment *
find_identifier(const EmberOrigins *self, const EmberSegment *last, guint32 column,
                EmberText identifier)
{
  const gint64 length = g_utf8_strlen(identifier.data, (gssize) identifier.length);

  for (gsize back = 0; back <= MIN(MAX_GAP, (gsize) (last - self->map->segments)); back++) {
    const EmberSegment *segment = last - back;
    const gint64 gap = (gint64) column - segment->column - length;

    if (segment->line != last->line || gap > MAX_GAP)
      break;
    if (gap < 0)
      continue;
    if (self->script == NULL) {
      if (is_naming_gap(gap))
        return segment;
      continue;
    }

    const char *at = get_generated(self, segment);

    /* The segment of a private member starts at its "#". */
    if (at != NULL && ember_js_word_is(ember_js_get_word(at + (*at == '#')), identifier))
      return segment;
  }
  return NULL;
}

/* The segment of @identifier in "class NAME" or "NAME = class", before @last. */
static const EmberSegment *
find_class(const EmberOrigins *self, const EmberSegment *last, EmberText identifier)
{
  for (gsize back = 0; back <= MIN(MAX_CLASS_SEGMENTS, (gsize) (last - self->map->segments));
       back++) {
    const char *at = get_generated(self, last - back);

    if (at == NULL || !ember_js_word_is(ember_js_get_word(at), identifier))
      continue;

    const char *next = after(ember_js_get_word(at));

    if (ember_text_is(ember_js_get_word_before(at), "class") ||
        (*next == '=' && ember_text_is(ember_js_get_word(ember_js_skip_blanks(next + 1)), "class")))
      return last - back;
  }
  return NULL;
}

/* The name of the class whose constructor is at @at in a source. What follows the name tells a
 * class from the word in a comment. */
static EmberText
read_class_name(const char *at)
{
  for (guint i = 0; i < MAX_CLASS_UNITS && *at != '\0'; i++, at--) {
    if (*at != 'c' || ember_js_is_word(at[-1]) || !ember_text_is(ember_js_get_word(at), "class"))
      continue;

    const EmberText name = ember_js_get_word(after(ember_js_get_word(at)));
    const EmberText next = ember_js_get_word(after(name));

    if (ember_text_is(name, "extends") || *name.data == '{') {
      /* "NAME = class {" */
      const char *before = ember_js_get_word_before(at).data;

      return before[-1] == '=' ? ember_js_get_word_before(before - 1) : (EmberText){ 0 };
    }
    if (*next.data == '{' || *next.data == '<' || ember_text_is(next, "extends") ||
        ember_text_is(next, "implements"))
      return name;
  }
  return (EmberText){ 0 };
}

/* The name in "export async function* NAME" and its like at @at in a source. */
static EmberText
read_declared_name(const char *at)
{
  static const char *const modifiers[] = { "export", "default", "abstract", "async" };
  EmberText word = ember_js_get_word(at);

  for (gsize i = 0; i < G_N_ELEMENTS(modifiers); i++) {
    if (ember_text_is(word, modifiers[i]))
      word = ember_js_get_word(after(word));
  }
  if (!ember_text_is(word, "function") && !ember_text_is(word, "class"))
    return (EmberText){ 0 };
  at = after(word);
  word = ember_js_get_word(ember_js_skip_blanks(at + (*at == '*')));
  return ember_text_is(word, "extends") ? (EmberText){ 0 } : word;
}

/* The identifier at @at in a source, if a function or a value follows it. */
static EmberText
read_naming_identifier(const char *at)
{
  const EmberText word = ember_js_get_word(at + (*at == '#'));
  const char next = *after(word);

  if (next == '\0' || strchr("(=:<?", next) == NULL || ember_text_is(word, "function") ||
      ember_text_is(word, "async") || ember_text_is(word, "constructor"))
    return (EmberText){ 0 };
  return word;
}

/* A word of a source is of use only if its units are its characters. */
static gboolean
is_legible(EmberText word)
{
  return word.length > 0 && memchr(word.data, EMBER_WIDE_UNIT, word.length) == NULL;
}

/* What the map lists for @segment, which may be NULL. */
static EmberText
get_listed_name(const EmberOrigins *self, const EmberSegment *segment)
{
  if (segment == NULL || segment->name == EMBER_NONE)
    return (EmberText){ 0 };

  const EmberText name = g_array_index(self->map->names, EmberText, segment->name);
  /* The "#" of a private member stays in the name that the engine gave. */
  const gsize n_marks = ember_text_has_prefix(name, "#");

  return name.length > 0
             ? (EmberText){ name.data + n_marks, MIN(name.length - n_marks, MAX_NAME_BYTES) }
             : name;
}

/* The original of the function's own identifier, or an empty text. @segment is the function's, and
 * @naming that of the identifier, if it was found. */
static EmberText
find_name(EmberOrigins *self, const EmberSegment *segment, const EmberSegment *naming,
          EmberText identifier)
{
  const char *original = get_original(self, segment);
  const char *generated = self->script != NULL ? get_generated(self, segment) : NULL;
  const gboolean constructs =
      (original != NULL && (ember_text_is(ember_js_get_word(original), "constructor") ||
                            ember_text_is(ember_js_get_word_before(original), "constructor"))) ||
      (generated != NULL && (ember_text_is(ember_js_get_word(generated), "constructor") ||
                             ember_text_is(ember_js_get_word_before(generated), "constructor")));
  EmberText name = original != NULL ? read_declared_name(original) : (EmberText){ 0 };

  /* This also names a function that a minifier has moved into its only call, without a name. */
  if (is_legible(name))
    return name;
  if (identifier.length == 0)
    return identifier;
  if (constructs) {
    name = get_listed_name(self, generated != NULL ? find_class(self, segment, identifier) : NULL);
    if (name.length > 0 || original == NULL)
      return name;
    name = read_class_name(original);
  } else if (get_listed_name(self, naming).length > 0) {
    return get_listed_name(self, naming);
  } else if (naming != NULL && (original = get_original(self, naming)) != NULL) {
    name = read_naming_identifier(original);
  }
  return is_legible(name) ? name : (EmberText){ 0 };
}

/* Without the script, only a function that a minifier has named can show that the map is another
 * build's: the map must know an identifier in the right place, and a source must agree. */
static gboolean
lacks_name(EmberOrigins *self, const EmberSegment *naming, EmberText identifier, EmberText name)
{
  const char *original = naming != NULL ? get_original(self, naming) : NULL;

  if (identifier.length == 0 || identifier.length > 2)
    return FALSE;
  if (name.length == 0)
    return TRUE;
  return get_listed_name(self, naming).data == name.data && original != NULL &&
         read_naming_identifier(original).length == 0 &&
         !ember_text_is(ember_js_get_word_before(original), "class");
}

/* Sets the name to @whole, with @name for its last identifier. V8 calls a function that is assigned
 * to "a.b.f" just that, so those in front are looked up too. */
static void
compose_name(EmberOrigins *self, const char *whole, const EmberSegment *naming,
             EmberText identifier, EmberText name)
{
  const char *slash = is_file_name(whole) ? NULL : strrchr(whole, '/');
  const char *end = identifier.data;

  /* Firefox puts the functions around it in front, whose minified names say nothing. */
  if (slash != NULL && self->map->names->len > 0)
    whole = slash + 1;
  if (identifier.length == 0) {
    g_string_assign(self->name, g_str_has_suffix(whole, "<") && slash != NULL && whole > slash
                                    ? ANONYMOUS
                                    : whole);
    if (name.length > 0 && whole[0] != '<' && !is_file_name(whole))
      g_string_append_len(g_string_truncate(self->name, 0), name.data, (gssize) name.length);
    return;
  }

  name = name.length > 0 ? name : identifier;
  g_string_append_len(g_string_truncate(self->name, 0), name.data, (gssize) name.length);
  while (naming != NULL && self->script != NULL && end > whole && end[-1] == '.' &&
         self->name->len < MAX_NAME_BYTES) {
    identifier = get_last_identifier(whole, end - 1);
    naming = find_identifier(self, naming, naming->column, identifier);
    name = get_listed_name(self, naming).length > 0 ? get_listed_name(self, naming) : identifier;
    g_string_prepend_len(g_string_prepend_c(self->name, '.'), name.data, (gssize) name.length);
    end = identifier.data;
  }
  g_string_prepend_len(self->name, whole, end - whole);
}

EmberOrigin
ember_origins_find_function(EmberOrigins *self, const EmberFunctionInfo *function)
{
  const EmberSourceMap *map = self->map;
  const guint32 column = function->column - 1;
  const guint32 n_before = ember_source_map_count_before(map, function->line - 1, column + 1);
  const EmberSegment *segment = n_before > 0 ? &map->segments[n_before - 1] : NULL;
  const EmberText identifier = get_own_identifier(function);

  /* The top level of a bundle is that of all its sources. */
  if (is_top_level(function) && map->sources->len == 1 && map->n_segments > 0 &&
      g_array_index(map->sources, EmberMapSource, 0).url.length > 0) {
    static const EmberSegment start = { .name = EMBER_NONE };

    return (EmberOrigin){ EMBER_ORIGIN_FOUND, &start, function->name };
  }
  if (is_top_level(function))
    return (EmberOrigin){ EMBER_ORIGIN_NONE };
  if (self->script != NULL && has_stray_segments(self, n_before))
    return (EmberOrigin){ EMBER_ORIGIN_MISFIT };
  if (segment == NULL || segment->line != function->line - 1 || segment->source == EMBER_NONE ||
      column - segment->column > MAX_GAP + identifier.length)
    return (EmberOrigin){ EMBER_ORIGIN_NONE };

  const EmberSegment *naming =
      identifier.length > 0 ? find_identifier(self, segment, column, identifier) : NULL;
  const EmberText name = find_name(self, segment, naming, identifier);

  if (self->script == NULL && lacks_name(self, naming, identifier, name))
    return (EmberOrigin){ EMBER_ORIGIN_MISFIT };
  compose_name(self, function->name, naming, identifier, name);
  return (EmberOrigin){ EMBER_ORIGIN_FOUND, segment, self->name->str };
}

const EmberSegment *
ember_origins_find_line(const EmberOrigins *self, const EmberFunctionInfo *function, guint32 line)
{
  const gboolean is_first = line == function->line;
  const guint32 start =
      ember_source_map_count_before(self->map, line - 1, is_first ? function->column - 1 : 0);
  const guint32 end = ember_source_map_count_before(self->map, line, 0);
  const EmberSegment *first = NULL;

  if (end - start > MAX_STATEMENT_SEGMENTS)
    return NULL;
  for (guint32 i = start; i < end; i++) {
    const EmberSegment *segment = &self->map->segments[i];

    if (segment->source == EMBER_NONE)
      continue;
    /* A bundler's indentation still maps to the statement before. */
    if (first == NULL ||
        (i == start + 1 && first->column == 0 && self->script != NULL &&
         get_generated(self, first) != NULL && g_ascii_isspace(*get_generated(self, first))))
      first = segment;
    /* A line that the function shares with what is before it may well hold all of it. */
    if (segment->source != first->source ||
        ABS((gint64) segment->source_line - first->source_line) >
            (is_first ? 0 : MAX_STATEMENT_LINES))
      return NULL;
  }
  return first;
}
