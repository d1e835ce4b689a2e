/* speedscope's own format: one table of frames, and profiles that are lists of stacks with their
 * weights, or of the moments at which frames open and close. Each profile is a part. */
#include "ember-decimal.h"
#include "ember-dotnet.h"
#include "ember-draft.h"
#include "ember-json-numbers.h"
#include "ember-limits.h"
#include "ember-words.h"

#include <glib/gi18n.h>

typedef struct {
  const char *name; /* as the file has it */
  const char *event;
  const char *unit;
  int power; /* of ten, from the file's unit to the event's */
} Unit;

static const Unit units[] = {
  { "none", "samples", EMBER_UNIT_SAMPLES, 0 },
  { "bytes", "bytes", EMBER_UNIT_BYTES, 0 },
  { "nanoseconds", "time", EMBER_UNIT_NANOSECONDS, 0 },
  { "microseconds", "time", EMBER_UNIT_NANOSECONDS, 3 },
  { "milliseconds", "time", EMBER_UNIT_NANOSECONDS, 6 },
  { "seconds", "time", EMBER_UNIT_NANOSECONDS, 9 },
};

/* The distinct events of the units above. */
#define MAX_EVENTS 3

/* One profile as read. Its unit may come last and the frames later still, so its numbers stay text
 * until it is added to the builder. */
typedef struct {
  const char *name;
  const Unit *unit;
  char *start_value;
  char *end_value;
  gboolean is_evented;
  /* A sampled profile has the stack of each sample, and the weights. An evented one has the stack
   * that each event leaves open, and the time of each. */
  GArray *nodes;
  GString *numbers; /* each ends in NUL */
  guint n_numbers;
} Track;

typedef struct {
  const char *name;
  const char *file;
  guint32 line;
  guint32 column;
  guint32 location; /* EMBER_NONE if it is no function */
} Frame;

typedef struct {
  EmberReader *reader;
  EmberJson *json;
  EmberBuilder *builder;
  EmberDraft *draft;
  GPtrArray *tracks;
  GArray *frames;
} Speedscope;

static void
track_free(gpointer data)
{
  Track *track = data;

  g_free(track->start_value);
  g_free(track->end_value);
  g_array_unref(track->nodes);
  g_string_free(track->numbers, TRUE);
  g_free(track);
}

/* The text of a number, which may be in quotes; of anything else, text that is no number. */
static EmberText
get_number_text(const EmberJsonValue *value)
{
  const EmberText text = ember_json_text(value);

  return text.length > 0 && memchr(text.data, '\0', text.length) == NULL ? text : EMBER_TEXT("");
}

static void
append_number(Speedscope *self, Track *track, const EmberJsonValue *value)
{
  const EmberText text = get_number_text(value);

  g_string_append_len(track->numbers, text.data, (gssize) text.length);
  g_string_append_c(track->numbers, '\0');
  track->n_numbers++;
  self->reader->held += text.length + 1;
}

static void
append_node(Speedscope *self, Track *track, guint32 node)
{
  g_array_append_val(track->nodes, node);
  self->reader->held += sizeof node;
}

static EmberText
take_number(const char **cursor)
{
  const EmberText text = ember_text(*cursor);

  *cursor += text.length + 1;
  return text;
}

static void
read_stacks(Speedscope *self, Track *track)
{
  const EmberJsonValue *stack;

  while ((stack = ember_json_next_value(self->json)) != NULL) {
    guint32 node = EMBER_ROOT;

    if (stack->type != EMBER_JSON_ARRAY)
      ember_reader_warn(self->reader, _("found a sample that is not a list of frames"));
    EMBER_JSON_FOREACH (frame, stack)
      node = ember_draft_add_node(self->draft, node, ember_json_index(frame));
    append_node(self, track, node);
  }
}

static void
read_weights(Speedscope *self, Track *track)
{
  const EmberJsonValue *weight;

  while ((weight = ember_json_next_value(self->json)) != NULL)
    append_number(self, track, weight);
}

