/* Turns what a flame view has on screen into a drawing that can be exported. */
#pragma once

#include "ember-drawing.h"
#include "ember-flame-canvas.h"
#include "ember-flame-recipe.h"

/* @canvases show the @n_panels of the plot that was made from @recipe, in its order. @size is that
 * of them all. Their zoom, colours and search are copied. */
EmberDrawing *ember_flame_drawing_new(EmberFlameRecipe *recipe, EmberFlameCanvas *const *canvases,
                                      guint n_panels, graphene_size_t size);
