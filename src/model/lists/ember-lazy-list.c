#include "ember-lazy-list.h"

typedef struct {
  guint length;
  GHashTable *alive; /* position -> item, not referenced */
} EmberLazyListPrivate;

typedef struct {
  EmberLazyList *list;
  guint position;
} EmberLazyItemPrivate;

static void list_model_init(GListModelInterface *iface);

G_DEFINE_TYPE_WITH_CODE(EmberLazyList, ember_lazy_list, G_TYPE_OBJECT,
                        G_ADD_PRIVATE(EmberLazyList)
                            G_IMPLEMENT_INTERFACE(G_TYPE_LIST_MODEL, list_model_init))
G_DEFINE_TYPE_WITH_PRIVATE(EmberLazyItem, ember_lazy_item, G_TYPE_OBJECT)

static void
ember_lazy_item_finalize(GObject *object)
{
  EmberLazyItemPrivate *item = ember_lazy_item_get_instance_private(EMBER_LAZY_ITEM(object));

  if (item->list != NULL) {
    EmberLazyListPrivate *list = ember_lazy_list_get_instance_private(item->list);

    g_hash_table_remove(list->alive, GUINT_TO_POINTER(item->position));
    g_object_unref(item->list);
  }
  G_OBJECT_CLASS(ember_lazy_item_parent_class)->finalize(object);
}

static void
ember_lazy_item_class_init(EmberLazyItemClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_lazy_item_finalize;
}

static void
ember_lazy_item_init(EmberLazyItem *self)
{
}

gpointer
ember_lazy_item_locate(gpointer self, guint *position)
{
  const EmberLazyItemPrivate *item = ember_lazy_item_get_instance_private(self);

  *position = item->position;
  if (item->list == NULL || item->position >= g_list_model_get_n_items(G_LIST_MODEL(item->list)))
    return NULL;
  return item->list;
}

static GType
get_item_type(GListModel *model)
{
  return EMBER_LAZY_LIST_GET_CLASS(model)->item_type;
}

static guint
get_n_items(GListModel *model)
{
  const EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(EMBER_LAZY_LIST(model));

  return priv->length;
}

static gpointer
get_item(GListModel *model, guint position)
{
  EmberLazyList *self = EMBER_LAZY_LIST(model);
  EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(self);
  EmberLazyItemPrivate *item_priv;
  EmberLazyItem *item;

  if (position >= priv->length)
    return NULL;
  item = g_hash_table_lookup(priv->alive, GUINT_TO_POINTER(position));
  if (item != NULL)
    return g_object_ref(item);

  item = g_object_new(get_item_type(model), NULL);
  item_priv = ember_lazy_item_get_instance_private(item);
  item_priv->list = g_object_ref(self);
  item_priv->position = position;
  g_hash_table_insert(priv->alive, GUINT_TO_POINTER(position), item);
  return item;
}

static void
list_model_init(GListModelInterface *iface)
{
  iface->get_item_type = get_item_type;
  iface->get_n_items = get_n_items;
  iface->get_item = get_item;
}

static void
ember_lazy_list_finalize(GObject *object)
{
  EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(EMBER_LAZY_LIST(object));

  g_hash_table_unref(priv->alive);
  G_OBJECT_CLASS(ember_lazy_list_parent_class)->finalize(object);
}

static void
ember_lazy_list_class_init(EmberLazyListClass *klass)
{
  G_OBJECT_CLASS(klass)->finalize = ember_lazy_list_finalize;
  klass->item_type = EMBER_TYPE_LAZY_ITEM;
}

static void
ember_lazy_list_init(EmberLazyList *self)
{
  EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(self);

  priv->alive = g_hash_table_new(NULL, NULL);
}

EmberLazyList *
ember_lazy_list_new(void)
{
  return g_object_new(EMBER_TYPE_LAZY_LIST, NULL);
}

static void
notify_items(EmberLazyList *self)
{
  EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(self);
  g_autoptr(GPtrArray) items = g_ptr_array_new_with_free_func(g_object_unref);
  g_autofree GParamSpec **properties = NULL;
  guint n_properties = 0;
  GHashTableIter iter;
  gpointer item;

  /* A handler may drop items or ask for others, so the table is not walked meanwhile. */
  g_hash_table_iter_init(&iter, priv->alive);
  while (g_hash_table_iter_next(&iter, NULL, &item))
    g_ptr_array_add(items, g_object_ref(item));
  if (items->len > 0)
    properties = g_object_class_list_properties(G_OBJECT_GET_CLASS(items->pdata[0]), &n_properties);
  for (guint i = 0; i < items->len; i++)
    for (guint p = 0; p < n_properties; p++)
      g_object_notify_by_pspec(items->pdata[i], properties[p]);
}

void
ember_lazy_list_update(EmberLazyList *self, guint length)
{
  g_return_if_fail(EMBER_IS_LAZY_LIST(self));

  EmberLazyListPrivate *priv = ember_lazy_list_get_instance_private(self);
  const guint old_length = priv->length;
  const guint kept = MIN(old_length, length);

  priv->length = length;
  if (length != old_length)
    g_list_model_items_changed(G_LIST_MODEL(self), kept, old_length - kept, length - kept);
  notify_items(self);
}
