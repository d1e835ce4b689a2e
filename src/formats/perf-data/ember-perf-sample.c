#include "ember-perf-sample.h"

#define WORD sizeof(guint64)
#define BRANCH_BYTES (3 * WORD)
/* This one is newer than the kernel's header in Debian 12. */
#define SAMPLE_BRANCH_COUNTERS (1U << 19)

#define TIMES_READ (PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING)
#define FIELDS_BEFORE_ID (PERF_SAMPLE_IP | PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR)
#define FIELDS_AFTER_ID (PERF_SAMPLE_STREAM_ID | PERF_SAMPLE_CPU)
#define TRAILER_FIELDS                                                                             \
  (PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ID | FIELDS_AFTER_ID | PERF_SAMPLE_IDENTIFIER)

/* Each field of a fixed size is one word. */
static inline gsize
count_words(guint64 format, guint64 fields)
{
  return (gsize) __builtin_popcountll(format & fields);
}

static inline void
skip_fields(EmberPerfCursor *body, guint64 format, guint64 fields)
{
  ember_perf_take(body, count_words(format, fields), WORD);
}

/* perf sees to it that the id is in the same place for all events. */
static const EmberPerfAttr *
find_attr(const EmberPerfSetup *setup, const EmberPerfRecord *record)
{
  const EmberPerfAttr *first = setup->attrs->len > 0 ? setup->attrs->pdata[0] : NULL;
  const gboolean is_sample = record->type == PERF_RECORD_SAMPLE;
  EmberPerfCursor body = record->body;
  guint64 id;

  if (setup->attrs->len <= 1 || (!is_sample && !first->dates_all_records) ||
      (first->sample_type & (PERF_SAMPLE_ID | PERF_SAMPLE_IDENTIFIER)) == 0)
    return first;

  const gboolean is_outermost = (first->sample_type & PERF_SAMPLE_IDENTIFIER) != 0;
  const gsize n_between =
      is_outermost
          ? 0
          : count_words(first->sample_type, is_sample ? FIELDS_BEFORE_ID : FIELDS_AFTER_ID);

  ember_perf_take(
      &body, is_sample ? n_between * WORD : ember_perf_count_left(&body) - (n_between + 1) * WORD,
      1);
  id = ember_perf_take_u64(&body);
  if (id == 0)
    return first;

  const EmberPerfAttr *attr = ember_perf_setup_find_attr(setup, id);

  /* A mapping or a name is of use whichever event it came with. */
  return attr != NULL || is_sample ? attr : first;
}

gboolean
ember_perf_take_origin(const EmberPerfSetup *setup, EmberPerfRecord *record,
                       EmberPerfOrigin *origin)
{
  EmberPerfCursor fields = record->body;

  *origin = (EmberPerfOrigin){ find_attr(setup, record), G_MAXUINT32, G_MAXUINT32, 0 };
  if (origin->attr == NULL)
    return FALSE;

  const guint64 format = origin->attr->sample_type;

  if (record->type == PERF_RECORD_SAMPLE) {
    skip_fields(&fields, format, PERF_SAMPLE_IDENTIFIER | PERF_SAMPLE_IP);
  } else if (origin->attr->dates_all_records) {
    record->body = ember_perf_take(
        &fields, ember_perf_count_left(&fields) - count_words(format, TRAILER_FIELDS) * WORD, 1);
  } else {
    return TRUE;
  }
  if (format & PERF_SAMPLE_TID) {
    origin->pid = ember_perf_take_u32(&fields);
    origin->tid = ember_perf_take_u32(&fields);
  }
  if (format & PERF_SAMPLE_TIME)
    origin->time = ember_perf_take_u64(&fields);
  return !fields.overran;
}

static EmberPerfCursor
take_counters(EmberPerfCursor *body, guint64 format)
{
  const gsize n_words = 1 + count_words(format, PERF_FORMAT_ID | PERF_FORMAT_LOST);
  guint64 n_counters;

  if ((format & PERF_FORMAT_GROUP) == 0)
    return ember_perf_take(body, n_words + count_words(format, TIMES_READ), WORD);
  n_counters = ember_perf_take_u64(body);
  skip_fields(body, format, TIMES_READ);
  return ember_perf_take(body, n_counters, n_words * WORD);
}

