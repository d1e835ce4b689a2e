/* The Dart VM's profiles: CpuSamples, bare or in its JSON-RPC reply; the exports of DevTools; and
 * the replies of the Observatory, which have tries in place of samples. They share so many members
 * that one walk reads them all. */
#include "ember-dart-trie.h"
#include "ember-decimal.h"
#include "ember-draft.h"
#include "ember-json-numbers.h"

#include <glib/gi18n.h>

#define MICROSECONDS_POWER 3

/* A frame of the draft is a table and an index into it. */
#define INDEX_BITS 30
#define MAX_INDEX ((1U << INDEX_BITS) - 2)
#define NO_FRAMES G_MAXUINT32

/* In the order of preference: an inclusive trie may lack the top frame of a stack. */
static const struct {
  const char *key;
  EmberDartTable table;
  gboolean is_exclusive;
} trie_kinds[] = {
  { "exclusiveFunctionTrie", EMBER_DART_FUNCTIONS, TRUE },
  { "inclusiveFunctionTrie", EMBER_DART_FUNCTIONS, FALSE },
  { "exclusiveCodeTrie", EMBER_DART_CODES, TRUE },
  { "exclusive_trie", EMBER_DART_CODES, TRUE },
  { "inclusiveCodeTrie", EMBER_DART_CODES, FALSE },
};

typedef struct {
  EmberReader *reader;
  EmberJson *json;
  EmberBuilder *builder;
  EmberDartSymbols *symbols;
  EmberDraft draft; /* a row counts samples of time, and weighs samples of allocations */
  GArray *tries[G_N_ELEMENTS(trie_kinds)];
  GArray *stack; /* scratch */
  gint64 period; /* ns */
  gint64 pid;
  gint64 clock; /* of the last sample that had a time */
  gint64 last_thread;
  guint32 last_part;
  gint64 n_samples;
  gint64 n_allocations;
  gboolean has_times;
  gboolean has_tags;
  gboolean has_code;
  gboolean is_devtools_export;
  char *refusal; /* the VM's answer if it gave no profile */
  guint32 time_event;
  guint32 allocations_event;
} Dart;

static void
dart_clear(Dart *self)
{
  ember_dart_symbols_free(self->symbols);
  ember_draft_clear(&self->draft);
  for (gsize i = 0; i < G_N_ELEMENTS(self->tries); i++)
    g_clear_pointer(&self->tries[i], g_array_unref);
  g_array_unref(self->stack);
  g_free(self->refusal);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Dart, dart_clear)

static guint32
add_frame(Dart *self, guint32 parent, EmberDartTable table, guint32 index)
{
  return ember_draft_add_node(&self->draft, parent,
                              (guint32) table << INDEX_BITS | MIN(index, MAX_INDEX));
}

static guint32
add_tag(Dart *self, guint32 parent, EmberText name)
{
  return add_frame(self, parent, EMBER_DART_TAGS, ember_dart_symbols_add_tag(self->symbols, name));
}

/* The node that a sample's stack hangs from: the wanted tag among the members of @tags. */
static guint32
add_root(Dart *self, const EmberJsonValue *tags)
{
  const EmberText vm_tag = ember_json_text(ember_json_get(tags, "vmTag"));
  const EmberText user_tag = ember_json_text(ember_json_get(tags, "userTag"));
  const EmberTags wanted = self->reader->options->tags;

  self->has_tags |= vm_tag.length > 0 || user_tag.length > 0;
  if (wanted == EMBER_TAGS_VM && vm_tag.length > 0)
    return add_tag(self, EMBER_ROOT, vm_tag);
  if (wanted == EMBER_TAGS_USER && user_tag.length > 0)
    return add_tag(self, EMBER_ROOT, user_tag);
  return EMBER_ROOT;
}

static guint32
get_part(Dart *self, gint64 thread)
{
  if (self->last_part == EMBER_NONE || thread != self->last_thread) {
    char key[EMBER_DECIMAL_SIZE];

    ember_decimal_format(key, thread, 0);
    self->last_thread = thread;
    self->last_part = ember_builder_add_part(self->builder, ember_text(key));
    ember_builder_get_part(self->builder, self->last_part)->thread = thread;
  }
  return self->last_part;
}

