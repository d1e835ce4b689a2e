#include "ember-ranking.h"

#include <glib/gi18n.h>

#define RADIX_BITS 11
#define RADIX_SIZE (1U << RADIX_BITS)
#define FEW_IDS 48
#define MOST_CANDIDATES 12

static void
sort_few(guint32 *ids, guint32 length, const gint64 *keys)
{
  for (guint32 i = 1; i < length; i++) {
    const guint32 id = ids[i];
    guint32 at = i;

    for (; at > 0 && keys[ids[at - 1]] < keys[id]; at--)
      ids[at] = ids[at - 1];
    ids[at] = id;
  }
}

/* A radix sort on each key's distance from the largest. */
void
ember_sort_ids_by_key(guint32 *ids, guint32 length, const gint64 *keys)
{
  if (length <= FEW_IDS) {
    sort_few(ids, length, keys);
    return;
  }

  g_autofree guint32 *spare = g_new0(guint32, length);
  guint32 *from = ids;
  guint32 *to = spare;
  gint64 largest = G_MININT64;
  gint64 smallest = G_MAXINT64;

  for (guint32 i = 0; i < length; i++) {
    largest = MAX(largest, keys[ids[i]]);
    smallest = MIN(smallest, keys[ids[i]]);
  }
  for (guint shift = 0; shift < 64 && ((guint64) largest - (guint64) smallest) >> shift != 0;
       shift += RADIX_BITS) {
    guint32 starts[RADIX_SIZE + 1] = { 0 };
    guint32 *sorted = to;

    for (guint32 i = 0; i < length; i++)
      starts[(((guint64) largest - (guint64) keys[from[i]]) >> shift) % RADIX_SIZE + 1]++;
    for (guint32 digit = 0; digit < RADIX_SIZE; digit++)
      starts[digit + 1] += starts[digit];
    for (guint32 i = 0; i < length; i++)
      to[starts[(((guint64) largest - (guint64) keys[from[i]]) >> shift) % RADIX_SIZE]++] = from[i];
    to = from;
    from = sorted;
  }
  if (from != ids)
    memcpy(ids, from, length * sizeof *ids);
}

static int
compare_text(const char *a, const char *b)
{
  return a == b ? 0 : strcasecmp(a, b);
}

static int
compare_names(gconstpointer left, gconstpointer right, gpointer functions)
{
  const EmberFunctionInfo *a = (EmberFunctionInfo *) functions + *(const guint32 *) left;
  const EmberFunctionInfo *b = (EmberFunctionInfo *) functions + *(const guint32 *) right;

  return compare_text(a->name, b->name);
}

static int
compare_locations(gconstpointer left, gconstpointer right, gpointer functions)
{
  const EmberFunctionInfo *a = (EmberFunctionInfo *) functions + *(const guint32 *) left;
  const EmberFunctionInfo *b = (EmberFunctionInfo *) functions + *(const guint32 *) right;
  const int by_object = compare_text(a->object, b->object);

  return by_object != 0 ? by_object : compare_text(a->file, b->file);
}

void
ember_snapshot_sort(const EmberSnapshot *self, guint32 *functions, guint32 length, EmberSortKey key)
{
  if (length < 2)
    return;
  if (key == EMBER_SORT_NAME || key == EMBER_SORT_LOCATION) {
    g_qsort_with_data(functions, (int) length, sizeof *functions,
                      key == EMBER_SORT_NAME ? compare_names : compare_locations,
                      self->profile->functions);
    return;
  }

  g_autofree gint64 *keys = g_new0(gint64, self->profile->n_functions);

  for (guint32 i = 0; i < length; i++) {
    const EmberCosts *costs = &self->costs[functions[i]];

    if (key == EMBER_SORT_CALLS)
      keys[functions[i]] = costs->calls;
    else
      keys[functions[i]] = key == EMBER_SORT_SELF ? costs->self : costs->inclusive;
  }
  ember_sort_ids_by_key(functions, length, keys);
}

typedef struct {
  char *folded;
  gboolean is_ascii;
  GHashTable *places; /* interned file or object to whether it matches; there are few */
} Needle;

static gboolean
contains(const Needle *needle, const char *text)
{
  if (needle->is_ascii)
    return strcasestr(text, needle->folded) != NULL;
  if (g_str_is_ascii(text))
    return FALSE;

  g_autofree char *folded = g_utf8_strdown(text, -1);

  return strstr(folded, needle->folded) != NULL;
}

static gboolean
place_contains(const Needle *needle, const char *place)
{
  gpointer known;

  if (!g_hash_table_lookup_extended(needle->places, place, NULL, &known)) {
    known = GINT_TO_POINTER(contains(needle, place));
    g_hash_table_insert(needle->places, (char *) place, known);
  }
  return known != NULL;
}

guint8 *
ember_profile_search(const EmberProfile *profile, const char *text)
{
  g_autofree char *valid = g_utf8_make_valid(text, -1);
  g_autofree char *folded = g_utf8_strdown(valid, -1);
  g_autoptr(GHashTable) places = g_hash_table_new(NULL, NULL);
  const Needle needle = { folded, g_str_is_ascii(folded), places };
  guint8 *matches = g_new(guint8, profile->n_functions);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    const EmberFunctionInfo *function = &profile->functions[id];

    matches[id] = place_contains(&needle, function->file) ||
                  place_contains(&needle, function->object) || contains(&needle, function->name);
  }
  return matches;
}

