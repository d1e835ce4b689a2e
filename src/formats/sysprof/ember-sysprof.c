/* A Sysprof capture: a header, and then frames of any type in nearly any order. The symbols come
 * last, so stacks stay addresses until the end. */
#include "ember-accuracy.h"
#include "ember-sysprof-heap.h"
#include "ember-sysprof-processes.h"
#include "ember-sysprof-series.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define MAGIC "\x5e\x97\xca\xfd"
#define HEADER_BYTES 256U
#define FLAGS_BYTE 5U

/* perf's marks for the start of another context are the last addresses that there are. */
#define FIRST_CONTEXT_MARK ((guint64) -4095)
#define KERNEL_MARK ((guint64) -128)
#define USER_MARK ((guint64) -512)

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  gboolean is_big_endian;
  EmberAddressStacks stacks;
  GArray *path; /* EmberAddress: the stack at hand, innermost first */
  GArray *allocations;
  EmberSysprofProcesses *processes;
  EmberSysprofSymbols *symbols;
  EmberSysprofSeries *series;
} Capture;

static EmberSysprofContext
get_context(guint64 mark)
{
  if (mark == KERNEL_MARK)
    return EMBER_SYSPROF_IN_KERNEL;
  return mark == USER_MARK ? EMBER_SYSPROF_IN_USER : EMBER_SYSPROF_IN_GUEST;
}

/* Takes @depth addresses off @frame, and returns the draft's node. */
static guint32
take_stack(Capture *self, EmberSysprofFrame *frame, guint depth)
{
  EmberAddress next = { .time = frame->time,
                        .process = frame->pid,
                        .is_return = frame->type == EMBER_SYSPROF_ALLOCATION };
  guint32 node = EMBER_ROOT;
  guint length = 0;

  if (depth * sizeof next.address > frame->body.length) {
    frame->overran = TRUE;
    return EMBER_ROOT;
  }
  if (depth > self->path->len)
    g_array_set_size(self->path, depth);
  for (guint i = 0; i < depth; i++) {
    next.address = ember_sysprof_take_number(frame, 8);
    if (next.address >= FIRST_CONTEXT_MARK) {
      next.context = get_context(next.address);
      next.is_return = FALSE;
    } else if (next.address != 0) {
      g_array_index(self->path, EmberAddress, length++) = next;
      next.is_return = TRUE;
    }
  }
  while (length-- > 0)
    node = ember_address_stacks_add(&self->stacks, node,
                                    &g_array_index(self->path, EmberAddress, length));
  return node;
}

static void
read_sample(Capture *self, EmberSysprofFrame *frame)
{
  const guint depth = ember_sysprof_take_number(frame, 2);

  ember_sysprof_take(frame, 2);

  const guint32 tid = ember_sysprof_take_number(frame, 4);
  EmberDraftRow row = { .node = take_stack(self, frame, depth), .count = 1, .start = frame->time };

  if (frame->overran)
    return;
  row.part = ember_sysprof_processes_add_thread(self->processes, frame->pid, tid);
  ember_draft_add_row(&self->stacks.draft, &row);
}

static void
read_allocation(Capture *self, EmberSysprofFrame *frame)
{
  EmberSysprofAllocation allocation = { frame->time, .pid = frame->pid };

  allocation.address = ember_sysprof_take_number(frame, 8);
  allocation.size = (gint64) ember_sysprof_take_number(frame, 8);
  ember_sysprof_take(frame, 4); /* the thread */

  const guint depth = ember_sysprof_take_number(frame, 2);

  ember_sysprof_take(frame, 2);
  if (allocation.size > 0)
    allocation.node = take_stack(self, frame, depth);
  if (frame->overran)
    return;
  g_array_append_val(self->allocations, allocation);
  self->reader->held += 2 * sizeof allocation; /* with room to sort */
}

/* Only these are taken: the others hold the user's name and the environment. */
static void
read_metadata(const Capture *self, EmberSysprofFrame *frame)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  const EmberText key = ember_sysprof_take_field(frame, 40);
  const EmberText value = ember_sysprof_take_string(frame);
  g_autofree char *text = g_strndup(value.data, value.length);
  g_auto(GStrv) words = NULL;

  if (ember_text_is(key, "org.gnome.sysprof.version")) {
    g_autofree char *producer = g_strconcat("Sysprof ", text, NULL);

    profile->producer = ember_builder_intern(self->builder, ember_text(producer));
  } else if (ember_text_is(key, "spawnable.argv") && g_shell_parse_argv(text, NULL, &words, NULL)) {
    g_autofree char *command = g_strjoinv(" ", words);

    profile->command = ember_builder_intern(self->builder, ember_text(command));
  }
}

static void
read_log(const Capture *self, EmberSysprofFrame *frame)
{
  ember_sysprof_take(frame, 8); /* the severity */

  const EmberText domain = ember_sysprof_take_field(frame, 32);

  if (ember_text_is(domain, "Sampler") &&
      ember_text_has_prefix(ember_sysprof_take_string(frame), "Lost "))
    ember_reader_warn(self->reader, _("Sysprof lost samples here, as it could not keep up"));
}

