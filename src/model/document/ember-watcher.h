/* EmberWatcher notices when the files on disk are no longer those that were read. Its property
 * "outdated" says so, and is notified again when they change after a quiet while. */
#pragma once

#include "ember-inputs.h"

#define EMBER_TYPE_WATCHER (ember_watcher_get_type())
G_DECLARE_FINAL_TYPE(EmberWatcher, ember_watcher, EMBER, WATCHER, GObject)

EmberWatcher *ember_watcher_new(void);
/* Watches @inputs in place of the earlier ones; NULL stops. */
void ember_watcher_watch(EmberWatcher *self, const EmberInputs *inputs);
gboolean ember_watcher_is_outdated(EmberWatcher *self);
