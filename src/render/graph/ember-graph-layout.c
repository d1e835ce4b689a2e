#include "ember-graph-layout.h"

#include "ember-palette.h"
#include "ember-redaction.h"
#include "ember-svg.h"
#include "ember-tool.h"

#include <glib/gi18n.h>
#include <math.h>

#define POINTS_PER_INCH 72.0
#define MARGIN 16.0
#define BOX_HEIGHT 48.0
#define MAX_BOX_WIDTH 260.0
#define ARROW_LENGTH 10.0 /* the room that dot leaves */
#define MAX_ARROW_WIDTH 7.0
#define MAX_COORDINATE 1e6

static const EmberTool dot = { "dot", "GRAPHVIZ_DOT", "Graphviz" };

/* What the texts of a layout are made from. */
typedef struct {
  const EmberCallGraph *graph;
  gboolean percent;
  EmberCostStyle locale; /* EMBER_COST_NEUTRAL or nothing */
} Wording;

/* @event is NULL for calls. */
static const char *
format_amount(char buffer[EMBER_COST_TEXT_SIZE], const Wording *wording, gint64 sum,
              const EmberEvent *event, EmberCostStyle style)
{
  const EmberComparison *comparison = wording->graph->comparison;
  const EmberMeasure measure = event != NULL ? EMBER_MEASURE_INCLUSIVE : EMBER_MEASURE_CALLS;

  if (comparison == NULL)
    return ember_cost_text(buffer, sum, event, style);
  return ember_mean_text(buffer, ember_comparison_get_candidate_mean(comparison, measure, sum),
                         event, style);
}

static const char *
format_cost(char buffer[EMBER_COST_TEXT_SIZE], const Wording *wording, gint64 cost)
{
  const EmberSnapshot *snapshot = wording->graph->snapshot;
  const EmberCostStyle style = EMBER_COST_SHORT | wording->locale;

  if (wording->percent)
    return ember_percent_text(buffer, cost, snapshot->total, style);
  return format_amount(buffer, wording, cost, snapshot->event, style);
}

static char *
describe_costs(const Wording *wording, guint32 node)
{
  const EmberCallGraph *graph = wording->graph;
  const EmberCosts *costs = &graph->snapshot->costs[graph->nodes[node].function];
  char inclusive[EMBER_COST_TEXT_SIZE];
  char other[EMBER_COST_TEXT_SIZE];

  format_cost(inclusive, wording, costs->inclusive);
  if (graph->comparison == NULL)
    /* Translators: a function's inclusive cost, then its self cost, in little room. */
    return g_strdup_printf(_("%s · self %s"), inclusive, format_cost(other, wording, costs->self));

  const double change = ember_call_graph_get_change(graph, node);

  if (!isfinite(change))
    /* Translators: the inclusive cost of a function that the baseline does not have. */
    return g_strdup_printf(_("%s · new"), inclusive);
  ember_percent_text(other, change, 1, EMBER_COST_SHORT | EMBER_COST_SIGNED | wording->locale);
  /* Translators: a function's inclusive cost, then how much that changed, in little room. */
  return g_strdup_printf(_("%s · change %s"), inclusive, other);
}

static void
describe_node(EmberGraphBox *box, const Wording *wording, guint32 node, const char *name)
{
  double text_width;

  box->name = g_strdup(name);
  box->costs = describe_costs(wording, node);
  text_width = MAX(ember_svg_measure(box->name) * EMBER_GRAPH_FONT_SIZE,
                   ember_svg_measure(box->costs) * EMBER_GRAPH_SMALL_FONT_SIZE);
  box->width =
      MIN(ceil(text_width * EMBER_GRAPH_GLYPH_WIDTH + 2 * EMBER_GRAPH_PADDING + 8), MAX_BOX_WIDTH);
  box->height = BOX_HEIGHT;
}

static void
describe_edge(EmberGraphArrow *arrow, const Wording *wording, const EmberGraphEdge *edge)
{
  const EmberCallGraph *graph = wording->graph;
  const double whole = fabs((double) graph->snapshot->costs[graph->nodes[0].function].inclusive);
  char text[EMBER_COST_TEXT_SIZE];

  arrow->weight =
      ember_graph_edge_loops(edge) || whole == 0 ? 0 : MIN(fabs((double) edge->cost) / whole, 1);
  arrow->width = 1 + (MAX_ARROW_WIDTH - 1) * arrow->weight;
  arrow->cost = g_strdup(edge->recursive ? "" : format_cost(text, wording, edge->cost));
  arrow->calls =
      edge->calls > 0
          ? g_strconcat(format_amount(text, wording, edge->calls, NULL, wording->locale), "×", NULL)
          : g_strdup("");
}

