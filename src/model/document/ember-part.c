#include "ember-part.h"

#include "ember-document-edits.h"
#include "ember-properties.h"

struct _EmberPart {
  EmberLazyItem parent_instance;
};

#define EMBER_TYPE_PART_LIST (ember_part_list_get_type())
G_DECLARE_FINAL_TYPE(EmberPartList, ember_part_list, EMBER, PART_LIST, EmberLazyList)

struct _EmberPartList {
  EmberLazyList parent_instance;
  EmberDocument *document; /* it empties the list before it goes */
};

enum {
  PROP_NUMBER = 1,
  PROP_NAME,
  PROP_COST,
  PROP_ACTIVE,
  N_PROPS
};

G_DEFINE_FINAL_TYPE(EmberPart, ember_part, EMBER_TYPE_LAZY_ITEM)
G_DEFINE_FINAL_TYPE(EmberPartList, ember_part_list, EMBER_TYPE_LAZY_LIST)

static EmberDocument *
locate(EmberPart *self, guint *index)
{
  g_return_val_if_fail(EMBER_IS_PART(self), NULL);

  const EmberPartList *list = ember_lazy_item_locate(self, index);

  return list != NULL ? list->document : NULL;
}

const EmberPartInfo *
ember_part_get_info(EmberPart *self)
{
  guint index;
  EmberDocument *document = locate(self, &index);

  return document != NULL ? &ember_document_get_profile(document)->parts[index] : NULL;
}

gint64
ember_part_get_cost(EmberPart *self)
{
  guint index;
  EmberDocument *document = locate(self, &index);
  const EmberQuery *query;

  if (document == NULL)
    return 0;
  query = ember_document_get_snapshot(document)->query;
  return ember_metric_evaluate(query->metric, query->profile->parts[index].totals,
                               query->profile->n_events);
}

gboolean
ember_part_get_active(EmberPart *self)
{
  guint index;
  EmberDocument *document = locate(self, &index);

  return document != NULL && ember_document_get_query(document)->active_parts[index] != 0;
}

void
ember_part_set_active(EmberPart *self, gboolean active)
{
  guint index;
  EmberDocument *document = locate(self, &index);

  if (document == NULL || ember_part_get_active(self) == (active != FALSE))
    return;

  const EmberQuery *query = ember_document_get_query(document);
  g_autofree guint8 *parts = g_memdup2(query->active_parts, query->profile->n_parts);

  parts[index] = active != FALSE;
  ember_document_set_active_parts(document, parts);
}

static void
ember_part_get_property(GObject *object, guint id, GValue *value, GParamSpec *spec)
{
  EmberPart *self = EMBER_PART(object);
  const EmberPartInfo *info = ember_part_get_info(self);
  guint index;

  switch (id) {
  case PROP_NUMBER:
    g_value_set_uint(value, locate(self, &index) != NULL ? index + 1 : 0);
    break;
  case PROP_NAME:
    g_value_set_string(value, info != NULL ? info->name : "");
    break;
  case PROP_COST:
    g_value_set_int64(value, ember_part_get_cost(self));
    break;
  case PROP_ACTIVE:
    g_value_set_boolean(value, ember_part_get_active(self));
    break;
  default:
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
  }
}

static void
ember_part_set_property(GObject *object, guint id, const GValue *value, GParamSpec *spec)
{
  if (id == PROP_ACTIVE)
    ember_part_set_active(EMBER_PART(object), g_value_get_boolean(value));
  else
    G_OBJECT_WARN_INVALID_PROPERTY_ID(object, id, spec);
}

static void
ember_part_class_init(EmberPartClass *klass)
{
  GObjectClass *object_class = G_OBJECT_CLASS(klass);
  static GParamSpec *properties[N_PROPS];

  object_class->get_property = ember_part_get_property;
  object_class->set_property = ember_part_set_property;

  properties[PROP_NUMBER] = g_param_spec_uint("number", NULL, NULL, 0, G_MAXUINT, 0, EMBER_READ);
  properties[PROP_NAME] = g_param_spec_string("name", NULL, NULL, "", EMBER_READ);
  properties[PROP_COST] = ember_param_spec_cost("cost");
  properties[PROP_ACTIVE] = g_param_spec_boolean("active", NULL, NULL, FALSE, EMBER_READ_WRITE);
  g_object_class_install_properties(object_class, N_PROPS, properties);
}

static void
ember_part_init(EmberPart *self)
{
}

static void
ember_part_list_class_init(EmberPartListClass *klass)
{
  EMBER_LAZY_LIST_CLASS(klass)->item_type = EMBER_TYPE_PART;
}

static void
ember_part_list_init(EmberPartList *self)
{
}

EmberLazyList *
ember_part_list_new(EmberDocument *document)
{
  g_return_val_if_fail(EMBER_IS_DOCUMENT(document), NULL);

  EmberPartList *self = g_object_new(EMBER_TYPE_PART_LIST, NULL);

  self->document = document;
  return EMBER_LAZY_LIST(self);
}
