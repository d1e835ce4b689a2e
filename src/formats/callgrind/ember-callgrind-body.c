#include "ember-callgrind-body.h"

#include "ember-callgrind-ids.h"
#include "ember-cost-lines.h"
#include "ember-graph-builder.h"
#include "ember-limits.h"

#include <glib/gi18n.h>

/* A function that lines have named, and that is added only once it has a cost. */
typedef struct {
  const char *name; /* NULL if no line has given one */
  const char *file;
  const char *object;
  EmberCallgrindEntry *entry; /* NULL unless the name was compressed */
  guint32 id;                 /* EMBER_NONE until it is added */
} Mention;

#define NO_MENTION ((Mention){ .id = EMBER_NONE })

/* A call whose callee's object is not known yet. */
typedef struct {
  EmberCostLine cost_line;
  Mention callee;
  gint64 cost;
} LateCall;

struct _EmberCallgrindBody {
  EmberReader *reader;
  EmberBuilder *builder;
  EmberProfile *profile;
  const EmberCallgrindHeader *header;
  gboolean keep_positions;
  const char *empty;
  EmberCallgrindIds objects;
  EmberCallgrindIds files;
  EmberCallgrindIds functions;

  guint32 part;
  guint64 totals[EMBER_MAX_EVENTS]; /* may wrap: the builder reports that */
  EmberCostLinePacker *packer;      /* NULL unless positions are kept */
  GArray *late_calls;

  const char *object;
  const char *home_file; /* the last fl= */
  const char *file;      /* the same, or an inlined one */
  Mention function;
  guint64 address; /* the base of relative positions */
  guint64 line;

  Mention callee;
  Mention last_callee;
  Mention jump_target;
  EmberCallgrindItem target; /* the calls=, jump= or jcnd= that waits for its cost line */
  gboolean has_target;

  /* Of the current function, until it is left. */
  gint64 self_costs[EMBER_MAX_EVENTS];
  guint32 n_self_costs;

  gint64 event_costs[EMBER_MAX_EVENTS];
};

/* Names */

static const char *
intern_name(EmberCallgrindBody *self, const EmberCallgrindName *name)
{
  const EmberText text = name->text;

  /* pprof tells callees of one name apart as "f [1/2]", but not where it defines them. */
  if (self->header->producer == EMBER_CALLGRIND_BY_PPROF && text.length > 0) {
    g_autofree char *copy = g_strndup(text.data, text.length);

    if (g_regex_match_simple(" \\[\\d+/\\d+\\]$", copy, G_REGEX_RAW, 0))
      return ember_builder_intern(self->builder, ember_text_between(copy, strrchr(copy, ' ')));
  }
  if (ember_text_is(text, "???"))
    return self->empty;
  return ember_strings_intern_hashed(self->profile->strings, text, name->hash);
}

/* Returns the text that @name stands for, and sets @entry to the one in @table, or to NULL. */
static const char *
expand_name(EmberCallgrindBody *self, EmberCallgrindIds *table, const EmberCallgrindName *name,
            EmberCallgrindEntry **entry)
{
  *entry = name->has_id ? ember_callgrind_ids_get(table, name->id) : NULL;
  if (*entry == NULL)
    return intern_name(self, name);

  if ((*entry)->text == NULL)
    self->reader->held += 2 * sizeof **entry;
  if (name->text.length > 0) {
    const char *text = table == &self->functions && name->text.data[0] == '('
                           ? ember_callgrind_ids_spell_out(table, self->reader, name->text)
                           : NULL;

    **entry = (EmberCallgrindEntry){ .text = text != NULL ? text : intern_name(self, name),
                                     .function = EMBER_NONE };
  } else if ((*entry)->text == NULL) {
    g_autofree char *id = g_strdup_printf("%" G_GUINT64_FORMAT, name->id);

    /* Valgrind itself leaves out some paths with --mangle-names=no. The costs are all there. */
    if (table == &self->functions)
      ember_reader_warn(self->reader, _("the name (%s) is used but was never defined"), id);
    else
      ember_reader_advise(self->reader, _("the path (%s) is used but was never defined"), id);
    **entry = (EmberCallgrindEntry){ .text = self->empty, .function = EMBER_NONE };
  }
  return (*entry)->text;
}

