/* The aggregations that DTrace prints, where stacks are among the keys:
 *
 *   other key
 *               object`leaf+0xc
 *               object`caller+0x28
 *
 *               a second stack
 *                 COUNT
 *
 * Keys that follow the stacks are on the line of the count. */
#include "ember-decimal.h"
#include "ember-stack-counts.h"
#include "ember-words.h"

#include <glib/gi18n.h>

/* Frames are indented by 14 columns unless a script says otherwise, and keys of text by 2. */
#define MIN_FRAME_INDENT 8U

typedef enum {
  LINE_OTHER,
  LINE_HEADING,
  LINE_KEY,
  LINE_COUNT,
  LINE_LONE_NUMBER, /* the count of an empty stack, or a key that comes before a stack */
} LineKind;

typedef struct {
  EmberReader *reader;
  EmberStackCounts stacks;
  LineKind previous;
  gboolean has_key;         /* the record at hand has had one */
  gboolean has_number_keys; /* so lone numbers are no counts */
  gint64 lone_numbers;      /* their sum */
} Dtrace;

static gboolean
is_plain_frame(EmberText words)
{
  return ember_text_contains(words, "`") || ember_is_printed_address(words);
}

/* A ustack helper, such as Java's, prints frames of any text. */
static gboolean
is_frame(EmberText line, EmberText words)
{
  EmberText rest = words;

  return is_plain_frame(words) ||
         ((words.data >= line.data + MIN_FRAME_INDENT || line.data[0] == '\t') &&
          !ember_is_printed_count(ember_text_take_word(&rest)));
}

static LineKind
add_record(Dtrace *self, EmberText count)
{
  ember_stack_counts_add(&self->stacks, 0, 0, count, 0);
  self->has_key = FALSE;
  return LINE_COUNT;
}

static LineKind
read_key(Dtrace *self)
{
  /* Keys share a line, so several lines of them are a table of something else. */
  if (self->previous == LINE_KEY)
    ember_stack_counts_skip_line(&self->stacks);
  self->has_key = TRUE;
  return LINE_KEY;
}

static LineKind
read_number(Dtrace *self, EmberText number)
{
  gint64 value;

  if (self->has_key || self->previous == LINE_LONE_NUMBER) {
    self->has_number_keys |= self->previous == LINE_LONE_NUMBER;
    return add_record(self, number);
  }
  /* An empty stack is printed as an empty line, so its count never follows another. */
  if (self->previous == LINE_COUNT) {
    self->has_number_keys = TRUE;
    return read_key(self);
  }
  if (!ember_decimal_parse(number, 0, &value) ||
      __builtin_add_overflow(self->lone_numbers, value, &self->lone_numbers))
    ember_builder_fail_overflow(self->reader->builder);
  return LINE_LONE_NUMBER;
}

static LineKind
read_record_line(Dtrace *self, EmberText line, EmberText words)
{
  EmberText keys = words;
  const EmberText last = ember_text_take_last_word(&keys);

  if (ember_text_has_prefix(words, "value ") && ember_text_contains(words, "- Distribution -")) {
    ember_stack_counts_drop(&self->stacks);
  } else if (is_frame(line, words)) {
    self->has_number_keys |= self->previous == LINE_LONE_NUMBER;
    ember_stack_counts_push(&self->stacks, words);
  } else if (self->stacks.n_lines > 0 && ember_is_printed_count(last)) {
    return add_record(self, last);
  } else if (self->stacks.n_lines > 0) {
    ember_stack_counts_split(&self->stacks);
  } else {
    return ember_is_printed_count(words) ? read_number(self, words) : read_key(self);
  }
  return LINE_OTHER;
}

static LineKind
read_other_line(Dtrace *self, EmberText line)
{
  if (ember_text_has_prefix(line, "dtrace: ") && ember_text_contains(line, " drop"))
    ember_reader_warn(self->reader, _("DTrace dropped data, so counts are missing. Record again "
                                      "with a larger aggsize or dynvarsize"));
  else if (!ember_text_has_prefix(line, "dtrace: ") && !ember_text_is(line, "^C"))
    ember_stack_counts_skip_line(&self->stacks);
  return LINE_OTHER;
}

static LineKind
read_line(Dtrace *self, EmberText line)
{
  const EmberText words = ember_text_trim(line);

  if (words.length == 0) {
    ember_stack_counts_split(&self->stacks);
    return LINE_OTHER;
  }
  if (ember_text_has_prefix(words, "CPU ") && ember_text_has_suffix(words, "FUNCTION:NAME"))
    return LINE_HEADING;
  /* The row of the probe that printed, such as "0  64091  :tick-60s". */
  if (self->previous == LINE_HEADING ||
      (self->stacks.n_lines == 0 && g_ascii_isdigit(words.data[0]) &&
       ember_text_contains(words, ":") && !ember_text_contains(words, "`")))
    return LINE_OTHER;
  return words.data == line.data ? read_other_line(self, words)
                                 : read_record_line(self, line, words);
}

static gboolean
read_dtrace(EmberReader *reader, GError **error)
{
  Dtrace self = { reader };
  char stackless[EMBER_DECIMAL_SIZE];
  EmberText line;

  ember_stack_counts_init(&self.stacks, reader, ember_parse_dtrace_frame);
  ember_builder_add_event(reader->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  ember_builder_add_part(reader->builder, EMBER_TEXT(""));
  while (ember_stream_next_line(reader->stream, &line))
    self.previous = read_line(&self, line);
  ember_stack_counts_drop(&self.stacks);
  if (!self.has_number_keys)
    add_record(&self, ember_text(ember_decimal_format(stackless, self.lone_numbers, 0)));
  ember_stack_counts_clear(&self.stacks);
  return TRUE;
}

/* Prose has backticks too, but not within its first word. */
static gboolean
is_frame_and_count(EmberText before, EmberText count)
{
  const EmberText first = ember_text_take_word(&before);

  return is_plain_frame(first) && first.data[0] != '`' && !is_plain_frame(count) &&
         ember_is_printed_count(ember_text_take_last_word(&count));
}

static gboolean
sniff_dtrace(EmberText head)
{
  return ember_sniff_indented_records(head, is_frame_and_count);
}

const EmberFormat ember_format_dtrace = {
  .id = "dtrace",
  .title = "DTrace",
  .recording_advice = N_("Record with “-x stackframes=100 -x ustackframes=100”, and have the "
                         "stacks printed while the program is still running."),
  .sniff = sniff_dtrace,
  .read = read_dtrace,
};
