#include "ember-box-filler.h"

#include <math.h>
#include <wchar.h>

#define OPAQUE 0xff000000U
#define MIN_ROUNDED_RADII 3

G_STATIC_ASSERT(sizeof(wchar_t) == sizeof(guint32));

void
ember_box_filler_begin(EmberBoxFiller *self, cairo_surface_t *surface, int radius)
{
  cairo_surface_flush(surface);
  *self = (EmberBoxFiller){
    .surface = surface,
    .pixels = (guint32 *) (gpointer) cairo_image_surface_get_data(surface),
    .stride = cairo_image_surface_get_stride(surface) / (int) sizeof(guint32),
    .width = cairo_image_surface_get_width(surface),
    .height = cairo_image_surface_get_height(surface),
    .radius = MIN(radius, EMBER_MAX_CORNER_RADIUS),
  };
  for (int y = 0; y < self->radius; y++) {
    for (int x = 0; x < self->radius; x++) {
      const double inside =
          self->radius + 0.5 - hypot(self->radius - x - 0.5, self->radius - y - 0.5);

      self->coverage[y][x] = (guint8) lround(255 * CLAMP(inside, 0, 1));
    }
  }
}

void
ember_box_filler_end(EmberBoxFiller *self)
{
  cairo_surface_mark_dirty(self->surface);
}

/* wmemset() is libc's vectorised fill of 32-bit values. */
static void
fill_span(const EmberBoxFiller *self, guint32 *row, int left, int right, guint32 pixel)
{
  left = MAX(left, 0);
  right = MIN(right, self->width);
  if (left + 1 == right)
    row[left] = pixel;
  else if (left < right)
    wmemset((wchar_t *) row + left, (wchar_t) pixel, right - left);
}

static void
blend(const EmberBoxFiller *self, guint32 *row, int x, EmberColor color, guint32 coverage)
{
  guint32 mixed = OPAQUE;

  if (x < 0 || x >= self->width)
    return;
  for (guint shift = 0; shift <= 16; shift += 8)
    mixed |=
        (((color >> shift) & 0xff) * coverage + ((row[x] >> shift) & 0xff) * (255 - coverage)) / 255
        << shift;
  row[x] = mixed;
}

void
ember_box_filler_fill(const EmberBoxFiller *self, EmberPixelBox box, const EmberPixelBox *hole,
                      EmberColor color)
{
  const int size = MIN(box.right - box.left, box.bottom - box.top);
  const int radius = size >= MIN_ROUNDED_RADII * self->radius ? self->radius : 0;

  for (int y = MAX(box.top, 0); y < MIN(box.bottom, self->height); y++) {
    const int from_edge = MIN(y - box.top, box.bottom - 1 - y);
    guint32 *row = self->pixels + (gsize) y * self->stride;

    if (from_edge < radius) {
      for (int x = 0; x < radius; x++) {
        blend(self, row, box.left + x, color, self->coverage[from_edge][x]);
        blend(self, row, box.right - 1 - x, color, self->coverage[from_edge][x]);
      }
      fill_span(self, row, box.left + radius, box.right - radius, OPAQUE | color);
    } else if (hole != NULL && y >= hole->top && y < hole->bottom && hole->left < hole->right) {
      fill_span(self, row, box.left, hole->left, OPAQUE | color);
      fill_span(self, row, hole->right, box.right, OPAQUE | color);
    } else {
      fill_span(self, row, box.left, box.right, OPAQUE | color);
    }
  }
}
