#include "ember-location-text.h"

const char *
ember_describe_location(GString *buffer, const EmberFunctionInfo *function)
{
  g_string_assign(buffer, ember_skip_folders(function->file));
  if (buffer->len > 0 && function->line > 0)
    g_string_append_printf(buffer, ":%u", function->line);
  if (*function->object != '\0')
    g_string_append_printf(buffer, buffer->len > 0 ? " (%s)" : "%s",
                           ember_skip_folders(function->object));
  return buffer->str;
}
