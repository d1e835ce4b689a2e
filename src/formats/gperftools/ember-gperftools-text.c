/* pprof's legacy formats of text, which gperftools writes for heaps, and Go with "debug=1". After a
 * heading, a record is some numbers, "@", and return addresses, innermost first:
 *
 *   heap        OBJECTS: BYTES [OBJECTS: BYTES] @ …     in use, and ever allocated
 *   contention  CYCLES COUNT @ …
 *   count       COUNT @ …                               of goroutines or threads
 *
 * Go names the frames in comments below each record. gperftools adds the memory map at the end. */
#include "ember-accuracy.h"
#include "ember-decimal.h"
#include "ember-gperftools-maps.h"
#include "ember-limits.h"
#include "ember-words.h"

#include <glib/gi18n.h>
#include <math.h>

#define MAX_VALUES 4U
#define HEAP_HEADING "heap profile:"

typedef enum {
  KIND_NONE,
  KIND_HEAP,
  KIND_CONTENTION,
  KIND_COUNT,
} Kind;

/* The events of a heap, in the order of a record's numbers. */
enum {
  HELD_OBJECTS,
  HELD_BYTES,
  ALL_OBJECTS,
  ALL_BYTES
};

typedef struct {
  guint32 node;
  gboolean is_named; /* its node is the builder's, and not the draft's */
  gint64 costs[MAX_VALUES];
} Row;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  Kind kind;
  guint n_values; /* in a record */
  guint n_events;
  gint64 period;            /* mean bytes, or contentions, between samples */
  gint64 cycles_per_second; /* of contention */
  EmberAddressStacks stacks;
  GArray *rows;

  /* The record at hand, whose comments may still follow. Both lists are innermost first. */
  gboolean has_record;
  gint64 values[MAX_VALUES];
  GArray *addresses;
  GArray *locations;
} Legacy;

static Kind
find_kind(EmberText heading)
{
  if (ember_text_has_prefix(heading, HEAP_HEADING))
    return ember_text_contains(heading, "[") ? KIND_HEAP : KIND_NONE;
  if (ember_text_has_prefix(heading, "--- contention") ||
      ember_text_has_prefix(heading, "--- mutex:"))
    return KIND_CONTENTION;
  ember_text_take_word(&heading);
  if (ember_text_has_prefix(heading, " profile: total ") &&
      ember_text_is_digits(ember_text_take_last_word(&heading)))
    return KIND_COUNT;
  return KIND_NONE;
}

/* Whether @text has exactly @n_values numbers, between blanks, colons and brackets. */
static gboolean
parse_values(EmberText text, gint64 *values, guint n_values)
{
  guint n_found = 0;

  for (gsize at = 0; at < text.length; at++) {
    const gsize start = at;

    while (at < text.length && strchr(" \t:[]", text.data[at]) == NULL)
      at++;
    if (at > start &&
        (n_found == n_values ||
         !ember_decimal_parse((EmberText){ text.data + start, at - start }, 0, &values[n_found++])))
      return FALSE;
  }
  return n_found == n_values;
}

static void
add_event(Legacy *self, EmberText name, const char *unit, EmberEventKind kind)
{
  const guint32 event = ember_builder_add_event(self->builder, name, unit);

  ember_builder_get_profile(self->builder)->events[event].kind = kind;
  self->n_events++;
}

