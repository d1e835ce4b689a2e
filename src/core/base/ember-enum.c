#include "ember-enum.h"

const char *
ember_enum_to_nick(GType type, int value)
{
  g_autoptr(GEnumClass) values = g_type_class_ref(type);
  const GEnumValue *found = g_enum_get_value(values, value);

  return found != NULL ? found->value_nick : NULL;
}

gboolean
ember_enum_from_nick(GType type, const char *nick, int *value)
{
  g_autoptr(GEnumClass) values = g_type_class_ref(type);
  const GEnumValue *found = g_enum_get_value_by_nick(values, nick);

  if (found != NULL)
    *value = found->value;
  return found != NULL;
}

char *
ember_enum_list_nicks(GType type)
{
  g_autoptr(GEnumClass) values = g_type_class_ref(type);
  GString *list = g_string_new(NULL);

  for (guint i = 0; i < values->n_values; i++)
    g_string_append_printf(list, i > 0 ? ", %s" : "%s", values->values[i].value_nick);
  return g_string_free(list, FALSE);
}
