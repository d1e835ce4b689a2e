#include "ember-ranking.h"

#define RADIX_BITS 11
#define RADIX_SIZE (1U << RADIX_BITS)
#define FEW_IDS 48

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
