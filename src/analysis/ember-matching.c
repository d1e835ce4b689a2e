#include "ember-matching.h"

#include "ember-names.h"

#define WHOLE_PATH G_MAXUINT
#define HASH_DIGITS 16

/* One function of one run, with its clones. */
typedef struct {
  EmberFunctionInfo shown;
  /* What is matched. A place that the name holds is moved from there to the other fields. */
  EmberText name;
  guint32 name_hash;
  EmberText file; /* empty if unknown */
  const char *object;
  guint32 line; /* 0 unless the position is part of its identity */
  guint32 column;
  guint32 match;    /* the first variant of those that match: of the latest run, maybe itself */
  guint paired_run; /* of a match: the run, plus one, that it last found a partner in */
} Variant;

struct _EmberMatching {
  GArray *variants;
  EmberStrings *strings;
  GHashTable *plain_objects;
  GPtrArray *variant_of; /* by run, then by function */
};

/* How much of their places two variants must share. */
typedef struct {
  guint n_components; /* of the file's path, from its end; 0 pairs with an unknown file only */
  gboolean object;
  gboolean line;
  gboolean column;
} Rule;

static Variant *
get_variant(const EmberMatching *self, guint32 id)
{
  return &g_array_index(self->variants, Variant, id);
}

static gboolean
texts_equal(EmberText a, EmberText b)
{
  return a.length == b.length && (a.length == 0 || memcmp(a.data, b.data, a.length) == 0);
}

/* "libc.so" for "/lib/libc.so.6" and "/lib/libc-2.31.so", "perf.map" for "/tmp/perf-4242.map". */
static const char *
get_plain_object(EmberMatching *self, const char *object)
{
  const char *plain = g_hash_table_lookup(self->plain_objects, object);

  if (plain != NULL)
    return plain;

  g_autofree char *name = g_path_get_basename(object);
  g_autoptr(GRegex) version =
      g_regex_new("-[0-9a-f]{" G_STRINGIFY(HASH_DIGITS) "}\\b|[-.][0-9]+\\b", G_REGEX_DEFAULT,
                  G_REGEX_MATCH_DEFAULT, NULL);
  g_autofree char *stripped =
      g_regex_replace_literal(version, name, -1, 0, "", G_REGEX_MATCH_DEFAULT, NULL);

  plain = ember_strings_intern(self->strings, ember_text(stripped));
  g_hash_table_insert(self->plain_objects, (char *) object, (char *) plain);
  return plain;
}

/* Takes ":NUMBER" off the end of @text, or "-NUMBER" too if @dash. */
static gboolean
take_number(EmberText *text, gboolean dash, guint32 *number)
{
  gsize start = text->length;

  while (start > 0 && g_ascii_isdigit(text->data[start - 1]))
    start--;
  if (start == text->length || start < 2 || text->data[start - 2] == ':' ||
      (text->data[start - 1] != ':' && !(dash && text->data[start - 1] == '-')))
    return FALSE;
  *number = (guint32) g_ascii_strtoull(text->data + start, NULL, 10);
  text->length = start - 1;
  return TRUE;
}

/* V8, yappi, pyprof2calltree and Xdebug put a place in the name: "f /a/b.js:12:3", "f b.py:12",
 * "f:12" and "{closure:/a/b.php:4-6}". */
static void
move_place_out_of_name(Variant *variant)
{
  const gboolean is_closure = ember_text_has_prefix(variant->name, "{closure:") &&
                              variant->name.data[variant->name.length - 1] == '}';
  EmberText rest = { variant->name.data, variant->name.length - is_closure };
  guint32 last;

  if (!take_number(&rest, is_closure, &last))
    return;
  if (take_number(&rest, FALSE, &variant->line))
    variant->column = is_closure ? 0 : last;
  else
    variant->line = last;

  const char *before_file =
      is_closure ? memchr(rest.data, ':', rest.length) : memrchr(rest.data, ' ', rest.length);

  variant->name = before_file != NULL ? ember_text_between(rest.data, before_file) : rest;
  if (before_file != NULL)
    variant->file = ember_text_between(before_file + 1, rest.data + rest.length);
}

static Variant
describe(EmberMatching *self, const EmberFunctionInfo *function)
{
  g_autofree char *stripped = ember_name_strip_build_marks(function->name);
  Variant variant = { .shown = *function, .object = get_plain_object(self, function->object) };

  if (stripped != NULL && stripped[0] != '\0')
    variant.shown.name = ember_strings_intern(self->strings, ember_text(stripped));
  variant.name = ember_text(variant.shown.name);
  if (!g_str_equal(function->file, "???"))
    variant.file = ember_text(function->file);
  if ((function->flags & EMBER_FUNCTION_BY_POSITION) != 0) {
    variant.line = function->line;
    variant.column = function->column;
  } else {
    move_place_out_of_name(&variant);
  }
  variant.name_hash = ember_hash_text(variant.name);
  return variant;
}

