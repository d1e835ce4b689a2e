/* The stacks that bcc's profile, offcputime, offwaketime, wakeuptime and stackcount print. A record
 * is its frames, mostly a line that names the process, and a count. Only the tool's heading says
 * what is counted. */
#include "ember-decimal.h"
#include "ember-stack-counts.h"
#include "ember-words.h"

#include <glib/gi18n.h>

#define MAX_LINES_BEFORE_HEADING 20U

typedef struct {
  const char *verb; /* two words of its heading */
  const char *word;
  const char *event;
  const char *unit;
  int power; /* from its counts to the unit */
  EmberAccuracy accuracy;
} Tool;

static const Tool tools[] = {
  { "Sampling", "stack", "samples", EMBER_UNIT_SAMPLES, 0, EMBER_ACCURACY_SAMPLED },
  { "Tracing", "(us)", "off-cpu", EMBER_UNIT_NANOSECONDS, 3, EMBER_ACCURACY_MEASURED },
  { "Tracing", "functions", "calls", EMBER_UNIT_COUNT, 0, EMBER_ACCURACY_EXACT },
};

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberStackCounts stacks;
  const Tool *tool;
  gboolean has_begun; /* the record at hand has a line */
  guint32 part;       /* of the record at hand; EMBER_NONE until it names a process */
} Bcc;

typedef struct {
  EmberText name;
  EmberText pid; /* may be empty */
} Process;

static const Tool *
find_tool(EmberText line)
{
  for (gsize i = 0; i < G_N_ELEMENTS(tools); i++) {
    if (ember_text_contains(line, tools[i].verb) && ember_text_contains(line, tools[i].word))
      return &tools[i];
  }
  return NULL;
}

/* Takes a last word such as "(12)" off @line, and returns its digits; else they are empty. */
static EmberText
take_pid(EmberText *line, const char *open, const char *close)
{
  EmberText rest = *line;
  EmberText word = ember_text_take_last_word(&rest);

  if (!ember_text_strip_suffix(&word, close) || !ember_text_has_prefix(word, open) ||
      !ember_text_is_digits(ember_text_drop(word, strlen(open))))
    return (EmberText){ 0 };
  *line = rest;
  return ember_text_drop(word, strlen(open));
}

/* "-  shop (12)", "target:  shop 12", "waker:  shop" or "shop [12]". */
static gboolean
parse_process(EmberText line, Process *process)
{
  EmberText rest = line;
  const EmberText first = ember_text_take_word(&rest);
  const gboolean has_role = ember_text_is(first, "target:") || ember_text_is(first, "waker:");

  if (has_role) {
    process->pid = take_pid(&rest, "", "");
  } else if (ember_text_is(first, "-")) {
    process->pid = take_pid(&rest, "(", ")");
  } else {
    rest = line;
    process->pid = take_pid(&rest, "[", "]");
  }
  process->name = ember_text_trim(rest);
  if (process->name.length > 2 && ember_text_has_prefix(process->name, "b'") &&
      ember_text_strip_suffix(&process->name, "'"))
    process->name = ember_text_drop(process->name, 2);
  return has_role || process->pid.length > 0;
}

static guint32
add_part(const Bcc *self, const Process *process)
{
  g_autofree char *key =
      g_strdup_printf("%.*s %.*s", (int) process->pid.length, process->pid.data ?: "",
                      (int) process->name.length, process->name.data ?: "");
  const guint32 part = ember_builder_add_part(self->builder, ember_text(key));
  EmberPartInfo *info = ember_builder_get_part(self->builder, part);

  info->program = info->process_name = ember_builder_intern(self->builder, process->name);
  if (process->pid.length > 0)
    ember_decimal_parse(process->pid, 0, &info->pid);
  return part;
}

