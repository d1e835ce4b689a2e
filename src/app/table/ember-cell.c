#include "ember-cell.h"

#include "ember-abbreviations.h"
#include "ember-tooltip-text.h"

#include <adwaita.h>
#include <math.h>

/* In pixels. */
#define PADDING_X 7
#define PADDING_Y 3
#define INDENT 14
#define EXPANDER_SIZE 16
#define BADGE_PADDING 5
#define GAP 6
#define NARROWEST_CHARACTER 3
#define LEAST_MEAN_CHARACTER 5
/* However deep a row is, this much of the cell is kept for its text. */
#define LEAST_TEXT_WIDTH 120
/* A detail that would be cut to less is left out. */
#define LEAST_DETAIL_WIDTH 80

/* A cell shows a line or so of a name, and a name can be megabytes long. */
#define MAX_TEXT_BYTES 600
#define MAX_TOOLTIP_BYTES 2400

#define DIM_ALPHA 0.58f

struct _EmberCell {
  GtkWidget parent_instance;

  EmberCellKind kind;
  char *text;
  char *detail;
  char *badge;
  char *tooltip;
  double bar;
  EmberTone tone;
  guint indent;
  EmberExpander expander;
  gboolean is_function;
  gboolean was_cut; /* when it was last drawn */
};

G_DEFINE_FINAL_TYPE(EmberCell, ember_cell, GTK_TYPE_WIDGET)

/* The widget whose Pango context the cell uses. That is the table, as a context for each cell would
 * measure the font a thousand times. */
static GtkWidget *
get_font_source(EmberCell *self)
{
  GtkWidget *table = gtk_widget_get_ancestor(GTK_WIDGET(self), GTK_TYPE_COLUMN_VIEW);

  return table != NULL ? table : GTK_WIDGET(self);
}

static GdkRGBA
with_alpha(GdkRGBA color, float factor)
{
  color.alpha *= factor;
  return color;
}

static GdkRGBA
get_color(EmberCell *self, const char *name)
{
  GtkStyleContext *style = gtk_widget_get_style_context(GTK_WIDGET(self));
  GdkRGBA color;

  if (name == NULL || !gtk_style_context_lookup_color(style, name, &color))
    gtk_style_context_get_color(style, &color);
  return color;
}

/* Red and blue, which can be told apart with any kind of colour blindness. */
static GdkRGBA
get_change_color(EmberCell *self)
{
  const gboolean dark = adw_style_manager_get_dark(adw_style_manager_get_default());

  if (self->tone == EMBER_TONE_WORSE)
    return get_color(self, dark ? "ember_worse_on_dark" : "ember_worse_on_light");
  return get_color(self, dark ? "ember_better_on_dark" : "ember_better_on_light");
}

static gboolean
shows_change(EmberCell *self)
{
  return self->tone == EMBER_TONE_WORSE || self->tone == EMBER_TONE_BETTER;
}

static float
get_dim_alpha(void)
{
  return adw_style_manager_get_high_contrast(adw_style_manager_get_default()) ? 0.9f : DIM_ALPHA;
}

static GdkRGBA
get_text_color(EmberCell *self)
{
  if (shows_change(self))
    return get_change_color(self);
  return with_alpha(get_color(self, NULL), self->tone == EMBER_TONE_DIM ? get_dim_alpha() : 1);
}

static void
append_rounded(GtkSnapshot *snapshot, const graphene_rect_t *bounds, float radius,
               const GdkRGBA *color)
{
  GskRoundedRect outline;

  gsk_rounded_rect_init_from_rect(&outline, bounds, MIN(radius, bounds->size.width / 2));
  gtk_snapshot_push_rounded_clip(snapshot, &outline);
  gtk_snapshot_append_color(snapshot, color, bounds);
  gtk_snapshot_pop(snapshot);
}

static void
append_layout_at(GtkSnapshot *snapshot, PangoLayout *layout, int x, int y, const GdkRGBA *color)
{
  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_snapshot_append_layout(snapshot, layout, color);
  gtk_snapshot_restore(snapshot);
}

static void
draw_bar(EmberCell *self, GtkSnapshot *snapshot, int width, int height)
{
  const float length = roundf(MIN(self->bar, 1) * (width - 4));
  const GdkRGBA color = shows_change(self) ? with_alpha(get_change_color(self), 0.16f)
                                           : get_color(self, "ember_bar_color");

  if (length >= 1)
    append_rounded(snapshot, &GRAPHENE_RECT_INIT(2, 3, length, height - 6), 3, &color);
}

