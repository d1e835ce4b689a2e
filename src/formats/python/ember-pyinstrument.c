/* pyinstrument: a saved session, which is a list of stacks with their seconds, or the tree that
 * `-r json` renders from one. */
#include "ember-json.h"
#include "ember-pyinstrument-frames.h"
#include "ember-reader.h"

#include <glib/gi18n.h>

#define SECONDS_POWER 9
/* A rendered tree has its times rounded to a microsecond. */
#define ROUNDING_NS 1000

enum {
  EVENT_TIME,
  EVENT_SAMPLES
};

typedef struct {
  EmberReader *reader;
  EmberJson *json;
  EmberBuilder *builder;
  EmberPyFrames *frames;
  EmberDraft *draft;
  gint64 start_time;
  gint64 elapsed;
  gboolean has_records;
  gboolean has_tree;
} Session;

/* The part of stacks that name no thread. */
static guint32
get_default_part(Session *self)
{
  return ember_builder_add_part(self->builder, EMBER_TEXT("default"));
}

static void
read_record(Session *self, const EmberJsonValue *record)
{
  const EmberJsonValue *stack = ember_json_first(record);
  const gint64 time = ember_json_scaled(ember_json_next(stack), SECONDS_POWER, -1);
  EmberDraftRow row = { .part = EMBER_NONE, .count = 1, .weight = time, .start = self->elapsed };

  if (!ember_json_is(stack, EMBER_JSON_ARRAY) || time < 0 ||
      __builtin_add_overflow(row.start, time, &row.end)) {
    ember_reader_warn(self->reader,
                      _("skipped a record that is not a stack with a time of zero or more"));
    return;
  }

  EMBER_JSON_FOREACH (text, stack) {
    const gboolean is_text = text->type == EMBER_JSON_STRING;
    const guint32 frame =
        ember_py_frames_add(self->frames, is_text ? text->text : EMBER_TEXT(""), time);

    if (!is_text)
      ember_reader_warn(self->reader, _("found a frame that is not text"));
    if (text == ember_json_first(stack)) {
      row.part = ember_py_frames_get_thread(self->frames, frame);
      if (row.part != EMBER_NONE)
        continue;
    }
    row.node = ember_draft_add_node(self->draft, row.node, frame);
  }
  if (row.part == EMBER_NONE)
    row.part = get_default_part(self);
  ember_draft_add_row(self->draft, &row);
  self->elapsed = row.end;
}

static void
read_records(Session *self)
{
  const EmberJsonValue *record;

  self->has_records = TRUE;
  if (ember_json_enter_array(self->json)) {
    while ((record = ember_json_next_value(self->json)) != NULL)
      read_record(self, record);
  }
}

/* A node of the rendered tree. Its class follows its children, so the tree is gathered first. */
typedef struct {
  guint32 parent;
  guint32 frame; /* EMBER_NONE for [root] and [self], which stand for no function */
  gint64 time;
  gint64 children_time;
  guint32 n_children;
  guint32 part;
  guint32 draft_node;
} TreeNode;

/* The members of a node that is still being read. The strings are the builder's. */
typedef struct {
  guint32 node;
  const char *function;
  const char *file;
  const char *class_name;
  gint64 line;
  gboolean is_library;
  gboolean in_children;
} OpenNode;

typedef struct {
  GArray *nodes;
  GArray *open;
} Tree;

static void
open_node(Session *self, Tree *tree, guint32 parent)
{
  const TreeNode node = { .parent = parent, .frame = EMBER_NONE };
  const OpenNode open = { .node = tree->nodes->len, .function = "", .file = "", .class_name = "" };

  g_array_append_val(tree->nodes, node);
  g_array_append_val(tree->open, open);
  self->reader->held += sizeof node;
}

