#include "ember-flame-recipe.h"

#include "ember-my-code.h"

EmberFlameRecipe *
ember_flame_recipe_new(EmberDocument *document, const guint8 *opened_groups)
{
  EmberFlameRecipe *self = g_atomic_rc_box_new0(EmberFlameRecipe);

  self->snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document));
  self->options.snapshot = self->snapshots->snapshot;
  self->options.comparison = self->snapshots->comparison;
  self->groups_libraries = ember_document_get_my_code_only(document);
  self->show_patterns = g_strdupv((GStrv) ember_document_get_show_patterns(document));
  self->hide_patterns = g_strdupv((GStrv) ember_document_get_hide_patterns(document));
  self->opened_groups = g_memdup2(opened_groups, self->options.snapshot->profile->n_functions);
  return self;
}

EmberFlameRecipe *
ember_flame_recipe_ref(EmberFlameRecipe *self)
{
  return g_atomic_rc_box_acquire(self);
}

static void
clear_recipe(gpointer data)
{
  EmberFlameRecipe *self = data;

  ember_snapshot_set_unref(self->snapshots);
  g_strfreev(self->show_patterns);
  g_strfreev(self->hide_patterns);
  g_free(self->opened_groups);
}

void
ember_flame_recipe_unref(EmberFlameRecipe *self)
{
  g_atomic_rc_box_release_full(self, clear_recipe);
}

gboolean
ember_flame_recipe_find_libraries(const EmberFlameRecipe *self, guint8 **libraries,
                                  GCancellable *cancellable, GError **error)
{
  *libraries = NULL;
  if (!self->groups_libraries)
    return TRUE;
  *libraries = ember_profile_find_libraries(
      self->options.snapshot->profile, (const char *const *) self->show_patterns,
      (const char *const *) self->hide_patterns, cancellable, error);
  return *libraries != NULL;
}

EmberPanelSet *
ember_flame_recipe_make_panel_set(const EmberFlameRecipe *self, GCancellable *cancellable,
                                  GError **error)
{
  EmberPanelSetOptions options = self->options;
  g_autofree guint8 *libraries = NULL;

  if (!ember_flame_recipe_find_libraries(self, &libraries, cancellable, error))
    return NULL;
  options.libraries = libraries;
  options.opened = libraries != NULL ? self->opened_groups : NULL;
  return ember_panel_set_new(&options);
}
