#include "ember-object-info.h"

static void
clear_object(gpointer data)
{
  EmberObjectInfo *object = data;

  g_free(object->path);
  g_free(object->build_id);
}

GArray *
ember_object_infos_new(void)
{
  GArray *objects = g_array_new(FALSE, FALSE, sizeof(EmberObjectInfo));

  g_array_set_clear_func(objects, clear_object);
  return objects;
}