/* All but the positions. */
static EmberGraphLayout *
describe_graph(const EmberCallGraph *graph, const char *const *names,
               EmberGraphLayoutOptions options, EmberCostStyle locale)
{
  const Wording wording = { graph, options.percent, locale };
  EmberGraphLayout *self = g_atomic_rc_box_new0(EmberGraphLayout);

  self->graph = ember_call_graph_ref(graph);
  self->options = options;
  self->boxes = g_new0(EmberGraphBox, graph->n_nodes);
  self->arrows = g_new0(EmberGraphArrow, graph->n_edges);
  for (guint32 node = 0; node < graph->n_nodes; node++)
    describe_node(&self->boxes[node], &wording, node, names[node]);
  for (guint32 edge = 0; edge < graph->n_edges; edge++)
    describe_edge(&self->arrows[edge], &wording, &graph->edges[edge]);
  return self;
}

static char *
write_request(const EmberGraphLayout *self)
{
  GString *text = g_string_new(NULL);

  g_string_append_printf(text,
                         "digraph { rankdir=%s; nodesep=0.25; ranksep=0.3;\n"
                         "node [shape=box, fixedsize=true, label=\"\"];\n"
                         "edge [fontname=Courier, fontsize=12];\n",
                         self->options.sideways ? "LR" : "TB");
  for (guint32 node = 0; node < self->graph->n_nodes; node++) {
    g_string_append_printf(text, "%u [", node);
    ember_svg_set_number(text, "width", self->boxes[node].width / POINTS_PER_INCH);
    ember_svg_set_number(text, "height", self->boxes[node].height / POINTS_PER_INCH);
    g_string_append(text, "];\n");
  }
  for (guint32 edge = 0; edge < self->graph->n_edges; edge++) {
    const EmberGraphArrow *arrow = &self->arrows[edge];
    const glong length = MAX(g_utf8_strlen(arrow->cost, -1), g_utf8_strlen(arrow->calls, -1));
    g_autofree char *room = g_strnfill(length + 2, 'x');
    /* In a sideways graph the label sits on its edge. dot ignores the edge's thickness, so a blank
     * line makes room for it. */
    const char *gap = self->options.sideways ? "\\nx" : "";

    /* dot keeps heavy edges short and straight, so the hot path is the easiest to follow. */
    g_string_append_printf(text, "%u -> %u [weight=%d, label=\"%s%s%s\"];\n",
                           self->graph->edges[edge].from, self->graph->edges[edge].to,
                           1 + (int) (20 * arrow->weight), room,
                           *arrow->cost != '\0' && *arrow->calls != '\0' ? "\\nx" : "", gap);
  }
  g_string_append(text, "}\n");
  return g_string_free(text, FALSE);
}

/* Each of these reads the next words of a line, and makes @words NULL if they are not right. */

static double
read_number(char **words, double max)
{
  char *end = NULL;
  const double value = *words != NULL ? g_ascii_strtod(*words, &end) : NAN;
  const gboolean is_right = end != *words && fabs(value) <= max;

  *words = is_right ? end : NULL;
  return is_right ? value : 0;
}

static guint32
read_index(char **words, guint32 length)
{
  return (guint32) fabs(read_number(words, length - 1.0));
}

static EmberGraphPoint
read_point(const EmberGraphLayout *self, char **words)
{
  const double x = read_number(words, MAX_COORDINATE) * POINTS_PER_INCH;
  const double y = read_number(words, MAX_COORDINATE) * POINTS_PER_INCH;

  return (EmberGraphPoint){ MARGIN + x, self->height - MARGIN - y };
}

static void
shape_head(EmberGraphArrow *arrow)
{
  const EmberGraphPoint end = arrow->points[arrow->n_points - 1];
  const EmberGraphPoint before = arrow->points[arrow->n_points - 2];
  const double angle = atan2(end.y - before.y, end.x - before.x);
  const double half = 3 + 0.6 * arrow->width;

  arrow->head[0] = (EmberGraphPoint){ end.x + half * sin(angle), end.y - half * cos(angle) };
  arrow->head[1] =
      (EmberGraphPoint){ end.x + ARROW_LENGTH * cos(angle), end.y + ARROW_LENGTH * sin(angle) };
  arrow->head[2] = (EmberGraphPoint){ end.x - half * sin(angle), end.y + half * cos(angle) };
}

