/* The text that `perf script` prints: for each sample a header line, its frames from the leaf
 * outwards, and a blank line. Without call chains the one frame is on the header's line. */
#include "ember-accuracy.h"
#include "ember-limits.h"
#include "ember-perf-stack.h"
#include "ember-reader.h"
#include "ember-stack-builder.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define SURVEYED_BYTES (64U << 10)
#define MAX_COMMAND_BYTES 15U

/* How samples begin, which depends on the fields that perf was asked for. */
typedef enum {
  HEADERS_FULL, /* with a time or an event, so a header is known by itself */
  HEADERS_BARE, /* with neither: any line between samples is one */
  HEADERS_NONE, /* only frames and blank lines */
} Headers;

typedef enum {
  BETWEEN_SAMPLES,
  AFTER_HEADER,
  AFTER_FRAME,
  AFTER_SOURCE,
  SKIPPING, /* the frames of something that is no usable sample */
} State;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  Headers headers;
  gboolean has_complete_headers;
  State state;
  EmberPerfStack *stack;

  /* The sample at hand. Its part and event are mostly those of the one before. */
  EmberSample sample;
  gint64 period;
  gboolean frame_is_from_header;
  guint32 event;
  gboolean event_has_period;
  gboolean event_is_time;
  GString *event_name;
  GString *thread_text;

  gboolean has_frames; /* any sample so far */
  guint32 samples_event;
  gint64 costs[EMBER_MAX_EVENTS];
} Perf;

/* What the lines at the start of a file look like. */
typedef struct {
  guint n_headers;
  guint n_sure_headers;
  guint n_complete_headers; /* with a thread, a time and an event */
  guint n_bare_samples;     /* a frame behind a few other fields */
  guint n_frames;
  guint n_tabbed_frames;
  guint n_sources;
  guint n_others;
} Survey;

/* A thread may be named "# 3", so a line with a thread and a time is a sample however it starts. */
static gboolean
is_comment(EmberText line)
{
  EmberPerfHeader header;

  return line.length > 0 && line.data[0] == '#' && (line.length == 1 || line.data[1] == ' ') &&
         !(ember_perf_parse_header(line, &header) && header.time != EMBER_NO_TIME &&
           header.ids.length > 0 && header.command.length <= MAX_COMMAND_BYTES);
}

/* Some fields of -F are printed where the blank line would be. */
static gboolean
is_separator(EmberText line)
{
  line = ember_text_trim_start(line);
  return line.length == 0 || ember_text_has_prefix(line, "ABI:") ||
         ember_text_has_prefix(line, "ilen: ") || ember_text_has_prefix(line, "insn: ") ||
         ember_text_has_prefix(line, "IPC: ") ||
         (line.length > 1 && line.data[0] == '|' && g_ascii_isdigit(line.data[1]));
}

/* @head without a last line that the end of the window may have cut. */
static EmberText
get_surveyed_lines(EmberText head)
{
  const char *end = head.length >= SURVEYED_BYTES ? memrchr(head.data, '\n', SURVEYED_BYTES) : NULL;

  return end != NULL ? ember_text_between(head.data, end) : head;
}

static void
survey_line(Survey *survey, EmberText line)
{
  const gboolean tabbed = line.data[0] == '\t';
  EmberPerfHeader header;
  EmberPerfFrame frame;
  EmberPerfSource source;

  if (!tabbed && ember_perf_parse_header(line, &header)) {
    survey->n_headers++;
    survey->n_sure_headers +=
        header.frame.length > 0 || (header.time != EMBER_NO_TIME && header.event.length > 0);
    survey->n_complete_headers +=
        header.ids.length > 0 && header.time != EMBER_NO_TIME && header.event.length > 0;
    return;
  }
  ember_perf_parse_bare_header(line, &header);
  if (tabbed && ember_perf_parse_frame(line, &frame))
    survey->n_tabbed_frames++;
  else if (header.has_padded_frame && (line.data[0] == ' ' || header.event.length > 0))
    survey->n_bare_samples++;
  else if (ember_perf_parse_frame(line, &frame))
    survey->n_frames++;
  else if (ember_text_has_prefix(line, "  ") && ember_perf_parse_source(line, &source))
    survey->n_sources++;
  else if (!ember_perf_is_last_fields(line))
    survey->n_others++;
}

