#include "ember-labels.h"

#include "ember-abbreviations.h"

#include <math.h>
#include <string.h>

/* Shaping a whole C++ name would be wasted on a narrow box, so texts are shaped in two lengths. */
#define SHORT_BYTES 40U
#define LONG_BYTES 400U
#define MIN_GLYPHS 2
/* The least mean width of a name's characters, in heights of a line. */
#define LEAST_CHARACTER_WIDTH 0.3
#define MAX_CACHED 20000U

typedef struct {
  GSList *runs; /* PangoGlyphItem, from left to right */
  int width;    /* in Pango units, like all lengths here */
} Shaped;

struct _EmberLabels {
  PangoLayout *layout;
  GHashTable *cache;     /* text to Shaped */
  GHashTable *spellings; /* name to GStrv */
  Shaped *ellipsis;
  int ascent;
  int descent;
};

static void
free_shaped(gpointer data)
{
  Shaped *shaped = data;

  g_slist_free_full(shaped->runs, (GDestroyNotify) pango_glyph_item_free);
  g_free(shaped);
}

static Shaped *
shape(EmberLabels *self, const char *text)
{
  Shaped *shaped = g_new0(Shaped, 1);

  pango_layout_set_text(self->layout, text, -1);
  for (const GSList *run = pango_layout_get_line_readonly(self->layout, 0)->runs; run != NULL;
       run = run->next) {
    PangoGlyphItem *copy = pango_glyph_item_copy(run->data);

    shaped->width += pango_glyph_string_get_width(copy->glyphs);
    shaped->runs = g_slist_prepend(shaped->runs, copy);
  }
  shaped->runs = g_slist_reverse(shaped->runs);
  return shaped;
}

/* The first @limit bytes of @text, or a few less to end with a whole character. */
static const Shaped *
look_up(EmberLabels *self, const char *text, gsize limit)
{
  char start[LONG_BYTES + 1];
  const char *end;
  Shaped *shaped;

  g_utf8_validate_len(text, strnlen(text, limit), &end);
  memcpy(start, text, end - text);
  start[end - text] = '\0';

  shaped = g_hash_table_lookup(self->cache, start);
  if (shaped == NULL) {
    if (g_hash_table_size(self->cache) >= MAX_CACHED)
      g_hash_table_remove_all(self->cache);
    shaped = shape(self, start);
    g_hash_table_insert(self->cache, g_strdup(start), shaped);
  }
  return shaped;
}

EmberLabels *
ember_labels_new(PangoContext *context)
{
  EmberLabels *self = g_new0(EmberLabels, 1);
  PangoFontMetrics *metrics = pango_context_get_metrics(context, NULL, NULL);

  self->layout = pango_layout_new(context);
  pango_layout_set_single_paragraph_mode(self->layout, TRUE);
  self->cache = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, free_shaped);
  self->spellings =
      g_hash_table_new_full(g_str_hash, g_str_equal, NULL, (GDestroyNotify) g_strfreev);
  self->ellipsis = shape(self, "…");
  self->ascent = pango_font_metrics_get_ascent(metrics);
  self->descent = pango_font_metrics_get_descent(metrics);
  pango_font_metrics_unref(metrics);
  return self;
}

void
ember_labels_free(EmberLabels *self)
{
  free_shaped(self->ellipsis);
  g_hash_table_unref(self->cache);
  g_hash_table_unref(self->spellings);
  g_object_unref(self->layout);
  g_free(self);
}

double
ember_labels_get_height(const EmberLabels *self)
{
  return pango_units_to_double(self->ascent + self->descent);
}

double
ember_labels_measure(EmberLabels *self, const char *text)
{
  return pango_units_to_double(look_up(self, text, LONG_BYTES)->width);
}

