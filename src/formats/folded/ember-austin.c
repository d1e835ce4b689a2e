/* Austin's text output: folded stacks under a header of "# key: value" lines. A line is
 *
 *   P<pid>;T<thread>;FILE:FUNCTION:LINE;… METRIC
 *
 * The metric is microseconds, or in memory mode a change in bytes, or in full mode
 * "TIME,IDLE,BYTES".
 */
#include "ember-accuracy.h"
#include "ember-decimal.h"
#include "ember-limits.h"
#include "ember-memo.h"
#include "ember-reader.h"
#include "ember-trail.h"
#include "ember-words.h"

#include <glib/gi18n.h>

typedef enum {
  METRIC_TIME,
  METRIC_CPU,
  METRIC_ALLOCATED,
  METRIC_RELEASED,
  N_METRICS,
} Metric;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  gboolean is_memory_mode;
  guint32 events[N_METRICS]; /* each plus one; 0 until it has a cost */
  EmberMemo locations;
  EmberTrail trail;
} Austin;

static void
read_header_line(Austin *self, EmberText value)
{
  const EmberText key = ember_text_trim(ember_text_take_until(&value, ':'));

  value = ember_text_trim(value);
  if (ember_text_is(key, "austin")) {
    g_autofree char *producer = g_strdup_printf("Austin %.*s", (int) value.length, value.data);

    ember_builder_get_profile(self->builder)->producer =
        ember_builder_intern(self->builder, ember_text(producer));
  } else if (value.length > 0) {
    ember_builder_add_note(self->builder, key, value);
  }
  if (ember_text_is(key, "mode"))
    self->is_memory_mode = ember_text_is(value, "memory");
}

static gboolean
parse_metrics(const Austin *self, EmberText text, gint64 metrics[N_METRICS])
{
  const EmberText first = ember_text_take_until(&text, ',');
  const gboolean is_full = text.length > 0;
  const EmberText idle = ember_text_take_until(&text, ',');
  gint64 bytes = 0;

  if ((is_full || !self->is_memory_mode) &&
      !(ember_text_is_digits(first) && ember_decimal_parse(first, 3, &metrics[METRIC_TIME])))
    return FALSE;
  if ((is_full || self->is_memory_mode) &&
      (!ember_decimal_parse(is_full ? text : first, 0, &bytes) || bytes == G_MININT64))
    return FALSE;
  metrics[METRIC_CPU] = ember_text_is(idle, "0") ? metrics[METRIC_TIME] : 0;
  metrics[METRIC_ALLOCATED] = MAX(bytes, 0);
  metrics[METRIC_RELEASED] = MAX(-bytes, 0);
  return TRUE;
}

/* Takes "P41;T0:41;" off @line, where 0 is the interpreter. Older versions leave that out. */
static guint32
take_part(Austin *self, EmberText *line)
{
  const EmberText process = ember_text_take_until(line, ';');
  const EmberText thread = ember_text_take_until(line, ';');
  const guint32 n_before = ember_builder_get_profile(self->builder)->n_parts;
  guint32 part;

  if (!ember_text_has_prefix(process, "P") || !ember_text_has_prefix(thread, "T"))
    return EMBER_NONE;
  part = ember_builder_add_part(self->builder,
                                ember_text_between(process.data, thread.data + thread.length));
  if (part == n_before) {
    EmberPartInfo *info = ember_builder_get_part(self->builder, part);
    EmberText id = ember_text_drop(thread, 1);

    if (ember_text_contains(id, ":"))
      ember_text_take_until(&id, ':');
    ember_decimal_parse(ember_text_drop(process, 1), 0, &info->pid);
    if (!ember_text_is_digits(id) || !ember_decimal_parse(id, 0, &info->thread))
      info->name = ember_builder_intern(self->builder, thread);
  }
  return part;
}

