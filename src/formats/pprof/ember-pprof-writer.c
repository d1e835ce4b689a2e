/* Writes pprof's profile.proto: all events, and one sample for each distinct stack. */
#include "config.h"

#include "ember-accuracy-note.h"
#include "ember-decimal.h"
#include "ember-pprof-fields.h"
#include "ember-protobuf.h"
#include "ember-writer.h"

#include <glib/gi18n.h>

/* An id in the file is the profile's own plus one. */
typedef struct {
  EmberWriting *writing;
  const EmberProfile *profile;
  GString *message;
  GString *inner;
  GHashTable *strings;  /* from text to index */
  GHashTable *mappings; /* from an object to its id */
  gboolean *used_locations;
  const char **files; /* by function; NULL for one that is not used */
} Writer;

/* A string is written when it is first used, which is always between two messages. */
static guint
add_string(const Writer *self, const char *text)
{
  gpointer index;

  if (!g_hash_table_lookup_extended(self->strings, text, NULL, &index)) {
    index = GUINT_TO_POINTER(g_hash_table_size(self->strings));
    g_hash_table_insert(self->strings, (gpointer) text, index);
    ember_proto_put_bytes(self->writing->out, PROFILE_STRING, ember_text(text));
  }
  return GPOINTER_TO_UINT(index);
}

static void
put_string(const Writer *self, guint number, const char *text)
{
  ember_proto_put_number(self->message, number, add_string(self, text));
}

static gboolean
finish_message(const Writer *self, guint number)
{
  ember_proto_put_message(self->writing->out, number, self->message);
  return ember_writing_proceed(self->writing);
}

static const char *
translate_unit(const EmberEvent *event)
{
  if (g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS))
    return "nanoseconds";
  /* Reading turns it back for the event of this name only. */
  if (g_str_equal(event->unit, EMBER_UNIT_SAMPLES) && g_str_equal(event->name, "samples"))
    return "count";
  return event->unit;
}

static void
write_sample_types(const Writer *self)
{
  const EmberProfile *profile = self->profile;

  for (guint32 event = 0; event < profile->n_events; event++) {
    put_string(self, VALUE_TYPE_NAME, profile->events[event].name);
    put_string(self, VALUE_TYPE_UNIT, translate_unit(&profile->events[event]));
    finish_message(self, PROFILE_SAMPLE_TYPE);
  }
  ember_proto_put_number(self->writing->out, PROFILE_DEFAULT_TYPE,
                         add_string(self, profile->events[profile->default_event].name));
}

/* pprof shows no comment that begins with "#". */
static void
write_comments(const Writer *self, GStringChunk *texts)
{
  GString *out = self->writing->out;

  ember_proto_put_number(out, PROFILE_COMMENT, add_string(self, "#emberscope " EMBER_VERSION));
  for (guint32 event = 0; event < self->profile->n_events; event++) {
    g_autofree char *note = ember_accuracy_note_format(event, &self->profile->events[event]);
    g_autofree char *hidden = g_strconcat("#", note, NULL);

    ember_proto_put_number(out, PROFILE_COMMENT,
                           add_string(self, g_string_chunk_insert(texts, hidden)));
  }
}

/* Rounds to a whole number, and carries the remainder to the next so that the total stays. */
static gint64
round_cost(gint64 cost, guint scale, gint64 *carry)
{
  const gint64 one = ember_power_of_ten(scale);
  const gint64 fraction = cost % one + *carry;
  const gint64 step = scale > 0 ? (2 * fraction >= one) - (2 * fraction < -one) : 0;

  *carry = fraction - step * one;
  return cost / one + step;
}

static void
write_samples(const Writer *self)
{
  const EmberProfile *profile = self->profile;
  const EmberPathNode *nodes = profile->nodes.nodes;
  g_autofree gint64 *carries = g_new0(gint64, profile->n_events);
  EmberRows stacks = ember_writing_sum_stacks(self->writing);

  for (guint32 row = 0; row < stacks.length; row++) {
    for (guint32 node = stacks.ids[row]; node != EMBER_ROOT; node = nodes[node].parent) {
      self->used_locations[nodes[node].key] = TRUE;
      ember_proto_put_varint(self->inner, nodes[node].key + 1);
    }
    ember_proto_put_message(self->message, SAMPLE_LOCATION, self->inner);

    for (guint32 event = 0; event < profile->n_events; event++) {
      const gint64 *costs = ember_rows_get_costs(&stacks, event);

      ember_proto_put_varint(self->inner,
                             round_cost(costs != NULL ? costs[row] : 0,
                                        profile->events[event].scale, &carries[event]));
    }
    ember_proto_put_message(self->message, SAMPLE_VALUE, self->inner);
    if (!finish_message(self, PROFILE_SAMPLE))
      break;
  }
  ember_rows_clear(&stacks);
}