static Survey
survey_head(EmberText head)
{
  Survey survey = { 0 };

  for (head = get_surveyed_lines(head); head.length > 0;) {
    const EmberText line = ember_text_take_until(&head, '\n');

    if (!is_separator(line) && !is_comment(ember_text_trim_end(line)))
      survey_line(&survey, line);
  }
  return survey;
}

static Headers
choose_headers(const Survey *survey)
{
  if (survey->n_headers > 0)
    return HEADERS_FULL;
  if (survey->n_others + survey->n_frames + survey->n_bare_samples > 0)
    return HEADERS_BARE;
  /* Comments may fill all that was surveyed. */
  return survey->n_tabbed_frames > 0 ? HEADERS_NONE : HEADERS_FULL;
}

static gboolean
is_clock(EmberText event)
{
  EmberText name = ember_text_take_until(&event, ':');

  name = ember_text_take_until(&name, '/');
  return ember_text_is(name, "cpu-clock") || ember_text_is(name, "task-clock");
}

static guint32
add_event(EmberBuilder *builder, const EmberPerfHeader *header)
{
  if (header->period < 0)
    return ember_builder_add_event(builder,
                                   header->event.length > 0 ? header->event : EMBER_TEXT("samples"),
                                   EMBER_UNIT_SAMPLES);
  return ember_builder_add_event(
      builder, header->event.length > 0 ? header->event : EMBER_TEXT("period"),
      is_clock(header->event) ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_COUNT);
}

/* Where perf printed a time and an event, a line without them is something that the program or perf
 * said, however much it looks like a header. */
static gboolean
parse_header(const Perf *self, EmberText line, EmberPerfHeader *header)
{
  return ember_perf_parse_header(line, header) &&
         (!self->has_complete_headers || header->is_bookkeeping ||
          (header->time != EMBER_NO_TIME && header->event.length > 0));
}

/* Adds the events that @head shows, so that the number of samples is listed after them. */
static void
add_first_events(const Perf *self, EmberText head)
{
  EmberPerfHeader header;

  for (head = get_surveyed_lines(head); head.length > 0;) {
    const EmberText line = ember_text_take_until(&head, '\n');

    if (head.length > 0 && line.length > 0 && line.data[0] != '\t' && !is_comment(line) &&
        parse_header(self, line, &header) && !header.is_bookkeeping)
      add_event(self->builder, &header);
  }
}

/* Makes @remembered equal to @text, and returns whether it had to change. */
static gboolean
remember(GString *remembered, EmberText text)
{
  if (remembered->len == text.length && memcmp(remembered->str, text.data, text.length) == 0)
    return FALSE;
  g_string_truncate(remembered, 0);
  g_string_append_len(remembered, text.data, (gssize) text.length);
  return TRUE;
}

