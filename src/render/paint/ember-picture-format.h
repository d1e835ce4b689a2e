/* Turns an SVG into pixels, PNG or PDF with librsvg, so that every kind of export shows the same
 * picture. These calls block, for over a second on 50,000 frames. */
#pragma once

#include "ember-basics.h"

#include <cairo.h>

/* What cairo can paint on. A larger PNG is refused with EMBER_ERROR_LIMIT. */
#define EMBER_MAX_PICTURE_SIDE 32767
#define EMBER_MAX_PICTURE_PIXELS 250000000
/* What librsvg loads. A frame takes three or four elements. */
#define EMBER_MAX_PICTURE_ELEMENTS 1000000

typedef enum {
  EMBER_PICTURE_SVG,
  EMBER_PICTURE_PNG,
  EMBER_PICTURE_PDF,
} EmberPictureFormat;

/* Its nicks are the suffixes, without their dots. */
#define EMBER_TYPE_PICTURE_FORMAT (ember_picture_format_get_type())
GType ember_picture_format_get_type(void);

/* By the suffix of @path, in any case; SVG if it has none or is NULL. Any other suffix is an
 * EMBER_ERROR_USAGE. */
gboolean ember_picture_format_for_path(const char *path, EmberPictureFormat *format,
                                       GError **error);

/* What is known of a picture before its SVG is written. */
typedef struct {
  double width;
  double height;
  guint64 n_elements; /* at least */
} EmberPictureSize;

/* Fails as ember_picture_convert() would for a picture of @size, so that none is written in vain.
 */
gboolean ember_picture_check_size(const EmberPictureSize *size, EmberPictureFormat format,
                                  double scale, GError **error);

/* The contents of a file in @format. A PNG has @scale pixels to one of the SVG's. */
GBytes *ember_picture_convert(GBytes *svg, EmberPictureFormat format, double scale, GError **error);

typedef struct {
  cairo_surface_t *surface; /* ARGB32 */
  int width;                /* the size that the SVG gives itself */
  int height;
} EmberPreview;

/* Paints @svg @max_width pixels wide, but at most twice its size. What lies below @max_height
 * pixels is cut off. */
EmberPreview *ember_preview_new(GBytes *svg, int max_width, int max_height, GError **error);
void ember_preview_free(EmberPreview *self);

G_DEFINE_AUTOPTR_CLEANUP_FUNC(EmberPreview, ember_preview_free)
