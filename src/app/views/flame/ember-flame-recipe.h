/* Everything that a worker needs to make the panel set that a flame view shows. The
 * view makes one for each new panel set, and an export makes the same panel set from it again.
 * Immutable once it is shared, and reference-counted. */
#pragma once

#include "ember-document.h"
#include "ember-panel-set.h"

typedef struct {
  EmberPanelSetOptions options; /* the view sets its own choices here */
  EmberSnapshotSet *snapshots;
  EmberMyCode my_code;
  guint8 *opened_groups;
} EmberFlameRecipe;

/* For what @document shows now. @opened_groups has one byte a function, and may be NULL. */
EmberFlameRecipe *ember_flame_recipe_new(EmberDocument *document, const guint8 *opened_groups);
EmberFlameRecipe *ember_flame_recipe_ref(EmberFlameRecipe *self);
void ember_flame_recipe_unref(EmberFlameRecipe *self);

/* Blocks. */
EmberPanelSet *ember_flame_recipe_make_panel_set(const EmberFlameRecipe *self,
                                                 GCancellable *cancellable, GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFlameRecipe, ember_flame_recipe_unref)
