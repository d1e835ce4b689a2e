#include "ember-sysprof-heap.h"

#include "ember-heap-builder.h"

/* A site by its node and size, or the block at an address. */
typedef struct {
  guint64 key[2];
  guint32 site; /* EMBER_NONE for an address that is free */
} Entry;

typedef struct {
  Entry *entries;
  guint32 length;
  guint32 capacity;
  EmberIdTable index;
} Table;

static gboolean
has_key(guint32 id, gconstpointer key, gconstpointer entries)
{
  return memcmp(((const Entry *) entries)[id].key, key, sizeof(guint64[2])) == 0;
}

/* The entry's site, which lasts until the next call. */
static guint32 *
look_up(Table *self, guint64 first, guint64 second)
{
  const Entry fresh = { { first, second }, EMBER_NONE };
  const guint32 hash = ember_hash_pair(first, second);
  guint32 id = ember_id_table_find(&self->index, hash, has_key, fresh.key, self->entries);

  if (id == EMBER_NONE) {
    EMBER_RESERVE(self->entries, self->length, self->capacity);
    id = self->length++;
    self->entries[id] = fresh;
    ember_id_table_insert(&self->index, hash, id);
  }
  return &self->entries[id].site;
}

static void
table_clear(Table *self)
{
  ember_id_table_clear(&self->index);
  g_free(self->entries);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Table, table_clear)

static void
add_heap(EmberBuilder *builder, const EmberSysprofAllocation *records, guint n_records,
         const guint32 *nodes)
{
  const guint32 part = ember_builder_add_part(builder, EMBER_TEXT(""));
  g_autoptr(EmberHeapBuilder) heap = ember_heap_builder_new(builder, part);
  g_auto(Table) sites = { 0 };
  g_auto(Table) blocks = { 0 };
  g_autofree char *name = g_strdup_printf("Heap of process %u", records[0].pid);

  ember_builder_get_part(builder, part)->name = ember_builder_intern(builder, ember_text(name));
  ember_builder_get_part(builder, part)->pid = MAX((gint32) records[0].pid, 0);
  for (const EmberSysprofAllocation *record = records; record < records + n_records; record++) {
    guint32 *block = look_up(&blocks, record->address, 0);

    ember_heap_builder_set_time(heap, record->time);
    /* An address that is given out again was freed, even if that was not recorded. */
    if (*block != EMBER_NONE)
      ember_heap_builder_release(heap, *block);
    *block = EMBER_NONE;
    if (record->size > 0) {
      guint32 *site = look_up(&sites, nodes[record->node], (guint64) record->size);

      if (*site == EMBER_NONE)
        *site = ember_heap_builder_add_site(heap, nodes[record->node], record->size);
      ember_heap_builder_allocate(heap, *site);
      *block = *site;
    }
  }
  ember_heap_builder_finish(heap);
}

static int
compare_allocations(gconstpointer first, gconstpointer second)
{
  const EmberSysprofAllocation *a = first;
  const EmberSysprofAllocation *b = second;

  return a->pid != b->pid ? EMBER_COMPARE(a->pid, b->pid) : EMBER_COMPARE(a->time, b->time);
}

void
ember_sysprof_add_heaps(EmberReader *reader, GArray *allocations, const guint32 *nodes)
{
  const EmberSysprofAllocation *records = (const EmberSysprofAllocation *) allocations->data;

  /* The sort is stable, which keeps the free of a realloc before its allocation. */
  g_array_sort(allocations, compare_allocations);
  for (guint start = 0, end = 0; start < allocations->len && ember_stream_check(reader->stream);
       start = end) {
    while (end < allocations->len && records[end].pid == records[start].pid)
      end++;
    add_heap(reader->builder, records + start, end - start, nodes);
  }
}
