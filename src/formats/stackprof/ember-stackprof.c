/* stackprof's results as JSON. "raw" is one flat list of runs of equal samples: a depth, that many
 * frame ids from the root, and a count. "raw_lines" has the same shape with lines for the ids, and
 * "raw_timestamp_deltas" has the microseconds before each sample. Members come in any order. */
#include "ember-decimal.h"
#include "ember-draft.h"
#include "ember-json-numbers.h"
#include "ember-limits.h"
#include "ember-trail.h"

#include <glib/gi18n.h>

typedef struct {
  gint64 id;
  guint32 function; /* EMBER_NONE until "frames" describes it */
} Frame;

typedef struct {
  guint32 node;
  guint32 count;
} Run;

/* "raw" or "raw_lines", with the stacks in a tree. */
typedef struct {
  EmberDraft stacks;
  GArray *runs;
} RunList;

typedef enum {
  MODE_OTHER,
  MODE_WALL,
  MODE_OBJECT,
} Mode;

typedef struct {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberJson *json;
  Mode mode;
  gint64 interval;
  gint64 n_stated; /* samples */

  GArray *frames;
  EmberIdTable frame_index;
  RunList raw;
  RunList lines;
  GArray *deltas; /* guint32 */

  guint32 n_events;
  EmberTrail trail;
  GArray *path; /* locations, innermost first */
} Stackprof;

static gboolean
is_frame(guint32 index, gconstpointer id, gconstpointer frames)
{
  return ((const Frame *) frames)[index].id == *(const gint64 *) id;
}

static guint32
add_frame(Stackprof *self, gint64 id)
{
  const guint32 hash = ember_hash_pair((guint64) id, 0);
  const guint32 index =
      ember_id_table_find(&self->frame_index, hash, is_frame, &id, self->frames->data);

  if (index != EMBER_NONE)
    return index;
  ember_id_table_insert(&self->frame_index, hash, self->frames->len);
  g_array_append_vals(self->frames, &(Frame){ id, EMBER_NONE }, 1);
  self->reader->held += sizeof(Frame) + sizeof(EmberIdSlot);
  return self->frames->len - 1;
}

static void
read_frames(Stackprof *self)
{
  const EmberJsonValue *frame;

  while ((frame = ember_json_next_value(self->json)) != NULL) {
    const EmberText file = ember_json_text(ember_json_get(frame, "file"));
    const EmberFunctionText function = {
      .name = ember_json_text(ember_json_get(frame, "name")),
      .file = ember_text_is(file, "<cfunc>") ? EMBER_TEXT("") : file,
      .line = ember_json_position(ember_json_get(frame, "line")),
    };
    gint64 id;

    if (ember_decimal_parse(frame->key, 0, &id)) {
      const guint32 index = add_frame(self, id);

      g_array_index(self->frames, Frame, index).function =
          ember_builder_add_function(self->builder, &function);
    }
  }
}

/* Reads one run, after its depth. Returns FALSE once the list has ended. */
static gboolean
read_run(Stackprof *self, RunList *list, guint32 depth)
{
  const EmberJsonValue *value = NULL;
  Run run = { EMBER_ROOT };

  for (guint32 i = 0; (value = ember_json_next_value(self->json)) != NULL && i < depth; i++) {
    const guint32 key = list == &self->lines ? ember_json_position(value)
                                             : add_frame(self, ember_json_int(value, -1));

    run.node = ember_draft_add_node(&list->stacks, run.node, key);
  }
  run.count = ember_json_index(value);
  if (run.count == EMBER_NONE) {
    ember_reader_warn(self->reader, _("skipped a stack that has no count"));
    run.count = 0;
  }
  g_array_append_val(list->runs, run);
  self->reader->held += sizeof run;
  return value != NULL;
}

static void
read_runs(Stackprof *self, RunList *list)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(self->json)) != NULL) {
    const guint32 depth = ember_json_index(value);

    if (depth >= EMBER_MAX_DEPTH) {
      ember_reader_warn(self->reader, _("skipped the stacks after one whose depth is wrong"));
      ember_json_leave(self->json);
      return;
    }
    if (!read_run(self, list, depth))
      return;
  }
}

