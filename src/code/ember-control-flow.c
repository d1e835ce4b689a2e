/* Callgrind records the jumps that were taken, and leaves out most of what was not: a branch has no
 * record for a path on which it never jumped. So a fall-through is worked out from how often the
 * instructions on both of its sides ran. */
#include "ember-control-flow.h"

#include "ember-annotation-builder.h"

#define RUNS_EVENT "Ir"
#define LONGEST_INSTRUCTION 15

/* What is known of one instruction of the Disassembly. */
typedef struct {
  gint64 runs;
  gint64 calls;
  gboolean is_call;
  gboolean is_target;
  gboolean jumps;
  gboolean always_jumps;
  guint32 block; /* if it ran */
} Step;

typedef struct {
  const EmberDisassembly *code;
  guint32 event;
  Step *steps;
  GArray *blocks;
  GArray *edges;
} Tracer;

gboolean
ember_profile_has_control_flow(const EmberProfile *profile)
{
  return (profile->features & EMBER_HAS_JUMPS) && (profile->features & EMBER_HAS_ADDRESSES) &&
         ember_profile_find_event(profile, RUNS_EVENT) != EMBER_NONE;
}

static int
compare_address(gconstpointer address, gconstpointer instruction)
{
  return EMBER_COMPARE(*(const guint64 *) address,
                       ((const EmberInstruction *) instruction)->entry.position.address);
}

/* @address is the Disassembly's. */
static Step *
find_step(const Tracer *tracer, guint64 address)
{
  const EmberDisassembly *code = tracer->code;
  const EmberInstruction *found =
      bsearch(&address, code->instructions, code->n_instructions, sizeof *found, compare_address);

  return found != NULL && address != 0 ? &tracer->steps[found - code->instructions] : NULL;
}

static void
count_cost_line(const EmberCostLine *line, gpointer data)
{
  const Tracer *tracer = data;
  Step *step =
      find_step(tracer, ember_translate_address(tracer->code->translation, line->position.address));

  if (step == NULL)
    return;
  if (line->kind == EMBER_COST_LINE_SELF && tracer->event < line->n_costs)
    ember_accumulate(&step->runs, line->costs[tracer->event]);
  if (line->kind == EMBER_COST_LINE_CALL) {
    ember_accumulate(&step->calls, line->count);
    step->is_call = TRUE;
  }
}

static void
count_steps(Tracer *tracer)
{
  const EmberDisassembly *code = tracer->code;
  const EmberSnapshot *snapshot = code->annotation->snapshot;

  for (guint32 part = 0; part < snapshot->profile->n_parts; part++) {
    if (snapshot->query->active_parts[part])
      ember_cost_lines_foreach(snapshot->profile->parts[part].cost_lines,
                               code->annotation->function, count_cost_line, tracer);
  }
  for (guint32 i = 0; i < code->n_jumps; i++) {
    Step *target = find_step(tracer, code->jumps[i].target.address);

    tracer->steps[code->jumps[i].entry].jumps = TRUE;
    tracer->steps[code->jumps[i].entry].always_jumps |= !code->jumps[i].conditional;
    if (target != NULL)
      target->is_target = TRUE;
  }
}

/* x86's returns and jumps, with any prefix, and those of Arm. */
static gboolean
never_goes_on(const char *text)
{
  static const char *const names[] = { "ret", "retq", "retl", "jmp", "jmpq", "b", "br" };

  for (guint word = 0; word < 2; word++) {
    const gsize length = strcspn(text, " ");

    for (guint i = 0; i < G_N_ELEMENTS(names); i++)
      if (ember_text_is((EmberText){ text, length }, names[i]) && (word == 0 || length > 2))
        return TRUE;
    text += length + (text[length] == ' ');
  }
  return FALSE;
}

/* Whether control can pass from the instruction before @index to it without a jump. */
static gboolean
follows_on(const Tracer *tracer, guint32 index)
{
  if (index == 0 || tracer->steps[index - 1].runs <= 0 || tracer->steps[index - 1].always_jumps)
    return FALSE;

  const EmberInstruction *before = &tracer->code->instructions[index - 1];
  const guint64 distance = before[1].entry.position.address - before->entry.position.address;

  return before->size > 0 ? distance == before->size && !never_goes_on(before->text)
                          : distance <= LONGEST_INSTRUCTION;
}