static void
add_record(Bcc *self, EmberText count)
{
  const guint32 event =
      ember_builder_add_event(self->builder, ember_text(self->tool->event), self->tool->unit);

  ember_builder_get_profile(self->builder)->events[event].accuracy = self->tool->accuracy;
  if (self->part == EMBER_NONE)
    self->part = add_part(self, &(Process){ 0 });
  ember_stack_counts_add(&self->stacks, self->part, event, count, self->tool->power);
  self->part = EMBER_NONE;
}

static void
read_record_line(Bcc *self, EmberText line)
{
  const gboolean is_first = !self->has_begun;
  Process process;

  self->has_begun = !ember_text_is_digits(line);
  if (!self->has_begun) {
    add_record(self, line);
  } else if (parse_process(line, &process)) {
    /* The part is the process that a record ends with. offwaketime begins with the waker, and
     * wakeuptime with the target. */
    if (is_first && ember_text_has_prefix(line, "waker:"))
      self->stacks.is_waker = TRUE;
    else if (!is_first || !ember_text_has_prefix(line, "target:"))
      self->part = add_part(self, &process);
  } else if (line.data[0] == '-' && ember_text_has_suffix(line, "-")) {
    /* One dash or two part the kernel from the user, and two columns the waker from its target. */
    if (line.length > 2)
      self->stacks.is_waker = FALSE;
  } else {
    ember_stack_counts_push(&self->stacks, line);
  }
}

/* The "12:00:01" of stackcount -T. */
static gboolean
is_time_of_day(EmberText line)
{
  return line.length == 8 && line.data[2] == ':' && line.data[5] == ':';
}

static void
read_other_line(Bcc *self, EmberText line)
{
  if (find_tool(line) != NULL)
    self->tool = find_tool(line);
  else if (ember_text_has_prefix(line, "WARNING: hash table full"))
    ember_reader_warn(self->reader, _("the tool's table was full, so counts are missing. Record "
                                      "again with a larger --hash-storage-size"));
  else if (ember_text_has_prefix(line, "WARNING: ") && ember_text_contains(line, " stack traces "))
    ember_reader_advise(self->reader, _("the tool could not keep all stacks. Record again with a "
                                        "larger --stack-storage-size"));
  else if (!ember_text_is(line, "^C") && !ember_text_is(line, "Detaching...") &&
           !is_time_of_day(line))
    ember_stack_counts_skip_line(&self->stacks);
}

static gboolean
read_bcc(EmberReader *reader, GError **error)
{
  Bcc self = { reader, reader->builder, .tool = &tools[0], .part = EMBER_NONE };
  EmberText line;

  ember_stack_counts_init(&self.stacks, reader, ember_parse_bpf_frame);
  while (ember_stream_next_line(reader->stream, &line)) {
    const EmberText words = ember_text_trim(line);

    if (words.length > 0 && words.data != line.data) {
      read_record_line(&self, words);
    } else if (words.length > 0) {
      ember_stack_counts_drop(&self.stacks);
      self.part = EMBER_NONE;
      self.has_begun = FALSE;
      read_other_line(&self, words);
    }
  }
  ember_stack_counts_drop(&self.stacks);
  ember_stack_counts_clear(&self.stacks);
  return TRUE;
}

static gboolean
is_frame_and_count(EmberText before, EmberText count)
{
  return ember_text_is_digits(count);
}

static gboolean
is_process_and_count(EmberText before, EmberText count)
{
  Process process;

  return ember_text_is_digits(count) && parse_process(before, &process);
}

static gboolean
sniff_bcc(EmberText head)
{
  EmberText rest = head;

  for (guint i = 0; i <= MAX_LINES_BEFORE_HEADING && rest.length > 0; i++) {
    if (find_tool(ember_text_take_until(&rest, '\n')) != NULL)
      return ember_sniff_indented_records(head, is_frame_and_count);
  }
  return ember_sniff_indented_records(head, is_process_and_count);
}

const EmberFormat ember_format_bcc = {
  .id = "bcc",
  .title = "bcc",
  .recording_advice = N_("Build with -fno-omit-frame-pointer, and end the tool while the program "
                         "is still running."),
  .sniff = sniff_bcc,
  .read = read_bcc,
};
