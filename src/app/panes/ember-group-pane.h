/* The groups above the function list: classes, files, objects or cycles, as the "group-by" setting
 * says, each with its cost. The one that is chosen narrows the list.
 *
 * Signal: changed (), when its members may be others. */
#pragma once

#include "ember-order.h"
#include "ember-view.h"

/* The id of each column is the EmberOrderKey that sorts by it. */

#define EMBER_TYPE_GROUP_PANE (ember_group_pane_get_type())
G_DECLARE_FINAL_TYPE(EmberGroupPane, ember_group_pane, EMBER, GROUP_PANE, EmberView)

/* One byte a function of the document's profile, 1 for those of the chosen group; NULL for all. */
GBytes *ember_group_pane_list_members(EmberGroupPane *self);
gboolean ember_group_pane_has_choice(EmberGroupPane *self);
/* The chosen group's self cost in @snapshot, which may be NULL; 0 if none is chosen. */
gint64 ember_group_pane_measure(EmberGroupPane *self, const EmberSnapshot *snapshot);
