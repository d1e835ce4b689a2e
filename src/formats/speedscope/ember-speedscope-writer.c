/* Writes speedscope's format, one profile for each part. A part whose costs are stretches of time
 * becomes an evented profile, which keeps those times. Any other becomes a sampled one, in time
 * order if it has times. */
#include "config.h"

#include "ember-decimal.h"
#include "ember-writer.h"

#include <glib/gi18n.h>
#include <yajl/yajl_gen.h>

typedef struct {
  EmberWriting *writing;
  const EmberProfile *profile;
  const EmberEvent *event;
  GString *out;
  yajl_gen quoter;
  guint32 *depths;       /* by node */
  guint32 *frame_of;     /* by function: its place among the frames plus one, or 0 */
  GArray *frames;        /* the functions that were used */
  GArray *open;          /* the nodes of the stack that an evented profile has open */
  GArray *path;          /* scratch: nodes from a leaf upwards */
  const char *separator; /* what comes before the next element of the list being written */
} Writer;

static void
print_quoted(void *out, const char *text, size_t length)
{
  g_string_append_len(out, text, (gssize) length);
}

static void
write_string(Writer *self, const char *text)
{
  yajl_gen_string(self->quoter, (const guchar *) text, strlen(text));
  yajl_gen_reset(self->quoter, NULL);
}

static void
write_number(Writer *self, gint64 value, guint scale)
{
  char buffer[EMBER_DECIMAL_SIZE];

  g_string_append(self->out, ember_decimal_format(buffer, value, scale));
}

static void
begin_list(Writer *self, const char *key)
{
  g_string_append_printf(self->out, "\"%s\":[", key);
  self->separator = "";
}

static void
begin_element(Writer *self)
{
  g_string_append(self->out, self->separator);
  self->separator = ",";
}

static void
write_frame_of(Writer *self, guint32 node)
{
  const guint32 function = ember_profile_get_node_function(self->profile, node);

  if (self->frame_of[function] == 0) {
    g_array_append_val(self->frames, function);
    self->frame_of[function] = self->frames->len;
  }
  write_number(self, self->frame_of[function] - 1, 0);
}

static guint32
get_parent(const Writer *self, guint32 node)
{
  return self->profile->nodes.nodes[node].parent;
}

static void
write_stack(Writer *self, guint32 leaf)
{
  g_array_set_size(self->path, 0);
  for (guint32 node = leaf; node != EMBER_ROOT; node = get_parent(self, node))
    g_array_append_val(self->path, node);

  g_string_append_c(self->out, '[');
  for (guint i = self->path->len; i-- > 0;) {
    write_frame_of(self, g_array_index(self->path, guint32, i));
    if (i > 0)
      g_string_append_c(self->out, ',');
  }
  g_string_append_c(self->out, ']');
}

static void
write_sampled(Writer *self, const EmberRows *rows, const gint64 *costs)
{
  gint64 total = 0;

  g_string_append(self->out, "\"type\":\"sampled\",");
  begin_list(self, "samples");
  for (guint32 row = 0; row < rows->length && ember_writing_proceed(self->writing); row++) {
    if (costs[row] > 0) {
      begin_element(self);
      write_stack(self, rows->ids[row]);
    }
  }
  g_string_append(self->out, "],");

  begin_list(self, "weights");
  for (guint32 row = 0; row < rows->length && ember_writing_proceed(self->writing); row++) {
    if (costs[row] > 0) {
      begin_element(self);
      write_number(self, costs[row], self->event->scale);
      total += MIN(costs[row], G_MAXINT64 - total);
    }
  }
  g_string_append(self->out, "],\"startValue\":0,\"endValue\":");
  write_number(self, total, self->event->scale);
}

/* From the profile's start, as JavaScript's numbers cannot hold nanoseconds since 1970. */
static void
write_time(Writer *self, gint64 time)
{
  write_number(self, time - self->profile->start_time, 0);
}