static const char *
expand_path(EmberCallgrindBody *self, EmberCallgrindIds *table, const EmberCallgrindName *name)
{
  EmberCallgrindEntry *entry;

  return expand_name(self, table, name, &entry);
}

void
ember_callgrind_body_expect(const EmberCallgrindBody *self, const EmberCallgrindItem *item)
{
  if (item->kind != EMBER_CALLGRIND_FUNCTION && item->kind != EMBER_CALLGRIND_CALL_FUNCTION)
    return;
  ember_callgrind_ids_prefetch(&self->functions, item->name.id);
  if (item->name.text.length > 0)
    ember_strings_prefetch(self->profile->strings, item->name.hash);
}

/* Functions */

static guint32
add_function(EmberCallgrindBody *self, Mention *mention)
{
  EmberCallgrindEntry *entry = mention->entry;
  const EmberFunctionInfo info = {
    .name = mention->name != NULL ? mention->name : self->empty,
    .file = mention->file != NULL ? mention->file : self->file,
    .object = mention->object != NULL ? mention->object : self->object,
  };

  /* An id may have been given another name since it was mentioned. */
  if (entry != NULL && entry->text != info.name)
    entry = NULL;
  if (entry != NULL && entry->file == info.file && entry->object == info.object)
    return mention->id = entry->function;

  mention->id = ember_builder_add_interned_function(self->builder, &info);
  if (entry != NULL)
    *entry = (EmberCallgrindEntry){ info.name, info.file, info.object, mention->id };
  return mention->id;
}

static inline guint32
get_function(EmberCallgrindBody *self, Mention *mention)
{
  return mention->id != EMBER_NONE ? mention->id : add_function(self, mention);
}

static void
leave_function(EmberCallgrindBody *self)
{
  if (self->n_self_costs == 0)
    return;
  ember_builder_add_self_cost(self->builder, self->part, self->function.id, self->self_costs,
                              self->n_self_costs);
  for (guint32 event = 0; event < self->n_self_costs; event++)
    self->totals[event] += (guint64) self->self_costs[event];
  memset(self->self_costs, 0, self->n_self_costs * sizeof(gint64));
  self->n_self_costs = 0;
}

static void
enter_function(EmberCallgrindBody *self, const EmberCallgrindName *name)
{
  if (ember_callgrind_body_drop_target(self))
    ember_reader_warn(self->reader, _("skipped a call that has no cost line"));
  leave_function(self);
  self->file = self->home_file;
  self->function = (Mention){ .file = self->file, .object = self->object, .id = EMBER_NONE };
  self->function.name = expand_name(self, &self->functions, name, &self->function.entry);
}

void
ember_callgrind_body_read_name(EmberCallgrindBody *self, const EmberCallgrindItem *item)
{
  const EmberCallgrindName *name = &item->name;

  switch (item->kind) {
  case EMBER_CALLGRIND_OBJECT:
    self->object = expand_path(self, &self->objects, name);
    break;
  case EMBER_CALLGRIND_FILE:
    self->file = self->home_file = expand_path(self, &self->files, name);
    break;
  case EMBER_CALLGRIND_INLINED_FILE:
    self->file = expand_path(self, &self->files, name);
    break;
  case EMBER_CALLGRIND_FUNCTION:
    enter_function(self, name);
    break;
  case EMBER_CALLGRIND_CALL_OBJECT:
    self->callee.object = expand_path(self, &self->objects, name);
    break;
  case EMBER_CALLGRIND_CALL_FILE:
    self->callee.file = expand_path(self, &self->files, name);
    break;
  case EMBER_CALLGRIND_CALL_FUNCTION:
    self->callee.name = expand_name(self, &self->functions, name, &self->callee.entry);
    break;
  case EMBER_CALLGRIND_CONTEXT_FUNCTION:
    expand_path(self, &self->functions, name);
    break;
  case EMBER_CALLGRIND_JUMP_FILE:
    self->jump_target.file = expand_path(self, &self->files, name);
    break;
  case EMBER_CALLGRIND_JUMP_FUNCTION:
    self->jump_target.name = expand_name(self, &self->functions, name, &self->jump_target.entry);
    break;
  default:
    g_assert_not_reached();
  }
}

