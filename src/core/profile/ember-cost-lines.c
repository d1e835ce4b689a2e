/* Records are variable-length integers, with positions as differences from the record before. The
 * bytes hold no id of the profile, only indexes into small tables beside them, so remapping
 * rewrites the tables and shares the bytes. */
#include "ember-cost-lines.h"

#define MAX_NUMBER_BYTES 10
/* A record's numbers apart from its costs. */
#define MAX_FIXED_NUMBERS 12
/* Files alternate between a function's own and a few inlined ones, so only the latest files are
 * searched. */
#define RECENT_FILES 16

/* A record's first byte. */
enum {
  KIND_MASK = 3,
  NEW_FILE = 1 << 2,
  NEW_LINE = 1 << 3,
  NEW_ADDRESS = 1 << 4,
  NEW_TARGET_FUNCTION = 1 << 5,
  NEW_TARGET_FILE = 1 << 6,
};

/* Consecutive records of one function. Each run starts from a zeroed position. */
typedef struct {
  guint32 function;
  gsize end; /* in the bytes; it starts where the run before it ends */
} Run;

typedef struct {
  guint32 event;
  guint64 factor; /* from a packed cost to the event's scale */
} Column;

typedef struct {
  GBytes *bytes;
  Run *runs;
  gsize n_runs;
  guint32 *targets; /* functions */
  gsize n_targets;
  const char **files;
  gsize n_files;
  Column *columns;
  guint32 n_columns;
} Segment;

struct _EmberCostLines {
  GArray *segments; /* Segment */
};

struct _EmberCostLinePacker {
  Segment segment;
  guint8 *bytes;
  gsize length;
  gsize capacity;
  gsize run_capacity;
  gsize target_capacity;
  gsize file_capacity;
  EmberPosition last;
};

static void
segment_clear(gpointer data)
{
  Segment *segment = data;

  g_bytes_unref(segment->bytes);
  g_free(segment->runs);
  g_free(segment->targets);
  g_free((gpointer) segment->files);
  g_free(segment->columns);
}

static EmberCostLines *
positions_new(void)
{
  EmberCostLines *self = g_new(EmberCostLines, 1);

  self->segments = g_array_new(FALSE, FALSE, sizeof(Segment));
  g_array_set_clear_func(self->segments, segment_clear);
  return self;
}

void
ember_cost_lines_free(EmberCostLines *self)
{
  if (self == NULL)
    return;
  g_array_unref(self->segments);
  g_free(self);
}

/* Packing */

static inline guint8 *
put_number(guint8 *out, guint64 value)
{
  for (; value >= 0x80; value >>= 7)
    *out++ = (guint8) (value | 0x80);
  *out++ = (guint8) value;
  return out;
}

/* Takes a two's complement number, and keeps it short if it is near zero on either side. */
static inline guint8 *
put_signed(guint8 *out, guint64 value)
{
  return put_number(out, (value << 1) ^ (0 - (value >> 63)));
}

static gsize
index_file(EmberCostLinePacker *self, const char *file)
{
  Segment *segment = &self->segment;

  for (gsize back = 1; back <= MIN(segment->n_files, RECENT_FILES); back++) {
    if (segment->files[segment->n_files - back] == file)
      return segment->n_files - back;
  }
  EMBER_RESERVE(segment->files, segment->n_files, self->file_capacity);
  segment->files[segment->n_files] = file;
  return segment->n_files++;
}

static inline guint8 *
put_position(EmberCostLinePacker *self, guint8 *out, const EmberPosition *position, guint *flags)
{
  if (position->file != self->last.file) {
    *flags |= NEW_FILE;
    out = put_number(out, index_file(self, position->file));
  }
  if (position->line != self->last.line) {
    *flags |= NEW_LINE;
    out = put_signed(out, (guint64) position->line - self->last.line);
  }
  if (position->address != self->last.address) {
    *flags |= NEW_ADDRESS;
    out = put_signed(out, position->address - self->last.address);
  }
  self->last = *position;
  return out;
}