static void
write_event(Writer *self, const char *type, guint32 node, gint64 time)
{
  begin_element(self);
  g_string_append(self->out, "{\"type\":\"");
  g_string_append(self->out, type);
  g_string_append(self->out, "\",\"frame\":");
  write_frame_of(self, node);
  g_string_append(self->out, ",\"at\":");
  write_time(self, time);
  g_string_append_c(self->out, '}');
}

static void
close_down_to(Writer *self, guint depth, gint64 time)
{
  for (guint i = self->open->len; i-- > depth;)
    write_event(self, "C", g_array_index(self->open, guint32, i), time);
  g_array_set_size(self->open, depth);
}

static gboolean
is_open(const Writer *self, guint32 node)
{
  const guint32 depth = self->depths[node];

  return depth == 0 ||
         (depth <= self->open->len && g_array_index(self->open, guint32, depth - 1) == node);
}

/* Makes the stack of @leaf the open one. A frame that only moves to another line stays open, but a
 * new call of the leaf opens it anew. */
static void
move_to(Writer *self, guint32 leaf, gboolean is_new_call, gint64 time)
{
  const EmberProfile *profile = self->profile;
  guint32 node = leaf;
  guint depth;

  g_array_set_size(self->path, 0);
  for (; !is_open(self, node) || (is_new_call && node == leaf); node = get_parent(self, node))
    g_array_append_val(self->path, node);
  depth = self->depths[node];

  for (guint i = self->path->len; i-- > 0; depth++) {
    node = g_array_index(self->path, guint32, i);
    if (depth < self->open->len && !(is_new_call && node == leaf) &&
        ember_profile_get_node_function(profile, g_array_index(self->open, guint32, depth)) ==
            ember_profile_get_node_function(profile, node)) {
      g_array_index(self->open, guint32, depth) = node;
    } else {
      close_down_to(self, depth, time);
      g_array_append_val(self->open, node);
      write_event(self, "O", node, time);
    }
  }
  close_down_to(self, depth, time);
}

static void
write_evented(Writer *self, const EmberRows *rows)
{
  gint64 clock = rows->starts[0];

  g_string_append(self->out, "\"type\":\"evented\",");
  begin_list(self, "events");
  for (guint32 row = 0; row < rows->length && ember_writing_proceed(self->writing); row++) {
    if (rows->starts[row] > clock)
      close_down_to(self, 0, clock);
    move_to(self, rows->ids[row], rows->counts != NULL && rows->counts[row] > 0, rows->starts[row]);
    clock = rows->ends[row];
  }
  close_down_to(self, 0, clock);
  g_string_append(self->out, "],\"startValue\":");
  write_time(self, rows->starts[0]);
  g_string_append(self->out, ",\"endValue\":");
  write_time(self, clock);
}

/* Whether each cost is just the length of its sample, and no two samples overlap. */
static gboolean
costs_are_stretches(const Writer *self, const EmberRows *rows, const gint64 *costs)
{
  gint64 length;

  if (rows->starts == NULL || rows->ends == NULL || self->event->scale != 0 ||
      !g_str_equal(self->event->unit, EMBER_UNIT_NANOSECONDS) ||
      __builtin_sub_overflow(self->profile->end_time, self->profile->start_time, &length))
    return FALSE;

  for (guint32 row = 0; row < rows->length; row++) {
    if (__builtin_sub_overflow(rows->ends[row], rows->starts[row], &length) || length < 0 ||
        length != costs[row] || (row > 0 && rows->starts[row] < rows->ends[row - 1]))
      return FALSE;
  }
  return TRUE;
}

static const char *
get_unit(const EmberEvent *event)
{
  if (g_str_equal(event->unit, EMBER_UNIT_NANOSECONDS))
    return "nanoseconds";
  return g_str_equal(event->unit, EMBER_UNIT_BYTES) ? "bytes" : "none";
}

