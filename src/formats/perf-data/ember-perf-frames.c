#include "ember-perf-frames.h"

#include "ember-stack-builder.h"

#define RECENT_BITS 16
/* The frames at an address are one number. Without this bit it is the only location; with it, the
 * place in the list of runs where a count and that many locations stand. */
#define SEVERAL (1U << 31)

/* An address of a process, or of the kernel, that was met lately. */
typedef struct {
  guint64 address;
  guint32 version; /* of its space */
  guint32 frames;
} Recent;

/* An address that was resolved. */
typedef struct {
  const EmberObject *object;
  guint64 offset;
  guint32 frames;
  guint32 era; /* the one in which they hold, if they are provisional; else 0 */
} Known;

typedef struct {
  guint64 address;
  guint32 node;
} Step;

/* A thread's last stack, from the outermost frame. */
typedef struct {
  Step *steps;
  guint32 length;
  guint32 capacity;
  guint32 n_in_program;
  guint32 root;
  guint32 program_version;
  guint32 kernel_version;
  guint32 era;
} Trail;

struct _EmberPerfFrames {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberSymbolizer *symbolizer;
  const EmberPerfSpace *kernel;
  GArray *trails; /* by thread */
  guint32 cut_root;

  Recent *recent;
  Known *known;
  guint32 n_known;
  guint32 known_capacity;
  EmberIdTable known_index;
  GArray *runs;

  /* An era ends when the lines of a perf map replace code that has been resolved. */
  guint32 era;
  GPtrArray *provisional; /* those of @recent that end with it */

  /* Of the stack at hand. */
  guint64 time;
  gboolean holds_for_now; /* it has generated code whose address is used again later */
};

static void
trail_clear(gpointer data)
{
  g_free(((Trail *) data)->steps);
  *(Trail *) data = (Trail){ 0 };
}

EmberPerfFrames *
ember_perf_frames_new(EmberReader *reader, EmberSymbolizer *symbolizer,
                      const EmberPerfSpace *kernel)
{
  EmberPerfFrames *self = g_new(EmberPerfFrames, 1);

  *self = (EmberPerfFrames){
    .reader = reader,
    .builder = reader->builder,
    .symbolizer = symbolizer,
    .kernel = kernel,
    .trails = g_array_new(FALSE, TRUE, sizeof(Trail)),
    .recent = g_new0(Recent, 1U << RECENT_BITS),
    .runs = g_array_new(FALSE, FALSE, sizeof(guint32)),
    .era = 1,
    .provisional = g_ptr_array_new(),
  };
  g_array_set_clear_func(self->trails, trail_clear);
  return self;
}

void
ember_perf_frames_free(EmberPerfFrames *self)
{
  g_array_unref(self->trails);
  g_free(self->recent);
  g_free(self->known);
  ember_id_table_clear(&self->known_index);
  g_array_unref(self->runs);
  g_ptr_array_unref(self->provisional);
  g_free(self);
}

guint32
ember_perf_add_label(EmberBuilder *builder, const char *name)
{
  const guint32 function =
      ember_builder_add_function(builder, &(EmberFunctionText){ .name = ember_text(name) });

  return ember_builder_add_node(builder, EMBER_ROOT, ember_builder_add_location(builder, function));
}

/* Returns the frames as one number. */
static guint32
keep(EmberPerfFrames *self, EmberResolved resolved)
{
  const guint32 place = self->runs->len;

  if (resolved.length == 1)
    return resolved.locations[0];
  g_array_append_val(self->runs, resolved.length);
  g_array_append_vals(self->runs, resolved.locations, resolved.length);
  self->reader->held += (1 + resolved.length) * sizeof(guint32);
  return SEVERAL | place;
}

static gboolean
is_known(guint32 id, gconstpointer key, gconstpointer records)
{
  const Known *a = key;
  const Known *b = (const Known *) records + id;

  return a->object == b->object && a->offset == b->offset;
}

static void
end_era(EmberPerfFrames *self)
{
  for (guint i = 0; i < self->provisional->len; i++)
    ((Recent *) self->provisional->pdata[i])->version = 0;
  g_ptr_array_set_size(self->provisional, 0);
  self->era++;
}

static const Known *
resolve_once(EmberPerfFrames *self, EmberObject *object, guint64 offset, guint64 time)
{
  Known wanted = { object, offset };
  const guint32 hash = ember_hash_pair((guintptr) object, offset);
  guint32 id = ember_id_table_find(&self->known_index, hash, is_known, &wanted, self->known);

  if (id != EMBER_NONE && (self->known[id].era == 0 || self->known[id].era == self->era))
    return &self->known[id];

  const EmberResolved resolved = ember_symbolizer_resolve(self->symbolizer, object, offset, time);

  if (resolved.ends_provisional)
    end_era(self);
  wanted.frames = keep(self, resolved);
  wanted.era = resolved.is_provisional ? self->era : 0;
  if (id == EMBER_NONE) {
    EMBER_RESERVE(self->known, self->n_known, self->known_capacity);
    id = self->n_known++;
    ember_id_table_insert(&self->known_index, hash, id);
    self->reader->held += sizeof wanted + 2 * sizeof(EmberIdSlot);
  }
  self->known[id] = wanted;
  return &self->known[id];
}