static void
add_row(Dart *self, const EmberJsonValue *sample, const char *time_key, guint32 node)
{
  const gint64 time =
      ember_json_scaled(ember_json_get(sample, time_key), MICROSECONDS_POWER, EMBER_NO_TIME);
  const gboolean is_allocation = ember_json_int(ember_json_get(sample, "classId"), 0) > 0;
  EmberDraftRow row = {
    .part = get_part(self, ember_json_int(ember_json_get(sample, "tid"), 0)),
    .node = node,
    .count = !is_allocation,
    .weight = is_allocation,
  };

  if (time != EMBER_NO_TIME) {
    self->clock = time;
    self->has_times = TRUE;
  }
  row.start = row.end = self->clock;
  self->n_samples++;
  self->n_allocations += is_allocation;
  ember_draft_add_row(&self->draft, &row);
}

/* @stack lists indexes from the leaf outwards. */
static guint32
add_stack(Dart *self, guint32 root, EmberDartTable table, const EmberJsonValue *stack)
{
  guint32 node = root;

  g_array_set_size(self->stack, 0);
  EMBER_JSON_FOREACH (element, stack) {
    const guint32 index = ember_json_index(element);

    g_array_append_val(self->stack, index);
  }
  for (guint i = self->stack->len; i-- > 0;)
    node = add_frame(self, node, table, g_array_index(self->stack, guint32, i));
  return node != root ? node : ember_draft_add_node(&self->draft, root, NO_FRAMES);
}

static void
read_sample(Dart *self, const EmberJsonValue *sample)
{
  const EmberJsonValue *functions = ember_json_get(sample, "stack");
  const EmberJsonValue *codes = ember_json_get(sample, "_codeStack");
  guint32 node;

  if (!ember_json_is(functions, EMBER_JSON_ARRAY)) {
    ember_reader_warn(self->reader, _("skipped a sample that has no stack"));
    return;
  }

  node = add_root(self, sample);
  if (ember_json_is(ember_json_get(sample, "truncated"), EMBER_JSON_TRUE))
    node = add_tag(self, node, EMBER_TEXT(EMBER_DART_TRUNCATED));
  self->has_code |= codes != NULL;
  if (codes != NULL && self->reader->options->granularity == EMBER_GRANULARITY_CODE)
    node = add_stack(self, node, EMBER_DART_CODES, codes);
  else
    node = add_stack(self, node, EMBER_DART_FUNCTIONS, functions);
  add_row(self, sample, "timestamp", node);
}

static void
read_devtools_sample(Dart *self, const EmberJsonValue *event)
{
  const EmberText leaf = ember_json_text(ember_json_get(event, "sf"));
  guint32 node;

  if (!ember_text_is(ember_json_text(ember_json_get(event, "ph")), "P"))
    return;

  node = add_root(self, ember_json_get(event, "args"));
  if (leaf.length == 0 || ember_text_is(leaf, "cpuProfileRoot"))
    node = ember_draft_add_node(&self->draft, node, NO_FRAMES);
  else
    node = add_frame(self, node, EMBER_DART_FRAMES,
                     ember_dart_symbols_find_frame(self->symbols, leaf));
  self->pid = ember_json_int(ember_json_get(event, "pid"), self->pid);
  add_row(self, event, "ts", node);
}

/* Each element has a member named @key. In the Observatory's replies "samples" is a count, which is
 * skipped like anything but a list. */
static void
read_each(Dart *self, const char *key, void (*read)(Dart *self, const EmberJsonValue *value))
{
  const EmberJsonValue *value;

  if (ember_json_enter_array(self->json)) {
    while ((value = ember_json_next_record(self->json, key)) != NULL)
      read(self, value);
  }
}

static void
read_trie(Dart *self, GArray **numbers)
{
  const EmberJsonValue *value;

  if (*numbers != NULL || !ember_json_enter_array(self->json))
    return;
  while ((value = ember_json_next_value(self->json)) != NULL) {
    const gint64 number = ember_json_int(value, -1);

    if (*numbers == NULL)
      *numbers = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_array_append_val(*numbers, number);
    self->reader->held += sizeof number;
  }
}

static void
read_refusal(Dart *self)
{
  const EmberJsonValue *error = ember_json_read(self->json);
  EmberText cause = ember_json_text(ember_json_get(ember_json_get(error, "data"), "details"));

  if (cause.length == 0)
    cause = ember_json_text(ember_json_get(error, "message"));
  if (self->refusal == NULL && cause.length > 0)
    self->refusal = g_utf8_make_valid(cause.data, (gssize) cause.length);
}

