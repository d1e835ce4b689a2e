#include "ember-perf-line.h"

#include "ember-decimal.h"
#include "ember-words.h"

/* perf pads its numbers to these widths, which tells them apart when other fields are missing. */
#define ADDRESS_WIDTH 16
#define PERIOD_WIDTH 10
#define MIN_ID_WIDTH 3
#define MAX_COMMAND_BYTES 64
#define MIN_DATA_ADDRESS_DIGITS 6

static gboolean
parse_hex(EmberText word, guint64 *value)
{
  *value = 0;
  if (word.length == 0 || word.length > 16)
    return FALSE;
  for (gsize i = 0; i < word.length; i++) {
    if (!g_ascii_isxdigit(word.data[i]))
      return FALSE;
    *value = *value << 4 | (guint) g_ascii_xdigit_value(word.data[i]);
  }
  return TRUE;
}

/* The length of @word with its padding: the blanks before it in @line, but for one. */
static gsize
measure_field(EmberText line, EmberText word)
{
  const EmberText before = ember_text_trim_end(ember_text_between(line.data, word.data));

  return (gsize) (word.data + word.length - (before.data + before.length)) - (before.length > 0);
}

static EmberText
cut_at(EmberText text, const char *marker)
{
  const char *found = memmem(text.data, text.length, marker, strlen(marker));

  return found != NULL ? ember_text_between(text.data, found) : text;
}

static EmberText
drop_offset(EmberText text)
{
  EmberText rest = text;

  while (rest.length > 0 && g_ascii_isxdigit(rest.data[rest.length - 1]))
    rest.length--;
  return rest.length < text.length && ember_text_strip_suffix(&rest, "+0x") ? rest : text;
}

/* Takes " (MODULE)" off the end. A module may hold brackets too, so they are counted. */
static EmberText
take_module(EmberText *text)
{
  gsize depth = 0;

  if (!ember_text_has_suffix(*text, ")"))
    return (EmberText){ text->data, 0 };
  for (gsize at = text->length; at-- > 1;) {
    depth += text->data[at] == ')';
    if (text->data[at] == '(' && --depth == 0) {
      const EmberText module = { text->data + at + 1, text->length - at - 2 };

      if (!ember_is_blank(text->data[at - 1]))
        break;
      text->length = at;
      return module;
    }
  }
  return (EmberText){ text->data, 0 };
}

static gboolean
consists_of(EmberText word, const char *letters)
{
  for (gsize i = 0; i < word.length; i++) {
    if (word.data[i] == '\0' || strchr(letters, word.data[i]) == NULL)
      return FALSE;
  }
  return word.length > 0;
}

static gboolean
is_page_size(EmberText word)
{
  return ember_text_is(word, "N/A") ||
         (word.length > 1 && consists_of(ember_text_drop(word, word.length - 1), "BKMGT") &&
          ember_text_is_digits((EmberText){ word.data, word.length - 1 }));
}

/* "FROM/TO/P/-/-/CYCLES", of a branch stack. */
static gboolean
is_branch(EmberText word)
{
  return ember_text_contains(word, "/P/") ? ember_text_contains(word, "/-/")
                                          : ember_text_contains(word, "/-/-/");
}

/* Takes off the fields that perf prints after a sample's frames: registers, branches, the
 * instruction, the physical address, page sizes and IPC. */
static EmberText
drop_last_fields(EmberText text)
{
  static const char *const labels[] = { " ABI:", " ilen: ", " insn: ", "\t IPC: " };
  EmberText rest;
  EmberText word;
  guint64 address;

  for (gsize i = 0; i < G_N_ELEMENTS(labels); i++)
    text = cut_at(text, labels[i]);
  text = ember_text_trim_end(text);
  for (rest = text; is_page_size(ember_text_take_last_word(&rest)) && rest.length > 0;)
    text = ember_text_trim_end(rest);

  /* The physical address is padded, but has no blank of its own before it. */
  rest = text;
  word = ember_text_take_last_word(&rest);
  if (parse_hex(word, &address) && text.length - ember_text_trim_end(rest).length == ADDRESS_WIDTH)
    text = ember_text_trim_end(rest);
  for (rest = text; is_branch(ember_text_take_last_word(&rest));)
    text = ember_text_trim_end(rest);
  return text;
}

