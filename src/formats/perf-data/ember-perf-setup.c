#include "ember-perf-setup.h"

#include "ember-limits.h"

/* The places of perf_event_attr's bit fields. */
enum {
  BIT_INHERIT = 1,
  BIT_FREQUENCY = 10,
  BIT_PRECISE_LOW = 15,
  BIT_PRECISE_HIGH = 16,
  BIT_SAMPLE_ID_ALL = 18,
  BIT_USE_CLOCK_ID = 25,
  BIT_CONTEXT_SWITCH = 26,
};

#define LINUX_CLOCK_MONOTONIC 1U
#define BUILD_ID_FIELD_BYTES 24U
#define MISC_BUILD_ID_HAS_SIZE (1U << 15)
#define EVENT_UPDATE_NAME 2U

static void
attr_free(gpointer data)
{
  g_free(((EmberPerfAttr *) data)->name);
  g_free(data);
}

EmberPerfSetup *
ember_perf_setup_new(EmberBuilder *builder, gboolean swaps)
{
  EmberPerfSetup *self = g_new(EmberPerfSetup, 1);

  *self = (EmberPerfSetup){
    .swaps = swaps,
    .attrs = g_ptr_array_new_with_free_func(attr_free),
    .builder = builder,
    .attr_of_id = g_hash_table_new_full(g_int64_hash, g_int64_equal, g_free, NULL),
    .build_ids =
        g_hash_table_new_full(g_str_hash, g_str_equal, g_free, (GDestroyNotify) g_bytes_unref),
  };
  return self;
}

void
ember_perf_setup_free(EmberPerfSetup *self)
{
  g_ptr_array_unref(self->attrs);
  g_hash_table_unref(self->attr_of_id);
  g_hash_table_unref(self->build_ids);
  g_free(self);
}

/* A recording that was cut short has lost the names of its events, which come last. */
static char *
make_name(guint32 type, guint64 config)
{
  static const char *const hardware[] = { "cycles",       "instructions", "cache-references",
                                          "cache-misses", "branches",     "branch-misses" };
  static const char *const software[] = { "cpu-clock",        "task-clock",     "page-faults",
                                          "context-switches", "cpu-migrations", "minor-faults",
                                          "major-faults" };

  /* On a hybrid CPU, the upper half of a hardware event's config names the type of core. */
  if (type == PERF_TYPE_HARDWARE && (guint32) config < G_N_ELEMENTS(hardware))
    return g_strdup(hardware[(guint32) config]);
  if (type == PERF_TYPE_SOFTWARE && config < G_N_ELEMENTS(software))
    return g_strdup(software[config]);
  return g_strdup_printf("event-%u-0x%" G_GINT64_MODIFIER "x", type, config);
}

/* A big-endian machine counts bit fields from the top. */
static gboolean
has_bit(const EmberPerfSetup *self, guint64 bits, guint place)
{
  const gboolean is_big_endian = (G_BYTE_ORDER == G_BIG_ENDIAN) != self->swaps;

  return (bits >> (is_big_endian ? 63 - place : place)) & 1;
}

/* Older versions of the structure are shorter, and what they lack reads as 0. */
void
ember_perf_setup_add_attr(EmberPerfSetup *self, EmberPerfCursor fields, EmberPerfCursor ids)
{
  EmberPerfAttr *attr;
  guint64 bits;

  if (!ember_builder_has_room(self->builder, self->attrs->len, &ember_limit_events))
    return;
  attr = g_new0(EmberPerfAttr, 1);
  attr->index = self->attrs->len;
  attr->type = ember_perf_take_u32(&fields);
  ember_perf_take_u32(&fields); /* size */
  attr->config = ember_perf_take_u64(&fields);
  attr->period = ember_perf_take_u64(&fields);
  attr->sample_type = ember_perf_take_u64(&fields);
  attr->read_format = ember_perf_take_u64(&fields);
  bits = ember_perf_take_u64(&fields);
  ember_perf_take(&fields, 3, sizeof(guint64)); /* wakeups, breakpoints and further configs */
  attr->branch_sample_type = ember_perf_take_u64(&fields);
  attr->user_registers = ember_perf_take_u64(&fields);
  ember_perf_take_u32(&fields); /* the size of a stack dump */
  attr->has_monotonic_clock = ember_perf_take_u32(&fields) == LINUX_CLOCK_MONOTONIC &&
                              has_bit(self, bits, BIT_USE_CLOCK_ID);

  attr->has_frequency = has_bit(self, bits, BIT_FREQUENCY);
  attr->is_inherited = has_bit(self, bits, BIT_INHERIT);
  attr->is_precise = has_bit(self, bits, BIT_PRECISE_LOW) || has_bit(self, bits, BIT_PRECISE_HIGH);
  attr->dates_all_records = has_bit(self, bits, BIT_SAMPLE_ID_ALL);
  attr->records_switches = has_bit(self, bits, BIT_CONTEXT_SWITCH);
  attr->name = make_name(attr->type, attr->config);
  g_ptr_array_add(self->attrs, attr);

  while (ember_perf_count_left(&ids) >= sizeof(guint64)) {
    const guint64 id = ember_perf_take_u64(&ids);

    g_hash_table_insert(self->attr_of_id, g_memdup2(&id, sizeof id), attr);
  }
}

