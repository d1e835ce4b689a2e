#include "ember-renaming.h"

#include "ember-merge.h"
#include "ember-names.h"

static char *
apply(char *renamed, const char *name, char *(*step)(const char *name))
{
  char *next = step(renamed != NULL ? renamed : name);

  if (next == NULL)
    return renamed;
  g_free(renamed);
  return next;
}

EmberProfile *
ember_profile_rename(const EmberProfile *profile, EmberRenaming renaming, GError **error)
{
  g_autoptr(GPtrArray) names = g_ptr_array_new_full(profile->n_functions, g_free);
  gboolean changes = FALSE;

  for (guint32 id = 0; id < profile->n_functions; id++) {
    const char *name = profile->functions[id].name;
    char *renamed = NULL;

    if ((renaming & EMBER_RENAME_MERGE) != 0)
      renamed = apply(ember_name_strip_tier(name), name, ember_name_strip_context);
    if ((renaming & EMBER_RENAME_DEMANGLE) != 0)
      renamed = apply(renamed, name, ember_name_demangle);
    g_ptr_array_add(names, renamed);
    changes |= renamed != NULL;
  }
  if (!changes)
    return ember_profile_ref(profile);

  EmberBuilder *builder = ember_builder_new_sharing(profile);
  g_autofree guint32 *ids = g_new(guint32, profile->n_functions);

  for (guint32 id = 0; id < profile->n_functions; id++) {
    EmberFunctionInfo function = profile->functions[id];

    if (names->pdata[id] != NULL)
      function.name = ember_builder_intern(builder, ember_text(names->pdata[id]));
    ids[id] = ember_builder_add_interned_function(builder, &function);
  }
  ember_builder_add_profile(builder, profile, ids);
  return ember_builder_finish(builder, error);
}
