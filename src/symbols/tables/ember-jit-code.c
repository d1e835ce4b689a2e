/* The layouts are those of jit-interface.txt and jitdump-specification.txt in Linux's
 * tools/perf/Documentation. */
#include "ember-jit-code.h"

#include "ember-cursor.h"

#define DUMP_MAGIC 0x4a695444U
#define DUMP_HAS_CPU_CLOCK 1U
#define RECORD_HEADER_BYTES 16U
/* A lookup considers no more uses of one address. */
#define MAX_USES 4096U
/* Not all code is sampled, so a map is further on than its samples show: by this many lines. */
#define UNSAMPLED_LINES 64U

typedef enum {
  RECORD_LOAD,
  RECORD_MOVE,
  RECORD_LINES,
} RecordType;

typedef struct {
  guint64 offset; /* into its function */
  const char *file;
  guint32 line;
} Line;

struct _EmberJitCode {
  EmberIntervals ranges;
  GArray *functions; /* in the order in which they were made */
  GArray *lines;
  GStringChunk *strings;
  gboolean has_dump;
  gboolean depends_on_time;

  guint32 n_made;   /* how many functions are taken to exist so far */
  guint32 next_use; /* the first function that replaces a provisional result */
};

typedef struct {
  EmberJitCode *code;
  GHashTable *function_of_index; /* the runtime's number for a piece of code, to its id plus one */
  /* The lines of a function come in the record before it. */
  guint64 lines_address;
  guint32 first_line;
} DumpParser;

EmberJitCode *
ember_jit_code_new(void)
{
  EmberJitCode *self = g_new0(EmberJitCode, 1);

  self->functions = g_array_new(FALSE, FALSE, sizeof(EmberJitFunction));
  self->lines = g_array_new(FALSE, FALSE, sizeof(Line));
  self->strings = g_string_chunk_new(1U << 16);
  self->next_use = EMBER_NONE;
  return self;
}

void
ember_jit_code_free(EmberJitCode *self)
{
  ember_intervals_clear(&self->ranges);
  g_array_unref(self->functions);
  g_array_unref(self->lines);
  g_string_chunk_free(self->strings);
  g_free(self);
}

static const EmberJitFunction *
get_function(const EmberJitCode *self, guint32 id)
{
  return &g_array_index(self->functions, EmberJitFunction, id);
}

static void
add_function(EmberJitCode *self, guint64 start, guint64 size, EmberJitFunction function)
{
  ember_intervals_add(&self->ranges, (EmberRange){ start, MAX(start, start + size) },
                      self->functions->len);
  g_array_append_val(self->functions, function);
}

gboolean
ember_jit_code_add_map(EmberJitCode *self, EmberText map)
{
  const guint n_before = self->functions->len;

  for (EmberCursor lines = { map }; lines.rest.length > 0;) {
    EmberCursor line = { ember_cursor_read_line(&lines) };
    const guint64 start = ember_cursor_read_hex(&line);
    const guint64 size = ember_cursor_read_hex(&line);

    if (line.rest.length > 0)
      add_function(self, start, size,
                   (EmberJitFunction){ g_string_chunk_insert_len(self->strings, line.rest.data,
                                                                 (gssize) line.rest.length) });
  }
  return self->functions->len > n_before;
}

static void
parse_lines(DumpParser *parser, EmberCursor *record)
{
  GArray *lines = parser->code->lines;
  const char *file = "";

  g_array_set_size(lines, parser->first_line);
  parser->lines_address = ember_cursor_read(record, 8);
  for (guint64 n_left = ember_cursor_read(record, 8); n_left > 0; n_left--) {
    const guint64 address = ember_cursor_read(record, 8);
    const guint32 number = (guint32) ember_cursor_read(record, 8); /* the column follows it */
    const char *name = ember_cursor_read_string(record);

    if (record->failed)
      break;
    if (!g_str_equal(name, "\xff") && !g_str_equal(name, file))
      file = g_string_chunk_insert_const(parser->code->strings, name);
    g_array_append_vals(lines, &(Line){ address - parser->lines_address, file, number }, 1);
  }
}

static void
parse_load(DumpParser *parser, EmberCursor *record, guint64 time)
{
  EmberJitCode *self = parser->code;
  EmberJitFunction function = { .time = time, .first_line = parser->first_line };

  ember_cursor_take(record, 16); /* the process, the thread and the address again */

  const guint64 start = ember_cursor_read(record, 8);
  const guint64 size = ember_cursor_read(record, 8);
  const guint64 index = ember_cursor_read(record, 8);
  const char *name = ember_cursor_read_string(record);

  if (record->failed)
    return;
  function.name = g_string_chunk_insert(self->strings, name);
  if (start == parser->lines_address && self->lines->len > function.first_line) {
    function.n_lines = self->lines->len - function.first_line;
    function.file = g_array_index(self->lines, Line, function.first_line).file;
    parser->first_line = self->lines->len;
  }
  add_function(self, start, size, function);
  g_hash_table_insert(parser->function_of_index, GSIZE_TO_POINTER(index),
                      GUINT_TO_POINTER(self->functions->len));
}

