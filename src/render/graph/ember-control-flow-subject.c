#include "ember-control-flow-subject.h"

#include <glib/gi18n.h>

#define MOST_LINES 12U
#define MOST_COLUMNS 46
#define HOT_HUE 55.0

typedef struct {
  EmberGraphSubject base;
  EmberControlFlow *flow;
  gboolean with_code;
} Subject;

const EmberControlFlow *
ember_control_flow_subject_get_flow(const EmberGraphSubject *self)
{
  return ((const Subject *) self)->flow;
}

static const EmberControlFlow *
get_flow(const EmberGraphLayout *layout)
{
  return ember_control_flow_subject_get_flow(layout->subject);
}

static guint64
get_address(const EmberBlock *block)
{
  return block->instructions->entry.position.address;
}

static const char *
format_count(const EmberGraphLayout *layout, char buffer[EMBER_COST_TEXT_SIZE], gint64 count)
{
  return ember_graph_layout_format_amount(layout, buffer, count, NULL, EMBER_COST_EXACT);
}

static double
get_share(gint64 part, gint64 whole)
{
  return whole > 0 ? CLAMP((double) part / (double) whole, 0, 1) : 0;
}

/* A line of another file than the function's own was inlined, and has that file's name. */
static char *
name_block(const EmberGraphLayout *layout, const EmberBlock *block)
{
  const EmberGraphSubject *subject = layout->subject;
  const EmberPosition *position = &block->instructions->entry.position;
  g_autofree char *address = g_strdup_printf("%" G_GINT64_MODIFIER "x", position->address);
  g_autofree char *file = g_path_get_basename(position->file);

  if (position->line == 0)
    return g_steal_pointer(&address);
  if (!g_str_equal(position->file, subject->snapshot->profile->functions[subject->function].file))
    return g_strdup_printf("%s · %s:%u", address, file, position->line);
  /* Translators: the address of a basic block, then its line in the source. */
  return g_strdup_printf(_("%s · line %u"), address, position->line);
}

static char *
describe_costs(const EmberGraphLayout *layout, const EmberBlock *block)
{
  char cost[EMBER_COST_TEXT_SIZE];
  char runs[EMBER_COST_TEXT_SIZE];
  GString *text = g_string_new(ember_graph_layout_format_cost(layout, cost, block->inclusive));

  g_string_append_printf(text, " · %s×", format_count(layout, runs, block->runs));
  if (block->entries > 0)
    g_string_append_printf(text, " · %s", C_("basic block", "entry"));
  if (block->exits > 0)
    g_string_append_printf(text, " · %s", C_("basic block", "exit"));
  return g_string_free(text, FALSE);
}

/* Without objdump's comment. A call is named after where it went, which its operand may not say.
 * NULL if there is nothing to say. */
static char *
describe_instruction(const EmberGraphLayout *layout, const EmberInstruction *instruction)
{
  const EmberAnnotationEntry *entry = &instruction->entry;
  const char *comment = strstr(instruction->text, " # ");
  GString *text = g_string_new(instruction->text);

  if (entry->n_calls > 0) {
    g_string_truncate(text, strcspn(text->str, " "));
    g_string_append_printf(text, "%s→ %s%s", text->len > 0 ? " " : "",
                           layout->subject->snapshot->profile->functions[entry->calls->callee].name,
                           entry->n_calls > 1 ? ", …" : "");
  } else if (comment != NULL) {
    g_string_truncate(text, comment - instruction->text);
  }
  if (g_utf8_strlen(g_strchomp(text->str), -1) > MOST_COLUMNS) {
    g_string_truncate(text, g_utf8_offset_to_pointer(text->str, MOST_COLUMNS - 1) - text->str);
    g_string_append(text, "…");
  }
  return g_string_free(text, text->len == 0);
}

/* A long block shows its start and its end, where the jump is. */
static GStrv
list_code(const EmberGraphLayout *layout, const EmberBlock *block)
{
  g_autoptr(GPtrArray) lines = g_ptr_array_new_null_terminated(1, g_free, TRUE);

  for (guint32 i = 0; i < block->n_instructions; i++) {
    char *line = describe_instruction(layout, &block->instructions[i]);

    if (line != NULL)
      g_ptr_array_add(lines, line);
  }
  if (lines->len > MOST_LINES) {
    const guint hidden = lines->len - MOST_LINES + 1;

    g_ptr_array_remove_range(lines, MOST_LINES / 2, hidden);
    g_ptr_array_insert(lines, MOST_LINES / 2,
                       /* Translators: instructions that a box has no room for. */
                       g_strdup_printf(ngettext("… %u more", "… %u more", hidden), hidden));
  }
  return lines->len > 0 ? (GStrv) g_ptr_array_free(g_steal_pointer(&lines), FALSE) : NULL;
}

static void
describe_edge(EmberGraphLayout *layout, guint32 id, gint64 highest_count)
{
  const EmberBlockEdge *edge = &get_flow(layout)->edges[id];
  const gint64 runs = get_flow(layout)->blocks[edge->from].runs;
  char count[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];

  ember_percent_text(share, (double) edge->count, (double) runs, EMBER_COST_SHORT | layout->locale);
  layout->arrows[id] = (EmberGraphArrow){
    .from = edge->from,
    .to = edge->to,
    .weight = get_share(edge->count, highest_count),
    .text = g_strconcat(format_count(layout, count, edge->count), "×", NULL),
    .note = g_strdup(edge->count < runs ? share : ""),
  };
}

