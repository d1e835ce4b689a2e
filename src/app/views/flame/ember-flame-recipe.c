#include "ember-flame-recipe.h"

EmberFlameRecipe *
ember_flame_recipe_new(EmberDocument *document, const guint8 *opened_groups)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberFlameRecipe *self = g_atomic_rc_box_new0(EmberFlameRecipe);

  self->snapshots = ember_snapshot_set_ref(ember_document_get_snapshots(document));
  self->options.snapshot = self->snapshots->snapshot;
  self->options.comparison = self->snapshots->comparison;
  ember_my_code_assign(&self->my_code, &ember_document_get_analysis(document)->my_code);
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
  ember_my_code_clear(&self->my_code);
  g_free(self->opened_groups);
}

void
ember_flame_recipe_unref(EmberFlameRecipe *self)
{
  g_atomic_rc_box_release_full(self, clear_recipe);
}

EmberPanelSet *
ember_flame_recipe_make_panel_set(const EmberFlameRecipe *self, GCancellable *cancellable,
                                  GError **error)
{
  EmberPanelSetOptions options = self->options;
  g_autofree guint8 *libraries = NULL;

  if (!ember_my_code_find_libraries(&self->my_code, options.snapshot->profile, &libraries,
                                    cancellable, error))
    return NULL;
  options.libraries = libraries;
  options.opened = libraries != NULL ? self->opened_groups : NULL;
  return ember_panel_set_new(&options);
}
