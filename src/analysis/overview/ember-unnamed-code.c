#include "ember-unnamed-code.h"

#include "ember-annotation-builder.h"

#include <glib/gi18n.h>

gboolean
ember_profile_lacks_symbols(const EmberProfile *profile)
{
  for (guint32 part = 0; part < profile->n_parts; part++) {
    const GArray *objects = profile->parts[part].objects;

    if (objects == NULL || (part > 0 && objects == profile->parts[part - 1].objects))
      continue;
    for (guint i = 0; i < objects->len; i++) {
      if (g_array_index(objects, EmberObjectInfo, i).state != EMBER_OBJECT_NAMED)
        return TRUE;
    }
  }
  return FALSE;
}

/* By path, the objects of the active parts that lack symbols. */
static GHashTable *
index_lacking(const EmberQuery *query)
{
  GHashTable *lacking = g_hash_table_new(g_str_hash, g_str_equal);
  const GArray *previous = NULL;

  for (guint32 part = 0; part < query->profile->n_parts; part++) {
    const GArray *objects = query->profile->parts[part].objects;

    if (!query->active_parts[part] || objects == NULL || objects == previous)
      continue;
    previous = objects;
    for (guint i = 0; i < objects->len; i++) {
      EmberObjectInfo *info = &g_array_index(objects, EmberObjectInfo, i);

      if (info->state != EMBER_OBJECT_NAMED)
        g_hash_table_insert(lacking, info->path, info);
    }
  }
  return lacking;
}

static int
compare_costs(gconstpointer a, gconstpointer b)
{
  const EmberUnnamedCode *first = a;
  const EmberUnnamedCode *second = b;

  return first->self != second->self ? EMBER_COMPARE(second->self, first->self)
                                     : strcmp(first->path, second->path);
}

GArray *
ember_snapshot_list_unnamed_code(const EmberSnapshot *snapshot)
{
  g_autoptr(GHashTable) lacking = index_lacking(snapshot->query);
  g_autoptr(GHashTable) rows = g_hash_table_new(NULL, NULL); /* by object: the index plus one */
  GArray *list = g_array_new(FALSE, FALSE, sizeof(EmberUnnamedCode));

  for (guint32 i = 0; g_hash_table_size(lacking) > 0 && i < snapshot->n_listed; i++) {
    const guint32 id = snapshot->listed[i];
    const EmberFunctionInfo *function =
        id < snapshot->profile->n_functions ? &snapshot->profile->functions[id] : NULL;
    const EmberObjectInfo *info = function != NULL && (function->flags & EMBER_FUNCTION_UNNAMED)
                                      ? g_hash_table_lookup(lacking, function->object)
                                      : NULL;

    if (info == NULL)
      continue;
    if (!g_hash_table_contains(rows, info)) {
      g_array_append_vals(list, &(EmberUnnamedCode){ info->path, info->build_id, info->state }, 1);
      g_hash_table_insert(rows, (gpointer) info, GUINT_TO_POINTER(list->len));
    }

    EmberUnnamedCode *row = &g_array_index(list, EmberUnnamedCode,
                                           GPOINTER_TO_UINT(g_hash_table_lookup(rows, info)) - 1);

    ember_accumulate(&row->self, snapshot->costs[id].self);
    row->n_functions++;
  }
  g_array_sort(list, compare_costs);
  return list;
}

const char *
ember_object_state_describe(EmberObjectState state)
{
  if (state == EMBER_OBJECT_STRIPPED)
    return C_("why an object lacks symbols", "Stripped");
  if (state == EMBER_OBJECT_CHANGED)
    return C_("why an object lacks symbols", "Changed since the recording");
  return C_("why an object lacks symbols", "Not found");
}