static guint8 *
put_target(EmberCostLinePacker *self, guint8 *out, const EmberCostLine *cost_line, guint *flags)
{
  Segment *segment = &self->segment;

  if (cost_line->target_function != cost_line->function) {
    *flags |= NEW_TARGET_FUNCTION;
    EMBER_RESERVE(segment->targets, segment->n_targets, self->target_capacity);
    segment->targets[segment->n_targets] = cost_line->target_function;
    out = put_number(out, segment->n_targets++);
  }
  if (cost_line->target.file != cost_line->position.file) {
    *flags |= NEW_TARGET_FILE;
    out = put_number(out, index_file(self, cost_line->target.file));
  }
  out = put_signed(out, (guint64) cost_line->target.line - cost_line->position.line);
  out = put_signed(out, cost_line->target.address - cost_line->position.address);
  out = put_signed(out, cost_line->count);
  return put_signed(out, cost_line->executed);
}

EmberCostLinePacker *
ember_cost_line_packer_new(void)
{
  return g_new0(EmberCostLinePacker, 1);
}

gsize
ember_cost_line_packer_add(EmberCostLinePacker *self, const EmberCostLine *cost_line)
{
  Segment *segment = &self->segment;
  const gint64 *costs = cost_line->costs;
  const guint32 n_costs = cost_line->n_costs;
  const gsize room = (gsize) (MAX_FIXED_NUMBERS + n_costs) * MAX_NUMBER_BYTES;
  const gsize start = self->length;
  guint flags = cost_line->kind;
  gsize run_bytes = 0;
  guint8 *out;

  if (segment->n_runs == 0 || segment->runs[segment->n_runs - 1].function != cost_line->function) {
    EMBER_RESERVE(segment->runs, segment->n_runs, self->run_capacity);
    segment->runs[segment->n_runs++].function = cost_line->function;
    self->last = (EmberPosition){ 0 };
    run_bytes = sizeof(Run);
  }
  EMBER_RESERVE(self->bytes, start + room, self->capacity);

  out = put_position(self, self->bytes + start + 1, &cost_line->position, &flags);
  if (cost_line->kind != EMBER_COST_LINE_SELF)
    out = put_target(self, out, cost_line, &flags);
  out = put_number(out, n_costs);
  for (guint32 column = 0; column < n_costs; column++)
    out = put_signed(out, costs[column]);

  self->bytes[start] = (guint8) flags;
  self->length = (gsize) (out - self->bytes);
  segment->runs[segment->n_runs - 1].end = self->length;
  segment->n_columns = MAX(segment->n_columns, n_costs);
  return self->length - start + run_bytes;
}

EmberCostLines *
ember_cost_line_packer_finish(EmberCostLinePacker *self)
{
  EmberCostLines *cost_lines = positions_new();
  Segment *segment = &self->segment;

  segment->bytes = g_bytes_new_take(g_realloc(self->bytes, self->length), self->length);
  segment->columns = g_new(Column, segment->n_columns);
  for (guint32 column = 0; column < segment->n_columns; column++)
    segment->columns[column] = (Column){ column, 1 };
  g_array_append_vals(cost_lines->segments, segment, 1);
  g_free(self);
  return cost_lines;
}

/* Unpacking */

static inline guint64
get_number(const guint8 **in)
{
  guint64 value = 0;

  for (guint shift = 0;; shift += 7) {
    const guint8 byte = *(*in)++;

    value |= (guint64) (byte & 0x7f) << shift;
    if (byte < 0x80)
      return value;
  }
}

static inline guint64
get_signed(const guint8 **in)
{
  const guint64 value = get_number(in);

  return (value >> 1) ^ (0 - (value & 1));
}

static void
get_position(const Segment *segment, const guint8 **in, guint flags, EmberPosition *position)
{
  if (flags & NEW_FILE)
    position->file = segment->files[get_number(in)];
  if (flags & NEW_LINE)
    position->line += get_signed(in);
  if (flags & NEW_ADDRESS)
    position->address += get_signed(in);
}

static void
get_target(const Segment *segment, const guint8 **in, guint flags, EmberCostLine *cost_line)
{
  cost_line->target_function =
      (flags & NEW_TARGET_FUNCTION) ? segment->targets[get_number(in)] : cost_line->function;
  cost_line->target = cost_line->position;
  if (flags & NEW_TARGET_FILE)
    cost_line->target.file = segment->files[get_number(in)];
  cost_line->target.line += get_signed(in);
  cost_line->target.address += get_signed(in);
  cost_line->count = (gint64) get_signed(in);
  cost_line->executed = (gint64) get_signed(in);
}

