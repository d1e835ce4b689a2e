#include "config.h"
#include "ember-application.h"

#include <glib/gi18n.h>
#include <locale.h>

int
main(int argc, char **argv)
{
  const char *locale_dir = g_getenv("EMBERSCOPE_LOCALE_DIR");
  g_autoptr(EmberApplication) application = NULL;

  setlocale(LC_ALL, "");
  bindtextdomain(GETTEXT_PACKAGE, locale_dir != NULL ? locale_dir : EMBER_LOCALE_DIR);
  bind_textdomain_codeset(GETTEXT_PACKAGE, "UTF-8");
  textdomain(GETTEXT_PACKAGE);

  application = ember_application_new();
  return g_application_run(G_APPLICATION(application), argc, argv);
}