static void
read_node_member(Session *self, OpenNode *open, TreeNode *node, EmberText key)
{
  const EmberJsonValue *value;

  if (ember_text_is(key, "children")) {
    open->in_children = ember_json_enter_array(self->json);
    return;
  }
  value = ember_json_read(self->json);
  if (ember_text_is(key, "function"))
    open->function = ember_builder_intern(self->builder, ember_json_text(value));
  else if (ember_text_is(key, "file_path"))
    open->file = ember_builder_intern(self->builder, ember_json_text(value));
  else if (ember_text_is(key, "class_name"))
    open->class_name = ember_builder_intern(self->builder, ember_json_text(value));
  else if (ember_text_is(key, "line_no"))
    open->line = ember_json_int(value, 0);
  else if (ember_text_is(key, "is_application_code"))
    open->is_library = ember_json_is(value, EMBER_JSON_FALSE);
  else if (ember_text_is(key, "time"))
    node->time = ember_json_scaled(value, SECONDS_POWER, -1);
}

static void
close_node(Session *self, const OpenNode *open, TreeNode *node)
{
  g_autoptr(GString) text = NULL;

  if (node->time < 0) {
    ember_reader_warn(self->reader, _("skipped a time that is negative or not a number"));
    node->time = 0;
  }
  if (g_str_equal(open->function, "[self]") || g_str_equal(open->function, "[root]"))
    return;

  /* As a session would have written it. */
  text = g_string_new(NULL);
  g_string_printf(text, "%s%c%s%c%" G_GINT64_FORMAT "\1c%s", open->function, '\0', open->file, '\0',
                  open->line, open->class_name);
  node->frame = ember_py_frames_add(self->frames, (EmberText){ text->str, text->len }, node->time);
  if (open->is_library && open->function[0] != '[')
    ember_py_frames_mark_library(self->frames, node->frame);
}

static void
gather_tree(Session *self, Tree *tree)
{
  open_node(self, tree, EMBER_NONE);
  while (tree->open->len > 0) {
    OpenNode *open = &g_array_index(tree->open, OpenNode, tree->open->len - 1);
    TreeNode *node = &g_array_index(tree->nodes, TreeNode, open->node);
    EmberText key;

    if (open->in_children) {
      open->in_children = ember_json_next_element(self->json);
      if (open->in_children && ember_json_enter_object(self->json))
        open_node(self, tree, open->node);
    } else if (ember_json_next_member(self->json, &key)) {
      read_node_member(self, open, node, key);
    } else {
      close_node(self, open, node);
      g_array_set_size(tree->open, tree->open->len - 1);
    }
  }
}

static void
place_node(Session *self, TreeNode *node, TreeNode *parent)
{
  const guint32 thread = node->frame != EMBER_NONE
                             ? ember_py_frames_get_thread(self->frames, node->frame)
                             : EMBER_NONE;

  node->part = parent->part;
  node->draft_node = parent->draft_node;
  if (thread != EMBER_NONE)
    node->part = thread;
  else if (node->frame != EMBER_NONE)
    node->draft_node = ember_draft_add_node(self->draft, parent->draft_node, node->frame);

  parent->n_children++;
  if (__builtin_add_overflow(parent->children_time, node->time, &parent->children_time))
    parent->children_time = G_MAXINT64;
}

static void
add_self_time(Session *self, const TreeNode *node)
{
  const gint64 rounding = ROUNDING_NS * ((gint64) node->n_children + 1);
  EmberDraftRow row = {
    .part = node->part,
    .node = node->draft_node,
    .weight = node->time - node->children_time,
  };

  if (row.weight < -rounding)
    ember_reader_warn(self->reader, _("found a frame that takes less time than its children"));
  /* All that [root] or a thread has beyond its children is rounding, unless some were pruned. */
  if (row.weight <= (row.node == EMBER_ROOT && node->n_children > 0 ? rounding : 0))
    return;
  if (row.part == EMBER_NONE)
    row.part = get_default_part(self);
  ember_draft_add_row(self->draft, &row);
}

static void
read_tree(Session *self)
{
  g_autoptr(GArray) nodes = g_array_new(FALSE, FALSE, sizeof(TreeNode));
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenNode));
  TreeNode above = { .part = EMBER_NONE, .draft_node = EMBER_ROOT };

  self->has_tree = TRUE;
  if (!ember_json_enter_object(self->json))
    return;
  gather_tree(self, &(Tree){ nodes, open });

  for (guint id = 0; id < nodes->len; id++) {
    TreeNode *node = &g_array_index(nodes, TreeNode, id);

    place_node(self, node, id > 0 ? &g_array_index(nodes, TreeNode, node->parent) : &above);
  }
  for (guint id = 0; id < nodes->len; id++)
    add_self_time(self, &g_array_index(nodes, TreeNode, id));
}

