#include "ember-perfetto-samples.h"

#include "ember-draft.h"
#include "ember-symbol-name.h"
#include "ember-symbolizer.h"
#include "ember-text-index.h"
#include "ember-v8-samples.h"

#include <glib/gi18n.h>

/* Far more than any path has. */
#define MAX_PATH_BYTES 4096U
#define MAX_BUILD_ID_BYTES 64U

enum {
  FRAME_NAME = 2,
  FRAME_MAPPING = 3,
  FRAME_ADDRESS = 4,
  FRAME_FILE = 5,
  FRAME_LINE = 6,
  N_FRAME_FIELDS = 7,

  MAPPING_BUILD_ID = 2,
  MAPPING_PATH_PIECE = 7,
  CALLSTACK_FRAME = 2,

  PERF_PID = 2,
  PERF_TID = 3,
  PERF_CALLSTACK = 4,
  PERF_LOST = 17,
  PERF_SKIPPED = 18,
  N_PERF_FIELDS = 19,
  SKIPPED_AS_FOREIGN = 4,

  SAMPLE_TASK = 1,
  SAMPLE_TASK_ID = 2,
  SAMPLE_CALLSTACK = 5,
  SAMPLE_CALLSTACK_ID = 6,
  SAMPLE_COUNTER = 9,
  SAMPLE_COUNTER_ID = 10,
  SAMPLE_WEIGHT = 11,
  DEFAULTS_COUNTER = 2,
  TASK_PID = 2,
  TASK_TID = 3,
  COUNTER_NAME = 2,
  COUNTER_UNIT = 3,
  COUNTER_FACTOR = 5,
  UNIT_NANOSECONDS = 1,
  UNIT_BYTES = 4,

  MODULE_PATH = 1,
  MODULE_ADDRESS = 3,
  SYMBOLS_ADDRESS = 1,
  SYMBOLS_LINE = 2,
  /* A Line, and a frame of a callstack that is not interned. */
  INLINE_FRAME = 1,
  LINE_FUNCTION = 1,
  LINE_FILE = 2,
  LINE_NUMBER = 3,
};

/* These three are keys of an EmberTextIndex, so they have no padding, and interned strings. */

typedef struct {
  const char *name;
  const char *file;
  const char *object;
  const char *build_id; /* hexadecimal */
  guint64 address;      /* as the object file counts */
  guint64 line;
} Frame;

/* The samples of one thread that weigh the same thing. */
typedef struct {
  EmberPerfettoThread thread;
  const char *event; /* NULL if they are only counted */
  const char *unit;
} Source;

typedef struct {
  const char *object;
  guint64 address;
} Address;

struct _EmberPerfettoSamples {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberDraft draft; /* a row's part is its source */
  EmberTextIndex frames;
  EmberTextIndex sources;
  EmberTextIndex addresses;
  GPtrArray *symbols; /* by address: the GBytes of an AddressSymbols */

  /* While it finishes. */
  EmberSymbolizer *symbolizer;
  guint32 *starts;   /* by frame: its place in the next array, or 0 */
  GArray *locations; /* those of each frame, outermost first, and then EMBER_NONE */
};

#define KEY_OF(value) ((EmberText){ (const char *) &(value), sizeof(value) })

EmberPerfettoSamples *
ember_perfetto_samples_new(EmberReader *reader)
{
  EmberPerfettoSamples *self = g_new0(EmberPerfettoSamples, 1);

  self->reader = reader;
  self->builder = reader->builder;
  self->symbols = g_ptr_array_new_with_free_func((GDestroyNotify) g_bytes_unref);
  ember_draft_init(&self->draft, reader);
  return self;
}

void
ember_perfetto_samples_free(EmberPerfettoSamples *self)
{
  ember_draft_clear(&self->draft);
  ember_text_index_clear(&self->frames);
  ember_text_index_clear(&self->sources);
  ember_text_index_clear(&self->addresses);
  g_ptr_array_unref(self->symbols);
  g_free(self);
}

