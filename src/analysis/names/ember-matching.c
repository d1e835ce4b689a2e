#include "ember-matching.h"

#include "ember-load-shifts.h"
#include "ember-merge.h"
#include "ember-names.h"
#include "ember-run-marks.h"

#define WHOLE_PATH G_MAXUINT
/* Cargo's hash, or a number. */
#define VERSION_PATTERN "-[0-9a-f]{16}\\b|[-.][0-9]+\\b"

/* A function that has no exact counterpart: of the run in hand, or of a later one. */
typedef struct {
  EmberFunctionInfo shown;
  /* What is matched. A position that the name holds is moved from there to the other fields. */
  EmberText name;
  EmberText file; /* empty if unknown */
  const char *object;
  guint32 name_hash;
  guint32 line; /* 0 unless the position is part of its identity */
  guint32 column;
  guint32 id; /* in the builder; EMBER_NONE until one of the run in hand is paired */
  gboolean is_paired;
} Variant;

typedef struct {
  Variant variant;
  guint32 next_with_name;
  guint listed_in; /* the last run that listed those with its name, if it is the first of them */
} Known;

typedef struct {
  EmberBuilder *builder;
  GRegex *version;
  GHashTable *plain_objects;
  GStringChunk *texts; /* the names and files of variants that are no piece of a function's own */
  GArray *variants;    /* those of the run in hand, then those of their namesakes */
  guint32 n_own;
  guint run; /* the one in hand, counted from 1 */

  /* The builder's functions as variants, found by name. They are added when a run first needs them,
   * so that a run takes time for its own functions only. */
  GArray *known; /* Known */
  EmberIdTable first_with_name;
  /* Profilers differ in whether they print argument lists, so between formats those do not count.
   * Overloads then look alike, and are paired only if both runs have as many in one file. */
  gboolean uses_bare_names;
  GArray *taken_in; /* guint by the builder's function: the last run that has exactly it */
  EmberLoadShifts *shifts;
} Matching;

/* How much of their paths and objects two variants must share. */
typedef struct {
  guint n_components; /* of the file's path, from its end; 0 pairs with an unknown file only */
  gboolean object;
  gboolean line;
  gboolean column;
} Rule;

static Variant *
get_variant(const Matching *self, guint32 id)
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
get_plain_object(Matching *self, const char *object)
{
  const char *plain = g_hash_table_lookup(self->plain_objects, object);

  if (plain != NULL)
    return plain;

  g_autofree char *name = g_path_get_basename(object);
  g_autofree char *stripped =
      g_regex_replace_literal(self->version, name, -1, 0, "", G_REGEX_MATCH_DEFAULT, NULL);

  plain = ember_builder_intern(self->builder, ember_text(stripped));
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

/* V8, yappi, pyprof2calltree and Xdebug put a position in the name: "f /a/b.js:12:3", "f b.py:12",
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

static EmberText
keep_text(const Matching *self, const char *text)
{
  return ember_text(g_string_chunk_insert(self->texts, text));
}

static EmberText
get_plain_file(const Matching *self, EmberText file)
{
  g_autofree char *stripped = ember_path_strip_hash(file);

  return stripped != NULL ? keep_text(self, stripped) : file;
}

/* Rust's hash is part of a mangled name, so names match as if they had been demangled. */
static const char *
get_plain_name(const Matching *self, const char *name)
{
  g_autofree char *demangled = ember_name_looks_mangled(name) ? ember_name_demangle(name) : NULL;
  g_autofree char *stripped = demangled != NULL ? ember_name_strip_build_marks(demangled) : NULL;

  return demangled != NULL ? keep_text(self, stripped != NULL ? stripped : demangled).data : name;
}

/* Compilers and interpreters name what has no name by its file, with the folder that it was in. */
static gboolean
move_path_out_of_name(const Matching *self, Variant *variant)
{
  EmberNamedPosition position;
  g_autofree char *rest = ember_name_take_position(variant->name.data, &position);

  if (rest == NULL)
    return FALSE;
  variant->name = keep_text(self, rest);
  variant->file = position.file;
  if (position.line != 0) {
    variant->line = position.line;
    variant->column = position.column;
  }
  return TRUE;
}

static Variant
make_variant(Matching *self, const EmberFunctionInfo *function, guint32 id)
{
  const char *name = get_plain_name(self, function->name);
  Variant variant = { .shown = *function,
                      .name = ember_text(name),
                      .object = get_plain_object(self, function->object),
                      .id = id };

  if (!g_str_equal(function->file, "???"))
    variant.file = ember_text(function->file);
  if ((function->flags & EMBER_FUNCTION_BY_POSITION) != 0) {
    variant.line = function->line;
    variant.column = function->column;
  } else {
    move_place_out_of_name(&variant);
  }

  const gboolean is_whole = variant.name.data[variant.name.length] == '\0';
  const gboolean had_path = is_whole && move_path_out_of_name(self, &variant);

  if (self->uses_bare_names && variant.line == 0 && !had_path)
    variant.name = ember_name_find_bare(name);
  variant.file = get_plain_file(self, variant.file);
  variant.name_hash = ember_hash_text(variant.name);
  return variant;
}

static gboolean
has_name(guint32 id, gconstpointer variant, gconstpointer known)
{
  return texts_equal(((const Known *) known)[id].variant.name, ((const Variant *) variant)->name);
}

static Known *
find_first_with_name(const Matching *self, const Variant *variant)
{
  const guint32 id = ember_id_table_find(&self->first_with_name, variant->name_hash, has_name,
                                         variant, self->known->data);

  return id != EMBER_NONE ? &g_array_index(self->known, Known, id) : NULL;
}

static void
update_known(Matching *self)
{
  const EmberProfile *joined = ember_builder_get_profile(self->builder);

  for (guint32 id = self->known->len; id < joined->n_functions; id++) {
    Known added = { make_variant(self, &joined->functions[id], id), EMBER_NONE };
    Known *first = find_first_with_name(self, &added.variant);

    if (first != NULL) {
      added.next_with_name = first->next_with_name;
      first->next_with_name = id;
    } else {
      ember_id_table_insert(&self->first_with_name, added.variant.name_hash, id);
    }
    g_array_append_val(self->known, added);
  }
}

/* Adds the variants of later runs that share a name with one of the run in hand, and are still
 * free.
 */
static void
add_namesakes(Matching *self)
{
  update_known(self);
  for (guint32 own = 0; own < self->n_own; own++) {
    Known *first = find_first_with_name(self, get_variant(self, own));

    if (first == NULL || first->listed_in == self->run)
      continue;
    first->listed_in = self->run;
    for (guint32 id = first->variant.id; id != EMBER_NONE;) {
      const Known *known = &g_array_index(self->known, Known, id);

      if (g_array_index(self->taken_in, guint, id) != self->run)
        g_array_append_val(self->variants, known->variant);
      id = known->next_with_name;
    }
  }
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
  Matching *matching;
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
pair_buckets(const Pairing *pairing)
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
      variant->id = match->id;
      variant->is_paired = match->is_paired = TRUE;
    }
  }
}