static guint32
add_location(const Austin *self, EmberText frame)
{
  const char *colon = memrchr(frame.data, ':', frame.length);
  const char *end = frame.data + frame.length;
  EmberFunctionText function = { .name = frame };
  gint64 line = 0;

  if (ember_text_is(frame, ":INVALID:"))
    return ember_builder_add_unknown_location(self->builder);
  if (ember_text_is(frame, ":GC:")) {
    function.name = EMBER_TEXT("(garbage collector)");
  } else if (colon != NULL) {
    /* A path on Windows has a colon after its drive. */
    const gsize drive = frame.length > 2 && frame.data[2] == '\\' ? 2 : 0;

    if (ember_decimal_parse(ember_text_between(colon + 1, end), 0, &line))
      end = colon;
    colon =
        frame.data + drive < end ? memchr(frame.data + drive, ':', end - frame.data - drive) : NULL;
    function.name = ember_text_between(colon != NULL ? colon + 1 : frame.data, end);
    function.file = ember_text_between(frame.data, colon != NULL ? colon : frame.data);
  }
  return ember_builder_add_location_at(self->builder,
                                       ember_builder_add_function(self->builder, &function),
                                       EMBER_TEXT(""), ember_to_position(line), 0);
}

static guint32
add_stack(Austin *self, EmberText frames)
{
  ember_trail_restart(&self->trail);
  while (frames.length > 0 &&
         ember_builder_has_room(self->builder, self->trail.depth, &ember_limit_depth)) {
    const EmberText frame = ember_text_take_until(&frames, ';');
    guint32 *location;

    /* With --alt-format, the line is a frame of its own. */
    if (frame.length == 0 ||
        (frame.data[0] == 'L' && ember_text_is_digits(ember_text_drop(frame, 1))))
      continue;
    location = ember_memo_lookup(&self->locations, frame);
    if (*location == EMBER_NONE)
      *location = add_location(self, frame);
    ember_trail_step(&self->trail, self->builder, *location);
  }
  return ember_trail_get_node(&self->trail);
}

static void
add_sample(Austin *self, guint32 part, guint32 node, const gint64 metrics[N_METRICS])
{
  static const char *const names[N_METRICS] = { "time", "cpu", "allocated", "released" };
  gint64 costs[N_METRICS] = { 0 };

  for (Metric metric = 0; metric < N_METRICS; metric++) {
    if (metrics[metric] == 0)
      continue;
    if (self->events[metric] == 0)
      self->events[metric] =
          1 +
          ember_builder_add_event(self->builder, ember_text(names[metric]),
                                  metric <= METRIC_CPU ? EMBER_UNIT_NANOSECONDS : EMBER_UNIT_BYTES);
    costs[self->events[metric] - 1] = metrics[metric];
    ember_builder_count_samples(self->builder, self->events[metric] - 1, 1);
  }
  ember_builder_add_sample(
      self->builder,
      &(EmberSample){ .part = part, .node = node, .costs = costs, .n_costs = N_METRICS });
}

static void
read_sample(Austin *self, EmberText line)
{
  gint64 metrics[N_METRICS] = { 0 };
  guint32 part = EMBER_NONE;

  if (parse_metrics(self, ember_text_take_last_word(&line), metrics)) {
    line = ember_text_trim_end(line);
    part = take_part(self, &line);
  }
  if (part != EMBER_NONE) {
    add_sample(self, part, add_stack(self, line), metrics);
  } else {
    self->reader->n_rejected_lines++;
    ember_reader_warn(self->reader, _("skipped a line that is not one of Austin's samples"));
  }
}

static gboolean
read_austin(EmberReader *reader, GError **error)
{
  Austin self = { .reader = reader, .builder = reader->builder };
  EmberText line;

  while (ember_stream_next_line(reader->stream, &line)) {
    line = ember_text_trim(line);
    if (ember_text_has_prefix(line, "#"))
      read_header_line(&self, ember_text_drop(line, 1));
    else if (line.length > 0)
      read_sample(&self, line);
  }
  for (Metric metric = N_METRICS; metric-- > 0;) {
    if (self.events[metric] != 0)
      ember_builder_get_profile(self.builder)->default_event = self.events[metric] - 1;
  }
  ember_memo_clear(&self.locations);
  ember_trail_clear(&self.trail);
  return TRUE;
}

/* The program's own output may come first. */
static gboolean
sniff_austin(EmberText head)
{
  while (head.length > 0) {
    const EmberText line = ember_text_trim_start(ember_text_take_until(&head, '\n'));

    if (ember_text_has_prefix(line, "# austin: "))
      return !ember_text_breaks_at_cr(line);
  }
  return FALSE;
}

const EmberFormat ember_format_austin = {
  .id = "austin",
  .title = "Austin",
  .sniff = sniff_austin,
  .read = read_austin,
};
