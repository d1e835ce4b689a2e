/* A GListModel whose items are thin handles on positions. An item is made when it is asked for and
 * lives only while someone holds it. When the data or its order changes, the same items tell of
 * new values, and "items-changed" covers only the change in length. */
#pragma once

#include "ember-basics.h"

#define EMBER_TYPE_LAZY_LIST (ember_lazy_list_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberLazyList, ember_lazy_list, EMBER, LAZY_LIST, GObject)

struct _EmberLazyListClass {
  GObjectClass parent_class;

  GType item_type; /* EmberLazyItem or a subclass */
};

/* A list of bare positions. */
EmberLazyList *ember_lazy_list_new(void);
/* Call after any change of the data. It notifies every property of the items that are alive. */
void ember_lazy_list_update(EmberLazyList *self, guint length);

#define EMBER_TYPE_LAZY_ITEM (ember_lazy_item_get_type())
G_DECLARE_DERIVABLE_TYPE(EmberLazyItem, ember_lazy_item, EMBER, LAZY_ITEM, GObject)

struct _EmberLazyItemClass {
  GObjectClass parent_class;
};

/* Returns its list and sets @position, or returns NULL while the list is too short to hold it. */
gpointer ember_lazy_item_locate(gpointer self, guint *position);
