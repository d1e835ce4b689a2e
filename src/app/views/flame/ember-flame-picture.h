/* Turns what a flame view has on screen into a picture that can be exported. */
#pragma once

#include "ember-flame-canvas.h"
#include "ember-flame-recipe.h"
#include "ember-picture.h"

/* @canvases show the @n_panels of the panel set that was made from @recipe, in its order. @size is
 * that of them all. Their zoom, colours and search are copied. */
EmberPicture *ember_flame_picture_new(EmberFlameRecipe *recipe, EmberFlameCanvas *const *canvases,
                                      guint n_panels, graphene_size_t size);