/* @open_counts says how often each frame is on the stack. Returns the new count. */
static int
count_open(GHashTable *open_counts, guint32 frame, int change)
{
  const int count =
      GPOINTER_TO_INT(g_hash_table_lookup(open_counts, GUINT_TO_POINTER(frame))) + change;

  g_hash_table_insert(open_counts, GUINT_TO_POINTER(frame), GINT_TO_POINTER(count));
  return count;
}

/* Returns the stack that is left. Frames inside the closed one cannot go on without it. */
static guint32
close_frame(Speedscope *self, GHashTable *open_counts, guint32 node, guint32 frame)
{
  const EmberPathNode *nodes = self->draft->nodes.nodes;

  if (node == EMBER_ROOT || nodes[node].key != frame) {
    if (count_open(open_counts, frame, 0) == 0) {
      ember_reader_warn(self->reader, _("skipped the close of a frame that is not open"));
      return node;
    }
    ember_reader_warn(self->reader, _("a frame closes before those inside it, which end with it"));
  }
  for (; node != EMBER_ROOT; node = nodes[node].parent) {
    count_open(open_counts, nodes[node].key, -1);
    if (nodes[node].key == frame)
      return nodes[node].parent;
  }
  return EMBER_ROOT;
}

static void
read_events(Speedscope *self, Track *track)
{
  g_autoptr(GHashTable) open_counts = g_hash_table_new(NULL, NULL);
  const EmberJsonValue *event;
  guint32 node = EMBER_ROOT;

  while ((event = ember_json_next_value(self->json)) != NULL) {
    const EmberText type = ember_json_text(ember_json_get(event, "type"));
    const guint32 frame = ember_json_index(ember_json_get(event, "frame"));

    if (ember_text_is(type, "O")) {
      node = ember_draft_add_node(self->draft, node, frame);
      count_open(open_counts, frame, 1);
    } else if (ember_text_is(type, "C")) {
      node = close_frame(self, open_counts, node, frame);
    } else {
      ember_reader_warn(self->reader, _("skipped an event that neither opens nor closes a frame"));
      continue;
    }
    append_node(self, track, node);
    append_number(self, track, ember_json_get(event, "at"));
  }
}

static const Unit *
find_unit(Speedscope *self, EmberText name)
{
  for (gsize i = 0; i < G_N_ELEMENTS(units); i++) {
    if (ember_text_is(name, units[i].name))
      return &units[i];
  }
  ember_reader_advise(self->reader, _("took the unknown unit “%s” for a number of samples"),
                      ember_builder_intern(self->builder, name));
  return &units[0];
}

static void
read_number_text(Speedscope *self, char **text)
{
  const EmberText number = get_number_text(ember_json_read(self->json));

  g_free(*text);
  *text = g_strndup(number.data, number.length);
}

static void
read_track_member(Speedscope *self, Track *track, EmberText key)
{
  EmberJson *json = self->json;

  if (ember_text_is(key, "name")) {
    track->name = ember_builder_intern(self->builder, ember_json_text(ember_json_read(json)));
  } else if (ember_text_is(key, "unit")) {
    track->unit = find_unit(self, ember_json_text(ember_json_read(json)));
  } else if (ember_text_is(key, "startValue")) {
    read_number_text(self, &track->start_value);
  } else if (ember_text_is(key, "endValue")) {
    read_number_text(self, &track->end_value);
  } else if (ember_text_is(key, "samples") && !track->is_evented && ember_json_enter_array(json)) {
    read_stacks(self, track);
  } else if (ember_text_is(key, "weights") && !track->is_evented && ember_json_enter_array(json)) {
    read_weights(self, track);
  } else if (ember_text_is(key, "events") && track->nodes->len == 0 && track->n_numbers == 0 &&
             ember_json_enter_array(json)) {
    read_events(self, track);
    track->is_evented = track->n_numbers > 0;
  }
}

