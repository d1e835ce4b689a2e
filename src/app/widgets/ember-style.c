#include "ember-style.h"

#include "ember-widgets.h"

#define BASE_SHEET "ember-style.css"
#define IMPORT(name) "@import url(\"resource://" EMBER_RESOURCE(name) "\");"

/* Between providers the later one wins, however specific a rule is, so all sheets go into one. */
void
ember_style_install(void)
{
  GdkDisplay *display = gdk_display_get_default();
  g_auto(GStrv) names = g_resources_enumerate_children(EMBER_RESOURCE(""), 0, NULL);
  g_autoptr(GtkCssProvider) provider = gtk_css_provider_new();
  g_autoptr(GString) imports = g_string_new(IMPORT(BASE_SHEET));

  for (GStrv name = names; *name != NULL; name++)
    if (g_str_has_suffix(*name, ".css") && !g_str_equal(*name, BASE_SHEET))
      g_string_append_printf(imports, IMPORT("%s"), *name);
  gtk_css_provider_load_from_data(provider, imports->str, -1);
  gtk_style_context_add_provider_for_display(display, GTK_STYLE_PROVIDER(provider),
                                             GTK_STYLE_PROVIDER_PRIORITY_APPLICATION);
  gtk_icon_theme_add_resource_path(gtk_icon_theme_get_for_display(display),
                                   EMBER_RESOURCE("icons"));
}