const EmberPerfAttr *
ember_perf_setup_find_attr(const EmberPerfSetup *self, guint64 id)
{
  return g_hash_table_lookup(self->attr_of_id, &id);
}

static void
rename_attr(EmberPerfAttr *attr, EmberText name)
{
  if (attr == NULL || name.length == 0)
    return;
  g_free(attr->name);
  attr->name = g_strndup(name.data, name.length);
}

static EmberText
take_string(EmberPerfCursor *section)
{
  return ember_perf_take_text(section, ember_perf_take_u32(section));
}

static void
read_event_names(EmberPerfSetup *self, EmberPerfCursor *section)
{
  const guint32 n_events = ember_perf_take_u32(section);
  const guint32 attr_size = ember_perf_take_u32(section);

  for (guint32 i = 0; i < n_events && !section->overran; i++) {
    ember_perf_take(section, attr_size, 1);

    const guint32 n_ids = ember_perf_take_u32(section);
    const EmberText name = take_string(section);
    EmberPerfCursor ids = ember_perf_take(section, n_ids, sizeof(guint64));
    const guint64 id = ember_perf_take_u64(&ids);

    if (n_ids > 0)
      rename_attr(g_hash_table_lookup(self->attr_of_id, &id), name);
    else if (i < self->attrs->len)
      rename_attr(self->attrs->pdata[i], name);
  }
}

static gboolean
read_build_id(EmberPerfSetup *self, const EmberPerfRecord *record)
{
  const guint mode = record->misc & PERF_RECORD_MISC_CPUMODE_MASK;
  EmberPerfCursor body = record->body;

  ember_perf_take_u32(&body); /* pid */

  const guint8 *id = ember_perf_take(&body, BUILD_ID_FIELD_BYTES, 1).at;
  const EmberText path = ember_perf_take_last_text(&body);
  gsize size = EMBER_PERF_MAX_BUILD_ID_BYTES;

  if (body.overran)
    return FALSE;
  if (mode == PERF_RECORD_MISC_GUEST_KERNEL || mode == PERF_RECORD_MISC_GUEST_USER)
    return TRUE;
  if (record->misc & MISC_BUILD_ID_HAS_SIZE)
    size = MIN(size, id[EMBER_PERF_MAX_BUILD_ID_BYTES]);
  else /* perf before 5.10 pads the shorter kinds, of 16 and 8 bytes, with zeros. */
    while (size > 8 && memcmp(id + size - 4, "\0\0\0", 4) == 0)
      size -= 4;
  g_hash_table_insert(self->build_ids, g_strndup(path.data, path.length), g_bytes_new(id, size));
  return TRUE;
}

static void
read_build_ids(EmberPerfSetup *self, EmberPerfCursor *section)
{
  while (ember_perf_count_left(section) > 0) {
    EmberPerfRecord record;
    const gsize size = ember_perf_take_record_header(section, &record);

    record.body = ember_perf_take(section, size - EMBER_PERF_RECORD_HEADER_BYTES, 1);
    section->overran |= !read_build_id(self, &record);
  }
}

EmberText
ember_perf_setup_find_build_id(const EmberPerfSetup *self, const char *path)
{
  GBytes *bytes = g_hash_table_lookup(self->build_ids, path);
  EmberText id = { 0 };

  if (bytes != NULL)
    id.data = g_bytes_get_data(bytes, &id.length);
  return id;
}

static void
read_command_line(EmberPerfSetup *self, EmberPerfCursor *section)
{
  g_autoptr(GString) line = g_string_new(NULL);

  for (guint32 n_left = ember_perf_take_u32(section); n_left > 0 && !section->overran; n_left--) {
    const EmberText word = take_string(section);

    if (line->len > 0)
      g_string_append_c(line, ' ');
    g_string_append_len(line, word.data, (gssize) word.length);
  }
  ember_builder_get_profile(self->builder)->command =
      ember_builder_intern(self->builder, (EmberText){ line->str, line->len });
}

static void
read_version(EmberPerfSetup *self, EmberPerfCursor *section)
{
  const EmberText version = take_string(section);
  g_autofree char *producer = g_strdup_printf("perf %.*s", (int) version.length, version.data);

  ember_builder_get_profile(self->builder)->producer =
      ember_builder_intern(self->builder, ember_text(g_strchomp(producer)));
}

static void
read_host_name(EmberPerfSetup *self, EmberPerfCursor *section)
{
  const char *name = ember_builder_intern(self->builder, take_string(section));

  self->is_from_other_host = !g_str_equal(name, g_get_host_name());
  ember_builder_add_note(self->builder, EMBER_TEXT("hostname"), ember_text(name));
}