gboolean
ember_perf_take_counter(const EmberPerfAttr *attr, EmberPerfCursor *counters, guint64 *value,
                        guint64 *id)
{
  *value = ember_perf_take_u64(counters);
  if ((attr->read_format & PERF_FORMAT_GROUP) == 0)
    skip_fields(counters, attr->read_format, TIMES_READ);
  *id = ember_perf_take_u64(counters);
  skip_fields(counters, attr->read_format, PERF_FORMAT_LOST);
  return !counters->overran;
}

static EmberPerfCursor
take_branches(EmberPerfCursor *body, guint64 format)
{
  const guint64 n_branches = ember_perf_take_u64(body);
  EmberPerfCursor branches;

  skip_fields(body, format, PERF_SAMPLE_BRANCH_HW_INDEX);
  branches = ember_perf_take(body, n_branches, BRANCH_BYTES);
  if (format & SAMPLE_BRANCH_COUNTERS)
    ember_perf_take(body, n_branches, WORD);
  return branches;
}

/* The dump has a fixed size, and is followed by how much of it the kernel filled. */
static void
take_stack(EmberPerfCursor *body, EmberPerfSample *sample)
{
  const guint64 size = ember_perf_take_u64(body);
  EmberPerfCursor dump = ember_perf_take(body, size, 1);
  const guint64 n_filled = size > 0 ? ember_perf_take_u64(body) : 0;

  sample->stack = ember_perf_take(&dump, MIN(n_filled, size), 1);
  sample->stack_is_full = size > 0 && n_filled >= size;
}

gboolean
ember_perf_parse_sample(const EmberPerfAttr *attr, EmberPerfCursor body, EmberPerfSample *sample)
{
  const guint64 format = attr->sample_type;
  const EmberPerfCursor none = ember_perf_take(&body, 0, 1);

  *sample = (EmberPerfSample){
    .has_ip = (format & PERF_SAMPLE_IP) != 0,
    .period = attr->has_frequency ? 1 : MAX(attr->period, 1),
    .counters = none,
    .chain = none,
    .raw = none,
    .branches = none,
    .registers = none,
    .stack = none,
  };
  skip_fields(&body, format, PERF_SAMPLE_IDENTIFIER);
  if (sample->has_ip)
    sample->ip = ember_perf_take_u64(&body);
  skip_fields(&body, format,
              PERF_SAMPLE_TID | PERF_SAMPLE_TIME | PERF_SAMPLE_ADDR | PERF_SAMPLE_ID |
                  FIELDS_AFTER_ID);
  if (format & PERF_SAMPLE_PERIOD)
    sample->period = ember_perf_take_u64(&body);
  if (format & PERF_SAMPLE_READ) {
    const EmberPerfCursor counters = take_counters(&body, attr->read_format);

    /* Without ids nothing says whose they are. */
    if (attr->read_format & PERF_FORMAT_ID)
      sample->counters = counters;
  }
  if (format & PERF_SAMPLE_CALLCHAIN) {
    const guint64 length = ember_perf_take_u64(&body);

    sample->chain = ember_perf_take(&body, length, WORD);
  }
  if (format & PERF_SAMPLE_RAW) {
    const guint32 size = ember_perf_take_u32(&body);

    sample->raw = ember_perf_take(&body, size, 1);
  }
  if (format & PERF_SAMPLE_BRANCH_STACK)
    sample->branches = take_branches(&body, attr->branch_sample_type);
  if (format & PERF_SAMPLE_REGS_USER) {
    const guint64 abi = ember_perf_take_u64(&body);

    sample->is_32_bit = abi == PERF_SAMPLE_REGS_ABI_32;
    if (abi != PERF_SAMPLE_REGS_ABI_NONE)
      sample->registers = ember_perf_take(&body, count_words(attr->user_registers, ~0ULL), WORD);
  }
  if (format & PERF_SAMPLE_STACK_USER)
    take_stack(&body, sample);
  return !body.overran;
}