static void
read_deltas(Stackprof *self)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(self->json)) != NULL) {
    const gint64 stated = ember_json_int(value, 0);
    const guint32 delta = (guint32) CLAMP(stated, 0, G_MAXUINT32);

    g_array_append_val(self->deltas, delta);
    self->reader->held += sizeof delta;
  }
}

static void
read_mode(Stackprof *self)
{
  const EmberText mode = ember_json_text(ember_json_read(self->json));

  if (ember_text_is(mode, "wall"))
    self->mode = MODE_WALL;
  else if (ember_text_is(mode, "object"))
    self->mode = MODE_OBJECT;
  ember_builder_add_note(self->builder, EMBER_TEXT("mode"), mode);
}

static void
read_member(Stackprof *self, EmberText key)
{
  EmberJson *json = self->json;

  if (ember_text_is(key, "mode")) {
    read_mode(self);
  } else if (ember_text_is(key, "interval")) {
    self->interval = ember_json_position(ember_json_read(json));
  } else if (ember_text_is(key, "samples")) {
    self->n_stated = ember_json_position(ember_json_read(json));
  } else if (ember_text_is(key, "frames")) {
    if (ember_json_enter_object(json))
      read_frames(self);
  } else if (ember_text_is(key, "raw")) {
    if (ember_json_enter_array(json))
      read_runs(self, &self->raw);
  } else if (ember_text_is(key, "raw_lines")) {
    ember_builder_get_profile(self->builder)->features |= EMBER_HAS_LINES;
    if (ember_builder_keeps(self->builder, EMBER_KEEP_POSITIONS) && ember_json_enter_array(json))
      read_runs(self, &self->lines);
  } else if (ember_text_is(key, "raw_timestamp_deltas") && ember_json_enter_array(json)) {
    read_deltas(self);
  }
}

static guint32
add_location(const Stackprof *self, guint32 frame, guint32 line)
{
  const guint32 function = g_array_index(self->frames, Frame, frame).function;

  if (function != EMBER_NONE)
    return ember_builder_add_location_at(self->builder, function, EMBER_TEXT(""), line, 0);
  ember_reader_warn(self->reader, _("a stack has a frame that the file does not describe"));
  return ember_builder_add_unknown_location(self->builder);
}

static guint32
add_stack(Stackprof *self, guint run)
{
  const EmberPathNode *frames = self->raw.stacks.nodes.nodes;
  const EmberPathNode *lines = self->lines.stacks.nodes.nodes;
  guint32 line =
      run < self->lines.runs->len ? g_array_index(self->lines.runs, Run, run).node : EMBER_ROOT;

  g_array_set_size(self->path, 0);
  for (guint32 frame = g_array_index(self->raw.runs, Run, run).node; frame != EMBER_ROOT;
       frame = frames[frame].parent) {
    const guint32 location =
        add_location(self, frames[frame].key, line != EMBER_ROOT ? lines[line].key : 0);

    g_array_append_val(self->path, location);
    if (line != EMBER_ROOT)
      line = lines[line].parent;
  }
  ember_trail_restart(&self->trail);
  for (guint i = self->path->len; i-- > 0;)
    ember_trail_step(&self->trail, self->builder, g_array_index(self->path, guint32, i));
  return ember_trail_get_node(&self->trail);
}