static gboolean
is_same_variant(guint32 id, gconstpointer key, gconstpointer records)
{
  const Variant *a = key;
  const Variant *b = (const Variant *) records + id;

  return a->shown.file == b->shown.file && a->shown.object == b->shown.object &&
         a->line == b->line && a->column == b->column && g_str_equal(a->shown.name, b->shown.name);
}

static guint32 *
add_variants(EmberMatching *self, const EmberProfile *run)
{
  guint32 *variant_of = g_new(guint32, run->n_functions);
  g_auto(EmberIdTable) index = { 0 };

  for (guint32 function = 0; function < run->n_functions; function++) {
    Variant variant = describe(self, &run->functions[function]);
    const guint32 hash = ember_hash_pair((guint64) variant.name_hash << 32 | variant.line,
                                         (guintptr) variant.shown.file + variant.column);

    variant_of[function] =
        ember_id_table_find(&index, hash, is_same_variant, &variant, self->variants->data);
    if (variant_of[function] == EMBER_NONE) {
      variant.match = variant_of[function] = self->variants->len;
      ember_id_table_insert(&index, hash, variant.match);
      g_array_append_val(self->variants, variant);
    }
  }
  return variant_of;
}

static EmberText
get_path_end(EmberText path, guint n_components)
{
  gsize start = path.length;

  if (n_components == WHOLE_PATH)
    return path;
  while (start > 0 && n_components > 0) {
    const gboolean is_slash = path.data[start - 1] == '/' || path.data[start - 1] == '\\';

    if (is_slash && --n_components == 0)
      break;
    start--;
  }
  return start < path.length ? (EmberText){ path.data + start, path.length - start }
                             : (EmberText){ 0 };
}

/* The variants that look alike under one rule: of later runs, and of the run in hand. */
typedef struct {
  guint32 model;
  guint32 length[2];
  guint32 first[2];
} Bucket;

typedef struct {
  EmberMatching *matching;
  Rule rule;
  GArray *buckets;
  EmberIdTable index;
  guint32 *next; /* by variant: the next in its bucket */
} Pairing;

static gboolean
is_alike(guint32 id, gconstpointer key, gconstpointer records)
{
  const Pairing *pairing = records;
  const Rule rule = pairing->rule;
  const Variant *a = key;
  const Variant *b =
      get_variant(pairing->matching, g_array_index(pairing->buckets, Bucket, id).model);

  return (!rule.object || a->object == b->object) && (!rule.line || a->line == b->line) &&
         (!rule.column || a->column == b->column) && texts_equal(a->name, b->name) &&
         texts_equal(get_path_end(a->file, rule.n_components),
                     get_path_end(b->file, rule.n_components));
}

static void
put_in_bucket(Pairing *pairing, guint32 id, guint side)
{
  const Rule rule = pairing->rule;
  const Variant *variant = get_variant(pairing->matching, id);
  const guint64 position =
      (rule.line ? (guint64) variant->line << 32 : 0) | (rule.column ? variant->column : 0);
  const guint32 hash =
      ember_hash_pair((guint64) variant->name_hash << 32 |
                          ember_hash_text(get_path_end(variant->file, rule.n_components)),
                      position);
  guint32 found = ember_id_table_find(&pairing->index, hash, is_alike, variant, pairing);

  if (found == EMBER_NONE) {
    const Bucket empty = { .model = id };

    if (side == 0)
      return;
    found = pairing->buckets->len;
    ember_id_table_insert(&pairing->index, hash, found);
    g_array_append_val(pairing->buckets, empty);
  }

  Bucket *bucket = &g_array_index(pairing->buckets, Bucket, found);

  pairing->next[id] = bucket->first[side];
  bucket->first[side] = id;
  bucket->length[side]++;
}

static int
compare_positions(gconstpointer left, gconstpointer right, gpointer matching)
{
  const Variant *a = get_variant(matching, *(const guint32 *) left);
  const Variant *b = get_variant(matching, *(const guint32 *) right);

  if (a->line != b->line)
    return EMBER_COMPARE(a->line, b->line);
  if (a->column != b->column)
    return EMBER_COMPARE(a->column, b->column);

  const int by_name = strcmp(a->shown.name, b->shown.name);

  return by_name != 0 ? by_name : strcmp(a->shown.object, b->shown.object);
}

static void
list_in_order(const Pairing *pairing, const Bucket *bucket, guint side, GArray *list)
{
  g_array_set_size(list, bucket->length[side]);
  for (guint32 i = 0, id = bucket->first[side]; i < list->len; i++, id = pairing->next[id])
    g_array_index(list, guint32, i) = id;
  if (list->len > 1)
    g_array_sort_with_data(list, compare_positions, pairing->matching);
}