/* What follows the first @words in @text; empty if they are not there. */
static EmberText
find_after(EmberText text, const char *words)
{
  const char *found = memmem(text.data, text.length, words, strlen(words));
  const char *end = text.data + text.length;

  return ember_text_between(found != NULL ? found + strlen(words) : end, end);
}

static guint32
find_field_offset(EmberText format, const char *label)
{
  const EmberText digits = find_after(format, label);
  guint32 offset = 0;

  for (gsize i = 0; i < MIN(digits.length, 5) && g_ascii_isdigit(digits.data[i]); i++)
    offset = 10 * offset + g_ascii_digit_value(digits.data[i]);
  return offset;
}

/* The tracing data holds the kernel's description of each tracepoint as text. */
static void
read_switch_layout(EmberPerfSetup *self, const EmberPerfCursor *section)
{
  const EmberText format = find_after(ember_perf_get_rest(section), "name: sched_switch\n");

  self->switch_layout = (EmberPerfSwitchLayout){
    .previous_state = find_field_offset(format, " prev_state;\toffset:"),
    .next_thread = find_field_offset(format, " next_pid;\toffset:"),
  };
}

gboolean
ember_perf_setup_wants_feature(guint64 feature)
{
  return feature <= EMBER_PERF_FEATURE_EVENT_NAMES || feature == EMBER_PERF_FEATURE_DIRECTORY;
}

gboolean
ember_perf_setup_read_feature(EmberPerfSetup *self, guint64 feature, EmberPerfCursor section)
{
  /* perf leaves a section empty if it could not find out what belongs there. */
  if (ember_perf_count_left(&section) == 0)
    return !section.overran;
  switch (feature) {
  case EMBER_PERF_FEATURE_TRACING_DATA:
    read_switch_layout(self, &section);
    break;
  case EMBER_PERF_FEATURE_BUILD_ID:
    read_build_ids(self, &section);
    break;
  case EMBER_PERF_FEATURE_HOSTNAME:
    read_host_name(self, &section);
    break;
  case EMBER_PERF_FEATURE_OS_RELEASE:
    self->release = ember_builder_intern(self->builder, take_string(&section));
    ember_builder_add_note(self->builder, EMBER_TEXT("os release"), ember_text(self->release));
    break;
  case EMBER_PERF_FEATURE_VERSION:
    read_version(self, &section);
    break;
  case EMBER_PERF_FEATURE_ARCH:
    self->arch = ember_builder_intern(self->builder, take_string(&section));
    ember_builder_add_note(self->builder, EMBER_TEXT("arch"), ember_text(self->arch));
    break;
  case EMBER_PERF_FEATURE_CPU_DESCRIPTION:
    ember_builder_add_note(self->builder, EMBER_TEXT("cpudesc"), take_string(&section));
    break;
  case EMBER_PERF_FEATURE_COMMAND_LINE:
    read_command_line(self, &section);
    break;
  case EMBER_PERF_FEATURE_EVENT_NAMES:
    read_event_names(self, &section);
    break;
  case EMBER_PERF_FEATURE_DIRECTORY:
    self->has_data_files = TRUE;
    break;
  default:
    break;
  }
  return !section.overran;
}

static gboolean
read_attr_record(EmberPerfSetup *self, EmberPerfCursor body)
{
  EmberPerfCursor start = body;

  ember_perf_take_u32(&start); /* type */

  const guint32 size = ember_perf_take_u32(&start);
  const EmberPerfCursor fields = ember_perf_take(&body, MAX(size, PERF_ATTR_SIZE_VER0), 1);

  if (!body.overran)
    ember_perf_setup_add_attr(self, fields, body);
  return !body.overran;
}

gboolean
ember_perf_setup_read_record(EmberPerfSetup *self, const EmberPerfRecord *record)
{
  EmberPerfCursor body = record->body;
  guint64 kind;
  guint64 id;

  switch (record->type) {
  case EMBER_PERF_RECORD_ATTR:
    return read_attr_record(self, body);
  case EMBER_PERF_RECORD_TRACING_DATA:
    return ember_perf_setup_read_feature(self, EMBER_PERF_FEATURE_TRACING_DATA, body);
  case EMBER_PERF_RECORD_BUILD_ID:
    return read_build_id(self, record);
  case EMBER_PERF_RECORD_FEATURE:
    kind = ember_perf_take_u64(&body);
    return ember_perf_setup_read_feature(self, kind, body);
  case EMBER_PERF_RECORD_THREAD_MAP:
    /* perf lists the one thread -1 when it records whole CPUs. */
    ember_perf_take_u64(&body);
    self->is_system_wide = (guint32) ember_perf_take_u64(&body) == G_MAXUINT32;
    break;
  case EMBER_PERF_RECORD_EVENT_UPDATE:
    kind = ember_perf_take_u64(&body);
    id = ember_perf_take_u64(&body);
    if (kind == EVENT_UPDATE_NAME)
      rename_attr(g_hash_table_lookup(self->attr_of_id, &id), ember_perf_take_last_text(&body));
    break;
  default:
    break;
  }
  return !body.overran;
}