static guint32
add_key(EmberPerfettoSamples *self, EmberTextIndex *index, EmberText key)
{
  const guint32 length = index->length;
  const guint32 id = ember_text_index_add(index, key);

  self->reader->held += id == length ? 2 * key.length : 0;
  return id;
}

static const char *
intern_entry(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence,
             EmberInternedTable table, guint64 id)
{
  return ember_builder_intern(self->builder, ember_perfetto_sequence_get_text(sequence, table, id));
}

static void
read_mapping(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence, guint64 id,
             Frame *frame)
{
  const EmberText mapping =
      ember_perfetto_sequence_get_message(sequence, EMBER_INTERNED_MAPPING, id);
  const EmberText build_id = ember_perfetto_sequence_get_text(
      sequence, EMBER_INTERNED_BUILD_ID, ember_proto_get(mapping, MAPPING_BUILD_ID).value);
  EmberProtoList pieces = { mapping, MAPPING_PATH_PIECE };
  g_autoptr(GString) text = g_string_new(NULL);

  for (guint64 piece_id; text->len < MAX_PATH_BYTES && ember_proto_list_take(&pieces, &piece_id);) {
    const EmberText piece =
        ember_perfetto_sequence_get_text(sequence, EMBER_INTERNED_PATH_PIECE, piece_id);

    if (text->len > 0 || !(ember_text_has_prefix(piece, "/") || ember_text_has_prefix(piece, "[")))
      g_string_append_c(text, '/');
    g_string_append_len(text, piece.data, (gssize) MIN(piece.length, MAX_PATH_BYTES));
  }
  frame->object = ember_builder_intern(self->builder, (EmberText){ text->str, text->len });

  g_string_truncate(text, 0);
  for (gsize i = 0; i < MIN(build_id.length, MAX_BUILD_ID_BYTES); i++)
    g_string_append_printf(text, "%02x", (guchar) build_id.data[i]);
  frame->build_id = ember_builder_intern(self->builder, (EmberText){ text->str, text->len });
}

static guint32
get_frame(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence, guint64 id)
{
  EmberInterned *entry = ember_perfetto_sequence_find(sequence, EMBER_INTERNED_FRAME, id);
  guint64 fields[N_FRAME_FIELDS];

  if (entry != NULL && entry->value != EMBER_NONE)
    return entry->value;
  if (entry == NULL)
    ember_reader_warn(self->reader,
                      _("a stack refers to a frame, function or name that the file does not list"));
  ember_proto_get_numbers(entry != NULL ? entry->message : (EmberText){ 0 }, fields,
                          N_FRAME_FIELDS);

  Frame frame = {
    .name = intern_entry(self, sequence, EMBER_INTERNED_FUNCTION_NAME, fields[FRAME_NAME]),
    .file = intern_entry(self, sequence, EMBER_INTERNED_SOURCE_PATH, fields[FRAME_FILE]),
    .address = fields[FRAME_ADDRESS],
    .line = fields[FRAME_LINE],
  };

  read_mapping(self, sequence, fields[FRAME_MAPPING], &frame);

  const guint32 added = add_key(self, &self->frames, KEY_OF(frame));

  if (entry != NULL)
    entry->value = added;
  return added;
}

static guint32
get_node(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence, guint64 callstack)
{
  EmberInterned *entry =
      ember_perfetto_sequence_find(sequence, EMBER_INTERNED_CALLSTACK, callstack);

  if (entry == NULL && callstack != 0)
    ember_reader_warn(self->reader, _("a sample refers to a stack that the file does not list"));
  if (entry == NULL)
    return EMBER_ROOT;
  if (entry->value == EMBER_NONE) {
    EmberProtoList frames = { entry->message, CALLSTACK_FRAME };

    entry->value = EMBER_ROOT;
    for (guint64 id; ember_proto_list_take(&frames, &id);)
      entry->value =
          ember_draft_add_node(&self->draft, entry->value, get_frame(self, sequence, id));
  }
  return entry->value;
}

static void
read_line(EmberPerfettoSamples *self, EmberText line, Frame *frame)
{
  frame->name = ember_builder_intern(self->builder, ember_proto_get(line, LINE_FUNCTION).bytes);
  frame->file = ember_builder_intern(self->builder, ember_proto_get(line, LINE_FILE).bytes);
  frame->line = ember_proto_get(line, LINE_NUMBER).value;
}

