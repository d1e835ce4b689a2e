#include "ember-graph-layout.h"

#include "ember-svg.h"
#include "ember-tool.h"

#include <math.h>

#define POINTS_PER_INCH 72.0
#define MARGIN 16.0
#define MAX_BOX_WIDTH 260.0
#define ARROW_LENGTH 10.0 /* the room that dot leaves */
#define MAX_ARROW_WIDTH 7.0
#define MAX_COORDINATE 1e6

static const EmberTool dot = { "dot", "GRAPHVIZ_DOT", "Graphviz" };

EmberGraphSubject *
ember_graph_subject_ref(const EmberGraphSubject *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

void
ember_graph_subject_unref(EmberGraphSubject *self)
{
  g_atomic_rc_box_release_full(self, self->clear);
}

const char *
ember_graph_layout_format_amount(const EmberGraphLayout *self, char buffer[EMBER_COST_TEXT_SIZE],
                                 gint64 sum, const EmberEvent *event, EmberCostStyle style)
{
  const EmberComparison *comparison = self->subject->comparison;
  const EmberMeasure measure = event != NULL ? EMBER_MEASURE_INCLUSIVE : EMBER_MEASURE_CALLS;

  if (comparison == NULL)
    return ember_cost_text(buffer, sum, event, style | self->locale);
  return ember_mean_text(buffer, ember_comparison_get_candidate_mean(comparison, measure, sum),
                         event, style | self->locale);
}

const char *
ember_graph_layout_format_cost(const EmberGraphLayout *self, char buffer[EMBER_COST_TEXT_SIZE],
                               gint64 cost)
{
  const EmberSnapshot *snapshot = self->subject->snapshot;

  if (self->subject->options.percent)
    return ember_percent_text(buffer, cost, snapshot->total, EMBER_COST_SHORT | self->locale);
  return ember_graph_layout_format_amount(self, buffer, cost, snapshot->event, EMBER_COST_SHORT);
}

static void
measure_box(EmberGraphBox *box)
{
  const double text_width = MAX(ember_svg_measure(box->name) * EMBER_GRAPH_FONT_SIZE,
                                ember_svg_measure(box->costs) * EMBER_GRAPH_SMALL_FONT_SIZE);

  box->width =
      MIN(ceil(text_width * EMBER_GRAPH_GLYPH_WIDTH + 2 * EMBER_GRAPH_PADDING + 8), MAX_BOX_WIDTH);
  box->height = EMBER_GRAPH_HEAD_HEIGHT;
  if (box->lines == NULL || box->lines[0] == NULL)
    return;
  for (GStrv line = box->lines; *line != NULL; line++) {
    const double width =
        (double) g_utf8_strlen(*line, -1) * EMBER_GRAPH_SMALL_FONT_SIZE * EMBER_GRAPH_GLYPH_WIDTH;

    box->width = MAX(box->width, ceil(width + 2 * EMBER_GRAPH_PADDING));
    box->height += EMBER_GRAPH_LINE_HEIGHT;
  }
  box->height += EMBER_GRAPH_PADDING / 2;
}

/* All but the positions. */
static EmberGraphLayout *
describe_graph(const EmberGraphSubject *subject, EmberCostStyle locale)
{
  EmberGraphLayout *self = g_atomic_rc_box_new0(EmberGraphLayout);

  self->subject = ember_graph_subject_ref(subject);
  self->locale = locale;
  self->boxes = g_new0(EmberGraphBox, subject->n_boxes);
  self->arrows = g_new0(EmberGraphArrow, subject->n_arrows);
  subject->kind->describe(self);
  for (guint32 node = 0; node < subject->n_boxes; node++)
    measure_box(&self->boxes[node]);
  for (guint32 edge = 0; edge < subject->n_arrows; edge++)
    self->arrows[edge].width = 1 + (MAX_ARROW_WIDTH - 1) * self->arrows[edge].weight;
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
                         self->subject->options.sideways ? "LR" : "TB");
  for (guint32 node = 0; node < self->subject->n_boxes; node++) {
    g_string_append_printf(text, "%u [", node);
    ember_svg_set_number(text, "width", self->boxes[node].width / POINTS_PER_INCH);
    ember_svg_set_number(text, "height", self->boxes[node].height / POINTS_PER_INCH);
    g_string_append(text, "];\n");
  }
  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
    const EmberGraphArrow *arrow = &self->arrows[edge];
    const glong length = MAX(g_utf8_strlen(arrow->text, -1), g_utf8_strlen(arrow->note, -1));
    g_autofree char *room = g_strnfill(length + 2, 'x');
    /* In a sideways graph the label sits on its edge. dot ignores the edge's thickness, so a blank
     * line makes room for it. */
    const char *gap = self->subject->options.sideways ? "\\nx" : "";

    /* dot keeps heavy edges short and straight, so the hot path is the easiest to follow. */
    g_string_append_printf(text, "%u -> %u [weight=%d, label=\"%s%s%s\"];\n",
                           self->arrows[edge].from, self->arrows[edge].to,
                           1 + (int) (20 * arrow->weight), room,
                           *arrow->text != '\0' && *arrow->note != '\0' ? "\\nx" : "", gap);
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
  const guint32 from = read_index(&words, self->subject->n_boxes);
  const guint32 to = read_index(&words, self->subject->n_boxes);
  const guint32 n_points = read_index(&words, 10000);
  EmberGraphArrow *arrow = NULL;

  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
    if (self->arrows[edge].from == from && self->arrows[edge].to == to)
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
    const guint32 node = read_index(&words, self->subject->n_boxes);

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
  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
    if (self->arrows[edge].points == NULL)
      return FALSE;
  }
  return self->width > 0 && n_placed == self->subject->n_boxes;
}

