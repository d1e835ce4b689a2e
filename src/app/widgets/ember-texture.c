#include "ember-texture.h"

GdkTexture *
ember_texture_new(cairo_surface_t *surface)
{
  const int height = cairo_image_surface_get_height(surface);
  const gsize stride = cairo_image_surface_get_stride(surface);
  g_autoptr(GBytes) pixels = NULL;

  if (cairo_surface_status(surface) != CAIRO_STATUS_SUCCESS)
    return NULL;
  cairo_surface_flush(surface);
  pixels = g_bytes_new_with_free_func(cairo_image_surface_get_data(surface), height * stride,
                                      (GDestroyNotify) cairo_surface_destroy,
                                      cairo_surface_reference(surface));
  return gdk_memory_texture_new(cairo_image_surface_get_width(surface), height, GDK_MEMORY_DEFAULT,
                                pixels, stride);
}