static void
read_track(Speedscope *self)
{
  Track *track = g_new0(Track, 1);
  EmberText key;

  track->unit = &units[0];
  track->nodes = g_array_new(FALSE, FALSE, sizeof(guint32));
  track->numbers = g_string_new(NULL);
  while (ember_json_next_member(self->json, &key))
    read_track_member(self, track, key);

  if (track->nodes->len > 0 &&
      ember_builder_has_room(self->builder, self->tracks->len, &ember_limit_parts))
    g_ptr_array_add(self->tracks, track);
  else
    track_free(track);
}

static void
read_tracks(Speedscope *self)
{
  while (ember_json_next_element(self->json)) {
    if (ember_json_enter_object(self->json))
      read_track(self);
  }
}

static void
read_frames(Speedscope *self)
{
  const EmberJsonValue *value;

  while ((value = ember_json_next_value(self->json)) != NULL) {
    const Frame frame = {
      .name = ember_builder_intern(self->builder, ember_json_text(ember_json_get(value, "name"))),
      .file = ember_builder_intern(self->builder, ember_json_text(ember_json_get(value, "file"))),
      .line = ember_json_position(ember_json_get(value, "line")),
      .column = ember_json_position(ember_json_get(value, "col")),
    };

    g_array_append_val(self->frames, frame);
    self->reader->held += sizeof frame;
  }
}

/* Some exporters, such as py-spy, list a function once for each line that ran. Those that give a
 * column, and pyinstrument, list it once with the place where it is defined, which tells namesakes
 * apart. The exporter may be named after the frames. */
static void
add_frames(Speedscope *self)
{
  const char *exporter = ember_builder_get_profile(self->builder)->producer;
  const gboolean lists_definitions = exporter != NULL && g_str_has_prefix(exporter, "pyinstrument");

  for (guint i = 0; i < self->frames->len; i++) {
    Frame *frame = &g_array_index(self->frames, Frame, i);
    const EmberFunctionText function = {
      .name = ember_text(frame->name),
      .file = ember_text(frame->file),
      .line = frame->line,
      .column = frame->column,
      .flags = lists_definitions || frame->column > 0 ? EMBER_FUNCTION_BY_POSITION : 0,
    };

    frame->location = EMBER_NONE;
    if (function.file.length > 0 || !ember_is_dotnet_time_mark(function.name))
      frame->location = ember_builder_add_location_at(
          self->builder, ember_builder_add_function(self->builder, &function), EMBER_TEXT(""),
          function.line, 0);
  }
}

static void
read_shared(Speedscope *self)
{
  EmberText key;

  while (ember_json_next_member(self->json, &key)) {
    if (ember_text_is(key, "frames") && ember_json_enter_array(self->json))
      read_frames(self);
  }
}

static guint32
resolve_frame(guint32 parent, guint32 frame, gpointer user_data)
{
  Speedscope *self = user_data;
  guint32 location;

  if (frame < self->frames->len) {
    location = g_array_index(self->frames, Frame, frame).location;
  } else {
    ember_reader_warn(self->reader, _("a stack refers to a frame that is not among the %u listed"),
                      self->frames->len);
    location = ember_builder_add_unknown_location(self->builder);
  }
  return location != EMBER_NONE ? ember_builder_add_node(self->builder, parent, location) : parent;
}

/* Turns the numbers of one track into samples. */
typedef struct {
  Speedscope *file;
  const Track *track;
  const guint32 *nodes; /* the builder's, by node of the draft */
  guint32 part;
  guint32 event;
  guint32 samples_event; /* EMBER_NONE unless each entry is to count as one sample */
  gint64 one_sample;
  gboolean is_time;
  int power;
} Replay;

static gboolean
parse_value(const Replay *self, EmberText text, gint64 *value)
{
  return ember_decimal_parse(text, self->power, value);
}