gint64
ember_snapshot_measure_matches(const EmberSnapshot *self, const guint8 *matches)
{
  const EmberStacks *stacks = ember_snapshot_get_stacks(self);
  const EmberFrames *frames = stacks->frames;
  gint64 sum = 0;

  for (guint32 frame = 1; frame < frames->length; frame++) {
    if (matches[frames->function[frame]]) {
      sum += stacks->inclusive[frame];
      frame = frames->end[frame] - 1;
    }
  }
  return sum;
}

/* How well what a user typed names a function; the better the higher. */
typedef enum {
  NO_FIT,
  FITS_IN_PART,
  FITS_WITHOUT_ARGUMENTS,
  FITS_WHOLE,
  FITS_WITH_WHOLE_PLACE, /* "f@a.c" is not the one in data.c */
} Fit;

static gboolean
is_at_place(const EmberFunctionInfo *function, const char *place)
{
  g_autofree char *with_line = g_strdup_printf("%s:%u", function->file, function->line);
  g_autofree char *with_column = g_strdup_printf("%s:%u", with_line, function->column);
  g_autofree char *with_object = g_strconcat(function->file, "@", function->object, NULL);

  return g_str_has_suffix(function->file, place) || g_str_has_suffix(function->object, place) ||
         g_str_has_suffix(with_line, place) || g_str_has_suffix(with_column, place) ||
         g_str_has_suffix(with_object, place);
}

/* Whether @text is the first @length bytes of the name, and then nothing or the right place. */
static gboolean
fits_up_to(const EmberFunctionInfo *function, gsize length, const char *text)
{
  if (strncmp(function->name, text, length) != 0)
    return FALSE;
  return text[length] == '\0' || (text[length] == '@' && is_at_place(function, text + length + 1));
}

/* The spelling that names @function and no other. */
static char *
spell_out(const EmberFunctionInfo *function)
{
  const gboolean has_both = function->file[0] != '\0' && function->object[0] != '\0';

  if ((function->flags & EMBER_FUNCTION_BY_POSITION) != 0)
    return g_strdup_printf("%s@%s:%u:%u", function->name, function->file, function->line,
                           function->column);
  return g_strconcat(function->name, "@", function->file, has_both ? "@" : "", function->object,
                     NULL);
}

static Fit
find_fit(const EmberFunctionInfo *function, const char *text)
{
  const char *name = function->name;
  const gsize length = strlen(name);

  if (fits_up_to(function, length, text)) {
    g_autofree char *spelling = spell_out(function);

    return g_str_equal(spelling, text) ? FITS_WITH_WHOLE_PLACE : FITS_WHOLE;
  }
  /* "f" means "f(int)" rather than "f(int)'2". */
  if (name[length - 1] == ')' || g_str_has_suffix(name, ") const")) {
    for (const char *bracket = strchr(name + 1, '('); bracket != NULL;
         bracket = strchr(bracket + 1, '(')) {
      if (fits_up_to(function, bracket - name, text))
        return strstr(bracket, ")'") == NULL ? FITS_WITHOUT_ARGUMENTS : FITS_IN_PART;
    }
  }
  return strstr(name, text) != NULL ? FITS_IN_PART : NO_FIT;
}

static void
fail_ambiguous(const EmberSnapshot *self, const char *text, GArray *candidates, GError **error)
{
  g_autoptr(GString) list = g_string_new(NULL);
  guint32 *ids = &g_array_index(candidates, guint32, 0);

  ember_snapshot_sort(self, ids, candidates->len, EMBER_SORT_INCLUSIVE);
  for (guint i = 0; i < MIN(candidates->len, MOST_CANDIDATES); i++) {
    g_autofree char *spelling = spell_out(&self->profile->functions[ids[i]]);

    g_string_append_printf(list, "\n  %s", spelling);
  }
  if (candidates->len > MOST_CANDIDATES)
    g_string_append(list, "\n  …");
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
              /* Translators: a list of functions follows, one a line. */
              ngettext("“%s” could mean %u function. Give its whole name, or add @ and the end of "
                       "its file or object:%s",
                       "“%s” could mean %u functions. Give a whole name, or add @ and the end of "
                       "its file or object:%s",
                       candidates->len),
              text, candidates->len, list->str);
}

guint32
ember_snapshot_resolve_function(const EmberSnapshot *self, const char *text, GError **error)
{
  g_autoptr(GArray) candidates = g_array_new(FALSE, FALSE, sizeof(guint32));
  Fit best = FITS_IN_PART;

  for (guint32 i = 0; i < self->n_listed; i++) {
    const Fit fit = find_fit(&self->profile->functions[self->listed[i]], text);

    if (fit > best)
      g_array_set_size(candidates, 0);
    if (fit >= best)
      g_array_append_val(candidates, self->listed[i]);
    best = MAX(best, fit);
  }
  if (candidates->len == 1)
    return g_array_index(candidates, guint32, 0);
  if (candidates->len == 0)
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE, _("No function with a cost is named “%s”"),
                text);
  else
    fail_ambiguous(self, text, candidates, error);
  return EMBER_NONE;
}
