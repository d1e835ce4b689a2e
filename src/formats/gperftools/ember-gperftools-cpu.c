/* The CPU profile of gperftools. It is words of the profiled machine: the header 0, 3, 0, PERIOD,
 * 0, then records of a count, a depth and that many addresses, innermost first, then the trailer 0,
 * 1, 0. The memory map follows as text. */
#include "ember-accuracy.h"
#include "ember-gperftools-maps.h"
#include "ember-limits.h"

#include <glib/gi18n.h>

#define HEADER_WORDS 5U
#define PERIOD_WORD 3U
/* The signal handler and the code that it returns to. */
#define MAX_HANDLER_FRAMES 2U

typedef struct {
  gsize size; /* 0 if the input is no CPU profile */
  gboolean is_big_endian;
} Words;

static guint64
get_word(Words words, EmberText bytes, gsize index)
{
  guint64 value = 0;

  memcpy(&value, bytes.data + index * words.size, words.size);
  return words.is_big_endian ? GUINT64_FROM_BE(value) >> (64 - 8 * words.size)
                             : GUINT64_FROM_LE(value);
}

static Words
find_words(EmberText head)
{
  static const Words choices[] = { { 8, FALSE }, { 4, FALSE }, { 8, TRUE }, { 4, TRUE } };

  for (gsize i = 0; i < G_N_ELEMENTS(choices); i++) {
    const Words words = choices[i];

    if (head.length >= HEADER_WORDS * words.size && get_word(words, head, 0) == 0 &&
        get_word(words, head, 1) == 3 && get_word(words, head, 2) == 0 &&
        get_word(words, head, PERIOD_WORD) - 1 < G_MAXUINT32 && get_word(words, head, 4) == 0)
      return words;
  }
  return (Words){ 0 };
}

static guint32
add_stack(EmberAddressStacks *stacks, Words words, EmberText addresses, gsize depth)
{
  /* The profiler may get the innermost address twice: from the signal, and from unwinding. */
  const gboolean repeats =
      depth > 1 && get_word(words, addresses, 0) == get_word(words, addresses, 1);
  guint32 node = EMBER_ROOT;

  for (gsize i = depth; i-- > 0;) {
    if (i != 1 || !repeats)
      node = ember_address_stacks_add(
          stacks, node, &(EmberAddress){ get_word(words, addresses, i), .is_return = i > 0 });
  }
  return node;
}

/* Returns whether the trailer was reached. */
static gboolean
read_records(EmberReader *reader, EmberAddressStacks *stacks, Words words)
{
  for (;;) {
    EmberText record = ember_stream_peek(reader->stream, 2 * words.size);

    if (record.length < 2 * words.size)
      return FALSE;

    const guint64 count = get_word(words, record, 0);
    const guint64 depth = get_word(words, record, 1);
    const gsize size = (2 + depth) * words.size;

    if (depth > EMBER_MAX_DEPTH || count > G_MAXINT64 ||
        (record = ember_stream_peek(reader->stream, size)).length < size)
      return FALSE;
    ember_stream_skip(reader->stream, size);
    if (count == 0 && depth == 1 && get_word(words, record, 2) == 0)
      return TRUE;

    const EmberText addresses = { record.data + 2 * words.size, depth * words.size };

    ember_draft_add_row(&stacks->draft,
                        &(EmberDraftRow){ .node = add_stack(stacks, words, addresses, depth),
                                          .count = (gint64) count });
  }
}

/* The frame that called the innermost one of @row, or EMBER_NONE. */
static guint32
get_caller(const EmberDraft *draft, guint32 row)
{
  const guint32 leaf = draft->rows[row].node;
  const guint32 parent = leaf != EMBER_ROOT ? draft->nodes.nodes[leaf].parent : EMBER_ROOT;

  return parent != EMBER_ROOT ? draft->nodes.nodes[parent].key : EMBER_NONE;
}

static gboolean
may_be_handler(const EmberFunctionInfo *function)
{
  static const char *const names[] = { "__restore", "__pthread_sighandler",
                                       "ProfileData::", "CpuProfiler::", "ProfileHandler::" };
  static const char *const libraries[] = { "libc.", "libc-", "libpthread", "libprofiler" };

  for (gsize i = 0; i < G_N_ELEMENTS(names); i++) {
    if (g_str_has_prefix(function->name, names[i]))
      return TRUE;
  }
  for (gsize i = 0; i < G_N_ELEMENTS(libraries); i++) {
    if (g_str_has_prefix(ember_skip_folders(function->object), libraries[i]))
      return (function->flags & EMBER_FUNCTION_UNNAMED) != 0;
  }
  return FALSE;
}

