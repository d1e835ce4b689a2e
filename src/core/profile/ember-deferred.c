#include "ember-deferred.h"

#include "ember-cost-lines.h"
#include "ember-id-table.h"

static GPtrArray *
copy_messages(const GPtrArray *messages)
{
  return g_ptr_array_copy((GPtrArray *) messages, (GCopyFunc) (void (*)(void)) g_strdup, NULL);
}

/* What it owns is freed in ember-profile.c. Its parts start without cost lines. */
static EmberProfile *
derive(const EmberProfile *base, const EmberProfile *described)
{
  EmberProfile *self = g_atomic_rc_box_new0(EmberProfile);

  /* The cache, which other threads may be filling, lies behind these fields. */
  memcpy(self, base, offsetof(EmberProfile, strings));
  self->base = ember_profile_ref(base);
  self->strings = ember_strings_new_sharing(base->strings);
  self->features = described->features;
  self->warnings = copy_messages(described->warnings);
  self->damage = copy_messages(described->damage);
  self->functions = g_memdup2(base->functions, base->n_functions * sizeof *base->functions);
  self->parts = g_memdup2(base->parts, base->n_parts * sizeof *base->parts);
  for (guint32 part = 0; part < self->n_parts; part++)
    self->parts[part].cost_lines = NULL;
  return self;
}

static gboolean
have_same_costs(const EmberProfile *first, const EmberProfile *second)
{
  if (first->n_parts != second->n_parts || first->n_events != second->n_events ||
      first->n_edges != second->n_edges)
    return FALSE;
  for (guint32 part = 0; part < first->n_parts; part++) {
    if (memcmp(first->parts[part].totals, second->parts[part].totals,
               first->n_events * sizeof(gint64)) != 0)
      return FALSE;
  }
  return TRUE;
}

static guint32
hash_function(const EmberFunctionInfo *function)
{
  const guint32 line = function->flags & EMBER_FUNCTION_BY_POSITION ? function->line : 0;

  return ember_hash_pair((guintptr) function->name + line,
                         ember_hash_pair((guintptr) function->file, (guintptr) function->object));
}

static gboolean
is_function(guint32 id, gconstpointer key, gconstpointer functions)
{
  const EmberFunctionInfo *a = key;
  const EmberFunctionInfo *b = (const EmberFunctionInfo *) functions + id;

  return a->name == b->name && a->file == b->file && a->object == b->object &&
         (!(a->flags & EMBER_FUNCTION_BY_POSITION) ||
          (a->line == b->line && a->column == b->column));
}

/* Gives each function of @self its line, and returns their ids by those of @whole. What only a jump
 * names is not among them, so the jump goes to a function of that name. */
static guint32 *
match_functions(EmberProfile *self, const EmberProfile *whole)
{
  g_auto(EmberIdTable) index = { 0 };
  g_autoptr(GHashTable) by_name = g_hash_table_new(NULL, NULL);
  guint32 *ids = g_new(guint32, whole->n_functions);

  for (guint32 id = 0; id < self->n_functions; id++) {
    ember_id_table_insert(&index, hash_function(&self->functions[id]), id);
    g_hash_table_insert(by_name, (gpointer) self->functions[id].name, GUINT_TO_POINTER(id + 1));
  }
  for (guint32 other = 0; other < whole->n_functions; other++) {
    EmberFunctionInfo like = whole->functions[other];

    like.name = ember_strings_import(self->strings, like.name);
    like.file = ember_strings_import(self->strings, like.file);
    like.object = ember_strings_import(self->strings, like.object);
    ids[other] =
        ember_id_table_find(&index, hash_function(&like), is_function, &like, self->functions);
    if (ids[other] != EMBER_NONE) {
      self->functions[ids[other]].line = like.line;
    } else {
      const guint32 namesake = GPOINTER_TO_UINT(g_hash_table_lookup(by_name, like.name));

      ids[other] = namesake != 0 ? namesake - 1 : self->unknown_function;
    }
  }
  return ids;
}

EmberProfile *
ember_profile_add_positions(const EmberProfile *self, const EmberProfile *whole)
{
  g_return_val_if_fail(self != NULL && whole != NULL, NULL);

  if (!have_same_costs(self, whole))
    return NULL;

  EmberProfile *result = derive(self, whole);
  g_autofree guint32 *functions = match_functions(result, whole);
  g_autofree guint32 *events = g_new(guint32, whole->n_events);
  const EmberRemap remap = { functions, events, result->strings };

  for (guint32 event = 0; event < whole->n_events; event++)
    events[event] = event;
  for (guint32 part = 0; part < whole->n_parts; part++) {
    const EmberPartInfo *from = &whole->parts[part];

    result->parts[part].is_damaged = from->is_damaged;
    if (from->cost_lines != NULL)
      result->parts[part].cost_lines = ember_cost_lines_remap(from->cost_lines, &remap);
  }
  return result;
}

EmberProfile *
ember_profile_forgo_positions(const EmberProfile *self, const char *warning)
{
  g_return_val_if_fail(self != NULL && warning != NULL, NULL);

  EmberProfile *result = derive(self, self);

  result->features &=
      ~(EMBER_DEFERS_POSITIONS | EMBER_HAS_LINES | EMBER_HAS_ADDRESSES | EMBER_HAS_JUMPS);
  g_ptr_array_insert(result->warnings, 0, g_utf8_make_valid(warning, -1));
  return result;
}