static void
pair_by_rule(Matching *self, const GArray *candidates, Rule rule)
{
  g_autoptr(GArray) buckets = g_array_new(FALSE, FALSE, sizeof(Bucket));
  g_autofree guint32 *next = g_new0(guint32, self->variants->len);
  Pairing pairing = { self, rule, buckets, .next = next };

  for (guint i = 0; i < candidates->len; i++) {
    const guint32 id = g_array_index(candidates, guint32, i);

    if (!get_variant(self, id)->is_paired)
      put_in_bucket(&pairing, id, id < self->n_own);
  }
  pair_buckets(&pairing);
  ember_id_table_clear(&pairing.index);
}

/* Lists the variants whose name may be in both runs. No rule could pair the others. */
static GArray *
list_candidates(const Matching *self)
{
  const guint32 mask = (8U << g_bit_storage(self->variants->len)) - 1;
  g_autofree guint8 *sides = g_new0(guint8, (gsize) mask + 1);
  GArray *candidates = g_array_new(FALSE, FALSE, sizeof(guint32));

  for (guint32 id = 0; id < self->variants->len; id++)
    sides[get_variant(self, id)->name_hash & mask] |= id < self->n_own ? 1 : 2;
  for (guint32 id = 0; id < self->variants->len; id++) {
    if (sides[get_variant(self, id)->name_hash & mask] == 3)
      g_array_append_val(candidates, id);
  }
  return candidates;
}

static void
pair_variants(Matching *self)
{
  static const Rule rules[] = { { WHOLE_PATH, TRUE }, { 3, TRUE },  { 2, TRUE }, { 1, TRUE },
                                { 2, FALSE },         { 1, FALSE }, { 0, TRUE }, { 0, FALSE } };
  g_autoptr(GArray) candidates = list_candidates(self);
  gboolean has_positions = FALSE;

  for (guint32 id = 0; id < self->variants->len && !has_positions; id++)
    has_positions = get_variant(self, id)->line != 0;
  for (gsize i = 0; i < G_N_ELEMENTS(rules); i++) {
    if (has_positions) {
      pair_by_rule(self, candidates, (Rule){ rules[i].n_components, rules[i].object, TRUE, TRUE });
      pair_by_rule(self, candidates, (Rule){ rules[i].n_components, rules[i].object, FALSE, TRUE });
    }
    pair_by_rule(self, candidates, rules[i]);
  }
}

