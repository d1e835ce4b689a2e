#include "ember-picture-format.h"

#include "ember-enum.h"
#include "ember-save.h"

#include <cairo-pdf.h>
#include <glib/gi18n.h>
#include <librsvg/rsvg.h>
#include <math.h>

#define PIXELS_PER_INCH 96.0
#define POINTS_PER_INCH 72.0
#define MAX_PREVIEW_SCALE 2.0

/* Only newer versions of librsvg bring a clean-up function, so this one needs a name of its own. */
typedef RsvgHandle Handle;

G_DEFINE_AUTOPTR_CLEANUP_FUNC(Handle, g_object_unref)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_surface_t, cairo_surface_destroy)
G_DEFINE_AUTOPTR_CLEANUP_FUNC(cairo_t, cairo_destroy)

G_DEFINE_ENUM_TYPE(EmberPictureFormat, ember_picture_format,
                   G_DEFINE_ENUM_VALUE(EMBER_PICTURE_SVG, "svg"),
                   G_DEFINE_ENUM_VALUE(EMBER_PICTURE_PNG, "png"),
                   G_DEFINE_ENUM_VALUE(EMBER_PICTURE_PDF, "pdf"))

gboolean
ember_picture_format_for_path(const char *path, EmberPictureFormat *format, GError **error)
{
  g_autofree char *suffix = ember_path_get_suffix(path);
  int found = EMBER_PICTURE_SVG;

  if (suffix != NULL && !ember_enum_from_nick(EMBER_TYPE_PICTURE_FORMAT, suffix, &found)) {
    g_set_error(error, EMBER_ERROR, EMBER_ERROR_USAGE,
                _("A picture cannot be saved as “.%s”. End its name in .svg, .png or .pdf."),
                suffix);
    return FALSE;
  }
  *format = found;
  return TRUE;
}

static gboolean
check_elements(guint64 count, GError **error)
{
  if (count > EMBER_MAX_PICTURE_ELEMENTS)
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
                        _("The picture has too many frames to be drawn as PNG or PDF. Save it "
                          "as SVG, or show less of it."));
  return count <= EMBER_MAX_PICTURE_ELEMENTS;
}

static gboolean
check_pixels(double width, double height, GError **error)
{
  if (MAX(width, height) <= EMBER_MAX_PICTURE_SIDE && width * height <= EMBER_MAX_PICTURE_PIXELS)
    return TRUE;
  g_set_error(error, EMBER_ERROR, EMBER_ERROR_LIMIT,
              _("At %.0f × %.0f pixels the picture is too large for PNG. Save it as SVG, or "
                "show less of it."),
              width, height);
  return FALSE;
}

gboolean
ember_picture_check_size(const EmberPictureSize *size, EmberPictureFormat format, double scale,
                         GError **error)
{
  return format == EMBER_PICTURE_SVG ||
         (check_elements(size->n_elements, error) &&
          (format == EMBER_PICTURE_PDF ||
           check_pixels(round(size->width * scale), round(size->height * scale), error)));
}

/* librsvg finds this out too, but only after it has spent many seconds on the first million. */
static gboolean
check_element_count(GBytes *svg, GError **error)
{
  gsize length;
  const char *text = g_bytes_get_data(svg, &length);
  const char *end = text + length;
  guint64 count = 0;

  for (const char *at = memchr(text, '<', length); at != NULL && at + 1 < end;
       at = memchr(at + 1, '<', end - at - 1))
    count += g_ascii_isalpha(at[1]);
  return check_elements(count, error);
}

static RsvgHandle *
read_svg(GBytes *svg, RsvgRectangle *size, GError **error)
{
  if (!check_element_count(svg, error))
    return NULL;

  g_autoptr(GInputStream) stream = g_memory_input_stream_new_from_bytes(svg);
  /* The SVG is our own, and may well be larger than libxml2 takes from a stranger. */
  g_autoptr(Handle) handle =
      rsvg_handle_new_from_stream_sync(stream, NULL, RSVG_HANDLE_FLAG_UNLIMITED, NULL, error);

  if (handle == NULL) {
    g_prefix_error(error, "%s ", _("The picture could not be drawn."));
    return NULL;
  }
  rsvg_handle_set_dpi(handle, PIXELS_PER_INCH);
  *size = (RsvgRectangle){ 0 };
  if (!rsvg_handle_get_intrinsic_size_in_pixels(handle, &size->width, &size->height) ||
      size->width <= 0 || size->height <= 0) {
    g_set_error_literal(error, EMBER_ERROR, EMBER_ERROR_MALFORMED, _("The picture has no size."));
    return NULL;
  }
  return g_steal_pointer(&handle);
}