static void
add_sample(const Replay *self, guint index, gint64 start, gint64 weight)
{
  gint64 costs[MAX_EVENTS] = { 0 };
  EmberSample sample = {
    .part = self->part,
    .node = self->nodes[g_array_index(self->track->nodes, guint32, index)],
    .costs = costs,
    .n_costs = ember_builder_get_profile(self->file->builder)->n_events,
    .timed = self->is_time,
    .start = start,
    .end = start + weight,
  };

  costs[self->event] = weight;
  if (self->samples_event != EMBER_NONE)
    costs[self->samples_event] = self->one_sample;
  ember_builder_add_sample(self->file->builder, &sample);
}

static void
replay_samples(const Replay *self)
{
  const Track *track = self->track;
  const char *cursor = track->numbers->str;
  gint64 clock = 0;

  if (track->nodes->len != track->n_numbers)
    ember_reader_warn(self->file->reader,
                      _("a profile has unequal numbers of samples (%u) and weights (%u), so those "
                        "without a partner were skipped"),
                      track->nodes->len, track->n_numbers);
  if (!self->is_time || !parse_value(self, ember_text(track->start_value), &clock))
    clock = 0;

  for (guint i = 0; i < MIN(track->nodes->len, track->n_numbers); i++) {
    gint64 weight;
    gint64 end;

    if (!parse_value(self, take_number(&cursor), &weight) || weight < 0) {
      ember_reader_warn(self->file->reader,
                        _("skipped a sample whose weight is negative, too large or not a number"));
    } else if (__builtin_add_overflow(clock, weight, &end)) {
      ember_builder_fail_overflow(self->file->builder);
    } else {
      add_sample(self, i, clock, weight);
      clock = end;
    }
  }
}

/* Gives the time from @clock until @until to the stack that event @index left open. */
static void
advance(const Replay *self, guint index, gint64 *clock, gint64 until)
{
  gint64 weight;

  if (__builtin_sub_overflow(until, *clock, &weight))
    ember_builder_fail_overflow(self->file->builder);
  else if (weight > 0 && g_array_index(self->track->nodes, guint32, index) != EMBER_ROOT)
    add_sample(self, index, *clock, weight);
  *clock = until;
}

static void
replay_events(const Replay *self)
{
  const Track *track = self->track;
  const guint last = track->n_numbers - 1;
  const char *cursor = track->numbers->str;
  gint64 clock = EMBER_NO_TIME;
  gint64 at;

  for (guint i = 0; i <= last; i++) {
    if (!parse_value(self, take_number(&cursor), &at) || at < clock)
      ember_reader_warn(self->file->reader, _("an event has no time or goes back in time, and was "
                                              "given that of the one before"));
    else if (clock == EMBER_NO_TIME)
      clock = at;
    else
      advance(self, i - 1, &clock, at);
  }

  /* In a file that is cut off, nothing says that the open frames lasted to the end. */
  if (g_array_index(track->nodes, guint32, last) == EMBER_ROOT ||
      ember_json_is_broken(self->file->json))
    return;
  ember_reader_warn(self->file->reader, _("frames that are never closed end with their profile"));
  if (clock != EMBER_NO_TIME && parse_value(self, ember_text(track->end_value), &at) && at > clock)
    advance(self, last, &clock, at);
}

/* Time is rounded to nanoseconds; other units keep their fractions. */
static int
find_power(Speedscope *self, const Track *track, guint32 event)
{
  const char *cursor = track->numbers->str;
  guint places = 0;

  for (guint i = 0; i < track->n_numbers; i++) {
    const guint needed = ember_decimal_count_places(take_number(&cursor));

    places = MAX(places, needed);
  }
  ember_builder_raise_scale(self->builder, event, MIN(places, EMBER_MAX_SCALE));
  return (int) ember_builder_get_profile(self->builder)->events[event].scale;
}

/* The format has no ids, but py-spy writes 'Process 7 Thread 8 "name"' or the end of that, and
 * dotnet-trace "Thread (8)". */