/* Whatever field a newer perf adds, it follows the module, which is a path or in square brackets.
 */
static EmberText
drop_after_module(EmberText text)
{
  gsize close = 0;

  if (ember_text_has_suffix(text, ")"))
    return text;
  for (gsize at = text.length; at-- > 2;) {
    if (close == 0 && text.data[at - 1] == ')' && ember_is_blank(text.data[at]))
      close = at;
    if (close != 0 && text.data[at - 2] == ' ' && text.data[at - 1] == '(' &&
        (text.data[at] == '/' || text.data[at] == '['))
      return (EmberText){ text.data, close };
  }
  return text;
}

gboolean
ember_perf_is_last_fields(EmberText line)
{
  return drop_last_fields(line).length == 0;
}

gboolean
ember_perf_parse_frame(EmberText line, EmberPerfFrame *frame)
{
  guint64 offset;

  *frame = (EmberPerfFrame){ 0 };
  if (!parse_hex(ember_text_take_word(&line), &frame->address))
    return FALSE;

  line = drop_after_module(drop_last_fields(line));
  frame->module = drop_offset(take_module(&line));
  line = ember_text_trim(line);
  frame->symbol = drop_offset(line);
  if (frame->symbol.length < line.length &&
      parse_hex(ember_text_drop(line, frame->symbol.length + strlen("+0x")), &offset))
    frame->symbol_address = frame->address - offset;
  ember_text_strip_suffix(&frame->module, " (deleted)");
  if (ember_text_is(frame->module, "inlined")) {
    frame->inlined = TRUE;
    frame->module.length = 0;
  }
  return TRUE;
}

gboolean
ember_perf_parse_source(EmberText line, EmberPerfSource *source)
{
  const char *colon;
  EmberText number;
  gint64 value = 0;

  *source = (EmberPerfSource){ 0 };
  line = ember_text_trim(drop_last_fields(line));
  source->inlined = ember_text_strip_suffix(&line, " (inlined)");
  line = cut_at(line, " (discriminator ");
  if (ember_text_has_suffix(line, "]"))
    return ember_text_contains(line, "[");

  colon = memrchr(line.data, ':', line.length);
  if (colon == NULL)
    return FALSE;
  number = ember_text_between(colon + 1, line.data + line.length);
  if (!ember_text_is_digits(number))
    return ember_text_is(number, "?");
  if (ember_decimal_parse(number, 0, &value) && value > 0 && value <= G_MAXUINT32) {
    source->file = ember_text_between(line.data, colon);
    source->line = value;
  }
  return TRUE;
}

static gboolean
parse_id(EmberText word, gint64 *id)
{
  return (ember_text_is_digits(word) || ember_text_is(word, "-1")) &&
         ember_decimal_parse(word, 0, id);
}

static gboolean
parse_ids(EmberText word, gint64 *pid, gint64 *tid)
{
  const EmberText first = ember_text_take_until(&word, '/');

  *pid = 0;
  return word.length > 0 ? parse_id(first, pid) && parse_id(word, tid) : parse_id(first, tid);
}

static gboolean
is_cpu(EmberText word)
{
  return ember_text_has_prefix(word, "[") && ember_text_strip_suffix(&word, "]") &&
         word.length > 1 &&
         (ember_text_is_digits(ember_text_drop(word, 1)) || ember_text_has_prefix(word, "[-"));
}

static gboolean
is_ids_or_cpu(EmberText word)
{
  gint64 pid;
  gint64 tid;

  return parse_ids(word, &pid, &tid) || is_cpu(word);
}

static gboolean
parse_time(EmberText word, gint64 *time)
{
  EmberText fraction;

  if (!ember_text_strip_suffix(&word, ":"))
    return FALSE;
  fraction = word;
  return ember_text_is_digits(ember_text_take_until(&fraction, '.')) &&
         ember_text_is_digits(fraction) && ember_decimal_parse(word, 9, time);
}

static gboolean
is_event(EmberText word)
{
  return word.length > 1 && word.data[word.length - 1] == ':';
}

static void
set_period(EmberPerfHeader *header, EmberText word)
{
  header->overflows = !ember_decimal_parse(word, 0, &header->period);
}

