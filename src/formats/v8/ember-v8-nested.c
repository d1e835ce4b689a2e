#include "ember-v8-nested.h"

#include "ember-v8-samples.h"

#include <glib/gi18n.h>

typedef enum {
  COSTS_HITS,
  COSTS_SELF_TIME,
  COSTS_TOTAL_TIME, /* inclusive times alone */
  COSTS_BYTES,
} Costs;

/* A node's children may come before its name, so the stacks are made when all has been read. */
typedef struct {
  gint64 id;
  gint64 cost;
  gint64 hits;
  gint64 calls;
  guint32 parent;
  guint32 location;
} Node;

typedef struct {
  guint32 node;
  gboolean in_children;
  gboolean has_call_frame;
  EmberV8Frame frame;
} OpenNode;

typedef struct {
  EmberReader *reader;
  EmberV8Frames *frames;
  GArray *nodes; /* Node; a parent comes before its children */
  GArray *open;  /* OpenNode */
  Costs costs;
} Tree;

static void
open_node(Tree *tree, guint32 parent)
{
  if (!ember_json_enter_object(tree->reader->json))
    return;

  const Node node = { .id = EMBER_V8_NO_ID, .parent = parent };
  const OpenNode open = { .node = tree->nodes->len };

  g_array_append_val(tree->nodes, node);
  g_array_append_val(tree->open, open);
  tree->reader->held += sizeof node;
}

static void
close_node(Tree *tree, const OpenNode *open)
{
  Node *node = &g_array_index(tree->nodes, Node, open->node);
  const EmberV8Frame *frame = &open->frame;
  /* JavaScriptCore may name its head after the thread. */
  const gboolean is_head =
      tree->open->len == 1 && frame->url.length == 0 &&
      (frame->name.data == NULL || ember_text_has_prefix(frame->name, "Thread_"));

  if (!open->has_call_frame)
    node->location = is_head ? EMBER_NONE : ember_v8_frames_add(tree->frames, frame);
  g_array_set_size(tree->open, tree->open->len - 1);
}

static void
set_cost(Tree *tree, Node *node, Costs costs, gint64 cost)
{
  if (cost < 0)
    ember_reader_warn(tree->reader, _("skipped a cost that is negative or no number"));
  tree->costs = costs;
  node->cost = ember_v8_add_time(node->cost, MAX(cost, 0));
}

/* WebKit's times are in seconds. */
static void
add_calls(Tree *tree, Node *node, const EmberJsonValue *calls)
{
  set_cost(tree, node, COSTS_TOTAL_TIME,
           ember_json_scaled(ember_json_get(calls, "totalTime"), 9, 0));
  node->calls =
      ember_v8_add_time(node->calls, ember_json_int(ember_json_get(calls, "callCount"), 1));
}

static EmberText
keep_text(const Tree *tree, const EmberJsonValue *value)
{
  return ember_text(ember_builder_intern(tree->reader->builder, value->text));
}

static void
read_field(Tree *tree, OpenNode *open, const EmberJsonValue *value)
{
  Node *node = &g_array_index(tree->nodes, Node, open->node);
  const EmberText key = value->key;

  if (ember_text_is(key, "callFrame")) {
    node->location = ember_v8_frames_add_json(tree->frames, value);
    open->has_call_frame = TRUE;
  } else if (ember_text_is(key, "functionName")) {
    open->frame.name = keep_text(tree, value);
  } else if (ember_text_is(key, "url")) {
    open->frame.url = keep_text(tree, value);
  } else if (ember_text_is(key, "lineNumber")) {
    open->frame.line = ember_json_int(value, 0);
  } else if (ember_text_is(key, "columnNumber")) {
    open->frame.column = ember_json_int(value, 0);
  } else if (ember_text_is(key, "id")) {
    node->id = ember_json_int(value, EMBER_V8_NO_ID);
  } else if (ember_text_is(key, "hitCount")) {
    node->hits = ember_json_int(value, 0);
  } else if (ember_text_is(key, "selfSize")) {
    set_cost(tree, node, COSTS_BYTES, ember_json_int(value, -1));
  } else if (ember_text_is(key, "selfTime")) {
    set_cost(tree, node, COSTS_SELF_TIME, ember_json_scaled(value, 6, -1));
  } else if (ember_text_is(key, "numberOfCalls")) {
    node->calls = ember_json_int(value, 0);
  } else if (ember_text_is(key, "callInfo")) {
    add_calls(tree, node, value);
  } else if (ember_text_is(key, "calls")) {
    EMBER_JSON_FOREACH (call, value)
      add_calls(tree, node, call);
  }
}