static void
write_profiles(Writer *self)
{
  const EmberProfile *profile = self->profile;

  begin_list(self, "profiles");
  for (guint32 i = 0; i < profile->n_parts; i++) {
    const EmberRows *rows = &profile->parts[i].samples;
    const gint64 *costs = ember_rows_get_costs(rows, profile->default_event);

    if (costs == NULL || rows->length == 0)
      continue;
    begin_element(self);
    g_string_append(self->out, "\n{\"name\":");
    write_string(self, profile->parts[i].name);
    g_string_append_printf(self->out, ",\"unit\":\"%s\",", get_unit(self->event));
    if (costs_are_stretches(self, rows, costs))
      write_evented(self, rows);
    else
      write_sampled(self, rows, costs);
    g_string_append_c(self->out, '}');
    self->separator = ",";
  }
  g_string_append_c(self->out, ']');
}

static void
write_frames(Writer *self)
{
  begin_list(self, "frames");
  for (guint i = 0; i < self->frames->len && ember_writing_proceed(self->writing); i++) {
    const EmberFunctionInfo *function =
        &self->profile->functions[g_array_index(self->frames, guint32, i)];

    begin_element(self);
    g_string_append(self->out, "\n{\"name\":");
    write_string(self, function->name);
    if (function->file[0] != '\0') {
      g_string_append(self->out, ",\"file\":");
      write_string(self, function->file);
    }
    if (function->line > 0)
      g_string_append_printf(self->out, ",\"line\":%u", function->line);
    if (function->column > 0)
      g_string_append_printf(self->out, ",\"col\":%u", function->column);
    g_string_append_c(self->out, '}');
  }
  g_string_append_c(self->out, ']');
}

static void
write_file(Writer *self)
{
  g_string_append(self->out, "{\"$schema\":\"https://www.speedscope.app/file-format-schema.json\","
                             "\"exporter\":\"Emberscope " EMBER_VERSION "\",");
  if (self->profile->command[0] != '\0') {
    g_string_append(self->out, "\"name\":");
    write_string(self, self->profile->command);
    g_string_append_c(self->out, ',');
  }
  write_profiles(self);
  g_string_append(self->out, ",\n\"shared\":{");
  write_frames(self);
  g_string_append(self->out, "}}\n");
}

static guint32 *
measure_depths(const EmberPaths *nodes)
{
  guint32 *depths = g_new0(guint32, nodes->length);

  for (guint32 node = 1; node < nodes->length; node++)
    depths[node] = depths[nodes->nodes[node].parent] + 1;
  return depths;
}

static void
write_speedscope(EmberWriting *writing)
{
  const EmberProfile *profile = writing->profile;
  g_autofree guint32 *depths = measure_depths(&profile->nodes);
  g_autofree guint32 *frame_of = g_new0(guint32, profile->n_functions);
  g_autoptr(GArray) frames = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(guint32));
  g_autoptr(GArray) path = g_array_new(FALSE, FALSE, sizeof(guint32));
  Writer self = {
    .writing = writing,
    .profile = profile,
    .event = &profile->events[profile->default_event],
    .out = writing->out,
    .quoter = yajl_gen_alloc(NULL),
    .depths = depths,
    .frame_of = frame_of,
    .frames = frames,
    .open = open,
    .path = path,
  };

  yajl_gen_config(self.quoter, yajl_gen_print_callback, print_quoted, self.out);
  write_file(&self);
  yajl_gen_free(self.quoter);
}

const EmberWriter ember_writer_speedscope = {
  .id = "speedscope",
  .title = N_("speedscope"),
  .extension = ".speedscope.json",
  .needs_stacks = TRUE,
  .holds = EMBER_HOLDS_UNITS | EMBER_HOLDS_PARTS | EMBER_HOLDS_STACKS | EMBER_HOLDS_TIMES |
           EMBER_HOLDS_FILES | EMBER_HOLDS_FRACTIONS,
  .write = write_speedscope,
};