/* A BPF program is named by its mapping. An address in no mapping is mostly not code at all, but
 * what a function without a frame pointer kept in that register, so all of them are one function.
 */
static guint32
add_without_object(EmberBuilder *builder, const EmberMapping *mapping)
{
  const EmberFunctionText function = {
    .name = ember_text(mapping != NULL ? mapping->symbol : "[unknown]"),
    .object = ember_text(mapping != NULL ? "[bpf]" : "[unknown]"),
    .flags = mapping != NULL ? EMBER_FUNCTION_KERNEL : 0,
  };

  return ember_builder_add_location(builder, ember_builder_add_function(builder, &function));
}

/* Finds the frames at @address through the mappings, and keeps them in @recent if they last. */
static G_GNUC_NO_INLINE guint32
look_up(EmberPerfFrames *self, const EmberPerfSpace *space, guint64 address, Recent *recent)
{
  const EmberMapping *mapping = ember_mappings_find(&space->maps, address);
  EmberObject *object = mapping != NULL ? mapping->object : address != 0 ? space->otherwise : NULL;
  const guint64 offset = mapping != NULL ? address - mapping->bias : address;

  if (object != NULL && self->time != EMBER_LATEST_CODE && ember_object_depends_on_time(object)) {
    self->holds_for_now = TRUE;
    return keep(self, ember_symbolizer_resolve(self->symbolizer, object, offset, self->time));
  }

  const guint64 time = space->is_seen_from_start ? EMBER_CODE_SO_FAR : EMBER_LATEST_CODE;
  const Known *known = object != NULL ? resolve_once(self, object, offset, time) : NULL;

  if (known != NULL && known->era != 0) {
    /* Slots are listed again as they are reused, so the list is emptied once it is that long. */
    if (self->provisional->len >> RECENT_BITS != 0)
      end_era(self);
    g_ptr_array_add(self->provisional, recent);
  }
  *recent = (Recent){ address, space->version,
                      known != NULL ? known->frames : add_without_object(self->builder, mapping) };
  return recent->frames;
}

static inline guint32
add_frames(EmberPerfFrames *self, guint32 node, const EmberPerfSpace *space, guint64 address)
{
  Recent *recent = &self->recent[address * 0x9e3779b97f4a7c15U >> (64 - RECENT_BITS)];
  const guint32 frames = G_LIKELY(recent->address == address && recent->version == space->version)
                             ? recent->frames
                             : look_up(self, space, address, recent);

  if ((frames & SEVERAL) == 0)
    return ember_builder_add_node(self->builder, node, frames);

  const guint32 *run = &g_array_index(self->runs, guint32, frames & ~SEVERAL);

  for (guint32 i = 1; i <= run[0]; i++)
    node = ember_builder_add_node(self->builder, node, run[i]);
  return node;
}

static Trail *
get_trail(EmberPerfFrames *self, const EmberPerfThread *thread)
{
  if (G_UNLIKELY(thread->index >= self->trails->len))
    g_array_set_size(self->trails, thread->index + 1);
  return &g_array_index(self->trails, Trail, thread->index);
}

void
ember_perf_frames_forget(EmberPerfFrames *self, const EmberPerfThread *thread)
{
  trail_clear(get_trail(self, thread));
}

/* How many steps of the trail @last may serve for @next, if their addresses are the same. */
static guint32
count_usable(const Trail *last, const Trail *next)
{
  if (last->root != next->root || last->program_version != next->program_version ||
      last->era != next->era)
    return 0;
  if (last->n_in_program != next->n_in_program || last->kernel_version != next->kernel_version)
    return MIN(last->n_in_program, next->n_in_program);
  return MIN(last->length, next->length);
}

static guint32
get_root(EmberPerfFrames *self, const EmberPerfChain *chain)
{
  if (chain->is_cut && self->cut_root == EMBER_ROOT)
    self->cut_root = ember_perf_add_label(self->builder, "[Truncated]");
  return chain->is_cut ? self->cut_root : EMBER_ROOT;
}

guint32
ember_perf_frames_add_stack(EmberPerfFrames *self, const EmberPerfThread *thread,
                            const EmberPerfChain *chain, guint64 time)
{
  Trail *last = get_trail(self, thread);
  Trail next = { .steps = last->steps,
                 .length = chain->length,
                 .capacity = last->capacity,
                 .n_in_program = chain->length - chain->n_in_kernel,
                 .root = get_root(self, chain),
                 .program_version = thread->space->version,
                 .kernel_version = self->kernel->version,
                 .era = self->era };
  const guint32 n_usable = count_usable(last, &next);
  guint32 depth = 0;
  guint32 node;

  if (G_UNLIKELY(next.length > next.capacity)) {
    next.capacity = 2 * next.length;
    next.steps = g_renew(Step, next.steps, next.capacity);
  }
  while (depth < n_usable && next.steps[depth].address == chain->addresses[next.length - 1 - depth])
    depth++;

  self->time = time;
  self->holds_for_now = FALSE;
  for (node = depth > 0 ? next.steps[depth - 1].node : next.root; depth < next.length; depth++) {
    const guint64 address = chain->addresses[next.length - 1 - depth];

    node =
        add_frames(self, node, depth < next.n_in_program ? thread->space : self->kernel, address);
    next.steps[depth] = (Step){ address, node };
  }
  if (self->holds_for_now)
    next.program_version = 0;
  *last = next;
  return node;
}