static void
read_subtree(Tree *tree)
{
  EmberJson *json = tree->reader->json;

  open_node(tree, EMBER_NONE);
  while (tree->open->len > 0) {
    OpenNode *open = &g_array_index(tree->open, OpenNode, tree->open->len - 1);
    const EmberJsonValue *value;
    EmberText key;

    if (open->in_children) {
      open->in_children = ember_json_next_element(json);
      if (open->in_children)
        open_node(tree, open->node);
    } else if (!ember_json_next_member(json, &key)) {
      close_node(tree, open);
    } else if (ember_text_is(key, "children")) {
      open->in_children = ember_json_enter_array(json);
    } else if ((value = ember_json_read(json)) != NULL) {
      read_field(tree, open, value);
    }
  }
}

static void
subtract_children(Node *nodes, guint32 n_nodes)
{
  /* Going forwards, a node still has its total when it is taken from its parent. */
  for (guint32 i = 0; i < n_nodes; i++) {
    if (nodes[i].parent != EMBER_NONE)
      nodes[nodes[i].parent].cost = MAX(nodes[nodes[i].parent].cost - nodes[i].cost, 0);
  }
}

static void
add_stated_costs(const Tree *tree, guint32 part)
{
  EmberBuilder *builder = tree->reader->builder;
  Node *nodes = &g_array_index(tree->nodes, Node, 0);
  g_autofree guint32 *stacks = g_new(guint32, tree->nodes->len);

  if (tree->costs == COSTS_BYTES)
    ember_builder_add_event(builder, EMBER_TEXT("bytes"), EMBER_UNIT_BYTES);
  else
    ember_v8_add_time_event(builder);
  if (tree->costs == COSTS_TOTAL_TIME)
    subtract_children(nodes, tree->nodes->len);

  for (guint32 i = 0; i < tree->nodes->len; i++) {
    const Node *node = &nodes[i];
    const gint64 calls = node->location != EMBER_NONE ? MAX(node->calls, 0) : 0;

    stacks[i] = node->parent != EMBER_NONE ? stacks[node->parent] : EMBER_ROOT;
    if (node->location != EMBER_NONE)
      stacks[i] = ember_builder_add_node(builder, stacks[i], node->location);
    if (node->cost > 0 || calls > 0)
      ember_builder_add_sample(builder, &(EmberSample){ .part = part,
                                                        .node = stacks[i],
                                                        .costs = &node->cost,
                                                        .n_costs = 1,
                                                        .calls = calls });
  }
}

static void
hand_over_hits(const Tree *tree, EmberV8Nodes *table)
{
  Node *nodes = &g_array_index(tree->nodes, Node, 0);

  for (guint32 i = 0; i < tree->nodes->len; i++) {
    if (nodes[i].id == EMBER_V8_NO_ID)
      nodes[i].id = -1 - (gint64) i;
    ember_v8_nodes_add(table, nodes[i].id, nodes[i].location, nodes[i].hits);
    if (nodes[i].parent != EMBER_NONE)
      ember_v8_nodes_link(table, nodes[i].id, nodes[nodes[i].parent].id);
  }
}

gboolean
ember_v8_read_nested(EmberReader *reader, EmberV8Frames *frames, EmberV8Nodes *nodes, guint32 part)
{
  g_autoptr(GArray) records = g_array_sized_new(FALSE, FALSE, sizeof(Node), 16);
  g_autoptr(GArray) open = g_array_new(FALSE, FALSE, sizeof(OpenNode));
  Tree tree = { reader, frames, records, open, COSTS_HITS };

  if (ember_json_peek(reader->json) != EMBER_JSON_ARRAY) {
    read_subtree(&tree);
  } else if (ember_json_enter_array(reader->json)) {
    while (ember_json_next_element(reader->json))
      read_subtree(&tree);
  }

  if (ember_stream_get_error(reader->stream) != NULL)
    return TRUE;
  if (tree.costs == COSTS_HITS)
    hand_over_hits(&tree, nodes);
  else
    add_stated_costs(&tree, part);
  return tree.costs != COSTS_HITS;
}
