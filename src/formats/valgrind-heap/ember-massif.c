/* Massif's output: a row of snapshots, each a few "key=value" lines. Some have a tree, in lines of
 *
 *   nCHILDREN: BYTES FRAME
 *
 * that are indented by one blank a level. The top line is the whole heap, its children are the
 * functions that allocate, and the lines below those are their callers. */
#include "ember-decimal.h"
#include "ember-memo.h"
#include "ember-reader.h"
#include "ember-series-builder.h"
#include "ember-trail.h"
#include "ember-valgrind-frame.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define BELOW_THRESHOLD "(below threshold)"
#define MAX_HEADER_LINES 16

/* A line of the tree whose children are being read. */
typedef struct {
  guint32 location;
  gint64 bytes; /* those that no child has taken yet */
  gint64 n_missing_children;
} Branch;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberClock clock;
  guint32 sizes; /* the series of the heap's size, which snapshots without a tree have too */
  EmberMemo locations;
  EmberTrail trail;

  /* The snapshot at hand. */
  gint64 number;
  gint64 time;
  gboolean is_open; /* its last key has not come yet */
  gboolean is_peak;
  gboolean awaits_tree;
  guint32 part; /* EMBER_NONE while its tree is skipped */
  GArray *branches;

  guint32 chosen; /* the part that starts active */
  gboolean has_peak;
  gint64 most_bytes;
} Massif;

static void
reject(Massif *self)
{
  self->reader->n_rejected_lines++;
  ember_reader_warn(self->reader, _("skipped a line that is not in Massif's format"));
}

/* Closes all branches but the first @depth. What their children left is a stack that ends there. */
static void
close_branches(Massif *self, guint depth)
{
  for (; self->branches->len > depth; g_array_set_size(self->branches, self->branches->len - 1)) {
    const Branch *last = &g_array_index(self->branches, Branch, self->branches->len - 1);

    if (last->n_missing_children > 0)
      ember_reader_warn(self->reader,
                        _("a snapshot's tree is cut off, so some callers are missing"));
    if (last->bytes == 0 || self->part == EMBER_NONE)
      continue;
    ember_trail_restart(&self->trail);
    for (guint level = self->branches->len - 1; level > 0; level--)
      ember_trail_step(&self->trail, self->builder,
                       g_array_index(self->branches, Branch, level).location);
    ember_builder_add_sample(self->builder,
                             &(EmberSample){ .part = self->part,
                                             .node = ember_trail_get_node(&self->trail),
                                             .costs = &last->bytes,
                                             .n_costs = 1 });
  }
}

static void
close_snapshot(Massif *self)
{
  close_branches(self, 0);
  if (self->is_open || self->awaits_tree)
    ember_reader_warn(self->reader, _("skipped a snapshot that is cut off"));
  self->is_open = self->awaits_tree = FALSE;
}

static void
begin_tree(Massif *self, gint64 bytes, EmberText title)
{
  g_autofree char *name = g_strdup_printf("Snapshot %" G_GINT64_FORMAT, self->number);

  self->awaits_tree = FALSE;
  self->part = EMBER_NONE;
  /* With --xtree-memory, the other "snapshots" count blocks, or all that was ever allocated. */
  if (ember_text_has_prefix(title, "curBk") || ember_text_has_prefix(title, "tot"))
    return;
  self->part = ember_builder_add_part(self->builder, EMBER_TEXT(""));

  EmberPartInfo *part = ember_builder_get_part(self->builder, self->part);

  part->name = ember_builder_intern(self->builder, ember_text(name));
  part->trigger = ember_builder_intern(self->builder, ember_text(self->is_peak ? "peak" : ""));
  part->dump = self->part + 1;
  part->clock = self->clock;
  part->taken_at = self->time;
  part->starts_inactive = TRUE;
  if (self->chosen == EMBER_NONE || (self->is_peak && !self->has_peak) ||
      (self->is_peak == self->has_peak && bytes > self->most_bytes)) {
    self->chosen = self->part;
    self->has_peak = self->is_peak;
    self->most_bytes = bytes;
  }
}

static guint32
add_location(Massif *self, EmberText frame)
{
  if (ember_text_has_prefix(frame, "in ") && ember_text_contains(frame, "below massif's threshold"))
    frame = EMBER_TEXT(BELOW_THRESHOLD);

  guint32 *location = ember_memo_lookup(&self->locations, frame);

  if (*location == EMBER_NONE)
    *location = ember_valgrind_add_frame(self->builder, frame);
  return *location;
}

static gboolean
parse_count(EmberText text, gint64 *count)
{
  return ember_text_is_digits(text) && ember_decimal_parse(text, 0, count);
}

static gboolean
read_branch(Massif *self, gsize depth, EmberText text)
{
  Branch branch = { 0 };

  if (!parse_count(ember_text_drop(ember_text_take_until(&text, ':'), 1),
                   &branch.n_missing_children) ||
      !parse_count(ember_text_take_word(&text), &branch.bytes) || depth > self->branches->len ||
      (depth == 0 && !self->awaits_tree))
    return FALSE;
  text = ember_text_trim_start(text);
  /* Only the end of the text shows whether a last line without a break is whole. */
  if (text.length == 0 ||
      (ember_stream_line_was_cut(self->reader->stream) && depth > 0 &&
       !ember_text_has_suffix(text, ")") && !ember_text_has_suffix(text, "???")))
    return FALSE;
  close_branches(self, depth);
  if (depth == 0) {
    begin_tree(self, branch.bytes, text);
  } else {
    Branch *parent = &g_array_index(self->branches, Branch, depth - 1);

    if (branch.bytes > parent->bytes)
      ember_reader_warn(self->reader, _("the callers of a function hold more bytes than it does"));
    branch.bytes = MIN(branch.bytes, parent->bytes);
    branch.location = add_location(self, text);
    parent->bytes -= branch.bytes;
    parent->n_missing_children--;
  }
  g_array_append_val(self->branches, branch);
  return TRUE;
}

