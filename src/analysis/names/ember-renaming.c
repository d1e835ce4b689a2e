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

/* A caller in a name is a function too, so the starts of the names tell. */
static gboolean
has_mangled_names(const EmberProfile *profile)
{
  for (guint32 id = 0; id < profile->n_functions; id++) {
    if (ember_name_looks_mangled(profile->functions[id].name))
      return TRUE;
  }
  return FALSE;
}

EmberProfile *
ember_profile_rename(const EmberProfile *profile, EmberRenaming renaming, GError **error)
{
  const gboolean merges = (renaming & EMBER_RENAME_MERGE) != 0;
  const gboolean demangles = (renaming & EMBER_RENAME_DEMANGLE) != 0 && has_mangled_names(profile);
  g_autoptr(GPtrArray) names = g_ptr_array_new_with_free_func(g_free);
  gboolean changes = FALSE;

  for (guint32 id = 0; id < profile->n_functions && (merges || demangles); id++) {
    const char *name = profile->functions[id].name;
    char *renamed = NULL;

    if (merges)
      renamed = apply(ember_name_strip_tier(name), name, ember_name_strip_context);
    if (demangles)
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
