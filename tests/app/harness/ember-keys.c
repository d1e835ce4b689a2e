#include "ember-keys.h"

#include "ember-harness.h"

#include <gdk/x11/gdkx.h>

static void
run_xdotool(const char *const *argv)
{
  g_autoptr(GError) error = NULL;
  int status;

  g_spawn_sync(NULL, (char **) argv, NULL, G_SPAWN_SEARCH_PATH, NULL, NULL, NULL, NULL, &status,
               &error);
  g_assert_no_error(error);
  g_assert_cmpint(status, ==, 0);
  gdk_display_sync(gdk_display_get_default());
  ember_harness_wait();
}

static char *
get_id(GtkNative *native)
{
  return g_strdup_printf("%lu", gdk_x11_surface_get_xid(gtk_native_get_surface(native)));
}

void
ember_keys_give_focus(GtkWindow *window)
{
  g_autofree char *id = get_id(GTK_NATIVE(window));

  run_xdotool((const char *[]){ "xdotool", "windowfocus", id, NULL });
  EMBER_HARNESS_WAIT_FOR(gtk_window_is_active(window));
}

void
ember_keys_press(const char *keys)
{
  g_auto(GStrv) each = g_strsplit(keys, " ", -1);

  for (GStrv key = each; *key != NULL; key++)
    run_xdotool((const char *[]){ "xdotool", "key", *key, NULL });
}

void
ember_keys_type(const char *text)
{
  run_xdotool((const char *[]){ "xdotool", "type", text, NULL });
}

void
ember_keys_click(gpointer widget, double x, double y)
{
  GtkNative *native = gtk_widget_get_native(widget);
  const int scale = gtk_widget_get_scale_factor(widget);
  g_autofree char *id = get_id(native);
  char across[16];
  char down[16];
  double left;
  double top;

  gtk_widget_translate_coordinates(widget, GTK_WIDGET(native), x, y, &x, &y);
  gtk_native_get_surface_transform(native, &left, &top);
  g_snprintf(across, sizeof across, "%d", (int) (left + x) * scale);
  g_snprintf(down, sizeof down, "%d", (int) (top + y) * scale);
  run_xdotool(
      (const char *[]){ "xdotool", "mousemove", "--window", id, across, down, "click", "1", NULL });
  run_xdotool((const char *[]){ "xdotool", "mousemove", "9999", "9999", NULL });
}

gboolean
ember_focus_is_in(GtkWindow *window, GType type)
{
  return gtk_widget_get_ancestor(gtk_window_get_focus(window), type) != NULL;
}