/* "FROM TO N X1 Y1 … XN YN LABEL X Y STYLE COLOUR" */
static gboolean
read_edge(EmberGraphLayout *self, char *words)
{
  const guint32 from = read_index(&words, self->graph->n_nodes);
  const guint32 to = read_index(&words, self->graph->n_nodes);
  const guint32 n_points = read_index(&words, 10000);
  EmberGraphArrow *arrow = NULL;

  for (guint32 edge = 0; edge < self->graph->n_edges; edge++) {
    if (self->graph->edges[edge].from == from && self->graph->edges[edge].to == to)
      arrow = &self->arrows[edge];
  }
  if (arrow == NULL || arrow->points != NULL || n_points < 4 || n_points % 3 != 1)
    return FALSE;
  arrow->n_points = n_points;
  arrow->points = g_new(EmberGraphPoint, n_points);
  for (guint i = 0; i < n_points; i++)
    arrow->points[i] = read_point(self, &words);
  shape_head(arrow);
  words = words != NULL && *words == ' ' ? strchr(words + 1, ' ') : NULL;
  arrow->label = read_point(self, &words);
  return words != NULL;
}

static gboolean
read_line(EmberGraphLayout *self, char *line, guint32 *n_placed)
{
  char *words = strchr(line, ' ');

  if (g_str_has_prefix(line, "graph ")) {
    read_number(&words, MAX_COORDINATE);
    self->width = fabs(read_number(&words, MAX_COORDINATE)) * POINTS_PER_INCH + 2 * MARGIN;
    self->height = fabs(read_number(&words, MAX_COORDINATE)) * POINTS_PER_INCH + 2 * MARGIN;
  } else if (g_str_has_prefix(line, "node ")) {
    const guint32 node = read_index(&words, self->graph->n_nodes);

    self->boxes[node].centre = read_point(self, &words);
    (*n_placed)++;
  } else if (g_str_has_prefix(line, "edge ")) {
    return read_edge(self, words);
  }
  return words != NULL || *line == '\0' || g_str_equal(line, "stop");
}

/* Reads dot's "plain" format. */
static gboolean
read_reply(EmberGraphLayout *self, char *reply)
{
  guint32 n_placed = 0;

  for (char *line; (line = strsep(&reply, "\n")) != NULL;) {
    if (!read_line(self, line, &n_placed))
      return FALSE;
  }
  for (guint32 edge = 0; edge < self->graph->n_edges; edge++) {
    if (self->arrows[edge].points == NULL)
      return FALSE;
  }
  return self->width > 0 && n_placed == self->graph->n_nodes;
}

EmberGraphLayout *
ember_graph_layout_new(const EmberCallGraph *graph, const char *const *names,
                       EmberGraphLayoutOptions options, GCancellable *cancellable, GError **error)
{
  static const char *const arguments[] = { "-Tplain", NULL };
  g_autoptr(EmberGraphLayout) self = describe_graph(graph, names, options, EMBER_COST_EXACT);
  g_autofree char *request = write_request(self);
  g_autofree char *reply = ember_tool_run(&dot, arguments, request, cancellable, error);

  if (reply == NULL)
    return NULL;
  if (!read_reply(self, reply)) {
    ember_tool_reject_output(&dot, error);
    return NULL;
  }
  return g_steal_pointer(&self);
}

EmberGraphLayout *
ember_graph_layout_copy_for_export(const EmberGraphLayout *self)
{
  const EmberCallGraph *graph = self->graph;
  const Wording wording = { graph, self->options.percent, EMBER_COST_NEUTRAL };
  EmberGraphLayout *copy = g_atomic_rc_box_new(EmberGraphLayout);

  *copy = *self;
  ember_call_graph_ref(graph);
  copy->boxes = g_memdup2(self->boxes, graph->n_nodes * sizeof *self->boxes);
  copy->arrows = g_memdup2(self->arrows, graph->n_edges * sizeof *self->arrows);
  for (guint32 node = 0; node < graph->n_nodes; node++) {
    copy->boxes[node].name = g_strdup(self->boxes[node].name);
    copy->boxes[node].costs = describe_costs(&wording, node);
  }
  for (guint32 edge = 0; edge < graph->n_edges; edge++) {
    EmberGraphArrow *arrow = &copy->arrows[edge];

    arrow->points = g_memdup2(arrow->points, arrow->n_points * sizeof *arrow->points);
    describe_edge(arrow, &wording, &graph->edges[edge]);
  }
  return copy;
}