/* Where it was mapped is not known. has_functions keeps pprof from naming the addresses anew. */
static guint
add_mapping(const Writer *self, const char *object)
{
  guint id = GPOINTER_TO_UINT(g_hash_table_lookup(self->mappings, object));

  if (id == 0) {
    id = g_hash_table_size(self->mappings) + 1;
    g_hash_table_insert(self->mappings, (gpointer) object, GUINT_TO_POINTER(id));
    ember_proto_put_number(self->message, RECORD_ID, id);
    ember_proto_put_number(self->message, MAPPING_LIMIT, G_MAXUINT64);
    put_string(self, MAPPING_FILE, object);
    ember_proto_put_number(self->message, MAPPING_HAS_FUNCTIONS, TRUE);
    finish_message(self, PROFILE_MAPPING);
  }
  return id;
}

/* pprof takes the first mapping for the program. */
static void
add_program_mapping(const Writer *self)
{
  for (guint32 id = 0; id < self->profile->n_functions; id++) {
    const EmberFunctionInfo *function = &self->profile->functions[id];

    if (g_path_is_absolute(function->object) && strstr(function->object, ".so") == NULL &&
        !(function->flags & (EMBER_FUNCTION_KERNEL | EMBER_FUNCTION_JIT))) {
      add_mapping(self, function->object);
      return;
    }
  }
}

/* pprof has lines only in the function's own file. perf gives files only to lines, so there the
 * first of them becomes the function's. */
static gboolean
write_location(const Writer *self, guint32 id)
{
  const EmberLocation *location = &self->profile->locations[id];
  const EmberFunctionInfo *function = &self->profile->functions[location->function];
  const guint mapping = add_mapping(self, function->object);
  const char **file = &self->files[location->function];

  if (*file == NULL || **file == '\0')
    *file = function->file[0] != '\0' ? function->file : location->file;
  ember_proto_put_number(self->message, RECORD_ID, id + 1);
  ember_proto_put_number(self->message, LOCATION_MAPPING, mapping);
  ember_proto_put_number(self->message, LOCATION_ADDRESS, location->address);
  ember_proto_put_number(self->inner, LINE_FUNCTION, location->function + 1);
  if (location->file == *file)
    ember_proto_put_number(self->inner, LINE_NUMBER, location->line);
  ember_proto_put_message(self->message, LOCATION_LINE, self->inner);
  return finish_message(self, PROFILE_LOCATION);
}

/* It has no system name, as pprof would shorten a name that equals it. */
static gboolean
write_function(const Writer *self, guint32 id)
{
  const EmberFunctionInfo *function = &self->profile->functions[id];

  ember_proto_put_number(self->message, RECORD_ID, id + 1);
  put_string(self, FUNCTION_NAME, function->name);
  put_string(self, FUNCTION_FILE, self->files[id]);
  ember_proto_put_number(self->message, FUNCTION_LINE, function->line);
  return finish_message(self, PROFILE_FUNCTION);
}

static void
write_pprof(EmberWriting *writing)
{
  const EmberProfile *profile = writing->profile;
  g_autoptr(GString) message = g_string_new(NULL);
  g_autoptr(GString) inner = g_string_new(NULL);
  g_autoptr(GHashTable) strings = g_hash_table_new(g_str_hash, g_str_equal);
  g_autoptr(GStringChunk) comments = g_string_chunk_new(256);
  g_autoptr(GHashTable) mappings = g_hash_table_new(NULL, NULL);
  g_autofree gboolean *used_locations = g_new0(gboolean, profile->n_locations + 1);
  g_autofree const char **files = g_new0(const char *, profile->n_functions + 1);
  const Writer self = {
    writing, profile, message, inner, strings, mappings, used_locations, files
  };

  add_string(&self, "");
  write_sample_types(&self);
  write_comments(&self, comments);
  write_samples(&self);
  add_program_mapping(&self);
  for (guint32 id = 0; id < profile->n_locations; id++) {
    if (used_locations[id] && !write_location(&self, id))
      return;
  }
  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (files[id] != NULL && !write_function(&self, id))
      return;
  }
}

const EmberWriter ember_writer_pprof = {
  .id = "pprof",
  .title = N_("pprof"),
  .extension = ".pb.gz",
  .needs_stacks = TRUE,
  .gzipped = TRUE,
  .joins_namesakes = TRUE,
  .holds = EMBER_HOLDS_EVENTS | EMBER_HOLDS_UNITS | EMBER_HOLDS_STACKS | EMBER_HOLDS_FILES |
           EMBER_HOLDS_OBJECTS | EMBER_HOLDS_LINES | EMBER_HOLDS_ADDRESSES |
           EMBER_HOLDS_NEGATIVE_COSTS,
  .write = write_pprof,
};