/* The heading has the totals, and then the way of sampling, such as "@ heap_v2/524288". */
static void
start_heap(Legacy *self, EmberText heading)
{
  gint64 totals[MAX_VALUES] = { 0 };

  heading = ember_text_drop(heading, strlen(HEAP_HEADING));
  parse_values(ember_text_take_until(&heading, '@'), totals, MAX_VALUES);

  const EmberText way = ember_text_trim(ember_text_take_until(&heading, '/'));
  const gboolean is_go = ember_text_is(way, "heap");

  ember_decimal_parse(ember_text_trim(heading), 0, &self->period);
  /* Go states twice its rate, as the first profilers did. */
  self->period /= is_go ? 2 : 1;
  self->n_values = MAX_VALUES;
  if (ember_text_has_prefix(way, "growth") || ember_text_has_prefix(way, "fragmentation")) {
    add_event(self, EMBER_TEXT("objects"), EMBER_UNIT_COUNT, EMBER_EVENT_HELD);
    add_event(self, EMBER_TEXT("space"), EMBER_UNIT_BYTES, EMBER_EVENT_HELD);
  } else {
    add_event(self, EMBER_TEXT("inuse_objects"), EMBER_UNIT_COUNT, EMBER_EVENT_HELD);
    add_event(self, EMBER_TEXT("inuse_space"), EMBER_UNIT_BYTES, EMBER_EVENT_HELD);
  }
  /* tcmalloc's sampler knows only what is in use, and writes that twice. Each dump counts from the
   * start of the process, so these do not add up over dumps either. */
  if (is_go || ember_text_is(way, "heapprofile") ||
      (totals[ALL_BYTES] != 0 && totals[ALL_BYTES] != totals[HELD_BYTES])) {
    add_event(self, EMBER_TEXT("alloc_objects"), EMBER_UNIT_COUNT, EMBER_EVENT_HELD);
    add_event(self, EMBER_TEXT("alloc_space"), EMBER_UNIT_BYTES, EMBER_EVENT_HELD);
  }
  ember_builder_get_profile(self->builder)->default_event = HELD_BYTES;
}

static void
start(Legacy *self, EmberText heading)
{
  self->kind = find_kind(heading);
  if (self->kind == KIND_HEAP) {
    start_heap(self, heading);
  } else if (self->kind == KIND_CONTENTION) {
    self->n_values = 2;
    add_event(self, EMBER_TEXT("delay"), EMBER_UNIT_NANOSECONDS, EMBER_EVENT_SUM);
    add_event(self, EMBER_TEXT("contentions"), EMBER_UNIT_COUNT, EMBER_EVENT_SUM);
  } else {
    self->n_values = 1;
    add_event(self, ember_text_take_word(&heading), EMBER_UNIT_COUNT, EMBER_EVENT_HELD);
  }
  ember_builder_add_part(self->builder, EMBER_TEXT(""));
}

/* Rounds towards zero, as pprof does. */
static gint64
scale(const Legacy *self, gint64 value, double factor)
{
  const double scaled = (double) value * factor;

  if (fabs(scaled) < (double) G_MAXINT64)
    return (gint64) scaled;
  ember_builder_fail_overflow(self->builder);
  return 0;
}

/* Samples are a Poisson process over the allocated bytes, so a block of S bytes is sampled with the
 * chance 1 - exp(-S / period). */
static void
unsample_blocks(const Legacy *self, guint32 objects, guint32 bytes, gint64 *costs)
{
  if (self->period <= 1 || costs[objects] <= 0 || costs[bytes] <= 0)
    return;

  const double size = (double) costs[bytes] / (double) costs[objects];
  const double factor = -1 / expm1(-size / (double) self->period);

  ember_builder_count_samples(self->builder, objects, (double) costs[objects]);
  ember_builder_count_samples(self->builder, bytes, (double) costs[objects]);
  costs[objects] = scale(self, costs[objects], factor);
  costs[bytes] = scale(self, costs[bytes], factor);
}

static void
unsample_contention(const Legacy *self, gint64 *costs)
{
  const double period = (double) MAX(self->period, 1);
  const double cycle = self->cycles_per_second > 0 ? 1e9 / (double) self->cycles_per_second : 1;

  for (guint32 event = 0; self->period > 1 && event < self->n_events; event++)
    ember_builder_count_samples(self->builder, event, (double) MAX(costs[1], 0));
  costs[0] = scale(self, costs[0], period * cycle);
  costs[1] = scale(self, costs[1], period);
}