static gboolean
check_status(cairo_status_t status, GError **error)
{
  if (status != CAIRO_STATUS_SUCCESS)
    g_set_error(error, G_IO_ERROR, G_IO_ERROR_FAILED, "%s %s", _("The picture could not be drawn."),
                cairo_status_to_string(status));
  return status == CAIRO_STATUS_SUCCESS;
}

static gboolean
paint(RsvgHandle *handle, const RsvgRectangle *size, cairo_surface_t *surface, double scale,
      GError **error)
{
  g_autoptr(cairo_t) cr = cairo_create(surface);

  cairo_scale(cr, scale, scale);
  return check_status(cairo_status(cr), error) &&
         rsvg_handle_render_document(handle, cr, size, error);
}

static cairo_surface_t *
paint_pixels(RsvgHandle *handle, const RsvgRectangle *size, double scale, double max_height,
             GError **error)
{
  const double width = MAX(1, round(size->width * scale));
  const double height = MAX(1, MIN(round(size->height * scale), max_height));
  g_autoptr(cairo_surface_t) surface = NULL;

  if (!check_pixels(width, height, error))
    return NULL;
  surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int) width, (int) height);
  if (!paint(handle, size, surface, scale, error))
    return NULL;
  cairo_surface_flush(surface);
  return g_steal_pointer(&surface);
}

static cairo_status_t
collect(void *file, const unsigned char *data, unsigned int length)
{
  g_byte_array_append(file, data, length);
  return CAIRO_STATUS_SUCCESS;
}

static gboolean
write_png(RsvgHandle *handle, const RsvgRectangle *size, double scale, GByteArray *file,
          GError **error)
{
  g_autoptr(cairo_surface_t) surface = paint_pixels(handle, size, scale, INFINITY, error);

  return surface != NULL &&
         check_status(cairo_surface_write_to_png_stream(surface, collect, file), error);
}

static gboolean
write_pdf(RsvgHandle *handle, const RsvgRectangle *size, GByteArray *file, GError **error)
{
  const double scale = POINTS_PER_INCH / PIXELS_PER_INCH;
  g_autoptr(cairo_surface_t) surface =
      cairo_pdf_surface_create_for_stream(collect, file, size->width * scale, size->height * scale);

  if (!paint(handle, size, surface, scale, error))
    return FALSE;
  cairo_surface_finish(surface);
  return check_status(cairo_surface_status(surface), error);
}

GBytes *
ember_picture_convert(GBytes *svg, EmberPictureFormat format, double scale, GError **error)
{
  g_autoptr(GByteArray) file = NULL;
  g_autoptr(Handle) handle = NULL;
  RsvgRectangle size;

  if (format == EMBER_PICTURE_SVG)
    return g_bytes_ref(svg);
  handle = read_svg(svg, &size, error);
  if (handle == NULL)
    return NULL;
  file = g_byte_array_new();
  if (format == EMBER_PICTURE_PNG ? !write_png(handle, &size, scale, file, error)
                                  : !write_pdf(handle, &size, file, error))
    return NULL;
  return g_byte_array_free_to_bytes(g_steal_pointer(&file));
}

EmberPreview *
ember_preview_new(GBytes *svg, int max_width, int max_height, GError **error)
{
  g_autoptr(EmberPreview) self = g_new0(EmberPreview, 1);
  RsvgRectangle size;
  g_autoptr(Handle) handle = read_svg(svg, &size, error);

  if (handle == NULL)
    return NULL;
  self->width = (int) ceil(size.width);
  self->height = (int) ceil(size.height);
  self->surface = paint_pixels(handle, &size, MIN(max_width / size.width, MAX_PREVIEW_SCALE),
                               max_height, error);
  return self->surface != NULL ? g_steal_pointer(&self) : NULL;
}

void
ember_preview_free(EmberPreview *self)
{
  cairo_surface_destroy(self->surface);
  g_free(self);
}