static guint32
read_inline_callstack(EmberPerfettoSamples *self, EmberText callstack)
{
  const char *empty = ember_builder_intern(self->builder, EMBER_TEXT(""));
  Frame frame = { .object = empty, .build_id = empty };
  guint32 node = EMBER_ROOT;
  EmberProtoField field;

  while (ember_proto_take_numbered(&callstack, INLINE_FRAME, &field)) {
    read_line(self, field.bytes, &frame);
    node = ember_draft_add_node(&self->draft, node, add_key(self, &self->frames, KEY_OF(frame)));
  }
  return node;
}

static void
add_row(EmberPerfettoSamples *self, Source source, gint64 time, guint32 node, gint64 weight)
{
  const guint32 id = add_key(self, &self->sources, KEY_OF(source));

  ember_draft_add_row(&self->draft, &(EmberDraftRow){ id, node, 1, weight, time, time });
}

void
ember_perfetto_samples_add(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence,
                           EmberPerfettoThread thread, gint64 time, guint64 callstack)
{
  add_row(self, (Source){ thread }, time, get_node(self, sequence, callstack), 0);
}

void
ember_perfetto_samples_read_perf(EmberPerfettoSamples *self, const EmberPerfettoSequence *sequence,
                                 gint64 time, EmberText sample)
{
  guint64 fields[N_PERF_FIELDS];

  ember_proto_get_numbers(sample, fields, N_PERF_FIELDS);
  if (fields[PERF_LOST] > 0)
    ember_reader_warn(self->reader, _("the kernel lost events while this was recorded"));
  /* The rest are news of the profiler, and samples of processes that were not asked for. */
  else if ((fields[PERF_PID] != 0 || fields[PERF_CALLSTACK] != 0) &&
           fields[PERF_SKIPPED] != SKIPPED_AS_FOREIGN)
    ember_perfetto_samples_add(
        self, sequence,
        (EmberPerfettoThread){ (guint32) fields[PERF_PID], (guint32) fields[PERF_TID] }, time,
        fields[PERF_CALLSTACK]);
}

/* A message that @sample has in @field, or refers to in the field after that. */
static EmberText
get_inline_or_interned(const EmberPerfettoSequence *sequence, EmberText sample, guint field,
                       EmberInternedTable table)
{
  const guint64 id = ember_proto_get(sample, field + 1).value;

  return id != 0 ? ember_perfetto_sequence_get_message(sequence, table, id)
                 : ember_proto_get(sample, field).bytes;
}

void
ember_perfetto_samples_read_generic(EmberPerfettoSamples *self,
                                    const EmberPerfettoSequence *sequence, gint64 time,
                                    EmberText sample)
{
  const EmberText task = get_inline_or_interned(sequence, sample, SAMPLE_TASK, EMBER_INTERNED_TASK);
  const EmberText callstack = ember_proto_get(sample, SAMPLE_CALLSTACK).bytes;
  EmberText counter =
      get_inline_or_interned(sequence, sample, SAMPLE_COUNTER, EMBER_INTERNED_WEIGHT);
  Source source = { { (guint32) ember_proto_get(task, TASK_PID).value,
                      (guint32) ember_proto_get(task, TASK_TID).value } };
  gint64 weight;

  if (counter.length == 0)
    counter = ember_proto_get(sequence->stack_sample_defaults, DEFAULTS_COUNTER).bytes;

  const EmberText name = ember_proto_get(counter, COUNTER_NAME).bytes;
  const guint64 unit = ember_proto_get(counter, COUNTER_UNIT).value;
  const guint64 factor = ember_proto_get(counter, COUNTER_FACTOR).value;

  if (__builtin_mul_overflow(ember_proto_get(sample, SAMPLE_WEIGHT).value, MAX(factor, 1), &weight))
    ember_builder_fail_overflow(self->builder);
  if (name.length > 0 && weight > 0) {
    source.event = ember_builder_intern(self->builder, name);
    source.unit = unit == UNIT_NANOSECONDS ? EMBER_UNIT_NANOSECONDS
                  : unit == UNIT_BYTES     ? EMBER_UNIT_BYTES
                                           : EMBER_UNIT_COUNT;
  }
  add_row(self, source, time,
          callstack.length > 0
              ? read_inline_callstack(self, callstack)
              : get_node(self, sequence, ember_proto_get(sample, SAMPLE_CALLSTACK_ID).value),
          weight);
}

