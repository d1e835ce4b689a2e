/* Times are unsigned here, so that sums of damaged ones wrap round and do no harm. */
#include "ember-perfetto-clocks.h"

#include "ember-protobuf.h"

#define FIRST_SEQUENCE_CLOCK 64U
#define LAST_SEQUENCE_CLOCK 127U

enum {
  SNAPSHOT_CLOCK = 1
};

enum {
  CLOCK_ID = 1,
  CLOCK_TIMESTAMP,
  CLOCK_IS_INCREMENTAL,
  CLOCK_UNIT,
  N_CLOCK_FIELDS
};

typedef struct {
  guint64 key;
  guint64 unit; /* ns */
  gboolean is_incremental;
  guint64 latest; /* ns */
  /* A sequence's clock is this far ahead of the shared clock @base. A shared one is its own base,
   * and is this far ahead of a reference that all of them have in common. */
  guint32 base;
  guint64 lead;
} Clock;

struct _EmberPerfettoClocks {
  GHashTable *clocks;
  guint32 common; /* the profile's clock; 0 until there is an event */
};

EmberPerfettoClocks *
ember_perfetto_clocks_new(void)
{
  EmberPerfettoClocks *self = g_new0(EmberPerfettoClocks, 1);

  self->clocks = g_hash_table_new_full(g_int64_hash, g_int64_equal, NULL, g_free);
  return self;
}

void
ember_perfetto_clocks_free(EmberPerfettoClocks *self)
{
  g_hash_table_unref(self->clocks);
  g_free(self);
}

gsize
ember_perfetto_clocks_get_size(const EmberPerfettoClocks *self)
{
  return sizeof(Clock) * 2 * g_hash_table_size(self->clocks);
}

static gboolean
is_shared(guint32 id)
{
  return id < FIRST_SEQUENCE_CLOCK || id > LAST_SEQUENCE_CLOCK;
}

/* The sequence is in the low bits too, as only those are hashed. */
static guint64
make_key(guint32 sequence, guint32 id)
{
  return is_shared(id) ? id : ((guint64) sequence << 7 | id) + ((guint64) 1 << 40);
}

static Clock *
find(const EmberPerfettoClocks *self, guint32 sequence, guint32 id)
{
  const guint64 key = make_key(sequence, id);

  return g_hash_table_lookup(self->clocks, &key);
}

static gboolean
take_reading(EmberText *snapshot, guint64 values[N_CLOCK_FIELDS])
{
  EmberProtoField field;

  if (!ember_proto_take_numbered(snapshot, SNAPSHOT_CLOCK, &field))
    return FALSE;
  ember_proto_get_numbers(field.bytes, values, N_CLOCK_FIELDS);
  values[CLOCK_UNIT] = MAX(values[CLOCK_UNIT], 1);
  values[CLOCK_TIMESTAMP] *= values[CLOCK_UNIT];
  return TRUE;
}

/* The clock that the others of @snapshot are set by: the profile's, else one that is known. */
static Clock
find_anchor(const EmberPerfettoClocks *self, EmberText snapshot)
{
  guint64 values[N_CLOCK_FIELDS];
  Clock anchor = { .base = EMBER_CLOCK_BOOTTIME };
  int best = 0;

  while (take_reading(&snapshot, values)) {
    const guint32 id = values[CLOCK_ID];
    const Clock *known = is_shared(id) ? find(self, 0, id) : NULL;
    const int rank = is_shared(id) + (known != NULL) + (known != NULL && id == self->common);

    if (rank > best)
      anchor = (Clock){ .base = id,
                        .latest = values[CLOCK_TIMESTAMP],
                        .lead = known != NULL ? known->lead : 0 };
    best = MAX(best, rank);
  }
  return anchor;
}

void
ember_perfetto_clocks_read(EmberPerfettoClocks *self, guint32 sequence, EmberText snapshot)
{
  const Clock anchor = find_anchor(self, snapshot);
  guint64 values[N_CLOCK_FIELDS];

  while (take_reading(&snapshot, values)) {
    const guint32 id = values[CLOCK_ID];
    Clock *clock = g_new(Clock, 1);

    *clock = (Clock){
      .key = make_key(sequence, id),
      .unit = values[CLOCK_UNIT],
      .is_incremental = values[CLOCK_IS_INCREMENTAL] != 0,
      .latest = values[CLOCK_TIMESTAMP],
      .base = is_shared(id) ? id : anchor.base,
      .lead = values[CLOCK_TIMESTAMP] - anchor.latest + (is_shared(id) ? anchor.lead : 0),
    };
    g_hash_table_replace(self->clocks, &clock->key, clock);
  }
}

EmberPerfettoTime
ember_perfetto_clocks_advance(EmberPerfettoClocks *self, guint32 sequence, guint32 id,
                              guint64 timestamp)
{
  Clock *clock = find(self, sequence, id);

  if (clock == NULL)
    return (EmberPerfettoTime){ is_shared(id) ? id : EMBER_CLOCK_BOOTTIME, timestamp };
  clock->latest = timestamp * clock->unit + (clock->is_incremental ? clock->latest : 0);
  return (EmberPerfettoTime){ clock->base, clock->latest - (is_shared(id) ? 0 : clock->lead) };
}

gint64
ember_perfetto_clocks_convert(EmberPerfettoClocks *self, EmberPerfettoTime time)
{
  if (self->common == 0)
    self->common = time.clock;
  if (time.clock == self->common)
    return (gint64) time.time;

  const Clock *from = find(self, 0, time.clock);
  const Clock *to = find(self, 0, self->common);

  return (gint64) (from != NULL && to != NULL ? time.time - from->lead + to->lead : time.time);
}