/* Positions */

static inline EmberPosition
get_position(const EmberCallgrindBody *self, const EmberCallgrindStep *step, const char *file)
{
  const guint64 line = step->line + (step->line_is_relative ? self->line : 0);

  return (EmberPosition){
    .file = file,
    .line = line <= G_MAXINT32 ? (guint32) line : 0,
    .address = step->address + (step->address_is_relative ? self->address : 0),
  };
}

/* A function is taken to be defined at the first of its own lines that the file mentions. */
static inline void
note_definition(EmberCallgrindBody *self, guint32 function, const EmberPosition *position)
{
  EmberFunctionInfo *info = &self->profile->functions[function];

  if (info->line == 0 && info->file == position->file)
    info->line = position->line;
}

static inline void
keep_cost_line(EmberCallgrindBody *self, const EmberCostLine *cost_line)
{
  self->profile->features |= (cost_line->position.line != 0 ? EMBER_HAS_LINES : 0) |
                             (cost_line->position.address != 0 ? EMBER_HAS_ADDRESSES : 0);
  note_definition(self, cost_line->function, &cost_line->position);
  self->reader->held += ember_cost_line_packer_add(self->packer, cost_line);
}

/* Calls and jumps */

static void
add_call(EmberCallgrindBody *self, const EmberCostLine *call)
{
  ember_builder_add_call(self->builder, self->part,
                         (EmberEdge){ call->function, call->target_function }, call->count,
                         call->costs, call->n_costs);
  if (self->packer != NULL) {
    keep_cost_line(self, call);
    note_definition(self, call->target_function, &call->target);
  }
}

/* cob= and cfi= last for one call, but a call without cfn= goes where the one before it did. */
static Mention *
take_callee(EmberCallgrindBody *self)
{
  if (self->callee.name != NULL) {
    self->last_callee = self->callee;
    if (self->callee.file == NULL)
      self->last_callee.file = self->file;
  } else if (self->last_callee.name == NULL) {
    ember_reader_warn(self->reader, _("a call does not name the function that it calls"));
    self->last_callee.file = self->file;
  }
  self->callee = NO_MENTION;
  return &self->last_callee;
}

static void
read_call(EmberCallgrindBody *self, EmberCostLine *call)
{
  Mention *callee = take_callee(self);

  call->kind = EMBER_COST_LINE_CALL;
  call->target_function = EMBER_NONE;
  call->executed = 0;
  call->count = self->header->counts_are_placeholders ? 0 : self->target.target.count;
  call->target = get_position(self, &self->target.target.step, callee->file);
  if (self->header->producer == EMBER_CALLGRIND_BY_PPROF) {
    const LateCall late = { *call, *callee, call->n_costs > 0 ? call->costs[0] : 0 };

    g_array_append_vals(self->late_calls, &late, 1);
    self->reader->held += sizeof late;
    return;
  }
  call->target_function = get_function(self, callee);
  add_call(self, call);
}

static gboolean
has_name_and_file(guint32 function, gconstpointer key, gconstpointer functions)
{
  const EmberFunctionInfo *info = &((const EmberFunctionInfo *) functions)[function];
  const Mention *mention = key;

  return info->name == mention->name && info->file == mention->file;
}