void
ember_perfetto_samples_read_symbols(EmberPerfettoSamples *self, EmberText module)
{
  Address key = { ember_builder_intern(self->builder, ember_proto_get(module, MODULE_PATH).bytes) };
  EmberProtoField field;

  while (ember_proto_take_numbered(&module, MODULE_ADDRESS, &field)) {
    key.address = ember_proto_get(field.bytes, SYMBOLS_ADDRESS).value;
    if (add_key(self, &self->addresses, KEY_OF(key)) < self->symbols->len)
      continue;
    g_ptr_array_add(self->symbols, g_bytes_new(field.bytes.data, field.bytes.length));
    self->reader->held += field.bytes.length + sizeof(Frame);
  }
}

gboolean
ember_perfetto_samples_is_empty(const EmberPerfettoSamples *self)
{
  return self->draft.n_rows == 0;
}

/* Naming the frames. */

static guint32
add_location(EmberPerfettoSamples *self, const Frame *frame, EmberFunctionFlags flags)
{
  const gboolean is_unnamed = *frame->name == '\0' && frame->address != 0;
  g_autofree char *name = is_unnamed ? g_strdup_printf("0x%" G_GINT64_MODIFIER "x", frame->address)
                                     : ember_symbol_get_name(frame->name);
  g_autofree char *signature = ember_symbol_get_signature(frame->name);
  const gboolean is_kernel =
      g_str_equal(frame->object, "/kernel") || g_str_has_prefix(frame->object, "[kernel");
  const EmberFunctionInfo function = {
    .name = ember_builder_intern(self->builder, ember_text(signature != NULL ? signature : name)),
    .other_name = signature != NULL ? ember_builder_intern(self->builder, ember_text(name)) : NULL,
    .file = frame->file,
    .object = frame->object,
    .flags =
        flags | (is_unnamed ? EMBER_FUNCTION_UNNAMED : 0) | (is_kernel ? EMBER_FUNCTION_KERNEL : 0),
  };

  return ember_builder_add_location_at(
      self->builder, ember_builder_add_interned_function(self->builder, &function), EMBER_TEXT(""),
      ember_to_position((gint64) frame->line), frame->address);
}

/* The trace lists the innermost of the functions at an address first. */
static gboolean
add_listed_locations(EmberPerfettoSamples *self, Frame frame)
{
  const Address key = { frame.object, frame.address };
  const guint32 id = ember_text_index_add(&self->addresses, KEY_OF(key));
  g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(EmberText));
  EmberText symbols = { 0 };
  EmberProtoField field;

  if (id < self->symbols->len)
    symbols.data = g_bytes_get_data(self->symbols->pdata[id], &symbols.length);
  while (ember_proto_take_numbered(&symbols, SYMBOLS_LINE, &field))
    g_array_append_val(lines, field.bytes);
  for (guint i = lines->len; i-- > 0;) {
    const gboolean is_inlined = i + 1 < lines->len;

    if (is_inlined && self->reader->options->symbols.fold_inlined)
      break;
    read_line(self, g_array_index(lines, EmberText, i), &frame);

    const guint32 location = add_location(self, &frame, is_inlined ? EMBER_FUNCTION_INLINED : 0);

    g_array_append_val(self->locations, location);
  }
  return lines->len > 0;
}

