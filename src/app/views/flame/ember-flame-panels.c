#include "ember-flame-panels.h"

#include "ember-flame-input.h"

#define N_COLUMNS 2U
#define COLUMN_SPACING 6

/* Cells are counted from the main panel's, so that its canvas, and with it the zoom, stays the
 * same when other panels come and go. */
typedef struct {
  GtkWidget *box;
  GtkLabel *caption;
  EmberFlameCanvas *canvas;
} Cell;

struct _EmberFlamePanels {
  GtkWidget parent_instance;

  EmberPanelSet *panel_set;
  Cell cells[EMBER_MAX_PANELS];
  EmberFlameCanvas *canvases[EMBER_MAX_PANELS]; /* by panel */
  EmberFlameCanvas *current;
};

G_DEFINE_FINAL_TYPE(EmberFlamePanels, ember_flame_panels, GTK_TYPE_WIDGET)

static gboolean
is_in_use(const Cell *cell)
{
  return ember_flame_canvas_get_layout(cell->canvas) != NULL;
}

/* Makes @canvas the current one, and brings its neighbour along. */
static void
lead_with(EmberFlamePanels *self, EmberFlameCanvas *canvas)
{
  self->current = canvas;
  for (guint i = 0; i < EMBER_MAX_PANELS; i++) {
    if (self->cells[i].canvas == canvas && is_in_use(&self->cells[i ^ 1]))
      ember_flame_canvas_follow(self->cells[i ^ 1].canvas, canvas);
  }
}

static void
on_moved(EmberFlamePanels *self, EmberFlameCanvas *canvas)
{
  lead_with(self, canvas);
  g_signal_emit_by_name(self, "moved");
}

static void
on_frame_chosen(EmberFlamePanels *self, guint node, EmberFlameCanvas *canvas)
{
  for (guint i = 0; i < EMBER_MAX_PANELS; i++) {
    if (self->cells[i].canvas != canvas)
      ember_flame_canvas_set_focused(self->cells[i].canvas, EMBER_NONE);
  }
  on_moved(self, canvas);
  g_signal_emit_by_name(self, "frame-chosen", node);
}

static void
on_frame_activated(EmberFlamePanels *self, guint node, EmberFlameCanvas *canvas)
{
  self->current = canvas;
  g_signal_emit_by_name(self, "frame-activated", node);
}

static void
on_menu_wanted(EmberFlamePanels *self, guint node, double x, double y, EmberFlameCanvas *canvas)
{
  self->current = canvas;
  g_signal_emit_by_name(self, "menu-wanted", node, x, y);
}

void
ember_flame_panels_set_panel_set(EmberFlamePanels *self, EmberPanelSet *panel_set)
{
  g_return_if_fail(EMBER_IS_FLAME_PANELS(self));

  EmberPanelSet *before = self->panel_set;
  const EmberPanel *shown[EMBER_MAX_PANELS] = { NULL };

  self->panel_set = panel_set;
  for (guint i = 0; panel_set != NULL && i < panel_set->n_panels; i++) {
    const EmberPanel *last = &panel_set->panels[panel_set->n_panels - 1];
    const EmberPanel *panel = &panel_set->panels[i];
    const guint index = (last->row - panel->row) * N_COLUMNS + last->column - panel->column;

    shown[index] = panel;
    self->canvases[i] = self->cells[index].canvas;
  }
  for (guint i = 0; i < EMBER_MAX_PANELS; i++) {
    const Cell *cell = &self->cells[i];
    const EmberPanel *panel = shown[i];
    const char *caption = panel != NULL ? panel->caption : NULL;

    ember_flame_canvas_set_layout(cell->canvas, panel != NULL ? panel->layout : NULL,
                                  panel != NULL && panel->upward);
    gtk_label_set_text(cell->caption, caption != NULL ? caption : "");
    gtk_widget_set_visible(GTK_WIDGET(cell->caption), caption != NULL);
    gtk_widget_set_visible(cell->box, panel != NULL || i == 0);
  }
  g_clear_pointer(&before, ember_panel_set_free);
  lead_with(self, ember_flame_canvas_get_layout(self->current) != NULL ? self->current
                                                                       : self->cells[0].canvas);
}

EmberFlameCanvas *const *
ember_flame_panels_get_canvases(EmberFlamePanels *self, guint *count)
{
  g_return_val_if_fail(EMBER_IS_FLAME_PANELS(self), NULL);

  *count = self->panel_set != NULL ? self->panel_set->n_panels : 0;
  return self->canvases;
}

EmberFlameCanvas *
ember_flame_panels_get_current(EmberFlamePanels *self)
{
  g_return_val_if_fail(EMBER_IS_FLAME_PANELS(self), NULL);

  return self->current;
}

void
ember_flame_panels_set_style(EmberFlamePanels *self, const EmberFrameStyle *style, guint32 selected)
{
  g_return_if_fail(EMBER_IS_FLAME_PANELS(self));

  for (guint i = 0; i < EMBER_MAX_PANELS; i++)
    ember_flame_canvas_set_style(self->cells[i].canvas, style, selected);
}

void
ember_flame_panels_focus_function(EmberFlamePanels *self, guint32 function, gboolean scroll)
{
  g_return_if_fail(EMBER_IS_FLAME_PANELS(self));

  if (self->panel_set == NULL)
    return;
  ember_flame_canvas_focus_function(self->current, function, scroll);
  lead_with(self, self->current);
}

