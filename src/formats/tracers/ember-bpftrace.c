/* The maps that bpftrace prints, where stacks are among the keys:
 *
 *   @name[other key,
 *       leaf+12
 *       caller+40
 *   ,
 *       a second stack
 *   , other key]: COUNT
 *
 * An entry whose stacks are empty is on one line, as are those of maps without stacks. */
#include "ember-decimal.h"
#include "ember-stack-counts.h"
#include "ember-words.h"

#include <glib/gi18n.h>

typedef struct {
  const char *name;
  guint32 event;    /* EMBER_NONE until it is known to have stacks */
  gint64 stackless; /* the sum of its entries on one line, until then */
} Map;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberStackCounts stacks;
  Map map; /* a map's entries are printed together */
  gboolean is_in_entry;
} Bpftrace;

/* The "@name" that @line begins with; empty if it does not. */
static EmberText
get_map_name(EmberText line)
{
  gsize length = ember_text_has_prefix(line, "@");

  while (length > 0 && length < line.length &&
         (g_ascii_isalnum(line.data[length]) || line.data[length] == '_'))
    length++;
  return (EmberText){ line.data, length };
}

static gboolean
opens_stack(EmberText line)
{
  const gsize length = get_map_name(line).length;

  return length > 0 && ember_text_has_prefix(ember_text_drop(line, length), "[") &&
         (ember_text_has_suffix(line, "[") || ember_text_has_suffix(line, ",") ||
          ember_text_has_suffix(line, "("));
}

/* The number of "]: 5", or the total of "]: count 2, average 3, total 6"; else it is empty. */
static EmberText
get_count(EmberText line)
{
  const EmberText count = ember_text_take_last_word(&line);

  line = ember_text_trim_end(line);
  if (ember_is_printed_count(count) &&
      (ember_text_has_suffix(line, "]:") ||
       (ember_text_has_suffix(line, ", total") && ember_text_contains(line, "]: count "))))
    return count;
  return (EmberText){ 0 };
}

static void
enter_map(Bpftrace *self, EmberText name)
{
  if (self->map.name == NULL || !ember_text_is(name, self->map.name)) {
    self->map = (Map){ ember_builder_intern(self->builder, name) };
    self->map.event =
        ember_profile_find_event(ember_builder_get_profile(self->builder), self->map.name);
  }
}

static void
add_entry(Bpftrace *self, EmberText count)
{
  char stackless[EMBER_DECIMAL_SIZE];

  if (self->map.event == EMBER_NONE)
    self->map.event =
        ember_builder_add_event(self->builder, ember_text(self->map.name), EMBER_UNIT_SAMPLES);
  ember_stack_counts_add(&self->stacks, 0, self->map.event, count, 0);
  if (self->map.stackless != 0)
    ember_stack_counts_add(&self->stacks, 0, self->map.event,
                           ember_text(ember_decimal_format(stackless, self->map.stackless, 0)), 0);
  self->map.stackless = 0;
}

static void
read_map_line(Bpftrace *self, EmberText line)
{
  const EmberText count = get_count(line);
  gint64 cost;

  ember_stack_counts_drop(&self->stacks);
  enter_map(self, get_map_name(line));
  self->is_in_entry = opens_stack(line);
  if (count.length == 0)
    return;
  if (self->map.event != EMBER_NONE)
    add_entry(self, count);
  /* A map without stacks may hold addresses or times, whose sum means nothing. */
  else if (ember_decimal_parse(count, 0, &cost) &&
           !__builtin_add_overflow(cost, self->map.stackless, &cost))
    self->map.stackless = cost;
}

static void
read_entry_line(Bpftrace *self, EmberText line)
{
  if (line.data[0] != ']' && line.data[0] != ',' && line.data[0] != ')') {
    ember_stack_counts_push(&self->stacks, line);
  } else if (!ember_text_contains(line, "]:")) {
    ember_stack_counts_split(&self->stacks);
  } else {
    if (get_count(line).length > 0)
      add_entry(self, get_count(line));
    else
      ember_stack_counts_drop(&self->stacks);
    self->is_in_entry = FALSE;
  }
}

static gboolean
is_own_output(EmberText line)
{
  const gboolean is_histogram_row = ember_text_has_suffix(line, "|");

  return is_histogram_row || ember_text_has_prefix(line, "Attach") || ember_text_is(line, "^C");
}

static gboolean
read_bpftrace(EmberReader *reader, GError **error)
{
  Bpftrace self = { reader, reader->builder };
  EmberProfile *profile = ember_builder_get_profile(reader->builder);
  EmberText line;

  ember_stack_counts_init(&self.stacks, reader, ember_parse_bpf_frame);
  ember_builder_add_part(self.builder, EMBER_TEXT(""));
  while (ember_stream_next_line(reader->stream, &line)) {
    line = ember_text_trim(line);
    if (line.length == 0)
      continue;
    if (line.data[0] == '@')
      read_map_line(&self, line);
    else if (self.is_in_entry)
      read_entry_line(&self, line);
    else if (line.data[0] == ']')
      ember_reader_warn(reader, _("skipped a count whose stack is missing"));
    else if (!is_own_output(line))
      ember_stack_counts_skip_line(&self.stacks);
  }
  ember_stack_counts_drop(&self.stacks);
  ember_stack_counts_clear(&self.stacks);
  if (profile->n_events == 1)
    profile->events[0].name = ember_builder_intern(self.builder, EMBER_TEXT("samples"));
  return TRUE;
}

static gboolean
sniff_bpftrace(EmberText head)
{
  gboolean is_in_entry = FALSE;

  while (head.length > 0) {
    const EmberText line = ember_text_trim(ember_text_take_until(&head, '\n'));

    if (ember_text_has_prefix(line, "@"))
      is_in_entry = opens_stack(line);
    else if (is_in_entry && line.length > 0 && strchr("],)", line.data[0]) != NULL &&
             ember_text_contains(line, "]:"))
      return TRUE;
  }
  return FALSE;
}

const EmberFormat ember_format_bpftrace = {
  .id = "bpftrace",
  .title = "bpftrace",
  .recording_advice = N_("Build with -fno-omit-frame-pointer, and have the maps printed while the "
                         "program is still running."),
  .sniff = sniff_bpftrace,
  .read = read_bpftrace,
};