/* pprof never gives a callee's object, so its calls wait until every function has shown its own.
 * It measures their target addresses from a wrong base. */
static void
add_late_calls(EmberCallgrindBody *self)
{
  g_auto(EmberIdTable) index = { 0 };

  for (guint32 id = 0; id < self->profile->n_functions; id++) {
    const EmberFunctionInfo *info = &self->profile->functions[id];

    ember_id_table_insert(&index, ember_hash_pair((gsize) info->name, (gsize) info->file), id);
  }
  for (guint at = 0; at < self->late_calls->len; at++) {
    LateCall *late = &g_array_index(self->late_calls, LateCall, at);
    const guint32 hash = ember_hash_pair((gsize) late->callee.name, (gsize) late->callee.file);

    late->callee.id = ember_id_table_find(&index, hash, has_name_and_file, &late->callee,
                                          self->profile->functions);
    late->cost_line.target_function = get_function(self, &late->callee);
    late->cost_line.target.address = 0;
    late->cost_line.costs = &late->cost;
    late->cost_line.n_costs = 1;
    add_call(self, &late->cost_line);
  }
  g_array_set_size(self->late_calls, 0);
}

/* jfi= is the file of the target's line, which need not be that of its function. */
static guint32
get_jump_function(EmberCallgrindBody *self, Mention *target)
{
  if (target->name == NULL)
    return self->function.id;
  if (target->entry != NULL && target->entry->function != EMBER_NONE)
    return target->entry->function;
  return get_function(self, target);
}

static void
read_jump(EmberCallgrindBody *self, EmberCostLine jump)
{
  const char *file = self->jump_target.file != NULL ? self->jump_target.file : self->file;

  jump.kind =
      self->target.kind == EMBER_CALLGRIND_JUMP ? EMBER_COST_LINE_JUMP : EMBER_COST_LINE_BRANCH;
  jump.count = self->target.target.count;
  jump.executed = self->target.target.executed;
  jump.target = get_position(self, &self->target.target.step, file);
  jump.target_function = get_jump_function(self, &self->jump_target);
  jump.n_costs = 0;
  self->jump_target = NO_MENTION;
  self->profile->features |= EMBER_HAS_JUMPS;
  keep_cost_line(self, &jump);
}

gboolean
ember_callgrind_body_drop_target(EmberCallgrindBody *self)
{
  const gboolean was_call = self->has_target && self->target.kind == EMBER_CALLGRIND_CALLS;

  self->has_target = FALSE;
  if (was_call)
    take_callee(self);
  return was_call;
}

void
ember_callgrind_body_read_target(EmberCallgrindBody *self, const EmberCallgrindItem *item)
{
  if (self->has_target && self->target.kind == EMBER_CALLGRIND_CALLS) {
    /* Jumps are not always read, and must make no difference to the costs. */
    if (item->kind != EMBER_CALLGRIND_CALLS)
      return;
    ember_reader_warn(self->reader, _("skipped a call that has no cost line"));
  }
  self->target = *item;
  self->has_target = TRUE;
}

/* Cost lines */

/* Parts may list different events, or the same in another order. */
static void
order_by_event(EmberCallgrindBody *self, EmberCostLine *cost_line)
{
  const GArray *events = self->header->column_events;

  memset(self->event_costs, 0, self->profile->n_events * sizeof(gint64));
  for (guint32 column = 0; column < cost_line->n_costs; column++)
    self->event_costs[g_array_index(events, guint32, column)] = cost_line->costs[column];
  cost_line->costs = self->event_costs;
  cost_line->n_costs = self->profile->n_events;
}

static inline void
add_self_cost(EmberCallgrindBody *self, const EmberCostLine *cost_line)
{
  gboolean overflows = FALSE;

  for (guint32 event = 0; event < cost_line->n_costs; event++)
    overflows |= __builtin_add_overflow(self->self_costs[event], cost_line->costs[event],
                                        &self->self_costs[event]);
  self->n_self_costs = MAX(self->n_self_costs, cost_line->n_costs);
  if (G_UNLIKELY(overflows))
    ember_builder_fail_overflow(self->builder);
}

