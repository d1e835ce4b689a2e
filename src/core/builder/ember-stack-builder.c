#include "ember-stack-builder.h"

#include "ember-builder-private.h"

static guint32
append_location(EmberBuilder *self, const EmberLocation *location)
{
  EmberProfile *profile = self->profile;

  if (!ember_builder_has_room(self, profile->n_locations, &ember_limit_locations))
    return 0;
  EMBER_RESERVE(profile->locations, profile->n_locations, self->locations_capacity);
  profile->locations[profile->n_locations] = *location;
  return profile->n_locations++;
}

guint32
ember_builder_add_location(EmberBuilder *self, guint32 function)
{
  if (G_UNLIKELY(self->whole_locations[function] == EMBER_NONE)) {
    const EmberLocation whole = { .function = function,
                                  .file = self->profile->functions[function].file };

    self->whole_locations[function] = append_location(self, &whole);
  }
  return self->whole_locations[function];
}

static gboolean
is_location(guint32 id, gconstpointer key, gconstpointer records)
{
  const EmberLocation *a = key;
  const EmberLocation *b = (const EmberLocation *) records + id;

  return a->function == b->function && a->line == b->line && a->file == b->file &&
         a->address == b->address;
}

static guint32
add_interned_location(EmberBuilder *self, const EmberLocation *location)
{
  EmberProfile *profile = self->profile;

  profile->features |= (location->line != 0 ? EMBER_HAS_LINES : 0) |
                       (location->address != 0 ? EMBER_HAS_ADDRESSES : 0);
  if (!ember_builder_keeps(self, EMBER_KEEP_POSITIONS) ||
      (location->line == 0 && location->address == 0))
    return ember_builder_add_location(self, location->function);

  const guint32 hash = ember_hash_pair((guint64) location->function << 32 | location->line,
                                       location->address + (guintptr) location->file);
  guint32 id =
      ember_id_table_find(&self->location_index, hash, is_location, location, profile->locations);

  if (id == EMBER_NONE) {
    id = append_location(self, location);
    if (self->error == NULL)
      ember_id_table_insert(&self->location_index, hash, id);
  }
  return id;
}

guint32
ember_builder_add_location_at(EmberBuilder *self, guint32 function, EmberText file, guint32 line,
                              guint64 address)
{
  EmberLocation location = { function, line, self->profile->functions[function].file, address };

  if (file.length > 0 && ember_builder_keeps(self, EMBER_KEEP_POSITIONS))
    location.file = ember_builder_intern(self, file);
  return add_interned_location(self, &location);
}

guint32
ember_builder_add_unknown_location(EmberBuilder *self)
{
  return ember_builder_add_location(self,
                                    ember_builder_add_function(self, &(EmberFunctionText){ 0 }));
}

guint32
ember_builder_add_node(EmberBuilder *self, guint32 parent, guint32 location)
{
  EmberPaths *nodes = &self->profile->nodes;

  if (!ember_builder_has_room(self, nodes->length, &ember_limit_nodes))
    return parent;
  return ember_paths_add(nodes, parent, location);
}

guint32
ember_builder_add_unknown_node(EmberBuilder *self)
{
  return ember_builder_add_node(self, EMBER_ROOT, ember_builder_add_unknown_location(self));
}

EmberRows *
ember_builder_add_blank_samples(EmberBuilder *self, guint32 part, guint32 n_rows)
{
  EmberRows *rows = &self->profile->parts[part].samples;

  g_return_val_if_fail(rows->capacity == 0 && n_rows > 0, NULL);

  if (!ember_builder_has_room(self, (gsize) self->n_rows + n_rows - 1, &ember_limit_rows))
    return NULL;
  rows->length = rows->capacity = n_rows;
  rows->ids = g_new(guint32, n_rows);
  for (guint32 event = 0; event < self->profile->n_events; event++)
    ember_rows_ensure_costs(rows, event);
  self->n_rows += n_rows;
  self->row_bytes += n_rows * sizeof(gint64) * (rows->n_costs + 1);
  return rows;
}

void
ember_builder_add_sample(EmberBuilder *self, const EmberSample *sample)
{
  const gboolean keeps_rows = ember_builder_keeps(self, EMBER_KEEP_TIMES);
  const guint32 node =
      sample->node != EMBER_ROOT ? sample->node : ember_builder_add_unknown_node(self);
  EmberRows *rows = &self->profile->parts[sample->part].samples;
  const guint32 row = ember_builder_add_to_row(self, rows, keeps_rows ? NULL : &self->sample_rows,
                                               node, sample->calls, sample->costs, sample->n_costs);

  if (sample->timed)
    self->profile->features |= EMBER_CAME_WITH_TIMES;
  if (!keeps_rows || !sample->timed || row == EMBER_NONE)
    return;
  ember_rows_ensure_column(rows, &rows->starts)[row] = MAX(sample->start, EMBER_NO_TIME + 1);
  if (sample->end > sample->start && rows->ends == NULL)
    memcpy(ember_rows_ensure_column(rows, &rows->ends), rows->starts, row * sizeof *rows->ends);
  if (rows->ends != NULL)
    rows->ends[row] = sample->end;
  if (sample->duration != 0)
    ember_rows_ensure_column(rows, &rows->durations)[row] = sample->duration;
  if (sample->details.length > 0)
    ember_rows_ensure_details(rows)[row] = ember_builder_intern(self, sample->details);
}

static void
join_last_sample(EmberRows *rows, guint32 event, gint64 start, gint64 period)
{
  const gint64 *costs = ember_rows_get_costs(rows, event);
  guint32 row = rows->length;

  if (costs == NULL || rows->ends == NULL)
    return;
  while (row > 0 && costs[row - 1] == 0)
    row--;
  if (row > 0 && rows->starts[row - 1] < start &&
      (__int128) start - rows->ends[row - 1] < period / 2)
    rows->ends[row - 1] = start;
}

void
ember_builder_add_periodic_sample(EmberBuilder *self, const EmberSample *sample, guint32 event,
                                  gint64 period)
{
  EmberSample lasting = *sample;

  self->profile->events[event].elapses = TRUE;
  if (__builtin_add_overflow(sample->start, sample->costs[event], &lasting.end))
    lasting.end = sample->start;
  if (sample->timed && sample->costs[event] > 0)
    join_last_sample(&self->profile->parts[sample->part].samples, event, sample->start, period);
  ember_builder_add_sample(self, &lasting);
}

void
ember_builder_add_location_cost(EmberBuilder *self, guint32 part,
                                const EmberLocationCost *location_cost)
{
  EmberPartInfo *info = &self->profile->parts[part];
  const guint32 length = info->n_location_costs;

  if (!ember_builder_keeps(self, EMBER_KEEP_POSITIONS))
    return;
  /* The array is full whenever its length is a power of two. */
  if ((length & (length - 1)) == 0)
    info->location_costs =
        g_renew(EmberLocationCost, info->location_costs, MAX(1, 2 * (gsize) length));
  info->location_costs[info->n_location_costs++] = *location_cost;
  self->row_bytes += sizeof *location_cost;
}