static void
describe(EmberGraphLayout *layout)
{
  const Subject *subject = (const Subject *) layout->subject;
  const EmberControlFlow *flow = subject->flow;
  const gint64 whole = subject->base.snapshot->costs[subject->base.function].inclusive;
  gint64 highest_count = 0;

  for (guint32 id = 0; id < flow->n_blocks; id++) {
    layout->boxes[id] = (EmberGraphBox){
      .name = name_block(layout, &flow->blocks[id]),
      .costs = describe_costs(layout, &flow->blocks[id]),
      .share = get_share(flow->blocks[id].inclusive, whole),
      .lines = subject->with_code ? list_code(layout, &flow->blocks[id]) : NULL,
    };
  }
  for (guint32 id = 0; id < flow->n_edges; id++)
    highest_count = MAX(highest_count, flow->edges[id].count);
  for (guint32 id = 0; id < flow->n_edges; id++)
    describe_edge(layout, id, highest_count);
}

/* From grey to orange, by its cost beside that of the heaviest block. */
static EmberColor
get_fill(const EmberGraphLayout *layout, guint32 id, const EmberPalette *palette,
         const guint8 *matches)
{
  const EmberControlFlow *flow = get_flow(layout);
  const double heat = get_share(flow->blocks[id].inclusive, flow->blocks[flow->heaviest].inclusive);

  return ember_color_from_oklch(palette->dark ? 0.32 + 0.16 * heat : 0.95 - 0.12 * heat,
                                0.11 * heat, HOT_HUE);
}

static void
append_fact(GString *text, const char *label, const char *value)
{
  /* Translators: a line of a tooltip: what is measured, then the figure. */
  g_string_append_printf(g_string_append_c(text, '\n'), C_("fact", "%s: %s"), label, value);
}

static void
append_cost(GString *text, const EmberGraphLayout *layout, const char *label, gint64 cost)
{
  const EmberSnapshot *snapshot = layout->subject->snapshot;
  char amount[EMBER_COST_TEXT_SIZE];
  char share[EMBER_COST_TEXT_SIZE];

  append_fact(
      text, label,
      ember_graph_layout_format_amount(layout, amount, cost, snapshot->event, EMBER_COST_NAMED));
  if (snapshot->total != 0)
    g_string_append_printf(
        text, " (%s)",
        ember_percent_text(share, (double) cost, (double) snapshot->total, EMBER_COST_EXACT));
}

static char *
explain_box(const EmberGraphLayout *layout, guint32 id)
{
  const EmberBlock *block = &get_flow(layout)->blocks[id];
  GString *text = g_string_new(layout->boxes[id].name);
  char figure[EMBER_COST_TEXT_SIZE];

  append_fact(text, _("Instructions"),
              ember_cost_text(figure, block->n_instructions, NULL, EMBER_COST_EXACT));
  append_fact(text, _("Times run"), format_count(layout, figure, block->runs));
  append_cost(text, layout, _("Self"), block->self);
  if (block->inclusive != block->self)
    append_cost(text, layout, _("With its calls"), block->inclusive);
  if (block->entries > 0)
    append_fact(text, _("Times entered here"), format_count(layout, figure, block->entries));
  if (block->exits > 0)
    append_fact(text, _("Times left here"), format_count(layout, figure, block->exits));
  if (block->hidden_edges > 0)
    append_fact(text, _("Arrows not shown"),
                ember_cost_text(figure, block->hidden_edges, NULL, EMBER_COST_EXACT));
  return g_string_free(text, FALSE);
}

static char *
explain_arrow(const EmberGraphLayout *layout, guint32 id)
{
  const EmberControlFlow *flow = get_flow(layout);
  const EmberBlockEdge *edge = &flow->edges[id];
  char count[EMBER_COST_TEXT_SIZE];
  char runs[EMBER_COST_TEXT_SIZE];
  GString *text = g_string_new(NULL);

  g_string_printf(text, "%" G_GINT64_MODIFIER "x → %" G_GINT64_MODIFIER "x\n",
                  get_address(&flow->blocks[edge->from]), get_address(&flow->blocks[edge->to]));
  g_string_append_printf(
      text, edge->is_jump ? _("Jumped %s of %s times") : _("Fell through %s of %s times"),
      format_count(layout, count, edge->count),
      format_count(layout, runs, flow->blocks[edge->from].runs));
  return g_string_free(text, FALSE);
}

static void
clear_subject(gpointer data)
{
  Subject *self = data;

  ember_control_flow_unref(self->flow);
  if (self->base.comparison != NULL)
    ember_comparison_unref((EmberComparison *) self->base.comparison);
}

EmberGraphSubject *
ember_control_flow_subject_new(const EmberControlFlow *flow, const EmberComparison *comparison,
                               gboolean with_code, EmberGraphLayoutOptions options)
{
  static const EmberGraphKind kind = { N_("Control Flow"), describe, get_fill, explain_box,
                                       explain_arrow };
  Subject *self = g_atomic_rc_box_new(Subject);

  self->base = (EmberGraphSubject){
    .kind = &kind,
    .clear = clear_subject,
    .snapshot = flow->disassembly->annotation->snapshot,
    .comparison = comparison != NULL ? ember_comparison_ref(comparison) : NULL,
    .function = flow->disassembly->annotation->function,
    .n_boxes = flow->n_blocks,
    .n_arrows = flow->n_edges,
    .focus = flow->heaviest,
    .options = options,
  };
  self->flow = ember_control_flow_ref(flow);
  self->with_code = with_code;
  return &self->base;
}