static gboolean
read_setting(Massif *self, EmberText value)
{
  const EmberText key = ember_text_take_until(&value, '=');
  gint64 number;

  if (ember_text_is(key, "heap_tree")) {
    self->is_peak = ember_text_is(value, "peak");
    self->awaits_tree = self->is_peak || ember_text_is(value, "detailed");
    self->is_open = FALSE;
    return self->awaits_tree || ember_text_is(value, "empty");
  }
  if (!parse_count(value, &number))
    return FALSE;
  if (ember_text_is(key, "snapshot")) {
    close_snapshot(self);
    self->number = number;
    self->is_open = TRUE;
  } else if (ember_text_is(key, "time")) {
    return ember_decimal_parse(value, self->clock == EMBER_CLOCK_NANOSECONDS ? 6 : 0, &self->time);
  } else if (ember_text_is(key, "mem_heap_B")) {
    ember_builder_add_counter_value(self->builder, self->sizes, self->time, (double) number);
  }
  return TRUE;
}

static gboolean
read_header_line(Massif *self, EmberText value)
{
  const EmberText key = ember_text_take_until(&value, ':');

  value = ember_text_trim(value);
  if (ember_text_is(key, "cmd"))
    ember_builder_get_profile(self->builder)->command = ember_builder_intern(self->builder, value);
  else if (ember_text_is(key, "time_unit"))
    self->clock = ember_text_is(value, "ms")  ? EMBER_CLOCK_NANOSECONDS
                  : ember_text_is(value, "B") ? EMBER_CLOCK_BYTES
                                              : EMBER_CLOCK_INSTRUCTIONS;
  else if (!ember_text_is(key, "desc"))
    return FALSE;
  else if (!ember_text_is(value, "(none)"))
    ember_builder_add_note(self->builder, EMBER_TEXT("options"), value);
  return TRUE;
}

static void
read_line(Massif *self, EmberText whole)
{
  const EmberText line = ember_text_trim(whole);

  if (line.length == 0 || line.data[0] == '#')
    return;
  if (line.data[0] == 'n' ? read_branch(self, (gsize) (line.data - whole.data), line)
                          : read_header_line(self, line) || read_setting(self, line))
    return;
  /* An argument of the command may hold line breaks. */
  if (self->clock != EMBER_CLOCK_NONE)
    reject(self);
}

static gboolean
read_massif(EmberReader *reader, GError **error)
{
  EmberBuilder *builder = reader->builder;
  g_autoptr(GArray) branches = g_array_new(FALSE, FALSE, sizeof(Branch));
  const guint32 event = ember_builder_add_event(builder, EMBER_TEXT("heap"), EMBER_UNIT_BYTES);
  EmberProfile *profile = ember_builder_get_profile(builder);
  Massif self = {
    .reader = reader,
    .builder = builder,
    .sizes =
        ember_builder_add_series(builder, &(EmberSeriesText){ .kind = EMBER_SERIES_COUNTER,
                                                              .name = EMBER_TEXT("heap"),
                                                              .unit = EMBER_TEXT(EMBER_UNIT_BYTES),
                                                              .owner = ember_text(reader->path) }),
    .branches = branches,
    .chosen = EMBER_NONE,
  };
  EmberText line;

  profile->events[event].kind = EMBER_EVENT_HELD;
  profile->events[event].accuracy = EMBER_ACCURACY_EXACT;
  profile->producer = ember_builder_intern(builder, EMBER_TEXT("Massif"));
  while (ember_stream_next_line(reader->stream, &line) &&
         ember_builder_get_error(builder) == NULL) {
    read_line(&self, line);
    reader->held = branches->len * sizeof(Branch);
  }
  close_snapshot(&self);
  if (self.chosen != EMBER_NONE)
    ember_builder_get_part(builder, self.chosen)->starts_inactive = FALSE;
  ember_memo_clear(&self.locations);
  ember_trail_clear(&self.trail);
  return TRUE;
}

/* Cachegrind's files begin with "desc:" and "cmd:" too. */
static gboolean
sniff_massif(EmberText head)
{
  gboolean has_command = FALSE;

  for (guint n_lines = 0; head.length > 0 && (has_command || n_lines < MAX_HEADER_LINES);
       n_lines++) {
    const EmberText line = ember_text_take_until(&head, '\n');

    if (has_command && ember_text_has_prefix(line, "time_unit: "))
      return TRUE;
    has_command |= ember_text_has_prefix(line, "cmd:");
  }
  return FALSE;
}

const EmberFormat ember_format_massif = {
  .id = "massif",
  .title = "Massif",
  .recording_advice =
      N_("Build with -g and do not strip the program. For deeper stacks and smaller "
         "allocations, give Massif --depth=200 --threshold=0.1."),
  .sniff = sniff_massif,
  .read = read_massif,
};