/* Some unwinders leave the profiler's own frames between the innermost one and its caller. pprof
 * drops any caller that nearly all stacks share, which loses the real one of a lone hot function.
 */
static guint32
find_handler_frame(const EmberAddressStacks *stacks)
{
  const EmberDraft *draft = &stacks->draft;
  g_autofree guint32 *n_rows = g_new0(guint32, stacks->n_addresses + 1);

  for (guint32 row = 0; row < draft->n_rows; row++) {
    const guint32 caller = get_caller(draft, row);

    if (caller != EMBER_NONE && ++n_rows[caller] >= draft->n_rows - draft->n_rows / 32)
      return may_be_handler(ember_address_stacks_get_function(stacks, caller)) ? caller
                                                                               : EMBER_NONE;
  }
  return EMBER_NONE;
}

static void
drop_caller(EmberDraft *draft, guint32 row)
{
  const EmberPathNode leaf = draft->nodes.nodes[draft->rows[row].node];

  draft->rows[row].node =
      ember_draft_add_node(draft, draft->nodes.nodes[leaf.parent].parent, leaf.key);
}

static void
drop_handler_frames(EmberAddressStacks *stacks)
{
  EmberDraft *draft = &stacks->draft;
  guint32 handler;

  for (guint i = 0; i < MAX_HANDLER_FRAMES && (handler = find_handler_frame(stacks)) != EMBER_NONE;
       i++) {
    for (guint32 row = 0; row < draft->n_rows; row++) {
      if (get_caller(draft, row) != handler)
        continue;
      drop_caller(draft, row);

      const guint32 caller = get_caller(draft, row);
      const guint32 leaf = draft->nodes.nodes[draft->rows[row].node].key;

      if (caller != EMBER_NONE &&
          stacks->addresses[caller].address == stacks->addresses[leaf].address)
        drop_caller(draft, row);
    }
  }
}

static void
add_samples(EmberBuilder *builder, EmberAddressStacks *stacks, gint64 period)
{
  g_autofree guint32 *nodes = ember_address_stacks_resolve(stacks);

  for (guint32 i = 0; i < stacks->draft.n_rows; i++) {
    const EmberDraftRow *row = &stacks->draft.rows[i];
    gint64 costs[] = { 0, row->count };

    if (__builtin_mul_overflow(row->count, period, &costs[0]))
      ember_builder_fail_overflow(builder);
    ember_builder_add_sample(
        builder,
        &(EmberSample){ .node = nodes[row->node], .costs = costs, .n_costs = G_N_ELEMENTS(costs) });
    ember_builder_count_samples(builder, 0, (double) row->count);
  }
}

static gboolean
read_cpu_profile(EmberReader *reader, GError **error)
{
  const EmberText head = ember_stream_peek(reader->stream, HEADER_WORDS * sizeof(guint64));
  const Words words = find_words(head);
  const gint64 period = 1000 * (gint64) get_word(words, head, PERIOD_WORD);
  EmberAddressStacks stacks;

  ember_stream_skip(reader->stream, HEADER_WORDS * words.size);
  ember_builder_add_event(reader->builder, EMBER_TEXT("cpu"), EMBER_UNIT_NANOSECONDS);
  ember_builder_add_event(reader->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  ember_builder_add_part(reader->builder, EMBER_TEXT(""));
  ember_address_stacks_init(&stacks, reader);
  if (!read_records(reader, &stacks, words)) {
    ember_reader_warn(reader, _("the profile is cut off or damaged here. gperftools completes it "
                                "when the program exits or calls ProfilerStop()"));
    ember_stream_drain(reader->stream);
  }
  if (ember_gperftools_name_addresses(reader, &stacks)) {
    drop_handler_frames(&stacks);
    add_samples(reader->builder, &stacks, period);
  }
  ember_address_stacks_clear(&stacks);
  return TRUE;
}

static gboolean
sniff_cpu_profile(EmberText head)
{
  return find_words(head).size > 0;
}

const EmberFormat ember_format_gperftools_cpu = {
  .id = "gperftools-cpu",
  .title = N_("gperftools CPU profile"),
  .recording_advice = ember_gperftools_advice,
  .sniff = sniff_cpu_profile,
  .read = read_cpu_profile,
};