/* The mode "cpu" gets no time: the kernel may signal less often than the interval asks. */
static void
add_events(Stackprof *self, gboolean is_timed)
{
  ember_builder_add_event(self->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
  if (self->mode == MODE_WALL)
    ember_builder_add_event(self->builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  else if (self->mode == MODE_OBJECT)
    ember_builder_add_event(self->builder, EMBER_TEXT("allocations"), EMBER_UNIT_COUNT);

  EmberProfile *profile = ember_builder_get_profile(self->builder);

  self->n_events = profile->n_events;
  if (self->mode == MODE_WALL)
    profile->events[1].elapses = is_timed;
  for (guint32 i = 0; self->mode == MODE_OBJECT && self->interval <= 1 && i < self->n_events; i++)
    profile->events[i].accuracy = EMBER_ACCURACY_EXACT;
}

/* Adds @count samples that each stand for one interval. */
static void
add_intervals(const Stackprof *self, EmberSample sample, gint64 count)
{
  const gint64 weight = MAX(self->interval, 1) * (self->mode == MODE_WALL ? 1000 : 1);
  gint64 costs[] = { count, 0 };

  if (__builtin_mul_overflow(count, weight, &costs[1]))
    ember_builder_fail_overflow(self->builder);
  sample.costs = costs;
  sample.n_costs = self->n_events;
  if (count > 0)
    ember_builder_add_sample(self->builder, &sample);
}

/* A sample of the wall clock lasts for its delta, as Ruby puts off samples while C code runs. */
static void
add_timed(const Stackprof *self, guint32 node, guint32 delta, gint64 *time)
{
  const gint64 costs[] = { 1, delta * G_GINT64_CONSTANT(1000) };
  EmberSample sample = { .node = node, .timed = TRUE, .start = *time };

  if (__builtin_add_overflow(*time, costs[1], time))
    ember_builder_fail_overflow(self->builder);
  if (self->mode == MODE_WALL) {
    sample.costs = costs;
    sample.n_costs = G_N_ELEMENTS(costs);
    sample.end = *time;
    ember_builder_add_sample(self->builder, &sample);
  } else {
    sample.start = *time;
    add_intervals(self, sample, 1);
  }
}

static void
add_samples(Stackprof *self)
{
  const guint32 *delta = (const guint32 *) self->deltas->data;
  gint64 n_samples = 0;
  gint64 time = 0;

  for (guint i = 0; i < self->raw.runs->len; i++)
    n_samples += g_array_index(self->raw.runs, Run, i).count;

  const gboolean is_timed = n_samples == self->deltas->len;

  add_events(self, is_timed);
  ember_builder_add_part(self->builder, EMBER_TEXT(""));
  for (guint i = 0; i < self->raw.runs->len && ember_stream_check(self->reader->stream); i++) {
    const guint32 count = g_array_index(self->raw.runs, Run, i).count;
    const guint32 node = add_stack(self, i);

    for (guint32 n_added = 0; is_timed && n_added < count; n_added++)
      add_timed(self, node, *delta++, &time);
    if (!is_timed)
      add_intervals(self, (EmberSample){ .node = node }, count);
  }
  /* A sample that found no Ruby frame is counted but not listed. */
  if (!ember_json_is_broken(self->json))
    add_intervals(self, (EmberSample){ .timed = is_timed, .start = time },
                  self->n_stated - n_samples);
}

static void
run_list_init(RunList *self, EmberReader *reader)
{
  ember_draft_init(&self->stacks, reader);
  self->runs = g_array_new(FALSE, FALSE, sizeof(Run));
}

static void
stackprof_clear(Stackprof *self)
{
  g_array_unref(self->frames);
  ember_id_table_clear(&self->frame_index);
  ember_draft_clear(&self->raw.stacks);
  g_array_unref(self->raw.runs);
  ember_draft_clear(&self->lines.stacks);
  g_array_unref(self->lines.runs);
  g_array_unref(self->deltas);
  ember_trail_clear(&self->trail);
  g_array_unref(self->path);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Stackprof, stackprof_clear)

static gboolean
read_stackprof(EmberReader *reader, GError **error)
{
  g_auto(Stackprof) self = {
    .reader = reader,
    .builder = reader->builder,
    .json = reader->json,
    .frames = g_array_new(FALSE, FALSE, sizeof(Frame)),
    .deltas = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .path = g_array_new(FALSE, FALSE, sizeof(guint32)),
  };
  EmberText key;

  run_list_init(&self.raw, reader);
  run_list_init(&self.lines, reader);
  if (ember_json_enter_object(self.json)) {
    while (ember_json_next_member(self.json, &key))
      read_member(&self, key);
  }
  if (self.raw.runs->len == 0 && self.n_stated > 0)
    return ember_reader_fail(reader, error, EMBER_ERROR_UNSUPPORTED,
                             _("it has no stacks. Record again with “raw: true”, or convert its "
                               "call graph with “stackprof --callgrind”."));
  add_samples(&self);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "gc_samples") || ember_text_is(key, "missed_samples") ||
         ember_text_is(key, "raw_timestamp_deltas");
}

const EmberFormat ember_format_stackprof = {
  .id = "stackprof",
  .title = "stackprof",
  .claims_member = claims_member,
  .read = read_stackprof,
};