/* "05:39:15.063559", the second word of -F +tod. */
static gboolean
is_time_of_day(EmberText word)
{
  return word.length >= 8 && word.data[2] == ':' && word.data[5] == ':' &&
         consists_of(word, "0123456789:.");
}

/* Takes the date and time of day off the end, and the guest's ids off the start. */
static EmberText
drop_other_ids(EmberText text)
{
  EmberText rest = text;

  if (is_time_of_day(ember_text_take_last_word(&rest)) &&
      consists_of(ember_text_take_last_word(&rest), "0123456789-"))
    text = rest;
  if (ember_text_has_prefix(text, "VM:") && ember_text_contains(text, " VCPU:")) {
    text = ember_text_drop(text, cut_at(text, " VCPU:").length);
    ember_text_take_word(&text);
  }
  return text;
}

/* Reads what stands left of the time, from the right: the command may hold blanks and digits. */
static void
parse_thread(EmberText fields, EmberPerfHeader *header)
{
  EmberText text = drop_other_ids(fields);
  EmberText rest = text;
  EmberText word = ember_text_take_last_word(&rest);
  EmberText further = rest;

  /* The mode letters of -F +misc. */
  if (consists_of(word, "KUHGgMESp") && is_ids_or_cpu(ember_text_take_last_word(&further))) {
    text = rest;
    word = ember_text_take_last_word(&rest);
  }
  if (is_cpu(word)) {
    text = rest;
    word = ember_text_take_last_word(&rest);
  }
  if (parse_ids(word, &header->pid, &header->tid)) {
    header->ids = word;
    text = rest;
  } else {
    header->pid = header->tid = 0;
  }
  header->command = ember_text_trim(text);
}

/* Without a time between them, the last number may be the thread or the period. */
static void
parse_thread_and_period(EmberText text, EmberPerfHeader *header)
{
  EmberText rest = text;
  const EmberText last = ember_text_take_last_word(&rest);
  EmberText further = rest;
  const EmberText before = ember_text_take_last_word(&further);

  if (ember_text_is_digits(last) &&
      (measure_field(text, last) >= PERIOD_WIDTH ||
       (is_ids_or_cpu(before) && measure_field(text, before) >= MIN_ID_WIDTH))) {
    set_period(header, last);
    text = rest;
  }
  parse_thread(text, header);
}

static gboolean
is_address_field(EmberText line, EmberText word)
{
  guint64 address;

  return parse_hex(word, &address) && measure_field(line, word) >= ADDRESS_WIDTH;
}

/* "sched:sched_switch", but not "cycles:u". */
static gboolean
is_tracepoint(EmberText event)
{
  ember_text_take_until(&event, ':');
  return event.length > 0 && !consists_of(event, "ukhIGHpPSDWebR");
}

/* Behind the event may stand a tracepoint's text or a data address. The frame comes last. */
static EmberText
find_frame(EmberText line, EmberText tail, EmberText event)
{
  EmberText rest = ember_text_trim_end(cut_at(cut_at(tail, " => "), " ABI:"));
  const char *end = rest.data + rest.length;
  EmberText frame = { end, 0 };
  guint64 address;

  if (is_tracepoint(event) && !ember_text_has_suffix(rest, ")") && !ember_text_contains(rest, ") "))
    return frame;
  for (gboolean is_first = TRUE; rest.length > 0; is_first = FALSE) {
    const EmberText word = ember_text_take_word(&rest);

    if (is_address_field(line, word) ||
        (is_first && !is_tracepoint(event) && parse_hex(word, &address)))
      frame = ember_text_between(word.data, end);
  }
  return frame;
}

static void
parse_after_time(EmberText line, EmberText tail, EmberPerfHeader *header)
{
  EmberText rest = tail;
  EmberText word = ember_text_take_word(&rest);
  EmberText further = rest;

  if (ember_text_is_digits(word) &&
      (is_event(ember_text_take_word(&further)) || !is_address_field(line, word))) {
    set_period(header, word);
    tail = rest;
    word = ember_text_take_word(&rest);
  }
  header->is_bookkeeping = ember_text_has_prefix(word, "PERF_RECORD_");
  if (is_event(word)) {
    header->event = (EmberText){ word.data, word.length - 1 };
    tail = rest;
  }
  header->frame = find_frame(line, tail, header->event);
}

