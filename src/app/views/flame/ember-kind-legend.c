#include "ember-kind-legend.h"

#include "ember-rect.h"

#include <glib/gi18n.h>

#define SWATCH_SIZE 11
#define SWATCH_RADIUS 3

typedef struct {
  GtkWidget *box;
  GtkWidget *swatch;
  EmberColor color;
} Entry;

struct _EmberKindLegend {
  GtkWidget parent_instance;

  Entry entries[EMBER_N_KINDS];
};

G_DEFINE_FINAL_TYPE(EmberKindLegend, ember_kind_legend, GTK_TYPE_WIDGET)

void
ember_kind_legend_show(EmberKindLegend *self, const EmberPalette *palette, guint kinds)
{
  g_return_if_fail(EMBER_IS_KIND_LEGEND(self));

  for (EmberFunctionKind kind = 0; kind < EMBER_N_KINDS; kind++) {
    self->entries[kind].color = ember_palette_kind_color(palette, kind);
    gtk_widget_set_visible(self->entries[kind].box, (kinds & (1U << kind)) != 0);
    gtk_widget_queue_draw(self->entries[kind].swatch);
  }
  gtk_widget_set_visible(GTK_WIDGET(self), kinds != 0);
}

static void
draw_swatch(GtkDrawingArea *area, cairo_t *cr, int width, int height, gpointer data)
{
  const Entry *entry = data;

  ember_rect_trace(cr, (EmberRect){ 0, 0, width, height }, SWATCH_RADIUS);
  ember_color_set_source(cr, entry->color);
  cairo_fill(cr);
}

static void
ember_kind_legend_dispose(GObject *object)
{
  for (EmberFunctionKind kind = 0; kind < EMBER_N_KINDS; kind++)
    g_clear_pointer(&EMBER_KIND_LEGEND(object)->entries[kind].box, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_kind_legend_parent_class)->dispose(object);
}

static void
ember_kind_legend_class_init(EmberKindLegendClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_kind_legend_dispose;
  gtk_widget_class_set_css_name(widget_class, "kindlegend");
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_BOX_LAYOUT);
}

static void
ember_kind_legend_init(EmberKindLegend *self)
{
  const char *const explanations[EMBER_N_KINDS] = {
    [EMBER_KIND_OWN] = _("The program’s own functions"),
    [EMBER_KIND_LIBRARY] = _("Standard libraries and installed packages"),
    [EMBER_KIND_RUNTIME] = _("The allocator, the garbage collector, the interpreter and start-up"),
    [EMBER_KIND_KERNEL] = _("The operating system’s kernel"),
    [EMBER_KIND_WAITING] = _("Locks, sleeping, and waiting for events"),
    [EMBER_KIND_UNKNOWN] = _("Frames that nothing is known about"),
  };

  for (EmberFunctionKind kind = 0; kind < EMBER_N_KINDS; kind++) {
    Entry *entry = &self->entries[kind];

    entry->box = g_object_new(GTK_TYPE_BOX, "tooltip-text", explanations[kind], NULL);
    entry->swatch = g_object_new(GTK_TYPE_DRAWING_AREA, "content-width", SWATCH_SIZE,
                                 "content-height", SWATCH_SIZE, "valign", GTK_ALIGN_CENTER,
                                 "accessible-role", GTK_ACCESSIBLE_ROLE_PRESENTATION, NULL);
    gtk_drawing_area_set_draw_func(GTK_DRAWING_AREA(entry->swatch), draw_swatch, entry, NULL);
    gtk_box_append(GTK_BOX(entry->box), entry->swatch);
    gtk_box_append(GTK_BOX(entry->box),
                   g_object_new(GTK_TYPE_LABEL, "label", ember_function_kind_get_title(kind),
                                "ellipsize", PANGO_ELLIPSIZE_END, NULL));
    gtk_widget_set_parent(entry->box, GTK_WIDGET(self));
  }
  gtk_widget_set_visible(GTK_WIDGET(self), FALSE);
}
