/* EmberPositionLoader reads the positions that a first load has deferred, on a worker, once the
 * first picture is out of the way. Only the document needs it.
 *
 * Signals:
 *   finished ()     there is a result */
#pragma once

#include "ember-inputs.h"

#define EMBER_TYPE_POSITION_LOADER (ember_position_loader_get_type())
G_DECLARE_FINAL_TYPE(EmberPositionLoader, ember_position_loader, EMBER, POSITION_LOADER, GObject)

EmberPositionLoader *ember_position_loader_new(void);

/* Drops its work and its result, and turns to the @inputs that are now on show. If those are NULL
 * or complete, the waiters return. */
void ember_position_loader_follow(EmberPositionLoader *self, const EmberInputs *inputs);
/* The complete form of the Inputs that it follows, or NULL if it has none. */
const EmberInputs *ember_position_loader_get_result(EmberPositionLoader *self);
/* Starts now if it has not yet. Returns whether the Inputs that it follows are incomplete. */
gboolean ember_position_loader_hurry(EmberPositionLoader *self);
/* Takes @task, which returns TRUE from the main loop when they no longer are. */
void ember_position_loader_add_waiter(EmberPositionLoader *self, GTask *task);