static void
pair_buckets(const Pairing *pairing, guint run)
{
  g_autoptr(GArray) later = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) current = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint i = 0; i < pairing->buckets->len; i++) {
    const Bucket *bucket = &g_array_index(pairing->buckets, Bucket, i);
    const gboolean can_order = get_variant(pairing->matching, bucket->model)->line != 0 ||
                               pairing->rule.n_components == WHOLE_PATH;

    if (bucket->length[0] != bucket->length[1] || (bucket->length[0] > 1 && !can_order))
      continue;
    list_in_order(pairing, bucket, 0, later);
    list_in_order(pairing, bucket, 1, current);
    for (guint at = 0; at < later->len; at++) {
      Variant *match = get_variant(pairing->matching, g_array_index(later, guint32, at));
      Variant *variant = get_variant(pairing->matching, g_array_index(current, guint32, at));

      if (pairing->rule.n_components == 0 && match->file.length > 0 && variant->file.length > 0)
        continue;
      variant->match = match->match;
      match->paired_run = run + 1;
    }
  }
}

/* The variants of @run start at @first; all before belong to later runs. */
static void
pair_by_rule(EmberMatching *self, guint run, guint32 first, Rule rule)
{
  g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(Bucket));
  g_autofree guint32 *next = g_new0(guint32, self->variants->len);
  Pairing pairing = { self, rule, buckets, .next = next };

  for (guint32 id = first; id < self->variants->len; id++) {
    if (get_variant(self, id)->match == id)
      put_in_bucket(&pairing, id, 1);
  }
  for (guint32 id = 0; id < first && buckets->len > 0; id++) {
    if (get_variant(self, id)->match == id && get_variant(self, id)->paired_run != run + 1)
      put_in_bucket(&pairing, id, 0);
  }
  pair_buckets(&pairing, run);
  ember_id_table_clear(&pairing.index);
}

static void
pair_run(EmberMatching *self, guint run, guint32 first)
{
  static const Rule places[] = { { WHOLE_PATH, TRUE }, { 3, TRUE },  { 2, TRUE }, { 1, TRUE },
                                 { 2, FALSE },         { 1, FALSE }, { 0, TRUE }, { 0, FALSE } };
  gboolean has_positions = FALSE;

  for (guint32 id = 0; id < self->variants->len && !has_positions; id++)
    has_positions = get_variant(self, id)->line != 0;
  for (gsize i = 0; i < G_N_ELEMENTS(places); i++) {
    if (has_positions) {
      pair_by_rule(self, run, first,
                   (Rule){ places[i].n_components, places[i].object, TRUE, TRUE });
      pair_by_rule(self, run, first,
                   (Rule){ places[i].n_components, places[i].object, FALSE, TRUE });
    }
    pair_by_rule(self, run, first, places[i]);
  }
}

/* Profilers differ in whether they print argument lists, so between formats those do not count.
 * Overloads then look alike, and are paired only if both runs have as many in one file. */
static void
use_bare_names(EmberMatching *self, guint32 first)
{
  for (guint32 id = first; id < self->variants->len; id++) {
    Variant *variant = get_variant(self, id);

    if (variant->line == 0) {
      variant->name = ember_name_find_bare(variant->shown.name);
      variant->name_hash = ember_hash_text(variant->name);
    }
  }
}

EmberMatching *
ember_matching_new(const EmberProfile *const *runs, guint n_runs)
{
  EmberMatching *self = g_new(EmberMatching, 1);
  gboolean formats_differ = FALSE;

  *self = (EmberMatching){
    .variants = g_array_new(FALSE, FALSE, sizeof(Variant)),
    .strings = ember_strings_new(),
    .plain_objects = g_hash_table_new(NULL, NULL),
    .variant_of = g_ptr_array_new_with_free_func(g_free),
  };
  for (guint run = 1; run < n_runs; run++)
    formats_differ |= !g_str_equal(runs[run]->format, runs[0]->format);
  g_ptr_array_set_size(self->variant_of, (int) n_runs);
  for (guint run = n_runs; run-- > 0;) {
    const guint32 first = self->variants->len;

    self->variant_of->pdata[run] = add_variants(self, runs[run]);
    if (formats_differ)
      use_bare_names(self, first);
    if (first > 0)
      pair_run(self, run, first);
  }
  return self;
}

void
ember_matching_free(EmberMatching *self)
{
  g_array_unref(self->variants);
  g_ptr_array_unref(self->variant_of);
  g_hash_table_unref(self->plain_objects);
  ember_strings_free(self->strings);
  g_free(self);
}

const EmberFunctionInfo *
ember_matching_get_function(const EmberMatching *self, guint run, guint32 function)
{
  const guint32 *variant_of = self->variant_of->pdata[run];

  return &get_variant(self, get_variant(self, variant_of[function])->match)->shown;
}
