#include "ember-sort.h"

#include <string.h>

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