/* Returns FALSE if the frame has a name already, or its binary is not found. */
static gboolean
add_resolved_locations(EmberPerfettoSamples *self, const Frame *frame)
{
  EmberObject *object = ember_symbolizer_add_build(self->symbolizer, ember_text(frame->object),
                                                   ember_text(frame->build_id));
  const EmberElf *layout =
      object != NULL && *frame->name == '\0' ? ember_object_get_layout(object) : NULL;
  guint64 offset;

  if (layout == NULL || !ember_elf_find_offset(layout, frame->address, &offset))
    return FALSE;

  const EmberResolved frames = ember_symbolizer_resolve(self->symbolizer, object, offset, 0);

  g_array_append_vals(self->locations, frames.locations, frames.length);
  return TRUE;
}

static guint32
resolve_frame(guint32 node, guint32 id, gpointer user_data)
{
  EmberPerfettoSamples *self = user_data;
  const guint32 end = EMBER_NONE;
  Frame frame;

  if (self->starts[id] == 0) {
    self->starts[id] = self->locations->len;
    memcpy(&frame, self->frames.texts[id].data, sizeof frame);
    if (!add_listed_locations(self, frame) && !add_resolved_locations(self, &frame)) {
      const guint32 location = add_location(self, &frame, 0);

      g_array_append_val(self->locations, location);
    }
    g_array_append_val(self->locations, end);
  }
  for (const guint32 *location = &g_array_index(self->locations, guint32, self->starts[id]);
       *location != end; location++)
    node = ember_builder_add_node(self->builder, node, *location);
  return node;
}

typedef struct {
  guint32 part;
  guint32 event; /* of its weights, or EMBER_NONE */
} Target;

static Target
add_target(EmberPerfettoSamples *self, EmberTraceThreads *threads, guint32 id)
{
  EmberPerfettoIds ids;
  Source source;

  memcpy(&source, self->sources.texts[id].data, sizeof source);

  const EmberTraceEvent owner = ember_perfetto_thread_to_event(source.thread, &ids);

  return (Target){
    ember_trace_threads_get_side_part(threads, &owner, "stack samples"),
    source.event != NULL
        ? ember_builder_add_event(self->builder, ember_text(source.event), source.unit)
        : EMBER_NONE,
  };
}

static void
add_rows(EmberPerfettoSamples *self, const Target *targets, guint32 samples_event)
{
  const guint32 n_events = ember_builder_get_profile(self->builder)->n_events;
  g_autofree guint32 *nodes = ember_draft_resolve(&self->draft, resolve_frame, self);
  g_autofree gint64 *costs = g_new0(gint64, n_events);

  for (guint32 i = 0; i < self->draft.n_rows; i++) {
    const EmberDraftRow *row = &self->draft.rows[i];
    const Target target = targets[row->part];
    const guint32 weighed = target.event != EMBER_NONE ? target.event : samples_event;

    costs[weighed] = row->weight;
    costs[samples_event] = row->count;
    ember_builder_add_sample(self->builder, &(EmberSample){ .part = target.part,
                                                            .node = nodes[row->node],
                                                            .costs = costs,
                                                            .n_costs = n_events,
                                                            .timed = TRUE,
                                                            .start = row->start,
                                                            .end = row->start });
    costs[weighed] = 0;
  }
}

void
ember_perfetto_samples_finish(EmberPerfettoSamples *self, EmberTraceThreads *threads,
                              gboolean start_inactive)
{
  if (ember_perfetto_samples_is_empty(self))
    return;

  const guint32 samples_event = ember_v8_add_samples_event(self->builder);
  g_autofree Target *targets = g_new0(Target, self->sources.length);
  g_autofree guint32 *starts = g_new0(guint32, self->frames.length);
  g_autoptr(GArray) locations = g_array_new(FALSE, TRUE, sizeof(guint32));
  g_autoptr(EmberSymbolizer) symbolizer =
      ember_symbolizer_new(self->builder, &self->reader->options->symbols, self->reader->path,
                           self->reader->cancellable);

  for (guint32 id = 0; id < self->sources.length; id++) {
    targets[id] = add_target(self, threads, id);
    ember_builder_get_part(self->builder, targets[id].part)->starts_inactive = start_inactive;
  }
  self->symbolizer = symbolizer;
  self->starts = starts;
  self->locations = g_array_set_size(locations, 1);
  add_rows(self, targets, samples_event);
  ember_symbolizer_finish(symbolizer);
}