/* Sets @function to @original in the builder's strings and without the marks of a build or a run,
 * and returns the builder's function that is exactly that, if it has one. */
static guint32
find_exact(Matching *self, const EmberFunctionInfo *original, EmberFunctionInfo *function)
{
  *function = ember_builder_import_function(self->builder, original);
  ember_load_shifts_apply(self->shifts, function);

  const guint32 id = ember_builder_find_function(self->builder, function);

  if (id != EMBER_NONE)
    return id;

  g_autofree char *as_built = ember_name_strip_build_marks(function->name);
  g_autofree char *as_run =
      ember_name_strip_run_marks(as_built != NULL ? as_built : function->name);
  const char *stripped = as_run != NULL ? as_run : as_built;

  if (stripped == NULL || stripped[0] == '\0')
    return id;
  function->name = ember_builder_intern(self->builder, ember_text(stripped));
  return ember_builder_find_function(self->builder, function);
}

static guint32 *
add_last_run(Matching *self, const EmberProfile *run)
{
  guint32 *ids = g_new(guint32, run->n_functions);

  for (guint32 i = 0; i < run->n_functions; i++) {
    EmberFunctionInfo function;

    find_exact(self, &run->functions[i], &function);
    ids[i] = ember_builder_add_interned_function(self->builder, &function);
  }
  return ids;
}

static guint32 *
add_earlier_run(Matching *self, const EmberProfile *run)
{
  const EmberProfile *joined = ember_builder_get_profile(self->builder);
  guint32 *ids = g_new(guint32, run->n_functions);
  g_autofree guint32 *variant_of = g_new0(guint32, run->n_functions);
  /* Only its table of functions is used, to make one variant of a function's clones. */
  g_autoptr(EmberBuilder) own = ember_builder_new(0);

  self->run++;
  ember_load_shifts_measure(self->shifts, run);
  g_array_set_size(self->taken_in, joined->n_functions);
  g_array_set_size(self->variants, 0);
  for (guint32 i = 0; i < run->n_functions; i++) {
    EmberFunctionInfo function;

    ids[i] = find_exact(self, &run->functions[i], &function);
    if (ids[i] != EMBER_NONE) {
      g_array_index(self->taken_in, guint, ids[i]) = self->run;
      continue;
    }

    const EmberFunctionInfo copy = ember_builder_import_function(own, &function);

    variant_of[i] = ember_builder_add_interned_function(own, &copy);
    if (variant_of[i] == self->variants->len) {
      const Variant variant = make_variant(self, &function, EMBER_NONE);

      g_array_append_val(self->variants, variant);
    }
  }

  self->n_own = self->variants->len;
  if (self->n_own > 0)
    add_namesakes(self);
  pair_variants(self);

  for (guint32 i = 0; i < run->n_functions; i++) {
    const Variant *variant = ids[i] == EMBER_NONE ? get_variant(self, variant_of[i]) : NULL;

    if (variant != NULL)
      ids[i] = variant->is_paired
                   ? variant->id
                   : ember_builder_add_interned_function(self->builder, &variant->shown);
  }
  return ids;
}

GPtrArray *
ember_match_functions(EmberBuilder *builder, const EmberProfile *const *runs, guint n_runs)
{
  g_autoptr(GRegex) version =
      g_regex_new(VERSION_PATTERN, G_REGEX_DEFAULT, G_REGEX_MATCH_DEFAULT, NULL);
  g_autoptr(GHashTable) plain_objects = g_hash_table_new(NULL, NULL);
  g_autoptr(GArray) variants = g_array_new(FALSE, FALSE, sizeof(Variant));
  g_autoptr(GStringChunk) texts = g_string_chunk_new(4096);
  g_autoptr(GArray) known = g_array_new(FALSE, FALSE, sizeof(Known));
  g_autoptr(GArray) taken_in = g_array_new(FALSE, TRUE, sizeof(guint));
  g_autoptr(EmberLoadShifts) shifts = ember_load_shifts_new(builder);
  Matching self = { builder,  version,        plain_objects,        texts,
                    variants, .known = known, .taken_in = taken_in, .shifts = shifts };
  GPtrArray *ids = g_ptr_array_new_with_free_func(g_free);

  for (guint run = 1; run < n_runs; run++)
    self.uses_bare_names |= !g_str_equal(runs[run]->format, runs[0]->format);
  g_ptr_array_add(ids, add_last_run(&self, runs[n_runs - 1]));
  for (guint run = n_runs - 1; run-- > 0;)
    g_ptr_array_insert(ids, 0, add_earlier_run(&self, runs[run]));
  ember_id_table_clear(&self.first_with_name);
  return ids;
}
