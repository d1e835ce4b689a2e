#include "ember-timeout.h"

#include <glib.h>

#define MAX_SECONDS 86400

double
ember_get_tool_timeout(double usual)
{
  const char *text = g_getenv("EMBERSCOPE_TOOL_TIMEOUT");
  const double seconds = text != NULL ? g_ascii_strtod(text, NULL) : 0;

  return seconds > 0 ? MIN(seconds, MAX_SECONDS) : usual;
}