static int
get_indent_width(EmberCell *self)
{
  const int room = gtk_widget_get_width(GTK_WIDGET(self)) - LEAST_TEXT_WIDTH;

  return (int) MIN((gint64) self->indent * INDENT, MAX(0, room));
}

static void
draw_expander(EmberCell *self, GtkSnapshot *snapshot, int x, int height)
{
  GtkWidget *widget = GTK_WIDGET(self);
  const GdkRGBA color = with_alpha(get_color(self, NULL), get_dim_alpha());
  g_autoptr(GtkIconPaintable) icon = gtk_icon_theme_lookup_icon(
      gtk_icon_theme_get_for_display(gtk_widget_get_display(widget)),
      self->expander == EMBER_EXPANDER_OPEN ? "pan-down-symbolic" : "pan-end-symbolic", NULL,
      EXPANDER_SIZE, gtk_widget_get_scale_factor(widget), GTK_TEXT_DIR_LTR, 0);
  const int y = (height - EXPANDER_SIZE) / 2;

  gtk_snapshot_save(snapshot);
  gtk_snapshot_translate(snapshot, &GRAPHENE_POINT_INIT(x, y));
  gtk_symbolic_paintable_snapshot_symbolic(GTK_SYMBOLIC_PAINTABLE(icon), snapshot, EXPANDER_SIZE,
                                           EXPANDER_SIZE, &color, 1);
  gtk_snapshot_restore(snapshot);
}

static PangoLayout *
make_layout(EmberCell *self, const char *text, PangoAttribute *attribute)
{
  PangoLayout *layout = pango_layout_new(gtk_widget_get_pango_context(get_font_source(self)));
  g_autoptr(PangoAttrList) attributes = pango_attr_list_new();
  /* Shaping is most of the cost of drawing, so what cannot fit is not shaped. */
  const glong most = 1 + gtk_widget_get_width(GTK_WIDGET(self)) / NARROWEST_CHARACTER;

  if (attribute != NULL)
    pango_attr_list_insert(attributes, attribute);
  if (self->kind == EMBER_CELL_NUMBER)
    pango_attr_list_insert(attributes, pango_attr_font_features_new("tnum"));
  pango_layout_set_attributes(layout, attributes);
  pango_layout_set_single_paragraph_mode(layout, TRUE);
  pango_layout_set_auto_dir(layout, FALSE);
  if (g_utf8_strlen(text, -1) <= most)
    pango_layout_set_text(layout, text, -1);
  else if (self->kind == EMBER_CELL_PATH)
    pango_layout_set_text(layout, g_utf8_offset_to_pointer(text + strlen(text), -most), -1);
  else
    pango_layout_set_text(layout, text, (int) (g_utf8_offset_to_pointer(text, most) - text));
  return layout;
}

static int
get_layout_width(PangoLayout *layout)
{
  int width;

  pango_layout_get_pixel_size(layout, &width, NULL);
  return width;
}

static int
get_centered_top(PangoLayout *layout, int height)
{
  int text_height;

  pango_layout_get_pixel_size(layout, NULL, &text_height);
  return (height - text_height) / 2;
}

/* Returns whether it had to be cut. Measuring it first would shape a long text twice. */
static gboolean
cut_to(EmberCell *self, PangoLayout *layout, int width)
{
  pango_layout_set_width(layout, MAX(1, width) * PANGO_SCALE);
  pango_layout_set_ellipsize(layout, self->kind == EMBER_CELL_PATH ? PANGO_ELLIPSIZE_START
                                                                   : PANGO_ELLIPSIZE_END);
  self->was_cut |= pango_layout_is_ellipsized(layout);
  return pango_layout_is_ellipsized(layout);
}

static double
measure_spelling(const char *text, gpointer layout)
{
  pango_layout_set_text(layout, text, -1);
  return get_layout_width(layout);
}

/* Cut at their end, all methods of a long class would read the same. */
static void
abbreviate(EmberCell *self, PangoLayout *cut_name, int width)
{
  g_auto(GStrv) spellings = ember_name_abbreviate(self->text);
  const char *const *shorter = (const char *const *) spellings + (spellings[1] != NULL);
  const char *text;

  pango_layout_set_width(cut_name, -1);
  text =
      ember_abbreviations_choose(shorter, width, LEAST_MEAN_CHARACTER, measure_spelling, cut_name);
  pango_layout_set_text(cut_name, text, -1);
  pango_layout_set_width(cut_name, MAX(1, width) * PANGO_SCALE);
  pango_layout_set_ellipsize(cut_name, PANGO_ELLIPSIZE_MIDDLE);
}