EmberGraphLayout *
ember_graph_layout_new(const EmberGraphSubject *subject, GCancellable *cancellable, GError **error)
{
  static const char *const arguments[] = { "-Tplain", NULL };
  g_autoptr(EmberGraphLayout) self = describe_graph(subject, EMBER_COST_EXACT);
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
  EmberGraphLayout *copy = describe_graph(self->subject, EMBER_COST_NEUTRAL);

  copy->width = self->width;
  copy->height = self->height;
  for (guint32 node = 0; node < self->subject->n_boxes; node++) {
    copy->boxes[node].centre = self->boxes[node].centre;
    copy->boxes[node].width = self->boxes[node].width;
  }
  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
    const EmberGraphArrow *placed = &self->arrows[edge];
    EmberGraphArrow *arrow = &copy->arrows[edge];

    arrow->points = g_memdup2(placed->points, placed->n_points * sizeof *placed->points);
    arrow->n_points = placed->n_points;
    arrow->label = placed->label;
    shape_head(arrow);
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

  for (guint32 node = 0; node < self->subject->n_boxes; node++) {
    g_free(self->boxes[node].name);
    g_free(self->boxes[node].costs);
    g_strfreev(self->boxes[node].lines);
  }
  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
    g_free(self->arrows[edge].points);
    g_free(self->arrows[edge].text);
    g_free(self->arrows[edge].note);
  }
  g_free(self->boxes);
  g_free(self->arrows);
  ember_graph_subject_unref((EmberGraphSubject *) self->subject);
}

void
ember_graph_layout_unref(EmberGraphLayout *self)
{
  g_atomic_rc_box_release_full(self, clear_layout);
}

guint32
ember_graph_layout_pick_node(const EmberGraphLayout *self, EmberGraphPoint point)
{
  for (guint32 node = 0; node < self->subject->n_boxes; node++) {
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
  for (guint32 edge = 0; edge < self->subject->n_arrows; edge++) {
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

  for (guint32 other = 0; other < self->subject->n_boxes; other++) {
    const double x = self->boxes[other].centre.x - from.x;
    const double y = self->boxes[other].centre.y - from.y;
    const double ahead = x * direction.x + y * direction.y;
    const double aside = fabs(x * direction.y - y * direction.x);
    /* Steps go rank by rank, or along one rank, so that every node can be reached. */
    const gboolean crosses_ranks = (direction.x != 0) == self->subject->options.sideways;
    const double distance = crosses_ranks ? 1000 * ahead + aside : ahead + 1000 * aside;

    if (ahead > 1 && distance < best_distance) {
      best_distance = distance;
      best = other;
    }
  }
  return best;
}

/* Graphviz reads both backslash escapes and HTML entities in a label. */
static void
append_escaped(GString *text, const char *line)
{
  for (const char *at = line; *at != '\0'; at++) {
    if (*at == '"' || *at == '\\')
      g_string_append_c(text, '\\');
    g_string_append_c(text, g_ascii_iscntrl(*at) ? ' ' : *at);
    if (*at == '&')
      g_string_append(text, "amp;");
  }
}

/* Two centred lines, and then any @code on the left. */
static void
append_label(GString *text, const char *first, const char *second, GStrv code)
{
  g_string_append(text, "label=\"");
  append_escaped(text, first);
  g_string_append(text, *first != '\0' && *second != '\0' ? "\\n" : "");
  append_escaped(text, second);
  for (GStrv line = code; line != NULL && *line != NULL; line++) {
    g_string_append(text, line == code ? "\\n" : "");
    append_escaped(text, *line);
    g_string_append(text, "\\l");
  }
  g_string_append(text, code != NULL ? "\" fontname=monospace" : "\"");
}

GBytes *
ember_graph_subject_write_dot(const EmberGraphSubject *self)
{
  g_autoptr(EmberGraphLayout) layout = describe_graph(self, EMBER_COST_NEUTRAL);
  GString *text = g_string_new(NULL);

  g_string_append_printf(text,
                         "digraph calls {\n  rankdir=%s;\n"
                         "  node [shape=box, style=\"rounded,filled\", fontname=sans];\n"
                         "  edge [fontname=sans, fontsize=11];\n",
                         self->options.sideways ? "LR" : "TB");
  for (guint32 node = 0; node < self->n_boxes; node++) {
    const EmberGraphBox *box = &layout->boxes[node];

    g_string_append_printf(text, "  n%u [", node);
    append_label(text, box->public_name != NULL ? box->public_name : box->name, box->costs,
                 box->lines);
    ember_svg_set_color(text, "fillcolor",
                        self->kind->get_fill(layout, node, &(EmberPalette){ 0 }, NULL));
    g_string_append(text, node == self->focus ? " penwidth=3];\n" : "];\n");
  }
  for (guint32 edge = 0; edge < self->n_arrows; edge++) {
    const EmberGraphArrow *arrow = &layout->arrows[edge];

    g_string_append_printf(text, "  n%u -> n%u [", arrow->from, arrow->to);
    append_label(text, arrow->text, arrow->note, NULL);
    ember_svg_set_number(text, "penwidth", arrow->width);
    g_string_append(text, arrow->is_dashed ? " style=dashed];\n" : "];\n");
  }
  g_string_append(text, "}\n");
  return g_string_free_to_bytes(text);
}