static void
add_seconds_note(Session *self, const char *name, const EmberJsonValue *seconds)
{
  const gint64 milliseconds = ember_json_scaled(seconds, 3, -1);
  /* Translators: a duration in milliseconds. */
  g_autofree char *text = g_strdup_printf(_("%lld ms"), (long long) milliseconds);

  if (milliseconds >= 0)
    ember_builder_add_note(self->builder, ember_text(name), ember_text(text));
}

static void
read_header_member(Session *self, EmberText key)
{
  const EmberJsonValue *value = ember_json_read(self->json);

  if (ember_text_is(key, "start_time")) {
    self->start_time = ember_json_scaled(value, SECONDS_POWER, 0);
  } else if (ember_text_is(key, "target_description") || ember_text_is(key, "program")) {
    ember_builder_get_profile(self->builder)->command =
        ember_builder_intern(self->builder, ember_json_text(value));
  } else if (ember_text_is(key, "duration")) {
    add_seconds_note(self, _("Wall time"), value);
  } else if (ember_text_is(key, "cpu_time")) {
    add_seconds_note(self, _("CPU time"), value);
  } else if (ember_text_is(key, "sys_prefixes")) {
    EMBER_JSON_FOREACH (prefix, value)
      ember_py_frames_add_library_folder(self->frames, ember_json_text(prefix));
  }
}

/* Sessions that were combined follow each other on one clock, whenever each really ran. */
static void
add_samples(Session *self)
{
  g_autofree guint32 *nodes = ember_py_frames_resolve(self->frames, self->draft);
  const gboolean start_fits =
      self->start_time >= 0 && self->start_time < G_MAXINT64 - self->elapsed;
  const gint64 origin = start_fits ? self->start_time : 0;

  ember_builder_add_event(self->builder, EMBER_TEXT("time"), EMBER_UNIT_NANOSECONDS);
  if (self->has_records) {
    ember_builder_add_event(self->builder, EMBER_TEXT("samples"), EMBER_UNIT_SAMPLES);
    ember_builder_get_profile(self->builder)->events[EVENT_TIME].elapses = TRUE;
  }

  for (guint32 i = 0; i < self->draft->n_rows; i++) {
    const EmberDraftRow *row = &self->draft->rows[i];
    const gint64 costs[] = { [EVENT_TIME] = row->weight, [EVENT_SAMPLES] = row->count };
    const EmberSample sample = {
      .part = row->part,
      .node = nodes[row->node],
      .costs = costs,
      .n_costs = self->has_records ? 2 : 1,
      .timed = self->has_records,
      .start = origin + row->start,
      .end = origin + row->end,
    };

    ember_builder_add_sample(self->builder, &sample);
  }
}

static gboolean
read_pyinstrument(EmberReader *reader, GError **error)
{
  g_autoptr(EmberPyFrames) frames = ember_py_frames_new(reader);
  g_auto(EmberDraft) draft = { 0 };
  Session self = { reader, reader->json, reader->builder, frames, &draft };
  EmberText key;

  ember_draft_init(&draft, reader);
  if (ember_json_enter_object(self.json)) {
    while (ember_builder_get_error(self.builder) == NULL &&
           ember_json_next_member(self.json, &key)) {
      if (ember_text_is(key, "frame_records") && !self.has_tree)
        read_records(&self);
      else if (ember_text_is(key, "root_frame") && !self.has_records)
        read_tree(&self);
      else
        read_header_member(&self, key);
    }
  }
  if (!self.has_records && !self.has_tree)
    return ember_reader_fail(reader, error, EMBER_ERROR_EMPTY,
                             _("this pyinstrument session has no “frame_records”, which would hold "
                               "its samples"));
  add_samples(&self);
  return TRUE;
}

static gboolean
claims_member(EmberText key, EmberText string)
{
  return ember_text_is(key, "frame_records") || ember_text_is(key, "root_frame") ||
         ember_text_is(key, "start_call_stack") || ember_text_is(key, "target_description");
}

const EmberFormat ember_format_pyinstrument = {
  .id = "pyinstrument",
  .title = "pyinstrument",
  .claims_member = claims_member,
  .read = read_pyinstrument,
};
