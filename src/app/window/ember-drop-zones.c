#include "ember-drop-zones.h"

#include "ember-portal.h"
#include "ember-view.h"

#include <glib/gi18n.h>

#define N_USES (EMBER_USE_CANDIDATE + 1)

struct _EmberDropZones {
  AdwBin parent_instance;

  GtkWidget *zones[N_USES];
  gboolean has_profile;
};

G_DEFINE_FINAL_TYPE(EmberDropZones, ember_drop_zones, ADW_TYPE_BIN)

/* The zones fill the quarters of the area, in the order of their uses. */
static EmberFileUse
find_use(EmberDropZones *self, GtkDropTarget *target, double x, double y)
{
  GtkWidget *area = gtk_event_controller_get_widget(GTK_EVENT_CONTROLLER(target));
  const gboolean right = x > gtk_widget_get_width(area) / 2.0;
  const gboolean lower = y > gtk_widget_get_height(area) / 2.0;
  const gboolean mirrored = gtk_widget_get_direction(area) == GTK_TEXT_DIR_RTL;

  return self->has_profile ? 2 * lower + (right != mirrored) : EMBER_USE_OPEN;
}

static GdkDragAction
on_motion(GtkDropTarget *target, double x, double y, EmberDropZones *self)
{
  const EmberFileUse use = find_use(self, target, x, y);

  gtk_widget_show(GTK_WIDGET(self));
  for (guint i = 0; i < N_USES; i++) {
    if (i == use)
      gtk_widget_add_css_class(self->zones[i], "chosen");
    else
      gtk_widget_remove_css_class(self->zones[i], "chosen");
  }
  return GDK_ACTION_COPY;
}

static gboolean
on_drop(GtkDropTarget *target, const GValue *value, double x, double y, EmberDropZones *self)
{
  g_autoptr(GStrvBuilder) builder = g_strv_builder_new();
  g_auto(GStrv) paths = NULL;

  gtk_widget_hide(GTK_WIDGET(self));
  for (const GSList *file = g_value_get_boxed(value); file != NULL; file = file->next) {
    g_autofree char *path = ember_get_path_for_reading(file->data);

    if (path != NULL)
      g_strv_builder_add(builder, path);
  }
  paths = g_strv_builder_end(builder);
  if (paths[0] == NULL) {
    ember_show_toast(GTK_WIDGET(self), "%s", _("Only files on this computer can be opened"));
    return FALSE;
  }
  g_signal_emit_by_name(self, "dropped", find_use(self, target, x, y), paths);
  return TRUE;
}

void
ember_drop_zones_attach(EmberDropZones *self, GtkWidget *area)
{
  g_return_if_fail(EMBER_IS_DROP_ZONES(self));

  GtkDropTarget *target = gtk_drop_target_new(GDK_TYPE_FILE_LIST, GDK_ACTION_COPY);

  g_signal_connect_object(target, "enter", G_CALLBACK(on_motion), self, 0);
  g_signal_connect_object(target, "motion", G_CALLBACK(on_motion), self, 0);
  g_signal_connect_object(target, "leave", G_CALLBACK(gtk_widget_hide), self, G_CONNECT_SWAPPED);
  g_signal_connect_object(target, "drop", G_CALLBACK(on_drop), self, 0);
  gtk_widget_add_controller(area, GTK_EVENT_CONTROLLER(target));
}

void
ember_drop_zones_set_has_profile(EmberDropZones *self, gboolean has_profile)
{
  g_return_if_fail(EMBER_IS_DROP_ZONES(self));

  self->has_profile = has_profile;
  for (guint i = EMBER_USE_OPEN + 1; i < N_USES; i++)
    gtk_widget_set_visible(self->zones[i], has_profile);
}

static void
ember_drop_zones_class_init(EmberDropZonesClass *klass)
{
  g_signal_new("dropped", EMBER_TYPE_DROP_ZONES, G_SIGNAL_RUN_LAST, 0, NULL, NULL, NULL,
               G_TYPE_NONE, 2, G_TYPE_UINT, G_TYPE_STRV);
  gtk_widget_class_set_css_name(GTK_WIDGET_CLASS(klass), "dropzones");
}

static void
ember_drop_zones_init(EmberDropZones *self)
{
  const char *const titles[N_USES] = {
    [EMBER_USE_OPEN] = _("Open"),
    [EMBER_USE_ADD] = _("Add to This Profile"),
    [EMBER_USE_BASELINE] = _("Compare as the Baseline"),
    [EMBER_USE_CANDIDATE] = _("Compare as the Candidate"),
  };
  GtkGrid *grid =
      g_object_new(GTK_TYPE_GRID, "row-homogeneous", TRUE, "column-homogeneous", TRUE, NULL);

  for (int i = 0; i < N_USES; i++) {
    self->zones[i] = gtk_label_new(titles[i]);
    gtk_widget_add_css_class(self->zones[i], "title-2");
    gtk_grid_attach(grid, self->zones[i], i % 2, i / 2, 1, 1);
  }
  adw_bin_set_child(ADW_BIN(self), GTK_WIDGET(grid));
  gtk_widget_set_can_target(GTK_WIDGET(self), FALSE);
  gtk_widget_hide(GTK_WIDGET(self));
  ember_drop_zones_set_has_profile(self, FALSE);
}