EmberGraphLayout *
ember_graph_layout_ref(const EmberGraphLayout *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_layout(gpointer data)
{
  EmberGraphLayout *self = data;

  for (guint32 node = 0; node < self->graph->n_nodes; node++) {
    g_free(self->boxes[node].name);
    g_free(self->boxes[node].costs);
  }
  for (guint32 edge = 0; edge < self->graph->n_edges; edge++) {
    g_free(self->arrows[edge].points);
    g_free(self->arrows[edge].cost);
    g_free(self->arrows[edge].calls);
  }
  g_free(self->boxes);
  g_free(self->arrows);
  ember_call_graph_unref((EmberCallGraph *) self->graph);
}

void
ember_graph_layout_unref(EmberGraphLayout *self)
{
  g_atomic_rc_box_release_full(self, clear_layout);
}

guint32
ember_graph_layout_pick_node(const EmberGraphLayout *self, EmberGraphPoint point)
{
  for (guint32 node = 0; node < self->graph->n_nodes; node++) {
    const EmberGraphBox *box = &self->boxes[node];

    if (fabs(point.x - box->centre.x) <= box->width / 2 &&
        fabs(point.y - box->centre.y) <= box->height / 2)
      return node;
  }
  return EMBER_NONE;
}

guint32
ember_graph_layout_pick_edge(const EmberGraphLayout *self, EmberGraphPoint point)
{
  for (guint32 edge = 0; edge < self->graph->n_edges; edge++) {
    const EmberGraphPoint label = self->arrows[edge].label;

    if (hypot(point.x - label.x, point.y - label.y) <= 2 * EMBER_GRAPH_LINE_HEIGHT)
      return edge;
  }
  return EMBER_NONE;
}

guint32
ember_graph_layout_step(const EmberGraphLayout *self, guint32 node, EmberGraphPoint direction)
{
  const EmberGraphPoint from = self->boxes[node].centre;
  double best_distance = INFINITY;
  guint32 best = node;

  for (guint32 other = 0; other < self->graph->n_nodes; other++) {
    const double x = self->boxes[other].centre.x - from.x;
    const double y = self->boxes[other].centre.y - from.y;
    const double ahead = x * direction.x + y * direction.y;
    const double aside = fabs(x * direction.y - y * direction.x);
    /* Steps go rank by rank, or along one rank, so that every node can be reached. */
    const gboolean crosses_ranks = (direction.x != 0) == self->options.sideways;
    const double distance = crosses_ranks ? 1000 * ahead + aside : ahead + 1000 * aside;

    if (ahead > 1 && distance < best_distance) {
      best_distance = distance;
      best = other;
    }
  }
  return best;
}

/* Two lines as one label. Graphviz reads both backslash escapes and HTML entities in it. */
static void
append_label(GString *text, const char *first, const char *second)
{
  const char *const lines[] = { first, second };

  g_string_append(text, "label=\"");
  for (guint i = 0; i < G_N_ELEMENTS(lines); i++) {
    if (i > 0 && *first != '\0' && *second != '\0')
      g_string_append(text, "\\n");
    for (const char *at = lines[i]; *at != '\0'; at++) {
      if (*at == '"' || *at == '\\')
        g_string_append_c(text, '\\');
      g_string_append_c(text, g_ascii_iscntrl(*at) ? ' ' : *at);
      if (*at == '&')
        g_string_append(text, "amp;");
    }
  }
  g_string_append_c(text, '"');
}

GBytes *
ember_call_graph_write_dot(const EmberCallGraph *graph, const char *const *names,
                           EmberGraphLayoutOptions options)
{
  g_autoptr(EmberGraphLayout) self = describe_graph(graph, names, options, EMBER_COST_NEUTRAL);
  GString *text = g_string_new(NULL);

  g_string_append_printf(text,
                         "digraph calls {\n  rankdir=%s;\n"
                         "  node [shape=box, style=\"rounded,filled\", fontname=sans];\n"
                         "  edge [fontname=sans, fontsize=11];\n",
                         options.sideways ? "LR" : "TB");
  for (guint32 node = 0; node < graph->n_nodes; node++) {
    const EmberFunctionInfo *function =
        &graph->snapshot->profile->functions[graph->nodes[node].function];
    const char *redacted = ember_profile_redact_name(graph->snapshot->profile, function->name);

    g_string_append_printf(text, "  n%u [", node);
    append_label(text, redacted != function->name ? redacted : self->boxes[node].name,
                 self->boxes[node].costs);
    ember_svg_set_color(text, "fillcolor",
                        ember_palette_function_color(&(EmberPalette){ 0 }, function));
    g_string_append(text, node == 0 ? " penwidth=3];\n" : "];\n");
  }
  for (guint32 edge = 0; edge < graph->n_edges; edge++) {
    g_string_append_printf(text, "  n%u -> n%u [", graph->edges[edge].from, graph->edges[edge].to);
    append_label(text, self->arrows[edge].cost, self->arrows[edge].calls);
    ember_svg_set_number(text, "penwidth", self->arrows[edge].width);
    g_string_append(text,
                    ember_graph_edge_loops(&graph->edges[edge]) ? " style=dashed];\n" : "];\n");
  }
  g_string_append(text, "}\n");
  return g_string_free_to_bytes(text);
}
