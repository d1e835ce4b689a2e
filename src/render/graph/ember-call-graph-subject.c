#include "ember-call-graph-subject.h"

#include "ember-redaction.h"

#include <glib/gi18n.h>
#include <math.h>

typedef struct {
  EmberGraphSubject base;
  EmberCallGraph *graph;
  GStrv names;
} Subject;

const EmberCallGraph *
ember_call_graph_subject_get_graph(const EmberGraphSubject *self)
{
  return ((const Subject *) self)->graph;
}

static const EmberCallGraph *
get_graph(const EmberGraphLayout *layout)
{
  return ember_call_graph_subject_get_graph(layout->subject);
}

static char *
describe_costs(const EmberGraphLayout *layout, guint32 node)
{
  const EmberCallGraph *graph = get_graph(layout);
  const EmberCosts *costs = &graph->snapshot->costs[graph->nodes[node].function];
  char inclusive[EMBER_COST_TEXT_SIZE];
  char other[EMBER_COST_TEXT_SIZE];

  ember_graph_layout_format_cost(layout, inclusive, costs->inclusive);
  if (graph->comparison == NULL)
    /* Translators: a function's inclusive cost, then its self cost, in little room. */
    return g_strdup_printf(_("%s · self %s"), inclusive,
                           ember_graph_layout_format_cost(layout, other, costs->self));

  const double change = ember_call_graph_get_change(graph, node);

  if (!isfinite(change))
    /* Translators: the inclusive cost of a function that the baseline does not have. */
    return g_strdup_printf(_("%s · new"), inclusive);
  ember_percent_text(other, change, 1, EMBER_COST_SHORT | EMBER_COST_SIGNED | layout->locale);
  /* Translators: a function's inclusive cost, then how much that changed, in little room. */
  return g_strdup_printf(_("%s · change %s"), inclusive, other);
}

static void
describe_node(EmberGraphLayout *layout, guint32 node)
{
  const EmberSnapshot *snapshot = layout->subject->snapshot;
  const guint32 function = get_graph(layout)->nodes[node].function;
  const char *name = snapshot->profile->functions[function].name;
  const char *redacted = ember_profile_redact_name(snapshot->profile, name);

  layout->boxes[node] = (EmberGraphBox){
    .name = g_strdup(((const Subject *) layout->subject)->names[node]),
    .full_name = name,
    .public_name = redacted != name ? redacted : NULL,
    .costs = describe_costs(layout, node),
    .share = snapshot->total != 0
                 ? (double) snapshot->costs[function].inclusive / (double) snapshot->total
                 : 0,
  };
}

static void
describe_edge(EmberGraphLayout *layout, guint32 id)
{
  const EmberGraphSubject *subject = layout->subject;
  const EmberGraphEdge *edge = &get_graph(layout)->edges[id];
  const double whole = fabs((double) subject->snapshot->costs[subject->function].inclusive);
  const gboolean loops = ember_graph_edge_loops(edge);
  char cost[EMBER_COST_TEXT_SIZE];
  char calls[EMBER_COST_TEXT_SIZE];

  ember_graph_layout_format_cost(layout, cost, edge->cost);
  ember_graph_layout_format_amount(layout, calls, edge->calls, NULL, EMBER_COST_EXACT);
  layout->arrows[id] = (EmberGraphArrow){
    .from = edge->from,
    .to = edge->to,
    .weight = loops || whole == 0 ? 0 : MIN(fabs((double) edge->cost) / whole, 1),
    .is_dashed = loops,
    .text = g_strdup(edge->recursive ? "" : cost),
    .note = edge->calls > 0 ? g_strconcat(calls, "×", NULL) : g_strdup(""),
  };
}

static void
describe(EmberGraphLayout *layout)
{
  for (guint32 node = 0; node < layout->subject->n_boxes; node++)
    describe_node(layout, node);
  for (guint32 edge = 0; edge < layout->subject->n_arrows; edge++)
    describe_edge(layout, edge);
}

static EmberColor
get_fill(const EmberGraphLayout *layout, guint32 node, const EmberPalette *palette,
         const guint8 *matches)
{
  const EmberComparison *comparison = layout->subject->comparison;
  const guint32 function = get_graph(layout)->nodes[node].function;
  EmberColor fill = ember_palette_get_color(palette, layout->subject->snapshot->profile, function);

  if (comparison != NULL) {
    const EmberChange change = ember_comparison_get_change(comparison, function).inclusive;
    const double relative =
        ember_comparison_dims(comparison, &change) ? 0 : ember_change_get_relative(&change);

    fill = ember_palette_change_color(palette, CLAMP(relative, -1, 1));
  }
  return matches != NULL && !matches[function] ? ember_palette_fade(palette, fill) : fill;
}

static char *
explain_box(const EmberGraphLayout *layout, guint32 node)
{
  return ember_call_graph_describe_node(get_graph(layout), node);
}

static char *
explain_arrow(const EmberGraphLayout *layout, guint32 edge)
{
  return ember_call_graph_describe_edge(get_graph(layout), edge);
}

static void
clear_subject(gpointer data)
{
  Subject *self = data;

  ember_call_graph_unref(self->graph);
  g_strfreev(self->names);
}

EmberGraphSubject *
ember_call_graph_subject_new(const EmberCallGraph *graph, const char *const *names,
                             EmberGraphLayoutOptions options)
{
  static const EmberGraphKind kind = { N_("Call Graph"), describe, get_fill, explain_box,
                                       explain_arrow };
  Subject *self = g_atomic_rc_box_new(Subject);

  self->base = (EmberGraphSubject){
    .kind = &kind,
    .clear = clear_subject,
    .snapshot = graph->snapshot,
    .comparison = graph->comparison,
    .function = graph->nodes[0].function,
    .n_boxes = graph->n_nodes,
    .n_arrows = graph->n_edges,
    .options = options,
  };
  self->graph = ember_call_graph_ref(graph);
  self->names = g_strdupv((GStrv) names);
  return &self->base;
}
