/* Everything that a worker needs to make the plot that a flame view shows, or a timeline. The view
 * makes one for each new plot, and an export makes the same plot from it again. Immutable once it
 * is shared, and reference-counted. */
#pragma once

#include "ember-document.h"
#include "ember-plot.h"

typedef struct {
  EmberPlotOptions options; /* the view sets its own choices here */
  EmberFigures *figures;
  gboolean groups_libraries;
  GStrv show_patterns;
  GStrv hide_patterns;
  guint8 *opened_groups;
} EmberFlameRecipe;

/* For what @document shows now. @opened_groups has one byte a function, and may be NULL. */
EmberFlameRecipe *ember_flame_recipe_new(EmberDocument *document, const guint8 *opened_groups);
EmberFlameRecipe *ember_flame_recipe_ref(EmberFlameRecipe *self);
void ember_flame_recipe_unref(EmberFlameRecipe *self);

/* These block. @libraries is set to NULL if they are not to be grouped. */
gboolean ember_flame_recipe_find_libraries(const EmberFlameRecipe *self, guint8 **libraries,
                                           GCancellable *cancellable, GError **error);
EmberPlot *ember_flame_recipe_make_plot(const EmberFlameRecipe *self, GCancellable *cancellable,
                                        GError **error);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberFlameRecipe, ember_flame_recipe_unref)