static void
read_frame(Capture *self, EmberSysprofFrame *frame)
{
  switch (frame->type) {
  case EMBER_SYSPROF_SAMPLE:
    read_sample(self, frame);
    break;
  case EMBER_SYSPROF_ALLOCATION:
    read_allocation(self, frame);
    break;
  case EMBER_SYSPROF_MAP:
    ember_sysprof_processes_add_mapping(self->processes, frame);
    break;
  case EMBER_SYSPROF_PROCESS:
    ember_sysprof_processes_add_name(self->processes, frame);
    break;
  case EMBER_SYSPROF_FORK:
    ember_sysprof_processes_add_fork(self->processes, frame);
    break;
  case EMBER_SYSPROF_JIT_NAMES:
    ember_sysprof_symbols_add_jit_names(self->symbols, frame);
    break;
  case EMBER_SYSPROF_FILE_CHUNK:
    ember_sysprof_symbols_add_chunk(self->symbols, frame);
    break;
  case EMBER_SYSPROF_COUNTERS_DEFINED:
    ember_sysprof_series_define_counters(self->series, frame);
    break;
  case EMBER_SYSPROF_COUNTERS_SET:
    ember_sysprof_series_set_counters(self->series, frame);
    break;
  case EMBER_SYSPROF_MARK:
    ember_sysprof_series_add_mark(self->series, frame);
    break;
  case EMBER_SYSPROF_METADATA:
    read_metadata(self, frame);
    break;
  case EMBER_SYSPROF_LOG:
    read_log(self, frame);
    break;
  default:
    break;
  }
  if (frame->overran)
    ember_reader_warn(self->reader, _("skipped a record that is too short"));
}

static void
read_frames(Capture *self)
{
  EmberStream *stream = self->reader->stream;
  EmberText bytes;

  while ((bytes = ember_stream_peek(stream, EMBER_SYSPROF_FRAME_HEADER_BYTES)).length > 0) {
    EmberSysprofFrame frame = { bytes, self->is_big_endian };
    const gsize length = ember_sysprof_take_number(&frame, 2);

    bytes = ember_stream_peek(stream, length);
    if (length < EMBER_SYSPROF_FRAME_HEADER_BYTES || length % 8 != 0 || bytes.length < length) {
      ember_reader_warn(self->reader, _("the capture is cut off or damaged here"));
      return;
    }
    frame.body = (EmberText){ bytes.data, length };
    ember_sysprof_take(&frame, 4); /* the length, and the CPU */
    frame.pid = ember_sysprof_take_number(&frame, 4);
    frame.time = (gint64) ember_sysprof_take_number(&frame, 8);
    frame.type = ember_sysprof_take_number(&frame, 1);
    ember_sysprof_take(&frame, 7);
    read_frame(self, &frame);
    ember_stream_skip(stream, length);
  }
}

static void
add_costs(Capture *self)
{
  const EmberDraft *draft = &self->stacks.draft;
  g_autofree guint32 *nodes = ember_address_stacks_resolve(&self->stacks);

  if (draft->n_rows > 0)
    ember_builder_add_event(self->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  for (const EmberDraftRow *row = draft->rows; row != NULL && row < draft->rows + draft->n_rows;
       row++) {
    ember_builder_add_sample(self->builder, &(EmberSample){ .part = row->part,
                                                            .node = nodes[row->node],
                                                            .costs = &row->count,
                                                            .n_costs = 1,
                                                            .timed = TRUE,
                                                            .start = row->start });
    ember_builder_count_samples(self->builder, 0, (double) row->count);
  }
  ember_sysprof_add_heaps(self->reader, self->allocations, nodes);
}

static gboolean
read_sysprof(EmberReader *reader, GError **error)
{
  const EmberText header = ember_stream_peek(reader->stream, HEADER_BYTES);

  if (header.length < HEADER_BYTES)
    return ember_reader_fail(reader, error, EMBER_ERROR_MALFORMED,
                             _("the capture is cut off in its header"));

  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(EmberAddress));
  g_autoptr(GArray) allocations = g_array_new(FALSE, FALSE, sizeof(EmberSysprofAllocation));
  g_autoptr(EmberSysprofProcesses) processes = ember_sysprof_processes_new(reader);
  g_autoptr(EmberSysprofSymbols) symbols = ember_sysprof_symbols_new(reader);
  g_autoptr(EmberSysprofSeries) series = ember_sysprof_series_new(reader);
  Capture self = {
    .reader = reader,
    .builder = reader->builder,
    .is_big_endian = (header.data[FLAGS_BYTE] & 1) == 0,
    .path = path,
    .allocations = allocations,
    .processes = processes,
    .symbols = symbols,
    .series = series,
  };

  ember_stream_skip(reader->stream, HEADER_BYTES);
  ember_address_stacks_init(&self.stacks, reader);
  read_frames(&self);
  ember_sysprof_symbols_finish(symbols, self.is_big_endian);
  ember_sysprof_processes_name_addresses(processes, &self.stacks, symbols);
  add_costs(&self);
  ember_sysprof_processes_finish(processes);
  ember_address_stacks_clear(&self.stacks);
  return TRUE;
}

static gboolean
sniff_sysprof(EmberText head)
{
  return ember_text_has_prefix(head, MAGIC);
}

const EmberFormat ember_format_sysprof = {
  .id = "sysprof",
  .title = "Sysprof",
  .recording_advice = N_("Build with -fno-omit-frame-pointer, and have Sysprof bundle the symbols, "
                         "or open the capture where the programs are."),
  .sniff = sniff_sysprof,
  .read = read_sysprof,
};
