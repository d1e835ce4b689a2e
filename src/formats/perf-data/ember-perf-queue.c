#include "ember-perf-queue.h"

/* Rounds are released together until they have this size, which is enough stack dumps to be worth
 * sharing between cores. */
#define BATCH_BYTES (2U << 20)
/* Some recordings have no marks. Past this size the older half is released anyway, which keeps the
 * order unless one round was larger than that half. */
#define MAX_WAITING_BYTES (192U << 20)

struct _EmberPerfQueue {
  EmberPerfReleaseFunc release;
  gpointer user_data;
  gsize *held;

  EmberPerfEntry **entries;
  guint n_entries;
  guint capacity;
  gboolean is_sorted;
  gsize n_bytes;
  gsize n_new_bytes; /* since the last release */
  guint64 latest;
  guint64 latest_at_mark;
};

void
ember_perf_entry_free(EmberPerfEntry *self)
{
  if (self->unwound != NULL)
    g_array_unref(self->unwound);
  g_free(self);
}

EmberPerfQueue *
ember_perf_queue_new(EmberPerfReleaseFunc release, gpointer user_data, gsize *held)
{
  EmberPerfQueue *self = g_new(EmberPerfQueue, 1);

  *self = (EmberPerfQueue){ release, user_data, held, .is_sorted = TRUE };
  return self;
}

void
ember_perf_queue_free(EmberPerfQueue *self)
{
  for (guint i = 0; i < self->n_entries; i++)
    ember_perf_entry_free(self->entries[i]);
  g_free(self->entries);
  g_free(self);
}

static gsize
measure(const EmberPerfRecord *record)
{
  return sizeof(EmberPerfEntry) + ember_perf_count_left(&record->body);
}

static int
compare_times(gconstpointer a, gconstpointer b, gpointer unused)
{
  return EMBER_COMPARE((*(EmberPerfEntry *const *) a)->origin.time,
                       (*(EmberPerfEntry *const *) b)->origin.time);
}

/* Releases the oldest entries, up to the time @limit, while more than @n_kept bytes wait. */
static void
release_oldest(EmberPerfQueue *self, guint64 limit, gsize n_kept)
{
  const gsize n_before = self->n_bytes;
  guint n_released = 0;

  if (!self->is_sorted)
    g_qsort_with_data(self->entries, (int) self->n_entries, sizeof(EmberPerfEntry *), compare_times,
                      NULL);
  self->is_sorted = TRUE;
  self->n_new_bytes = 0;
  while (self->n_bytes > n_kept && self->entries[n_released]->origin.time <= limit)
    self->n_bytes -= measure(&self->entries[n_released++]->record);
  if (n_released == 0)
    return;

  self->release(self->entries, n_released, self->user_data);
  for (guint i = 0; i < n_released; i++)
    g_clear_pointer(&self->entries[i], ember_perf_entry_free);
  self->n_entries -= n_released;
  memmove(self->entries, self->entries + n_released, self->n_entries * sizeof(EmberPerfEntry *));
  *self->held -= n_before - self->n_bytes;
}

void
ember_perf_queue_push(EmberPerfQueue *self, const EmberPerfRecord *record,
                      const EmberPerfOrigin *origin, guint64 place)
{
  const gsize size = measure(record);
  const EmberText body = ember_perf_get_rest(&record->body);
  EmberPerfEntry *entry = g_malloc(size);

  *entry = (EmberPerfEntry){ .record = *record, .origin = *origin, .place = place };
  entry->record.body = ember_perf_cursor(
      (EmberText){ memcpy(entry + 1, body.data, body.length), body.length }, record->body.swaps);
  EMBER_RESERVE(self->entries, self->n_entries, self->capacity);
  self->entries[self->n_entries++] = entry;

  self->is_sorted &= origin->time >= self->latest;
  self->latest = MAX(self->latest, origin->time);
  self->n_bytes += size;
  self->n_new_bytes += size;
  *self->held += size;
  if (self->n_bytes > MAX_WAITING_BYTES)
    release_oldest(self, G_MAXUINT64, MAX_WAITING_BYTES / 2);
}

void
ember_perf_queue_end_round(EmberPerfQueue *self)
{
  if (self->n_new_bytes >= BATCH_BYTES)
    release_oldest(self, self->latest_at_mark, 0);
  self->latest_at_mark = self->latest;
}

void
ember_perf_queue_finish(EmberPerfQueue *self)
{
  release_oldest(self, G_MAXUINT64, 0);
}
