/* EmberSelection is the selected function or cycle, with the history of earlier ones. It emits
 * "changed" when the user moves it, and "pointed" when they point at a position in its code. */
#pragma once

#include "ember-cost-lines.h"
#include "ember-snapshot-set.h"

/* One call in a profile of spans. */
typedef struct {
  guint32 part;
  guint32 row; /* its first, in the part's samples */
} EmberSpanPlace;

#define EMBER_NO_SPAN ((EmberSpanPlace){ EMBER_NONE, EMBER_NONE })

#define EMBER_TYPE_SELECTION (ember_selection_get_type())
G_DECLARE_FINAL_TYPE(EmberSelection, ember_selection, EMBER, SELECTION, GObject)

EmberSelection *ember_selection_new(void);
/* For its owner, who announces the change. Another profile keeps the history by name, and a first
 * one gets a function selected. NULL forgets everything. */
void ember_selection_set_snapshots(EmberSelection *self, const EmberSnapshotSet *snapshots);

/* EMBER_NONE if there is none. It may have no cost in the current Snapshot. While a cycle is
 * selected this is its heaviest member. */
guint32 ember_selection_get_function(EmberSelection *self);
void ember_selection_set_function(EmberSelection *self, guint32 function);
/* A function can be selected on one stack. @path has the guint32 ids of the functions from the
 * outermost one to it. It is NULL again when the selection moves or the Snapshots change. */
const GArray *ember_selection_get_path(EmberSelection *self);
void ember_selection_set_path(EmberSelection *self, GArray *path);
/* The line or instruction of the selected function that the views of its code follow. It is NULL
 * for any other function, and in another profile. The file's name is a copy. */
const EmberPosition *ember_selection_get_position(EmberSelection *self);
void ember_selection_set_position(EmberSelection *self, const EmberPosition *position);
/* Selects @function, and asks the views to bring it into sight even if it was selected before.
 * @span is one of its calls, or EMBER_NO_SPAN. */
void ember_selection_reveal(EmberSelection *self, guint32 function, EmberSpanPlace span);
/* Whether that has been asked since the last call with @n_seen, which a view keeps, from 0. */
gboolean ember_selection_take_reveal(EmberSelection *self, guint *n_seen);
/* It is EMBER_NO_SPAN again when the selection moves or the Snapshots change. */
EmberSpanPlace ember_selection_get_span(EmberSelection *self);
/* Of the current Snapshot, or NULL. */
const EmberCycle *ember_selection_get_cycle(EmberSelection *self);
void ember_selection_set_cycle(EmberSelection *self, const EmberCycle *cycle);

gboolean ember_selection_can_go_back(EmberSelection *self);
gboolean ember_selection_can_go_forward(EmberSelection *self);
void ember_selection_go_back(EmberSelection *self);
void ember_selection_go_forward(EmberSelection *self);