static void
name_part(EmberBuilder *builder, EmberPartInfo *part, const char *name)
{
  EmberText rest = ember_text(name);
  EmberText word = ember_text_take_until(&rest, ' ');
  gint64 pid = 0;

  part->name = name;
  if (ember_text_is(word, "Process") &&
      ember_decimal_parse(ember_text_take_until(&rest, ' '), 0, &pid)) {
    part->pid = pid;
    word = ember_text_take_until(&rest, ' ');
  }
  if (!ember_text_is(word, "Thread"))
    return;
  word = ember_text_take_until(&rest, ' ');
  if (word.length > 2 && word.data[0] == '(' && word.data[word.length - 1] == ')')
    word = (EmberText){ word.data + 1, word.length - 2 };
  if (!ember_text_is_digits(word) || !ember_decimal_parse(word, 0, &part->thread))
    part->thread = 0;
  if (part->thread != 0 && rest.length > 2 && rest.data[0] == '"' &&
      rest.data[rest.length - 1] == '"')
    part->thread_name =
        ember_builder_intern(builder, (EmberText){ rest.data + 1, rest.length - 2 });
}

static void
add_track(Speedscope *self, const Track *track, const guint32 *nodes)
{
  EmberBuilder *builder = self->builder;
  Replay replay = {
    .file = self,
    .track = track,
    .nodes = nodes,
    .part = ember_builder_add_part(builder, EMBER_TEXT("")),
    .event = ember_builder_add_event(builder, ember_text(track->unit->event), track->unit->unit),
    .samples_event = EMBER_NONE,
    .is_time = g_str_equal(track->unit->unit, EMBER_UNIT_NANOSECONDS),
  };

  if (track->name != NULL)
    name_part(builder, ember_builder_get_part(builder, replay.part), track->name);
  ember_builder_get_profile(builder)->events[replay.event].elapses = replay.is_time;
  replay.power = replay.is_time ? track->unit->power : find_power(self, track, replay.event);

  if (track->is_evented) {
    replay_events(&replay);
    return;
  }
  /* Weights without a unit are numbers of samples already. */
  if (track->unit != &units[0]) {
    replay.samples_event =
        ember_builder_add_event(builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
    replay.one_sample =
        ember_power_of_ten(ember_builder_get_profile(builder)->events[replay.samples_event].scale);
  }
  replay_samples(&replay);
}

static void
read_file_member(Speedscope *self, EmberText key)
{
  EmberProfile *profile = ember_builder_get_profile(self->builder);
  EmberJson *json = self->json;

  if (ember_text_is(key, "profiles") && ember_json_enter_array(json))
    read_tracks(self);
  else if (ember_text_is(key, "shared") && ember_json_enter_object(json))
    read_shared(self);
  else if (ember_text_is(key, "name"))
    profile->command = ember_builder_intern(self->builder, ember_json_text(ember_json_read(json)));
  else if (ember_text_is(key, "exporter"))
    profile->producer = ember_builder_intern(self->builder, ember_json_text(ember_json_read(json)));
}

static gboolean
read_speedscope(EmberReader *reader, GError **error)
{
  g_auto(EmberDraft) draft = { 0 };
  g_autoptr(GPtrArray) tracks = g_ptr_array_new_with_free_func(track_free);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  g_autofree guint32 *nodes = NULL;
  Speedscope self = { reader, reader->json, reader->builder, &draft, tracks, frames };
  EmberText key;

  ember_draft_init(&draft, reader);
  if (ember_json_enter_object(self.json)) {
    while (ember_json_next_member(self.json, &key))
      read_file_member(&self, key);
  }

  add_frames(&self);
  nodes = ember_draft_resolve(&draft, resolve_frame, &self);
  for (guint i = 0; i < tracks->len && ember_stream_check(reader->stream); i++)
    add_track(&self, tracks->pdata[i], nodes);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  if (ember_text_is(key, "$schema"))
    return ember_text_contains(string, "speedscope");
  return ember_text_is(key, "shared.frames") || ember_text_is(key, "activeProfileIndex");
}

const EmberFormat ember_format_speedscope = {
  .id = "speedscope",
  .title = "speedscope",
  .claims_member = claims_member,
  .read = read_speedscope,
};