static EmberBlock *
get_block(const Tracer *tracer, guint32 block)
{
  return &g_array_index(tracer->blocks, EmberBlock, block);
}

/* A block also ends where the count changes, as after a call that did not always return. */
static void
find_blocks(Tracer *tracer)
{
  for (guint32 i = 0; i < tracer->code->n_instructions; i++) {
    const EmberInstruction *instruction = &tracer->code->instructions[i];
    Step *step = &tracer->steps[i];
    const gboolean continues = follows_on(tracer, i) && !step[-1].jumps && !step->is_target;
    EmberBlock *block;

    if (step->runs <= 0)
      continue;
    /* Callgrind adds the instructions of a PLT stub to those of the call. */
    if (step->is_call && continues && !step[-1].is_call)
      step->runs = MIN(step->runs, step[-1].runs);
    else if (step->calls > 0)
      step->runs = MIN(step->runs, step->calls);
    if (!continues || step->runs != step[-1].runs) {
      const EmberBlock next = { instruction, .runs = step->runs, .entries = step->runs,
                                .exits = step->runs };

      g_array_append_val(tracer->blocks, next);
    }
    step->block = tracer->blocks->len - 1;
    block = get_block(tracer, step->block);
    block->n_instructions++;
    ember_accumulate(&block->self, instruction->entry.self);
    ember_accumulate(&block->inclusive, instruction->entry.inclusive);
  }
}

static void
add_edge(Tracer *tracer, EmberBlockEdge edge)
{
  EmberBlock *from = get_block(tracer, edge.from);
  EmberBlock *to = get_block(tracer, edge.to);

  if (edge.count <= 0)
    return;
  from->exits = MAX(from->exits - edge.count, 0);
  to->entries = MAX(to->entries - edge.count, 0);
  g_array_append_val(tracer->edges, edge);
}

static void
find_edges(Tracer *tracer)
{
  const EmberDisassembly *code = tracer->code;

  for (guint32 i = 0; i < code->n_jumps; i++) {
    const Step *from = &tracer->steps[code->jumps[i].entry];
    const Step *to = find_step(tracer, code->jumps[i].target.address);

    if (to != NULL && from->runs > 0 && to->runs > 0)
      add_edge(tracer, (EmberBlockEdge){ from->block, to->block, code->jumps[i].taken, TRUE });
  }
  for (guint32 next = 1; next < tracer->blocks->len; next++) {
    const EmberBlock *block = get_block(tracer, next);

    if (follows_on(tracer, block->instructions - code->instructions))
      add_edge(tracer, (EmberBlockEdge){ next - 1, next, MIN(block[-1].exits, block->entries) });
  }
}

static int
compare_ends(gconstpointer first, gconstpointer second)
{
  const EmberBlockEdge *a = first;
  const EmberBlockEdge *b = second;

  return a->from != b->from ? EMBER_COMPARE(a->from, b->from) : EMBER_COMPARE(a->to, b->to);
}

static int
compare_counts(gconstpointer first, gconstpointer second)
{
  return EMBER_COMPARE(((const EmberBlockEdge *) second)->count,
                       ((const EmberBlockEdge *) first)->count);
}

/* A branch may jump to where it would fall. */
static void
merge_edges(GArray *array)
{
  EmberBlockEdge *edges = (EmberBlockEdge *) array->data;
  guint kept = 0;

  g_array_sort(array, compare_ends);
  for (guint i = 0; i < array->len; i++) {
    if (kept > 0 && compare_ends(&edges[kept - 1], &edges[i]) == 0)
      ember_accumulate(&edges[kept - 1].count, edges[i].count);
    else
      edges[kept++] = edges[i];
  }
  g_array_set_size(array, kept);
}

static int
compare_weights(gconstpointer first, gconstpointer second, gpointer tracer)
{
  const EmberBlock *a = get_block(tracer, *(const guint32 *) first);
  const EmberBlock *b = get_block(tracer, *(const guint32 *) second);

  return a->inclusive != b->inclusive ? EMBER_COMPARE(b->inclusive, a->inclusive)
                                      : EMBER_COMPARE(b->runs, a->runs);
}