static void
reset_header(EmberText line, EmberPerfHeader *header)
{
  const EmberText none = { line.data, 0 };

  *header = (EmberPerfHeader){
    .command = none,
    .ids = none,
    .time = EMBER_NO_TIME,
    .period = -1,
    .event = none,
    .frame = none,
  };
}

static void
parse_around_event(EmberText line, EmberText event, EmberPerfHeader *header)
{
  header->is_bookkeeping = ember_text_has_prefix(event, "PERF_RECORD_");
  header->event = (EmberText){ event.data, event.length - 1 };
  parse_thread_and_period(ember_text_between(line.data, event.data), header);
  header->frame = find_frame(
      line, ember_text_between(event.data + event.length, line.data + line.length), header->event);
}

/* Nothing but an address follows an event, where "Samples: 523 Errors: 0" has a number. */
static gboolean
ends_as_header(EmberText line, EmberText event, EmberText frame)
{
  EmberText tail = ember_text_between(event.data + event.length, line.data + line.length);
  const EmberText word = ember_text_take_word(&tail);

  return word.length == 0 || is_address_field(line, word) || ember_text_contains(frame, " (");
}

gboolean
ember_perf_parse_header(EmberText line, EmberPerfHeader *header)
{
  EmberText rest = line;
  EmberText previous = { line.data, 0 };
  EmberText event = { line.data, 0 };
  gint64 time;

  reset_header(line, header);
  for (guint index = 0; rest.length > 0; index++) {
    const EmberText word = ember_text_take_word(&rest);

    if (parse_time(word, &time)) {
      header->time = time;
      parse_thread(ember_text_between(line.data, word.data), header);
      parse_after_time(line, rest, header);
      return header->command.length <= MAX_COMMAND_BYTES;
    }
    /* In second place it could be a symbol such as "LazyCompile:" behind its address. */
    if (event.length == 0 &&
        ((index >= 2 && is_event(word) && (is_ids_or_cpu(previous) || is_time_of_day(previous))) ||
         ember_text_has_prefix(word, "PERF_RECORD_")))
      event = word;
    previous = word;
  }
  if (event.length == 0)
    return FALSE;
  parse_around_event(line, event, header);
  return header->command.length <= MAX_COMMAND_BYTES &&
         (header->is_bookkeeping || is_tracepoint(header->event) ||
          ends_as_header(line, event, header->frame));
}

/* Without a call chain the command is padded as an address is, and "dd" or "cc1" reads as one. */
static gboolean
is_hex_command(EmberText line, EmberText word)
{
  return ember_text_trim_end(ember_text_between(line.data, word.data)).length == 0 &&
         word.length < MIN_DATA_ADDRESS_DIGITS && !ember_text_is(word, "0");
}

void
ember_perf_parse_bare_header(EmberText line, EmberPerfHeader *header)
{
  const char *end = line.data + line.length;
  const char *fields_end = end;
  EmberText rest = line;
  EmberText event = { line.data, 0 };
  EmberText frame = { end, 0 };
  gboolean may_have_text = FALSE; /* behind the event */

  /* A data address may stand before the frame. A command such as "tmux: server" is no event. */
  while (rest.length > 0) {
    const EmberText word = ember_text_take_word(&rest);

    if (is_address_field(line, word)) {
      frame = ember_text_between(word.data, end);
      if (fields_end == end && !is_hex_command(line, word))
        fields_end = word.data;
    } else if (fields_end == end && is_event(word)) {
      event = word;
      may_have_text = is_tracepoint((EmberText){ event.data, event.length - 1 });
    } else if (fields_end == end && word.length > 0 && !may_have_text) {
      event.length = 0;
    }
  }
  /* What looked like a command was the only address. */
  if (frame.data < fields_end) {
    fields_end = frame.data;
    event.length = 0;
  }

  reset_header(line, header);
  if (event.length > 0) {
    parse_around_event(line, event, header);
  } else {
    parse_thread_and_period(ember_text_between(line.data, fields_end), header);
    header->frame = frame;
  }
  header->has_padded_frame = frame.length > 0;
}
