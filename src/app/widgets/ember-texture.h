/* Hands what cairo has painted to GTK. */
#pragma once

#include <gtk/gtk.h>

/* Shares the pixels of @surface, an ARGB32 image that is not to be painted on again. Returns NULL
 * if the surface could not be made. */
GdkTexture *ember_texture_new(cairo_surface_t *surface);