/* Returns each block's new index, or EMBER_NONE. */
static guint32 *
choose_blocks(EmberControlFlow *self, Tracer *tracer)
{
  const guint32 length = tracer->blocks->len;
  g_autofree guint32 *order = g_new(guint32, length);
  guint32 *kept = g_new0(guint32, length);

  for (guint32 i = 0; i < length; i++)
    order[i] = i;
  g_qsort_with_data(order, (int) length, sizeof *order, compare_weights, tracer);
  for (guint32 i = EMBER_MAX_BLOCKS; i < length; i++)
    kept[order[i]] = EMBER_NONE;
  self->blocks = g_new(EmberBlock, MIN(length, EMBER_MAX_BLOCKS));
  for (guint32 i = 0; i < length; i++) {
    if (kept[i] == EMBER_NONE)
      continue;
    kept[i] = self->n_blocks++;
    self->blocks[kept[i]] = *get_block(tracer, i);
  }
  self->heaviest = length > 0 ? kept[order[0]] : 0;
  return kept;
}

static void
keep_heaviest(EmberControlFlow *self, Tracer *tracer)
{
  g_autofree guint32 *kept = choose_blocks(self, tracer);
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(EmberBlockEdge));

  g_array_sort(tracer->edges, compare_counts);
  for (guint i = 0; i < tracer->edges->len; i++) {
    EmberBlockEdge edge = g_array_index(tracer->edges, EmberBlockEdge, i);

    edge.from = kept[edge.from];
    edge.to = kept[edge.to];
    if (edge.from != EMBER_NONE && edge.to != EMBER_NONE && edges->len < EMBER_MAX_BLOCK_EDGES) {
      g_array_append_val(edges, edge);
      continue;
    }
    if (edge.from != EMBER_NONE)
      self->blocks[edge.from].hidden_edges++;
    if (edge.to != EMBER_NONE && edge.to != edge.from)
      self->blocks[edge.to].hidden_edges++;
  }
  g_array_sort(edges, compare_ends);
  self->is_cut = self->n_blocks < tracer->blocks->len || edges->len < tracer->edges->len;
  self->n_edges = edges->len;
  self->edges = g_array_steal(edges, NULL);
}

EmberControlFlow *
ember_control_flow_new(const EmberDisassembly *disassembly)
{
  EmberControlFlow *self = g_atomic_rc_box_new0(EmberControlFlow);
  g_autofree Step *steps = g_new0(Step, disassembly->n_instructions);
  g_autoptr(GArray) blocks = g_array_new(FALSE, FALSE, sizeof(EmberBlock));
  g_autoptr(GArray) edges = g_array_new(FALSE, FALSE, sizeof(EmberBlockEdge));
  Tracer tracer = {
    disassembly, ember_profile_find_event(disassembly->annotation->snapshot->profile, RUNS_EVENT),
    steps, blocks, edges
  };

  self->disassembly = ember_disassembly_ref(disassembly);
  if (disassembly->n_instructions == 0)
    return self;
  count_steps(&tracer);
  find_blocks(&tracer);
  find_edges(&tracer);
  merge_edges(edges);
  keep_heaviest(self, &tracer);
  return self;
}

EmberControlFlow *
ember_control_flow_ref(const EmberControlFlow *self)
{
  return g_atomic_rc_box_acquire((gpointer) self);
}

static void
clear_flow(gpointer data)
{
  EmberControlFlow *self = data;

  ember_disassembly_unref(self->disassembly);
  g_free(self->blocks);
  g_free(self->edges);
}

void
ember_control_flow_unref(EmberControlFlow *self)
{
  g_atomic_rc_box_release_full(self, clear_flow);
}

guint32
ember_control_flow_find(const EmberControlFlow *self, const EmberPosition *position)
{
  guint32 best = EMBER_NONE;

  for (guint32 id = 0; id < self->n_blocks; id++) {
    const EmberBlock *block = &self->blocks[id];

    for (guint32 i = 0; i < block->n_instructions; i++) {
      if (ember_instruction_is_at(&block->instructions[i], position) &&
          (best == EMBER_NONE || block->inclusive > self->blocks[best].inclusive))
        best = id;
    }
  }
  return best;
}