static void
read_member(Dart *self, EmberText key, gboolean is_outermost)
{
  if (ember_text_is(key, "samples"))
    read_each(self, "stack", read_sample);
  else if (ember_text_is(key, "traceEvents") && !(is_outermost && self->is_devtools_export))
    read_each(self, "ph", read_devtools_sample);
  else if (ember_text_is(key, "functions"))
    ember_dart_symbols_read_functions(self->symbols);
  else if (ember_text_is(key, "_codes") || ember_text_is(key, "codes"))
    ember_dart_symbols_read_codes(self->symbols);
  else if (ember_text_is(key, "stackFrames"))
    ember_dart_symbols_read_frames(self->symbols);
  else if (ember_text_is(key, "samplePeriod") || ember_text_is(key, "period"))
    self->period = ember_json_scaled(ember_json_read(self->json), MICROSECONDS_POWER, 0);
  else if (ember_text_is(key, "pid"))
    self->pid = ember_json_int(ember_json_read(self->json), 0);
  else if (ember_text_is(key, "devToolsSnapshot"))
    self->is_devtools_export = TRUE;
  else if (ember_text_is(key, "error"))
    read_refusal(self);

  for (gsize i = 0; i < G_N_ELEMENTS(trie_kinds); i++) {
    if (ember_text_is(key, trie_kinds[i].key))
      read_trie(self, &self->tries[i]);
  }
}

static gboolean
is_wrapper(EmberText key)
{
  return ember_text_is(key, "result") || ember_text_is(key, "cpu-profiler") ||
         ember_text_is(key, "performance") || ember_text_is(key, "cpuProfile");
}

/* Reads the members of the outermost object and of the wrappers in it, up to the first profile. */
static void
read_members(Dart *self)
{
  guint depth = self->reader->successor != NULL || ember_json_enter_object(self->json) ? 1 : 0;
  EmberText key;

  while (depth > 0) {
    if (!ember_json_next_member(self->json, &key))
      depth--;
    else if (!is_wrapper(key))
      read_member(self, key, depth == 1);
    else if (self->n_samples == 0 && ember_json_enter_object(self->json))
      depth++;
  }
}

