#include "ember-annotation-builder.h"

void
ember_annotation_builder_init(EmberAnnotationBuilder *self, const EmberSnapshot *snapshot,
                              guint32 function, EmberDetail detail)
{
  *self = (EmberAnnotationBuilder){
    .snapshot = snapshot,
    .function = function,
    .detail = detail,
    .entries = g_array_new(FALSE, FALSE, sizeof(EmberAnnotationEntry)),
    .calls = g_array_new(FALSE, FALSE, sizeof(EmberCallSite)),
    .jumps = g_array_new(FALSE, FALSE, sizeof(EmberJump)),
  };
}

void
ember_annotation_builder_clear(EmberAnnotationBuilder *self)
{
  g_clear_pointer(&self->entries, g_array_unref);
  g_clear_pointer(&self->calls, g_array_unref);
  g_clear_pointer(&self->jumps, g_array_unref);
  ember_id_table_clear(&self->entry_index);
  ember_id_table_clear(&self->call_index);
  ember_id_table_clear(&self->jump_index);
}

/* What tells one entry from another: the file and line, or the address. */
static EmberPosition
get_identity(const EmberAnnotationBuilder *self, EmberPosition position)
{
  if (self->detail == EMBER_DETAIL_INSTRUCTION)
    return (EmberPosition){ .address = position.address };
  return (EmberPosition){ .file = position.file, .line = position.line };
}

static gboolean
is_same_position(const EmberAnnotationBuilder *self, EmberPosition first, EmberPosition second)
{
  if (self->detail == EMBER_DETAIL_INSTRUCTION)
    return first.address == second.address;
  return first.file == second.file && first.line == second.line;
}

static guint32
hash_position(const EmberAnnotationBuilder *self, EmberPosition position)
{
  const EmberPosition identity = get_identity(self, position);

  return ember_hash_pair((guintptr) identity.file ^ identity.address, identity.line);
}

static gboolean
matches_entry(guint32 id, gconstpointer key, gconstpointer table)
{
  return is_same_position(table, ember_annotation_builder_get_entry(table, id)->position,
                          *(const EmberPosition *) key);
}

guint32
ember_annotation_builder_add_entry(EmberAnnotationBuilder *self, EmberPosition position)
{
  const guint32 hash = hash_position(self, position);
  guint32 id = ember_id_table_find(&self->entry_index, hash, matches_entry, &position, self);

  if (id == EMBER_NONE) {
    const EmberAnnotationEntry entry = {
      .position = self->detail == EMBER_DETAIL_LINE ? get_identity(self, position) : position,
    };

    id = self->entries->len;
    g_array_append_val(self->entries, entry);
    ember_id_table_insert(&self->entry_index, hash, id);
  }
  return id;
}

static gboolean
matches_call(guint32 id, gconstpointer key, gconstpointer table)
{
  const EmberCallSite *call = ember_annotation_builder_get_call(table, id);
  const EmberCallSite *wanted = key;

  return call->entry == wanted->entry && call->callee == wanted->callee;
}

guint32
ember_annotation_builder_add_call(EmberAnnotationBuilder *self, guint32 entry, guint32 callee)
{
  const EmberCallSite call = { .entry = entry, .callee = callee };
  const guint32 hash = ember_hash_pair(entry, callee);
  guint32 id = ember_id_table_find(&self->call_index, hash, matches_call, &call, self);

  if (id == EMBER_NONE) {
    id = self->calls->len;
    g_array_append_val(self->calls, call);
    ember_id_table_insert(&self->call_index, hash, id);
  }
  return id;
}

static gboolean
matches_jump(guint32 id, gconstpointer key, gconstpointer table)
{
  const EmberAnnotationBuilder *self = table;
  const EmberJump *jump = &g_array_index(self->jumps, EmberJump, id);
  const EmberJump *wanted = key;

  return jump->entry == wanted->entry && jump->conditional == wanted->conditional &&
         is_same_position(self, jump->target, wanted->target);
}

void
ember_annotation_builder_add_jump(EmberAnnotationBuilder *self, const EmberJump *jump)
{
  const guint32 hash = ember_hash_pair(jump->entry, hash_position(self, jump->target));
  const guint32 id = ember_id_table_find(&self->jump_index, hash, matches_jump, jump, self);

  if (id == EMBER_NONE) {
    ember_id_table_insert(&self->jump_index, hash, self->jumps->len);
    g_array_append_vals(self->jumps, jump, 1);
  } else {
    ember_accumulate(&g_array_index(self->jumps, EmberJump, id).taken, jump->taken);
    ember_accumulate(&g_array_index(self->jumps, EmberJump, id).executed, jump->executed);
  }
}

gboolean
ember_spread(gint64 amount, gint64 *weights, guint32 length)
{
  gint64 total = 0;
  gint64 passed = 0;
  gint64 given = 0;

  for (guint32 i = 0; i < length; i++) {
    weights[i] = MAX(weights[i], 0);
    ember_accumulate(&total, weights[i]);
  }
  if (total == 0)
    return FALSE;

  /* Rounding the running sum, not each share, leaves no remainder. */
  for (guint32 i = 0; i < length; i++) {
    ember_accumulate(&passed, weights[i]);
    weights[i] = ember_share(amount, passed, total) - given;
    given += weights[i];
  }
  return TRUE;
}