static void
parse_move(DumpParser *parser, EmberCursor *record, guint64 time)
{
  ember_cursor_take(record, 24); /* as in a load, and the old address */

  const guint64 start = ember_cursor_read(record, 8);
  const guint64 size = ember_cursor_read(record, 8);
  const guint64 index = ember_cursor_read(record, 8);
  const guint known =
      GPOINTER_TO_UINT(g_hash_table_lookup(parser->function_of_index, GSIZE_TO_POINTER(index)));

  if (record->failed || known == 0)
    return;

  EmberJitFunction function = *get_function(parser->code, known - 1);

  function.time = time;
  add_function(parser->code, start, size, function);
}

gboolean
ember_jit_code_add_dump(EmberJitCode *self, EmberText dump)
{
  const guint n_before = self->functions->len;
  g_autoptr(GHashTable) function_of_index = g_hash_table_new(NULL, NULL);
  DumpParser parser = { self, function_of_index, .first_line = self->lines->len };
  EmberCursor header = { dump };

  if (ember_cursor_read(&header, 4) != DUMP_MAGIC)
    return FALSE;
  ember_cursor_take(&header, 4);

  EmberCursor records = ember_cursor_at(dump, ember_cursor_read(&header, 4));

  ember_cursor_take(&header, 20);

  const gboolean has_times = !(ember_cursor_read(&header, 8) & DUMP_HAS_CPU_CLOCK);

  while (records.rest.length > 0) {
    const guint64 type = ember_cursor_read(&records, 4);
    const guint64 size = ember_cursor_read(&records, 4);
    const guint64 time = ember_cursor_read(&records, 8) * has_times;
    /* A size that is too small wraps around, and so ends the file. */
    EmberCursor record = { ember_cursor_take(&records, size - RECORD_HEADER_BYTES) };

    if (type == RECORD_LOAD)
      parse_load(&parser, &record, time);
    else if (type == RECORD_MOVE)
      parse_move(&parser, &record, time);
    else if (type == RECORD_LINES)
      parse_lines(&parser, &record);
  }
  self->has_dump |= self->functions->len > n_before;
  return self->functions->len > n_before;
}

void
ember_jit_code_finish(EmberJitCode *self)
{
  guint64 reach = 0;

  ember_intervals_sort(&self->ranges);
  ember_intervals_link(&self->ranges);
  for (guint32 at = 0; at < self->ranges.length; at++) {
    const EmberInterval *item = &self->ranges.items[at];

    self->depends_on_time |=
        item->range.start < reach && get_function(self, item->value)->time != 0;
    reach = MAX(reach, item->range.end);
  }
}

gboolean
ember_jit_code_depends_on_time(const EmberJitCode *self)
{
  return self->depends_on_time;
}

static gboolean
fits_better(const EmberJitCode *self, guint32 id, guint32 other, guint64 time)
{
  const gboolean existed = get_function(self, id)->time <= time;

  if (existed != (get_function(self, other)->time <= time))
    return existed;
  return existed ? id > other : id < other;
}

const EmberJitFunction *
ember_jit_code_find(const EmberJitCode *self, guint64 address, guint64 time, EmberRange *range)
{
  const EmberInterval *best = ember_intervals_find(&self->ranges, address);
  const EmberInterval *use = best;

  if (best == NULL)
    return NULL;
  for (guint n_uses = 1; use != NULL && n_uses < MAX_USES; n_uses++) {
    if (fits_better(self, use->value, best->value, time))
      best = use;
    use = ember_intervals_find_next(&self->ranges, use, address);
  }
  *range = best->range;
  return get_function(self, best->value);
}

const EmberJitFunction *
ember_jit_code_follow(EmberJitCode *self, guint64 address, EmberRange *range, EmberJitTurn *turn)
{
  const EmberInterval *uses[MAX_USES];
  const EmberInterval *best = ember_intervals_find(&self->ranges, address);
  guint n_uses = 0;

  *turn = 0;
  /* A jitdump repeats what the map has, so the two together are in no order. */
  if (best == NULL || self->has_dump)
    return ember_jit_code_find(self, address, G_MAXUINT64, range);
  for (const EmberInterval *use = best; use != NULL && n_uses < MAX_USES;
       use = ember_intervals_find_next(&self->ranges, use, address)) {
    uses[n_uses++] = use;
    best = use->value < best->value ? use : best;
  }

  /* Code ran here, so the first line for this address had been written, and all lines before it. */
  self->n_made = MAX(self->n_made, best->value + 1 + UNSAMPLED_LINES);
  if (self->next_use < self->n_made) {
    *turn |= EMBER_JIT_ENDS_PROVISIONAL;
    self->next_use = EMBER_NONE;
  }
  for (guint i = 0; i < n_uses; i++) {
    if (uses[i]->value >= self->n_made) {
      *turn |= EMBER_JIT_PROVISIONAL;
      self->next_use = MIN(self->next_use, uses[i]->value);
    } else if (uses[i]->value > best->value) {
      best = uses[i];
    }
  }
  *range = best->range;
  return get_function(self, best->value);
}

guint32
ember_jit_code_find_line(const EmberJitCode *self, const EmberJitFunction *function, guint64 offset,
                         const char **file)
{
  guint32 low = function->first_line;
  guint32 high = low + function->n_lines;

  if (function->n_lines == 0)
    return 0;
  /* The code before the first entry counts towards it. */
  while (high - low > 1) {
    const guint32 middle = low + (high - low) / 2;

    if (g_array_index(self->lines, Line, middle).offset <= offset)
      low = middle;
    else
      high = middle;
  }
  *file = g_array_index(self->lines, Line, low).file;
  return g_array_index(self->lines, Line, low).line;
}