static void
select_event(Perf *self, const EmberPerfHeader *header)
{
  if (!remember(self->event_name, header->event) && self->event != EMBER_NONE &&
      self->event_has_period == (header->period >= 0))
    return;
  self->event = add_event(self->builder, header);
  self->event_has_period = header->period >= 0;
  self->event_is_time = self->event_has_period && is_clock(header->event);
  self->samples_event =
      ember_builder_add_event(self->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
}

/* A thread is named after its last command, as the first is often that of its parent. */
static void
select_part(Perf *self, const EmberPerfHeader *header)
{
  const EmberText last = header->ids.length > 0 ? header->ids : header->command;
  const EmberText first = header->command.length > 0 ? header->command : last;
  g_autoptr(GString) name = NULL;
  EmberPartInfo *part;

  if (!remember(self->thread_text, ember_text_between(first.data, last.data + last.length)) &&
      self->sample.part != EMBER_NONE)
    return;
  self->sample.part =
      ember_builder_add_part(self->builder, last.length > 0 ? last : EMBER_TEXT("all"));
  part = ember_builder_get_part(self->builder, self->sample.part);
  part->pid = header->pid;
  part->thread = header->tid;
  part->thread_name = ember_builder_intern(self->builder, header->command);
  /* By default perf prints no pid. Then the command is all that tells processes apart. */
  if (header->pid == header->tid || header->pid == 0)
    part->process_name = part->thread_name;

  name = g_string_new_len(header->command.data, (gssize) header->command.length);
  if (name->len > 0 && header->ids.length > 0)
    g_string_append_printf(name, " (%.*s)", (int) header->ids.length, header->ids.data);
  part->name = ember_builder_intern(self->builder, (EmberText){ name->str, name->len });
}

static gboolean
is_in_sample(const Perf *self)
{
  return self->state != BETWEEN_SAMPLES && self->state != SKIPPING;
}

static void
end_sample(Perf *self)
{
  if (is_in_sample(self)) {
    if (self->frame_is_from_header)
      ember_builder_get_profile(self->builder)->features |= EMBER_HAS_RUNTIME_ADDRESSES;
    self->has_frames |= !ember_perf_stack_is_empty(self->stack);
    self->costs[self->samples_event] = 1;
    self->costs[self->event] = self->period;
    self->sample.node = ember_perf_stack_take_node(self->stack);
    self->sample.n_costs = MAX(self->event, self->samples_event) + 1;
    if (self->event_is_time)
      ember_builder_add_periodic_sample(self->builder, &self->sample, self->event, self->period);
    else
      ember_builder_add_sample(self->builder, &self->sample);
    if (self->event_has_period)
      ember_builder_count_samples(self->builder, self->event, 1);
    self->costs[self->event] = self->costs[self->samples_event] = 0;
  }
  self->state = BETWEEN_SAMPLES;
}

static void
drop_cut_sample(Perf *self)
{
  ember_reader_warn(self->reader, _("the file ends in the middle of a sample, which was skipped"));
  ember_perf_stack_discard(self->stack);
  self->state = SKIPPING;
}

/* A last line without a line break is whole if it has all that the lines before it had. */
static gboolean
is_cut_header(const Perf *self, const EmberPerfHeader *header)
{
  return ember_stream_line_was_cut(self->reader->stream) &&
         ((self->has_frames && header->frame.length == 0) ||
          (self->event_name->len > 0 && header->event.length == 0));
}

static void
begin_sample(Perf *self, const EmberPerfHeader *header)
{
  end_sample(self);
  if (header->is_bookkeeping) {
    self->state = SKIPPING;
    return;
  }
  if (is_cut_header(self, header)) {
    drop_cut_sample(self);
    return;
  }
  if (header->overflows)
    ember_builder_fail(self->builder, EMBER_ERROR_OVERFLOW,
                       _("a period is more than 64 bits can hold"));
  select_event(self, header);
  select_part(self, header);
  self->period = header->period >= 0 ? header->period : 1;
  if (header->time != EMBER_NO_TIME) {
    self->sample.timed = TRUE;
    self->sample.start = self->sample.end = header->time;
  }
  self->frame_is_from_header =
      header->frame.length > 0 && ember_perf_stack_push(self->stack, header->frame);
  self->state = self->frame_is_from_header ? AFTER_FRAME : AFTER_HEADER;
}

static void
begin_bare_sample(Perf *self, EmberText line)
{
  EmberPerfHeader header;

  ember_perf_parse_bare_header(line, &header);
  begin_sample(self, &header);
}

static void
read_comment(Perf *self, EmberText line)
{
  static const char *const noted[] = { "captured on", "hostname", "os release", "arch", "cpudesc" };
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  EmberText value = ember_text_drop(line, 1);
  const EmberText key = ember_text_trim(ember_text_take_until(&value, ':'));

  value = ember_text_trim(value);
  if (ember_text_is(key, "cmdline")) {
    profile->command = ember_builder_intern(self->builder, value);
  } else if (ember_text_is(key, "perf version")) {
    g_autofree char *producer = g_strdup_printf("perf %.*s", (int) value.length, value.data);

    profile->producer = ember_builder_intern(self->builder, ember_text(producer));
  }
  for (gsize i = 0; i < G_N_ELEMENTS(noted); i++) {
    if (ember_text_is(key, noted[i]))
      ember_builder_add_note(self->builder, key, value);
  }
}

static gboolean
read_frame(Perf *self, EmberText line)
{
  EmberPerfFrame frame;

  if (G_UNLIKELY(!is_in_sample(self) || self->frame_is_from_header)) {
    if (!ember_perf_parse_frame(line, &frame))
      return FALSE;
    if (self->state == BETWEEN_SAMPLES && self->headers == HEADERS_NONE)
      begin_bare_sample(self, (EmberText){ line.data, 0 });
    if (self->state == BETWEEN_SAMPLES)
      ember_reader_warn(self->reader, _("skipped frames that belong to no sample"));
    if (!is_in_sample(self)) {
      self->state = SKIPPING;
      return TRUE;
    }
    /* With a call chain, what stood on the header's line was a data address. */
    ember_perf_stack_discard(self->stack);
    self->frame_is_from_header = FALSE;
  }
  if (!ember_perf_stack_push(self->stack, line))
    return FALSE;
  self->state = AFTER_FRAME;
  return TRUE;
}

static gboolean
read_source(Perf *self, EmberText line)
{
  EmberPerfSource source;

  if (self->state != AFTER_FRAME || !ember_perf_parse_source(line, &source))
    return FALSE;
  /* Of a line number at the very end, digits may be missing. */
  if (ember_stream_line_was_cut(self->reader->stream))
    source.line = 0;
  ember_perf_stack_set_source(self->stack, &source);
  self->state = AFTER_SOURCE;
  return TRUE;
}

/* Where the next header is known by itself, a stray blank line need not part one from its frames.
 */
static void
read_separator(Perf *self)
{
  if (self->state != AFTER_HEADER || self->headers != HEADERS_FULL)
    end_sample(self);
}

static void
read_data_line(Perf *self, EmberText line)
{
  const gboolean expects_frame = is_in_sample(self) && !self->frame_is_from_header;

  if (self->headers == HEADERS_BARE && !expects_frame) {
    begin_bare_sample(self, line);
    return;
  }
  if (read_frame(self, line) || self->state == SKIPPING)
    return;
  if (ember_stream_line_was_cut(self->reader->stream) && expects_frame) {
    drop_cut_sample(self);
    return;
  }
  self->reader->n_rejected_lines++;
  if (self->sample.part == EMBER_NONE)
    ember_reader_advise(self->reader, _("skipped a line before the first sample"));
  else
    ember_reader_warn(self->reader, _("skipped a line that is neither a sample nor a frame"));
}

/* perf says so in a record, "PERF_RECORD_LOST lost 12", and on standard error, "Processed 90 events
 * and lost 2 chunks!". */
static void
report_losses(Perf *self, EmberText line)
{
  const char *lost = memmem(line.data, line.length, " lost ", strlen(" lost "));
  const EmberText rest =
      lost != NULL ? ember_text_between(lost + 1, line.data + line.length) : EMBER_TEXT("lost");

  ember_reader_warn(self->reader, _("perf could not keep up, so samples are missing (“%.*s”)"),
                    (int) MIN(rest.length, 40), rest.data);
}

static void
read_header(Perf *self, EmberText line, const EmberPerfHeader *header)
{
  if (header->is_bookkeeping && ember_text_contains(line, "PERF_RECORD_LOST"))
    report_losses(self, line);
  begin_sample(self, header);
}

/* After a call chain, other fields may stand where the blank line would be. */
static gboolean
ends_call_chain(const Perf *self, EmberText line)
{
  return is_in_sample(self) && !self->frame_is_from_header && ember_perf_is_last_fields(line);
}

/* Any line but a frame as perf prints it. Indentation proves nothing here. */
static void
read_other_line(Perf *self, EmberText line)
{
  EmberPerfHeader header;

  if (is_separator(line))
    read_separator(self);
  else if (is_comment(line))
    read_comment(self, line);
  else if (parse_header(self, line, &header))
    read_header(self, line, &header);
  else if (ends_call_chain(self, line))
    end_sample(self);
  else if (ember_text_has_prefix(line, "Processed ") && ember_text_contains(line, " lost "))
    report_losses(self, line);
  else if (!read_source(self, line))
    read_data_line(self, line);
}

static gboolean
read_perf(EmberReader *reader, GError **error)
{
  const EmberText head = ember_stream_peek(reader->stream, SURVEYED_BYTES);
  const Survey survey = survey_head(head);
  g_autoptr(GString) event_name = g_string_new(NULL);
  g_autoptr(GString) thread_text = g_string_new(NULL);
  Perf self = {
    .reader = reader,
    .builder = reader->builder,
    .headers = choose_headers(&survey),
    .has_complete_headers = survey.n_complete_headers > 0,
    .stack = ember_perf_stack_new(reader->builder, reader->options->symbols.fold_inlined),
    .sample = { .part = EMBER_NONE, .costs = self.costs },
    .event = EMBER_NONE,
    .event_name = event_name,
    .thread_text = thread_text,
  };
  EmberText line;

  add_first_events(&self, head);
  while (ember_stream_next_line(reader->stream, &line)) {
    if (G_UNLIKELY(line.data[0] != '\t' || !read_frame(&self, line)))
      read_other_line(&self, ember_text_trim_end(line));
  }
  if (ember_stream_line_was_cut(reader->stream) && self.state == AFTER_FRAME &&
      ember_perf_stack_ends_short(self.stack))
    drop_cut_sample(&self);
  end_sample(&self);
  ember_perf_stack_free(self.stack);
  return TRUE;
}

static gboolean
sniff_perf(EmberText head)
{
  const Survey survey = survey_head(head);
  const guint n_frames = survey.n_tabbed_frames + survey.n_bare_samples;

  if (ember_text_breaks_at_cr(head))
    return FALSE;
  if (ember_text_has_prefix(head, "# ========") && ember_text_contains(head, "\n# captured on"))
    return TRUE;
  if (survey.n_complete_headers > 0)
    return 4 * (survey.n_headers + n_frames) + survey.n_frames >= survey.n_others;
  /* A padded hex number is little evidence, so then nearly all lines must fit. */
  if (survey.n_headers == 0)
    return survey.n_tabbed_frames > 0
               ? n_frames >= survey.n_frames + survey.n_others
               : n_frames > 0 && n_frames >= 10 * (survey.n_frames + survey.n_others);
  return survey.n_sure_headers + n_frames + survey.n_frames > 0 &&
         survey.n_headers + survey.n_tabbed_frames >= 2 * survey.n_others;
}

static gssize
find_perf_split(EmberText window)
{
  const char *start = window.data;
  EmberPerfHeader header;

  ember_text_take_until(&window, '\n');
  while (window.length > 0) {
    const EmberText line = ember_text_take_until(&window, '\n');

    if (window.length > 0 && line.data[0] != '\t' && !is_comment(line) &&
        ember_perf_parse_header(line, &header) && header.ids.length > 0)
      return line.data - start;
  }
  return -1;
}

const EmberFormat ember_format_perf = {
  .id = "perf",
  .title = N_("perf script"),
  .sniff = sniff_perf,
  .read = read_perf,
  .find_split = find_perf_split,
};