void
ember_callgrind_body_read_costs(EmberCallgrindBody *self, const EmberCallgrindItem *item,
                                const gint64 *columns)
{
  EmberCostLine cost_line;

  /* Zeroing the fields that only calls and jumps use would take as long as all the rest. */
  cost_line.kind = EMBER_COST_LINE_SELF;
  cost_line.function = get_function(self, &self->function);
  cost_line.position = get_position(self, &item->costs.step, self->file);
  cost_line.costs = columns;
  cost_line.n_costs = item->costs.length;
  if (!self->header->columns_are_events)
    order_by_event(self, &cost_line);

  /* As in Valgrind, the line after a call or jump does not move the base of relative positions. */
  if (self->has_target) {
    self->has_target = FALSE;
    if (self->target.kind == EMBER_CALLGRIND_CALLS) {
      read_call(self, &cost_line);
      return;
    }
    read_jump(self, cost_line);
    if (item->costs.length == 0)
      return;
  }

  self->address = cost_line.position.address;
  self->line = cost_line.position.line;
  add_self_cost(self, &cost_line);
  if (self->packer != NULL)
    keep_cost_line(self, &cost_line);
}

/* Parts */

static void
forget_context(EmberCallgrindBody *self)
{
  self->object = self->home_file = self->file = self->empty;
  self->function = self->callee = self->last_callee = self->jump_target = NO_MENTION;
  self->address = self->line = 0;
  self->has_target = FALSE;
}

void
ember_callgrind_body_begin_part(EmberCallgrindBody *self, guint32 part)
{
  self->part = part;
  memset(self->totals, 0, self->profile->n_events * sizeof *self->totals);
  if (self->keep_positions)
    self->packer = ember_cost_line_packer_new();
  if (self->header->producer == EMBER_CALLGRIND_BY_PPROF)
    self->profile->features |= EMBER_HAS_RUNTIME_ADDRESSES;
}

void
ember_callgrind_body_end_part(EmberCallgrindBody *self)
{
  EmberPartInfo *part = ember_builder_get_part(self->builder, self->part);

  leave_function(self);
  if (self->late_calls->len > 0)
    add_late_calls(self);
  if (self->packer != NULL) {
    /* Past the limit on parts, the builder hands out one that is in use. */
    ember_cost_lines_free(part->cost_lines);
    part->cost_lines = ember_cost_line_packer_finish(g_steal_pointer(&self->packer));
  }
  forget_context(self);
}

gint64
ember_callgrind_body_get_total(const EmberCallgrindBody *self, guint32 event)
{
  return (gint64) self->totals[event];
}

EmberCallgrindBody *
ember_callgrind_body_new(EmberReader *reader, const EmberCallgrindHeader *header,
                         gboolean keep_positions)
{
  EmberCallgrindBody *self = g_new0(EmberCallgrindBody, 1);

  self->reader = reader;
  self->builder = reader->builder;
  self->profile = ember_builder_get_profile(reader->builder);
  self->header = header;
  self->keep_positions = keep_positions;
  self->empty = ember_builder_intern(reader->builder, EMBER_TEXT(""));
  self->late_calls = g_array_new(FALSE, FALSE, sizeof(LateCall));
  forget_context(self);
  return self;
}

void
ember_callgrind_body_free(EmberCallgrindBody *self)
{
  if (self->packer != NULL)
    ember_cost_lines_free(ember_cost_line_packer_finish(self->packer));
  ember_callgrind_ids_clear(&self->objects);
  ember_callgrind_ids_clear(&self->files);
  ember_callgrind_ids_clear(&self->functions);
  g_array_unref(self->late_calls);
  g_free(self);
}