static void
draw_badge(EmberCell *self, GtkSnapshot *snapshot, PangoLayout *layout, int x, int height)
{
  const GdkRGBA color = get_color(self, NULL);
  const GdkRGBA fill = with_alpha(color, 0.1f);
  const GdkRGBA ink = with_alpha(color, 0.8f);
  const int top = get_centered_top(layout, height);

  append_rounded(
      snapshot,
      &GRAPHENE_RECT_INIT(x, top, get_layout_width(layout) + 2 * BADGE_PADDING, height - 2 * top),
      5, &fill);
  append_layout_at(snapshot, layout, x + BADGE_PADDING, top, &ink);
}

/* The text, its detail and its badge, in that order between @left and @right. The detail gives way
 * first, and the badge only where the text would have less room than it. */
static void
draw_words(EmberCell *self, GtkSnapshot *snapshot, int left, int right, int height)
{
  g_autoptr(PangoLayout) text = make_layout(
      self, self->text,
      self->tone == EMBER_TONE_STRONG ? pango_attr_weight_new(PANGO_WEIGHT_BOLD) : NULL);
  g_autoptr(PangoLayout) detail = NULL;
  g_autoptr(PangoLayout) badge = NULL;
  const GdkRGBA color = get_text_color(self);
  int room = right - left;

  if (self->badge != NULL) {
    int badge_width;

    badge = make_layout(self, self->badge, pango_attr_scale_new(0.82));
    badge_width = GAP + get_layout_width(badge) + 2 * BADGE_PADDING;
    if (room >= 2 * badge_width || room - badge_width >= get_layout_width(text))
      room -= badge_width;
    else
      g_clear_object(&badge);
  }
  if (cut_to(self, text, room) && self->is_function)
    abbreviate(self, text, room);
  room -= get_layout_width(text);
  if (self->detail != NULL && room > GAP) {
    detail = make_layout(self, self->detail, NULL);
    if (cut_to(self, detail, room - GAP) && room - GAP < LEAST_DETAIL_WIDTH)
      g_clear_object(&detail);
  }
  if (detail != NULL)
    room -= GAP + get_layout_width(detail);
  else
    self->was_cut |= self->detail != NULL;

  if (self->kind == EMBER_CELL_NUMBER)
    left += room;
  append_layout_at(snapshot, text, left, get_centered_top(text, height), &color);
  left += get_layout_width(text) + GAP;
  if (detail != NULL) {
    const GdkRGBA dim = with_alpha(get_color(self, NULL), get_dim_alpha());

    append_layout_at(snapshot, detail, left, get_centered_top(detail, height), &dim);
    left += get_layout_width(detail) + GAP;
  }
  if (badge != NULL)
    draw_badge(self, snapshot, badge, left, height);
}

static void
ember_cell_snapshot(GtkWidget *widget, GtkSnapshot *snapshot)
{
  EmberCell *self = EMBER_CELL(widget);
  const int width = gtk_widget_get_width(widget);
  const int height = gtk_widget_get_height(widget);
  int left = PADDING_X + get_indent_width(self);

  self->was_cut = FALSE;
  if (self->bar > 0)
    draw_bar(self, snapshot, width, height);
  if (self->expander == EMBER_EXPANDER_CLOSED || self->expander == EMBER_EXPANDER_OPEN)
    draw_expander(self, snapshot, left - 3, height);
  if (self->expander != EMBER_EXPANDER_NONE)
    left += EXPANDER_SIZE;
  if (self->text != NULL)
    draw_words(self, snapshot, left, width - PADDING_X, height);
}

int
ember_cell_get_height(GtkWidget *widget)
{
  PangoFontMetrics *metrics =
      pango_context_get_metrics(gtk_widget_get_pango_context(widget), NULL, NULL);
  const int height = PANGO_PIXELS_CEIL(pango_font_metrics_get_ascent(metrics) +
                                       pango_font_metrics_get_descent(metrics));

  pango_font_metrics_unref(metrics);
  return height + 2 * PADDING_Y;
}

static void
ember_cell_measure(GtkWidget *widget, GtkOrientation orientation, int for_size, int *minimum,
                   int *natural, int *minimum_baseline, int *natural_baseline)
{
  *minimum = orientation == GTK_ORIENTATION_VERTICAL
                 ? ember_cell_get_height(get_font_source(EMBER_CELL(widget)))
                 : 0;
  *natural = *minimum;
}

