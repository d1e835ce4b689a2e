#include "bench-film.h"

#include "ember-harness.h"

typedef struct {
  GskRenderNode *scene;
  gint64 drawn_time;
} Frame;

struct _Film {
  GArray *frames;
  GArray *scroll_bars; /* graphene_rect_t, in the scene */
};

static void
clear_frame(gpointer frame)
{
  gsk_render_node_unref(((Frame *) frame)->scene);
}

Film *
film_new(void)
{
  Film *self = g_new(Film, 1);

  self->frames = g_array_new(FALSE, FALSE, sizeof(Frame));
  self->scroll_bars = g_array_new(FALSE, FALSE, sizeof(graphene_rect_t));
  g_array_set_clear_func(self->frames, clear_frame);
  return self;
}

void
film_free(Film *self)
{
  g_array_unref(self->frames);
  g_array_unref(self->scroll_bars);
  g_free(self);
}

void
film_add_frame(Film *self, GskRenderNode *scene, gint64 drawn_time)
{
  const Frame frame = { gsk_render_node_ref(scene), drawn_time };

  g_array_append_val(self->frames, frame);
}

void
film_end(Film *self, GtkWindow *window)
{
  g_autoptr(GPtrArray) bars = ember_harness_find_all(window, GTK_TYPE_SCROLLBAR);

  for (guint at = 0; at < bars->len; at++) {
    GtkWidget *bar = g_ptr_array_index(bars, at);
    graphene_rect_t bounds;

    if (gtk_widget_get_mapped(bar) && gtk_widget_compute_bounds(bar, GTK_WIDGET(window), &bounds))
      g_array_append_val(self->scroll_bars, bounds);
  }
}

static const Frame *
get_frame(const Film *self, guint number)
{
  return &g_array_index(self->frames, Frame, number);
}

gint64
film_get_rest_time(const Film *self)
{
  return self->frames->len > 0 ? get_frame(self, self->frames->len - 1)->drawn_time : 0;
}

static GBytes *
develop(const Film *self, guint number)
{
  GskRenderNode *scene = get_frame(self, number)->scene;
  graphene_rect_t bounds;
  cairo_surface_t *surface;
  cairo_t *cr;

  gsk_render_node_get_bounds(scene, &bounds);
  surface = cairo_image_surface_create(CAIRO_FORMAT_ARGB32, (int) bounds.size.width,
                                       (int) bounds.size.height);
  cr = cairo_create(surface);
  gsk_render_node_draw(scene, cr);
  for (guint at = 0; at < self->scroll_bars->len; at++) {
    const graphene_rect_t *bar = &g_array_index(self->scroll_bars, graphene_rect_t, at);

    cairo_rectangle(cr, bar->origin.x, bar->origin.y, bar->size.width, bar->size.height);
  }
  cairo_fill(cr);
  cairo_destroy(cr);
  cairo_surface_flush(surface);
  return g_bytes_new_with_free_func(cairo_image_surface_get_data(surface),
                                    (gsize) cairo_image_surface_get_stride(surface) *
                                        cairo_image_surface_get_height(surface),
                                    (GDestroyNotify) cairo_surface_destroy, surface);
}

gint64
film_find_filled_time(const Film *self)
{
  g_autoptr(GBytes) last = NULL;
  guint first;

  if (self->frames->len == 0)
    return 0;
  last = develop(self, self->frames->len - 1);
  for (first = self->frames->len - 1; first > 0; first--) {
    g_autoptr(GBytes) before = develop(self, first - 1);

    if (!g_bytes_equal(before, last))
      break;
  }
  return get_frame(self, first)->drawn_time;
}
