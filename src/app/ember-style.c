#include "ember-style.h"

#include "ember-view.h"

void
ember_style_install(void)
{
  GdkDisplay *display = gdk_display_get_default();
  g_auto(GStrv) names = g_resources_enumerate_children(EMBER_RESOURCE(""), 0, NULL);

  for (GStrv name = names; *name != NULL; name++) {
    g_autoptr(GtkCssProvider) provider = NULL;
    g_autofree char *path = NULL;

    if (!g_str_has_suffix(*name, ".css"))
      continue;
    path = g_strconcat(EMBER_RESOURCE(""), *name, NULL);
    provider = gtk_css_provider_new();
    gtk_css_provider_load_from_resource(provider, path);
    gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                               GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  }
  gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display),
                                   EMBER_RESOURCE("icons"));
}