static void
end_record(Legacy *self)
{
  Row row = { EMBER_ROOT, .is_named = self->locations->len > 0 };

  if (!self->has_record)
    return;
  for (guint i = self->locations->len; i-- > 0;)
    row.node =
        ember_builder_add_node(self->builder, row.node, g_array_index(self->locations, guint32, i));
  for (guint i = row.is_named ? 0 : self->addresses->len; i-- > 0;)
    row.node = ember_address_stacks_add(
        &self->stacks, row.node,
        &(EmberAddress){ g_array_index(self->addresses, guint64, i), .is_return = TRUE });
  memcpy(row.costs, self->values, sizeof row.costs);
  for (guint32 event = 0; self->kind == KIND_HEAP && event < self->n_events; event += 2)
    unsample_blocks(self, event, event + 1, row.costs);
  if (self->kind == KIND_CONTENTION)
    unsample_contention(self, row.costs);
  g_array_append_val(self->rows, row);
  self->reader->held += sizeof row;
  self->has_record = FALSE;
}

static gboolean
parse_record(Legacy *self, EmberText line)
{
  guint64 address;

  g_array_set_size(self->addresses, 0);
  g_array_set_size(self->locations, 0);
  if (!ember_text_contains(line, "@") ||
      !parse_values(ember_text_take_until(&line, '@'), self->values, self->n_values))
    return FALSE;
  for (EmberText word; (word = ember_text_take_word(&line)).length > 0;) {
    if (!ember_gperftools_parse_hex(word, &address) ||
        !ember_builder_has_room(self->builder, self->addresses->len, &ember_limit_depth))
      return FALSE;
    g_array_append_val(self->addresses, address);
  }
  return TRUE;
}

/* Takes the number after the last @separator off @text, and returns it. */
static EmberText
take_suffix(EmberText *text, char separator)
{
  const char *end = text->data + text->length;
  const char *found = memrchr(text->data, separator, text->length);

  if (found == NULL)
    return (EmberText){ 0 };
  *text = ember_text_between(text->data, found);
  return ember_text_between(found + 1, end);
}

/* "0x4a3f20  main.grow+0x1f  /src/main.go:12", or only the address. */
static void
read_comment(Legacy *self, EmberText line)
{
  const EmberText address = ember_text_take_word(&line);
  EmberFunctionText function = { .name = ember_text_take_word(&line) };
  gint64 number = 0;

  if (!self->has_record || !ember_text_has_prefix(address, "0x") ||
      !ember_builder_has_room(self->builder, self->locations->len, &ember_limit_depth))
    return;
  take_suffix(&function.name, '+');
  function.file = ember_text_trim(line);
  ember_decimal_parse(take_suffix(&function.file, ':'), 0, &number);
  if (function.name.length == 0)
    function = (EmberFunctionText){ .name = address, .flags = EMBER_FUNCTION_UNNAMED };

  const guint32 location = ember_builder_add_location_at(
      self->builder, ember_builder_add_function(self->builder, &function), EMBER_TEXT(""),
      ember_to_position(number), 0);

  g_array_append_val(self->locations, location);
}

/* Such as "sampling period = 100". */
static void
read_setting(Legacy *self, EmberText line)
{
  const EmberText name = ember_text_trim(ember_text_take_until(&line, '='));

  if (ember_text_is(name, "cycles/second"))
    ember_decimal_parse(ember_text_trim(line), 0, &self->cycles_per_second);
  else if (ember_text_is(name, "sampling period"))
    ember_decimal_parse(ember_text_trim(line), 0, &self->period);
}

static void
read_line(Legacy *self, EmberText line)
{
  if (ember_text_has_prefix(line, "#")) {
    read_comment(self, ember_text_drop(line, 1));
    return;
  }
  end_record(self);
  if (self->kind == KIND_CONTENTION && ember_text_contains(line, "=")) {
    read_setting(self, line);
  } else if (!(self->has_record = parse_record(self, line))) {
    self->reader->n_rejected_lines++;
    ember_reader_warn(self->reader, _("skipped a line that is not numbers, “@” and addresses"));
  }
}

/* Stops before the memory map. */
static void
read_records(Legacy *self)
{
  EmberText line;

  while (ember_stream_next_line(self->reader->stream, &line)) {
    line = ember_text_trim(line);
    if (ember_text_is(line, "MAPPED_LIBRARIES:") || ember_text_has_prefix(line, "--- Memory map:"))
      break;
    if (line.length > 0 && self->kind == KIND_NONE)
      start(self, line);
    else if (line.length > 0)
      read_line(self, line);
  }
  end_record(self);
}