void
ember_flame_panels_save(EmberFlamePanels *self, GVariantDict *state)
{
  g_return_if_fail(EMBER_IS_FLAME_PANELS(self));

  GVariantBuilder panels;

  g_variant_builder_init(&panels, G_VARIANT_TYPE("aa{sv}"));
  for (guint i = 0; self->panel_set != NULL && i < self->panel_set->n_panels; i++)
    g_variant_builder_add_value(&panels, ember_flame_canvas_save(self->canvases[i]));
  g_variant_dict_insert(state, "panels", "aa{sv}", &panels);
}

void
ember_flame_panels_restore(EmberFlamePanels *self, GVariant *state)
{
  g_return_if_fail(EMBER_IS_FLAME_PANELS(self) && self->panel_set != NULL);

  g_autoptr(GVariant) panels = g_variant_lookup_value(state, "panels", G_VARIANT_TYPE("aa{sv}"));

  if (panels == NULL || g_variant_n_children(panels) != self->panel_set->n_panels)
    return;
  for (guint i = 0; i < self->panel_set->n_panels; i++) {
    g_autoptr(GVariant) panel = g_variant_get_child_value(panels, i);

    ember_flame_canvas_restore(self->canvases[i], panel);
  }
}

static gboolean
ember_flame_panels_grab_focus(GtkWidget *widget)
{
  return gtk_widget_grab_focus(GTK_WIDGET(EMBER_FLAME_PANELS(widget)->current));
}

static void
ember_flame_panels_dispose(GObject *object)
{
  EmberFlamePanels *self = EMBER_FLAME_PANELS(object);

  if (self->panel_set != NULL)
    ember_flame_panels_set_panel_set(self, NULL);
  for (guint i = 0; i < EMBER_MAX_PANELS; i++)
    g_clear_pointer(&self->cells[i].box, gtk_widget_unparent);
  G_OBJECT_CLASS(ember_flame_panels_parent_class)->dispose(object);
}

static void
ember_flame_panels_class_init(EmberFlamePanelsClass *klass)
{
  GtkWidgetClass *widget_class = GTK_WIDGET_CLASS(klass);
  const GType type = G_TYPE_FROM_CLASS(klass);

  G_OBJECT_CLASS(klass)->dispose = ember_flame_panels_dispose;
  widget_class->grab_focus = ember_flame_panels_grab_focus;
  gtk_widget_class_set_css_name(widget_class, "flamepanels");
  gtk_widget_class_set_layout_manager_type(widget_class, GTK_TYPE_GRID_LAYOUT);

  g_signal_new("moved", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 0);
  g_signal_new("frame-chosen", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("frame-activated", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 1,
               G_TYPE_UINT);
  g_signal_new("menu-wanted", type, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL, G_TYPE_NONE, 3,
               G_TYPE_UINT, G_TYPE_DOUBLE, G_TYPE_DOUBLE);
}

static void
make_cell(EmberFlamePanels *self, guint index)
{
  GtkLayoutManager *grid = gtk_widget_get_layout_manager(GTK_WIDGET(self));
  Cell *cell = &self->cells[index];

  cell->box = gtk_box_new(GTK_ORIENTATION_VERTICAL, 0);
  cell->caption = g_object_new(GTK_TYPE_LABEL, "xalign", 0.0F, "visible", FALSE, "css-classes",
                               (const char *[]){ "caption-heading", NULL }, NULL);
  cell->canvas = g_object_new(EMBER_TYPE_FLAME_CANVAS, NULL);
  ember_flame_connect_input(cell->canvas);
  gtk_box_append(GTK_BOX(cell->box), GTK_WIDGET(cell->caption));
  gtk_box_append(GTK_BOX(cell->box), g_object_new(GTK_TYPE_SCROLLED_WINDOW, "child", cell->canvas,
                                                  "hexpand", TRUE, "vexpand", TRUE, NULL));
  gtk_widget_set_visible(cell->box, index == 0);
  gtk_widget_set_parent(cell->box, GTK_WIDGET(self));
  g_object_set(gtk_layout_manager_get_layout_child(grid, cell->box), "row",
               1 - (int) (index / N_COLUMNS), "column", 1 - (int) (index % N_COLUMNS), NULL);

  g_signal_connect_swapped(cell->canvas, "moved", G_CALLBACK(on_moved), self);
  g_signal_connect_swapped(cell->canvas, "frame-chosen", G_CALLBACK(on_frame_chosen), self);
  g_signal_connect_swapped(cell->canvas, "frame-activated", G_CALLBACK(on_frame_activated), self);
  g_signal_connect_swapped(cell->canvas, "menu-wanted", G_CALLBACK(on_menu_wanted), self);
}

static void
ember_flame_panels_init(EmberFlamePanels *self)
{
  g_object_set(gtk_widget_get_layout_manager(GTK_WIDGET(self)), "row-homogeneous", TRUE,
               "column-homogeneous", TRUE, "column-spacing", COLUMN_SPACING, NULL);
  for (guint i = 0; i < EMBER_MAX_PANELS; i++)
    make_cell(self, i);
  self->current = self->cells[0].canvas;
}