static gboolean
ember_cell_query_tooltip(GtkWidget *widget, int x, int y, gboolean keyboard, GtkTooltip *tooltip)
{
  EmberCell *self = EMBER_CELL(widget);
  g_autofree char *words = NULL;

  if (self->tooltip == NULL && self->was_cut)
    words = g_strjoin(" ", self->text, self->detail, NULL);
  return ember_answer_tooltip(tooltip, words != NULL ? words : self->tooltip);
}

static void
ember_cell_system_setting_changed(GtkWidget *widget, GtkSystemSetting setting)
{
  GTK_WIDGET_CLASS(ember_cell_parent_class)->system_setting_changed(widget, setting);
  gtk_widget_queue_resize(widget);
}

static void
ember_cell_finalize(GObject *object)
{
  EmberCell *self = EMBER_CELL(object);

  g_free(self->text);
  g_free(self->detail);
  g_free(self->badge);
  g_free(self->tooltip);
  G_OBJECT_CLASS(ember_cell_parent_class)->finalize(object);
}

static void
ember_cell_class_init(EmberCellClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->finalize = ember_cell_finalize;
  widget_class->snapshot = ember_cell_snapshot;
  widget_class->measure = ember_cell_measure;
  widget_class->query_tooltip = ember_cell_query_tooltip;
  widget_class->system_setting_changed = ember_cell_system_setting_changed;
  gtk_widget_class_set_accessible_role(widget_class, GTK_ACCESSIBLE_ROLE_LABEL);
}

static void
ember_cell_init(EmberCell *self)
{
  gtk_widget_set_has_tooltip(GTK_WIDGET(self), TRUE);
}

GtkWidget *
ember_cell_new(EmberCellKind kind)
{
  EmberCell *self = g_object_new(EMBER_TYPE_CELL, NULL);

  self->kind = kind;
  return GTK_WIDGET(self);
}

/* Keeps at most @limit bytes of @text, and NULL for "". Returns whether @field changed. */
static gboolean
store(char **field, const char *text, gsize limit)
{
  if (text != NULL && *text == '\0')
    text = NULL;
  if (g_strcmp0(*field, text) == 0)
    return FALSE;
  g_free(*field);
  if (text != NULL && strnlen(text, limit + 1) > limit)
    *field =
        g_strdup_printf("%.*s…", (int) (g_utf8_find_prev_char(text, text + limit) - text), text);
  else
    *field = g_strdup(text);
  return TRUE;
}

void
ember_cell_set_content(EmberCell *self, const EmberCellContent *content)
{
  g_return_if_fail(EMBER_IS_CELL(self));

  const gboolean new_text = store(&self->text, content->text, MAX_TEXT_BYTES);
  const gboolean new_detail = store(&self->detail, content->detail, MAX_TEXT_BYTES);
  const gboolean new_badge = store(&self->badge, content->badge, MAX_TEXT_BYTES);

  store(&self->tooltip, content->tooltip, MAX_TOOLTIP_BYTES);
  if (new_text || new_badge) {
    g_autofree char *label = g_strjoin(", ", self->text, self->badge, NULL);

    gtk_accessible_update_property(GTK_ACCESSIBLE(self), GTK_ACCESSIBLE_PROPERTY_LABEL, label, -1);
  }
  if (new_text || new_detail || new_badge || self->bar != content->bar ||
      self->tone != content->tone || self->indent != content->indent ||
      self->expander != content->expander)
    gtk_widget_queue_draw(GTK_WIDGET(self));
  self->is_function = content->is_function;
  self->bar = content->bar;
  self->tone = content->tone;
  self->indent = content->indent;
  self->expander = content->expander;
}

EmberExpander
ember_cell_get_expander(EmberCell *self)
{
  g_return_val_if_fail(EMBER_IS_CELL(self), EMBER_EXPANDER_NONE);

  return self->expander;
}

gboolean
ember_cell_is_over_expander(EmberCell *self, double x)
{
  g_return_val_if_fail(EMBER_IS_CELL(self), FALSE);

  const int left = get_indent_width(self);

  return (self->expander == EMBER_EXPANDER_CLOSED || self->expander == EMBER_EXPANDER_OPEN) &&
         x >= left && x < left + PADDING_X + EXPANDER_SIZE;
}