static void
add_events(Dart *self)
{
  EmberBuilder *builder = self->builder;

  self->time_event = self->allocations_event = EMBER_NONE;
  ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  if (self->period > 0)
    self->time_event = ember_builder_add_event(builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  if (self->n_allocations == 0)
    return;
  self->allocations_event =
      ember_builder_add_event(builder, EMBER_TEXT("allocations"), EMBER_UNIT_COUNT);
  if (self->n_allocations == self->n_samples)
    ember_builder_get_profile(builder)->default_event = self->allocations_event;
}

/* The node of @row is the builder's. */
static void
add_sample(Dart *self, const EmberDraftRow *row)
{
  gint64 costs[3] = { row->count };
  const EmberSample sample = {
    .part = row->part,
    .node = row->node,
    .costs = costs,
    .n_costs = ember_builder_get_profile(self->builder)->n_events,
    .timed = self->has_times,
    .start = row->start,
    .end = row->end,
  };

  if (self->time_event != EMBER_NONE &&
      __builtin_mul_overflow(row->count, self->period, &costs[self->time_event]))
    ember_builder_fail_overflow(self->builder);
  if (self->allocations_event != EMBER_NONE)
    costs[self->allocations_event] = row->weight;
  if (self->time_event != EMBER_NONE)
    ember_builder_add_periodic_sample(self->builder, &sample, self->time_event, self->period);
  else
    ember_builder_add_sample(self->builder, &sample);
}

static guint32
resolve_frame(guint32 parent, guint32 frame, gpointer user_data)
{
  Dart *self = user_data;

  if (frame == NO_FRAMES)
    return ember_builder_add_node(self->builder, parent,
                                  ember_builder_add_unknown_location(self->builder));
  return ember_dart_symbols_add_node(self->symbols, parent, frame >> INDEX_BITS,
                                     frame & ((1U << INDEX_BITS) - 1));
}

static void
add_drafted_samples(Dart *self)
{
  g_autofree guint32 *nodes = ember_draft_resolve(&self->draft, resolve_frame, self);

  for (guint32 i = 0; i < self->draft.n_rows; i++) {
    EmberDraftRow row = self->draft.rows[i];

    row.node = nodes[row.node];
    add_sample(self, &row);
  }
}

static void
add_trie_stack(guint32 node, gint64 count, gpointer user_data)
{
  Dart *self = user_data;

  add_sample(self, &(EmberDraftRow){ .part = get_part(self, 0), .node = node, .count = count });
}

/* The best trie of @table, or one without numbers. */
static EmberDartTrie
find_trie(const Dart *self, EmberDartTable table)
{
  for (gsize i = 0; i < G_N_ELEMENTS(trie_kinds); i++) {
    if (trie_kinds[i].table == table && self->tries[i] != NULL)
      return (EmberDartTrie){ table, trie_kinds[i].is_exclusive, self->tries[i] };
  }
  return (EmberDartTrie){ 0 };
}

/* Code names its function, so a trie of code can give a tree of either. */
static void
add_trie_samples(Dart *self)
{
  const EmberDartTrie functions = find_trie(self, EMBER_DART_FUNCTIONS);
  const EmberDartTrie codes = find_trie(self, EMBER_DART_CODES);
  const gboolean wants_code = self->reader->options->granularity == EMBER_GRANULARITY_CODE;
  const EmberDartTrie *trie = &functions;

  self->has_code = codes.numbers != NULL;
  if (functions.numbers == NULL || (wants_code && self->has_code))
    trie = &codes;
  if (trie->numbers != NULL)
    self->has_tags =
        ember_dart_trie_foreach_stack(trie, self->reader, self->symbols, add_trie_stack, self);
}

static void
describe_profile(Dart *self)
{
  const EmberLoadOptions *options = self->reader->options;
  EmberProfile *profile = ember_builder_get_profile(self->builder);

  for (guint32 part = 0; part < profile->n_parts; part++)
    profile->parts[part].pid = self->pid;

  if (self->has_code)
    profile->features |= EMBER_HAS_CODE_GRANULARITY;
  else if (options->granularity == EMBER_GRANULARITY_CODE)
    ember_reader_advise(self->reader,
                        _("it has no stacks of compiled code, so functions are shown. "
                          "To get them, call getCpuSamples with “_code=true”"));
  if (self->has_tags)
    profile->features |= EMBER_HAS_TAGS;
  else if (options->tags != EMBER_TAGS_NONE)
    ember_reader_advise(self->reader, _("it has no tags to put at the roots"));
}

static gboolean
explain_lack_of_samples(const Dart *self, GError **error)
{
  if (self->refusal != NULL)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_EMPTY,
                             _("the Dart VM answered “%s” and gave no profile. Run it with "
                               "--profiler."),
                             self->refusal);
  if (self->is_devtools_export)
    return ember_reader_fail(self->reader, error, EMBER_ERROR_EMPTY,
                             _("this DevTools export has no CPU samples. Record and export on the "
                               "CPU Profiler page."));
  return TRUE;
}

static gboolean
read_dart(EmberReader *reader, GError **error)
{
  g_auto(Dart) self = {
    .reader = reader,
    .json = reader->json,
    .builder = reader->builder,
    .symbols = ember_dart_symbols_new(reader),
    .stack = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .last_part = EMBER_NONE,
    .is_devtools_export = reader->successor != NULL,
  };

  ember_draft_init(&self.draft, reader);
  read_members(&self);
  ember_dart_symbols_finish(self.symbols, reader->options->granularity);
  add_events(&self);
  if (self.n_samples > 0)
    add_drafted_samples(&self);
  else
    add_trie_samples(&self);
  if (self.last_part == EMBER_NONE)
    return ember_json_is_broken(self.json) || explain_lack_of_samples(&self, error);

  /* Ticks belong to the whole isolate, whichever thread ran it. */
  ember_dart_symbols_add_location_costs(self.symbols, 0);
  describe_profile(&self);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  static const char *const types[] = { "CpuSamples", "_CpuProfileTimeline", "_CpuProfile",
                                       "CpuProfile", "Profile" };

  if (ember_text_is(key, "type") || ember_text_is(key, "result.type")) {
    for (gsize i = 0; i < G_N_ELEMENTS(types); i++) {
      if (ember_text_is(string, types[i]))
        return TRUE;
    }
  }
  return ember_text_is(key, "devToolsSnapshot") || ember_text_is(key, "samplePeriod") ||
         ember_text_is(key, "result.samplePeriod") ||
         (ember_text_is(key, "error.message") && ember_text_is(string, "Feature is disabled"));
}

const EmberFormat ember_format_dart = {
  .id = "dart",
  .title = N_("Dart VM"),
  .recording_advice =
      N_("Run Dart with --max-profile-depth=255, and with --profile-vm to see native frames."),
  .claims_member = claims_member,
  .read = read_dart,
};