static gboolean
is_allocator(const EmberFunctionInfo *function)
{
  static const char *const names[] = {
    "malloc",  "calloc",         "realloc",       "memalign", "valloc",
    "pvalloc", "posix_memalign", "aligned_alloc", NULL,
  };
  static const char *const starts[] = { "tc_", "tcmalloc::", "operator new", "MallocHook::" };

  for (gsize i = 0; i < G_N_ELEMENTS(starts); i++) {
    if (g_str_has_prefix(function->name, starts[i]))
      return TRUE;
  }
  return g_strv_contains(names, function->name) ||
         g_str_has_prefix(ember_skip_folders(function->object), "libtcmalloc");
}

/* For each node, the one that gets its costs: the caller of the allocator. Go's runtime counts as
 * that only at the inner end of a stack, as it also calls the program. */
static guint32 *
find_allocating_nodes(const EmberProfile *profile)
{
  const EmberPathNode *nodes = profile->nodes.nodes;
  guint32 *targets = g_new0(guint32, profile->nodes.length);
  g_autofree guint8 *is_inside = g_new0(guint8, profile->nodes.length);

  for (guint32 node = 1; node < profile->nodes.length; node++) {
    const EmberFunctionInfo *function =
        &profile->functions[ember_profile_get_node_function(profile, node)];
    const guint32 parent = nodes[node].parent;

    is_inside[node] = is_inside[parent] || (parent != EMBER_ROOT && is_allocator(function));
    if (is_inside[node] || g_str_has_prefix(function->name, "runtime."))
      targets[node] = targets[parent];
    else
      targets[node] = node;
  }
  return targets;
}

static void
add_samples(Legacy *self)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  g_autofree guint32 *nodes = ember_address_stacks_resolve(&self->stacks);
  g_autofree guint32 *targets = self->kind == KIND_HEAP ? find_allocating_nodes(profile) : NULL;

  for (guint i = 0; i < self->rows->len; i++) {
    const Row *row = &g_array_index(self->rows, Row, i);
    const guint32 node = row->is_named ? row->node : nodes[row->node];
    const guint32 target = targets != NULL ? targets[node] : EMBER_ROOT;

    ember_builder_add_sample(self->builder,
                             &(EmberSample){ .node = target != EMBER_ROOT ? target : node,
                                             .costs = row->costs,
                                             .n_costs = self->n_events });
  }
  for (guint32 i = 0; self->period <= 1 && i < profile->n_events; i++) {
    if (!g_str_equal(profile->events[i].unit, EMBER_UNIT_NANOSECONDS))
      profile->events[i].accuracy = EMBER_ACCURACY_EXACT;
  }
}

static gboolean
read_legacy(EmberReader *reader, GError **error)
{
  g_autoptr(GArray) rows = g_array_new(FALSE, FALSE, sizeof(Row));
  g_autoptr(GArray) addresses = g_array_new(FALSE, FALSE, sizeof(guint64));
  g_autoptr(GArray) locations = g_array_new(FALSE, FALSE, sizeof(guint32));
  Legacy self = { reader, reader->builder, .rows = rows, .addresses = addresses,
                  .locations = locations };

  ember_address_stacks_init(&self.stacks, reader);
  read_records(&self);
  if (ember_gperftools_name_addresses(reader, &self.stacks))
    add_samples(&self);
  ember_address_stacks_clear(&self.stacks);
  return TRUE;
}

static gboolean
sniff_legacy(EmberText head)
{
  EmberText rest = head;
  EmberText heading = { 0 };

  while (heading.length == 0 && rest.length > 0)
    heading = ember_text_trim(ember_text_take_until(&rest, '\n'));
  /* Java's profiles have the same headings, but a table of names for a map. */
  return find_kind(heading) != KIND_NONE && !ember_text_breaks_at_cr(head) &&
         !ember_text_has_prefix(rest, "format = java");
}

const EmberFormat ember_format_gperftools_text = {
  .id = "gperftools-text",
  .title = N_("gperftools heap or Go text profile"),
  .recording_advice = ember_gperftools_advice,
  .sniff = sniff_legacy,
  .read = read_legacy,
};