/* Fills @costs by event, and returns how many of them count. */
static guint32
get_costs(const Segment *segment, const guint8 **in, gint64 *costs)
{
  const guint64 n_columns = get_number(in);
  guint32 n_costs = 0;

  for (guint64 column = 0; column < n_columns; column++) {
    const guint32 event = segment->columns[column].event;

    while (n_costs <= event)
      costs[n_costs++] = 0;
    costs[event] = (gint64) (get_signed(in) * segment->columns[column].factor);
  }
  return n_costs;
}

static void
unpack_run(const Segment *segment, gsize run, gint64 *costs, EmberCostLineFunc func,
           gpointer user_data)
{
  const guint8 *bytes = g_bytes_get_data(segment->bytes, NULL);
  const guint8 *in = bytes + (run > 0 ? segment->runs[run - 1].end : 0);
  EmberPosition position = { 0 };

  while (in < bytes + segment->runs[run].end) {
    const guint flags = *in++;
    EmberCostLine cost_line = {
      .kind = flags & KIND_MASK,
      .function = segment->runs[run].function,
      .costs = costs,
      .target_function = EMBER_NONE,
      .target.file = "",
    };

    get_position(segment, &in, flags, &position);
    cost_line.position = position;
    if (cost_line.kind != EMBER_COST_LINE_SELF)
      get_target(segment, &in, flags, &cost_line);
    cost_line.n_costs = get_costs(segment, &in, costs);
    func(&cost_line, user_data);
  }
}

void
ember_cost_lines_foreach(const EmberCostLines *self, guint32 function, EmberCostLineFunc func,
                         gpointer user_data)
{
  for (guint at = 0; self != NULL && at < self->segments->len; at++) {
    const Segment *segment = &g_array_index(self->segments, Segment, at);
    g_autofree gint64 *costs = NULL;
    guint32 last_event = 0;

    for (guint32 column = 0; column < segment->n_columns; column++)
      last_event = MAX(last_event, segment->columns[column].event);
    costs = g_new(gint64, last_event + 1);
    for (gsize run = 0; run < segment->n_runs; run++) {
      if (function == EMBER_NONE || segment->runs[run].function == function)
        unpack_run(segment, run, costs, func, user_data);
    }
  }
}

/* Merging */

static Segment
remap_segment(const Segment *old, const EmberRemap *remap)
{
  Segment segment = *old;

  segment.bytes = g_bytes_ref(old->bytes);
  segment.runs = g_new(Run, old->n_runs);
  for (gsize at = 0; at < old->n_runs; at++)
    segment.runs[at] = (Run){ remap->functions[old->runs[at].function], old->runs[at].end };
  segment.targets = g_new(guint32, old->n_targets);
  for (gsize at = 0; at < old->n_targets; at++)
    segment.targets[at] = remap->functions[old->targets[at]];
  segment.files = g_new(const char *, old->n_files);
  for (gsize at = 0; at < old->n_files; at++)
    segment.files[at] = ember_strings_intern(remap->strings, ember_text(old->files[at]));
  segment.columns = g_new(Column, old->n_columns);
  for (guint32 at = 0; at < old->n_columns; at++)
    segment.columns[at] =
        (Column){ remap->events[old->columns[at].event], old->columns[at].factor };
  return segment;
}

EmberCostLines *
ember_cost_lines_remap(const EmberCostLines *self, const EmberRemap *remap)
{
  EmberCostLines *copy = positions_new();

  for (guint at = 0; at < self->segments->len; at++) {
    const Segment segment = remap_segment(&g_array_index(self->segments, Segment, at), remap);

    g_array_append_vals(copy->segments, &segment, 1);
  }
  return copy;
}

void
ember_cost_lines_scale(EmberCostLines *self, guint32 event, gint64 factor)
{
  for (guint at = 0; self != NULL && at < self->segments->len; at++) {
    const Segment *segment = &g_array_index(self->segments, Segment, at);

    for (guint32 column = 0; column < segment->n_columns; column++) {
      if (segment->columns[column].event == event)
        segment->columns[column].factor *= (guint64) factor;
    }
  }
}

void
ember_cost_lines_absorb(EmberCostLines *self, EmberCostLines *other)
{
  g_array_append_vals(self->segments, other->segments->data, other->segments->len);
  g_array_set_clear_func(other->segments, NULL);
  ember_cost_lines_free(other);
}