/* A shortened name has ellipses of its own, and a cut just after one would show two. */
static int
count_glyphs_before_cut(const EmberLabels *self, const Shaped *shaped, int room)
{
  const PangoGlyphItem *ellipsis = self->ellipsis->runs->data;
  gboolean after_ellipsis = FALSE;
  int count = 0;

  room -= self->ellipsis->width;
  for (const GSList *run = shaped->runs; run != NULL; run = run->next) {
    const PangoGlyphItem *item = run->data;

    for (int i = 0; i < item->glyphs->num_glyphs; i++, count++) {
      room -= item->glyphs->glyphs[i].geometry.width;
      if (room < 0)
        return count - after_ellipsis;
      after_ellipsis = item->glyphs->glyphs[i].glyph == ellipsis->glyphs->glyphs[0].glyph &&
                       item->item->analysis.font == ellipsis->item->analysis.font;
    }
  }
  return count - after_ellipsis;
}

/* Returns the width of the @count glyphs. */
static double
show_glyphs(cairo_t *cr, const Shaped *shaped, int count, double x, double baseline)
{
  double width = 0;

  for (const GSList *run = shaped->runs; run != NULL && count > 0; run = run->next) {
    const PangoGlyphItem *item = run->data;
    PangoGlyphString glyphs = *item->glyphs;

    glyphs.num_glyphs = MIN(glyphs.num_glyphs, count);
    count -= glyphs.num_glyphs;
    cairo_move_to(cr, x + width, baseline);
    pango_cairo_show_glyph_string(cr, item->item->analysis.font, &glyphs);
    width += pango_units_to_double(pango_glyph_string_get_width(&glyphs));
  }
  cairo_new_path(cr);
  return width;
}

double
ember_labels_draw(EmberLabels *self, cairo_t *cr, const char *text, double x, double middle,
                  double max_width)
{
  const int room = pango_units_from_double(CLAMP(max_width, 0, 1e6));
  const double baseline = round(middle + pango_units_to_double(self->ascent - self->descent) / 2);
  const gsize length = strnlen(text, LONG_BYTES + 1);
  const Shaped *shaped;
  double width;
  int count;

  if (room < self->ellipsis->width)
    return 0;
  shaped = look_up(self, text, SHORT_BYTES);
  if (length > SHORT_BYTES && shaped->width <= room)
    shaped = look_up(self, text, LONG_BYTES);
  if (shaped->width <= room && length <= LONG_BYTES)
    return show_glyphs(cr, shaped, G_MAXINT, round(x), baseline);

  count = count_glyphs_before_cut(self, shaped, room);
  if (count < MIN_GLYPHS)
    return 0;
  width = show_glyphs(cr, shaped, count, round(x), baseline);
  return width + show_glyphs(cr, self->ellipsis, G_MAXINT, round(x) + width, baseline);
}

static double
measure_spelling(const char *text, gpointer self)
{
  return ember_labels_measure(self, text);
}

static const char *const *
get_spellings(EmberLabels *self, const char *name)
{
  GStrv spellings = g_hash_table_lookup(self->spellings, name);

  if (spellings == NULL) {
    if (g_hash_table_size(self->spellings) >= MAX_CACHED)
      g_hash_table_remove_all(self->spellings);
    spellings = ember_name_abbreviate(name);
    g_hash_table_insert(self->spellings, spellings[0], spellings);
  }
  return (const char *const *) spellings;
}

double
ember_labels_draw_name(EmberLabels *self, cairo_t *cr, const char *name, double x, double middle,
                       double max_width)
{
  const char *text = ember_abbreviations_choose(
      get_spellings(self, name), max_width, LEAST_CHARACTER_WIDTH * ember_labels_get_height(self),
      measure_spelling, self);
  const char *ending = ember_name_find_ending(text);
  double ending_width;
  double used = 0;

  if (*ending == '\0' || ember_labels_measure(self, text) <= max_width)
    return ember_labels_draw(self, cr, text, x, middle, max_width);
  ending_width = ember_labels_measure(self, ending);
  if (ending_width <= EMBER_MOST_ENDING_SHARE * max_width)
    used = ember_labels_draw(self, cr, text, x, middle, max_width - ending_width);
  if (used == 0)
    return ember_labels_draw(self, cr, text, x, middle, max_width);
  return used + ember_labels_draw(self, cr, ending, x + used, middle, G_MAXINT16);
}
